//! WITHDRAW, and the form service's notice.

use crate::{
    command::{Action, Command, FormWithdrawn},
    engine::{turn::Turn, undo::Undo, walk},
    event::TaskType,
    flow::WithdrawRule,
    history::Change,
    instance::{Cause, Verdict},
    limits,
    refusal::{Code, Refusal, require},
    status::{InstanceStatus, TaskStatus},
};

pub fn withdraw(turn: &mut Turn<'_>) -> Result<(), Refusal> {
    match turn.flow.withdraw {
        _ if turn.instance.resubmit_task().is_some() => {}
        WithdrawRule::Always => {}
        WithdrawRule::Never => return Err(Code::WithdrawForbidden.because("This flow allows no withdrawing.")),
        WithdrawRule::UntilDecided => {
            let mut approvals = turn.instance.tasks.iter().filter(|task| task.kind == TaskType::Approval);
            let has_decided = approvals.any(|task| task.decider().is_some() && !task.says(Verdict::Returned));
            require!(!has_decided, WithdrawForbidden, "Someone has decided, so this flow allows no withdrawing.";
                cause = "decided");
        }
    }
    Undo::from(None).require_reversible(turn.flow, &turn.instance)?;
    walk::end_instance(turn, InstanceStatus::Withdrawn);
    Ok(())
}

pub fn withdraw_form(turn: &mut Turn<'_>) {
    turn.entry.notice_id = Some(turn.entry.command_id.clone());
    let instance = &turn.instance;
    let is_too_late = instance.status == InstanceStatus::Approved
        || instance.tasks.iter().any(|task| task.is_irreversible(turn.flow));
    if is_too_late {
        turn.record(Change::FormConflict);
    }
    if !turn.instance.status.is_final() {
        turn.end_tasks(turn.open_tasks(), TaskStatus::Withdrawn, Cause::FormWithdrawn);
        walk::end_instance(turn, InstanceStatus::Withdrawn);
    }
}

pub fn withdraw_as_it_starts(turn: &mut Turn<'_>, notice: &FormWithdrawn) {
    let Command { actor, comment, .. } = as_command(notice);
    turn.entry.notice_id = Some(notice.notice_id.clone());
    turn.record(Change::WithdrawnEarlier { by: actor, reason: comment });
}

/// A notice in the terms of history. It is never refused, so what is too long or cannot be stored is cut.
pub fn as_command(notice: &FormWithdrawn) -> Command {
    let clip = |text: &str, limit| text[..text.floor_char_boundary(limit)].replace('\0', " ");
    let by = clip(&notice.withdrawn_by, limits::ID_BYTES).into();
    Command {
        tenant: notice.tenant.clone(),
        comment: notice.reason.as_deref().map(|reason| clip(reason, limits::COMMENT_BYTES)),
        ..Command::new(notice.notice_id.clone(), notice.instance_id.clone(), Action::Withdraw, by)
    }
}
