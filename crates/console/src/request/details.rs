//! A request's form, with inputs for what the reader may change, and their comment.

use huiqian_api::{FieldEdit, FieldView, InstanceView};
use huiqian_domain::{command::Action, flow::Flow};
use maud::{Markup, html};

use super::{buttons::is_mine, unsent};
use crate::{
    drafts::Saved,
    fields::{self, Entered, Inputs},
    files::{Files, Takes},
    params::Params,
    session::Visitor,
    widgets::{Tone, hidden, tag},
};

/// `unseen` are the edits to mark, each with its entry if that is known.
pub fn details(
    v: &Visitor,
    view: &InstanceView,
    flow: &Flow,
    saved: &Saved,
    unseen: &[(Option<i32>, &FieldEdit)],
) -> Markup {
    let (files, mine) =
        (Files::of(v, &view.heading.id), Vec::from_iter(view.tasks.iter().filter(|task| is_mine(v, task))));
    let repairs = view.offers(Action::AdminRetry);
    let is_editable = |field: &&FieldView| repairs || mine.iter().any(|task| task.editable.contains(&field.name));
    let now = |field: &FieldView| fields::value(files, Some(field), view.form.get(&field.name));
    let change = |name: &str, field: Option<&FieldView>| {
        let first = unseen.iter().find(|(_, edit)| edit.field == name);
        html! { @if let Some((entry, edit)) = first.filter(|(_, edit)| edit.from != *view.form.get(name).unwrap_or_default()) {
            .changed {
                (tag(Tone::Warning, v.t("changed"))) " " (v.t("was")) " "
                del { (fields::value(Files { entry: *entry, ..files }, field, Some(&edit.from))) }
            }
        } }
    };
    let undeclared = view.form.iter().filter(|(name, _)| !view.fields.iter().any(|field| field.name == **name));
    let inputs = Inputs { files, problem: saved.problem.as_ref() };
    html! {
        dl.values {
            @for field in view.fields.iter().filter(|field| !is_editable(field)) {
                dt { (field.label) }
                dd {
                    (now(field)) (change(&field.name, Some(field)))
                    @if let Some(edit) = unsent::edit(v, view, field, &saved.form) {
                        // Or the next saving of the draft would drop it.
                        @for (name, value) in edit.pairs(field, &format!("form.{}", field.name)) { (hidden(&name, value)) }
                        (hidden(&format!("unsent.{}", field.name), "1"))
                        .changed { (tag(Tone::Quiet, v.t("not-saved"))) " " bdi.text { (edit.words().join(" · ")) } }
                    }
                }
            }
            @for (name, value) in undeclared { dt { (name) } dd { (fields::value(files, None, Some(value))) (change(name, None)) } }
            @for (name, value) in &view.variables {
                @let field = flow.variables.fields.get(name).map(|field| FieldView::new(name, field));
                dt { (field.as_ref().map_or(name, |field| &field.label)) } dd { (fields::value(files, field.as_ref(), Some(value))) }
            }
        }
        @for field in view.fields.iter().filter(is_editable) {
            @let (current, edit) = (Entered::of(v, field, view.form.get(&field.name)), unsent::edit(v, view, field, &saved.form));
            @let required = field.required || mine.iter().any(|task| task.requires.contains(&field.name));
            div {
                (hidden(&format!("was.{}", field.name), current.fingerprint()))
                (inputs.field(&FieldView { required, ..field.clone() }, &format!("form.{}", field.name), edit.as_ref().unwrap_or(&current)))
                @if edit.is_some() { .changed { (tag(Tone::Quiet, v.t("not-saved"))) " " (v.t("others-see")) " " (now(field)) } }
                (change(&field.name, Some(field)))
            }
        }
    }
}

pub fn comment_box(v: &Visitor, form: &Params, is_reason: bool) -> Markup {
    html! { .field {
        label.required[is_reason] for="comment" { (if is_reason { v.t("reason") } else { v.t("comment") }) }
        textarea #comment name="comment" required[is_reason] { "\n" (form.verbatim("comment")) }
        (Files::own(v).input("attachment", &Vec::from_iter(form.all("attachment")), Takes::Uploads))
    } }
}
