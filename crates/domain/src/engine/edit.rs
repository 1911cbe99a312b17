//! Changing the form and the variables, without letting an approval count for something else than was approved.

use std::collections::BTreeMap;

use serde::de::IgnoredAny;

use super::{formulas, gate, panel::Panel, people::Lookup, turn::Turn};
use crate::{
    command::Command,
    expression::Root,
    fields::{Fields, Object},
    flow::{Human, Secrets, Step, StepIx, StepKind},
    form::{Edit, Form, Invalid, is_blank, same},
    history::{Change, ReplacedValue},
    ids::Revision,
    instance::{Assignment, Record, StepOutcome, Task, Visit},
    refusal::{Code, Refusal},
};

/// An edit by whoever acts on the command's task, to the fields that its step makes `editable`.
pub(super) fn edit_for_task(turn: &mut Turn<'_>, command: &Command) -> Result<(), Refusal> {
    let Some(json) = gate::content(&command.form) else { return Ok(()) };
    let step = turn.task().step.filter(|_| turn.task().counts());
    let editable = step.and_then(|step| turn.flow[step].human()).map_or(&[][..], |human| &human.editable);
    // Even an unchanged value is refused: accepting it would confirm a guess at a hidden field.
    let named: BTreeMap<String, IgnoredAny> = serde_json::from_str(json).unwrap_or_default();
    if let Some(field) = named.keys().find(|field| !editable.contains(field)) {
        let message = format!("`{field:.128}` cannot be edited with task {}.", turn.task().id);
        return Err(Code::FieldNotEditable.because(message).at(format!("form.{field:.128}")));
    }
    edit_any_field(turn, command)
}

/// The approvals that the edit outdates are voided when the action is over: see [`super::voiding`].
pub(super) fn edit_any_field(turn: &mut Turn<'_>, command: &Command) -> Result<(), Refusal> {
    let Some(json) = gate::content(&command.form) else { return Ok(()) };
    let (form, instance) = (&turn.flow.form, &turn.instance);
    let edit = form.edit(&instance.form, json).map_err(invalid_form)?;
    if edit.changed.is_empty() {
        return Ok(());
    }
    let values = edit.changed.iter().map(|field| (field.clone(), edit.form.get(field).cloned().unwrap_or_default()));
    let values = Fields::from(values.collect::<Object>());
    form.check_references(&values, turn.directory()).map_err(invalid_form)?;

    let (filled_in, overwritten): (Vec<_>, Vec<_>) =
        edit.changed.iter().cloned().partition(|field| is_blank(instance.form.get(field)));
    let replaced = overwritten.into_iter().filter(|field| !form.is_minor(field)).map(|field| ReplacedValue {
        since: instance.filled_in.get(&field).copied().unwrap_or(Revision(1)),
        until: instance.form_revision.next(),
        field,
    });
    let replaced: Vec<_> = replaced.collect();
    require_same_route(turn, &edit, &replaced)?;
    require_nothing_done_on(turn, &replaced)?;
    require_still_filled(turn, &edit)?;

    let material = !edit.changed.iter().all(|field| form.is_minor(field));
    turn.replaced.extend(replaced);
    turn.record(Change::FormEdited { values, material, filled_in });
    Ok(())
}

fn require_same_route(turn: &Turn<'_>, edit: &Edit, replaced: &[ReplacedValue]) -> Result<(), Refusal> {
    let editor = turn.directory().user(&turn.entry.actor);
    let secrets = editor.and_then(|editor| turn.instance.access(turn.flow, editor)).unwrap_or_default();
    for (step, visit) in &turn.instance.visits {
        if would_change(turn, *step, visit, edit, &secrets) || outdates_a_verdict(turn, *step, visit, replaced) {
            let message = format!(
                "This edit could change what step `{}` has already decided. Return the request to its initiator instead.",
                turn.flow[*step].id
            );
            return Err(Code::EditChangesRoute.because(message).at("form").with("step", &turn.flow[*step].id));
        }
    }
    Ok(())
}

