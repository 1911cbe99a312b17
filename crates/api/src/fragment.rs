//! Fragments: steps that several flows include.

use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::{Moment, Person};

#[derive(Clone, Copy, Debug, Default, Deserialize, IntoParams)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
#[into_params(parameter_in = Query)]
pub struct FragmentPublishOptions {
    /// Check the file, and do not publish it.
    #[param(required = false)]
    pub dry_run: bool,
    /// As for a flow.
    pub base_version: Option<i32>,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct PublishedFragment {
    pub fragment: String,
    pub version: i32,
    /// False if the file is that of the latest version.
    pub changed: bool,
    pub dry_run: bool,
    /// The flows whose latest versions include it as it was before. Each takes it up when it is published again.
    pub behind: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct FragmentView {
    pub name: String,
    pub version: i32,
    pub published_at: Moment,
    pub published_by: Option<Person>,
    /// The flows whose latest versions include it, but not as it is in its own latest.
    pub behind: Vec<String>,
    /// The file as it was published. Only where one fragment is read.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<String>,
}

/// A fragment, as a version of a flow has fixed it.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct IncludedFragment {
    pub name: String,
    pub version: i32,
    /// Whether the fragment has changed since.
    pub behind: bool,
}
