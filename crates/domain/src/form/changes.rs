//! What an edit changes, field by field and cell by cell, and so which of the form's rules it is held to.

use std::collections::HashSet;

use serde_json::Value;

use super::{FieldType, Form, faults::Path, refit::Novelties, rows, same};
use crate::{
    expression::{Expression, Root},
    fields::{Fields, Object},
};

/// Which rules a form is held to.
#[derive(Clone, Copy, PartialEq)]
pub enum Extent {
    Whole,
    /// Those that read a field or cell which changes.
    Changes,
}

/// A field or a cell, with what its expressions can read.
#[derive(Clone, Copy)]
pub(super) struct Spot<'s> {
    pub form: &'s Object,
    /// The row that it is in, or else the form.
    pub row: &'s Object,
    pub row_path: &'s Path<'s>,
    pub name: &'s str,
    /// The field that it is, or is in.
    pub top: &'s str,
    pub within: Within,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Within {
    Form,
    /// One that was added, or in which something was typed.
    NewRow,
    OldRow,
}

impl<'s> Spot<'s> {
    pub fn of_field(form: &'s Object, name: &'s str) -> Self {
        Self { form, row: form, row_path: &Path::Root, name, top: name, within: Within::Form }
    }

    pub fn path(self) -> Path<'s> {
        Path::Key(self.row_path, self.name)
    }
}

pub(super) struct Changes {
    extent: Extent,
    /// The fields for which another value was sent.
    sent: HashSet<String>,
    /// Those, as corrected by the rules that have been applied so far.
    fields: HashSet<String>,
    /// The paths of new rows, and of the cells of old rows that have come out otherwise.
    parts: HashSet<String>,
    novelties: Novelties,
}

impl Changes {
    /// Leaves in `given` only what differs from the `current` values.
    pub fn find(form: &Form, given: &mut Object, current: &Fields, extent: Extent) -> Self {
        let mut parts = HashSet::new();
        for (name, field) in form.ruled().filter(|(_, it)| it.kind == FieldType::Table && extent == Extent::Changes) {
            let Some(Value::Array(rows)) = given.get_mut(name) else { continue };
            let old = current.get(name).and_then(Value::as_array).map_or(&[][..], Vec::as_slice);
            for (index, is_old) in rows::restore(&field.columns, old, rows).into_iter().enumerate() {
                if !is_old {
                    parts.insert(Path::Index(&Path::Key(&Path::Root, name), index).to_string());
                }
            }
        }
        given.retain(|name, value| !same(current.get(name).unwrap_or_default(), value));
        let sent: HashSet<_> = given.keys().cloned().collect();
        Self { extent, fields: sent.clone(), sent, parts, novelties: Novelties::default() }
    }

    /// For a form whose rules have changed.
    pub fn with(self, novelties: Novelties) -> Self {
        Self { novelties, ..self }
    }

    pub fn note_field(&mut self, name: &str, has_changed: bool) {
        if has_changed {
            self.fields.insert(name.into());
        } else {
            self.fields.remove(name);
        }
    }

    /// A row that is new, or a cell that has changed in one that is not.
    pub fn note_part(&mut self, path: &Path<'_>) {
        self.parts.insert(path.to_string());
    }

    pub fn has_field(&self, name: &str) -> bool {
        self.fields.contains(name)
    }

    /// Where the cells of one of a table's rows are.
    pub fn within(&self, table: Spot<'_>, row: &Path<'_>) -> Within {
        let is_new = self.extent == Extent::Whole || table.within == Within::NewRow || self.has_part(row);
        if is_new { Within::NewRow } else { Within::OldRow }
    }

    /// Whether its value is the sender's, rather than the one that was stored.
    pub fn was_sent(&self, at: Spot<'_>) -> bool {
        at.within != Within::OldRow && self.sent.contains(at.top)
    }

    pub fn is_new(&self, at: Spot<'_>) -> bool {
        self.has_new_value(at) || self.novelties.has_field(at)
    }

    fn has_new_value(&self, at: Spot<'_>) -> bool {
        match at.within {
            Within::Form => self.extent == Extent::Whole || self.has_field(at.name),
            Within::NewRow => true,
            Within::OldRow => self.has_part(&at.path()),
        }
    }

    pub fn touch(&self, at: Spot<'_>, rule: &Expression) -> bool {
        self.has_new_value(at)
            || self.novelties.has_rule(at, rule)
            || rule.keys(Root::Form).any(|field| self.has_field(field))
            || rule.keys(Root::Row).any(|cell| self.has_part(&Path::Key(at.row_path, cell)))
    }

    fn has_part(&self, path: &Path<'_>) -> bool {
        !self.parts.is_empty() && self.parts.contains(&path.to_string())
    }
}
