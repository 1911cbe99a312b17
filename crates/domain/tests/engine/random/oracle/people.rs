//! Whom a step names, by "People" in `docs/flows.md`.

use std::collections::{BTreeMap, BTreeSet};

use huiqian_domain::{
    directory::{Directory, Permission, User},
    flow::{Flow, Human, IfEmpty, IfInitiator, Keep, People, Rule, StepIx, Subject},
    ids::{RoleId, UserId},
};
use serde_json::Value;

use super::{
    Moment,
    conduct::{Acts, has_acted_apart},
    formulas::{self, Scope},
};

/// What must stay true for a seat to stay good.
#[derive(Clone, Debug)]
pub enum Reason {
    /// Nothing: a rule found the person by ID or by post.
    Named,
    HasRole(UserId, RoleId),
    /// The person for whom a stand-in is in a pool has not left.
    IsActive(UserId),
}

impl Reason {
    pub fn holds(&self, directory: &Directory) -> bool {
        match self {
            Self::Named => true,
            Self::HasRole(person, role) => is_active(directory, person) && has_role(directory, person, role),
            Self::IsActive(person) => is_active(directory, person),
        }
    }
}

#[derive(Default)]
pub struct Named {
    pub people: BTreeMap<UserId, Vec<Reason>>,
    /// The conditions that each person met, which bind their seat.
    pub conditions: BTreeMap<UserId, Vec<String>>,
    /// Those whom an entry without a condition found.
    pub unbound: BTreeSet<UserId>,
    /// The conditions that nobody met.
    pub unmet: Vec<String>,
    pub vetoes: BTreeSet<UserId>,
    pub is_vacant: bool,
    pub is_missing: bool,
    pub has_reserves: bool,
    /// A chain had no manager who qualifies.
    pub lacks_manager: bool,
    pub lacks_veto: bool,
    pub has_someone_barred: bool,
    /// Someone was left out who leaves the step wanting: they acted apart, or their manager was to be asked.
    pub has_someone_kept_out: bool,
}

pub fn everyone_counts(rule: Rule) -> bool {
    matches!(rule, Rule::All | Rule::InOrder) || rule == Rule::Percent(100.into())
}

pub struct Search<'a> {
    pub flow: &'a Flow,
    pub step: StepIx,
    pub human: &'a Human,
    pub is_approval: bool,
    pub initiator: &'a UserId,
    pub directory: &'a Directory,
    pub acts: &'a Acts,
    pub scope: Scope<'a>,
}

