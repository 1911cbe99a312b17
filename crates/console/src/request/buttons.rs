//! The actions that the reader may take now.

use huiqian_api::{InstanceView, Open, TaskView, WhyKind};
use huiqian_domain::{
    command::Action,
    event::TaskType,
    flow::{Flow, Human},
};
use maud::{Markup, Render, html};

use super::Choice;
use crate::{
    session::Visitor,
    text::t,
    widgets::{due_tag, folded, person},
    words::hindrances,
};

/// With more of their own, the reader's buttons would cover the form if they stayed on the screen.
const TASKS_PINNED: usize = 2;
/// In a list. A step may have a thousand.
const TASKS_UNFOLDED: usize = 10;

impl Choice {
    pub fn task_in(self, view: &InstanceView) -> Option<&TaskView> {
        view.tasks.iter().find(|task| Some(task.brief.id) == self.task)
    }

    fn is_advice(self, view: &InstanceView) -> bool {
        self.task_in(view).is_some_and(|task| task.brief.kind == TaskType::Advice)
    }

    pub fn needs_reason(self, view: &InstanceView, flow: &Flow) -> bool {
        let Some(task) = self.task_in(view) else { return self.action.needs_reason() };
        // Until it is claimed, a task says nothing of the decision that would follow.
        let is_asked = |action| human_of(flow, task).is_some_and(|human| human.needs_comment.contains(&action));
        self.action.needs_reason()
            || task.needs_reason.contains(&self.action.into())
            || (self.claims_first && (is_asked(self.action) || is_asked(Action::Claim)))
    }

    pub fn needs_dialog(self, view: &InstanceView, flow: &Flow) -> bool {
        use Action::*;
        self.needs_reason(view, flow)
            || !matches!(self.action, Approve | Complete | Resubmit | Claim | Unclaim | Execute | Comment | Remind)
    }

    pub fn may_void(self) -> bool {
        matches!(self.action, Action::Return | Action::Jump | Action::ApproverWithdraw | Action::Migrate)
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
            Action::RemoveSign if self.task_in(view).is_some_and(|task| task.returns_to.is_some()) => v.t("call-back"),
            action => v.action(action),
        }
    }
}

/// Whether it is the reader's own work, rather than something they may do to another's.
pub fn is_mine(v: &Visitor, task: &TaskView) -> bool {
    let is_held = task.brief.assignee.as_ref().is_some_and(|assignee| assignee.id == **v.caller.id());
    task.is_open() && (is_held && !task.actions.is_empty() || task.offers(Action::Claim))
}

pub fn human_of<'a>(flow: &'a Flow, task: &TaskView) -> Option<&'a Human> {
    flow[flow.find(&task.brief.step)?].human()
}

fn choices(flow: &Flow, task: &TaskView) -> Vec<Choice> {
    let at_once: &[_] = match task.offers(Action::Claim) {
        true if task.brief.kind == TaskType::Work => &[Action::Complete],
        true => &[Action::Approve, Action::Reject],
        false => &[],
    };
    let is_allowed = |action: &&Action| !human_of(flow, task).is_some_and(|human| human.forbid.contains(action));
    let at_once = at_once.iter().filter(is_allowed).map(|action| Choice {
        action: *action,
        task: Some(task.brief.id),
        claims_first: true,
    });
    at_once
        .chain(task.actions.iter().filter_map(Open::known).map(|action| Choice::new(action, Some(task.brief.id))))
        .collect()
}

fn overall(view: &InstanceView, flow: &Flow) -> impl Iterator<Item = Choice> {
    let take_backs = view.tasks.iter().filter(|task| !task.is_open()).flat_map(|task| choices(flow, task));
    view.actions.iter().filter_map(Open::known).map(|action| Choice::new(action, None)).chain(take_backs)
}

