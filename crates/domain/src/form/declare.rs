//! How a flow file declares fields.

use std::borrow::Cow;

use indexmap::IndexMap;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde_json::Value;
use strum::IntoEnumIterator;

use super::{Field, FieldType, Form, Preset, Rules, WantedRequest, rules::TextPattern, value};
use crate::{
    document::{At, Content, Node, Place, Problem, Read, Record, keyword, keywords},
    flow::{Entry, Source},
    ids::FlowKey,
    record,
    status::InstanceStatus,
};

record! {
    #[derive(JsonSchema)]
    #[schemars(rename = "Field", deny_unknown_fields)]
    pub struct Declaration {
        pub r#type: At<FieldType>,
        /// What people see in place of the field's name.
        pub label: Option<String>,
        /// A line under the field.
        pub help: Option<String>,
        /// A word beside it, such as a currency.
        pub unit: Option<String>,
        /// Whether the form is refused without it.
        pub required: Option<bool>,
        /// It is required while this is true.
        pub required_when: Option<At<Source>>,
        /// Unless this is true, it is not shown and has no value.
        pub show_when: Option<At<Source>>,
        /// Used when it is absent: a value, or `{from: EXPRESSION}`.
        #[schemars(with = "Option<Value>")]
        pub default: Option<At<WrittenDefault>>,
        /// Gives its value. Nobody types it, and it follows every edit.
        pub computed: Option<At<Source>>,
        /// The least number or date, length of text, or count of items.
        #[schemars(with = "Option<Value>")]
        pub min: Option<Node>,
        /// The greatest.
        #[schemars(with = "Option<Value>")]
        pub max: Option<Node>,
        /// A regular expression that the whole text must match.
        pub pattern: Option<At<String>>,
        /// Whether approvals stay good when it changes, or only while it is `lowered`.
        pub minor: Option<At<Minor>>,
        /// Who sees it, besides the initiator, admins and auditors.
        pub visible_to: Option<Vec<At<Entry>>>,
        /// The values that it, or each item of a list, may have: a list, values with their labels, or `{table: NAME}`.
        pub one_of: Option<At<Choices>>,
        /// The flow that a `request` must be of.
        pub flow: Option<FlowKey>,
        /// The status that a `request` must have when it is named.
        #[schemars(with = "Option<String>")]
        pub status: Option<InstanceStatus>,
        /// The fields of each row of a table.
        pub columns: Option<IndexMap<String, Declaration>>,
    }
}

keywords! {
    pub enum ExtraFields {
        Refuse,
        /// Store them untouched, for forms that live elsewhere.
        Keep,
    }
}

pub enum WrittenDefault {
    Value(Node),
    From(At<Source>),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Minor {
    Always(bool),
    Lowered,
}

pub enum Choices {
    /// Each with its label.
    Listed(Vec<(Node, Option<String>)>),
    Table(String),
}

pub(super) type Declarations = IndexMap<String, Declaration>;

impl Form {
    /// All but the expressions, which need the types of the whole form. Stored flows come this way too, so a check
    /// belongs in [`super::lint`].
    pub(crate) fn declare(declared: Option<&Declarations>, keeps_extra: bool) -> Result<Self, Problem> {
        let mut fields = IndexMap::new();
        for (name, declaration) in declared.into_iter().flatten() {
            fields.insert(name.clone(), declaration.field(keeps_extra)?);
        }
        Ok(Self { fields, keeps_extra, ..Self::default() })
    }
}

impl Declaration {
    pub fn place(&self) -> Place {
        self.r#type.place
    }

    fn field(&self, keeps_extra: bool) -> Result<Field, Problem> {
        let At { place, value: kind } = self.r#type;
        let columns = match (kind, &self.columns) {
            (FieldType::Table, columns) => Form::declare(columns.as_ref(), keeps_extra)?,
            (_, Some(_)) => return Err(place.problem("only a table has `columns`")),
            (FieldType::File | FieldType::Files, None) => file(),
            (_, None) => Form::default(),
        };
        let text = |text: &Option<String>| text.clone().filter(|text| !text.is_empty());
        let (one_of, labels) = self.one_of.as_ref().map_or(Ok(Default::default()), |choices| one_of(kind, choices))?;
        let field = Field {
            label: text(&self.label),
            help: text(&self.help),
            unit: text(&self.unit),
            required: self.required.unwrap_or(false),
            minor: self.minor.as_deref() == Some(&Minor::Always(true)),
            minor_if_lowered: self.minor.as_deref() == Some(&Minor::Lowered),
            one_of,
            labels,
            columns,
            is_conditional: self.show_when.is_some(),
            fills_itself: self.computed.is_some() || matches!(self.default.as_deref(), Some(WrittenDefault::Value(_))),
            ..Field::new(kind)
        };
        Ok(Field { rules: self.rules(&field)?, ..field })
    }

