//! The actions that the reader may take now.

use huiqian_api::{InstanceView, Open, TaskView, WhyKind};
use huiqian_domain::{command::Action, event::TaskType, flow::Flow};
use maud::{Markup, Render, html};

use super::Choice;
use crate::{
    session::Visitor,
    text::t,
    widgets::{due_tag, person},
    words::hindrances,
};

impl Choice {
    pub fn task_in(self, view: &InstanceView) -> Option<&TaskView> {
        view.tasks.iter().find(|task| Some(task.brief.id) == self.task)
    }

    fn is_advice(self, view: &InstanceView) -> bool {
        self.task_in(view).is_some_and(|task| task.brief.kind == TaskType::Advice)
    }

    pub fn needs_reason(self, view: &InstanceView) -> bool {
        self.action.needs_reason()
            || self.task_in(view).is_some_and(|task| task.needs_reason.contains(&self.action.into()))
    }

    pub fn needs_dialog(self, view: &InstanceView) -> bool {
        use Action::*;
        self.needs_reason(view)
            || !matches!(self.action, Approve | Complete | Resubmit | Claim | Unclaim | Execute | Comment | Remind)
    }

    pub fn may_void(self) -> bool {
        matches!(self.action, Action::Return | Action::Jump | Action::ApproverWithdraw)
    }

    pub fn is_destructive(self, view: &InstanceView) -> bool {
        use Action::*;
        matches!(self.action, Reject | AdminReject | AdminTerminate | Withdraw) && !self.is_advice(view)
    }

    fn is_main(self) -> bool {
        use Action::*;
        matches!(self.action, Approve | Complete | Resubmit | AdminResume | AdminRetry)
    }

    pub fn label(self, v: &Visitor, view: &InstanceView) -> &'static str {
        match self.action {
            Action::Approve if self.claims_first => v.t("claim-and-approve"),
            Action::Complete if self.claims_first => v.t("claim-and-complete"),
            Action::Approve if self.is_advice(view) => v.t("advise-for"),
            Action::Reject if self.is_advice(view) => v.t("advise-against"),
            action => v.action(action),
        }
    }
}

/// Whether it is the reader's own work, rather than something they may do to another's.
pub fn is_mine(v: &Visitor, task: &TaskView) -> bool {
    let is_held = task.brief.assignee.as_ref().is_some_and(|assignee| assignee.id == **v.caller.id());
    task.is_open() && (is_held && !task.actions.is_empty() || task.offers(Action::Claim))
}

fn choices(task: &TaskView) -> Vec<Choice> {
    let at_once: &[_] = match task.offers(Action::Claim) {
        true if task.brief.kind == TaskType::Work => &[Action::Complete],
        true => &[Action::Approve, Action::Reject],
        false => &[],
    };
    let at_once =
        at_once.iter().map(|action| Choice { action: *action, task: Some(task.brief.id), claims_first: true });
    at_once
        .chain(task.actions.iter().filter_map(Open::known).map(|action| Choice::new(action, Some(task.brief.id))))
        .collect()
}

fn overall(view: &InstanceView) -> impl Iterator<Item = Choice> {
    let take_backs = view.tasks.iter().filter(|task| !task.is_open()).flat_map(choices);
    view.actions.iter().filter_map(Open::known).map(|action| Choice::new(action, None)).chain(take_backs)
}

pub fn is_offered(view: &InstanceView, wanted: Choice) -> bool {
    let mut all = overall(view).chain(view.tasks.iter().flat_map(choices));
    all.any(|it| (it.action, it.task) == (wanted.action, wanted.task))
}

pub struct Buttons<'a> {
    pub v: &'a Visitor,
    pub view: &'a InstanceView,
    pub flow: &'a Flow,
    /// The page has come with a draft, which may be days old and out of sight. A dialog then shows what would be sent.
    pub ask_first: bool,
}

