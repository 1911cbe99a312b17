//! `huiqian show`.

use std::{collections::HashSet, time::Duration};

use anyhow::Result;
use huiqian_api::{FieldView, Heading, InstanceView, Moment, Open, TaskBrief, TaskView, WhyKind};
use huiqian_domain::{command::Action, form::FieldType, status::InstanceStatus};
use serde_json::Value;

use super::{
    Common,
    act::word,
    api::Api,
    history,
    output::{Table, joined, line, local, plain, quoted},
    steps,
};

pub const FOLLOW_EVERY: Duration = Duration::from_millis(500);
const NAMES_SHOWN: usize = 8;

/// Show a request: its form, its steps, and who must act now and why
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  huiqian show taxi-1 --as ivy\n  huiqian show taxi-1 --follow -o json")]
pub struct Show {
    /// The request's ID or short number
    id: String,
    /// Then print each change, until the request ends
    #[arg(short, long)]
    follow: bool,
    #[command(flatten)]
    pub common: Common,
}

impl Show {
    pub async fn run(&self) -> Result<()> {
        let (api, format) = (Api::new(&self.common.target)?, self.common.format);
        let id = api.id_of(&self.id).await?;
        let read = async || api.get::<InstanceView>(&["instances", &id], &()).await;
        let mut view = read().await?;
        if self.follow && format.is_json() {
            format.stream(&view, String::new)?;
        } else {
            let expired_at = if format.is_json() { None } else { history::expiry(&api, &view.heading).await? };
            format.show(&view, || describe(&view, expired_at))?;
        }
        if let Some(hint) = self.hint(&view).filter(|_| !format.is_json()) {
            eprint!("\n{hint}");
        }
        let mut seen = view.heading.version;
        while self.follow && !view.heading.status.is(InstanceStatus::is_final) {
            tokio::time::sleep(FOLLOW_EVERY).await;
            view = read().await?;
            if view.heading.version == seen {
                continue;
            }
            if !format.is_json() {
                history::print_after(&api, &id, seen, Some(view.heading.version), format).await?;
            }
            format.stream(&view, || format!("It is {}.", state_in_words(&view)))?;
            seen = view.heading.version;
        }
        Ok(())
    }

    /// What the caller may do, with a command that is tied to the task and revision that they have just read.
    fn hint(&self, view: &InstanceView) -> Option<String> {
        let usual = [Action::Approve, Action::Claim, Action::Complete, Action::Resubmit];
        let usual_for = |task: &TaskView| usual.into_iter().find(|action| task.offers(*action));
        let mut own = view.tasks.iter().filter_map(|task| Some((task, usual_for(task)?)));
        let (task, action) = own.next()?;
        let (number, revision, you) = (task.brief.id, view.heading.form_revision, self.common.target.as_flag());
        let id = quoted(&view.heading.id);
        let command = format!("  huiqian act {id} {} --task {number} --revision {revision}{you}", word(action));
        let actions = joined(task.actions.iter().filter_map(Open::known).map(word));
        let mut hint =
            line(format!("With task {number}{} you may: {actions}.", for_group(task.brief.group.as_deref())));
        hint += &line(if task.needs_reason.contains(&action.into()) { command + " -m REASON" } else { command });
        let others: Vec<_> = own.map(|(task, _)| format!("{} ({})", task.brief.id, part(&task.brief))).collect();
        if !others.is_empty() {
            hint += &line(format!("Your other tasks: {}.", some_of(others.iter())));
        }
        Some(hint)
    }
}

fn describe(view: &InstanceView, expired_at: Option<Moment>) -> String {
    let Heading {
        id, flow, flow_version, business_key, original, successor, initiator, started_at, form_revision, ..
    } = &view.heading;
    let facts = [
        ("ID", Some(id.clone())),
        ("Number", view.heading.number.clone()),
        ("Flow", Some(format!("{flow}, version {flow_version}"))),
        ("Business key", business_key.clone()),
        ("Original", original.as_ref().map(|original| original.id.clone())),
        ("Followed by", successor.as_ref().map(|successor| format!("{} {}", successor.kind, successor.id))),
        ("From", Some(format!("{}, {}", initiator.name, local(started_at.0)))),
        ("Expires", view.heading.expires_at.map(|at| local(at.0))),
        ("Expired", expired_at.map(|at| local(at.0))),
    ];
    let facts = Table::untitled(facts.into_iter().filter_map(|(name, value)| Some([name.to_owned(), value?])));
    let variables = Table::untitled(view.variables.iter().map(|(name, value)| [format!("  {name}"), plain(value)]));
    let tasks = Table::new(
        ["TASK", "STEP", "GROUP", "WHO", "STATUS", "WHEN", "WHY"],
        view.tasks.iter().map(|task| task_row(view, task)),
    );
    let titled = |title: String, table: String| if table.is_empty() { table } else { line(title) + &table };
    let mut sections = vec![
        line(format!("{}: {}", title(&view.heading), standing(&view.heading))) + &facts.to_string(),
        titled(format!("Form, revision {form_revision}"), form_table(view).to_string()),
        titled("Variables".into(), variables.to_string()),
        steps::table(view).to_string(),
        tasks.to_string(),
        hindrances(view),
    ];
    sections.retain(|section| !section.is_empty());
    sections.join("\n")
}

