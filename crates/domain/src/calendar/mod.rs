//! Working time: which hours count towards a deadline.

mod file;
mod span;
mod week;

use std::{collections::BTreeSet, iter::successors, ops::Range};

use jiff::{
    SignedDuration,
    civil::{Date, DateTime},
    tz::{TimeZone, TimeZoneDatabase},
};
pub use span::Span;

use self::week::{Shifts, Week};
use crate::{
    document::{Place, Problem, closest},
    ids::CalendarId,
    time::{self, Time},
};

/// The default is round the clock, and has an empty ID.
#[derive(Clone, Debug, Default)]
pub struct Calendar {
    id: CalendarId,
    schedule: Option<Schedule>,
}

#[derive(Clone, Debug)]
struct Schedule {
    zone: TimeZone,
    week: Week,
    holidays: BTreeSet<Date>,
    make_up_days: BTreeSet<Date>,
    until: Option<Date>,
}

impl CalendarId {
    /// Whether a flow that names it counts each task in its holder's calendar.
    pub fn is_per_approver(&self) -> bool {
        self.as_str() == "approver"
    }
}

/// The zone that a file names.
pub(crate) fn zone(place: Place, name: &str) -> Result<TimeZone, Problem> {
    time::zone(name).ok_or_else(|| {
        let names: Vec<_> = TimeZoneDatabase::bundled().available().map(|name| name.to_string()).collect();
        let names = || names.iter().map(String::as_str);
        let of_city =
            || names().find(|known| known.split_once('/').is_some_and(|(_, city)| city.eq_ignore_ascii_case(name)));
        let help = closest(name, names()).or_else(of_city).map(|name| format!("did you mean `{name}`?"));
        Problem { help, ..place.problem(format!("expected a time zone such as Asia/Shanghai, found `{name:.60}`")) }
    })
}

impl Calendar {
    pub fn id(&self) -> &CalendarId {
        &self.id
    }

    /// The last day whose holidays it knows. After that only its weekdays and hours apply.
    pub fn covers_until(&self) -> Option<Date> {
        self.schedule.as_ref()?.until
    }

    /// The working time that a span stands for.
    pub fn length(&self, span: Span) -> SignedDuration {
        let day = self.schedule.as_ref().map_or(86_400, |schedule| schedule.week.usual.length().as_secs());
        SignedDuration::from_secs(span.days * day + span.seconds)
    }

    /// The first moment at which this much working time has passed since `start`.
    pub fn after(&self, start: Time, length: SignedDuration) -> Time {
        let Some(schedule) = self.schedule.as_ref().filter(|_| length.is_positive()) else { return start.plus(length) };
        let mut left = length;
        for shift in schedule.shifts(start) {
            let available = shift.end.since(shift.start);
            if left <= available {
                return shift.start.plus(left);
            }
            left -= available;
        }
        jiff::Timestamp::MAX.into()
    }

    /// The working time from `start` to `end`; negative if `end` is earlier.
    pub fn between(&self, start: Time, end: Time) -> SignedDuration {
        let Some(schedule) = &self.schedule else { return end.since(start) };
        if end < start {
            return -self.between(end, start);
        }
        let shifts = schedule.shifts(start).take_while(|shift| shift.start < end);
        shifts.map(|shift| shift.end.min(end).since(shift.start)).sum()
    }
}

impl Schedule {
    /// The shifts that start on a day.
    fn shifts_on(&self, date: Date) -> Option<&Shifts> {
        let of_weekday = self.week.on(date.weekday());
        if self.make_up_days.contains(&date) {
            return of_weekday.or(Some(&self.week.usual));
        }
        of_weekday.filter(|_| !self.holidays.contains(&date))
    }

    /// When the wall clock first gets to this time or past it. To move a skipped time on by the length of the gap, as is
    /// usual, would count hours that are not worked, and some twice.
    fn reached(&self, wall_clock: DateTime) -> Option<Time> {
        let earliest = self.zone.to_ambiguous_timestamp(wall_clock).earlier().ok()?;
        if self.zone.to_datetime(earliest) == wall_clock {
            return Some(earliest.into());
        }
        self.zone.following(earliest).next().map(|change| change.timestamp().into())
    }

    /// The stretches of working time from `start` on.
    fn shifts(&self, start: Time) -> impl Iterator<Item = Range<Time>> {
        let moment = |date: Date, since_midnight| self.reached(date.at(0, 0, 0, 0).checked_add(since_midnight).ok()?);
        let today = self.zone.to_datetime(start.timestamp()).date();
        // Last night's shift may still be running.
        let days = successors(today.yesterday().ok().or(Some(today)), |date| date.tomorrow().ok());
        let mut counted_to = start;
        days.filter_map(|date| Some((date, self.shifts_on(date)?)))
            .flat_map(|(date, shifts)| shifts.0.iter().map(move |shift| (date, shift)))
            .filter_map(move |(date, shift)| {
                // A make-up day's shift can overlap a neighbour's, and no hour may count twice.
                let shift = moment(date, shift.start)?.max(counted_to)..moment(date, shift.end)?;
                counted_to = counted_to.max(shift.end);
                Some(shift)
            })
            .filter(|shift| !shift.is_empty())
    }
}
