//! A field's value, for reading.

use huiqian_api::FieldView;
use huiqian_domain::form::FieldType;
use maud::{Markup, html};
use serde_json::Value;

use crate::{files::Files, picker::Among, text::t, widgets::person};

pub fn plain(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), Into::into)
}

/// `field` is `None` for a value that the flow does not declare.
pub fn value(files: Files<'_>, field: Option<&FieldView>, shown: Option<&Value>) -> Markup {
    let Some(shown) = shown.filter(|value| !value.is_null()) else { return html! { span.quiet { "—" } } };
    let (text, items) = (plain(shown), shown.as_array().map_or(std::slice::from_ref(shown), Vec::as_slice));
    let v = files.v;
    let columns = field.map_or(&[][..], |field| &field.columns);
    html! {
        @match field.map_or(FieldType::Any, FieldView::known_kind) {
            FieldType::Text | FieldType::Any | FieldType::Request => bdi.text { (text) },
            FieldType::Decimal => span.number { (grouped(&text)) },
            FieldType::Integer => span.number { (text) },
            FieldType::Boolean => (if *shown == true { v.t("yes") } else { v.t("no") }),
            FieldType::Date => (text.parse().map_or(text.clone(), |day| v.day(day))),
            FieldType::Datetime => (text.parse().map_or(text.clone(), |time| v.exact_time(time))),
            FieldType::User | FieldType::Users => span.people {
                @for id in items { (person(&v.caller.person(&plain(id)))) }
            },
            FieldType::Department => (Among::Departments.named(v, &text).name),
            FieldType::File | FieldType::Files => (files.list(items)),
            FieldType::List => bdi.text { (v.list(items.iter().map(plain))) },
            FieldType::Table => .scroll tabindex="0" { table {
                thead { tr { @for column in columns { th.right[is_number(column)] { (column.label) } } } }
                tbody { @for row in items { tr { @for column in columns {
                    td.right[is_number(column)] { (value(files, Some(column), row.get(&column.name))) }
                } } } }
            } },
        }
    }
}

pub fn change(
    files: Files<'_>,
    label: &str,
    field: Option<&FieldView>,
    from: Option<&Value>,
    to: Option<&Value>,
) -> Markup {
    html! { .effect.edit {
        (label) (t!(files.v, "colon")) del { (value(files, field, from)) } " → " ins { (value(files, field, to)) }
    } }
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
