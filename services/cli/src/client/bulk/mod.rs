//! `huiqian flow migrate` and `huiqian bulk`: which requests to change, and how.

mod run;
mod words;

use std::process::ExitCode;

use huiqian_api::{BulkAction, BulkPlan, Moment, Selection};
use huiqian_domain::status::InstanceStatus;
use jiff::Timestamp;

use self::run::Running;

/// Move a flow's unfinished requests to a later version, after a preview
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  huiqian flow migrate expense --dry-run\n  \
                        huiqian flow migrate expense --from 2 -m 'Large claims now need a director.'")]
pub struct Migrate {
    /// The flow's key
    flow: String,
    /// Only the requests on this version [default: all earlier ones]
    #[arg(long, value_name = "VERSION")]
    from: Option<i32>,
    /// The version to move them to [default: the latest]
    #[arg(long, value_name = "VERSION")]
    to: Option<i32>,
    #[command(flatten)]
    filters: Filters,
    #[command(flatten)]
    running: Running,
}

/// Reassign, terminate or retry many requests at once, after a preview
#[derive(clap::Subcommand)]
pub enum BulkCommand {
    /// Give the open tasks of --assignee to someone else
    #[command(
        after_help = "Example:\n  huiqian bulk reassign --flow expense --assignee ann --to max -m 'Ann has moved.'"
    )]
    Reassign {
        /// Who gets them
        #[arg(long, value_name = "ID", requires = "assignee")]
        to: String,
        #[command(flatten)]
        among: Among,
    },
    /// End requests. This needs --force
    #[command(
        after_help = "Example:\n  huiqian bulk terminate --flow expense --flow-version 1 --force -m 'Out of date.'"
    )]
    Terminate(Among),
    /// Try failed requests again
    #[command(after_help = "Example:\n  huiqian bulk retry --flow purchase --step book -m 'The ERP is back.'")]
    Retry(Among),
}

#[derive(clap::Args)]
pub struct Among {
    /// Only the requests of this flow
    #[arg(long, value_name = "KEY")]
    flow: Option<String>,
    /// Only those on this version of it
    #[arg(long, value_name = "VERSION", requires = "flow")]
    flow_version: Option<i32>,
    #[command(flatten)]
    filters: Filters,
    #[command(flatten)]
    running: Running,
}

#[derive(clap::Args)]
struct Filters {
    /// Only those that are in this step now
    #[arg(long, value_name = "ID")]
    step: Option<String>,
    /// Only those that are RUNNING, SUSPENDED or FAILED
    #[arg(long, value_parser = |status: &str| status.to_uppercase().parse::<InstanceStatus>())]
    status: Option<InstanceStatus>,
    /// Only those that this person started
    #[arg(long, value_name = "ID")]
    initiator: Option<String>,
    /// Only those in which this person has an open task
    #[arg(long, value_name = "ID")]
    assignee: Option<String>,
    /// Only those that were started before this time, such as 2026-01-01T00:00:00Z
    #[arg(long, value_name = "TIME")]
    started_before: Option<Timestamp>,
}

impl Filters {
    fn plan(self, action: BulkAction, flow: Option<String>, flow_version: Option<i32>) -> BulkPlan {
        let Self { step, status, initiator, assignee, started_before } = self;
        let started_before = started_before.map(Moment);
        let select = Selection { flow, flow_version, step, status, initiator, assignee, started_before, q: None };
        BulkPlan { action, select, to_version: None, to_user: None }
    }
}

impl Migrate {
    pub async fn run(self) -> ExitCode {
        let plan = self.filters.plan(BulkAction::Migrate, Some(self.flow), self.from);
        self.running.run(&BulkPlan { to_version: self.to, ..plan }).await
    }
}

impl BulkCommand {
    pub async fn run(self) -> ExitCode {
        let (action, to_user, among) = match self {
            Self::Reassign { to, among } => (BulkAction::Reassign, Some(to), among),
            Self::Terminate(among) => (BulkAction::Terminate, None, among),
            Self::Retry(among) => (BulkAction::Retry, None, among),
        };
        let plan = among.filters.plan(action, among.flow, among.flow_version);
        among.running.run(&BulkPlan { to_user, ..plan }).await
    }
}
