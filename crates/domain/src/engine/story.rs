//! What became of a task, for someone who comes to it too late.

use crate::{
    directory::Directory,
    ids::UserId,
    instance::{Cause, Task},
    refusal::Refusal,
};

/// Adds it to the refusal, as a sentence and as arguments.
pub(super) fn with_story(refusal: Refusal, task: Option<&Task>, directory: &Directory) -> Refusal {
    let Some(task @ Task { id, status, .. }) = task else { return refusal };
    let name = |id: &UserId| directory.user(id).and_then(|user| user.name.clone()).unwrap_or_else(|| id.to_string());
    let (sentence, mut refusal) = match (&task.ending, &task.decision, &task.assignee) {
        (Some(ending), ..) if ending.cause == Cause::FormWithdrawn => (
            format!(" Task {id} became {status} at {}, when the form service withdrew the form.", ending.at),
            refusal.with("cause", "form_withdrawn").with("time", ending.at),
        ),
        (Some(ending), ..) => {
            let (who, action) = (name(&ending.actor), ending.action);
            (
                format!(" Task {id} became {status} at {}, when {who}'s {action} {}.", ending.at, ending.cause),
                refusal
                    .with("cause", "ended")
                    .with("person", &ending.actor)
                    .with("action", action)
                    .with("time", ending.at),
            )
        }
        (None, Some(decision), _) => {
            let who = decision.by.as_ref().map_or("automatically".into(), |by| format!("by {}", name(by)));
            let refusal = refusal.with("verdict", decision.verdict).with("time", decision.at);
            (
                format!(" Task {id} was {} {who} at {}.", decision.verdict, decision.at),
                match &decision.by {
                    Some(by) => refusal.with("cause", "decided").with("person", by),
                    None => refusal.with("cause", "automatic"),
                },
            )
        }
        (None, None, Some(assignee)) => {
            (format!(" Task {id} is with {}.", name(assignee)), refusal.with("cause", "taken").with("person", assignee))
        }
        (None, None, None) => return refusal,
    };
    refusal.message += &sentence;
    refusal
}
