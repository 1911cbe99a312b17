//! Conditions and computed values, written in ZEN.
//!
//! Left to itself, ZEN's machine reads an absent name or a division by zero as null, calls a mistyped comparison
//! false, takes its time zone from the host, and loops for as long as it is told to. Any of these could pick the wrong
//! branch. So ZEN parses an expression and carries out each operation, and this module walks the tree in between: it
//! checks types at publishing, and checks each operand and counts the work at run time.
//! Dates are the exception: ZEN gets too many wrong, so `dates` calculates with them itself.

mod compile;
mod dates;
mod evaluate;
mod functions;
mod moment;
mod names;
mod operators;
mod parse;
mod pattern;
mod types;

use std::{borrow::Borrow, sync::Arc};

pub(crate) use compile::{Compiled, Mistake, Scope};
pub use functions::functions_and_methods;
use jiff::tz::TimeZone;
pub use names::{Cell, Name, Root};
pub(crate) use names::{Members, Site};
pub(crate) use pattern::Pattern;
use serde::{Serialize, Serializer};
use serde_json::Value;
pub(crate) use types::{Member, Type};
use zen_expression::{expression::Standard, functions::ClosureFunction};

use crate::budget::{Budget, Spent};

/// Stands for any of ZEN's own messages, which can quote a value.
const UNFIT: &str = "a value is of the wrong type, an empty list, or too large";

#[derive(Debug)]
pub struct Expression {
    source: String,
    term: Term,
    reads: Vec<Name>,
    /// The paths that it tests against null or gives a default, and which may therefore be absent.
    guarded: Vec<String>,
}

/// Why an expression has no value. It never quotes a value, which its reader may not be allowed to see.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Failure {
    #[error("`{0}` is absent")]
    Absent(String),
    #[error("the result is null")]
    Null,
    #[error("a condition is neither true nor false")]
    NotBoolean,
    #[error("`{0}` was given values of the wrong type")]
    Mistyped(String),
    #[error("`{0}` has no result: {1}")]
    NoResult(String, &'static str),
    #[error("`{0}` holds a number of more than 28 digits")]
    Inexact(String),
    #[error("its result is past the limit of size or depth")]
    TooBig,
    #[error(transparent)]
    Spent(#[from] Spent),
}

/// A checked expression tree. A `path` names what is read, as in `form.items[].price`.
#[derive(Debug)]
enum Term {
    Literal(Value),
    /// An index into `Expression::reads`.
    Read {
        name: usize,
        path: String,
    },
    /// A cell of a lookup table, by its row and column. `table` is an index into `Expression::reads`.
    Cell {
        table: usize,
        place: Box<[Self; 2]>,
        path: String,
    },
    /// The current item of the loop at this depth.
    Item {
        depth: usize,
        path: String,
    },
    Member {
        of: Box<Self>,
        key: Box<Self>,
        path: String,
    },
    List(Vec<Self>),
    Object(Vec<(String, Self)>),
    /// A date, or a list of them, from text in the given time zone. Without one, text is in UTC and a date stays as it is.
    Date {
        of: Box<Self>,
        zone: Option<TimeZone>,
    },
    /// Also `and` and `or`.
    If(Box<[Self; 3]>),
    Default(Box<[Self; 2]>),
    IsNull(Box<Self>),
    Not(Box<Self>),
    /// `matches`, or `extract` if it `captures`. ZEN would compile the pattern at each use.
    Search {
        text: Box<Self>,
        pattern: pattern::Pattern,
        captures: bool,
    },
    Each {
        function: ClosureFunction,
        list: Box<Self>,
        body: Box<Self>,
    },
    Apply {
        operation: Arc<Operation>,
        operands: Vec<Self>,
    },
    /// The first operand is the date.
    Method {
        name: String,
        method: dates::Method,
        operands: Vec<Self>,
    },
}

/// One operator or function, as a ZEN program over the operands `a`, `b`, `c`…
#[derive(Debug)]
struct Operation {
    name: String,
    program: zen_expression::Expression<Standard>,
}

impl Expression {
    pub fn source(&self) -> &str {
        &self.source
    }

    /// All that its value depends on, each once.
    pub fn reads(&self) -> &[Name] {
        &self.reads
    }

    /// Its value, which is never null.
    pub fn evaluate<V: Borrow<Value>>(
        &self,
        budget: &Budget,
        value_of: impl Fn(&Name) -> Option<V>,
    ) -> Result<Value, Failure> {
        evaluate::run(self, budget, &|name| {
            evaluate::from_json(value_of(name).as_ref().map_or(&Value::Null, V::borrow))
        })
    }

    pub fn test<V: Borrow<Value>>(
        &self,
        budget: &Budget,
        value_of: impl Fn(&Name) -> Option<V>,
    ) -> Result<bool, Failure> {
        self.evaluate(budget, value_of)?.as_bool().ok_or(Failure::NotBoolean)
    }

    /// The fields, variables or the like that it reads under one root.
    pub fn keys(&self, root: Root) -> impl Iterator<Item = &str> {
        self.reads.iter().filter(move |name| name.root == root).map(|name| name.key.as_str())
    }

    /// The paths that are sure to be present if this condition has the given outcome.
    pub(crate) fn present_if(&self, outcome: bool) -> Vec<String> {
        self.term.present_if(outcome)
    }
}

impl Term {
    fn present_if(&self, outcome: bool) -> Vec<String> {
        let ruled_out = |term: &Self| matches!(term, Self::Literal(value) if *value == !outcome);
        match self {
            Self::IsNull(tested) if !outcome => tested.path().into_iter().map(str::to_owned).collect(),
            Self::Not(term) => term.present_if(!outcome),
            Self::If(terms) if ruled_out(&terms[2]) => {
                [terms[0].present_if(true), terms[1].present_if(outcome)].concat()
            }
            Self::If(terms) if ruled_out(&terms[1]) => {
                [terms[0].present_if(false), terms[2].present_if(outcome)].concat()
            }
            _ => Vec::new(),
        }
    }

    /// The text that it is, if it is a literal.
    fn text(&self) -> Option<&str> {
        let Self::Literal(value) = self else { return None };
        value.as_str()
    }

    fn path(&self) -> Option<&str> {
        match self {
            Self::Read { path, .. } | Self::Cell { path, .. } | Self::Item { path, .. } | Self::Member { path, .. } => {
                Some(path)
            }
            Self::Date { of, .. } => of.path(),
            Self::Literal(_)
            | Self::List(_)
            | Self::Object(_)
            | Self::If(_)
            | Self::Default(_)
            | Self::IsNull(_)
            | Self::Not(_)
            | Self::Search { .. }
            | Self::Each { .. }
            | Self::Apply { .. }
            | Self::Method { .. } => None,
        }
    }
}

impl PartialEq for Expression {
    fn eq(&self, other: &Self) -> bool {
        self.source == other.source
    }
}

impl Serialize for Expression {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.source.serialize(serializer)
    }
}
