//! The web console: pages rendered on the server, from the same `huiqian-app` functions as the HTTP API.
//!
//! The gateway serves [`routes`] beside the API's. A request first passes `session`, which finds who is signed in and
//! reads their form. The module of its page then calls the application layer, and `frame` puts the result in a document.
//! A POST redirects, and leaves what was typed in `drafts`. No right is checked here: a page shows what the application layer gives it.
//!
//! Templates escape whatever is spliced into them, and no page splices anything unescaped.

mod admin;
mod assets;
mod away;
mod batch;
mod diagram;
mod drafts;
mod fields;
mod files;
mod frame;
mod inbox;
mod lists;
mod params;
mod picker;
mod request;
mod session;
mod sign_in;
mod start;
mod text;
mod view_settings;
mod widgets;
mod words;

use axum::{
    Router,
    http::{HeaderName, HeaderValue, StatusCode, header},
    middleware::{from_fn, from_fn_with_state, map_response},
    response::{IntoResponse, Redirect, Response},
};
use huiqian_api::{Outcome, Problem, ProblemCode, Receipt};
use huiqian_app::Gateway;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

const HEADERS: [(HeaderName, &str); 3] = [
    (
        header::CONTENT_SECURITY_POLICY,
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; \
         form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    ),
    // The path names a request, which is no business of the site that an attachment is on.
    (header::REFERRER_POLICY, "same-origin"),
    (HeaderName::from_static("cross-origin-opener-policy"), "same-origin"),
];
const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');

pub fn routes(gateway: &Gateway) -> Router<Gateway> {
    let pages = [inbox::routes(), request::routes(), start::routes(), away::routes(), admin::routes()];
    let private = pages.into_iter().chain([drafts::routes(), files::routes(), picker::routes()]);
    let no_such_page = async || ProblemPage::from(Problem::not_found("There is no such page."));
    (private.fold(Router::new(), Router::merge))
        .route_layer(from_fn_with_state(gateway.clone(), session::require))
        .merge(sign_in::routes().fallback(no_such_page).layer(from_fn(session::open_to_all)))
        .merge(assets::routes())
        .layer(map_response(async |mut response: Response| {
            for (name, value) in HEADERS {
                response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
            }
            response
        }))
}

type Shown = Result<Response, ProblemPage>;

/// A problem that takes the place of the page. [`session`] renders it, because it knows who is reading.
pub struct ProblemPage(Box<Problem>);

impl From<Problem> for ProblemPage {
    fn from(problem: Problem) -> Self {
        Self(Box::new(problem))
    }
}

impl IntoResponse for ProblemPage {
    fn into_response(self) -> Response {
        (status_of(&self.0), axum::Extension(*self.0)).into_response()
    }
}

fn status_of(problem: &Problem) -> StatusCode {
    StatusCode::from_u16(problem.status).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR)
}

/// A refusal, which a page shows beside what was typed. A fault is passed on, so that the same form can be sent again.
fn refusal<T>(result: Result<T, Problem>) -> Result<Result<T, Problem>, ProblemPage> {
    match result {
        Err(fault) if fault.is_passing() => Err(fault.into()),
        answer => Ok(answer),
    }
}

/// A command without an answer yet is shown as a fault is: with its form, which can be sent again to learn the answer.
fn answered(receipt: Receipt) -> Result<Receipt, Problem> {
    if receipt.outcome == Outcome::Pending {
        return Err(Problem::new(StatusCode::SERVICE_UNAVAILABLE, ProblemCode::Pending, "It has no answer yet."));
    }
    Ok(receipt)
}

fn go_to(path: &str) -> Shown {
    Ok(Redirect::to(path).into_response())
}

/// Browsers read `//host` and `/\host` as another site, to which a link must not be able to send someone.
fn ours(path: &str) -> &str {
    let is_plain = path.bytes().all(|byte| byte.is_ascii_graphic() && byte != b'\\');
    if is_plain && path.len() < 2000 && path.starts_with('/') && !path.starts_with("//") { path } else { "/" }
}

fn escaped(text: &str) -> impl std::fmt::Display {
    utf8_percent_encode(text, RESERVED)
}

/// A path with a query, less the parameters that are empty.
fn link(path: &str, query: &[(&str, &str)]) -> String {
    let given = query.iter().filter(|(_, value)| !value.is_empty());
    let query = form_urlencoded::Serializer::new(String::new()).extend_pairs(given).finish();
    if query.is_empty() { path.into() } else { format!("{path}?{query}") }
}

fn request_path(id: &str) -> String {
    format!("/instances/{}", escaped(id))
}

#[cfg(test)]
mod tests {
    use super::ours;

    #[test]
    fn signing_in_never_leads_to_another_site() {
        for path in ["//example.com", "/\\example.com", "/\t/example.com", "https://example.com", ""] {
            assert_eq!(ours(path), "/");
        }
        assert_eq!(ours("/instances/a%2Fb?x=1"), "/instances/a%2Fb?x=1");
    }
}
