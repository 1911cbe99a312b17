//! What expressions read besides the form and the steps: people, lookup tables and the time of submission.

use serde_json::Value;

use crate::{
    budget::Budget,
    catalog::Catalog,
    directory::User,
    expression::{Name, Root},
    flow::{Flow, RequestKind},
    ids::UserId,
    instance::{Instance, Link},
    time::Time,
};

#[derive(Clone, Copy)]
pub struct Inputs<'a> {
    pub flow: &'a Flow,
    pub catalog: &'a Catalog,
    pub budget: &'a Budget,
    /// For a revocation or an amendment, its owner.
    pub initiator: &'a UserId,
    pub link: Option<&'a Link>,
    pub submitted_at: Time,
    /// Other requests that the form may name.
    pub requests: &'a [&'a Instance],
}

impl Inputs<'_> {
    pub fn value(&self, name: &Name) -> Option<Value> {
        match name.root {
            Root::Initiator if name.key == "id" => Some(self.initiator.as_str().into()),
            Root::Initiator => self.of_person(self.catalog.directory.user(self.initiator)?, &name.key),
            Root::Original => self.link?.form.get(&name.key).cloned(),
            Root::Request if name.key == "kind" => {
                Some(RequestKind::from(self.link.map(|it| it.kind)).to_string().into())
            }
            Root::Request => Some(self.submitted_at.timestamp().to_string().into()),
            Root::Tables => name.cell.as_ref().and_then(|cell| self.cell(&name.key, &cell.row, &cell.column)),
            Root::Form | Root::Variables | Root::Returned | Root::Approver | Root::Group | Root::Row => None,
        }
    }

    pub fn of_person(&self, person: &User, key: &str) -> Option<Value> {
        Some(match key {
            "id" => person.id.as_str().into(),
            "department" => person.department.as_deref()?.into(),
            "roles" => person.roles.iter().map(|role| role.as_str()).collect(),
            "attributes" => person.attributes.to_object().into(),
            "department_attributes" => {
                let department = person.department.as_ref().and_then(|id| self.catalog.directory.department(id));
                department.map(|department| department.attributes.to_object()).unwrap_or_default().into()
            }
            _ => return None,
        })
    }

    pub fn has_row(&self, table: &str, key: &str) -> bool {
        self.flow.tables.get(table).is_some_and(|declared| self.cell(table, key, &declared.key).is_some())
    }

    fn cell(&self, table: &str, row: &str, column: &str) -> Option<Value> {
        self.catalog.table(table)?.cell(self.flow.tables.get(table)?, row, column)
    }
}
