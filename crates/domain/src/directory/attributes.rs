//! The types of attributes, and what a value means under each. [`super::typing`] decides which attribute has which.

use std::fmt;

use compact_str::CompactString;
use jiff::civil::Date;
use serde_json::Value;

use super::{Directory, away, file::Rows};
use crate::{
    document::{At, Place, Problem, keywords},
    fields::Fields,
    sheet::{
        attribute::Attribute,
        cell::{Cell, Kind},
    },
};

keywords! {
    pub enum AttributeType {
        Text,
        Decimal,
        Boolean,
        Date,
        User,
        Department,
        /// A list or a map.
        Json,
    }
}

/// Whose attribute it is. Each is called by the key under which a directory file declares theirs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, strum::Display, strum::EnumString)]
pub enum Owner {
    #[strum(serialize = "attributes")]
    Person,
    #[strum(serialize = "department_attributes")]
    Department,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct AttributeName {
    pub owner: Owner,
    pub name: CompactString,
}

impl Owner {
    pub fn attribute(self, name: &str) -> AttributeName {
        AttributeName { owner: self, name: name.into() }
    }
}

impl fmt::Display for AttributeName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.owner, self.name)
    }
}

impl AttributeType {
    /// That of a value as it stands.
    pub(super) fn of(value: &Value) -> Option<Self> {
        Some(match value {
            Value::Null => return None,
            Value::Bool(_) => Self::Boolean,
            Value::Number(_) => Self::Decimal,
            Value::String(text) if text.parse::<Date>().is_ok_and(|day| day.to_string() == *text) => Self::Date,
            Value::String(_) => Self::Text,
            Value::Array(_) | Value::Object(_) => Self::Json,
        })
    }

    /// The type under which values of both stay as they are, if there is one.
    pub(super) fn with(self, other: Self) -> Option<Self> {
        let is_text = |kind| matches!(kind, Self::Text | Self::Date);
        if self == other { Some(self) } else { (is_text(self) && is_text(other)).then_some(Self::Text) }
    }

    fn expected(self) -> &'static str {
        match self {
            Self::Text => "text",
            Self::Decimal => "a number",
            Self::Boolean => "true or false",
            Self::Date => "a date",
            Self::User => "a person",
            Self::Department => "a department",
            Self::Json => "a list or a map",
        }
    }
}

/// What is kept of a table's column until its type is known.
#[derive(Debug)]
pub(super) struct AttributeColumn {
    /// Knows how the column writes its numbers.
    pub reader: Attribute,
    /// For the admin, should the column be taken for text.
    pub warning: Option<String>,
}

/// A value that has yet to be read as its attribute's type.
pub(super) struct Written<'a> {
    pub name: &'a AttributeName,
    pub value: &'a Value,
    /// That of its row.
    pub place: Place,
    /// If it comes from a table.
    pub column: Option<&'a AttributeColumn>,
}

