//! Checks that the people and departments which a form names are in the directory.
//!
//! A leaver passes. Whether their absence matters is for the step that would ask them to say.

use serde_json::Value;

use super::{
    Field, FieldType, Flaw, Form, Invalid,
    faults::{Faults, Path},
};
use crate::{directory::Directory, fields::Fields};

impl Form {
    /// `values` have been read by this form.
    pub fn check_references(&self, values: &Fields, directory: &Directory) -> Result<(), Invalid> {
        let mut faults = Faults::default();
        self.find_strangers(|name| values.get(name), directory, &mut faults)?;
        faults.or(())
    }

    pub(super) fn find_strangers<'v>(
        &self,
        value_of: impl Fn(&str) -> Option<&'v Value>,
        directory: &Directory,
        faults: &mut Faults,
    ) -> Result<(), Invalid> {
        // Asking for any other field would have it parsed for nothing.
        for (name, field) in self.fields.iter().filter(|(_, field)| field.refers_to_directory()) {
            if let Some(value) = value_of(name) {
                field.find_strangers(value, &Path::Key(&Path::Root, name), directory, faults)?;
            }
        }
        Ok(())
    }
}

impl Field {
    fn refers_to_directory(&self) -> bool {
        matches!(self.kind, FieldType::User | FieldType::Users | FieldType::Department)
            || self.columns.fields.values().any(Self::refers_to_directory)
    }

    fn find_strangers(
        &self,
        value: &Value,
        path: &Path<'_>,
        directory: &Directory,
        faults: &mut Faults,
    ) -> Result<(), Invalid> {
        match value {
            Value::Array(items) => {
                for (index, item) in items.iter().enumerate() {
                    self.find_strangers(item, &Path::Index(path, index), directory, faults)?;
                }
            }
            Value::Object(row) => {
                for (name, cell) in row {
                    if let Some(column) = self.columns.fields.get(name).filter(|column| column.refers_to_directory()) {
                        column.find_strangers(cell, &Path::Key(path, name), directory, faults)?;
                    }
                }
            }
            Value::String(id) if self.kind == FieldType::Department && directory.department(id).is_none() => {
                faults.add(path.fault(Flaw::NotInDirectory, "is not the ID of a department"))?;
            }
            Value::String(id) if self.kind != FieldType::Department && directory.user(id).is_none() => {
                faults.add(path.fault(Flaw::NotInDirectory, "is not the ID of anyone in the directory"))?;
            }
            Value::String(_) | Value::Null | Value::Bool(_) | Value::Number(_) => {}
        }
        Ok(())
    }
}
