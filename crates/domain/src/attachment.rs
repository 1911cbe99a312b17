//! Files that were uploaded to Huiqian, as forms and comments refer to them.
//!
//! The engine never sees a file. It keeps its hash, which is therefore part of what people approve, and the gateway hands
//! out no bytes that do not have that hash.

use minicbor::{Decode, Encode};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{
    command::check_text,
    limits,
    refusal::{Code, Refusal},
};

/// Begins the `url` of every attachment. Its ID follows.
pub const SCHEME: &str = "attachment:";
pub const ID_DIGITS: usize = 32;

/// The same shape as the value of a `file` field.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, Encode, Decode)]
pub struct Attachment {
    #[n(0)]
    pub url: String,
    #[n(1)]
    pub name: String,
    #[n(2)]
    pub sha256: String,
}

impl Attachment {
    /// Unless it is a link, or no file at all.
    pub fn of(value: &Value) -> Option<Self> {
        let text = |part| value.get(part)?.as_str();
        let url = text("url").filter(|url| id_in(url).is_some())?;
        Some(Self {
            url: url.into(),
            name: text("name").unwrap_or("file").into(),
            sha256: text("sha256")?.to_ascii_lowercase(),
        })
    }

    /// At any depth, as in the rows of a table.
    pub fn all_in(value: &Value) -> Vec<Self> {
        match (Self::of(value), value) {
            (Some(attachment), _) => vec![attachment],
            (None, Value::Array(items)) => items.iter().flat_map(Self::all_in).collect(),
            (None, Value::Object(row)) => row.values().flat_map(Self::all_in).collect(),
            (None, _) => Vec::new(),
        }
    }

    pub(crate) fn check(&self) -> Result<(), Refusal> {
        if id_in(&self.url).is_none() || !is_hex(&self.sha256, 64) {
            let message = "Each of `attachments` needs the `url` and `sha256` that its upload was answered with.";
            return Err(Code::InvalidCommand.because(message).at("attachments"));
        }
        check_text("attachments", Some(&self.name), limits::FILE_NAME_BYTES)
    }
}

pub fn id_in(url: &str) -> Option<&str> {
    url.strip_prefix(SCHEME).filter(|id| is_hex(id, ID_DIGITS))
}

fn is_hex(text: &str, digits: usize) -> bool {
    text.len() == digits && text.bytes().all(|digit| matches!(digit, b'0'..=b'9' | b'a'..=b'f'))
}
