//! Moving through the tree of steps.
//!
//! There are no tokens. Each walk starts at the top and reads where it is from the visits, so a block ends when its
//! branches have, however they came to: there is no count at a join for a return or a jump to get wrong.

use super::{actions, clock, dispatch, formulas, groups, migration, staffing, turn::Turn};
use crate::{
    event::TaskType,
    flow::{Branch, Human, OnReject, StepIx, StepKind},
    history::Change,
    instance::{Cause, Entrance, Formula, Origin, StepOutcome, Task, Verdict, VisitState, Vote},
    limits,
    refusal::{Refusal, require},
    status::{InstanceStatus, TaskStatus},
};

#[derive(Clone, Copy, PartialEq)]
enum Progress {
    Done,
    Waiting,
    /// The instance has ended, gone back to its initiator or passed its limit of tasks, so no other branch may move.
    Halted,
}

/// What lies behind a step.
#[derive(Clone, Copy, PartialEq)]
enum Way {
    Clear,
    /// An earlier step is still open, as when an edit has voided its approvals. Steps that have begun count the
    /// answers that they get, but none begins and nobody new is asked.
    Held,
}

pub(super) fn advance(turn: &mut Turn<'_>) {
    if turn.instance.status == InstanceStatus::Running {
        from_the_top(turn);
    }
    call_services(turn);
}

pub(super) fn from_the_top(turn: &mut Turn<'_>) {
    if turn.instance.resubmit_task().is_none() && run_steps(turn, &turn.flow.root, Way::Clear) == Progress::Done {
        end_instance(turn, InstanceStatus::Approved);
    }
}

fn run_steps(turn: &mut Turn<'_>, steps: &[StepIx], mut way: Way) -> Progress {
    let mut progress = Progress::Done;
    for &step in steps {
        if turn.instance.tasks.len() > limits::TASKS {
            return Progress::Halted;
        }
        if !turn.instance.visits.contains_key(&step) {
            if way == Way::Held {
                return Progress::Waiting;
            }
            enter(turn, step, migration::entrance(turn, step));
        }
        let own = match turn.instance[step].state {
            VisitState::Ended(_) => Progress::Done,
            VisitState::Running => run_step(turn, step, way),
            VisitState::Short(_) | VisitState::Failed(_) | VisitState::ServiceFailed => Progress::Waiting,
        };
        match own {
            Progress::Done => {}
            Progress::Waiting => (progress, way) = (Progress::Waiting, Way::Held),
            Progress::Halted => return Progress::Halted,
        }
    }
    progress
}

fn run_step(turn: &mut Turn<'_>, step: StepIx, way: Way) -> Progress {
    let progress = match &turn.flow[step].kind {
        StepKind::Approve(human) | StepKind::Work(human) => {
            // A task that someone has just handed on has its deadline running, so it does not wait.
            let is_handed_on =
                |task: &Task| task.origin != Origin::Flow && task.replaces.is_none() && task.kind != TaskType::Work;
            let may_go = |task: &Task| way == Way::Clear || is_handed_on(task);
            let settle = if human.per.is_some() { groups::settle } else { dispatch::settle };
            match settle(turn, step, human, may_go) {
                Vote::Yes => Progress::Done,
                Vote::Undecided => Progress::Waiting,
                Vote::No => return reject(turn, step, human),
            }
        }
        StepKind::Service(_) if turn.select(step, |task| task.says(Verdict::Done)).is_empty() => Progress::Waiting,
        StepKind::Service(_) | StepKind::Compute(_) | StepKind::Cc(_) => Progress::Done,
        StepKind::Choose(branches) | StepKind::Parallel(branches) => run_branches(turn, step, branches, way),
        StepKind::Finish { .. } if way == Way::Held => Progress::Waiting,
        StepKind::Finish { approved } => {
            leave(turn, step, StepOutcome::Passed);
            end_instance(turn, if *approved { InstanceStatus::Approved } else { InstanceStatus::Rejected });
            Progress::Halted
        }
    };
    if progress == Progress::Done {
        leave(turn, step, StepOutcome::Passed);
    }
    progress
}

fn run_branches(turn: &mut Turn<'_>, block: StepIx, branches: &[Branch], way: Way) -> Progress {
    let mut progress = Progress::Done;
    for branch in turn.instance[block].branches.clone() {
        match run_steps(turn, &branches[branch].steps, way) {
            Progress::Done => {}
            Progress::Waiting => progress = Progress::Waiting,
            Progress::Halted => return Progress::Halted,
        }
    }
    progress
}

/// Whether a step has begun, but one before it is being asked again.
pub(super) fn is_held(turn: &Turn<'_>, step: StepIx) -> bool {
    turn.instance
        .visits
        .range(..step)
        .any(|(earlier, visit)| !visit.has_ended() && turn.flow.is_upstream(*earlier, step))
}

fn reject(turn: &mut Turn<'_>, step: StepIx, human: &Human) -> Progress {
    if human.on_reject == OnReject::Continue {
        leave(turn, step, StepOutcome::Dissented);
        return Progress::Done;
    }
    leave(turn, step, StepOutcome::Rejected);
    migration::release(turn);
    let went_back = human.on_reject == OnReject::Return && actions::go_back(turn, None, false).is_ok();
    if !went_back {
        end_instance(turn, InstanceStatus::Rejected);
    }
    Progress::Halted
}

