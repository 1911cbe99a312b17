//! What a flow says of its steps besides whom they ask, a sentence for each key.

use huiqian_domain::{
    command::Action,
    flow::{Deadline, Flow, People, Step},
};

use super::conditions::{in_words, labels};
use crate::{session::Visitor, text::t};

impl Visitor {
    /// How its votes are counted.
    pub fn counting_of(&self, flow: &Flow, step: &Step) -> Vec<String> {
        let Some(human) = step.human() else { return Vec::new() };
        let mut terms = Vec::new();
        if let Some(per) = &human.per {
            terms.push(t!(self, "policy-per", column = labels(&flow.form, &[&per.table, &per.column])));
        }
        if let Some(weight) = &human.weight {
            terms.push(t!(self, "policy-weight", weight = in_words(self, flow, weight.source())));
        }
        if !human.veto.is_empty() {
            terms.push(t!(self, "policy-veto", people = self.all_people(flow, &human.veto)));
        }
        terms
    }

    /// What its people may not do, and by when they must be done.
    pub fn limits_of(&self, flow: &Flow, step: &Step) -> Vec<String> {
        let mut terms = Vec::new();
        if let Some(due) = step.timing().and_then(|timing| timing.due.as_ref()) {
            terms.push(self.deadline(flow, due, ["policy-due-after", "policy-due-at"]));
        }
        let Some(human) = step.human() else { return terms };
        if let Some(people) = &human.delegate_to {
            terms.push(self.delegates(flow, people));
        }
        if !human.apart_from.is_empty() {
            let steps = human.apart_from.iter().map(|other| self.step_name(flow, &flow[*other].id));
            terms.push(t!(self, "policy-apart", steps = self.some_of(steps)));
        }
        for (text, actions) in [("policy-forbid", &human.forbid), ("policy-comment", &human.needs_comment)] {
            // Its button's word is that of a person's decision.
            let name = |action: &Action| match action {
                Action::AutoApprove | Action::AutoReject => self.did(*action),
                other => self.action(*other),
            };
            if !actions.is_empty() {
                terms.push(t!(self, text, actions = self.list(actions.iter().map(name))));
            }
        }
        terms
    }

    /// What holds for the time of the whole flow.
    pub fn timing_of(&self, flow: &Flow) -> Vec<String> {
        let expires =
            flow.expires.as_ref().map(|it| self.deadline(flow, it, ["policy-expires-after", "policy-expires-at"]));
        let calendar = flow.calendar.as_ref().filter(|calendar| calendar.is_per_approver());
        expires.into_iter().chain(calendar.map(|_| t!(self, "policy-own-calendars"))).collect()
    }

    pub fn delegates(&self, flow: &Flow, people: &[People]) -> String {
        match people {
            [] => t!(self, "policy-no-delegates"),
            people => t!(self, "policy-delegates", people = self.all_people(flow, people)),
        }
    }

    pub fn all_people(&self, flow: &Flow, rules: &[People]) -> String {
        self.some_of(rules.iter().map(|rule| self.people(flow, rule)))
    }

    fn deadline(&self, flow: &Flow, deadline: &Deadline, [after, at]: [&str; 2]) -> String {
        match deadline {
            Deadline::After(span) => t!(self, after, time = span.to_string()),
            Deadline::At(expression) => t!(self, at, time = in_words(self, flow, expression.source())),
        }
    }
}
