//! A form, as it is typed on a command line.

use std::{io, path::Path};

use anyhow::{Context, Result};
use huiqian_api::{FieldView, Verbatim};
use huiqian_cases::Source;
use huiqian_domain::{
    document::{Node, Read},
    fields::Object,
    form::{FieldType, Form},
    limits,
};
use serde_json::{Value, json, map::Entry, value::to_raw_value};

use super::{api::Api, failure::Exit, files};

#[derive(clap::Args)]
pub struct FormArgs {
    /// Form fields. Several people go between commas; a list or table is JSON; @PATH uploads a file; nothing clears the field
    #[arg(value_name = "FIELD=VALUE", value_parser = pair)]
    fields: Vec<(String, String)>,
    /// Form fields as a JSON object, or the name of a file with one; - is stdin
    #[arg(long, value_name = "JSON")]
    form: Option<String>,
}

fn pair(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) = text.split_once('=').ok_or("write a field as in amount=120.50")?;
    Ok((name.trim().to_owned(), value.to_owned()))
}

impl FormArgs {
    /// The flow says which fields are text, so `note=007` keeps its zeros and `amount=0.10` stays exact.
    pub async fn read(&self, api: &Api, declared: &[FieldView]) -> Result<Option<Verbatim>> {
        let mut form = self.form.as_deref().map(|json| object("--form", json)).transpose()?;
        for (name, text) in &self.fields {
            let kind = declared.iter().find(|field| field.name == *name).map_or(FieldType::Text, FieldView::known_kind);
            let misfit = |expected| Exit::Usage.because(format!("`{name}` must be {expected}"));
            let value = match (kind, text.strip_prefix('@')) {
                (FieldType::File, Some(path)) => json!(files::upload(api, path.as_ref()).await?),
                (FieldType::Files, Some(path)) => json!([files::upload(api, path.as_ref()).await?]),
                (FieldType::Request, _) if !text.is_empty() => api.id_of(text).await?.into(),
                _ => value(kind, text).map_err(misfit)?,
            };
            match (form.get_or_insert_default().entry(name), value) {
                (Entry::Vacant(entry), value) => _ = entry.insert(value),
                (Entry::Occupied(mut entry), Value::Array(more))
                    if kind == FieldType::Files && entry.get().is_array() =>
                {
                    entry.get_mut().as_array_mut().expect("it was just seen to be one").extend(more);
                }
                (Entry::Occupied(_), _) => return Err(Exit::Usage.because(format!("`{name}` is given twice"))),
            }
        }
        Ok(form.as_ref().map(to_raw_value).transpose()?)
    }
}

/// The gateway checks each value. This only gives it the shape that JSON needs.
fn value(kind: FieldType, text: &str) -> Result<Value, &'static str> {
    use FieldType::*;
    let is_json = text.trim_start().starts_with(['[', '{']);
    Ok(match kind {
        _ if text.is_empty() => Value::Null,
        Text | Decimal | Integer | Date | Datetime | User | Department | Request => text.into(),
        Boolean => {
            Node::parse(text, limits::ID_BYTES).and_then(|node| bool::read(&node)).map_err(|_| "true or false")?.into()
        }
        Users if !is_json => text.split([',', '，', '、']).map(str::trim).filter(|id| !id.is_empty()).collect(),
        File if !is_json => json!({"url": text}),
        Files if !is_json => json!([{"url": text}]),
        Any if !is_json => serde_json::from_str(text).unwrap_or_else(|_| text.into()),
        Users | File | Files | Any | List | Table => serde_json::from_str(text).map_err(|_| "written as JSON")?,
    })
}

pub fn verbatim(flag: &str, given: &str) -> Result<Verbatim> {
    Ok(to_raw_value(&object(flag, given)?)?)
}

/// From a flag that has the JSON itself, a file's name, or `-`.
fn object(flag: &str, given: &str) -> Result<Object> {
    let json = match given.trim_start() {
        "-" => io::read_to_string(io::Read::take(io::stdin(), 1 + limits::COMMAND_BYTES as u64))
            .context("cannot read stdin")?,
        json if json.starts_with('{') => json.to_owned(),
        _ => Source::read(Path::new(given))?.text,
    };
    // Unlike serde's, this reader refuses a field that is given twice.
    let (anything, json) = (Form::anything(), json.trim_start_matches('\u{feff}'));
    anything.read_some(json).map_err(|invalid| Exit::Usage.because(format!("{flag}: {invalid}")))?;
    Ok(serde_json::from_str(json)?)
}
