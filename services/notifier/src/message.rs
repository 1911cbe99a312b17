//! Puts a notice into words.

use std::fs;

use anyhow::{Context, Result, ensure};
use huiqian_domain::{
    catalog::Catalog,
    directory::{Directory, User},
    document::inert,
    event::TaskType,
    fields::Fields,
    ids::{Revision, TaskId},
    time::Time,
};
use jiff::{Timestamp, tz::TimeZone};
use minijinja::{Environment, UndefinedBehavior, value::Serde};
use reqwest::Url;
use serde::Serialize;
use strum::IntoEnumIterator;

use crate::{
    NotifierSettings,
    notice::{Notice, Reason},
    summary::SummaryLine,
};

const BUILT_IN: [(&str, &str); 2] =
    [("en", include_str!("../templates/en.jinja")), ("zh", include_str!("../templates/zh.jinja"))];

/// Keeps the longest message well inside what the chat services take.
const LINE_CHARS: usize = 200;

/// A webhook's `data`, and, less the subject and body, what a template is given.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Message<'a> {
    pub reason: Reason,
    pub tenant: &'a str,
    pub instance_id: &'a str,
    pub sequence: i64,
    pub at: Timestamp,
    pub flow: &'a str,
    /// Such as `expense-1042`.
    pub number: Option<String>,
    pub title: String,
    /// Whether it is the request's expiry that rejected it, or ended the task.
    pub expired: bool,
    /// REVOCATION or AMENDMENT, if the request is one.
    pub kind: Option<&'a str>,
    pub original_id: Option<&'a str>,
    pub initiator: Person<'a>,
    pub recipients: Vec<Person<'a>>,
    pub step: Option<&'a str>,
    pub step_name: Option<String>,
    pub task_id: Option<TaskId>,
    pub task_type: Option<TaskType>,
    pub form_revision: Option<Revision>,
    pub due_at: Option<Timestamp>,
    /// `due_at` as people read it.
    pub due: Option<String>,
    /// Empty unless the flow has `summary_in_messages`.
    pub summary: Vec<SummaryLine<'a>>,
    pub link: String,
    pub locale: &'a str,
    pub subject: String,
    pub body: String,
}

#[derive(Serialize)]
pub struct Person<'a> {
    pub id: &'a str,
    pub name: String,
    pub email: Option<&'a str>,
}

impl<'a> Person<'a> {
    fn new(id: &'a str, user: Option<&'a User>) -> Self {
        let name = one_line(user.and_then(|user| user.name.as_deref()).unwrap_or(id));
        Self { id, name, email: user.and_then(|user| user.email.as_deref()) }
    }
}

pub struct Composer {
    templates: Environment<'static>,
    default_locale: String,
    public_url: Url,
    time_zone: TimeZone,
}

impl Composer {
    pub fn new(settings: &NotifierSettings) -> Result<Self> {
        let mut templates = Environment::new();
        // Otherwise a mistyped name would quietly print as nothing.
        templates.set_undefined_behavior(UndefinedBehavior::SemiStrict);
        for (locale, source) in BUILT_IN {
            templates.add_template(locale, source)?;
        }
        if let Some(dir) = &settings.templates {
            let files = fs::read_dir(dir).with_context(|| format!("cannot read the templates in {}", dir.display()))?;
            for file in files {
                let path = file?.path();
                if let Some(locale) = path.file_name().and_then(|name| name.to_str()?.strip_suffix(".jinja")) {
                    let mut add = || anyhow::Ok(templates.add_template_owned(tag(locale), fs::read_to_string(&path)?)?);
                    add().with_context(|| format!("cannot use {}", path.display()))?;
                }
            }
        }
        let composer = Self {
            templates,
            default_locale: settings.locale.clone(),
            public_url: settings.public_url.clone(),
            time_zone: settings.time_zone.clone(),
        };
        composer.require_locale(&settings.locale)?;
        composer.rehearse()?;
        Ok(composer)
    }

    pub fn require_locale(&self, locale: &str) -> Result<&str> {
        self.template_for(locale).with_context(|| format!("no template is in the language `{locale}`: see --templates"))
    }

    /// The closest there is: `zh_TW` has `zh-tw` if the operator wrote one, and else `zh`.
    fn template_for(&self, locale: &str) -> Option<&str> {
        let tag = tag(locale);
        let covers = |name: &&str| tag.strip_prefix(name).is_some_and(|rest| rest.is_empty() || rest.starts_with('-'));
        self.templates.templates().map(|(name, _)| name).filter(covers).max_by_key(|name| name.len())
    }

