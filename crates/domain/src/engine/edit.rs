//! Changing the form and the variables, without letting an approval count for something else than was approved.

use std::collections::BTreeMap;

use serde::de::IgnoredAny;

use super::{
    clock, expiry,
    filling::{self, invalid_form, refusal},
    formulas, gate, groups, linking,
    lookup::Lookup,
    panel::Panel,
    terms,
    turn::Turn,
};
use crate::{
    command::{Action, Command},
    expression::{Expression, Root},
    fields::{Fields, Object},
    flow::{Human, People, Secrets, Step, StepIx, StepKind, Subject},
    form::{Edit, Form, Invalid, exact, is_blank, same},
    history::{Change, ReplacedValue},
    ids::Revision,
    instance::{Assignment, EarlierValue, Formula, Record, StepOutcome, Task, Visit},
    refusal::{Code, Refusal},
};

/// An edit by whoever acts on the command's task, to the fields that its step makes `editable`.
pub(super) fn edit_for_task(turn: &mut Turn<'_>, command: &Command) -> Result<(), Refusal> {
    let Some(json) = gate::content(&command.form) else { return Ok(()) };
    require_editable(turn, json)?;
    edit_any_field(turn, command)
}

pub(super) fn require_editable(turn: &Turn<'_>, json: &str) -> Result<(), Refusal> {
    let step = turn.task().step.filter(|_| turn.task().counts());
    let editable = step.and_then(|step| turn.flow[step].human()).map_or(&[][..], |human| &human.editable);
    // Even an unchanged value is refused: accepting it would confirm a guess at a hidden field.
    let named: BTreeMap<String, IgnoredAny> =
        serde_json::from_str(json.trim_start_matches('\u{feff}')).unwrap_or_default();
    let secrets = turn.secrets_from(&turn.entry.actor);
    if let Some(field) = named.keys().find(|field| !editable.contains(field) || secrets.has_whole_field(field)) {
        let message = format!("`{field:.128}` cannot be edited with task {}.", turn.task().id);
        return Err(Code::FieldNotEditable.because(message).at(format!("form.{field:.128}")));
    }
    Ok(())
}

/// The approvals that the edit outdates are voided when the action is over: see [`super::voiding`].
pub(super) fn edit_any_field(turn: &mut Turn<'_>, command: &Command) -> Result<(), Refusal> {
    let resubmits = command.action == Action::Resubmit;
    let Some(json) = gate::content(&command.form).or(resubmits.then_some("{}")) else { return Ok(()) };
    let edit = filling::edited(turn, json)?.into_edit().map_err(invalid_form)?;
    if edit.changed.is_empty() {
        return Ok(());
    }
    turn.untouched = groups::untouched(turn, &edit.form);
    let (form, instance) = (&turn.flow.form, &turn.instance);
    let values = edit.changed.iter().map(|field| (field.clone(), edit.form.get(field).cloned().unwrap_or_default()));
    let values = Fields::from(values.collect::<Object>());

    let (filled_in, overwritten): (Vec<_>, Vec<_>) =
        edit.changed.iter().cloned().partition(|field| is_blank(instance.form.get(field)));
    linking::require_revoked_form_kept(instance, &overwritten)?;
    let replaced = overwritten.into_iter().filter(|field| !form.is_minor(field)).map(|field| ReplacedValue {
        since: instance.filled_in.get(&field).copied().unwrap_or(Revision(1)),
        until: instance.form_revision.next(),
        field,
    });
    let replaced: Vec<_> = replaced.collect();
    require_same_route(turn, &edit, &replaced)?;
    require_nothing_done_on(turn, &replaced)?;
    require_still_filled(turn, &edit)?;

    let outdated: Vec<_> = replaced.into_iter().flat_map(|value| outdated_by(turn, value, &edit.form)).collect();
    let material = !outdated.is_empty() || !filled_in.iter().all(|field| form.is_minor(field));
    // A title that the sender chose stays.
    let title = |form| filling::title(turn.lookup(None).inputs(), form);
    let follows = turn.flow.title.is_some() && instance.title == title(&instance.form);
    let title = follows.then(|| title(&edit.form)).filter(|title| *title != instance.title);
    turn.replaced.extend(outdated);
    turn.record(Change::FormEdited { values, material, filled_in, title });
    clock::follow_form(turn, &edit.changed)?;
    expiry::follow_form(turn)
}

