//! Writing and publishing a flow file.

use axum::response::{Html, IntoResponse};
use huiqian_api::{FileProblem, Problem, ProblemCode};
use huiqian_app::flows;
use maud::{Markup, html};

use super::flows::path_of;
use crate::{
    ProblemPage, Shown,
    diagram::diagram,
    drafts::{Draft, Saved},
    go_to, link,
    params::Params,
    refusal,
    session::Visitor,
    text::t,
    widgets::{Tone, author, hidden, notice, refused},
};

const PATH: &str = "/admin/editor";
const BLANK: &str = "flow: my_flow
name: My flow
form:
  amount: {type: decimal, required: true, label: Amount}
steps:
  - approve: {id: manager, name: Manager, by: [{manager: 1}], due: 2d}
";

/// What the editor was opened on. Any other flow that the file turns out to name must be new.
struct Base<'a> {
    key: &'a str,
    version: i32,
}

impl<'a> Base<'a> {
    fn of(form: &'a Params) -> Self {
        Self { key: form.text("flow"), version: form.number("base").unwrap_or_default() }
    }

    fn version_of(&self, key: &str) -> Option<i32> {
        Some(if key == self.key { self.version } else { 0 })
    }
}

fn draft<'a>(v: &'a Visitor, base: &Base<'_>) -> Draft<'a> {
    Draft::new(v, format!("flow:{}", base.key))
}

pub async fn show(v: Visitor, query: Params) -> Shown {
    let (admin, key) = (v.admin()?, query.text("flow"));
    let saved = draft(&v, &Base { key, version: 0 }).load(&query).await?;
    if saved.at.is_some() {
        return editor(&v, saved.form.verbatim("source"), &Base::of(&saved.form), &saved).await;
    }
    if key.is_empty() {
        return editor(&v, BLANK, &Base { key, version: 0 }, &saved).await;
    }
    let flow = flows::read(&v.gateway, &admin, key, query.number("version")).await?;
    editor(&v, &flow.source.unwrap_or_default(), &Base { key, version: flow.latest_version }, &saved).await
}

pub async fn check(v: Visitor, form: Params) -> Shown {
    Ok(Html(verdict(&v, form.verbatim("source"), &Base::of(&form)).await?.into_string()).into_response())
}

pub async fn publish(v: Visitor, form: Params) -> Shown {
    let (source, base) = (form.verbatim("source"), Base::of(&form));
    // The button names the version that it replaces.
    if let Some(version) = form.number("publish") {
        let (admin, replacing) = (v.admin()?, Base { version, ..base });
        let publishing = flows::publish(&v.gateway, &admin, source.into(), |key| replacing.version_of(key), false);
        if let Ok((_, published)) = refusal(publishing.await)? {
            draft(&v, &base).discard().await?;
            return go_to(&path_of(&published.flow));
        }
    }
    draft(&v, &base).send_back(PATH, &[("flow", base.key)], &form, None).await
}

async fn editor(v: &Visitor, source: &str, base: &Base<'_>, saved: &Saved) -> Shown {
    let path = link(PATH, &[("flow", base.key)]);
    let (verdict, title) = (verdict(v, source, base).await?, v.t("editor"));
    let content = html! {
        header.heading { div {
            h1 { (title) }
            p {
                (v.t("editor-help"))
            }
        } }
        form.columns method="post" action=(path) autocomplete="off" data-preview="/admin/editor/check" {
            (author(v)) (hidden("flow", base.key)) (hidden("base", base.version))
            .card.fields {
                // A browser drops the line break that comes first, which must not be the file's own.
                textarea.code name="source" spellcheck="false" wrap="off" aria-label=(v.t("flow-file")) {
                    "\n" (source)
                }
                .buttons {
                    button.primary name="publish" value=(base.version) { (v.t("publish")) }
                    button { (v.t("check")) }
                }
                (draft(v, base).status(saved, true, &path))
            }
            aside.card #preview aria-live="polite" { (verdict) }
        }
    };
    super::page(v, super::flows::PATH, title, content)
}

fn conflict(v: &Visitor, key: &str, base: &Base<'_>) -> Markup {
    let latest = flows::all(&v.caller).find(|flow| flow.key == key).map_or(0, |flow| flow.version);
    let see_it = html! { a href=(path_of(key)) target="_blank" { (v.t("editor-see-it")) } };
    let text = html! {
        @if key == base.key {
            p { (t!(v, "editor-stale", version = latest)) " " (see_it) }
            button name="publish" value=(latest) { (v.t("editor-replace")) }
        } @else {
            p { (t!(v, "editor-key-taken", key = key)) " " (see_it) }
        }
    };
    notice(Tone::Bad, text)
}

/// What publishing would do.
async fn verdict(v: &Visitor, source: &str, base: &Base<'_>) -> Result<Markup, ProblemPage> {
    let admin = v.admin()?;
    let lines: Vec<_> = source.lines().collect();
    let problems = |tone, problems: &[FileProblem]| {
        html! { @for it in problems { (notice(tone, html! {
            button.link type="button" data-line=(it.line) {
                (t!(v, "editor-line", line = it.line))
            }
            " " span lang="en" { (it.message) }
            @if let Some(line) = lines.get(it.line.saturating_sub(1)) {
                pre.scroll tabindex="0" { (format!("{:.300}", line.trim())) }
            }
            @if let Some(help) = &it.help { p lang="en" { (help) } }
        })) } }
    };
    let mut named = String::new();
    let base_of = |key: &str| {
        named = key.into();
        base.version_of(key)
    };
    Ok(match refusal(flows::publish(&v.gateway, &admin, source.into(), base_of, true).await)? {
        Err(Problem { code: ProblemCode::StaleVersion, .. }) => conflict(v, &named, base),
        Err(Problem { problems: found, .. }) if !found.is_empty() => problems(Tone::Bad, &found),
        Err(problem) => refused(v, &problem, None),
        Ok((flow, would)) => html! {
            @let text = if would.changed { "editor-ready" } else { "editor-unchanged" };
            (notice(Tone::Good, t!(v, text, key = &would.flow, version = would.version)))
            (problems(Tone::Warning, &would.warnings))
            @if !would.vacancies.is_empty() {
                (notice(Tone::Warning, t!(v, "editor-vacancies", entries = v.list(&would.vacancies))))
            }
            (diagram(v, &flow, None))
        },
    })
}
