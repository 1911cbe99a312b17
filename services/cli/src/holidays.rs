//! `huiqian calendar holidays`: the days of an iCalendar file, as lines for a calendar file.
//!
//! They are printed and not published, because public files list days that are no days off, and a wrong holiday moves
//! every deadline that runs across it.

use std::{collections::BTreeSet, fmt, io::Write, path::PathBuf, process::ExitCode};

use anyhow::{Context, Result, bail, ensure};
use calcard::{
    Entry, Parser,
    common::{PartialDateTime, timezone::Tz},
    icalendar::{ICalendar, ICalendarComponent, ICalendarProperty, ICalendarStatus, ICalendarValue},
};
use huiqian_cases::Source;
use huiqian_domain::{document::inert, limits};
use jiff::{
    Timestamp,
    civil::{Date, DateTime, Time},
    tz::TimeZone,
};

/// Of all the events that repeat, from the first of each.
const MOST_REPEATS: usize = 100_000;
/// What Chinese calendars put in the name of a day that is worked in exchange for a holiday.
const MAKE_UP_WORDS: [&str; 4] = ["补班", "上班", "（班）", "(班)"];

/// Print the holidays of an .ics file, to add to a calendar file. It needs no server
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  huiqian calendar holidays germany.ics >> de.yaml\n  \
                        huiqian calendar holidays --year 2028 china.ics")]
pub struct Holidays {
    /// An iCalendar file, as Google, Outlook and Apple export it
    file: PathBuf,
    /// Give it once for each year [default: this year and the next]
    #[arg(long = "year", value_name = "YEAR", value_parser = clap::value_parser!(i16).range(1970..9999))]
    years: Vec<i16>,
}

/// One occurrence of an event.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Days {
    kind: Kind,
    first: Date,
    last: Date,
    name: String,
    repeats: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    Holiday,
    MakeUp,
    /// With the reason.
    LeftOut(&'static str),
}

impl Holidays {
    pub fn run(&self) -> ExitCode {
        let printed = self.lines().and_then(|lines| Ok(std::io::stdout().write_all(lines.as_bytes())?));
        printed.map_or_else(
            |error| {
                eprintln!("error: {}: {error:#}", self.file.display());
                ExitCode::FAILURE
            },
            |()| ExitCode::SUCCESS,
        )
    }

    fn lines(&self) -> Result<String> {
        let this_year = TimeZone::UTC.to_datetime(Timestamp::now()).year();
        let years = if self.years.is_empty() { vec![this_year, this_year + 1] } else { self.years.clone() };
        let calendar = parse(&Source::read(&self.file)?.text)?;
        let mut days = occurrences(calendar, years.iter().copied().fold(0, i16::max))?;
        // Christmas repeats for ever and Easter is listed year by year. A year with only the first would pass for covered.
        let last_listed = days.iter().filter(|it| !it.repeats).map(|it| it.first.year()).max().unwrap_or(i16::MAX);
        days.retain(|it| it.first.year() <= last_listed);
        days.retain(|it| years.contains(&it.first.year()) || years.contains(&it.last.year()));
        let Some(last) = days.iter().filter(|it| it.kind == Kind::Holiday).map(|it| it.first.year()).max() else {
            bail!("it has no holidays in {}", years.iter().map(i16::to_string).collect::<Vec<_>>().join(" or "));
        };
        // It begins with a new line, since the file that it is added to may not end with one.
        let mut lines = format!("\nuntil: {last}-12-31\n");
        for (key, kind) in [("holidays", Kind::Holiday), ("make_up_days", Kind::MakeUp)] {
            let listed: String = days.iter().filter(|it| it.kind == kind).map(Days::to_string).collect();
            if !listed.is_empty() {
                lines += &format!("{key}:\n{listed}");
            }
        }
        lines.extend(days.iter().filter(|it| matches!(it.kind, Kind::LeftOut(_))).map(Days::to_string));
        Ok(lines)
    }
}

fn parse(text: &str) -> Result<ICalendar> {
    ensure!(text.len() <= limits::FLOW_FILE_BYTES, "it is over the limit of {} MiB", limits::FLOW_FILE_BYTES >> 20);
    ensure!(text.trim_end().to_uppercase().ends_with("END:VCALENDAR"), "it is not an iCalendar file, or is cut short");
    let text: String = text.lines().flat_map(|line| [line.trim_end(), "\n"]).collect();
    let mut parser = Parser::new(&text);
    match (parser.entry(), parser.entry()) {
        (Entry::ICalendar(calendar), Entry::Eof) => Ok(calendar),
        (Entry::InvalidLine(line), _) => bail!("`{:.60}` is not a line of an iCalendar file", inert(&line)),
        _ => bail!("it must have one whole calendar, from BEGIN:VCALENDAR to END:VCALENDAR"),
    }
}

