//! A value as its inputs hold it, which need not be valid.

use std::collections::HashSet;

use huiqian_api::{FieldView, Problem};
use huiqian_app::sign_in::digest;
use huiqian_domain::form::FieldType;
use serde_json::Value;

use super::plain;
use crate::{files, params::Params, picker::Among, session::Visitor};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Entered {
    /// One for a box, several for a list, and none if it is computed. A file is its JSON, or a link as it was typed.
    pub texts: Vec<String>,
    /// The rows of a table, each with a cell for each column.
    pub rows: Vec<Vec<Self>>,
}

impl Entered {
    pub fn of(v: &Visitor, field: &FieldView, value: Option<&Value>) -> Self {
        let Some(value) = value.filter(|value| !value.is_null() && field.computed.is_none()) else {
            return Self::default();
        };
        let items = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
        let texts = match field.known_kind() {
            FieldType::Table => {
                let row = |row: &Value| field.columns.iter().map(|it| Self::of(v, it, row.get(&it.name))).collect();
                return Self::from_rows(items.iter().map(row));
            }
            FieldType::Datetime => plain(value).parse().map(|time| v.to_local(time)).into_iter().collect(),
            FieldType::File | FieldType::Files => items.iter().map(Value::to_string).collect(),
            FieldType::Any => vec![value.to_string()],
            FieldType::Users | FieldType::List => items.iter().map(plain).collect(),
            FieldType::Text
            | FieldType::Decimal
            | FieldType::Integer
            | FieldType::Boolean
            | FieldType::Date
            | FieldType::User
            | FieldType::Request
            | FieldType::Department => vec![plain(value)],
        };
        Self::from_texts(field, texts.iter().map(String::as_str))
    }

    pub fn sent(field: &FieldView, path: &str, params: &Params) -> Self {
        if field.computed.is_some() {
            Self::default()
        } else if field.kind == FieldType::Table {
            Self::from_rows(Self::rows_sent(field, path, params).map(|(_, cells)| cells))
        } else {
            Self::from_texts(field, params.all(path))
        }
    }

    /// A table's rows, blank ones too, each with the name that the page has for it.
    pub fn rows_sent(table: &FieldView, path: &str, params: &Params) -> impl Iterator<Item = (String, Vec<Self>)> {
        // Or a small form that names one long row many times would fill the memory.
        let mut seen = HashSet::new();
        params.all(path).filter(move |index| seen.insert(*index)).map(move |index| {
            let row = format!("{path}[{index}]");
            let cells = table.columns.iter().map(|it| Self::sent(it, &format!("{row}.{}", it.name), params)).collect();
            (row, cells)
        })
    }

    fn from_rows(rows: impl Iterator<Item = Vec<Self>>) -> Self {
        Self { texts: Vec::new(), rows: rows.filter(|row| !row.iter().all(Self::is_blank)).collect() }
    }

    fn from_texts<'a>(field: &FieldView, texts: impl Iterator<Item = &'a str>) -> Self {
        let is_lines = field.kind == FieldType::List && field.one_of.is_empty();
        let texts = texts.flat_map(|text| text.splitn(if is_lines { usize::MAX } else { 1 }, '\n'));
        let texts = texts.map(|text| text.trim().replace("\r\n", "\n").replace('\r', "\n"));
        let mut texts: Vec<_> = texts.filter(|text| !text.is_empty()).collect();
        // Ticked boxes come back in the order of the choices, which must not count as an edit.
        if !field.one_of.is_empty() {
            texts.sort();
        }
        Self { texts, rows: Vec::new() }
    }

    pub fn is_blank(&self) -> bool {
        self.texts.is_empty() && self.rows.is_empty()
    }

    /// Whether something else was typed beside what was picked, where only one can be.
    pub fn is_ambiguous(&self, field: &FieldView) -> bool {
        let is_picked = field.table.is_some() || field.kind == FieldType::Request;
        let takes_many = matches!(field.known_kind(), FieldType::List | FieldType::Users);
        is_picked && !takes_many && self.texts.iter().any(|text| text != self.text())
    }

    pub fn text(&self) -> &str {
        self.texts.last().map_or("", String::as_str)
    }

    /// All that was typed, whatever its shape, and the names of files.
    pub fn words(&self) -> Vec<String> {
        let word = |text: &String| files::read(text)["name"].as_str().map_or_else(|| text.clone(), Into::into);
        self.texts.iter().map(word).chain(self.rows.iter().flatten().flat_map(Self::words)).collect()
    }

    /// What a browser would send for it.
    pub fn pairs(&self, field: &FieldView, path: &str) -> Vec<(String, String)> {
        let mut pairs: Vec<_> = self.texts.iter().map(|text| (path.to_owned(), text.clone())).collect();
        for (index, cells) in self.rows.iter().enumerate() {
            pairs.push((path.into(), index.to_string()));
            for (column, cell) in field.columns.iter().zip(cells) {
                pairs.extend(cell.pairs(column, &format!("{path}[{index}].{}", column.name)));
            }
        }
        pairs
    }

    /// Whether all that was entered for the `old` field would be shown, and mean the same, in a form with these `fields`.
    pub fn has_a_place(&self, old: &FieldView, fields: &[FieldView]) -> bool {
        let Some(new) = fields.iter().find(|new| new.name == old.name && new.kind == old.kind) else {
            return self.is_blank();
        };
        let is_a_choice =
            |text: &String| new.one_of.is_empty() || new.one_of.iter().any(|choice| plain(choice) == *text);
        let mut cells = self.rows.iter().flat_map(|cells| cells.iter().zip(&old.columns));
        self.texts.iter().all(is_a_choice) && cells.all(|(cell, column)| cell.has_a_place(column, &new.columns))
    }

    /// A page carries this for each field that it offers, so that only fields which were really changed are sent.
    /// Otherwise a stale page would undo someone else's edit.
    pub fn fingerprint(&self) -> String {
        digest(&format!("{self:?}"))
    }

    /// The people or the department that it stands for, if the field is for those and is filled in.
    pub fn picked(&self, v: &Visitor, field: &FieldView) -> Option<Result<Value, Problem>> {
        let texts = self.texts.iter().map(String::as_str);
        match field.known_kind() {
            _ if self.is_blank() => None,
            FieldType::User => Some(Among::People.resolve_one(v, texts).map(Value::from)),
            FieldType::Department => Some(Among::Departments.resolve_one(v, texts).map(Value::from)),
            FieldType::Users => Some(texts.map(|text| Among::People.resolve(v, text)).collect()),
            _ => None,
        }
    }

    /// The JSON for the engine, which checks it. What is unclear goes as a list, which it refuses with any other faults.
    pub fn value(&self, v: &Visitor, field: &FieldView) -> Value {
        let (text, list) = (self.text(), || Value::from(self.texts.clone()));
        match field.known_kind() {
            _ if self.is_blank() => Value::Null,
            _ if self.is_ambiguous(field) => list(),
            FieldType::Text | FieldType::Date | FieldType::Request => text.into(),
            FieldType::Decimal | FieldType::Integer => ungrouped(text).into(),
            FieldType::Boolean | FieldType::Any => text.parse().unwrap_or_else(|_| text.into()),
            FieldType::Datetime => v.with_offset(text).into(),
            FieldType::User | FieldType::Users | FieldType::Department => {
                self.picked(v, field).and_then(Result::ok).unwrap_or_else(list)
            }
            FieldType::List => list(),
            FieldType::File if self.texts.len() == 1 => files::read(text),
            FieldType::File | FieldType::Files => self.texts.iter().map(|text| files::read(text)).collect(),
            FieldType::Table => {
                let cell = |(column, cell): (&FieldView, &Self)| (column.name.clone(), cell.value(v, column));
                let is_typed = |(column, _): &(&FieldView, &Self)| column.computed.is_none();
                let row =
                    |cells: &Vec<Self>| field.columns.iter().zip(cells).filter(is_typed).map(cell).collect::<Value>();
                self.rows.iter().map(row).collect()
            }
        }
    }
}

