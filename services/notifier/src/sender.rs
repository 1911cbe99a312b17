//! Sends one endpoint's deliveries. Each endpoint has a sender of its own, which holds no
//! database connection while it waits for an answer, so a dead endpoint delays no other.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use futures::{StreamExt, stream::FuturesUnordered};
use huiqian_domain::{
    directory::User,
    fields::Fields,
    ids::TenantId,
    stored::{self, Unreadable},
    time::Time,
};
use huiqian_runtime::{
    Check, Shutdown, alarm, retry,
    traces::{Hop, KeyValue, SpanKind, log_span},
};
use huiqian_store::{
    Error, PgConnection, PgPool, bounded,
    catalog::{Catalogs, Present},
    deliveries::{Due, FailedAttempt, Turn},
    dossier::Contents,
    instances,
};
use tokio::time::{sleep, timeout};
use tracing::Instrument;

use crate::{
    channel::{Failure, Retry},
    endpoint::Endpoint,
    message::{Composer, one_line},
    notice::Notice,
};

const DELIVERIES_PER_TURN: u16 = 500;
/// No message is begun later than this into a turn.
const TURN: Duration = Duration::from_secs(3);
/// How soon a retry, a resend or what a dead replica left behind is noticed.
const POLL: Duration = Duration::from_secs(1);
const LONGEST_BACKOFF: Duration = Duration::from_secs(600);
const LONGEST_REST: Duration = Duration::from_secs(3600);

pub struct Sender {
    pub endpoint: Arc<Endpoint>,
    pub composer: Arc<Composer>,
    pub pool: PgPool,
    pub catalogs: Catalogs,
    pub send_timeout: Duration,
    pub give_up_after: Duration,
    pub postgres: Check,
    pub stop: Shutdown,
}

struct Work<'a> {
    turn: Turn<'a>,
    due: Vec<Due>,
    present: Present,
}

#[derive(Default)]
struct Attempts {
    sent: Vec<i64>,
    failed: Vec<FailedAttempt>,
    /// How long the endpoint is to be left alone.
    rest: Duration,
}

impl Sender {
    pub async fn run(self) -> anyhow::Result<()> {
        // However this ends, the service must not go on looking healthy without it.
        let _stops_the_rest = self.stop.clone().drop_guard();
        while !self.stop.is_cancelled() {
            let Some(work) = retry("reading deliveries", &self.stop, || self.look_for_work()).await else { break };
            let Some(work) = work else {
                self.stop.run_until_cancelled(timeout(POLL, self.endpoint.queued.notified())).await;
                continue;
            };
            let Attempts { sent, failed, rest } = self.send_all(&work).await?;
            let record = || bounded(&self.pool, async |db| work.turn.end(db, &sent, &failed, rest).await);
            // Once even at shutdown, or every restart would send the last messages again.
            if record().await.is_err() {
                retry("recording deliveries", &self.stop, record).await;
            }
            if !rest.is_zero() {
                self.stop.run_until_cancelled(sleep(rest.min(POLL))).await;
            }
        }
        Ok(())
    }

