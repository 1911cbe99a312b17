//! What keeps open tasks from the people who could act on them. Pages show it, and admins are pointed to it.

use super::{
    Facts,
    authority::{self, Lapse},
    away::{self, Unapplied},
    duties::Duties,
    lookup::Lookup,
};
use crate::{
    ids::{TaskId, UserId},
    instance::{Instance, Task},
};

/// A task that nobody can act on until an admin reassigns it or the directory changes.
#[derive(Clone, Debug, PartialEq)]
pub struct Stuck {
    pub task: TaskId,
    /// Its holder, or its first candidate.
    pub person: UserId,
    pub cause: Lapse,
}

/// A task that waits on someone who is away.
#[derive(Clone, Debug, PartialEq)]
pub struct LeftWaiting {
    pub task: TaskId,
    pub away: UserId,
    pub cause: Unapplied,
}

pub fn stuck_tasks(instance: &Instance, facts: &Facts<'_>) -> Vec<Stuck> {
    let mut stuck = Vec::new();
    for (step, visit) in instance.visits.iter().filter(|(_, visit)| !visit.has_ended()) {
        let lookup = Lookup::new(facts, instance, *step);
        let seated = instance.seated(visit);
        for task in instance.tasks_of(visit).filter(|task| task.status.is_open()) {
            let lapse = |person: &UserId| match authority::check(lookup, visit, task, person) {
                Ok(()) if task.counts() && !seated.is_free_for(person, task.seat) => {
                    Some(Lapse::SeatedElsewhere(person.clone()))
                }
                checked => checked.err(),
            };
            if let [first, others @ ..] = people_of(task)
                && let Some(cause) = lapse(first)
                && others.iter().all(|other| lapse(other).is_some())
            {
                stuck.push(Stuck { task: task.id, person: first.clone(), cause });
            }
        }
    }
    if let Some(task) = instance.resubmit_task()
        && facts.catalog.directory.active_user(&instance.initiator).is_none()
    {
        let person = instance.initiator.clone();
        stuck.push(Stuck { task: task.id, cause: Lapse::Left(person.clone()), person });
    }
    stuck
}

/// The dispatched tasks to which an away rule that is in force has not applied.
pub fn left_waiting(instance: &Instance, facts: &Facts<'_>) -> Vec<LeftWaiting> {
    let directory = &facts.catalog.directory;
    let is_away = |id: &&UserId| directory.absence(id, facts.now).is_some();
    let dispatched = instance.tasks.iter().filter(|task| task.thawed_status().is_dispatched());
    let waiting: Vec<_> =
        dispatched.flat_map(|task| people_of(task).iter().filter(is_away).map(move |away| (task, away))).collect();
    let mut left = Vec::new();
    for of_one_step in waiting.chunk_by(|(a, _), (b, _)| a.step == b.step) {
        // Only the initiator can resubmit, so no rule is expected to apply to that task.
        let Some(step) = of_one_step[0].0.step else { continue };
        let lookup = Lookup::new(facts, instance, step);
        let duties = Duties::new(lookup, step);
        for &(task, away) in of_one_step {
            let cause = match away::stand_in(lookup, &duties, task, away) {
                // The stand-in is in the pool already, or is about to be.
                Ok(_) if task.assignee.is_none() => continue,
                Ok(_) => Unapplied::CameEarlier,
                Err(cause) => cause,
            };
            left.push(LeftWaiting { task: task.id, away: away.clone(), cause });
        }
    }
    left
}

fn people_of(task: &Task) -> &[UserId] {
    if task.assignee.is_some() { task.assignee.as_slice() } else { &task.candidates }
}
