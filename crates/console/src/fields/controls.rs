//! The box, list or picker in which a field's value is entered.

use huiqian_api::FieldView;
use huiqian_domain::form::{FieldType, exact};
use maud::{Markup, html};

use super::{Entered, Inputs, show};
use crate::{
    drafts::LOCAL_TIME,
    files::Takes,
    picker::{Among, keys, requests},
    widgets::hidden,
};

impl Inputs<'_> {
    /// For any field but a table, whose cells each have one.
    pub(super) fn control(&self, field: &FieldView, name: &str, entered: &Entered) -> Markup {
        let (v, text, kind) = (self.files.v, entered.text(), field.known_kind());
        let many = matches!(kind, FieldType::Users | FieldType::List);
        if let Some(table) = &field.table {
            return keys::input(v, self.form, table, name, &entered.texts, many);
        }
        let is_chosen = |value: &str| {
            entered.texts.iter().any(|text| text == value || kind == FieldType::Decimal && same_number(text, value))
        };
        let choices = field.one_of.iter().map(|choice| {
            let value = Entered::of(v, field, Some(choice)).text().to_owned();
            let is_chosen = is_chosen(&value);
            (value, show::name_of(v, field, choice), is_chosen)
        });
        let is_limited = !field.one_of.is_empty();
        html! {
            @match kind {
                FieldType::Boolean => .choices {
                    @for (value, label) in [("true", v.t("yes")), ("false", v.t("no"))] {
                        label { input type="radio" name=(name) value=(value) checked[text == value]; (label) }
                    }
                    @if !field.required {
                        label { input type="radio" name=(name) value="" checked[text.is_empty()]; (v.t("no-answer")) }
                    }
                },
                _ if is_limited && many => .choices {
                    @for (value, label, is_chosen) in choices {
                        label { input type="checkbox" name=(name) value=(value) checked[is_chosen]; (label) }
                    }
                },
                FieldType::File => (self.files.input(name, &entered.texts, Takes::One)),
                FieldType::Files => (self.files.input(name, &entered.texts, Takes::Several)),
                _ if is_limited => (self.select(name, choices)),
                FieldType::Text | FieldType::Any | FieldType::Table => textarea id=(name) name=(name) rows="1" { (text) },
                FieldType::List => textarea id=(name) name=(name) placeholder=(v.t("one-on-each-line")) {
                    (entered.texts.join("\n"))
                },
                FieldType::Decimal => { input id=(name) name=(name) value=(text) inputmode="decimal"; },
                FieldType::Integer => { input id=(name) name=(name) value=(text) inputmode="numeric"; },
                FieldType::Date => { input id=(name) name=(name) value=(text) type="date"; },
                FieldType::Datetime => { input id=(name) name=(name) value=(text) type="datetime-local"; (hidden(LOCAL_TIME, name)) },
                FieldType::User | FieldType::Users => (Among::People.input(v, name, &entered.texts, many)),
                FieldType::Department => (Among::Departments.input(v, name, &entered.texts, false)),
                FieldType::Request => (requests::input(v, field, name, &entered.texts, self.named)),
            }
        }
    }

    /// Each choice has its value, its label, and whether it is chosen.
    pub(super) fn select(&self, name: &str, choices: impl Iterator<Item = (String, String, bool)>) -> Markup {
        html! { select id=(name) name=(name) {
            option value="" { (self.files.v.t("choose")) }
            @for (value, label, is_chosen) in choices { option value=(value) selected[is_chosen] { (label) } }
        } }
    }
}

fn same_number(a: &str, b: &str) -> bool {
    exact(a).is_some_and(|a| Some(a) == exact(b))
}
