//! Choosing people and departments.

use std::sync::atomic::Ordering::Relaxed;

use axum::{Router, routing::get};
use huiqian_api::{DirectorySearch, Page, Person, Problem};
use huiqian_app::{Gateway, people};
use maud::{Markup, html};

use super::{Item, Picker, options};
use crate::{Shown, params::Params, session::Visitor, widgets::person};

/// Each reads the whole directory, and a form can have thousands of boxes. People who pick from the list cause none.
const SEARCHES_A_REQUEST: usize = 40;

#[derive(Clone, Copy, PartialEq)]
pub enum Among {
    People,
    /// Those who have left too, for an admin.
    PeopleEver,
    Departments,
}

pub(super) fn routes() -> Router<Gateway> {
    Router::new()
        .route("/pick/people", get(async |v: Visitor, query: Params| Among::People.offer(&v, &query).await))
        .route("/pick/people-ever", get(async |v: Visitor, query: Params| Among::PeopleEver.offer(&v, &query).await))
        .route("/pick/departments", get(async |v: Visitor, query: Params| Among::Departments.offer(&v, &query).await))
}

impl Among {
    /// Each with its department, to tell namesakes apart.
    async fn search(self, v: &Visitor, text: &str) -> Result<Page<(Person, Option<String>)>, Problem> {
        let search = DirectorySearch { q: text.into(), leavers: self == Self::PeopleEver, ..Default::default() };
        if self == Self::Departments {
            let Page { items, next } = people::departments(&v.gateway, &v.caller, search).await?;
            return Ok(Page {
                items: items.into_iter().map(|it| (Person { id: it.id, name: it.name }, None)).collect(),
                next,
            });
        }
        let Page { items, next } = people::search(&v.gateway, &v.caller, search).await?;
        let items = items.into_iter().map(|it| (Person { id: it.id, name: it.name }, it.department.map(|it| it.name)));
        Ok(Page { items: items.collect(), next })
    }

    pub fn named(self, v: &Visitor, id: &str) -> Person {
        match self {
            Self::People | Self::PeopleEver => v.caller.person(id),
            Self::Departments => Person { id: id.into(), name: people::department_view(&v.caller, id).name },
        }
    }

    /// The ID that was meant.
    pub fn resolve(self, v: &Visitor, text: &str) -> Result<String, Problem> {
        let (directory, may_search) =
            (&v.caller.catalog.directory, || v.searches.fetch_add(1, Relaxed) < SEARCHES_A_REQUEST);
        let found = match self {
            Self::People | Self::PeopleEver if directory.user(text).is_some() => Some(text),
            Self::Departments if directory.department(text).is_some() => Some(text),
            _ if text.is_empty() || !may_search() => None,
            Self::People | Self::PeopleEver => people::user_called(&v.caller, text),
            Self::Departments => people::department_called(&v.caller, text),
        };
        let cause = if text.is_empty() { "nobody" } else { "not_picked" };
        found.map(String::from).ok_or_else(|| doubt(cause, text))
    }

    /// For a picker of one, in which someone may have typed beside what they had picked.
    pub fn resolve_one<'t>(self, v: &Visitor, texts: impl IntoIterator<Item = &'t str>) -> Result<String, Problem> {
        let mut texts = texts.into_iter();
        let picked = self.resolve(v, texts.next().unwrap_or_default())?;
        let Some(typed) = texts.find(|typed| *typed != picked) else { return Ok(picked) };
        Err(doubt("two_picked", typed).with("picked", self.named(v, &picked).name))
    }

    pub fn input(self, v: &Visitor, name: &str, chosen: &[impl AsRef<str>], many: bool) -> Markup {
        let (source, hint) = match self {
            Self::People => ("/pick/people", v.t("picker-people")),
            Self::PeopleEver => ("/pick/people-ever", v.t("picker-people")),
            Self::Departments => ("/pick/departments", v.t("picker-departments")),
        };
        Picker { source, hint, many }.input(name, chosen.iter().map(|id| item((self.named(v, id.as_ref()), None))))
    }

    async fn offer(self, v: &Visitor, query: &Params) -> Shown {
        options(v, query, self.search(v, query.text("q")).await?, item, v.t("picker-more"))
    }
}

fn doubt(cause: &str, typed: &str) -> Problem {
    Problem::invalid("It is not clear who is meant.").with("cause", cause).with("typed", format!("{typed:.128}"))
}

fn item((it, department): (Person, Option<String>)) -> Item {
    let detail = html! { @if let Some(department) = department { (department) " · " } (it.id) };
    Item { label: person(&it), detail, value: it.id }
}
