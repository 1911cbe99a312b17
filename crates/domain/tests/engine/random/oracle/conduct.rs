//! What may never happen, whether or not an approval comes to rest on it: an action that its step forbids or that lacks
//! its comment, one person acting in two steps that are kept apart, and a decision after expiry.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use huiqian_domain::{
    command::Action,
    fields::Object,
    flow::{Deadline, Flow, StepIx},
    history::Change,
    ids::{StepId, TaskId, UserId},
    status::InstanceStatus,
    time::Time,
};
use jiff::SignedDuration;

use super::{Act, Fault, formulas, require};

/// The one duration that the random flows give `expires`.
pub const LIFE_HOURS: i64 = 12;

/// Who has ever acted in which step.
pub type Acts = Arc<BTreeSet<(UserId, StepIx)>>;

#[derive(Clone, Default)]
pub struct Conduct {
    pub acts: Acts,
    /// The same in any version, whether or not it still counts.
    pub ever: BTreeSet<(UserId, StepId)>,
    started_at: Option<Time>,
    pub expires_at: Option<Time>,
    /// The step of each task, and whether the task counts.
    pub tasks: BTreeMap<TaskId, (StepIx, bool)>,
}

pub fn has_acted_apart(flow: &Flow, acts: &Acts, step: StepIx, person: &UserId) -> bool {
    let lists = |a: StepIx, b: StepIx| flow[a].human().is_some_and(|human| human.apart_from.contains(&b.whole()));
    acts.iter().any(|(who, other)| who == person && (lists(step, *other) || lists(*other, step)))
}

impl Conduct {
    pub(super) fn read_command(&mut self, act: &Act<'_>) -> Result<(), Fault> {
        use Action::*;
        let made = act.entry.changes.iter().filter_map(|change| match change {
            Change::TaskMade(task) => Some((task.id, (task.step?, task.counts()))),
            _ => None,
        });
        let lends_a_vote = act.command.lend_to.is_some() && made.clone().any(|(_, (_, counts))| counts);
        require(!lends_a_vote, "a borrower was given a vote", String::new)?;
        self.tasks.extend(made);
        let Some(&(step, counts)) = act.command.task_id.and_then(|task| self.tasks.get(&task)) else { return Ok(()) };
        let Some(human) = act.flow[step].human().filter(|_| act.entry.actor != UserId::TIMER) else { return Ok(()) };
        let action = act.command.action;
        // Advice binds nobody, but CANCEL is for the whole step.
        if !counts && action != Cancel {
            return Ok(());
        }
        require(!human.forbid.contains(&action), "a forbidden action was taken", || action.to_string())?;
        let lacks_comment = human.needs_comment.contains(&action) && act.entry.comment.is_none();
        require(!lacks_comment, "an action lacked its comment", || action.to_string())?;

        let is_an_act = matches!(action, Approve | Reject | Return | Complete | Execute | AdminApprove | AdminReject);
        if is_an_act { self.note_act(act.flow, step, &act.entry.actor) } else { Ok(()) }
    }

    pub(super) fn note_act(&mut self, flow: &Flow, step: StepIx, person: &UserId) -> Result<(), Fault> {
        let is_second = has_acted_apart(flow, &self.acts, step, person);
        require(!is_second, "one person acted in two steps that are kept apart", || person.to_string())?;
        Arc::make_mut(&mut self.acts).insert((person.clone(), step.whole()));
        self.ever.insert((person.clone(), flow[step].id.clone()));
        Ok(())
    }

    /// On submission, and for a version with another `expires`.
    pub(super) fn start_anew(&mut self, flow: &Flow, form: &Object) {
        self.expires_at = flow.expires.as_ref().map(|expires| match expires {
            Deadline::After(_) => self.started_at.unwrap().plus(SignedDuration::from_hours(LIFE_HOURS)),
            Deadline::At(_) => formulas::starts(form),
        });
    }

    /// `form` is as the entry left it, and `is_irreversible` says whether the entry let such a step begin.
    pub(super) fn read_time(&mut self, act: &Act<'_>, form: &Object, is_irreversible: bool) -> Result<(), Fault> {
        // A migration gives no expiry to a request that has done something irreversible, even work that it was returned to.
        let is_redone =
            |change: &Change| matches!(change, Change::StepEntered { entrance, .. } if entrance.irreversible);
        if (is_irreversible || act.entry.changes.iter().any(is_redone)) && act.command.action == Action::Migrate {
            self.expires_at = None;
        }
        let had_expired = self.expires_at.is_some_and(|at| at <= act.now.at);
        require(had_expired || act.command.action != Action::Expire, "a request expired early", String::new)?;
        if act.command.action == Action::Submit {
            self.started_at = Some(act.now.at);
            self.start_anew(act.flow, form);
        } else if let Some(Deadline::At(_)) = act.flow.expires {
            self.expires_at = self.expires_at.map(|at| at.min(formulas::starts(form)));
        }
        let decides = act.entry.changes.iter().any(|change| {
            matches!(change, Change::TaskDecided { .. } | Change::StatusChanged(InstanceStatus::Approved))
        });
        let has_expired = self.expires_at.is_some_and(|at| at <= act.now.at);
        require(!(has_expired && (decides || is_irreversible)), "a decision was taken after expiry", String::new)?;
        if is_irreversible {
            self.expires_at = None;
        }
        Ok(())
    }
}
