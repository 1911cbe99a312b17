//! The move to a later version, as history has it.

use std::collections::BTreeMap;

use minicbor::{Decode, Encode};
use serde::Serialize;

use crate::{
    flow::{Flow, StepIx},
    ids::{FlowVersion, UserId},
    instance::{Copied, DroppedStep, Instance},
};

#[derive(Clone, Debug, PartialEq, Serialize, Encode, Decode)]
pub struct Migration {
    #[n(0)]
    pub to: FlowVersion,
    /// The new place of each step that the request refers to, unless the new version lacks it.
    #[n(1)]
    pub places: BTreeMap<StepIx, StepIx>,
    #[n(2)]
    pub dropped: Vec<DroppedStep>,
    /// Takes the place of [`Instance::acted`].
    #[n(3)]
    pub acted: BTreeMap<UserId, Vec<StepIx>>,
    #[n(4)]
    pub title: Option<String>,
}

impl Migration {
    pub(super) fn apply(&self, instance: &mut Instance, flow: &Flow) {
        let moved = |step: StepIx| Some(step.moved_to(*self.places.get(&step.whole())?));
        instance.flow_version = self.to;
        instance.visits.clear();
        instance.assignments.retain(|assignment| assignment.step.is_none());
        for task in &mut instance.tasks {
            task.step = task.step.and_then(moved);
        }
        let copied = std::mem::take(&mut instance.copied).into_iter();
        let copied = copied.filter_map(|it| Some(Copied { step: moved(it.step)?, ..it }));
        instance.copied = copied.filter(|it| self.dropped.iter().all(|gone| gone.id != flow[it.step].id)).collect();
        let kept = std::mem::take(&mut instance.kept).into_iter();
        instance.kept = kept.filter_map(|(step, visit)| Some((moved(step)?, visit))).collect();
        instance.dropped.extend_from_slice(&self.dropped);
        instance.acted = self.acted.clone();
        if let Some(title) = &self.title {
            instance.title = title.clone();
        }
    }
}
