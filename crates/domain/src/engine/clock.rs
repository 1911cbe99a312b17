//! Deadlines and reminders, in the working time of the flow's calendar or of the holder's own.

use std::{collections::BTreeSet, slice};

use super::{edit, expiry, formulas, turn::Turn};
use crate::{
    calendar::{Calendar, Span},
    command::Action,
    event::Timer,
    flow::{Deadline, OnTimeout, StepIx, Timing},
    history::Change,
    ids::{CalendarId, TaskId, UserId},
    instance::{Clock, Formula, Record, Task},
    refusal::{Code, Refusal},
    status::TaskStatus,
    time::Time,
};

/// The calendars in which a task's time counts. Only a pool has several, and there the latest time holds, so that no
/// timeout decides before each of its people has had all of theirs.
struct Calendars<'a>(Vec<&'a Calendar>);

impl<'a> Calendars<'a> {
    fn of_task(turn: &Turn<'a>, task: TaskId) -> Self {
        let task = &turn.instance[task];
        // A task that is only set aside for someone may yet go back to its pool.
        let holder = task.assignee.as_ref().filter(|_| task.thawed_status() != TaskStatus::Reserved);
        Self::of_people(turn, holder.map_or(&task.candidates, slice::from_ref))
    }

    fn of_people(turn: &Turn<'a>, people: &[UserId]) -> Self {
        if people.is_empty() || !turn.flow.calendar.as_ref().is_some_and(CalendarId::is_per_approver) {
            return Self(vec![turn.calendar()]);
        }
        let directory = turn.directory();
        let ids: BTreeSet<_> = people.iter().map(|id| directory.calendar_of(directory.user(id)?)).collect();
        Self(ids.into_iter().map(|id| id.and_then(|id| turn.catalog.calendar(id)).unwrap_or(turn.calendar())).collect())
    }

    fn after(&self, start: Time, span: Span) -> Time {
        self.0.iter().map(|calendar| calendar.after(start, calendar.length(span))).fold(start, Time::max)
    }

    /// Never earlier than it was. It may have been set in an earlier holder's calendar, and lie outside these hours.
    fn put_off(&self, at: Time, frozen_at: Time, now: Time) -> Time {
        self.0.iter().map(|calendar| calendar.after(now, calendar.between(frozen_at, at))).fold(at, Time::max)
    }
}

/// On dispatch. A delegated task comes with its deadline, unless it has had to wait its turn: meanwhile the time may
/// have run out or the form have changed, and a timeout would decide before its holder had seen it.
pub(super) fn start_or_continue(turn: &mut Turn<'_>, task: TaskId) {
    let has_waited = !turn.has_made(task) && turn.entry.action != Action::AdminResume;
    if has_waited || turn.instance[task].clock == Clock::default() {
        start(turn, task);
    } else {
        rearm(turn, task, |at| at);
    }
}

pub(super) fn start(turn: &mut Turn<'_>, task: TaskId) {
    start_in(turn, task, &Calendars::of_task(turn, task));
}

/// For a task that is about to be handed to `holder`.
pub(super) fn start_for(turn: &mut Turn<'_>, task: TaskId, holder: &UserId) {
    start_in(turn, task, &Calendars::of_people(turn, slice::from_ref(holder)));
}

fn start_in(turn: &mut Turn<'_>, task: TaskId, calendars: &Calendars<'_>) {
    let Some(timing) = timing(turn, task) else { return };
    // While the clocks are stopped it is still the moment at which they stopped, so thawing gives the full time.
    let now = turn.instance.frozen_at.unwrap_or(turn.entry.at);
    let due_at = match timing.due {
        Some(Deadline::After(due)) => Some(calendars.after(now, due)),
        Some(Deadline::At(_)) | None => fixed_deadline(turn, task),
    };
    let action = timing.on_timeout.map(|on_timeout| match on_timeout {
        OnTimeout::Approve => Action::AutoApprove,
        OnTimeout::Reject => Action::AutoReject,
        OnTimeout::Escalate => Action::Escalate,
    });
    // A deadline from the form stays past, and would take the task to the top of the company in a moment.
    let has_escalated = turn.entry.action == Action::Escalate && due_at.is_some_and(|at| at <= now);
    let Task { step, seat, part, .. } = turn.instance[task];
    let terms = step.and_then(|step| turn.instance[step].terms_of(seat));
    let has_veto = part.holds_seat() && terms.is_some_and(|terms| terms.has_veto);
    let is_barred =
        |action| (has_escalated && action == Action::Escalate) || (has_veto && action == Action::AutoApprove);
    let timeout = action.filter(|action| !is_barred(*action)).zip(due_at);
    arm(turn, task, due_at, timeout, timing.remind.map(|every| calendars.after(now, every)));
}

