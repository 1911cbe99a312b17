//! Why a request or a task is not moving, and what rests on an admin's choice.

use huiqian_api::{GrantView, LeftWaiting, Problem, StepStatus, StepView, StuckTask};
use huiqian_domain::flow::Flow;
use maud::{Markup, html};

use crate::{session::Visitor, text::t};

pub fn stuck(v: &Visitor, stuck: &StuckTask) -> String {
    let cause = stuck.cause.known().map_or(stuck.text.clone(), |cause| {
        t!(v, &format!("stuck-{cause}"), name = &stuck.person.name, role = stuck.role.as_deref().unwrap_or_default())
    });
    t!(v, "stuck", holder = &stuck.holder.name, cause = cause)
}

pub fn left_waiting(v: &Visitor, left: &LeftWaiting) -> String {
    let cause = left.cause.known().map_or(&*left.text, |cause| v.term("stays", cause));
    t!(v, "stays", name = &left.away.name, cause = cause)
}

/// Why a request waits for an admin: at this step, or else because one suspended it.
pub fn halted(v: &Visitor, flow: Option<&Flow>, step: Option<&StepView>) -> String {
    let Some(step) = step else { return t!(v, "halted-by-admin") };
    match step.refusal.clone().map(Problem::from) {
        Some(problem) => {
            let cause = v.cause(&problem, Some(&v.caller), flow).unwrap_or_else(|| v.problem(&problem).into());
            t!(v, "halted-failed", step = &step.name, cause = cause)
        }
        None if step.status == StepStatus::Short => t!(v, "halted-short", step = v.short_of_people(flow, step)),
        None => t!(v, "halted-service", step = &step.name),
    }
}

/// `text` takes the admin's name, and is followed by their reason.
pub fn grant(v: &Visitor, text: &str, grant: &GrantView) -> Markup {
    html! {
        (t!(v, text, admin = grant.by.as_ref().map_or(v.t("an-admin"), |by| &by.name)))
        @if let Some(reason) = &grant.reason { (t!(v, "colon")) bdi.text { (reason) } }
    }
}
