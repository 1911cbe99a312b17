//! After an edit: voiding each yes that was given on a value which has changed, and asking those people again.
//!
//! It runs after the action, so the editor's own yes is on the new form and stands. A step that had passed is
//! reopened where it is, and the walk holds everything behind it until it has passed again.

use std::collections::HashSet;

use super::{
    clock, duties, groups, staffing,
    turn::Turn,
    undo::{self, Undo},
    walk,
};
use crate::{
    command::Action,
    event::TaskType,
    flow::StepIx,
    history::{Change, ReplacedValue},
    ids::TaskId,
    instance::{Cause, Entrance, StepOutcome, Tally, Task, Verdict, VisitState, Vote},
    refusal::{Code, Refusal},
    status::TaskStatus,
};

pub(super) fn void_outdated(turn: &mut Turn<'_>) -> Result<(), Refusal> {
    let mut replaced = std::mem::take(&mut turn.replaced);
    replaced.retain(|value| !turn.flow.form.is_minor(&value.field));
    if (replaced.is_empty() && turn.overridden.is_empty()) || turn.instance.status.is_final() {
        return Ok(());
    }
    for step in turn.steps_where(|visit| !visit.seats.is_empty()) {
        let outdated = turn.select(step, |task| is_outdated(turn, step, task, &replaced));
        if !outdated.is_empty() && !is_too_late(turn, step) {
            require_work_can_wait(turn, step)?;
            void(turn, step, outdated)?;
        }
    }
    call_back_work(turn);
    put_off_automatic_approvals(turn);
    Ok(())
}

fn is_outdated(turn: &Turn<'_>, step: StepIx, task: &Task, replaced: &[ReplacedValue]) -> bool {
    let Some(yes) =
        task.standing_decision().filter(|it| task.kind == TaskType::Approval && it.verdict == Verdict::Approved)
    else {
        return false;
    };
    // Another step, or an admin's right, may have shown them what this one hides.
    let is_kept_from_them = |field: &str| {
        let decider = turn.instance.first_decider(task).filter(|id| turn.directory().user(id).is_some());
        decider.is_none_or(|decider| turn.secrets_from(decider).has_whole_field(field))
    };
    let is_hidden = |field: &String| {
        (turn.flow[step].hidden.contains(field) && is_kept_from_them(field)) || groups::is_spared(turn, step, field)
    };
    let could_see = |setter: &Option<StepIx>| setter.is_none_or(|setter| !turn.flow.is_upstream(step, setter));
    replaced.iter().any(|value| value.was_in(yes.revision) && !is_hidden(&value.field))
        || turn.overridden.iter().any(could_see)
}

/// For an admin's variables, and an edit that 0.1 let through: past an irreversible step, asking would undo nothing.
fn is_too_late(turn: &Turn<'_>, step: StepIx) -> bool {
    let mut later = Undo::after(Some(step)).tasks(turn.flow, &turn.instance);
    !turn.has_edited() && later.any(|task| task.is_live() && task.is_irreversible(turn.flow))
}

/// An edit is refused once something irreversible has been done on the old value. That leaves work that is completed
/// by the very command that edits.
fn require_work_can_wait(turn: &Turn<'_>, step: StepIx) -> Result<(), Refusal> {
    if turn.has_edited() && turn.entry.task.is_some_and(|task| turn.instance[task].is_irreversible(turn.flow)) {
        let message = format!(
            "Step `{}` must approve this edit before the work is done. Save it with EXECUTE, and complete the task when it comes back.",
            turn.flow[step].id
        );
        let refusal = Code::Irreversible.because(message).at("form");
        return Err(refusal.with("cause", "approve_first").with("step", &turn.flow[step].id));
    }
    Ok(())
}

fn void(turn: &mut Turn<'_>, step: StepIx, outdated: Vec<TaskId>) -> Result<(), Refusal> {
    let tally = Tally::of(&turn.instance, &turn.instance[step]);
    let tasks = outdated.iter().map(|id| &turn.instance[*id]);
    let reopened: HashSet<_> = tasks.filter(|task| task.part.holds_seat()).map(|task| task.seat).collect();
    turn.end_tasks(outdated, TaskStatus::Withdrawn, Cause::FormEdited);
    // A step that failed, or that an admin ended, did not rest on them.
    let rests_on_them = |step: StepIx| matches!(turn.instance[step].outcome(), None | Some(StepOutcome::Passed));
    if !rests_on_them(step) || !rests_on_them(step.whole()) {
        return Ok(());
    }
    undo::reopen_blocks_around(turn, step);
    undo::reopen(turn, step);

    let again = turn.select(step, |task| {
        let is_sharer = task.was_ended_as(Cause::SeatDecided) && reopened.contains(&task.seat);
        let is_owed = is_sharer || task.was_ended_as(Cause::FormEdited) || task.was_ended_as(Cause::StepEnded);
        // A seat that says no is asked again only if the no is taken back.
        task.counts() && is_owed && tally.seat(task.seat).vote() != Vote::No
    });
    let is_editors_step =
        turn.has_edited() && turn.entry.task.is_some_and(|task| turn.instance[task].step == Some(step));
    match duties::ask_again(turn, step, again) {
        // Starting afresh would throw the editor's own task away.
        Err(refusal) if is_editors_step => return Err(refusal),
        // One of its people has left or lost their role.
        Err(_) => staffing::start_afresh(turn, step, Entrance::default()),
        Ok(()) => {}
    }
    Ok(())
}

/// Work that follows a reopened step must not be done until that has passed again, so its tasks wait their turn anew.
fn call_back_work(turn: &mut Turn<'_>) {
    for step in turn.steps_where(|visit| visit.state == VisitState::Running) {
        let out = turn.select(step, |task| task.kind == TaskType::Work && task.thawed_status().is_dispatched());
        if out.is_empty() || !walk::is_held(turn, step) {
            continue;
        }
        for id in out {
            let new = turn.instance[id].replacement();
            turn.end_tasks([id], TaskStatus::Cancelled, Cause::FormEdited);
            turn.make_task(Some(step), new);
        }
    }
}

/// Silence means yes only after the step's whole time to look at the new values.
fn put_off_automatic_approvals(turn: &mut Turn<'_>) {
    if !turn.has_edited() && turn.overridden.is_empty() {
        return;
    }
    for task in turn.open_tasks() {
        if turn.instance[task].timers().any(|timer| timer.action == Action::AutoApprove) {
            clock::start(turn, task);
            turn.record(Change::TaskReminded(task));
        }
    }
}
