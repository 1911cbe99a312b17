//! A stored file as an answer that no browser will run, and that ends only if it has its hash.

use std::io;

use axum::{
    body::{Body, Bytes},
    response::{IntoResponse, Response},
};
use futures::{Stream, StreamExt, TryStreamExt};
use http::{HeaderMap, StatusCode, header};
use huiqian_api::Problem;
use huiqian_domain::document::inert;
use huiqian_runtime::alarm;
use huiqian_store::attachments::Upload;
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use sha2::{Digest, Sha256};

use super::STORE;
use crate::{Gateway, admission::Ticket, fault};

/// A file that the caller has been found to have a right to.
pub struct Download {
    pub(super) upload: Upload,
    pub(super) name: String,
}

impl Download {
    /// `asked` are the request's headers.
    pub async fn send(self, gateway: &Gateway, ticket: Ticket, asked: &HeaderMap) -> Result<Response, Problem> {
        let Self { upload, name } = self;
        let tag = format!("\"{}\"", upload.sha256);
        let is_cached = asked.get(header::IF_NONE_MATCH).is_some_and(|known| *known == tag);
        // A browser may keep it, but must ask each time whether its reader still has the right.
        let caching = [(header::ETAG, tag), (header::CACHE_CONTROL, "private, no-cache".into())];
        if is_cached {
            return Ok((StatusCode::NOT_MODIFIED, caching).into_response());
        }
        let manner = if upload.media_type.starts_with("image/") { "inline" } else { "attachment" };
        let name = utf8_percent_encode(&inert(&format!("{name:.255}")), NON_ALPHANUMERIC).to_string();
        let headers = [
            (header::CONTENT_TYPE, upload.media_type.clone()),
            (header::CONTENT_LENGTH, upload.size.to_string()),
            (header::CONTENT_DISPOSITION, format!("{manner}; filename*=UTF-8''{name}")),
            (header::CONTENT_SECURITY_POLICY, "sandbox; default-src 'none'; frame-ancestors 'none'".into()),
        ];
        let ticket = ticket.begin_download()?;
        let stored = match gateway.bucket()?.get(&upload.id).await {
            Ok(stored) if stored.meta.size == upload.size as u64 => stored,
            Ok(_) | Err(object_store::Error::NotFound { .. }) => {
                let fault = fault::internal(format!("the attachment {} is missing or damaged", upload.id));
                return Err(Problem {
                    detail: "The stored file is missing or damaged. An alarm was raised.".into(),
                    ..fault
                });
            }
            Err(cause) => return Err(fault::unavailable(STORE, cause)),
        };
        let chunks = verified(stored.into_stream().map_err(io::Error::from), upload).inspect(move |_| _ = &ticket);
        Ok((caching, headers, Body::from_stream(chunks)).into_response())
    }
}

/// Fails in place of the last chunk if the bytes are not those that were uploaded, so no client takes them for whole.
fn verified(chunks: impl Stream<Item = io::Result<Bytes>>, upload: Upload) -> impl Stream<Item = io::Result<Bytes>> {
    let (mut hash, mut left) = (Sha256::new(), upload.size);
    chunks.map(move |chunk| {
        let chunk = chunk?;
        hash.update(&chunk);
        left -= chunk.len() as i64;
        if left <= 0 && hex::encode(hash.clone().finalize()) != upload.sha256 {
            alarm("internal_error", format_args!("the attachment {} is not what was uploaded", upload.id));
            return Err(io::ErrorKind::InvalidData.into());
        }
        Ok(chunk)
    })
}
