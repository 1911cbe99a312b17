//! What keeps an open task from someone who could act on it: a change in the directory, or an absence.

use serde::{Deserialize, Serialize};
use strum::{Display, EnumIter};
use utoipa::ToSchema;

use super::{Open, Person, names};

/// A task that nobody can act on until an admin reassigns it or the directory changes.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct StuckTask {
    pub task_id: i32,
    /// Its assignee, or its first candidate.
    pub holder: Person,
    #[schema(value_type = names::StuckCause)]
    pub cause: Open<StuckCause>,
    /// Whom the cause is about: the holder, or someone who handed the task on to them.
    pub person: Person,
    /// The role that was lost.
    pub role: Option<String>,
    /// In English.
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumIter)]
#[strum(serialize_all = "SCREAMING_SNAKE_CASE")]
pub enum StuckCause {
    Left,
    Excluded,
    LostRole,
    /// They are a candidate, and have since been given a say in another seat or step.
    SeatedElsewhere,
    /// They are a candidate in the place of someone whose absence is over.
    NoLongerStandsIn,
    /// They have acted in a step that this one is kept apart from.
    ActedApart,
    /// They do not meet the seat's `where` or `until`.
    Unqualified,
    /// They are not in the step's `delegate_to`.
    NoDelegate,
}

/// A task that stays with someone who is away, because their rule could not apply to it.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct LeftWaiting {
    pub task_id: i32,
    pub away: Person,
    #[schema(value_type = names::LeftWaitingCause)]
    pub cause: Open<LeftWaitingCause>,
    /// The cause, in English.
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumIter)]
#[strum(serialize_all = "SCREAMING_SNAKE_CASE")]
pub enum LeftWaitingCause {
    CameEarlier,
    Loops,
    Ineligible,
    SeparationOfDuties,
    /// The step excludes people by a field that is hidden from the caller.
    Withheld,
}
