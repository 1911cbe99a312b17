//! From what someone sends to the form that is stored: hiding, filling in and computing fields, and finding every fault.
//!
//! An edit is held only to the rules that it touches. Otherwise a new exchange rate would change the total, and void its
//! approvals, when someone corrected a note.

use std::{borrow::Cow, collections::HashSet};

use serde_json::Value;

use super::{
    Edit, Fault, Field, FieldType, Flaw, Form, Invalid, Preset,
    changes::{Changes, Extent, Spot, Within},
    faults::{Faults, Path},
    is_blank, present, same, value, within_limit,
};
use crate::{
    expression::{Expression, Failure, Name, Root},
    fields::{Fields, Object},
    inputs::Inputs,
};

/// The values that someone sent, each of its field's type, and null where it is not.
#[derive(Debug, Default)]
pub struct Given {
    pub values: Object,
    faults: Faults,
}

/// A form with its rules applied, whether or not it is right. Pages show this as people type.
#[derive(Debug, Default)]
pub struct Filled {
    pub values: Object,
    /// The fields whose value differs from the one before.
    pub changed: Vec<String>,
    pub faults: Vec<Fault>,
    /// The paths whose `show_when` is not true.
    pub not_shown: Vec<String>,
    /// The paths whose `required_when` is.
    pub required: Vec<String>,
}

impl Given {
    pub fn read(form: &Form, json: &str) -> Result<Self, Invalid> {
        let mut faults = Faults::default();
        Ok(Self { values: value::read(form, json, &mut faults)?, faults })
    }

    /// Fails with the faults that have been found so far.
    pub fn require_sound(&mut self) -> Result<(), Invalid> {
        std::mem::take(&mut self.faults).or(())
    }

    /// Puts the values in the place of the `current` ones, and applies the flow's rules.
    pub fn fill(mut self, inputs: Inputs<'_>, current: &Fields, extent: Extent) -> Result<Filled, Invalid> {
        let changes = Changes::find(&inputs.flow.form, &mut self.values, current, extent);
        self.apply(inputs, current, changes)
    }

    pub(super) fn apply(self, inputs: Inputs<'_>, current: &Fields, changes: Changes) -> Result<Filled, Invalid> {
        let (form, Self { values: mut given, faults }) = (&inputs.flow.form, self);
        let mut changed: Vec<_> = given.keys().cloned().collect();
        let mut values = current.to_object();
        values.append(&mut given);

        let mut pass = Pass::new(inputs, changes, faults);
        for (name, field) in form.ruled() {
            let mut value = values.remove(name).unwrap_or_default();
            pass.settle(Spot::of_field(&values, name), field, &mut value)?;
            let has_changed = !same(current.get(name).unwrap_or_default(), &value);
            pass.changes.note_field(name, has_changed);
            changed.retain(|other| other != name);
            if has_changed {
                changed.push(name.into());
            }
            values.insert(name.into(), value);
        }
        for (name, field) in form.ruled() {
            pass.judge(Spot::of_field(&values, name), field, &values[name])?;
        }
        value::require(form, &values, &Path::Root, &mut pass.faults)?;
        let new_value = |name: &str| values.get(name).filter(|_| changed.iter().any(|other| other == name));
        form.find_strangers(new_value, &inputs.catalog.directory, &mut pass.faults)?;
        pass.check(&values)?;

        let Pass { faults, not_shown, required, .. } = pass;
        let not_shown = not_shown.into_iter().collect();
        Ok(Filled { values: present(values), changed, faults: faults.into_list(), not_shown, required })
    }
}

impl Filled {
    pub fn into_edit(self) -> Result<Edit, Invalid> {
        if !self.faults.is_empty() {
            return Err(Invalid { faults: self.faults });
        }
        Ok(Edit { form: within_limit(self.values)?, changed: self.changed })
    }
}

/// Why an expression gave nothing.
enum NoValue {
    /// It reads a value that has a fault of its own.
    Moot,
    Absent(Failure),
    Failed(Failure),
}

struct Pass<'a> {
    inputs: Inputs<'a>,
    changes: Changes,
    faults: Faults,
    /// The paths that could not be worked out because of a fault elsewhere, and the fields that they are in.
    moot: HashSet<String>,
    not_shown: HashSet<String>,
    required: Vec<String>,
}

impl<'a> Pass<'a> {
    fn new(inputs: Inputs<'a>, changes: Changes, faults: Faults) -> Self {
        let (moot, not_shown, required) = Default::default();
        Self { inputs, changes, faults, moot, not_shown, required }
    }

