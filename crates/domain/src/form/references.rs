//! Checks that the people and departments which a form names are in the directory.
//!
//! A leaver passes. Whether their absence matters is for the step that would ask them to say.

use serde_json::Value;

use super::{Field, FieldType, Flaw, Form, Invalid, faults::Faults, value::Path};
use crate::{directory::Directory, fields::Fields};

impl Form {
    /// `values` have been read by this form.
    pub fn check_references(&self, values: &Fields, directory: &Directory) -> Result<(), Invalid> {
        let mut faults = Faults::default();
        // Asking for any other field would have it parsed for nothing.
        for (name, field) in self.fields.iter().filter(|(_, field)| field.refers_to_directory()) {
            if let Some(value) = values.get(name) {
                faults.note(field.check_references(value, &Path::Key(&Path::Root, name), directory))?;
            }
        }
        faults.or(())
    }
}

impl Field {
    fn refers_to_directory(&self) -> bool {
        matches!(self.kind, FieldType::User | FieldType::Users | FieldType::Department)
            || self.columns.fields.values().any(Self::refers_to_directory)
    }

    fn check_references(&self, value: &Value, path: &Path<'_>, directory: &Directory) -> Result<(), Invalid> {
        let mut faults = Faults::default();
        match value {
            Value::Array(items) => {
                for (index, item) in items.iter().enumerate() {
                    faults.note(self.check_references(item, &Path::Index(path, index), directory))?;
                }
            }
            Value::Object(row) => {
                for (name, cell) in row {
                    if let Some(column) = self.columns.fields.get(name).filter(|column| column.refers_to_directory()) {
                        faults.note(column.check_references(cell, &Path::Key(path, name), directory))?;
                    }
                }
            }
            Value::String(id) if self.kind == FieldType::Department && directory.department(id).is_none() => {
                return Err(path.invalid(Flaw::NotInDirectory, "is not the ID of a department"));
            }
            Value::String(id) if self.kind != FieldType::Department && directory.user(id).is_none() => {
                return Err(path.invalid(Flaw::NotInDirectory, "is not the ID of anyone in the directory"));
            }
            Value::String(_) | Value::Null | Value::Bool(_) | Value::Number(_) => {}
        }
        faults.or(())
    }
}
