//! RETURN.

use super::find_target;
use crate::{
    command::Command,
    directory::Directory,
    engine::{
        Facts,
        turn::Turn,
        undo::{Undo, UndoKind},
        walk,
    },
    event::TaskType,
    flow::{Flow, StepIx},
    history::Change,
    instance::{Entrance, Instance, StepOutcome, Task, Verdict},
    refusal::{Code, Refusal, require},
    status::TaskStatus,
};

pub fn return_to(turn: &mut Turn<'_>, command: &Command) -> Result<(), Refusal> {
    let from = turn.step();
    let target = match &command.target_step {
        Some(id) => find_target(turn, id)?,
        None => last_finished_by_a_person(turn, from),
    };
    if let Some(target) =
        target.filter(|target| !upstream_human_steps(turn.flow, &turn.instance, from).any(|step| step == *target))
    {
        let (target, from) = (&turn.flow[target].id, &turn.flow[from].id);
        let message = format!("Step `{target}` is not an `approve` or `work` step on the way that led to `{from}`.");
        return Err(Code::InvalidTarget.because(message).at("target_step"));
    }
    turn.complete_task(Verdict::Returned);
    go_back(turn, target, command.keep_approvals)
}

/// Sends the request back to a step, or to the initiator. If it refuses, it has recorded nothing.
pub fn go_back(turn: &mut Turn<'_>, target: Option<StepIx>, keep_approvals: bool) -> Result<(), Refusal> {
    require_way_back(turn.flow, &turn.instance, turn.directory(), target)?;
    let irreversible = target.is_some_and(|step| turn.instance[step].irreversible);
    turn.record(Change::Returned { to: target });
    Undo::from(target).apply(turn, if keep_approvals { UndoKind::KeepApprovals } else { UndoKind::Return });
    let returned = turn.instance.returned.clone();
    match target {
        Some(step) => walk::enter(turn, step, Entrance { targeted: true, returned, irreversible }),
        None => ask_initiator(turn),
    }
    Ok(())
}

fn require_way_back(
    flow: &Flow,
    instance: &Instance,
    directory: &Directory,
    target: Option<StepIx>,
) -> Result<(), Refusal> {
    Undo::after(target).require_reversible(flow, instance)?;
    if target.is_none() {
        require_active_initiator(instance, directory)?;
    }
    Ok(())
}

pub fn require_active_initiator(instance: &Instance, directory: &Directory) -> Result<(), Refusal> {
    let initiator = &instance.initiator;
    let is_active = directory.active_user(initiator).is_some();
    require!(is_active, IneligibleUser, "The initiator, `{initiator}`, is no longer an active user.";
        cause = "inactive", person = initiator);
    Ok(())
}

pub fn ask_initiator(turn: &mut Turn<'_>) {
    let returned_in =
        turn.instance.returned.as_ref().map(|returned| returned.entry).filter(|entry| *entry == turn.entry.version);
    let task = Task { returned_in, ..Task::draft(TaskType::Resubmit, Some(turn.instance.initiator.clone())) };
    let task = turn.make_task(None, task);
    turn.move_task(task, TaskStatus::Assigned);
}

/// Where a task in this step may be returned to, in flow order. `None` is the initiator.
pub fn return_targets(instance: &Instance, from: StepIx, facts: &Facts<'_>) -> Vec<Option<StepIx>> {
    let flow = facts.flow_of(instance);
    let upstream = [None].into_iter().chain(upstream_human_steps(flow, instance, from).map(Some));
    upstream.filter(|target| require_way_back(flow, instance, &facts.catalog.directory, *target).is_ok()).collect()
}

fn upstream_human_steps(flow: &Flow, instance: &Instance, from: StepIx) -> impl Iterator<Item = StepIx> {
    let steps = instance.visits.keys().copied().filter(|step| !step.is_group());
    let steps = steps.filter(|step| flow[*step].is_for(instance.link_kind()));
    steps.filter(move |step| flow[*step].human().is_some() && flow.is_upstream(*step, from))
}

fn last_finished_by_a_person(turn: &Turn<'_>, from: StepIx) -> Option<StepIx> {
    let finished_in = |step: StepIx| {
        let visit = &turn.instance[step];
        visit.outcome().filter(|outcome| matches!(outcome, StepOutcome::Passed | StepOutcome::Dissented))?;
        let decisions = turn.instance.tasks_in(step).filter(|task| task.counts()).filter_map(Task::standing_decision);
        decisions.filter(|decision| decision.by.is_some()).map(|decision| (decision.entry, step)).max()
    };
    upstream_human_steps(turn.flow, &turn.instance, from).filter_map(finished_in).max().map(|(_, step)| step)
}
