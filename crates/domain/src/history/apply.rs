//! How each change alters an instance.

use std::iter::successors;

use super::{Change, Entry, Right};
use crate::{
    event::TaskType,
    flow::{Flow, StepIx},
    ids::{SeatId, TaskId, UserId},
    instance::{Digest, Ending, Entrance, Instance, Returned, Task, Visit, VisitState},
    status::{InstanceStatus, TaskStatus},
};

pub(super) fn apply(instance: &mut Instance, flow: &Flow, entry: &Entry, change: &Change) {
    match change {
        Change::StatusChanged(status) => {
            instance.status = *status;
            instance.frozen_at = status.is_frozen().then_some(entry.at);
        }
        Change::WithdrawnEarlier { .. } => instance.status = InstanceStatus::Withdrawn,
        Change::FormEdited { values, material, filled_in, title } => {
            let lowered =
                values.names().filter(|name| flow.form.fields.get(*name).is_some_and(|it| it.minor_if_lowered));
            let earlier: Vec<_> = lowered.filter_map(|field| instance.as_earlier_value(field)).collect();
            instance.earlier_values.extend(earlier);
            if let Some(title) = title {
                instance.title = title.clone();
            }
            let mut form = instance.form.to_object();
            for (field, value) in values.to_object() {
                if value.is_null() {
                    form.remove(&field)
                } else {
                    form.insert(field, value)
                };
            }
            instance.form = form.into();
            instance.form_revision = instance.form_revision.next();
            instance.filled_in.extend(filled_in.iter().map(|field| (field.clone(), instance.form_revision)));
            if *material {
                instance.material_revision = instance.form_revision;
            }
        }
        Change::VariablesSet(assignment) => instance.assignments.push(assignment.clone()),
        Change::Returned { .. } => {
            instance.returned =
                Some(Returned { by: entry.actor.clone(), reason: entry.comment.clone(), entry: entry.version });
        }
        Change::Copied(copied) => {
            if !instance.copied.contains(copied) {
                instance.copied.push(copied.clone());
            }
        }

        Change::StepEntered { step, entrance } => {
            instance.last_visit = instance.last_visit.next();
            instance.visits.insert(*step, Visit::new(instance.last_visit, &flow[*step], entrance.clone()));
        }
        Change::GroupEntered { group, key, targeted } => {
            instance.last_visit = instance.last_visit.next();
            let shared = instance[group.whole()].entrance.clone();
            let entrance = if *targeted { Entrance { targeted: true, returned: None, ..shared } } else { shared };
            let visit = Visit::new(instance.last_visit, &flow[*group], entrance);
            instance.visits.insert(*group, Visit { group: Some(key.clone()), ..visit });
        }
        Change::TermsSet { step, terms } => instance[*step].terms.extend_from_slice(terms),
        Change::Acted { step, by } => instance.acted.entry(by.clone()).or_default().push(*step),
        Change::ExpirySet(expiry) => {
            instance.expiry = *expiry;
            instance.last_timer = expiry.map_or(instance.last_timer, |timer| timer.timer_id);
        }
        Change::SuccessorSet(successor) => instance.successor = Some(successor.clone().into()),
        Change::SuccessorDropped(_) => instance.successor = None,
        Change::RuleApplied { step, record } => instance[*step].records.push(record.clone()),
        Change::BranchTaken { step, branch } => {
            instance[*step].branches.push(*branch);
            instance[*step].branches.sort_unstable();
        }
        Change::StepStateChanged { step, to } => instance[*step].state = to.clone(),
        Change::StepLeft { step, outcome } => {
            instance[*step].state = VisitState::Ended(*outcome);
            instance.kept.retain(|kept, _| kept != step && kept.whole() != *step);
        }
        Change::StepReopened { step } => instance[*step].state = VisitState::Running,
        Change::StepUndone { step, keep, variables_seen } => undo_step(instance, *step, *keep, *variables_seen),
        Change::SeatsAdded { step, at, count } => {
            let visit = &mut instance[*step];
            let new = successors(Some(visit.last_seat.next()), |seat| Some(seat.next())).take(*count);
            visit.seats.splice(at..at, new);
            visit.last_seat.0 += *count as i32;
        }
        Change::SeatRemoved { step, seat } => instance[*step].seats.retain(|other| other != seat),

        Change::Migrated(migration) => migration.apply(instance, flow),
        Change::TasksInherited { step, tasks, irreversible } => inherit(instance, flow, *step, tasks, *irreversible),
        Change::VisitShelved { step, visit } => _ = instance.kept.insert(*step, Visit::clone(visit)),

        Change::TaskMade(task) => add_task(instance, task),
        Change::TaskMoved { task, to } => {
            move_task(&mut instance[*task], *to);
            note_if_irreversible(instance, flow, *task);
        }
        Change::TaskTaken { task, by, to } => {
            assign(&mut instance[*task], Some(by));
            instance[*task].status = *to;
        }
        Change::TaskHandedOver { task, to, origin, grant } => {
            let task = &mut instance[*task];
            assign(task, Some(to));
            task.origin = origin.clone();
            task.candidates.clear();
            task.stand_ins.clear();
            if grant.is_some() {
                task.grant = grant.clone();
            }
            let status = task.frozen_as.as_mut().unwrap_or(&mut task.status);
            if status.is_dispatched() {
                *status = TaskStatus::Assigned;
            }
        }
        Change::TaskDecided { task, decision } => {
            instance[*task].decision = Some(decision.clone());
            move_task(&mut instance[*task], TaskStatus::Completed);
            note_if_irreversible(instance, flow, *task);
        }
        Change::TaskEnded { task, to, cause } => {
            instance[*task].ending =
                Some(Ending { cause: *cause, action: entry.action, actor: entry.actor.clone(), at: entry.at });
            move_task(&mut instance[*task], *to);
        }
        Change::TaskReminded(task) => {
            let reminders = &mut instance[*task].reminders;
            reminders.count += 1;
            reminders.last_at = Some(entry.at);
            if entry.right == Right::Initiator {
                reminders.last_by_initiator_at = Some(entry.at);
            }
        }
        Change::ClockSet { task, clock } => {
            instance[*task].clock = *clock;
            for timer in [clock.timeout, clock.reminder].into_iter().flatten() {
                instance.last_timer = instance.last_timer.max(timer.timer_id);
            }
        }
        Change::TimerLapsed(task) => instance[*task].clock.timeout = None,
        Change::PoolChanged { task, candidates, stand_ins } => {
            instance[*task].candidates = candidates.clone();
            instance[*task].stand_ins = stand_ins.clone();
        }

        Change::Started(_)
        | Change::Jumped { .. }
        | Change::Commented
        | Change::FormConflict
        | Change::TaskQueued(_) => {}
    }
}

