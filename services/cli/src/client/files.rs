//! Uploading the files that a command names, and `huiqian download`.

use std::{
    collections::HashSet,
    fs,
    io::Write,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};
use huiqian_api::{DownloadQuery, FileView, HistoryRecord, InstanceView, Limit, Page, Paging, UploadQuery};
use huiqian_domain::{attachment::Attachment, document::inert, limits};
use reqwest::Method;
use serde_json::Value;

use super::{
    Common,
    api::{Api, Unsent},
    failure::Exit,
    output::line,
};

pub async fn upload(api: &Api, path: &Path) -> Result<FileView> {
    let unreadable = |cause| Exit::Usage.because(format!("cannot read {}: {cause}", path.display()));
    if fs::metadata(path).map_err(unreadable)?.len() > limits::ATTACHMENT_BYTES as u64 {
        let limit = limits::ATTACHMENT_BYTES >> 20;
        return Err(Exit::Usage.because(format!("{} is over the limit of {limit} MiB", path.display())));
    }
    let bytes = bytes::Bytes::from(fs::read(path).map_err(unreadable)?);
    let query = UploadQuery { name: path.file_name().unwrap_or_default().to_string_lossy().into() };
    let sent = api.send(|| api.request(Method::POST, &["files"]).query(&query).body(bytes.clone())).await;
    sent.with_context(|| format!("cannot upload {}", path.display()))
}

pub async fn upload_all(api: &Api, paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<Vec<FileView>> {
    let mut files = Vec::new();
    for path in paths {
        files.push(upload(api, path.as_ref()).await?);
    }
    Ok(files)
}

/// Save the files in a request's form and comments
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  huiqian download taxi-1 --as ann\n  huiqian download taxi-1 receipt.jpg --to receipts"
)]
pub struct Download {
    /// The request's ID or short number
    id: String,
    /// Only the files of these names
    names: Vec<String>,
    /// The folder to save them in. No file there is overwritten
    #[arg(long, value_name = "DIR", default_value = ".")]
    to: PathBuf,
    #[command(flatten)]
    pub common: Common,
}

impl Download {
    pub async fn run(&self) -> Result<()> {
        let api = Api::new(&self.common.target)?;
        let id = api.id_of(&self.id).await?;
        let mut files = Self::all_files(&api, &id).await?;
        if let Some(name) = self.names.iter().find(|name| !files.iter().any(|(file, _)| file.name == **name)) {
            return Err(Exit::NotFound.because(format!("the request has no file `{name}` that you may read")));
        }
        let mut seen = HashSet::new();
        files.retain(|(it, _)| {
            (self.names.is_empty() || self.names.contains(&it.name)) && seen.insert(it.sha256.clone())
        });
        fs::create_dir_all(&self.to).with_context(|| format!("cannot make {}", self.to.display()))?;
        let (mut saved, mut failed) = (Vec::new(), Vec::new());
        for (file, entry) in files {
            let path = ["instances", &id, "files", &file.sha256];
            let bytes = api.fetch(|| api.request(Method::GET, &path).query(&DownloadQuery { entry })).await;
            match bytes.and_then(|bytes| self.save(&file, &bytes)) {
                Ok(path) => saved.push(path.display().to_string()),
                Err(error) if error.is::<Unsent>() => return Err(error),
                Err(error) => failed.push(format!("{} was not saved: {error:#}", file.name)),
            }
        }
        self.common.format.show(&saved, || match saved.is_empty() && failed.is_empty() {
            true => line("The request has no files that you may read.".to_owned()),
            false => saved.iter().cloned().map(line).collect(),
        })?;
        if failed.is_empty() { Ok(()) } else { Err(Exit::Refused.because(failed.join("; "))) }
    }

    /// Each with the entry of its comment, if it came with one.
    async fn all_files(api: &Api, id: &str) -> Result<Vec<(Attachment, Option<i32>)>> {
        let view: InstanceView = api.get(&["instances", id], &()).await?;
        let values = Value::from_iter([view.form, view.variables]);
        let mut files: Vec<_> = Attachment::all_in(&values).into_iter().map(|file| (file, None)).collect();
        let mut cursor = Some("0".to_owned());
        while cursor.is_some() {
            let page: Page<HistoryRecord> =
                api.get(&["instances", id, "history"], &Paging { cursor, limit: Limit::MAX }).await?;
            for HistoryRecord { entry, attachments, .. } in page.items {
                files.extend(attachments.into_iter().map(|file| (file.into(), Some(entry))));
            }
            cursor = page.next;
        }
        Ok(files)
    }

    /// Its name is someone else's text, which must not lead out of the folder, or make a file that programs obey unseen.
    fn save(&self, file: &Attachment, bytes: &[u8]) -> Result<PathBuf> {
        let name = inert(&file.name).replace(['/', '\\', ':'], "_");
        let name = Some(name.trim_start_matches(['.', '-', ' '])).filter(|name| !name.is_empty()).unwrap_or("file");
        let name = &name[name.ceil_char_boundary(name.len().saturating_sub(240))..];
        for path in [name.to_owned(), format!("{:.8}-{name}", file.sha256)].map(|name| self.to.join(name)) {
            if !path.exists() {
                let written = fs::File::create_new(&path).and_then(|mut new| new.write_all(bytes));
                return written.with_context(|| format!("cannot write {}", path.display())).map(|()| path);
            }
            if fs::read(&path).is_ok_and(|there| there == bytes) {
                return Ok(path);
            }
        }
        Err(Exit::Usage.because(format!("{} has another file called {name}", self.to.display())))
    }
}
