//! What the ledger keeps of each pass through a step, each answer that is owed, each task and each answer given.

use std::{collections::BTreeMap, sync::Arc};

use huiqian_domain::{
    fields::Object,
    flow::StepIx,
    ids::{RoleId, SeatId, TaskId, UserId, Version},
    instance::{Part, StepOutcome, Task, VisitState},
    status::TaskStatus,
};
use serde_json::Value;

use super::{
    Fault, Moment, Sight,
    formulas::{Group, Scope, Variable},
    warrants::Warrant,
};

/// One pass through a step or one of its groups, with what its rules could read when it began.
#[derive(Clone)]
pub struct Pass {
    pub step: StepIx,
    pub group: Option<Group>,
    pub began: Moment,
    /// When a field that its lists of people read was last edited, or its pool last read a variable. For a group, each
    /// edit to the table since then too, which need not have had its people looked up.
    pub edited: Vec<Moment>,
    pub variables: BTreeMap<String, Variable>,
    pub was_returned: bool,
    pub state: VisitState,
    /// A return or a jump aimed at it, or at a step inside it.
    pub is_targeted: bool,
    /// The branches that a jump led into.
    pub forced_branches: Vec<usize>,
    /// An admin cancelled it or jumped over it.
    pub is_waived: bool,
    /// Whom ADMIN_RESUME named.
    pub appointed: Vec<UserId>,
    /// When it did so. Those who had left by then are the ones whom the admin was replacing.
    pub resumed: Vec<Moment>,
    /// The form that its service was last sent, or that its irreversible work was done on.
    pub acted_on: Option<Arc<Object>>,
    /// The pass whose approvals a return kept for this one.
    pub kept_from: Option<usize>,
    /// Some version that it went through said that what it did is irreversible.
    pub is_deed: bool,
    /// It is work that was finished under an earlier version.
    pub is_finished_work: bool,
    /// Present if it was under an earlier version.
    pub former: Option<Former>,
}

/// What the migrations since a pass have made of its step.
#[derive(Clone, Default)]
pub struct Former {
    /// At the first of them, and with no return or take-back since.
    pub was_in_force: bool,
    pub is_gone: bool,
    pub has_changed: bool,
    pub shows_more: bool,
    /// Those that came before it.
    pub variables: BTreeMap<String, Option<Value>>,
}

/// One answer that is owed: a seat's own, or a signer's. It stays the same however often its task is handed on.
#[derive(Clone)]
pub struct Say {
    pub pass: usize,
    pub seat: SeatId,
    pub is_signer: bool,
    /// Whom the flow or ADMIN_RESUME gave it to.
    pub owner: Option<UserId>,
    /// Everyone who has held it, in order.
    pub holders: Vec<UserId>,
    /// If it was inherited on its own, the one among the new step's people whom it comes from.
    pub source: Option<UserId>,
    /// Whose conditions bind it: its owner's, or under `any` those of the seat whose holder added it.
    pub bound_as: Option<UserId>,
    /// 1 unless the step has `weight`.
    pub weight: usize,
    pub added_by: Option<UserId>,
    pub is_removed: bool,
    pub copy_of: Option<usize>,
}

/// A task that counts.
#[derive(Clone)]
pub struct Job {
    pub say: usize,
    pub holder: Option<UserId>,
    /// Why its holder has it.
    pub warrant: Result<Warrant, Fault>,
    /// The role that it was delegated to, and why its delegator had it.
    pub delegated_to: Option<(RoleId, Result<Warrant, Fault>)>,
    /// Who had claimed the task that this one asks again, and why they could.
    pub asked_before: Option<(UserId, Result<Warrant, Fault>)>,
    /// Whether it came to its holder by DELEGATE or an away rule.
    pub is_delegated: bool,
    pub status: TaskStatus,
    pub answer: Option<Answer>,
    /// The answer that it had when a return that keeps approvals undid it.
    pub kept: Option<Answer>,
}

#[derive(Clone)]
pub struct Answer {
    pub is_yes: bool,
    /// Nobody, if it was automatic.
    pub by: Option<UserId>,
    /// The task on which it was first given.
    pub given_on: TaskId,
    pub is_by_admin: bool,
    /// The form as it was, and how much of it the answer was for.
    pub form: Arc<Object>,
    pub sight: Sight,
    pub when: Moment,
    /// When it last spared someone the asking.
    pub reused: Option<Moment>,
    pub given_in: Version,
    pub entitled: Result<(), Fault>,
}

impl Pass {
    pub fn scope<'a>(&'a self, form: &'a Object, when: &'a Moment) -> Scope<'a> {
        Scope {
            form,
            variables: &self.variables,
            was_returned: self.was_returned,
            group: self.group.as_ref(),
            rates: &when.rates,
        }
    }

    /// Whether a later version may inherit from it.
    pub fn is_shelved(&self) -> bool {
        self.former.as_ref().is_some_and(|former| former.was_in_force && !former.is_gone)
    }

    pub fn outcome(&self) -> Option<StepOutcome> {
        let VisitState::Ended(outcome) = self.state else { return None };
        Some(outcome)
    }
}

pub fn is_signer(task: &Task) -> bool {
    matches!(task.part, Part::Before | Part::After)
}
