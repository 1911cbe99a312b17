//! One row of a table as it was saved, before anything is known of its columns.

use super::cell::{Cell, Kind};
use crate::document::{Place, Problem};

/// Excel's own limit is 16,384, and no export of people comes near this.
pub const COLUMNS: usize = 1_000;
/// Excel's own limit.
const LINES: usize = 1 << 20;

pub struct Line {
    /// Where it starts. In CSV a cell in quotes may stretch it over several lines of the file.
    pub number: usize,
    /// The texts of all its cells, and where each ends. A whole table is in memory at once.
    texts: Box<str>,
    ends: Box<[u32]>,
    /// Empty in CSV.
    kinds: Box<[Kind]>,
}

impl Line {
    pub fn new<'a>(number: usize, cells: impl Iterator<Item = &'a str>, kinds: Vec<Kind>) -> Result<Self, Problem> {
        let (mut texts, mut ends) = (String::new(), Vec::new());
        for cell in cells.take(COLUMNS) {
            texts.push_str(cell);
            ends.push(texts.len() as u32);
        }
        let line = Self { number, texts: texts.as_str().into(), ends: ends.as_slice().into(), kinds: kinds.into() };
        if number > LINES {
            return Err(line.place().problem(format!("the table is over the limit of {LINES} lines")));
        }
        Ok(line)
    }

    pub fn place(&self) -> Place {
        Place { line: self.number, column: 1 }
    }

    pub fn width(&self) -> usize {
        self.ends.len()
    }

    /// Empty past the end of the line: people and some programs leave out the last separators.
    pub fn cell(&self, index: usize) -> Cell<'_> {
        let start = index.checked_sub(1).and_then(|before| self.ends.get(before)).map_or(0, |end| *end as usize);
        let text = self.ends.get(index).map(|end| &self.texts[start..*end as usize]);
        let kind = self.kinds.get(index).copied();
        Cell::new(Place { line: self.number, column: index + 1 }, text.unwrap_or_default(), kind.unwrap_or_default())
    }

    pub fn cells(&self) -> impl Iterator<Item = Cell<'_>> {
        (0..self.width()).map(|index| self.cell(index))
    }

    /// Whether it has more in it than a ruler does.
    pub fn has_content(&self) -> bool {
        self.texts.contains(char::is_alphanumeric)
    }
}
