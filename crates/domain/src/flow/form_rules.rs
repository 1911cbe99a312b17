//! Compiling the expressions of a form's fields, and putting the fields in an order in which each can be worked out.
//!
//! They need the types of all the fields, so they come after [`Form::declare`].

use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};

use super::{file::Source, types::Types};
use crate::{
    document::{At, Place, Problem},
    expression::{Compiled, Expression, Member, Members, Root, Site, Type},
    form::{Declaration, Field, FieldType, Form, Preset, WrittenDefault},
};

/// An expression that has been compiled, for the checks of publishing.
pub(super) struct Seen<'a> {
    pub compiled: &'a Compiled,
    pub place: Place,
    /// Whether reading something absent would have the form refused.
    pub is_strict: bool,
    /// A condition that is true whenever it is evaluated.
    pub given: Option<&'a Expression>,
}

pub(super) struct RuleCompiler<'a, Note> {
    pub types: &'a Types,
    pub note: Note,
}

impl<Note: FnMut(Seen<'_>) -> Result<(), Problem>> RuleCompiler<'_, Note> {
    pub fn form(&mut self, form: &mut Form, declared: Option<&IndexMap<String, Declaration>>) -> Result<(), Problem> {
        declared.map_or(Ok(()), |declared| self.level(form, declared, None))
    }

    /// The fields of the form, or the columns of a table whose `row` they may read.
    fn level(
        &mut self,
        form: &mut Form,
        declared: &IndexMap<String, Declaration>,
        row: Option<&Members>,
    ) -> Result<(), Problem> {
        for (field, declaration) in form.fields.values_mut().zip(declared.values()) {
            self.field(field, declaration, row)?;
        }
        let (root, mut order) = (if row.is_some() { Root::Row } else { Root::Form }, IndexSet::new());
        for index in 0..form.fields.len() {
            put_in_order(form, root, index, &mut order).map_err(|name| {
                let problem = declared[name].place().problem(format!("`{name}` would be worked out from itself"));
                problem.help("a column reads the others of its row as `row.NAME`")
            })?;
        }
        form.ruled = order.into_iter().filter(|index| form.fields[*index].has_rules()).collect();
        Ok(())
    }

    fn field(&mut self, field: &mut Field, declared: &Declaration, row: Option<&Members>) -> Result<(), Problem> {
        let ty = Type::of(field);
        let mut compile = |source: Option<&At<Source>>, wanted: &Type, is_strict, given: Option<&Expression>| {
            let Some(source) = source else { return Ok(None) };
            let compiled = self.types.compile(source, Site { row, ..Site::IN_FORM })?;
            if !compiled.ty.fits(wanted) && (*wanted != Type::Date || !compiled.ty.fits(&Type::TEXT)) {
                return Err(source.place.problem(format!("this must be {wanted}, but is {}", compiled.ty)));
            }
            (self.note)(Seen { compiled: &compiled, place: source.place, is_strict, given })?;
            Ok(Some(Arc::new(compiled.expression)))
        };
        let rules = &mut field.rules;
        rules.show_when = compile(declared.show_when.as_ref(), &Type::Boolean, false, None)?;
        rules.required_when = compile(declared.required_when.as_ref(), &Type::Boolean, false, None)?;
        rules.computed = compile(declared.computed.as_ref(), &ty, true, rules.show_when.as_deref())?;
        if let Some(WrittenDefault::From(source)) = declared.default.as_deref() {
            rules.default = compile(Some(source), &ty, false, None)?.map(Preset::From);
        }
        if let Some(table) = rules.table.as_ref().filter(|table| !self.types.tables.contains_key(*table)) {
            let problem = declared.place().problem(format!("`tables` declares no table `{table}`"));
            return Err(problem.suggest(table, self.types.tables.keys().map(String::as_str)));
        }
        if let (FieldType::Table, Some(columns)) = (field.kind, &declared.columns) {
            let row = Member::all_of(&field.columns);
            self.level(&mut field.columns, columns, Some(&row))?;
        }
        Ok(())
    }
}

/// Adds a field after all that its value depends on. It fails with the name of one that depends on itself.
fn put_in_order<'f>(form: &'f Form, root: Root, first: usize, order: &mut IndexSet<usize>) -> Result<(), &'f str> {
    let mut path = IndexSet::from([first]);
    while let Some(&index) = path.last() {
        let sources = form.fields[index].sources(root);
        let mut sources = sources.into_iter().filter_map(|name| form.fields.get_full(name));
        match sources.find(|(source, ..)| !order.contains(source)) {
            Some((source, name, _)) if !path.insert(source) => return Err(name),
            Some(_) => {}
            None => order.extend(path.pop()),
        }
    }
    Ok(())
}
