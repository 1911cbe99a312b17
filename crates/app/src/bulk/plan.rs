//! What a plan means: which requests and tasks it is for, the command for each, and what that would do.

use huiqian_api::{Act, BulkAction, BulkPlan, Forecast, Problem, Search, Selection, StepName};
use huiqian_domain::{
    command::{Action, Command},
    engine::{self, Facts},
    ids::{CommandId, FlowVersion, InstanceId, StepId},
    instance::{Instance, Task},
    status::InstanceStatus,
};

use crate::{
    Caller, Gateway,
    batches::{check_handover, is_theirs_alone},
    commands::act_command,
    flows, lists,
};

/// Checks a plan, and fills in its defaults.
pub fn complete(caller: &Caller, mut plan: BulkPlan) -> Result<BulkPlan, Problem> {
    let BulkPlan { action, select, to_version, to_user } = &mut plan;
    let invalid = |field: &str, detail: &str| Problem::invalid(format!("{action} {detail} `{field}`.")).at(field);
    // A search ignores one that is empty. Here a script's unset variable would select everything.
    let Selection { flow, step, initiator, assignee, q, .. } = &*select;
    for (name, term) in [("flow", flow), ("step", step), ("initiator", initiator), ("assignee", assignee), ("q", q)] {
        if term.as_ref().is_some_and(|term| term.trim().is_empty()) {
            return Err(invalid(&format!("select.{name}"), "takes no empty"));
        }
    }
    lists::filter_of(caller, &search_of(select))?;
    if let Some(flow) = &select.flow {
        flows::definition(caller, flow, select.flow_version)?;
        // Or a step's name in place of its ID would look like a job with nothing left to do.
        let latest = flows::latest(&caller.catalog, flow)?.0;
        let has = |step: &str| {
            let mut versions = (1..=latest).rev().filter_map(|it| caller.catalog.flow(flow, FlowVersion(it)));
            step == StepId::INITIATOR.as_str() || versions.any(|flow| flow.find(step).is_some())
        };
        if let Some(step) = select.step.as_deref().filter(|step| !has(step)) {
            let detail = format!("No version of `{flow}` has a step with the ID `{step:.128}`.");
            return Err(Problem::invalid(detail).at("select.step"));
        }
    }
    if select.status.is_some_and(InstanceStatus::is_final) {
        return Err(invalid("select.status", "takes no final"));
    }
    if to_version.is_some() && *action != BulkAction::Migrate {
        return Err(invalid("toVersion", "takes no"));
    }
    if to_user.is_some() && *action != BulkAction::Reassign {
        return Err(invalid("toUser", "takes no"));
    }
    match *action {
        BulkAction::Migrate => {
            let flow = select.flow.as_deref().ok_or_else(|| invalid("select.flow", "needs"))?;
            let version = to_version.unwrap_or(flows::latest(&caller.catalog, flow)?.0);
            flows::definition(caller, flow, Some(version))?;
            if select.flow_version.is_some_and(|from| from >= version) {
                return Err(invalid("toVersion", "needs a later"));
            }
            *to_version = Some(version);
        }
        BulkAction::Reassign => {
            let from = select.assignee.as_deref().ok_or_else(|| invalid("select.assignee", "needs"))?;
            let to = to_user.as_deref().ok_or_else(|| invalid("toUser", "needs"))?;
            check_handover(&caller.catalog.directory, ("select.assignee", from), ("toUser", to))?;
        }
        BulkAction::Retry => select.status = select.status.or(Some(InstanceStatus::Failed)),
        BulkAction::Terminate => {}
    }
    Ok(plan)
}

pub fn search_of(select: &Selection) -> Search {
    let Selection { flow, flow_version, step, status, initiator, assignee, started_before, q } = select.clone();
    Search { flow, flow_version, step, status, initiator, assignee, started_before, q, ..Search::default() }
}

