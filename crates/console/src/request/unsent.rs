//! What the reader has typed on a request's page, and not yet sent.

use huiqian_api::{FieldView, InstanceView, Problem, Summary};
use huiqian_app::commands;
use huiqian_domain::{command::Action, event::Outcome};

use super::editing;
use crate::{
    drafts::{Draft, Saved},
    fields::{self, Entered},
    lists,
    params::Params,
    session::Visitor,
};

pub fn draft<'a>(v: &'a Visitor, id: &str) -> Draft<'a> {
    Draft::new(v, format!("instance:{id}"))
}

pub async fn load(v: &Visitor, id: &str, query: &Params) -> Result<Saved, Problem> {
    let saved = draft(v, id).load(query).await?;
    if !saved.form.has("key") {
        return Ok(saved);
    }
    // It may have been sent from a page that never heard the answer, and must not be offered for sending again.
    match commands::answer_to(&v.gateway, &v.caller, id, &saved.form.send_options("")?.key).await? {
        Some(answer) if answer.outcome == Outcome::Accepted => {
            settle(v, id, &saved.form, answer.action).await?;
            draft(v, id).load(query).await
        }
        Some(_) | None => Ok(saved),
    }
}

/// After the action has been accepted: keeps only the edits that did not go with it.
pub async fn settle(v: &Visitor, id: &str, form: &Params, action: Action) -> Result<(), Problem> {
    let is_edit = |name: &str| {
        !takes_edits(action)
            && !form.has("save")
            && (["form.", "was.", "unsent."].iter().any(|it| name.starts_with(it)))
    };
    let left: Params = form.pairs().filter(|(name, _)| is_edit(name)).collect();
    match draft(v, id).typed_elsewhere(form).await? {
        Some(_) => Ok(()),
        None if left.pairs().next().is_some() => draft(v, id).save(&left, None).await,
        None => draft(v, id).discard().await,
    }
}

/// Whether there is a comment or an edit that deciding from a list would leave behind.
pub async fn has_any(v: &Visitor, line: &Summary) -> Result<bool, Problem> {
    let Saved { form, .. } = load(v, &line.heading.id, &Params::default()).await?;
    let declared = lists::flow_of(v, line).map(|flow| FieldView::all(&flow.form)).unwrap_or_default();
    Ok(has_comment(&form) || declared.iter().any(|field| fields::edit(field, &form).is_some()))
}

pub fn has_comment(form: &Params) -> bool {
    form.has("comment") || form.has("attachment")
}

pub fn takes_edits(action: Action) -> bool {
    matches!(action, Action::Approve | Action::Complete | Action::Execute | Action::Resubmit | Action::AdminRetry)
}

/// What the reader has changed a field to, unless the request has come to say the same.
pub fn edit(v: &Visitor, view: &InstanceView, field: &FieldView, form: &Params) -> Option<Entered> {
    // It is only shown. Unlike `was`, this mark has no command take it along.
    let kept = || {
        form.has(&format!("unsent.{}", field.name)).then(|| Entered::sent(field, &format!("form.{}", field.name), form))
    };
    fields::edit(field, form)
        .or_else(kept)
        .filter(|edit| *edit != Entered::of(v, field, editing::offered(v, view, field).as_deref()))
}

pub fn edited<'a>(v: &Visitor, view: &'a InstanceView, form: &Params) -> Vec<&'a FieldView> {
    view.fields.iter().filter(|field| edit(v, view, field, form).is_some()).collect()
}
