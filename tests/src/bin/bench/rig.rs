//! A deployment under measurement.

use anyhow::{Result, ensure};
use huiqian_tests::{
    deployment::Deployment,
    workload::{self, COMMANDS_A_CLAIM},
};

use crate::{driver::Driver, figures::Figures, meter::Meter};

pub const RUNS: usize = 3;

/// Counts the instances that Huiqian has stored as approved.
pub const APPROVED: &str = "select count(*) from instance_status where status = 'APPROVED'";

pub struct Rig {
    pub deployment: Deployment,
    pub driver: Driver,
    pub meter: Meter,
}

impl Rig {
    /// Empty topics, and a database with the workload's directory and flow. No engine runs yet.
    pub async fn new() -> Result<Self> {
        let deployment = Deployment::new().await;
        workload::install(&deployment).await;
        // What an earlier benchmark left to be written must not be charged to this one.
        deployment.execute("checkpoint").await;
        Ok(Self { driver: Driver::new(&deployment), meter: Meter::new(&deployment).await?, deployment })
    }

    /// In parts, with fresh statistics after each, so that the plans as well as the code have settled.
    pub async fn warm_up(&mut self, name: &str, claims: usize, figures: &mut Figures) -> Result<()> {
        for _ in 0..4 {
            figures.record(format!("{name}_warm_up_commands_per_s"), self.driver.top_rate(claims / 4).await?);
            self.deployment.execute("analyze").await;
        }
        Ok(())
    }

    /// Records the top rate in each of [`RUNS`] runs, and where the processor time went.
    pub async fn top_rates(&mut self, name: &str, claims: usize, figures: &mut Figures) -> Result<()> {
        for _ in 0..RUNS {
            let before = self.meter.seconds();
            figures.record(format!("{name}_commands_per_s"), self.driver.top_rate(claims).await?);
            for (part, seconds) in self.meter.since(before) {
                let each = seconds * 1e6 / (claims * COMMANDS_A_CLAIM) as f64;
                figures.record(format!("{name}_{part}_cpu_us_per_command"), each);
            }
        }
        Ok(())
    }

    /// Checks that the database agrees with the events, and drops it, or it would be vacuumed during later runs.
    pub async fn finish(self, count_approved: &'static str) -> Result<()> {
        let (stored, sent) = (self.deployment.count(count_approved).await, self.driver.claims);
        ensure!(stored == i64::try_from(sent)?, "{sent} instances were started, but {stored} are stored as approved");
        self.deployment.execute("drop schema public cascade").await;
        Ok(())
    }

    pub async fn database_bytes(&self) -> f64 {
        self.deployment.count("select pg_database_size(current_database())").await as f64
    }
}