    /// Gives a field or cell the value that its rules leave it with.
    fn settle(&mut self, at: Spot<'_>, field: &Field, value: &mut Value) -> Result<(), Invalid> {
        let rules = &field.rules;
        let is_shown = match rules.show_when.as_deref() {
            None => true,
            // Its condition may read a table that has changed since, and that must not drop a value.
            Some(condition) if !is_blank(Some(value)) && !self.changes.touch(at, condition) => true,
            Some(condition) => self.holds(at, condition)?,
        };
        if !is_shown {
            self.faults.forget(&at.path());
            self.not_shown.insert(at.path().to_string());
            *value = Value::Null;
            return Ok(());
        }
        let has_appeared = rules.show_when.as_deref().is_some_and(|condition| self.changes.touch(at, condition));
        let is_due = |formula| self.changes.touch(at, formula) || (value.is_null() && has_appeared);
        let was_blank = is_blank(Some(value));
        match (rules.computed.as_deref(), &rules.default) {
            (Some(formula), _) if is_due(formula) => self.compute(at, field, formula, value)?,
            (Some(_), _) => {}
            (None, _) if !was_blank || self.faults.are_in(&at.path()) => {}
            (None, Some(Preset::Value(default))) if has_appeared || self.changes.is_new(at) => *value = default.clone(),
            (None, Some(Preset::From(formula))) if is_due(formula) => match self.result(at, field, formula) {
                Ok(default) => *value = default,
                Err(NoValue::Absent(_)) => {}
                Err(cause) => self.note(at, cause)?,
            },
            (None, _) => {}
        }
        if let (Value::Array(rows), FieldType::Table) = (value, field.kind) {
            if was_blank {
                (0..rows.len()).for_each(|index| self.changes.note_part(&Path::Index(&at.path(), index)));
            }
            self.settle_rows(at, &field.columns, rows)?;
        }
        Ok(())
    }

    fn settle_rows(&mut self, at: Spot<'_>, columns: &Form, rows: &mut [Value]) -> Result<(), Invalid> {
        let table = at.path();
        for (index, row) in rows.iter_mut().enumerate().filter_map(|(index, row)| Some((index, row.as_object_mut()?))) {
            let row_path = &Path::Index(&table, index);
            let within = self.changes.within(at, row_path);
            for (name, column) in columns.ruled() {
                let mut cell = row.remove(name).unwrap_or_default();
                let (at, old) = (Spot { row, row_path, name, within, ..at }, cell.clone());
                self.settle(at, column, &mut cell)?;
                if within == Within::OldRow && !same(&old, &cell) {
                    self.changes.note_part(&at.path());
                }
                row.extend((!cell.is_null()).then(|| (name.into(), cell)));
            }
        }
        Ok(())
    }

    /// A system that sends a total believes in it, so one that is wrong is not corrected in silence.
    fn compute(&mut self, at: Spot<'_>, field: &Field, formula: &Expression, value: &mut Value) -> Result<(), Invalid> {
        let sent = std::mem::take(value);
        match self.result(at, field, formula) {
            Ok(result) => *value = result,
            Err(cause) => return self.note(at, cause),
        }
        if self.changes.was_sent(at) && !sent.is_null() && !same(&sent, value) {
            self.faults
                .add(at.path().fault(Flaw::NotAsComputed, "is computed, and comes out otherwise: leave it out"))?;
        }
        Ok(())
    }

    /// Finds the faults of a value that has been settled.
    fn judge(&mut self, at: Spot<'_>, field: &Field, value: &Value) -> Result<(), Invalid> {
        let path = at.path();
        let is_among = |paths: &HashSet<String>| !paths.is_empty() && paths.contains(&path.to_string());
        if is_among(&self.not_shown) {
            return Ok(());
        }
        let is_moot = is_among(&self.moot);
        let condition = field.rules.required_when.as_deref();
        let is_required = condition.map_or(Ok(false), |condition| self.holds(at, condition))?;
        self.required.extend(is_required.then(|| path.to_string()));
        if is_blank(Some(value)) {
            let is_touched =
                field.rules.conditions().chain(field.rules.formulas()).any(|it| self.changes.touch(at, it));
            let is_owed = (field.required || is_required) && (is_touched || self.changes.is_new(at));
            if is_owed && !is_moot && !self.faults.are_in(&path) {
                self.faults.add(path.fault(Flaw::Missing, "is required"))?;
            }
            return Ok(());
        }
        if self.changes.is_new(at)
            && let Some((flaw, cause)) = self.flaw(field, value)
        {
            self.faults.add(path.fault(flaw, cause))?;
        }
        // Only when it is named. What becomes of the other request later is no fault of this one's.
        if let Some(wanted) = field.rules.request.as_ref().filter(|_| self.changes.has_field(at.top))
            && let Some(cause) = wanted.objection(self.inputs.requests.iter().copied().find(|it| *value == *it.id))
        {
            self.faults.add(path.fault(Flaw::NotAChoice, cause))?;
        }
        let rows = value.as_array().into_iter().flatten().enumerate();
        for (index, row) in rows.filter_map(|(index, row)| Some((index, row.as_object()?))) {
            let row_path = &Path::Index(&path, index);
            let within = self.changes.within(at, row_path);
            for (name, column) in field.columns.ruled() {
                self.judge(Spot { row, row_path, name, within, ..at }, column, row.get(name).unwrap_or_default())?;
            }
        }
        Ok(())
    }