    fn rules(&self, field: &Field) -> Result<Rules, Problem> {
        let pattern = |it: &At<String>| TextPattern::parse(it).map_err(|error| it.place.problem(error));
        Ok(Rules {
            min: self.min.as_ref().map(|node| bound(field, node)).transpose()?,
            max: self.max.as_ref().map(|node| bound(field, node)).transpose()?,
            pattern: self.pattern.as_ref().map(pattern).transpose()?,
            table: if let Some(Choices::Table(table)) = self.one_of.as_deref() { Some(table.clone()) } else { None },
            default: match self.default.as_deref() {
                Some(WrittenDefault::Value(node)) => Some(Preset::Value(default(field, node)?)),
                Some(WrittenDefault::From(_)) | None => None,
            },
            request: (field.kind == FieldType::Request)
                .then(|| WantedRequest { flow: self.flow.clone(), status: self.status }),
            ..Rules::default()
        })
    }
}

fn file() -> Form {
    let part = |name: &str, required| (name.to_owned(), Field { required, ..Field::new(FieldType::Text) });
    Form { fields: [part("url", true), part("name", false), part("sha256", false)].into(), ..Form::default() }
}

fn scalar(kind: FieldType, node: &Node) -> Result<Value, Problem> {
    node.scalar_as(&format!("a value of type `{kind}`"), |text| value::scalar(kind, text).ok())
}

fn bound(field: &Field, node: &Node) -> Result<Value, Problem> {
    match field.kind {
        _ if field.is_bounded_by_length() => usize::read(node).map(Value::from),
        kind @ (FieldType::Decimal | FieldType::Integer | FieldType::Date | FieldType::Datetime) => scalar(kind, node),
        kind => Err(node.place.problem(format!("a field of type `{kind}` has no `min` or `max`"))),
    }
}

fn default(field: &Field, node: &Node) -> Result<Value, Problem> {
    let written = match (field.kind, node.as_text()) {
        (FieldType::Boolean, _) => bool::read(node)?.into(),
        (FieldType::Any, _) | (_, None) => Value::read(node)?,
        // As text, so that an ID such as 1001 is not taken for a number.
        (_, Some(text)) => text.into(),
    };
    value::fit(field, &written).map_err(|cause| node.place.problem(format!("the default does not fit: {cause}")))
}

/// The values, and their labels if any has one.
fn one_of(kind: FieldType, choices: &At<Choices>) -> Result<(Vec<Value>, Vec<Option<String>>), Problem> {
    let item = match kind {
        FieldType::Text | FieldType::Decimal | FieldType::Integer | FieldType::Date => kind,
        FieldType::User | FieldType::Users | FieldType::Department | FieldType::List => FieldType::Text,
        FieldType::Boolean
        | FieldType::Datetime
        | FieldType::Request
        | FieldType::File
        | FieldType::Files
        | FieldType::Table
        | FieldType::Any => {
            return Err(choices.place.problem(format!("a field of type `{kind}` cannot have `one_of`")));
        }
    };
    let Choices::Listed(listed) = &choices.value else { return Ok(Default::default()) };
    let values = listed.iter().map(|(choice, _)| scalar(item, choice)).collect::<Result<_, _>>()?;
    let has_labels = listed.iter().any(|(_, label)| label.is_some());
    Ok((values, listed.iter().filter(|_| has_labels).map(|(_, label)| label.clone()).collect()))
}

fn has_only(node: &Node, key: &str) -> bool {
    matches!(node.entries(), Ok([(only, _)]) if &*only.value == key)
}

impl Read for WrittenDefault {
    fn read(node: &Node) -> Result<Self, Problem> {
        if has_only(node, "from") {
            return Record::new(node, &["from"])?.get("from").map(Self::From);
        }
        Ok(Self::Value(node.clone()))
    }
}

impl Read for InstanceStatus {
    fn read(node: &Node) -> Result<Self, Problem> {
        let known = node.as_text().and_then(|word| word.trim().to_uppercase().parse().ok());
        known.map_or_else(|| keyword(node, &Self::iter().map(Into::into).collect::<Vec<_>>()), Ok)
    }
}

impl Read for Minor {
    fn read(node: &Node) -> Result<Self, Problem> {
        if node.as_text().is_some_and(|word| word.trim().eq_ignore_ascii_case("lowered")) {
            return Ok(Self::Lowered);
        }
        bool::read(node).map(Self::Always).map_err(|_| node.expected("`true`, `false` or `lowered`"))
    }
}

impl Read for Choices {
    fn read(node: &Node) -> Result<Self, Problem> {
        if has_only(node, "table") {
            return Record::new(node, &["table"])?.get("table").map(Self::Table);
        }
        let Content::Map(entries) = &node.content else {
            let labelled = |item: Node| match item.content {
                Content::Map(_) => {
                    let record = Record::new(&item, &["value", "label"])?;
                    Ok((record.get("value")?, record.get("label")?))
                }
                Content::Null | Content::Scalar { .. } | Content::List(_) => Ok((item, None)),
            };
            return Vec::read(node)?.into_iter().map(labelled).collect::<Result<_, _>>().map(Self::Listed);
        };
        let labelled = |(value, label): &(At<_>, Node)| Ok((node.of_key(value), Read::read(label)?));
        entries.iter().map(labelled).collect::<Result<_, _>>().map(Self::Listed)
    }
}

impl JsonSchema for Minor {
    fn schema_name() -> Cow<'static, str> {
        "Minor".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({"enum": [true, false, "lowered"]})
    }
}

impl JsonSchema for Choices {
    fn schema_name() -> Cow<'static, str> {
        "Choices".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({"type": ["array", "object"], "additionalProperties": {"type": "string"}})
    }
}
