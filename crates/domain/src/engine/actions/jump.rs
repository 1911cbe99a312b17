//! JUMP.

use super::{find_target, go_back, needs};
use crate::{
    command::Command,
    engine::{
        edit,
        turn::Turn,
        undo::{self, Undo, UndoKind},
        walk,
    },
    flow::{Fork, StepIx, StepKind},
    history::Change,
    instance::{Cause, Entrance, StepOutcome, Visit},
    refusal::{Code, Refusal, require},
    status::TaskStatus,
};

pub fn jump(turn: &mut Turn<'_>, command: &Command) -> Result<(), Refusal> {
    let id = command.target_step.as_ref().ok_or_else(|| needs(command, "target_step", "a `target_step`"))?;
    let target = find_target(turn, id)?;
    let mut path: Vec<_> = target.iter().flat_map(|step| turn.flow.forks_above(*step)).collect();
    path.reverse();
    let replaced = path.iter().find(|fork| went_elsewhere(turn, **fork)).map(|fork| fork.block);
    let undo = Undo::from(replaced.or(target));
    // A payment in the branch that is left will not be made again, unless a later return is let back past it.
    let is_left_behind = |step: &StepIx| target.is_some_and(|target| turn.flow.block_dividing(*step, target).is_some());
    let leaves_payment =
        undo.irreversible_steps(turn.flow, &turn.instance).any(|step| Some(step) == replaced || is_left_behind(&step));
    if !command.force {
        require_nothing_lost(turn, target, undo)?;
    }
    let finished_blocks: Vec<_> = path
        .iter()
        .filter(|fork| turn.instance.visits.get(&fork.block).is_some_and(Visit::has_ended))
        .copied()
        .collect();

    let from = turn.steps_where(|visit| !visit.has_ended() && visit.branches.is_empty() && visit.group.is_none());
    turn.record(Change::Jumped { from, to: target });
    turn.end_tasks(turn.instance.resubmit_task().map(|task| task.id), TaskStatus::Cancelled, Cause::Undone);
    undo.apply(turn, UndoKind::Return);
    let Some(target) = target else {
        go_back::require_active_initiator(&turn.instance, turn.directory())?;
        go_back::ask_initiator(turn);
        return edit::pass_variables(turn, command);
    };
    edit::pass_variables(turn, command)?;

    for fork in finished_blocks {
        resume_other_branches(turn, fork);
    }
    for fork in path {
        pass_over_those_before(turn, fork.block);
        open_branch(turn, fork, leaves_payment && Some(fork.block) == replaced)?;
    }
    pass_over_those_before(turn, target);
    walk::enter(turn, target, Entrance { targeted: true, ..Entrance::default() });
    Ok(())
}

/// Whether a block was skipped, or chose another branch, so that its visit must make way for a new one.
fn went_elsewhere(turn: &Turn<'_>, fork: Fork) -> bool {
    let is_choice = matches!(turn.flow[fork.block].kind, StepKind::Choose(_));
    let visit = turn.instance.visits.get(&fork.block);
    visit.is_some_and(|visit| visit.branches.is_empty() || (is_choice && visit.branches != [fork.branch]))
}

fn require_nothing_lost(turn: &Turn<'_>, target: Option<StepIx>, undo: Undo) -> Result<(), Refusal> {
    let visit = target.and_then(|step| turn.instance.visits.get(&step));
    let in_groups: usize =
        target.iter().flat_map(|it| turn.instance.groups_of(*it)).map(|(_, it)| it.seats.len()).sum();
    let is_finished_vote = visit.is_some_and(|visit| visit.has_ended() && visit.seats.len() + in_groups > 1);
    require!(
        !is_finished_vote,
        ForceRequired,
        "The target is a finished step of several seats. Use `force` to ask them all again.";
        cause = "vote"
    );
    // An admin who sends it back a step does not mean to drop someone further up, whom an edit has had asked again.
    for (step, visit) in &turn.instance.visits {
        let is_passed_over = !visit.has_ended() && target.is_some_and(|target| turn.flow.is_upstream(*step, target));
        let mut replaced = turn.instance.tasks_of(visit).filter_map(|task| task.replaces);
        let was_voided = replaced.any(|old| turn.instance[old].was_ended_as(Cause::FormEdited));
        require!(
            !(is_passed_over && was_voided),
            ForceRequired,
            "Step `{}` has yet to approve the edited form. Use `force` to pass over it.",
            turn.flow[*step].id;
            cause = "approve_first", step = turn.flow[*step].id
        );
    }
    undo.require_reversible(turn.flow, &turn.instance).map_err(|refusal| Refusal {
        code: Code::ForceRequired,
        message: refusal.message + " Use `force` to do so.",
        ..refusal
    })
}

/// Coming back into a block, its other branches keep their results, and go on from where a jump cut them off.
fn resume_other_branches(turn: &mut Turn<'_>, own: Fork) {
    let Some(visit) = turn.instance.visits.get(&own.block) else { return };
    for branch in visit.branches.clone().into_iter().filter(|branch| *branch != own.branch) {
        resume_branch(turn, Fork { branch, ..own });
    }
}

fn resume_branch(turn: &mut Turn<'_>, fork: Fork) {
    for &step in turn.flow.sequence(Some(fork)).iter().rev() {
        let was_cut_off = |visit: &&Visit| visit.outcome() == Some(StepOutcome::JumpedOver);
        let Some(visit) = turn.instance.visits.get(&step).filter(was_cut_off) else { return };
        let branches = visit.branches.clone();
        if !branches.is_empty() {
            undo::reopen(turn, step);
            return branches.into_iter().for_each(|branch| resume_branch(turn, Fork { block: step, branch }));
        }
        if visit.irreversible {
            return;
        }
        undo::undo_step(turn, step, UndoKind::Return, false);
    }
}

fn open_branch(turn: &mut Turn<'_>, Fork { block, branch }: Fork, irreversible: bool) -> Result<(), Refusal> {
    if !turn.instance.visits.contains_key(&block) {
        turn.record(Change::StepEntered { step: block, entrance: Entrance { irreversible, ..Entrance::default() } });
        walk::take_branches(turn, block, Some(branch))?;
    } else if !turn.instance[block].branches.contains(&branch) {
        turn.record(Change::BranchTaken { step: block, branch });
    }
    Ok(())
}

fn pass_over_those_before(turn: &mut Turn<'_>, step: StepIx) {
    for &earlier in turn.flow.sequence(turn.flow[step].parent).iter().take_while(|earlier| **earlier != step) {
        pass_over(turn, earlier);
    }
}

/// Ends a step that has not ended, with all that is left of its branches.
fn pass_over(turn: &mut Turn<'_>, step: StepIx) {
    if !turn.instance.visits.contains_key(&step) {
        turn.record(Change::StepEntered { step, entrance: Entrance::default() });
    }
    if turn.instance[step].has_ended() {
        return;
    }
    for branch in turn.instance[step].branches.clone() {
        for &inner in turn.flow.sequence(Some(Fork { block: step, branch })) {
            pass_over(turn, inner);
        }
    }
    walk::leave(turn, step, StepOutcome::JumpedOver);
}
