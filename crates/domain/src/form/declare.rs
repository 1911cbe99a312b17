//! How a flow file declares fields.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde_json::Value;

use super::{Field, FieldType, Form, value};
use crate::{
    document::{At, Node, Problem, keywords},
    limits, record,
};

record! {
    #[derive(JsonSchema)]
    #[schemars(rename = "Field", deny_unknown_fields)]
    pub struct Declaration {
        r#type: At<FieldType>,
        /// What people see in place of the field's name.
        label: Option<String>,
        /// Whether the form is refused without it.
        required: Option<bool>,
        /// Whether approvals stay good when it changes.
        minor: Option<bool>,
        /// The values that it, or each item of a list, may have.
        #[schemars(with = "Option<Vec<Value>>")]
        one_of: Option<At<Vec<Node>>>,
        /// The fields of each row of a table.
        columns: Option<IndexMap<String, Declaration>>,
    }
}

keywords! {
    pub enum ExtraFields {
        Refuse,
        /// Store them untouched, for forms that live elsewhere.
        Keep,
    }
}

type Declarations = IndexMap<String, Declaration>;

impl Form {
    /// Stored flows come this way too, so a check belongs in [`lint`].
    pub(crate) fn declare(declared: Option<&Declarations>, keeps_extra: bool) -> Result<Self, Problem> {
        let mut fields = IndexMap::new();
        for (name, declaration) in declared.into_iter().flatten() {
            fields.insert(name.clone(), declaration.field(keeps_extra)?);
        }
        Ok(Self { fields, keeps_extra })
    }
}

impl Declaration {
    fn field(&self, keeps_extra: bool) -> Result<Field, Problem> {
        let At { place, value: kind } = self.r#type;
        let columns = match (kind, &self.columns) {
            (FieldType::Table, columns) => Form::declare(columns.as_ref(), keeps_extra)?,
            (_, Some(_)) => return Err(place.problem("only a table has `columns`")),
            (FieldType::File | FieldType::Files, None) => file(),
            (_, None) => Form::default(),
        };
        Ok(Field {
            kind,
            label: self.label.clone().filter(|label| !label.is_empty()),
            required: self.required.unwrap_or(false),
            minor: self.minor.unwrap_or(false),
            one_of: self.one_of.as_ref().map_or(Ok(Vec::new()), |choices| one_of(kind, choices))?,
            columns,
        })
    }
}

fn file() -> Form {
    let part = |name: &str, required| (name.to_owned(), Field { required, ..Field::new(FieldType::Text) });
    Form { fields: [part("url", true), part("name", false), part("sha256", false)].into(), keeps_extra: false }
}

fn one_of(kind: FieldType, choices: &At<Vec<Node>>) -> Result<Vec<Value>, Problem> {
    let item = match kind {
        FieldType::Text | FieldType::Decimal | FieldType::Integer | FieldType::Date => kind,
        FieldType::User | FieldType::Users | FieldType::Department | FieldType::List => FieldType::Text,
        FieldType::Boolean
        | FieldType::Datetime
        | FieldType::File
        | FieldType::Files
        | FieldType::Table
        | FieldType::Any => {
            return Err(choices.place.problem(format!("a field of type `{kind}` cannot have `one_of`")));
        }
    };
    let what = format!("a value of type `{item}`");
    choices.iter().map(|choice| choice.scalar_as(&what, |text| value::scalar(item, text).ok())).collect()
}

/// The checks of publishing.
pub(crate) fn lint(declared: Option<&Declarations>) -> Result<(), Problem> {
    declared.map_or(Ok(()), |fields| lint_level(fields, 1))
}

fn lint_level(fields: &Declarations, depth: usize) -> Result<(), Problem> {
    if let Some((_, surplus)) = fields.get_index(limits::FIELDS) {
        return Err(surplus.r#type.place.problem(format!("more fields than the limit of {}", limits::FIELDS)));
    }
    for Declaration { r#type: At { place, value: kind }, minor, one_of, columns, .. } in fields.values() {
        if depth > limits::FORM_DEPTH {
            return Err(place.problem(format!("tables nest deeper than the limit of {} levels", limits::FORM_DEPTH)));
        }
        if depth > 1 && minor.is_some() {
            return Err(place.problem("a column cannot be `minor`").help("only a whole field can"));
        }
        if let Some(choices) = one_of
            && !(1..=limits::CHOICES).contains(&choices.len())
        {
            let limit = limits::CHOICES;
            return Err(choices.place.problem(format!("`one_of` needs from 1 to the limit of {limit} values")));
        }
        if *kind == FieldType::Table {
            let columns = columns.as_ref().filter(|columns| !columns.is_empty());
            // A table is a list of objects: two levels.
            lint_level(columns.ok_or_else(|| place.problem("a table needs `columns`"))?, depth + 2)?;
        }
    }
    Ok(())
}
