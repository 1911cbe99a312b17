//! `huiqian verify`.

use anyhow::{Result, ensure};
use huiqian_store::{
    DatabaseSettings,
    dossier::Contents,
    operations::ledger::{Account, Ledger, Replayed},
};

use super::{Instances, Printer, Remark, connect};

/// Replay each instance's history, and list those whose stored state differs. Safe while the services run
#[derive(clap::Args)]
#[command(after_help = "Example:\n  huiqian verify --config huiqian.toml --since 7d")]
pub struct Verify {
    #[command(flatten)]
    instances: Instances,
    #[command(flatten)]
    printer: Printer,
    #[command(flatten)]
    database: DatabaseSettings,
}

impl Verify {
    pub async fn run(self) -> Result<bool> {
        let mut db = connect(&self.database).await?;
        let named = self.instances.instance.len();
        let mut ledger = Ledger::new(self.instances.into());
        let (mut checked, mut differing) = (0, 0);
        while let Some(page) = ledger.next_page(&mut db).await? {
            checked += page.len();
            for account in &page {
                if let Some(problem) = problem(account) {
                    differing += 1;
                    self.printer.print(&Remark {
                        tenant: &account.tenant,
                        instance: &account.id,
                        problem: &problem,
                    })?;
                }
            }
        }
        eprintln!("Instances checked: {checked}. Differing from their history: {differing}.");
        ensure!(checked >= named, "found only {checked} of the {named} instances that were named");
        Ok(differing == 0)
    }
}

fn problem(account: &Account) -> Option<String> {
    let replayed = match &account.replay {
        Ok(Replayed { instance, .. }) => instance,
        Err(cause) => return Some(cause.clone()),
    };
    let stored = match &account.contents {
        Contents::Started(stored) => stored,
        Contents::Damaged(cause) => return Some(format!("its state cannot be read: {cause}")),
        Contents::Vacant | Contents::Noticed(_) | Contents::Purged => return Some("its state is missing".into()),
    };
    let open_tasks = replayed.tasks.iter().filter(|task| task.status.is_open()).map(|task| &task.id);
    let parts = [
        ("version", stored.version == replayed.version),
        ("status", stored.status == replayed.status),
        ("form", stored.form == replayed.form),
        ("tasks", stored.tasks == replayed.tasks),
        ("state", stored.state_bytes() == replayed.state_bytes()),
        ("listed status", account.listed_status == replayed.listed_status()),
        ("hold on its business key", account.holds_key == replayed.held_key().is_some()),
        ("inbox rows", open_tasks.eq(&account.open_tasks)),
    ];
    let differing: Vec<_> = parts.into_iter().filter_map(|(part, agrees)| (!agrees).then_some(part)).collect();
    (!differing.is_empty()).then(|| format!("it differs from its history in: {}", differing.join(", ")))
}
