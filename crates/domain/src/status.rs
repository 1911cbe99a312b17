//! The statuses of instances and tasks.

use serde::{Deserialize, Serialize};
use strum::{Display, EnumIter, EnumString, IntoStaticStr};

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    Display,
    EnumIter,
    EnumString,
    IntoStaticStr,
)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
#[strum(serialize_all = "SCREAMING_SNAKE_CASE")]
pub enum InstanceStatus {
    Running,
    Suspended,
    Failed,
    Approved,
    Rejected,
    Withdrawn,
    Terminated,
}

impl InstanceStatus {
    pub fn is_final(self) -> bool {
        matches!(self, Self::Approved | Self::Rejected | Self::Withdrawn | Self::Terminated)
    }

    /// Whether its tasks and clocks stand still.
    pub fn is_frozen(self) -> bool {
        matches!(self, Self::Suspended | Self::Failed)
    }

    /// Whether it is off the way that most instances go, from RUNNING to APPROVED.
    pub fn is_unusual(self) -> bool {
        !matches!(self, Self::Running | Self::Approved)
    }

    /// Whether its business key is closed to other instances of the flow.
    pub fn holds_business_key(self) -> bool {
        self == Self::Approved || !self.is_final()
    }
}

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    Display,
    EnumIter,
    EnumString,
    IntoStaticStr,
)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
#[strum(serialize_all = "SCREAMING_SNAKE_CASE")]
pub enum TaskStatus {
    /// Waits its turn.
    Created,
    /// In a pool, waiting to be claimed.
    Pending,
    /// Set aside for one candidate.
    Reserved,
    Claimed,
    Assigned,
    InProgress,
    /// Frozen with its instance.
    Suspended,
    Completed,
    /// No longer needed.
    Cancelled,
    /// Ended by a withdrawal or termination, or a decision that a later move voided.
    Withdrawn,
}

impl TaskStatus {
    pub fn is_open(self) -> bool {
        !matches!(self, Self::Completed | Self::Cancelled | Self::Withdrawn)
    }

    pub fn is_held(self) -> bool {
        matches!(self, Self::Claimed | Self::Assigned | Self::InProgress)
    }

    pub fn is_dispatched(self) -> bool {
        self.is_held() || matches!(self, Self::Pending | Self::Reserved)
    }
}
