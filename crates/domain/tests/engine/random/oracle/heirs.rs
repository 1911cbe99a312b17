//! Judging what a step inherits from its pass under an earlier version, by "What MIGRATE does" in `docs/migrating.md`.
//!
//! As with a hand-over, what should not have been inherited becomes a fault once an approval rests on it.

use std::collections::BTreeSet;

use huiqian_domain::{
    command::Action,
    flow::{Rule, StepIx, StepKind},
    history::Change,
    ids::{SeatId, TaskId, UserId},
    instance::{Origin, StepOutcome, Task},
    status::TaskStatus,
};

use super::{
    Act, Fault, formulas,
    ledger::Ledger,
    people,
    records::{Answer, Job, Say},
    require,
    warrants::Warrant,
};

impl Ledger {
    pub(super) fn inherit(&mut self, act: &Act<'_>, step: StepIx, tasks: &[(TaskId, SeatId)]) -> Result<(), Fault> {
        let place = self.path[&step];
        let jobs: Vec<_> = tasks.iter().filter(|(task, _)| self.jobs.contains_key(task)).collect();
        let of_tasks = jobs.first().map(|(task, _)| self.pass_of(*task));
        let of_step = self.passes[..place].iter().rposition(|pass| pass.step == step && pass.is_shelved());
        let Some(old) = of_tasks.or(of_step) else { return Ok(()) };
        let (then, now) = (self.passes[old].clone(), &self.passes[place]);
        let is_its_own = then.is_shelved() && then.step == step && then.group == now.group;
        require(is_its_own, "a step inherited another's tasks", || format!("{tasks:?}"))?;

        let is_waived = self.waivers.contains(&step) && then.is_waived;
        let has_done = |task: &TaskId| self.jobs.get(task).is_none_or(|job| job.answer.is_some());
        if then.acted_on.is_some() && tasks.iter().any(|(task, _)| has_done(task)) {
            let is_the_same = is_waived || self.has_same_variables(act, old, step);
            require(is_the_same, "a step has acted on other variables", || act.flow[step].id.to_string())?;
            (self.passes[place].acted_on, self.passes[place].is_deed) = (then.acted_on.clone(), then.is_deed);
        }
        let seats: BTreeSet<_> = tasks.iter().map(|(_, seat)| seat).filter(|seat| **seat != SeatId(0)).collect();
        let has_no_other_seats = act.entry.changes.iter().any(
            |change| matches!(change, Change::SeatsAdded { step: it, at: 0, count } if *it == step && *count == seats.len()),
        );
        let is_work = matches!(act.flow[step].kind, StepKind::Work(_));
        let is_finished = is_work && has_no_other_seats && then.outcome() == Some(StepOutcome::Passed);
        self.passes[place].is_finished_work |= is_finished;
        let is_whole = is_waived || is_finished || (has_no_other_seats && self.stands_whole(act, old, place));
        if is_whole {
            self.passes[place].edited = then.edited.iter().map(|when| self.with_acts(when)).collect();
        }
        for &&(task, seat) in &jobs {
            let job = self.jobs[&task].clone();
            let mut heir = if is_whole {
                Job { say: self.copy_say(place, seat, job.say), ..job }
            } else {
                self.heir(act, place, seat, job)
            };
            heir.answer = heir.answer.map(|answer| self.on_same_values(act, old, step, answer));
            if let Some(holder) = &heir.holder {
                self.show(holder, place);
            }
            if let Some(person) = heir.answer.as_ref().filter(|_| !is_waived).and_then(|answer| answer.by.as_ref()) {
                self.conduct.note_act(act.flow, step, person)?;
            }
            self.jobs.insert(task, heir);
        }
        Ok(())
    }

    /// For the copy of a task that was shelved. The answer that it is about to be given waits in `kept`.
    pub(super) fn unshelve(&mut self, act: &Act<'_>, task: &Task, old: Job) -> Job {
        let (step, former) = (task.step.unwrap(), self.says[old.say].pass);
        let job = Job { answer: old.kept.clone(), status: task.status, ..old };
        let heir = self.heir(act, self.path[&step], task.seat, job);
        Job { answer: None, kept: heir.answer.map(|answer| self.on_same_values(act, former, step, answer)), ..heir }
    }

    /// Whether the step asks as it did, and finds the same people.
    fn stands_whole(&self, act: &Act<'_>, old: usize, place: usize) -> bool {
        let then = &self.passes[old];
        if then.former.as_ref().unwrap().has_changed || act.flow[then.step].human().is_none() {
            return false;
        }
        let lineage: Vec<_> = std::iter::successors(Some(old), |at| self.passes[*at].kept_from).collect();
        let says = self.says.iter().filter(|say| say.pass == old || (say.is_removed && lineage.contains(&say.pass)));
        let owners: BTreeSet<_> = says.filter_map(|say| say.owner.as_ref()).collect();
        let named = self.search(act.flow, place, act.now).named().people;
        owners.iter().all(|owner| named.contains_key(*owner) || then.appointed.contains(owner))
    }

