//! The top rate on a database that starts empty, and when it holds a million instances.

use anyhow::Result;
use huiqian_tests::deployment::Service;

use crate::{
    figures::Figures,
    rig::{self, Rig},
};

pub async fn run(quick: bool) -> Result<Figures> {
    let (stored, claims_a_run) = if quick { (100_000, 10_000) } else { (1_000_000, 40_000) };
    let mut figures = Figures::default();
    let (mut rig, mut processor) = from_empty("empty_before", claims_a_run, &mut figures).await?;

    // Long enough to take in the checkpoints and vacuums that a short run can miss.
    figures.record("filling_commands_per_s", rig.driver.top_rate(stored - rig.driver.claims).await?);
    figures.record("full_instances", rig.driver.claims as f64);
    rig.top_rates("full", claims_a_run, &mut figures).await?;
    figures.record("full_bytes_per_instance", rig.database_bytes().await / rig.driver.claims as f64);
    processor.daemon.stop().await?;
    rig.finish(rig::APPROVED).await?;

    // A shared machine's speed drifts by a tenth in these minutes. Taking the fastest keeps that from flattering us.
    let (rig, mut processor) = from_empty("empty_after", claims_a_run, &mut figures).await?;
    processor.daemon.stop().await?;
    rig.finish(rig::APPROVED).await?;
    let rate = |name| figures.median(&format!("{name}_commands_per_s"));
    let empty = ["empty_before_warm_up", "empty_before", "empty_after_warm_up", "empty_after"].map(rate);
    figures.record("full_percent_of_empty", rate("full") / empty.into_iter().fold(0.0, f64::max) * 100.0);
    Ok(figures)
}

async fn from_empty(name: &str, claims_a_run: usize, figures: &mut Figures) -> Result<(Rig, Service)> {
    let mut rig = Rig::new().await?;
    let processor = rig.deployment.serve("processor").await;
    rig.warm_up(name, claims_a_run, figures).await?;
    rig.top_rates(name, claims_a_run, figures).await?;
    Ok((rig, processor))
}
