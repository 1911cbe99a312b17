//! Many running claims of the [`workload`], and the command line that moves them to a second version.

use huiqian_domain::{directory::Directory, event::Outcome, ids::TenantId};
use tokio::process::Command;

use crate::{deployment::Deployment, gateway::Gateway, issuer::Issuer, workload};

pub const MIGRATED: &str = "select count(*) from instance where flow = 'expense' and flow_version = 2";

/// Leaves each claim with its reviewers, and publishes a version that asks an auditor beside them.
pub async fn stage(deployment: &Deployment, claims: usize) {
    let staff = "users: [{id: admin, permissions: ['approval:admin']}, {id: auditor}]";
    deployment.import(&TenantId::DEFAULT, &Directory::parse(staff).expect("it is valid")).await;
    let mut results = deployment.results();
    for first in (0..claims).step_by(workload::IN_FLIGHT) {
        let wave = first..claims.min(first + workload::IN_FLIGHT);
        let commands: Vec<_> = wave.flat_map(|claim| [0, 1].map(|turn| workload::command(claim, turn))).collect();
        deployment.send(&commands).await;
        for answer in results.take(commands.len()).await {
            assert_eq!(answer.outcome, Outcome::Accepted, "{answer:?}");
        }
    }
    let second = workload::FLOW.replace("by: [{role: reviewer,", "by: [auditor, {role: reviewer,");
    deployment.publish(&TenantId::DEFAULT, &second).await;
}

/// `huiqian flow migrate`, which goes ahead unasked and prints JSON.
pub fn command(deployment: &Deployment, gateway: &Gateway, issuer: &Issuer) -> Command {
    let mut command = deployment.huiqian();
    command.env("HUIQIAN_URL", &gateway.url).env("HUIQIAN_TOKEN", issuer.token("default", "admin"));
    command.args(["flow", "migrate", "expense", "--yes", "-m", "An auditor must agree.", "-o", "json"]);
    command
}
