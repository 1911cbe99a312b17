//! Following each task through the ledger: who holds it, and which answer stands on it.

use huiqian_domain::{
    command::Action,
    event::TaskType,
    flow::{People, Rule},
    history::Change,
    ids::{SeatId, TaskId, UserId},
    instance::{Decision, Task, Verdict},
    status::TaskStatus,
};

use super::{
    Act, Fault, formulas,
    ledger::Ledger,
    records::{Pass, Say, is_signer},
    warrants::Warrant,
};

impl Ledger {
    pub(super) fn read_task(&mut self, act: &Act<'_>, change: &Change) {
        match change {
            Change::TaskMade(task) => self.make(act, task),
            Change::TaskTaken { task, by, to } => {
                let warrant = self.jobs.contains_key(task).then(|| self.warrant_to_claim(act, *task, by));
                self.give(*task, by, warrant);
                self.move_task(*task, *to);
            }
            Change::TaskHandedOver { task, to, .. } => {
                let warrant = self.jobs.contains_key(task).then(|| self.warrant_to_take_over(act, *task, to));
                self.give(*task, to, warrant);
                self.jobs.entry(*task).and_modify(|job| job.is_delegated = false);
            }
            Change::TaskMoved { task, to } => self.move_task(*task, *to),
            Change::PoolChanged { task, .. } if self.jobs[task].delegated_to.is_none() => {
                self.look_again(act, self.pass_of(*task))
            }
            Change::TaskEnded { task, to, .. } => {
                let keeps = act.command.keep_approvals || act.command.action == Action::Migrate;
                if let Some(job) = self.jobs.get_mut(task).filter(|_| keeps) {
                    job.kept = job.answer.clone();
                }
                self.move_task(*task, *to);
            }
            Change::TaskDecided { task, decision } => self.decide(act, *task, decision),
            _ => {}
        }
    }

    /// A yes that is reused is its giver's act in the later step too.
    pub(super) fn read_reuse(&mut self, act: &Act<'_>, change: &Change) -> Result<(), Fault> {
        let Change::TaskDecided { task, decision: Decision { carried_from: Some(_), .. } } = change else {
            return Ok(());
        };
        let Some(person) = self.jobs.get(task).and_then(|job| job.answer.as_ref()?.by.as_ref()) else { return Ok(()) };
        let step = self.passes[self.pass_of(*task)].step;
        self.conduct.note_act(act.flow, step, person)
    }

    /// A step's own pool that is looked up again reads its variables as they are now.
    fn look_again(&mut self, act: &Act<'_>, pass: usize) {
        let human = act.flow[self.passes[pass].step].human().unwrap();
        for (_, name, value) in &self.variables {
            if human.rule == Rule::Pool && human.by.iter().flat_map(People::variables).any(|read| read == name) {
                self.passes[pass].variables.insert(name.clone(), value.clone());
                self.passes[pass].edited = vec![act.now.clone()];
            }
        }
    }

    fn make(&mut self, act: &Act<'_>, task: &Task) {
        if task.kind == TaskType::Resubmit {
            self.variables.clear();
            self.waivers.clear();
            for former in self.passes.iter_mut().filter_map(|pass| pass.former.as_mut()) {
                former.was_in_force &= act.command.keep_approvals;
            }
        }
        if let Some((person, step)) = task.assignee.as_ref().zip(task.step) {
            self.show(person, self.path[&step]);
        }
        if matches!(task.kind, TaskType::Approval | TaskType::Work) {
            let job = self.job_for(act, task);
            self.jobs.insert(task.id, job);
        }
    }

    /// Opens the books on an answer that nobody owed before.
    pub(super) fn new_say(
        &mut self,
        act: &Act<'_>,
        task: &Task,
        owner: Option<UserId>,
        added_by: Option<UserId>,
    ) -> usize {
        let pass = self.path[&task.step.unwrap()];
        let shares = |owner| formulas::attribute(&act.now.directory, owner, "shares").unwrap() as usize;
        let is_weighed = act.flow[self.passes[pass].step].human().unwrap().weight.is_some();
        let weight = owner.as_ref().filter(|_| is_weighed).map_or(1, shares);
        self.says.push(Say {
            pass,
            seat: task.seat,
            is_signer: is_signer(task),
            bound_as: owner.clone(),
            weight,
            holders: Vec::from_iter(task.assignee.clone()),
            source: None,
            owner,
            added_by,
            is_removed: false,
            copy_of: None,
        });
        self.says.len() - 1
    }

    /// The same answer, owed in a pass that keeps the approvals of an earlier one, and what admins did there.
    pub fn copy_say(&mut self, pass: usize, seat: SeatId, original: usize) -> usize {
        let old = self.says[original].clone();
        let Pass { appointed, resumed, .. } = self.passes[old.pass].clone();
        self.passes[pass] = Pass { appointed, resumed, kept_from: Some(old.pass), ..self.passes[pass].clone() };
        let copy = self.says.iter().position(|say| say.pass == pass && say.copy_of == Some(original));
        copy.unwrap_or_else(|| {
            self.says.push(Say { pass, seat, copy_of: Some(original), ..old });
            self.says.len() - 1
        })
    }

    fn give(&mut self, task: TaskId, to: &UserId, warrant: Option<Result<Warrant, Fault>>) {
        let Some(warrant) = warrant else { return };
        self.show(to, self.pass_of(task));
        let job = self.jobs.get_mut(&task).unwrap();
        job.holder = Some(to.clone());
        job.warrant = warrant;
        self.says[job.say].holders.push(to.clone());
    }

    pub(super) fn show(&mut self, person: &UserId, pass: usize) {
        self.readers.push((person.clone(), self.passes[pass].step, self.passes[pass].group.clone()));
    }

    fn move_task(&mut self, task: TaskId, to: TaskStatus) {
        let Some(job) = self.jobs.get_mut(&task) else { return };
        job.status = to;
        job.answer = None;
        if to == TaskStatus::Pending {
            job.holder = None;
        }
    }

    fn decide(&mut self, act: &Act<'_>, task: TaskId, decision: &Decision) {
        if !self.jobs.contains_key(&task) {
            return;
        }
        let answer = match (decision.verdict, decision.carried_from) {
            (Verdict::Returned, _) => None,
            (_, Some(earlier)) => Some(self.carried_answer(act, task, earlier)),
            (verdict, None) => Some(self.answer(act, task, verdict != Verdict::Rejected)),
        };
        let job = self.jobs.get_mut(&task).unwrap();
        job.status = TaskStatus::Completed;
        job.answer = answer;
    }
}
