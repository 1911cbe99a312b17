//! What the walk of the new version did not take over.

use std::collections::HashSet;

use super::Former;
use crate::{
    engine::turn::Turn,
    flow::{StepIx, StepKind},
    history::Change,
    instance::{Cause, Tally, Task, Visit, VisitState, Vote},
    status::TaskStatus,
};

/// Ends those tasks. The yeses of a step that may yet be reached are shelved, as `keep_approvals` keeps them, and so is
/// an admin's skipping of it. It does nothing outside a migration.
pub fn release(turn: &mut Turn<'_>) {
    for (step, former) in std::mem::take(&mut turn.formers) {
        let shelved = is_to_come(turn, step).then(|| shelved(turn, step, &former)).flatten();
        let kept: HashSet<_> = shelved.iter().flat_map(|visit| visit.tasks.iter().copied()).collect();
        for &task in &former.visit.tasks {
            let Task { visit, status, .. } = turn.instance[task];
            if visit != former.visit.id {
                continue;
            }
            if status.is_open() {
                turn.end_tasks([task], TaskStatus::Cancelled, Cause::Migrated);
            } else if status == TaskStatus::Completed {
                let cause = if kept.contains(&task) { Cause::Kept } else { Cause::Migrated };
                turn.end_tasks([task], TaskStatus::Withdrawn, cause);
            }
        }
        if let Some(visit) = shelved {
            turn.record(Change::VisitShelved { step, visit: Box::new(visit) });
        }
    }
}

pub(super) fn is_to_come(turn: &Turn<'_>, step: StepIx) -> bool {
    let visits = &turn.instance.visits;
    let is_left_out = |block, branch| visits.get(&block).is_some_and(|visit: &Visit| !visit.branches.contains(&branch));
    visits.get(&step).map_or_else(|| !visits.contains_key(&step.whole()), Visit::is_short)
        && !turn.flow.forks_above(step).any(|fork| is_left_out(fork.block, fork.branch))
}

fn shelved(turn: &Turn<'_>, step: StepIx, former: &Former) -> Option<Visit> {
    let (old, basis) = (&former.visit, Some(Box::new(former.basis.clone())));
    // Its records and terms number the entries of the old version's lists.
    let bare =
        Visit { basis, records: Vec::new(), terms: Vec::new(), seats: Vec::new(), tasks: Vec::new(), ..old.clone() };
    if former.is_waived {
        return Some(bare);
    }
    let tally = Tally::of(&turn.instance, old);
    let said_yes =
        old.seats.iter().copied().filter(|seat| old.basis.is_some() || tally.seat(*seat).vote() == Vote::Yes);
    let seats: Vec<_> = said_yes.collect();
    let tasks = turn.instance.tasks_of(old).filter(|task| task.counts() && seats.contains(&task.seat));
    let is_worth_it = matches!(turn.flow[step].kind, StepKind::Approve(_)) && former.basis.good_from.is_some();
    (is_worth_it && !seats.is_empty()).then(|| Visit {
        state: VisitState::Running,
        tasks: tasks.map(|task| task.id).collect(),
        seats: seats.clone(),
        ..bare
    })
}
