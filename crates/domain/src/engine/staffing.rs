//! Choosing a step's people as its visit begins, and giving them seats.

use std::collections::{HashMap, HashSet};

use super::{
    authority, clock, dispatch,
    migration::{self, Inheritance},
    panel::Panel,
    terms,
    turn::Turn,
    undo::{self, UndoKind},
    walk,
};
use crate::{
    command::Action,
    event::TaskType,
    flow::{Human, IfEmpty, People, Rule, StepIx, StepKind},
    history::Change,
    ids::{SeatId, TaskId, UserId},
    instance::{Cause, Copied, Decision, Entrance, Origin, SeatTerms, StepOutcome, Task, Visit, VisitState},
    refusal::Refusal,
    status::TaskStatus,
};

pub(super) fn staff<'a>(turn: &mut Turn<'a>, step: StepIx, human: &'a Human) -> Result<(), Refusal> {
    if migration::finished_work(turn, step, human) {
        return Ok(());
    }
    clock::read_deadline(turn, step)?;
    let mut panel = Panel::to_ask(turn.lookup(step), &turn.flow[step], human)?;
    for record in panel.records.drain(..) {
        turn.record(Change::RuleApplied { step, record });
    }
    if migration::whole_visit(turn, step, human, &panel) {
        return Ok(());
    }

    // Neither an admin who asks for a step, nor an edit or a return that undoes its approvals, means it to be skipped.
    let has_had_people = || turn.instance.tasks.iter().any(|task| task.step == Some(step));
    let entrance = &turn.instance[step].entrance;
    let is_demanded = entrance.targeted && (entrance.returned.is_none() || has_had_people());
    let may_skip = human.if_empty == IfEmpty::Skip && !panel.misses_someone && !is_demanded;
    if let Some(kept) = kept_visit(turn, step, human, &panel) {
        restore(turn, step, &kept);
    } else if !panel.is_short {
        seat(turn, step, panel.people.into_iter().map(|user| (user, Origin::Flow)).collect())?;
    } else if panel.people.is_empty() && may_skip {
        walk::leave(turn, step, StepOutcome::NobodyFound);
    } else {
        turn.record(Change::StepStateChanged { step, to: VisitState::Short(panel.people) });
    }
    Ok(())
}

/// Has the rules of a step or a group that has begun find who is to be asked now. It is not skipped this time.
pub(super) fn start_afresh(turn: &mut Turn<'_>, step: StepIx, entrance: Entrance) {
    let key = turn.instance[step].group.clone();
    undo::undo_step(turn, step, UndoKind::Return, false);
    let Some(key) = key else { return walk::enter(turn, step, Entrance { targeted: true, ..entrance }) };
    turn.record(Change::GroupEntered { group: step, key, targeted: true });
    if let Err(failure) = staff(turn, step, turn.human(step)) {
        turn.record(Change::StepStateChanged { step: step.whole(), to: VisitState::Failed(failure) });
    }
}

pub(super) fn copy(turn: &mut Turn<'_>, step: StepIx, to: &[People]) -> Result<(), Refusal> {
    let Panel { mut people, records, .. } = Panel::to_copy(turn.lookup(step), &turn.flow[step], to)?;
    if turn.entry.action == Action::Migrate {
        let told: HashSet<_> =
            turn.instance.copied.iter().filter(|it| it.step == step).flat_map(|it| &it.people).collect();
        people.retain(|person| !told.contains(person));
    }
    for record in records {
        turn.record(Change::RuleApplied { step, record });
    }
    if !people.is_empty() {
        turn.record(Change::Copied(Copied { step, people }));
    }
    Ok(())
}

/// Gives a visit its first seats. Their tasks are dispatched when the walk comes by.
pub(super) fn seat(turn: &mut Turn<'_>, step: StepIx, people: Vec<(UserId, Origin)>) -> Result<(), Refusal> {
    let terms = terms::of_first_seats(turn, step, people.iter().map(|(user, _)| user))?;
    if !terms.is_empty() {
        turn.record(Change::TermsSet { step, terms });
    }
    let kind = if matches!(turn.flow[step].kind, StepKind::Work(_)) { TaskType::Work } else { TaskType::Approval };
    let grant = turn.grant();
    let grant_for = |origin: &Origin| grant.clone().filter(|_| *origin == Origin::Admin);
    let inheritance = Inheritance::find(turn, step, &people);
    if turn.human(step).rule == Rule::Pool {
        turn.record(Change::SeatsAdded { step, at: 0, count: 1 });
        let grant = people.iter().find_map(|(_, origin)| grant_for(origin));
        let candidates: Vec<_> = people.into_iter().map(|(user, _)| user).collect();
        if !inheritance.fills(turn, step, SeatId(1), &candidates) {
            turn.make_task(Some(step), Task { seat: SeatId(1), candidates, grant, ..Task::draft(kind, None) });
        }
    } else {
        turn.record(Change::SeatsAdded { step, at: 0, count: people.len() });
        for (seat, (user, origin)) in (1..).map(SeatId).zip(people) {
            if !inheritance.fills(turn, step, seat, &[]) {
                let grant = grant_for(&origin);
                turn.make_task(Some(step), Task { seat, origin, grant, ..Task::draft(kind, Some(user)) });
            }
        }
    }
    inheritance.finish(turn, step);
    Ok(())
}

