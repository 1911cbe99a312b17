//! Identifiers, each with a type of its own so that one cannot stand in for another.

use std::{borrow::Borrow, fmt, ops::Deref};

use compact_str::CompactString;
use minicbor::{Decode, Decoder, Encode, Encoder, decode, encode};
use serde::{Deserialize, Serialize};

macro_rules! text_ids {
    ($($(#[$doc:meta])* $name:ident,)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        #[serde(transparent)]
        pub struct $name(CompactString);

        impl $name {
            pub fn as_str(&self) -> &str {
                &self.0
            }
        }

        impl From<&str> for $name {
            fn from(text: &str) -> Self {
                Self(text.into())
            }
        }

        impl From<String> for $name {
            fn from(text: String) -> Self {
                Self(text.into())
            }
        }

        impl Deref for $name {
            type Target = str;

            fn deref(&self) -> &str {
                &self.0
            }
        }

        impl Borrow<str> for $name {
            fn borrow(&self) -> &str {
                &self.0
            }
        }

        impl<C> Encode<C> for $name {
            fn encode<W: encode::Write>(&self, to: &mut Encoder<W>, _: &mut C) -> Result<(), encode::Error<W::Error>> {
                to.str(self)?.ok()
            }
        }

        impl<C> Decode<'_, C> for $name {
            fn decode(from: &mut Decoder<'_>, _: &mut C) -> Result<Self, decode::Error> {
                from.str().map(Self::from)
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.0.fmt(f)
            }
        }
    )*};
}

text_ids! {
    /// A company, or any other world that shares nothing with the rest.
    TenantId,
    /// One request going through a flow. Its producer chooses it.
    InstanceId,
    /// Makes a command safe to send again. Unique within an instance.
    CommandId,
    UserId,
    RoleId,
    DepartmentId,
    /// The name that all versions of a flow share.
    FlowKey,
    /// A step's name in its flow file.
    StepId,
    CalendarId,
}

impl TenantId {
    /// The tenant of a message that names none.
    pub const DEFAULT: Self = Self(CompactString::const_new("default"));
}

impl UserId {
    /// The built-in actor that fires due timers and can do nothing else.
    pub const TIMER: Self = Self(CompactString::const_new("huiqian:timer"));
    /// The built-in actor that sends RECHECK and can do nothing else.
    pub const DIRECTORY: Self = Self(CompactString::const_new("huiqian:directory"));
}

impl Version {
    pub const MAX: Self = Self(i32::MAX);
}

impl FlowKey {
    /// A request's number as people quote it, such as `expense-1042`.
    pub fn numbered(&self, number: i64) -> String {
        format!("{self}-{number}")
    }
}

impl StepId {
    /// The reserved target that sends an instance back to whoever submitted it.
    pub const INITIATOR: Self = Self(CompactString::const_new("initiator"));
}

macro_rules! numbers {
    ($($(#[$doc:meta])* $name:ident,)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        #[derive(Encode, Decode)]
        #[serde(transparent)]
        #[cbor(transparent)]
        pub struct $name(pub i32);

        impl $name {
            #[must_use]
            pub fn next(self) -> Self {
                Self(self.0 + 1)
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.0.fmt(f)
            }
        }
    )*};
}

// Each counts from 1. They are `i32` because that is what Avro and PostgreSQL hold.
numbers! {
    /// A task's number within its instance.
    TaskId,
    /// One arming of a timer within its instance.
    TimerId,
    /// One pass through a step within its instance.
    VisitId,
    /// One vote within its visit.
    SeatId,
    /// A history entry's number, and so the version of the instance after it.
    Version,
    /// A state of an instance's form.
    Revision,
    FlowVersion,
}
