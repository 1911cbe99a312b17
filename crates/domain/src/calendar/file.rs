//! The calendar file.

use std::collections::BTreeSet;

use jiff::{
    SignedDuration, ToSpan,
    civil::{Date, Weekday},
    tz::TimeZone,
};

use super::{
    Calendar, Schedule,
    week::{Hours, Week},
    zone,
};
use crate::{
    document::{At, Node, Problem, Problems, Read, date},
    ids::CalendarId,
    limits, record,
};

const LISTED_DAYS: usize = 10_000;

record! {
    struct File {
        calendar: CalendarId,
        time_zone: TimeZone,
        days: Option<At<Vec<Weekday>>>,
        hours: At<Hours>,
        holidays: Option<Vec<At<Dates>>>,
        make_up_days: Option<Vec<At<Dates>>>,
        until: Option<Date>,
    }
}

impl Calendar {
    /// Reads a calendar file, and makes every check of publishing.
    pub fn parse(text: &str) -> Result<Self, Problems> {
        Ok(Self::read(&Node::parse(text, limits::FLOW_FILE_BYTES)?)?)
    }

    /// Reads a source that was once published, whether or not it could be published today.
    pub fn load(source: &str) -> Result<Self, Problem> {
        build(File::read(&Node::load(source)?)?)
    }
}

impl Read for Calendar {
    fn read(node: &Node) -> Result<Self, Problem> {
        let file = File::read(node)?;
        lint(&file)?;
        build(file)
    }
}

/// Stored calendars come this way too. So it refuses only a schedule in which no deadline could be counted, and any
/// other check belongs in [`lint`].
fn build(file: File) -> Result<Calendar, Problem> {
    let week = Week::new(file.days.as_ref(), &file.hours)?;
    let holidays: BTreeSet<_> = listed(&file.holidays).map(|day| day.value).collect();
    let make_up_days = listed(&file.make_up_days).map(|day| day.value).collect();
    let until = file.until.or_else(|| holidays.last().map(|last| last.last_of_year()));
    let schedule = Schedule { zone: file.time_zone, week, holidays, make_up_days, until };
    Ok(Calendar { id: file.calendar, schedule: Some(schedule) })
}

/// The checks of publishing.
fn lint(file: &File) -> Result<(), Problem> {
    for entries in [&file.holidays, &file.make_up_days] {
        if let Some(surplus) = listed(entries).nth(LISTED_DAYS) {
            return Err(surplus.place.problem(format!("more days than the limit of {LISTED_DAYS}")));
        }
    }
    let holidays: BTreeSet<_> = listed(&file.holidays).map(|day| day.value).collect();
    if let Some(At { place, value: day }) = listed(&file.make_up_days).find(|day| holidays.contains(day)) {
        return Err(place.problem(format!("{day} is both a holiday and a make-up day")));
    }
    // Finding a deadline walks through the days, so they must not be arbitrarily short.
    let week = Week::new(file.days.as_ref(), &file.hours)?;
    if week.working_days().any(|day| day.length() < SignedDuration::from_hours(1)) {
        return Err(file.hours.place.problem("a working day must have at least an hour"));
    }
    Ok(())
}

/// Each day of a list of dates and ranges.
fn listed(entries: &Option<Vec<At<Dates>>>) -> impl Iterator<Item = At<Date>> {
    entries.iter().flatten().flat_map(|&At { place, value: Dates(first, last) }| {
        first.series(1.day()).take_while(move |day| *day <= last).map(move |value| At { place, value })
    })
}

/// `2027-05-01`, or `2027-05-01..2027-05-05` with both ends included.
struct Dates(Date, Date);

impl Read for Dates {
    fn read(node: &Node) -> Result<Self, Problem> {
        node.scalar_as("a date with the year first, or a range such as 2027-05-01..2027-05-05", |text| {
            let (first, last) = text.split_once("..").unwrap_or((text, text));
            Some(Self(date(first)?, date(last)?)).filter(|Self(first, last)| first <= last)
        })
    }
}

impl Read for TimeZone {
    fn read(node: &Node) -> Result<Self, Problem> {
        zone(node.place, &String::read(node)?)
    }
}
