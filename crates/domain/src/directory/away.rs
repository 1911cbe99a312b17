//! Away rules as people write them.

use jiff::{Timestamp, civil::Date, tz::TimeZone};

use super::Away;
use crate::{document::date, ids::UserId, time::Time};

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Fault {
    #[error("nobody can stand in for themselves")]
    OwnStandIn,
    #[error("`until` must be after `from`")]
    EndsFirst,
}

impl Away {
    /// The rule to store. Repeating one must not make an admin's choice the person's own, or another admin's.
    #[must_use]
    pub fn in_place_of(self, old: Option<&Self>) -> Self {
        old.filter(|old| (&old.to, old.from, old.until) == (&self.to, self.from, self.until)).cloned().unwrap_or(self)
    }

    pub fn check(&self, of: &UserId) -> Result<(), Fault> {
        if self.to == *of {
            return Err(Fault::OwnStandIn);
        }
        if self.from.zip(self.until).is_some_and(|(from, until)| until <= from) {
            return Err(Fault::EndsFirst);
        }
        Ok(())
    }
}

/// Which end of an absence a date is. The absence includes both days, whole, in UTC.
#[derive(Clone, Copy, PartialEq)]
pub enum Edge {
    Start,
    End,
}

impl Edge {
    pub fn read(self, text: &str) -> Result<Time, String> {
        let moment = match readings(text)[..] {
            [] => text.parse::<Timestamp>().ok(),
            [day] => self.of(day),
            [one, other, ..] => return Err(format!("`{text}` could be {one} or {other}; write the year first")),
        };
        let moment = moment.filter(|moment| moment.as_second() >= 0).map(Time::from);
        moment.ok_or_else(|| {
            format!("`{text:.60}` is neither a date such as 2027-01-31 nor a time with its offset, such as 2027-01-31T09:00+08:00")
        })
    }

    fn of(self, day: Date) -> Option<Timestamp> {
        let day = if self == Self::End { day.tomorrow().ok()? } else { day };
        TimeZone::UTC.to_timestamp(day.into()).ok()
    }
}

/// Every day that the text could mean.
pub(crate) fn readings(text: &str) -> Vec<Date> {
    const YEAR_LAST: [&str; 6] = ["%d %m %Y", "%m %d %Y", "%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y"];
    // Spreadsheets and databases write a date as its midnight.
    let midnights = ["T00:00:00", " 00:00:00", " 0:00:00", " 00:00", " 0:00"];
    let text = midnights.iter().find_map(|midnight| text.strip_suffix(midnight)).unwrap_or(text);
    if let Some(day) = date(text).or_else(|| text.parse().ok().filter(|_| text.len() == "20270131".len())) {
        return vec![day];
    }
    let parts: Vec<_> = text.split(['/', '.', '-', ',', ' ']).filter(|part| !part.is_empty()).collect();
    if parts.len() != 3 || parts[2].len() != 4 {
        return Vec::new();
    }
    let mut days: Vec<_> = YEAR_LAST.iter().filter_map(|format| Date::strptime(format, parts.join(" ")).ok()).collect();
    days.dedup();
    days
}
