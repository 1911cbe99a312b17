//! Choosing people and departments. Without the script, a picker is a box that takes an ID or a whole name.

use std::sync::atomic::Ordering::Relaxed;

use axum::{
    Router,
    response::{Html, IntoResponse},
    routing::get,
};
use huiqian_api::{DirectorySearch, Page, Person, Problem};
use huiqian_app::{Gateway, people};
use maud::{Markup, html};

use super::{Shown, params::Params, session::Visitor, widgets::person};

/// Each reads the whole directory, and a form can have thousands of boxes. People who pick from the list cause none.
const SEARCHES_A_REQUEST: usize = 40;

#[derive(Clone, Copy, PartialEq)]
pub enum Among {
    People,
    /// Those who have left too, for an admin.
    PeopleEver,
    Departments,
}

pub fn routes() -> Router<Gateway> {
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
        let list = format!("{name}:options");
        html! {
            .picker data-source=(source) data-many[many] {
                @for id in chosen { (chip(name, &self.named(v, id.as_ref()))) }
                input id=(name) name=(name) role="combobox" aria-expanded="false" aria-controls=(list) autocomplete="off"
                    placeholder=(hint);
                ul id=(list) role="listbox" aria-label=(hint) hidden {}
            }
        }
    }

    async fn offer(self, v: &Visitor, query: &Params) -> Shown {
        let (name, found) = (query.text("name"), self.search(v, query.text("q")).await?);
        let options = html! {
            @for (index, (it, department)) in found.items.iter().enumerate() {
                li role="option" id={ (name) ":" (index) } {
                    (person(it)) small { @if let Some(department) = department { (department) " · " } (it.id) }
                    template { (chip(name, it)) }
                }
            }
            @if found.items.is_empty() { li.quiet role="presentation" { (v.t("picker-none")) } }
            @if found.next.is_some() { li.quiet role="presentation" { (v.t("picker-more")) } }
        };
        Ok(Html(options.into_string()).into_response())
    }
}

fn doubt(cause: &str, typed: &str) -> Problem {
    Problem::invalid("It is not clear who is meant.").with("cause", cause).with("typed", format!("{typed:.128}"))
}

fn chip(name: &str, chosen: &Person) -> Markup {
    html! { label.chip title=(chosen.id) { input type="checkbox" name=(name) value=(chosen.id) checked; (person(chosen)) } }
}
