//! What a browser sent, in a query or a form.
//!
//! `session` reads it once for each request, and a page takes it as an argument. It stays text, so that a form that was
//! refused can be shown again exactly as it was filled in.

use std::{convert::Infallible, sync::Arc};

use axum::{extract::FromRequestParts, http::request::Parts};
use huiqian_api::Problem;
use huiqian_app::commands::{IdempotencyKey, SendOptions};
use huiqian_domain::refusal::Code;
use indexmap::IndexMap;

/// Each may become a row of inputs when the form is shown again.
const MOST_VALUES: usize = 20_000;

#[derive(Clone, Default)]
pub struct Params(Arc<IndexMap<String, Vec<String>>>);

impl Params {
    pub fn parse(encoded: &[u8]) -> Result<Self, Problem> {
        if form_urlencoded::parse(encoded).nth(MOST_VALUES).is_some() {
            return Err(Code::LimitExceeded.because(format!("A form may have {MOST_VALUES} values at most.")).into());
        }
        // Browsers send every line break as CRLF, which would make untouched text look edited.
        Ok(form_urlencoded::parse(encoded).map(|(name, value)| (name, value.replace("\r\n", "\n"))).collect())
    }

    pub fn encoded(&self) -> String {
        form_urlencoded::Serializer::new(String::new()).extend_pairs(self.pairs()).finish()
    }

    /// The values of that name that are not blank, trimmed.
    pub fn all(&self, name: &str) -> impl Iterator<Item = &str> + use<'_> {
        self.0.get(name).into_iter().flatten().map(|value| value.trim()).filter(|value| !value.is_empty())
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        self.all(name).last()
    }

    pub fn owned(&self, name: &str) -> Option<String> {
        self.get(name).map(Into::into)
    }

    pub fn text(&self, name: &str) -> &str {
        self.get(name).unwrap_or_default()
    }

    /// With its white space.
    pub fn verbatim(&self, name: &str) -> &str {
        self.0.get(name).and_then(|values| values.last()).map_or("", String::as_str)
    }

    pub fn has(&self, name: &str) -> bool {
        self.get(name).is_some()
    }

    pub fn number<T: std::str::FromStr>(&self, name: &str) -> Option<T> {
        self.get(name)?.parse().ok()
    }

    /// By the form's own key, so that sending it twice does it once. Each command of one form has its `purpose`.
    pub fn send_options(&self, purpose: &str) -> Result<SendOptions, Problem> {
        let key = self.get("key").map(|key| format!("{key}{purpose}"));
        Ok(SendOptions { key: IdempotencyKey::new(key.as_deref().map(str::as_bytes))?, dry_run: false })
    }

    pub fn pairs(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().flat_map(|(name, values)| values.iter().map(move |value| (name.as_str(), value.as_str())))
    }
}

impl<Name: Into<String>, Value: Into<String>> FromIterator<(Name, Value)> for Params {
    fn from_iter<Pairs: IntoIterator<Item = (Name, Value)>>(pairs: Pairs) -> Self {
        let mut values = IndexMap::<_, Vec<_>>::new();
        for (name, value) in pairs {
            values.entry(name.into()).or_default().push(value.into());
        }
        Self(Arc::new(values))
    }
}

/// The form of a POST, or else the query.
impl<S: Sync> FromRequestParts<S> for Params {
    type Rejection = Infallible;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Infallible> {
        Ok(parts.extensions.get().cloned().unwrap_or_default())
    }
}
