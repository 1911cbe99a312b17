//! What an answer was for, and whether its giver was entitled to it or to its reuse, by `docs/actions.md`.

use huiqian_domain::{
    command::Action,
    directory::Permission,
    flow::{IfRepeated, OnTimeout},
    ids::{TaskId, UserId},
    instance::StepOutcome,
};

use super::{Act, Fault, Sight, ledger::Ledger, records::Answer, require};

impl Ledger {
    pub(super) fn answer(&self, act: &Act<'_>, task: TaskId, is_yes: bool) -> Answer {
        let pass = &self.passes[self.pass_of(task)];
        let (step, actor) = (&act.flow[pass.step], &act.entry.actor);
        let is_automatic = matches!(act.command.action, Action::AutoApprove | Action::AutoReject);
        let is_by_admin = matches!(act.command.action, Action::AdminApprove | Action::AdminReject);
        let entitled = if is_automatic {
            let timeout = if is_yes { OnTimeout::Approve } else { OnTimeout::Reject };
            let is_timeout = *actor == UserId::TIMER && step.human().unwrap().timing.on_timeout == Some(timeout);
            let is_allowed = is_timeout || self.has_standing(act, Permission::Auto);
            require(is_allowed, "an automatic decision lacked the right or a reason", || actor.to_string())
        } else if is_by_admin {
            require(self.is_override(act), "an admin's decision lacked the right or a reason", || actor.to_string())
        } else {
            self.holders_warrant(act, task).and_then(|warrant| {
                let is_listed = self.search(act.flow, self.pass_of(task), act.now).may_be_handed_to(actor);
                let is_good = is_listed || !is_yes || !warrant.is_handed_over;
                require(is_good, "a yes came from outside `delegate_to`", || actor.to_string())
            })
        };
        let elsewhere = self.readers.iter().filter(|(reader, ..)| reader == actor);
        let mut parts: Vec<_> = elsewhere.map(|(_, step, group)| (*step, group.clone())).collect();
        parts.push((pass.step, pass.group.clone()));
        let sight = if is_by_admin || Some(actor) == self.initiator.as_ref() {
            Sight::default()
        } else if is_automatic {
            Sight::through(act.flow, &parts)
        } else {
            Sight::through(act.flow, &parts).of_person(act.flow, &act.now.directory, actor)
        };
        Answer {
            is_yes,
            by: (!is_automatic).then(|| actor.clone()),
            given_on: task,
            is_by_admin,
            form: self.form.clone(),
            sight: sight.within(pass.group.as_ref()),
            when: act.now.clone(),
            reused: None,
            entitled,
            given_in: act.entry.version,
        }
    }

    /// An earlier yes that spares someone the asking, by `keep_approvals` or `if_repeated: skip`.
    pub(super) fn carried_answer(&self, act: &Act<'_>, task: TaskId, earlier: TaskId) -> Answer {
        let (job, old, pass) = (&self.jobs[&task], &self.jobs[&earlier], self.pass_of(task));
        let step_of = |task| self.passes[self.pass_of(task)].step;
        let then = &self.passes[self.pass_of(earlier)];
        if let Some(unshelved) = job.kept.clone().filter(|_| then.is_shelved()) {
            return unshelved;
        }
        let carried = if step_of(task) == step_of(earlier) {
            old.kept.clone().filter(|_| then.former.as_ref().is_none_or(|it| !it.has_changed && !it.shows_more))
        } else {
            let skips = act.flow[step_of(task)].human().unwrap().if_repeated == IfRepeated::Skip;
            let is_asked_here = |person: &UserId| match &job.holder {
                Some(holder) => holder == person && job.warrant.is_ok(),
                None => self.by_the_flow(act, &self.passes[pass].began, pass, person).is_ok(),
            };
            let (there, here) = (&act.flow[step_of(earlier)], &act.flow[step_of(task)]);
            let group_there = &self.passes[self.pass_of(earlier)].group;
            let may_reuse = skips
                && (group_there.is_none() || *group_there == self.passes[pass].group)
                && !old.is_delegated
                && there.hidden.iter().all(|field| here.hidden.contains(field))
                && self.passes[self.pass_of(earlier)].outcome() != Some(StepOutcome::Dissented);
            old.answer.clone().filter(|answer| may_reuse && answer.by.as_ref().is_some_and(is_asked_here))
        };
        let good = carried.filter(|answer| self.is_still_good(act.flow, answer));
        good.map(|answer| Answer {
            reused: Some(act.now.clone()),
            sight: answer.sight.within(self.passes[pass].group.as_ref()),
            ..answer
        })
        .unwrap_or_else(|| Answer {
            is_yes: true,
            by: job.holder.clone(),
            given_on: task,
            is_by_admin: false,
            form: self.form.clone(),
            sight: Sight::default(),
            when: act.now.clone(),
            reused: None,
            given_in: act.entry.version,
            entitled: Err(Fault { kind: "a yes was reused that was not good", detail: format!("task {earlier}") }),
        })
    }
}
