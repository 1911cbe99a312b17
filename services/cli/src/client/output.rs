//! Tables for people and JSON for scripts. Whatever users wrote reaches a terminal as text alone.

use std::{
    fmt::{self, Display},
    io::{self, IsTerminal},
};

use anyhow::{Result, ensure};
use huiqian_domain::{attachment::Attachment, document::inert};
use jiff::{Timestamp, tz::TimeZone};
use serde::Serialize;
use serde_json::Value;
use unicode_width::UnicodeWidthStr;

use crate::flow::{Output, print};

#[derive(Clone, Copy, clap::Args)]
pub struct Format {
    /// How to print the result
    #[arg(short, long, value_enum, default_value_t = Output::Text, value_name = "FORMAT", help_heading = None)]
    output: Output,
}

impl Format {
    pub fn is_json(self) -> bool {
        self.output == Output::Json
    }

    pub fn show<T: Display>(self, data: &impl Serialize, for_people: impl FnOnce() -> T) -> Result<()> {
        Ok(if self.is_json() { print(escaped(&serde_json::to_string_pretty(data)?)) } else { print(for_people()) }?)
    }

    /// One item of a stream, which in JSON is one line.
    pub fn stream(self, data: &impl Serialize, for_people: impl FnOnce() -> String) -> Result<()> {
        let text = if self.is_json() { escaped(&serde_json::to_string(data)?) } else { line(for_people().trim_end()) };
        // Unlike `print`, this must fail once the reader has gone, or a stream would be followed for ever.
        Ok(io::Write::write_all(&mut io::stdout(), text.as_bytes())?)
    }
}

/// JSON need not escape the controls past ASCII, but terminals obey them.
fn escaped(json: &str) -> String {
    let mut text = String::with_capacity(json.len() + 1);
    for letter in json.chars() {
        let is_plain = letter < '\u{7f}' || inert(letter.encode_utf8(&mut [0; 4])).starts_with(letter);
        if is_plain { text.push(letter) } else { text += &format!("\\u{:04x}", u32::from(letter)) }
    }
    text + "\n"
}

pub fn line(text: impl Display) -> String {
    inert(&text.to_string()) + "\n"
}

/// What is not the command's data goes to stderr.
pub fn note(text: impl Display) {
    eprint!("{}", line(text));
}

/// Whether someone is at a terminal.
pub fn can_ask() -> bool {
    io::stdin().is_terminal() && io::stderr().is_terminal()
}

pub fn require_yes(question: &str) -> Result<()> {
    eprint!("{question} [y/N] ");
    let answer = io::stdin().lines().next().transpose()?.unwrap_or_default();
    ensure!(matches!(answer.trim().to_lowercase().as_str(), "y" | "yes"), "nothing was sent");
    Ok(())
}

/// One word of a command that we suggest, safe to paste into a shell.
pub fn quoted(word: &str) -> String {
    let is_plain = word.chars().all(|letter| letter.is_alphanumeric() || "-_.@/:".contains(letter));
    // Inside single quotes fish reads a backslash, and other shells do not. Outside, they agree.
    if is_plain {
        word.to_owned()
    } else {
        format!("'{}'", word.replace('\\', "\0").replace('\'', r"'\''").replace('\0', r"'\\'"))
    }
}

/// In this machine's time zone.
pub fn local(time: Timestamp) -> String {
    time.to_zoned_datetime(TimeZone::system()).strftime("%F %R").to_string()
}

/// Text without its quotes, and anything else as JSON.
pub fn plain(value: &Value) -> String {
    let items = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
    let files =
        items.iter().map(|item| Attachment::of(item).map(|it| format!("{} (SHA-256 {:.8}…)", it.name, it.sha256)));
    match files.collect::<Option<Vec<_>>>() {
        Some(files) if !files.is_empty() => joined(files),
        Some(_) | None => value.as_str().map_or_else(|| value.to_string(), str::to_owned),
    }
}

pub fn joined(items: impl IntoIterator<Item = impl ToString>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}

/// At most `columns` wide on a terminal.
pub fn clipped(text: &str, columns: usize) -> String {
    if text.width() <= columns {
        return text.to_owned();
    }
    let ends = text.char_indices().map(|(end, _)| end).take(4 * columns);
    format!("{}…", &text[..ends.take_while(|end| text[..*end].width() < columns).last().unwrap_or(0)])
}

/// Columns that line up, whatever the script. One with nothing below its title is left out.
pub struct Table {
    titles: Option<Vec<String>>,
    /// All of one width.
    rows: Vec<Vec<String>>,
}

impl Table {
    pub fn new<const N: usize>(titles: [&str; N], rows: impl IntoIterator<Item = [String; N]>) -> Self {
        Self { titles: Some(titles.map(String::from).into()), ..Self::untitled(rows) }
    }

    pub fn untitled<const N: usize>(rows: impl IntoIterator<Item = [String; N]>) -> Self {
        Self { titles: None, rows: rows.into_iter().map(|row| row.map(|cell| inert(&cell)).into()).collect() }
    }

    pub fn of_any_width(titles: &[String], rows: &[Vec<String>]) -> Self {
        let shown =
            |row: &[String]| (0..titles.len()).map(|at| inert(row.get(at).map_or("", String::as_str))).collect();
        Self { titles: Some(shown(titles)), rows: rows.iter().map(|row| shown(row)).collect() }
    }
}

impl Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let all = || self.titles.iter().filter(|_| !self.rows.is_empty()).chain(&self.rows);
        let used = (0..self.rows.first().map_or(0, Vec::len))
            .filter(|&column| self.rows.iter().any(|row| !row[column].is_empty()));
        let widths: Vec<_> =
            used.map(|column| (column, all().map(|row| row[column].width()).max().unwrap_or(0))).collect();
        all().try_for_each(|row| {
            let cells = widths
                .iter()
                .map(|&(column, width)| row[column].clone() + &" ".repeat(width + 2 - row[column].width()));
            writeln!(f, "{}", cells.collect::<String>().trim_end())
        })
    }
}
