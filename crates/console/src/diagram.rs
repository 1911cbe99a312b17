//! A flow drawn as nested lists, which the style sheet turns into boxes and lines.

use std::collections::HashMap;

use huiqian_api::{DecisionRecord, GroupView, InstanceView, Person, RuleKind, StepStatus, StepView, TaskView, Votes};
use huiqian_domain::{
    flow::{Branch, Flow, Rule, Step, StepIx, StepKind},
    ids::StepId,
};
use indexmap::IndexMap;
use maud::{Markup, html};

use super::{
    fields::{grouped, plain},
    session::Visitor,
    text::t,
    widgets::{Tone, person, status_tag, tag},
    words::conditions::{condition, in_words},
};

/// In one box. A step may have a thousand.
pub const PEOPLE_SHOWN: usize = 30;
/// A step with more has them folded, by how they stand.
const GROUPS_UNFOLDED: usize = 4;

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
        @for term in v.timing_of(flow) { p.about.of-flow { (term) } }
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
        let groups = state.map_or(&[][..], |state| &state.groups);
        let most_asked = groups.iter().map(|group| group.people.len()).max().unwrap_or(people.len());
        let rule = step.human().filter(|it| it.rule != Rule::All || it.by.len() > 1 || most_asked > 1);
        let limits = v.limits_of(self.flow, step);
        html! {
            .node.(tone) aria-current=[is_now.then_some("step")] {
                header {
                    strong { (step.name.as_deref().unwrap_or(&step.id)) }
                    @if status.is_reached() { (tag(tone, status_name)) }
                }
                p.about {
                    (about(v, self.flow, step))
                    @if let Some(human) = rule { " · " (v.rule(human)) }
                    @if let Some(tally) = votes.and_then(tally) { " · " b { (tally) } }
                }
                @for term in v.counting_of(self.flow, step) { p.about { (term) } }
                @if let kinds @ [_, ..] = self.flow.only_for(step) {
                    p.about { (t!(v, "only-for", kinds = v.list(kinds.iter().map(|kind| v.term("for", kind.to_string().to_uppercase()))))) }
                }
                @if let Some(skip) = step.skip_when.as_ref().filter(|_| people.is_empty()) {
                    p.about { (v.t("skipped-if")) " " (condition(v, self.flow, skip.source())) }
                }
                @if !limits.is_empty() {
                    details.about open[state.is_none()] { summary { (v.t("step-rules")) } @for limit in limits { p { (limit) } } }
                }
                @if groups.is_empty() { (self.people(votes, people)) } @else { (self.groups(step, groups)) }
            }
        }
    }

    fn groups(&self, step: &Step, groups: &[GroupView]) -> Markup {
        if groups.len() <= GROUPS_UNFOLDED {
            return html! { @for group in groups { (self.group(step, group)) } };
        }
        let mut by_status = IndexMap::<_, Vec<_>>::new();
        for group in groups {
            by_status.entry(self.v.step_status(group.status.known()).1).or_default().push(group);
        }
        html! { @for (status, groups) in by_status {
            details.groups {
                summary { (status) span.count { (groups.len()) } }
                @for group in groups { (self.group(step, group)) }
            }
        } }
    }

    fn group(&self, step: &Step, group: &GroupView) -> Markup {
        let (v, (tone, status)) = (self.v, self.v.step_status(group.status.known()));
        let name = group.key.as_deref().and_then(|key| v.group_name(self.flow, &step.id, key));
        html! { .group {
            header {
                bdi { (name.as_deref().unwrap_or(v.t("another-group"))) }
                @if let Some(tally) = group.votes.as_ref().and_then(tally) { b { (tally) } }
                (tag(tone, status))
            }
            (self.people(group.votes.as_ref(), &group.people))
        } }
    }

    /// With their votes, once they have been asked.
    fn people(&self, votes: Option<&Votes>, people: &[Person]) -> Markup {
        let Some(votes) = votes else {
            return html! { @if !people.is_empty() {
                ul { @for it in people.iter().take(PEOPLE_SHOWN) { li { (person(it)) } } (self.rest(people.len())) }
            } };
        };
        let ids = votes.seats.iter().flat_map(|seat| seat.task_ids.iter().map(|id| (id, seat.veto)));
        let tasks: Vec<_> = ids.filter_map(|(id, has_veto)| Some((self.tasks.get(id)?, has_veto))).collect();
        html! { ul {
            @for (task, has_veto) in tasks.iter().take(PEOPLE_SHOWN) { (self.vote(task, *has_veto)) }
            (self.rest(tasks.len()))
        } }
    }

    fn vote(&self, task: &TaskView, has_veto: bool) -> Markup {
        let (v, (tone, text)) = (self.v, self.v.task(&task.brief));
        html! {
            li title=[task.why.as_ref().map(|why| v.why(self.flow, why))] {
                @if let Some(assignee) = &task.brief.assignee { (person(assignee)) } @else {
                    span { (v.list(task.candidates.iter().take(PEOPLE_SHOWN).map(|it| &it.name))) }
                }
                @if has_veto { (tag(Tone::Warning, v.t("veto"))) }
                span.vote.(tone) { (text) }
            }
        }
    }

    fn rest(&self, all: usize) -> Markup {
        let rest = all.saturating_sub(PEOPLE_SHOWN);
        html! { @if rest > 0 { li.quiet { (t!(self.v, "and-more", count = rest)) } } }
    }
}

/// How much has said yes, of how much must, unless one yes is all that it takes.
fn tally(votes: &Votes) -> Option<String> {
    match &votes.weights {
        Some(weights) => Some(format!("{}/{}", grouped(&weights.yes), grouped(&weights.needed))),
        None => (votes.needed > 1).then(|| format!("{}/{}", votes.yes, votes.needed)),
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
    let people = |rules: &[_]| v.all_people(flow, rules);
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
