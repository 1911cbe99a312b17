//! Taking a run through its preview, the admin's yes, and its commands.

use std::{process::ExitCode, time::Instant};

use anyhow::{Result, ensure};
use huiqian_api::{BulkConfirmation, BulkPlan, BulkRun, BulkStage};
use reqwest::Method;

use super::words;
use crate::client::{
    Common,
    api::Api,
    failure::Exit,
    output::{can_ask, note, require_yes},
};

#[derive(clap::Args)]
pub struct Running {
    /// Your reason, which goes into the history of each request
    #[arg(short = 'm', long, visible_alias = "comment", value_name = "TEXT", required_unless_present = "dry_run")]
    reason: Option<String>,
    /// Also take in the requests that would end
    #[arg(long)]
    force: bool,
    /// Go ahead after the preview without asking
    #[arg(short, long)]
    yes: bool,
    /// Show the preview, and change nothing
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    common: Common,
}

impl Running {
    pub async fn run(&self, plan: &BulkPlan) -> ExitCode {
        self.common.end(self.carry_out(plan).await)
    }

    async fn carry_out(&self, plan: &BulkPlan) -> Result<()> {
        let (api, format) = (Api::new(&self.common.target)?, self.common.format);
        let key = uuid::Uuid::new_v4().to_string();
        let begin = || api.request(Method::POST, &["admin", "bulk"]).header("Idempotency-Key", &key).json(plan);
        let run = advance(&api, api.send(begin).await?).await?;
        let (preview, count) = (words::preview(&run, self.force), run.taken(self.force));
        let Some(reason) = self.reason.clone().filter(|_| !self.dry_run && count > 0) else {
            format.show(&run, || preview)?;
            ensure!(
                self.dry_run || run.taken(true) == 0,
                "each of these would end, so nothing was done without --force"
            );
            return self.require_none_left(&run);
        };
        eprint!("{preview}");
        if !self.yes {
            if !can_ask() {
                return Err(Exit::Usage.because("nothing was sent. To go ahead without being asked, add --yes"));
            }
            require_yes(&format!("Go ahead with {count}?"))?;
        }

        let confirmation = BulkConfirmation { reason, force: self.force };
        let confirm = || api.request(Method::POST, &["admin", "bulk", &run.id, "confirm"]).json(&confirmation);
        let run = advance(&api, api.send(confirm).await?).await.map_err(|error| match Exit::of(&error) {
            Exit::Unavailable => Exit::Undecided.because(format!(
                "it stopped half-way ({error:#}). Run this again for the rest: nothing is done twice"
            )),
            Exit::Refused | Exit::Usage | Exit::NotAllowed | Exit::NotFound | Exit::Undecided => error,
        })?;
        format.show(&run, || words::report(&run))?;
        self.require_none_left(&run)
    }

    /// A script must not take it that an old version is clear when it is not.
    fn require_none_left(&self, run: &BulkRun) -> Result<()> {
        let left = run.previewed() - run.accepted;
        ensure!(self.dry_run || left == 0, "{left} of {} were left as they are", run.previewed());
        Ok(())
    }
}

/// To the end of its stage.
async fn advance(api: &Api, mut run: BulkRun) -> Result<BulkRun> {
    let mut moved_at = Instant::now();
    while run.is_under_way() {
        let before = run.settled();
        run = api.send(|| api.request(Method::POST, &["admin", "bulk", &run.id, "advance"])).await?;
        if run.stage != BulkStage::Applying || run.settled() > before {
            moved_at = Instant::now();
        } else if moved_at.elapsed() > api.patience {
            return Err(Exit::Unavailable.because("commands are queued, and have no answer yet"));
        }
        match run.stage {
            BulkStage::Previewing => note(format!("Looked at {} so far.", run.previewed())),
            BulkStage::Applying => note(format!("{} of {} done.", run.settled(), run.taken(run.is_forced()))),
            BulkStage::Previewed | BulkStage::Done | BulkStage::Stopped => {}
        }
    }
    Ok(run)
}
