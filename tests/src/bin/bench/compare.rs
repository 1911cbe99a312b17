//! Flowable and then Huiqian on the standard workload: top rate, latency against load, memory and disk.

use anyhow::Result;

use crate::{
    figures::Figures,
    flowable::{self, Flowable},
    meter,
    rig::{self, RUNS, Rig},
};

/// Shares of an engine's own top rate at which its latency is measured.
const LOADS: [u32; 5] = [10, 25, 50, 75, 90];

struct Plan {
    name: &'static str,
    warm_up_claims: usize,
    claims_a_run: usize,
    seconds_a_load: f64,
    loads: &'static [u32],
}

pub async fn run(quick: bool) -> Result<Figures> {
    let mut figures = Figures::default();
    let (seconds_a_load, loads) = if quick { (4.0, &[50][..]) } else { (8.0, &LOADS[..]) };
    let plan = |name, [warm_up_claims, claims_a_run]: [usize; 2]| Plan {
        name,
        warm_up_claims,
        claims_a_run,
        seconds_a_load,
        loads,
    };

    let mut rig = Rig::new().await?;
    let mut peer = Flowable::start(&rig.deployment).await?;
    figures.label("peer", peer.name.clone());
    measure(&mut rig, plan("peer", if quick { [12_000, 3_000] } else { [20_000, 6_000] }), &mut figures).await?;
    peer.daemon.stop().await?;
    rig.finish(flowable::APPROVED).await?;

    let mut rig = Rig::new().await?;
    let mut processor = rig.deployment.serve("processor").await;
    let ours = plan("ours", if quick { [15_000, 15_000] } else { [40_000, 40_000] });
    measure(&mut rig, ours, &mut figures).await?;
    let peer_rate = figures.median("peer_commands_per_s");
    for _ in 0..RUNS {
        let latency = rig.driver.latency(peer_rate / 2.0, seconds_a_load).await?;
        figures.record("ours_p50_ms_at_half_the_peers_rate", latency.p50_ms);
        figures.record("ours_p99_ms_at_half_the_peers_rate", latency.p99_ms);
    }
    processor.daemon.stop().await?;
    rig.finish(rig::APPROVED).await?;

    figures.record("times_the_peers_rate", figures.median("ours_commands_per_s") / peer_rate);
    Ok(figures)
}

async fn measure(rig: &mut Rig, plan: Plan, figures: &mut Figures) -> Result<()> {
    let (name, empty) = (plan.name, rig.database_bytes().await);
    rig.warm_up(name, plan.warm_up_claims, figures).await?;
    rig.top_rates(name, plan.claims_a_run, figures).await?;
    figures.record(format!("{name}_peak_megabytes"), meter::peak_megabytes());

    let top_rate = figures.median(&format!("{name}_commands_per_s"));
    for &load in plan.loads {
        for _ in 0..if load == 50 { RUNS } else { 1 } {
            let latency = rig.driver.latency(top_rate * f64::from(load) / 100.0, plan.seconds_a_load).await?;
            figures.record(format!("{name}_p50_ms_at_{load}_percent"), latency.p50_ms);
            figures.record(format!("{name}_p99_ms_at_{load}_percent"), latency.p99_ms);
        }
    }
    rig.deployment.execute("vacuum").await;
    let each = (rig.database_bytes().await - empty) / rig.driver.claims as f64;
    figures.record(format!("{name}_bytes_per_instance"), each);
    Ok(())
}
