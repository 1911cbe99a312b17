//! CSV text as lines of cells that know their places.

use std::io::Read;

use ::csv::{ReaderBuilder, StringRecord};

use super::line::{COLUMNS, Line};
use crate::document::{Place, Problem};

pub const SEPARATORS: &[u8] = b",;\t|";
/// The reader takes eight bytes for each cell, so one endless row of commas would fill the memory.
const ROW_BYTES: u64 = 1 << 20;

/// The lines that have more in them than a ruler does. Each line of `text` ends in a line feed alone.
pub fn lines(text: &str, separator: u8) -> impl Iterator<Item = Result<Line, Problem>> {
    let input = text.as_bytes().take(0);
    let mut reader = ReaderBuilder::new().has_headers(false).flexible(true).delimiter(separator).from_reader(input);
    let mut record = StringRecord::new();
    let all = std::iter::from_fn(move || {
        let start = reader.position().clone();
        reader.get_mut().set_limit(ROW_BYTES);
        let read = reader.read_record(&mut record);
        let raw = &text.as_bytes()[start.byte() as usize..reader.position().byte() as usize];
        // The reader counts from before the empty lines that it skipped.
        let skipped = raw.iter().take_while(|byte| **byte == b'\n').count();
        let number = start.line() as usize + skipped;
        let place = Place { line: number, column: 1 };
        if reader.get_ref().limit() == 0 {
            let help = "look for a quote that is opened and never closed";
            return Some(Err(place.problem("the row is over the limit of 1 MiB").help(help)));
        }
        match read {
            Ok(true) => Some(check(place, &record, raw).and_then(|()| Line::new(number, record.iter(), Vec::new()))),
            Ok(false) => None,
            Err(error) => Some(Err(place.problem(error.to_string()))),
        }
    });
    all.filter(|line| line.as_ref().map_or(true, Line::has_content))
}

fn check(place: Place, record: &StringRecord, raw: &[u8]) -> Result<(), Problem> {
    // The reader would take all the people below for the rest of this cell, or half a cell for the whole of it.
    let last = record.iter().next_back().unwrap_or_default();
    let ends_in_quotes = || raw.ends_with(format!("\"{}", last.replace('"', "\"\"")).as_bytes());
    if (record.as_slice().contains('\n') || (!raw.ends_with(b"\n") && ends_in_quotes()))
        && raw.iter().filter(|byte| **byte == b'"').count() % 2 == 1
    {
        return Err(place.problem("a quote is opened and never closed"));
    }
    if record.iter().skip(COLUMNS).any(|cell| !cell.is_empty()) {
        return Err(place.problem(format!("the row has {} cells; the limit is {COLUMNS}", record.len())));
    }
    Ok(())
}

/// A download that broke off in the middle of a row would clear that person's other columns, and lose their status.
pub fn check_end(text: &str, header: &Line, body: &[Line]) -> Result<(), Problem> {
    let [others @ .., last] = body else { return Ok(()) };
    let is_short = |line: &Line| line.width() < header.width();
    if !text.ends_with('\n') && is_short(last) && !others.is_empty() && !others.iter().any(is_short) {
        let help = "export it again, or end the row with a line break if it is whole";
        return Err(last.place().problem("the file ends in the middle of a row, so it seems to be cut off").help(help));
    }
    Ok(())
}
