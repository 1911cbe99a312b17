//! The oracle's books: the form, the passes through steps, and who said what on which values.
//!
//! History is trusted for what happened and in what order, never for whether it was right.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use huiqian_domain::{
    command::Action,
    event::TaskType,
    fields::Object,
    flow::{Flow, People, StepIx, StepKind},
    history::Change,
    ids::{TaskId, UserId, Version},
    instance::{Assignment, StepOutcome, Verdict, VisitState},
    status::TaskStatus,
};
use serde_json::Value;

use super::{
    Act, Fault, Moment,
    conduct::Conduct,
    formulas::{self, Group, Variable},
    people::Search,
    records::{Answer, Job, Pass, Say},
};

#[derive(Clone, Default)]
pub struct Ledger {
    pub initiator: Option<UserId>,
    pub form: Arc<Object>,
    pub conduct: Conduct,
    pub variables: Vec<(Option<StepIx>, String, Variable)>,
    was_returned: bool,
    /// The latest entry that changed a field which is neither `minor` nor `minor: lowered`.
    edited_in: Option<Version>,
    /// What migrations filled in, which voids nothing.
    new_values: Object,
    /// Every pass that there ever was, and which of them are in force.
    pub passes: Vec<Pass>,
    pub path: BTreeMap<StepIx, usize>,
    pub says: Vec<Say>,
    pub jobs: BTreeMap<TaskId, Job>,
    /// Service tasks that have not been sent yet.
    pub calls: BTreeMap<TaskId, StepIx>,
    /// The steps that an admin skipped under an earlier version, and that the flow has yet to come by.
    pub waivers: BTreeSet<StepIx>,
    /// What each step had set before the last migration.
    pub former_variables: BTreeMap<(StepIx, String), Variable>,
    /// Who has been shown the request, and through which step and group.
    pub readers: Vec<(UserId, StepIx, Option<Group>)>,
    /// The directories that a pool may still be following.
    pub since_recheck: Vec<Moment>,
    /// The directory at every entry, with the number of passes that had begun by its end.
    pub moments: Vec<(usize, Moment)>,
}

impl Ledger {
    /// Gives the irreversible steps that acted.
    pub(super) fn read(&mut self, act: &Act<'_>) -> Result<Vec<StepIx>, Fault> {
        self.since_recheck.push(act.now.clone());
        self.read_form(act);
        self.read_command(act);
        let mut acted = Vec::new();
        for change in &act.entry.changes {
            self.read_step(act, change);
            if let Change::TasksInherited { step, tasks, .. } = change {
                self.inherit(act, *step, tasks)?;
            }
            self.read_task(act, change);
            self.read_reuse(act, change)?;
            acted.extend(self.read_deed(act, change));
        }
        self.moments.push((self.passes.len(), act.now.clone()));
        Ok(acted)
    }

    pub fn with_acts(&self, now: &Moment) -> Moment {
        Moment { acts: self.conduct.acts.clone(), ..now.clone() }
    }

