//! Sending MIGRATE, and what is true right after it, by `docs/migrating.md`.

use std::{collections::BTreeMap, fmt, sync::Arc};

use huiqian_domain::{
    command::{Action, Command},
    engine::{self, Facts},
    event::{EventType, TaskType},
    flow::{Flow, StepKind},
    history::{Change, Entry},
    ids::{FlowVersion, Revision},
    instance::{Instance, StepOutcome, Task, Verdict},
    status::InstanceStatus,
};

use super::{Dice, request::Request, revisions};
use crate::office::{Office, command};

/// Publishes a revision of the version that the request is on, and mostly asks for that.
pub fn publish_and_ask(request: &mut Request, dice: &mut Dice) -> Command {
    let (own, next) = (request.office.instance().flow_version, request.sources.len() as i32 + 1);
    let source = revisions::revise(request.source(own), next, dice);
    request.log.note(format!("version {next}: {source}"));
    request.office.catalog.put_flow(FlowVersion(next), Arc::new(Flow::load(&source).unwrap()));
    request.sources.push(source);
    let version = if dice.one_in(10) { 1 + dice.below(next as usize) as i32 } else { next };
    Command { flow_version: Some(FlowVersion(version)), force: dice.one_in(2), ..command("zed", Action::Migrate) }
}

/// `is_calm` says that the directory and the table are as they were at submission.
pub fn check(request: &Request, command: &Command, before: &Instance, is_calm: bool) {
    let (office, after) = (&request.office, request.office.instance());
    assert!(after.flow_version > before.flow_version && Some(after.flow_version) == command.flow_version);
    let announced = office.events.iter().rfind(|event| event.kind == EventType::Migrated);
    assert_eq!(announced.map(|event| event.flow_version), command.flow_version);
    assert!(command.force || !after.status.is_final(), "it was ended without `force`");
    if after.status.is_final() {
        return;
    }
    let is_paused =
        |it: &Instance| it.status == InstanceStatus::Suspended && !it.visits.values().any(|it| it.is_short());
    assert_eq!(is_paused(before), is_paused(after), "an admin's suspension stays, and no other outlasts its cause");
    assert!(before.resubmit_task().is_none() || before.tasks.len() == after.tasks.len(), "it left its initiator");

    let old = office.catalog.flow("t", before.flow_version).unwrap();
    for (name, value) in before.form.to_object() {
        let is_computed = old.form.fields[&name].rules.computed.is_some();
        assert!(is_computed || after.form.get(&name) == Some(&value), "`{name}` was typed, and has changed");
    }
    assert_only_those_asked_see_more(office, before, old);
    assert_nothing_is_done_again(office, before, old);
    assert_a_second_time_changes_nothing(request, command);
    let is_same = request.source(before.flow_version) == request.source(after.flow_version);
    if is_same && is_calm && !may_go_otherwise(request, before) {
        assert_eq!(outlook(before), outlook(after), "a migration to the same flow changed something");
    }
}

/// The oracle holds irreversible steps to this on any values. Here are the `repeatable` ones too.
fn assert_nothing_is_done_again(office: &Office, before: &Instance, old: &Flow) {
    let (after, next) = (office.instance(), office.flow());
    if after.form_revision > Revision(1) || !before.assignments.is_empty() || !after.acted.is_empty() {
        return;
    }
    for task in &after.tasks[before.tasks.len()..] {
        let Some(step) = task.step.map(|step| &next[step]) else { continue };
        let Some(then) = old.find(&step.id).filter(|it| old[*it].per() == step.per()) else { continue };
        let was_done = |earlier: &Task| match &step.kind {
            StepKind::Service(service) => earlier.was_offered && earlier.is_live() && service.sets.fields.is_empty(),
            _ => task.kind == TaskType::Work && before[then].outcome() == Some(StepOutcome::Passed),
        };
        let mut earlier = before.tasks_in(then).filter(|it| it.kind == task.kind && it.group == task.group);
        assert!(!earlier.any(was_done), "it is done again: {task:?}");
    }
}

/// Whatever the directory was before, the request has just been taken through this flow on this one.
fn assert_a_second_time_changes_nothing(request: &Request, command: &Command) {
    let (office, version) = (&request.office, FlowVersion(i32::MAX));
    if may_go_otherwise(request, office.instance()) {
        return;
    }
    let mut catalog = office.catalog.clone();
    catalog.put_flow(version, Arc::new(Flow::load(request.source(office.instance().flow_version)).unwrap()));
    let again = Command { flow_version: Some(version), ..command.clone() };
    let again = engine::decide(Some(office.instance()), &again, &Facts::new(&catalog, office.now)).unwrap();
    assert_eq!(outlook(office.instance()), outlook(&again.instance), "a second migration changed something");
}

