//! APPROVER_WITHDRAW.

use std::collections::HashSet;

use crate::{
    engine::{
        clock, duties,
        turn::Turn,
        undo::{self, Undo, UndoKind},
    },
    flow::{Rule, StepIx, TakeBackRule},
    ids::TaskId,
    instance::{Cause, StepOutcome, Tally, Task, Verdict, Vote},
    refusal::{Refusal, require},
    status::TaskStatus,
};

pub fn take_back(turn: &mut Turn<'_>) -> Result<(), Refusal> {
    let task = turn.task().clone();
    require!(
        task.step.is_some(),
        TakeBackForbidden,
        "The request has moved to a version without task {}'s step.",
        task.id
    );
    let step = turn.step();
    require_open_to_change(turn, step, &task)?;
    let (downstream, later) = (Undo::after(Some(step)), later_in_step(turn, step, &task));
    // Or they could remove the signer, and approve again.
    let is_signers_no = |other: &Task| other.seat == task.seat && other.says(Verdict::Rejected);
    let is_overruled = later.iter().any(|id| is_signers_no(&turn.instance[*id]));
    require!(!is_overruled, TakeBackForbidden, "A later signer has said no for this seat, so task {} stands.", task.id);
    if turn.flow.take_back == TakeBackRule::UntilDecided {
        let mut following =
            downstream.tasks(turn.flow, &turn.instance).chain(later.iter().map(|id| &turn.instance[*id]));
        let has_decided = following.any(|task| task.is_live() && task.decider().is_some());
        require!(
            !has_decided,
            TakeBackForbidden,
            "Someone further on has decided, so this flow allows no taking back.";
            cause = "decided"
        );
    }
    downstream.require_reversible(turn.flow, &turn.instance)?;

    downstream.apply(turn, UndoKind::TakeBack);
    undo::reopen(turn, step);
    let live: Vec<_> = later.iter().copied().filter(|id| turn.instance[*id].is_live()).collect();
    turn.end_tasks(live, TaskStatus::Withdrawn, Cause::Undone);
    clock::start(turn, task.id);
    turn.move_task(task.id, if task.candidates.is_empty() { TaskStatus::Assigned } else { TaskStatus::Claimed });

    let was_cut_by_it =
        |other: &Task| other.was_ended_as(Cause::StepEnded) || (other.seat == task.seat && other.was_cut_short());
    let again = turn.select(step, |other| later.contains(&other.id) || (other.counts() && was_cut_by_it(other)));
    duties::ask_again(turn, step, again)?;

    // Otherwise the step would end again at once, having thrown away all that followed it for nothing.
    let tally = Tally::of(&turn.instance, &turn.instance[step]);
    let matters =
        tally.result(turn.human(step).rule) == Vote::Undecided && tally.seat(task.seat).vote() == Vote::Undecided;
    require!(matters, TakeBackForbidden, "Others' decisions settle the matter without task {}.", task.id);
    Ok(())
}

fn require_open_to_change(turn: &Turn<'_>, step: StepIx, task: &Task) -> Result<(), Refusal> {
    let name = &turn.flow[step].id;
    require!(turn.flow.take_back != TakeBackRule::Never, TakeBackForbidden, "This flow allows no taking back.";
        cause = "never");
    let visit = turn.instance.visits.get(&step).filter(|visit| visit.id == task.visit);
    require!(visit.is_some(), TakeBackForbidden, "The request has been sent back since task {} was decided.", task.id);
    for outcome in [step, step.whole()].into_iter().filter_map(|step| turn.instance[step].outcome()) {
        let passed_with_it = outcome == StepOutcome::Passed && task.says(Verdict::Approved);
        require!(passed_with_it, TakeBackForbidden, "Step `{name}` has ended as {outcome}, so this decision stands.");
    }
    Ok(())
}

/// The tasks of the step that were, or would be, decided after this one and in the light of it.
fn later_in_step(turn: &Turn<'_>, step: StepIx, task: &Task) -> HashSet<TaskId> {
    let seats = turn.instance[step].seats.iter().skip_while(|seat| **seat != task.seat).skip(1);
    let later_seats: HashSet<_> = seats.filter(|_| turn.human(step).rule == Rule::InOrder).collect();
    let is_later = |other: &Task| {
        later_seats.contains(&other.seat) || (other.seat == task.seat && other.part.stage() > task.part.stage())
    };
    HashSet::from_iter(
        turn.select(step, |other| other.counts() && (other.is_live() || other.was_cut_short()) && is_later(other)),
    )
}