/// Whether a service saw one of the values, and a rule or a later service goes by what it sets. There is no telling what
/// it would say now.
fn outdates_a_verdict(turn: &Turn<'_>, step: StepIx, visit: &Visit, replaced: &[ReplacedValue]) -> bool {
    let StepKind::Service(service) = &turn.flow[step].kind else { return false };
    let mut called = turn.instance.tasks_of(visit).filter(|task| task.was_offered && task.is_live());
    let is_sent_them = |later: &Step| {
        let is_to_come = turn.instance.visits.get(&later.span.start).is_none_or(|visit| !visit.has_ended());
        matches!(later.kind, StepKind::Service(_)) && turn.flow.is_upstream(step, later.span.start) && is_to_come
    };
    let passes_them_on = || !service.sets.fields.is_empty() && turn.flow.steps.iter().any(is_sent_them);
    called.any(|task| saw_any(turn, Some(task), replaced))
        && (turn.flow.is_steered_by(service.sets.names()) || passes_them_on())
}

/// Otherwise the form would no longer say what was paid. A service that reported a failure has done nothing.
fn require_nothing_done_on(turn: &Turn<'_>, replaced: &[ReplacedValue]) -> Result<(), Refusal> {
    for (step, visit) in turn.instance.visits.iter().filter(|(_, visit)| visit.irreversible) {
        let mut done = turn.instance.tasks_of(visit).filter(|task| task.is_live() && task.is_irreversible(turn.flow));
        let was_done_in_an_earlier_visit = visit.entrance.irreversible && saw_any(turn, None, replaced);
        if was_done_in_an_earlier_visit || done.any(|task| saw_any(turn, Some(task), replaced)) {
            let message =
                format!("Step `{}` has acted on the form as it is, and is irreversible.", turn.flow[*step].id);
            let refusal = Code::Irreversible.because(message).at("form");
            return Err(refusal.with("cause", "acted").with("step", &turn.flow[*step].id));
        }
    }
    Ok(())
}

/// What a step `requires` is for the steps after it to use, so none of them may empty it.
fn require_still_filled(turn: &Turn<'_>, edit: &Edit) -> Result<(), Refusal> {
    let is_emptied = |field: &&String| edit.changed.contains(field) && is_blank(edit.form.get(field));
    for step in turn.steps_where(|visit| visit.outcome() == Some(StepOutcome::Passed)) {
        if let Some(field) = turn.flow[step].human().and_then(|human| human.requires.iter().find(is_emptied)) {
            return Err(field_required(&turn.flow[step], field));
        }
    }
    Ok(())
}

pub(super) fn field_required(step: &Step, field: &str) -> Refusal {
    let message = format!("Step `{}` requires `{field}` to be filled in.", step.id);
    Code::FieldRequired.because(message).at(format!("form.{field}")).with("step", &step.id)
}

/// Only a finished task records its revision. Any other is taken to have seen the form as it is.
fn saw_any(turn: &Turn<'_>, task: Option<&Task>, replaced: &[ReplacedValue]) -> bool {
    let revision = task.and_then(|task| task.decision.as_ref()).map_or(turn.instance.form_revision, |it| it.revision);
    replaced.iter().any(|value| value.was_in(revision))
}

