//! An admin's change to many requests at once: a run that is previewed, confirmed and then carried out.

use huiqian_domain::status::InstanceStatus;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Moment, Open, Problem, StepName, names};

/// What to do, and to which requests. Final ones are never among them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct BulkPlan {
    #[schema(inline)]
    pub action: BulkAction,
    pub select: Selection,
    /// For MIGRATE: the version to move to. By default, the latest when the run begins.
    pub to_version: Option<i32>,
    /// For REASSIGN: who gets the tasks of `select.assignee`.
    pub to_user: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema, strum::Display, strum::EnumString)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
#[strum(serialize_all = "SCREAMING_SNAKE_CASE")]
pub enum BulkAction {
    Migrate,
    Reassign,
    Terminate,
    Retry,
}

/// Each means what it does in a search.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Selection {
    pub flow: Option<String>,
    pub flow_version: Option<i32>,
    pub step: Option<String>,
    #[schema(value_type = Option<names::InstanceStatus>)]
    pub status: Option<InstanceStatus>,
    pub initiator: Option<String>,
    pub assignee: Option<String>,
    pub started_before: Option<Moment>,
    pub q: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct BulkConfirmation {
    /// The `comment` of every command.
    pub reason: String,
    /// Also take in the requests that would end.
    #[serde(default)]
    pub force: bool,
}

/// Its counts are of requests, or for REASSIGN of tasks.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct BulkRun {
    pub id: String,
    pub plan: BulkPlan,
    #[schema(inline)]
    pub stage: BulkStage,
    /// The preview, by outcome.
    pub groups: Vec<BulkGroup>,
    /// Those whose outcome is none of the first 100. They are left for another run.
    pub ungrouped: usize,
    pub confirmation: Option<BulkConfirmation>,
    pub accepted: usize,
    /// Those that were left alone, because they are no longer selected or would now have another outcome.
    pub changed: usize,
    pub refused: usize,
    /// The first few of the changed and the refused.
    pub missed: Vec<BulkMiss>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum BulkStage {
    Previewing,
    /// It waits to be confirmed, and nothing has changed.
    Previewed,
    Applying,
    Done,
    Stopped,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct BulkGroup {
    pub forecast: Forecast,
    pub count: usize,
    /// The first few.
    pub examples: Vec<BulkExample>,
}

/// What a command would do to a request.
#[derive(Clone, Debug, Default, Serialize, Deserialize, ToSchema)]
pub struct Forecast {
    /// The status that it would have, unless the command would be refused.
    #[schema(value_type = Option<names::InstanceStatus>)]
    pub status: Option<Open<InstanceStatus>>,
    /// The steps that would get new tasks, a service's too.
    pub asks: Vec<StepName>,
    /// Why it would be refused. A group has the words of its first example.
    pub problem: Option<Problem>,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct BulkExample {
    pub id: String,
    pub number: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct BulkMiss {
    pub id: String,
    /// Why it was refused. Without one, it had changed.
    pub problem: Option<Problem>,
}

impl Forecast {
    pub fn ends(&self) -> bool {
        self.status.as_ref().is_some_and(|status| status.is(InstanceStatus::is_final))
    }

    /// Whether a run takes in the requests with this outcome.
    pub fn is_taken(&self, force: bool) -> bool {
        self.problem.is_none() && (force || !self.ends())
    }
}

impl BulkRun {
    pub fn previewed(&self) -> usize {
        self.ungrouped + self.groups.iter().map(|group| group.count).sum::<usize>()
    }

    /// How many it takes in, if it is confirmed so.
    pub fn taken(&self, force: bool) -> usize {
        self.groups.iter().filter(|group| group.forecast.is_taken(force)).map(|group| group.count).sum()
    }

    pub fn is_forced(&self) -> bool {
        self.confirmation.as_ref().is_some_and(|it| it.force)
    }

    /// How many of those that it takes in have been dealt with.
    pub fn settled(&self) -> usize {
        self.accepted + self.changed + self.refused
    }

    /// Whether advancing it would do anything.
    pub fn is_under_way(&self) -> bool {
        matches!(self.stage, BulkStage::Previewing | BulkStage::Applying)
    }
}
