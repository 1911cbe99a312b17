//! The work that one command may cause.
//!
//! Limits on the parts multiply: 500 steps of 100 expressions over 6,000 rows are each within theirs, and would keep a
//! lane from everyone else for minutes. So all that a command does is paid for from one budget. It is counted, not timed,
//! so that every replica gives the same answer, however busy it is.

use std::cell::Cell;

use crate::{
    limits,
    refusal::{Code, Refusal},
};

/// What things cost. A unit takes a few nanoseconds.
pub(crate) mod cost {
    /// A name, value or operator that an expression meets.
    pub const TERM: usize = 16;
    /// A value that an expression reads from the form or a variable. A table has one for each row and cell.
    pub const VALUE_READ: usize = 32;
    /// A byte of a command's form, or of a decision record.
    pub const BYTE: usize = 4;
    pub const RECORD: usize = 400;
    /// A task or a visit, each time that a trial or a preview goes through them all.
    pub const PART: usize = 8;
    /// Someone who is looked up in the directory, or a cell in a table.
    pub const LOOKUP: usize = 64;
    /// Someone who is asked or copied, and so gets a row in the database.
    pub const PERSON: usize = 700;
}

/// It is spent through a shared reference, so that whatever can read an instance can pay for doing so.
#[derive(Clone, Debug)]
pub struct Budget {
    left: Cell<Result<usize, Spent>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the command is past its limit of {} units of work", limits::WORK)]
pub struct Spent;

impl From<Spent> for Refusal {
    fn from(_: Spent) -> Self {
        let message = format!("This takes more than the limit of {} units of work for one command.", limits::WORK);
        Code::LimitExceeded.because(message)
    }
}

impl Default for Budget {
    fn default() -> Self {
        Self::of(limits::WORK)
    }
}

impl Budget {
    pub fn of(units: usize) -> Self {
        Self { left: Cell::new(Ok(units)) }
    }

    /// Once it has failed it always does, even for nothing.
    pub fn spend(&self, units: usize) -> Result<(), Spent> {
        self.left.set(self.left.get().and_then(|left| left.checked_sub(units).ok_or(Spent)));
        self.left.get().map(drop)
    }

    pub fn left(&self) -> usize {
        self.left.get().unwrap_or(0)
    }

    pub fn is_spent(&self) -> bool {
        self.left.get().is_err()
    }
}
