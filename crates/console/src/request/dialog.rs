//! What an action needs to know, and what it would do, before it is confirmed.

use huiqian_api::{FieldView, InstanceView, StepStatus, TaskView};
use huiqian_app::filling::FormOf;
use huiqian_domain::{
    command::Action,
    flow::{Flow, Rule},
    ids::StepId,
    instance::Part,
};
use maud::{Markup, html};

use super::{
    Choice,
    acting::{Foreseen, dry_run, later_version},
    buttons::{human_of, is_mine},
    details::comment_box,
    editing, unsent,
};
use crate::{
    drafts::Saved,
    fields::{self, Entered, Findings, Inputs},
    files::Files,
    params::Params,
    picker::Among,
    request_path,
    session::Visitor,
    text::t,
    widgets::{Tone, hidden, notice, person, refused, status_tag},
};

pub struct Dialog<'a> {
    v: &'a Visitor,
    view: &'a InstanceView,
    flow: &'a Flow,
    chosen: Choice,
    saved: &'a Saved,
    /// What was typed into this dialog, rather than into another or the page.
    form: Params,
}

impl<'a> Dialog<'a> {
    pub fn new(v: &'a Visitor, view: &'a InstanceView, flow: &'a Flow, chosen: Choice, saved: &'a Saved) -> Self {
        let is_own = saved.form.text("dialog") == chosen.to_string();
        // The page is at the latest revision and offers the latest version, whichever the draft began on.
        let form =
            saved.form.pairs().filter(|(name, _)| is_own && !matches!(*name, "revision" | "flow_version")).collect();
        Self { v, view, flow, chosen, saved, form }
    }

