//! Choosing another request, among those that the reader may open.

use huiqian_api::{FieldView, NamedRequest, Problem, Search, Summary};
use huiqian_app::lists;
use huiqian_domain::form::FieldType;
use maud::{Markup, html};

use super::{Item, Picker, options};
use crate::{Shown, link, params::Params, session::Visitor};

pub(super) const PATH: &str = "/pick/requests";

/// One that was picked, and one that was typed beside it.
const TEXTS_A_FIELD: usize = 2;

/// `known` has the titles of those that are `chosen`.
pub fn input(v: &Visitor, field: &FieldView, name: &str, chosen: &[String], known: &[NamedRequest]) -> Markup {
    let [flow, status] = [&field.flow, &field.status].map(|it| it.as_deref().unwrap_or_default());
    let item = |text: &String| match known.iter().find(|it| it.id == *text || it.number.as_ref() == Some(text)) {
        Some(request) => item(request, html! {}),
        None => Item { value: text.clone(), label: html! { bdi { (text) } }, detail: html! {} },
    };
    let source = &link(PATH, &[("flow", flow), ("status", status)]);
    Picker { source, hint: v.t("search-hint"), many: false }.input(name, chosen.iter().map(item))
}

pub(super) async fn offer(v: Visitor, query: Params) -> Shown {
    let [flow, q] = ["flow", "q"].map(|name| query.owned(name));
    let search = Search { flow, q, status: query.number("status"), ..Default::default() };
    let found = lists::search(&v.gateway, &v.caller, &search).await?;
    let item = |Summary { heading, .. }| {
        let detail = html! { bdi { (heading.initiator.name) } " · " (v.time(heading.started_at)) };
        item(&heading.into(), detail)
    };
    options(&v, &query, found, item, v.t("picker-type-more"))
}

fn item(request: &NamedRequest, detail: Markup) -> Item {
    let label =
        html! { span { bdi { (request.title) } @if let Some(number) = &request.number { " " small { (number) } } } };
    Item { value: request.id.clone(), label, detail }
}

/// The form with an ID in place of each short number, which is what people know a request by; and the requests that it names.
pub async fn identify(
    v: &Visitor,
    fields: &[FieldView],
    form: &Params,
) -> Result<(Params, Vec<NamedRequest>), Problem> {
    let (mut identified, mut named) = (form.clone(), Vec::new());
    for name in fields.iter().filter(|it| it.kind == FieldType::Request).map(|it| format!("form.{}", it.name)) {
        for text in form.all(&name).take(TEXTS_A_FIELD) {
            let Some(Summary { heading, .. }) = lists::find(&v.gateway, &v.caller, text).await? else { continue };
            let is_it = |at: &str, value: &str| at == name && value.trim() == text;
            identified = identified
                .pairs()
                .map(|(at, value)| (at, if is_it(at, value) { &heading.id } else { value }))
                .collect();
            named.push(heading.into());
        }
    }
    Ok((identified, named))
}
