//! One line of a table as a person or a department, once the columns are chosen.

use jiff::tz::TimeZone;
use serde_json::Value;

use super::{
    columns::Columns,
    status,
    titles::{Field, key},
};
use crate::{
    calendar,
    directory::{
        away::{When, WrittenAway},
        file::{Column, DepartmentRow, UserRow},
        references::Alias,
    },
    document::Problem,
    fields::{Fields, Object},
    ids::UserId,
    sheet::{
        cell::{Cell, Kind},
        line::Line,
    },
};

const TOTALS: [&str; 6] = ["total", "totals", "sum", "合计", "总计", "小计"];

#[derive(Clone, Copy)]
pub struct Row<'a> {
    pub columns: &'a Columns<'a>,
    pub line: &'a Line,
}

impl<'a> Row<'a> {
    pub fn user(self) -> Result<UserRow, Problem> {
        self.check_class()?;
        Ok(UserRow {
            id: self.person()?,
            name: self.name()?,
            email: self.column(Field::Email, Cell::words)?,
            locale: self.column(Field::Locale, Cell::words)?,
            manager: self.column(Field::Manager, Cell::reference)?,
            department: self.column(Field::Department, Cell::reference)?,
            calendar: self.column(Field::Calendar, Cell::id)?,
            time_zone: self.column(Field::TimeZone, time_zone)?,
            roles: self.column(Field::Roles, Cell::ids)?,
            permissions: self.column(Field::Permissions, Cell::permissions)?,
            active: self.active()?,
            attributes: self.attributes()?,
            away: self.column(Field::AwayTo, |stand_in| self.away(stand_in))?,
        })
    }

    pub fn department(self) -> Result<DepartmentRow, Problem> {
        Ok(DepartmentRow {
            id: self.id()?,
            name: self.column(Field::Name, Cell::words)?,
            head: self.column(Field::Head, Cell::reference)?,
            parent: self.column(Field::Parent, Cell::reference)?,
            calendar: self.column(Field::Calendar, Cell::id)?,
            time_zone: self.column(Field::TimeZone, time_zone)?,
            attributes: self.attributes()?,
        })
    }

    pub fn aliases(self, of: &UserId) -> impl Iterator<Item = Alias> {
        self.columns.of(Field::Alias).filter_map(move |index| {
            let cell = self.line.cell(index);
            // A cell that cannot be read names nobody, and is not stored, so it does no harm.
            let text: String = cell.reference().ok()??;
            Some(Alias { place: cell.place, text, of: of.clone() })
        })
    }

