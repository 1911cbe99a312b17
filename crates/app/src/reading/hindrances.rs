//! Tasks that are stuck, or that wait on someone who is away, as far as the reader may know why.
//!
//! A step may choose or exclude people by a field. Where that field is hidden, the cause would say whom it names.

use huiqian_api::{LeftWaiting, LeftWaitingCause, StuckCause, StuckTask};
use huiqian_domain::{
    engine::{self, Lapse, Stuck, Unapplied},
    ids::TaskId,
};

use super::Reading;

impl Reading<'_> {
    pub fn stuck(&self) -> Vec<StuckTask> {
        let stuck = engine::stuck_tasks(self.instance, &self.caller.facts());
        stuck.iter().filter(|stuck| !self.is_secret(stuck)).map(|stuck| self.stuck_task(stuck)).collect()
    }

    pub fn left_waiting(&self) -> Vec<LeftWaiting> {
        let left = engine::left_waiting(self.instance, &self.caller.facts());
        left.iter().filter_map(|left| self.left_task(left)).collect()
    }

    /// With so few causes, to say that it is stuck would be to say why.
    fn is_secret(&self, stuck: &Stuck) -> bool {
        match stuck.cause {
            Lapse::Left(_) | Lapse::SeatedElsewhere(_) | Lapse::NoLongerStandsIn(_) | Lapse::ActedApart { .. } => false,
            Lapse::Excluded(_) | Lapse::Unqualified(_) | Lapse::NoDelegate(_) => {
                self.excludes_secretly(Some(stuck.task))
            }
            Lapse::LostRole { .. } => self.chooses_secretly(stuck.task),
        }
    }

    fn chooses_secretly(&self, task: TaskId) -> bool {
        let step = self.instance[task].step.and_then(|step| self.flow[step].human());
        step.is_some_and(|step| step.people().any(|people| self.secrets.is_named_by(people)))
    }

    fn stuck_task(&self, stuck: &Stuck) -> StuckTask {
        let (cause, person, role) = match &stuck.cause {
            Lapse::Left(person) => (StuckCause::Left, person, None),
            Lapse::Excluded(person) => (StuckCause::Excluded, person, None),
            Lapse::LostRole { person, role } => (StuckCause::LostRole, person, Some(role.to_string())),
            Lapse::NoLongerStandsIn(person) => (StuckCause::NoLongerStandsIn, person, None),
            Lapse::SeatedElsewhere(person) => (StuckCause::SeatedElsewhere, person, None),
            Lapse::ActedApart { person, .. } => (StuckCause::ActedApart, person, None),
            Lapse::Unqualified(person) => (StuckCause::Unqualified, person, None),
            Lapse::NoDelegate(person) => (StuckCause::NoDelegate, person, None),
        };
        StuckTask {
            task_id: stuck.task.0,
            holder: self.caller.person(&stuck.person),
            cause: cause.into(),
            person: self.caller.person(person),
            role,
            text: stuck.cause.to_string(),
        }
    }

    fn left_task(&self, left: &engine::LeftWaiting) -> Option<LeftWaiting> {
        let told = |cause: LeftWaitingCause, text| LeftWaiting {
            task_id: left.task.0,
            away: self.caller.person(&left.away),
            cause: cause.into(),
            text,
        };
        // Someone could otherwise name each colleague as their stand-in in turn, and see for whom the cause changes.
        if self.excludes_secretly(Some(left.task)) {
            // A held task is listed whoever the stand-in is, but a pool's only if they may not join it.
            let is_held = self.instance[left.task].assignee.is_some();
            return is_held.then(|| told(LeftWaitingCause::Withheld, "the cause is not shown to you".into()));
        }
        let cause = match left.cause {
            Unapplied::CameEarlier => LeftWaitingCause::CameEarlier,
            Unapplied::Loops => LeftWaitingCause::Loops,
            Unapplied::Ineligible => LeftWaitingCause::Ineligible,
            Unapplied::SeparationOfDuties => LeftWaitingCause::SeparationOfDuties,
        };
        Some(told(cause, left.cause.to_string()))
    }
}
