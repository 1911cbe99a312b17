//! What the engine makes of a form as it stands: its faults, what is shown and required, and what is worked out.
//!
//! No rule is applied here. A page is rendered from these findings, and the script is sent them again as people type.

use std::collections::HashSet;

use huiqian_api::{FieldView, Problem};
use huiqian_domain::{
    fields::Object,
    form::{Fault, Filled, Flaw},
    refusal::Code,
};
use serde_json::Value;

#[derive(Default)]
pub struct Findings {
    /// Whether the rules could be applied. If not, there is no telling what is shown or required.
    is_tried: bool,
    pub values: Object,
    /// Here and in the next two, a path is as an input is named: `form.items[2].price`.
    pub(super) faults: Vec<Fault>,
    not_shown: HashSet<String>,
    required: HashSet<String>,
    /// Why the form may not be edited in this way at all.
    pub(super) objection: Option<Problem>,
    /// What it was refused with. Until it has been sent, an empty field is not yet a mistake.
    pub(super) refusal: Option<Problem>,
}

impl Findings {
    pub fn of(tried: Result<Filled, Problem>) -> Self {
        let rooted = |path: String| if path.is_empty() { "form".into() } else { format!("form.{path}") };
        match tried {
            Ok(Filled { values, faults, not_shown, required, .. }) => Self {
                is_tried: true,
                values,
                faults: faults.into_iter().map(|fault| Fault { path: rooted(fault.path), ..fault }).collect(),
                not_shown: not_shown.into_iter().map(rooted).collect(),
                required: required.into_iter().map(rooted).collect(),
                ..Self::default()
            },
            Err(problem) if problem.code == Code::FieldNotEditable.into() => {
                Self { objection: Some(problem), ..Self::default() }
            }
            Err(problem) => Self::default().and_faults_of(Some(&problem)),
        }
    }

    /// For a form that was sent, if it came back with this `refusal`.
    pub fn after(self, refusal: Option<&Problem>) -> Self {
        // The top of the page says that one.
        let objection = self.objection.clone().filter(|it| refusal.is_none_or(|refusal| refusal.code != it.code));
        Self { refusal: refusal.cloned(), objection, ..self }.and_faults_of(refusal)
    }

    pub fn and_faults_of(mut self, problem: Option<&Problem>) -> Self {
        let Some(problem) = problem else { return self };
        for (path, flaw) in problem.arguments.iter().filter_map(|(path, flaw)| Some((path, flaw.parse().ok()?))) {
            if !self.faults.iter().any(|fault| fault.path == *path && fault.flaw == flaw) {
                let message = problem.argument(&format!("message:{path}")).filter(|_| flaw == Flaw::FailedCheck);
                self.faults.push(Fault { path: path.clone(), flaw, cause: message.unwrap_or_default().into() });
            }
        }
        self
    }

    /// For a page that has only these rows of a table, while the findings count them all.
    pub fn narrow(&mut self, table: &str, rows: Value) {
        let start = format!("form.{table}[");
        self.faults.retain(|fault| !fault.path.starts_with(&start));
        self.not_shown.retain(|path| !path.starts_with(&start));
        self.required.retain(|path| !path.starts_with(&start));
        self.values.insert(table.into(), rows);
    }

    pub fn is_tried(&self) -> bool {
        self.is_tried
    }

    pub fn is_refused(&self) -> bool {
        self.refusal.is_some()
    }

    pub(super) fn at(&self, root: &str, field: &FieldView) -> Spot<'_> {
        self.spot(format!("{root}.{}", field.name), self.values.get(&field.name))
    }

    fn spot<'a>(&'a self, path: String, value: Option<&'a Value>) -> Spot<'a> {
        let is_shown = self.is_tried.then(|| !self.not_shown.contains(&path));
        Spot { findings: self, path: Some(path), value: value.filter(|value| !value.is_null()), is_shown }
    }
}

/// The findings on one field or cell.
pub(super) struct Spot<'a> {
    pub findings: &'a Findings,
    /// None in a blank row, which is not sent.
    pub path: Option<String>,
    pub value: Option<&'a Value>,
    pub is_shown: Option<bool>,
}

impl<'a> Spot<'a> {
    /// `row` counts those that are not blank.
    pub fn cell(&self, table: &FieldView, row: Option<usize>, column: &FieldView) -> Self {
        if let Some((path, row)) = self.path.as_ref().zip(row) {
            let value = self.value.and_then(|rows| rows.get(row)?.get(&column.name));
            return self.findings.spot(format!("{path}[{row}].{}", column.name), value);
        }
        // No condition is tried on a blank row, and there must be somewhere to begin typing.
        let has_a_start = table.columns.iter().any(|it| it.show_when.is_none() && it.computed.is_none());
        Self {
            findings: self.findings,
            path: None,
            value: None,
            is_shown: Some(column.show_when.is_none() || !has_a_start),
        }
    }

    pub fn is_required(&self, field: &FieldView) -> bool {
        let by_condition = self.path.as_ref().is_some_and(|path| self.findings.required.contains(path));
        (field.required || by_condition) && field.computed.is_none()
    }
}