    fn id<T: From<&'a str>>(self) -> Result<T, Problem> {
        let id: &str = self.optional(Field::Id, Cell::id)?.ok_or_else(|| self.no_id())?;
        if TOTALS.contains(&id.trim_end_matches([':', '：']).to_lowercase().as_str()) {
            return Err(self.remark(id));
        }
        Ok(id.into())
    }

    fn no_id(self) -> Problem {
        let title = self.columns.of(Field::Id).next().map_or("", |index| self.columns.title(index));
        let help = format!("fill in `{title}`, or read IDs from another column with `--column id=TITLE`");
        self.line.place().problem("the row has no ID").help(help)
    }

    fn person(self) -> Result<UserId, Problem> {
        let id: UserId = self.id()?;
        // A heading, a note, or a row with another separator would otherwise join the company.
        let stands_alone = self.line.width() == 1 && self.columns.header.width() > 2;
        if stands_alone || id.contains([' ', '：', ';', '|']) || id.starts_with('#') {
            Err(self.remark(&id))
        } else {
            Ok(id)
        }
    }

    fn remark(self, id: &str) -> Problem {
        self.line.place().problem(format!("`{id}` looks like a note or a total, not an ID")).help("remove the row")
    }

    fn check_class(self) -> Result<(), Problem> {
        let Some(class) = self.cell(Field::ObjectClass).filter(|cell| cell.is_filled()) else { return Ok(()) };
        // Some tools list the classes above it too, and a computer is a kind of user.
        let name = key(class.text);
        if (name.contains("user") || name.contains("inetorgperson")) && !name.contains("computer") {
            return Ok(());
        }
        Err(class.place.problem(format!("a `{:.60}` is not a person", class.text)).help("export only users"))
    }

    fn name(self) -> Result<Column<Option<String>>, Problem> {
        let first = self.column(Field::FirstName, Cell::words)?;
        match (self.column(Field::Name, Cell::words)?, first, self.column(Field::LastName, Cell::words)?) {
            (Column::Keep | Column::Set(None), Column::Set(first), Column::Set(last)) => {
                Ok(Column::Set(first.into_iter().chain(last).reduce(|first, last| format!("{first} {last}"))))
            }
            (name, _, _) => Ok(name),
        }
    }

    /// Someone who is employed but whose account is suspended, or the other way round, is inactive.
    fn active(self) -> Result<Column<bool>, Problem> {
        let mut active = Column::Keep;
        for field in Field::STATUSES {
            for index in self.columns.of(field) {
                if let Some(says) = status::is_active(self.line.cell(index), field, self.columns.title(index))? {
                    active = Column::Set(says && active != Column::Set(false));
                }
            }
        }
        Ok(active)
    }

    fn attributes(self) -> Result<Option<Fields>, Problem> {
        if self.columns.attributes.is_empty() {
            return Ok(None);
        }
        let cells =
            self.columns.attributes.iter().map(|it| Ok((it.name.clone(), as_written(self.line.cell(it.column))?)));
        Ok(Some(cells.collect::<Result<Object, Problem>>()?.into()))
    }

    fn away(self, stand_in: Cell<'a>) -> Result<Option<WrittenAway>, Problem> {
        let from = self.optional(Field::AwayFrom, when)?;
        let until = self.optional(Field::AwayUntil, when)?;
        match stand_in.reference()? {
            None if from.or(until).is_some() => Err(stand_in.place.problem("the absence has dates but no stand-in")),
            to => Ok(to.map(|to| WrittenAway { to, from, until })),
        }
    }

    /// The best of the field's cells that has a value, so that an empty one hides none.
    fn cell(self, field: Field) -> Option<Cell<'a>> {
        let cells = || self.columns.of(field).map(|index| self.line.cell(index));
        cells().find(|cell| cell.is_filled()).or_else(|| cells().next())
    }

    fn column<T>(self, field: Field, read: impl FnOnce(Cell<'a>) -> Result<T, Problem>) -> Result<Column<T>, Problem> {
        self.cell(field).map_or(Ok(Column::Keep), |cell| read(cell).map(Column::Set))
    }

    fn optional<T>(
        self,
        field: Field,
        read: impl FnOnce(Cell<'a>) -> Result<Option<T>, Problem>,
    ) -> Result<Option<T>, Problem> {
        self.cell(field).map_or(Ok(None), read)
    }
}

/// Whether `1001` is a number depends on its attribute's type, which only the directory knows.
fn as_written(cell: Cell<'_>) -> Result<Value, Problem> {
    let Some(text) = cell.filled()? else { return Ok(Value::Null) };
    Ok(text.parse().ok().filter(|_| cell.kind == Kind::Number).map_or_else(|| text.into(), Value::Number))
}

fn when(cell: Cell<'_>) -> Result<Option<When>, Problem> {
    cell.filled()?.map(|text| text.parse().map_err(|cause: String| cell.place.problem(cause))).transpose()
}

fn time_zone(cell: Cell<'_>) -> Result<Option<TimeZone>, Problem> {
    // Some exports have the names that Windows uses.
    let or_ignore = |problem: Problem| match problem.help {
        Some(_) => problem,
        None => problem.help("write it so, or leave the column out with `--column ignore=TITLE`"),
    };
    cell.filled()?.map(|name| calendar::zone(cell.place, name).map_err(or_ignore)).transpose()
}
