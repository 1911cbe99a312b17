//! Keeps the database's queues small.

use std::time::{Duration, Instant};

use huiqian_store::{Error, PgPool, bounded, vacuum};

const LEAST_PAUSE: Duration = Duration::from_secs(1);

pub async fn keep_up(pool: PgPool) {
    loop {
        let started = Instant::now();
        match bounded(&pool, async |db| vacuum::queues(db).await).await {
            // An outage is reported by the relay and by readiness.
            Ok(()) | Err(Error::Outage(_)) => {}
            Err(error) => tracing::warn!("vacuuming failed: {error}"),
        }
        // While a long transaction such as a backup is open, no row can be cleared, and each try takes longer.
        tokio::time::sleep(LEAST_PAUSE.max(started.elapsed() * 4)).await;
    }
}
