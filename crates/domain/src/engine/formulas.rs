//! Evaluating a step's expressions, and leaving a record of each.

use std::{borrow::Cow, cell::RefCell};

use serde_json::Value;

use super::{lookup::Lookup, turn::Turn};
use crate::{
    budget::cost,
    command::check_count,
    directory::User,
    expression::{Expression, Failure, Name, Root},
    fields::{Fields, Object},
    flow::StepIx,
    history::Change,
    instance::{Assignment, Formula, Record},
    limits,
    refusal::{Code, Refusal},
};

/// A longer form value is left out of a record, or a large table would be stored again for each rule that reads it.
const RECORDED_BYTES: usize = 256;

/// What evaluations read, for a decision record. It has nothing of an `approver`, since each is another.
#[derive(Default)]
pub(super) struct Reads(RefCell<Object>);

impl Reads {
    pub fn note(&self, name: String, value: Value) {
        self.0.borrow_mut().insert(name, value);
    }

    /// Adds all that an expression may read. The cells of lookup tables are noted as they are read.
    pub fn note_names(&self, lookup: Lookup<'_, '_>, expression: &Expression) {
        let too_long = || format!("(see revision {})", lookup.instance.form_revision).into();
        let original = lookup.instance.link.as_ref().map(|link| &link.form);
        for name in expression.reads() {
            let value = match name.root {
                Root::Approver | Root::Tables => continue,
                Root::Form if lookup.form.bytes_of(&name.key) > RECORDED_BYTES => too_long(),
                Root::Original if original.is_some_and(|form| form.bytes_of(&name.key) > RECORDED_BYTES) => {
                    "(see the original)".into()
                }
                Root::Group if name.key == "rows" => too_long(),
                _ => lookup.value_of(name, None).unwrap_or_default().into_owned(),
            };
            self.note(name.to_string(), value);
        }
    }

    pub fn into_fields(self) -> Fields {
        self.0.into_inner().into()
    }
}

impl Lookup<'_, '_> {
    pub fn evaluate(&self, expression: &Expression, approver: Option<&User>, reads: &Reads) -> Result<Value, Failure> {
        expression.evaluate(self.budget, |name| {
            let value = self.value_of(name, approver);
            if name.root == Root::Tables {
                reads.note(name.to_string(), value.as_deref().cloned().unwrap_or_default());
            }
            value
        })
    }

    /// Whether a recorded evaluation has the same result on this form, all else being as it was then.
    pub fn still_holds(&self, expression: &Expression, read: &Fields, result: &str) -> bool {
        let value_of = |name: &Name| match name.root {
            Root::Form | Root::Original | Root::Group => self.value_of(name, None),
            _ => read.get(&name.to_string()).map(Cow::Borrowed),
        };
        let value = expression.evaluate(self.budget, value_of);
        value.is_ok_and(|value| serde_json::to_string(&value).is_ok_and(|text| text == result))
    }

    pub fn failed(&self, expression: &Expression, failure: &Failure) -> Refusal {
        let cause = format!("cannot evaluate `{}`: {failure}", expression.source());
        let Some(step) = self.step.map(|step| &self.flow[step].id) else {
            return Code::ExpressionFailed.because(format!("The flow {cause}"));
        };
        Code::ExpressionFailed.because(format!("Step `{step}` {cause}")).with("step", step)
    }
}

/// `None` if the step has no such condition.
pub(super) fn test(turn: &mut Turn<'_>, step: StepIx, formula: Formula) -> Result<Option<bool>, Refusal> {
    apply(turn, step, formula, |value| value.as_bool().ok_or(Failure::NotBoolean))
}

/// Evaluates and records one of a step's expressions, if it has that one. `read` makes sense of the result.
pub(super) fn apply<T>(
    turn: &mut Turn<'_>,
    step: StepIx,
    formula: Formula,
    read: impl FnOnce(&Value) -> Result<T, Failure>,
) -> Result<Option<T>, Refusal> {
    let Some(expression) = formula.of(&turn.flow[step]) else { return Ok(None) };
    let (lookup, reads) = (turn.lookup(step), Reads::default());
    let evaluated = lookup.evaluate(expression, None, &reads).and_then(|value| Ok((read(&value)?, value)));
    let (result, value) = evaluated.map_err(|failure| lookup.failed(expression, &failure))?;
    record(turn, step, formula, reads, value.to_string())?;
    Ok(Some(result))
}

pub(super) fn compute(turn: &mut Turn<'_>, step: StepIx, set: &[(String, Expression)]) -> Result<(), Refusal> {
    for (entry, (variable, expression)) in set.iter().enumerate() {
        let (lookup, reads) = (turn.lookup(step), Reads::default());
        let value = lookup.evaluate(expression, None, &reads).map_err(|failure| lookup.failed(expression, &failure))?;
        let values = Fields::from(Object::from_iter([(variable.clone(), value.clone())]));
        require_room(turn, &values)?;
        record(turn, step, Formula::Set { entry }, reads, value.to_string())?;
        turn.record(Change::VariablesSet(Assignment { step: Some(step), values }));
    }
    Ok(())
}

/// The variables travel in events, which must fit in a Kafka message.
pub(super) fn require_room(turn: &Turn<'_>, more: &Fields) -> Result<(), Refusal> {
    let held: usize = turn.instance.assignments.iter().map(|assignment| assignment.values.text().len()).sum();
    check_count("variables", held + more.text().len(), limits::FORM_BYTES, "bytes")
}

pub(super) fn record(
    turn: &mut Turn<'_>,
    step: StepIx,
    formula: Formula,
    reads: Reads,
    result: String,
) -> Result<(), Refusal> {
    formula.of(&turn.flow[step]).into_iter().for_each(|expression| reads.note_names(turn.lookup(step), expression));
    let record = Record::Evaluated { formula, read: reads.into_fields(), result };
    turn.budget.spend(cost::RECORD + record.size() * cost::BYTE)?;
    turn.record(Change::RuleApplied { step, record });
    Ok(())
}
