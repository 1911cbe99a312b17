//! A flow drawn as nested lists, which the style sheet turns into boxes and lines.

use std::collections::HashMap;

use huiqian_api::{DecisionRecord, InstanceView, RuleKind, StepStatus, StepView, TaskView};
use huiqian_domain::{
    flow::{Branch, Flow, Rule, Step, StepIx, StepKind},
    ids::StepId,
};
use maud::{Markup, html};

use super::{
    fields::plain,
    session::Visitor,
    text::t,
    widgets::{Tone, person, status_tag, tag},
    words::conditions::{condition, in_words},
};

/// In one box. A step may have a thousand.
const PEOPLE_SHOWN: usize = 30;

struct Diagram<'a> {
    v: &'a Visitor,
    flow: &'a Flow,
    steps: HashMap<&'a str, &'a StepView>,
    tasks: HashMap<i32, &'a TaskView>,
}

/// With an instance, it shows the path taken, the votes and where it is now.
pub fn diagram(v: &Visitor, flow: &Flow, instance: Option<&InstanceView>) -> Markup {
    let steps = instance.iter().flat_map(|it| &it.steps).map(|step| (step.id.as_str(), step)).collect();
    let tasks = instance.iter().flat_map(|it| &it.tasks).map(|task| (task.brief.id, task)).collect();
    let is_back =
        instance.is_some_and(|it| it.waiting_on.iter().any(|waiting| waiting.step == StepId::INITIATOR.as_str()));
    let ended = instance.and_then(|it| it.heading.status.known()).filter(|status| status.is_final());
    html! {
        .diagram tabindex="0" role="group" aria-label=(v.t("diagram")) { ol.sequence {
            li.reached[instance.is_some()] { .terminal aria-current=[is_back.then_some("step")] {
                @if let Some(instance) = instance {
                    (person(&instance.heading.initiator))
                } @else { (v.t("diagram-start")) }
                @if is_back { (tag(Tone::Active, v.t("diagram-resubmit"))) }
            } }
            (Diagram { v, flow, steps, tasks }.sequence(&flow.root))
            li.reached[ended.is_some()] { .terminal {
                @if let Some(status) = ended { (status_tag(v, status)) } @else { (v.t("diagram-end")) }
            } }
        } }
    }
}

impl Diagram<'_> {
    fn sequence(&self, steps: &[StepIx]) -> Markup {
        html! {
            @for step in steps.iter().map(|step| &self.flow[*step]) {
                @let state = self.steps.get(step.id.as_str()).copied();
                @let status = state.and_then(|state| state.status.known()).unwrap_or(StepStatus::NotReached);
                li.reached[status.is_reached()] data-step=(step.id) {
                    @if step.branches().is_empty() {
                        (self.node(step, state, status))
                    } @else { (self.block(step, state)) }
                }
            }
        }
    }

    fn block(&self, step: &Step, state: Option<&StepView>) -> Markup {
        let (v, is_choice) = (self.v, matches!(step.kind, StepKind::Choose(_)));
        let kind = if is_choice { v.t("diagram-choice") } else { v.t("diagram-parallel") };
        let is_taken = |index: usize| state.and_then(|state| state.branches.get(index)).is_some_and(|it| it.taken);
        let is_decided = (0..step.branches().len()).any(is_taken);
        let branch = |index: usize, branch: &Branch| {
            html! {
                ol.sequence.taken[is_taken(index)].untaken[is_decided && !is_taken(index)] {
                    @if let Some(when) = &branch.when {
                        li { .when { (condition(v, self.flow, when.source())) } }
                    } @else if is_choice {
                        li { span.when { (v.t("diagram-otherwise")) } }
                    }
                    (self.sequence(&branch.steps))
                }
            }
        };
        html! {
            .gate {
                (step.name.as_deref().unwrap_or(kind))
                @if state.is_some_and(|it| it.status == StepStatus::Failed) { " " (tag(Tone::Bad, v.step_status(StepStatus::Failed).1)) }
            }
            .branches { @for (index, it) in step.branches().iter().enumerate() { (branch(index, it)) } }
        }
    }

    fn node(&self, step: &Step, state: Option<&StepView>, status: StepStatus) -> Markup {
        let v = self.v;
        let (tone, status_name) = v.step_status(status);
        let is_now = status == StepStatus::Running || status.is_stuck();
        let votes = state.and_then(|state| state.votes.as_ref());
        let people = state.map_or(&[][..], |state| &state.people);
        let rule = step.human().filter(|it| it.rule != Rule::All || it.by.len() > 1 || people.len() > 1);
        html! {
            .node.(tone) aria-current=[is_now.then_some("step")] {
                header {
                    strong { (step.name.as_deref().unwrap_or(&step.id)) }
                    @if status.is_reached() { (tag(tone, status_name)) }
                }
                p.about {
                    (about(v, self.flow, step))
                    @if let Some(human) = rule { " · " (v.rule(human.rule)) }
                    @if let Some(votes) = votes.filter(|votes| votes.needed > 1) {
                        " · " b { (votes.yes) "/" (votes.needed) }
                    }
                }
                @if let Some(skip) = step.skip_when.as_ref().filter(|_| people.is_empty()) {
                    p.about { (v.t("skipped-if")) " " (condition(v, self.flow, skip.source())) }
                }
                @if let Some(votes) = votes {
                    @let ids = votes.seats.iter().flat_map(|seat| &seat.task_ids);
                    @let tasks: Vec<_> = ids.filter_map(|id| self.tasks.get(id)).collect();
                    ul {
                        @for task in tasks.iter().take(PEOPLE_SHOWN) { (self.vote(task)) }
                        (self.rest(tasks.len()))
                    }
                } @else if !people.is_empty() {
                    ul { @for it in people.iter().take(PEOPLE_SHOWN) { li { (person(it)) } } (self.rest(people.len())) }
                }
            }
        }
    }

    fn vote(&self, task: &TaskView) -> Markup {
        let (v, (tone, text)) = (self.v, self.v.task(&task.brief));
        html! {
            li title=[task.why.as_ref().map(|why| v.why(self.flow, why))] {
                @if let Some(assignee) = &task.brief.assignee { (person(assignee)) } @else {
                    span { (v.list(task.candidates.iter().take(PEOPLE_SHOWN).map(|it| &it.name))) }
                }
                span.vote.(tone) { (text) }
            }
        }
    }

    fn rest(&self, all: usize) -> Markup {
        let rest = all.saturating_sub(PEOPLE_SHOWN);
        html! { @if rest > 0 { li.quiet { (t!(self.v, "and-more", count = rest)) } } }
    }
}

