//! `huiqian events`.

use std::ops::Range;

use anyhow::Result;
use huiqian_api::InstanceView;
use huiqian_domain::{event::Event, status::InstanceStatus};
use huiqian_messaging::{Bus, KafkaSettings, Topic};

use super::{
    Common,
    api::Api,
    failure::Exit,
    history,
    output::{joined, local, note},
    show::FOLLOW_EVERY,
};

/// Print one request's history from the gateway, or everyone's latest events from Kafka
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  huiqian events taxi-1 --as ivy\n  huiqian events --follow -o json")]
#[command(mut_args = optional)]
pub struct Events {
    /// A request's ID or short number. Without one, the events that subscribers get, of all tenants
    id: Option<String>,
    /// Go on printing what happens; for one request, until it ends
    #[arg(short, long)]
    follow: bool,
    /// Without an ID: how many past events to print
    #[arg(long, default_value_t = 50, value_name = "N", conflicts_with = "id")]
    last: u16,
    #[command(flatten)]
    pub common: Common,
    #[command(flatten)]
    kafka: KafkaSettings,
}

/// Kafka's addresses, which the services require, may here be left to `dev`.
fn optional(flag: clap::Arg) -> clap::Arg {
    if flag.is_required_set() { flag.required(false).default_value("").hide_default_value(true) } else { flag }
}

impl Events {
    pub async fn run(&self) -> Result<()> {
        match &self.id {
            Some(id) => self.history(id).await,
            None => self.topic().await,
        }
    }

    async fn history(&self, id: &str) -> Result<()> {
        let (api, mut seen) = (Api::new(&self.common.target)?, 0);
        let id = &api.id_of(id).await?;
        loop {
            // Asked first, or the end could come between the two questions and go unprinted.
            let goes_on = self.follow
                && !api.get::<InstanceView>(&["instances", id], &()).await?.heading.status.is(InstanceStatus::is_final);
            seen = history::print_after(&api, id, seen, None, self.common.format).await?;
            if !goes_on {
                return Ok(());
            }
            tokio::time::sleep(FOLLOW_EVERY).await;
        }
    }

    /// Joins no group, so it takes no event away from a subscriber.
    async fn topic(&self) -> Result<()> {
        let bus = self.bus()?;
        let mut decoder = bus.decoder::<Event>();
        let mut decode = async |value: &[u8]| {
            let event =
                decoder.decode(value).await?.inspect_err(|cause| note(format!("warning: skipped an event: {cause}")));
            anyhow::Ok(event.ok())
        };
        let unavailable = |error| Exit::Unavailable.because(format!("{error:#}"));
        let extents = bus.extents(Topic::Events).await.map_err(unavailable)?;
        let latest = |extent: &Range<i64>| extent.start.max(extent.end - i64::from(self.last))..extent.end;
        let (mut scan, mut past) =
            (bus.scan(Topic::Events, &extents.iter().map(latest).collect::<Vec<_>>())?, Vec::new());
        while let Some(record) = scan.next().await.map_err(unavailable)? {
            past.extend(decode(&record.value).await?);
        }
        past.sort_by_key(|event| event.at);
        past[past.len().saturating_sub(self.last.into())..].iter().try_for_each(|event| self.print(event))?;
        if self.follow {
            let tail = bus.tail(Topic::Events, &extents)?;
            loop {
                decode(&tail.next().await.value).await?.iter().try_for_each(|event| self.print(event))?;
            }
        }
        Ok(())
    }

    fn bus(&self) -> Result<Bus> {
        let target = &self.common.target;
        match (self.kafka.kafka.is_empty(), self.kafka.registry.is_empty()) {
            (false, false) => Bus::new(&self.kafka),
            // The credentials of a real cluster are not for dev's, and dev's events are not those of a gateway elsewhere.
            (true, true) if !target.has_url() => {
                target.dev().and_then(|dev| Bus::new(&KafkaSettings::new(dev.kafka, dev.registry)))
            }
            (_, _) => Err(Exit::Usage.because("give a request's ID, or --kafka and --registry for everyone's events")),
        }
    }

    fn print(&self, event: &Event) -> Result<()> {
        self.common.format.stream(event, || {
            let facts = [
                event.step.as_ref().map(|step| format!("step {step}")),
                event.task_id.map(|task| format!("task {task}")),
                event.assignee.as_ref().map(|assignee| format!("of {assignee}")),
                event.to_status.map(|status| format!("now {status}")),
                event.link.as_ref().map(|link| format!("{} of {}", link.kind, link.original_id)),
                event.successor_id.as_ref().map(|successor| format!("with {successor}")),
                event.outcome.clone(),
                Some(format!("on {} by {}", event.action, event.actor)),
            ];
            let (at, facts) = (local(event.at.timestamp()), joined(facts.into_iter().flatten()));
            format!("{at}  {} #{:<2}  {:<23}  {facts}", event.instance_id, event.sequence, event.kind.to_string())
        })
    }
}
