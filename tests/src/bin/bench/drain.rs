//! Memory while a backlog drains.

use anyhow::Result;
use huiqian_tests::workload::{self, COMMANDS_A_CLAIM};

use crate::{
    figures::Figures,
    flowable::{self, Flowable},
    meter,
    rig::{self, Rig},
};

pub async fn run(quick: bool) -> Result<Figures> {
    // A million would take the peer a quarter of an hour, and its peak can only rise with more.
    let (ours, peers) = if quick { (120_000, 24_000) } else { (1_000_000, 120_000) };
    let mut figures = Figures::default();

    let mut rig = with_backlog(ours).await?;
    let mut processor = rig.deployment.serve("processor").await;
    let ours = drain(&mut rig, "ours", ours, &mut figures).await?;
    processor.daemon.stop().await?;
    rig.finish(rig::APPROVED).await?;

    let mut rig = with_backlog(peers).await?;
    let mut peer = Flowable::start(&rig.deployment).await?;
    let peers = drain(&mut rig, "peer", peers, &mut figures).await?;
    peer.daemon.stop().await?;
    rig.finish(flowable::APPROVED).await?;

    figures.record("percent_of_the_peers_memory", ours / peers * 100.0);
    Ok(figures)
}

async fn with_backlog(commands: usize) -> Result<Rig> {
    let mut rig = Rig::new().await?;
    workload::send(&rig.deployment, rig.driver.fresh(commands.div_ceil(COMMANDS_A_CLAIM))).await;
    Ok(rig)
}

/// Records the peak so far after each quarter, and returns the last.
async fn drain(rig: &mut Rig, name: &str, commands: usize, figures: &mut Figures) -> Result<f64> {
    let progress = |answered: usize| {
        if answered.is_multiple_of(commands / 4) {
            figures.record(format!("{name}_peak_megabytes_after_{answered}"), meter::peak_megabytes());
        }
    };
    rig.driver.expect(rig.driver.claims, progress).await?;
    Ok(meter::peak_megabytes())
}
