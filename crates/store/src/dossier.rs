//! All that is known under one instance ID while a batch is decided: what was loaded, and what is to be written.

use std::collections::HashMap;

use huiqian_domain::{
    command::FormWithdrawn,
    event::Answer,
    history::{Entry, ReplacedValue},
    ids::{InstanceId, TenantId},
    instance::{Instance, Task},
    time::Time,
};

use crate::{
    checkpoints,
    history::{Line, Message},
};

pub enum Contents {
    /// Nothing was ever submitted under this ID.
    Vacant,
    /// A form notice has overtaken its SUBMIT.
    Noticed(FormWithdrawn),
    Started(Box<Instance>),
    /// There was an instance, and only its ID is left.
    Purged,
    /// The stored state cannot be read, for this reason.
    Damaged(String),
}

impl Contents {
    pub fn instance(&self) -> Option<&Instance> {
        let Self::Started(instance) = self else { return None };
        Some(instance)
    }

    pub fn early_notice(&self) -> Option<&FormWithdrawn> {
        let Self::Noticed(notice) = self else { return None };
        Some(notice)
    }
}

pub struct Dossier {
    pub tenant: TenantId,
    pub id: InstanceId,
    pub number: i64,
    /// Whether the number was drawn just now, and has no row yet.
    pub(crate) is_new: bool,
    pub(crate) stamp: i32,
    pub(crate) loaded: Contents,
    pub(crate) unvoided: Vec<ReplacedValue>,
    pub(crate) changed: Option<Contents>,
    /// Only the lines of messages that the batch repeats.
    pub(crate) loaded_lines: Vec<Line>,
    pub(crate) added_lines: Vec<Line>,
    pub(crate) checkpoints: Vec<checkpoints::Row>,
}

impl Dossier {
    pub fn contents(&self) -> &Contents {
        self.changed.as_ref().unwrap_or(&self.loaded)
    }

    /// The values that edits replaced, until the first command that changes an instance which 0.1 stored.
    pub fn unvoided(&self) -> &[ReplacedValue] {
        if self.changed.is_some() { &[] } else { &self.unvoided }
    }

    /// What came of an earlier message with this one's ID, in this batch or before.
    pub fn earlier(&self, message: Message<'_>) -> Option<&Line> {
        self.loaded_lines.iter().chain(&self.added_lines).find(|line| line.has_id_of(message))
    }

    /// Records a message that changed nothing.
    pub fn note(&mut self, message: Message<'_>, answer: Option<&Answer>, now: Time) {
        self.added_lines.push(Line::new(message, answer, now));
    }

    /// Keeps a notice for the SUBMIT that is yet to come.
    pub fn keep(&mut self, notice: &FormWithdrawn, now: Time) {
        self.note(Message::Notice(notice), None, now);
        self.changed = Some(Contents::Noticed(notice.clone()));
    }

    /// Records a message that took effect, and the instance as it left it.
    pub fn accept(&mut self, message: Message<'_>, answer: Option<&Answer>, entry: &Entry, instance: Instance) {
        let decision = entry.task.and_then(|task| instance.task(task)?.decision.as_ref());
        let decider =
            decision.filter(|decision| decision.entry == entry.version).and_then(|decision| decision.by.clone());
        self.added_lines.push(Line {
            entry: Some((entry.version, entry.to_bytes())),
            decided: entry.task.zip(decider),
            ..Line::new(message, answer, entry.at)
        });
        self.keep_instance(instance);
    }

    /// Records what a message to its revocation or amendment did to the instance.
    pub fn follow(&mut self, entry: &Entry, instance: Instance) {
        self.added_lines.push(Line::caused_elsewhere(entry));
        self.keep_instance(instance);
    }

    fn keep_instance(&mut self, instance: Instance) {
        self.checkpoints.extend(checkpoints::Row::if_due(self.number, &instance));
        self.changed = Some(Contents::Started(Box::new(instance)));
    }

    /// Nothing unless the batch started or changed an instance.
    pub(crate) fn change(&self) -> Option<Change<'_>> {
        Some(Change { number: self.number, before: self.loaded.instance(), after: self.changed.as_ref()?.instance()? })
    }
}

/// The dossiers of the requests that a batch's revocations and amendments are about.
#[derive(Default)]
pub struct Originals(pub(crate) HashMap<(TenantId, InstanceId), Dossier>);

impl Originals {
    /// The one that a message may change, besides the instance that it is sent to.
    pub fn of(&mut self, own: &Dossier, message: Message<'_>) -> Option<&mut Dossier> {
        let id = match own.contents().instance() {
            Some(instance) => &instance.link.as_ref()?.original,
            None => message.command()?.original_id.as_ref()?,
        };
        self.0.get_mut(&(own.tenant.clone(), id.clone()))
    }

    pub(crate) fn take_out(&mut self, message: Message<'_>) -> Option<Dossier> {
        if self.0.is_empty() {
            return None;
        }
        self.0.remove(&(message.tenant().clone(), message.instance_id().clone()))
    }

    pub(crate) fn put(&mut self, dossier: Dossier) {
        self.0.insert((dossier.tenant.clone(), dossier.id.clone()), dossier);
    }
}

/// An instance as it was loaded, and as it is to be written.
#[derive(Clone, Copy)]
pub(crate) struct Change<'a> {
    pub number: i64,
    pub before: Option<&'a Instance>,
    pub after: &'a Instance,
}

impl<'a> Change<'a> {
    /// Each task that is new or differs, with what it was. Tasks are only ever appended.
    pub fn tasks(self) -> impl Iterator<Item = (Option<&'a Task>, &'a Task)> {
        let was = move |place| self.before?.tasks.get(place);
        let tasks = self.after.tasks.iter().enumerate();
        tasks.map(move |(place, task)| (was(place), task)).filter(|&(was, task)| was != Some(task))
    }
}