impl Search<'_> {
    pub fn named(&self) -> Named {
        let mut named = self.find(&self.human.by);
        let vetoes = self.find(&self.human.veto);
        named.lacks_veto =
            vetoes.is_vacant || vetoes.is_missing || vetoes.has_someone_barred || !vetoes.unmet.is_empty();
        named.unmet.extend(vetoes.unmet);
        for (person, conditions) in vetoes.conditions {
            named.conditions.entry(person).or_default().extend(conditions);
        }
        for (person, reasons) in vetoes.people {
            named.vetoes.insert(person.clone());
            named.people.entry(person).or_default().extend(reasons);
        }
        if let IfEmpty::Use(reserves) = &self.human.if_empty
            && (self.has_a_gap(&named) || self.lacks_votes(&named))
        {
            for (person, reasons) in self.find(reserves).people {
                named.has_reserves |= !named.people.contains_key(&person);
                named.people.entry(person).or_default().extend(reasons);
            }
        }
        named
    }

    /// Whether someone is wanting whom no number of others can make up for.
    pub fn has_a_gap(&self, named: &Named) -> bool {
        let lacks_a_post = everyone_counts(self.human.rule) && (named.is_vacant || named.is_missing);
        (lacks_a_post || named.lacks_manager) && !named.has_reserves
    }

    pub fn lacks_votes(&self, named: &Named) -> bool {
        let weight = |person| match self.human.weight {
            Some(_) => formulas::attribute(self.directory, person, "shares").unwrap_or(0) as usize,
            None => 1,
        };
        let needed = if let Rule::AtLeast(needed) = self.human.rule { needed } else { 1 };
        named.people.keys().map(weight).sum::<usize>() < needed
    }

    /// Whether the step may not ask this person at all.
    pub fn bars(&self, person: &UserId) -> bool {
        self.lists(&self.human.exclude, person)
            || (person == self.initiator && self.human.if_initiator != IfInitiator::Allow)
            || self.keeps_apart(person)
    }

    pub fn may_be_handed_to(&self, person: &UserId) -> bool {
        self.human.delegate_to.as_ref().is_none_or(|entries| self.lists(entries, person))
    }

    fn keeps_apart(&self, person: &UserId) -> bool {
        has_acted_apart(self.flow, self.acts, self.step, person)
    }

    fn lists(&self, entries: &[People], person: &UserId) -> bool {
        entries
            .iter()
            .any(|entry| self.lines(entry.base()).concat().contains(&Some(person.clone())) && self.meets(entry, person))
    }

    fn meets(&self, entry: &People, person: &UserId) -> bool {
        entry.condition().is_none_or(|condition| self.scope.qualifies(condition.source(), self.directory, person))
    }

    fn find(&self, entries: &[People]) -> Named {
        let mut named = Named::default();
        for entry in entries {
            for line in self.lines(entry.base()) {
                self.follow(entry, line, &mut named);
            }
        }
        named
    }

    /// Goes along one chain of managers, or through all that another entry points at.
    fn follow(&self, entry: &People, line: Vec<Option<UserId>>, named: &mut Named) {
        let keep = if let People::Qualified { keep, .. } = entry { Some(*keep) } else { None };
        let asks_everyone = matches!(keep, None | Some(Keep::UpToFirst));
        let is_from_data = matches!(entry.base(), People::Named(subject) if *subject != Subject::Initiator);
        let (mut is_met, is_empty) = (false, line.is_empty());
        for post in line {
            let Some(mut person) = post else {
                named.is_vacant = true;
                continue;
            };
            let mut reason = Reason::Named;
            if let People::Role { role, .. } = entry.base() {
                reason = Reason::HasRole(person.clone(), role.clone());
            }
            let gives_way = person == *self.initiator && self.human.if_initiator == IfInitiator::Manager;
            if gives_way && !asks_everyone {
                named.has_someone_kept_out |= is_active(self.directory, &person) && self.meets(entry, &person);
            } else if gives_way && is_active(self.directory, &person) {
                person = managers(self.directory, &person).remove(0);
                reason = Reason::Named;
            }
            if !is_active(self.directory, &person) || (is_from_data && is_system(self.directory, &person)) {
                named.is_missing |= asks_everyone;
                continue;
            }
            if self.bars(&person) {
                named.has_someone_barred |= keep.is_none();
                let is_never_asked = person == *self.initiator && self.human.if_initiator == IfInitiator::Exclude;
                named.has_someone_kept_out |=
                    !is_never_asked && self.keeps_apart(&person) && self.meets(entry, &person);
                continue;
            }
            let meets = self.meets(entry, &person);
            if meets || asks_everyone {
                named.people.entry(person.clone()).or_default().push(reason);
            }
            match entry.condition() {
                None => drop(named.unbound.insert(person)),
                Some(condition) if meets => named.conditions.entry(person).or_default().push(condition.source().into()),
                Some(_) => continue,
            }
            is_met = true;
            if matches!(keep, Some(Keep::First | Keep::UpToFirst)) {
                break;
            }
        }
        if let Some(condition) = entry.condition().filter(|_| !is_met) {
            named.unmet.push(condition.source().into());
            named.lacks_manager |= keep != Some(Keep::Each);
            named.is_vacant |= !is_empty;
        }
    }

    /// The people or departments that a subject holds, or `None` for a variable that is not set.
    fn ids_in(&self, subject: &Subject) -> Option<Vec<UserId>> {
        Some(match subject {
            Subject::Initiator => vec![self.initiator.clone()],
            Subject::Field(field) => self.scope.form.get(field).map(ids).unwrap_or_default(),
            Subject::Column { column, .. } => self.scope.rows().flat_map(|row| ids(&row[column])).collect(),
            Subject::Variable(name) => ids(&self.scope.variable(name)?),
            Subject::Group => vec![self.scope.group.unwrap().key.as_str().into()],
        })
    }

    /// Everyone whom an entry points at, able to act or not, with `None` for a vacant post. There is one list for
    /// each person or department that it starts from.
    fn lines(&self, entry: &People) -> Vec<Vec<Option<UserId>>> {
        let posts = |people: Vec<UserId>| people.into_iter().map(Some).collect::<Vec<_>>();
        let or_vacant = |people: Vec<UserId>| if people.is_empty() { vec![None] } else { posts(people) };
        let from_each = |of: &Subject, line: &dyn Fn(&UserId) -> Vec<Option<UserId>>| {
            let starts = self.ids_in(of).unwrap_or_default();
            if starts.is_empty() { vec![vec![None]] } else { starts.iter().map(line).collect() }
        };
        match entry {
            People::User(id) => vec![vec![Some(id.clone())]],
            People::Named(subject) => vec![self.ids_in(subject).map_or(vec![None], posts)],
            People::Role { role, within: None } => vec![or_vacant(self.holders(role, |_| true))],
            People::Role { role, within: Some(of) } => from_each(of, &|start| or_vacant(self.nearest(role, start))),
            People::Manager { level, of } => {
                from_each(of, &|person| vec![managers(self.directory, person).get(level - 1).cloned()])
            }
            People::Managers { levels, of } => from_each(of, &|person| {
                posts(managers(self.directory, person).into_iter().take(levels.unwrap_or(usize::MAX)).collect())
            }),
            People::DepartmentHead { level, of } => from_each(of, &|start| vec![self.head(start, *level)]),
            People::Qualified { .. } => unreachable!("conditions do not nest"),
        }
    }

    fn holders(&self, role: &RoleId, is_near: impl Fn(&User) -> bool) -> Vec<UserId> {
        let all = self.directory.users().filter(|user| user.active && user.roles.contains(role));
        all.filter(|user| is_near(user)).map(|user| user.id.clone()).collect()
    }

    fn nearest(&self, role: &RoleId, start: &str) -> Vec<UserId> {
        let holders = |id| self.holders(role, |user| user.department.as_deref() == Some(id));
        self.departments(start).into_iter().map(holders).find(|holders| !holders.is_empty()).unwrap_or_default()
    }

    fn head(&self, start: &str, level: usize) -> Option<UserId> {
        let departments = self.departments(start);
        let mut heads = departments.iter().skip(level - 1).map(|id| self.directory.department(id)?.head.clone());
        heads.find(|head| !self.is_approval || head.as_ref() != Some(self.initiator))?
    }

    /// A department, or a person's, and those above it.
    fn departments<'a>(&'a self, start: &'a str) -> Vec<&'a str> {
        let first = self.directory.user(start).map_or(Some(start), |user| user.department.as_deref());
        std::iter::successors(first, |id| self.directory.department(id)?.parent.as_deref()).collect()
    }
}

