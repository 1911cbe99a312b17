//! Steps that have `per`: each group of a table's rows has a visit of its own, and the step passes when they all have.

use std::collections::HashSet;

use serde_json::Value;

use super::{dispatch, formulas, migration, staffing, turn::Turn, walk};
use crate::{
    fields::{Fields, Object, group_key},
    flow::{Human, IfEmpty, Per, Secrets, StepIx},
    form::same,
    history::Change,
    instance::{Formula, StepOutcome, Task, VisitState, Vote},
    limits,
    refusal::{Code, Refusal, require},
};

pub(super) fn begin<'a>(turn: &mut Turn<'a>, step: StepIx, human: &'a Human, per: &Per) -> Result<(), Refusal> {
    let (id, entrance) = (&turn.flow[step].id, turn.instance[step].entrance.clone());
    let keys = keys(&turn.instance.form, per);
    if keys.is_empty() && human.if_empty == IfEmpty::Skip && !entrance.targeted {
        walk::leave(turn, step, StepOutcome::NobodyFound);
        return Ok(());
    }
    let (table, limit) = (&per.table, limits::GROUPS);
    require!(!keys.is_empty(), ExpressionFailed, "Step `{id}` is decided for each row of `{table}`, which has none.";
        step = id);
    require!(keys.len() <= limit, LimitExceeded, "Step `{id}` would have more groups than the limit of {limit}.");

    let mut groups = Vec::new();
    for (group, key) in (1..).map(|number| step.group(number)).zip(keys) {
        turn.record(Change::GroupEntered { group, key, targeted: false });
        groups.push((group, formulas::test(turn, group, Formula::SkipWhen)? == Some(true)));
    }
    // The target of a return or a jump always asks somebody.
    let asks_all = entrance.targeted && groups.iter().all(|(_, is_skipped)| *is_skipped);
    for (group, is_skipped) in groups {
        if is_skipped && !asks_all {
            walk::leave(turn, group, StepOutcome::Skipped);
        } else if !migration::waiver(turn, group) {
            staffing::staff(turn, group, human)?;
        }
    }
    if turn.instance.groups_of(step).all(|(_, visit)| visit.outcome() == Some(StepOutcome::Skipped)) {
        walk::leave(turn, step, StepOutcome::Skipped);
    }
    walk::require_room(turn)
}

/// As [`dispatch::settle`], over all the groups.
pub(super) fn settle<'a>(turn: &mut Turn<'a>, step: StepIx, human: &'a Human, may_go: impl Fn(&Task) -> bool) -> Vote {
    for group in turn.groups_where(step, |visit| visit.state == VisitState::Running) {
        match dispatch::settle(turn, group, human, &may_go) {
            Vote::Yes => walk::leave(turn, group, StepOutcome::Passed),
            Vote::Undecided => {}
            Vote::No => {
                walk::leave(turn, group, StepOutcome::Rejected);
                return Vote::No;
            }
        }
    }
    if turn.instance.groups_of(step).all(|(_, visit)| visit.has_ended()) { Vote::Yes } else { Vote::Undecided }
}

fn keys(form: &Fields, Per { table, column }: &Per) -> Vec<String> {
    form.groups(table, column).into_iter().flat_map(|groups| groups.keys().cloned()).collect()
}

/// Whether a step's groups would be others on this form. A new one would have nobody's yes.
pub(super) fn would_differ(turn: &Turn<'_>, step: StepIx, form: &Fields) -> bool {
    let Some(per) = turn.flow[step].per().filter(|_| !step.is_group()) else { return false };
    let was_waived = matches!(turn.instance[step].outcome(), Some(StepOutcome::JumpedOver));
    let keys = |form| keys(form, per).into_iter().collect::<HashSet<_>>();
    !was_waived && keys(form) != keys(&turn.instance.form)
}

