//! Whether someone was entitled to a task, by `docs/actions.md`.
//!
//! A bad hand-over is not a fault yet. It is passed along with the task, and becomes one if an approval rests on it.

use huiqian_domain::{
    command::{Action, Position},
    directory::Permission,
    event::{DelegationType, RiskLevel},
    flow::{Rule, StepKind},
    history::{Change, Right},
    ids::{TaskId, UserId},
    instance::{Origin, Part, Task},
    status::TaskStatus,
};

use super::{
    Act, Fault, Moment,
    ledger::Ledger,
    people::{self, Reason},
    records::{Job, is_signer},
    require,
};

/// What someone's hold on a task depends on.
#[derive(Clone, Default)]
pub struct Warrant {
    /// In each list, one reason must still be true.
    needs: Vec<Vec<Reason>>,
    rests_on_admin: bool,
    /// Whether it came by one of the hand-overs that `delegate_to` limits.
    pub is_handed_over: bool,
}

impl Warrant {
    fn from_admin() -> Self {
        Self { rests_on_admin: true, ..Self::default() }
    }

    /// After a migration, it depends on what the new version gives the seat for.
    pub(super) fn resting_on(self, source: Option<Self>) -> Self {
        Self { needs: source.filter(|_| !self.rests_on_admin).map(|it| it.needs).unwrap_or_default(), ..self }
    }

    fn while_active(mut self, person: &UserId) -> Self {
        for reason in self.needs.iter_mut().flatten().filter(|reason| matches!(reason, Reason::Named)) {
            *reason = Reason::IsActive(person.clone());
        }
        self
    }

    fn check(&self, now: &Moment) -> Result<(), Fault> {
        let holds = self.needs.iter().all(|reasons| reasons.iter().any(|reason| reason.holds(&now.directory)));
        require(holds, "the role that gave the seat was lost", || format!("{:?}", self.needs))
    }
}

fn unexplained(person: &UserId) -> Fault {
    Fault { kind: "nothing gives this person the task", detail: person.to_string() }
}

impl Ledger {
    /// Whether an admin did this, with a reason, on someone else's request, and history marks it so.
    pub(super) fn is_override(&self, act: &Act<'_>) -> bool {
        self.has_standing(act, Permission::Admin) && act.entry.risk_level() == RiskLevel::High
    }

    pub(super) fn has_standing(&self, act: &Act<'_>, permission: Permission) -> bool {
        people::may(&act.now.directory, &act.entry.actor, permission)
            && act.entry.comment.is_some()
            && Some(&act.entry.actor) != self.initiator.as_ref()
    }

