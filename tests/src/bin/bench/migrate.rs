//! `huiqian flow migrate` on many running requests, while someone submits others.

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use futures::{StreamExt, stream};
use huiqian_domain::ids::TenantId;
use huiqian_tests::{
    gateway::{Client, Gateway},
    issuer::Issuer,
    migrating::{self, MIGRATED},
    tools, workload,
};
use serde_json::json;

use crate::{
    figures::{Figures, percentile},
    rig::Rig,
};

const LEAVE: &str = "{flow: leave, steps: [{approve: {id: boss, by: [{manager: 1}]}}]}";
const BETWEEN_COMMANDS: Duration = Duration::from_millis(20);
/// Within one caller's limit of requests under way.
const AT_ONCE: usize = 100;
const QUIET_SPELL: Duration = Duration::from_secs(3);

pub async fn run(quick: bool) -> Result<Figures> {
    let mut figures = Figures::default();
    let sizes: &[usize] = if quick { &[1_000] } else { &[10_000, 100_000] };
    for &claims in sizes {
        measure(claims, &mut figures).await?;
    }
    Ok(figures)
}

async fn measure(claims: usize, figures: &mut Figures) -> Result<()> {
    let (Rig { deployment, .. }, issuer) = (Rig::new().await?, Issuer::start().await);
    deployment.publish(&TenantId::DEFAULT, LEAVE).await;
    let (mut processor, mut gateway) =
        tokio::join!(deployment.serve("processor"), Gateway::start(&deployment, &issuer));
    migrating::stage(&deployment, claims).await;
    deployment.execute("analyze").await;
    let other = gateway.client(issuer.token(&TenantId::DEFAULT, &workload::person(0, 5)));
    let migrate = async |flags: &[&str]| {
        tools::output(migrating::command(&deployment, &gateway, &issuer).args(flags)).await;
    };

    let name = format!("migrate_{claims}");
    beside(&other, tokio::time::sleep(QUIET_SPELL), &format!("{name}_quiet"), figures).await;
    let preview = beside(&other, migrate(&["--dry-run"]), &format!("{name}_preview"), figures).await;
    let whole = beside(&other, migrate(&[]), &name, figures).await;
    figures.record(format!("{name}_preview_s"), preview);
    figures.record(format!("{name}_preview_and_migration_s"), whole);

    let migrated = deployment.count(MIGRATED).await;
    ensure!(migrated == i64::try_from(claims)?, "{migrated} of {claims} were migrated");
    gateway.service.daemon.stop().await?;
    processor.daemon.stop().await?;
    deployment.execute("drop schema public cascade").await;
    Ok(())
}

/// Gives the seconds that `work` takes. Meanwhile it submits on a schedule, and times each from when it was due.
async fn beside(other: &Client, work: impl Future<Output = ()>, name: &str, figures: &mut Figures) -> f64 {
    let (began, mut ticks, mut seconds) = (Instant::now(), tokio::time::interval(BETWEEN_COMMANDS), 0.0);
    let timed = async {
        work.await;
        seconds = began.elapsed().as_secs_f64();
    };
    let submit = |due: tokio::time::Instant| async move {
        other.post("/instances", json!({"flow": "leave"})).await.ok();
        due.elapsed().as_secs_f64() * 1e3
    };
    let schedule = stream::poll_fn(|context| ticks.poll_tick(context).map(Some)).take_until(timed);
    let mut times: Vec<_> = schedule.map(submit).buffer_unordered(AT_ONCE).collect().await;
    for (label, share) in [("p50", 0.5), ("p99", 0.99)] {
        figures.record(format!("{name}_others_{label}_ms"), percentile(&mut times, share));
    }
    seconds
}
