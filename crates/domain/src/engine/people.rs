//! Looking up the people that a flow's rules name.

use std::{borrow::Cow, collections::HashSet};

use serde_json::Value;

use super::{formulas::Reads, lookup::Lookup};
use crate::{
    budget::cost,
    directory::User,
    expression::{Expression, Failure},
    fields::Fields,
    flow::{Keep, People, Subject},
    form::{FieldType, exact, is_blank},
    ids::{RoleId, UserId},
    refusal::Refusal,
};

/// The people that a step excludes, without listing a role that may hold the whole company.
pub(super) struct Excluded<'a> {
    roles: HashSet<&'a RoleId>,
    users: HashSet<&'a UserId>,
    /// Why they could not all be found. Everyone then counts as excluded.
    pub failure: Option<Refusal>,
}

impl Excluded<'_> {
    pub fn contains(&self, user: &User) -> bool {
        self.failure.is_some()
            || self.users.contains(&user.id)
            || user.roles.iter().any(|role| self.roles.contains(role))
    }
}

/// One of the places that an entry in a list of people stands for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Post<'a> {
    Held(&'a User),
    /// By someone who meets the entry's condition.
    Qualified(&'a User),
    /// The directory has nobody there: no manager, no head, no holder of the role.
    Vacant,
    /// Somebody is named who has left or never existed.
    Missing,
    /// A chain of managers ends, and none of them has qualified.
    Unmet,
}

impl<'a> Post<'a> {
    pub fn of(named: Option<&'a User>) -> Self {
        named.filter(|user| user.active).map_or(Self::Missing, Self::Held)
    }

    pub fn holder(self) -> Option<&'a User> {
        let (Self::Held(user) | Self::Qualified(user)) = self else { return None };
        Some(user)
    }
}

