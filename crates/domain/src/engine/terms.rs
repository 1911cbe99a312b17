//! What goes with a seat whoever holds it: the conditions that they must meet, its weight and its veto.

use std::collections::HashSet;

use rust_decimal::Decimal;

use super::{
    Lapse,
    formulas::{self, Reads},
    lookup::Lookup,
    turn::Turn,
};
use crate::{
    expression::Failure,
    flow::{Human, People, Rule, StepIx},
    form::exact,
    ids::{SeatId, UserId},
    instance::{Formula, Origin, PeopleList, Record, SeatTerms, Task, Visit},
    refusal::Refusal,
};

/// So that a thousand of them can be added up, and taken a share of.
const HEAVIEST: i64 = 10_i64.pow(15);

/// Those of a visit's first seats that have any. They go by its records, so that an admin who makes up its people
/// later cannot be rid of a condition by changing the directory meanwhile.
pub(super) fn of_first_seats<'u>(
    turn: &mut Turn<'_>,
    step: StepIx,
    people: impl Iterator<Item = &'u UserId>,
) -> Result<Vec<SeatTerms>, Refusal> {
    let (human, reads) = (turn.human(step), Reads::default());
    if human.weight.is_none() && human.veto.is_empty() && human.people().all(|entry| entry.condition().is_none()) {
        return Ok(Vec::new());
    }
    let people = &people.cloned().collect::<Vec<_>>();
    let weights = weights(turn.lookup(step), human, people, &reads)?;
    if let Some(weights) = &weights {
        formulas::record(turn, step, Formula::Weight, reads, weights.iter().sum::<Decimal>().to_string())?;
    }
    let is_pool = human.rule == Rule::Pool;
    let seats = if is_pool { 1 } else { people.len() };
    let weight = |index: usize| weights.as_ref().map(|weights| weights[index].to_string());
    let mut terms: Vec<_> = (0..seats).map(|index| SeatTerms::new(SeatId(index as i32 + 1), weight(index))).collect();

    let (visit, seated) = (&turn.instance[step], people.iter().collect::<HashSet<_>>());
    let found: HashSet<_> = visit.found().collect();
    for record in &visit.records {
        let Record::Found { list, entry, people: named, also, qualified, is_unmet, .. } = record else { continue };
        let has_condition = list.of(&turn.flow[step])[*entry].condition().is_some();
        let is_veto = *list == PeopleList::Veto;
        let holders: HashSet<_> =
            if has_condition { qualified.iter().collect() } else { named.iter().chain(also).collect() };
        // Whoever an admin names takes the place of those who were not found, or have left since.
        let is_open = *is_unmet || !holders.is_subset(&seated);
        for (terms, person) in terms.iter_mut().zip(people) {
            if is_pool || holders.contains(person) || (is_open && !found.contains(person)) {
                terms.conditions.extend(has_condition.then_some((*list, *entry)));
                terms.has_veto |= is_veto;
            }
        }
    }
    terms.retain(|terms| *terms != SeatTerms::new(terms.seat, None));
    Ok(terms)
}

/// One for each person, if the step has a `weight`. Someone who lacks one is an error: to leave them out would raise
/// everyone else's share.
pub(super) fn weights(
    lookup: Lookup<'_, '_>,
    human: &Human,
    people: &[UserId],
    reads: &Reads,
) -> Result<Option<Vec<Decimal>>, Refusal> {
    let Some(expression) = &human.weight else { return Ok(None) };
    let weight = |person: &UserId| {
        let value = lookup.evaluate(expression, lookup.directory.user(person), reads)?;
        let weight = value.as_number().and_then(|number| exact(number.as_str()));
        let weight = weight.filter(|weight| (Decimal::ZERO..=HEAVIEST.into()).contains(weight));
        weight.ok_or_else(|| Failure::NoResult("weight".into(), "it is not a number from 0 to 10^15"))
    };
    let failed = |person, failure| {
        let refusal = lookup.failed(expression, &failure);
        Refusal { message: format!("{}, for `{person}`", refusal.message), ..refusal }
    };
    let weights = people.iter().map(|person| weight(person).map_err(|failure| failed(person, failure)));
    weights.collect::<Result<_, _>>().map(Some)
}

/// Whether someone meets the conditions of a task's seat. A signer who only holds the seat up need not.
pub(super) fn check(lookup: Lookup<'_, '_>, visit: &Visit, task: &Task, person: &UserId) -> Result<(), Lapse> {
    let Some(terms) = visit.terms_of(task.seat).filter(|_| task.counts() && task.part.holds_seat()) else {
        return Ok(());
    };
    let Some((step, user)) = lookup.step.map(|step| &lookup.flow[step]).zip(lookup.directory.user(person)) else {
        return Ok(());
    };
    let condition = |(list, entry): (PeopleList, usize)| list.of(step).get(entry).and_then(People::condition);
    let meets = |place: &(PeopleList, usize)| {
        condition(*place).is_some_and(|condition| lookup.qualifies(user, condition, &Reads::default()) == Ok(true))
    };
    let names_freely = |record: &Record| match record {
        Record::Found { list, entry, people, .. } => condition((*list, *entry)).is_none() && people.contains(person),
        Record::Evaluated { .. } => false,
    };
    // A pool's one seat is for whoever any of its entries would take.
    let is_fit = if step.human().is_some_and(|human| human.rule == Rule::Pool) {
        terms.conditions.iter().any(meets) || visit.records.iter().any(names_freely)
    } else {
        terms.conditions.iter().all(meets)
    };
    if is_fit { Ok(()) } else { Err(Lapse::Unqualified(person.clone())) }
}

/// For someone who has, or would get, a task in another's place.
pub(super) fn check_delegate(lookup: Lookup<'_, '_>, task: &Task, person: &UserId) -> Result<(), Lapse> {
    let allowed = lookup.step.and_then(|step| lookup.flow[step].human()?.delegate_to.as_ref());
    match allowed.filter(|_| task.counts() || task.returns_to.is_some()).zip(lookup.directory.user(person)) {
        Some((allowed, user)) if !lookup.names(allowed, user) => Err(Lapse::NoDelegate(person.clone())),
        Some(_) | None => Ok(()),
    }
}

/// Both checks, for someone who has the task already or is its candidate.
pub(super) fn check_holder(lookup: Lookup<'_, '_>, visit: &Visit, task: &Task, person: &UserId) -> Result<(), Lapse> {
    let rule = lookup.step.and_then(|step| lookup.flow[step].human()).map(|human| human.rule);
    let was_handed_it = !matches!(task.origin, Origin::Admin | Origin::Escalated)
        && (task.stand_in(person).is_some() || rule.is_some_and(|rule| task.is_in_anothers_place(rule)));
    if was_handed_it {
        check_delegate(lookup, task, person)?;
    }
    check(lookup, visit, task, person)
}