/// Starts a visit. If the step cannot begin, the visit has failed: an error never picks a branch or skips a step.
pub(super) fn enter(turn: &mut Turn<'_>, step: StepIx, entrance: Entrance) {
    turn.record(Change::StepEntered { step, entrance });
    if let Err(failure) = require_room(turn).and_then(|()| begin(turn, step)) {
        turn.record(Change::StepStateChanged { step, to: VisitState::Failed(failure) });
    }
}

/// One command can add only so much, but without this a long request could add that much at each step.
pub(super) fn require_room(turn: &Turn<'_>) -> Result<(), Refusal> {
    let limit = limits::INSTANCE_BYTES;
    require!(
        turn.instance.size() <= limit,
        LimitExceeded,
        "The request's candidates, copies and decision records would pass the limit of {limit} bytes."
    );
    Ok(())
}

fn begin(turn: &mut Turn<'_>, step: StepIx) -> Result<(), Refusal> {
    if !turn.flow[step].is_for(turn.instance.link_kind()) {
        leave(turn, step, StepOutcome::Skipped);
        return Ok(());
    }
    if migration::waiver(turn, step) {
        return Ok(());
    }
    if let Some((human, per)) = turn.flow[step].human().zip(turn.flow[step].per()) {
        return groups::begin(turn, step, human, per);
    }
    if !turn.instance[step].entrance.targeted && formulas::test(turn, step, Formula::SkipWhen)? == Some(true) {
        leave(turn, step, StepOutcome::Skipped);
        return Ok(());
    }
    match &turn.flow[step].kind {
        StepKind::Approve(human) | StepKind::Work(human) => staffing::staff(turn, step, human)?,
        StepKind::Service(service) => {
            clock::read_deadline(turn, step)?;
            if !migration::service(turn, step, service) {
                make_service_task(turn, step);
            }
        }
        StepKind::Compute(_) if migration::computation(turn, step) => {}
        StepKind::Compute(set) => {
            formulas::compute(turn, step, set)?;
            let task = turn.make_task(Some(step), Task::draft(TaskType::Compute, None));
            turn.record(Change::TaskDecided { task, decision: turn.decision(Verdict::Done, None) });
        }
        StepKind::Cc(to) => staffing::copy(turn, step, to)?,
        StepKind::Choose(_) | StepKind::Parallel(_) => take_branches(turn, step, None)?,
        StepKind::Finish { .. } => {}
    }
    Ok(())
}

/// A `forced` branch is taken whatever its condition.
pub(super) fn take_branches(turn: &mut Turn<'_>, block: StepIx, forced: Option<usize>) -> Result<(), Refusal> {
    let takes_one = matches!(turn.flow[block].kind, StepKind::Choose(_));
    let mut taken = Vec::from_iter(forced);
    for branch in (0..turn.flow[block].branches().len()).filter(|branch| Some(*branch) != forced) {
        if takes_one && !taken.is_empty() {
            break;
        }
        if formulas::test(turn, block, Formula::When { branch })? != Some(false) {
            taken.push(branch);
        }
    }
    for branch in taken {
        turn.record(Change::BranchTaken { step: block, branch });
    }
    Ok(())
}

pub(super) fn make_service_task(turn: &mut Turn<'_>, step: StepIx) {
    turn.make_task(Some(step), Task::draft(TaskType::Service, None));
}

/// Comes after the walk, so that no payment is ordered by a command that goes on to end or freeze the instance.
fn call_services(turn: &mut Turn<'_>) {
    if turn.instance.status != InstanceStatus::Running || turn.instance.stall().is_some() {
        return;
    }
    let waiting =
        turn.instance.tasks.iter().filter(|task| task.kind == TaskType::Service && task.status == TaskStatus::Created);
    let waiting = waiting.filter(|task| task.step.is_some_and(|step| !is_held(turn, step)));
    for task in waiting.map(|task| task.id).collect::<Vec<_>>() {
        clock::start(turn, task);
        turn.move_task(task, TaskStatus::Pending);
    }
}

pub(super) fn leave(turn: &mut Turn<'_>, step: StepIx, outcome: StepOutcome) {
    if turn.flow[step].per().is_some() {
        for group in turn.groups_where(step, |visit| !visit.has_ended()) {
            leave(turn, group, if outcome == StepOutcome::JumpedOver { outcome } else { StepOutcome::Abandoned });
        }
    }
    turn.cancel(step, Cause::StepEnded, |_| true);
    turn.record(Change::StepLeft { step, outcome });
}

pub(super) fn end_instance(turn: &mut Turn<'_>, status: InstanceStatus) {
    migration::release_to_end(turn);
    let decided = matches!(status, InstanceStatus::Approved | InstanceStatus::Rejected);
    turn.end_tasks(
        turn.open_tasks(),
        if decided { TaskStatus::Cancelled } else { TaskStatus::Withdrawn },
        Cause::InstanceEnded,
    );

    let outcome = if status == InstanceStatus::Approved { StepOutcome::Passed } else { StepOutcome::Abandoned };
    for step in turn.steps_where(|visit| !visit.has_ended()).into_iter().rev() {
        turn.record(Change::StepLeft { step, outcome });
    }
    if turn.instance.expiry.is_some() {
        turn.record(Change::ExpirySet(None));
    }
    turn.record(Change::StatusChanged(status));
}

pub(super) fn require_no_failure(turn: &Turn<'_>) -> Result<(), Refusal> {
    for visit in turn.instance.visits.values() {
        if let VisitState::Failed(failure) = &visit.state {
            return Err(failure.clone());
        }
    }
    Ok(())
}
