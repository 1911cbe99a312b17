//! The checks of publishing on each field by itself.

use super::{
    Declaration, FieldType, Form, Preset,
    declare::{Choices, Declarations, Minor},
};
use crate::{document::Problem, limits};

pub(crate) fn lint(declared: Option<&Declarations>) -> Result<(), Problem> {
    let Some(declared) = declared else { return Ok(()) };
    level(declared, 1)?;
    bounds(declared, &Form::declare(Some(declared), false)?)
}

/// For what a service `sets`, which nobody fills in.
pub(crate) fn lint_variables(declared: Option<&Declarations>) -> Result<(), Problem> {
    lint(declared)?;
    for it in declared.into_iter().flat_map(Declarations::values) {
        let has_rules = [&it.computed, &it.show_when, &it.required_when].iter().any(|rule| rule.is_some())
            || *it.r#type == FieldType::Request
            || it.min.is_some()
            || it.max.is_some()
            || it.pattern.is_some()
            || it.default.is_some()
            || it.visible_to.is_some()
            || matches!(it.one_of.as_deref(), Some(Choices::Table(_)));
        if has_rules {
            let message = "a variable is no `request`, and takes only `type`, `label`, `unit`, `required`, `columns` and a list in `one_of`";
            return Err(it.place().problem(message));
        }
        lint_variables(it.columns.as_ref())?;
    }
    Ok(())
}

fn level(fields: &Declarations, depth: usize) -> Result<(), Problem> {
    if let Some((_, surplus)) = fields.get_index(limits::FIELDS) {
        return Err(surplus.place().problem(format!("more fields than the limit of {}", limits::FIELDS)));
    }
    let mut requests = 0..limits::NAMED_REQUESTS;
    for field in fields.values() {
        let place = field.place();
        if depth > limits::FORM_DEPTH {
            return Err(place.problem(format!("tables nest deeper than the limit of {} levels", limits::FORM_DEPTH)));
        }
        if depth > 1 && field.minor.is_some() {
            return Err(place.problem("a column cannot be `minor`").help("only a whole field can"));
        }
        if *field.r#type == FieldType::Request && (depth > 1 || requests.next().is_none()) {
            let limit = limits::NAMED_REQUESTS;
            return Err(place.problem(format!("a form may name {limit} requests, and none in a table")));
        }
        if depth > 1 && field.visible_to.is_some() {
            return Err(place.problem("a column cannot have `visible_to`").help("only a whole field can"));
        }
        if let Some(choices) = &field.one_of
            && let Choices::Listed(listed) = &choices.value
            && !(1..=limits::CHOICES).contains(&listed.len())
        {
            let limit = limits::CHOICES;
            return Err(choices.place.problem(format!("`one_of` needs from 1 to the limit of {limit} values")));
        }
        if let Some(clash) = clash(field) {
            return Err(place.problem(clash));
        }
        if *field.r#type == FieldType::Table {
            let columns = field.columns.as_ref().filter(|columns| !columns.is_empty());
            // A table is a list of objects: two levels.
            level(columns.ok_or_else(|| place.problem("a table needs `columns`"))?, depth + 2)?;
        }
    }
    Ok(())
}

/// Why a field's keys make no sense together, if they do not.
fn clash(field: &Declaration) -> Option<&'static str> {
    use FieldType::*;
    let (kind, is_computed) = (*field.r#type, field.computed.is_some());
    let is_lowered = field.minor.as_deref() == Some(&Minor::Lowered);
    let clashes = [
        (field.pattern.is_some() && kind != Text, "only text has a `pattern`"),
        (is_lowered && !matches!(kind, Decimal | Integer), "only a number can be `minor: lowered`"),
        (
            (field.flow.is_some() || field.status.is_some()) && kind != Request,
            "only a `request` has a `flow` or `status`",
        ),
        (kind == Request && (is_computed || field.default.is_some()), "a `request` is named by a person"),
        (is_computed && field.default.is_some(), "a `computed` field takes no `default`"),
        (is_computed && matches!(kind, File | Files | Table), "files and tables cannot be `computed`"),
        (field.default.is_some() && matches!(kind, File | Files), "files take no `default`"),
        (field.required == Some(true) && field.required_when.is_some(), "give `required` or `required_when`, not both"),
    ];
    clashes.into_iter().find_map(|(clashes, why)| clashes.then_some(why))
}

fn bounds(declared: &Declarations, form: &Form) -> Result<(), Problem> {
    for (declaration, field) in declared.values().zip(form.fields.values()) {
        if let Some((min, max)) = field.rules.min.as_ref().zip(field.rules.max.as_ref())
            && field.compare(min, max).is_some_and(|order| order.is_gt())
        {
            return Err(declaration.place().problem("`min` is above `max`, so no value would do"));
        }
        if let Some((written, Preset::Value(default))) = declaration.default.as_ref().zip(field.rules.default.as_ref())
            && let Some((_, cause)) = field.out_of_bounds(default)
        {
            return Err(written.place.problem(format!("the default {cause}")));
        }
        declaration.columns.as_ref().map_or(Ok(()), |columns| bounds(columns, &field.columns))?;
    }
    Ok(())
}
