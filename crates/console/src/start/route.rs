//! Who would be asked, beside the form of a new request.

use huiqian_api::{Problem, RoutePreview, StepStatus, StepType, StepView};
use huiqian_domain::flow::Flow;
use maud::{Markup, html};

use crate::{
    diagram::{self, PEOPLE_SHOWN},
    session::Visitor,
    text::t,
    widgets::{Tone, person, refused, tag},
};

pub fn route(v: &Visitor, flow: &Flow, previewed: &Result<RoutePreview, Problem>) -> Markup {
    let route = match previewed {
        Ok(route) => route,
        Err(problem) if problem.argument("cause") == Some("unchanged") => {
            return html! { p.quiet { (v.t("route-needs-change")) } };
        }
        Err(problem) if problem.field.as_deref().is_some_and(|field| field.starts_with("form")) => {
            return html! { p.quiet { (v.t("route-needs-form")) } };
        }
        Err(problem) => return refused(v, problem, Some(flow)),
    };
    let is_shown = |step: &&StepView| {
        !step.people.is_empty()
            || step.problem.is_some()
            || matches!(step.kind.known(), Some(StepType::Service | StepType::Finish))
                && step.status != StepStatus::Skipped
    };
    html! {
        ol.timeline { @for step in route.steps.iter().filter(is_shown) {
            li {
                span.dot {}
                div {
                    p {
                        strong { (step.name) } " "
                        @let defined = flow.find(&step.id).map(|place| &flow[place]);
                        @let asking = step.groups.iter().filter(|group| !group.people.is_empty());
                        @let most_asked = asking.clone().map(|group| group.people.len()).max().unwrap_or(step.people.len());
                        @if !step.groups.is_empty() { (tag(Tone::Quiet, t!(v, "group-count", count = asking.count()))) " " }
                        @if let Some(human) = defined.and_then(|it| it.human()).filter(|_| most_asked > 1) {
                            (tag(Tone::Quiet, v.rule(human)))
                        } @else if let Some(defined) = defined.filter(|it| it.human().is_none()) {
                            small { (diagram::about(v, flow, defined)) }
                        }
                        @if step.problem.is_some() { @let (tone, text) = v.step_status(step.status.known()); (tag(tone, text)) }
                    }
                    p.people {
                        @for it in step.people.iter().take(PEOPLE_SHOWN) { (person(it)) }
                        @if step.people.len() > PEOPLE_SHOWN {
                            span.quiet { (t!(v, "and-more", count = step.people.len() - PEOPLE_SHOWN)) }
                        }
                    }
                }
            }
        } }
        @if !route.complete { p.error { (v.t("route-stops")) } }
    }
}
