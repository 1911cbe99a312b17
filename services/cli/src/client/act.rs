//! `huiqian act`.

use std::{collections::BTreeSet, path::PathBuf};

use anyhow::Result;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use huiqian_api::{DecisionView, Heading, InstanceView, Me, Problem, TaskView};
use huiqian_domain::{
    command::{Action, ForwardMode, Position},
    document::suggestion,
    instance::Verdict,
    refusal::Code,
};
use strum::IntoEnumIterator;

use super::{
    Common,
    api::Api,
    deliver::{Delivery, outcome},
    failure::Exit,
    fields::{FormArgs, verbatim},
    files,
    output::{can_ask, line, require_yes},
    show::{for_group, form_table, part, some_of, state_in_words, title, who},
};

/// Approve, reject, return, delegate or otherwise act on a request
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  huiqian act taxi-1 approve -m 'Fine by me' --as ann\n  \
                        huiqian act taxi-1 approve category=travel --task 2 --revision 1 --as bob\n  \
                        huiqian act order-17 approve --group CC-042 --as sam\n  \
                        huiqian act taxi-1 return --to initiator -m 'The receipt is missing' --as ann\n  \
                        huiqian act taxi-1 add-sign --users fay --position before --as bob")]
pub struct Act {
    /// The request's ID or short number
    id: String,
    /// What to do
    #[arg(value_parser = actions(), ignore_case = true)]
    action: Action,
    #[command(flatten)]
    form: FormArgs,
    /// A comment. Whoever acts as an admin, or with `approval:auto`, must give their reason here
    #[arg(short = 'm', long, visible_alias = "reason", value_name = "TEXT")]
    comment: Option<String>,
    /// A file to upload with the comment; repeat for more
    #[arg(long, value_name = "FILE")]
    attach: Vec<PathBuf>,
    /// The task's number [default: the one task that you may do this with]
    #[arg(long, value_name = "N")]
    task: Option<i32>,
    /// In a step that is decided for each group of rows: the key of the group whose task you mean
    #[arg(long, value_name = "KEY", conflicts_with = "task")]
    group: Option<String>,
    /// The revision of the form that you read. If it has changed, you are refused [default: the one shown]
    #[arg(long, value_name = "N")]
    revision: Option<i32>,
    /// For return and jump: a step, or `initiator`
    #[arg(long, value_name = "STEP")]
    to: Option<String>,
    /// For delegate, forward, add-sign, admin-reassign and admin-resume: who gets a task
    #[arg(long, alias = "user", value_name = "ID", value_delimiter = ',')]
    users: Vec<String>,
    /// For delegate: a role, in place of a person
    #[arg(long)]
    role: Option<String>,
    /// For delegate: who gives their advice, after which the task comes back to you
    #[arg(long, value_name = "ID", conflicts_with_all = ["users", "role"])]
    lend_to: Option<String>,
    /// For add-sign: alongside (the default), before or after
    #[arg(long)]
    position: Option<Position>,
    /// For forward: share (the default) or consult
    #[arg(long, value_name = "MODE")]
    forward_mode: Option<ForwardMode>,
    /// For return: do not ask again those whose approvals are still good
    #[arg(long)]
    keep_approvals: bool,
    /// For migrate: a later version of the flow
    #[arg(long, value_name = "VERSION")]
    flow_version: Option<i32>,
    /// For jump: even if it discards a finished vote or an irreversible step. For migrate: even if it ends the request
    #[arg(long)]
    force: bool,
    /// For complete, jump and admin-retry: a JSON object, or the name of a file with one
    #[arg(long, value_name = "JSON")]
    variables: Option<String>,
    #[command(flatten)]
    delivery: Delivery,
    #[command(flatten)]
    pub common: Common,
}

/// An action as it is typed.
pub fn word(action: Action) -> String {
    action.to_string().to_lowercase().replace('_', "-")
}

fn actions() -> impl TypedValueParser<Value = Action> {
    let all = Action::iter()
        .filter(|action| !action.starts() && !matches!(action, Action::Unknown | Action::Recheck | Action::Expire));
    let names = all.map(|action| PossibleValue::new(&*word(action).leak()).alias(<&str>::from(action)));
    PossibleValuesParser::new(names).try_map(|name| name.replace('-', "_").parse())
}

impl Act {
    pub async fn run(&self) -> Result<()> {
        let api = Api::new(&self.common.target)?;
        let id = api.id_of(&self.id).await?;
        let is_automatic = matches!(self.action, Action::AutoApprove | Action::AutoReject);
        let view = match api.get::<InstanceView>(&["instances", &id], &()).await {
            // A system may complete or decide a task of a request that it may not read.
            Err(error) if Exit::of(&error) == Exit::NotFound && self.task.is_some() => None,
            Err(error) if Exit::of(&error) == Exit::NotFound && is_automatic => {
                return Err(Exit::Usage.because("you cannot read such a request, so name its task with --task N"));
            }
            read => Some(read?),
        };
        let task = match (self.task, &view) {
            (None, Some(view)) => self.choose_task(view, &api.get::<Me>(&["me"], &()).await?.id)?,
            (task, _) => task,
        };
        let command = huiqian_api::Act {
            action: self.action,
            task_id: task,
            comment: self.comment.clone(),
            form: self.form.read(&api, view.as_ref().map_or(&[], |view| &view.fields)).await?,
            variables: self.variables.as_deref().map(|json| verbatim("--variables", json)).transpose()?,
            form_revision: self.revision.or(task.and(view.as_ref()).map(|view| view.heading.form_revision)),
            target_step: self.to.clone(),
            users: self.users.iter().map(|user| user.trim().to_owned()).collect(),
            role: self.role.clone(),
            lend_to: self.lend_to.clone(),
            position: self.position,
            forward_mode: self.forward_mode,
            keep_approvals: self.keep_approvals,
            force: self.force,
            flow_version: self.flow_version,
            attachments: files::upload_all(&api, &self.attach).await?,
        };
        if let Some((view, task)) = view.as_ref().zip(task).filter(|_| self.revision.is_none()) {
            self.present(view, task)?;
        }
        let pinned = [("task", command.task_id), ("revision", command.form_revision)];
        let pinned: String =
            pinned.iter().filter_map(|(flag, number)| Some(format!("--{flag} {} ", (*number)?))).collect();
        let sent = self.delivery.send(&api, &["instances", &id, "actions"], &command, &pinned).await;
        let receipt = sent.map_err(|error| self.explain(error, view.as_ref().filter(|_| task.is_none())))?;
        let named = view.iter().flat_map(|view| &view.tasks).find(|it| Some(it.brief.id) == task);
        let group = for_group(named.and_then(|task| task.brief.group.as_deref()));
        let what = format!("{}{}", self.action, task.map(|task| format!(" of task {task}{group}")).unwrap_or_default());
        let told = if self.common.format.is_json() { String::new() } else { outcome(&api, &receipt, &what).await };
        self.common.format.show(&receipt, || told)
    }

