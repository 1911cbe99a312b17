//! What is known of a value when a flow is published.

use std::{fmt, rc::Rc};

use indexmap::IndexMap;

use crate::form::{Field, FieldType, Form};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Type {
    /// Known only at run time.
    Any,
    Boolean,
    Number,
    /// With the values that it can have, if they are known.
    Text(Option<Rc<[String]>>),
    Date,
    List(Rc<Self>),
    Record(Rc<IndexMap<String, Member>>),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Member {
    pub ty: Type,
    pub optional: bool,
}

impl Member {
    pub fn all_of(form: &Form) -> IndexMap<String, Self> {
        let member = |field: &Field| Self { ty: Type::of(field), optional: field.is_optional() };
        form.fields.iter().map(|(name, field)| (name.clone(), member(field))).collect()
    }

    /// A member of an object that an expression builds. Objects within it are forgotten: they could double at each level.
    pub fn built(ty: Type) -> Self {
        Self { ty: if ty.holds_records() { Type::Any } else { ty }, optional: false }
    }
}

impl Type {
    pub const TEXT: Self = Self::Text(None);

    /// Little is kept of lists within lists, or each `compute` could wrap the last one's type without end.
    pub fn list(item: Self) -> Self {
        let too_deep = matches!(&item, Self::List(inner) if matches!(**inner, Self::List(_)));
        Self::List(if too_deep { Self::Any } else { item }.into())
    }

    pub fn of(field: &Field) -> Self {
        let choices = || field.one_of.iter().filter_map(|choice| Some(choice.as_str()?.to_owned())).collect();
        let text = || Self::Text((!field.one_of.is_empty()).then(choices));
        let row = || Self::Record(Member::all_of(&field.columns).into());
        match field.kind {
            FieldType::Text | FieldType::User | FieldType::Department | FieldType::Request => text(),
            FieldType::Decimal | FieldType::Integer => Self::Number,
            FieldType::Boolean => Self::Boolean,
            FieldType::Date | FieldType::Datetime => Self::Date,
            FieldType::List if field.one_of.is_empty() => Self::list(Self::Any),
            FieldType::List | FieldType::Users => Self::list(text()),
            FieldType::File => row(),
            FieldType::Files | FieldType::Table => Self::list(row()),
            FieldType::Any => Self::Any,
        }
    }

    /// The field as which an admin passes a variable of this type.
    pub fn field(&self) -> Field {
        Field::new(match self {
            Self::Boolean => FieldType::Boolean,
            Self::Number => FieldType::Decimal,
            Self::Text(_) | Self::Date => FieldType::Text,
            Self::List(_) => FieldType::List,
            Self::Any | Self::Record(_) => FieldType::Any,
        })
    }

    /// The type of a value that is of either type, unless they cannot agree.
    pub fn or(&self, other: &Self) -> Option<Self> {
        match (self, other) {
            _ if self == other => Some(self.clone()),
            (Self::Any, _) | (_, Self::Any) | (Self::Record(_), Self::Record(_)) => Some(Self::Any),
            (Self::Text(_), Self::Text(_)) => Some(Self::TEXT),
            (Self::List(a), Self::List(b)) => a.or(b).map(Self::list),
            _ => None,
        }
    }

    pub fn fits(&self, other: &Self) -> bool {
        self.or(other).is_some()
    }

    /// The type of its items, if it can be a list.
    pub fn item(&self) -> Option<Self> {
        match self {
            Self::List(item) => Some((**item).clone()),
            Self::Any => Some(Self::Any),
            Self::Boolean | Self::Number | Self::Text(_) | Self::Date | Self::Record(_) => None,
        }
    }

    fn holds_records(&self) -> bool {
        matches!(self, Self::Record(_)) || matches!(self, Self::List(item) if item.holds_records())
    }

    pub fn holds_dates(&self) -> bool {
        *self == Self::Date || self.item() == Some(Self::Date)
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Any => f.write_str("any value"),
            Self::Boolean => f.write_str("true or false"),
            Self::Number => f.write_str("a number"),
            Self::Text(_) => f.write_str("text"),
            Self::Date => f.write_str("a date"),
            Self::List(item) if **item == Self::Any => f.write_str("a list"),
            Self::List(item) => write!(f, "a list (each {item})"),
            Self::Record(_) => f.write_str("an object"),
        }
    }
}
