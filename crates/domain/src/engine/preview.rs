//! The route that a request would take.

use super::{Facts, decide, turn::Turn, walk};
use crate::{
    command::Command,
    event::TaskType,
    history::{Change, Right},
    instance::{Instance, Verdict},
    limits,
    refusal::Refusal,
};

/// The instance that a SUBMIT would lead to if everyone said yes, nobody edited the form and no service set anything.
///
/// It is not final if a step on the way finds too few people, or cannot be evaluated.
pub fn preview(submit: &Command, facts: &Facts<'_>) -> Result<Instance, Refusal> {
    let mut turn = Turn::new(decide(None, submit, facts)?.instance, submit, Right::System, facts);
    loop {
        let asked: Vec<_> = turn.instance.tasks.iter().filter(|task| task.status.is_dispatched()).cloned().collect();
        if asked.is_empty() || turn.instance.tasks.len() > limits::TASKS {
            return Ok(turn.instance);
        }
        for task in asked {
            let verdict = if task.kind == TaskType::Approval { Verdict::Approved } else { Verdict::Done };
            turn.record(Change::TaskDecided { task: task.id, decision: turn.decision(verdict, task.assignee) });
        }
        walk::advance(&mut turn);
    }
}
