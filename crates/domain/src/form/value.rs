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

use super::{
    Fault, Field, FieldType, Flaw, Form, Invalid,
    faults::{Faults, Path},
    is_blank, present,
};
use crate::{
    attachment,
    document::{closest, date, suggestion},
    fields::Object,
    limits,
};

/// `serde_json` would read an object with such a key back as something else.
pub const RESERVED_KEYS: &str = "$serde_json::";

/// The fields that `json` gives, nulls included. A wrong value is null too, and adds to the `faults`.
pub fn read(form: &Form, json: &str, faults: &mut Faults) -> Result<Object, Invalid> {
    check_size(json, limits::COMMAND_BYTES)?;
    let raw = serde_json::from_str::<&RawValue>(json.trim_start_matches('\u{feff}'));
    let raw = raw.map_err(|error| Path::Root.fault(Flaw::Malformed, format!("is malformed: {error}")))?;
    Reader(faults).object(Some(form), raw, &Path::Root).map_err(Stop::into_invalid)
}

/// A value that the flow itself gives a field, in its stored spelling.
pub fn fit(field: &Field, value: &Value) -> Result<Value, Invalid> {
    let (raw, mut faults) = (serde_json::value::to_raw_value(value).expect("JSON can be written"), Faults::default());
    let value = Reader(&mut faults).typed(field, &raw, &Path::Key(&Path::Root, "it")).map_err(Stop::into_invalid)?;
    faults.or(value)
}

pub fn check_size(json: &str, limit: usize) -> Result<(), Fault> {
    if json.len() > limit {
        return Err(Path::Root.fault(Flaw::OverLimit, format!("has {} bytes; the limit is {limit}", json.len())));
    }
    Ok(())
}

/// Leaves out the fields that have rules, which may yet fill them in or hide them.
pub fn require(form: &Form, object: &Object, path: &Path<'_>, faults: &mut Faults) -> Result<(), Invalid> {
    for (name, field) in form.fields.iter().filter(|(name, field)| field.required && is_blank(object.get(*name))) {
        let path = Path::Key(path, name);
        // A wrong value must not also count as a missing one.
        if !field.has_rules() && !faults.are_in(&path) {
            faults.add(path.fault(Flaw::Missing, "is required"))?;
        }
    }
    Ok(())
}

/// Why a value was not read.
enum Stop {
    /// The values beside it can still be.
    Wrong(Fault),
    GaveUp(Invalid),
}

impl Stop {
    fn into_invalid(self) -> Invalid {
        match self {
            Self::Wrong(fault) => fault.into(),
            Self::GaveUp(invalid) => invalid,
        }
    }
}

impl From<Fault> for Stop {
    fn from(fault: Fault) -> Self {
        Self::Wrong(fault)
    }
}

struct Reader<'a>(&'a mut Faults);