    /// A mistake in a template should stop the start, not fail a message months later.
    fn rehearse(&self) -> Result<()> {
        let (catalog, user) = (Catalog::default(), User::new("someone".into()));
        for (locale, _) in self.templates.templates() {
            for reason in Reason::iter() {
                let notice = Notice::sample(reason);
                self.compose(&notice, "default", &catalog, None, &[&user], Some(locale))
                    .with_context(|| format!("the template for `{locale}` fails on the reason `{reason}`"))?;
            }
        }
        Ok(())
    }

    /// `form` is the request's, if its flow lets messages show a summary of it.
    pub fn compose<'a>(
        &'a self,
        notice: &'a Notice,
        tenant: &'a str,
        catalog: &'a Catalog,
        form: Option<&Fields>,
        recipients: &[&'a User],
        locale: Option<&str>,
    ) -> Result<Message<'a>> {
        let locale = match locale.and_then(|locale| self.template_for(locale)) {
            Some(locale) => locale,
            None => self.require_locale(&self.default_locale)?,
        };
        let mut link = self.public_url.clone();
        if let Ok(mut path) = link.path_segments_mut() {
            path.pop_if_empty().extend(["instances", &notice.instance_id]);
        }
        let zone = shared_zone(&catalog.directory, recipients).unwrap_or(&self.time_zone);
        let local = |time: Time| time.timestamp().to_zoned_datetime(zone.clone()).strftime("%F %R UTC%:z").to_string();
        let summary = (catalog.flow(&notice.flow, notice.flow_version).zip(form))
            .map(|(flow, form)| SummaryLine::all(flow, form, &catalog.directory, local));
        let mut message = Message {
            reason: notice.reason,
            tenant,
            instance_id: &notice.instance_id,
            sequence: notice.sequence,
            at: notice.at.timestamp(),
            flow: &notice.flow,
            number: notice.number.map(|number| notice.flow.numbered(number)),
            title: one_line(&notice.title),
            expired: notice.expired,
            kind: notice.link_kind.as_deref(),
            original_id: notice.original_id.as_deref(),
            initiator: Person::new(&notice.initiator, catalog.directory.user(&notice.initiator)),
            recipients: recipients.iter().map(|user| Person::new(&user.id, Some(user))).collect(),
            step: notice.step.as_deref(),
            step_name: step_name(notice, catalog).or(notice.step.as_deref()).map(one_line),
            task_id: notice.task_id,
            task_type: notice.task_type,
            form_revision: notice.form_revision,
            due_at: notice.due_at.map(Time::timestamp),
            due: notice.due_at.map(local),
            summary: summary.unwrap_or_default(),
            link: link.into(),
            locale,
            subject: String::new(),
            body: String::new(),
        };
        let text = match self.templates.get_template(locale)?.render(Serde(&message)) {
            // An operator's template may be older than these reasons, and must not keep the notifier from starting.
            Err(_) if matches!(notice.reason, Reason::Revoked | Reason::Amended) => {
                let (_, source) =
                    BUILT_IN.into_iter().find(|(name, _)| locale.starts_with(name)).unwrap_or(BUILT_IN[0]);
                self.templates.render_str(source, Serde(&message))?
            }
            rendered => rendered?,
        };
        let text = text.trim_start_matches('\u{feff}').trim();
        let (subject, body) = text.split_once('\n').unwrap_or((text, ""));
        ensure!(!subject.is_empty(), "it gives no text");
        (message.subject, message.body) = (subject.trim().to_owned(), body.trim().to_owned());
        Ok(message)
    }
}

/// A bot's message is for several people, who may be in different zones.
fn shared_zone<'a>(directory: &'a Directory, recipients: &[&'a User]) -> Option<&'a TimeZone> {
    let mut zones = recipients.iter().map(|user| directory.time_zone_of(user));
    zones.next()?.filter(|first| zones.all(|zone| zone == Some(first)))
}

fn step_name<'a>(notice: &Notice, catalog: &'a Catalog) -> Option<&'a str> {
    let flow = catalog.flow(&notice.flow, notice.flow_version)?;
    flow[flow.find(notice.step.as_ref()?)?].name.as_deref()
}

fn tag(locale: &str) -> String {
    locale.trim().to_lowercase().replace(['_', '.'], "-")
}

/// People's text, such that it cannot add a header or a line to a message, drive a terminal, or turn the rest around.
pub fn one_line(text: &str) -> String {
    let line = inert(&text.split_whitespace().collect::<Vec<_>>().join(" "));
    match line.char_indices().nth(LINE_CHARS) {
        Some((end, _)) => format!("{}…", &line[..end]),
        None => line,
    }
}