/// A rule that the engine applied, what it read, and what came of it.
pub fn decision(v: &Visitor, flow: &Flow, record: &DecisionRecord) -> Markup {
    let ids = record.result.as_array().into_iter().flatten();
    let result = match record.kind.known() {
        _ if record.withheld => v.t("rule-withheld").into(),
        Some(RuleKind::People) => v.list(ids.map(|id| v.caller.person(&plain(id)).name)),
        Some(RuleKind::Set) => format!("{} = {}", record.subject.as_deref().unwrap_or_default(), record.result),
        Some(RuleKind::SkipWhen) if record.result == true => v.t("rule-skipped").into(),
        Some(RuleKind::SkipWhen) => v.t("rule-not-skipped").into(),
        Some(RuleKind::When) if record.result == true => v.t("rule-holds").into(),
        Some(RuleKind::When) => v.t("rule-fails").into(),
        Some(RuleKind::Due) => {
            record.result.as_str().and_then(|at| at.parse().ok()).map_or_else(String::new, |at| v.exact_time(at))
        }
        Some(RuleKind::Weight) | None => plain(&record.result),
    };
    let read = record.read.iter().map(|(name, value)| format!("{} = {:.120}", in_words(v, flow, name), plain(value)));
    html! {
        @match &record.people { Some(people) => (v.people(flow, people)), None => (condition(v, flow, &record.rule)) }
        " → " bdi { (if result.is_empty() { v.t("nobody") } else { &result }) }
        @if !record.read.is_empty() { br; small { (v.list(read)) } }
    }
}

/// Who or what does a step.
pub fn about(v: &Visitor, flow: &Flow, step: &Step) -> String {
    let people = |rules: &[_]| v.list(rules.iter().take(PEOPLE_SHOWN).map(|rule| v.people(flow, rule)));
    match &step.kind {
        StepKind::Approve(human) => people(&human.by),
        StepKind::Work(human) => t!(v, "about-work", people = people(&human.by)),
        StepKind::Cc(rules) => t!(v, "about-cc", people = people(rules)),
        StepKind::Service(service) => t!(v, "about-service", name = &service.service_type),
        StepKind::Compute(set) => {
            t!(v, "about-compute", names = v.list(set.iter().map(|(name, _)| name)))
        }
        StepKind::Finish { approved: true } => v.t("about-approved").into(),
        StepKind::Finish { approved: false } => v.t("about-rejected").into(),
        StepKind::Choose(_) | StepKind::Parallel(_) => String::new(),
    }
}