pub fn is_offered(view: &InstanceView, flow: &Flow, wanted: Choice) -> bool {
    let mut all = overall(view, flow).chain(view.tasks.iter().flat_map(|task| choices(flow, task)));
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
        let Self { v, view, flow, .. } = *self;
        let opens = it.needs_dialog(view, flow) || self.ask_first && it.action != Action::Comment;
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
            self.button(it, task.map(|task| v.task_name(flow, &task.brief)))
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
        let spans_steps = mine.iter().any(|task| task.brief.step != mine[0].brief.step);
        let own = |(index, task): (usize, &&TaskView)| {
            let choices = choices(flow, task).into_iter().chain(overall(view, flow).filter(|_| index == 0));
            let name = match task.brief.group.as_deref() {
                _ if spans_steps => Some(v.task_name(flow, &task.brief)),
                Some(key) => v.group_name(flow, &task.brief.step, key),
                None => (mine.len() > 1).then(|| v.task_name(flow, &task.brief)),
            };
            html! { .buttons.task[name.is_some()] role=[name.as_ref().map(|_| "group")] aria-label=[&name] {
                @if let Some(name) = &name { strong { bdi { (name) } } }
                (self.group(choices.collect(), in_view))
            } }
        };
        let lines: Vec<_> = mine.iter().enumerate().map(own).collect();
        html! { .actions.many[mine.len() > TASKS_PINNED] {
            @if mine.len() > TASKS_PINNED { h2 { (v.t("your-tasks")) span.count { (mine.len()) } } }
            (folded(v, &lines, TASKS_UNFOLDED, |lines| html! { .stack { @for line in lines { (line) } } }))
            @if mine.is_empty() {
                @let is_short = overall(view, flow).count() <= 3;
                .buttons {
                    (self.group(overall(view, flow).collect(), |it| is_short || it.is_main() || it.action == Action::Comment))
                }
            }
        } }
    }

    /// Who has it now, and why.
    pub fn waiting(&self) -> Markup {
        let open: Vec<_> = self.view.tasks.iter().filter(|task| task.is_open()).collect();
        // What needs an admin must not be folded away.
        let is_stuck = |task: &&TaskView| self.view.stuck.iter().any(|it| it.task_id == task.brief.id);
        let (mut tasks, moving): (Vec<_>, Vec<_>) = open.into_iter().partition(is_stuck);
        tasks.extend(moving);
        folded(
            self.v,
            &tasks,
            TASKS_UNFOLDED,
            |tasks| html! { ul.waiting { @for task in tasks { (self.holder(task)) } } },
        )
    }

    fn holder(&self, task: &TaskView) -> Markup {
        let Self { v, view, flow, .. } = *self;
        let pool = view.waiting_on.iter().filter(|it| it.task_id == task.brief.id && task.why.is_none());
        let (stand_ins, others): (Vec<_>, Vec<_>) = pool.partition(|it| it.why.kind == WhyKind::StandIn);
        let why = task.why.as_ref().or(others.first().map(|it| &it.why));
        html! { li {
            div {
                span.people {
                    @if let Some(assignee) = &task.brief.assignee { (person(assignee)) } @else {
                        @for it in task.candidates.iter().take(10) { (person(it)) }
                        @if task.candidates.is_empty() { (v.t("another-system")) }
                    }
                    @if let Some(due) = task.brief.due_date { (due_tag(v, due, v.caller.now.into())) }
                }
                p.meta {
                    bdi { (v.task_name(flow, &task.brief)) }
                    @let is_lent = view.tasks.iter().any(|it| it.returns_to == Some(task.brief.id) && it.is_open());
                    span { (if is_lent { v.t("task-lent") } else { v.task(&task.brief).1 }) }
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
                    (self.group(choices(flow, task), |it| {
                        matches!(it.action, Action::Remind | Action::AdminReassign)
                            || (it.action == Action::RemoveSign && task.returns_to.is_some())
                    }))
                }
            }
        } }
    }
}
