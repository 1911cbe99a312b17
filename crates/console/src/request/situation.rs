//! Why a request is not simply moving along, or not the reader's to decide.

use huiqian_api::{HistoryRecord, InstanceView, Problem, StepStatus, TaskView};
use huiqian_domain::{
    command::Action,
    flow::Flow,
    instance::Part,
    status::{InstanceStatus, TaskStatus},
};
use maud::{Markup, html};

use crate::{
    Shown,
    drafts::Saved,
    frame::Area,
    session::Visitor,
    text::t,
    widgets::{Icon, Tone, notice},
    words::hindrances,
};

/// `latest` are the last records of its history.
pub fn situation(v: &Visitor, view: &InstanceView, flow: &Flow, latest: &[HistoryRecord]) -> Markup {
    // Or its status would pass for somebody's no.
    if let Some(expiry) = latest.iter().find(|record| record.action == Action::Expire) {
        return notice(Tone::Warning, t!(v, "expired", time = v.exact_time(expiry.at.0)));
    }
    if matches!(view.heading.status.known(), Some(InstanceStatus::Suspended | InstanceStatus::Failed)) {
        let step = view.steps.iter().find(|step| step.status.is(StepStatus::is_stuck));
        let text = html! {
            strong { (v.t("on-hold")) }
            p { (hindrances::halted(v, Some(flow), step)) }
            @if view.offers(Action::AdminRetry) { p { (v.t("correct-and-retry-help")) } }
            @if let Some(refusal) = step.and_then(|step| step.refusal.as_ref()) {
                details { summary { (v.t("technical-details")) } p lang="en" { (refusal.message) } }
            }
        };
        return notice(v.status(view.heading.status.known()).0, text);
    }
    let open = || view.tasks.iter().filter(|task| task.is_open());
    html! {
        @if let Some((by, reason)) = open().find_map(|task| Some((task.returned_by.as_ref()?, task.return_reason.as_ref()))) {
            (notice(Tone::Warning, html! {
                strong { (t!(v, "sent-back", name = &by.name)) }
                @if let Some(reason) = reason { p.text dir="auto" { (reason) } }
            }))
        }
        @if let Some(text) = open().find_map(|task| not_yet(v, view, task)) { (notice(Tone::Quiet, text)) }
    }
}

/// For a task of the reader's that they cannot decide yet.
fn not_yet(v: &Visitor, view: &InstanceView, task: &TaskView) -> Option<String> {
    task.brief.assignee.as_ref().filter(|assignee| assignee.id == **v.caller.id())?;
    if task.offers(Action::Approve) || task.offers(Action::Complete) {
        return None;
    }
    let mut seats = view.steps.iter().filter_map(|step| step.votes.as_ref()).flat_map(|votes| &votes.seats);
    let seat = seats.find(|seat| seat.task_ids.contains(&task.brief.id))?;
    let is_before =
        |other: &&TaskView| other.is_open() && other.part == Part::Before && other.brief.id != task.brief.id;
    let signers = view.tasks.iter().filter(is_before).filter(|other| seat.task_ids.contains(&other.brief.id));
    let names = v.list(signers.filter_map(|it| Some(&it.brief.assignee.as_ref()?.name)));
    if names.is_empty() {
        return (task.brief.status == TaskStatus::Created).then(|| t!(v, "turn-later"));
    }
    Some(t!(v, "turn-after", names = names))
}

/// In place of the request, for a candidate who was not the first to claim it.
pub fn taken(v: &Visitor, problem: &Problem, saved: &Saved) -> Shown {
    let content = html! {
        section.card.empty {
            (Icon::Check)
            h1 { (v.t("taken")) }
            (v.explanation(problem, Some(&v.caller), None))
            @if let Some(comment) = saved.form.get("comment") {
                p { (v.t("taken-comment")) } blockquote.text dir="auto" { (comment) }
            }
            a.button href="/" { (v.t("go-to-inbox")) }
        }
    };
    v.answer(Some(problem), Area::Other, v.t("taken"), content)
}
