//! A timer's command, and what its result says of the timer.

use huiqian_domain::{command::Command, event::Answer, ids::UserId, refusal::Code};
use huiqian_store::timers::Due;

const PREFIX: &str = "timer:";

/// Each attempt has an ID of its own. Under the same one, a refusal for being early would be repeated for ever.
pub fn command(due: &Due) -> Command {
    let id = format!("{PREFIX}{}:{}", due.id, due.attempt);
    Command {
        tenant: due.tenant.clone(),
        task_id: due.task,
        timer_id: Some(due.timer),
        ..Command::new(id.into(), due.instance.clone(), due.action, UserId::TIMER)
    }
}

/// The row of the timer, if this answers a timer's command by saying that there is no such timer.
pub fn disowned(answer: &Answer) -> Option<i64> {
    let (row, _attempt) = answer.command_id.strip_prefix(PREFIX)?.split_once(':')?;
    let code = answer.code.as_ref()?.parse().ok()?;
    [Code::StaleTimer, Code::TaskNotFound, Code::InstanceNotFound].contains(&code).then(|| row.parse().ok())?
}
