//! A column of attributes. Its numbers are read as numbers, so that a flow can compare an amount with a person's limit.
//!
//! `20.000` is twenty thousand in Berlin and twenty in Boston. So the column is judged as a whole: a cell that only one
//! of the two could have written, such as `1,500.50`, tells how the others are meant.

use std::net::Ipv4Addr;

use rust_decimal::Decimal;
use serde_json::{Number, Value};

use crate::{
    document::Problem,
    form::{exact, number},
    sheet::{
        cell::{Cell, Kind},
        line::Line,
    },
};

/// What may stand between thousands, whichever the decimal mark.
const SPACERS: [char; 6] = [' ', '\u{a0}', '\u{202f}', '\u{2009}', '\'', '’'];
const UNITS: [char; 10] = ['$', '€', '£', '¥', '￥', '元', '万', '%', '(', ')'];
const HELP: &str = "write nothing between the thousands, and fewer or more decimals than three";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Mark {
    Point,
    Comma,
}

impl Mark {
    /// The number that `text` is, if this is its decimal mark. `007` is none.
    fn read(self, text: &str) -> Option<Decimal> {
        let (mark, other) = match self {
            Self::Point => ('.', ','),
            Self::Comma => (',', '.'),
        };
        // Accounting systems write the minus last.
        let (sign, text) =
            text.strip_prefix(['-', '−']).or(text.strip_suffix('-')).map_or(("", text), |rest| ("-", rest));
        let (whole, decimals) = text.split_once(mark).map_or((text, None), |(whole, rest)| (whole, Some(rest)));
        let whole = match whole.chars().find(|letter| *letter == other || SPACERS.contains(letter)) {
            Some(separator) => ungrouped(whole, separator)?,
            None => whole.to_owned(),
        };
        let plain = format!("{sign}{whole}{}", decimals.map(|digits| format!(".{digits}")).unwrap_or_default());
        plain.parse::<Number>().ok().and(exact(&plain))
    }
}

fn ungrouped(whole: &str, separator: char) -> Option<String> {
    let (first, rest) = whole.split_once(separator)?;
    let is_grouped = (1..=3).contains(&first.len()) && rest.split(separator).all(|group| group.len() == 3);
    let digits = whole.replace(separator, "");
    (is_grouped && digits.bytes().all(|digit| digit.is_ascii_digit())).then_some(digits)
}

/// What a cell's text is with a decimal point, and with a decimal comma.
fn readings(text: &str) -> (Option<Decimal>, Option<Decimal>) {
    if text.parse::<Ipv4Addr>().is_ok() { (None, None) } else { (Mark::Point.read(text), Mark::Comma.read(text)) }
}

#[derive(Debug)]
pub struct Attribute {
    pub name: String,
    pub column: usize,
    /// The decimal mark that the column's cells show, unless they show both.
    mark: Option<Mark>,
}

impl Attribute {
    pub fn new(name: &str, column: usize, body: &[Line]) -> Self {
        let texts = body.iter().map(|line| line.cell(column)).filter(|cell| cell.kind == Kind::Text);
        let mut shown = texts.filter_map(|cell| match readings(cell.text) {
            (Some(_), None) => Some(Mark::Point),
            (None, Some(_)) => Some(Mark::Comma),
            (Some(_), Some(_)) | (None, None) => None,
        });
        let mark = shown.next().filter(|first| shown.all(|mark| mark == *first));
        Self { name: name.to_owned(), column, mark }
    }

    pub fn value(&self, cell: Cell<'_>) -> Result<Value, Problem> {
        let Some(text) = cell.filled()? else { return Ok(Value::Null) };
        if let Ok(truth) = text.to_lowercase().parse() {
            return Ok(Value::Bool(truth));
        }
        let unclear = |how: &str| Err(cell.place.problem(format!("`{text:.60}` {how}")).help(HELP));
        match readings(text) {
            (Some(point), Some(comma)) if point != comma && cell.kind == Kind::Text => {
                let meant = self.mark.map(|mark| if mark == Mark::Point { point } else { comma });
                // Hardly anyone writes twenty as `20.000`, even in a column where someone else typed `4.5`.
                match meant.filter(|meant| meant.scale() == 0 || !text.ends_with('0')) {
                    Some(meant) => Ok(number(meant)),
                    None => {
                        unclear(&format!("can be read in two ways: {} or {}", point.normalize(), comma.normalize()))
                    }
                }
            }
            (Some(only), _) | (None, Some(only)) => Ok(number(only)),
            (None, None) if text.contains(',') && text.chars().all(is_of_a_number) => unclear("is not a number"),
            (None, None) => Ok(text.into()),
        }
    }

    /// Names text that was probably meant as a number. `$500` and `20%` stay text, because the sign is part of what
    /// they say.
    pub fn warning(&self, body: &[Line]) -> Option<String> {
        let is_number = |text: &str| readings(text) != (None, None);
        let cells = || body.iter().map(|line| line.cell(self.column)).filter(|cell| cell.is_filled());
        let has_numbers = cells().any(|cell| is_number(cell.text.replace(UNITS, "").trim()));
        let Cell { text, place, .. } = cells().find(|cell| has_numbers && !is_number(cell.text))?;
        Some(format!(
            "`{text:.60}` on line {} is text, so flows cannot compare `{}` with a number",
            place.line, self.name
        ))
    }
}

fn is_of_a_number(letter: char) -> bool {
    letter.is_ascii_digit() || ",.-".contains(letter)
}
