//! Finding a table's header among the titles and notes above it.
//!
//! The flows that read the table say what its columns are called. If there are none yet, only the shape of the lines can
//! tell. A wrong choice gives a table that lacks a flow's columns, which is refused, so it never gives a wrong value.

use std::{cmp::Reverse, collections::HashSet};

use crate::sheet::line::Line;

/// How many lines are looked at.
pub const SAMPLE: usize = 60;

/// The names of the columns that flows read, each [`folded`].
pub type Known = HashSet<String>;

/// The likeliest header of some lines. Of several, as for different separators, the greatest is the best.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Guess {
    pub known_titles: usize,
    has_columns: bool,
    rows_that_fit: usize,
    width: usize,
    pub index: usize,
}

/// What is the same in `Cost Centre` and `cost_centre`. Signs stay, since `rate %` is not `rate`.
pub fn folded(title: &str) -> String {
    let words = title.split(|letter: char| letter.is_whitespace() || matches!(letter, '_' | '-'));
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ").to_lowercase()
}

/// The number of a line's last cell that has anything in it.
pub fn reach(line: &Line) -> usize {
    line.cells().filter(|cell| !cell.text.is_empty()).last().map_or(0, |cell| cell.place.column)
}

pub fn guess(lines: &[Line], known: &Known) -> Option<Guess> {
    let lines = &lines[..lines.len().min(SAMPLE)];
    let reaches: Vec<_> = lines.iter().map(reach).collect();
    let usual = *reaches.iter().max_by_key(|one| (reaches.iter().filter(|other| other == one).count(), **one))?;
    let known_titles = |line: &Line| line.cells().filter(|cell| known.contains(&folded(cell.text))).count();
    let spans_the_rows =
        |line: &Line| reach(line) >= usual && 2 * line.cells().filter(|cell| !cell.text.is_empty()).count() > usual;
    let ranked =
        lines.iter().enumerate().map(|(index, line)| (known_titles(line), spans_the_rows(line), Reverse(index)));
    let (known_titles, _, Reverse(index)) = ranked.max()?;
    let width = reaches[index];
    let rows_that_fit = reaches[index..].iter().filter(|reach| **reach <= width).count();
    Some(Guess { known_titles, has_columns: usual > 1, rows_that_fit, width, index })
}
