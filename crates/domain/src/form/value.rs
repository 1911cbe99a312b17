//! Checks JSON against declared fields, and writes each value in its one stored spelling.

use std::fmt;

use jiff::Timestamp;
use rust_decimal::Decimal;
use serde::{
    Deserialize, Deserializer,
    de::{MapAccess, Visitor},
};
use serde_json::{Value, value::RawValue};
use url::Url;

use super::{Field, FieldType, Flaw, Form, Invalid, faults::Faults, is_blank, present};
use crate::{
    attachment,
    document::{closest, date, inert, suggestion},
    fields::Object,
    limits,
};

/// `serde_json` would read an object with such a key back as something else.
pub const RESERVED_KEYS: &str = "$serde_json::";

pub enum Path<'a> {
    Root,
    Key(&'a Self, &'a str),
    Index(&'a Self, usize),
}

impl Path<'_> {
    fn depth(&self) -> usize {
        match self {
            Self::Root => 0,
            Self::Key(parent, _) | Self::Index(parent, _) => parent.depth() + 1,
        }
    }

    pub fn invalid(&self, flaw: Flaw, cause: impl fmt::Display) -> Invalid {
        let path = self.to_string();
        let message = if path.is_empty() { format!("The JSON {cause}.") } else { format!("`{path}` {cause}.") };
        Invalid { message, faults: vec![(path, flaw)] }
    }

    fn unknown(&self, flaw: Flaw, cause: &str, help: Option<String>) -> Invalid {
        let mut invalid = self.invalid(flaw, cause);
        if let Some(help) = help {
            invalid.message = format!("{}; {help}", invalid.message.trim_end_matches('.'));
        }
        invalid
    }
}

impl fmt::Display for Path<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // A key is the sender's text: it may be huge, or hold a NUL that PostgreSQL cannot store in the refusal.
        let shown = |key: &str| inert(&format!("{key:.128}"));
        match self {
            Self::Root => Ok(()),
            Self::Key(Self::Root, key) => f.write_str(&shown(key)),
            Self::Key(parent, key) => write!(f, "{parent}.{}", shown(key)),
            Self::Index(parent, index) => write!(f, "{parent}[{index}]"),
        }
    }
}

/// How much of a form is expected.
#[derive(Clone, Copy, PartialEq)]
pub enum Part {
    Whole,
    Some,
}

/// The fields that `json` gives, nulls included.
pub fn read(form: &Form, json: &str, part: Part) -> Result<Object, Invalid> {
    check_size(json, limits::COMMAND_BYTES)?;
    let raw = serde_json::from_str::<&RawValue>(json.trim_start_matches('\u{feff}'));
    let raw = raw.map_err(|error| Path::Root.invalid(Flaw::Malformed, format!("is malformed: {error}")))?;
    object(Some(form), part, raw, &Path::Root)
}

pub fn check_size(json: &str, limit: usize) -> Result<(), Invalid> {
    if json.len() > limit {
        return Err(Path::Root.invalid(Flaw::OverLimit, format!("has {} bytes; the limit is {limit}", json.len())));
    }
    Ok(())
}

pub fn require(form: &Form, object: &Object, path: &Path<'_>, mut faults: Faults) -> Result<(), Invalid> {
    for (name, _) in form.fields.iter().filter(|(name, field)| field.required && is_blank(object.get(*name))) {
        faults.note::<()>(Err(Path::Key(path, name).invalid(Flaw::Missing, "is required")))?;
    }
    faults.or(())
}

/// Without a form, any keys are allowed.
fn object(form: Option<&Form>, part: Part, raw: &RawValue, path: &Path<'_>) -> Result<Object, Invalid> {
    let Entries(entries) = parse(raw, path, "must be an object")?;
    let (mut object, mut faults) = (Object::new(), Faults::default());
    for (key, raw) in entries {
        let path = Path::Key(path, &key);
        if key.contains('\0') || key.starts_with(RESERVED_KEYS) {
            return Err(path.invalid(Flaw::Malformed, "cannot be a key"));
        }
        let value = match (form, form.and_then(|form| form.fields.get(&key))) {
            (_, Some(field)) => typed(field, raw, &path),
            (Some(form), None) if !form.keeps_extra => {
                let help = closest(&key, form.names()).map(|name| format!("did you mean `{name}`?"));
                Err(path.unknown(Flaw::Malformed, "is not declared in the flow", help))
            }
            (_, None) => untyped(raw, &path),
        };
        // A wrong value must not also count as a missing one.
        let value = faults.note(value)?.unwrap_or(Value::Bool(true));
        // The sender's own system may have shown the other of the two.
        if object.contains_key(&key) {
            return Err(path.invalid(Flaw::Malformed, "is given twice"));
        }
        object.insert(key, value);
    }
    match form.filter(|_| part == Part::Whole) {
        Some(form) => require(form, &object, path, faults).map(|()| object),
        None => faults.or(object),
    }
}

