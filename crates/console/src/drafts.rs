//! Keeping what someone has typed.
//!
//! The script saves a form here as it is filled in. So does every POST that does not finish the matter, before it
//! redirects. Pages are therefore only ever shown by a GET, from the draft, and Back, a reload or another device all
//! find the same thing.

use axum::{Router, http::StatusCode, response::IntoResponse, routing::post};
use huiqian_api::Problem;
use huiqian_app::{Gateway, drafts, fault};
use huiqian_domain::time::Time;
use maud::{Markup, html};

use super::{Shown, go_to, link, ours, params::Params, session::Visitor, widgets::hidden};

pub fn routes() -> Router<Gateway> {
    Router::new().route("/drafts", post(save)).route("/drafts/discard", post(discard))
}

async fn save(v: Visitor, form: Params) -> Shown {
    Draft::new(&v, form.text("subject")).save(&form, None).await?;
    Ok(StatusCode::NO_CONTENT.into_response())
}

async fn discard(v: Visitor, form: Params) -> Shown {
    Draft::new(&v, form.text("subject")).discard().await?;
    go_to(ours(form.text("next")))
}

/// Where one person's draft of one form is kept, whether or not there is one.
pub struct Draft<'a> {
    v: &'a Visitor,
    subject: String,
}

#[derive(Default)]
pub struct Saved {
    pub form: Params,
    pub at: Option<Time>,
    /// The reader has just sent it, and been sent back.
    pub came_back: bool,
    /// Why, if it was refused.
    pub problem: Option<Problem>,
}

impl<'a> Draft<'a> {
    pub fn new(v: &'a Visitor, subject: impl Into<String>) -> Self {
        Self { v, subject: subject.into() }
    }

    /// `query` is the page's.
    pub async fn load(&self, query: &Params) -> Result<Saved, Problem> {
        let Some(draft) = drafts::find(&self.v.gateway, &self.v.caller, &self.subject).await? else {
            return Ok(Saved::default());
        };
        let came_back = query.has("back");
        let problem = draft.outcome.filter(|_| came_back).and_then(|problem| serde_json::from_str(&problem).ok());
        Ok(Saved { form: Params::parse(draft.form.as_bytes())?, at: Some(draft.saved_at), came_back, problem })
    }

    pub async fn save(&self, form: &Params, problem: Option<&Problem>) -> Result<(), Problem> {
        let problem = problem.map(serde_json::to_string).transpose().map_err(fault::internal)?;
        drafts::save(&self.v.gateway, &self.v.caller, &self.subject, &form.encoded(), problem.as_deref(), drafts::DAYS)
            .await
    }

    pub async fn discard(&self) -> Result<(), Problem> {
        drafts::discard(&self.v.gateway, &self.v.caller, &self.subject).await
    }

    /// Saves the form, and redirects to the page that shows it.
    pub async fn send_back(
        &self,
        path: &str,
        query: &[(&str, &str)],
        form: &Params,
        problem: Option<&Problem>,
    ) -> Shown {
        self.save(form, problem).await?;
        go_to(&link(path, &[query, &[("back", "1")]].concat()))
    }

    /// Has the script save the form that it is in, and says that there is a draft if one was saved `at` some time.
    /// Discarding that leads to `next`. The form needs `autocomplete="off"`, or the browser would restore its own copy.
    pub fn status(&self, at: Option<Time>, next: &str) -> Markup {
        let v = self.v;
        html! {
            (hidden("subject", &self.subject))
            p.draft hidden[at.is_none()] data-saved=(v.t("draft-saved")) data-unsaved=(v.t("draft-unsaved"))
                data-unsent=(v.t("draft-unsent")) data-uploading=(v.t("draft-uploading")) {
                span role="status" { @if let Some(at) = at { (v.t("draft-not-sent")) " · " (v.time(at.into())) } }
                button.link formaction="/drafts/discard" formnovalidate name="next" value=(next) { (v.t("draft-discard")) }
            }
        }
    }
}
