//! The few values of a form that its flow lets messages show.

use huiqian_domain::{directory::Directory, fields::Fields, flow::Flow, form::FieldType, time::Time};
use serde::Serialize;
use serde_json::Value;

use crate::message::one_line;

#[derive(Serialize)]
pub struct SummaryLine<'a> {
    pub name: &'a str,
    pub label: String,
    /// As people read it.
    pub text: String,
}

impl<'a> SummaryLine<'a> {
    pub fn all(flow: &'a Flow, form: &Fields, directory: &Directory, local: impl Fn(Time) -> String) -> Vec<Self> {
        let line = |name: &'a String| {
            let (field, value) = (flow.form.fields.get(name)?, form.get(name)?);
            let plain = value.as_str().map_or_else(|| value.to_string(), String::from);
            let worded = match (field.kind, value) {
                (_, Value::Bool(is_so)) => Some(if *is_so { "✓" } else { "✗" }.into()),
                (FieldType::User, _) => directory.user(&plain).and_then(|user| user.name.clone()),
                (FieldType::Department, _) => directory.department(&plain).and_then(|it| it.name.clone()),
                (FieldType::Datetime, _) => plain.parse::<jiff::Timestamp>().ok().map(|time| local(time.into())),
                _ => None,
            };
            let label = one_line(field.label.as_deref().unwrap_or(name));
            Some(Self { name, label, text: one_line(&worded.unwrap_or(plain)) })
        };
        flow.summary.iter().filter_map(line).collect()
    }
}