/// Where a manager, head or `in` rule starts from.
#[derive(Clone)]
enum Start<'i> {
    Person(Cow<'i, str>),
    Department(Cow<'i, str>),
    /// An ID that could be either, or a value that is no ID.
    Unclear,
}

impl<'i, 'a> Lookup<'i, 'a> {
    /// The posts that one entry names, in order. Only an empty field names none.
    pub fn find(&self, people: &People) -> Result<Vec<Post<'a>>, Refusal> {
        self.find_among(people, &|_| true, &Reads::default())
    }

    /// The same, where nobody qualifies unless they `may_sit`. A chain of managers must go on past someone whom the
    /// step will leave out, or those below would decide alone.
    pub fn find_among(
        &self,
        people: &People,
        may_sit: &dyn Fn(&User) -> bool,
        reads: &Reads,
    ) -> Result<Vec<Post<'a>>, Refusal> {
        self.budget.spend(cost::LOOKUP)?;
        let narrow = |posts: Vec<Post<'a>>| {
            self.budget.spend(posts.len() * cost::LOOKUP)?;
            let People::Qualified { condition, keep, .. } = people else { return Ok(posts) };
            narrowed(posts, *keep, |user| Ok(may_sit(user) && self.qualifies(user, condition, reads)?))
        };
        let directory = self.directory;
        let posts = match people.base() {
            People::User(id) => narrow(vec![Post::of(directory.user(id))])?,
            People::Named(Subject::Initiator) => narrow(vec![Post::of(directory.user(self.instance.owner()))])?,
            People::Named(subject) => match self.named_in(subject) {
                nobody if nobody.is_empty() && subject.field().is_some() => return Ok(nobody),
                named => narrow(named)?,
            },
            People::Role { role, within: None } => {
                narrow(directory.members(role).filter(|user| user.active).map(Post::Held).collect())?
            }
            People::Role { role, within: Some(of) } => self.each(of, narrow, |it| self.nearest_members(role, it))?,
            People::Manager { level, of } => self.each(of, narrow, |start| self.managers(start).nth(level - 1))?,
            People::Managers { levels, of } => {
                self.each(of, narrow, |start| self.managers(start).take(levels.unwrap_or(usize::MAX)))?
            }
            People::DepartmentHead { level, of } => self.each(of, narrow, |start| self.head(start, *level))?,
            People::Qualified { .. } => unreachable!("an entry has one condition"),
        };
        let posts = if posts.is_empty() { narrow(posts)? } else { posts };
        Ok(if posts.is_empty() { vec![Post::Vacant] } else { posts })
    }

    /// Someone who lacks an attribute that the condition reads does not qualify. Any other error is one.
    pub fn qualifies(&self, user: &User, condition: &Expression, reads: &Reads) -> Result<bool, Refusal> {
        Ok(self.meets(user, condition, reads)? == Some(true))
    }

    /// `None` if they lack such an attribute.
    fn meets(&self, user: &User, condition: &Expression, reads: &Reads) -> Result<Option<bool>, Refusal> {
        match self.evaluate(condition, Some(user), reads).and_then(|it| it.as_bool().ok_or(Failure::NotBoolean)) {
            Err(Failure::Absent(path)) if path.starts_with("approver.") => Ok(None),
            result => result.map(Some).map_err(|failure| self.failed(condition, &failure)),
        }
    }

    /// Whether a list has someone in it. An entry that cannot be looked up has nobody.
    pub fn names(&self, list: &[People], user: &User) -> bool {
        list.iter().any(|people| match (people.base(), people.condition()) {
            (People::Role { role, within: None }, condition) => {
                let meets = |condition| self.qualifies(user, condition, &Reads::default()) == Ok(true);
                user.roles.contains(role) && condition.is_none_or(meets)
            }
            _ => {
                self.find(people).is_ok_and(|posts| posts.iter().flat_map(|it| it.holder()).any(|it| it.id == user.id))
            }
        })
    }

    /// Whether someone has a role, in a department that the entry could reach if it has `in`.
    pub fn has_role(&self, user: &User, role: &RoleId, within: Option<&Subject>) -> bool {
        let serves = |start: &Start<'_>| self.departments_from(start).any(|id| Some(id) == user.department.as_deref());
        user.roles.contains(role) && within.is_none_or(|within| self.starts(within).iter().any(serves))
    }

    /// The usual case of [`Lookup::has_role`], judged from what the entry `read`, so that a yes need not parse the form.
    pub fn has_role_where_named(&self, user: &User, role: &RoleId, within: Option<&Subject>, read: &Fields) -> bool {
        let Some(own) = user.department.as_deref().filter(|_| user.roles.contains(role)) else { return false };
        let Some(field @ Subject::Field(_)) = within else { return false };
        self.kind(field) == Some(FieldType::Department)
            && read.get(&field.to_string()).is_some_and(|named| named == own)
    }

    pub fn excluded(&self, list: &'a [People]) -> Excluded<'a> {
        let mut excluded = Excluded { roles: HashSet::new(), users: HashSet::new(), failure: None };
        for people in list {
            if let People::Role { role, within: None } = people {
                excluded.roles.insert(role);
                continue;
            }
            match self.find_to_exclude(people) {
                Ok(posts) => excluded.users.extend(posts.into_iter().filter_map(Post::holder).map(|user| &user.id)),
                Err(failure) => excluded.failure = Some(failure),
            }
        }
        excluded
    }

    /// Here someone who lacks an attribute counts as meeting the condition, or a gap in the directory would let them in.
    fn find_to_exclude(&self, people: &People) -> Result<Vec<Post<'a>>, Refusal> {
        let People::Qualified { condition, keep: Keep::Each, .. } = people else { return self.find(people) };
        let may_meet_it = |user: &User| Ok(self.meets(user, condition, &Reads::default())? != Some(false));
        narrowed(self.find(people.base())?, Keep::Each, may_meet_it)
    }

    /// Adds what an entry reads to the `reads` of its decision record.
    pub fn note_reading(&self, people: &People, reads: &Reads) {
        people.condition().into_iter().for_each(|condition| reads.note_names(*self, condition));
        let Some(subject) = people.subject() else { return };
        let value = match subject {
            Subject::Initiator => return,
            Subject::Field(field) => self.form.get(field).cloned().into(),
            Subject::Variable(name) => self.instance.variable(name).cloned().into(),
            Subject::Column { .. } | Subject::Group => self.ids(subject).into_iter().map(Value::from).collect(),
        };
        reads.note(subject.to_string(), value);
    }

    /// A system's account counts as missing, or whoever fills in the form could have a connector approve it.
    fn named_in(&self, subject: &Subject) -> Vec<Post<'a>> {
        let post = |id: Option<Cow<'_, str>>| id.and_then(|id| self.directory.user(&id)).filter(|it| !it.is_system());
        self.ids(subject).into_iter().map(post).map(Post::of).collect()
    }

    /// Each once, with `None` for a value that is no ID.
    pub fn ids(&self, subject: &Subject) -> Vec<Option<Cow<'i, str>>> {
        let values = match subject {
            Subject::Initiator => return vec![Some(self.instance.owner().as_str().into())],
            Subject::Group => return vec![self.group().map(|(_, key)| key.into())],
            Subject::Field(field) => items(self.form.get(field)),
            Subject::Variable(name) => items(self.instance.variable(name)),
            Subject::Column { table, column } => {
                self.rows(table).into_iter().flat_map(|row| items(row.get(column))).collect()
            }
        };
        // Whoever goes on to look them up finds the budget spent.
        _ = self.budget.spend(values.len() * cost::PART);
        let (mut ids, mut seen): (Vec<_>, _) = (values.into_iter().map(id).collect(), HashSet::new());
        if ids.len() > 1 {
            ids.retain(|id| seen.insert(id.clone()));
        }
        ids
    }

    fn kind(&self, subject: &Subject) -> Option<FieldType> {
        match subject {
            Subject::Initiator => Some(FieldType::User),
            Subject::Field(field) => Some(self.flow.form.fields.get(field)?.kind),
            Subject::Variable(name) => Some(self.flow.variables.fields.get(name)?.kind),
            Subject::Column { table, column } => self.kind_of(table, column),
            Subject::Group => self.group().and_then(|(per, _)| self.kind_of(&per.table, &per.column)),
        }
    }

    fn starts(&self, subject: &Subject) -> Vec<Start<'i>> {
        let kind = self.kind(subject);
        let is_untyped =
            matches!(subject, Subject::Variable(_)) && !matches!(kind, Some(FieldType::User | FieldType::Users));
        let start = |id: Cow<'i, str>| match (self.directory.user(&id), self.directory.department(&id)) {
            _ if kind == Some(FieldType::Department) => Start::Department(id),
            (None, Some(_)) if is_untyped => Start::Department(id),
            (Some(_), Some(_)) if is_untyped => Start::Unclear,
            _ => Start::Person(id),
        };
        self.ids(subject).into_iter().map(|id| id.map_or(Start::Unclear, start)).collect()
    }

    /// Applies a rule to each start by itself, so that one which finds nobody is not lost among the others.
    fn each<I: IntoIterator<Item = &'a User>>(
        &self,
        subject: &Subject,
        narrow: impl Fn(Vec<Post<'a>>) -> Result<Vec<Post<'a>>, Refusal>,
        rule: impl Fn(&Start<'i>) -> I,
    ) -> Result<Vec<Post<'a>>, Refusal> {
        let mut posts = Vec::new();
        for start in self.starts(subject) {
            let found = narrow(rule(&start).into_iter().map(|user| Post::of(Some(user))).collect())?;
            if found.is_empty() {
                let exists = match start {
                    Start::Person(id) => self.directory.user(&id).is_some(),
                    Start::Department(id) => self.directory.department(&id).is_some(),
                    Start::Unclear => false,
                };
                posts.push(if exists { Post::Vacant } else { Post::Missing });
            }
            posts.extend(found);
        }
        Ok(posts)
    }

    /// A department's first manager is its head.
    fn managers(&self, start: &Start<'_>) -> impl Iterator<Item = &'a User> + use<'a> {
        let directory = self.directory;
        let (head, below) = match start {
            Start::Person(id) => (None, directory.user(id)),
            Start::Department(id) => {
                let head = directory.department(id).and_then(|department| directory.user(department.head.as_ref()?));
                (head, head)
            }
            Start::Unclear => (None, None),
        };
        head.into_iter().chain(below.into_iter().flat_map(|user| directory.managers(&user.id)))
    }

    /// In an `approve` step, a rule that finds the initiator goes one level up.
    fn head(&self, start: &Start<'_>, level: usize) -> Option<&'a User> {
        let mut heads =
            self.directory.lineage(self.department(start)?).skip(level - 1).map(|department| &department.head);
        let head =
            heads.find(|head| !(self.is_of_approval() && head.as_ref().is_some_and(|id| self.instance.is_own(id))))?;
        self.directory.user(head.as_ref()?)
    }

    fn nearest_members(&self, role: &str, start: &Start<'_>) -> Vec<&'a User> {
        let members_in = |department| -> Vec<_> {
            self.directory.members_in(role, Some(department)).filter(|user| user.active).collect()
        };
        self.departments_from(start).map(members_in).find(|members| !members.is_empty()).unwrap_or_default()
    }

    /// The start's own department, then each above it.
    fn departments_from<'s>(&'s self, start: &'s Start<'_>) -> impl Iterator<Item = &'s str> {
        self.department(start).into_iter().flat_map(|own| {
            [own].into_iter().chain(self.directory.lineage(own).skip(1).map(|department| department.id.as_str()))
        })
    }

    fn department<'s>(&'s self, start: &'s Start<'_>) -> Option<&'s str> {
        match start {
            Start::Person(id) => self.directory.user(id)?.department.as_deref(),
            Start::Department(id) => Some(id),
            Start::Unclear => None,
        }
    }
}

