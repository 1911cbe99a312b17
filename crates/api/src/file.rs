//! Uploaded files.

use huiqian_domain::attachment::Attachment;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

/// An uploaded file. As it is, it is the value of a `file` field, or one of a command's `attachments`.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct FileView {
    /// `attachment:` and an ID. Anyone who has it can put the file in a request, and so read it.
    pub url: String,
    pub name: String,
    /// In hexadecimal.
    pub sha256: String,
}

impl From<Attachment> for FileView {
    fn from(Attachment { url, name, sha256 }: Attachment) -> Self {
        Self { url, name, sha256 }
    }
}

impl From<FileView> for Attachment {
    fn from(FileView { url, name, sha256 }: FileView) -> Self {
        Self { url, name, sha256 }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct UploadQuery {
    /// What people will see it as, such as `receipt.jpg`.
    pub name: String,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct DownloadQuery {
    /// The history entry that has it, for a file that came with a comment or has been replaced.
    pub entry: Option<i32>,
}
