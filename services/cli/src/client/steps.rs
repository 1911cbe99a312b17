//! A request's steps as a table, with their votes and their groups.

use std::collections::BTreeMap;

use huiqian_api::{InstanceView, StepStatus, StepView, Votes};

use super::{
    output::{Table, joined},
    show::who,
};

/// Of a step with more, only those that hold the request up have a line. The tasks name the rest.
const GROUPS_LISTED: usize = 8;

pub fn table(view: &InstanceView) -> Table {
    let steps = view.steps.iter().filter(|step| step.status != StepStatus::NotTaken);
    Table::new(["STEP", "STATUS", "DETAILS"], steps.flat_map(|step| rows(view, step)))
}

fn rows(view: &InstanceView, step: &StepView) -> Vec<[String; 3]> {
    let block_of = |step: &&StepView| view.steps.iter().find(|other| Some(&other.id) == step.block.as_ref());
    let indent = "  ".repeat(std::iter::successors(Some(step), block_of).count() - 1);
    let votes = |votes: &Option<Votes>| votes.as_ref().map(|votes| tally(view, votes));
    let taken = step.branches.iter().filter(|branch| branch.taken).map(|branch| format!("took {}", branch.id));
    let details = step.problem.clone().into_iter().chain(votes(&step.votes)).chain(group_counts(step)).chain(taken);
    let mut rows = vec![[format!("{indent}{}", step.name), step.status.to_string(), joined(details)]];
    for group in &step.groups {
        if step.groups.len() <= GROUPS_LISTED || group.status.is(StepStatus::is_stuck) {
            let name = format!("{indent}  {}", group.key.as_deref().unwrap_or("(another group)"));
            rows.push([name, group.status.to_string(), votes(&group.votes).unwrap_or_default()]);
        }
    }
    rows
}

fn group_counts(step: &StepView) -> Option<String> {
    let mut counts = BTreeMap::<_, usize>::new();
    for group in &step.groups {
        *counts.entry(group.status.to_string()).or_default() += 1;
    }
    let each = counts.iter().map(|(status, count)| format!("{count} {status}"));
    (!counts.is_empty()).then(|| format!("groups: {}", joined(each)))
}

fn tally(view: &InstanceView, votes: &Votes) -> String {
    let count = match &votes.weights {
        Some(weights) => format!("by weight {} yes of {} needed, {} no", weights.yes, weights.needed, weights.no),
        // The weights are hidden from the caller.
        None if votes.needed == 0 => format!("{} yes, {} no", votes.yes, votes.no),
        None => format!("{} yes of {} needed, {} no", votes.yes, votes.needed, votes.no),
    };
    // The last is that of whoever has the seat now.
    let vetoing = votes.seats.iter().filter(|seat| seat.veto).filter_map(|seat| seat.task_ids.last());
    let vetoing = joined(vetoing.filter_map(|id| view.tasks.iter().find(|task| task.brief.id == *id)).map(who));
    if vetoing.is_empty() { count } else { format!("{count}; veto: {vetoing}") }
}