impl Buttons<'_> {
    /// `step` tells it from others like it.
    fn button(&self, it: Choice, step: Option<impl Render>) -> Markup {
        let Self { v, view, .. } = *self;
        let opens = it.needs_dialog(view) || self.ask_first && it.action != Action::Comment;
        html! {
            button.primary[it.is_main()].danger[it.is_destructive(view)] name=(if opens { "open" } else { "do" }) value=(it.to_string()) {
                (it.label(v, view)) @if let Some(step) = step { (t!(v, "colon")) (step) }
            }
        }
    }

    /// The first few as buttons, and the rest in a menu.
    fn group(&self, mut choices: Vec<Choice>, in_view: impl Fn(Choice) -> bool) -> Markup {
        let Self { v, view, flow, .. } = *self;
        choices.sort_by_key(|it| (!it.is_main(), it.action != Action::Reject, it.action == Action::AdminTerminate));
        let (shown, rest): (Vec<_>, Vec<_>) = choices.iter().partition(|it| in_view(**it));
        let button = |it: Choice| {
            let has_twin = choices.iter().any(|other| other.action == it.action && other.task != it.task);
            let task = it.task_in(view).filter(|_| has_twin);
            self.button(it, task.map(|task| v.step_name(flow, &task.brief.step)))
        };
        html! {
            @for it in shown { (button(it)) }
            @if !rest.is_empty() {
                details.menu { summary.button { (v.t("more")) } div { @for it in rest { (button(it)) } } }
            }
        }
    }

    pub fn bar(&self) -> Markup {
        let Self { v, view, flow, .. } = *self;
        let mine: Vec<_> = view.tasks.iter().filter(|task| is_mine(v, task)).collect();
        let in_view = |it: Choice| it.is_main() || matches!(it.action, Action::Reject | Action::Return);
        html! {
            @for (index, task) in mine.iter().enumerate() {
                .buttons {
                    @if mine.len() > 1 { strong { (v.step_name(flow, &task.brief.step)) } }
                    (self.group(choices(task).into_iter().chain(overall(view).filter(|_| index == 0)).collect(), in_view))
                }
            }
            @if mine.is_empty() {
                @let is_short = overall(view).count() <= 3;
                .buttons {
                    (self.group(overall(view).collect(), |it| is_short || it.is_main() || it.action == Action::Comment))
                }
            }
        }
    }

    /// Who has it now, and why.
    pub fn waiting(&self) -> Markup {
        let Self { v, view, flow, .. } = *self;
        html! {
            ul.waiting { @for task in view.tasks.iter().filter(|task| task.is_open()) {
                @let pool = view.waiting_on.iter().filter(|it| it.task_id == task.brief.id && task.why.is_none());
                @let (stand_ins, others): (Vec<_>, Vec<_>) = pool.partition(|it| it.why.kind == WhyKind::StandIn);
                @let why = task.why.as_ref().or(others.first().map(|it| &it.why));
                li {
                    div {
                        span.people {
                            @if let Some(assignee) = &task.brief.assignee { (person(assignee)) } @else {
                                @for it in task.candidates.iter().take(10) { (person(it)) }
                                @if task.candidates.is_empty() { (v.t("another-system")) }
                            }
                            @if let Some(due) = task.brief.due_date { (due_tag(v, due, v.caller.now.into())) }
                        }
                        p.meta {
                            span { (v.step_name(flow, &task.brief.step)) }
                            span { (v.task(&task.brief).1) }
                            @if task.brief.kind == TaskType::Advice { span { (v.t("advice-only")) } }
                            @if let Some(why) = why { span { (t!(v, "why", why = v.why(flow, why))) } }
                            @for it in stand_ins.iter().take(10) {
                                span { bdi { (it.person.name) } " " (v.why(flow, &it.why)) }
                            }
                        }
                        @for stuck in view.stuck.iter().filter(|it| it.task_id == task.brief.id) {
                            p.hindrance {
                                (hindrances::stuck(v, stuck)) " " (v.t("admin-can-reassign"))
                            }
                        }
                        @for left in view.left_waiting.iter().filter(|it| it.task_id == task.brief.id).take(10) {
                            p.hindrance { (hindrances::left_waiting(v, left)) }
                        }
                    }
                    @if !is_mine(v, task) {
                        .buttons {
                            (self.group(choices(task), |it| matches!(it.action, Action::Remind | Action::AdminReassign)))
                        }
                    }
                }
            } }
        }
    }
}
