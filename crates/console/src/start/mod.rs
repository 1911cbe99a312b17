//! A new request: filling in its form, and sending it.
//!
//! Each filling-in has an ID of its own, in the page's address. It names the draft, and gives the ID of the request that
//! the draft becomes, so neither Back nor a second tab can start two.

mod choosing;
mod revoking;
mod route;
mod trial;

use axum::{
    Router,
    extract::Path,
    routing::{get, post},
};
use huiqian_api::{FieldView, Heading, InstanceView, Problem, Submission, Summary};
use huiqian_app::{Gateway, commands, flows, lists::summaries, reading};
use huiqian_domain::{flow::Flow, instance::LinkKind, refusal::Code};
use maud::{Markup, html};
use uuid::Uuid;

use self::trial::{Trial, defaults};
use super::{
    Shown, answered,
    drafts::{Draft, Saved},
    escaped,
    fields::{self, Entered},
    frame::Area,
    go_to, link, lists,
    params::Params,
    picker::requests,
    refusal, request_path,
    session::Visitor,
    text::t,
    widgets::{Tone, author, hidden, notice, once, refused},
};

/// Begins the subject of each draft. Its ID and its flow follow.
const DRAFTS: &str = "new:";

pub fn routes() -> Router<Gateway> {
    Router::new()
        .route("/new", get(choosing::choose))
        .route("/new/{flow}", get(show).post(submit))
        .route("/new/{flow}/check", post(check))
        .route("/instances/{id}/again", post(again))
        .route("/instances/{id}/amend", post(amend))
        .route("/instances/{id}/revoke", get(revoking::show).post(revoking::send))
}

fn form_path(flow: &str) -> String {
    format!("/new/{}", escaped(flow))
}

fn draft<'a>(v: &'a Visitor, flow: &str, id: Uuid) -> Draft<'a> {
    Draft::new(v, format!("{DRAFTS}{id}:{flow}"))
}

fn instance_id(v: &Visitor, draft: Uuid) -> String {
    Uuid::new_v5(&Uuid::NAMESPACE_URL, format!("{}{draft}", v.signature()).as_bytes()).to_string()
}

fn latest_version(v: &Visitor, flow: &Flow) -> i32 {
    v.caller.catalog.latest(&flow.key).map_or(0, |(version, _)| version.0)
}

fn submission(v: &Visitor, flow: &Flow, form: &Params) -> Result<Submission, Problem> {
    Ok(Submission {
        flow: flow.key.to_string(),
        form: fields::filled(v, &FieldView::all(&flow.form), "form", form)?,
        title: form.owned("title"),
        amends: form.owned("amends"),
        instance_id: form.number("draft").map(|draft| instance_id(v, draft)),
        ..Default::default()
    })
}

async fn submit(v: Visitor, Path(key): Path<String>, form: Params) -> Shown {
    let (flow, id) = (flows::definition(&v.caller, &key, None)?, form.number("draft").unwrap_or_else(Uuid::new_v4));
    let draft = draft(&v, &key, id);
    let back = async |problem: Option<Problem>| {
        draft.send_back(&form_path(&key), &[("draft", &id.to_string())], &form, problem.as_ref()).await
    };
    if form.has("only_save") || form.number("flow_version") != Some(latest_version(&v, flow)) {
        return back(None).await;
    }
    let sending = async {
        let (form, _) = requests::identify(&v, &FieldView::all(&flow.form), &form).await?;
        answered(commands::submit(&v.gateway, &v.caller, submission(&v, flow, &form)?, &form.send_options("")?).await?)
    };
    match refusal(sending.await)? {
        Ok(receipt) => {
            draft.discard().await?;
            go_to(&request_path(&receipt.instance_id))
        }
        Err(problem) => back(Some(problem)).await,
    }
}

