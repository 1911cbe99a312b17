//! Starts and ends timers as events say.

use huiqian_domain::event::{Answer, Event};
use huiqian_messaging::{Batch, Bus, Decoder, Handler, Topic};
use huiqian_runtime::Fault;
use huiqian_store::{Error, PgConnection, PgPool, bounded, sequences, timers};
use sqlx::Connection;

use crate::{GROUP, command::disowned};

pub struct Listener {
    pool: PgPool,
    events: Decoder<Event>,
    results: Decoder<Answer>,
}

impl Listener {
    pub fn new(bus: &Bus, pool: PgPool) -> Self {
        Self { pool, events: bus.decoder(), results: bus.decoder() }
    }
}

impl Handler for Listener {
    async fn handle(&mut self, batch: &Batch<'_>) -> Result<(), Fault> {
        let (mut events, mut stale, mut skipped) = (Vec::new(), Vec::new(), Vec::new());
        for record in batch.records {
            let read = if record.topic == Topic::Events {
                self.events.decode(&record.value).await?.map(|event| events.push(event))
            } else {
                // A timer whose ending event was lost would otherwise be sent for ever.
                self.results.decode(&record.value).await?.map(|answer| stale.extend(disowned(&answer)))
            };
            skipped.extend(read.err().map(|cause| (record, cause.to_string())));
        }
        if !(events.is_empty() && stale.is_empty()) {
            match (bounded(&self.pool, async |db| store(db, &events, &stale).await).await, batch.records) {
                (Err(cause @ Error::BadData(_)), [record]) => skipped.push((record, cause.to_string())),
                (stored, _) => stored?,
            }
        }
        // Last, or each retry of the batch would raise them again.
        skipped.iter().for_each(|(record, cause)| record.alarm_unreadable(cause));
        Ok(())
    }
}

async fn store(db: &mut PgConnection, events: &[Event], stale: &[i64]) -> Result<(), Error> {
    // One transaction, or a crash in between would make an event count as seen whose timers were never stored.
    let mut tx = db.begin().await?;
    let events: Vec<&Event> = events.iter().collect();
    let is_new = sequences::admit(&mut tx, GROUP, &events).await?;
    let new: Vec<&Event> =
        events.into_iter().zip(is_new).filter_map(|(event, is_new)| is_new.then_some(event)).collect();
    timers::follow(&mut tx, &new).await?;
    timers::end(&mut tx, stale).await?;
    Ok(tx.commit().await?)
}
