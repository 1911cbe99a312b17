//! ADMIN_RESUME and ADMIN_RETRY.

use std::collections::HashSet;

use crate::{
    command::Command,
    engine::{
        duties::Duties,
        edit, freeze,
        panel::{self, Panel},
        staffing, terms,
        turn::Turn,
        undo::{self, UndoKind},
        walk,
    },
    flow::StepIx,
    history::Change,
    ids::UserId,
    instance::{Origin, Visit, VisitState},
    refusal::{Code, Refusal, require},
};

pub fn resume(turn: &mut Turn<'_>, command: &Command) -> Result<(), Refusal> {
    let first_short = turn.instance.visits.iter().find_map(|(step, visit)| {
        let VisitState::Short(waiting) = &visit.state else { return None };
        Some((*step, waiting.clone()))
    });
    let wrong_users = |message: String| Err(Code::InvalidCommand.because(message).at("users"));
    match (first_short, command.users.as_slice()) {
        (None, []) => {}
        (None, _) => return wrong_users("No step lacks people, so ADMIN_RESUME takes no `users`.".into()),
        (Some((step, _)), []) if finds_enough(turn, step) => look_again(turn)?,
        (Some((step, _)), []) => {
            let step = &turn.flow[step].id;
            return wrong_users(format!(
                "Step `{step}` still finds too few people. Name some in `users`, or correct the directory first."
            ));
        }
        (Some((step, waiting)), users) => fill(turn, step, waiting, users).map_err(|refusal| refusal.at("users"))?,
    }
    if !turn.instance.visits.values().any(Visit::is_short) {
        freeze::thaw(turn);
    }
    Ok(())
}

fn finds_enough(turn: &Turn<'_>, step: StepIx) -> bool {
    Panel::to_ask(turn.lookup(step), &turn.flow[step], turn.human(step)).is_ok_and(|panel| !panel.is_short)
}

/// The directory or a table has been corrected since.
fn look_again(turn: &mut Turn<'_>) -> Result<(), Refusal> {
    for step in turn.steps_where(Visit::is_short) {
        if finds_enough(turn, step) {
            staffing::start_afresh(turn, step, turn.instance[step].entrance.clone());
        }
    }
    walk::require_no_failure(turn)
}

fn fill(turn: &mut Turn<'_>, step: StepIx, mut people: Vec<UserId>, named: &[UserId]) -> Result<(), Refusal> {
    let duties = Duties::of(turn, step);
    people.retain(|user| duties.check_person(user).is_ok());
    let mut seen: HashSet<_> = people.iter().cloned().collect();
    for user in named {
        duties.check_nominee(user)?;
        require!(
            seen.insert(user.clone()),
            SeparationOfDuties,
            "`{user}` is in step `{}` already.",
            turn.flow[step].id;
            cause = "other_seat", person = user
        );
    }
    people.extend_from_slice(named);
    panel::require_within_limit(&turn.flow[step], people.len())?;

    if panel::is_enough(turn.lookup(step), turn.human(step), &people)? {
        let found: HashSet<_> = turn.instance[step].found().cloned().collect();
        let with_origin = |user| if found.contains(&user) { (user, Origin::Flow) } else { (user, Origin::Admin) };
        turn.record(Change::StepStateChanged { step, to: VisitState::Running });
        staffing::seat(turn, step, people.into_iter().map(with_origin).collect())?;
        let visit = &turn.instance[step];
        for task in turn.instance.tasks_of(visit) {
            let mut newcomers = task.assignee.iter().chain(&task.candidates).filter(|user| !found.contains(*user));
            newcomers.try_for_each(|user| terms::check(turn.lookup(step), visit, task, user))?;
        }
    } else {
        turn.record(Change::StepStateChanged { step, to: VisitState::Short(people) });
    }
    Ok(())
}

pub fn retry(turn: &mut Turn<'_>, command: &Command) -> Result<(), Refusal> {
    // A step that could not begin has applied nothing, so what it had read so far must not hold up the edit.
    let unbegun = turn.steps_where(|visit| matches!(visit.state, VisitState::Failed(_)));
    let unbegun: Vec<_> = unbegun.into_iter().map(|step| (step, turn.instance[step].entrance.clone())).collect();
    for (step, _) in &unbegun {
        undo::undo_step(turn, *step, UndoKind::Return, false);
    }
    edit::edit_any_field(turn, command)?;
    edit::pass_variables(turn, command)?;
    freeze::thaw(turn);

    for step in turn.steps_where(Visit::has_failed) {
        turn.record(Change::StepStateChanged { step, to: VisitState::Running });
        walk::make_service_task(turn, step);
    }
    for (step, entrance) in unbegun {
        walk::enter(turn, step, entrance);
    }
    Ok(())
}
