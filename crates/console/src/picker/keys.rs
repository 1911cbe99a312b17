//! Choosing among the keys of a lookup table.

use huiqian_api::DirectorySearch;
use huiqian_app::filling::{self, FormOf};
use maud::{Markup, html};

use super::{Item, Picker, options};
use crate::{Shown, link, params::Params, session::Visitor};

pub(super) const PATH: &str = "/pick/keys";

pub fn input(v: &Visitor, form: FormOf<'_>, table: &str, name: &str, chosen: &[String], many: bool) -> Markup {
    let form = match form {
        FormOf::Flow(key) => ("flow", key),
        FormOf::Request(id) => ("request", id),
    };
    let picker = Picker { source: &link(PATH, &[form, ("table", table)]), hint: v.t("picker-keys"), many };
    picker.input(name, chosen.iter().cloned().map(item))
}

pub(super) async fn offer(v: Visitor, query: Params) -> Shown {
    let form = query.get("request").map_or(FormOf::Flow(query.text("flow")), FormOf::Request);
    let search = DirectorySearch { q: query.text("q").into(), ..Default::default() };
    let found = filling::keys(&v.gateway, &v.caller, form, query.text("table"), search).await?;
    options(&v, &query, found, item, v.t("picker-type-more"))
}

fn item(key: String) -> Item {
    Item { label: html! { bdi { (key) } }, detail: html! {}, value: key }
}
