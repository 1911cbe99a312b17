//! When each task is due and the request expires, by `docs/timers.md`. Working time is counted minute by minute.

use std::iter::successors;

use huiqian_domain::{
    calendar::Calendar,
    command::Action,
    flow::{Deadline, OnTimeout, StepKind, Timing},
    history::Change,
    ids::UserId,
    instance::{Instance, Origin, Task},
    status::TaskStatus,
    time::Time,
};
use jiff::SignedDuration;

use super::{oracle::formulas, request::Request};
use crate::office::Office;

/// The one duration that the random flows give `due`.
const DUE_MINUTES: usize = 120;
/// The hours in UTC at which each calendar's shift begins and ends, on every day of the week.
const SHIFTS: [(&str, i64, i64); 2] = [("early", 6, 14), ("late", 18, 2)];

pub fn publish_calendars(office: &mut Office) {
    for (id, from, to) in SHIFTS {
        let days = "[mon, tue, wed, thu, fri, sat, sun]";
        let text = format!("{{calendar: {id}, time_zone: UTC, days: {days}, hours: '{from:02}:00-{to:02}:00'}}");
        office.catalog.put_calendar(Calendar::parse(&text).unwrap().into());
    }
}

pub fn check(request: &Request, before: Option<&Instance>) {
    let (office, instance) = (&request.office, request.office.instance());
    let expires_at = request.oracle.expires_at().filter(|_| !instance.status.is_final());
    assert_eq!(instance.timers().find(|(task, _)| task.is_none()).map(|(_, timer)| timer.at), expires_at);
    for task in instance.tasks.iter().filter(|task| task.status.is_dispatched() && task.counts()) {
        let Some(step) = task.step.map(|step| &office.flow()[step]) else { continue };
        let timing = step.timing().unwrap();
        let allowed = match timing.due {
            None => vec![None],
            Some(Deadline::At(_)) => vec![Some(formulas::starts(&instance.form.to_object()))],
            Some(Deadline::After(_)) => deadlines(office, before, task, timing).into_iter().map(Some).collect(),
        };
        assert!(allowed.contains(&task.due_at()), "due at none of {allowed:?}: {task:?}");
        if let StepKind::Service(_) = step.kind {
            assert_eq!(task.timers().any(|timer| timer.action == Action::Remind), timing.remind.is_some(), "{task:?}");
        }
    }
}

/// When a task with a duration may be due. There are two answers after an edit, which need not have voided a yes.
fn deadlines(office: &Office, before: Option<&Instance>, task: &Task, timing: &Timing) -> Vec<Time> {
    let entry = office.history.last().unwrap();
    let anew = latest(office, task, |person| after(office, person, DUE_MINUTES));
    let is_handed_on = matches!(task.origin, Origin::Delegated { .. })
        && matches!(entry.action, Action::Delegate | Action::AdminReassign);
    // One that went to a stand-in during a suspension is dispatched only now.
    let has_clock = |old: &Task| {
        old.thawed_status().is_dispatched() || (entry.action == Action::AdminResume && old.clock.due_at.is_some())
    };
    let was = |id| before?.task(id).filter(|old| has_clock(old));
    let old = was(task.id).or(entry.task.filter(|_| is_handed_on).and_then(was));
    let is_escalated = entry.action == Action::Escalate && old.is_some_and(|old| old.assignee != task.assignee);
    let Some(old) = old.filter(|_| !is_escalated) else { return vec![anew] };

    let is_migration = entry.action == Action::Migrate;
    let old_flow = office.catalog.flow("t", before.unwrap().flow_version).unwrap();
    if old_flow[old.step.unwrap()].timing() != Some(timing) {
        return vec![anew];
    }
    let mut kept = old.clock.due_at.unwrap();
    if let Some(frozen_at) = before.unwrap().frozen_at.filter(|frozen_at| *frozen_at < kept) {
        let left = |person| working_minutes(office, person, frozen_at).take_while(|minute| *minute < kept).count();
        kept = kept
            .max(latest(office, if is_migration { task } else { old }, |person| after(office, person, left(person))));
    }
    let edits =
        entry.changes.iter().any(|change| matches!(change, Change::FormEdited { .. } | Change::VariablesSet(_)));
    // A migration starts the clock anew if the values are others.
    if is_migration || (edits && timing.on_timeout == Some(OnTimeout::Approve)) { vec![kept, anew] } else { vec![kept] }
}

/// A pool is due when each of its people has had their time. A service has nobody's calendar.
fn latest<'t>(office: &Office, task: &'t Task, time: impl Fn(Option<&'t UserId>) -> Time) -> Time {
    let is_one_persons = task.assignee.is_some() && task.thawed_status() != TaskStatus::Reserved;
    let people = if is_one_persons { task.assignee.as_slice() } else { &task.candidates };
    let own = people.iter().filter(|_| office.flow().calendar.is_some()).map(|person| time(Some(person)));
    own.max().unwrap_or_else(|| time(None))
}

fn after(office: &Office, person: Option<&UserId>, minutes: usize) -> Time {
    let last = working_minutes(office, person, office.now).take(minutes).last();
    last.map_or(office.now, |last| last.plus(SignedDuration::from_mins(1)))
}

/// The start of each minute in which someone works.
fn working_minutes(office: &Office, person: Option<&UserId>, from: Time) -> impl Iterator<Item = Time> {
    let directory = &office.catalog.directory;
    let calendar = person.and_then(|person| {
        let user = directory.user(person)?;
        let first = directory.department(user.department.as_deref().unwrap_or_default());
        let mut departments = successors(first, |department| directory.department(department.parent.as_ref()?));
        user.calendar.as_ref().or_else(|| departments.find_map(|department| department.calendar.as_ref()))
    });
    let shift = SHIFTS.into_iter().find(|(id, ..)| calendar.is_some_and(|calendar| calendar.as_str() == *id));
    successors(Some(from), |minute| Some(minute.plus(SignedDuration::from_mins(1)))).filter(move |minute| {
        let hour = minute.timestamp().as_second() / 3600;
        shift.is_none_or(|(_, from, to)| (hour - from).rem_euclid(24) < (to - from).rem_euclid(24))
    })
}
