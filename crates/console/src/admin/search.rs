//! Every request that the reader may see, which for admins and auditors is all of them.

use huiqian_api::Search;
use huiqian_app::lists::search;
use huiqian_domain::{instance::Mark, status::InstanceStatus};
use maud::html;
use strum::IntoEnumIterator;

use crate::{
    Shown, link, lists,
    params::Params,
    session::Visitor,
    widgets::{Icon, empty, next_page},
};

pub async fn show(v: Visitor, query: Params) -> Shown {
    let [flow, q, cursor] = ["flow", "q", "cursor"].map(|name| query.owned(name));
    let asked =
        Search { flow, q, cursor, status: query.number("status"), mark: query.number("status"), ..Default::default() };
    let found = search(&v.gateway, &v.caller, &asked).await?;
    let statuses = html! {
        select name="status" aria-label=(v.t("status")) {
            option value="" { (v.t("any-status")) }
            @for status in InstanceStatus::iter() {
                option value=(status) selected[asked.status == Some(status)] { (v.status(status).1) }
            }
            @for mark in Mark::iter() { option value=(mark) selected[asked.mark == Some(mark)] { (v.term("mark", mark)) } }
        }
    };
    let [flow, q, status] = ["flow", "q", "status"].map(|name| (name, query.text(name)));
    let title = v.t("all-requests");
    let content = html! {
        header.heading { h1 { (title) } }
        (lists::filters(&v, "/instances", &query, &statuses))
        .card.flush {
            ul.requests { @for it in &found.items { (lists::line(&v, it, &html! {}, &html! {})) } }
            @if found.items.is_empty() {
                (empty(Icon::Search, v.t("no-matches"), match found.next {
                    Some(_) => v.t("no-matches-yet"),
                    None => v.t("no-matches-help"),
                }))
            }
        }
        (next_page(&v, found.next.map(|cursor| link("/instances", &[flow, q, status, ("cursor", &cursor)]))))
    };
    super::page(&v, "/instances", title, content)
}
