//! Who may read an instance, and which of its fields.

use std::collections::BTreeSet;

use super::{Instance, Task};
use crate::{
    directory::{Permission, User},
    flow::{Flow, Secrets, StepIx},
    ids::UserId,
    status::TaskStatus,
};

impl Instance {
    /// What must never reach a reader, or `None` if they must be told that the instance does not exist.
    pub fn access<'a>(&'a self, flow: &'a Flow, reader: &User) -> Option<Secrets<'a>> {
        if reader.id == self.initiator || reader.has(Permission::Admin) || reader.has(Permission::Audit) {
            return Some(Secrets::default());
        }
        let mut steps = self.steps_involving(&reader.id);
        let mut hidden: BTreeSet<_> = flow[steps.next()?].hidden.iter().map(String::as_str).collect();
        for step in steps {
            hidden.retain(|field| flow[step].hidden.iter().any(|hidden| hidden == field));
        }
        let passed = self.assignments.iter().filter(|assignment| assignment.step.is_none());
        Some(Secrets::new(flow, hidden, passed.flat_map(|assignment| assignment.values.names())))
    }

    /// The steps in which a person has or had a task, or was copied.
    pub fn steps_involving(&self, user: &UserId) -> impl Iterator<Item = StepIx> {
        let copied = self.copied.iter().filter(|copied| copied.people.contains(user)).map(|copied| copied.step);
        self.tasks.iter().filter(|task| task.involves(user)).filter_map(|task| task.step).chain(copied)
    }

    /// Everyone who may read it without being an admin or auditor.
    pub fn parties(&self) -> BTreeSet<&UserId> {
        let copied = self.copied.iter().flat_map(|copied| &copied.people);
        self.tasks.iter().flat_map(Task::parties).chain(copied).chain([&self.initiator]).collect()
    }
}

impl Task {
    pub fn involves(&self, user: &UserId) -> bool {
        self.parties().any(|party| party == user)
    }

    fn parties(&self) -> impl Iterator<Item = &UserId> {
        let offered = if self.thawed_status() == TaskStatus::Pending { &self.candidates[..] } else { &[] };
        self.assignee.iter().chain(&self.former_assignees).chain(offered)
    }
}
