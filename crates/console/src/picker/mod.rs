//! Choosing from more than a page could list: people, departments, the keys of a lookup table, or other requests.
//!
//! A picker is a box whose script asks the server for what fits the text in it. Without the script, it takes an ID, a
//! key, a whole name or a request's number as it is typed.

pub mod keys;
mod people;
pub mod requests;

use axum::{
    Router,
    response::{Html, IntoResponse},
    routing::get,
};
use huiqian_api::Page;
use huiqian_app::Gateway;
use maud::{Markup, html};
pub use people::Among;

use super::{Shown, params::Params, session::Visitor};

pub fn routes() -> Router<Gateway> {
    people::routes().route(keys::PATH, get(keys::offer)).route(requests::PATH, get(requests::offer))
}

/// Something that has been picked, or could be.
struct Item {
    /// What the form sends for it.
    value: String,
    label: Markup,
    /// Tells it from others in the list.
    detail: Markup,
}

impl Item {
    fn chip(&self, name: &str) -> Markup {
        html! { label.chip title=(self.value) { input type="checkbox" name=(name) value=(self.value) checked; (self.label) } }
    }
}

struct Picker<'a> {
    /// Where its script asks.
    source: &'a str,
    hint: &'a str,
    many: bool,
}

impl Picker<'_> {
    fn input(&self, name: &str, chosen: impl Iterator<Item = Item>) -> Markup {
        let list = format!("{name}:options");
        html! {
            .picker data-source=(self.source) data-many[self.many] {
                @for it in chosen { (it.chip(name)) }
                input id=(name) name=(name) role="combobox" aria-expanded="false" aria-controls=(list) autocomplete="off"
                    placeholder=(self.hint);
                ul id=(list) role="listbox" aria-label=(self.hint) hidden {}
            }
        }
    }
}

/// The answer to the script's `query`. `more` says how to narrow a search that found too many.
fn options<T>(v: &Visitor, query: &Params, found: Page<T>, item: impl Fn(T) -> Item, more: &str) -> Shown {
    let (name, items) = (query.text("name"), Vec::from_iter(found.items.into_iter().map(item)));
    let options = html! {
        @for (index, it) in items.iter().enumerate() {
            li role="option" id={ (name) ":" (index) } { (it.label) small { (it.detail) } template { (it.chip(name)) } }
        }
        @if items.is_empty() { li.quiet role="presentation" { (v.t("picker-none")) } }
        @if found.next.is_some() { li.quiet role="presentation" { (more) } }
    };
    Ok(Html(options.into_string()).into_response())
}