fn ids(value: &Value) -> Vec<UserId> {
    match value {
        Value::Array(items) => items.iter().flat_map(ids).collect(),
        Value::String(id) => vec![id.as_str().into()],
        number => vec![number.to_string().as_str().into()],
    }
}

/// The people whom `next` leads to from `start`, until it ends or loops.
fn chain(start: &UserId, next: impl Fn(&UserId) -> Option<UserId>) -> Vec<UserId> {
    let mut chain = vec![start.clone()];
    while let Some(person) = next(chain.last().unwrap()).filter(|person| !chain.contains(person)) {
        chain.push(person);
    }
    chain.split_off(1)
}

pub fn managers(directory: &Directory, of: &UserId) -> Vec<UserId> {
    chain(of, |person| directory.user(person)?.manager.clone())
}

/// The stand-in of someone who is away, then theirs, and so on.
pub fn stand_ins(moment: &Moment, of: &UserId) -> Vec<UserId> {
    chain(of, |person| {
        let away = moment.directory.user(person)?.away.as_ref()?;
        let applies = away.from.is_none_or(|from| from <= moment.at) && away.until.is_none_or(|end| moment.at < end);
        applies.then(|| away.to.clone())
    })
}

pub fn is_active(directory: &Directory, person: &UserId) -> bool {
    directory.user(person).is_some_and(|user| user.active)
}

pub fn has_role(directory: &Directory, person: &UserId, role: &RoleId) -> bool {
    directory.user(person).is_some_and(|user| user.roles.contains(role))
}

pub fn may(directory: &Directory, person: &UserId, permission: Permission) -> bool {
    directory.user(person).is_some_and(|user| user.active && user.permissions.contains(&permission))
}

pub fn is_system(directory: &Directory, person: &UserId) -> bool {
    may(directory, person, Permission::System) || may(directory, person, Permission::Auto)
}
