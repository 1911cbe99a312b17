//! How a flow names people: the entries of its file, and what they mean.

use std::{borrow::Cow, fmt, sync::Arc};

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};

use super::file::Source;
use crate::{
    document::{At, Content, Node, Problem, Read},
    expression::{Expression, Root},
    form::Form,
    ids::{RoleId, UserId},
    record,
};

const LEVELS: usize = 100;

/// One entry in a list of people.
#[derive(Clone, Debug, PartialEq)]
pub enum People {
    User(UserId),
    Role {
        role: RoleId,
        within: Option<Subject>,
    },
    Manager {
        level: usize,
        of: Subject,
    },
    /// Without `levels`, up to the top of the company.
    Managers {
        levels: Option<usize>,
        of: Subject,
    },
    DepartmentHead {
        level: usize,
        of: Subject,
    },
    Named(Subject),
    /// Those of another entry who meet a condition. It binds their seats, whoever comes to hold them.
    Qualified {
        among: Box<Self>,
        condition: Arc<Expression>,
        keep: Keep,
    },
}

/// Where an entry reads its people, or the people or departments that it starts from.
#[derive(Clone, Debug, PartialEq)]
pub enum Subject {
    Initiator,
    Field(String),
    /// In a step that has `per` on the same table, only the group's rows.
    Column {
        table: String,
        column: String,
    },
    Variable(String),
    /// The key of a `per` step's group.
    Group,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Keep {
    /// Everyone who meets the condition.
    Each,
    First,
    /// The first, and all who come before.
    UpToFirst,
}

impl People {
    /// The entry without its condition.
    pub fn base(&self) -> &Self {
        if let Self::Qualified { among, .. } = self { among } else { self }
    }

    pub fn condition(&self) -> Option<&Expression> {
        if let Self::Qualified { condition, .. } = self { Some(condition) } else { None }
    }

    pub fn subject(&self) -> Option<&Subject> {
        match self {
            Self::User(_) => None,
            Self::Role { within, .. } => within.as_ref(),
            Self::Manager { of, .. } | Self::Managers { of, .. } | Self::DepartmentHead { of, .. } => Some(of),
            Self::Named(subject) => Some(subject),
            Self::Qualified { among, .. } => among.subject(),
        }
    }

    /// Whether it can find no more than one person.
    pub fn is_one_person(&self) -> bool {
        match self {
            Self::User(_) => true,
            Self::Named(of) | Self::Manager { of, .. } | Self::DepartmentHead { of, .. } => {
                matches!(of, Subject::Initiator | Subject::Group)
            }
            Self::Role { .. } | Self::Managers { .. } => false,
            Self::Qualified { among, keep, .. } => *keep == Keep::First || among.is_one_person(),
        }
    }

    /// The form fields that it reads.
    pub fn fields(&self) -> impl Iterator<Item = &str> {
        let in_condition =
            self.condition().into_iter().flat_map(|it| it.keys(Root::Form).chain(it.keys(Root::Original)));
        self.subject().and_then(Subject::field).into_iter().chain(in_condition)
    }

    pub fn variables(&self) -> impl Iterator<Item = &str> {
        let named = if let Some(Subject::Variable(name)) = self.subject() { Some(name.as_str()) } else { None };
        named.into_iter().chain(self.condition().into_iter().flat_map(|condition| condition.keys(Root::Variables)))
    }
}

impl Subject {
    /// A field comes first, because any name may be a field's.
    fn of(name: &str, form: &Form) -> Self {
        match name.split_once('.') {
            _ if form.fields.contains_key(name) => Self::Field(name.into()),
            Some((table, column)) if form.fields.contains_key(table) => {
                Self::Column { table: table.into(), column: column.into() }
            }
            Some(("variables", variable)) => Self::Variable(variable.into()),
            None if name == "initiator" => Self::Initiator,
            None if name == "group" => Self::Group,
            Some(_) | None => Self::Field(name.into()),
        }
    }

