//! Steps that take over their former visit whole. Each function says whether the step has, and so need not begin.

use super::{Former, follow_timing, former};
use crate::{
    engine::{authority, dispatch, panel::Panel, staffing, turn::Turn, walk},
    event::TaskType,
    flow::{Human, Service, StepIx, StepKind},
    history::Change,
    ids::SeatId,
    instance::{Assignment, Entrance, Formula, Record, StepOutcome, Tally, Task, Verdict, VisitState, Vote},
};

/// A step that a return or a jump aimed at is still its target.
pub fn entrance(turn: &Turn<'_>, step: StepIx) -> Entrance {
    turn.formers.get(&step).map(|former| former.visit.entrance.clone()).unwrap_or_default()
}

/// An admin skipped it.
pub fn waiver(turn: &mut Turn<'_>, step: StepIx) -> bool {
    let Some(former) = former(turn, step).filter(|former| former.is_waived) else { return false };
    take_over(turn, step, &former);
    walk::leave(turn, step, former.visit.outcome().unwrap_or(StepOutcome::JumpedOver));
    true
}

/// What is done is done, whoever the new version would have asked to do it.
pub fn finished_work(turn: &mut Turn<'_>, step: StepIx, human: &Human) -> bool {
    let is_finished = |former: &Former| {
        let mut doers = turn.instance.tasks_of(&former.visit).filter(|task| task.counts()).filter_map(Task::decider);
        former.visit.outcome() == Some(StepOutcome::Passed)
            && former.has_same_values(turn, step)
            && turn.missing_field(human).is_none()
            && doers.all(|person| authority::check_apart(turn.lookup(step), person).is_ok())
    };
    let is_work = matches!(turn.flow[step].kind, StepKind::Work(_));
    let Some(former) = former(turn, step).filter(|former| is_work && is_finished(former)) else { return false };
    take_over(turn, step, &former);
    walk::leave(turn, step, StepOutcome::Passed);
    true
}

/// The step is as it was, and finds whom it found. So all that has happened in it holds, even an admin's decisions.
pub fn whole_visit(turn: &mut Turn<'_>, step: StepIx, human: &Human, panel: &Panel) -> bool {
    let holds = |former: &Former| {
        let (instance, visit) = (&turn.instance, &former.visit);
        let earlier = dispatch::earlier_approvals(turn, step, human);
        let is_good = |task: &Task| {
            task.standing_decision().filter(|_| task.counts()).is_none_or(|decision| {
                let repeated = instance.first_decider(task).filter(|_| decision.by.is_none());
                former.is_recent(decision) && repeated.is_none_or(|person| earlier.contains_key(person))
            })
        };
        // One that others ended has no open tasks, and could never be decided.
        let can_go_on = !visit.has_ended() || Tally::of(instance, visit).result(human.rule) != Vote::Undecided;
        !visit.seats.is_empty()
            && can_go_on
            && staffing::has_same_people(turn, step, visit, panel)
            && former.has_same_values(turn, step)
            && instance.tasks_of(visit).all(is_good)
    };
    let Some(former) = former(turn, step).filter(|former| former.is_unchanged && holds(former)) else { return false };
    let is_weighing = |record: &&Record| matches!(record, Record::Evaluated { formula: Formula::Weight, .. });
    for record in former.visit.records.iter().filter(is_weighing) {
        turn.record(Change::RuleApplied { step, record: record.clone() });
    }
    take_over(turn, step, &former);
    follow_timing(turn, step, &former);
    true
}

/// It has been called, on the same values, and any answer has what the new version wants of it.
pub fn service(turn: &mut Turn<'_>, step: StepIx, service: &Service) -> bool {
    let fits = |former: &Former| {
        let mut tasks = turn.instance.tasks_of(&former.visit);
        let declared = service.sets.names().filter_map(|name| {
            let value = former.assigned.iter().find_map(|values| values.get(name));
            Some((name.to_owned(), value.or_else(|| turn.instance.variable(name))?.clone()))
        });
        let answer = serde_json::Value::Object(declared.collect()).to_string();
        !former.visit.tasks.is_empty()
            && former.has_same_values(turn, step)
            && (!tasks.any(|task| task.says(Verdict::Done)) || service.sets.read(&answer).is_ok())
    };
    let Some(former) = former(turn, step).filter(|former| fits(former)) else { return false };
    take_over(turn, step, &former);
    follow_timing(turn, step, &former);
    if former.visit.state == VisitState::ServiceFailed {
        turn.record(Change::StepStateChanged { step, to: VisitState::ServiceFailed });
    }
    true
}

/// It reads the same form and variables. To work it out again at today's rates would change a past decision.
pub fn computation(turn: &mut Turn<'_>, step: StepIx) -> bool {
    let StepKind::Compute(set) = &turn.flow[step].kind else { return false };
    let still_holds = |record: &Record| {
        let Record::Evaluated { formula: Formula::Set { entry }, read, result } = record else { return true };
        let variables = read.names().filter_map(|name| Some((name.strip_prefix("variables.")?, read.get(name))));
        let mut from_outside = variables.filter(|(name, _)| set[..*entry].iter().all(|(own, _)| own != name));
        from_outside.all(|(name, then)| turn.instance.variable(name).filter(|it| !it.is_null()) == then)
            && turn.lookup(step).still_holds(&set[*entry].1, read, result)
    };
    let was_done = |former: &Former| {
        let mut tasks = turn.instance.tasks_of(&former.visit);
        tasks.any(|task| task.kind == TaskType::Compute) && former.visit.records.iter().all(still_holds)
    };
    let Some(former) = former(turn, step).filter(|former| former.is_unchanged && was_done(former)) else {
        return false;
    };
    let is_result = |record: &&Record| matches!(record, Record::Evaluated { formula: Formula::Set { .. }, .. });
    for record in former.visit.records.iter().filter(is_result) {
        turn.record(Change::RuleApplied { step, record: record.clone() });
    }
    take_over(turn, step, &former);
    true
}

fn take_over(turn: &mut Turn<'_>, step: StepIx, Former { visit, assigned, .. }: &Former) {
    let seats = if visit.seats.is_empty() { Default::default() } else { staffing::copy_seats(turn, step, visit) };
    // A service's task has no seat, and nor have those of a seat that was removed.
    let seat_of = |task: &Task| seats.get(&task.seat).copied().unwrap_or(SeatId(0));
    let tasks = turn.instance.tasks_of(visit).map(|task| (task.id, seat_of(task))).collect();
    turn.record(Change::TasksInherited { step, tasks, irreversible: visit.irreversible });
    for values in assigned {
        turn.record(Change::VariablesSet(Assignment { step: Some(step), values: values.clone() }));
    }
}
