//! The checks of steps that involve people.

use std::collections::HashSet;

use super::Linter;
use crate::{
    document::{At, Place},
    expression::Type,
    flow::{
        IfEmpty, IfInitiator, OnReject, OnTimeout, People, Rule,
        file::{self, Names},
    },
    form::{Field, FieldType},
    limits,
};

impl Linter {
    pub(super) fn approve(&mut self, step: &file::Human) {
        self.refuse(step.repeatable.as_ref(), "only `work` and `service` steps can be `repeatable`");
        if step.if_initiator.as_ref().is_none_or(|rule| rule.value == IfInitiator::Exclude) {
            let help = "add `if_initiator: allow`, or make it a `work` step";
            for entry in step.by.iter().filter(|entry| entry.value == People::Initiator) {
                self.error(entry.place.problem("the initiator is left out of approvals").help(help));
            }
        }
        self.human(step);
        self.path.approved |= step.if_empty.as_deref() != Some(&IfEmpty::Skip)
            && step.on_reject.as_deref() != Some(&OnReject::Continue)
            && step.on_timeout.as_deref() != Some(&OnTimeout::Approve);
    }

    pub(super) fn work(&mut self, step: &file::Human) {
        let voting = step.rule.as_ref().filter(|rule| matches!(rule.value, Rule::AtLeast(_) | Rule::Percent(_)));
        self.refuse(voting, "the rule of a `work` step is `all`, `any`, `in_order` or `pool`");
        self.refuse(step.on_reject.as_ref(), "a `work` step cannot be rejected, so it takes no `on_reject`");
        self.refuse(
            step.if_initiator.as_ref(),
            "the initiator may always do work, so a `work` step takes no `if_initiator`",
        );
        self.refuse(step.if_repeated.as_ref(), "work is never skipped, so a `work` step takes no `if_repeated`");
        let deciding = step.on_timeout.as_ref().filter(|action| action.value != OnTimeout::Escalate);
        self.refuse(deciding, "the only `on_timeout` of a `work` step is `escalate`");
        self.human(step);
    }

    fn refuse<T>(&mut self, written: Option<&At<T>>, why: &str) {
        written.into_iter().for_each(|written| self.error(written.place.problem(why)));
    }

    fn human(&mut self, step: &file::Human) {
        self.check_counting(step);
        self.check_fields(step);
        self.refuse(step.on_timeout.as_ref().filter(|_| step.due.is_none()), "`on_timeout` needs `due`");
        if let Some(&At { place, value: IfEmpty::Use(ref people) }) = step.if_empty.as_ref() {
            let value = people.iter().map(|entry| At { place, value: entry.clone() }).collect();
            self.someone(&At { place, value }, "use");
        }
        self.someone(&step.by, "by");
        self.people(step.exclude.as_deref().unwrap_or_default());
        self.fields(&step.editable);
        self.fields(&step.requires);
        self.path.present.extend(step.requires.iter().flatten().map(|field| format!("form.{}", field.value)));
    }

    fn check_counting(&mut self, step: &file::Human) {
        let rule = step.rule.as_ref().map(|rule| rule.value);
        if let (None, Some(role)) = (rule, step.by.iter().find(|entry| matches!(entry.value, People::Role { .. }))) {
            let help = "`pool` lets one of them claim it, `any` takes the first decision, and `all` needs every one";
            self.error(role.place.problem("a step that names a role must state its `rule`").help(help));
        }
        self.refuse(step.reserve.as_ref().filter(|_| rule != Some(Rule::Pool)), "`reserve` needs `rule: pool`");
        let adds_people = step.if_empty.as_ref().is_some_and(|rule| matches!(rule.value, IfEmpty::Use(_)));
        if let Some(Rule::AtLeast(needed)) = rule
            && needed > step.by.len()
            && step.by.iter().all(|entry| entry.is_one_person())
            && !adds_people
        {
            let message = format!("the step needs {needed} approvers but names {}, so it will suspend", step.by.len());
            self.warn(step.by.place.problem(message));
        }
    }

    fn check_fields(&mut self, step: &file::Human) {
        let names = |names: &Names| names.iter().flatten().map(|name| name.value.clone()).collect::<HashSet<_>>();
        let (hidden, editable) = (names(&step.hidden), names(&step.editable));
        for name in step.editable.iter().flatten().filter(|name| hidden.contains(&name.value)) {
            self.error(name.place.problem(format!("`{}` is both `hidden` and `editable`", name.value)));
        }
        for name in step.requires.iter().flatten().filter(|name| !editable.contains(&name.value)) {
            let optional = self.form.fields.get(&name.value).is_some_and(|field| !field.required);
            if optional && !self.path.present.contains(&format!("form.{}", name.value)) {
                let problem = name.place.problem(format!("the step requires `{}` but cannot fill it in", name.value));
                self.warn(problem.help("list it in `editable` too"));
            }
        }
    }

    /// A list of people that may not be empty.
    pub(super) fn someone(&mut self, people: &At<Vec<At<People>>>, key: &str) {
        if people.is_empty() {
            self.error(people.place.problem(format!("`{key}` names nobody")));
        }
        self.people(people);
    }

    fn people(&mut self, people: &[At<People>]) {
        self.refuse(people.get(limits::SEATS), &format!("more people than the limit of {}", limits::SEATS));
        people.iter().for_each(|entry| self.check_source(entry));
    }

    /// Checks that the field or variable which an entry reads can hold what it looks for.
    fn check_source(&mut self, At { place, value: entry }: &At<People>) {
        let (fitting, what): (&[_], _) = match entry {
            People::User(_) | People::Initiator => return,
            People::Variable(name) => {
                let ty = self.reads_variable(name, *place);
                if !ty.fits(&Type::TEXT) && !ty.fits(&Type::list(Type::TEXT)) {
                    self.error(place.problem(format!("the variable `{name}` is {ty}, not users' IDs")));
                }
                return;
            }
            People::Field(_) => (&[FieldType::User, FieldType::Users], "`user` or `users`"),
            People::Role { .. } | People::Manager { .. } | People::Managers { .. } | People::DepartmentHead { .. } => {
                (&[FieldType::User, FieldType::Users, FieldType::Department], "`user`, `users` or `department`")
            }
        };
        let Some(name) = entry.field() else { return };
        if let Some(kind) = self.field(name, *place).map(|field| field.kind).filter(|kind| !fitting.contains(kind)) {
            self.error(place.problem(format!("the field `{name}` must be of type {what} here, not `{kind}`")));
        }
    }

    pub(super) fn fields(&mut self, names: &Names) {
        for name in names.iter().flatten() {
            self.field(name, name.place);
        }
    }

    pub(super) fn field(&mut self, name: &str, place: Place) -> Option<&Field> {
        if !self.form.fields.contains_key(name) && !self.gave_up() {
            let written = name.trim_start_matches("form.");
            self.error(
                place.problem(format!("the form has no field `{name:.128}`")).suggest(written, self.form.names()),
            );
        }
        self.form.fields.get(name)
    }
}