/// What a condition leaves of some posts. A leaver meets none, and is still missed unless only the first is wanted.
fn narrowed<'a>(
    posts: Vec<Post<'a>>,
    keep: Keep,
    qualifies: impl Fn(&User) -> Result<bool, Refusal>,
) -> Result<Vec<Post<'a>>, Refusal> {
    let mut kept = Vec::new();
    for post in posts {
        match post.holder() {
            Some(user) if qualifies(user)? => {
                kept.push(Post::Qualified(user));
                if keep != Keep::Each {
                    return Ok(kept);
                }
            }
            Some(_) if keep == Keep::UpToFirst => kept.push(post),
            None if keep != Keep::First => kept.push(post),
            Some(_) | None => {}
        }
    }
    kept.extend((keep != Keep::Each).then_some(Post::Unmet));
    Ok(kept)
}

/// A value, or all that is in it if it is a list. `map` over a column of `users` gives lists within a list.
fn items(value: Option<&Value>) -> Vec<&Value> {
    let mut items = Vec::new();
    let mut unopened = Vec::from_iter(value.filter(|_| !is_blank(value)));
    while let Some(value) = unopened.pop() {
        match value.as_array() {
            Some(inner) => unopened.extend(inner.iter().rev()),
            None => items.push(value),
        }
    }
    items
}

/// An attribute or a service may have a staff number as a number.
fn id(value: &Value) -> Option<Cow<'_, str>> {
    match value {
        Value::String(id) => Some(id.trim().into()),
        Value::Number(number) => Some(exact(number.as_str())?.normalize().to_string().into()),
        Value::Null | Value::Bool(_) | Value::Array(_) | Value::Object(_) => None,
    }
}