impl Reader<'_> {
    fn or_null(&mut self, read: Result<Value, Stop>) -> Result<Value, Stop> {
        let Err(Stop::Wrong(fault)) = read else { return read };
        self.0.add(fault).map(|()| Value::Null).map_err(Stop::GaveUp)
    }

    /// Without a form, any keys are allowed.
    fn object(&mut self, form: Option<&Form>, raw: &RawValue, path: &Path<'_>) -> Result<Object, Stop> {
        let Entries(entries) = parse(raw, path, "must be an object")?;
        let mut object = Object::new();
        for (key, raw) in entries {
            let path = Path::Key(path, &key);
            let malformed = |cause: &str| Err(path.fault(Flaw::Malformed, cause).into());
            let value = match (form, form.and_then(|form| form.fields.get(&key))) {
                _ if key.contains('\0') || key.starts_with(RESERVED_KEYS) => malformed("cannot be a key"),
                // The sender's own system may have shown the other of the two.
                _ if object.contains_key(&key) => malformed("is given twice"),
                (_, Some(field)) => self.typed(field, raw, &path),
                (Some(form), None) if !form.keeps_extra => {
                    let help = closest(&key, form.names()).map(|name| format!("did you mean `{name}`?"));
                    malformed(&with_help("is not declared in the flow", help))
                }
                (_, None) => self.untyped(raw, &path),
            };
            let value = self.or_null(value)?;
            object.insert(key, value);
        }
        Ok(object)
    }

    fn list(
        &mut self,
        raw: &RawValue,
        path: &Path<'_>,
        item: impl Fn(&mut Self, &RawValue, &Path<'_>) -> Result<Value, Stop>,
    ) -> Result<Value, Stop> {
        let items: Vec<&RawValue> = parse(raw, path, "must be a list")?;
        let mut values = Vec::with_capacity(items.len());
        for (index, raw) in items.iter().enumerate() {
            let value = item(self, raw, &Path::Index(path, index));
            values.push(self.or_null(value)?);
        }
        Ok(values.into())
    }

    fn untyped(&mut self, raw: &RawValue, path: &Path<'_>) -> Result<Value, Stop> {
        if raw.get().starts_with('{') {
            return self.object(None, raw, path).map(Value::Object);
        }
        if raw.get().starts_with('[') {
            return self.list(raw, path, Self::untyped);
        }
        let value: Value = parse(raw, path, "is not valid Unicode")?;
        if value.as_str().is_some_and(|text| text.contains('\0')) {
            return Err(path.fault(Flaw::Malformed, "contains a NUL character").into());
        }
        Ok(value)
    }

    fn typed(&mut self, field: &Field, raw: &RawValue, path: &Path<'_>) -> Result<Value, Stop> {
        let has_choices = !field.one_of.is_empty() || field.rules.table.is_some();
        // An empty box in a web form is no value, unless the field is free text.
        let is_free_text = matches!(field.kind, FieldType::Text | FieldType::Any) && !has_choices;
        if raw.get() == "null" || (raw.get() == r#""""# && !is_free_text) {
            return Ok(Value::Null);
        }
        match field.kind {
            FieldType::Any => self.untyped(raw, path),
            FieldType::List if !has_choices => self.list(raw, path, Self::untyped),
            FieldType::List => self.list(raw, path, |it, raw, path| it.choice(field, FieldType::Text, raw, path)),
            FieldType::Users => self.list(raw, path, |it, raw, path| it.choice(field, FieldType::User, raw, path)),
            FieldType::Table => self.list(raw, path, |it, raw, path| it.row(&field.columns, raw, path)),
            FieldType::File => self.file(&field.columns, raw, path),
            FieldType::Files => self.list(raw, path, |it, raw, path| it.file(&field.columns, raw, path)),
            FieldType::Text
            | FieldType::Decimal
            | FieldType::Integer
            | FieldType::Boolean
            | FieldType::Date
            | FieldType::Datetime
            | FieldType::User
            | FieldType::Department
            | FieldType::Request => self.choice(field, field.kind, raw, path),
        }
    }

    fn row(&mut self, columns: &Form, raw: &RawValue, path: &Path<'_>) -> Result<Value, Stop> {
        let row = self.object(Some(columns), raw, path)?;
        require(columns, &row, path, self.0).map_err(Stop::GaveUp)?;
        Ok(present(row).into())
    }

    fn file(&mut self, parts: &Form, raw: &RawValue, path: &Path<'_>) -> Result<Value, Stop> {
        let file = self.row(parts, raw, path)?;
        if self.0.are_in(path) {
            return Ok(Value::Null);
        }
        let url = file["url"].as_str().unwrap_or_default();
        let is_uploaded = attachment::id_in(url).is_some();
        if !is_uploaded && !is_link(url) {
            let cause = "must begin with https:// or http:// and a host, or be what an upload was answered with";
            return Err(Path::Key(path, "url").fault(Flaw::NotALink, cause).into());
        }
        let is_hash = |hash: &str| hash.len() == 64 && hash.bytes().all(|digit| digit.is_ascii_hexdigit());
        if !file["sha256"].as_str().map_or(!is_uploaded, is_hash) {
            return Err(Path::Key(path, "sha256").fault(Flaw::WrongType, "must be 64 hexadecimal digits").into());
        }
        Ok(file)
    }

    /// A scalar of type `kind` that is among the field's choices.
    fn choice(&mut self, field: &Field, kind: FieldType, raw: &RawValue, path: &Path<'_>) -> Result<Value, Stop> {
        let wrong = |expected| path.fault(Flaw::WrongType, format!("must be {expected}"));
        let value = match (self.untyped(raw, path)?, kind) {
            (Value::String(text), _) if kind != FieldType::Boolean => scalar(kind, &text).map_err(wrong)?,
            (Value::Number(_), FieldType::Decimal | FieldType::Integer) => scalar(kind, raw.get()).map_err(wrong)?,
            (value @ Value::Bool(_), FieldType::Boolean) => value,
            _ => return Err(wrong(expectation(kind)).into()),
        };
        if field.one_of.is_empty() || field.one_of.iter().any(|choice| same(choice, &value)) {
            return Ok(value);
        }
        let choices: Vec<_> = field.one_of.iter().map(|choice| format!("{:.128}", plain(choice))).collect();
        let help = suggestion("", choices.iter().map(String::as_str));
        Err(path.fault(Flaw::NotAChoice, with_help("is not one of its choices", help)).into())
    }
}

fn parse<'a, T: Deserialize<'a>>(raw: &'a RawValue, path: &Path<'_>, cause: &str) -> Result<T, Fault> {
    if path.depth() >= limits::FORM_DEPTH && raw.get().starts_with(['[', '{']) {
        let cause = format!("is nested deeper than the limit of {} levels", limits::FORM_DEPTH);
        return Err(path.fault(Flaw::OverLimit, cause));
    }
    serde_json::from_str(raw.get()).map_err(|_| path.fault(Flaw::WrongType, cause))
}

fn with_help(cause: &str, help: Option<String>) -> String {
    help.map_or_else(|| cause.into(), |help| format!("{cause}; {help}"))
}

/// Text without its quotes, and anything else as JSON.
pub fn plain(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

/// Approvers click it, and a `javascript:` link would run with their rights.
fn is_link(url: &str) -> bool {
    let scheme = url.split_once("://").map(|(scheme, _)| scheme.to_lowercase());
    matches!(scheme.as_deref(), Some("http" | "https")) && Url::parse(url).is_ok()
}

/// The stored value for some text, or what was expected instead.
pub fn scalar(kind: FieldType, text: &str) -> Result<Value, &'static str> {
    let value = match kind {
        FieldType::Text => Some(text.into()),
        FieldType::Decimal => exact(text).map(number),
        FieldType::Integer => exact(text).filter(Decimal::is_integer).map(|whole| number(whole.normalize())),
        FieldType::Date => date(text).map(|date| date.to_string().into()),
        FieldType::Datetime => text.trim().parse::<Timestamp>().ok().map(|time| time.to_string().into()),
        FieldType::User | FieldType::Department | FieldType::Request => {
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
        FieldType::Request => "a request's ID, as text of at most 128 bytes",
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
