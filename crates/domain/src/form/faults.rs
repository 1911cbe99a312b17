//! Why some JSON does not fit a form. Checking goes on past a wrong value, so that people can mend them all at once.

use std::fmt;

use crate::document::inert;

/// More than anyone mends at a time, and a bound on the work and the answer that a bad form causes.
const MOST: usize = 50;

/// It has at least one fault.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}", self.message())]
pub struct Invalid {
    pub faults: Vec<Fault>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    /// Such as `items[2].price`, counting rows from 0, or empty if the fault is with the whole.
    pub path: String,
    pub flaw: Flaw,
    /// Such as "is required", or a check's own message. It never quotes a value: it is stored, and its reader may not be
    /// allowed to see the field.
    pub cause: String,
}

impl Invalid {
    pub fn message(&self) -> String {
        self.faults.iter().map(Fault::to_string).collect::<Vec<_>>().join(" ")
    }

    pub fn path(&self) -> &str {
        &self.faults[0].path
    }

    pub fn is_over_limit(&self) -> bool {
        self.faults[0].flaw == Flaw::OverLimit
    }
}

impl Fault {
    fn is_in(&self, path: &str) -> bool {
        self.path.strip_prefix(path).is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '[']))
    }
}

impl From<Fault> for Invalid {
    fn from(fault: Fault) -> Self {
        Self { faults: vec![fault] }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { path, flaw, cause } = self;
        let stop = if cause.ends_with('?') { "" } else { "." };
        match flaw {
            Flaw::FailedCheck => f.write_str(cause),
            _ if path.is_empty() => write!(f, "The JSON {cause}{stop}"),
            _ => write!(f, "`{path}` {cause}{stop}"),
        }
    }
}

/// The names are in the arguments of a refusal, so they are stable.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::EnumString)]
#[strum(serialize_all = "snake_case")]
pub enum Flaw {
    Missing,
    WrongType,
    NotAChoice,
    NotALink,
    NotInDirectory,
    BelowMin,
    AboveMax,
    NoMatch,
    /// A value was sent for a computed field, and is another than the flow computes.
    NotAsComputed,
    /// One of the field's expressions has no result on this form.
    Incomputable,
    FailedCheck,
    /// It would have the request expire at once.
    InThePast,
    OverLimit,
    /// Not JSON, an undeclared key or the like: no form that people fill in could send it.
    Malformed,
}

pub enum Path<'a> {
    Root,
    Key(&'a Self, &'a str),
    Index(&'a Self, usize),
}

impl Path<'_> {
    pub fn depth(&self) -> usize {
        match self {
            Self::Root => 0,
            Self::Key(parent, _) | Self::Index(parent, _) => parent.depth() + 1,
        }
    }

    pub fn fault(&self, flaw: Flaw, cause: impl fmt::Display) -> Fault {
        Fault { path: self.to_string(), flaw, cause: cause.to_string() }
    }
}

impl fmt::Display for Path<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // A key is the sender's text: it may be huge, or hold a NUL that PostgreSQL cannot store in the refusal.
        let shown = |key: &str| inert(&format!("{key:.128}"));
        match self {
            Self::Root => Ok(()),
            Self::Key(Self::Root, key) => f.write_str(&shown(key)),
            Self::Key(parent, key) => write!(f, "{parent}.{}", shown(key)),
            Self::Index(parent, index) => write!(f, "{parent}[{index}]"),
        }
    }
}

/// The faults found so far.
#[derive(Debug, Default)]
pub struct Faults(Vec<Fault>);

impl Faults {
    /// Fails if there is no point in going on.
    pub fn add(&mut self, fault: Fault) -> Result<(), Invalid> {
        let is_last = self.0.len() + 1 == MOST || matches!(fault.flaw, Flaw::OverLimit | Flaw::Malformed);
        self.0.push(fault);
        if is_last { Err(Invalid { faults: std::mem::take(&mut self.0) }) } else { Ok(()) }
    }

    /// Whether there is one with this value, or with a part of it.
    pub fn are_in(&self, path: &Path<'_>) -> bool {
        !self.0.is_empty() && {
            let path = path.to_string();
            self.0.iter().any(|fault| fault.is_in(&path))
        }
    }

    /// A field that is not shown has no value, and so nothing wrong with it.
    pub fn forget(&mut self, path: &Path<'_>) {
        if !self.is_empty() {
            let path = path.to_string();
            self.0.retain(|fault| !fault.is_in(&path));
        }
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn into_list(self) -> Vec<Fault> {
        self.0
    }

    pub fn or<T>(self, value: T) -> Result<T, Invalid> {
        if self.0.is_empty() { Ok(value) } else { Err(Invalid { faults: self.0 }) }
    }
}