fn occurrences(mut calendar: ICalendar, last_year: i16) -> Result<BTreeSet<Days>> {
    calendar.components.iter_mut().filter(|it| it.component_type.is_event()).for_each(|it| end_repeats(it, last_year));
    let expanded = calendar.expand_dates(Tz::Floating, MOST_REPEATS);
    let event = |id| calendar.component_by_id(id).filter(|it| it.component_type.is_event());
    if let Some((error, event)) = expanded.errors.iter().find_map(|it| Some((&it.error, event(it.comp_id)?))) {
        bail!("the dates of `{:.60}` cannot be read: {error}", name(event));
    }
    ensure!(expanded.events.len() < MOST_REPEATS, "its events repeat more than {MOST_REPEATS} times");
    let marks_days_off = calendar.components.iter().any(|it| apple_mark(it).is_some());
    let mut days = BTreeSet::new();
    for occurrence in expanded.events {
        let Some(event) = event(occurrence.comp_id) else { continue };
        let unreadable = || format!("the dates of `{:.60}` cannot be read", name(event));
        let occurrence = occurrence.try_into_date_time().with_context(unreadable)?;
        let [start, end] =
            [occurrence.start, occurrence.end].map(|it| it.naive_local().to_string().parse::<DateTime>());
        let (start, end) = (start.with_context(unreadable)?, end.with_context(unreadable)?);
        // The end is the first moment after the event, though some files give a day's own date as its end.
        let last = if end.time() == Time::midnight() { end.date().yesterday()? } else { end.date() };
        let is_whole = start.time() == Time::midnight() && (end.time() == Time::midnight() || end.hour() == 23);
        days.insert(Days {
            kind: kind(event, is_whole, marks_days_off),
            first: start.date(),
            last: last.max(start.date()),
            name: name(event),
            repeats: event.is_recurrent_or_override(),
        });
    }
    Ok(days)
}

/// The limit on repeats is shared, so the first event without an end would use it up.
fn end_repeats(event: &mut ICalendarComponent, last_year: i16) {
    let starts =
        event.property(&ICalendarProperty::Dtstart).and_then(|it| it.values.first()?.as_partial_date_time()?.year);
    let year = starts.max(Some(last_year.unsigned_abs()));
    for value in event.properties_mut(&ICalendarProperty::Rrule).flat_map(|entry| &mut entry.values) {
        if let ICalendarValue::RecurrenceRule(rule) = value
            && rule.count.is_none()
        {
            rule.until.get_or_insert(PartialDateTime { year, month: Some(12), day: Some(31), ..Default::default() });
        }
    }
}

/// `marks_days_off` is whether the file is one of Apple's that says which of its events are.
fn kind(event: &ICalendarComponent, is_whole: bool, marks_days_off: bool) -> Kind {
    let mark = apple_mark(event);
    if event.status() == Some(&ICalendarStatus::Cancelled) {
        Kind::LeftOut("cancelled")
    } else if mark == Some("ALTERNATE-WORKDAY") || MAKE_UP_WORDS.iter().any(|word| name(event).contains(word)) {
        Kind::MakeUp
    } else if text(event, &ICalendarProperty::Description).is_some_and(|it| it.starts_with("Observance"))
        || marks_days_off && mark.is_none()
    {
        Kind::LeftOut("only an observance")
    } else if is_whole {
        Kind::Holiday
    } else {
        Kind::LeftOut("not a whole day")
    }
}

fn apple_mark(event: &ICalendarComponent) -> Option<&str> {
    text(event, &ICalendarProperty::Other("X-APPLE-SPECIAL-DAY".into()))
}

fn text<'a>(event: &'a ICalendarComponent, property: &ICalendarProperty) -> Option<&'a str> {
    event.property(property)?.values.first()?.as_text()
}

/// On one line, or the rest of it would be read as YAML.
fn name(event: &ICalendarComponent) -> String {
    inert(
        &text(event, &ICalendarProperty::Summary).unwrap_or_default().split_whitespace().collect::<Vec<_>>().join(" "),
    )
}

impl fmt::Display for Days {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { kind, first, last, name, .. } = self;
        let dates = if first == last { first.to_string() } else { format!("{first}..{last}") };
        match kind {
            Kind::Holiday | Kind::MakeUp => writeln!(f, "  - {dates} # {name}"),
            Kind::LeftOut(reason) => writeln!(f, "# Left out, as {reason}: {dates} {name}"),
        }
    }
}
