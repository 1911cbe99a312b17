//! The notifier: turns events into deliveries in its own table, and sends each at least once.

mod channel;
mod endpoint;
mod intake;
mod message;
pub mod notice;
mod sender;
mod settings;
mod summary;

use std::sync::Arc;

use anyhow::Result;
use huiqian_messaging::{BatchSettings, Bus, Subscription, Topic};
use huiqian_runtime::{Health, Shutdown, alarm, retry};
use huiqian_store::{Error, PgPool, await_migrated, bounded, catalog::Catalogs, deliveries};
use tokio::task::JoinSet;

pub use crate::settings::NotifierSettings;
use crate::{endpoint::Endpoint, intake::Intake, message::Composer, sender::Sender};

/// The consumer group, before the deployment's prefix.
pub const GROUP: &str = "notifier";

/// Works until `shutdown`, waiting out any outage. An error means wrong settings, or that going on would do harm.
pub async fn run(
    bus: Bus,
    pool: PgPool,
    settings: NotifierSettings,
    limits: BatchSettings,
    health: Health,
    shutdown: Shutdown,
) -> Result<()> {
    let composer = Arc::new(Composer::new(&settings)?);
    let endpoints: Vec<_> = Endpoint::all(&settings)?.into_iter().map(Arc::new).collect();
    for locale in endpoints.iter().flat_map(|endpoint| &endpoint.locale) {
        composer.require_locale(locale)?;
    }
    let postgres = health.check("postgres");
    await_migrated(&pool, &shutdown).await?;
    retry("starting the notifier", &shutdown, || report_strays(&pool, &endpoints)).await;

    let catalogs = Catalogs::default();
    let stop = shutdown.child_token();
    let mut senders = JoinSet::new();
    for endpoint in &endpoints {
        let sender = Sender {
            endpoint: endpoint.clone(),
            composer: composer.clone(),
            pool: pool.clone(),
            catalogs: catalogs.clone(),
            send_timeout: settings.send_timeout,
            give_up_after: settings.give_up_after,
            postgres: postgres.clone(),
            stop: stop.clone(),
        };
        senders.spawn(sender.run());
    }

    let intake = || Intake {
        decoder: bus.decoder(),
        pool: pool.clone(),
        catalogs: catalogs.clone(),
        endpoints: endpoints.clone(),
    };
    let subscription = Subscription { group: GROUP, topics: &[Topic::Events], limits };
    let consumed = bus.consume(subscription, intake, &health, stop.clone()).await;
    stop.cancel();
    senders.join_all().await.into_iter().chain([consumed]).collect()
}

async fn report_strays(pool: &PgPool, endpoints: &[Arc<Endpoint>]) -> Result<(), Error> {
    for (name, count) in bounded(pool, async |db| deliveries::waiting(db).await).await? {
        if !endpoints.iter().any(|endpoint| endpoint.name == name) {
            alarm("unknown_endpoint", format!("{count} messages wait for `{name}`, which the settings no longer name"));
        }
    }
    Ok(())
}