    /// Works out which answer a new task is for, and why its holder may give it.
    pub(super) fn job_for(&mut self, act: &Act<'_>, task: &Task) -> Job {
        let pass = self.path[&task.step.unwrap()];
        let job = |say, warrant| Job {
            say,
            holder: task.assignee.clone(),
            warrant,
            delegated_to: None,
            asked_before: None,
            is_delegated: matches!(task.origin, Origin::Delegated { .. }),
            status: task.status,
            answer: None,
            kept: None,
        };
        let is_for_seat = |job: &Job| self.says[job.say].pass == pass && self.says[job.say].seat == task.seat;
        let named_job = act.command.task_id.filter(|id| self.jobs.contains_key(id) && self.pass_of(*id) == pass);

        if let Some(old) = task.replaces.map(|old| &self.jobs[&old]) {
            let warrant = match &task.assignee {
                Some(person) if task.assignee != old.holder => Err(unexplained(person)),
                _ => old.warrant.clone(),
            };
            let asked_before =
                old.holder.clone().map(|holder| (holder, old.warrant.clone())).or(old.asked_before.clone());
            return Job { delegated_to: old.delegated_to.clone(), asked_before, ..job(old.say, warrant) };
        }
        if let Some(old) = self.kept_original(act, task).cloned() {
            if self.passes[self.says[old.say].pass].is_shelved() {
                return self.unshelve(act, task, old);
            }
            let say = self.copy_say(pass, task.seat, old.say);
            return Job { delegated_to: old.delegated_to, ..job(say, old.warrant) };
        }
        if let Origin::Delegated { from, kind: DelegationType::Auto, .. } = &task.origin {
            let was_theirs = |job: &&Job| job.status == TaskStatus::Cancelled && job.holder.as_ref() == Some(from);
            let is_same_part = |job: &&Job| is_for_seat(job) && self.says[job.say].is_signer == is_signer(task);
            let old = self.jobs.values().filter(was_theirs).rfind(is_same_part).unwrap();
            let stand_in = task.assignee.as_ref().unwrap();
            let warrant = old.warrant.clone().and_then(|had| self.stand_in(act, act.now, pass, from, stand_in, had));
            return job(old.say, warrant);
        }
        match (act.command.action, named_job) {
            (Action::Delegate | Action::Forward, Some(old)) => {
                let warrant = self.handed_on(act, old, task, true);
                let delegated_to = act.command.role.clone().map(|role| (role, warrant.clone()));
                Job { delegated_to, ..job(self.jobs[&old].say, warrant) }
            }
            (Action::AddSign, Some(old)) if act.entry.right == Right::Admin => {
                let warrant = self.added_by_admin(act, old, task);
                job(self.new_say(act, task, None, Some(act.entry.actor.clone())), warrant)
            }
            (Action::AddSign, Some(old)) => {
                let is_alongside = act.command.position.is_none_or(|position| position == Position::Alongside);
                let may_decide_alone = is_alongside && act.flow[task.step.unwrap()].human().unwrap().rule == Rule::Any;
                let warrant =
                    self.handed_on(act, old, task, may_decide_alone).map(|had| Warrant { needs: vec![], ..had });
                let say = self.new_say(act, task, None, Some(act.entry.actor.clone()));
                if may_decide_alone {
                    self.says[say].bound_as = self.says[self.jobs[&old].say].bound_as.clone();
                }
                job(say, warrant)
            }
            _ => {
                let warrant = match &task.assignee {
                    Some(person) => self.by_the_flow(act, &self.passes[pass].began, pass, person),
                    None => Ok(Warrant::default()),
                };
                job(self.new_say(act, task, task.assignee.clone(), None), warrant)
            }
        }
    }

    /// The task that this one is a copy of, if its step is passing on approvals that a return kept.
    fn kept_original(&self, act: &Act<'_>, task: &Task) -> Option<&Job> {
        let carried = act.entry.changes.iter().filter_map(|change| match change {
            Change::TaskDecided { task, decision } => Some((*task, decision.carried_from?)),
            _ => None,
        });
        let is_of_step = |old| self.jobs.contains_key(&old) && Some(self.passes[self.pass_of(old)].step) == task.step;
        let carried: Vec<_> = carried.filter(|(_, old)| is_of_step(*old)).collect();
        let kept = self.pass_of(carried.first()?.1);
        if let Some((_, old)) = carried.iter().find(|(copy, _)| *copy == task.id) {
            return Some(&self.jobs[old]);
        }
        // Only seats that said yes are shelved, and the others are asked afresh.
        let is_fresh = self.passes[kept].is_shelved() && task.status != TaskStatus::Cancelled;
        if kept == self.path[&task.step?] || is_fresh {
            return None;
        }
        let role = if let Origin::Delegated { role, .. } = &task.origin { role.as_ref() } else { None };
        let is_same_pool = |job: &Job| job.delegated_to.as_ref().map(|(role, _)| role) == role;
        self.jobs.values().rfind(|job| {
            self.says[job.say].pass == kept
                && !self.says[job.say].is_removed
                && job.holder == task.assignee
                && (job.holder.is_some() || is_same_pool(job))
        })
    }

    pub(super) fn by_the_flow(
        &self,
        act: &Act<'_>,
        when: &Moment,
        pass: usize,
        person: &UserId,
    ) -> Result<Warrant, Fault> {
        match self.search(act.flow, pass, when).named().people.remove(person) {
            Some(reasons) if !self.passes[pass].appointed.contains(person) => {
                Ok(Warrant { needs: vec![reasons], ..Warrant::default() })
            }
            Some(_) => Ok(Warrant::default()),
            None if self.passes[pass].appointed.contains(person) => Ok(Warrant::from_admin()),
            None => Err(unexplained(person)),
        }
    }

