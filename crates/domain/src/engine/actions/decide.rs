//! Every kind of approve and reject, COMPLETE and FAIL.

use crate::{
    command::Command,
    engine::{duties, edit, gate, loans, terms, turn::Turn},
    flow::StepKind,
    form::Form,
    history::{Change, Right},
    instance::{Cause, Tally, Verdict, VisitState},
    refusal::{Refusal, require},
};

pub fn decide(turn: &mut Turn<'_>, command: &Command, verdict: Verdict) -> Result<(), Refusal> {
    let (step, task) = (turn.step(), turn.task().clone());
    let tally = Tally::of(&turn.instance, &turn.instance[step]);
    // Or a holder could escape `on_timeout: reject` by adding a signer just before the deadline.
    let has_run_out = turn.entry.right == Right::Timer && verdict == Verdict::Rejected;
    let is_blocked = if has_run_out { !tally.is_turn_of(&task) } else { tally.blocks(&task) };
    require!(!is_blocked, WaitingForSigners, "Task {} waits for the signers who come before it.", task.id);
    // A loan holds up only its lender, or lending would be a way to escape a timeout.
    if turn.entry.right == Right::Holder {
        loans::require_back(&tally, &task)?;
    }
    if turn.entry.right == Right::Admin {
        duties::require_no_other_seat(turn)?;
    }
    edit::edit_for_task(turn, command)?;
    let says_yes = task.counts() && verdict != Verdict::Rejected;
    if says_yes && turn.entry.right == Right::Holder && turn.has_edited() {
        terms::check_holder(turn.lookup(step), &turn.instance[step], &task, &command.actor)?;
    }
    if let Some(field) = turn.missing_field(turn.human(step)).filter(|_| says_yes) {
        return Err(edit::field_required(&turn.flow[step], field));
    }

    turn.complete_task(verdict);
    if task.counts() {
        let is_settled = |holds_seat| !says_yes || (holds_seat && task.part.holds_seat());
        turn.cancel(step, Cause::SeatDecided, |other| {
            other.seat == task.seat && is_settled(other.counts() && other.part.holds_seat())
        });
    }
    Ok(())
}

pub fn complete(turn: &mut Turn<'_>, command: &Command) -> Result<(), Refusal> {
    let (step, variables) = (turn.step(), gate::content(&command.variables));
    let StepKind::Service(service) = &turn.flow[step].kind else {
        require!(variables.is_none(), InvalidVariables, "Only a service sets variables.");
        return decide(turn, command, Verdict::Done);
    };
    edit::edit_for_task(turn, command)?;
    edit::set_variables(turn, Some(step), &service.sets, Form::read, variables.unwrap_or("{}"))?;
    turn.complete_task(Verdict::Done);
    Ok(())
}

pub fn fail(turn: &mut Turn<'_>) {
    let step = turn.step();
    turn.cancel(step, Cause::ServiceFailed, |_| true);
    turn.record(Change::StepStateChanged { step, to: VisitState::ServiceFailed });
}