/// The visit that a `keep_approvals` return undid, if it found the same people and its approvals are still good.
fn kept_visit(turn: &Turn<'_>, step: StepIx, human: &Human, panel: &Panel) -> Option<Visit> {
    let instance = &turn.instance;
    let kept = instance.kept.get(&step).filter(|kept| kept.group == instance[step].group && kept.basis.is_none())?;
    let mut decided = instance.tasks_of(kept).filter(|task| task.counts() && task.was_ended_as(Cause::Kept));
    let earlier = dispatch::earlier_approvals(turn, step, human);
    let dissenters: HashSet<_> = dispatch::dissenters(instance).collect();
    let are_good = decided.all(|task| {
        let Some(decision) = &task.decision else { return false };
        // An approval that `if_repeated` made is only as good as the yes that it repeated.
        let repeated = instance.first_decider(task).filter(|_| decision.by.is_none());
        instance.is_still_good(decision)
            && instance.first_decider(task).is_none_or(|person| !dissenters.contains(person))
            && repeated.is_none_or(|person| earlier.contains_key(person))
            && task.assignee.iter().all(|user| authority::check(turn.lookup(step), kept, task, user).is_ok())
    });
    let finds_the_same = has_same_people(turn, step, kept, panel);
    let saw_the_same = || kept.variables_seen == instance.variables_before(turn.flow, step);
    (finds_the_same && are_good && saw_the_same() && turn.missing_field(human).is_none()).then(|| kept.clone())
}

/// Whether a step that has just looked its people up has found those of an earlier visit.
pub(super) fn has_same_people(turn: &Turn<'_>, step: StepIx, earlier: &Visit, panel: &Panel) -> bool {
    let visit = &turn.instance[step];
    // A step that is short now can go on as it did only if an admin made up its people then.
    let has_an_admins_choice = || turn.instance.tasks_of(earlier).any(|task| task.grant.is_some());
    // A condition may have come to bind another seat, though the same people are found.
    earlier.found().collect::<HashSet<_>>() == visit.found().collect()
        && earlier.qualified().eq(visit.qualified())
        && (!panel.is_short || has_an_admins_choice())
}

/// Copies a kept visit's tasks, the undecided ones too: if an approval is taken back, they are asked after all.
fn restore(turn: &mut Turn<'_>, step: StepIx, kept: &Visit) {
    let seats = copy_seats(turn, step, kept);
    for &task in &kept.tasks {
        if let Some(&seat) = seats.get(&turn.instance[task].seat) {
            restore_task(turn, step, task, seat);
        }
    }
}

/// Gives a visit the seats of an earlier one, with their terms, and says which has become which.
pub(super) fn copy_seats(turn: &mut Turn<'_>, step: StepIx, earlier: &Visit) -> HashMap<SeatId, SeatId> {
    turn.record(Change::SeatsAdded { step, at: 0, count: earlier.seats.len() });
    let seats: HashMap<_, _> = earlier.seats.iter().copied().zip((1..).map(SeatId)).collect();
    let renumbered = |terms: &SeatTerms| Some(SeatTerms { seat: *seats.get(&terms.seat)?, ..terms.clone() });
    let mut terms: Vec<_> = earlier.terms.iter().filter_map(renumbered).collect();
    terms.sort_by_key(|terms| terms.seat);
    if !terms.is_empty() {
        turn.record(Change::TermsSet { step, terms });
    }
    seats
}

pub(super) fn restore_task(turn: &mut Turn<'_>, step: StepIx, id: TaskId, seat: SeatId) {
    let old = turn.instance[id].clone();
    if !old.counts() {
        return;
    }
    let draft = Task { seat, ..old.copy() };
    if old.was_cut_short() {
        turn.make_task(Some(step), Task { status: TaskStatus::Cancelled, ending: old.ending, ..draft });
    } else if let Some(decision) = old.decision.clone().filter(|_| old.was_ended_as(Cause::Kept)) {
        let task = turn.make_task(Some(step), draft);
        turn.record(Change::TaskDecided { task, decision: Decision { carried_from: Some(id), ..decision } });
    }
}
