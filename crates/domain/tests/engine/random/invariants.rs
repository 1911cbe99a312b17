//! What is always true. That a running request has someone who can act is shown by finishing it.

use std::collections::HashMap;

use huiqian_domain::{
    command::{Action, Command},
    engine::Decided,
    event::TaskType,
    flow::{Human, IfEmpty, IfInitiator, OnReject, Rule, Step, StepIx, StepKind},
    history::{self, Entry},
    ids::{FlowVersion, SeatId, TaskId, UserId},
    instance::{Cause, Formula, Instance, Part, Record, StepOutcome, Task, Verdict, Visit},
    refusal::Refusal,
    status::{InstanceStatus, TaskStatus},
};
use rust_decimal::Decimal;

use super::{forms, oracle::formulas::Group};
use crate::office::Office;

pub fn check_answer(office: &Office, command: &Command, result: &Result<Decided, Refusal>) {
    let timers = || office.instance.iter().flat_map(Instance::timers);
    let timer = timers().find(|(task, timer)| *task == command.task_id && Some(timer.timer_id) == command.timer_id);
    let Ok(decided) = result else {
        // Once a request has expired, its tasks' timers have nothing left to do.
        let has_expired = timers().any(|(task, timer)| task.is_none() && timer.at <= office.now);
        assert!(
            timer.is_none_or(|(task, timer)| timer.at > office.now || (task.is_some() && has_expired)),
            "a due timer was refused: {result:?}"
        );
        assert_eq!(office.consider(command).err().as_ref(), result.as_ref().err(), "a refusal changed something");
        return;
    };
    if let Some((_, timer)) = timer {
        assert!(
            timer.at <= office.now && decided.instance.timers().all(|(_, other)| other != timer),
            "{command:?}\n{timer:?} {:?}",
            decided.entry
        );
    }
    // The store answers a repeated ID. Under a new ID, the same decision must still not count twice.
    if matches!(command.action, Action::Submit | Action::Approve | Action::Reject | Action::Complete | Action::Return) {
        assert!(huiqian_domain::engine::decide(Some(&decided.instance), command, &office.facts()).is_err());
    }
}

/// `was_forced` says whether a JUMP with `force` has been accepted.
pub fn check_state(office: &Office, before: Option<&Instance>, was_forced: bool) {
    let instance = office.instance();
    for task in &instance.tasks {
        let is_frozen = task.status == TaskStatus::Suspended;
        assert!(!instance.status.is_final() || (!task.status.is_open() && task.timers().count() == 0), "{task:?}");
        assert_eq!(is_frozen, task.status.is_open() && instance.status.is_frozen(), "{task:?}");
    }
    if instance.status == InstanceStatus::Approved {
        assert_passed(office, &office.flow().root);
    }
    assert_separation_of_duties(office, before);
    assert_an_edit_voids_its_steps_approvals(office, before);
    assert_nobody_is_paid_twice(office, was_forced);
    assert_history_gives_state(office);
}

