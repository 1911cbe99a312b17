//! A field's value, for reading.

use std::collections::HashMap;

use huiqian_api::{FieldView, NamedRequest};
use huiqian_domain::form::FieldType;
use maud::{Markup, html};
use serde_json::Value;

use crate::{
    files::Files,
    picker::Among,
    request_path,
    session::Visitor,
    text::t,
    widgets::{person, standing_tag},
};

/// An edit to a table of no more rows is shown with them all.
const SHORT_TABLE: usize = 10;

pub fn plain(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), Into::into)
}

/// `field` is `None` for a value that the flow does not declare.
pub fn value(files: Files<'_>, field: Option<&FieldView>, shown: Option<&Value>) -> Markup {
    let Some(shown) = shown.filter(|value| !value.is_null()) else { return html! { span.quiet { "—" } } };
    let Some(field) = field else { return html! { bdi.text { (plain(shown)) } } };
    let (v, items) = (files.v, shown.as_array().map_or(std::slice::from_ref(shown), Vec::as_slice));
    html! {
        @match field.known_kind() {
            FieldType::Text | FieldType::Any | FieldType::Request => bdi.text { (words(v, field, shown)) },
            FieldType::Decimal | FieldType::Integer => span.number { (words(v, field, shown)) },
            FieldType::Boolean | FieldType::Date | FieldType::Datetime | FieldType::Department => (words(v, field, shown)),
            FieldType::User | FieldType::Users => span.people {
                @for id in items { (person(&v.caller.person(&plain(id)))) }
            },
            FieldType::File | FieldType::Files => (files.list(items)),
            FieldType::List => bdi.text { (v.list(items.iter().map(|item| name_of(v, field, item)))) },
            FieldType::Table => .scroll tabindex="0" { table {
                thead { tr { @for column in &field.columns { th.right[is_number(column)] { (column.label) } } } }
                tbody { @for row in items { tr { @for column in &field.columns {
                    td.right[is_number(column)] { (value(files, Some(column), row.get(&column.name))) }
                } } } }
            } },
        }
    }
}

/// One value as plain text, with its unit.
pub fn words(v: &Visitor, field: &FieldView, value: &Value) -> String {
    let name = name_of(v, field, value);
    match field.unit.as_ref().filter(|_| field.label_of(value).is_none()) {
        Some(unit) => format!("{name} {unit}"),
        None => name,
    }
}

/// One value, or one item of a list, as people know it.
pub(super) fn name_of(v: &Visitor, field: &FieldView, value: &Value) -> String {
    if let Some(label) = field.label_of(value) {
        return label.into();
    }
    let text = plain(value);
    match field.known_kind() {
        FieldType::Decimal => grouped(&text),
        FieldType::Boolean => if *value == true { v.t("yes") } else { v.t("no") }.into(),
        FieldType::Date => text.parse().map_or(text, |day| v.day(day)),
        FieldType::Datetime => text.parse().map_or(text, |time| v.exact_time(time)),
        FieldType::User | FieldType::Users => v.caller.person(&text).name,
        FieldType::Department => Among::Departments.named(v, &text).name,
        FieldType::Text
        | FieldType::Integer
        | FieldType::Request
        | FieldType::File
        | FieldType::Files
        | FieldType::List
        | FieldType::Table
        | FieldType::Any => text,
    }
}

pub fn named_request(v: &Visitor, named: &NamedRequest) -> Markup {
    html! { span.people {
        @if named.readable { a href=(request_path(&named.id)) { bdi { (named.title) } } } @else { bdi { (named.title) } }
        (standing_tag(v, &named.status, named.mark.as_ref()))
        @if let Some(number) = &named.number { small { (number) } }
    } }
}

/// Whether it is entered row by row.
pub(super) fn has_rows(field: &FieldView) -> bool {
    field.kind == FieldType::Table && field.computed.is_none()
}

pub fn change(
    files: Files<'_>,
    label: &str,
    field: Option<&FieldView>,
    from: Option<&Value>,
    to: Option<&Value>,
) -> Markup {
    html! { .effect.edit {
        (label) (t!(files.v, "colon")) del { (differing(files, field, from, to)) } " → " ins { (differing(files, field, to, from)) }
    } }
}

/// One side of an edit. Of a long table it has only the rows that the `other` side lacks, or nobody would find them.
pub fn differing(files: Files<'_>, field: Option<&FieldView>, side: Option<&Value>, other: Option<&Value>) -> Markup {
    let is_table = field.is_some_and(|field| field.kind == FieldType::Table);
    let both = side.and_then(Value::as_array).zip(other.and_then(Value::as_array));
    let Some((rows, others)) = both.filter(|(rows, others)| is_table && rows.len().max(others.len()) > SHORT_TABLE)
    else {
        return value(files, field, side);
    };
    let mut unmatched = HashMap::<_, usize>::new();
    for row in others {
        *unmatched.entry(row).or_default() += 1;
    }
    let is_in_both =
        |row: &&Value| unmatched.get_mut(*row).filter(|count| **count > 0).map(|count| *count -= 1).is_some();
    let (same, different): (Vec<_>, Vec<_>) = rows.iter().partition(is_in_both);
    html! {
        (value(files, field, Some(&different.into_iter().cloned().collect())))
        @if !same.is_empty() { small { (t!(files.v, "rows-unchanged", count = same.len())) } }
    }
}

fn is_number(field: &FieldView) -> bool {
    matches!(field.known_kind(), FieldType::Decimal | FieldType::Integer)
}

/// With commas between thousands, and every digit kept.
pub fn grouped(number: &str) -> String {
    let (sign, unsigned) = number.split_at(usize::from(number.starts_with('-')));
    let (whole, rest) = unsigned.split_at(unsigned.bytes().take_while(u8::is_ascii_digit).count());
    let groups: Vec<_> = whole.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    format!("{sign}{}{rest}", groups.join(","))
}
