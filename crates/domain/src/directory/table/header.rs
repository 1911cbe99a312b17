//! Finding a table's header among the titles and notes above it, and telling a table of people from one of departments.

use std::cmp::Reverse;

use super::titles::{Field, Mapping, Table, Target, Title, attribute};
use crate::{
    document::{Place, Problem},
    sheet::line::Line,
};

/// How many lines of title and remarks may stand above the header.
pub const PREAMBLE: usize = 30;
/// Titles of a column that only counts the rows.
const COUNTERS: [&str; 4] = ["", "no", "index", "序号"];

/// A line that could be the header. Of several, the least is the best.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Fit {
    known_titles: Reverse<usize>,
    place: Place,
    width: Reverse<usize>,
}

pub fn missing() -> Problem {
    let help = "title it `id`, `Employee ID` or `工号`, or name it with `--column id=TITLE`; for departments, \
                `Department ID`, `部门编号` or `--column departments.id=TITLE`";
    Place::START.problem("no header row names a column of IDs").help(help)
}

/// A line's cells, taken for titles.
pub struct Header<'a> {
    line: &'a Line,
    /// The titles that no mapping overrules, with their columns.
    titles: Vec<(usize, Title)>,
    mapped: Vec<&'a Target>,
}

impl<'a> Header<'a> {
    pub fn new(line: &'a Line, mappings: &'a [Mapping]) -> Self {
        let (mut titles, mut mapped) = (Vec::new(), Vec::new());
        for (index, cell) in line.cells().enumerate() {
            let title = Title::new(cell.text);
            let targets: Vec<_> = mappings.iter().filter(|it| it.is_for(&title)).map(|it| &it.target).collect();
            mapped.extend(&targets);
            if targets.iter().all(|target| matches!(target, Target::Attribute(_))) {
                titles.push((index, title));
            }
        }
        Self { line, titles, mapped }
    }

    /// Nothing, unless it has a column of IDs.
    pub fn fit(&self) -> Option<Fit> {
        let tables = [Table::People, Table::Departments];
        let has_id = tables.iter().any(|table| self.maps_id(*table) || self.has(*table, Field::Id));
        let known = self.titles.iter().filter(|(_, title)| tables.iter().any(|table| table.field(title).is_some()));
        has_id.then(|| Fit {
            known_titles: Reverse(known.count() + self.mapped.len()),
            place: self.line.place(),
            width: Reverse(self.line.width()),
        })
    }

    /// Any export of people may have their departments' IDs, names and heads too, so those alone prove nothing.
    pub fn table(&self) -> Result<Table, Problem> {
        let ids = |table: Table| self.titled(table, Field::Id).filter(|(_, title)| title.bare != "id");
        if self.maps_id(Table::People) || ids(Table::People).next().is_some() {
            return Ok(Table::People);
        }
        // The mapping may be meant for another file of the import.
        if self.maps_id(Table::Departments) {
            return if self.has(Table::People, Field::Id) { Err(self.unclear()) } else { Ok(Table::Departments) };
        }
        match (self.has(Table::People, Field::Id), ids(Table::Departments).next()) {
            (true, Some(_)) => Ok(Table::People),
            (true, None) => self.with_plain_id(),
            (false, Some((id, _))) if self.is_of_departments(*id) => Ok(Table::Departments),
            (false, Some(_)) if !self.is_personal() => Err(self.unclear()),
            (false, _) => Err(missing()),
        }
    }

    fn unclear(&self) -> Problem {
        let help = "name its column of IDs, with `--column id=TITLE` for people or `--column departments.id=TITLE`";
        self.line.place().problem("the table could be of people or of departments").help(help)
    }

    fn with_plain_id(&self) -> Result<Table, Problem> {
        let has_own_name = self.has(Table::People, Field::Name);
        let is_organisation = self.has_tree() || (self.has_department_name() && !has_own_name);
        if !self.is_personal() && self.has_attributes() && !self.has(Table::Departments, Field::Parent) {
            // Both have attributes, and people may be listed with their department's head or name.
            return if self.has_tree() { Err(self.unclear()) } else { Ok(Table::People) };
        }
        if !self.is_personal() {
            return Ok(if is_organisation { Table::Departments } else { Table::People });
        }
        if self.has(Table::Departments, Field::Parent) && !self.has(Table::People, Field::Department) {
            return Err(self.unclear());
        }
        Ok(Table::People)
    }

    /// A title that we do not know may be that of people's IDs, above all if it comes before the department's.
    fn is_of_departments(&self, id: usize) -> bool {
        let is_unknown = |title: &Title| Table::Departments.field(title).is_none() && !COUNTERS.contains(&&*title.bare);
        let is_harmless = |column: usize| {
            id < column
                && (self.has_tree() || self.has_department_name() || attribute(self.line.cell(column).text).is_some())
        };
        !self.is_personal() && self.titles.iter().all(|(column, title)| !is_unknown(title) || is_harmless(*column))
    }

    /// Whether it has a column that departments do not have. They may have a status.
    fn is_personal(&self) -> bool {
        let only_people_have = |title: &Title| {
            let field = Table::People.field(title).filter(|_| Table::Departments.field(title).is_none());
            field.is_some_and(|field| field != Field::Alias && !Field::STATUSES.contains(&field))
        };
        let is_mapped_so = |target: &&Target| matches!(target, Target::Field(Table::People, _));
        self.titles.iter().any(|(_, title)| only_people_have(title)) || self.mapped.iter().any(is_mapped_so)
    }

    fn has_attributes(&self) -> bool {
        self.line.cells().any(|cell| attribute(cell.text).is_some())
            || self.mapped.iter().any(|target| matches!(target, Target::Attribute(_)))
    }

    fn has_tree(&self) -> bool {
        self.has(Table::Departments, Field::Head)
            || self.has(Table::Departments, Field::Parent)
            || self.mapped.iter().any(|target| matches!(target, Target::Field(Table::Departments, _)))
    }

    fn has_department_name(&self) -> bool {
        self.titled(Table::Departments, Field::Name).any(|(_, title)| Table::People.field(title).is_none())
    }

    fn maps_id(&self, table: Table) -> bool {
        self.mapped.contains(&&Target::Field(table, Field::Id))
    }

    fn has(&self, table: Table, field: Field) -> bool {
        self.titled(table, field).next().is_some()
    }

    fn titled(&self, table: Table, field: Field) -> impl Iterator<Item = &(usize, Title)> {
        self.titles.iter().filter(move |(_, title)| table.field(title) == Some(field))
    }
}
