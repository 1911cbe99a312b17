//! Who would be asked, beside the form of a new request.

use huiqian_api::{StepStatus, StepType, StepView};
use huiqian_app::dry_runs;
use huiqian_domain::flow::Flow;
use maud::{Markup, html};

use crate::{
    diagram,
    params::Params,
    session::Visitor,
    widgets::{Tone, person, refused, tag},
};

pub async fn route(v: &Visitor, flow: &Flow, form: &Params) -> Markup {
    let previewing = async { dry_runs::preview(&v.gateway, &v.caller, super::submission(v, flow, form)?).await };
    let route = match previewing.await {
        Ok(route) => route,
        Err(problem) if problem.field.as_deref().is_some_and(|field| field.starts_with("form")) => {
            return html! { p.quiet { (v.t("route-needs-form")) } };
        }
        Err(problem) => return refused(v, &problem, Some(flow)),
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
                        @if let Some(human) = defined.and_then(|it| it.human()).filter(|_| step.people.len() > 1) {
                            (tag(Tone::Quiet, v.rule(human.rule)))
                        } @else if let Some(defined) = defined.filter(|it| it.human().is_none()) {
                            small { (diagram::about(v, flow, defined)) }
                        }
                        @if step.problem.is_some() { @let (tone, text) = v.step_status(step.status.known()); (tag(tone, text)) }
                    }
                    p.people { @for it in step.people.iter().take(30) { (person(it)) } }
                }
            }
        } }
        @if !route.complete { p.error { (v.t("route-stops")) } }
    }
}
