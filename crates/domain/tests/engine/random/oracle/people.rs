//! Whom a step names, by "People" in `docs/flows.md`.

use std::collections::BTreeMap;

use huiqian_domain::{
    directory::{Directory, Permission, User},
    flow::{Human, IfEmpty, IfInitiator, People, Rule, Subject},
    ids::{RoleId, UserId},
};
use serde_json::Value;

use super::{Moment, formulas::Scope};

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
    pub is_vacant: bool,
    pub is_missing: bool,
    pub has_reserves: bool,
}

impl Named {
    pub fn are_too_few(&self, rule: Rule) -> bool {
        match rule {
            Rule::All | Rule::InOrder if (self.is_vacant || self.is_missing) && !self.has_reserves => true,
            Rule::AtLeast(needed) => self.people.len() < needed,
            Rule::All | Rule::InOrder | Rule::Any | Rule::Pool | Rule::Percent(_) => self.people.is_empty(),
        }
    }
}

pub struct Search<'a> {
    pub human: &'a Human,
    pub is_approval: bool,
    pub initiator: &'a UserId,
    pub directory: &'a Directory,
    pub scope: Scope<'a>,
}

impl Search<'_> {
    pub fn named(&self) -> Named {
        let mut named = self.find(&self.human.by);
        if let IfEmpty::Use(reserves) = &self.human.if_empty
            && named.are_too_few(self.human.rule)
        {
            for (person, reasons) in self.find(reserves).people {
                named.has_reserves |= !named.people.contains_key(&person);
                named.people.entry(person).or_default().extend(reasons);
            }
        }
        named
    }

    /// Whether the step may not ask this person at all.
    pub fn bars(&self, person: &UserId) -> bool {
        let mut excluded = self.human.exclude.iter().flat_map(|entry| self.posts(entry)).flatten();
        excluded.any(|other| other == *person)
            || (person == self.initiator && self.human.if_initiator != IfInitiator::Allow)
    }

    fn find(&self, entries: &[People]) -> Named {
        let mut named = Named::default();
        for entry in entries {
            for post in self.posts(entry) {
                let Some(mut person) = post else {
                    named.is_vacant = true;
                    continue;
                };
                let mut reason = Reason::Named;
                if let People::Role { role, .. } = entry {
                    reason = Reason::HasRole(person.clone(), role.clone());
                }
                let gives_way = person == *self.initiator && self.human.if_initiator == IfInitiator::Manager;
                if gives_way && is_active(self.directory, &person) {
                    person = managers(self.directory, &person).remove(0);
                    reason = Reason::Named;
                }
                let is_from_data = matches!(entry, People::Named(Subject::Field(_) | Subject::Variable(_)));
                if !is_active(self.directory, &person) || (is_from_data && is_system(self.directory, &person)) {
                    named.is_missing = true;
                    continue;
                }
                if self.bars(&person) {
                    continue;
                }
                named.people.entry(person).or_default().push(reason);
            }
        }
        named
    }

    /// Everyone whom an entry points at, able to act or not, with `None` for a vacant post.
    fn posts(&self, entry: &People) -> Vec<Option<UserId>> {
        let listed = |value: Option<&Value>| value.map(ids).unwrap_or_default();
        let subjects = |of: &Subject| match of.field() {
            Some(field) => listed(self.scope.form.get(field)),
            None => vec![self.initiator.clone()],
        };
        if let People::Manager { of: Subject::Field(field), .. }
        | People::Managers { of: Subject::Field(field), .. }
        | People::DepartmentHead { of: Subject::Field(field), .. } = entry
            && listed(self.scope.form.get(field)).is_empty()
        {
            return vec![None];
        }
        match entry {
            People::User(id) => vec![Some(id.clone())],
            People::Named(Subject::Initiator) => vec![Some(self.initiator.clone())],
            People::Named(Subject::Field(field)) => listed(self.scope.form.get(field)).into_iter().map(Some).collect(),
            People::Named(Subject::Variable(name)) => match self.scope.variable(name) {
                Some(value) => ids(&value).into_iter().map(Some).collect(),
                None => vec![None],
            },
            People::Role { role, within } => {
                let holders = self.holders(role, within.as_ref().and_then(Subject::field));
                if holders.is_empty() { vec![None] } else { holders.into_iter().map(Some).collect() }
            }
            People::Manager { level, of } => {
                subjects(of).iter().map(|person| managers(self.directory, person).get(level - 1).cloned()).collect()
            }
            People::Managers { levels, of } => {
                let chain = |person| managers(self.directory, &person).into_iter().take(levels.unwrap());
                subjects(of).into_iter().flat_map(chain).map(Some).collect()
            }
            People::DepartmentHead { level, of } => subjects(of).iter().map(|who| self.head(who, *level)).collect(),
            other => panic!("the oracle does not know `{other}`"),
        }
    }

    fn holders(&self, role: &RoleId, within: Option<&str>) -> Vec<UserId> {
        let holders = |is_near: &dyn Fn(&User) -> bool| -> Vec<_> {
            let all = self.directory.users().filter(|user| user.active && user.roles.contains(role));
            all.filter(|user| is_near(user)).map(|user| user.id.clone()).collect()
        };
        let Some(field) = within else { return holders(&|_| true) };
        let departments = self.departments(self.scope.form.get(field).and_then(Value::as_str));
        let mut nearest_first = departments.iter().map(|id| holders(&|user| user.department.as_deref() == Some(id)));
        nearest_first.find(|holders| !holders.is_empty()).unwrap_or_default()
    }

    fn head(&self, of: &UserId, level: usize) -> Option<UserId> {
        let departments = self.departments(self.directory.user(of)?.department.as_deref());
        let mut heads = departments.iter().skip(level - 1).map(|id| self.directory.department(id)?.head.clone());
        heads.find(|head| !self.is_approval || head.as_ref() != Some(self.initiator))?
    }

    fn departments<'a>(&'a self, first: Option<&'a str>) -> Vec<&'a str> {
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