fn list(
    raw: &RawValue,
    path: &Path<'_>,
    item: impl Fn(&RawValue, &Path<'_>) -> Result<Value, Invalid>,
) -> Result<Value, Invalid> {
    let items: Vec<&RawValue> = parse(raw, path, "must be a list")?;
    let (mut values, mut faults) = (Vec::with_capacity(items.len()), Faults::default());
    for (index, raw) in items.iter().enumerate() {
        values.extend(faults.note(item(raw, &Path::Index(path, index)))?);
    }
    faults.or(values.into())
}

fn parse<'a, T: Deserialize<'a>>(raw: &'a RawValue, path: &Path<'_>, cause: &str) -> Result<T, Invalid> {
    if path.depth() >= limits::FORM_DEPTH && raw.get().starts_with(['[', '{']) {
        let cause = format!("is nested deeper than the limit of {} levels", limits::FORM_DEPTH);
        return Err(path.invalid(Flaw::OverLimit, cause));
    }
    serde_json::from_str(raw.get()).map_err(|_| path.invalid(Flaw::WrongType, cause))
}

fn untyped(raw: &RawValue, path: &Path<'_>) -> Result<Value, Invalid> {
    if raw.get().starts_with('{') {
        return object(None, Part::Some, raw, path).map(Value::Object);
    }
    if raw.get().starts_with('[') {
        return list(raw, path, untyped);
    }
    let value: Value = parse(raw, path, "is not valid Unicode")?;
    if value.as_str().is_some_and(|text| text.contains('\0')) {
        return Err(path.invalid(Flaw::Malformed, "contains a NUL character"));
    }
    Ok(value)
}

fn typed(field: &Field, raw: &RawValue, path: &Path<'_>) -> Result<Value, Invalid> {
    // An empty box in a web form is no value, unless the field is free text.
    let is_free_text = matches!(field.kind, FieldType::Text | FieldType::Any) && field.one_of.is_empty();
    if raw.get() == "null" || (raw.get() == r#""""# && !is_free_text) {
        return Ok(Value::Null);
    }
    match field.kind {
        FieldType::Any => untyped(raw, path),
        FieldType::List if field.one_of.is_empty() => list(raw, path, untyped),
        FieldType::List => list(raw, path, |raw, path| choice(field, FieldType::Text, raw, path)),
        FieldType::Users => list(raw, path, |raw, path| choice(field, FieldType::User, raw, path)),
        FieldType::Table => list(raw, path, |raw, path| row(&field.columns, raw, path)),
        FieldType::File => file(&field.columns, raw, path),
        FieldType::Files => list(raw, path, |raw, path| file(&field.columns, raw, path)),
        FieldType::Text
        | FieldType::Decimal
        | FieldType::Integer
        | FieldType::Boolean
        | FieldType::Date
        | FieldType::Datetime
        | FieldType::User
        | FieldType::Department => choice(field, field.kind, raw, path),
    }
}

fn row(columns: &Form, raw: &RawValue, path: &Path<'_>) -> Result<Value, Invalid> {
    Ok(present(object(Some(columns), Part::Whole, raw, path)?).into())
}

fn file(parts: &Form, raw: &RawValue, path: &Path<'_>) -> Result<Value, Invalid> {
    let file = row(parts, raw, path)?;
    let url = file["url"].as_str().unwrap_or_default();
    let is_uploaded = attachment::id_in(url).is_some();
    if !is_uploaded && !is_link(url) {
        let cause = "must begin with https:// or http:// and a host, or be what an upload was answered with";
        return Err(Path::Key(path, "url").invalid(Flaw::NotALink, cause));
    }
    let is_hash = |hash: &str| hash.len() == 64 && hash.bytes().all(|digit| digit.is_ascii_hexdigit());
    if !file["sha256"].as_str().map_or(!is_uploaded, is_hash) {
        return Err(Path::Key(path, "sha256").invalid(Flaw::WrongType, "must be 64 hexadecimal digits"));
    }
    Ok(file)
}

/// Approvers click it, and a `javascript:` link would run with their rights.
fn is_link(url: &str) -> bool {
    let scheme = url.split_once("://").map(|(scheme, _)| scheme.to_lowercase());
    matches!(scheme.as_deref(), Some("http" | "https")) && Url::parse(url).is_ok()
}

/// A scalar of type `kind` that is among the field's choices.
fn choice(field: &Field, kind: FieldType, raw: &RawValue, path: &Path<'_>) -> Result<Value, Invalid> {
    let wrong = |expected| path.invalid(Flaw::WrongType, format!("must be {expected}"));
    let value = match (untyped(raw, path)?, kind) {
        (Value::String(text), _) if kind != FieldType::Boolean => scalar(kind, &text).map_err(wrong)?,
        (Value::Number(_), FieldType::Decimal | FieldType::Integer) => scalar(kind, raw.get()).map_err(wrong)?,
        (value @ Value::Bool(_), FieldType::Boolean) => value,
        _ => return Err(wrong(expectation(kind))),
    };
    if field.one_of.is_empty() || field.one_of.iter().any(|choice| same(choice, &value)) {
        return Ok(value);
    }
    let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    let choices: Vec<_> = field.one_of.iter().map(|choice| format!("{:.128}", text(choice))).collect();
    Err(path.unknown(Flaw::NotAChoice, "is not one of its choices", suggestion("", choices.iter().map(String::as_str))))
}

/// The stored value for some text, or what was expected instead.
pub fn scalar(kind: FieldType, text: &str) -> Result<Value, &'static str> {
    let value = match kind {
        FieldType::Text => Some(text.into()),
        FieldType::Decimal => exact(text).map(number),
        FieldType::Integer => exact(text).filter(Decimal::is_integer).map(|whole| number(whole.normalize())),
        FieldType::Date => date(text).map(|date| date.to_string().into()),
        FieldType::Datetime => text.trim().parse::<Timestamp>().ok().map(|time| time.to_string().into()),
        FieldType::User | FieldType::Department => {
            Some(text.trim()).filter(|id| (1..=limits::ID_BYTES).contains(&id.len())).map(Value::from)
        }
        FieldType::Boolean
        | FieldType::Users
        | FieldType::File
        | FieldType::Files
        | FieldType::List
        | FieldType::Table
        | FieldType::Any => None,
    };
    value.ok_or(expectation(kind))
}

