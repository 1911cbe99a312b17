//! The steps of a flow, and how far an instance has got in each.

use huiqian_domain::{
    fields::Object,
    flow::{People, StepKind},
    instance::{StepOutcome, Vote},
    refusal::Refusal,
};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use strum::{Display, EnumIter};
use utoipa::ToSchema;

use super::{Open, Person, names};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct StepName {
    pub id: String,
    /// Its ID, if the flow gives it no name.
    pub name: String,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct StepView {
    pub id: String,
    pub name: String,
    #[serde(rename = "type")]
    #[schema(value_type = names::StepType)]
    pub kind: Open<StepType>,
    /// The block that it is in.
    pub block: Option<String>,
    /// Its branch of that block.
    pub branch: Option<String>,
    #[schema(value_type = names::StepStatus)]
    pub status: Open<StepStatus>,
    /// How it counts: `all`, `any`, `in_order`, `pool`, `at_least 2` or `percent 60`.
    pub rule: Option<String>,
    /// Those whom it asks or copies.
    pub people: Vec<Person>,
    pub votes: Option<Votes>,
    /// If it has `per`. Its votes are then in these, and so are the decisions that it made for each.
    #[serde(default)]
    pub groups: Vec<GroupView>,
    pub branches: Vec<BranchView>,
    pub decisions: Vec<DecisionRecord>,
    /// Why it is SHORT or FAILED.
    pub problem: Option<String>,
    /// Why it could not begin, for pages that word it themselves.
    #[serde(skip)]
    pub refusal: Option<Refusal>,
}

/// The rows of a table that share a value, and how far their own approval has got.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct GroupView {
    /// That value, unless the group's rows are hidden from the caller.
    pub key: Option<String>,
    #[schema(value_type = names::StepStatus)]
    pub status: Open<StepStatus>,
    pub people: Vec<Person>,
    pub votes: Option<Votes>,
    pub decisions: Vec<DecisionRecord>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumIter)]
#[strum(serialize_all = "snake_case")]
pub enum StepType {
    Approve,
    Work,
    Service,
    Compute,
    Cc,
    Choose,
    Parallel,
    Finish,
}

impl StepType {
    pub fn of(kind: &StepKind) -> Self {
        match kind {
            StepKind::Approve(_) => Self::Approve,
            StepKind::Work(_) => Self::Work,
            StepKind::Service(_) => Self::Service,
            StepKind::Compute(_) => Self::Compute,
            StepKind::Cc(_) => Self::Cc,
            StepKind::Choose(_) => Self::Choose,
            StepKind::Parallel(_) => Self::Parallel,
            StepKind::Finish { .. } => Self::Finish,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumIter)]
#[strum(serialize_all = "SCREAMING_SNAKE_CASE")]
pub enum StepStatus {
    NotReached,
    /// In a branch that the instance did not take.
    NotTaken,
    Running,
    /// It found too few people.
    Short,
    Failed,
    Passed,
    Rejected,
    /// It said no, and the flow went on.
    Dissented,
    Skipped,
    NobodyFound,
    Cancelled,
    JumpedOver,
    /// The instance ended first.
    Abandoned,
}

impl StepStatus {
    pub fn is_reached(self) -> bool {
        !matches!(self, Self::NotReached | Self::NotTaken)
    }

    /// Whether the instance waits here for an admin.
    pub fn is_stuck(self) -> bool {
        matches!(self, Self::Short | Self::Failed)
    }
}

impl From<StepOutcome> for StepStatus {
    fn from(outcome: StepOutcome) -> Self {
        match outcome {
            StepOutcome::Passed => Self::Passed,
            StepOutcome::Rejected => Self::Rejected,
            StepOutcome::Dissented => Self::Dissented,
            StepOutcome::Skipped => Self::Skipped,
            StepOutcome::NobodyFound => Self::NobodyFound,
            StepOutcome::Cancelled => Self::Cancelled,
            StepOutcome::JumpedOver => Self::JumpedOver,
            StepOutcome::Abandoned => Self::Abandoned,
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Votes {
    pub yes: usize,
    pub no: usize,
    pub undecided: usize,
    /// How many seats must say yes.
    pub needed: usize,
    /// If the step has a `weight`, these decide, and `needed` is 0.
    pub weights: Option<VoteWeights>,
    /// In the order in which `in_order` asks them.
    pub seats: Vec<SeatView>,
    /// Under `in_order`, whose turn it is in `seats`, from 0.
    pub current_index: Option<usize>,
}

/// Exact numbers, as text.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct VoteWeights {
    pub yes: String,
    pub no: String,
    pub undecided: String,
    pub needed: String,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct SeatView {
    #[schema(value_type = names::Vote)]
    pub vote: Open<Vote>,
    pub task_ids: Vec<i32>,
    #[serde(default)]
    pub veto: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct BranchView {
    pub id: String,
    pub when: Option<String>,
    pub taken: bool,
}

/// A rule that was applied, the values that it read, and its result.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct DecisionRecord {
    pub step: String,
    /// The group that it was applied to.
    pub group: Option<String>,
    #[schema(value_type = names::RuleKind)]
    pub kind: Open<RuleKind>,
    /// The branch or variable that it decides.
    pub subject: Option<String>,
    pub rule: String,
    #[schema(value_type = Object)]
    pub read: Object,
    /// For a rule that finds people, their IDs.
    pub result: Value,
    /// It read something that is hidden from the caller, so `read` is empty and `result` null.
    pub withheld: bool,
    /// The rule, if it finds people, for pages that word it themselves.
    #[serde(skip)]
    pub people: Option<People>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumIter)]
#[strum(serialize_all = "snake_case")]
pub enum RuleKind {
    SkipWhen,
    When,
    Set,
    People,
    Weight,
    Due,
}

/// The way that a request would go if everyone said yes.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct RoutePreview {
    /// False if it stops short, at the step that has a `problem`.
    pub complete: bool,
    /// The steps on that way.
    pub steps: Vec<StepView>,
}
