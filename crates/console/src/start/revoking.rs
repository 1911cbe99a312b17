//! Asking for an approved request to be revoked.

use axum::extract::Path;
use huiqian_api::{Heading, Problem, Submission};
use huiqian_app::{commands, dry_runs, flows, reading};
use maud::html;

use super::route::route;
use crate::{
    Shown, answered,
    frame::Area,
    go_to,
    params::Params,
    refusal, request_path,
    session::Visitor,
    widgets::{once, refused},
};

pub async fn show(v: Visitor, Path(id): Path<String>) -> Shown {
    page(&v, &original(&v, &id).await?, &Params::default(), None).await
}

pub async fn send(v: Visitor, Path(id): Path<String>, form: Params) -> Shown {
    let original = original(&v, &id).await?;
    let sent = commands::submit(&v.gateway, &v.caller, submission(&original, &form), &form.send_options("")?).await;
    match refusal(sent.and_then(answered))? {
        Ok(receipt) => go_to(&request_path(&receipt.instance_id)),
        Err(problem) => page(&v, &original, &form, Some(&problem)).await,
    }
}

async fn original(v: &Visitor, id: &str) -> Result<Heading, Problem> {
    Ok(reading::instance(&v.gateway, &v.caller, &id.into()).await?.heading)
}

fn submission(original: &Heading, form: &Params) -> Submission {
    let (flow, revokes) = (original.flow.clone(), Some(original.id.clone()));
    Submission { flow, revokes, comment: form.owned("comment"), ..Default::default() }
}

async fn page(v: &Visitor, original: &Heading, form: &Params, problem: Option<&Problem>) -> Shown {
    let (flow, path) = (flows::definition(&v.caller, &original.flow, None)?, request_path(&original.id));
    let previewed = dry_runs::preview(&v.gateway, &v.caller, submission(original, form)).await;
    let title = v.t("revoke-title");
    let content = html! {
        header.heading { div { a.back href=(path) { bdi { (original.title) } } h1 { (title) } } }
        @if let Some(problem) = problem.or(previewed.as_ref().err()) { (refused(v, problem, Some(flow))) }
        form.columns method="post" action={ (path) "/revoke" } {
            (once(v))
            .card.fields {
                p { (v.t("revoke-help")) }
                .field {
                    label for="comment" { (v.t("reason")) }
                    textarea #comment name="comment" { "\n" (form.verbatim("comment")) }
                }
                .buttons { button.primary { (v.t("revoke-send")) } }
            }
            @if previewed.is_ok() { aside.card { h2 { (v.t("route")) } (route(v, flow, &previewed)) } }
        }
    };
    v.answer(problem, Area::Start, title, content)
}
