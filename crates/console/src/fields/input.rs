//! The inputs for a field.

use huiqian_api::{FieldView, Problem};
use huiqian_domain::form::FieldType;
use maud::{Markup, html};

use super::{Entered, faults::fault, plain};
use crate::{
    drafts::LOCAL_TIME,
    files::{Files, Takes},
    picker::Among,
    widgets::{Icon, hidden},
};

pub struct Inputs<'a> {
    pub files: Files<'a>,
    /// Shown beside each field that it names.
    pub problem: Option<&'a Problem>,
}

impl Inputs<'_> {
    pub fn all(&self, fields: &[FieldView], root: &str, entered: impl Fn(&FieldView, &str) -> Entered) -> Markup {
        html! { @for field in fields {
            @let path = format!("{root}.{}", field.name);
            (self.field(field, &path, &entered(field, &path)))
        } }
    }

    /// With its label, and its fault if it has one.
    pub fn field(&self, field: &FieldView, path: &str, entered: &Entered) -> Markup {
        let fault = self.problem.and_then(|problem| fault(self.files.v, problem, field, path, entered));
        let is_wide = matches!(field.known_kind(), FieldType::Table | FieldType::File | FieldType::Files);
        html! {
            .field.wide[is_wide].invalid[fault.is_some()] role="group" aria-labelledby={ (path) ":label" } {
                label.required[field.required] id={ (path) ":label" } for=(path) { (field.label) }
                (self.control(field, path, entered))
                @if let Some(fault) = fault { p.error role="alert" { (fault) } }
            }
        }
    }

    fn control(&self, field: &FieldView, path: &str, entered: &Entered) -> Markup {
        let (v, text) = (self.files.v, entered.text());
        let choices = || {
            let name = |id: &str| match field.known_kind() == FieldType::Department {
                true => Among::Departments.named(v, id).name,
                false if matches!(field.known_kind(), FieldType::User | FieldType::Users) => v.caller.person(id).name,
                false => id.into(),
            };
            let choice = |choice: &serde_json::Value| {
                let value = Entered::of(v, field, Some(choice)).text().to_owned();
                (value, name(&plain(choice)))
            };
            field.one_of.iter().map(choice).collect::<Vec<_>>()
        };
        let is_number = field.kind == FieldType::Decimal;
        let is_chosen =
            |value: &str| entered.texts.iter().any(|text| text == value || is_number && same_number(text, value));
        let is_limited = !field.one_of.is_empty();
        html! {
            @match field.known_kind() {
                FieldType::Boolean => .choices {
                    @for (value, label) in [("true", v.t("yes")), ("false", v.t("no"))] {
                        label { input type="radio" name=(path) value=(value) checked[text == value]; (label) }
                    }
                    @if !field.required {
                        label { input type="radio" name=(path) value="" checked[text.is_empty()]; (v.t("no-answer")) }
                    }
                },
                FieldType::Users | FieldType::List if is_limited => .choices {
                    @for (value, label) in choices() {
                        label { input type="checkbox" name=(path) value=(value) checked[is_chosen(&value)]; (label) }
                    }
                },
                FieldType::File => (self.files.input(path, &entered.texts, Takes::One)),
                FieldType::Files => (self.files.input(path, &entered.texts, Takes::Several)),
                FieldType::Table => (self.table(field, path, entered)),
                _ if is_limited => select id=(path) name=(path) {
                    option value="" { (v.t("choose")) }
                    @for (value, label) in choices() { option value=(value) selected[is_chosen(&value)] { (label) } }
                },
                FieldType::Text | FieldType::Any | FieldType::Request => textarea id=(path) name=(path) rows="1" { (text) },
                FieldType::List => textarea id=(path) name=(path) placeholder=(v.t("one-on-each-line")) {
                    (entered.texts.join("\n"))
                },
                FieldType::Decimal => {
                    input id=(path) name=(path) value=(text) inputmode="decimal";
                },
                FieldType::Integer => {
                    input id=(path) name=(path) value=(text) inputmode="numeric";
                },
                FieldType::Date => { input id=(path) name=(path) value=(text) type="date"; },
                FieldType::Datetime => { input id=(path) name=(path) value=(text) type="datetime-local"; (hidden(LOCAL_TIME, path)) },
                FieldType::User => (Among::People.input(v, path, &entered.texts, false)),
                FieldType::Users => (Among::People.input(v, path, &entered.texts, true)),
                FieldType::Department => (Among::Departments.input(v, path, &entered.texts, false)),
            }
        }
    }

    fn table(&self, field: &FieldView, path: &str, entered: &Entered) -> Markup {
        // Stands for the index in the blank row that the script copies. A table within the row has a longer one.
        let (v, new_row) = (self.files.v, "#".repeat(1 + path.matches('[').count()));
        let row = |index: &str, row| {
            html! {
                .parts.line {
                    (hidden(path, index))
                    @for (column, cell) in cells(field, row) {
                        (self.field(column, &format!("{path}[{index}].{}", column.name), &cell))
                    }
                    button.plain type="button" data-remove aria-label=(v.t("row-remove")) {
                        (Icon::Cross)
                    }
                }
            }
        };
        let count = entered.rows.len().max(1);
        html! {
            .lines {
                @for index in 0..count { (row(&index.to_string(), entered.rows.get(index))) }
                template { (row(&new_row, None)) }
                button type="button" data-add=(count) { "+ " (v.t("row-add")) }
            }
        }
    }
}

fn cells<'a>(field: &'a FieldView, row: Option<&'a Vec<Entered>>) -> impl Iterator<Item = (&'a FieldView, Entered)> {
    field.columns.iter().zip(row.into_iter().flatten().cloned().chain(std::iter::repeat_with(Entered::default)))
}

fn same_number(a: &str, b: &str) -> bool {
    huiqian_domain::form::exact(a).is_some_and(|a| Some(a) == huiqian_domain::form::exact(b))
}
