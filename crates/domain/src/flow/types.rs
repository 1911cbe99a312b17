//! The types of a flow's fields, tables and variables, as a pass over its steps learns them. An expression is compiled
//! against them, because they decide what it means: text that is compared with a date is read as a date.

use indexmap::IndexMap;

use super::{Per, file::Source};
use crate::{
    document::{At, Place, Problem},
    expression::{Compiled, Member, Members, Mistake, Scope, Site, Type},
    form::Form,
    lookup::Declared,
};

pub(super) struct Types {
    fields: Members,
    pub tables: IndexMap<String, Declared>,
    /// Each variable that the steps so far set.
    pub variables: IndexMap<String, Type>,
    /// What `group` holds, while the pass is in a step that has `per`.
    group: Option<Members>,
    is_draft: bool,
}

impl Types {
    pub fn of_stored(form: &Form, tables: IndexMap<String, Declared>) -> Self {
        Self { fields: Member::all_of(form), tables, variables: IndexMap::new(), group: None, is_draft: false }
    }

    /// Expressions are then held to the checks of publishing too.
    pub fn of_draft(form: &Form, tables: IndexMap<String, Declared>) -> Self {
        Self { is_draft: true, ..Self::of_stored(form, tables) }
    }

    pub fn enter_step(&mut self, form: &Form, per: Option<&Per>) {
        self.group = per.map(|Per { table, column }| {
            let table = &form.fields[table];
            let member = |field| Member { ty: Type::of(field), optional: false };
            [("key".into(), member(&table.columns.fields[column])), ("rows".into(), member(table))].into()
        });
    }

    pub fn compile(
        &self,
        At { place, value: Source(source) }: &At<Source>,
        site: Site<'_>,
    ) -> Result<Compiled, Problem> {
        let Self { fields: form, tables, variables, group, is_draft } = self;
        let scope =
            Scope { form, variables, tables, site: Site { group: group.as_ref(), ..site }, is_draft: *is_draft };
        scope.compile(source).map_err(|Mistake { message, help }| Problem {
            help,
            ..place.problem(format!("in `{source:.80}`: {message}"))
        })
    }

    /// Notes that a step sets a variable, and gives the type that it has from here on.
    pub fn set(&mut self, name: &str, ty: &Type, place: Place) -> Result<Type, Problem> {
        let earlier = self.variables.get(name).unwrap_or(ty);
        let clash = || place.problem(format!("`{name}` is set to {ty} here, and to {earlier} in an earlier step"));
        let widened = earlier.or(ty).ok_or_else(clash)?;
        self.variables.insert(name.to_owned(), widened.clone());
        Ok(widened)
    }
}