    fn flaw(&self, field: &Field, value: &Value) -> Option<(Flaw, String)> {
        if let Some((pattern, text)) = field.rules.pattern.as_ref().zip(value.as_str()) {
            match pattern.whole.is_in(text, self.inputs.budget) {
                Ok(true) => {}
                Ok(false) => return Some((Flaw::NoMatch, format!("must match `{:.128}`", pattern.source))),
                Err(failure) => return Some((Flaw::OverLimit, format!("cannot be checked: {failure}"))),
            }
        }
        if let Some(table) = &field.rules.table {
            let is_key = |item: &Value| self.inputs.has_row(table, &value::plain(item));
            if !value.as_array().map_or_else(|| is_key(value), |items| items.iter().all(is_key)) {
                return Some((Flaw::NotAChoice, format!("is not in the table `{table}`")));
            }
        }
        field.out_of_bounds(value)
    }

    /// A check that has no result has failed, or leaving a field empty would be a way round it.
    fn check(&mut self, values: &Object) -> Result<(), Invalid> {
        let (mut failed, at) = (Vec::new(), Spot::of_field(values, ""));
        for check in self.inputs.flow.checks.iter().filter(|check| self.changes.touch(at, &check.that)) {
            let path = check.field.clone().unwrap_or_default();
            match self.evaluate(at, &check.that) {
                Ok(Value::Bool(true)) | Err(NoValue::Moot) => {}
                Err(NoValue::Failed(spent @ Failure::Spent(_))) => failed.push(over_budget(&Path::Root, &spent)),
                Ok(_) | Err(_) => failed.push(Fault { path, flaw: Flaw::FailedCheck, cause: check.message.clone() }),
            }
        }
        failed.into_iter().try_for_each(|fault| self.faults.add(fault))
    }

    /// For `show_when` and `required_when`, which are not true of a field that has yet to be filled in.
    fn holds(&mut self, at: Spot<'_>, condition: &Expression) -> Result<bool, Invalid> {
        let result = self.evaluate(at, condition);
        match result.and_then(|result| result.as_bool().ok_or(NoValue::Failed(Failure::NotBoolean))) {
            Ok(holds) => Ok(holds),
            Err(NoValue::Absent(_)) => Ok(false),
            // A row may have gone from a lookup table since, which is no fault of this edit.
            Err(NoValue::Failed(_)) if !self.changes.touch(at, condition) => Ok(false),
            Err(cause) => self.note(at, cause).map(|()| false),
        }
    }

    fn result(&self, at: Spot<'_>, field: &Field, formula: &Expression) -> Result<Value, NoValue> {
        let mut result = self.evaluate(at, formula)?;
        if let (Value::String(moment), FieldType::Date) = (&mut result, field.kind) {
            moment.truncate(moment.find('T').unwrap_or(moment.len()));
        }
        let unfit = |_| Failure::NoResult(formula.source().into(), "it is not a value that the field may have");
        value::fit(field, &result).map_err(unfit).map_err(NoValue::Failed)
    }

    fn evaluate(&self, at: Spot<'_>, expression: &Expression) -> Result<Value, NoValue> {
        let is_in_doubt = |name: &Name| {
            let path = Path::Key(if name.root == Root::Row { at.row_path } else { &Path::Root }, &name.key);
            matches!(name.root, Root::Form | Root::Row)
                && (self.faults.are_in(&path) || (!self.moot.is_empty() && self.moot.contains(&path.to_string())))
        };
        if expression.reads().iter().any(is_in_doubt) {
            return Err(NoValue::Moot);
        }
        let value_of = |name: &Name| match name.root {
            Root::Form => at.form.get(&name.key).map(Cow::Borrowed),
            Root::Row => at.row.get(&name.key).map(Cow::Borrowed),
            _ => self.inputs.value(name).map(Cow::Owned),
        };
        expression.evaluate(self.inputs.budget, value_of).map_err(|failure| match &failure {
            // Not a cell of another row, nor of a lookup table.
            Failure::Absent(path) if !path.contains('[') => NoValue::Absent(failure),
            _ => NoValue::Failed(failure),
        })
    }

    fn note(&mut self, at: Spot<'_>, cause: NoValue) -> Result<(), Invalid> {
        let path = at.path();
        match cause {
            NoValue::Moot => self.moot.extend([path.to_string(), at.top.into()]),
            NoValue::Failed(spent @ Failure::Spent(_)) => self.faults.add(over_budget(&path, &spent))?,
            NoValue::Absent(failure) | NoValue::Failed(failure) => {
                self.faults.add(path.fault(Flaw::Incomputable, format!("cannot be worked out: {failure}")))?;
            }
        }
        Ok(())
    }
}

fn over_budget(path: &Path<'_>, spent: &Failure) -> Fault {
    path.fault(Flaw::OverLimit, format!("cannot be checked: {spent}"))
}
