//! `huiqian inbox`.

use anyhow::Result;
use huiqian_api::{InboxBox, InboxCounts, InboxQuery, Limit, Summary};

use super::{
    Common,
    api::Api,
    output::{Table, clipped, joined, local, note, plain},
    show::{deadline, standing, title},
};

/// List your tasks, or the requests that you decided, started or were copied on
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  huiqian inbox --as ann\n  huiqian inbox started --flow expense -o json --as ivy")]
pub struct Inbox {
    /// Which box
    #[arg(value_enum, default_value_t = Which::Todo, ignore_case = true, value_name = "BOX")]
    which: Which,
    /// Only requests of this flow
    #[arg(long, value_name = "KEY")]
    flow: Option<String>,
    /// Only requests with this in their title or business key, or with this ID or short number
    #[arg(long, value_name = "TEXT")]
    search: Option<String>,
    /// The most lines to list
    #[arg(long, default_value_t = 50, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    limit: u16,
    #[command(flatten)]
    pub common: Common,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Which {
    Todo,
    Done,
    Started,
    Copied,
}

impl Inbox {
    pub async fn run(&self) -> Result<()> {
        let api = Api::new(&self.common.target)?;
        let mut inbox = self.page(&api, 0, None).await?;
        while inbox.next.is_some() && inbox.items.len() < self.limit.into() {
            let page = self.page(&api, inbox.items.len(), inbox.next).await?;
            inbox.items.extend(page.items);
            inbox.next = page.next;
        }
        let titles = [
            "NUMBER",
            "ID",
            "TITLE",
            "FROM",
            "FORM",
            "TASK",
            "GROUP",
            "DUE",
            "EXPIRES",
            "STATUS",
            "WAITING ON",
            "STARTED",
        ];
        self.common.format.show(&inbox, || Table::new(titles, inbox.items.iter().map(|item| self.row(item))))?;
        if !self.common.format.is_json() {
            let InboxCounts { todo, done, started, copied } = inbox.counts;
            let more = if inbox.next.is_some() { " A higher --limit lists more." } else { "" };
            note(format!("{todo} to do, {done} done, {started} started, {copied} copied.{more}"));
        }
        Ok(())
    }

    async fn page(&self, api: &Api, listed: usize, cursor: Option<String>) -> Result<huiqian_api::Inbox> {
        let limit = u16::try_from(usize::from(self.limit) - listed)?.try_into().unwrap_or(Limit::MAX);
        let which = match self.which {
            Which::Todo => InboxBox::Todo,
            Which::Done => InboxBox::Done,
            Which::Started => InboxBox::Started,
            Which::Copied => InboxBox::Copied,
        };
        api.get(&["inbox"], &InboxQuery { which, flow: self.flow.clone(), q: self.search.clone(), cursor, limit }).await
    }

    /// Each box leaves empty the columns that say nothing new in it.
    fn row(&self, Summary { heading, highlights, waiting_on, task, .. }: &Summary) -> [String; 12] {
        let is_todo = matches!(self.which, Which::Todo);
        let unless = |omitted: bool, text: String| if omitted { String::new() } else { text };
        let form = highlights.iter().map(|field| format!("{} {}", field.label, plain(&field.value)));
        let doing = task.as_ref().map(|task| {
            let state =
                task.decision.as_ref().map_or_else(|| task.status.to_string(), |decision| decision.verdict.to_string());
            format!("{} {} ({state})", task.id, clipped(&task.step_name, 20))
        });
        [
            heading.number.clone().unwrap_or_default(),
            heading.id.clone(),
            clipped(&title(heading), 32),
            unless(matches!(self.which, Which::Started), clipped(&heading.initiator.name, 20)),
            clipped(&joined(form), 36),
            doing.unwrap_or_default(),
            task.as_ref().and_then(|task| task.group.clone()).unwrap_or_default(),
            unless(!is_todo, task.as_ref().map(deadline).unwrap_or_default()),
            heading.expires_at.map(|at| local(at.0)).unwrap_or_default(),
            unless(is_todo, standing(heading)),
            unless(is_todo, clipped(&joined(waiting_on.iter().map(|person| &person.id)), 20)),
            unless(task.is_some(), local(heading.started_at.0)),
        ]
    }
}
