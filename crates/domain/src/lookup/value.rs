//! A cell as the type that a flow declares. What could be read in two ways is not read at all.

use serde_json::Value;

use super::{Column, Table};
use crate::{
    directory::away::readings,
    document::Problem,
    form::{FieldType, scalar},
    limits,
    sheet::{attribute::Attribute, cell::Cell, line::Line},
};

const YES: [&str; 8] = ["true", "yes", "y", "1", "wahr", "ja", "是", "真"];
const NO: [&str; 8] = ["false", "no", "n", "0", "falsch", "nein", "否", "假"];

impl Table {
    /// `None` if the cell is empty.
    pub(super) fn value(&self, column: &Column, row: &Line, kind: FieldType) -> Result<Option<Value>, Problem> {
        use FieldType::*;
        let cell = column.of(row);
        // Even for an empty cell, so that `prepare` need not look for one that is filled.
        let numbers = matches!(kind, Decimal | Integer)
            .then(|| column.numbers.get_or_init(|| Attribute::new(&column.title, column.index, &self.rows)));
        let Some(text) = cell.filled()? else { return Ok(None) };
        let typed = |text: &str| scalar(kind, text).map_err(|expected| is_not(cell, expected));
        let value = match (numbers, kind) {
            (Some(numbers), _) => typed(&plain_number(numbers, cell)?),
            (None, Boolean) => truth(text).map(Value::Bool).ok_or_else(|| is_not(cell, "true or false")),
            (None, Date) => typed(&plain_date(cell)?),
            (None, User | Department) => typed(cell.id()?.unwrap_or(text)),
            // It goes into the record of every decision that reads it.
            (None, _) if text.len() > limits::TITLE_BYTES => {
                Err(is_not(cell, &format!("within the limit of {} bytes", limits::TITLE_BYTES)))
            }
            (None, _) => typed(text),
        };
        value.map(Some)
    }
}

fn is_not(cell: Cell<'_>, expected: &str) -> Problem {
    cell.place.problem(format!("`{:.60}` is not {expected}", cell.text))
}

fn plain_number(numbers: &Attribute, cell: Cell<'_>) -> Result<String, Problem> {
    match numbers.value(cell)? {
        // A narrow column shows 123456789012 as 1.23457E+11, and that is what is saved as CSV.
        Value::Number(_) if cell.text.contains("E+") => {
            let problem = cell.place.problem(format!("a spreadsheet may have rounded a number to `{:.60}`", cell.text));
            Err(problem.help("write all its digits"))
        }
        Value::Number(number) => Ok(number.to_string()),
        _ => Err(is_not(cell, "a number").help("write it without a unit, a percent sign or zeros in front")),
    }
}

fn plain_date(cell: Cell<'_>) -> Result<String, Problem> {
    match readings(cell.text)[..] {
        [] => Err(is_not(cell, "a date such as 2027-01-31")),
        [day] => Ok(day.to_string()),
        [one, other, ..] => {
            Err(cell.place.problem(format!("`{}` could be {one} or {other}", cell.text)).help("write the year first"))
        }
    }
}

fn truth(text: &str) -> Option<bool> {
    let word = text.to_lowercase();
    [(YES, true), (NO, false)].into_iter().find(|(words, _)| words.contains(&word.as_str())).map(|(_, truth)| truth)
}
