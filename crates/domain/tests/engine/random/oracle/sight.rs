//! What someone sees of a form, by "Hidden fields" in `docs/forms.md`.

use std::collections::BTreeSet;

use huiqian_domain::{
    directory::Directory,
    fields::Object,
    flow::{Flow, People, StepIx},
    ids::UserId,
};
use serde_json::Value;

use super::{formulas::Group, people};

/// The fields of the random forms that are computed, or have their default, from another.
const DERIVED: [(&str, &str); 4] = [("usd", "amount"), ("fee", "amount"), ("cap", "amount"), ("total", "lines")];

/// The default is to see everything.
#[derive(Clone, Debug, Default)]
pub struct Sight {
    hidden: BTreeSet<String>,
    /// Present if only these groups' rows are seen.
    groups: Option<Vec<Group>>,
}

impl Sight {
    /// Of someone who is not the initiator, an admin or an auditor, and has these parts in the request.
    pub fn through(flow: &Flow, parts: &[(StepIx, Option<Group>)]) -> Self {
        let is_hidden = |field: &String| parts.iter().all(|(step, _)| flow[*step].hidden.contains(field));
        let showing_rows = parts.iter().filter(|(step, _)| !flow[*step].hidden.iter().any(|field| field == "lines"));
        Self {
            hidden: flow.form.fields.keys().filter(|field| is_hidden(field)).cloned().collect(),
            groups: showing_rows.map(|(_, group)| group.clone()).collect(),
        }
    }

    /// With a part in a step of an earlier version, which hid these.
    pub fn or_all_but(mut self, hidden: &[String]) -> Self {
        self.hidden.retain(|field| hidden.contains(field));
        Self { groups: self.groups.filter(|_| hidden.iter().any(|field| field == "lines")), ..self }
    }

    /// Less the fields whose `visible_to` leaves this person out.
    pub fn of_person(mut self, flow: &Flow, directory: &Directory, person: &UserId) -> Self {
        let names = |entry: &People| match entry {
            People::User(user) => user == person,
            People::Role { role, within: None } => people::has_role(directory, person, role),
            other => panic!("the oracle does not know `visible_to: {other}`"),
        };
        let closed = flow.form.restricted().filter(|(_, entries)| !entries.iter().any(names));
        self.hidden.extend(closed.map(|(field, _)| field.to_owned()));
        self
    }

    /// What is said or done for a group is for its own rows, whatever else the person could see.
    pub fn within(self, group: Option<&Group>) -> Self {
        Self { groups: group.map(|group| vec![group.clone()]).or(self.groups), ..self }
    }

    pub fn sees_all_of(&self, field: &str) -> bool {
        let is_partial = field == "lines" && self.groups.is_some();
        let is_derived = DERIVED.iter().any(|(derived, source)| *derived == field && !self.sees_all_of(source));
        !self.hidden.contains(field) && !is_partial && !is_derived
    }

    pub fn view(&self, form: &Object) -> Object {
        let shown = |(field, value): (&String, &Value)| {
            if self.sees_all_of(field) {
                return Some((field.clone(), value.clone()));
            }
            let groups = self.groups.as_ref().filter(|_| field == "lines" && !self.hidden.contains(field))?;
            let rows = value.as_array()?.iter().filter(|row| groups.iter().any(|group| group.has(row)));
            Some((field.clone(), rows.cloned().collect()))
        };
        form.iter().filter_map(shown).collect()
    }
}
