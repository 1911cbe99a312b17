//! A flow as the engine runs it: checked, compiled, and with its tree of steps laid out in reading order.

use std::{
    iter::successors,
    ops::{Index, Range},
};

use minicbor::{Decode, Encode};
use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    calendar::Span,
    document::keywords,
    expression::Expression,
    form::Form,
    ids::{CalendarId, FlowKey, RoleId, StepId, UserId},
};

#[derive(Debug)]
pub struct Flow {
    pub key: FlowKey,
    pub name: Option<String>,
    /// Empty if anyone may start it.
    pub starters: Vec<People>,
    pub calendar: Option<CalendarId>,
    pub withdraw: WithdrawRule,
    pub take_back: TakeBackRule,
    pub form: Form,
    /// The fields that stand for a request in lists. Empty if the flow chooses none.
    pub summary: Vec<String>,
    pub summary_in_messages: bool,
    /// The variables that its steps set or read, as an admin may pass them.
    pub variables: Form,
    /// Every step, each block followed by the steps inside it.
    pub steps: Vec<Step>,
    /// The steps that are in no block.
    pub root: Vec<StepIx>,
}

/// A step's place in [`Flow::steps`]. Stored instances hold these, so the layout of a flow file may never change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Encode, Decode)]
#[cbor(transparent)]
pub struct StepIx(pub u16);

#[derive(Debug)]
pub struct Step {
    pub id: StepId,
    pub name: Option<String>,
    pub parent: Option<Fork>,
    /// Its own place and those of all the steps inside it.
    pub span: Range<StepIx>,
    pub skip_when: Option<Expression>,
    /// Fields that this step does not show to its people.
    pub hidden: Vec<String>,
    pub kind: StepKind,
}

/// One branch of one block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fork {
    pub block: StepIx,
    pub branch: usize,
}

#[derive(Debug)]
pub enum StepKind {
    Approve(Human),
    Work(Human),
    Service(Service),
    /// Variables and their expressions, in order: a later one may read an earlier one.
    Compute(Vec<(String, Expression)>),
    Cc(Vec<People>),
    /// The last branch is `otherwise`, and has no condition.
    Choose(Vec<Branch>),
    Parallel(Vec<Branch>),
    Finish {
        approved: bool,
    },
}

#[derive(Debug)]
pub struct Branch {
    pub id: String,
    pub when: Option<Expression>,
    pub steps: Vec<StepIx>,
}

/// A step that asks people.
#[derive(Debug)]
pub struct Human {
    pub by: Vec<People>,
    pub exclude: Vec<People>,
    pub rule: Rule,
    pub reserve: Option<Reserve>,
    pub on_reject: OnReject,
    /// Always `Allow` in a `work` step.
    pub if_initiator: IfInitiator,
    pub if_empty: IfEmpty,
    pub if_repeated: IfRepeated,
    pub editable: Vec<String>,
    pub requires: Vec<String>,
    pub due: Option<Span>,
    pub remind: Option<Span>,
    pub on_timeout: Option<OnTimeout>,
    /// Whether completed work may be undone and done again.
    pub repeatable: bool,
}

#[derive(Debug)]
pub struct Service {
    pub service_type: String,
    pub sets: Form,
    pub repeatable: bool,
}

/// One entry in a list of people. `of` and `within` name form fields.
#[derive(Clone, Debug, PartialEq)]
pub enum People {
    User(UserId),
    Role { role: RoleId, within: Option<String> },
    Manager { level: usize, of: Option<String> },
    Managers { levels: usize, of: Option<String> },
    DepartmentHead { level: usize, of: Option<String> },
    Field(String),
    Variable(String),
    Initiator,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, JsonSchema)]
