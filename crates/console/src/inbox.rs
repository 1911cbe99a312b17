//! To do, done, started by me and copied to me; and deciding many at once.

use axum::{Extension, Router, response::IntoResponse, routing::get};
use huiqian_api::{
    BatchAction, BatchDecision, BatchTask, Inbox, InboxBox, InboxCounts, InboxQuery, Limit, Problem, Summary,
};
use huiqian_app::{
    Gateway,
    admission::Ticket,
    batches, lists as app,
    lists::{COUNT_CAP, TO_DO_CAP},
    sign_in::digest,
};
use huiqian_domain::{event::TaskType, status::TaskStatus};
use jiff::SignedDuration;
use maud::{Markup, html};

use super::{
    Shown, batch,
    drafts::{Draft, Saved},
    frame::Area,
    go_to, link, lists,
    params::Params,
    refusal, request, request_path,
    session::Visitor,
    widgets::{Icon, Tone, empty, hidden, live, next_page, notice, once, refused},
};

/// Each with its name in a query, and the text of its tab.
const BOXES: [(&str, InboxBox, &str); 4] = [
    ("", InboxBox::Todo, "box-todo"),
    ("done", InboxBox::Done, "box-done"),
    ("started", InboxBox::Started, "box-started"),
    ("copied", InboxBox::Copied, "box-copied"),
];

/// After that, one further down the list would be forgotten, and join another batch.
const TICKS_LAST: SignedDuration = SignedDuration::from_mins(30);

pub fn routes() -> Router<Gateway> {
    Router::new().route("/", get(show).post(decide)).route("/pulse", get(current_stamp))
}

fn draft(v: &Visitor) -> Draft<'_> {
    Draft::new(v, "inbox")
}

/// What picks the lines of a page, as a query or a form has it.
fn selection(params: &Params) -> [(&str, &str); 4] {
    ["box", "q", "flow", "cursor"].map(|name| (name, params.text(name)))
}

fn chosen_box(query: &Params) -> (&'static str, InboxBox, &'static str) {
    BOXES.into_iter().find(|(key, ..)| *key == query.text("box")).unwrap_or(BOXES[0])
}

async fn load(v: &Visitor, query: &Params) -> Result<Inbox, Problem> {
    let [flow, q, cursor] = ["flow", "q", "cursor"].map(|name| query.owned(name));
    app::inbox(&v.gateway, &v.caller, &InboxQuery { which: chosen_box(query).1, flow, q, cursor, ..Default::default() })
        .await
}

/// Of the lines too: a request can be decided without any count changing.
fn stamp(inbox: &Inbox) -> String {
    let lines: Vec<_> = inbox.items.iter().map(|it| (&it.heading.id, it.heading.version)).collect();
    digest(&format!("{:?}{lines:?}", inbox.counts))
}

async fn current_stamp(v: Visitor, query: Params) -> Shown {
    Ok(stamp(&load(&v, &query).await?).into_response())
}

fn ticked(form: &Params) -> Vec<BatchTask> {
    form.all("task").filter_map(|task| serde_json::from_str(task).ok()).take(Limit::MAX.get().into()).collect()
}

async fn decide(v: Visitor, Extension(ticket): Extension<Ticket>, form: Params) -> Shown {
    let (tasks, draft, selection) = (ticked(&form), draft(&v), selection(&form));
    if tasks.is_empty() {
        return draft.send_back("/", &selection, &form, Some(&Problem::invalid("").with("cause", "none_ticked"))).await;
    }
    let action = match form.text("do") {
        "approve" => BatchAction::Approve,
        "reject" => BatchAction::Reject,
        _ => {
            return draft
                .send_back("/", &[&selection[..], &[("confirm", form.text("open"))]].concat(), &form, None)
                .await;
        }
    };
    ticket.count_as(tasks.len())?;
    let decision = BatchDecision { action, comment: form.owned("comment"), tasks };
    let receipt = match refusal(batches::decide(&v.gateway, &v.caller, decision, &form.send_options("")?.key).await)? {
        Ok(receipt) => receipt,
        Err(problem) => return draft.send_back("/", &selection, &form, Some(&problem)).await,
    };
    // Otherwise the comment may be wanted for those that are left.
    if receipt.refused == 0 {
        draft.discard().await?;
    }
    batch::keep_report(&v, &form, receipt).await?;
    go_to(&link("/", &[&selection[..], &[("report", form.text("key"))]].concat()))
}

/// It sends only what it shows.
async fn confirm(v: &Visitor, query: &Params, form: &Params) -> Shown {
    let (tasks, back) = (ticked(form), link("/", &selection(query)));
    let lines =
        app::summaries(&v.gateway, &v.caller, tasks.iter().map(|it| (it.instance_id.as_str(), it.task_id)).collect());
    let (mut sent, mut shown, mut held_back) = (Vec::new(), Vec::new(), Vec::new());
    for (task, line) in tasks.iter().zip(lines.await?).filter_map(|(task, line)| Some((task, line?))) {
        if request::unsent::has_any(v, &line).await? {
            held_back.push(line.heading);
        } else {
            sent.push(task);
            shown.push(line);
        }
    }
    let (question, button) = match query.text("confirm") {
        _ if shown.is_empty() && held_back.is_empty() => return go_to(&back),
        "approve" => (
            v.t("batch-approve-question"),
            html! { button.primary name="do" value="approve" { (v.t("batch-approve-confirm")) } },
        ),
        _ => (
            v.t("batch-reject-question"),
            html! { button.primary.danger name="do" value="reject" { (v.t("batch-reject-confirm")) } },
        ),
    };
    let inputs = html! {
        @for (name, value) in selection(query) { (hidden(name, value)) }
        @for task in sent { (hidden("task", serde_json::json!(task))) }
        @if let Some(comment) = form.get("comment") { (hidden("comment", comment)) blockquote.text dir="auto" { (comment) } }
        @if !shown.is_empty() { (button) }
    };
    let warning = html! {
        strong { (v.t("batch-held-back")) }
        @for it in &held_back { p { a href=(request_path(&it.id)) { bdi { (it.title) } } } }
    };
    let content = html! {
        @if !held_back.is_empty() { (notice(Tone::Warning, warning)) }
        (batch::confirmation(v, question, &shown, ("/", &back), &inputs))
    };
    v.page(Area::Inbox, question, content)
}

