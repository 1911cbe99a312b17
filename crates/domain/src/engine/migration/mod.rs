//! MIGRATE: moving a running request to a later version of its flow.
//!
//! Nothing maps a place in one flow to a place in the other. The request's visits are put aside (`plan`), and the
//! ordinary walk takes the new version from its start. As each step begins, it inherits what is still good from the
//! former step of the same ID: a whole visit if nothing about it has changed (`visits`), or else single seats (`seats`).
//! What the walk does not reach is ended, and its yeses are shelved until the flow comes by (`leftovers`).
//!
//! So no step is passed that the new version's own rules would not pass.

mod leftovers;
mod objections;
mod plan;
mod seats;
mod visits;

use std::{collections::BTreeMap, rc::Rc};

pub(super) use leftovers::release;
use objections::Objections;
use plan::Plan;
pub(super) use seats::Inheritance;
use sha2::{Digest as _, Sha256};
pub(super) use visits::{computation, entrance, finished_work, service, waiver, whole_visit};

use super::{Decided, actions, clock, expiry, filling, freeze, linking, turn::Turn, voiding, walk};
use crate::{
    command::{Action, Command},
    fields::Fields,
    flow::{Flow, StepIx},
    history::Change,
    ids::FlowVersion,
    instance::{Basis, Clock, Decision, Digest, Instance, Task, Visit},
    refusal::{Code, Refusal, require},
    status::InstanceStatus,
};

/// A visit under an earlier version.
pub(super) struct Former {
    visit: Visit,
    basis: Basis,
    /// Whether its step asks or computes as it did.
    is_unchanged: bool,
    has_same_timing: bool,
    /// Whether an admin skipped it, and that still holds.
    is_waived: bool,
    /// What it set, less what an admin has overridden.
    assigned: Vec<Fields>,
}

/// By their places in the new version.
pub(super) type Formers = BTreeMap<StepIx, Rc<Former>>;

pub(super) fn migrate(turn: &mut Turn<'_>, command: &Command) -> Result<(), Refusal> {
    let (version, next) = target(turn, command)?;
    linking::require_allowed_by(next, &turn.instance)?;
    // Approvals that 0.1 let stand after an edit must not be inherited.
    voiding::void_outdated(turn)?;
    let (old, status) = (turn.flow, turn.instance.status);
    let is_paused = status == InstanceStatus::Suspended && turn.instance.obstacle().is_none();

    let objections = Objections::find(turn);
    let refit = filling::refit(turn, next)?;
    let plan = Plan::new(turn, next, &refit)?;
    let done = plan.carry_out(turn, version, refit);
    if done.is_empty() && old.expires != next.expires {
        expiry::start_anew(turn)?;
    } else if turn.instance.expiry.is_some() && turn.has_edited() {
        expiry::follow_form(turn)?;
    }
    walk::from_the_top(turn);
    release(turn);
    done.iter().try_for_each(|deed| deed.require_inherited(turn))?;
    objections.require_kept(turn)?;
    // Whatever fills the vacancy would end the admin's suspension with it.
    require!(
        !is_paused || turn.instance.obstacle() != Some(InstanceStatus::Suspended),
        WrongInstanceStatus,
        "An admin has suspended the request, and a step of that version finds too few people. Resume it first."
    );

    if turn.instance.status.is_frozen() && !is_paused && turn.instance.obstacle() != Some(status) {
        freeze::thaw(turn);
    }
    Ok(())
}

fn target<'a>(turn: &Turn<'a>, command: &Command) -> Result<(FlowVersion, &'a Flow), Refusal> {
    let Instance { flow: key, flow_version: own, .. } = &turn.instance;
    let is_later = |version: FlowVersion| version > *own;
    let has_later = turn.catalog.latest(key).is_some_and(|(latest, _)| is_later(latest));
    if !has_later || command.flow_version.is_some_and(|version| !is_later(version)) {
        let message = format!("The request is on version {own} of `{key}`, and can only move to a later one.");
        return Err(Code::InvalidTarget.because(message).at("flow_version").with("cause", "not_later"));
    }
    require!(
        command.flow.as_ref().is_none_or(|flow| flow == key),
        InvalidCommand,
        "A request of `{key}` cannot move to another flow."
    );
    let version = command.flow_version.ok_or_else(|| actions::needs(command, "flow_version", "a `flow_version`"))?;
    actions::find_flow(turn.catalog, key, Some(version))
}