async fn check(v: Visitor, Path(key): Path<String>, form: Params) -> Shown {
    let trial = Trial::of(&v, flows::definition(&v.caller, &key, None)?, &form, None).await?;
    let parts = vec![("general-faults", trial.findings.general(&v, &[])), ("preview", trial.route.clone())];
    trial.inputs().answer(&trial.fields, &trial.form, parts)
}

pub fn again_button(v: &Visitor, finished: &Heading) -> Markup {
    let is_starter =
        v.caller.catalog.latest(&finished.flow).is_some_and(|(_, flow)| flow.may_be_started_by(v.caller.user()));
    let may_start = is_starter && flows::require_not_retired(&v.caller, &finished.flow).is_ok();
    html! { @if may_start {
        form method="post" action={ (request_path(&finished.id)) "/again" } { (author(v)) button { (v.t("submit-again")) } }
    } }
}

pub fn change_buttons(v: &Visitor, view: &InstanceView) -> Markup {
    let (path, may_start) = (request_path(&view.heading.id), |kind: LinkKind| view.may_start.contains(&kind.into()));
    html! {
        @if may_start(LinkKind::Amendment) {
            form method="post" action={ (path) "/amend" } { (author(v)) button { (v.t("action-AMEND")) } }
        }
        @if may_start(LinkKind::Revocation) { a.button href={ (path) "/revoke" } { (v.t("action-REVOKE")) } }
    }
}

async fn again(v: Visitor, Path(id): Path<String>) -> Shown {
    copy(v, id, String::new()).await
}

async fn amend(v: Visitor, Path(id): Path<String>) -> Shown {
    copy(v, id.clone(), id).await
}

/// Makes a draft that says what the request did. `amends` is empty unless the draft is to take its place.
async fn copy(v: Visitor, id: String, amends: String) -> Shown {
    let view = reading::instance(&v.gateway, &v.caller, &id.as_str().into()).await?;
    let Heading { title, flow, flow_name, flow_version, .. } = view.heading;
    flows::require_not_retired(&v.caller, &flow)?;
    // One that the flow made would no longer follow the form.
    let is_made = flows::definition(&v.caller, &flow, Some(flow_version))?.title.is_some();
    let title = if is_made || title == flow_name { String::new() } else { title };
    let own = [("title", title), ("flow_version", flow_version.to_string()), ("copy_of", id), ("amends", amends)];
    let values = view.fields.iter().flat_map(|field| {
        Entered::of(&v, field, view.form.get(&field.name)).pairs(field, &format!("form.{}", field.name))
    });
    let form: Params = own.map(|(name, value)| (name.to_owned(), value)).into_iter().chain(values).collect();
    let new = Uuid::new_v4();
    draft(&v, &flow, new).send_back(&form_path(&flow), &[("draft", &new.to_string())], &form, None).await
}

