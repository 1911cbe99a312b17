use std::{collections::HashSet, time::Instant};

use huiqian_domain::{command::Command, event::Outcome};
use huiqian_messaging::{Outgoing, Topic};
use huiqian_tests::{
    deployment::Deployment,
    wait,
    workload::{self, COMMANDS_A_CLAIM},
};
use rdkafka::producer::{FutureProducer, FutureRecord};

async fn drained(deployment: &Deployment) {
    wait::until("the outbox is empty", async || {
        (deployment.count("select count(*) from outbox").await == 0).then_some(())
    })
    .await;
}

#[tokio::test(flavor = "multi_thread")]
async fn twenty_thousand_interleaved_claims_are_approved_and_sending_them_again_changes_nothing() {
    const CLAIMS: usize = 20_000;
    const COMMANDS: usize = CLAIMS * COMMANDS_A_CLAIM;
    let deployment = Deployment::new().await;
    workload::install(&deployment).await;
    let processor = deployment.serve("processor").await;
    let (mut results, mut events) = (deployment.results(), deployment.events());

    let started = Instant::now();
    let ((), repeated_results, _) = tokio::join!(
        workload::send(&deployment, 0..CLAIMS),
        workload::expect_accepted(&mut results, CLAIMS),
        workload::expect_approved(&mut events, CLAIMS),
    );
    println!("{:.0} commands a second", COMMANDS as f64 / started.elapsed().as_secs_f64());
    assert_eq!(repeated_results, 0);
    assert_eq!(deployment.count("select count(*) from instance_status where status = 'APPROVED'").await, CLAIMS as i64);
    drained(&deployment).await;

    let writes = "select (select count(*) from history) + (select sum(stamp) from instance_state)";
    let before = (deployment.count(writes).await, processor.metric("huiqian_events_total").await);
    workload::send(&deployment, 0..CLAIMS).await;
    for _ in 0..COMMANDS {
        let answer = results.next().await;
        assert!(answer.duplicate && answer.outcome == Outcome::Accepted, "{answer:?}");
    }
    assert_eq!((deployment.count(writes).await, processor.metric("huiqian_events_total").await), before);
}

#[tokio::test]
async fn commands_sent_on_two_partitions_to_two_processors_take_effect_once() {
    const CLAIMS: usize = 300;
    let deployment = Deployment::new().await;
    workload::install(&deployment).await;
    let _processors = (deployment.serve("processor").await, deployment.serve("processor").await);
    let (mut results, mut events) = (deployment.results(), deployment.events());

    // As two producers with different partitioners would.
    let mut config = deployment.bus.client_config();
    let other: FutureProducer = config.set("partitioner", "fnv1a").create().unwrap();
    for command in workload::commands(0..CLAIMS) {
        let value = deployment.commands.encode(&command);
        let record = FutureRecord::to(deployment.bus.topic(Topic::Commands));
        other.send_result(record.key(command.instance_id.as_str()).payload(&value)).unwrap();
        drop(deployment.producer.enqueue([Outgoing::new(Topic::Commands, &command.instance_id, &value)]).await);
    }

    let commands = CLAIMS * COMMANDS_A_CLAIM;
    let mut firsts = HashSet::new();
    let mut repeats = HashSet::new();
    while firsts.len() + repeats.len() < 2 * commands {
        let answer = results.next().await;
        assert_eq!(answer.outcome, Outcome::Accepted, "{answer:?}");
        if answer.duplicate { &mut repeats } else { &mut firsts }.insert(answer.command_id);
    }
    workload::expect_approved(&mut events, CLAIMS).await;
    assert_eq!(deployment.count("select count(*) from history").await, commands as i64);
}

#[tokio::test]
async fn probes_stay_probes_on_tables_that_were_analysed_when_nearly_empty() {
    const CLAIMS: usize = 2_000;
    let deployment = Deployment::new().await;
    workload::install(&deployment).await;
    let mut processor = deployment.serve("processor").await;
    let mut results = deployment.results();
    let keyed = |mut command: Command| {
        command.business_key = command.flow.as_ref().map(|_| command.instance_id.to_string());
        command
    };

    deployment.send(&[keyed(workload::command(CLAIMS, 0))]).await;
    results.next().await;
    // Autovacuum would mend a bad plan at a time of its own choosing, and hide it.
    let stale_statistics = "
        alter table instance set (autovacuum_enabled = off); alter table instance_state set (autovacuum_enabled = off);
        alter table history set (autovacuum_enabled = off); alter table open_task set (autovacuum_enabled = off);
        alter table instance_status set (autovacuum_enabled = off); analyze";
    deployment.execute(stale_statistics).await;
    // One at a time, so that PostgreSQL settles on its plans while the tables are still tiny.
    for command in workload::commands(0..20).map(keyed) {
        deployment.send(&[command]).await;
        results.next().await;
    }
    deployment.send(&workload::commands(20..CLAIMS).map(keyed).collect::<Vec<_>>()).await;
    workload::expect_accepted(&mut results, CLAIMS - 20).await;

    // A connection reports its counts at the latest when it closes.
    processor.daemon.stop().await.unwrap();
    let commands = (CLAIMS * COMMANDS_A_CLAIM) as i64;
    let inserted = "select n_tup_ins from pg_stat_user_tables where relname = 'history'";
    wait::until("the counts are in", async || (deployment.count(inserted).await > commands).then_some(())).await;
    let pages = deployment
        .count(
            "select sum(heap_blks_hit + heap_blks_read + idx_blks_hit + idx_blks_read)::bigint from pg_statio_user_tables
             where relname in ('instance', 'instance_status', 'instance_state', 'history', 'open_task')",
        )
        .await;
    assert!(pages < 35 * commands, "{} page visits a command", pages / commands);
}
