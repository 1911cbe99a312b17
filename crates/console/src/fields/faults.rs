//! What to say beside a field of a form that was refused.

use huiqian_api::{FieldView, Problem};
use huiqian_domain::{
    form::{FieldType, Flaw},
    refusal::Code,
};

use super::Entered;
use crate::{session::Visitor, text::t};

pub fn fault(v: &Visitor, problem: &Problem, field: &FieldView, path: &str, entered: &Entered) -> Option<String> {
    // The engine looks for people only once all else is right, and knows nothing of what was typed in a picker.
    if let Some(Err(doubt)) = entered.picked(v, field) {
        return v.cause(&doubt, Some(&v.caller), None);
    }
    let is_part = |rest: &str| rest.is_empty() || field.kind != FieldType::Table && rest.starts_with(['.', '[']);
    let named = problem.arguments.iter().find(|(at, _)| at.strip_prefix(path).is_some_and(is_part));
    // A step names only the first that it `requires`.
    let is_required = problem.code == Code::FieldRequired.into() && field.required && !path.contains('[');
    let is_missing = entered.is_blank() && (is_required || problem.field.as_deref() == Some(path));
    let flaw = named.and_then(|(_, flaw)| flaw.parse().ok()).or(is_missing.then_some(Flaw::Missing))?;
    Some(match flaw {
        Flaw::Missing => t!(v, "fault-missing"),
        Flaw::NotAChoice | Flaw::NotInDirectory => t!(v, "fault-choice"),
        Flaw::NotALink => t!(v, "fault-link"),
        Flaw::WrongType => t!(v, "fault-type", kind = field.known_kind().to_string()),
        Flaw::BelowMin
        | Flaw::AboveMax
        | Flaw::NoMatch
        | Flaw::NotAsComputed
        | Flaw::Incomputable
        | Flaw::FailedCheck
        | Flaw::InThePast
        | Flaw::OverLimit
        | Flaw::Malformed => t!(v, "fault-type", kind = ""),
    })
}
