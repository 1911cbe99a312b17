//! A field on a page that asks for it: its label, its control, and what the form's rules say of it.

use huiqian_api::{FieldView, NamedRequest};
use huiqian_app::filling::FormOf;
use huiqian_domain::{flow::Flow, form::FieldType};
use maud::{Markup, html};
use serde_json::Value;

use super::{Entered, Findings, findings::Spot, show};
use crate::{
    files::Files,
    text::t,
    widgets::{Icon, hidden},
    words::conditions::in_words,
};

#[derive(Clone, Copy)]
pub struct Inputs<'a> {
    pub files: Files<'a>,
    pub flow: &'a Flow,
    pub form: FormOf<'a>,
    pub findings: &'a Findings,
    /// The other requests that the form names.
    pub named: &'a [NamedRequest],
}

/// The groups of a table's rows that are someone's to edit. A row cannot leave its group, nor begin another.
pub struct Groups<'a> {
    pub column: &'a str,
    pub keys: Vec<&'a str>,
}

impl Inputs<'_> {
    pub fn all(&self, fields: &[FieldView], root: &str, entered: impl Fn(&FieldView, &str) -> Entered) -> Markup {
        html! { @for field in fields {
            (self.field(field, root, &entered(field, &format!("{root}.{}", field.name)), None))
        } }
    }

    pub fn field(&self, field: &FieldView, root: &str, entered: &Entered, groups: Option<&Groups<'_>>) -> Markup {
        self.any(field, &format!("{root}.{}", field.name), entered, &self.findings.at(root, field), groups)
    }

    /// Where the faults that have no field are shown, and the button that stands in for the script.
    pub fn footer(&self, general: &Markup) -> Markup {
        let has_rules = self.flow.form.ruled().next().is_some() || !self.flow.checks.is_empty();
        html! {
            #general-faults.fields { (general) }
            @if has_rules { p.unscripted { button name="only_save" value="1" { (self.files.v.t("check-form")) } } }
        }
    }

    fn any(
        &self,
        field: &FieldView,
        name: &str,
        entered: &Entered,
        spot: &Spot<'_>,
        groups: Option<&Groups<'_>>,
    ) -> Markup {
        let control = if field.computed.is_some() {
            html! { output id=(name) data-result { (self.result(field, entered, spot)) } }
        } else if field.kind == FieldType::Table {
            self.table(field, name, entered, spot, groups)
        } else {
            self.control(field, name, entered)
        };
        self.framed(field, name, entered, spot, &control)
    }

    /// One that is not shown is still there, so that what was typed in it is back when it is. The engine drops its value.
    fn framed(&self, field: &FieldView, name: &str, entered: &Entered, spot: &Spot<'_>, control: &Markup) -> Markup {
        let v = self.files.v;
        let mark = spot.mark(v, field, entered).filter(|mark| !mark.waits || self.findings.is_refused());
        let is_wide = matches!(field.known_kind(), FieldType::Table | FieldType::File | FieldType::Files);
        let help = field.help.as_ref().map(|_| format!("{name}:help"));
        let unit = field.unit.as_ref().filter(|_| field.computed.is_none() && !is_wide);
        // A cell is too narrow to share with its unit.
        let (unit, unit_in_label) = if name.contains('[') { (None, unit) } else { (unit, None) };
        html! {
            .field.wide[is_wide].invalid[mark.is_some()].unshown[spot.is_shown == Some(false)] data-name=(name)
                role="group" aria-labelledby={ (name) ":label" } aria-describedby=[&help] {
                label.required[spot.is_required(field)] id={ (name) ":label" } for=(name) {
                    (field.label) @if let Some(unit) = unit_in_label { " (" bdi { (unit) } ")" }
                }
                @if let Some(unit) = unit { .measured { (control) bdi { (unit) } } } @else { (control) }
                @if let Some(text) = &field.help { small id=[&help] dir="auto" { (text) } }
                @if let Some(condition) = &field.show_when {
                    small.unscripted { (t!(v, "only-if", condition = in_words(v, self.flow, condition))) }
                }
                @if field.computed.is_none() { small data-result { (self.result(field, entered, spot)) } }
                @if let Some(mark) = mark { p.error role="alert" { (mark.text) } }
            }
        }
    }

    /// The value that the form's rules give it: what is computed, or its default while it is empty.
    pub(super) fn result(&self, field: &FieldView, entered: &Entered, spot: &Spot<'_>) -> Markup {
        let v = self.files.v;
        if field.computed.is_some() {
            let is_unknown = spot.value.is_none() && spot.faults(field).next().is_some();
            return html! {
                @if is_unknown { span.quiet { (v.t("not-worked-out")) } } @else { (show::value(self.files, Some(field), spot.value)) }
            };
        }
        let default =
            spot.value.or(field.default.as_ref()).filter(|_| entered.is_blank() && field.kind != FieldType::Table);
        html! { @if let Some(default) = default { (v.t("if-left-empty")) " " (show::value(self.files, Some(field), Some(default))) } }
    }

    fn table(
        &self,
        field: &FieldView,
        name: &str,
        entered: &Entered,
        spot: &Spot<'_>,
        groups: Option<&Groups<'_>>,
    ) -> Markup {
        // Stands for the index in the blank row that the script copies. A table within the row has a longer one.
        let (v, new_row, blank) = (self.files.v, "#".repeat(1 + name.matches('[').count()), Entered::default());
        let line = |index: &str, row: Option<usize>| {
            html! {
                .parts.line {
                    (hidden(name, index))
                    @for (place, column) in field.columns.iter().enumerate() {
                        @let (name, spot) = (format!("{name}[{index}].{}", column.name), spot.cell(field, row, column));
                        @let cell = row.and_then(|row| entered.rows[row].get(place)).unwrap_or(&blank);
                        @match groups.filter(|groups| groups.column == column.name) {
                            Some(groups) => (self.framed(column, &name, cell, &spot, &self.group_key(column, &name, cell, groups))),
                            None => (self.any(column, &name, cell, &spot, None)),
                        }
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
                @for index in 0..count { (line(&index.to_string(), (index < entered.rows.len()).then_some(index))) }
                template { (line(&new_row, None)) }
                button type="button" data-add=(count) { "+ " (v.t("row-add")) }
            }
        }
    }

    fn group_key(&self, column: &FieldView, name: &str, entered: &Entered, groups: &Groups<'_>) -> Markup {
        let words = |key: &str| show::words(self.files.v, column, &Value::from(key));
        if entered.is_blank() {
            return self.select(name, groups.keys.iter().map(|key| (key.to_string(), words(key), false)));
        }
        html! { (hidden(name, entered.text())) output id=(name) { bdi { (words(entered.text())) } } }
    }
}