    /// Never a guess: running the same words twice must not decide two tasks.
    fn choose_task(&self, view: &InstanceView, me: &str) -> Result<Option<i32>> {
        use Action::*;
        if view.offers(self.action) {
            return Ok(None);
        }
        let meant = || view.tasks.iter().filter(|task| self.group.is_none() || task.brief.group == self.group);
        if let Some(group) = self.group.as_ref().filter(|_| meant().next().is_none()) {
            let known: BTreeSet<_> = view.tasks.iter().filter_map(|task| task.brief.group.as_deref()).collect();
            let help = suggestion(group, known).map(|help| format!("; {help}")).unwrap_or_default();
            return Err(Exit::Usage.because(format!("no task that you can see is for the group `{group}`{help}")));
        }
        let fitting: Vec<_> = meant().filter(|task| task.offers(self.action)).collect();
        let is_mine =
            |task: &&TaskView| task.brief.assignee.iter().chain(&task.candidates).any(|person| person.id == me);
        let is_repeated = |decision: &DecisionView| {
            let is_mine = decision.by.as_ref().is_some_and(|by| by.id == me);
            is_mine && !decision.voided && decision.verdict.is(|verdict| action_behind(verdict) == self.action)
        };
        let earlier = meant().find(|task| task.brief.decision.as_ref().is_some_and(is_repeated));
        let why = match (&fitting[..], earlier) {
            // The engine says best why a task of one's own no longer takes the action.
            ([], _) => return Ok(meant().rfind(is_mine).map(|task| task.brief.id)),
            ([_, _, ..], _) => "several tasks fit".to_owned(),
            ([task], _)
                if matches!(
                    self.action,
                    AdminApprove | AdminReject | Cancel | AutoApprove | AutoReject | Complete | Fail
                ) && !is_mine(task) =>
            {
                "the task is someone else's".to_owned()
            }
            ([_], Some(earlier)) => {
                format!("you have decided task {} of this request already", earlier.brief.id)
            }
            ([task], _) => return Ok(Some(task.brief.id)),
        };
        let choices =
            fitting.iter().map(|task| format!("--task {} ({}: {})", task.brief.id, part(&task.brief), who(task)));
        let has_groups = self.group.is_none() && fitting.iter().any(|task| task.brief.group.is_some());
        let or_group = if has_groups { "; or name its group with --group KEY" } else { "" };
        Err(Exit::Usage.because(format!("{why}, so say which you mean: {}{or_group}", some_of(choices))))
    }

    /// Shows what is about to be decided. Someone at a terminal may have read an earlier revision, so they are asked.
    fn present(&self, view: &InstanceView, task: i32) -> Result<()> {
        let Some(task) = view.tasks.iter().find(|it| it.brief.id == task && it.offers(self.action)) else {
            return Ok(());
        };
        let (Heading { initiator, form_revision, .. }, title) = (&view.heading, title(&view.heading));
        let (number, step) = (task.brief.id, part(&task.brief));
        let heading =
            line(format!("{title}, from {}: task {number} ({step}), form revision {form_revision}", initiator.name));
        eprint!("{heading}{}", form_table(view));
        let says_yes = matches!(self.action, Action::Approve | Action::AdminApprove | Action::Complete);
        if says_yes && *form_revision > 1 && !self.delivery.dry_run && can_ask() {
            require_yes("The form has changed since it was submitted. Go on with this revision?")?;
        }
        Ok(())
    }

    /// The gateway speaks of its own fields, and asks for a task's number when the cause is that the caller has none.
    fn explain(&self, error: anyhow::Error, without_task: Option<&InstanceView>) -> anyhow::Error {
        if error.downcast_ref::<Problem>().is_some_and(|problem| problem.code == Code::ReasonRequired.into()) {
            let hint = format!("{} needs a reason from you. Give it with -m.", self.action);
            return Problem::from(Code::ReasonRequired.because(hint).at("comment")).into();
        }
        let wants_task =
            error.downcast_ref::<Problem>().is_some_and(|problem| problem.field.as_deref() == Some("taskId"));
        let Some(view) = without_task.filter(|_| wants_task) else { return error };
        Problem::forbidden(format!(
            "You have no task here that takes {}. The request is {}.",
            self.action,
            state_in_words(view)
        ))
        .into()
    }
}

fn action_behind(verdict: Verdict) -> Action {
    match verdict {
        Verdict::Approved => Action::Approve,
        Verdict::Rejected => Action::Reject,
        Verdict::Returned => Action::Return,
        Verdict::Done => Action::Complete,
    }
}