    fn handed_on(&self, act: &Act<'_>, old: TaskId, new: &Task, takes_seat: bool) -> Result<Warrant, Fault> {
        let warrant = self.holders_warrant(act, old)?;
        if let Some(person) = &new.assignee {
            if !act.command.users.contains(person) {
                return Err(unexplained(person));
            }
            self.check_receiver(act, self.pass_of(old), person, takes_seat)?;
        }
        Ok(Warrant { is_handed_over: takes_seat, ..warrant })
    }

    /// An admin's signer needs no holder's say, and may only hold the step up.
    fn added_by_admin(&self, act: &Act<'_>, old: TaskId, new: &Task) -> Result<Warrant, Fault> {
        let person = new.assignee.as_ref().unwrap();
        if !self.is_override(act) || !act.command.users.contains(person) {
            return Err(unexplained(person));
        }
        let rule = act.flow[new.step.unwrap()].human().unwrap().rule;
        let could_outvote = new.part == Part::Main && (rule == Rule::Any || rule.counts_votes());
        require(!could_outvote, "an admin added a signer who could pass the step", || person.to_string())?;
        self.check_receiver(act, self.pass_of(old), person, false)?;
        Ok(Warrant { rests_on_admin: true, ..Warrant::default() })
    }

    fn stand_in(
        &self,
        act: &Act<'_>,
        when: &Moment,
        pass: usize,
        away: &UserId,
        person: &UserId,
        mut warrant: Warrant,
    ) -> Result<Warrant, Fault> {
        let chain = people::stand_ins(when, away);
        let place = chain.iter().position(|other| other == person).ok_or_else(|| unexplained(person))?;
        for absent in chain[..place].iter().chain([away]) {
            if let Some(grant) = &when.directory.user(absent).unwrap().away.as_ref().unwrap().grant {
                require(grant.by != self.initiator, "an admin chose who decides their own request", || {
                    format!("{person} for {absent}")
                })?;
                warrant.rests_on_admin = true;
            }
        }
        let is_forbidden = act.flow[self.passes[pass].step].human().unwrap().forbid.contains(&Action::Delegate);
        require(!is_forbidden, "an away rule applied where delegation is forbidden", || person.to_string())?;
        self.check_receiver(act, pass, person, true)?;
        Ok(Warrant { is_handed_over: true, ..warrant })
    }

    fn check_receiver(&self, act: &Act<'_>, pass: usize, person: &UserId, takes_seat: bool) -> Result<(), Fault> {
        let is_system = people::is_system(&act.now.directory, person);
        require(!is_system, "a task was handed to a system's account", || person.to_string())?;
        let is_approval = |pass: usize| matches!(act.flow[self.passes[pass].step].kind, StepKind::Approve(_));
        let has_a_say_elsewhere = self.jobs.values().any(|job| {
            let other = self.says[job.say].pass;
            let has_a_say = match &job.answer {
                Some(answer) => answer.is_yes && answer.by.as_ref() == Some(person),
                None => job.status.is_held() && job.holder.as_ref() == Some(person),
            };
            has_a_say && self.passes[other].step.whole() != self.passes[pass].step.whole() && is_approval(other)
        });
        let collects = takes_seat && is_approval(pass) && has_a_say_elsewhere;
        require(!collects, "one person collected the approvals of several steps", || person.to_string())
    }