/// Says whether the path went on past these steps, rather than ending in a `finish`.
fn assert_passed(office: &Office, steps: &[StepIx]) -> bool {
    let was_done_by_an_admin =
        |action| office.history.iter().any(|entry| entry.action == action && entry.actor.as_str() == "zed");
    steps.iter().all(|&at| {
        let (step, visit) = (&office.flow()[at], &office.instance()[at]);
        let said = |formula, wanted: &str| {
            visit.records.iter().any(|record| matches!(record, Record::Evaluated { formula: f, result, .. } if *f == formula && result == wanted))
        };
        let is_justified = match (visit.outcome().unwrap(), &step.kind) {
            (StepOutcome::Passed, StepKind::Finish { approved }) => {
 assert!(approved);
 return false;
 }
            (StepOutcome::Passed | StepOutcome::Skipped | StepOutcome::NobodyFound, _) if step.per().is_some() && !at.is_group() => {
                let groups: Vec<_> = office.instance().groups_of(at).map(|(group, _)| group).collect();
                !groups.is_empty() && assert_passed(office, &groups)
            }
            (StepOutcome::Passed, StepKind::Approve(human) | StepKind::Work(human)) => is_earlier_work(office, step, visit) || has_the_votes(office.instance(), visit, human),
            (StepOutcome::Passed, StepKind::Choose(branches) | StepKind::Parallel(branches)) => {
                let is_choice = matches!(step.kind, StepKind::Choose(_));
                let mut passed_by = (0..branches.len()).filter(|branch| !visit.branches.contains(branch) && (!is_choice || *branch < visit.branches[0]));
                assert!(passed_by.all(|branch| said(Formula::When { branch }, "false")) || was_done_by_an_admin(Action::Jump));
                return visit.branches.iter().all(|branch| assert_passed(office, &branches[*branch].steps));
            }
            (StepOutcome::Passed, StepKind::Service(_) | StepKind::Compute(_)) => office.instance().tasks_of(visit).any(|task| task.says(Verdict::Done)),
            (StepOutcome::Passed, StepKind::Cc(_)) => true,
            (StepOutcome::Dissented, _) => step.human().unwrap().on_reject == OnReject::Continue,
            (StepOutcome::Skipped, _) => said(Formula::SkipWhen, "true"),
            (StepOutcome::NobodyFound, _) => step.human().unwrap().if_empty == IfEmpty::Skip && visit.found().count() == 0,
            (StepOutcome::Cancelled, _) => was_done_by_an_admin(Action::Cancel),
            (StepOutcome::JumpedOver, _) => was_done_by_an_admin(Action::Jump),
            (StepOutcome::Rejected | StepOutcome::Abandoned, _) => false,
        };
        assert!(is_justified, "approved past step {}: {visit:#?}\n{:#?}", step.id, office.instance().tasks);
        true
    })
}

/// Work that was finished under an earlier version stands, whatever this one's rule.
fn is_earlier_work(office: &Office, step: &Step, visit: &Visit) -> bool {
    let migrated_in = office.history.iter().rfind(|entry| entry.action == Action::Migrate).map(|entry| entry.version);
    let mut done = office.instance().tasks_of(visit).filter_map(Task::standing_decision);
    matches!(step.kind, StepKind::Work(_)) && done.any(|decision| Some(decision.entry) < migrated_in)
}

/// Counts afresh, without the engine's tally.
fn has_the_votes(instance: &Instance, visit: &Visit, human: &Human) -> bool {
    let says_yes = |seat| {
        let tasks: Vec<_> = instance.tasks_of(visit).filter(|task| task.seat == seat && task.counts()).collect();
        let yes = |task: &Task| task.says(Verdict::Approved) || task.says(Verdict::Done);
        let mut signers = tasks.iter().filter(|task| matches!(task.part, Part::Before | Part::After));
        tasks.iter().any(|task| task.part.holds_seat() && yes(task))
            && signers.all(|task| !task.was_cut_short() && !task.says(Verdict::Rejected))
    };
    let weight = |seat: &SeatId| {
        visit.terms_of(*seat).and_then(|terms| terms.weight.as_ref()).map_or(1, |it| it.parse().unwrap())
    };
    let yes: usize = visit.seats.iter().filter(|seat| says_yes(**seat)).map(weight).sum();
    let seats: usize = visit.seats.iter().map(weight).sum();
    let has_veto = |seat: &&SeatId| visit.terms_of(**seat).is_some_and(|terms| terms.has_veto);
    yes > 0
        && visit.seats.iter().filter(has_veto).all(|seat| says_yes(*seat))
        && match human.rule {
            Rule::All | Rule::InOrder | Rule::Pool => yes == seats,
            Rule::Any => true,
            Rule::AtLeast(needed) => yes >= needed,
            Rule::Percent(share) => Decimal::from(yes * 100) >= Decimal::from(seats) * share,
        }
}