/// The revisions whose approvals a replaced value takes with it: under `minor: lowered`, only those that had less.
fn outdated_by(turn: &Turn<'_>, replaced: ReplacedValue, form: &Fields) -> Vec<ReplacedValue> {
    let (instance, field) = (&turn.instance, &replaced.field);
    let is_lowered = turn.flow.form.fields.get(field).is_some_and(|field| field.minor_if_lowered);
    let Some(new) = form.get(field).filter(|_| is_lowered).and_then(|new| exact(&new.to_string())) else {
        return vec![replaced];
    };
    let earlier = instance.earlier_values.iter().filter(|it| it.field == *field).cloned();
    let lower =
        earlier.chain(instance.as_earlier_value(field)).filter(|it| exact(&it.number).is_none_or(|it| it < new));
    lower.map(|EarlierValue { field, since, until, .. }| ReplacedValue { field, since, until }).collect()
}

fn require_same_route(turn: &Turn<'_>, edit: &Edit, replaced: &[ReplacedValue]) -> Result<(), Refusal> {
    let secrets = turn.secrets_from(&turn.entry.actor);
    for (step, visit) in &turn.instance.visits {
        if would_change(turn, *step, visit, edit, &secrets)
            || groups::would_differ(turn, *step, &edit.form)
            || outgrows_a_yes(turn, *step, visit, edit)
            || outdates_a_verdict(turn, *step, visit, replaced)
        {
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
    let is_spared = |field| task.and_then(|task| task.step).is_some_and(|step| groups::is_spared(turn, step, field));
    replaced.iter().any(|value| value.was_in(revision) && !is_spared(&value.field))
}

/// Whether a condition, `compute` or approver rule that a visit applied has another result on the edited form.
/// One that also read something hidden from the editor always counts, or trying values would find it by halving.
fn would_change(turn: &Turn<'_>, step: StepIx, visit: &Visit, edit: &Edit, secrets: &Secrets<'_>) -> bool {
    let (before, definition) = (turn.lookup(step), &turn.flow[step]);
    let after = Lookup { form: &edit.form, ..before };
    let is_touched = |expression: &Expression| reads_any(turn, step, expression, &edit.changed);
    visit.records.iter().any(|record| match record {
        // It follows the form, and decides nothing.
        Record::Evaluated { formula: Formula::Due, .. } => false,
        Record::Evaluated { formula, read, result } => formula.of(definition).is_some_and(|expression| {
            is_touched(expression) && (secrets.is_read_by(expression) || !after.still_holds(expression, read, result))
        }),
        Record::Found { list, entry, .. } => definition.human().is_some_and(|human| {
            let mut rules = list.of(definition).get(*entry).into_iter().chain(&human.exclude);
            // The directory may have changed since, so that both forms now find someone who was not asked.
            let finds_those_asked = || {
                let panel = Panel::to_ask(after, definition, human);
                panel
                    .is_ok_and(|panel| panel.people.iter().eq(visit.found()) && panel.qualified().eq(visit.qualified()))
            };
            let names_others = |rule: &People| {
                // Another column of a table may be all that has changed.
                let is_changed = |subject: &Subject| {
                    subject.field().is_some_and(|field| edit.changed.iter().any(|it| it == field))
                        && before.ids(subject) != after.ids(subject)
                };
                let condition = rule.condition().filter(|condition| is_touched(condition));
                (rule.subject().is_some_and(is_changed) || condition.is_some())
                    && (condition.is_some_and(|condition| secrets.is_read_by(condition))
                        || before.find(rule) != after.find(rule)
                        || !finds_those_asked())
            };
            rules.any(names_others)
        }),
    })
}

/// Whether one of a step's expressions reads a changed field, or rows of its group that have changed.
pub(super) fn reads_any(turn: &Turn<'_>, step: StepIx, expression: &Expression, changed: &[String]) -> bool {
    let reads_own_rows = step.is_group() && expression.keys(Root::Group).any(|key| key == "rows");
    (reads_own_rows && !turn.untouched.contains(&step))
        || expression.keys(Root::Form).any(|field| changed.iter().any(|changed| changed == field))
}

/// Whether someone's standing yes would be beyond their limit. They may hold the seat in the place of someone with more.
fn outgrows_a_yes(turn: &Turn<'_>, step: StepIx, visit: &Visit, edit: &Edit) -> bool {
    let mut conditions = turn.flow[step].human().into_iter().flat_map(Human::people).filter_map(People::condition);
    let after = Lookup { form: &edit.form, ..turn.lookup(step) };
    conditions.any(|condition| reads_any(turn, step, condition, &edit.changed))
        && turn.instance.tasks_of(visit).filter(|task| task.standing_decision().is_some()).any(|task| {
            let person = turn.instance.first_decider(task).filter(|_| task.decider().is_none()).or(task.own_decider());
            person.is_some_and(|person| terms::check(after, visit, task, person).is_err())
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

impl Turn<'_> {
    /// The first field that a step `requires` and the form lacks.
    pub(super) fn missing_field<'h>(&self, human: &'h Human) -> Option<&'h String> {
        human.requires.iter().find(|field| is_blank(self.instance.form.get(field)))
    }
}
