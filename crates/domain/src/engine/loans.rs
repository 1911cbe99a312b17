//! Delegation that comes back: DELEGATE with `lend_to`.
//!
//! The lender keeps their task, with its seat and its deadline, and the borrower gets an advice task beside it. So the
//! borrower's answer cannot be counted, and whatever rescues an ordinary task rescues a lent one. All that a loan adds is
//! that the lender waits for the advice, and is told when it has come.

use super::{authority, away, duties::Duties, terms, turn::Turn};
use crate::{
    command::Action,
    event::{DelegationType, TaskType},
    history::Change,
    ids::{TaskId, UserId},
    instance::{Cause, Origin, Part, Tally, Task},
    refusal::{Refusal, require},
    status::TaskStatus,
};

pub(super) fn lend(turn: &mut Turn<'_>, borrower: &UserId) -> Result<(), Refusal> {
    let (step, task, lender) = (turn.step(), turn.task(), &turn.entry.actor);
    require_back(&Tally::of(&turn.instance, &turn.instance[step]), task)?;
    let loan = Task {
        seat: task.seat,
        part: Part::Shared,
        origin: Origin::Delegated { from: lender.clone(), kind: DelegationType::Personal, role: None },
        added_by: Some(lender.clone()),
        grant: turn.entry.grant.clone(),
        returns_to: Some(task.id),
        ..Task::draft(TaskType::Advice, Some(borrower.clone()))
    };
    Duties::of(turn, step).check_newcomer(turn.lookup(step), borrower, &loan)?;
    terms::check_delegate(turn.lookup(step), &loan, borrower)?;
    turn.make_task(Some(step), loan);
    Ok(())
}

/// For a holder who would decide their task, or lend it.
pub(super) fn require_back(tally: &Tally, task: &Task) -> Result<(), Refusal> {
    require!(
        !tally.is_lent(task),
        WaitingForSigners,
        "Task {} is lent. Wait for the advice, or call it back with REMOVE_SIGN on the borrower's task.",
        task.id;
        cause = "lent"
    );
    Ok(())
}

/// After any action: ends the loans that have lost their point, and gives back the tasks whose loans are over.
pub(super) fn settle(turn: &mut Turn<'_>) {
    let loans = turn.instance.tasks.iter().filter(|task| task.returns_to.is_some());
    let mut over: Vec<_> =
        loans.filter(|loan| loan.status.is_open() && !goes_on(turn, loan)).map(|loan| loan.id).collect();
    turn.end_tasks(over.iter().copied(), TaskStatus::Cancelled, Cause::LoanEnded);
    over.extend(turn.entry.task.filter(|named| !turn.instance[*named].status.is_open()));
    for loan in over {
        give_back(turn, loan);
    }
}

/// The task that was lent, while its lender still has it. Whoever has it after them is bound by no loan.
fn lent_task<'t>(turn: &'t Turn<'_>, loan: &Task) -> Option<&'t Task> {
    Some(&turn.instance[loan.returns_to?]).filter(|task| task.status.is_open() && task.assignee == loan.added_by)
}

fn goes_on(turn: &Turn<'_>, loan: &Task) -> bool {
    let may_answer =
        |(step, borrower)| authority::check(turn.lookup(step), &turn.instance[step], loan, borrower).is_ok();
    lent_task(turn, loan).is_some()
        && (turn.entry.action != Action::Recheck || loan.step.zip(loan.assignee.as_ref()).is_some_and(may_answer))
}

fn give_back(turn: &mut Turn<'_>, loan: TaskId) {
    let Some(task @ &Task { id, step: Some(step), .. }) = lent_task(turn, &turn.instance[loan]) else { return };
    // An away rule ends one borrower's task only to make the next one's.
    let is_still_lent = Tally::of(&turn.instance, &turn.instance[step]).is_lent(task);
    let was_called_back = task.assignee.as_ref() == Some(&turn.entry.actor);
    if !is_still_lent && !was_called_back && away::pass_on(turn, step, id, &mut None) == id {
        turn.record(Change::TaskReminded(id));
    }
}
