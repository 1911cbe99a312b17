//! Away rules as people write them.

use std::str::FromStr;

use jiff::{Timestamp, civil::Date, tz::TimeZone};

use super::{
    Away, Directory, User,
    file::{Column, Rows},
};
use crate::{
    document::{Node, Problem, Read, date},
    ids::UserId,
    record,
    time::Time,
};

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

record! {
    /// A rule whose dates are not yet times, since its person's zone may come from a later row or file.
    #[derive(Clone, Debug)]
    pub struct WrittenAway {
        pub to: UserId,
        pub from: Option<When>,
        pub until: Option<When>,
    }
}

/// One end of an absence.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum When {
    Day(Date),
    Moment(Time),
}

impl FromStr for When {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let when = match day(text)? {
            // The very last days have no end in some zones.
            Some(day) => (1970..9999).contains(&day.year()).then_some(Self::Day(day)),
            None => text.parse::<Timestamp>().ok().filter(|at| at.as_second() >= 0).map(|at| Self::Moment(at.into())),
        };
        when.ok_or_else(|| {
            format!("`{text:.60}` is neither a date such as 2027-01-31 nor a time with its offset, such as 2027-01-31T09:00+08:00")
        })
    }
}

impl Read for When {
    fn read(node: &Node) -> Result<Self, Problem> {
        String::read(node)?.parse().map_err(|cause: String| node.place.problem(cause))
    }
}

impl Directory {
    /// A rule as it holds for this person. It includes both of its days, whole, in their zone or else in UTC.
    pub fn away_rule(&self, of: &User, WrittenAway { to, from, until }: WrittenAway) -> Away {
        let zone = self.time_zone_of(of).cloned().unwrap_or(TimeZone::UTC);
        let midnight = |day: Date| zone.to_timestamp(day.into()).unwrap_or(Timestamp::MAX).into();
        let from = from.map(|from| match from {
            When::Day(first) => midnight(first),
            When::Moment(time) => time,
        });
        let until = until.map(|until| match until {
            When::Day(last) => midnight(last.tomorrow().unwrap_or(last)),
            When::Moment(time) => time,
        });
        Away { to, from, until, grant: None }
    }

    /// Comes after all else is applied, when everyone's zone is known.
    pub(super) fn apply_away_rules(&mut self, rows: &Rows) {
        for row in rows.users() {
            let (Column::Set(written), Some(user)) = (&row.away, self.user(&row.id)) else { continue };
            let away = written.clone().map(|written| self.away_rule(user, written).in_place_of(user.away.as_ref()));
            self.put_user(User { away, ..user.clone() });
        }
    }
}

/// The day that a text means, if it is a date. Fails if it could mean two.
pub(super) fn day(text: &str) -> Result<Option<Date>, String> {
    match readings(text)[..] {
        [] => Ok(None),
        [day] => Ok(Some(day)),
        [one, other, ..] => Err(format!("`{text}` could be {one} or {other}; write the year first")),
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
