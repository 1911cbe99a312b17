//! "Undo from here", which return, take-back and jump share.

use std::collections::{BTreeSet, HashSet};

use super::turn::Turn;
use crate::{
    flow::{Flow, StepIx, StepKind},
    history::Change,
    instance::{Cause, Instance, StepOutcome, Task, Verdict, Visit},
    refusal::{Code, Refusal},
    status::TaskStatus,
};

/// The steps that a move takes off the path in force.
#[derive(Clone, Copy)]
pub(super) struct Undo {
    /// The step that the flow goes on from, or `None` for the initiator.
    pivot: Option<StepIx>,
    spares_pivot: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum UndoKind {
    /// Open tasks are CANCELLED and decisions WITHDRAWN.
    Return,
    /// The same, but passed steps may pass again without asking.
    KeepApprovals,
    /// Open tasks are WITHDRAWN too.
    TakeBack,
    /// As `Return`, for a step that a later version lacks.
    Migration,
}

impl Undo {
    /// A step, or the whole flow, and all that follows it. Sibling branches do not follow it.
    pub fn from(pivot: Option<StepIx>) -> Self {
        Self { pivot, spares_pivot: false }
    }

    /// All that follows a step, or the initiator.
    pub fn after(pivot: Option<StepIx>) -> Self {
        Self { pivot, spares_pivot: true }
    }

    fn takes(self, flow: &Flow, step: StepIx) -> bool {
        match self.pivot {
            None => true,
            Some(pivot) if pivot.whole() == step.whole() => !self.spares_pivot,
            Some(pivot) => flow[pivot].span.contains(&step) || flow.is_upstream(pivot, step),
        }
    }

    pub fn tasks<'i>(self, flow: &Flow, instance: &'i Instance) -> impl Iterator<Item = &'i Task> {
        let visits = instance.visits.iter().filter(move |(step, _)| self.takes(flow, **step));
        visits.flat_map(|(_, visit)| instance.tasks_of(visit))
    }

    pub fn irreversible_steps(self, flow: &Flow, instance: &Instance) -> impl Iterator<Item = StepIx> {
        let irreversible = instance.visits.iter().filter(|(_, visit)| visit.irreversible);
        irreversible.map(|(step, _)| *step).filter(move |step| self.takes(flow, *step))
    }

    pub fn require_reversible(self, flow: &Flow, instance: &Instance) -> Result<(), Refusal> {
        if let Some(step) = self.irreversible_steps(flow, instance).next() {
            let message = format!("This would undo step `{}`, which is irreversible.", flow[step].id);
            return Err(Code::Irreversible.because(message).with("cause", "done").with("step", &flow[step].id));
        }
        if let Some(step) = self.step_that_went_by_it(flow, instance) {
            let message = format!(
                "This would undo a variable that step `{}`, in another branch, has gone by. Go back to before the block instead.",
                flow[step].id
            );
            return Err(Code::Irreversible.because(message).with("cause", "sibling").with("step", &flow[step].id));
        }
        Ok(())
    }

    /// A step that would stay, though a rule of its read a variable that would be set anew. Its route would be stale.
    fn step_that_went_by_it(self, flow: &Flow, instance: &Instance) -> Option<StepIx> {
        let pivot = self.pivot.filter(|pivot| flow[*pivot].parent.is_some())?;
        let undone = instance.assignments.iter().filter(|it| it.step.is_some_and(|step| self.takes(flow, step)));
        let names: HashSet<_> =
            undone.flat_map(|it| it.values.names()).map(|name| format!("variables.{name}")).collect();
        let has_read_one = |visit: &Visit| {
            visit.readings().any(|read| read.names().any(|name| names.contains(name) && read.get(name).is_some()))
        };
        let mut siblings = instance
            .visits
            .iter()
            .filter(|(step, _)| flow.block_dividing(pivot, **step).is_some() && !self.takes(flow, **step));
        siblings.find(|(_, visit)| has_read_one(visit)).map(|(step, _)| *step)
    }

    /// Undoes the steps, innermost and last first, and reopens the blocks around the pivot.
    pub fn apply(self, turn: &mut Turn<'_>, kind: UndoKind) {
        let known = turn.instance.visits.keys().chain(turn.instance.kept.keys());
        let steps: BTreeSet<_> = known.copied().filter(|step| self.takes(turn.flow, *step)).collect();
        for step in steps.into_iter().rev() {
            let keeps = kind == UndoKind::KeepApprovals && Some(step.whole()) != self.pivot;
            // A step with no visit has been kept or shelved, and not reached since. An admin's skipping is no approval.
            if !keeps
                || turn.instance.visits.contains_key(&step)
                || turn.instance.kept.get(&step).is_some_and(Visit::was_waived)
            {
                undo_step(turn, step, kind, keeps);
            }
        }
        if let Some(pivot) = self.pivot {
            reopen_blocks_around(turn, pivot);
        }
    }
}

pub(super) fn reopen_blocks_around(turn: &mut Turn<'_>, step: StepIx) {
    let blocks: Vec<_> = turn.flow.forks_above(step).map(|fork| fork.block).collect();
    for block in blocks.into_iter().rev() {
        reopen(turn, block);
    }
    if step.is_group() {
        reopen(turn, step.whole());
    }
}

pub(super) fn reopen(turn: &mut Turn<'_>, step: StepIx) {
    if turn.instance.visits.get(&step).is_some_and(|visit| visit.has_ended()) {
        turn.record(Change::StepReopened { step });
    }
}

pub(super) fn undo_step(turn: &mut Turn<'_>, step: StepIx, kind: UndoKind, may_keep: bool) {
    for group in turn.groups_where(step, |_| true) {
        undo_step(turn, group, kind, may_keep);
    }
    let mut keep = false;
    if let Some(visit) = turn.instance.visits.get(&step) {
        // Once a step has ended otherwise, an edit voids its groups' approvals without reopening them.
        keep = may_keep
            && visit.outcome() == Some(StepOutcome::Passed)
            && matches!(turn.instance[step.whole()].outcome(), None | Some(StepOutcome::Passed))
            && matches!(turn.flow[step].kind, StepKind::Approve(_));
        // The return or reject that is sending the request back stands.
        let is_the_cause = |task: &Task| {
            Some(task.id) == turn.entry.task && !task.says(Verdict::Approved) && !task.says(Verdict::Done)
        };
        let decided = turn.select(step, |task| task.status == TaskStatus::Completed && !is_the_cause(task));
        let open = turn.select(step, |task| task.status.is_open());
        let cause = if kind == UndoKind::Migration { Cause::Migrated } else { Cause::Undone };
        turn.end_tasks(
            open,
            if kind == UndoKind::TakeBack { TaskStatus::Withdrawn } else { TaskStatus::Cancelled },
            cause,
        );
        turn.end_tasks(decided, TaskStatus::Withdrawn, if keep { Cause::Kept } else { cause });
    }
    let variables_seen = keep.then(|| turn.instance.variables_before(turn.flow, step)).flatten();
    turn.record(Change::StepUndone { step, keep, variables_seen });
}