fn assert_separation_of_duties(office: &Office, before: Option<&Instance>) {
    let instance = office.instance();
    for (step, visit) in &instance.visits {
        let mut seats = HashMap::<&UserId, _>::new();
        for (task, user) in instance.tasks_of(visit).filter_map(|task| Some((task, task.assignee.as_ref()?))) {
            let is_allowed = office.flow()[*step].human().unwrap().if_initiator == IfInitiator::Allow;
            assert!(*user != instance.initiator || is_allowed, "{task:?}");
            assert!(!task.is_live() || *seats.entry(user).or_insert(task.seat) == task.seat, "two seats: {task:?}");
        }
    }
    // Work that an edit calls back stays with whoever had it, even if they have left since.
    let is_called_back = |task: &Task| {
        let was_open = |old| before.and_then(|before| before.task(old)).is_some_and(|old| old.status.is_open());
        let is_same_work =
            |old: TaskId| instance[old].was_ended_as(Cause::FormEdited) && instance[old].assignee == task.assignee;
        task.kind == TaskType::Work && task.replaces.is_some_and(|old| was_open(old) && is_same_work(old))
    };
    for task in instance.tasks.iter().filter(|task| task.status.is_open() && !is_called_back(task)) {
        let had = before.and_then(|before| before.task(task.id)).map(|task| &task.assignee);
        if let Some(user) = task.assignee.as_ref().filter(|_| had != Some(&task.assignee)) {
            assert!(office.catalog.directory.active_user(user).is_some(), "{task:?}");
        }
    }
}

fn assert_an_edit_voids_its_steps_approvals(office: &Office, before: Option<&Instance>) {
    let instance = office.instance();
    let is_material = before.is_some_and(|before| before.material_revision != instance.material_revision);
    let step = office.history.last().unwrap().task.and_then(|task| instance[task].step).filter(|_| is_material);
    for task in step.and_then(|step| instance.visits.get(&step)).into_iter().flat_map(|visit| instance.tasks_of(visit))
    {
        let Some(yes) = task.decision.as_ref().filter(|_| task.counts() && task.says(Verdict::Approved)) else {
            continue;
        };
        // A field that was empty when they said yes may be filled in, and changed again. A step hides none that it edits.
        let was_empty = |field| instance.filled_in.get(field).is_some_and(|revision| *revision > yes.revision);
        // The oracle knows what a number was at the time of the yes, and what `visible_to` kept from its giver.
        let is_for_the_oracle = |field: &str| {
            let declared = &office.flow().form.fields[field];
            declared.minor_if_lowered || declared.visible_to.is_some()
        };
        let per = office.flow()[task.step.unwrap()].per();
        let group = per.zip(task.group.clone()).map(|(per, key)| Group { column: per.column.clone(), key });
        let sight = yes
            .by
            .as_ref()
            .and_then(|by| forms::sight(office, instance, by))
            .unwrap_or_default()
            .within(group.as_ref());
        let (old, new) = (sight.view(&before.unwrap().form.to_object()), sight.view(&instance.form.to_object()));
        let mut changed = old.keys().map(String::as_str).filter(|field| old.get(*field) != new.get(*field));
        let is_spared =
            changed.all(|field| office.flow().form.is_minor(field) || was_empty(field) || is_for_the_oracle(field));
        assert!(yes.revision >= instance.material_revision || is_spared, "{task:?}");
    }
}

fn assert_nobody_is_paid_twice(office: &Office, was_forced: bool) {
    let mut paid_in = HashMap::new();
    let was_ever_repeatable = |task: &&Task| {
        let versions =
            (1..office.instance().flow_version.0).map(|it| office.catalog.flow("t", FlowVersion(it)).unwrap());
        let mut steps = versions.filter_map(|flow| Some(&flow[flow.find(&office.flow()[task.step?].id)?]));
        steps.any(|step| matches!(&step.kind, StepKind::Service(service) if service.repeatable))
    };
    for task in office.instance().tasks.iter().filter(|task| {
        task.kind == TaskType::Service && task.is_irreversible(office.flow()) && !was_ever_repeatable(task)
    }) {
        let earlier: Option<&Task> = paid_in.insert(task.step, task);
        let is_retry = |earlier: &Task| earlier.visit == task.visit && earlier.was_ended_as(Cause::ServiceFailed);
        assert!(earlier.is_none_or(is_retry) || was_forced, "{earlier:?}\n{task:?}");
    }
}

fn assert_history_gives_state(office: &Office) {
    let instance = office.instance();
    let last = office.history.last().unwrap();
    assert_eq!(Entry::from_bytes(&last.to_bytes()).unwrap(), *last);
    assert_eq!(Instance::from_stored(&instance.state_bytes(), instance.form.clone()).unwrap(), *instance);
    let replay = history::replay(&office.catalog, &office.history).unwrap();
    assert_eq!(replay.instance, *instance);
    assert_eq!(replay.events, office.events);
}
