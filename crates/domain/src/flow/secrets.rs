//! What follows from some fields of a form.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use super::{Flow, People, Per, Step, StepIx, StepKind};
use crate::{
    expression::{Expression, Name, Root},
    fields::group_key,
    form::Field,
};

/// Some fields, with the other fields and the variables whose values could give them away.
#[derive(Clone, Debug, Default)]
pub struct Secrets<'a> {
    fields: BTreeSet<&'a str>,
    variables: BTreeSet<&'a str>,
    /// Of a table among the `fields`, the groups whose rows are not secret: each a column and its value.
    open_rows: BTreeMap<&'a str, BTreeSet<(&'a str, &'a str)>>,
}

impl<'a> Secrets<'a> {
    pub(crate) fn new(
        flow: &'a Flow,
        fields: BTreeSet<&'a str>,
        passed_by_admins: impl Iterator<Item = &'a str>,
    ) -> Self {
        if fields.is_empty() {
            return Self::default();
        }
        // A service or an admin sees the whole form, and nothing says what they made their variables from.
        let mut variables: BTreeSet<_> = flow.variables.names().collect();
        for (variable, _) in computations(flow) {
            variables.remove(variable);
        }
        variables.extend(passed_by_admins);
        for step in &flow.steps {
            if let StepKind::Service(service) = &step.kind {
                variables.extend(service.sets.names());
            }
        }
        Self { fields, variables, ..Self::default() }.spread(flow)
    }

    /// Some fields, and all that is worked out from them.
    pub(crate) fn following_from(flow: &'a Flow, fields: impl IntoIterator<Item = &'a str>) -> Self {
        Self { fields: fields.into_iter().collect(), ..Self::default() }.spread(flow)
    }

    /// The most that can be kept from someone who has a task in this step.
    pub(crate) fn most_in(flow: &'a Flow, step: StepIx) -> Self {
        let restricted = flow.form.restricted().map(|(name, _)| name);
        Self::new(flow, flow[step].withholds().chain(restricted).collect(), [].into_iter())
    }

    /// The same under an `earlier` version of the `flow`, for the history that was made then. Of a field that the flow has
    /// dropped since, there is no telling who was meant to see it.
    #[must_use]
    pub fn under(&self, earlier: &'a Flow, flow: &Flow) -> Self {
        let restricted = earlier.form.restricted().map(|(name, _)| name);
        let withheld = earlier.steps.iter().flat_map(Step::withholds).chain(restricted);
        let dropped = withheld.filter(|name| !flow.form.fields.contains_key(*name));
        let secrets = Self::new(earlier, dropped.chain(self.fields.clone()).collect(), self.variables.iter().copied());
        Self { open_rows: self.open_rows.clone(), ..secrets }
    }

    /// Adds each field and variable that is worked out from one of these, at any remove.
    fn spread(mut self, flow: &'a Flow) -> Self {
        for (name, field) in flow.form.ruled() {
            if self.is_copied_into(field) {
                self.fields.insert(name);
            }
        }
        loop {
            let known = self.variables.len();
            for (variable, expression) in computations(flow) {
                if self.is_read_by(expression) {
                    self.variables.insert(variable);
                }
            }
            if self.variables.len() == known {
                return self;
            }
        }
    }

    fn is_copied_into(&self, field: &Field) -> bool {
        field.rules.formulas().any(|formula| self.is_read_by(formula))
            || field.columns.ruled().any(|(_, column)| self.is_copied_into(column))
    }

    /// Lets the reader see one group's rows of a table that is otherwise secret.
    pub(crate) fn open_group(&mut self, Per { table, column }: &'a Per, key: &'a str) {
        self.open_rows.entry(table).or_default().insert((column, key));
    }

    pub fn is_empty(&self) -> bool {
        self.fields.is_empty()
    }

    /// Whether any of it is secret.
    pub fn has_field(&self, name: &str) -> bool {
        self.fields.contains(name)
    }

    /// Whether all of it is.
    pub fn has_whole_field(&self, name: &str) -> bool {
        self.has_field(name) && !self.open_rows.contains_key(name)
    }

    pub fn has_group(&self, Per { table, column }: &Per, key: &str) -> bool {
        self.has_field(table) && !self.open_rows.get(&**table).is_some_and(|open| open.contains(&(&**column, key)))
    }