fn undo_step(instance: &mut Instance, step: StepIx, keep: bool, variables_seen: Option<Digest>) {
    instance.assignments.retain(|assignment| assignment.step != Some(step));
    match instance.visits.remove(&step).filter(|_| keep) {
        Some(visit) => instance.kept.insert(step, Visit { variables_seen, ..visit }),
        None => instance.kept.remove(&step),
    };
}

fn add_task(instance: &mut Instance, task: &Task) {
    if task.kind == TaskType::Resubmit {
        // What an admin passed may not hold for the form that comes back.
        instance.assignments.clear();
    }
    if let Some(step) = task.step {
        let tasks = &mut instance[step].tasks;
        if let Some(at) = task.replaces.and_then(|replaced| tasks.binary_search(&replaced).ok()) {
            tasks.remove(at);
        }
        tasks.push(task.id);
    }
    instance.tasks.push(task.clone());
}

fn inherit(instance: &mut Instance, flow: &Flow, step: StepIx, tasks: &[(TaskId, SeatId)], irreversible: bool) {
    for &(id, seat) in tasks {
        instance[id].visit = instance[step].id;
        instance[id].seat = seat;
        let tasks = &mut instance[step].tasks;
        tasks.insert(tasks.partition_point(|other| *other < id), id);
        note_if_irreversible(instance, flow, id);
    }
    instance[step].irreversible |= irreversible;
    instance[step.whole()].irreversible |= irreversible;
}

fn note_if_irreversible(instance: &mut Instance, flow: &Flow, task: TaskId) {
    if let Some(step) = instance[task].step.filter(|_| instance[task].is_irreversible(flow)) {
        instance[step].irreversible = true;
        instance[step.whole()].irreversible = true;
    }
}

fn move_task(task: &mut Task, to: TaskStatus) {
    task.frozen_as = (to == TaskStatus::Suspended).then_some(task.status);
    task.status = to;
    if to == TaskStatus::Pending {
        task.was_offered = true;
        assign(task, None);
    }
    if to.is_open() {
        task.decision = None;
    }
}

fn assign(task: &mut Task, to: Option<&UserId>) {
    if let Some(former) = std::mem::replace(&mut task.assignee, to.cloned())
        && Some(&former) != to
        && !task.former_assignees.contains(&former)
    {
        task.former_assignees.push(former);
    }
}