/// Takes 1,234.5 as the console shows it, and the wide digits of a Chinese keyboard. Any other comma could be a
/// decimal mark, so it stays, to be refused.
fn ungrouped(text: &str) -> String {
    let narrow = |wide| match wide {
        '！'..='～' => char::from_u32(u32::from(wide) - 0xfee0).unwrap_or(wide),
        '。' => '.',
        other => other,
    };
    let text: String = text.chars().map(narrow).collect();
    let bare = text.replace(',', "");
    if !bare.trim_start_matches('-').starts_with('0') && super::show::grouped(&bare) == text { bare } else { text }
}

#[cfg(test)]
mod tests {
    use huiqian_domain::flow::Flow;

    use super::*;

    fn field(declaration: &str) -> FieldView {
        let source = format!("flow: f\nform: {{a: {declaration}}}\nsteps: [approve: {{id: s, by: [ann]}}]");
        FieldView::all(&Flow::parse(&source).unwrap().flow.form).remove(0)
    }

    fn sent(field: &FieldView, form: &str) -> Entered {
        Entered::sent(field, "a", &Params::parse(form.as_bytes()).unwrap())
    }

    #[test]
    fn what_a_browser_does_to_an_untouched_field_is_no_edit() {
        let (text, list) = (field("{type: text}"), field("{type: list, one_of: [x, y]}"));
        assert_eq!(Entered::from_texts(&text, [" one\rtwo\n"].into_iter()), sent(&text, "a=+one%0D%0Atwo%0D%0A"));
        assert_eq!(Entered::from_texts(&list, ["y", "x"].into_iter()), sent(&list, "a=x&a=y"));
    }

    #[test]
    fn a_row_that_is_named_many_times_is_read_once_and_too_many_are_refused() {
        let table = field("{type: table, columns: {b: {type: text}}}");
        assert_eq!(sent(&table, &format!("{}a[0].b=long", "a=0&".repeat(1000))).rows.len(), 1);
        assert!(Params::parse("a=0&".repeat(150_000).as_bytes()).is_err());
    }

    #[test]
    fn a_computed_cell_is_never_read_from_a_page() {
        let table =
            field("{type: table, columns: {b: {type: integer}, c: {type: integer, computed: '(row.b ?? 0) * 2'}}}");
        assert_eq!(sent(&table, "a=0&a[0].b=1&a[0].c=9&a=1&a[1].c=9"), sent(&table, "a=0&a[0].b=1"));
    }

    #[test]
    fn numbers_are_taken_as_people_type_them() {
        assert_eq!(["1,234,567.50", "-1,200", "１２。５"].map(ungrouped), ["1234567.50", "-1200", "12.5"]);
    }

    #[test]
    fn a_comma_that_may_be_a_decimal_mark_is_not_dropped() {
        for text in ["12,5", "0,125", "1.234,50", "1234,567"] {
            assert_eq!(ungrouped(text), text);
        }
    }
}
