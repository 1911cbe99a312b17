//! Files on a page: showing them, attaching them, and the routes that take and give their bytes.

use axum::{
    Extension, Router,
    body::Body,
    extract::Path,
    http::{HeaderMap, StatusCode},
    response::{Html, IntoResponse},
    routing::{get, post},
};
use huiqian_app::{Gateway, admission::Ticket, attachments};
use huiqian_domain::{attachment::Attachment, document::inert, limits};
use maud::{Markup, html};
use serde_json::{Value, json};
use url::Url;

use super::{
    Shown, escaped, link,
    params::Params,
    refusal,
    session::Visitor,
    status_of,
    text::t,
    widgets::{Icon, hidden},
};

pub const PATH: &str = "/files";

pub fn routes() -> Router<Gateway> {
    Router::new().route(PATH, post(upload)).route("/files/{sha256}", get(download))
}

/// For the script, which puts the answer in the list, or shows it as the reason.
async fn upload(v: Visitor, query: Params, Extension(ticket): Extension<Ticket>, body: Body) -> Shown {
    Ok(match refusal(attachments::upload(&v.gateway, &v.caller, &ticket, query.text("name"), body).await)? {
        Ok(file) => Html(Files::own(&v).chosen(query.text("field"), &json!(file)).into_string()).into_response(),
        Err(problem) => (status_of(&problem), v.cause(&problem, None, None).unwrap_or_default()).into_response(),
    })
}

/// A form that is being edited shows the request's files beside the reader's own, and a link does not know which it is.
async fn download(
    v: Visitor,
    Path(sha256): Path<String>,
    query: Params,
    Extension(ticket): Extension<Ticket>,
    headers: HeaderMap,
) -> Shown {
    let (gateway, caller) = (&v.gateway, &v.caller);
    let file = match (attachments::own(gateway, caller, &sha256, query.text("name")).await, query.get("in")) {
        (Err(problem), Some(id)) if problem.status == StatusCode::NOT_FOUND => {
            attachments::in_request(gateway, caller, &id.into(), &sha256, query.number("entry")).await
        }
        (own, _) => own,
    };
    Ok(file?.send(gateway, ticket, &headers).await?)
}

/// Where the files that are shown are to be found.
#[derive(Clone, Copy)]
pub struct Files<'a> {
    pub v: &'a Visitor,
    /// Empty if the reader uploaded them all.
    pub request: &'a str,
    /// The entry of its history, for those that are not in its form.
    pub entry: Option<i32>,
}

/// What a box for files takes.
#[derive(Clone, Copy, PartialEq)]
pub enum Takes {
    One,
    Several,
    /// Several, and no links.
    Uploads,
}

impl<'a> Files<'a> {
    pub fn own(v: &'a Visitor) -> Self {
        Self::of(v, "")
    }

    pub fn of(v: &'a Visitor, request: &'a str) -> Self {
        Self { v, request, entry: None }
    }

    pub fn list<'f>(self, files: impl IntoIterator<Item = &'f Value>) -> Markup {
        html! { ul.files { @for file in files { li { (self.one(file)) } } } }
    }

    fn one(self, file: &Value) -> Markup {
        let Some(Attachment { name, sha256, .. }) = Attachment::of(file) else { return outside_link(file) };
        let (name, entry) = (inert(&name), self.entry.map(|entry| entry.to_string()).unwrap_or_default());
        let path =
            link(&format!("/files/{}", escaped(&sha256)), &[("name", &name), ("in", self.request), ("entry", &entry)]);
        let is_picture = [".gif", ".jpeg", ".jpg", ".png", ".webp"].iter().any(|it| name.to_lowercase().ends_with(it));
        html! {
            a.file href=(path) target="_blank" title={ "SHA-256 " (sha256) } {
                @if is_picture { img src=(path) alt="" loading="lazy"; } @else { (Icon::Document) }
                bdi { (name) }
            }
        }
    }

    /// Each of `texts` is a file's JSON, or a link as it was typed.
    pub fn input(self, name: &str, texts: &[impl AsRef<str>], takes: Takes) -> Markup {
        let (v, uploads) = (self.v, self.v.gateway.takes_uploads());
        let (chosen, links): (Vec<_>, Vec<_>) = texts.iter().map(AsRef::as_ref).partition(|text| text.starts_with('{'));
        let hint = if uploads { v.t("file-or-link") } else { v.t("file-link") };
        html! {
            .attach {
                ul.files { @for text in chosen { (self.chosen(name, &read(text))) } }
                .buttons {
                    @if uploads {
                        label.button {
                            input type="file" multiple[takes != Takes::One] data-field=(name) data-limit=(limits::ATTACHMENT_BYTES)
                                data-too-large=(t!(v, "file-too-large", limit = limits::ATTACHMENT_BYTES >> 20))
                                data-failed=(v.t("file-failed"));
                            (Icon::Clip) (if takes == Takes::One { v.t("file-attach-one") } else { v.t("file-attach") })
                        }
                        template { li { bdi {} progress aria-label=(v.t("file-progress")) {} span.error role="alert" {} (self.remove()) } }
                    }
                    @if takes != Takes::Uploads {
                        @for index in 0..links.len().max(1) {
                            input id=[(index == 0).then_some(name)] name=(name) value=[links.get(index)] inputmode="url"
                                placeholder=(hint) aria-label=(hint);
                        }
                    }
                }
            }
        }
    }

    fn chosen(self, name: &str, file: &Value) -> Markup {
        html! { li { (hidden(name, file)) (self.one(file)) (self.remove()) } }
    }

    fn remove(self) -> Markup {
        html! { button.plain type="button" data-remove aria-label=(self.v.t("file-remove")) { (Icon::Cross) } }
    }
}

/// One of the texts of [`Files::input`], as the value of a file.
pub fn read(text: &str) -> Value {
    serde_json::from_str(text).ok().filter(Value::is_object).unwrap_or_else(|| json!({"url": text}))
}

/// The sender chooses the name, so the reader is also told where the link leads.
fn outside_link(file: &Value) -> Markup {
    let address = file["url"].as_str().unwrap_or_default();
    let url = Url::parse(address).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
    html! {
        @if let Some(url) = url {
            a.file href=(url) target="_blank" rel="noopener noreferrer" title=[file["sha256"].as_str()] {
                bdi { (file["name"].as_str().unwrap_or(address)) } (Icon::Link)
            }
            " " small.quiet { (url.host_str().unwrap_or_default()) }
        } @else { bdi.text { (address) } }
    }
}
