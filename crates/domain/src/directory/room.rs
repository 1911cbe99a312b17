//! How much one import may hold. A file's size says little about that: `a` on a line of its own is a whole person, who
//! takes hundreds of bytes of memory. So rows are weighed as they are read, and reading stops at the limit.

use super::{
    file::{Column, DepartmentRow, UserRow},
    references::Alias,
};
use crate::{
    document::{At, Place, Problem},
    limits,
};

// What each counts for besides its text. An import takes about twice its weight in memory.
const ROW: usize = 512;
const LIST_ITEM: usize = 64;

const HELP: &str = "leave out the columns that you do not need, or import it in parts";

/// What is left for the rest of the import.
pub struct Room {
    weight: usize,
    cells: usize,
}

impl Default for Room {
    fn default() -> Self {
        Self { weight: limits::IMPORT_WEIGHT, cells: limits::IMPORT_CELLS }
    }
}

impl Room {
    /// Before anything is known of what the row says.
    pub fn take_row(&mut self, place: Place, cells: usize) -> Result<(), Problem> {
        let too_many = || place.problem(format!("the import has more than {} cells", limits::IMPORT_CELLS)).help(HELP);
        self.cells = self.cells.checked_sub(cells).ok_or_else(too_many)?;
        self.take(place, ROW)
    }

    pub fn take_user(&mut self, row: &At<UserRow>) -> Result<(), Problem> {
        let texts = [&row.name, &row.email, &row.locale].into_iter().filter_map(|text| Some(text.given()?.as_str()));
        let others = [
            Some(row.id.as_str()),
            row.manager.given().map(|id| id.as_str()),
            row.department.given().map(|id| id.as_str()),
            row.calendar.given().map(|id| id.as_str()),
            row.away.given().map(|away| away.to.as_str()),
            row.attributes.as_ref().map(|attributes| attributes.text()),
        ];
        let mut weight = texts.chain(others.into_iter().flatten()).map(str::len).sum();
        if let Column::Set(roles) = &row.roles {
            weight += roles.iter().map(|role| LIST_ITEM + role.len()).sum::<usize>();
        }
        if let Column::Set(permissions) = &row.permissions {
            weight += LIST_ITEM * permissions.len();
        }
        self.take(row.place, weight)
    }

    pub fn take_department(&mut self, row: &At<DepartmentRow>) -> Result<(), Problem> {
        let texts = [
            Some(row.id.as_str()),
            row.name.given().map(String::as_str),
            row.head.given().map(|id| id.as_str()),
            row.parent.given().map(|id| id.as_str()),
            row.calendar.given().map(|id| id.as_str()),
            row.attributes.as_ref().map(|attributes| attributes.text()),
        ];
        self.take(row.place, texts.into_iter().flatten().map(str::len).sum())
    }

    pub fn take_alias(&mut self, alias: &Alias) -> Result<(), Problem> {
        self.take(alias.place, LIST_ITEM + alias.text.len())
    }

    fn take(&mut self, place: Place, weight: usize) -> Result<(), Problem> {
        let too_heavy = || {
            let message = format!(
                "the import passes its limit of {} MiB, in which a row counts as {ROW} bytes more than its values",
                limits::IMPORT_WEIGHT >> 20
            );
            place.problem(message).help(HELP)
        };
        self.weight = self.weight.checked_sub(weight).ok_or_else(too_heavy)?;
        Ok(())
    }
}
