//! `huiqian flow publish` and `huiqian calendar publish`.

use std::{path::PathBuf, process::ExitCode};

use anyhow::Result;
use huiqian_api::{CalendarView, FileProblem, PublishOptions, PublishedFlow};
use huiqian_cases::Source;
use huiqian_domain::{
    calendar::Calendar,
    document::{self, Problems},
    flow::Flow,
};
use reqwest::{Method, header::CONTENT_TYPE};
use serde::de::DeserializeOwned;

use super::{
    Common,
    api::Api,
    output::{line, note},
};
use crate::holidays::Holidays;

/// Publish flow files. Each that has changed becomes its flow's next version
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  huiqian flow publish examples/flows/expense.yaml\n  \
                        huiqian flow publish --dry-run --url https://approvals.example.com flows/*.yaml")]
pub struct PublishFlows {
    #[command(flatten)]
    files: Files,
}

/// Publish calendars of working time, and read holidays for them
#[derive(clap::Subcommand)]
pub enum CalendarCommand {
    /// Add or replace calendars. Deadlines that are already set stay as they are
    #[command(after_help = "Example:\n  huiqian calendar publish calendars/cn.yaml")]
    Publish(Files),
    Holidays(Holidays),
}

#[derive(clap::Args)]
pub struct Files {
    /// In YAML or JSON
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Have the gateway check the files, and publish nothing
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    pub common: Common,
}

impl PublishFlows {
    pub async fn run(self) -> ExitCode {
        self.files.common.end(self.files.publish_flows().await)
    }
}

impl Files {
    async fn publish_flows(&self) -> Result<()> {
        let key = |text: &str| Flow::parse(text).map(|checked| checked.flow.key.to_string());
        let published = self.publish::<PublishedFlow>("flows", key).await?;
        for (source, flow) in &published {
            eprint!("{}", source.warnings(flow.warnings.iter().map(located).collect()));
            flow.vacancies.iter().for_each(|vacancy| note(format!("{}: warning: {vacancy}", source.path.display())));
        }
        self.show(&published, |PublishedFlow { flow, version, changed, .. }| match changed {
            true => format!("{} flow {flow} as version {version}.", self.verb()),
            false => format!("Flow {flow} is unchanged, at version {version}."),
        })
    }

    pub async fn publish_calendars(&self) -> Result<()> {
        let id = |text: &str| Calendar::parse(text).map(|calendar| calendar.id().to_string());
        self.show(&self.publish::<CalendarView>("calendars", id).await?, |calendar| {
            let until = calendar.covers_until.as_ref().map(|day| format!(", with holidays until {day}"));
            format!("{} calendar {}{}.", self.verb(), calendar.id, until.unwrap_or_default())
        })
    }

    fn verb(&self) -> &str {
        if self.dry_run { "Would publish" } else { "Published" }
    }

    /// Every file is checked before any is published, so that a bad one leaves no half of a release behind.
    async fn publish<T: DeserializeOwned>(
        &self,
        collection: &str,
        name_of: impl Fn(&str) -> Result<String, Problems>,
    ) -> Result<Vec<(Source, T)>> {
        let mut sources = Vec::<(String, Source)>::new();
        for path in &self.files {
            let source = Source::read(path)?;
            let name = name_of(&source.text).map_err(|problems| source.errors(problems))?;
            // A stray copy would become the latest version.
            if let Some((_, other)) = sources.iter().find(|(other, _)| *other == name) {
                anyhow::bail!("{} and {} are both `{name}`", other.path.display(), path.display());
            }
            sources.push((name, source));
        }
        let api = Api::new(&self.common.target)?;
        let post = async |source: &Source, dry_run| {
            let request = || api.request(Method::POST, &[collection]).query(&PublishOptions { dry_run });
            let sent =
                api.send::<T>(|| request().header(CONTENT_TYPE, "application/yaml").body(source.text.clone())).await;
            sent.map_err(|error| error.context(source.path.display().to_string()))
        };
        for (_, source) in sources.iter().skip(1).filter(|_| !self.dry_run) {
            post(source, true).await?;
        }
        let mut published = Vec::new();
        for (_, source) in sources {
            let outcome = post(&source, self.dry_run).await?;
            published.push((source, outcome));
        }
        Ok(published)
    }

    fn show<T: serde::Serialize>(&self, published: &[(Source, T)], sentence: impl Fn(&T) -> String) -> Result<()> {
        let outcomes: Vec<_> = published.iter().map(|(_, outcome)| outcome).collect();
        self.common
            .format
            .show(&outcomes, || outcomes.iter().map(|outcome| line(sentence(outcome))).collect::<String>())
    }
}

fn located(FileProblem { line, column, message, help }: &FileProblem) -> document::Problem {
    document::Problem { line: *line, column: *column, message: message.clone(), help: help.clone() }
}