async fn show(v: Visitor, query: Params) -> Shown {
    let (v, (key, which, title)) = (&v, chosen_box(&query));
    let saved = if which == InboxBox::Todo { draft(v).load(&query).await? } else { Saved::default() };
    if query.has("confirm") {
        return confirm(v, &query, &saved.form).await;
    }
    let (inbox, selection) = (load(v, &query).await?, selection(&query));
    let InboxCounts { todo, done, started, copied } = inbox.counts;
    let counts = [(todo, TO_DO_CAP), (done, COUNT_CAP), (started, COUNT_CAP), (copied, COUNT_CAP)];
    let ticks: Vec<_> = inbox.items.iter().map(|it| batch_task(it).filter(|_| which == InboxBox::Todo)).collect();
    let (has_ticks, kept) = (ticks.iter().any(Option::is_some), &saved.form);
    let has_fresh_ticks = saved.at.is_some_and(|at| v.caller.now.since(at) < TICKS_LAST);
    let content = html! {
        (live(v, &link("/pulse", &selection), stamp(&inbox), &link("/", &selection)))
        header.heading { h1 { (v.t("inbox")) } a.button.primary href="/new" { "+ " (v.t("new-request")) } }
        (request::done(v, &query).await)
        @if let Some(report) = batch::report(v, query.get("report")).await? { (report) }
        @if let Some(problem) = &saved.problem { (refused(v, problem, None)) }
        nav.tabs aria-label=(v.t("inbox")) { @for ((key, it, name), (count, cap)) in BOXES.into_iter().zip(counts) {
            (lists::tab(&link("/", &[("box", key)]), v.t(name), it == which, count, cap))
        } }
        (lists::filters(v, "/", &query, &hidden("box", key)))
        // After Back, a browser would put the ticks on whichever lines now stand in their places.
        form.card.flush method="post" action="/" autocomplete="off" {
            (once(v))
            @for (name, value) in selection { (hidden(name, value)) }
            @if has_ticks { label.select-all { input type="checkbox" data-all; (v.t("select-all")) } }
            ul.requests { @for (it, tick) in inbox.items.iter().zip(&ticks) {
                (lists::line(v, it, &html! {
                    @if let Some(task) = tick {
                        input type="checkbox" name="task" value=(task) aria-label=(lists::name(v, it))
                            checked[has_fresh_ticks && kept.all("task").any(|kept| kept == task)];
                    } @else if has_ticks { span.no-tick {} }
                }, &html! {}))
            } }
            @if inbox.items.is_empty() && inbox.next.is_none() { (nothing(v, which, &query)) }
            @if has_ticks || kept.has("comment") {
                .batch.kept[kept.has("comment")] {
                    @let hint = v.t("batch-comment");
                    input name="comment" value=(kept.text("comment")) placeholder=(hint) aria-label=(hint);
                    button.primary name="open" value="approve" { (v.t("batch-approve")) }
                    button.danger name="open" value="reject" { (v.t("batch-reject")) }
                    (draft(v).status(&saved, kept.has("comment"), &link("/", &selection)))
                }
            }
        }
        (next_page(v, inbox.next.as_deref().map(|next| link("/", &[&selection[..3], &[("cursor", next)]].concat()))))
    };
    v.page(Area::Inbox, v.t(title), content)
}

/// With the revision that the line shows, so that a form which has changed since is not approved unseen.
fn batch_task(it: &Summary) -> Option<String> {
    let task = it.task.as_ref().filter(|task| task.kind == TaskType::Approval)?;
    let task = BatchTask {
        instance_id: it.heading.id.clone(),
        task_id: task.id,
        form_revision: Some(it.heading.form_revision),
        claim: matches!(task.status.known(), Some(TaskStatus::Pending | TaskStatus::Reserved)),
    };
    Some(serde_json::json!(task).to_string())
}

fn nothing(v: &Visitor, which: InboxBox, query: &Params) -> Markup {
    match which {
        _ if query.has("q") || query.has("flow") => empty(Icon::Search, v.t("no-matches"), v.t("no-matches-help")),
        InboxBox::Todo => empty(Icon::Check, v.t("empty-todo"), v.t("empty-todo-help")),
        InboxBox::Done => empty(Icon::Tray, v.t("empty-done"), v.t("empty-done-help")),
        InboxBox::Started => empty(Icon::Document, v.t("empty-started"), v.t("empty-started-help")),
        InboxBox::Copied => empty(Icon::Tray, v.t("empty-copied"), v.t("empty-copied-help")),
    }
}
