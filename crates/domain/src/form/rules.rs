//! What a field's declaration says beyond its type: its bounds, and the expressions that fill it in, show it or
//! require it. [`super::filling`] applies them.

use std::{cmp::Ordering, sync::Arc};

use jiff::Timestamp;
use serde::{Serialize, Serializer};
use serde_json::Value;

use super::{Field, FieldType, Flaw, Form, exact};
use crate::{
    expression::{Expression, Pattern, Root},
    flow::People,
    ids::FlowKey,
    instance::Instance,
    status::InstanceStatus,
};

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Rules {
    /// A number, date or time, as the field would hold it. For a text or a list, a length.
    pub min: Option<Value>,
    pub max: Option<Value>,
    pub pattern: Option<TextPattern>,
    /// The lookup table whose keys are its choices.
    pub table: Option<String>,
    /// For every field of type `request`.
    pub request: Option<WantedRequest>,
    pub default: Option<Preset>,
    pub computed: Option<Arc<Expression>>,
    pub show_when: Option<Arc<Expression>>,
    pub required_when: Option<Arc<Expression>>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Preset {
    Value(Value),
    From(Arc<Expression>),
}

/// What another request must be, for a field to name it.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct WantedRequest {
    pub flow: Option<FlowKey>,
    pub status: Option<InstanceStatus>,
}

impl WantedRequest {
    /// Why it is not, if the request is one that may be known of.
    pub(super) fn objection(&self, named: Option<&Instance>) -> Option<String> {
        let Some(named) = named else { return Some("is not the ID of a request that its sender may read".into()) };
        let flow = self.flow.as_ref().filter(|flow| **flow != named.flow);
        let status = self.status.filter(|status| *status != named.status);
        let is_void = self.status == Some(InstanceStatus::Approved) && named.mark().is_some();
        flow.map(|flow| format!("must be a request of the flow `{flow}`"))
            .or(status.map(|status| format!("must be {status}")))
            .or(is_void.then(|| "must not be a revocation, or a request that was revoked or superseded".into()))
    }
}

#[derive(Clone, Debug)]
pub struct TextPattern {
    pub source: String,
    /// Anchored, or `\d{6}` would let anything through that has six digits somewhere.
    pub(crate) whole: Pattern,
}

impl TextPattern {
    pub(super) fn parse(source: &str) -> Result<Self, String> {
        // By itself first, or `a)|(b` would slip out of the anchors.
        Pattern::parse(source)?;
        Ok(Self { source: source.into(), whole: Pattern::parse(&format!(r"\A(?:{source})\z"))? })
    }
}

impl PartialEq for TextPattern {
    fn eq(&self, other: &Self) -> bool {
        self.source == other.source
    }
}

impl Serialize for TextPattern {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.source.serialize(serializer)
    }
}

impl Rules {
    /// The expressions whose result may become the field's value.
    pub fn formulas(&self) -> impl Iterator<Item = &Expression> {
        let default = if let Some(Preset::From(default)) = &self.default { Some(&**default) } else { None };
        self.computed.as_deref().into_iter().chain(default)
    }

    pub fn conditions(&self) -> impl Iterator<Item = &Expression> {
        self.show_when.as_deref().into_iter().chain(self.required_when.as_deref())
    }

    pub fn limits_values(&self) -> bool {
        self.min.is_some() || self.max.is_some() || self.pattern.is_some() || self.table.is_some()
    }
}

impl Field {
    pub(crate) fn has_rules(&self) -> bool {
        self.rules != Rules::default() || !self.columns.ruled.is_empty()
    }

    /// Itself, its columns, and theirs.
    pub fn with_columns(&self) -> Vec<&Self> {
        [self].into_iter().chain(self.columns.fields.values().flat_map(Self::with_columns)).collect()
    }

    /// The fields that its value depends on, or under [`Root::Row`] the cells of its row.
    pub(crate) fn sources(&self, root: Root) -> Vec<&str> {
        let fields = if root == Root::Row { vec![self] } else { self.with_columns() };
        let deciding = fields.into_iter().flat_map(|it| it.rules.formulas().chain(it.rules.show_when.as_deref()));
        deciding.flat_map(|expression| expression.keys(root)).collect()
    }

    /// Whether `min` and `max` are of its length.
    pub fn is_bounded_by_length(&self) -> bool {
        matches!(self.kind, FieldType::Text | FieldType::Users | FieldType::Files | FieldType::List | FieldType::Table)
    }

    /// Why a value is not within `min` and `max`.
    pub(super) fn out_of_bounds(&self, value: &Value) -> Option<(Flaw, String)> {
        let sides = [
            (&self.rules.min, Ordering::Less, Flaw::BelowMin, ("at least", "no earlier than")),
            (&self.rules.max, Ordering::Greater, Flaw::AboveMax, ("at most", "no later than")),
        ];
        sides.into_iter().find_map(|(bound, beyond, flaw, (amount, time))| {
            let bound = bound.as_ref().filter(|bound| self.compare(value, bound) == Some(beyond))?;
            let cause = match (self.kind, bound.as_str()) {
                (_, Some(bound)) => format!("must be {time} {bound}"),
                (FieldType::Text, None) => format!("must have {amount} {bound} characters"),
                (_, None) if self.is_bounded_by_length() => format!("must have {amount} {bound} items"),
                (_, None) => format!("must be {amount} {bound}"),
            };
            Some((flaw, cause))
        })
    }

    /// How one of its values stands to a bound.
    pub(super) fn compare(&self, value: &Value, bound: &Value) -> Option<Ordering> {
        let length = |length: usize| Some((length as u64).cmp(&bound.as_u64()?));
        let time = |value: &Value| value.as_str()?.parse::<Timestamp>().ok();
        match value {
            Value::Array(items) => length(items.len()),
            Value::String(text) if self.kind == FieldType::Text => length(text.chars().count()),
            Value::String(date) if self.kind == FieldType::Date => Some(date.as_str().cmp(bound.as_str()?)),
            Value::String(_) => Some(time(value)?.cmp(&time(bound)?)),
            Value::Number(number) => Some(exact(number.as_str())?.cmp(&exact(bound.as_number()?.as_str())?)),
            Value::Null | Value::Bool(_) | Value::Object(_) => None,
        }
    }
}

impl Form {
    /// The fields that have rules, or columns that do, each after those that its value depends on.
    pub fn ruled(&self) -> impl Iterator<Item = (&str, &Field)> {
        self.ruled.iter().filter_map(|index| self.fields.get_index(*index)).map(|(name, field)| (name.as_str(), field))
    }

    /// The fields that have `visible_to`.
    pub fn restricted(&self) -> impl Iterator<Item = (&str, &[People])> {
        self.fields.iter().filter_map(|(name, field)| Some((name.as_str(), field.visible_to.as_deref()?)))
    }
}