    async fn look_for_work(&self) -> Result<Option<Work<'_>>, Error> {
        let work = bounded(&self.pool, async |db| self.take_turn(db).await).await;
        self.postgres.set(work.is_ok());
        work
    }

    async fn take_turn(&self, db: &mut PgConnection) -> Result<Option<Work<'_>>, Error> {
        let lease = 2 * TURN + self.send_timeout;
        let Some(turn) = Turn::take(db, &self.endpoint.name, lease).await? else { return Ok(None) };
        let due = turn.due(db, if self.endpoint.channel.pace().is_some() { 1 } else { DELIVERIES_PER_TURN }).await?;
        let tenants: Vec<&str> = due.iter().map(|due| due.tenant.as_str()).collect();
        let present = self.catalogs.present(db, &tenants).await?;
        Ok(Some(Work { turn, due, present }))
    }

    async fn send_all(&self, Work { due, present, .. }: &Work<'_>) -> Result<Attempts, Unreadable> {
        let began = Instant::now();
        let (mut waiting, mut under_way, mut attempts) = (due.iter(), FuturesUnordered::new(), Attempts::default());
        loop {
            let may_begin = attempts.rest.is_zero() && began.elapsed() < TURN && !self.stop.is_cancelled();
            while may_begin
                && under_way.len() < self.endpoint.channel.concurrency()
                && let Some(delivery) = waiting.next()
            {
                let notice = match stored::from_bytes(&delivery.notice) {
                    Err(newer @ Unreadable::Newer) => return Err(newer),
                    read => read,
                };
                let trace = log_span(delivery.traceparent.as_deref());
                let span = tracing::info_span!(parent: &trace, "send", endpoint = self.endpoint.name, id = delivery.message_id);
                under_way.push(async move { (delivery, self.send(delivery, notice, present).await) }.instrument(span));
            }
            match under_way.next().await {
                Some((delivery, Ok(()))) => attempts.sent.push(delivery.id),
                Some((delivery, Err(failure))) => self.note_failure(delivery, &failure, present.now, &mut attempts),
                None => break,
            }
        }
        self.count("sent", attempts.sent.len());
        let least_rest = if attempts.sent.is_empty() { POLL } else { Duration::ZERO };
        attempts.rest = attempts.rest.max(least_rest).max(self.endpoint.channel.pace().unwrap_or_default());
        Ok(attempts)
    }

    /// As it is now, which is what its reader would decide on. A queued message holds no form.
    async fn form_of(&self, tenant: &TenantId, notice: &Notice) -> Result<Option<Fields>, Failure> {
        let stored = bounded(&self.pool, async |db| instances::get(db, tenant, &notice.instance_id).await).await;
        let Contents::Started(instance) = stored.map_err(|cause| Retry::WithBackoff.because(cause))? else {
            return Ok(None);
        };
        Ok(Some(instance.form))
    }

    async fn send(&self, delivery: &Due, notice: Result<Notice, Unreadable>, present: &Present) -> Result<(), Failure> {
        let notice = notice.map_err(|error| Retry::Never.because(error))?;
        // Looked up now, so that a resend goes to the corrected address, and nothing goes to someone who has left.
        let tenant = TenantId::from(delivery.tenant.as_str());
        let catalog = present.catalog(&tenant);
        let people: Vec<&User> =
            delivery.recipients.iter().filter_map(|id| catalog.directory.active_user(id)).collect();
        let Some(first) = people.first() else { return Ok(()) };

        let Endpoint { channel, locale, .. } = &*self.endpoint;
        let locale = locale.as_deref().or(first.locale.as_deref().filter(|_| !channel.is_shared()));
        let shows_summary =
            catalog.flow(&notice.flow, notice.flow_version).is_some_and(|flow| flow.summary_in_messages);
        let form = if shows_summary { self.form_of(&tenant, &notice).await? } else { None };
        let message = self.composer.compose(&notice, &delivery.tenant, catalog, form.as_ref(), &people, locale);
        let message = message.map_err(|error| Retry::Never.because(format!("the template fails: {error}")))?;
        let mut traceparent = delivery.traceparent.clone();
        let hop = Hop::begin(SpanKind::Client, &mut traceparent, || {
            (
                format!("send {}", self.endpoint.name),
                vec![KeyValue::new("messaging.message.id", delivery.message_id.clone())],
            )
        });
        let sending = channel.send(&delivery.message_id, &message, traceparent.as_deref());
        let too_slow = || Retry::WithBackoff.because(format!("no answer within {:?}", self.send_timeout));
        timeout(self.send_timeout, sending).await.map_err(|_| too_slow()).flatten().inspect_err(|_| hop.fail())
    }

    fn note_failure(&self, delivery: &Due, failure: &Failure, now: Time, attempts: &mut Attempts) {
        let _trace = log_span(delivery.traceparent.as_deref()).entered();
        let backoff = (POLL * 2_u32.pow(delivery.attempts.unsigned_abs().min(16))).min(LONGEST_BACKOFF);
        let retry_in = match failure.retry {
            Retry::WithBackoff => Some(backoff),
            Retry::After(rest) => {
                attempts.rest = attempts.rest.max(rest.min(LONGEST_REST));
                Some(backoff.max(attempts.rest))
            }
            Retry::Never => None,
        };
        let retry_in = retry_in.filter(|_| now.since(delivery.queued_at.0).unsigned_abs() < self.give_up_after);

        let (Due { id, message_id, .. }, endpoint, error) = (delivery, &self.endpoint.name, one_line(&failure.cause));
        match retry_in {
            // One line a turn is enough to tell of an outage.
            Some(_) if !attempts.failed.is_empty() => {}
            Some(wait) => tracing::warn!(endpoint, message_id, error, "not delivered; trying again in {wait:?}"),
            None => alarm("delivery_failed", format!("gave up on {message_id} to `{endpoint}`: {error}")),
        }
        self.count(if retry_in.is_some() { "retried" } else { "failed" }, 1);
        attempts.failed.push(FailedAttempt { id: *id, error, retry_in });
    }

    fn count(&self, outcome: &'static str, count: usize) {
        let labels = [("endpoint", self.endpoint.name.clone()), ("outcome", outcome.to_owned())];
        metrics::counter!("huiqian_deliveries_total", &labels).increment(count as u64);
    }
}
