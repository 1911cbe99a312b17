//! `huiqian flow`: what the author of a flow types.

mod check;
mod show;
mod test;

use std::{
    io::{self, Write},
    path::Path,
    process::ExitCode,
};

use huiqian_cases::{Report, Source};
use huiqian_domain::flow::Flow;

/// Check, show, test and publish flow files, and move requests to a new version
#[derive(clap::Subcommand)]
pub enum FlowCommand {
    Check(check::Check),
    Show(show::Show),
    Test(test::Test),
    Publish(crate::client::PublishFlows),
    Migrate(crate::client::Migrate),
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
        };
        Ok(if succeeded { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }
}

/// A flow and the warnings about it, or its errors.
fn read(path: &Path) -> Result<(Flow, Report), Report> {
    let source = Source::read(path)?;
    let checked = Flow::parse(&source.text).map_err(|problems| source.errors(problems))?;
    Ok((checked.flow, source.warnings(checked.warnings)))
}

/// `print!` would panic when `head` closes the pipe.
pub fn print(text: impl std::fmt::Display) -> io::Result<()> {
    write!(io::stdout(), "{text}")
        .or_else(|error| if error.kind() == io::ErrorKind::BrokenPipe { Ok(()) } else { Err(error) })
}
