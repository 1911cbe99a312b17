//! Keeping the candidates of pooled tasks in step with the directory and with who is away.

use std::{cell::LazyCell, collections::HashSet};

use super::{
    authority, away,
    duties::Duties,
    panel::{self, Panel},
    turn::Turn,
};
use crate::{
    flow::StepIx,
    history::Change,
    ids::{RoleId, TaskId, UserId},
    instance::{Origin, Record, StandIn, Task, VisitState},
    status::TaskStatus,
};

/// Looks up every dispatched pool again, and puts back the tasks that their holders can no longer act on.
pub(super) fn follow_directory(turn: &mut Turn<'_>) {
    for step in turn.steps_where(|visit| visit.state == VisitState::Running) {
        for id in turn.select(step, |task| task.status.is_dispatched() && !task.candidates.is_empty()) {
            look_up_again(turn, step, id);

            let (task, visit) = (&turn.instance[id], &turn.instance[step]);
            let may_act = |person| authority::check(turn.lookup(step), visit, task, person).is_ok();
            let Some(holder) = &task.assignee else { continue };
            let keeps_it = may_act(holder) && (task.status.is_held() || task.candidates.contains(holder));
            if !keeps_it && turn.instance.seated(visit).free_candidates(task).any(may_act) {
                turn.move_task(id, TaskStatus::Pending);
            }
        }
    }
}

/// For a pool that is about to be dispatched.
pub(super) fn prepare(turn: &mut Turn<'_>, step: StepIx, id: TaskId) {
    let task = &turn.instance[id];
    let is_fresh = turn.has_made(id) && task.replaces.is_none();
    if !is_fresh {
        look_up_again(turn, step, id);
    } else if task.candidates.iter().any(|candidate| away::is_away(turn, candidate)) {
        offer_to(turn, step, id, task.candidates.clone());
    }
}

/// The holders of a role who may have a task that `from` delegated to it.
pub(super) fn members_for(turn: &Turn<'_>, step: StepIx, task: &Task, role: &RoleId, from: &UserId) -> Vec<UserId> {
    let duties = Duties::of(turn, step);
    let has_had_it = |id: &UserId| task.assignee.as_ref() == Some(id) || turn.instance.asks_again(task, id);
    let is_eligible =
        |id: &&UserId| *id != from && (has_had_it(id) || duties.check_substitute(turn.lookup(step), id, task).is_ok());
    turn.directory()
        .members(role)
        .filter(|user| user.active)
        .map(|user| &user.id)
        .filter(is_eligible)
        .cloned()
        .collect()
}

fn look_up_again(turn: &mut Turn<'_>, step: StepIx, id: TaskId) {
    let task = &turn.instance[id];
    let was_staffed_by_rules = task.grant.is_none() && turn.instance[step].found().next().is_some();
    let people = match &task.origin {
        Origin::Flow if was_staffed_by_rules => apply_rules_again(turn, step),
        Origin::Delegated { from, role: Some(role), .. } => members_for(turn, step, task, role, from),
        Origin::Flow | Origin::Delegated { .. } | Origin::Admin | Origin::Added | Origin::Escalated => {
            let own_place = |id| task.stand_in(id).map_or(id, |stand_in| &stand_in.away);
            task.candidates
                .iter()
                .map(own_place)
                .filter(|id| turn.directory().active_user(id).is_some())
                .cloned()
                .collect()
        }
    };
    // With nobody who could claim it, it keeps the candidates that it has. They cannot act, so it shows as stuck.
    let (seated, seat) = (turn.instance.seated(&turn.instance[step]), turn.instance[id].seat);
    if people.iter().any(|person| seated.is_free_for(person, seat))
        && panel::require_within_limit(&turn.flow[step], people.len()).is_ok()
    {
        offer_to(turn, step, id, people);
    }
}

/// Records only the newcomers, or a large pool would be stored again with each change to the directory.
fn apply_rules_again(turn: &mut Turn<'_>, step: StepIx) -> Vec<UserId> {
    let Ok(panel) = Panel::to_ask(turn.lookup(step), &turn.flow[step], turn.human(step)) else { return Vec::new() };
    let known: HashSet<_> = turn.instance[step].found().cloned().collect();
    for mut record in panel.records {
        let Record::Found { people, qualified, .. } = &mut record else { continue };
        qualified.retain(|person| !known.contains(person));
        people.retain(|person| !known.contains(person));
        if !people.is_empty() {
            turn.record(Change::RuleApplied { step, record });
        }
    }
    panel.people
}

/// Makes these people the candidates, with a stand-in in the place of each who is away.
pub(super) fn offer_to(turn: &mut Turn<'_>, step: StepIx, id: TaskId, mut candidates: Vec<UserId>) {
    let (task, duties) = (&turn.instance[id], LazyCell::new(|| Duties::of(turn, step)));
    let mut in_pool: HashSet<_> = candidates.iter().cloned().collect();
    // Whoever has claimed it as a stand-in stays one, even after the absence.
    let holder = task.assignee.as_ref().and_then(|holder| task.stand_in(holder));
    let mut stand_ins: Vec<StandIn> = holder.cloned().into_iter().collect();
    for candidate in candidates.iter_mut().filter(|id| away::is_away(turn, id) && duties.check(id, task).is_ok()) {
        if let Some(holder) = holder.filter(|holder| holder.away == *candidate && !in_pool.contains(&holder.person)) {
            *candidate = holder.person.clone();
        } else if let Ok(stand_in) = away::stand_in(turn.lookup(step), &duties, task, candidate)
            && in_pool.insert(stand_in.person.clone())
        {
            *candidate = stand_in.person.clone();
            stand_ins.push(stand_in);
        }
    }
    let is_same = candidates == task.candidates
        && stand_ins.len() == task.stand_ins.len()
        && stand_ins.iter().all(|it| task.stand_ins.contains(it));
    if !is_same {
        turn.record(Change::PoolChanged { task: id, candidates, stand_ins });
    }
}
