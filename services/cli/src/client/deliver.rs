//! Getting one command to take effect once, and saying what became of it.

use std::time::Duration;

use anyhow::Result;
use huiqian_api::{InstanceView, Outcome, Receipt};
use reqwest::Method;
use serde::Serialize;
use tokio::time::{Instant, sleep};

use super::{
    api::{Api, Unsent},
    failure::Exit,
    output::{line, local, quoted},
    show::state_in_words,
};

const POLL_EVERY: Duration = Duration::from_millis(250);

#[derive(clap::Args)]
pub struct Delivery {
    /// Show what would happen, and change nothing
    #[arg(long)]
    pub dry_run: bool,
    /// The same command with the same key takes effect once, however often it is run [default: a new one]
    #[arg(long, value_name = "TEXT", value_parser = clap::builder::NonEmptyStringValueParser::new())]
    key: Option<String>,
}

impl Delivery {
    /// `pinned` has the flags, besides the key, that make a second run the same command.
    pub async fn send(&self, api: &Api, path: &[&str], command: &impl Serialize, pinned: &str) -> Result<Receipt> {
        let key = self.key.clone().unwrap_or_else(|| uuid::Uuid::new_v4().to_string());
        let request = || {
            let request = api.request(Method::POST, path).query(&[("dryRun", self.dry_run)]);
            request.header("Idempotency-Key", &key).json(command)
        };
        let undecided = |cause: anyhow::Error| {
            let again = format!("{pinned}--key {}", quoted(&key));
            Exit::Undecided
                .because(format!("it may still take effect ({cause:#}). To find out, run this again with {again}"))
        };
        let is_outage = |error: &anyhow::Error| Exit::of(error) == Exit::Unavailable;
        let mut receipt: Receipt = match api.send(request).await {
            Err(error) if is_outage(&error) && !error.is::<Unsent>() && !self.dry_run => return Err(undecided(error)),
            sent => sent?,
        };
        let deadline = Instant::now() + api.patience;
        while receipt.outcome == Outcome::Pending {
            let Some(poll) = receipt.poll.as_ref().filter(|_| Instant::now() < deadline) else {
                return Err(undecided(anyhow::anyhow!("the command is queued, and has no answer yet")));
            };
            sleep(POLL_EVERY).await;
            // The command is on its way, so a token that has expired since is no refusal of it.
            let is_no_answer = |error: &anyhow::Error| is_outage(error) || super::failure::is_signed_out(error);
            receipt = api
                .send(|| api.link(poll))
                .await
                .map_err(|error| if is_no_answer(&error) { undecided(error) } else { error })?;
        }
        Ok(receipt)
    }
}

/// For people: that `what` was done, and where the request stands now.
pub async fn outcome(api: &Api, receipt: &Receipt, what: &str) -> String {
    if let Some(dry_run) = &receipt.dry_run {
        let voided = dry_run.voided_tasks.iter().map(|task| format!("The decision on task {task} would be undone.\n"));
        let then = dry_run.instance.as_ref().map(|view| line(format!("It would be {}.", state_in_words(view))));
        return line(format!("Dry run: {what} would be accepted."))
            + &then.unwrap_or_default()
            + &voided.collect::<String>();
    }
    // The command has taken effect, so nothing that goes wrong here may look like its failure.
    let view = api.get::<InstanceView>(&["instances", &receipt.instance_id], &()).await;
    let (view, status) = (view.ok(), receipt.instance_status.as_ref().map(ToString::to_string));
    let now = view.as_ref().map(state_in_words).or(status);
    let heading = view.map(|view| view.heading);
    let number = heading.as_ref().and_then(|it| it.number.as_ref()).map(|number| format!(" Its number is {number}."));
    let expiry = heading.and_then(|it| it.expires_at).map(|at| format!(" It expires at {}.", local(at.0)));
    let accepted = if receipt.duplicate { "had been accepted already" } else { "accepted" };
    let now = now.map(|now| format!(" Request {} is {now}.", receipt.instance_id));
    line(format!("{what} {accepted}.{}", [now, number, expiry].into_iter().flatten().collect::<String>()))
}