    pub fn field(&self) -> Option<&str> {
        match self {
            Self::Field(field) | Self::Column { table: field, .. } => Some(field),
            Self::Initiator | Self::Variable(_) | Self::Group => None,
        }
    }
}

record! {
    #[derive(Clone, Default, JsonSchema)]
    #[schemars(rename = "PeopleRule", deny_unknown_fields)]
    struct Keys {
        /// One user, for an entry that has a `where`.
        user: Option<UserId>,
        /// Everyone with this role.
        role: Option<RoleId>,
        /// The manager this many levels above the initiator, or the `first` who meets `where`.
        manager: Option<Level>,
        /// The chain of managers up to this level, or `all` of it.
        managers: Option<Level>,
        /// The head of a department: 1 is the initiator's own.
        department_head: Option<usize>,
        /// The people in this form field, or in a column such as `lines.owner`.
        field: Option<String>,
        /// The people in this variable.
        variable: Option<String>,
        initiator: Option<bool>,
        /// Starts a manager or head rule from a field, a column, `variables.NAME` or `group`.
        of: Option<String>,
        /// Keeps the role's holders in the department of one of those or of the `initiator`, or in the nearest one above.
        r#in: Option<String>,
        /// Keeps only those for whom this is true, and binds their seats to it.
        r#where: Option<At<Source>>,
        /// Ends a chain of `managers` with the first for whom this is true, and binds that seat to it.
        until: Option<At<Source>>,
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Level {
    Number(usize),
    First,
    All,
}

/// An entry as it is written. What its names and its condition mean depends on the rest of the flow.
#[derive(Clone)]
pub struct Entry(Keys);

impl Entry {
    /// The entry without its condition.
    pub fn base(&self, form: &Form) -> People {
        self.0.rules(form).next().expect("an entry is read only if it has a rule")
    }