    fn task(&self) -> Option<&'a TaskView> {
        self.chosen.task_in(self.view)
    }

    pub async fn render(&self, news: &Markup) -> Markup {
        let Self { v, view, flow, chosen, saved, ref form } = *self;
        // A return has a default target, and a jump has none.
        let is_aimed = chosen.action != Action::Jump || form.has("target");
        let foreseen =
            if chosen.may_void() && is_aimed { Some(dry_run(v, view, flow, chosen, form).await) } else { None };
        html! {
            dialog.fields open aria-labelledby="dialog-title" {
                header {
                    h2 #dialog-title { (chosen.label(v, view)) }
                    p.meta {
                        bdi { (view.heading.title) }
                        @if let Some(task) = self.task() {
                            bdi { (v.task_name(flow, &task.brief)) }
                            @if let Some(assignee) = &task.brief.assignee { bdi { (assignee.name) } }
                        }
                    }
                }
                (news)
                (hidden("dialog", chosen))
                (self.inputs())
                (self.edits())
                @match &foreseen {
                    Some(Ok(foreseen)) => { (self.foreseen(foreseen)) (hidden("foreseen", format!("{foreseen:?}"))) },
                    Some(Err(refusal)) if saved.problem.is_none() => (refused(v, refusal, Some(flow))),
                    _ => {},
                }
                (comment_box(v, &saved.form, chosen.needs_reason(view, flow)))
                .buttons {
                    button.primary.danger[chosen.is_destructive(view)] name="do" value=(chosen.to_string()) {
                        (chosen.label(v, view))
                    }
                    button data-close formnovalidate { (v.t("cancel")) }
                    button hidden data-refresh formnovalidate name="open" value=(chosen.to_string()) {}
                }
                (unsent::draft(v, &view.heading.id).status(saved, false, &request_path(&view.heading.id)))
            }
        }
    }

    fn inputs(&self) -> Markup {
        let Self { v, view, flow, chosen, ref form, .. } = *self;
        let holds_the_seat = self.task().is_some_and(|task| task.part == Part::Main);
        let step = self.task().and_then(|task| human_of(flow, task));
        html! {
            @match chosen.action {
                Action::Return => {
                    @let targets = self.task().into_iter().flat_map(|task| &task.return_targets).map(|it| it.id.as_str());
                    (self.targets(v.t("return-previous"), targets))
                    (self.tick("keep", v.t("return-keep")))
                },
                Action::Jump => {
                    @let initiator = StepId::INITIATOR;
                    (self.targets(v.t("choose"), [initiator.as_str()].into_iter().chain(flow.steps.iter().map(|it| it.id.as_str()))))
                    (self.tick("force", v.t("jump-force")))
                    (self.variables())
                },
                Action::Delegate => {
                    @let comes_back = form.has("comes_back");
                    p { (v.t(if comes_back { "delegate-lend-help" } else { "delegate-help" })) }
                    @if let Some(people) = step.and_then(|step| step.delegate_to.as_ref()) { p { (v.delegates(flow, people)) } }
                    (self.people(v.t("delegate-person"), false))
                    @if !comes_back {
                        .field { label for="role" { (v.t("delegate-role")) } input #role name="role" value=(form.text("role")); }
                    }
                    (self.tick("comes_back", v.t("delegate-comes-back")))
                },
                Action::Forward => {
                    (self.people(v.t("forward-to"), false))
                    @let share = holds_the_seat.then_some(("SHARE", v.t("forward-share")));
                    (self.options("mode", [share, Some(("CONSULT", v.t("forward-consult")))]))
                },
                Action::AddSign if self.task().is_some_and(|task| !is_mine(v, task) || task.offers(Action::Claim)) => {
                    (self.people(v.t("signers"), true))
                    @let all_must_agree = step.filter(|step| !step.rule.counts_votes() && step.rule != Rule::Any);
                    @let alongside = all_must_agree.map(|_| ("ALONGSIDE", v.t("signers-alongside-them")));
                    (self.options("position", [alongside, Some(("BEFORE", v.t("signers-before-them"))), Some(("AFTER", v.t("signers-after-them")))]))
                },
                Action::Migrate => @if let Some(to) = later_version(v, view, form) {
                    (hidden("flow_version", to))
                    p { (t!(v, "migrate-help", from = view.heading.flow_version, to = to)) }
                },
                Action::AddSign => {
                    (self.people(v.t("signers"), true))
                    @let alongside = step.filter(|step| !step.rule.counts_votes()).map(|_| ("ALONGSIDE", v.t("signers-alongside")));
                    (self.options("position", [alongside, Some(("BEFORE", v.t("signers-before"))), Some(("AFTER", v.t("signers-after")))]))
                },
                Action::AdminReassign => (self.people(v.t("reassign-to"), false)),
                Action::AdminResume => @if let Some(step) = view.steps.iter().find(|step| step.status == StepStatus::Short) {
                    (self.people(&t!(v, "resume-people", step = v.short_of_people(Some(flow), step)), true))
                    p { (v.t("resume-help")) }
                },
                Action::AdminRetry => { p { (v.t("retry-help")) } (self.variables()) },
                Action::AdminTerminate | Action::Withdraw => p { (v.t("ending-help")) },
                Action::AdminSuspend => p { (v.t("suspend-help")) },
                Action::Cancel => p { (v.t("skip-help")) },
                Action::Escalate => p { (v.t("escalate-help")) },
                _ => {},
            }
        }
    }

    /// What becomes of the reader's changes to the form, which the dialog covers.
    fn edits(&self) -> Markup {
        let (v, action) = (self.v, self.chosen.action);
        let (files, form) = (Files::of(v, &self.view.heading.id), &self.saved.form);
        let edited = unsent::edited(v, self.view, form);
        let fields = v.list(edited.iter().map(|field| &field.label));
        let changes = html! { @for field in &edited {
            @let new = unsent::edit(v, self.view, field, form).map(|edit| edit.value(v, field));
            (fields::change(files, &field.label, Some(field), editing::offered(v, self.view, field).as_deref(), new.as_ref()))
        } };
        let brings_in = matches!(action, Action::Forward | Action::AddSign | Action::Delegate);
        html! {
            @if fields.is_empty() {
            } @else if unsent::takes_edits(action) {
                (notice(Tone::Warning, html! { strong { (t!(v, "edits-sent", fields = &fields)) } (changes) }))
            } @else if brings_in && self.task().is_some_and(|task| task.offers(Action::Execute)) {
                .choices { label {
                    input type="checkbox" name="save" checked[self.form.has("save") || !self.form.has("dialog")];
                    (t!(v, "edits-save", fields = &fields))
                } }
                (changes)
            } @else {
                p { (t!(v, "edits-not-sent", fields = &fields)) }
            }
        }
    }

    fn targets<'s>(&self, blank: &str, ids: impl Iterator<Item = &'s str>) -> Markup {
        html! { .field {
            label for="target" { (self.v.t("target-step")) }
            select #target name="target" data-refreshes {
                option value="" { (blank) }
                @for id in ids {
                    option value=(id) selected[self.form.text("target") == id] { (self.v.step_name(self.flow, id)) }
                }
            }
        } }
    }

    fn tick(&self, name: &str, label: &str) -> Markup {
        html! {
            .choices {
                label { input type="checkbox" name=(name) checked[self.form.has(name)] data-refreshes; (label) }
            }
        }
    }

    /// Those that the step would refuse are `None`.
    fn options<const N: usize>(&self, name: &str, options: [Option<(&str, &str)>; N]) -> Markup {
        let options: Vec<_> = options.into_iter().flatten().collect();
        let chosen = self.form.get(name).unwrap_or(options[0].0);
        html! { .choices.stacked { @for (value, label) in options {
            label { input type="radio" name=(name) value=(value) checked[value == chosen]; (label) }
        } } }
    }

    fn people(&self, label: &str, many: bool) -> Markup {
        let chosen: Vec<_> = self.form.all("users").collect();
        html! { .field { label for="users" { (label) } (Among::People.input(self.v, "users", &chosen, many)) } }
    }

    fn variables(&self) -> Markup {
        let all = FieldView::all(&self.flow.variables);
        let all: Vec<_> = all.into_iter().map(|field| FieldView { required: false, ..field }).collect();
        let (findings, form) =
            (&Findings::default().after(self.saved.problem.as_ref()), FormOf::Request(&self.view.heading.id));
        let inputs = Inputs { files: Files::own(self.v), flow: self.flow, form, findings, named: &[] };
        let is_used = findings.is_refused()
            || self.form.pairs().any(|(name, value)| name.starts_with("variables.") && !value.is_empty());
        html! { @if !all.is_empty() { details open[is_used] {
            summary { (self.v.t("set-variables")) }
            .fields { (inputs.all(&all, "variables", |field, path| Entered::sent(field, path, &self.form))) }
        } } }
    }

    fn foreseen(&self, Foreseen { voided, ending, asks, suspends }: &Foreseen) -> Markup {
        let (v, migrates) = (self.v, self.chosen.action == Action::Migrate);
        html! {
            @if let Some(ending) = *ending {
                (notice(Tone::Warning, html! { strong { (v.t("ends-as")) } " " (status_tag(v, ending)) }))
                @if migrates { (self.tick("force", v.t("migrate-force"))) }
            } @else if migrates {
                @if *suspends { (notice(Tone::Warning, v.t("migrate-suspends"))) }
                p { @if asks.is_empty() { (v.t("asks-nobody-new")) } @else { (t!(v, "asks-steps", steps = v.list(asks))) } }
            }
            @if ending.is_none() || !voided.is_empty() { (self.voided(voided)) }
        }
    }

    fn voided(&self, voided: &[i32]) -> Markup {
        let v = self.v;
        let tasks =
            self.view.tasks.iter().map(|task| &task.brief).filter(|task| voided.binary_search(&task.id).is_ok());
        let tasks: Vec<_> = tasks.filter_map(|task| Some((task, task.assignee.as_ref()?))).collect();
        if tasks.is_empty() {
            return notice(Tone::Quiet, v.t("voids-nothing"));
        }
        let text = html! {
            strong { (if self.chosen.action == Action::Migrate { v.t("migrate-sets-aside") } else { v.t("voids-these") }) }
            @for (task, who) in tasks { p.people { (person(who)) small { (v.task_name(self.flow, task)) } } }
        };
        notice(Tone::Warning, text)
    }
}