/// Works out a step's `due: {at: …}`, for the tasks whose clocks start from now on.
pub(super) fn read_deadline(turn: &mut Turn<'_>, step: StepIx) -> Result<Option<Time>, Refusal> {
    formulas::apply(turn, step, Formula::Due, expiry::time)
}

/// After an edit. Whoever has a task whose deadline moves is told.
pub(super) fn follow_form(turn: &mut Turn<'_>, changed: &[String]) -> Result<(), Refusal> {
    // A step that has ended or lacks people may yet hand out tasks, and an old date would time them out wrongly.
    for step in turn.steps_where(|visit| visit.records.iter().any(|record| recorded_deadline(record).is_some())) {
        if !Formula::Due.of(&turn.flow[step]).is_some_and(|due| edit::reads_any(turn, step, due, changed)) {
            continue;
        }
        let due_at = match read_deadline(turn, step) {
            Err(refusal) if refusal.code == Code::ExpressionFailed && turn.instance[step].has_ended() => continue,
            read => read?,
        };
        for task in turn.select(step, |task| task.thawed_status().is_dispatched() && task.counts()) {
            if turn.instance[task].clock.due_at != due_at {
                start(turn, task);
                turn.record(Change::TaskReminded(task));
            }
        }
    }
    Ok(())
}

fn fixed_deadline(turn: &Turn<'_>, task: TaskId) -> Option<Time> {
    turn.instance.visits.get(&turn.instance[task].step?)?.records.iter().rev().find_map(recorded_deadline)
}

fn recorded_deadline(record: &Record) -> Option<Time> {
    let Record::Evaluated { formula: Formula::Due, result, .. } = record else { return None };
    expiry::time(&result.parse().ok()?).ok()
}

/// Gives each of a task's times what it had left when the clocks stopped. A deadline from the form does not move.
pub(super) fn thaw(turn: &mut Turn<'_>, task: TaskId, frozen_at: Time) {
    let (calendars, now, fixed) = (Calendars::of_task(turn, task), turn.entry.at, fixed_deadline(turn, task));
    let stays = |at| at <= frozen_at || Some(at) == fixed;
    rearm(turn, task, |at| if stays(at) { at } else { calendars.put_off(at, frozen_at, now) });
}

/// Arms the reminder after the one that has fired. Those that were missed collapse into it.
pub(super) fn repeat_reminder(turn: &mut Turn<'_>, task: TaskId) {
    let (mut clock, now, calendars) = (turn.instance[task].clock, turn.entry.at, Calendars::of_task(turn, task));
    let every = timing(turn, task).and_then(|timing| timing.remind);
    clock.reminder = clock.reminder.zip(every).map(|(fired, every)| {
        let at = Some(calendars.after(fired.at, every))
            .filter(|at| *at > now)
            .unwrap_or_else(|| calendars.after(now, every));
        Timer { timer_id: turn.instance.last_timer.next(), at, ..fired }
    });
    turn.record(Change::ClockSet { task, clock });
}

fn timing<'a>(turn: &Turn<'a>, task: TaskId) -> Option<&'a Timing> {
    let task = &turn.instance[task];
    turn.flow[task.step?].timing().filter(|_| task.counts())
}

fn rearm(turn: &mut Turn<'_>, task: TaskId, shift: impl Fn(Time) -> Time) {
    let Clock { due_at, timeout, reminder } = turn.instance[task].clock;
    let timeout = timeout.map(|timer| (timer.action, shift(timer.at)));
    arm(turn, task, due_at.map(&shift), timeout, reminder.map(|timer| shift(timer.at)));
}

/// Each arming has a new ID, so a command that was sent for an earlier one is stale.
fn arm(turn: &mut Turn<'_>, task: TaskId, due_at: Option<Time>, timeout: Option<(Action, Time)>, remind: Option<Time>) {
    let mut timer_id = turn.instance.last_timer;
    let mut timer = |(action, at)| {
        timer_id = timer_id.next();
        Timer { timer_id, action, at }
    };
    let clock =
        Clock { due_at, timeout: timeout.map(&mut timer), reminder: remind.map(|at| timer((Action::Remind, at))) };
    if clock != turn.instance[task].clock {
        turn.record(Change::ClockSet { task, clock });
    }
}
