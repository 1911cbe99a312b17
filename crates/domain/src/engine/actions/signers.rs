//! FORWARD, ADD_SIGN and REMOVE_SIGN.

use std::{collections::HashSet, iter::successors};

use super::{needs, only_user};
use crate::{
    command::{Command, ForwardMode, Position},
    engine::{duties::Duties, panel, turn::Turn},
    event::TaskType,
    flow::Rule,
    history::{Change, Right},
    ids::{SeatId, UserId},
    instance::{Cause, Origin, Part, SeatTerms, Tally, Task, Visit},
    refusal::{Refusal, require},
    status::TaskStatus,
};

pub fn forward(turn: &mut Turn<'_>, command: &Command) -> Result<(), Refusal> {
    let user = only_user(command)?;
    let kind = match command.forward_mode.unwrap_or(ForwardMode::Share) {
        ForwardMode::Share => require_main_holder(turn).map(|()| turn.task().kind)?,
        ForwardMode::Consult => TaskType::Advice,
        ForwardMode::Unknown => return Err(needs(command, "forward_mode", "a `forward_mode` of SHARE or CONSULT")),
    };
    bring_in(turn, kind, Part::Shared, [(user, turn.task().seat)])
}

pub fn add(turn: &mut Turn<'_>, command: &Command) -> Result<(), Refusal> {
    require_main_holder(turn)?;
    if command.users.is_empty() {
        return Err(needs(command, "users", "`users`"));
    }
    let Task { kind, seat, .. } = *turn.task();
    let in_own_seat = command.users.iter().map(|user| (user, seat));
    match command.position.unwrap_or(Position::Alongside) {
        Position::Before => bring_in(turn, kind, Part::Before, in_own_seat),
        Position::After => bring_in(turn, kind, Part::After, in_own_seat),
        Position::Alongside => {
            let seats = add_seats(turn, command.users.len())?;
            bring_in(turn, kind, Part::Main, command.users.iter().zip(seats))
        }
        Position::Unknown => Err(needs(command, "position", "a `position` of ALONGSIDE, BEFORE or AFTER")),
    }
}

fn require_main_holder(turn: &Turn<'_>) -> Result<(), Refusal> {
    require!(
        turn.task().part == Part::Main,
        NotAllowed,
        "Only a seat's main holder may add signers or share the seat.";
        cause = "not_main"
    );
    Ok(())
}

/// New seats, right after the adder's.
fn add_seats(turn: &mut Turn<'_>, count: usize) -> Result<impl Iterator<Item = SeatId> + use<>, Refusal> {
    let (step, own) = (turn.step(), turn.task().seat);
    require!(
        !turn.human(step).rule.counts_votes(),
        SeatsFixed,
        "Step `{}` counts votes, so a voter cannot add seats. Add signers BEFORE or AFTER instead.",
        turn.flow[step].id
    );
    require!(
        turn.entry.right != Right::Admin || turn.human(step).rule != Rule::Any,
        SeatsFixed,
        "One yes passes step `{}`, so an admin cannot add seats. Add signers BEFORE or AFTER instead.",
        turn.flow[step].id;
        cause = "any"
    );
    let visit = &turn.instance[step];
    panel::require_within_limit(&turn.flow[step], visit.seats.len() + count)?;
    let (at, first) = (visit.seats.iter().take_while(|seat| **seat != own).count() + 1, visit.last_seat.next());
    let seats = successors(Some(first), |seat| Some(seat.next()));
    // Under `any` they can decide in the adder's place, so must meet what the adder must.
    let conditions = visit.terms_of(own).map(|terms| &terms.conditions).filter(|_| turn.human(step).rule == Rule::Any);
    let bound = |seat| Some(SeatTerms { conditions: conditions?.clone(), ..SeatTerms::new(seat, None) });
    let terms: Vec<_> = seats.clone().take(count).filter_map(bound).collect();
    turn.record(Change::SeatsAdded { step, at, count });
    if !terms.is_empty() {
        turn.record(Change::TermsSet { step, terms });
    }
    Ok(seats)
}

fn bring_in<'u>(
    turn: &mut Turn<'_>,
    kind: TaskType,
    part: Part,
    people: impl IntoIterator<Item = (&'u UserId, SeatId)>,
) -> Result<(), Refusal> {
    let step = turn.step();
    let mut duties = Duties::of(turn, step);
    for (user, seat) in people {
        // As its adder, an admin could remove the signer again with no reason, and at no risk.
        let added_by = (turn.entry.right != Right::Admin).then(|| turn.entry.actor.clone());
        let grant = turn.grant().or_else(|| turn.entry.grant.clone());
        let task = Task { seat, part, added_by, grant, origin: Origin::Added, ..Task::draft(kind, Some(user.clone())) };
        let decides_instead = task.is_in_anothers_place(turn.human(step).rule);
        let check = if decides_instead { Duties::check_substitute } else { Duties::check_newcomer };
        check(&duties, turn.lookup(step), user, &task).map_err(|refusal| refusal.at("users"))?;
        duties.count_in(user, &task);
        turn.make_task(Some(step), task);
    }
    Ok(())
}

pub fn remove(turn: &mut Turn<'_>) -> Result<(), Refusal> {
    let (step, Task { id, seat, part, .. }) = (turn.step(), turn.task().clone());
    if part != Part::Main {
        turn.end_tasks([id], TaskStatus::Cancelled, Cause::Removed);
        return Ok(());
    }
    require!(
        !is_indispensable(&turn.instance[step], seat, turn.human(step).rule),
        SeatsFixed,
        "The seat of task {id} has a veto, a signing limit or a share of the vote, so it can be reassigned but not removed.";
        cause = "indispensable"
    );
    turn.cancel(step, Cause::Removed, |task| task.seat == seat);
    let decided = turn.select(step, |task| task.seat == seat && task.status == TaskStatus::Completed);
    turn.end_tasks(decided, TaskStatus::Withdrawn, Cause::Removed);
    turn.record(Change::SeatRemoved { step, seat });
    let (left, weights) = (turn.instance[step].seats.len(), Tally::of(&turn.instance, &turn.instance[step]).weights);
    let is_enough = turn.human(step).rule.can_pass_with(weights.map_or(left.into(), |weights| weights.total()));
    require!(is_enough, SeatsFixed, "Step `{}` would be left with {left} seats, which is too few.", turn.flow[step].id;
        cause = "too_few");
    // Or adding one signer and removing the others would get round the step's signing limits.
    let visit = &turn.instance[step];
    let admins_seats =
        turn.instance.tasks_of(visit).filter(|task| task.part == Part::Main && task.was_added_by_an_admin());
    let admins_seats: HashSet<_> = admins_seats.map(|task| task.seat).collect();
    let has_another = visit.seats.iter().any(|seat| !admins_seats.contains(seat));
    require!(has_another, SeatsFixed, "Step `{}` would be left with only signers whom an admin added.", turn.flow[step].id;
        cause = "too_few");
    Ok(())
}

/// Whether the others could pass the step without what this seat stands for.
fn is_indispensable(visit: &Visit, seat: SeatId, rule: Rule) -> bool {
    let Some(terms) = visit.terms_of(seat) else { return false };
    let others = || visit.seats.iter().filter(|other| **other != seat).filter_map(|other| visit.terms_of(*other));
    let is_the_last_for = |condition| others().all(|other| !other.conditions.contains(condition));
    // Everyone else's share would rise.
    let has_a_share = terms.weight.is_some() && matches!(rule, Rule::Percent(_));
    terms.has_veto || has_a_share || terms.conditions.iter().any(is_the_last_for)
}
