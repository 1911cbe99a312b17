//! The names that an expression can read, and where it can read each.

use std::fmt;

use indexmap::IndexMap;
use strum::VariantNames;
use zen_expression::parser::Node;

use super::{
    Member, Mistake, Term, Type,
    compile::{Checked, Compiler, common, mistake, stored},
};
use crate::{document::closest, flow::RequestKind, lookup::Declared};

/// Something that an expression reads, such as `form.amount`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Name {
    pub root: Root,
    pub key: String,
    /// Which cell of a lookup table. That is known only as the expression runs.
    pub cell: Option<Box<Cell>>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Cell {
    pub row: String,
    pub column: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::Display, strum::EnumString, strum::VariantNames)]
#[strum(serialize_all = "snake_case")]
pub enum Root {
    Form,
    Variables,
    /// `by` and `reason`, absent until a return.
    Returned,
    Initiator,
    /// The person who is being considered for a seat.
    Approver,
    /// `submitted_at` and `kind`.
    Request,
    Tables,
    /// `key` and `rows`, in a step that has `per`.
    Group,
    /// The other cells of a row, in the rules of a column.
    Row,
    /// The form of the request that is being revoked or amended, and otherwise absent.
    Original,
}

pub type Members = IndexMap<String, Member>;

/// Where in a flow an expression stands.
#[derive(Clone, Copy)]
pub struct Site<'a> {
    /// The form is checked before any step has run.
    pub is_in_form: bool,
    pub has_approver: bool,
    pub group: Option<&'a Members>,
    pub row: Option<&'a Members>,
}

impl Site<'_> {
    pub const IN_STEP: Self = Self { is_in_form: false, has_approver: false, group: None, row: None };
    pub const IN_FORM: Self = Self { is_in_form: true, ..Self::IN_STEP };
    pub const OF_SEAT: Self = Self { has_approver: true, ..Self::IN_STEP };

    fn require(self, root: Root) -> Result<(), Mistake> {
        let (is_here, only) = match root {
            Root::Form | Root::Initiator | Root::Request | Root::Tables | Root::Original => return Ok(()),
            Root::Variables | Root::Returned => (!self.is_in_form, "in steps"),
            Root::Approver => (self.has_approver, "in `where`, `until` and `weight`"),
            Root::Group => (self.group.is_some(), "in a step that has `per`"),
            Root::Row => (self.row.is_some(), "in the rules of a table's column"),
        };
        if is_here { Ok(()) } else { Err(mistake(format!("`{root}` can be read only {only}"))) }
    }
}