/// What is typed into it comes from the draft and never from the query, or a link could fill in the form.
async fn show(v: Visitor, Path(key): Path<String>, query: Params) -> Shown {
    let (v, flow) = (&v, flows::definition(&v.caller, &key, None)?);
    let (title, path) = (flow.name.as_deref().unwrap_or(&key), form_path(&key));
    let Some(id) = query.number("draft") else { return go_to(&link(&path, &[("draft", &Uuid::new_v4().to_string())])) };
    let draft = draft(v, &key, id);
    let saved = draft.load(&query).await?;
    if let Some(Some(sent)) = summaries(&v.gateway, &v.caller, vec![(&instance_id(v, id), 0)]).await?.pop() {
        draft.discard().await?;
        return v.page(Area::Start, title, already_sent(v, &sent, &path, &saved));
    }
    let (is_begun, retired) = (saved.at.is_some(), flows::require_not_retired(&v.caller, &key).err());
    // A draft stays open, so that what was typed can be copied, or sent once the flow is reinstated.
    if let Some(retired) = retired.clone().filter(|_| !is_begun) {
        return Err(retired.into());
    }
    let problem = retired.as_ref().or(saved.problem.as_ref().filter(|it| it.code != Code::FlowRetired.into()));
    let form = &if is_begun { saved.form.clone() } else { defaults(v, flow).await };
    let trial = Trial::of(v, flow, form, problem).await?;
    let inputs = trial.inputs();
    let content = html! {
        header.heading { div { a.back href="/new" { (v.t("new-request")) } h1 { (title) } } }
        @if let Some(problem) = problem { (refused(v, problem, Some(flow))) }
        form.columns method="post" action=(link(&path, &[("draft", &id.to_string())])) autocomplete="off"
            data-rules={ (path) "/check" } data-refused[problem.is_some()] {
            (once(v)) (hidden("draft", id)) (hidden("flow_version", latest_version(v, flow)))
            (hidden("copy_of", form.text("copy_of"))) (hidden("amends", form.text("amends")))
            .card.fields {
                @if let Some(original) = form.get("amends") {
                    (notice(Tone::Active, html! { (v.t("amend-help")) " " a href=(request_path(original)) { (v.t("see-original")) } }))
                }
                (republished(v, flow, form))
                .field {
                    label for="title" { (v.t("title")) }
                    input #title name="title" value=(form.text("title")) placeholder=[flow.title.is_none().then_some(title)];
                    small { @if flow.title.is_some() { (v.t("title-made")) " " } (v.t("title-help")) }
                }
                (inputs.all(&trial.fields, "form", |field, path| Entered::sent(field, path, &trial.form)))
                (inputs.footer(&if is_begun { trial.findings.general(v, &[]) } else { html! {} }))
                .buttons { button.primary disabled[retired.is_some()] { (v.t("action-SUBMIT")) } a.button href="/new" { (v.t("finish-later")) } }
                (draft.status(&saved, true, "/new"))
            }
            aside.card { h2 { (v.t("route")) } #preview aria-live="polite" { (trial.route) } }
        }
    };
    v.answer(problem, Area::Start, title, content)
}

/// If the flow has changed since the form was begun: what was typed for which it has no place any more.
fn republished(v: &Visitor, flow: &Flow, form: &Params) -> Markup {
    let earlier = form.number("flow_version").filter(|version| *version != latest_version(v, flow));
    let earlier = earlier.and_then(|version| flows::definition(&v.caller, &flow.key, Some(version)).ok());
    let (mut left_over, fields) = (Vec::from_iter(form.all("left_over").map(String::from)), FieldView::all(&flow.form));
    for old in earlier.iter().flat_map(|earlier| FieldView::all(&earlier.form)) {
        let entered = Entered::sent(&old, &format!("form.{}", old.name), form);
        if !entered.has_a_place(&old, &fields) {
            left_over.push(t!(v, "labelled", label = &old.label, text = entered.words().join(" · ")));
        }
    }
    let text = html! {
        strong { (v.t("republished")) }
        @if !left_over.is_empty() { p { (v.t("republished-left-over")) } }
        @for text in &left_over { (hidden("left_over", text)) blockquote.text dir="auto" { (text) } }
    };
    html! { @if earlier.is_some() || !left_over.is_empty() { (notice(Tone::Warning, text)) } }
}

/// If another tab was first, what was typed in this one can become a request of its own.
fn already_sent(v: &Visitor, sent: &Summary, path: &str, saved: &Saved) -> Markup {
    html! {
        header.heading { h1 { (v.t("already-sent")) } a.button href=(path) { "+ " (v.t("start-another")) } }
        .card.flush { ul.requests { (lists::line(v, sent, &html! {}, &html! {})) } }
        @if saved.problem.is_some() {
            form method="post" action=(path) {
                @for (name, value) in saved.form.pairs().filter(|(name, _)| !["draft", "subject", "untouched"].contains(name)) { (hidden(name, value)) }
                button name="only_save" value="1" { (v.t("start-another-with-this")) }
            }
        }
    }
}
