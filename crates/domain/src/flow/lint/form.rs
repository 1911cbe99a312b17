//! The checks of what a flow says about its form as a whole: its tables, rules, checks and title.

use std::collections::HashSet;

use super::{Linter, can_be_absent, linked::require_no_original};
use crate::{
    document::{Problem, id},
    expression::{Expression, Root, Site, Type},
    flow::{
        Subject,
        file::File,
        form_rules::{RuleCompiler, Seen},
    },
    form::{Field, FieldType},
    limits,
};

impl Linter {
    pub(super) fn form_rules(&mut self, file: &File) -> Result<(), Problem> {
        self.tables(file)?;
        self.compile_rules(file)?;
        for ((name, declaration), index) in file.form.iter().flatten().zip(0..) {
            let fields = self.form.fields[index].with_columns();
            let patterns: Vec<_> =
                fields.iter().filter_map(|field| Some(field.rules.pattern.as_ref()?.whole.clone())).collect();
            self.load.add_patterns(&patterns).map_err(|message| declaration.place().problem(message))?;
            let Some(readers) = &declaration.visible_to else { continue };
            self.hidden.insert(name.clone());
            self.people(readers);
            for reader in readers {
                if let Some(Subject::Variable(_)) = reader.base(&self.form).subject() {
                    self.error(reader.place.problem("`visible_to` holds from the start, before any variable is set"));
                }
            }
        }
        let checks = file.checks.as_deref().unwrap_or_default();
        if let Some(surplus) = checks.get(limits::CHECKS) {
            return Err(surplus.that.place.problem(format!("more checks than the limit of {}", limits::CHECKS)));
        }
        for check in checks {
            self.condition(&check.that, Site::IN_FORM);
            if !(1..=limits::TITLE_BYTES).contains(&check.message.len()) {
                let limit = limits::TITLE_BYTES;
                self.error(check.message.place.problem(format!("a message has from 1 to the limit of {limit} bytes")));
            }
            check.field.iter().for_each(|field| _ = self.field(field, field.place));
        }
        self.deadline(file.expires.as_ref(), Site::IN_FORM);
        Ok(())
    }

    fn tables(&mut self, file: &File) -> Result<(), Problem> {
        use FieldType::*;
        for (table, index) in file.tables.iter().flat_map(|tables| tables.values()).zip(0..) {
            if index == limits::FLOW_TABLES {
                return Err(table.place.problem(format!("more tables than the limit of {}", limits::FLOW_TABLES)));
            }
            id(table.place, &table.key)?;
            for (name, column) in table.columns.iter().flatten() {
                if let kind @ (Users | Request | File | Files | List | Table | Any) = column.r#type {
                    self.error(
                        column.place.problem(format!("a cell holds one value, so it cannot be of type `{kind}`")),
                    );
                } else if *name == table.key {
                    self.error(column.place.problem(format!("`{name}` is the key, which is always text")));
                }
            }
        }
        Ok(())
    }

    fn compile_rules(&mut self, file: &File) -> Result<(), Problem> {
        let mut warnings = Vec::new();
        let note = |Seen { compiled, place, is_strict, given }: Seen<'_>| {
            require_no_original(&compiled.expression, place)?;
            let present = given.map(|condition| condition.present_if(true)).unwrap_or_default();
            let absent = compiled.unguarded.iter().filter(|path| is_strict && !present.contains(path));
            warnings.extend(absent.map(|path| can_be_absent(place, path, true)));
            self.load.add(compiled).map_err(|message| place.problem(message))
        };
        RuleCompiler { types: &self.types, note }.form(&mut self.form, file.form.as_ref())?;
        warnings.into_iter().for_each(|warning| self.warn(warning));
        Ok(())
    }

    /// A field that is worked out from a hidden one is hidden with it.
    pub(super) fn hide_what_follows(&mut self) {
        for (name, field) in self.form.ruled() {
            let formulas = field.with_columns().into_iter().flat_map(|it: &Field| it.rules.formulas());
            if formulas.flat_map(|formula| formula.keys(Root::Form)).any(|read| self.hidden.contains(read)) {
                self.hidden.insert(name.into());
            }
        }
    }

    /// Everyone who may read a request sees when it expires, and when each of its tasks is due.
    pub(super) fn secret_deadlines(&mut self) {
        let mut variables = HashSet::new();
        let reads_a_secret = |expression: &Expression, variables: &HashSet<&str>| {
            expression.keys(Root::Form).chain(expression.keys(Root::Original)).any(|field| self.hidden.contains(field))
                || expression.keys(Root::Variables).any(|name| variables.contains(name))
                || expression.keys(Root::Group).next().is_some()
        };
        for (name, expression) in &self.computed {
            if reads_a_secret(expression, &variables) {
                variables.insert(name);
            }
        }
        let secret = self.deadlines.iter().filter(|at| reads_a_secret(at, &variables));
        for place in secret.map(|at| at.place).collect::<Vec<_>>() {
            let problem = place.problem("not everyone may see what this reads, and the deadline would show it");
            self.error(problem.help("give the date a field of its own, which nothing hides"));
        }
    }

    /// After the steps, which say what is hidden.
    pub(super) fn title(&mut self, file: &File) {
        (self.per, self.path.present) = Default::default();
        self.types.enter_step(&self.form, None);
        let Some(source) = &file.title else { return };
        let Some(title) = self.typed(source, Site::IN_FORM, "`title`", &Type::TEXT) else { return };
        if let Err(problem) = require_no_original(&title, source.place) {
            self.error(problem);
        }
        if let Some(field) = title.keys(Root::Form).find(|field| self.hidden.contains(*field)) {
            self.error(source.place.problem(format!("not everyone may see `{field}`, and the title would show it")));
        }
    }
}
