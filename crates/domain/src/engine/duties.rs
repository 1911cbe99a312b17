//! Separation of duties: who may be given a task in a visit that has begun.

use std::collections::{HashMap, HashSet};

use super::{Decided, Lapse, authority, lookup::Lookup, people::Excluded, terms, turn::Turn};
use crate::{
    directory::Directory,
    flow::{Flow, IfInitiator, Secrets, StepIx, StepKind},
    ids::{SeatId, StepId, TaskId, UserId},
    instance::{Cause, Instance, Seated, Task, VisitState},
    refusal::{Code, Refusal, require},
};

pub(super) struct Duties<'a> {
    directory: &'a Directory,
    step: &'a StepId,
    /// The initiator and the owner, unless they may take part.
    barred: Option<[UserId; 2]>,
    excluded: Excluded<'a>,
    /// Whom it excludes may follow from a field that its own people are not shown.
    excludes_secretly: bool,
    /// Who has acted in a step that this one is kept apart from.
    apart: HashMap<UserId, Lapse>,
    seated: Seated,
    /// Who has an open task in which seat.
    busy: HashSet<(UserId, SeatId)>,
    elsewhere: HashMap<UserId, &'a StepId>,
}

impl<'a> Duties<'a> {
    pub fn of(turn: &Turn<'a>, step: StepIx) -> Self {
        Self::new(turn.lookup(step), step)
    }

    pub fn new(lookup: Lookup<'_, 'a>, step: StepIx) -> Self {
        let Lookup { flow, directory, instance, .. } = lookup;
        let human = flow[step].human().expect("only steps that ask people have duties");
        let open = instance.tasks_of(&instance[step]).filter(|task| task.status.is_open());
        Self {
            directory,
            step: &flow[step].id,
            barred: (human.if_initiator != IfInitiator::Allow)
                .then(|| [&instance.initiator, instance.owner()].map(Clone::clone)),
            excluded: lookup.excluded(&human.exclude),
            excludes_secretly: !human.exclude.is_empty() && {
                let secrets = Secrets::most_in(flow, step);
                human.exclude.iter().any(|people| secrets.is_named_by(people))
            },
            apart: (instance.acted.keys())
                .filter_map(|person| Some((person.clone(), authority::check_apart(lookup, person).err()?)))
                .collect(),
            seated: instance.seated(&instance[step]),
            busy: open.filter_map(|task| Some((task.assignee.clone()?, task.seat))).collect(),
            elsewhere: seated_elsewhere(flow, instance, step)
                .into_iter()
                .map(|(id, step)| (id.clone(), step))
                .collect(),
        }
    }

    /// Whether someone may have any part in the step.
    pub fn check_person(&self, id: &UserId) -> Result<(), Refusal> {
        let step = self.step;
        let user = self.directory.active_user(id);
        let user = user.ok_or_else(|| {
            let refusal = Code::IneligibleUser.because(format!("`{id}` is not an active user."));
            refusal.with("cause", "inactive").with("person", id)
        })?;
        // Or one command that named everybody would be told which.
        let is_secret = self.excludes_secretly && self.excluded.contains(user);
        require!(!is_secret, IneligibleUser, "Step `{step}` excludes someone who would get this task.";
            cause = "withheld");
        require!(!self.excluded.contains(user), IneligibleUser, "Step `{step}` excludes `{id}`.";
            cause = "excluded", person = id);
        let is_barred = self.barred.as_ref().is_some_and(|barred| barred.contains(id));
        require!(!is_barred, SeparationOfDuties, "`{id}` started this request, and so cannot approve it.";
            cause = "initiator", person = id);
        self.apart.get(id).map_or(Ok(()), |lapse| Err(lapse.clone().into()))
    }

    /// Whether someone may have a task like this one.
    pub fn check(&self, id: &UserId, task: &Task) -> Result<(), Refusal> {
        self.check_person(id)?;
        let is_free = !task.counts() || self.seated.is_free_for(id, task.seat);
        require!(is_free, SeparationOfDuties, "`{id}` already acts for another seat of step `{}`.", self.step;
            cause = "other_seat", person = id);
        Ok(())
    }

    /// Whether someone may be named to a step by a person, rather than by its flow.
    pub fn check_nominee(&self, id: &UserId) -> Result<(), Refusal> {
        self.check_person(id)?;
        let is_system = self.directory.user(id).is_some_and(|user| user.is_system());
        require!(!is_system, IneligibleUser, "`{id}` is a system's account, and tasks are for people.";
            cause = "system", person = id);
        Ok(())
    }

    /// Whether someone may be brought in to have a task like this one.
    pub fn check_newcomer(&self, lookup: Lookup<'_, '_>, id: &UserId, task: &Task) -> Result<(), Refusal> {
        self.check_nominee(id)?;
        self.check(id, task)?;
        let is_busy = self.busy.contains(&(id.clone(), task.seat));
        require!(!is_busy, SeparationOfDuties, "`{id}` already has an open task for this seat.";
            cause = "other_seat", person = id);
        Ok(lookup.step.map_or(Ok(()), |step| terms::check(lookup, &lookup.instance[step], task, id))?)
    }

