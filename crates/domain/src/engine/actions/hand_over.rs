//! CLAIM, DELEGATE, ESCALATE and ADMIN_REASSIGN. The task changes hands, and the seats stay as they are.

use super::{needs, only_user};
use crate::{
    command::Command,
    engine::{
        authority, away, clock, dispatch,
        duties::{self, Duties},
        loans, panel, pools,
        turn::Turn,
    },
    event::DelegationType,
    history::Change,
    ids::{TaskId, UserId},
    instance::{Origin, Task},
    refusal::{Code, Refusal, require},
    status::TaskStatus,
};

pub fn claim(turn: &mut Turn<'_>) -> Result<(), Refusal> {
    duties::require_no_other_seat(turn)?;
    turn.record(Change::TaskTaken { task: turn.task().id, by: turn.entry.actor.clone(), to: TaskStatus::Claimed });
    Ok(())
}

pub fn delegate(turn: &mut Turn<'_>, command: &Command) -> Result<(), Refusal> {
    let (step, task, from) = (turn.step(), turn.task(), &turn.entry.actor);
    let origin = |kind| Origin::Delegated { from: from.clone(), kind, role: command.role.clone() };
    let successor = match (command.users.as_slice(), &command.role, &command.lend_to) {
        ([], None, Some(borrower)) => return loans::lend(turn, borrower),
        ([user], None, None) => {
            Duties::of(turn, step).check_substitute(turn.lookup(step), user, task)?;
            task.successor(Some(user.clone()), origin(DelegationType::Personal))
        }
        ([], Some(role), None) => {
            let pooled = task.successor(None, origin(DelegationType::RoleBased));
            let candidates = pools::members_for(turn, step, &pooled, role, from);
            require!(!candidates.is_empty(), IneligibleUser, "Nobody with the role `{role}` may have this task.";
                cause = "empty_role", role = role);
            panel::require_within_limit(&turn.flow[step], candidates.len())?;
            Task { candidates, ..pooled }
        }
        (.., Some(_)) => return Err(needs(command, "lend_to", "`lend_to` by itself, without `users` or a `role`")),
        _ => return Err(needs(command, "users", "either one of `users` or a `role`")),
    };
    let successor = dispatch::delegate(turn, task.id, successor);
    let successor = &turn.instance[successor];
    if let Some(delegate) = &successor.assignee {
        authority::check(turn.lookup(step), &turn.instance[step], successor, delegate)?;
    }
    Ok(())
}

pub fn escalate(turn: &mut Turn<'_>) -> Result<(), Refusal> {
    let (step, task, duties) = (turn.step(), turn.task(), Duties::of(turn, turn.step()));
    let below = task.assignee.as_ref().or(task.candidates.first());
    // A pool's stand-in has no say of their own to pass upwards, but whoever is away has.
    let below = below.map(|id| task.stand_in(id).map_or(id, |stand_in| &stand_in.away)).cloned().unwrap_or_default();
    // Or whoever may not be delegated to could be reached by delegating to someone below them.
    let is_handed_on = authority::is_second_hand(turn.lookup(step), &turn.instance[step], task);
    let may_have_a_say_elsewhere = !is_handed_on || turn.grant().is_some();
    let manager = turn.directory().managers(&below).find(|manager| {
        duties.check_newcomer(turn.lookup(step), &manager.id, task).is_ok()
            && (may_have_a_say_elsewhere || duties.check_not_elsewhere(&manager.id).is_ok())
    });
    let manager =
        manager.ok_or_else(|| Code::NoManager.because(format!("No manager above `{below}` may have this task.")))?;
    let escalated = task.id;
    if task.thawed_status().is_dispatched() {
        clock::start_for(turn, escalated, &manager.id);
    }
    let open = hand_over(turn, manager.id.clone(), Origin::Escalated);
    // The manager is away, and their stand-in may keep other hours.
    if open != escalated {
        clock::start(turn, open);
    }
    Ok(())
}

pub fn reassign(turn: &mut Turn<'_>, command: &Command) -> Result<(), Refusal> {
    let to = only_user(command)?.clone();
    Duties::of(turn, turn.step()).check_newcomer(turn.lookup(turn.step()), &to, turn.task())?;
    hand_over(turn, to, Origin::Admin);
    Ok(())
}

/// Gives the task that is then open, which is another if it went on to a stand-in.
fn hand_over(turn: &mut Turn<'_>, to: UserId, origin: Origin) -> TaskId {
    let task = turn.task().id;
    let grant = turn.grant().or_else(|| turn.task().grant_to(turn.task().assignee.as_ref()?));
    turn.record(Change::TaskHandedOver { task, to, origin, grant });
    // A task that has yet to be dispatched meets the away rule then.
    if turn.task().thawed_status().is_dispatched() { away::pass_on(turn, turn.step(), task, &mut None) } else { task }
}
