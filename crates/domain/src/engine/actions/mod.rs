//! What each action does, once the gate has let it through.

mod decide;
mod go_back;
mod hand_over;
mod jump;
mod remind;
mod resume;
mod signers;
mod submit;
mod take_back;
mod withdraw;

pub(super) use go_back::go_back;
pub use go_back::return_targets;
pub(super) use submit::{find_flow, submit};
pub(super) use withdraw::{as_command, withdraw_form};

use super::{edit, expiry, migration, pools, turn::Turn, walk};
use crate::{
    command::{Action, Command},
    flow::StepIx,
    history::Change,
    ids::{StepId, UserId},
    instance::{StepOutcome, Verdict},
    refusal::{Code, Refusal},
    status::{InstanceStatus, TaskStatus},
};

pub(super) fn act(turn: &mut Turn<'_>, command: &Command) -> Result<(), Refusal> {
    use Action::{AdminApprove, AdminReject, Approve, Complete, Execute, Reject, Return};
    if matches!(command.action, Approve | Reject | Return | Complete | Execute | AdminApprove | AdminReject)
        && let Some(step) = turn.task().step.filter(|_| turn.task().counts())
    {
        turn.note_act(step, &command.actor);
    }
    match command.action {
        Action::Approve | Action::AutoApprove | Action::AdminApprove => {
            decide::decide(turn, command, Verdict::Approved)?
        }
        Action::Reject | Action::AutoReject | Action::AdminReject => decide::decide(turn, command, Verdict::Rejected)?,
        Action::Complete => decide::complete(turn, command)?,
        Action::Fail => decide::fail(turn),
        Action::Execute => {
            edit::edit_for_task(turn, command)?;
            if turn.task().status != TaskStatus::InProgress {
                turn.move_task(turn.task().id, TaskStatus::InProgress);
            }
        }
        Action::Cancel => walk::leave(turn, turn.step(), StepOutcome::Cancelled),

        Action::Claim => hand_over::claim(turn)?,
        Action::Unclaim => turn.move_task(turn.task().id, TaskStatus::Pending),
        Action::Delegate => hand_over::delegate(turn, command)?,
        Action::Escalate => hand_over::escalate(turn)?,
        Action::AdminReassign => hand_over::reassign(turn, command)?,
        Action::Forward => signers::forward(turn, command)?,
        Action::AddSign => signers::add(turn, command)?,
        Action::RemoveSign => signers::remove(turn)?,

        Action::Return => go_back::return_to(turn, command)?,
        Action::Resubmit => {
            edit::edit_any_field(turn, command)?;
            turn.complete_task(Verdict::Done);
        }
        Action::ApproverWithdraw => take_back::take_back(turn)?,
        Action::Jump => jump::jump(turn, command)?,
        Action::Migrate => migration::migrate(turn, command)?,

        Action::Withdraw => withdraw::withdraw(turn)?,
        Action::AdminTerminate => walk::end_instance(turn, InstanceStatus::Terminated),
        Action::AdminSuspend => turn.record(Change::StatusChanged(InstanceStatus::Suspended)),
        Action::AdminResume => resume::resume(turn, command)?,
        Action::AdminRetry => resume::retry(turn, command)?,

        Action::Expire => expiry::expire(turn),
        Action::Recheck => pools::follow_directory(turn),
        Action::Remind => remind::remind(turn)?,
        Action::Comment => {
            if command.reason().is_none() && command.attachments.is_empty() {
                return Err(needs(command, "comment", "a `comment`"));
            }
            turn.record(Change::Commented);
        }
        Action::Submit | Action::Revoke | Action::Amend | Action::Unknown => {
            unreachable!("the gate gives nobody these on an instance that exists")
        }
    }
    Ok(())
}

pub(super) fn needs(command: &Command, field: &str, what: &str) -> Refusal {
    Code::InvalidCommand.because(format!("{} needs {what}.", command.action)).at(field)
}

/// Refuses a longer list rather than drop people from it in silence.
fn only_user(command: &Command) -> Result<&UserId, Refusal> {
    let [user] = command.users.as_slice() else { return Err(needs(command, "users", "exactly one of `users`")) };
    Ok(user)
}

/// `None` is the initiator.
fn find_target(turn: &Turn<'_>, id: &StepId) -> Result<Option<StepIx>, Refusal> {
    if *id == StepId::INITIATOR {
        return Ok(None);
    }
    let missing = || Code::InvalidTarget.because(format!("The flow has no step `{id}`.")).at("target_step");
    let step = turn.flow.find(id).ok_or_else(missing)?;
    if !turn.flow[step].is_for(turn.instance.link_kind()) {
        let message = format!("Step `{id}` does not run for this kind of request.");
        return Err(Code::InvalidTarget.because(message).at("target_step"));
    }
    Ok(Some(step))
}