    pub fn condition(&self) -> Option<(&At<Source>, Keep)> {
        let Keys { r#where, until, manager, .. } = &self.0;
        let keep = if *manager == Some(Level::First) { Keep::First } else { Keep::Each };
        r#where.as_ref().map(|source| (source, keep)).or(until.as_ref().map(|source| (source, Keep::UpToFirst)))
    }
}

impl Keys {
    fn rules(&self, form: &Form) -> impl Iterator<Item = People> + use<> {
        let subject = |name: &String| Subject::of(name, form);
        let of = || self.of.as_ref().map_or(Subject::Initiator, subject);
        let number = |level| if let Level::Number(number) = level { Some(number) } else { None };
        let rules = [
            self.user.clone().map(People::User),
            self.role.clone().map(|role| People::Role { role, within: self.r#in.as_ref().map(subject) }),
            self.manager.map(number).map(|level| match level {
                Some(level) => People::Manager { level, of: of() },
                None => People::Managers { levels: None, of: of() },
            }),
            self.managers.map(|levels| People::Managers { levels: number(levels), of: of() }),
            self.department_head.map(|level| People::DepartmentHead { level, of: of() }),
            self.field.as_ref().map(subject).map(People::Named),
            self.variable.clone().map(Subject::Variable).map(People::Named),
            self.initiator.filter(|yes| *yes).map(|_| People::Named(Subject::Initiator)),
        ];
        rules.into_iter().flatten()
    }

    /// Why they make no sense together, if they do not.
    fn clash(&self) -> Option<&'static str> {
        let has_levels = self.manager.or(self.managers).is_some() || self.department_head.is_some();
        let clashes = [
            (self.r#in.is_some() && self.role.is_none(), "`in` goes only with `role`"),
            (self.of.is_some() && !has_levels, "`of` goes only with `manager`, `managers` or `department_head`"),
            (self.until.is_some() && self.managers.is_none(), "`until` goes only with `managers`"),
            (self.until.is_some() && self.r#where.is_some(), "an entry takes `until` or `where`, not both"),
            (self.manager == Some(Level::All), "the whole chain is `{managers: all}`"),
            (self.managers == Some(Level::First), "one manager is `{manager: first, where: …}`"),
            (self.manager == Some(Level::First) && self.r#where.is_none(), "`{manager: first}` needs `where`"),
        ];
        clashes.into_iter().find_map(|(clashes, why)| clashes.then_some(why))
    }
}

impl Read for Entry {
    fn read(node: &Node) -> Result<Self, Problem> {
        let problem = |message: &str| node.place.problem(message);
        if let Content::Scalar { .. } = node.content {
            let user = UserId::read(node)?;
            if node.is_draft() && user.eq_ignore_ascii_case("initiator") {
                return Err(problem("this names a user called `initiator`").help("did you mean `{initiator: true}`?"));
            }
            return Ok(Self(Keys { user: Some(user), ..Keys::default() }));
        }
        let keys = Keys::read(node)?;
        let is_out_of_range =
            |level| matches!(level, Level::Number(level) if level == 0 || (node.is_draft() && level > LEVELS));
        let levels = [keys.manager, keys.managers, keys.department_head.map(Level::Number)];
        if levels.into_iter().flatten().any(is_out_of_range) {
            return Err(problem(&format!("a level is from 1 to {LEVELS}")));
        }
        if let Some(clash) = keys.clash() {
            return Err(problem(clash));
        }
        match keys.rules(&Form::default()).count() {
            0 => Err(problem("this names nobody").help("give a user's ID, or a rule such as `{role: finance}`")),
            1 => Ok(Self(keys)),
            _ => Err(problem("one entry has two rules").help("list them apart: `[{…}, {…}]`")),
        }
    }
}

impl Read for Level {
    fn read(node: &Node) -> Result<Self, Problem> {
        match node.as_text().map(|text| text.trim().to_lowercase()).as_deref() {
            Some("first") => Ok(Self::First),
            Some("all") => Ok(Self::All),
            Some(_) | None => usize::read(node).map(Self::Number),
        }
    }
}

impl JsonSchema for Level {
    fn schema_name() -> Cow<'static, str> {
        "Level".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({"anyOf": [{"type": "integer", "minimum": 1, "maximum": LEVELS}, {"enum": ["first", "all"]}]})
    }
}

impl JsonSchema for Entry {
    fn schema_name() -> Cow<'static, str> {
        "People".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        json_schema!({"anyOf": [generator.subschema_for::<UserId>(), generator.subschema_for::<Keys>()]})
    }
}

/// In words, for people.
impl fmt::Display for People {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::User(user) => user.fmt(f),
            Self::Role { role, within: None } => write!(f, "role {role}"),
            Self::Role { role, within: Some(within) } => write!(f, "role {role} in {within}"),
            Self::Manager { level: 1, of } => write!(f, "manager of {of}"),
            Self::Manager { level, of } => write!(f, "manager {level} levels above {of}"),
            Self::Managers { levels: None, of } => write!(f, "managers of {of}"),
            Self::Managers { levels: Some(levels), of } => write!(f, "managers of {of} up to level {levels}"),
            Self::DepartmentHead { level: 1, of } => write!(f, "department head of {of}"),
            Self::DepartmentHead { level, of } => write!(f, "level {level} department head of {of}"),
            Self::Named(subject) => subject.fmt(f),
            Self::Qualified { among, condition, keep } => match keep {
                Keep::Each => write!(f, "{among} where {}", condition.source()),
                Keep::First => write!(f, "first of the {among} where {}", condition.source()),
                Keep::UpToFirst => write!(f, "{among} until {}", condition.source()),
            },
        }
    }
}

impl serde::Serialize for People {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl fmt::Display for Subject {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Initiator => f.write_str("the initiator"),
            Self::Field(field) => write!(f, "form.{field}"),
            Self::Column { table, column } => write!(f, "form.{table}[].{column}"),
            Self::Variable(variable) => write!(f, "variables.{variable}"),
            Self::Group => f.write_str("the group"),
        }
    }
}
