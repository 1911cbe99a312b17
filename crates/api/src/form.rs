//! What a form consists of, for those who show one.

use huiqian_domain::{
    expression::Expression,
    form::{Field, FieldType, Form, Preset, same},
};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use utoipa::ToSchema;

use super::{Open, names};

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct FieldView {
    pub name: String,
    /// Its name, if the flow gives it no label.
    pub label: String,
    #[serde(rename = "type")]
    #[schema(value_type = names::FieldType)]
    pub kind: Open<FieldType>,
    /// A line to show under it.
    pub help: Option<String>,
    /// A word to show beside it.
    pub unit: Option<String>,
    /// Whenever it is shown. `required_when` may require it too.
    pub required: bool,
    /// Whether approvals stay good when it changes.
    pub minor: bool,
    /// Whether they do while it is no higher.
    #[serde(default)]
    pub minor_if_lowered: bool,
    /// The values that it may have. Empty allows any.
    pub one_of: Vec<Value>,
    /// What people see for each of those. Empty if none has a label.
    #[serde(default)]
    pub labels: Vec<Option<String>>,
    /// The lookup table whose keys are its choices.
    pub table: Option<String>,
    /// The flow that a `request` must be of.
    pub flow: Option<String>,
    /// The status that a `request` must have.
    pub status: Option<String>,
    /// The least number, date or time. For a text or a list, the least length.
    pub min: Option<Value>,
    pub max: Option<Value>,
    /// A regular expression that the whole text must match.
    pub pattern: Option<String>,
    /// Its default, if that is fixed.
    pub default: Option<Value>,
    /// The expression that gives its value. Nobody types such a field.
    pub computed: Option<String>,
    pub show_when: Option<String>,
    pub required_when: Option<String>,
    /// What a table's rows, or a file, consist of.
    #[schema(no_recursion)]
    pub columns: Vec<FieldView>,
}

impl FieldView {
    pub fn all(form: &Form) -> Vec<Self> {
        form.fields.iter().map(|(name, field)| Self::new(name, field)).collect()
    }

    /// A type that this version does not know is entered and shown as any JSON is.
    pub fn known_kind(&self) -> FieldType {
        self.kind.known().unwrap_or(FieldType::Any)
    }

    /// What people see for one of its choices, if that has a label.
    pub fn label_of(&self, choice: &Value) -> Option<&str> {
        self.one_of.iter().zip(&self.labels).find(|(it, _)| same(it, choice))?.1.as_deref()
    }

    pub fn new(name: &str, field: &Field) -> Self {
        let (rules, source) = (&field.rules, |expression: &Expression| expression.source().to_owned());
        Self {
            name: name.into(),
            label: field.label.as_deref().unwrap_or(name).into(),
            kind: field.kind.into(),
            help: field.help.clone(),
            unit: field.unit.clone(),
            required: field.required,
            minor: field.minor,
            minor_if_lowered: field.minor_if_lowered,
            one_of: field.one_of.clone(),
            labels: field.labels.clone(),
            table: rules.table.clone(),
            flow: rules.request.as_ref().and_then(|wanted| Some(wanted.flow.as_ref()?.to_string())),
            status: rules.request.as_ref().and_then(|wanted| Some(wanted.status?.to_string())),
            min: rules.min.clone(),
            max: rules.max.clone(),
            pattern: rules.pattern.as_ref().map(|pattern| pattern.source.clone()),
            default: if let Some(Preset::Value(value)) = &rules.default { Some(value.clone()) } else { None },
            computed: rules.computed.as_deref().map(source),
            show_when: rules.show_when.as_deref().map(source),
            required_when: rules.required_when.as_deref().map(source),
            columns: Self::all(&field.columns),
        }
    }
}
