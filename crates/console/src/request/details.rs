//! A request's form, with inputs for what the reader may change, and their comment.

use axum::extract::Path;
use huiqian_api::{FieldEdit, FieldView};
use huiqian_app::flows;
use huiqian_domain::form::FieldType;
use maud::{Markup, html};

use super::{
    editing::{self, Editing},
    unsent,
};
use crate::{
    Shown,
    fields::{self, Entered},
    files::{Files, Takes},
    params::Params,
    session::Visitor,
    text::t,
    widgets::{Tone, hidden, tag},
};

/// For the script, as the reader types.
pub async fn check(v: Visitor, Path(id): Path<String>, form: Params) -> Shown {
    let view = editing::read(&v, &id).await?;
    let flow = flows::definition(&v.caller, &view.heading.flow, Some(view.heading.flow_version))?;
    let editing = Editing::of(&v, &view, flow, &form, None).await?;
    editing.inputs().answer(&editing.fields, &editing.form, vec![("general-faults", editing.general_faults())])
}

/// `unseen` are the edits to mark, each with its entry if that is known.
pub fn details(editing: &Editing<'_>, unseen: &[(Option<i32>, &FieldEdit)]) -> Markup {
    let (&Editing { v, view, flow, ref form, .. }, inputs) = (editing, editing.inputs());
    let files = inputs.files;
    let shown = |field: &FieldView, value: Option<&serde_json::Value>| {
        let id = value.and_then(|id| id.as_str()).filter(|_| field.kind == FieldType::Request);
        match id.and_then(|id| view.named_request(id)) {
            Some(named) => fields::named_request(v, named),
            None => fields::value(files, Some(field), value),
        }
    };
    let first_unseen = |name: &str| {
        let first = unseen.iter().find(|(_, edit)| edit.field == name);
        first.filter(|(_, edit)| edit.from != *view.form.get(name).unwrap_or_default())
    };
    let change = |name: &str, field: Option<&FieldView>| {
        html! { @if let Some((entry, edit)) = first_unseen(name) {
            .changed {
                (tag(Tone::Warning, v.t("changed"))) " " (v.t("was")) " "
                del { (fields::differing(Files { entry: *entry, ..files }, field, Some(&edit.from), view.form.get(name))) }
            }
        } }
    };
    // One that its `show_when` has left empty was never asked for.
    let applies = |field: &&FieldView| {
        field.show_when.is_none()
            || view.form.contains_key(&field.name)
            || first_unseen(&field.name).is_some()
            || unsent::edit(v, view, field, form).is_some()
    };
    let undeclared = view.form.iter().filter(|(name, _)| !view.fields.iter().any(|field| field.name == **name));
    html! {
        dl.values {
            @for field in editing.others().filter(applies) {
                dt { (field.label) }
                dd {
                    (shown(field, view.form.get(&field.name))) (change(&field.name, Some(field)))
                    @if let Some(edit) = unsent::edit(v, view, field, form) {
                        // Or the next saving of the draft would drop it.
                        @for (name, value) in edit.pairs(field, &format!("form.{}", field.name)) { (hidden(&name, value)) }
                        (hidden(&format!("unsent.{}", field.name), "1"))
                        .changed { (tag(Tone::Quiet, v.t("not-saved"))) " " bdi.text { (edit.words().join(" · ")) } }
                    }
                }
            }
            @for field in &editing.fields { @if let Some(rows) = editing::rows_of_others(v, view, field) {
                dt { (t!(v, "other-groups", table = &field.label)) } dd { (shown(field, Some(&rows))) }
            } }
            @for (name, value) in undeclared { dt { (name) } dd { (fields::value(files, None, Some(value))) (change(name, None)) } }
            @for (name, value) in &view.variables {
                @let field = flow.variables.fields.get(name).map(|field| FieldView::new(name, field));
                dt { (field.as_ref().map_or(name, |field| &field.label)) } dd { (fields::value(files, field.as_ref(), Some(value))) }
            }
        }
        @for field in &editing.fields {
            @let (offered, edit) = (editing::offered(v, view, field), unsent::edit(v, view, field, form));
            @let current = Entered::of(v, field, offered.as_deref());
            .editable {
                @if field.computed.is_none() { (hidden(&format!("was.{}", field.name), current.fingerprint())) }
                (inputs.field(field, "form", edit.as_ref().unwrap_or(&current), editing::own_groups(v, view, field).as_ref()))
                @if edit.is_some() {
                    .changed { (tag(Tone::Quiet, v.t("not-saved"))) " " (v.t("others-see")) " " (shown(field, offered.as_deref())) }
                } @else if field.kind == FieldType::Request && offered.is_some() {
                    .changed { (shown(field, offered.as_deref())) }
                }
                (change(&field.name, Some(field)))
            }
        }
        @if !editing.fields.is_empty() { (inputs.footer(&editing.general_faults())) }
    }
}

pub fn comment_box(v: &Visitor, form: &Params, is_reason: bool) -> Markup {
    html! { .field {
        label.required[is_reason] for="comment" { (if is_reason { v.t("reason") } else { v.t("comment") }) }
        textarea #comment name="comment" required[is_reason] { "\n" (form.verbatim("comment")) }
        (Files::own(v).input("attachment", &Vec::from_iter(form.all("attachment")), Takes::Uploads))
    } }
}