fn assert_only_those_asked_see_more(office: &Office, before: &Instance, old: &Flow) {
    let (after, next, facts) = (office.instance(), office.flow(), office.facts());
    for person in office.catalog.directory.users() {
        let is_asked = has(office.history.last().unwrap(), |change| match change {
            Change::TaskMade(task) => after[task.id].involves(&person.id),
            Change::TasksInherited { tasks, .. } => tasks.iter().any(|(task, _)| after[*task].involves(&person.id)),
            Change::Copied(copied) => copied.people.contains(&person.id),
            _ => false,
        });
        let sees = |instance: &Instance, name: &str| {
            let shown = engine::access(instance, person, &facts)?.shown(name, before.form.get(name)?.clone());
            shown.filter(|value| value.as_array().is_none_or(|rows| !rows.is_empty()))
        };
        // `visible_to` is about people, and each version's holds for everyone.
        let has_new_readers = old.form.restricted().ne(next.form.restricted());
        for name in ["amount", "extra", "payee", "lines"].into_iter().filter(|_| !is_asked && !has_new_readers) {
            assert!(sees(before, name).is_some() || sees(after, name).is_none(), "{} now sees {name}", person.id);
        }
    }
}

/// Whether the manual lets the same flow take another course the second time.
fn may_go_otherwise(request: &Request, before: &Instance) -> bool {
    let (flow, source) = (request.office.flow(), request.source(before.flow_version));
    let open = || before.visits.iter().filter(|(_, visit)| !visit.has_ended()).map(|(step, _)| *step);
    let is_behind_a_waiting_step =
        before.visits.keys().any(|step| open().any(|it| flow.is_upstream(it.whole(), *step)));
    let has_jumped_into_a_block = request.office.history.iter().any(|entry| {
        entry.action == Action::Jump && entry.changes.iter().any(|change| matches!(change, Change::BranchTaken { .. }))
    });
    // Rules read these as they are now, and not as they were when their steps began.
    let setters = || before.assignments.iter().map(|it| it.step);
    let has_later_variables = setters().any(|setter| {
        setter.is_none_or(|setter| {
            flow.forks_above(setter).any(|it| matches!(flow[it.block].kind, StepKind::Parallel(_)))
        })
    });
    let has_skipped_groups =
        before.visits.iter().any(|(step, it)| it.was_waived() && before.groups_of(*step).count() > 0);
    is_behind_a_waiting_step
        || has_skipped_groups
        || has_jumped_into_a_block
        || has_later_variables
        || !before.acted.is_empty()
        || (before.returned.is_some() && source.contains("returned.by"))
}

/// The status, and each task that is open or decided, with its people and its timers.
fn outlook(instance: &Instance) -> impl fmt::Debug + PartialEq {
    let tasks = instance.visits.values().flat_map(|visit| instance.tasks_of(visit)).filter(|task| task.is_live());
    let tasks: Vec<_> =
        tasks.map(|it| (it.id, it.status, it.assignee.clone(), it.candidates.clone(), it.clock)).collect();
    (instance.status, instance.expiry, instance.variables().to_object(), instance.form.to_object(), tasks)
}

/// How often each thing that a migration can do was seen.
#[derive(Default)]
pub struct Effects(BTreeMap<&'static str, usize>);

impl Effects {
    /// For any accepted command.
    pub fn note(&mut self, office: &Office, before: &Instance) {
        let (after, entry) = (office.instance(), office.history.last().unwrap());
        let inherits = |test: &dyn Fn(&Task) -> bool| {
            has(
                entry,
                |it| matches!(it, Change::TasksInherited { tasks, .. } if tasks.iter().any(|it| test(&after[it.0]))),
            )
        };
        let is_shelved = |task| before.kept.values().any(|visit| visit.basis.is_some() && visit.tasks.contains(&task));
        let is_from_the_shelf = |change: &Change| matches!(change, Change::TaskDecided { decision, .. } if decision.carried_from.is_some_and(is_shelved));
        let moved = entry.action == Action::Migrate;
        let effects = [
            ("accepted", moved),
            ("for a second time", moved && before.flow_version > FlowVersion(1)),
            ("while suspended", moved && before.status == InstanceStatus::Suspended),
            ("while failed", moved && before.status == InstanceStatus::Failed),
            ("while returned", moved && before.resubmit_task().is_some()),
            ("ended by force", moved && after.status.is_final()),
            ("dropped a step", after.dropped.len() > before.dropped.len()),
            ("inherited a yes", inherits(&|task| task.says(Verdict::Approved))),
            ("inherited an open task", inherits(&|task| task.status.is_open())),
            ("inherited something irreversible", inherits(&|task| task.is_irreversible(office.flow()))),
            (
                "shelved a yes",
                has(entry, |it| matches!(it, Change::VisitShelved { visit, .. } if !visit.seats.is_empty())),
            ),
            ("restored a yes", has(entry, is_from_the_shelf)),
        ];
        for (effect, was_seen) in effects {
            *self.0.entry(effect).or_default() += usize::from(was_seen);
        }
    }

    pub fn assert_all_were_seen(&self) {
        println!("migrations: {:#?}", self.0);
        assert!(self.0.values().all(|count| *count > 0), "some effect of a migration was never seen");
    }
}

fn has(entry: &Entry, test: impl Fn(&Change) -> bool) -> bool {
    entry.changes.iter().any(test)
}