    /// Whether someone may be brought in to decide in another's place.
    pub fn check_substitute(&self, lookup: Lookup<'_, '_>, id: &UserId, task: &Task) -> Result<(), Refusal> {
        self.check_newcomer(lookup, id, task)?;
        terms::check_delegate(lookup, task, id)?;
        if task.counts() { self.check_not_elsewhere(id) } else { Ok(()) }
    }

    /// Otherwise each approver could hand over to the same person, and several steps would be one.
    pub fn check_not_elsewhere(&self, id: &UserId) -> Result<(), Refusal> {
        self.elsewhere.get(id).map_or(Ok(()), |other| {
            let message = format!(
                "`{id}` has a say in step `{other}`, and so cannot take someone's place in step `{}`.",
                self.step
            );
            Err(Code::SeparationOfDuties
                .because(message)
                .with("cause", "other_step")
                .with("person", id)
                .with("step", other))
        })
    }

    /// Notes that someone has been given a task, for the checks of those who follow.
    pub fn count_in(&mut self, id: &UserId, task: &Task) {
        self.busy.insert((id.clone(), task.seat));
        if task.counts() {
            self.seated.add(id, task.seat);
        }
    }
}

/// For an approval step: who has a seat or a standing decision in another, and in which.
pub(super) fn seated_elsewhere<'i, 'a>(
    flow: &'a Flow,
    instance: &'i Instance,
    own: StepIx,
) -> Vec<(&'i UserId, &'a StepId)> {
    let is_approval = |step: StepIx| matches!(flow[step].kind, StepKind::Approve(_));
    let mut elsewhere = Vec::new();
    let visits = instance.visits.iter().chain(&instance.kept);
    for (step, visit) in
        visits.filter(|(step, _)| step.whole() != own.whole() && is_approval(own) && is_approval(**step))
    {
        // A kept approval comes back into force without anyone being asked.
        let tasks =
            instance.tasks_of(visit).filter(|task| task.is_live() || (task.counts() && task.was_ended_as(Cause::Kept)));
        let seated = tasks.flat_map(|task| task.assignee.iter().chain(instance.first_decider(task)));
        let waiting = if let VisitState::Short(people) = &visit.state { &people[..] } else { &[] };
        elsewhere.extend(seated.chain(waiting).map(|person| (person, &flow[*step].id)));
    }
    elsewhere
}

/// For an actor who takes the command's task on themselves: a candidate, or an admin who decides for someone.
pub(super) fn require_no_other_seat(turn: &Turn<'_>) -> Result<(), Refusal> {
    let actor = &turn.entry.actor;
    let is_free = turn.instance.seated(&turn.instance[turn.step()]).is_free_for(actor, turn.task().seat);
    require!(is_free, SeparationOfDuties, "`{actor}` already acts for another seat of this step.";
        cause = "other_seat", person = actor);
    Ok(authority::check_apart(turn.lookup(turn.step()), actor)?)
}

/// Makes a new task for each ended one, in its place. If it refuses, it has recorded nothing.
pub(super) fn ask_again(turn: &mut Turn<'_>, step: StepIx, ended: Vec<TaskId>) -> Result<(), Refusal> {
    let mut duties = Duties::of(turn, step);
    let mut drafts = Vec::new();
    for id in ended {
        let old = &turn.instance[id];
        let may_have_it = |user: &UserId| {
            duties.check(user, old)?;
            authority::check(turn.lookup(step), &turn.instance[step], old, user)?;
            if old.decision.is_some() {
                authority::check_givers(turn.lookup(step), &turn.instance[step], old)?;
            }
            // One who was only cut short has had no say, and may since have been given one in another step.
            let is_new_say =
                old.decision.is_none() && authority::is_second_hand(turn.lookup(step), &turn.instance[step], old);
            if is_new_say { duties.check_not_elsewhere(user) } else { Ok(()) }
        };
        let mut new = old.replacement();
        if let Some(user) = &new.assignee {
            may_have_it(user).map_err(|refusal| Refusal {
                message: format!("Task {id} would have to be asked again. {}", refusal.message),
                ..refusal
            })?;
            duties.seated.add(user, new.seat);
        } else {
            new.candidates.retain(|user| may_have_it(user).is_ok());
            let has_any = !new.candidates.is_empty();
            require!(has_any, IneligibleUser, "Task {id} would have to be asked again, but has no candidate left.");
        }
        drafts.push(new);
    }
    for draft in drafts {
        turn.make_task(Some(step), draft);
    }
    Ok(())
}

/// Refuses a hand-over that takes the last free candidate of a pooled task, which nobody could then claim.
pub(super) fn require_claimable(flow: &Flow, before: &Instance, decided: &Decided) -> Result<(), Refusal> {
    let Some(step) = decided.entry.task.and_then(|task| before[task].step) else { return Ok(()) };
    let is_claimable = |instance: &Instance| {
        let Some(visit) = instance.visits.get(&step) else { return true };
        let unclaimed: Vec<_> = instance.tasks_of(visit).filter(|task| task.is_unclaimed()).collect();
        unclaimed.is_empty() || instance.seated(visit).can_fill(&unclaimed)
    };
    // If a change to the directory has left it so, the step's other tasks must not be held up for it.
    require!(
        is_claimable(&decided.instance) || !is_claimable(before),
        SeparationOfDuties,
        "A task of step `{}` would be left with no candidate who is free to claim it.",
        flow[step].id;
                cause = "no_candidate", step = flow[step].id
    );
    Ok(())
}