impl Written<'_> {
    /// What it would be if nothing else were known.
    pub fn looks_like(&self) -> Option<AttributeType> {
        self.by_itself().map_or(Some(AttributeType::Decimal), |value| AttributeType::of(&value))
    }

    /// Fails for a number that cannot be made out.
    pub fn by_itself(&self) -> Result<Value, Problem> {
        match (self.value, self.column) {
            (Value::String(text), Some(column)) => column.reader.value(self.cell(text)),
            _ => Ok(self.value.clone()),
        }
    }

    pub fn read_as(&self, kind: AttributeType) -> Result<Value, Problem> {
        let text = match (self.value, kind) {
            (Value::Null, _)
            | (Value::Number(_), AttributeType::Decimal)
            | (Value::Array(_) | Value::Object(_), AttributeType::Json) => return Ok(self.value.clone()),
            (Value::String(text), _) => text.clone(),
            (Value::Bool(_) | Value::Number(_), _) => self.value.to_string(),
            (Value::Array(_) | Value::Object(_), _) => return Err(self.misfit(&self.value.to_string(), kind)),
        };
        let cell = self.cell(&text);
        let value = match kind {
            AttributeType::Text => Some(text.as_str().into()),
            AttributeType::Decimal => Some(self.number(cell)?).filter(Value::is_number),
            AttributeType::Boolean => truth(&text).map(Value::Bool),
            AttributeType::Date => {
                away::day(&text).map_err(|cause| cell.place.problem(cause))?.map(|day| day.to_string().into())
            }
            AttributeType::User | AttributeType::Department => cell.reference()?,
            AttributeType::Json => None,
        };
        value.ok_or_else(|| self.misfit(&text, kind))
    }

    /// Text from outside a table has no column to show whether `20.000` is twenty.
    fn number(&self, cell: Cell<'_>) -> Result<Value, Problem> {
        match self.column {
            Some(column) => column.reader.value(cell),
            None => Attribute::new(&self.name.name, 0, &[]).value(cell),
        }
    }

    fn cell<'t>(&self, text: &'t str) -> Cell<'t> {
        let column = self.column.map_or(self.place.column, |column| column.reader.column + 1);
        Cell { place: Place { column, ..self.place }, text, kind: Kind::Text }
    }

    fn misfit(&self, text: &str, kind: AttributeType) -> Problem {
        let AttributeName { owner, name } = self.name;
        let message = format!("`{text:.60}` is not {}, and `{name}` has the type `{kind}`", kind.expected());
        let help = format!("correct it, or declare another type in a YAML file, as in `{owner}: {{{name}: text}}`");
        self.cell(text).place.problem(message).help(help)
    }
}

fn truth(text: &str) -> Option<bool> {
    match text.to_lowercase().as_str() {
        "true" | "yes" | "y" | "1" | "是" => Some(true),
        "false" | "no" | "n" | "0" | "否" => Some(false),
        _ => None,
    }
}

impl Directory {
    /// Those of one row's attributes that have this type, each with the ID in it.
    pub(super) fn named_in<Id: From<String>>(
        &self,
        owner: Owner,
        values: &Fields,
        kind: AttributeType,
    ) -> Vec<(String, Id)> {
        if !self.types.values().any(|known| *known == kind) {
            return Vec::new();
        }
        let of_kind = |(name, _): &(String, _)| self.attribute_type(&owner.attribute(name)) == Some(kind);
        let values = values.to_object().into_iter().filter(of_kind);
        values.filter_map(|(name, id)| Some((name, id.as_str()?.to_owned().into()))).collect()
    }
}

impl Rows {
    pub(super) fn declarations(&self) -> impl Iterator<Item = (AttributeName, &At<AttributeType>)> {
        let both = [(Owner::Person, &self.attributes), (Owner::Department, &self.department_attributes)];
        both.into_iter()
            .flat_map(|(owner, types)| types.iter().flatten().map(move |(name, kind)| (owner.attribute(name), kind)))
    }

    /// The attributes of each row that has any.
    pub(super) fn attribute_values(&self) -> impl Iterator<Item = (Owner, Place, &Fields)> {
        let people = self.users().iter().map(|row| (Owner::Person, row.place, &row.attributes));
        let departments = self.departments().iter().map(|row| (Owner::Department, row.place, &row.attributes));
        people.chain(departments).filter_map(|(owner, place, values)| Some((owner, place, values.as_ref()?)))
    }

    pub(super) fn attribute_values_mut(&mut self) -> impl Iterator<Item = (Owner, Place, &mut Fields)> {
        let (people, departments) = (self.users.iter_mut().flatten(), self.departments.iter_mut().flatten());
        let people = people.map(|row| (Owner::Person, row.place, &mut row.value.attributes));
        let departments = departments.map(|row| (Owner::Department, row.place, &mut row.value.attributes));
        people.chain(departments).filter_map(|(owner, place, values)| Some((owner, place, values.as_mut()?)))
    }
}
