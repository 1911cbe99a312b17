//! Uploading files, and who may have them back.
//!
//! An upload belongs to no request. It is answered with a value for a `file` field or a comment, and from then on whoever
//! can read that value in a request can download the file. `download` makes the answer, and `bucket` keeps the bytes.

mod bucket;
mod download;

use axum::body::Bytes;
use http::StatusCode;
use huiqian_api::{FileView, Limit, Paging, Problem, ProblemCode};
use huiqian_domain::{
    attachment::{self, Attachment},
    command::{Command, check_text},
    document::inert,
    ids::InstanceId,
    limits,
    refusal::Code,
};
use huiqian_store::attachments::{self, Upload};
use serde_json::Value;
use sha2::{Digest, Sha256};
use uuid::Uuid;

pub use self::{
    bucket::{Bucket, BucketSettings},
    download::Download,
};
use crate::{Caller, Gateway, admission::Ticket, editing::on_blocking_thread, fault, reading};

const STORE: &str = "The store of attachments";

impl Gateway {
    pub fn takes_uploads(&self) -> bool {
        self.0.bucket.is_some()
    }

    fn bucket(&self) -> Result<&Bucket, Problem> {
        let detail = "This installation stores no files. Its operator can set `attachments`.";
        self.0.bucket.as_ref().ok_or_else(|| Problem::new(StatusCode::CONFLICT, ProblemCode::NotConfigured, detail))
    }
}

/// Sending the same bytes again gives the same `url`.
pub async fn upload(
    gateway: &Gateway,
    caller: &Caller,
    ticket: &Ticket,
    name: &str,
    body: axum::body::Body,
) -> Result<FileView, Problem> {
    let (bucket, name) = (gateway.bucket()?, file_name(name)?);
    let used = gateway.db(async |db| attachments::bytes_in_the_last_day(db, &caller.tenant, caller.id()).await).await?;
    let allowed = ticket.limits().caller_upload_mib_a_day;
    if used >> 20 >= i64::from(allowed) {
        let refusal = Code::LimitExceeded.because(format!("You may upload {allowed} MiB in a day."));
        return Err(refusal.with("cause", "uploads").with("limit", allowed).into());
    }
    let bytes = Bytes::from(ticket.read(body, limits::ATTACHMENT_BYTES).await?);
    if bytes.is_empty() {
        return Err(Problem::invalid("The file is empty.").with("cause", "empty_file"));
    }
    let (upload, bytes) = on_blocking_thread(move || (describe(&bytes), bytes)).await?;
    // The row comes first, or no purge would find the bytes after a crash.
    let id = gateway.db(async |db| attachments::add(db, &caller.tenant, caller.id(), &upload).await).await?;
    bucket.put(&id, bytes).await.map_err(|cause| fault::unavailable(STORE, cause))?;
    Ok(FileView { url: format!("{}{id}", attachment::SCHEME), name, sha256: upload.sha256 })
}

/// Without its folders, and without what could turn the text around to disguise its ending.
fn file_name(given: &str) -> Result<String, Problem> {
    let name = inert(given.rsplit(['/', '\\']).next().unwrap_or_default().trim());
    check_text("name", Some(&name), limits::FILE_NAME_BYTES)?;
    if name.is_empty() { Err(Problem::invalid("The file needs a `name`.").at("name")) } else { Ok(name) }
}

/// The type is read from the bytes, and is one of the few that cannot hold a script, or else none.
fn describe(bytes: &[u8]) -> Upload {
    let is_picture = |kind: &&str| ["image/gif", "image/jpeg", "image/png", "image/webp"].contains(kind);
    Upload {
        id: Uuid::new_v4().simple().to_string(),
        sha256: hex::encode(Sha256::digest(bytes)),
        size: bytes.len() as i64,
        media_type: infer::get(bytes)
            .map(|it| it.mime_type())
            .filter(is_picture)
            .unwrap_or("application/octet-stream")
            .into(),
    }
}

/// Or someone could be asked to approve a file that nobody can open. The engine cannot tell.
pub(crate) async fn require_stored(gateway: &Gateway, command: &Command) -> Result<(), Problem> {
    let texts =
        [&command.form, &command.variables].into_iter().flatten().filter(|json| json.contains(attachment::SCHEME));
    let values = texts.filter_map(|json| serde_json::from_str::<Value>(json).ok());
    let files: Vec<_> =
        values.flat_map(|value| Attachment::all_in(&value)).chain(command.attachments.clone()).collect();
    if files.is_empty() {
        return Ok(());
    }
    let pairs: Vec<_> = files.iter().map(|it| (attachment::id_in(&it.url).unwrap_or_default(), &*it.sha256)).collect();
    let unknown = gateway.db(async |db| attachments::first_unknown(db, &command.tenant, &pairs).await).await?;
    unknown.map_or(Ok(()), |place| {
        let name = format!("{:.255}", files[place].name);
        let detail = format!("No stored file has the `url` and `sha256` given for `{name}`. Upload it again.");
        Err(Problem::invalid(detail).with("cause", "unknown_file").with("name", name))
    })
}

/// One that the caller uploaded, as a draft shows it.
pub async fn own(gateway: &Gateway, caller: &Caller, sha256: &str, name: &str) -> Result<Download, Problem> {
    let found = gateway.db(async |db| attachments::by_uploader(db, &caller.tenant, caller.id(), sha256).await).await?;
    Ok(Download { upload: found.ok_or_else(not_found)?, name: name.into() })
}

/// One that the caller can see in a request: in its form or variables now, or else in that entry of its history.
pub async fn in_request(
    gateway: &Gateway,
    caller: &Caller,
    id: &InstanceId,
    sha256: &str,
    entry: Option<i32>,
) -> Result<Download, Problem> {
    let visible = match entry {
        None => Attachment::all_in(&reading::values(gateway, caller, id).await?),
        Some(entry) => in_entry(gateway, caller, id, entry).await?,
    };
    for Attachment { url, name, .. } in visible.into_iter().filter(|it| it.sha256 == sha256).take(limits::ATTACHMENTS) {
        let id = attachment::id_in(&url).unwrap_or_default();
        let found = gateway.db(async |db| attachments::by_id(db, &caller.tenant, id).await).await?;
        // Whoever writes to Kafka can put one file's hash beside another's ID.
        if let Some(upload) = found.filter(|upload| upload.sha256 == sha256) {
            return Ok(Download { upload, name });
        }
    }
    Err(not_found())
}

async fn in_entry(gateway: &Gateway, caller: &Caller, id: &InstanceId, entry: i32) -> Result<Vec<Attachment>, Problem> {
    let paging = Paging { cursor: Some((entry.max(1) - 1).to_string()), limit: Limit::ONE };
    let mut visible = Vec::new();
    for record in reading::history(gateway, caller, id, &paging).await?.items {
        visible.extend(record.attachments.into_iter().map(Attachment::from));
        let edited = record.effects.edits.into_iter().flat_map(|edit| [edit.from, edit.to]);
        visible.extend(Attachment::all_in(&edited.chain([record.effects.variables.into()]).collect::<Value>()));
    }
    Ok(visible)
}

fn not_found() -> Problem {
    Problem::not_found("There is no such file that you may read.")
}
