//! What holds a step up, although no rule of the flow says so: a signer whom someone added, or a no.
//!
//! A step that cannot take these over would pass more easily than it was about to, on yeses that counted on them.

use super::leftovers::is_to_come;
use crate::{
    engine::turn::Turn,
    flow::Rule,
    ids::TaskId,
    instance::{Cause, Origin, Part, Task, Verdict},
    refusal::{Code, Refusal},
};

pub(super) struct Objections {
    signers: Vec<TaskId>,
    noes: Vec<TaskId>,
}

impl Objections {
    /// Under the old version.
    pub fn find(turn: &Turn<'_>) -> Self {
        let (mut signers, mut noes) = (Vec::new(), Vec::new());
        for step in turn.steps_where(|visit| !visit.has_ended() && !visit.seats.is_empty()) {
            let is_signer = |task: &Task| {
                let was_added = task.added_by.is_some() || task.origin == Origin::Added;
                let has_own_seat = task.part == Part::Main && was_added && turn.human(step).rule != Rule::Any;
                has_own_seat || !task.part.holds_seat()
            };
            signers.extend(turn.select(step, |task| task.status.is_open() && is_signer(task)));
            noes.extend(turn.select(step, |task| task.counts() && task.says(Verdict::Rejected)));
        }
        Self { signers, noes }
    }

    /// After the walk. A step that the new version leaves out, or no longer asks someone in, has no use for theirs.
    pub fn require_kept(&self, turn: &Turn<'_>) -> Result<(), Refusal> {
        let instance = &turn.instance;
        if instance.resubmit_task().is_some() {
            return Ok(());
        }
        let ended = |id: &TaskId| {
            let task = &instance[*id];
            Some((task, task.step.filter(|_| task.was_ended_as(Cause::Migrated))?))
        };
        let lost_signer = self.signers.iter().filter_map(ended).find(|(task, step)| {
            let goes_on_without_them = instance.visits.get(step).is_some_and(|visit| {
                let is_asked_anew =
                    instance.tasks_of(visit).any(|it| it.status.is_open() && it.assignee == task.assignee);
                !visit.seats.is_empty() && !is_asked_anew
            });
            goes_on_without_them || is_to_come(turn, *step)
        });
        let lost_no = || self.noes.iter().filter_map(ended).find(|(_, step)| is_to_come(turn, *step));
        let Some((task, step)) = lost_signer.or_else(lost_no) else { return Ok(()) };
        let step = &turn.flow[step].id;
        let message = format!(
            "Under that version step `{step}` could pass without task {}, which is an added signer's or a no. Wait for the \
             step, remove the signer, or jump to the step so that it begins afresh.",
            task.id
        );
        Err(Code::WrongTaskStatus.because(message).with("cause", "objection").with("step", step))
    }
}