/// Whether a condition, `compute` or approver rule that a visit applied has another result on the edited form.
/// One that also read something hidden from the editor always counts, or trying values would find it by halving.
fn would_change(turn: &Turn<'_>, step: StepIx, visit: &Visit, edit: &Edit, secrets: &Secrets<'_>) -> bool {
    let is_changed = |field: &str| edit.changed.iter().any(|changed| changed == field);
    let (before, definition) = (turn.lookup(step), &turn.flow[step]);
    let after = Lookup { form: &edit.form, ..before };
    visit.records.iter().any(|record| match record {
        Record::Evaluated { formula, read, result } => formula.of(definition).is_some_and(|expression| {
            expression.reads().iter().any(|name| name.root == Root::Form && is_changed(&name.key))
                && (secrets.is_read_by(expression)
                    || !formulas::still_holds(turn.budget, expression, read, result, &edit.form))
        }),
        Record::Found { list, entry, .. } => definition.human().is_some_and(|human| {
            let mut rules = list.of(definition).get(*entry).into_iter().chain(&human.exclude);
            // The directory may have changed since, so that both forms now find someone who was not asked.
            let finds_those_asked = || {
                let panel = Panel::to_ask(after, definition, human);
                panel.is_ok_and(|panel| panel.people.iter().eq(visit.found()))
            };
            rules.any(|rule| {
                rule.field().is_some_and(is_changed) && (before.find(rule) != after.find(rule) || !finds_those_asked())
            })
        }),
    })
}

/// Variables from an admin, who may pass any that the flow knows.
pub(super) fn pass_variables(turn: &mut Turn<'_>, command: &Command) -> Result<(), Refusal> {
    let Some(json) = gate::content(&command.variables) else { return Ok(()) };
    let before = turn.instance.assignments.clone();
    set_variables(turn, None, &turn.flow.variables, Form::read_some, json)?;

    // Passing one that is missing harms nobody. Changing one is like an edit to the form.
    let passed = turn.instance.assignments[before.len()].values.clone();
    for name in passed.names() {
        let old = before.iter().rev().find_map(|assignment| Some((assignment.step, assignment.values.get(name)?)));
        if let Some(((setter, old), new)) = old.zip(passed.get(name))
            && !same(old, new)
        {
            require_unread(turn, name)?;
            turn.overridden.push(setter);
        }
    }
    Ok(())
}

fn require_unread(turn: &Turn<'_>, variable: &str) -> Result<(), Refusal> {
    let name = format!("variables.{variable}");
    for (step, visit) in &turn.instance.visits {
        if visit.readings().any(|read| read.get(&name).is_some()) {
            let message = format!("Step `{}` has gone by `{name}` as it is, so it cannot change.", turn.flow[*step].id);
            let refusal = Code::EditChangesRoute.because(message).at(name);
            return Err(refusal.with("cause", "variable").with("step", &turn.flow[*step].id));
        }
    }
    Ok(())
}

pub(super) fn set_variables(
    turn: &mut Turn<'_>,
    step: Option<StepIx>,
    declared: &Form,
    read: fn(&Form, &str) -> Result<Fields, Invalid>,
    json: &str,
) -> Result<(), Refusal> {
    let invalid = |invalid| refusal(Code::InvalidVariables, "variables", invalid);
    let values = read(declared, json).map_err(invalid)?;
    declared.check_references(&values, turn.directory()).map_err(invalid)?;
    formulas::require_room(turn, &values)?;
    turn.record(Change::VariablesSet(Assignment { step, values }));
    Ok(())
}

pub(super) fn invalid_form(invalid: Invalid) -> Refusal {
    refusal(Code::InvalidForm, "form", invalid)
}

fn refusal(code: Code, root: &str, invalid: Invalid) -> Refusal {
    let code = if invalid.is_over_limit() { Code::LimitExceeded } else { code };
    let field = |path: &str| if path.is_empty() { root.into() } else { format!("{root}.{path}") };
    let refusal = code.because(&invalid.message).at(field(invalid.path()));
    invalid.faults.iter().fold(refusal, |refusal, (path, flaw)| refusal.with(field(path), flaw))
}

impl Turn<'_> {
    /// The first field that a step `requires` and the form lacks.
    pub(super) fn missing_field<'h>(&self, human: &'h Human) -> Option<&'h String> {
        human.requires.iter().find(|field| is_blank(self.instance.form.get(field)))
    }
}
