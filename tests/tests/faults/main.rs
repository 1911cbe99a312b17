//! Tries to break the guarantees: a mixed workload runs while services and servers fail, and then a checker reads
//! what an outsider could. docs/guarantees.md describes it.

#![expect(clippy::unwrap_used, reason = "all of it is one test")]

mod amending;
mod brokers;
mod callers;
mod checker;
mod cluster;
mod driver;
mod faults;
mod link;
mod migration;
mod probes;
mod registry;
mod standby;
mod stories;

use std::{cell::RefCell, env, panic::AssertUnwindSafe, time::Instant};

use futures::FutureExt;

use crate::{
    checker::Checker,
    cluster::{Brokers, Cluster, Servers, Services},
    driver::Driver,
};

/// Side by side on two cores, each run would mostly time the other.
static ALONE: tokio::sync::Mutex<()> = tokio::sync::Mutex::const_new(());

#[derive(Clone, Copy)]
struct Plan {
    /// How often each kind of fault is injected.
    rounds: usize,
    /// The workload goes on until it has sent so many different commands, and the faults are over.
    commands: usize,
    stories_a_second: u32,
    stories_at_once: usize,
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn the_guarantees_survive_every_kind_of_fault() {
    run(Plan { rounds: 1, commands: 2_000, stories_a_second: 20, stories_at_once: 100 }).await;
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
#[ignore = "takes minutes, and needs a release build"]
async fn the_guarantees_survive_a_long_run() {
    run(Plan { rounds: 5, commands: 200_000, stories_a_second: 200, stories_at_once: 2_000 }).await;
}

async fn run(plan: Plan) {
    run_with(plan, Brokers::One, async |cluster, servers, services, seed| {
        faults::inject(cluster, servers, services, plan, seed).await;
    })
    .await;
}

async fn run_with(plan: Plan, brokers: Brokers, inject: impl AsyncFnOnce(&Cluster, &mut Servers, &mut Services, u64)) {
    let _alone = ALONE.lock().await;
    let seed = env::var("FAULT_SEED").map_or(1, |seed| seed.parse().expect("FAULT_SEED is a number"));
    let began = Instant::now();
    let (cluster, mut servers, mut services) = Cluster::start(brokers).await;
    let mut driver = Driver::new(&cluster, plan, seed);
    let by_http = RefCell::default();

    // Even if this gives up, the checker has something to say of why.
    let performance = AssertUnwindSafe(async {
        let faults = async {
            inject(&cluster, &mut servers, &mut services, seed).await;
            cluster.faults_over.cancel();
        };
        tokio::join!(faults, driver.run(), callers::call(&cluster, &by_http));
        cluster.drained().await;
    });
    let is_complete = performance.catch_unwind().await.is_ok();

    driver.script.extend(by_http.take());
    let mut checker = Checker::new(&cluster, &driver.script);
    checker.read_topics().await;
    if is_complete {
        checker.read_notifications(&mut servers.receiver);
        checker.read_api().await;
        checker.compare_with_history().await;
    }
    println!("Seed {seed}, {} seconds.\n{}{}", began.elapsed().as_secs(), cluster.fired, checker.counts);
    checker.verdict();
    assert!(is_complete, "the run was cut short");
    services.all().for_each(cluster::Replicas::assert_running);
}