    /// A task in a seat of a step that has changed, or finds others.
    fn heir(&mut self, act: &Act<'_>, place: usize, seat: SeatId, job: Job) -> Job {
        let say = self.heirs_say(act, place, seat, job.say);
        let warrant = self.heirs_warrant(act, place, say, &job);
        let answer = job.answer.clone().map(|answer| {
            let is_their_own = answer.by.is_some() && !answer.is_by_admin;
            let entitled = require(is_their_own, "an override outlived a change to its step", String::new);
            let entitled = entitled.and(warrant.clone().map(drop)).and(answer.entitled.clone());
            Answer { entitled, reused: Some(act.now.clone()), ..answer }
        });
        let delegated_to = job.delegated_to.map(|(role, had)| (role, had.and(warrant.clone())));
        Job { say, warrant, answer, delegated_to, asked_before: None, ..job }
    }

    fn heirs_say(&mut self, act: &Act<'_>, place: usize, seat: SeatId, old: usize) -> usize {
        if let Some(copy) = self.says.iter().position(|say| say.pass == place && say.copy_of == Some(old)) {
            return copy;
        }
        let (search, then) = (self.search(act.flow, place, &self.passes[place].began), self.says[old].clone());
        let named = search.named().people;
        let is_asked = |person: &&UserId| named.contains_key(*person) || self.passes[place].appointed.contains(person);
        let is_seated = |person: &UserId| {
            let gets_a_task = act.entry.changes.iter().any(|change| {
                matches!(change, Change::TaskMade(task) if task.step == Some(self.passes[place].step)
                    && task.origin == Origin::Flow && task.seat != seat && task.assignee.as_ref() == Some(person))
            });
            gets_a_task || self.says.iter().any(|say| say.pass == place && say.owner.as_ref() == Some(person))
        };
        // A pool's seat is whoever's claimed it, or was stood in for.
        let moments = &self.moments;
        let everyone = || act.now.directory.users().map(|user| &user.id);
        let absentees = then.holders.iter().flat_map(|holder| {
            let was_away = move |it: &&UserId| moments.iter().any(|(_, at)| people::stand_ins(at, it).contains(holder));
            everyone().filter(was_away)
        });
        let people = then.owner.iter().chain(&then.holders).chain(absentees).filter(|_| then.added_by.is_none());
        let source = people.filter(is_asked).find(|person| !is_seated(person)).cloned();
        let owner = source.clone().filter(|_| search.human.rule != Rule::Pool);
        let shares = |owner| formulas::attribute(&act.now.directory, owner, "shares").unwrap() as usize;
        let weight = owner.as_ref().filter(|_| search.human.weight.is_some()).map_or(1, shares);
        self.says.push(Say {
            pass: place,
            seat,
            bound_as: owner.clone(),
            owner,
            source,
            weight,
            copy_of: Some(old),
            ..then
        });
        self.says.len() - 1
    }

    fn heirs_warrant(&self, act: &Act<'_>, place: usize, say: usize, job: &Job) -> Result<Warrant, Fault> {
        let (search, say, had) = (self.search(act.flow, place, act.now), &self.says[say], job.warrant.clone()?);
        let (human, whose) = (search.human, || format!("{:?}", job.holder));
        if let Some(holder) = job.holder.as_ref().filter(|_| job.status != TaskStatus::Cancelled) {
            let is_allowed = !search.bars(holder) && (!had.is_handed_over || search.may_be_handed_to(holder));
            require(is_allowed, "a seat stayed with someone who may not have it", whose)?;
        }
        let is_forbidden = (job.is_delegated && human.forbid.contains(&Action::Delegate))
            || (say.added_by.is_some() && human.forbid.contains(&Action::AddSign));
        require(!is_forbidden, "a hand-over stayed that the step forbids", whose)?;
        if say.added_by.is_some() {
            let can_outvote = !say.is_signer && !matches!(human.rule, Rule::All | Rule::InOrder | Rule::Pool);
            return require(!can_outvote, "an added signer could outvote the others", whose)
                .map(|()| had.resting_on(None));
        }
        let Some(source) = &say.source else {
            let is_unclaimed = human.rule == Rule::Pool && job.holder.is_none() && job.answer.is_none();
            return require(is_unclaimed, "a seat stayed that the step does not give", whose).map(|()| had);
        };
        let by_the_flow = self.by_the_flow(act, &self.passes[place].began, place, source)?;
        let is_on_its_authority = job.holder.as_ref() == Some(source) || had.is_handed_over;
        Ok(had.resting_on(Some(by_the_flow).filter(|_| is_on_its_authority)))
    }

    /// The form is compared when the request is approved, under its last version.
    pub(super) fn on_same_values(&self, act: &Act<'_>, old: usize, step: StepIx, answer: Answer) -> Answer {
        let is_the_same =
            !self.passes[old].former.as_ref().unwrap().shows_more && self.has_same_variables(act, old, step);
        let stands = require(is_the_same, "a yes outlived the values that it was for", String::new);
        Answer { entitled: answer.entitled.clone().and(stands), ..answer }
    }

    fn has_same_variables(&self, act: &Act<'_>, old: usize, step: StepIx) -> bool {
        let now = self.variables_before(act.flow, step);
        let mut then = self.passes[old].former.as_ref().unwrap().variables.iter();
        then.all(|(name, then)| now.get(name).is_none_or(|now| now == then))
    }
}
