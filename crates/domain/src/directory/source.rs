//! The first half of an import: turning the bytes of its files into rows. It needs no directory, so the gateway does it
//! before it takes the tenant's turn. [`super::import`] then decides what the rows change.

use std::{borrow::Cow, collections::HashMap, str::FromStr};

pub use super::table::Mapping;
use super::{
    attributes::{AttributeColumn, AttributeName},
    file::{Rows, none_of},
    import::Rejected,
    references::Alias,
    room::Room,
    table,
};
use crate::{
    catalog::Catalog,
    document::{Place, Problem, Problems, closest},
    ids::CalendarId,
};

/// How a text file's bytes are read, unless it starts with a byte-order mark.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Encoding(&'static encoding_rs::Encoding);

impl Default for Encoding {
    fn default() -> Self {
        Self(encoding_rs::UTF_8)
    }
}

impl FromStr for Encoding {
    type Err = String;

    fn from_str(label: &str) -> Result<Self, String> {
        let known = encoding_rs::Encoding::for_label_no_replacement(label.as_bytes());
        known.map(Self).ok_or_else(|| {
            format!(
                "`{label:.60}` is not an encoding, such as `gbk`, `big5`, `shift_jis`, `windows-1252` or `utf-16le`"
            )
        })
    }
}

impl Encoding {
    pub fn decode(self, bytes: &[u8]) -> Result<Cow<'_, str>, Problem> {
        let (text, used, is_malformed) = self.0.decode(bytes);
        let (offender, message) = if is_malformed {
            (char::REPLACEMENT_CHARACTER, format!("the file is not {} text", used.name()))
        } else {
            ('\0', "a NUL character".to_owned())
        };
        let Some(line) = text.lines().position(|line| line.contains(offender)) else { return Ok(text) };
        let help = "save it as UTF-8, or name its encoding, as in `--encoding gbk`; over HTTP, `?encoding=gbk`";
        Err(Place { line: line + 1, column: 1 }.problem(message).help(help))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Csv,
    Xlsx,
    /// JSON is YAML too.
    Yaml,
}

impl Format {
    /// By a file's name. Whatever has no other ending that we know is taken for CSV.
    pub fn of(name: &str) -> Result<Self, Problem> {
        let extension = name.rsplit('.').next().unwrap_or_default().to_lowercase();
        match extension.as_str() {
            "yaml" | "yml" | "json" => Ok(Self::Yaml),
            "xlsx" | "xlsm" => Ok(Self::Xlsx),
            "xls" | "xlsb" | "ods" | "numbers" | "et" => {
                Err(Place::START.problem(format!("`.{extension}` files are not read")).help("save it as .xlsx or CSV"))
            }
            _ => Ok(Self::Csv),
        }
    }
}

/// A file as it arrives. Its name gives its [`Format`].
#[derive(Clone, Debug)]
pub struct File {
    pub name: String,
    pub bytes: Vec<u8>,
    pub encoding: Encoding,
}

/// A file that has been read.
#[derive(Debug, Default)]
pub struct Source {
    pub name: String,
    pub rows: Rows,
    /// What was left out or chosen, for whoever imports to check.
    pub warnings: Vec<String>,
    pub(super) aliases: Vec<Alias>,
    /// Empty unless the file is a table. Its rows have these as they were written, until their types are known.
    pub(super) attribute_columns: HashMap<AttributeName, AttributeColumn>,
    /// The mappings whose titles the file has.
    pub(super) mapped: Vec<Mapping>,
}

impl Source {
    /// Reads the files of one import. A mapping holds for each table that has its title.
    pub fn read_all(files: Vec<File>, mappings: &[Mapping]) -> Result<Vec<Self>, Rejected> {
        let mut room = Room::default();
        let read = |file: File| {
            let name = file.name.clone();
            match Self::read(file, mappings, &mut room) {
                Ok(source) => Ok(Self { name, ..source }),
                Err(problems) => Err(Rejected::File { name, problems }),
            }
        };
        let sources: Vec<_> = files.into_iter().map(read).collect::<Result<_, _>>()?;
        // After a slip in a title, the column that it was meant to replace would be read.
        match mappings.iter().find(|mapping| !sources.iter().any(|source| source.mapped.contains(mapping))) {
            Some(mapping) => Err(Rejected::NoSuchColumn(mapping.title.clone())),
            None => Ok(sources),
        }
    }

    fn read(File { name, bytes, encoding }: File, mappings: &[Mapping], room: &mut Room) -> Result<Self, Problems> {
        match Format::of(&name)? {
            Format::Csv => {
                let text = table::normalised(&encoding.decode(&bytes)?)?;
                drop(bytes);
                table::read_csv(text, mappings, room)
            }
            Format::Xlsx => table::read_workbook(bytes, mappings, room),
            Format::Yaml => Ok(Self { rows: Rows::parse_within(&encoding.decode(&bytes)?, room)?, ..Self::default() }),
        }
    }

    /// A calendar that is not there would leave its people's deadlines running through their nights and holidays.
    pub fn check_calendars(&self, catalog: &Catalog) -> Result<(), Rejected> {
        let people = self.rows.users().iter().map(|row| (row.place, &row.calendar));
        let named = people.chain(self.rows.departments().iter().map(|row| (row.place, &row.calendar)));
        let unpublished = |(place, id): (Place, &CalendarId)| {
            let help = match closest(id, catalog.calendars().map(|calendar| calendar.id().as_str())) {
                Some(known) => format!("did you mean `{known}`?"),
                None => "publish it first, with `huiqian calendar publish`".to_owned(),
            };
            place.problem(format!("the calendar `{id}` has not been published")).help(help)
        };
        let named = named.filter_map(|(place, calendar)| Some((place, calendar.given()?)));
        none_of(named.filter(|(_, id)| catalog.calendar(id).is_none()).map(unpublished))
            .map_err(|problems| self.rejected(problems))
    }

    pub(super) fn rejected(&self, problems: impl Into<Problems>) -> Rejected {
        Rejected::File { name: self.name.clone(), problems: problems.into() }
    }
}
