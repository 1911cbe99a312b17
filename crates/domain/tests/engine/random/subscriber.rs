//! What another team would make of the events alone.

use std::collections::{BTreeMap, BTreeSet};

use huiqian_domain::{
    command::Action,
    event::{Event, EventType, Status, Timer},
    ids::{StepId, TaskId, TimerId, UserId},
    instance::Instance,
};

#[derive(Default)]
pub struct Subscriber {
    sequence: i64,
    status: Option<Status>,
    expiry: Option<Timer>,
    open_steps: BTreeSet<StepId>,
    tasks: BTreeMap<TaskId, (Status, Option<UserId>, Vec<Timer>)>,
    timers: BTreeMap<TimerId, (TaskId, Timer)>,
}

impl Subscriber {
    pub fn read(&mut self, events: &[Event]) {
        for event in events {
            self.sequence += 1;
            assert_eq!(event.sequence, self.sequence);
            match event.kind {
                EventType::InstanceStatusChanged => {
                    assert_eq!(event.from_status, self.status);
                    assert!(is_legal(self.status, event.to_status.unwrap()), "{event:?}");
                    let is_frozen = matches!(self.status, Some(Status::Suspended | Status::Failed));
                    assert!(!is_frozen || event.to_status != Some(Status::Rejected) || event.action == Action::Expire);
                    self.status = event.to_status;
                }
                EventType::ExpiryChanged => self.expiry = event.timers.first().copied(),
                EventType::StepEntered => assert!(self.open_steps.insert(event.step.clone().unwrap()), "{event:?}"),
                EventType::StepLeft => assert!(self.open_steps.remove(event.step.as_ref().unwrap()), "{event:?}"),
                _ => {}
            }
            if let Some(task) = event.task_id {
                let known =
                    self.tasks.insert(task, (event.to_status.unwrap(), event.assignee.clone(), event.timers.clone()));
                assert_eq!(
                    known.map_or(Status::Created, |known| known.0),
                    event.from_status.unwrap_or(Status::Created)
                );
                for timer in &event.timers {
                    let first = self.timers.entry(timer.timer_id).or_insert((task, *timer));
                    assert_eq!(*first, (task, *timer), "one ID for two armings");
                }
            }
        }
    }

    pub fn assert_agrees_with(&self, instance: &Instance) {
        assert_eq!(self.status, Some(instance.status.into()));
        assert_eq!(self.expiry, instance.expiry);
        let open_steps = instance.visits.iter().filter(|(step, visit)| !step.is_group() && !visit.has_ended());
        assert_eq!(self.open_steps.len(), open_steps.count());
        for task in instance.tasks.iter().filter(|task| task.status.is_open() || self.tasks.contains_key(&task.id)) {
            assert_eq!(self.tasks[&task.id], (task.status.into(), task.assignee.clone(), task.timers().collect()));
        }
    }
}

fn is_legal(from: Option<Status>, to: Status) -> bool {
    use Status::*;
    matches!(
        (from, to),
        (None, Running)
            | (Some(Running), Approved | Rejected | Withdrawn | Terminated | Suspended | Failed)
            | (Some(Suspended | Failed), Running | Withdrawn | Terminated | Rejected)
    )
}
