//! The flows that someone may start, and the requests that they have begun.

use huiqian_app::{drafts, flows};
use maud::html;

use super::{DRAFTS, form_path};
use crate::{
    Shown,
    frame::Area,
    link,
    params::Params,
    session::Visitor,
    widgets::{Icon, Tone, author, empty, hidden, hue, tag},
};

/// Enough for its title and first values.
const DRAFT_BYTES: i32 = 4096;

pub async fn choose(v: Visitor) -> Shown {
    let offered: Vec<_> = flows::all(&v.caller).filter(|flow| flow.may_start).collect();
    let mut begun = Vec::new();
    for draft in drafts::list(&v.gateway, &v.caller, DRAFTS, DRAFT_BYTES).await? {
        let Some((id, key)) = draft.subject[DRAFTS.len()..].split_once(':') else { continue };
        let Ok(flow) = flows::definition(&v.caller, key, None) else { continue };
        let path = link(&form_path(key), &[("draft", id)]);
        let is_retired = flows::require_not_retired(&v.caller, key).is_err();
        begun.push((
            path,
            flow.name.as_deref().unwrap_or(&flow.key),
            is_retired,
            Params::parse(draft.form.as_bytes())?,
            draft,
        ));
    }
    let title = v.t("new-request");
    let content = html! {
        header.heading { div { h1 { (title) } p { (v.t("new-request-help")) } } }
        .tiles { @for flow in &offered {
            a.tile href=(form_path(&flow.key)) { span.emblem.(hue(&flow.key)) { (Icon::Document) } strong { (flow.name) } }
        } }
        @if offered.is_empty() { .card { (empty(Icon::Document, v.t("nothing-to-start"), v.t("nothing-to-start-help"))) } }
        @if !begun.is_empty() {
            h2 { (v.t("drafts")) }
            .card.flush { ul.requests { @for (path, flow, is_retired, form, draft) in &begun { li.request {
                .what {
                    a.title href=(path) { bdi { (form.get("title").unwrap_or(flow)) } }
                    @let is_value = |(name, value): &(&str, &str)| name.starts_with("form.") && value.len() > 1 && !value.starts_with('{');
                    p.highlights { @for (_, value) in form.pairs().filter(is_value).take(3) { span { bdi { (value) } } } }
                    p.meta {
                        @if form.has("amends") { span { (v.t("kind-AMENDMENT")) } }
                        @if form.has("title") { span { (flow) } }
                        (v.time(draft.saved_at.into()))
                        @if *is_retired { (tag(Tone::Warning, v.t("retired"))) }
                    }
                }
                form.state method="post" action="/drafts/discard" {
                    (author(&v)) (hidden("subject", &draft.subject))
                    button.button name="next" value="/new" { (v.t("draft-discard")) }
                }
            } } } }
        }
    };
    v.page(Area::Start, title, content)
}
