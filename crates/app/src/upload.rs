//! Reading the body of a request. The API's JSON and files and the console's forms all come in through here.

use std::{fmt::Display, time::Duration};

use futures::{Stream, StreamExt};
use http::StatusCode;
use huiqian_api::{Problem, ProblemCode};
use huiqian_domain::refusal::Code;

/// The longest silence in the middle of a body.
const PATIENCE: Duration = Duration::from_secs(30);

/// Gives up as soon as the body passes `limit` bytes or stops arriving.
pub async fn read(
    mut chunks: impl Stream<Item = Result<impl AsRef<[u8]>, impl Display>> + Unpin,
    expected: usize,
    limit: usize,
) -> Result<Vec<u8>, Problem> {
    let stalled =
        |_| Problem::new(StatusCode::REQUEST_TIMEOUT, ProblemCode::InvalidRequest, "The body stopped arriving.");
    let mut body = Vec::with_capacity(expected);
    while let Some(chunk) = tokio::time::timeout(PATIENCE, chunks.next()).await.map_err(stalled)? {
        let chunk = chunk.map_err(|cause| Problem::malformed(format!("The body cannot be read: {cause}.")))?;
        if body.len() + chunk.as_ref().len() > limit {
            return Err(too_large(limit));
        }
        body.extend_from_slice(chunk.as_ref());
    }
    Ok(body)
}

pub fn too_large(limit: usize) -> Problem {
    let size = if limit >= 1 << 20 { format!("{} MiB", limit >> 20) } else { format!("{} KiB", limit >> 10) };
    Problem::new(StatusCode::PAYLOAD_TOO_LARGE, Code::LimitExceeded, format!("The body is over the limit of {size}."))
}
