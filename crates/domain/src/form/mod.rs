//! Typed forms: what a flow declares, and the check of the JSON that people send.

mod declare;
mod faults;
mod references;
mod value;

pub(crate) use declare::{Declaration, ExtraFields, lint};
pub use faults::{Flaw, Invalid};
use indexmap::IndexMap;
use serde::Serialize;
use serde_json::Value;
pub(crate) use value::RESERVED_KEYS;
pub use value::{exact, number, same};

use self::value::Part;
use crate::{
    document::keywords,
    fields::{Fields, Object},
    limits,
};

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Form {
    pub fields: IndexMap<String, Field>,
    /// Whether undeclared fields are stored untouched, rather than refused.
    pub keeps_extra: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Field {
    #[serde(rename = "type")]
    pub kind: FieldType,
    pub label: Option<String>,
    pub required: bool,
    /// Whether approvals stay good when it changes.
    pub minor: bool,
    /// The values that it, or each of its items, may have. Empty allows any.
    pub one_of: Vec<Value>,
    /// What a table's rows, or a file, consist of.
    pub columns: Form,
}

keywords! {
    pub enum FieldType {
        Text,
        /// An exact number, as a JSON number or string.
        Decimal,
        Integer,
        Boolean,
        /// Such as 2027-01-31.
        Date,
        /// Such as 2027-01-31T09:00:00+08:00. The offset is required.
        Datetime,
        /// A user's ID.
        User,
        /// A list of users' IDs.
        Users,
        /// A department's ID.
        Department,
        /// An uploaded file or a link to one: `url`, and optionally `name` and `sha256`.
        File,
        /// A list of such files.
        Files,
        List,
        /// A list of rows that have `columns`.
        Table,
        /// Any JSON value.
        Any,
    }
}

#[derive(Clone, Debug)]
pub struct Edit {
    /// The whole new form.
    pub form: Fields,
    /// The fields whose value really differs.
    pub changed: Vec<String>,
}

impl Form {
    /// Reads a whole form.
    pub fn read(&self, json: &str) -> Result<Fields, Invalid> {
        within_limit(present(value::read(self, json, Part::Whole)?))
    }

    /// Reads some of its fields, requiring none.
    pub fn read_some(&self, json: &str) -> Result<Fields, Invalid> {
        within_limit(present(value::read(self, json, Part::Some)?))
    }

    /// Applies the fields that `json` gives to the current form. A null removes a field.
    pub fn edit(&self, current: &Fields, json: &str) -> Result<Edit, Invalid> {
        let mut edits = value::read(self, json, Part::Some)?;
        edits.retain(|name, value| !same(current.get(name).unwrap_or(&Value::Null), value));
        if edits.is_empty() {
            return Ok(Edit { form: current.clone(), changed: Vec::new() });
        }
        let changed = edits.keys().cloned().collect();
        let mut object = current.to_object();
        object.extend(edits);
        let object = present(object);
        value::require(self, &object, &value::Path::Root, Default::default())?;
        Ok(Edit { form: within_limit(object)?, changed })
    }

    pub fn is_minor(&self, field: &str) -> bool {
        self.fields.get(field).is_some_and(|field| field.minor)
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.fields.keys().map(String::as_str)
    }
}

impl Field {
    /// An optional field with nothing but its type.
    pub fn new(kind: FieldType) -> Self {
        Self { kind, label: None, required: false, minor: false, one_of: Vec::new(), columns: Form::default() }
    }
}

/// Whether a field counts as not filled in.
pub fn is_blank(value: Option<&Value>) -> bool {
    match value {
        None | Some(Value::Null) => true,
        Some(Value::String(text)) => text.trim().is_empty(),
        Some(Value::Array(items)) => items.is_empty(),
        Some(Value::Bool(_) | Value::Number(_) | Value::Object(_)) => false,
    }
}

fn present(mut object: Object) -> Object {
    object.retain(|_, value| !value.is_null());
    object
}

fn within_limit(object: Object) -> Result<Fields, Invalid> {
    let fields = Fields::from(object);
    value::check_size(fields.text(), limits::FORM_BYTES)?;
    Ok(fields)
}