impl Compiler<'_> {
    pub(super) fn read(&mut self, root: Root, key: &str) -> Checked {
        let (scope, path) = (self.scope, format!("{root}.{key}"));
        scope.site.require(root)?;
        let unknown = || mistake(format!("`{path}` is not known"));
        let among = |members: &Members, unknown: Mistake| match members.get(key) {
            Some(member) => Ok((member.ty.clone(), member.optional)),
            None => Err(unknown.suggest(key, members.keys().map(String::as_str))),
        };
        let (ty, optional) = match (root, key) {
            (Root::Form, _) => among(scope.form, mistake(format!("the form has no field `{key}`")))?,
            (Root::Original, _) => (among(scope.form, mistake(format!("the form has no field `{key}`")))?.0, true),
            (Root::Group, _) => among(scope.site.group.ok_or_else(unknown)?, unknown())?,
            (Root::Row, _) => among(scope.site.row.ok_or_else(unknown)?, unknown())?,
            (Root::Variables, _) => (scope.variables.get(key).cloned().unwrap_or(Type::Any), true),
            (Root::Returned, "by" | "reason") => (Type::TEXT, true),
            (Root::Returned, _) => return Err(unknown().suggest(key, ["by", "reason"])),
            (Root::Initiator | Root::Approver, "id" | "department") => (Type::TEXT, false),
            (Root::Initiator | Root::Approver, "roles") => (Type::list(Type::TEXT), false),
            (Root::Initiator | Root::Approver, "attributes" | "department_attributes") => (Type::Any, false),
            (Root::Initiator | Root::Approver, _) => {
                return Err(
                    unknown().suggest(key, ["id", "department", "roles", "attributes", "department_attributes"])
                );
            }
            (Root::Request, "submitted_at") => (Type::Date, false),
            (Root::Request, "kind") => {
                (Type::Text(Some(RequestKind::VARIANTS.iter().map(|&it| it.into()).collect())), false)
            }
            (Root::Request, _) => return Err(unknown().suggest(key, ["submitted_at", "kind"])),
            (Root::Tables, _) => {
                let key_column = &self.table(key)?.key;
                let help =
                    format!("write `{path}[KEY].COLUMN`, or to test for a row, `{path}[KEY].{key_column} != null`");
                return Err(mistake("a table is read one cell at a time").help(help));
            }
        };
        self.optional.extend(optional.then(|| path.clone()));
        stored(Term::Read { name: self.note(root, key), path }, ty)
    }

    /// `tables.TABLE[row][column]`.
    pub(super) fn cell(&mut self, table: &str, row: &Node<'_>, column: &Node<'_>) -> Checked {
        let declared = self.table(table)?;
        let (row, column) = (self.term(row)?, self.term(column)?);
        if !row.ty.fits(&Type::TEXT) && !row.ty.fits(&Type::Number) {
            return Err(row.unfit(&Type::TEXT, &format!("the key of `tables.{table}`")));
        }
        let mut columns = Member::all_of(&declared.columns);
        let path = format!("tables.{table}[]{}", column.text().map_or("[]".into(), |name| format!(".{name}")));
        let ty = if let Some(name) = column.text() {
            columns.entry(declared.key.clone()).or_insert(Member::built(Type::TEXT));
            let undeclared = || {
                mistake(format!("`tables` declares no column `{name}` of `{table}`"))
                    .suggest(name, columns.keys().map(String::as_str))
            };
            let member = columns.get(name).ok_or_else(undeclared)?;
            self.optional.extend(member.optional.then(|| path.clone()));
            member.ty.clone()
        } else {
            if let Type::Text(Some(choices)) = &column.ty
                && let Some(choice) = choices.iter().find(|choice| !columns.contains_key(*choice))
            {
                return Err(mistake(format!("`tables` declares no column `{choice}` of `{table}`")));
            }
            common(columns.values().map(|member| &member.ty))
        };
        let place = [row.term, column.into_type(&Type::TEXT, "the name of a column")?].into();
        stored(Term::Cell { table: self.note(Root::Tables, table), place, path }, ty)
    }

    pub(super) fn unknown_name(&self, name: &str) -> Mistake {
        let unknown = mistake(format!("`{name}` is not known"));
        if name.parse::<Root>().is_ok() {
            // Otherwise no edit could be checked against the conditions that were applied.
            mistake(format!("`{name}` must be followed by a fixed name, as in `{name}.x` or `{name}['x']`"))
        } else if self.scope.site.row.is_some_and(|row| row.contains_key(name)) {
            unknown.help(format!("did you mean `row.{name}`?"))
        } else if self.scope.form.contains_key(name) {
            unknown.help(format!("did you mean `form.{name}`?"))
        } else if self.scope.variables.contains_key(name) {
            unknown.help(format!("did you mean `variables.{name}`?"))
        } else if self.scope.tables.contains_key(name) {
            unknown.help(format!("did you mean `tables.{name}`?"))
        } else if let Some(root) = closest(name, Root::VARIANTS.iter().copied()) {
            unknown.help(format!("did you mean `{root}`?"))
        } else {
            unknown.help("names begin with `form`, `variables`, `initiator` or the like, and text goes in quotes")
        }
    }

    /// The place of a name among those that the expression reads.
    fn note(&mut self, root: Root, key: &str) -> usize {
        self.reads.iter().position(|read| read.root == root && read.key == key).unwrap_or_else(|| {
            self.reads.push(Name { root, key: key.into(), cell: None });
            self.reads.len() - 1
        })
    }
}

impl<'a> Compiler<'a> {
    fn table(&self, name: &str) -> Result<&'a Declared, Mistake> {
        let tables = self.scope.tables;
        let undeclared = || mistake(format!("`tables` declares no table `{name}`"));
        tables.get(name).ok_or_else(|| undeclared().suggest(name, tables.keys().map(String::as_str)))
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.root, self.key)?;
        self.cell.iter().try_for_each(|cell| write!(f, "[{:?}].{}", cell.row, cell.column))
    }
}