    pub fn has_row(&self, table: &str, row: &Value) -> bool {
        let is_in = |(column, key): &(&str, &str)| group_key(&row[*column]) == Some(key);
        self.has_field(table) && !self.open_rows.get(table).is_some_and(|open| open.iter().any(is_in))
    }

    /// What may be shown of a field's value.
    pub fn shown(&self, name: &str, mut value: Value) -> Option<Value> {
        if self.has_whole_field(name) {
            return None;
        }
        if let Value::Array(rows) = &mut value {
            rows.retain(|row| !self.has_row(name, row));
        }
        Some(value)
    }

    pub fn has_variable(&self, name: &str) -> bool {
        self.variables.contains(name)
    }

    /// Whether a `group` is secret depends on which it is: see [`Secrets::has_group`].
    pub fn is_read_by(&self, expression: &Expression) -> bool {
        expression.reads().iter().any(|Name { root, key, .. }| match root {
            Root::Form | Root::Original => self.has_field(key),
            Root::Variables => self.has_variable(key),
            Root::Returned
            | Root::Initiator
            | Root::Approver
            | Root::Request
            | Root::Tables
            | Root::Group
            | Root::Row => false,
        })
    }

    pub fn is_named_by(&self, people: &People) -> bool {
        people.fields().any(|field| self.has_field(field)) || people.variables().any(|name| self.has_variable(name))
    }

    /// Whether some rule of a step weighs one of these against one of the `others`.
    pub fn meets(&self, flow: &Flow, others: BTreeSet<&str>) -> bool {
        let others = Secrets::following_from(flow, others);
        rules(flow).any(|rule| self.is_read_by(rule) && others.is_read_by(rule))
    }

    /// Whether the form's own rules would take or refuse an edit to some fields by what one of these holds, or would
    /// let the edit change who sees one.
    pub(crate) fn judges_edit_to(&self, flow: &Flow, edited: BTreeSet<&str>) -> bool {
        if self.is_empty() {
            return false;
        }
        let edited = Secrets::following_from(flow, edited);
        let weighs_both = |rule: &Expression| edited.is_read_by(rule) && self.is_read_by(rule);
        let judges = |(name, field): (&str, &Field)| {
            let is_secret = self.has_whole_field(name);
            let mut conditions = field.with_columns().into_iter().flat_map(|it| it.rules.conditions());
            conditions.any(|rule| weighs_both(rule) || (is_secret && edited.is_read_by(rule)))
                || (is_secret && edited.has_field(name) && field.rules.limits_values())
        };
        let lets_in = |(name, people): (&str, &[People])| {
            self.has_field(name) && people.iter().any(|people| edited.is_named_by(people))
        };
        flow.checks.iter().any(|check| weighs_both(&check.that))
            || flow.form.ruled().any(judges)
            || flow.form.restricted().any(lets_in)
    }
}

impl Flow {
    /// Whether a condition, a `compute` or a step's choice of people reads any of some variables.
    pub fn is_steered_by<'a>(&self, variables: impl Iterator<Item = &'a str>) -> bool {
        let variables = Secrets { variables: variables.collect(), ..Secrets::default() };
        let mut people = self.steps.iter().filter_map(|step| step.human()).flat_map(|human| human.people());
        rules(self).any(|rule| variables.is_read_by(rule)) || people.any(|people| variables.is_named_by(people))
    }
}

fn rules(flow: &Flow) -> impl Iterator<Item = &Expression> {
    let conditions = flow
        .steps
        .iter()
        .flat_map(|step| step.skip_when.iter().chain(step.branches().iter().filter_map(|branch| branch.when.as_ref())));
    let humans = flow.steps.iter().filter_map(|step| step.human());
    let of_seats = humans.flat_map(|human| human.people().filter_map(People::condition).chain(&human.weight));
    conditions.chain(of_seats).chain(computations(flow).map(|(_, expression)| expression))
}

fn computations(flow: &Flow) -> impl Iterator<Item = (&str, &Expression)> {
    let sets =
        flow.steps.iter().filter_map(|step| if let StepKind::Compute(set) = &step.kind { Some(set) } else { None });
    sets.flatten().map(|(variable, expression)| (variable.as_str(), expression))
}