/// The task of each command that a request gets, which for most actions is one command without a task.
///
/// It tests all of the selection that can change, since a request may have moved on by the time that it is sent for.
pub fn tasks_in(caller: &Caller, BulkPlan { action, select, .. }: &BulkPlan, instance: &Instance) -> Vec<Option<i32>> {
    let open = || instance.tasks.iter().filter(|task| task.status.is_open());
    let waits_on = |person: &str| {
        let is_theirs = |task: &Task| {
            task.assignee
                .iter()
                .chain(task.candidates.iter().filter(|_| task.assignee.is_none()))
                .any(|user| user.as_str() == person)
        };
        open().any(is_theirs)
    };
    let is_selected = !instance.status.is_final()
        && select.status.is_none_or(|status| status == instance.status)
        && select.flow_version.is_none_or(|version| version == instance.flow_version.0)
        && select.step.as_deref().is_none_or(|step| lists::is_at(caller, instance, step))
        && select.assignee.as_deref().is_none_or(waits_on);
    let Some(flow) = caller.catalog.flow(&instance.flow, instance.flow_version).filter(|_| is_selected) else {
        return Vec::new();
    };
    let Some(from) = select.assignee.as_deref().filter(|_| *action == BulkAction::Reassign) else { return vec![None] };
    let is_in_step =
        |task: &&Task| select.step.as_ref().is_none_or(|step| instance.step_of(flow, task).0.as_str() == step);
    let theirs = open().filter(is_in_step).filter(|task| is_theirs_alone(&caller.catalog.directory, from, task));
    theirs.map(|task| Some(task.id.0)).collect()
}

pub fn command(caller: &Caller, plan: &BulkPlan, id: InstanceId, task: Option<i32>, command_id: CommandId) -> Command {
    let action = match plan.action {
        BulkAction::Migrate => Action::Migrate,
        BulkAction::Reassign => Action::AdminReassign,
        BulkAction::Terminate => Action::AdminTerminate,
        BulkAction::Retry => Action::AdminRetry,
    };
    let users = plan.to_user.iter().cloned().collect();
    act_command(caller, id, Act { task_id: task, flow_version: plan.to_version, users, ..Act::new(action) }, command_id)
}

pub async fn forecast(
    gateway: &Gateway,
    caller: &Caller,
    plan: &BulkPlan,
    before: &Instance,
    task: Option<i32>,
) -> Forecast {
    // Each takes microseconds, but a window of them would hold up the other requests on this thread.
    tokio::task::coop::consume_budget().await;
    let bare = command(caller, plan, before.id.clone(), task, "trial".into());
    let trial = Command { comment: Some("trial".into()), force: true, ..bare };
    let decide = |facts: &Facts<'_>| engine::decide(Some(before), &trial, facts);
    let after = match gateway.with_engine(&caller.tenant, None, caller.facts(), decide).await {
        Ok(decided) => decided.instance,
        Err(refusal) => return Forecast { problem: Some(refusal.into()), ..Forecast::default() },
    };
    let mut asks = Vec::new();
    if let Some(flow) = caller.catalog.flow(&after.flow, after.flow_version) {
        for task in after.tasks[before.tasks.len()..].iter().filter(|task| task.status.is_open()) {
            let (id, name) = after.step_of(flow, task);
            asks.push(StepName { name: name.unwrap_or(&id).into(), id: id.to_string() });
        }
    }
    asks.sort_by(|a, b| a.id.cmp(&b.id));
    asks.dedup();
    Forecast { status: Some(after.status.into()), asks, problem: None }
}

/// Whether two requests belong in one group.
pub fn is_alike(a: &Forecast, b: &Forecast) -> bool {
    let is_same_cause = match (&a.problem, &b.problem) {
        (Some(a), Some(b)) => {
            let field = |problem: &Problem| Some(problem.field.as_deref()?.split('[').next()?.to_owned());
            let have_same = |name| a.argument(name) == b.argument(name);
            a.code == b.code && field(a) == field(b) && ["cause", "step", "status"].into_iter().all(have_same)
        }
        (a, b) => a.is_none() && b.is_none(),
    };
    is_same_cause && a.status == b.status && a.asks == b.asks
}
