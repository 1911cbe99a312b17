//! A migration of many requests, during which everything that takes part in it is killed.

use std::{collections::HashSet, process::Stdio};

use huiqian_domain::{command::Action, event::Outcome};
use huiqian_tests::{
    deployment::Deployment,
    gateway::Gateway,
    issuer::Issuer,
    migrating::{self, MIGRATED},
    tools, wait, workload,
};

/// Four windows.
const CLAIMS: usize = 2_000;

#[tokio::test]
async fn a_migration_that_is_killed_and_run_again_moves_every_request_once() {
    let (deployment, issuer) = (Deployment::new().await, Issuer::start().await);
    workload::install(&deployment).await;
    let (mut processor, mut gateway) =
        tokio::join!(deployment.serve("processor"), Gateway::start(&deployment, &issuer));
    migrating::stage(&deployment, CLAIMS).await;

    let mut first = migrating::command(&deployment, &gateway, &issuer).stderr(Stdio::null()).spawn().unwrap();
    wait::until("some have moved", async || (deployment.count(MIGRATED).await > 0).then_some(())).await;
    processor.daemon.kill().await.unwrap();
    gateway.service.daemon.kill().await.unwrap();
    first.kill().await.unwrap();
    assert!(deployment.count(MIGRATED).await < CLAIMS as i64, "it was over before the kill");

    let (_processor, gateway) = tokio::join!(deployment.serve("processor"), Gateway::start(&deployment, &issuer));
    // What the first run left in Kafka may overtake the second, which then says that some had changed.
    let run_again =
        async || migrating::command(&deployment, &gateway, &issuer).output().await.unwrap().status.success();
    wait::until("a run leaves none behind", async || run_again().await.then_some(())).await;

    assert_eq!(deployment.count(MIGRATED).await, CLAIMS as i64);
    // A submission, an approval and a migration each.
    assert_eq!(deployment.count("select count(*) from history where entry is not null").await, 3 * CLAIMS as i64);
    assert_eq!(deployment.count("select count(*) from open_task where person = 'auditor'").await, CLAIMS as i64);
    let (mut results, mut announced) = (deployment.results(), HashSet::new());
    while announced.len() < CLAIMS {
        let answer = results.find(|it| it.action == Action::Migrate && it.outcome == Outcome::Accepted).await;
        announced.insert(answer.instance_id);
    }
    tools::output(deployment.huiqian().arg("verify")).await;
}
