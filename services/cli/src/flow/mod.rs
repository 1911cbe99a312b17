//! `huiqian flow`: what the author of a flow types.

mod check;
mod show;
mod test;

use std::{
    io::{self, Write},
    path::Path,
    process::ExitCode,
};

use huiqian_cases::{FragmentFiles, Report, Source};
use huiqian_domain::flow::Flow;

/// Check, show, test and publish flow files, retire flows and migrate their requests
#[derive(clap::Subcommand)]
pub enum FlowCommand {
    Check(check::Check),
    Show(show::Show),
    Test(test::Test),
    Publish(crate::client::PublishFlows),
    Migrate(crate::client::Migrate),
    /// Stop a flow, or some versions of it, from taking new requests. Running ones go on
    #[command(after_help = "Examples:\n  huiqian flow retire expense --versions 1,2\n  huiqian flow retire seal")]
    Retire(crate::client::Retire),
    /// Undo `flow retire`
    #[command(after_help = "Example:\n  huiqian flow reinstate expense --versions 2")]
    Reinstate(crate::client::Retire),
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Output {
    Text,
    Json,
}

impl FlowCommand {
    pub async fn run(self) -> anyhow::Result<ExitCode> {
        let succeeded = match self {
            Self::Check(check) => check.run()?,
            Self::Show(show) => show.run()?,
            Self::Test(test) => test.run()?,
            Self::Publish(publish) => return Ok(publish.run().await),
            Self::Migrate(migrate) => return Ok(migrate.run().await),
            Self::Retire(what) => return Ok(what.retire().await),
            Self::Reinstate(what) => return Ok(what.reinstate().await),
        };
        Ok(if succeeded { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }
}

/// A flow and the warnings about it, or its errors.
fn read(path: &Path) -> Result<(Flow, Report), Report> {
    FragmentFiles::default().read_flow(&Source::read(path)?)
}

/// `print!` would panic when `head` closes the pipe.
pub fn print(text: impl std::fmt::Display) -> io::Result<()> {
    write!(io::stdout(), "{text}")
        .or_else(|error| if error.kind() == io::ErrorKind::BrokenPipe { Ok(()) } else { Err(error) })
}
