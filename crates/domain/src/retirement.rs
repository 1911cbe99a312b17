//! Flows and versions that take no new requests.

use std::collections::BTreeMap;

use crate::{
    ids::{FlowVersion, UserId},
    time::Time,
};

/// What is retired, or reinstated.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Scope {
    /// With the versions that are yet to be published, so that a routine release cannot open it again.
    Flow,
    Version(FlowVersion),
}

impl Scope {
    pub fn version(self) -> Option<FlowVersion> {
        match self {
            Self::Flow => None,
            Self::Version(version) => Some(version),
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Retirement {
    pub at: Time,
    pub by: Option<UserId>,
}

/// Those of one flow that are in force.
pub type Retirements = BTreeMap<Scope, Retirement>;