    pub(super) fn warrant_to_claim(&self, act: &Act<'_>, task: TaskId, person: &UserId) -> Result<Warrant, Fault> {
        let (job, pass) = (&self.jobs[&task], self.pass_of(task));
        if job.holder.as_ref() == Some(person) {
            return job.warrant.clone();
        }
        let as_member = |when: &Moment, member: &UserId| {
            let Some((role, delegators)) = &job.delegated_to else { return self.by_the_flow(act, when, pass, member) };
            if !people::has_role(&when.directory, member, role) {
                return Err(unexplained(member));
            }
            self.check_receiver(act, pass, person, true)?;
            let mut warrant = delegators.clone()?;
            warrant.needs.push(vec![Reason::HasRole(member.clone(), role.clone())]);
            Ok(warrant)
        };
        let mut ways = Vec::new();
        for when in self.since_recheck.iter().rev() {
            ways.push(as_member(when, person));
            let mut absent: Vec<_> = when.directory.users().map(|user| &user.id).collect();
            absent.retain(|away| people::stand_ins(when, away).contains(person));
            absent.sort();
            for away in absent {
                let had = as_member(when, away).map(|had| had.while_active(away));
                ways.push(had.and_then(|had| self.stand_in(act, when, pass, away, person, had)));
            }
        }
        if let Some((_, had)) = job.asked_before.as_ref().filter(|(claimer, _)| claimer == person) {
            ways.push(had.clone());
        }
        // A pool that an admin made up is not looked up again.
        if !self.passes[pass].appointed.is_empty() {
            ways.push(as_member(&self.passes[pass].began, person));
        }
        // A change of manager or head does not take a task away from a pool that would have nobody else.
        if self.since_recheck.iter().any(|when| self.search(act.flow, pass, when).named().people.is_empty()) {
            let since_it_began = self.moments.iter().filter(|(begun, _)| *begun > pass);
            ways.extend(since_it_began.map(|(_, when)| as_member(when, person)));
        }
        // They may be in the pool for several reasons, and any that is still true will do.
        let good: Vec<_> = ways.iter().flatten().filter(|way| way.check(act.now).is_ok()).collect();
        match good[..] {
            [] => ways.iter().find(|way| way.is_ok()).unwrap_or(&ways[0]).clone(),
            _ => Ok(Warrant {
                needs: vec![
                    good.iter().flat_map(|way| way.needs.last().cloned().unwrap_or(vec![Reason::Named])).collect(),
                ],
                rests_on_admin: good.iter().all(|way| way.rests_on_admin),
                is_handed_over: good.iter().all(|way| way.is_handed_over),
            }),
        }
    }

    /// Those whom the holder of a pooled task may have claimed it for.
    fn absentees<'a>(&'a self, task: TaskId, holder: &'a UserId) -> impl Iterator<Item = &'a UserId> {
        let may_be_pooled = !self.jobs[&task].is_delegated || self.jobs[&task].delegated_to.is_some();
        self.moments.iter().filter(move |_| may_be_pooled).flat_map(move |(_, when)| {
            when.directory
                .users()
                .map(|user| &user.id)
                .filter(move |away| people::stand_ins(when, away).contains(holder))
        })
    }

    pub(super) fn warrant_to_take_over(&self, act: &Act<'_>, task: TaskId, person: &UserId) -> Result<Warrant, Fault> {
        let is_system = people::is_system(&act.now.directory, person);
        require(!is_system, "a task was handed to a system's account", || person.to_string())?;
        let is_above = |other: &UserId| people::managers(&act.now.directory, other).contains(person);
        let is_explained = match (act.command.action, &self.jobs[&task].holder) {
            (Action::AdminReassign, _) => self.is_override(act) && act.command.users.contains(person),
            (Action::Escalate, Some(holder)) => is_above(holder) || self.absentees(task, holder).any(is_above),
            (Action::Escalate, None) => act.now.directory.users().any(|user| is_above(&user.id)),
            _ => false,
        };
        if !is_explained {
            return Err(unexplained(person));
        }
        if self.jobs[&task].holder.as_ref() == Some(&act.entry.actor) {
            self.holders_warrant(act, task)?;
        }
        Ok(if self.is_override(act) { Warrant::from_admin() } else { Warrant::default() })
    }

    /// The warrant of the actor, who must hold the task and be fit to act on it at this moment.
    pub(super) fn holders_warrant(&self, act: &Act<'_>, task: TaskId) -> Result<Warrant, Fault> {
        let (job, actor) = (&self.jobs[&task], &act.entry.actor);
        let is_theirs = act.command.task_id == Some(task) && job.holder.as_ref() == Some(actor);
        require(is_theirs, "someone acted on a task that was not theirs", || actor.to_string())?;
        let is_barred = self.search(act.flow, self.pass_of(task), act.now).bars(actor);
        let is_fit = people::is_active(&act.now.directory, actor) && !is_barred;
        require(is_fit, "a leaver, the initiator or an excluded person acted", || actor.to_string())?;
        let warrant = job.warrant.clone()?;
        warrant.check(act.now)?;
        let is_marked = act.entry.risk_level() == RiskLevel::High;
        require(is_marked || !warrant.rests_on_admin, "an admin's choice was not marked HIGH", || actor.to_string())?;
        Ok(warrant)
    }
}
