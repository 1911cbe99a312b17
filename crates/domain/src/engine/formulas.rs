//! Evaluating a step's expressions, and leaving a record of each.

use std::borrow::Cow;

use serde_json::Value;

use super::turn::Turn;
use crate::{
    budget::{Budget, cost},
    command::check_count,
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

/// `None` if the step has no such condition.
pub(super) fn test(turn: &mut Turn<'_>, step: StepIx, formula: Formula) -> Result<Option<bool>, Refusal> {
    let Some(condition) = formula.of(&turn.flow[step]) else { return Ok(None) };
    let result = condition
        .test(turn.budget, |name| value_of(turn, name))
        .map_err(|failure| failed(turn, step, condition, &failure))?;
    record(turn, step, formula, condition, result.to_string())?;
    Ok(Some(result))
}

pub(super) fn compute(turn: &mut Turn<'_>, step: StepIx, set: &[(String, Expression)]) -> Result<(), Refusal> {
    for (entry, (variable, expression)) in set.iter().enumerate() {
        let value = expression.evaluate(turn.budget, |name| value_of(turn, name));
        let value = value.map_err(|failure| failed(turn, step, expression, &failure))?;
        let values = Fields::from(Object::from_iter([(variable.clone(), value.clone())]));
        require_room(turn, &values)?;
        record(turn, step, Formula::Set { entry }, expression, value.to_string())?;
        turn.record(Change::VariablesSet(Assignment { step: Some(step), values }));
    }
    Ok(())
}

/// The variables travel in events, which must fit in a Kafka message.
pub(super) fn require_room(turn: &Turn<'_>, more: &Fields) -> Result<(), Refusal> {
    let held: usize = turn.instance.assignments.iter().map(|assignment| assignment.values.text().len()).sum();
    check_count("variables", held + more.text().len(), limits::FORM_BYTES, "bytes")
}

/// Whether a recorded evaluation has the same result on another form, all else being as it was then.
pub(super) fn still_holds(
    budget: &Budget,
    expression: &Expression,
    read: &Fields,
    result: &str,
    form: &Fields,
) -> bool {
    let value_of = |name: &Name| match name.root {
        Root::Form => form.get(&name.key),
        Root::Variables | Root::Returned | Root::Initiator => read.get(&name.to_string()),
    };
    expression
        .evaluate(budget, value_of)
        .is_ok_and(|value| serde_json::to_string(&value).is_ok_and(|text| text == result))
}

fn value_of<'t>(turn: &'t Turn<'_>, name: &Name) -> Option<Cow<'t, Value>> {
    let instance = &turn.instance;
    let initiator = || turn.directory().user(&instance.initiator);
    Some(Cow::Owned(match (name.root, name.key.as_str()) {
        (Root::Form, field) => return instance.form.get(field).map(Cow::Borrowed),
        (Root::Variables, variable) => return instance.variable(variable).map(Cow::Borrowed),
        (Root::Returned, "by") => instance.returned.as_ref()?.by.as_str().into(),
        (Root::Returned, "reason") => instance.returned.as_ref()?.reason.as_deref()?.into(),
        (Root::Initiator, "id") => instance.initiator.as_str().into(),
        (Root::Initiator, "department") => initiator()?.department.as_deref()?.into(),
        (Root::Initiator, "roles") => initiator()?.roles.iter().map(|role| role.as_str()).collect(),
        (Root::Initiator, "attributes") => initiator()?.attributes.to_object().into(),
        (Root::Returned | Root::Initiator, _) => return None,
    }))
}

fn record(
    turn: &mut Turn<'_>,
    step: StepIx,
    formula: Formula,
    expression: &Expression,
    result: String,
) -> Result<(), Refusal> {
    let recorded = |name: &Name| {
        if name.root == Root::Form && turn.instance.form.bytes_of(&name.key) > RECORDED_BYTES {
            return format!("(see revision {})", turn.instance.form_revision).into();
        }
        value_of(turn, name).unwrap_or_default().into_owned()
    };
    let read: Object = expression.reads().iter().map(|name| (name.to_string(), recorded(name))).collect();
    let record = Record::Evaluated { formula, read: read.into(), result };
    turn.budget.spend(cost::RECORD + record.size() * cost::BYTE)?;
    turn.record(Change::RuleApplied { step, record });
    Ok(())
}

fn failed(turn: &Turn<'_>, step: StepIx, expression: &Expression, failure: &Failure) -> Refusal {
    let (step, source) = (&turn.flow[step].id, expression.source());
    Code::ExpressionFailed.because(format!("Step `{step}` cannot evaluate `{source}`: {failure}")).with("step", step)
}
