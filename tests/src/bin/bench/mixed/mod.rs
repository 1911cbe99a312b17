//! Workloads unlike the standard one: forms of 2 KB, conditions, parallel blocks, deadlines, comments, business keys
//! and returns, all written under an older schema.

mod contract;
mod purchase;

use anyhow::{Context, Result};
use huiqian_domain::ids::{InstanceId, TenantId};
use huiqian_messaging::{Encoder, Message, Topic};
use huiqian_tests::{
    deployment::Deployment,
    workload::{self, DEPARTMENTS, person},
};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::{
    driver::Script,
    figures::Figures,
    rig::{self, RUNS, Rig},
};

/// The top rate on each of them.
pub async fn run(quick: bool) -> Result<Figures> {
    let mut figures = Figures::default();
    let claims_a_run = if quick { 8_000 } else { 30_000 };
    measure("purchases", purchase::FLOW, purchase::commands, claims_a_run, &mut figures).await?;
    measure("contracts", contract::FLOW, contract::commands, claims_a_run, &mut figures).await?;
    Ok(figures)
}

async fn measure(
    name: &str,
    flow: &str,
    commands: fn(usize) -> Vec<OldCommand>,
    claims_a_run: usize,
    figures: &mut Figures,
) -> Result<()> {
    let mut rig = Rig::new().await?;
    rig.deployment.publish(&TenantId::DEFAULT, flow).await;
    let encoder = register_older_schema(&rig.deployment).await?;
    let mut processor = rig.deployment.serve("processor").await;
    for _ in 0..RUNS {
        let scripts = rig.driver.fresh(claims_a_run).map(|number| Script {
            instance: workload::claim_id(number),
            commands: Vec::from_iter(commands(number).iter().map(|command| encoder.encode(command))).into_iter(),
        });
        figures.record(format!("mixed_{name}_commands_per_s"), rig.driver.saturate(scripts).await?);
    }
    processor.daemon.stop().await?;
    rig.finish(rig::APPROVED).await
}

/// A command as a producer would write it whose schema has few of today's fields and actions.
#[derive(Serialize, Deserialize)]
struct OldCommand {
    command_id: String,
    instance_id: InstanceId,
    action: OldAction,
    actor: String,
    task_id: Option<i32>,
    comment: Option<String>,
    flow: Option<String>,
    business_key: Option<String>,
    form: Option<String>,
}

#[derive(Serialize, Deserialize)]
enum OldAction {
    Submit,
    Approve,
    Return,
    Resubmit,
}

impl Message for OldCommand {
    const TOPIC: Topic = Topic::Commands;
    const SCHEMA: &'static str = r#"{"type": "record", "name": "Command", "namespace": "huiqian", "fields": [
        {"name": "command_id", "type": "string"},
        {"name": "instance_id", "type": "string"},
        {"name": "action",
         "type": {"type": "enum", "name": "Action", "symbols": ["SUBMIT", "APPROVE", "RETURN", "RESUBMIT"]}},
        {"name": "actor", "type": "string"},
        {"name": "task_id", "type": ["null", "int"], "default": null},
        {"name": "comment", "type": ["null", "string"], "default": null},
        {"name": "flow", "type": ["null", "string"], "default": null},
        {"name": "business_key", "type": ["null", "string"], "default": null},
        {"name": "form", "type": ["null", "string"], "default": null}]}"#;
}

async fn register_older_schema(deployment: &Deployment) -> Result<Encoder<OldCommand>> {
    let url =
        format!("{}/subjects/{}-value/versions", deployment.registry.url(), deployment.bus.topic(Topic::Commands));
    let request = reqwest::Client::builder().no_proxy().build()?.post(url).json(&json!({"schema": OldCommand::SCHEMA}));
    let registered: Value = request.send().await?.error_for_status()?.json().await?;
    Ok(Encoder::with_id(registered["id"].as_u64().context("the registry gave no ID")?.try_into()?))
}

/// The commands of one instance, by the people of one department, who take its tasks in order.
struct Story {
    number: usize,
    last_task: i32,
    commands: Vec<OldCommand>,
}

impl Story {
    fn begin(number: usize, desk: usize, flow: &str, form: String) -> Self {
        let mut story = Self { number, last_task: 0, commands: Vec::new() };
        let (flow, business_key, form) = (Some(flow.into()), Some(format!("PO-{number:08}")), Some(form));
        story.commands.push(OldCommand { flow, business_key, form, ..story.command(OldAction::Submit, desk, None) });
        story
    }

    fn act(&mut self, action: OldAction, desk: usize) -> &mut OldCommand {
        self.last_task += 1;
        self.commands.push_mut(self.command(action, desk, Some(self.last_task)))
    }

    /// Tasks that nobody will act on.
    fn pass_over(&mut self, tasks: i32) {
        self.last_task += tasks;
    }

    fn command(&self, action: OldAction, desk: usize, task_id: Option<i32>) -> OldCommand {
        let instance_id = workload::claim_id(self.number);
        OldCommand {
            command_id: format!("{instance_id}-{}", task_id.unwrap_or(0)),
            instance_id,
            action,
            actor: person(self.number % DEPARTMENTS, desk).to_string(),
            task_id,
            comment: task_id.map(|_| "Checked against this quarter's budget and the supplier's quote.".into()),
            flow: None,
            business_key: None,
            form: None,
        }
    }
}
