//! What a line expects, and how what happened differs.

use std::{collections::BTreeSet, fmt};

use huiqian_domain::{
    directory::file::Column,
    document::{Node, Problem, Read, inert},
    event::{Answer, Outcome},
    fields::Fields,
    form,
    ids::UserId,
    instance::{Instance, Mark},
    record,
    refusal::Code,
    status::{InstanceStatus, TaskStatus},
    time::Time,
};
use indexmap::IndexMap;
use serde::Serialize;
use serde_json::Value;

use crate::line::{Line, Word, newest_of};

/// The first line of a script that did not go as written.
#[derive(Debug, Serialize, thiserror::Error)]
pub struct Failure {
    pub line: usize,
    pub doing: String,
    pub differences: Vec<Difference>,
}

#[derive(Debug, Serialize)]
pub struct Difference {
    pub what: String,
    pub expected: String,
    pub actual: String,
}

pub(crate) enum Expected {
    Accepted,
    Refused(Option<Code>),
}

record! {
    pub(crate) struct Then {
        // Left empty, these are not left out: `open:` means nobody.
        status: Column<Word<InstanceStatus>>,
        title: Column<String>,
        mark: Column<Option<Word<Mark>>>,
        open: Column<Vec<UserId>>,
        tasks: Option<IndexMap<String, Option<Word<TaskStatus>>>>,
        reminders: Option<IndexMap<String, usize>>,
        due: Option<IndexMap<String, Option<Moment>>>,
        copied: Column<Vec<UserId>>,
        variables: Option<IndexMap<String, Value>>,
        form: Option<IndexMap<String, Value>>,
    }
}

struct Moment(Time);

impl Line {
    /// Judges the line by its answer, if it was a command, and by the instance after it.
    pub fn check(&self, answer: Option<&Answer>, instance: Option<&Instance>) -> Result<(), Failure> {
        let mut differences = Vec::from_iter(answer.and_then(|answer| self.expected.differs_from(answer)));
        if differences.is_empty() {
            differences.extend(self.then.iter().flat_map(|then| then.differences(instance)));
        }
        if differences.is_empty() { Ok(()) } else { Err(self.failure(differences)) }
    }
}

impl Expected {
    fn differs_from(&self, answer: &Answer) -> Option<Difference> {
        let (code, message) =
            (answer.code.as_deref().unwrap_or_default(), answer.message.as_deref().unwrap_or_default());
        let accepted = answer.outcome == Outcome::Accepted;
        let (holds, expected) = match self {
            Self::Accepted => (accepted, "accepted".to_owned()),
            // A fault of the engine's is not the refusal that anyone meant.
            Self::Refused(None) => (!accepted && code != Code::InternalError.to_string(), "refused".to_owned()),
            Self::Refused(Some(wanted)) => (code == wanted.to_string(), format!("refused with {wanted}")),
        };
        let actual = if accepted { "accepted".to_owned() } else { format!("refused with {code}: {message}") };
        (!holds).then(|| Difference::new("answer", expected, actual))
    }
}

impl Then {
    fn differences(&self, instance: Option<&Instance>) -> Vec<Difference> {
        let mut found = Vec::new();
        let mut compare = |what: &str, expected: String, actual: String| {
            found.extend((expected != actual).then(|| Difference::new(what, expected, actual)));
        };
        let task = |user: &str| newest_of(instance, &user.into());
        if let Column::Set(Word(status)) = &self.status {
            compare("status", status.to_string(), or_none(instance.map(|instance| instance.status)));
        }
        if let Column::Set(mark) = &self.mark {
            compare("mark", or_none(mark.as_ref().map(|mark| mark.0)), or_none(instance.and_then(Instance::mark)));
        }
        if let Column::Set(title) = &self.title {
            compare("title", title.clone(), or_none(instance.map(|instance| &instance.title)));
        }
        if let Column::Set(open) = &self.open {
            let waiting = instance.map(Instance::waiting_on).unwrap_or_default();
            compare("open", sorted(open), sorted(waiting.into_iter().map(|(user, _)| user)));
        }
        for (user, status) in self.tasks.iter().flatten() {
            let expected = or_none(status.as_ref().map(|status| status.0));
            compare(&format!("tasks.{user}"), expected, or_none(task(user).map(|task| task.status)));
        }
        for (user, count) in self.reminders.iter().flatten() {
            compare(
                &format!("reminders.{user}"),
                count.to_string(),
                or_none(task(user).map(|task| task.reminders.count)),
            );
        }
        for (user, due) in self.due.iter().flatten() {
            let expected = or_none(due.as_ref().map(|due| due.0));
            compare(&format!("due.{user}"), expected, or_none(task(user).and_then(|task| task.due_at())));
        }
        if let Column::Set(copied) = &self.copied {
            let people = instance.iter().flat_map(|instance| &instance.copied).flat_map(|copied| &copied.people);
            compare("copied", sorted(copied), sorted(people.collect::<BTreeSet<_>>()));
        }
        found.extend(named("variables", self.variables.as_ref(), instance.map(Instance::variables)));
        found.extend(named("form", self.form.as_ref(), instance.map(|instance| instance.form.clone())));
        found
    }
}

fn named(root: &str, expected: Option<&IndexMap<String, Value>>, actual: Option<Fields>) -> Vec<Difference> {
    let actual = actual.unwrap_or_default();
    let differs = |(name, expected): (&String, &Value)| {
        let actual = actual.get(name).unwrap_or(&Value::Null);
        // As on the wire, a number may be written in quotes.
        let quoted = expected.as_str().filter(|_| actual.is_number()).and_then(form::exact).map(form::number);
        let same = form::same(quoted.as_ref().unwrap_or(expected), actual);
        (!same).then(|| Difference::new(format!("{root}.{name}"), expected.to_string(), actual.to_string()))
    };
    expected.into_iter().flatten().filter_map(differs).collect()
}

fn or_none(value: Option<impl ToString>) -> String {
    value.map_or_else(|| "none".to_owned(), |value| value.to_string())
}

fn sorted<'a>(users: impl IntoIterator<Item = &'a UserId>) -> String {
    let mut users: Vec<_> = users.into_iter().map(UserId::as_str).collect();
    users.sort_unstable();
    format!("[{}]", users.join(", "))
}

impl Difference {
    pub(crate) fn new(what: impl Into<String>, expected: impl Into<String>, actual: impl Into<String>) -> Self {
        Self { what: what.into(), expected: expected.into(), actual: actual.into() }
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}, {}", self.line, inert(&self.doing))?;
        self.differences.iter().try_for_each(|Difference { what, expected, actual }| {
            write!(f, "\n  {}\n    expected: {}\n    actual:   {}", inert(what), inert(expected), inert(actual))
        })
    }
}

impl Read for Expected {
    fn read(node: &Node) -> Result<Self, Problem> {
        match bool::read(node) {
            Ok(true) => Ok(Self::Refused(None)),
            Ok(false) => Ok(Self::Accepted),
            Err(_) => Ok(Self::Refused(Some(Word::read(node)?.0))),
        }
    }

    fn absent() -> Option<Self> {
        Some(Self::Accepted)
    }
}

impl Read for Moment {
    fn read(node: &Node) -> Result<Self, Problem> {
        let moment = |text: &str| text.parse::<jiff::Timestamp>().ok().map(|time| Self(time.into()));
        node.scalar_as("a time with its offset, such as 2027-01-06T09:00:00Z", moment)
    }
}
