//! What a request keeps of the earlier versions of its flow.

use minicbor::{Decode, Encode};
use serde::Serialize;

use super::{Digest, Instance, Task};
use crate::{
    event::TaskType,
    flow::Flow,
    ids::{Revision, StepId, TaskId, UserId},
};

/// A step that the request's present version lacks, or as it was before it came to hide less. Its people may still read the
/// request, without the fields that it hid.
#[derive(Clone, Debug, PartialEq, Serialize, Encode, Decode)]
pub struct DroppedStep {
    #[n(0)]
    pub id: StepId,
    #[n(1)]
    pub name: Option<String>,
    /// With the whole table, if it was decided by line.
    #[n(2)]
    pub hidden: Vec<String>,
    /// In order. If the step is gone, they have all ended, and have no [`Task::step`].
    #[n(3)]
    pub tasks: Vec<TaskId>,
    #[n(4)]
    pub copied: Vec<UserId>,
}

/// The values on which the yeses of a visit from an earlier version were given.
#[derive(Clone, Debug, PartialEq, Serialize, Encode, Decode)]
pub struct Basis {
    /// A yes on an earlier revision did not see what the step now shows. `None` if none did.
    #[n(0)]
    pub good_from: Option<Revision>,
    /// The form as the migration left it. A material edit since then outdates them all.
    #[n(1)]
    pub good_until: Revision,
    /// Those that had been set before the step.
    #[n(2)]
    pub variables: Vec<(String, Digest)>,
}

impl Instance {
    /// The ID and the name of a task's step, in whichever version that was. A resubmit task is the `initiator`'s.
    pub fn step_of<'a>(&'a self, flow: &'a Flow, task: &Task) -> (StepId, Option<&'a str>) {
        let present = task.step.map(|step| (&flow[step].id, &flow[step].name));
        let dropped = || self.dropped.iter().find(|it| it.tasks.binary_search(&task.id).is_ok());
        let step = present.or_else(|| dropped().map(|step| (&step.id, &step.name)));
        step.map_or((StepId::INITIATOR, None), |(id, name)| (id.clone(), name.as_deref()))
    }

    /// Whether a task shows only what a [`DroppedStep`] did, because the present version has not asked its holder.
    pub(crate) fn is_left_behind(&self, task: &Task) -> bool {
        let is_asked = || {
            let visit = task.step.and_then(|step| self.visits.get(&step));
            // Finished work is inherited whoever did it.
            visit.is_some_and(|visit| visit.id == task.visit) && (task.kind != TaskType::Work || task.status.is_open())
        };
        self.dropped.iter().any(|it| it.tasks.binary_search(&task.id).is_ok()) && !is_asked()
    }

    /// Those in which a person had a task, or was copied.
    pub fn dropped_parts_of(&self, user: &UserId) -> impl Iterator<Item = &DroppedStep> {
        self.dropped.iter().filter(|it| it.copied.contains(user) || it.tasks.iter().any(|id| self[*id].involves(user)))
    }
}
