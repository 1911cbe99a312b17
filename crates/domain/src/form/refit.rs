//! Holding a stored form to a later version's rules. As with an edit, only the rules that are new apply, so that nothing
//! is worked out again at today's rates.

use std::collections::HashSet;

use serde_json::Value;

use super::{
    Field, Flaw, Form, Given, Invalid, Preset,
    changes::{Changes, Extent, Spot},
    faults::Path,
    is_blank,
    rows::{is_part_of, typed},
};
use crate::{expression::Expression, fields::Fields, flow::Flow, inputs::Inputs};

/// What a later version makes of a form.
pub struct Refitted {
    pub form: Fields,
    pub changed: Vec<String>,
    /// Whether a value that was there has come out otherwise, and is not `minor`.
    pub is_material: bool,
}

/// The declarations that an earlier version did not have, each under its field and its own name, which may be a column's.
#[derive(Default)]
pub(super) struct Novelties {
    fields: HashSet<(String, String)>,
    /// With its source. A check has no field.
    rules: HashSet<(String, String, String)>,
}

/// `inputs` has the later version. Nothing that anyone typed may be dropped or replaced.
pub fn refit(former: &Flow, inputs: Inputs<'_>, current: &Fields) -> Result<Refitted, Invalid> {
    let (form, mut novelties) = (&inputs.flow.form, Novelties::default());
    novelties.add(None, &former.form, form);
    let checks = inputs.flow.checks.iter().filter(|check| former.checks.iter().all(|old| old.that != check.that));
    novelties.rules.extend(checks.map(|check| (String::new(), String::new(), check.that.source().into())));

    let mut given = Given::read(form, current.text())?;
    let changes = Changes::find(form, &mut given.values, current, Extent::Changes).with(novelties);
    let mut filled = given.apply(inputs, current, changes)?;
    let mut is_material = false;
    for name in &filled.changed {
        let Some(old) = current.get(name).filter(|old| !is_blank(Some(old))) else { continue };
        let new = filled.values.get(name).unwrap_or(&Value::Null);
        let keeps_what_was_typed =
            |field: &Field| field.rules.computed.is_some() || is_part_of(&typed(&field.columns, old), new);
        if !former.form.fields.get(name).map_or_else(|| is_part_of(old, new), keeps_what_was_typed) {
            let cause = "has a value that this version would drop or replace";
            filled.faults.push(Path::Key(&Path::Root, name).fault(Flaw::NotAsComputed, cause));
        }
        is_material |= !is_part_of(old, new) && !form.is_minor(name);
    }
    let edit = filled.into_edit()?;
    form.check_references(&edit.form, &inputs.catalog.directory)?;
    Ok(Refitted { form: edit.form, changed: edit.changed, is_material })
}

impl Novelties {
    fn add(&mut self, table: Option<&str>, former: &Form, form: &Form) {
        for (name, field) in &form.fields {
            let (top, old) = (table.unwrap_or(name), former.fields.get(name));
            if old.is_none_or(|old| (old.kind, old.required, &old.rules) != (field.kind, field.required, &field.rules))
            {
                self.fields.insert((top.into(), name.clone()));
            }
            let old_rules = old.map(expressions).unwrap_or_default();
            let new_rules = expressions(field).into_iter().zip(old_rules).filter(|(new, old)| new != old);
            self.rules.extend(new_rules.filter_map(|(new, _)| Some((top.into(), name.clone(), new?.source().into()))));
            self.add(Some(top), old.map_or(&Form::default(), |old| &old.columns), &field.columns);
        }
    }

    pub fn has_field(&self, at: Spot<'_>) -> bool {
        !self.fields.is_empty() && self.fields.contains(&(at.top.into(), at.name.into()))
    }

    pub fn has_rule(&self, at: Spot<'_>, rule: &Expression) -> bool {
        !self.rules.is_empty() && self.rules.contains(&(at.top.into(), at.name.into(), rule.source().into()))
    }
}

fn expressions(Field { rules, .. }: &Field) -> [Option<&Expression>; 4] {
    let default = if let Some(Preset::From(default)) = &rules.default { Some(&**default) } else { None };
    [rules.computed.as_deref(), rules.show_when.as_deref(), rules.required_when.as_deref(), default]
}