    /// The people of a pass by the form as it is now.
    pub fn search<'a>(&'a self, flow: &'a Flow, pass: usize, when: &'a Moment) -> Search<'a> {
        let step = &flow[self.passes[pass].step];
        Search {
            flow,
            step: self.passes[pass].step,
            acts: &when.acts,
            human: step.human().unwrap(),
            is_approval: matches!(step.kind, StepKind::Approve(_)),
            initiator: self.initiator.as_ref().unwrap(),
            directory: &when.directory,
            scope: self.passes[pass].scope(&self.form, when),
        }
    }

    pub fn pass_of(&self, task: TaskId) -> usize {
        self.says[self.jobs[&task].say].pass
    }

    /// Whether a yes may spare someone the asking, by "Reusing a yes".
    pub fn is_still_good(&self, flow: &Flow, answer: &Answer) -> bool {
        let is_news = |variable: &Variable| match variable {
            Variable::Computed(_) => false,
            Variable::FromService { set_in, .. } => *set_in > answer.given_in,
            Variable::FromAdmin(_) => true,
        };
        let mut then = self.new_values.clone();
        then.extend(Object::clone(&answer.form));
        let is_no_higher = |field: &str| {
            then.get(field) == self.form.get(field) || formulas::is_lowered(flow, field, &then, &self.form)
        };
        let mut lowerable = flow.form.fields.iter().filter(|(_, field)| field.minor_if_lowered);
        self.edited_in <= Some(answer.given_in)
            && lowerable.all(|(name, _)| is_no_higher(name))
            && !self.variables.iter().any(|(.., variable)| is_news(variable))
    }

    fn pass_mut(&mut self, step: StepIx) -> &mut Pass {
        &mut self.passes[self.path[&step]]
    }

    /// First, because a yes that carries an edit is on the new values.
    fn read_form(&mut self, act: &Act<'_>) {
        for change in &act.entry.changes {
            if let Change::Started(submission) = change {
                self.initiator = Some(submission.initiator.clone());
                self.form = submission.form.to_object().into();
            }
            if let Change::FormEdited { values, .. } = change {
                let is_new_field = |name: &str| act.command.action == Action::Migrate && !self.form.contains_key(name);
                let is_minor = |name| act.flow.form.fields.get(name).is_none_or(|it| it.minor || it.minor_if_lowered);
                if values.names().any(|name| !is_new_field(name) && !is_minor(name)) {
                    self.edited_in = Some(act.entry.version);
                }
                let new: Vec<_> = values.to_object().into_iter().filter(|(name, _)| is_new_field(name)).collect();
                self.new_values.extend(new);
                let form = Arc::make_mut(&mut self.form);
                form.extend(values.to_object());
                form.retain(|_, value| !value.is_null());
                let is_edited = |field: &str| values.names().any(|name| name == field);
                for pass in &mut self.passes {
                    let human = act.flow[pass.step].human();
                    let entries = human.into_iter().flat_map(|human| human.by.iter().chain(&human.veto));
                    if entries.flat_map(People::fields).any(is_edited) {
                        pass.edited = vec![act.now.clone()];
                    } else if pass.group.is_some() && is_edited("lines") {
                        pass.edited.push(act.now.clone());
                    }
                }
            }
        }
    }

    /// What the command means, whether or not the engine recorded it.
    fn read_command(&mut self, act: &Act<'_>) {
        let job = act.command.task_id.and_then(|task| self.jobs.get(&task)).cloned();
        if act.command.action == Action::AdminResume && self.is_override(act) {
            let short = self.path.values().find(|pass| matches!(self.passes[**pass].state, VisitState::Short(_)));
            if let Some(&pass) = short {
                self.passes[pass].appointed.extend(act.command.users.clone());
                self.passes[pass].resumed.push(act.now.clone());
            }
        }
        if let Some(job) = job.filter(|_| act.command.action == Action::RemoveSign) {
            let may_remove = self.is_override(act) || self.says[job.say].added_by.as_ref() == Some(&act.entry.actor);
            let removes_seat = act.entry.changes.iter().any(|change| matches!(change, Change::SeatRemoved { .. }));
            let say = &mut self.says[job.say];
            say.is_removed |= may_remove && (say.is_signer || removes_seat);
        }
        if act.command.action == Action::ApproverWithdraw {
            for job in self.jobs.values_mut() {
                job.answer.take_if(|answer| Some(answer.given_on) == act.command.task_id);
            }
        }
    }

    fn read_step(&mut self, act: &Act<'_>, change: &Change) {
        match change {
            Change::Returned { .. } => self.was_returned = true,
            Change::VariablesSet(assignment) => self.assign(act, assignment),
            Change::Copied(copy) => self.readers.extend(copy.people.iter().map(|who| (who.clone(), copy.step, None))),
            Change::StepEntered { step, entrance } => self.enter(act, *step, None, entrance.targeted),
            Change::GroupEntered { group, key, targeted } => {
                let column = act.flow[*group].per().unwrap().column.clone();
                self.enter(act, *group, Some(Group { column, key: key.clone() }), *targeted);
            }
            Change::BranchTaken { step, branch } if self.is_override(act) => {
                let target = act.command.target_step.as_ref().and_then(|id| act.flow.find(id));
                let mut forks = target.into_iter().flat_map(|target| act.flow.forks_above(target));
                if act.command.action == Action::Jump && forks.any(|at| at.block == *step && at.branch == *branch) {
                    self.pass_mut(*step).is_targeted = true;
                    self.pass_mut(*step).forced_branches.push(*branch);
                }
            }
            Change::StepStateChanged { step, to } => self.pass_mut(*step).state = to.clone(),
            Change::StepReopened { step } => self.pass_mut(*step).state = VisitState::Running,
            Change::StepLeft { step, outcome } => {
                let is_skipped = matches!(outcome, StepOutcome::JumpedOver | StepOutcome::Cancelled);
                let stays_waived = self.waivers.remove(step) && is_skipped;
                let waives = matches!(
                    (act.command.action, outcome),
                    (Action::Jump, StepOutcome::JumpedOver) | (Action::Cancel, StepOutcome::Cancelled)
                );
                self.pass_mut(*step).is_waived = (waives && self.is_override(act)) || stays_waived;
                self.pass_mut(*step).state = VisitState::Ended(*outcome);
            }
            Change::StepUndone { step, .. } => {
                self.waivers.remove(step);
                self.path.retain(|other, _| other != step && other.whole() != *step);
                self.variables.retain(|(set_by, ..)| *set_by != Some(*step));
            }
            _ => {}
        }
    }

    fn enter(&mut self, act: &Act<'_>, step: StepIx, group: Option<Group>, is_targeted: bool) {
        self.path.retain(|other, _| other.whole() != step);
        self.path.insert(step, self.passes.len());
        self.passes.push(Pass {
            step,
            group,
            began: self.with_acts(act.now),
            edited: Vec::new(),
            variables: self.variables.iter().map(|(_, name, value)| (name.clone(), value.clone())).collect(),
            was_returned: self.was_returned,
            state: VisitState::Running,
            is_targeted,
            forced_branches: Vec::new(),
            is_waived: false,
            appointed: Vec::new(),
            resumed: Vec::new(),
            acted_on: None,
            kept_from: None,
            is_deed: false,
            is_finished_work: false,
            former: None,
        });
    }

    fn assign(&mut self, act: &Act<'_>, assignment: &Assignment) {
        for (name, value) in assignment.values.to_object() {
            if assignment.step.is_none() {
                self.overwrite(act, &name, &value);
            }
            let variable = match assignment.step.map(|step| (step, &act.flow[step].kind)) {
                None => Variable::FromAdmin(value),
                Some((_, StepKind::Compute(set))) => {
                    Variable::Computed(set.iter().find(|(other, _)| *other == name).unwrap().1.source().into())
                }
                // No service answers in a migration.
                Some((step, _)) if act.command.action == Action::Migrate => {
                    let former = self.former_variables[&(step, name.clone())].clone();
                    assert_eq!(former.value(&self.form), Some(value));
                    former
                }
                Some((step, _)) => Variable::FromService {
                    value,
                    set_in: act.entry.version,
                    sent: self.pass_mut(step).acted_on.clone().unwrap(),
                },
            };
            self.variables.push((assignment.step, name, variable));
        }
    }

    /// An admin's new value for a variable voids every yes but those upstream of the step that had set it, or of
    /// an irreversible one that has acted.
    fn overwrite(&mut self, act: &Act<'_>, name: &str, value: &Value) {
        let Some((Some(setter), _, old)) = self.variables.iter().rfind(|(_, other, _)| other == name) else { return };
        if old.value(&self.form).as_ref() == Some(value) {
            return;
        }
        let has_acted = |pass: &&Pass| pass.acted_on.is_some() && is_irreversible(act.flow, pass.step);
        let acted = self.path.values().map(|pass| &self.passes[*pass]).filter(has_acted);
        let bounds: Vec<_> = acted.map(|pass| pass.step).chain([*setter]).collect();
        for job in self.jobs.values_mut() {
            let step = self.passes[self.says[job.say].pass].step;
            if matches!(act.flow[step].kind, StepKind::Approve(_))
                && !bounds.iter().any(|bound| act.flow.is_upstream(step, *bound))
            {
                job.answer.take_if(|answer| answer.is_yes);
            }
        }
    }

    /// Notes a call to a service or the completion of work, and gives its step if that cannot be undone.
    fn read_deed(&mut self, act: &Act<'_>, change: &Change) -> Option<StepIx> {
        if let Change::TaskMade(task) = change
            && task.kind == TaskType::Service
        {
            self.calls.insert(task.id, task.step?);
        }
        let step = match change {
            Change::TaskMoved { task, to: TaskStatus::Pending } => self.calls.remove(task)?,
            Change::TaskDecided { task, decision } if decision.verdict == Verdict::Done => {
                self.passes[self.says[self.jobs.get(task)?.say].pass].step
            }
            _ => return None,
        };
        self.pass_mut(step).acted_on = Some(self.form.clone());
        is_irreversible(act.flow, step).then_some(step)
    }
}

pub fn is_irreversible(flow: &Flow, step: StepIx) -> bool {
    matches!(&flow[step].kind, StepKind::Service(service) if !service.repeatable)
        || matches!(&flow[step].kind, StepKind::Work(work) if !work.repeatable)
}
