//! Sends the commands of the timers that are due.

use std::time::Duration;

use huiqian_domain::command::Command;
use huiqian_messaging::{Encoder, Outgoing, Producer, Topic};
use huiqian_runtime::{Backoff, Check, Shutdown, alarm};
use huiqian_store::{
    PgPool, bounded,
    timers::{self, Due},
};

use crate::command::command;

const BATCH: usize = 1_000;
const POLL: Duration = Duration::from_millis(250);
/// With the default waits, about a quarter of an hour after the timer fell due.
const ALARMING_ATTEMPT: i32 = 6;
/// Timers that were taken but not sent wait for their next attempt, so shutdown lets a round finish.
const LAST_ROUND: Duration = Duration::from_secs(3);

pub struct Sender {
    pub pool: PgPool,
    pub producer: Producer,
    pub commands: Encoder<Command>,
    pub patience: Duration,
    pub postgres: Check,
}

impl Sender {
    pub async fn run(&self, stop: &Shutdown) {
        let sending = async {
            let mut backoff = Backoff::default();
            while !stop.is_cancelled() {
                match self.round().await {
                    Ok(BATCH) => {}
                    Ok(_) => {
                        backoff = Backoff::default();
                        stop.run_until_cancelled(tokio::time::sleep(POLL)).await;
                    }
                    Err(error) => {
                        tracing::warn!(error = format!("{error:#}"), "cannot send timers; will try again");
                        backoff.wait(stop).await;
                    }
                }
            }
        };
        let stopping = async {
            stop.cancelled().await;
            tokio::time::sleep(LAST_ROUND).await;
        };
        tokio::select! {
            () = sending => {}
            () = stopping => {}
        }
    }

    /// Returns how many were sent.
    async fn round(&self) -> anyhow::Result<usize> {
        let due = bounded(&self.pool, async |db| timers::take_due(db, BATCH, self.patience).await).await;
        self.postgres.set(due.is_ok());
        let due = due?;
        let values: Vec<_> = due.iter().map(|due| self.commands.encode(&command(due))).collect();
        let messages: Vec<_> =
            due.iter().zip(&values).map(|(due, value)| Outgoing::new(Topic::Commands, &due.instance, value)).collect();
        self.producer.send(messages).await?;
        due.iter().for_each(count);
        Ok(due.len())
    }
}

fn count(due: &Due) {
    if due.attempt == 1 {
        metrics::histogram!("huiqian_timer_lateness_seconds").record(due.seconds_late);
    } else {
        metrics::counter!("huiqian_timer_resends_total").increment(1);
    }
    if due.attempt == ALARMING_ATTEMPT {
        let Due { tenant, instance, timer, action, .. } = due;
        alarm(
            "timer_unanswered",
            format_args!(
                "{action} for timer {timer} of {tenant}/{instance} has had no effect; is the processor running?"
            ),
        );
    }
}