fn hindrances(view: &InstanceView) -> String {
    let stuck = view.stuck.iter().map(|it| {
        format!("Task {} is stuck with {}: {}. An admin can reassign it.", it.task_id, it.holder.name, it.text)
    });
    let left = view
        .left_waiting
        .iter()
        .map(|it| format!("Task {} stays with {}, who is away: {}.", it.task_id, it.away.name, it.text));
    stuck.chain(left).map(line).collect()
}

/// Whole values, never clipped: people approve what they read here.
pub fn form_table(view: &InstanceView) -> Table {
    let declared = view.fields.iter().filter_map(|it| Some((&it.label, in_words(view, it, view.form.get(&it.name)?))));
    let extra = view.form.iter().filter(|(name, _)| view.fields.iter().all(|field| field.name != **name));
    let values = declared.chain(extra.map(|(name, value)| (name, plain(value))));
    let values = values.map(|(label, value)| [format!("  {label}"), value]);
    let differences = view.differences.iter().map(|edit| {
        let label = view.fields.iter().find(|field| field.name == edit.field).map_or(&edit.field, |field| &field.label);
        [format!("  Changed: {label}"), format!("{} → {}", plain(&edit.from), plain(&edit.to))]
    });
    Table::untitled(values.chain(differences))
}

/// A revocation or an amendment mostly has its original's.
pub fn title(heading: &Heading) -> String {
    heading
        .original
        .as_ref()
        .map_or_else(|| heading.title.clone(), |original| format!("{} of {}", original.kind, heading.title))
}

pub fn standing(Heading { status, mark, .. }: &Heading) -> String {
    mark.as_ref().map_or_else(|| status.to_string(), |mark| format!("{status} ({mark})"))
}

/// The value as it would be typed, and then what it stands for.
fn in_words(view: &InstanceView, field: &FieldView, value: &Value) -> String {
    let named = value.as_str().filter(|_| field.kind == FieldType::Request).and_then(|id| view.named_request(id));
    match (named, field.label_of(value), &field.unit) {
        (Some(named), ..) => {
            format!("{} ({}: {})", named.number.as_ref().unwrap_or(&named.id), named.title, named.status)
        }
        (None, Some(label), _) => format!("{} ({label})", plain(value)),
        (None, None, Some(unit)) => format!("{} {unit}", plain(value)),
        (None, None, None) => plain(value),
    }
}

fn task_row(view: &InstanceView, task: &TaskView) -> [String; 7] {
    let TaskBrief { id, step_name, group, status, decision, .. } = &task.brief;
    let (state, when) = match decision {
        Some(decision) if decision.voided => (format!("{} (undone)", decision.verdict), local(decision.at.0)),
        Some(decision) => (decision.verdict.to_string(), local(decision.at.0)),
        None if task.is_open() && task.brief.due_date.is_some() => {
            (status.to_string(), format!("due {}", deadline(&task.brief)))
        }
        None => (status.to_string(), String::new()),
    };
    // A decision must not appear under the name of someone who did not make it.
    let state = match decision.as_ref().map(|decision| &decision.by).filter(|by| **by != task.brief.assignee) {
        Some(Some(admin)) => format!("{state} by {}", admin.name),
        Some(None) => format!("{state} automatically"),
        None => state,
    };
    let stand_ins = view.waiting_on.iter().filter(|it| it.task_id == *id && it.why.kind == WhyKind::StandIn);
    let why = match &task.why {
        Some(why) => why.text.clone(),
        None => joined(stand_ins.map(|it| format!("{} {}", it.person.name, it.why.text))),
    };
    [id.to_string(), step_name.clone(), group.clone().unwrap_or_default(), who(task), state, when, why]
}

pub fn who(task: &TaskView) -> String {
    match &task.brief.assignee {
        Some(assignee) => assignee.name.clone(),
        None => some_of(task.candidates.iter().map(|person| &person.name)),
    }
}

/// A task's step, and its group if it has one.
pub fn part(task: &TaskBrief) -> String {
    format!("{}{}", task.step_name, for_group(task.group.as_deref()))
}

pub fn for_group(key: Option<&str>) -> String {
    key.map(|key| format!(" for {key}")).unwrap_or_default()
}

pub fn some_of(names: impl ExactSizeIterator<Item: ToString>) -> String {
    let rest = names.len().saturating_sub(NAMES_SHOWN);
    joined(names.take(NAMES_SHOWN)) + &if rest > 0 { format!(" and {rest} more") } else { String::new() }
}

pub fn deadline(task: &TaskBrief) -> String {
    task.due_date.map(|due| local(due.0) + if task.overdue { " OVERDUE" } else { "" }).unwrap_or_default()
}

/// Completes "The request is".
pub fn state_in_words(view: &InstanceView) -> String {
    let mut seen = HashSet::new();
    let people: Vec<_> = view.waiting_on.iter().map(|it| &it.person.id).filter(|id| seen.insert(*id)).collect();
    if people.is_empty() { standing(&view.heading) } else { format!("waiting on {}", some_of(people.iter())) }
}
