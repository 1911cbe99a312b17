//! Whether flows can read a table. To an expression, a cell that cannot be read would look empty, and `??` would put a
//! default in its place. So every cell is checked whenever a table and a flow first meet, whichever is published second.

use std::{collections::HashMap, sync::Arc};

use serde_json::Value;

use super::{Column, Declared, Table};
use crate::{
    directory::{Directory, file::none_of},
    document::{Problem, Problems},
    form::{Field, FieldType},
    ids::{FlowKey, FlowVersion},
    sheet::line::Line,
};

/// One way in which a table is read, with the latest flow to declare it so.
#[derive(Clone, Debug)]
pub struct Reader {
    pub flow: FlowKey,
    pub version: FlowVersion,
    pub declared: Arc<Declared>,
}

impl Table {
    /// Gives the problems of the first of the `readers` that has any.
    pub fn check_for(&self, readers: &[Reader], directory: &Directory) -> Result<(), Problems> {
        readers.iter().rev().try_for_each(|Reader { flow, version, declared }| {
            self.check(declared, directory).map_err(|Problems(problems)| {
                let explained = |problem: Problem| Problem {
                    message: format!(
                        "{}, so version {version} of the flow `{flow}` could not read it",
                        problem.message
                    ),
                    ..problem
                };
                Problems(problems.into_iter().map(explained).collect())
            })
        })
    }

    pub fn check(&self, declared: &Declared, directory: &Directory) -> Result<(), Problems> {
        let find = |name: &str| {
            let missing = || self.header.problem(format!("the table has no column `{name}`"));
            self.column(name).ok_or_else(|| missing().suggest(name, self.titles()))
        };
        none_of(declared.columns.names().chain([declared.key.as_str()]).filter_map(|name| find(name).err()))?;
        let keys = find(&declared.key)?;
        let columns = declared.columns.fields.iter().map(|(name, field)| Ok((find(name)?, field)));
        let columns = columns.collect::<Result<Vec<_>, Problem>>()?;
        let mut lines = HashMap::new();
        let mut check_row = |row| {
            let key = keys.key_of(row)?.ok_or_else(|| keys.is_empty_in(row))?;
            if let Some(earlier) = lines.insert(key, row.number) {
                return Err(keys.of(row).place.problem(format!("`{key}` is on line {earlier} too")));
            }
            columns.iter().try_for_each(|(column, field)| self.check_cell(column, row, field, directory))
        };
        none_of(self.rows.iter().filter_map(|row| check_row(row).err()))
    }

    fn check_cell(&self, column: &Column, row: &Line, field: &Field, directory: &Directory) -> Result<(), Problem> {
        let stranger =
            |id: &str, what: &str| Err(column.of(row).place.problem(format!("`{id}` is not the ID of {what}")));
        match (self.value(column, row, field.kind)?, field.kind) {
            (None, _) if field.required => Err(column.is_empty_in(row)),
            (Some(Value::String(id)), FieldType::User) if directory.user(&id).is_none() => {
                stranger(&id, "anyone in the directory")
            }
            (Some(Value::String(id)), FieldType::Department) if directory.department(&id).is_none() => {
                stranger(&id, "a department")
            }
            _ => Ok(()),
        }
    }

    /// In words, the rows of an `earlier` version that this one lacks. A file that was filtered looks like that, and so
    /// does one in which a spreadsheet has made `7` of `007`.
    pub fn lost_rows(&self, earlier: &Self, declared: &Declared) -> Option<String> {
        let rows = self.rows_by_key(self.column(&declared.key)?);
        let mut lost = earlier.keys(declared).filter(|key| !rows.contains_key(*key));
        let first = lost.next()?;
        Some(match lost.count() {
            0 => format!("the row `{first}` is gone, and requests that read it will fail"),
            more => format!("the row `{first}` and {more} more are gone, and requests that read them will fail"),
        })
    }
}

impl Column {
    fn is_empty_in(&self, row: &Line) -> Problem {
        self.of(row).place.problem(format!("`{:.60}` is empty", self.title))
    }
}
