//! My away rule, and the tasks that stay with me in spite of it.

use axum::{Router, routing::get};
use huiqian_api::{AwayInput, AwayView, Moment, Page, Paging, Problem, Summary};
use huiqian_app::{Gateway, lists::left_waiting, people};
use maud::{Markup, html};

use super::{
    Shown,
    drafts::{Draft, LOCAL_TIME, Saved},
    frame::Area,
    go_to, link, lists,
    params::Params,
    picker::Among,
    refusal,
    session::Visitor,
    text::t,
    widgets::{Tone, author, hidden, next_page, notice, refused},
    words::hindrances,
};

const PATH: &str = "/away";

pub fn routes() -> Router<Gateway> {
    Router::new().route(PATH, get(show).post(save))
}

fn draft(v: &Visitor) -> Draft<'_> {
    Draft::new(v, "away")
}

/// The directory's zone for them is the one in which their dates and messages count, wherever their browser is today.
fn at_home(mut v: Visitor) -> Visitor {
    if let Some(zone) = v.caller.catalog.directory.time_zone_of(v.caller.user()) {
        v.settings.zone = zone.clone();
    }
    v
}

async fn save(v: Visitor, form: Params) -> Shown {
    let v = at_home(v);
    let saving = async {
        // The inputs drop seconds. A time that was left alone must not make an admin's rule the person's own.
        let time = |name, saved: Option<Moment>| {
            let local = form.get(name)?;
            let untouched = saved.filter(|saved| v.to_local(saved.0) == local);
            Some(untouched.map_or_else(|| v.with_offset(local), |saved| saved.0.to_string()))
        };
        let (from, until) = my_rule(&v)?.map(|rule| (rule.from, rule.until)).unwrap_or_default();
        let rule = || {
            let to = Among::People.resolve_one(&v, form.all("to"))?;
            Ok::<_, Problem>(AwayInput { to, from: time("from", from), until: time("until", until), reason: None })
        };
        let rule = if form.has("end") { None } else { Some(rule()?) };
        people::set_away(&v.gateway, &v.caller, v.caller.id(), rule).await
    };
    if let Err(problem) = refusal(saving.await)? {
        return draft(&v).send_back(PATH, &[], &form, Some(&problem)).await;
    }
    draft(&v).discard().await?;
    go_to(PATH)
}

fn my_rule(v: &Visitor) -> Result<Option<AwayView>, Problem> {
    Ok(people::person(&v.caller, v.caller.id())?.details.and_then(|details| details.away))
}

async fn show(v: Visitor, query: Params) -> Shown {
    let (v, paging) = (&at_home(v), Paging { cursor: query.owned("cursor"), ..Default::default() });
    let (rule, saved) = (my_rule(v)?, draft(v).load(&query).await?);
    let Saved { form, at, problem, .. } = &saved;
    let stayed = left_waiting(&v.gateway, &v.caller, v.caller.id(), &paging).await?;
    let local = |time: Option<Moment>| time.map(|time| v.to_local(time.0));
    let (to, from, until) = match &rule {
        Some(rule) if at.is_none() => (vec![rule.to.id.as_str()], local(rule.from), local(rule.until)),
        Some(_) | None => (form.all("to").collect(), form.owned("from"), form.owned("until")),
    };
    let title = v.t("away");
    let content = html! {
        .narrow {
            header.heading { div {
                h1 { (title) }
                p { (v.t("away-help")) }
            } }
            @if let Some(problem) = problem { (refused(v, problem, None)) }
            @if let Some(rule) = &rule {
                @if rule.in_force {
                    (notice(Tone::Good, t!(v, "away-in-force", name = &rule.to.name)))
                } @else {
                    (notice(Tone::Quiet, v.t("away-not-in-force")))
                }
                @if let Some(grant) = &rule.grant {
                    (notice(Tone::Warning, html! {
                        p { (hindrances::grant(v, "away-granted", grant)) }
                        p { (v.t("away-granted-help")) }
                    }))
                }
            }
            form.card.fields method="post" action=(PATH) autocomplete="off" {
                (author(v)) (hidden(LOCAL_TIME, "from")) (hidden(LOCAL_TIME, "until"))
                .field {
                    label.required for="to" { (v.t("stand-in")) }
                    (Among::People.input(v, "to", &to, false))
                }
                .parts {
                    .field {
                        label for="from" { (v.t("away-from")) }
                        input #from name="from" type="datetime-local" value=[from];
                        small { (v.t("away-from-help")) }
                    }
                    .field {
                        label for="until" { (v.t("away-until")) }
                        input #until name="until" type="datetime-local" value=[until];
                        small { (v.t("away-until-help")) }
                    }
                }
                small { (t!(v, "away-zone", zone = v.zone.iana_name().unwrap_or("UTC"))) }
                .buttons {
                    button.primary { (v.t("save")) }
                    @if rule.is_some() { button name="end" value="1" { (v.t("away-end")) } }
                }
                (draft(v).status(&saved, true, PATH))
            }
            (still_mine(v, stayed))
        }
    };
    v.answer(problem.as_ref(), Area::Other, title, content)
}

fn still_mine(v: &Visitor, Page { items, next }: Page<Summary>) -> Markup {
    html! {
        @if !items.is_empty() {
            h2 { (v.t("away-staying")) }
            .card.flush { ul.requests { @for it in &items { (lists::line(v, it, &html! {}, &html! {})) } } }
        }
        (next_page(v, next.map(|cursor| link(PATH, &[("cursor", &cursor)]))))
    }
}