/// For a request that is about to end. Subscribers rely on it that only a running one is ever decided.
pub(super) fn release_to_end(turn: &mut Turn<'_>) {
    release(turn);
    if turn.entry.action == Action::Migrate && turn.instance.status.is_frozen() {
        turn.record(Change::StatusChanged(InstanceStatus::Running));
    }
}

/// An admin who tidies up versions does not mean to approve or reject anything.
pub(super) fn require_force(command: &Command, decided: &Decided) -> Result<(), Refusal> {
    let status = decided.instance.status;
    require!(
        command.action != Action::Migrate || command.force || !status.is_final(),
        ForceRequired,
        "Under that version the request would be {status} at once. Use `force` to make it so.";
        cause = "would_end", status = status
    );
    Ok(())
}

/// What a step or a group that has just been entered can inherit: in the migration itself, or later from the shelf.
fn former(turn: &Turn<'_>, step: StepIx) -> Option<Rc<Former>> {
    let shelved = || Former::shelved(turn.instance.kept.get(&step)?).map(Rc::new);
    turn.formers.get(&step).cloned().or_else(shelved).filter(|it| it.visit.group == turn.instance[step].group)
}

impl Former {
    fn shelved(visit: &Visit) -> Option<Self> {
        Some(Self {
            basis: *visit.basis.clone()?,
            is_unchanged: false,
            has_same_timing: false,
            is_waived: visit.was_waived(),
            assigned: Vec::new(),
            visit: visit.clone(),
        })
    }

    /// Whether the form and the variables are as its people, or its service, had them. New ones make no difference, just
    /// as filling in a field voids nothing.
    fn has_same_values(&self, turn: &Turn<'_>, step: StepIx) -> bool {
        let Basis { good_from, good_until, variables } = &self.basis;
        if good_from.is_none() || turn.instance.material_revision > *good_until {
            return false;
        }
        let now = variables_before(turn.flow, &turn.instance, step);
        variables.iter().all(|(name, then)| now.get(name.as_str()).is_none_or(|now| now == then))
    }

    fn is_recent(&self, yes: &Decision) -> bool {
        self.basis.good_from.is_some_and(|revision| yes.revision >= revision)
    }
}

/// A digest of each that an admin, or a step upstream of this one, has set.
fn variables_before<'i>(flow: &Flow, instance: &'i Instance, step: StepIx) -> BTreeMap<&'i str, Digest> {
    let upstream = instance.assignments.iter().filter(|it| it.step.is_none_or(|setter| flow.is_upstream(setter, step)));
    let values = upstream.flat_map(|it| it.values.names().filter_map(|name| Some((name, it.values.get(name)?))));
    values.map(|(name, value)| (name, Sha256::digest(value.to_string()).into())).collect()
}

/// Starts the clocks of inherited tasks anew, unless they mean what they did. A timeout that the new version has dropped
/// must not go on to approve.
fn follow_timing(turn: &mut Turn<'_>, step: StepIx, former: &Former) {
    if former.has_same_timing && former.has_same_values(turn, step) {
        return;
    }
    // A task that went to a stand-in during a suspension has its clock before it is dispatched.
    let has_clock = |task: &Task| task.thawed_status().is_dispatched() || task.clock != Clock::default();
    for task in turn.select(step, |task| task.counts() && task.status.is_open() && has_clock(task)) {
        let before = turn.instance[task].clock;
        clock::start(turn, task);
        if turn.instance[task].clock != before && turn.instance[task].thawed_status().is_dispatched() {
            turn.record(Change::TaskReminded(task));
        }
    }
}
