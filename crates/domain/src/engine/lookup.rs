//! What a step's rules are applied to: an instance, its tenant's catalog, and the group if the step has `per`.

use std::borrow::Cow;

use serde_json::Value;

use super::{Facts, turn::Turn};
use crate::{
    budget::Budget,
    catalog::Catalog,
    directory::{Directory, User},
    expression::{Name, Root},
    fields::Fields,
    flow::{Flow, Per, StepIx, StepKind},
    form::{self, FieldType},
    inputs::Inputs,
    instance::Instance,
    time::Time,
};

/// The form is apart from the instance so that an edit can be tried out.
#[derive(Clone, Copy)]
pub(super) struct Lookup<'i, 'a> {
    pub flow: &'a Flow,
    pub catalog: &'a Catalog,
    pub directory: &'a Directory,
    pub budget: &'a Budget,
    pub now: Time,
    pub instance: &'i Instance,
    pub form: &'i Fields,
    /// `None` for the rules of the flow itself.
    pub step: Option<StepIx>,
}

impl<'a> Turn<'a> {
    pub(super) fn lookup(&self, step: impl Into<Option<StepIx>>) -> Lookup<'_, 'a> {
        let Self { flow, catalog, budget, instance, .. } = self;
        let (directory, now) = (&*catalog.directory, self.entry.at);
        Lookup { flow, catalog, directory, budget, now, instance, form: &instance.form, step: step.into() }
    }
}

impl<'i, 'a> Lookup<'i, 'a> {
    pub fn new(facts: &'a Facts<'_>, instance: &'i Instance, step: impl Into<Option<StepIx>>) -> Self {
        let Facts { catalog, budget, now, .. } = facts;
        let (flow, directory) = (facts.flow_of(instance), &*catalog.directory);
        Self { flow, catalog, directory, budget, now: *now, instance, form: &instance.form, step: step.into() }
    }

    pub fn is_of_approval(&self) -> bool {
        self.step.is_some_and(|step| matches!(self.flow[step].kind, StepKind::Approve(_)))
    }

    /// How the step groups its rows, and the key of the group in hand.
    pub fn group(&self) -> Option<(&'a Per, &'i str)> {
        let step = self.step.filter(|step| step.is_group())?;
        self.flow[step].per().zip(self.instance.visits.get(&step)?.group.as_deref())
    }

    /// All of a table's rows, or the group's if the step is per that table.
    pub fn rows(&self, table: &str) -> Vec<&'i Value> {
        match self.group().filter(|(per, _)| per.table == table) {
            Some((per, key)) => self.form.rows_where(table, &per.column, key),
            None => self.form.get(table).and_then(Value::as_array).into_iter().flatten().collect(),
        }
    }

    /// The type of a table's column.
    pub fn kind_of(&self, table: &str, column: &str) -> Option<FieldType> {
        Some(self.flow.form.fields.get(table)?.columns.fields.get(column)?.kind)
    }

    pub fn inputs(&self) -> Inputs<'i>
    where
        'a: 'i,
    {
        let Self { flow, catalog, budget, instance, .. } = *self;
        Inputs {
            flow,
            catalog,
            budget,
            initiator: instance.owner(),
            link: instance.link.as_deref(),
            submitted_at: instance.started_at,
            requests: &[],
        }
    }

    pub fn value_of(&self, name: &Name, approver: Option<&User>) -> Option<Cow<'i, Value>> {
        let instance = self.instance;
        Some(Cow::Owned(match (name.root, name.key.as_str()) {
            (Root::Form, field) => return self.form.get(field).map(Cow::Borrowed),
            (Root::Original, field) => return instance.link.as_ref()?.form.get(field).map(Cow::Borrowed),
            (Root::Variables, variable) => return instance.variable(variable).map(Cow::Borrowed),
            (Root::Returned, "by") => instance.returned.as_ref()?.by.as_str().into(),
            (Root::Returned, _) => instance.returned.as_ref()?.reason.as_deref()?.into(),
            (Root::Approver, key) => self.inputs().of_person(approver?, key)?,
            (Root::Group, "rows") => self.rows(&self.group()?.0.table).into_iter().cloned().collect(),
            (Root::Group, _) => {
                let (Per { table, column }, key) = self.group()?;
                form::scalar(self.kind_of(table, column)?, key).ok()?
            }
            (Root::Initiator | Root::Request | Root::Tables | Root::Row, _) => self.inputs().value(name)?,
        }))
    }
}