/// The groups whose rows are the same on this form.
pub(super) fn untouched(turn: &Turn<'_>, form: &Fields) -> HashSet<StepIx> {
    let is_untouched = |step: &StepIx| {
        turn.lookup(*step).group().is_some_and(|(Per { table, column }, key)| {
            let (old, new) = (turn.instance.form.rows_where(table, column, key), form.rows_where(table, column, key));
            old.len() == new.len() && old.iter().zip(new).all(|(old, new)| same(old, new))
        })
    };
    turn.instance.visits.keys().copied().filter(is_untouched).collect()
}

/// Whether a changed field is nothing to a group: it is the table, or follows from it, and the group's rows are the same.
pub(super) fn is_spared(turn: &Turn<'_>, step: StepIx, field: &str) -> bool {
    let per = turn.flow[step].per().filter(|_| turn.untouched.contains(&step));
    per.is_some_and(|per| field == per.table || Secrets::following_from(turn.flow, [&*per.table]).has_field(field))
}

/// Makes a whole table of the rows that someone gives with a group's task. They stand for the groups in which that
/// person has a task of this step, and a group of theirs that they leave out stays as it is. Any other row that they
/// can see may come along unchanged.
///
/// The result has, for each row of the whole, its place among those that were given.
pub(super) fn merge(
    turn: &Turn<'_>,
    per: &Per,
    secrets: &Secrets<'_>,
    given: &mut Object,
) -> Result<Vec<Option<usize>>, Refusal> {
    let (task, step, Per { table, column }) = (turn.task(), turn.step(), per);
    let sent = &mut given[table];
    let is_theirs = |other: &&Task| {
        let is_held = other.counts() && other.status.is_held() && other.assignee.as_ref() == Some(&turn.entry.actor);
        other.id == task.id || (is_held && other.step.is_some_and(|it| it.whole() == step.whole()))
    };
    let own: HashSet<_> = turn.instance.tasks.iter().filter(is_theirs).filter_map(|it| it.group.as_deref()).collect();

    let rows = Fields::from(Object::from_iter([(table.clone(), sent.take())]));
    let mut unplaced = rows.groups(table, column).cloned().unwrap_or_default();
    let count = rows.get(table).and_then(Value::as_array).map_or(0, Vec::len);
    let is_as_it_was = |key: &str| {
        let (old, new) = (turn.instance.form.rows_where(table, column, key), rows.rows_where(table, column, key));
        let is_same_row = |(old, new): (&&Value, &Value)| {
            let columns = turn.flow.form.fields[table].columns.fields.iter();
            columns.filter(|(_, it)| it.rules.computed.is_none()).all(|(name, _)| same(&old[name], &new[name]))
        };
        !secrets.has_group(per, key) && old.len() == new.len() && old.iter().zip(new).all(is_same_row)
    };
    let is_allowed = count == unplaced.values().map(Vec::len).sum::<usize>()
        && task.group.as_ref().is_some_and(|key| unplaced.contains_key(key))
        && unplaced.keys().all(|key| own.contains(&**key) || is_as_it_was(key));
    if !is_allowed {
        let message = format!(
            "With task {}, `{table}` takes the rows of its group, each with the same `{column}` as before.",
            task.id
        );
        return Err(Code::FieldNotEditable.because(message).at(format!("form.{table}")).with("cause", "group"));
    }

    unplaced.retain(|key, _| own.contains(&**key));
    unplaced.values_mut().for_each(|numbers| numbers.reverse());
    let old_rows = turn.instance.form.get(table).and_then(Value::as_array).into_iter().flatten();
    let new_row = |number: usize| (rows.get(table).map(|rows| rows[number].clone()).unwrap_or_default(), Some(number));
    let mut merged = Vec::new();
    for old in old_rows {
        match group_key(&old[column]).and_then(|key| unplaced.get_mut(key)) {
            Some(numbers) => merged.extend(numbers.pop().map(new_row)),
            None => merged.push((old.clone(), None)),
        }
    }
    merged.extend(unplaced.into_values().flat_map(|numbers| numbers.into_iter().rev()).map(new_row));
    let (merged, places): (Vec<_>, _) = merged.into_iter().unzip();
    *sent = merged.into();
    Ok(places)
}
