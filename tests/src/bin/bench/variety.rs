//! Loads other than the standard one, and no load at all.

use std::time::{Duration, Instant};

use anyhow::Result;
use huiqian_domain::{
    command::{Action, Command},
    ids::{TaskId, TenantId},
};
use huiqian_messaging::Topic;
use huiqian_tests::{
    wait,
    workload::{self, COMMANDS_A_CLAIM, DEPARTMENTS, person},
};

use crate::{
    figures::Figures,
    rig::{self, RUNS, Rig},
};

const EVENTS_A_CLAIM: usize = 18;
/// The most that a step may have.
const SEATS: usize = 1_000;
const VOTE: &str = "
flow: vote
form: {voters: {type: users, required: true}}
steps:
  - approve: {id: vote, by: [{field: voters}], rule: all}
";

/// One instance whose thousand approvers all answer at once.
pub async fn hot() -> Result<Figures> {
    let (mut rig, mut figures) = (Rig::new().await?, Figures::default());
    rig.deployment.publish(&TenantId::DEFAULT, VOTE).await;
    let mut processor = rig.deployment.serve("processor").await;
    rig.driver.top_rate(100).await?;
    let voters = Vec::from_iter((0..SEATS).map(|seat| person(seat % DEPARTMENTS, seat / DEPARTMENTS)));
    for number in rig.driver.fresh(RUNS) {
        let command =
            |id: usize, action, actor| Command::new(id.to_string().into(), workload::claim_id(number), action, actor);
        let form = Some(serde_json::json!({"voters": voters}).to_string());
        let mut commands =
            vec![Command { flow: Some("vote".into()), form, ..command(0, Action::Submit, person(0, 49)) }];
        for (voter, task) in voters.iter().zip(1..) {
            let approval = command(commands.len(), Action::Approve, voter.clone());
            commands.push(Command { task_id: Some(TaskId(task)), ..approval });
        }
        let elapsed = rig.driver.offer(&commands, 1, f64::INFINITY).await?.elapsed;
        figures.record("hot_commands_per_s", commands.len() as f64 / elapsed.as_secs_f64());
    }
    processor.daemon.stop().await?;
    rig.finish(rig::APPROVED).await?;
    Ok(figures)
}

/// With the notifier and the reminder running too: processor time when idle, and the top rate. A run ends when they
/// have both stored what comes of its last event. The notifier prints its messages in place of sending them.
pub async fn services(quick: bool) -> Result<Figures> {
    let (mut rig, mut figures) = (Rig::new().await?, Figures::default());
    rig.deployment.env.push(("HUIQIAN_PUBLIC_URL", "http://localhost".into()));
    rig.deployment.env.push(("HUIQIAN_PRINT_MESSAGES", "true".into()));
    let mut services = Vec::new();
    for name in ["processor", "notifier", "reminder"] {
        services.push(rig.deployment.serve(name).await);
    }

    let (idle, before) = (Duration::from_secs(if quick { 3 } else { 10 }), rig.meter.seconds());
    tokio::time::sleep(idle).await;
    for (part, seconds) in rig.meter.since(before) {
        figures.record(format!("idle_{part}_percent_of_a_core"), seconds / idle.as_secs_f64() * 100.0);
    }

    let claims = if quick { 5_000 } else { 20_000 };
    for _ in 0..RUNS {
        let started = Instant::now();
        rig.driver.top_rate(claims).await?;
        let events = i64::try_from(rig.driver.claims * EVENTS_A_CLAIM)?;
        for group in ["notifier", "reminder"] {
            let has_caught_up = async || {
                let offsets = rig.deployment.bus.committed(group, &[Topic::Events]).await.ok()?;
                (offsets.iter().map(|(_, _, offset)| offset).sum::<i64>() >= events).then_some(())
            };
            wait::until("every event is handled", has_caught_up).await;
        }
        let rate = (claims * COMMANDS_A_CLAIM) as f64 / started.elapsed().as_secs_f64();
        figures.record("with_services_commands_per_s", rate);
    }
    for mut service in services {
        service.daemon.stop().await?;
    }
    rig.finish(rig::APPROVED).await?;
    Ok(figures)
}
