//! A calendar's `days` and `hours`: the shifts of each day of the week.

use std::ops::Range;

use jiff::{
    SignedDuration,
    civil::{Time, Weekday},
};

use crate::document::{At, Content, Node, Problem, Read};

const NAMES: [&str; 7] = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];
const DAY: SignedDuration = SignedDuration::from_hours(24);
const HALF_A_DAY: SignedDuration = SignedDuration::from_hours(12);

/// One day's shifts, by the wall clock from its midnight, in order and apart. The last may end on the next day.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Shifts(pub Vec<Range<SignedDuration>>);

impl Shifts {
    pub fn length(&self) -> SignedDuration {
        self.0.iter().map(|shift| shift.end - shift.start).sum()
    }

    fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    fn runs_into(&self, next_day: &Self) -> bool {
        self.0.last().zip(next_day.0.first()).is_some_and(|(last, first)| last.end > DAY + first.start)
    }
}

#[derive(Clone, Debug)]
pub struct Week {
    /// From Monday. Empty on days off, but never on all of them.
    days: [Shifts; 7],
    /// The shifts that most working days have: what `1d` stands for, and a make-up day has. Never empty.
    pub usual: Shifts,
}

/// The key `hours`, as it is written.
pub enum Hours {
    EveryDay(Shifts),
    ByWeekday(Box<[Shifts; 7]>),
}

impl Week {
    pub fn new(days: Option<&At<Vec<Weekday>>>, hours: &At<Hours>) -> Result<Self, Problem> {
        let days = match (&hours.value, days) {
            (_, Some(days)) if days.is_empty() => return Err(days.place.problem("`days` is empty")),
            (Hours::EveryDay(shifts), Some(days)) => on_each(days.iter().copied(), shifts),
            (Hours::EveryDay(shifts), None) => on_each(Weekday::Monday.cycle_forward().take(5), shifts),
            (Hours::ByWeekday(_), Some(days)) => {
                return Err(days.place.problem("`hours` already says which days are worked").help("remove `days`"));
            }
            (Hours::ByWeekday(days), None) => *days.clone(),
        };
        if days.iter().zip(days.iter().cycle().skip(1)).any(|(day, next)| day.runs_into(next)) {
            return Err(hours.place.problem("a shift that passes midnight overlaps the next day's first"));
        }
        // Of equals `max_by_key` takes the last, which backwards is the earliest in the week.
        let worked = days.iter().rev().filter(|day| !day.is_empty());
        let usual = worked.max_by_key(|day| (days.iter().filter(|other| other == day).count(), day.length()));
        let usual = usual.ok_or_else(|| hours.place.problem("`hours` is empty"))?.clone();
        Ok(Self { days, usual })
    }

    /// `None` on a day off.
    pub fn on(&self, day: Weekday) -> Option<&Shifts> {
        Some(&self.days[index(day)]).filter(|shifts| !shifts.is_empty())
    }

    pub fn working_days(&self) -> impl Iterator<Item = &Shifts> {
        self.days.iter().filter(|shifts| !shifts.is_empty())
    }
}

fn index(day: Weekday) -> usize {
    day.to_monday_zero_offset().unsigned_abs().into()
}

fn on_each(days: impl Iterator<Item = Weekday>, shifts: &Shifts) -> [Shifts; 7] {
    let mut week = <[Shifts; 7]>::default();
    days.for_each(|day| week[index(day)] = shifts.clone());
    week
}

impl Read for Hours {
    fn read(node: &Node) -> Result<Self, Problem> {
        let Content::Map(entries) = &node.content else { return Shifts::read(node).map(Self::EveryDay) };
        let mut week = <[Option<Shifts>; 7]>::default();
        for (key, shifts) in entries.iter() {
            let day = index(Weekday::read(&node.of_key(key))?);
            if week[day].replace(Shifts::read(shifts)?).is_some() {
                return Err(key.place.problem(format!("`{}` is given twice", NAMES[day])));
            }
        }
        Ok(Self::ByWeekday(week.map(Option::unwrap_or_default).into()))
    }
}

impl Read for Shifts {
    fn read(node: &Node) -> Result<Self, Problem> {
        let mut shifts: Vec<_> = Vec::read(node)?.into_iter().map(|Shift(shift)| shift).collect();
        shifts.sort_by_key(|shift| shift.start);
        if shifts.windows(2).any(|pair| pair[1].start < pair[0].end) {
            return Err(node.place.problem("the working hours overlap"));
        }
        Ok(Self(shifts))
    }
}

struct Shift(Range<SignedDuration>);

impl Read for Shift {
    fn read(node: &Node) -> Result<Self, Problem> {
        let since_midnight = |text: &str| match text.trim() {
            "24:00" => Some(DAY),
            text => Time::strptime("%H:%M", text).ok().map(|time| time.duration_since(Time::midnight())),
        };
        let (start, end) = node.scalar_as("a shift such as 09:00-12:00, 13:00-24:00 or 22:00-06:00", |text| {
            let (start, end) = text.split_once(['-', '–', '~'])?;
            since_midnight(start).zip(since_midnight(end)).filter(|(start, end)| start != end && *start < DAY)
        })?;
        if start < end {
            return Ok(Self(start..end));
        }
        // Whoever writes `9:00-5:00` means eight hours, not twenty.
        if node.is_draft() && !end.is_zero() && start.as_hours() <= 12 && start < end + HALF_A_DAY {
            let help = "use the 24-hour clock, as in 09:00-17:00";
            return Err(node.place.problem("the shift would last until the next morning").help(help));
        }
        Ok(Self(start..end + DAY))
    }
}

impl Read for Weekday {
    fn read(node: &Node) -> Result<Self, Problem> {
        node.scalar_as("a day of the week, such as mon", |text| {
            let text = text.to_lowercase();
            let mut week = NAMES.iter().zip(Self::Monday.cycle_forward());
            week.find(|(name, _)| text.len() >= 3 && name.starts_with(&text)).map(|(_, day)| day)
        })
    }
}