#[schemars(rename_all = "snake_case")]
pub enum Rule {
    All,
    Any,
    InOrder,
    Pool,
    AtLeast(usize),
    /// From 1 to 100.
    Percent(#[schemars(with = "f64")] rust_decimal::Decimal),
}

#[derive(Clone, Debug, PartialEq, JsonSchema)]
#[schemars(rename_all = "snake_case")]
pub enum IfEmpty {
    Suspend,
    Use(Vec<People>),
    Skip,
}

keywords! {
    pub enum Reserve {
        RoundRobin,
        Priority,
    }

    pub enum OnReject {
        Finish,
        Continue,
        Return,
    }

    pub enum IfInitiator {
        Exclude,
        Allow,
        Manager,
    }

    pub enum IfRepeated {
        Ask,
        Skip,
    }

    pub enum OnTimeout {
        Approve,
        Reject,
        Escalate,
    }

    pub enum WithdrawRule {
        Always,
        UntilDecided,
        Never,
    }

    pub enum TakeBackRule {
        Cascade,
        UntilDecided,
        Never,
    }
}

impl Index<StepIx> for Flow {
    type Output = Step;

    fn index(&self, step: StepIx) -> &Step {
        &self.steps[usize::from(step.0)]
    }
}

impl Flow {
    pub fn find(&self, id: &str) -> Option<StepIx> {
        self.steps.iter().find(|step| step.id.as_str() == id).map(|step| step.span.start)
    }

    /// The branches that hold a step, innermost first.
    pub fn forks_above(&self, step: StepIx) -> impl Iterator<Item = Fork> {
        successors(self[step].parent, |fork| self[fork.block].parent)
    }

    /// The steps of a branch, or of the flow's top level.
    pub fn sequence(&self, fork: Option<Fork>) -> &[StepIx] {
        fork.map_or(&self.root, |fork| &self[fork.block].branches()[fork.branch].steps)
    }

    /// The block that holds the two steps in different branches, if there is one.
    pub fn block_dividing(&self, a: StepIx, b: StepIx) -> Option<StepIx> {
        let shared = self.forks_above(a).find(|fork| self[fork.block].span.contains(&b))?;
        (shared.block != b && !self.forks_above(b).any(|fork| fork == shared)).then_some(shared.block)
    }

    /// Whether `earlier` ends before `later` begins, on every path through both.
    pub fn is_upstream(&self, earlier: StepIx, later: StepIx) -> bool {
        self[earlier].span.end <= later && self.block_dividing(earlier, later).is_none()
    }
}

impl Step {
    pub fn human(&self) -> Option<&Human> {
        let (StepKind::Approve(human) | StepKind::Work(human)) = &self.kind else { return None };
        Some(human)
    }

    /// Empty unless it is a block.
    pub fn branches(&self) -> &[Branch] {
        let (StepKind::Choose(branches) | StepKind::Parallel(branches)) = &self.kind else { return &[] };
        branches
    }
}

impl Human {
    /// Every entry of every list of people that it has.
    pub fn people(&self) -> impl Iterator<Item = &People> {
        let reserves = if let IfEmpty::Use(reserves) = &self.if_empty { &reserves[..] } else { &[] };
        self.by.iter().chain(&self.exclude).chain(reserves)
    }
}

impl Rule {
    /// Whether each post that the step names must say yes.
    pub fn needs_everyone(self) -> bool {
        matches!(self, Self::All | Self::InOrder) || self == Self::Percent(rust_decimal::Decimal::ONE_HUNDRED)
    }

    /// Whether a new seat would change how many votes are needed, or who can give them.
    pub fn counts_votes(self) -> bool {
        matches!(self, Self::AtLeast(_) | Self::Percent(_))
    }
}

impl People {
    /// Whether it can find no more than one person.
    pub fn is_one_person(&self) -> bool {
        match self {
            Self::User(_) | Self::Initiator => true,
            Self::Manager { of, .. } | Self::DepartmentHead { of, .. } => of.is_none(),
            Self::Role { .. } | Self::Managers { .. } | Self::Field(_) | Self::Variable(_) => false,
        }
    }

    /// The form field that it reads.
    pub fn field(&self) -> Option<&str> {
        match self {
            Self::Field(field) => Some(field),
            Self::Role { within: field, .. }
            | Self::Manager { of: field, .. }
            | Self::Managers { of: field, .. }
            | Self::DepartmentHead { of: field, .. } => field.as_deref(),
            Self::User(_) | Self::Variable(_) | Self::Initiator => None,
        }
    }
}
