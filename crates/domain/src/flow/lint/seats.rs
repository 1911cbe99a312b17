//! The checks of who a step asks, and of what its seats may do.

use super::Linter;
use crate::{
    command::Action,
    document::{At, Place},
    expression::{Site, Type},
    flow::{
        IfEmpty, Keep, People, Per, Rule, Subject,
        file::{self, Entry},
    },
    form::{Field, FieldType},
    limits,
};

/// Without these, nobody could finish the step, or rescue a task of it.
const NEVER_FORBIDDEN: [Action; 4] = [Action::Approve, Action::Complete, Action::Claim, Action::AdminReassign];

impl Linter {
    pub(super) fn seats(&mut self, step: &file::Human) {
        let rule = step.rule.as_deref().copied().unwrap_or(Rule::All);
        self.someone(&step.by, "by");
        self.people(step.exclude.as_deref().unwrap_or_default());
        self.people(step.delegate_to.as_deref().unwrap_or_default());
        let mut reserves = &[][..];
        if let Some(&At { place, value: IfEmpty::Use(ref people) }) = step.if_empty.as_ref() {
            self.someone(&At { place, value: people.clone() }, "use");
            reserves = people;
        }
        let is_a_climb = |entry: &&At<Entry>| entry.condition().is_some_and(|(_, keep)| keep == Keep::UpToFirst);
        if let Some(climb) = step.by.iter().chain(reserves).find(is_a_climb).filter(|_| !rule.needs_everyone()) {
            let problem = climb.place.problem("under this `rule`, managers who do not qualify could pass the step");
            self.error(problem.help("use `rule: in_order` or `all`, or ask only `{manager: first, where: …}`"));
        }
        if let Some(veto) = &step.veto {
            self.someone(veto, "veto");
            self.refuse(Some(veto).filter(|_| rule == Rule::Pool), "a pool has one seat, so it takes no `veto`");
        }
        if let Some(weight) = &step.weight {
            self.typed(weight, Site::OF_SEAT, "`weight`", &Type::Number);
            self.refuse(Some(weight).filter(|_| !rule.counts_votes()), "`weight` needs `at_least` or `percent`");
        }
        for action in step.forbid.iter().flatten().filter(|action| NEVER_FORBIDDEN.contains(&action.0)) {
            self.error(action.place.problem(format!("without {}, a request could be stranded here", action.0)));
        }
        if let Some((written, per)) = step.per.as_ref().zip(self.per.clone()) {
            self.grouping(written.place, per);
        }
        self.human_steps.push(step.id.value.clone());
        self.apart.extend(step.apart_from.iter().flatten().cloned());
        for own in step.apart_from.iter().flatten().filter(|other| other.value == step.id.as_str()) {
            self.error(own.place.problem("a step cannot be apart from itself"));
        }
    }

    fn grouping(&mut self, place: Place, Per { table, column }: Per) {
        use FieldType::*;
        let field = &self.form.fields[&table].columns.fields[&column];
        if !matches!(field.kind, Text | Integer | Date | User | Department) {
            self.error(place.problem(format!("rows cannot be grouped by a column of type `{}`", field.kind)));
        } else if field.is_optional() {
            self.error(
                place.problem(format!("a row without `{column}` would be in no group")).help("make it required"),
            );
        }
        self.hidden.insert(table);
    }

    /// After the steps, since a step may name a later one.
    pub(super) fn steps_kept_apart(&mut self) {
        for At { place, value: id } in std::mem::take(&mut self.apart) {
            if id != "all" && !self.gave_up() && !self.human_steps.iter().any(|step| step.as_str() == id) {
                let problem = place.problem(format!("there is no `approve` or `work` step `{id:.128}`"));
                self.error(problem.suggest(&id, self.human_steps.iter().map(|step| step.as_str())));
            }
        }
    }

    /// A list of people that may not be empty.
    pub(super) fn someone(&mut self, people: &At<Vec<At<Entry>>>, key: &str) {
        if people.is_empty() {
            self.error(people.place.problem(format!("`{key}` names nobody")));
        }
        self.people(people);
    }

    pub(super) fn people(&mut self, people: &[At<Entry>]) {
        self.refuse(people.get(limits::SEATS), &format!("more people than the limit of {}", limits::SEATS));
        for entry in people {
            self.check_subject(entry.place, &entry.base(&self.form));
            if let Some((source, _)) = entry.condition() {
                self.condition(source, Site::OF_SEAT);
            }
        }
    }

    /// Checks that the field or variable which an entry reads can hold what it looks for.
    fn check_subject(&mut self, place: Place, entry: &People) {
        let (fitting, what): (&[_], _) = match entry {
            People::Named(_) => (&[FieldType::User, FieldType::Users], "`user` or `users`"),
            _ => (&[FieldType::User, FieldType::Users, FieldType::Department], "`user`, `users` or `department`"),
        };
        let (name, kind) = match entry.subject().cloned() {
            None | Some(Subject::Initiator) => return,
            Some(Subject::Variable(name)) => {
                let ty = self.reads_variable(&name, place);
                if !ty.fits(&Type::TEXT) && !ty.fits(&Type::list(Type::TEXT)) {
                    self.error(place.problem(format!("the variable `{name}` is {ty}, not users' IDs")));
                }
                return;
            }
            Some(Subject::Field(name)) => (name.clone(), self.field(&name, place).map(|field| field.kind)),
            Some(Subject::Column { table, column }) => self.column(&table, &column, place),
            Some(Subject::Group) => match self.per.clone() {
                Some(Per { table, column }) => self.column(&table, &column, place),
                None => return self.error(place.problem("`group` can be read only in a step that has `per`")),
            },
        };
        if let Some(kind) = kind.filter(|kind| !fitting.contains(kind)) {
            self.error(place.problem(format!("the field `{name}` must be of type {what} here, not `{kind}`")));
        }
    }

    /// Its path, and its type if there is such a column.
    fn column(&mut self, table: &str, column: &str, place: Place) -> (String, Option<FieldType>) {
        let Field { kind, columns, .. } = &self.form.fields[table];
        let found = columns.fields.get(column).filter(|_| *kind == FieldType::Table).map(|column| column.kind);
        if found.is_none() {
            self.error(
                place.problem(format!("`{table}` has no column `{column:.128}`")).suggest(column, columns.names()),
            );
        }
        (format!("{table}.{column}"), found)
    }
}