fn expectation(kind: FieldType) -> &'static str {
    match kind {
        FieldType::Text => "text",
        FieldType::Decimal => "a number of at most 28 digits, such as 1234.56",
        FieldType::Integer => "a whole number of at most 28 digits",
        FieldType::Boolean => "true or false",
        FieldType::Date => "a date such as 2027-01-31",
        FieldType::Datetime => "a time with its offset, such as 2027-01-31T09:00:00+08:00",
        FieldType::User => "a user's ID, as text of at most 128 bytes",
        FieldType::Department => "a department's ID, as text of at most 128 bytes",
        FieldType::Users | FieldType::Files | FieldType::List | FieldType::Table => "a list",
        FieldType::File => "an object",
        FieldType::Any => "JSON",
    }
}

/// The number that `text` spells, unless a `Decimal` would have to round it.
pub fn exact(text: &str) -> Option<Decimal> {
    let text = text.trim();
    let (digits, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    if digits.contains('_') {
        return None;
    }
    let (digits, exponent) = (Decimal::from_str_exact(digits).ok()?, exponent.parse::<i16>().ok()?);
    let scale = i64::from(digits.scale()) - i64::from(exponent);
    let shift = 10_i128.checked_pow(u32::try_from(-scale).unwrap_or(0))?;
    Decimal::try_from_i128_with_scale(digits.mantissa().checked_mul(shift)?, u32::try_from(scale).unwrap_or(0)).ok()
}

/// A decimal as an exact JSON number.
pub fn number(decimal: Decimal) -> Value {
    Value::Number(decimal.to_string().parse().expect("a decimal is written as a JSON number"))
}

/// Equality in which 900 and 900.00 are the same.
pub fn same(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::Number(a), Value::Number(b)) => {
            a == b || exact(a.as_str()).is_some_and(|a| Some(a) == exact(b.as_str()))
        }
        (Value::Array(a), Value::Array(b)) => a.len() == b.len() && a.iter().zip(b).all(|(a, b)| same(a, b)),
        (Value::Object(a), Value::Object(b)) => {
            a.len() == b.len() && a.iter().all(|(key, a)| b.get(key).is_some_and(|b| same(a, b)))
        }
        _ => a == b,
    }
}

/// An object's entries with repeats kept, which a map would hide.
struct Entries<'a>(Vec<(String, &'a RawValue)>);

impl<'de> Deserialize<'de> for Entries<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self(Vec::new()))
    }
}

impl<'de> Visitor<'de> for Entries<'de> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(entry) = map.next_entry()? {
            self.0.push(entry);
        }
        Ok(self)
    }
}
