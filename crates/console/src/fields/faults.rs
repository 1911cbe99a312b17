//! What to say of a form's faults, in the reader's language: beside each field, and under the form.

use huiqian_api::FieldView;
use huiqian_domain::{
    form::{Fault, FieldType, Flaw},
    refusal::Code,
};
use maud::{Markup, html};
use serde_json::Value;

use super::{Entered, Findings, findings::Spot, plain, show};
use crate::{
    session::Visitor,
    text::t,
    widgets::{Tone, notice, refused},
};

/// What is wrong with a field.
pub(super) struct Mark {
    pub text: String,
    /// It may only be that the form is not finished, so it is kept back until the field is typed in or the form is sent.
    pub waits: bool,
}

impl Spot<'_> {
    pub fn mark(&self, v: &Visitor, field: &FieldView, entered: &Entered) -> Option<Mark> {
        let path = self.path.as_deref().filter(|_| self.is_shown != Some(false))?;
        // The engine knows nothing of what was typed in a picker.
        if let Some(Err(doubt)) = entered.picked(v, field) {
            return Some(Mark { text: v.cause(&doubt, Some(&v.caller), None)?, waits: false });
        }
        if entered.is_ambiguous(field) {
            return Some(Mark { text: t!(v, "fault-two"), waits: false });
        }
        let faults: Vec<_> = self.faults(field).collect();
        if faults.is_empty() {
            // A step names only the first that it `requires`.
            let refusal = self.findings.refusal.as_ref().filter(|it| it.code == Code::FieldRequired.into())?;
            let is_required = (field.required && !path.contains('[')) || refusal.field.as_deref() == Some(path);
            let is_blank = entered.is_blank() && self.value.is_none();
            return (is_required && is_blank).then(|| Mark { text: t!(v, "fault-missing"), waits: true });
        }
        let mut texts: Vec<_> = faults.iter().map(|fault| wording(v, field, fault)).collect();
        texts.dedup();
        Some(Mark { text: texts.join(" "), waits: entered.is_blank() && self.value.is_none() })
    }

    /// Its own, and those of its items or parts. A table's cells have theirs.
    pub fn faults(&self, field: &FieldView) -> impl Iterator<Item = &Fault> {
        let is_own = |rest: &str| rest.is_empty() || (!show::has_rows(field) && rest.starts_with(['.', '[']));
        let is_here =
            move |fault: &&Fault| self.path.as_ref().and_then(|it| fault.path.strip_prefix(it)).is_some_and(is_own);
        self.findings.faults.iter().filter(is_here)
    }
}

impl Findings {
    /// What is wrong with the form as a whole, or with one of its `others` fields, which have no input to be marked.
    pub fn general(&self, v: &Visitor, others: &[&FieldView]) -> Markup {
        let text = |fault: &Fault| match fault.path.strip_prefix("form.") {
            None => (fault.flaw == Flaw::FailedCheck).then(|| fault.cause.clone()),
            Some(path) => {
                let field = others.iter().find(|field| path.split(['.', '[']).next() == Some(&field.name))?;
                Some(t!(v, "labelled", label = &field.label, text = wording(v, field, fault)))
            }
        };
        let texts: Vec<_> = self.faults.iter().filter_map(text).collect();
        html! {
            @if let Some(objection) = &self.objection { (refused(v, objection, None)) }
            @if !texts.is_empty() { (notice(Tone::Bad, html! { @for text in texts { p { bdi { (text) } } } })) }
        }
    }
}

fn wording(v: &Visitor, field: &FieldView, fault: &Fault) -> String {
    match fault.flaw {
        Flaw::Missing => t!(v, "fault-missing"),
        Flaw::NotAChoice | Flaw::NotInDirectory => t!(v, "fault-choice"),
        Flaw::NotALink => t!(v, "fault-link"),
        Flaw::WrongType => t!(v, "fault-type", kind = field.known_kind().to_string()),
        Flaw::BelowMin => beyond(v, field, "fault-min", field.min.as_ref()),
        Flaw::AboveMax => beyond(v, field, "fault-max", field.max.as_ref()),
        Flaw::NoMatch => t!(v, "fault-pattern"),
        Flaw::NotAsComputed => t!(v, "fault-computed"),
        Flaw::Incomputable => t!(v, "fault-incomputable"),
        // In the words of whoever wrote the flow.
        Flaw::FailedCheck => fault.cause.clone(),
        Flaw::InThePast => t!(v, "fault-past"),
        Flaw::OverLimit => t!(v, "fault-limit"),
        Flaw::Malformed => t!(v, "fault-type", kind = ""),
    }
}

fn beyond(v: &Visitor, field: &FieldView, text: &str, bound: Option<&Value>) -> String {
    let Some(bound) = bound else { return t!(v, "fault-type", kind = "") };
    let (measure, bound) = match field.known_kind() {
        FieldType::Text => ("characters", plain(bound)),
        FieldType::Table => ("rows", plain(bound)),
        FieldType::Users | FieldType::Files | FieldType::List => ("items", plain(bound)),
        FieldType::Date | FieldType::Datetime => ("time", show::words(v, field, bound)),
        _ => ("number", show::words(v, field, bound)),
    };
    t!(v, text, measure = measure, bound = bound)
}
