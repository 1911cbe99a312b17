//! `huiqian directory import`.

use std::{
    convert::Infallible,
    fs::File,
    io::Read,
    path::{Path, PathBuf},
    time::Duration,
};

use anyhow::{Context, Result, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use bytes::Bytes;
use futures::stream;
use http_body::Frame;
use http_body_util::StreamBody;
use huiqian_api::{
    ChangeKind, ColumnChange, DirectoryFile, DirectoryFiles, ImportCounts, ImportOptions, ImportReport, Me, Problem,
    RowChange,
};
use huiqian_cases::Source;
use huiqian_domain::{
    directory::{
        Permission,
        source::{Encoding, Format},
    },
    limits::DIRECTORY_FILE_BYTES,
};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use reqwest::{
    Body, Method,
    header::{CONTENT_LENGTH, CONTENT_TYPE},
};

use super::{
    Common,
    api::Api,
    failure::Exit,
    output::{Table, joined, line, note},
};

/// The gateway may wait for another import before it starts on this one.
pub const PATIENCE: Duration = Duration::from_secs(180);
const CHUNK_BYTES: usize = 64 << 10;
/// A dry run lists all that the gateway reports.
const CHANGES_SHOWN: usize = 20;

/// Import people and departments
#[derive(clap::Subcommand)]
pub enum DirectoryCommand {
    Import(Import),
}

/// Change the rows and columns that the files have, all together or not at all
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  huiqian directory import examples/company.yaml\n  \
                        huiqian directory import --dry-run --deactivate-missing people.csv departments.csv\n  \
                        huiqian directory import --encoding gbk --column id=Badge --column 'attributes.limit=Signing limit' hr.csv")]
pub struct Import {
    /// CSV of people or of departments, or .xlsx, YAML or JSON if the name ends so
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Deactivate everyone whom no file lists
    #[arg(long)]
    deactivate_missing: bool,
    /// Allow up to this many deactivations. Needed for more than five that are over a tenth of the active people
    #[arg(long, value_name = "COUNT")]
    confirm_deactivations: Option<usize>,
    /// Say what a column holds, as in `id=Badge`, `attributes.limit=Limit`, `departments.id=Code` or `ignore=Status`
    #[arg(long = "column", value_name = "FIELD=TITLE")]
    columns: Vec<String>,
    /// That of text without a byte-order mark, such as gbk or windows-1252 [default: utf-8]
    #[arg(long)]
    encoding: Option<Encoding>,
    /// Show the change, and do not make it
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    pub common: Common,
}

impl Import {
    pub async fn run(&self) -> Result<()> {
        let body = self.body()?;
        let api = Api::new(&self.common.target)?;
        require_admin(&api, "an import").await?;
        let options = self.options();
        let bar = ProgressBar::new(body.len() as u64).with_finish(ProgressFinish::AndClear);
        bar.set_style(ProgressStyle::with_template("{spinner} {msg} [{bar:30}] {bytes}/{total_bytes} {elapsed}")?);
        bar.enable_steady_tick(Duration::from_millis(100));
        let request = || {
            let request = api.request(Method::POST, &["directory", "import"]).query(&options);
            let request = request.header(CONTENT_TYPE, "application/json").header(CONTENT_LENGTH, body.len());
            request.timeout(PATIENCE.max(api.patience)).body(with_progress(body.clone(), bar.clone()))
        };
        let report = api.send::<ImportReport>(request).await;
        bar.finish_and_clear();
        let report = report.map_err(|error| self.named(error))?;
        report.warnings.iter().for_each(|warning| note(format!("warning: {warning}")));
        self.common.format.show(&report, || describe(&report))
    }

    fn options(&self) -> ImportOptions {
        // Commas part the mappings, and titles match without them.
        let columns: Vec<_> = self.columns.iter().map(|mapping| mapping.replace(',', " ")).collect();
        ImportOptions {
            dry_run: self.dry_run,
            deactivate_missing: self.deactivate_missing,
            confirm_deactivations: self.confirm_deactivations.unwrap_or_default(),
            columns: (!columns.is_empty()).then(|| columns.join(",")),
            encoding: None,
        }
    }

    fn body(&self) -> Result<Bytes> {
        let files = self.files.iter().map(|path| self.file(path)).collect::<Result<_>>()?;
        let body = serde_json::to_vec(&DirectoryFiles { files })?;
        check_size(&body, DIRECTORY_FILE_BYTES)?;
        Ok(body.into())
    }

    /// Text is decoded here, because base64 would take a quarter off the limit.
    fn file(&self, path: &Path) -> Result<DirectoryFile> {
        let (name, bytes) = (path.display().to_string(), read_file(path, DIRECTORY_FILE_BYTES)?);
        let reported = |problem| Source { path: path.to_owned(), text: String::new() }.errors(problem);
        Ok(match Format::of(&name).map_err(reported)? {
            Format::Xlsx => DirectoryFile { name, text: None, base64: Some(BASE64_STANDARD.encode(bytes)) },
            Format::Csv | Format::Yaml => {
                let text = self.encoding.unwrap_or_default().decode(&bytes).map_err(reported)?;
                DirectoryFile { name, text: Some(text.into_owned()), base64: None }
            }
        })
    }

    /// Lists the problems of the file that the gateway refused.
    fn named(&self, error: anyhow::Error) -> anyhow::Error {
        let Some(problem) = error.downcast_ref::<Problem>() else { return error };
        let is_it = |(index, _): &(usize, _)| problem.field == Some(format!("files[{index}]"));
        let Some((_, path)) = self.files.iter().enumerate().find(is_it) else { return error };
        list_problems(path, problem, "Nothing was imported.")
    }
}

/// A gateway that refuses the caller hangs up on a long upload, and its reason would be lost.
pub async fn require_admin(api: &Api, what: &str) -> Result<()> {
    if !api.get::<Me>(&["me"], &()).await?.permissions.contains(&Permission::Admin.into()) {
        return Err(Exit::NotAllowed.because(format!("{what} needs `{}`", Permission::Admin)));
    }
    Ok(())
}

pub fn read_file(path: &Path, limit: usize) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let read = File::open(path).and_then(|file| file.take(limit as u64 + 1).read_to_end(&mut bytes));
    read.with_context(|| format!("{}: cannot read the file", path.display()))?;
    check_size(&bytes, limit)?;
    Ok(bytes)
}

/// Prints each on a line that starts with its place, and gives the error that is left to report.
pub fn list_problems(path: &Path, problem: &Problem, outcome: &str) -> anyhow::Error {
    for found in &problem.problems {
        note(format!("{}:{}:{}: error: {}", path.display(), found.line, found.column, found.message));
        found.help.iter().for_each(|help| note(format!("  help: {help}")));
    }
    Problem { detail: outcome.into(), ..problem.clone() }.into()
}

fn check_size(bytes: &[u8], limit: usize) -> Result<()> {
    ensure!(bytes.len() <= limit, "the files are over the limit of {} MiB", limit >> 20);
    Ok(())
}

/// A body that moves the bar as it is sent.
fn with_progress(body: Bytes, bar: ProgressBar) -> Body {
    let chunks = (0..body.len()).step_by(CHUNK_BYTES).map(move |start| {
        let end = body.len().min(start + CHUNK_BYTES);
        bar.set_position(end as u64);
        bar.set_message(if end < body.len() { "Sending" } else { "Checking and saving" });
        Ok::<_, Infallible>(Frame::data(body.slice(start..end)))
    });
    Body::wrap(StreamBody::new(stream::iter(chunks)))
}

fn describe(report: &ImportReport) -> String {
    let shown = if report.dry_run { usize::MAX } else { CHANGES_SHOWN };
    let tables = [("People", "PERSON", &report.people), ("Departments", "DEPARTMENT", &report.departments)];
    let tables = tables.into_iter().filter(|(_, _, counts)| counts.rows > 0);
    let sections = tables.map(|(plural, title, counts)| section(plural, title, counts, shown));
    let text: String = sections.chain(report.attribute_types.iter().map(new_type)).collect();
    match (text.is_empty(), report.dry_run) {
        (true, _) => line("The files have no rows, and change no type."),
        (false, true) => text + &line("This was a dry run: nothing was changed."),
        (false, false) => text,
    }
}

fn new_type(ColumnChange { name, from, to }: &ColumnChange) -> String {
    let before = if from.is_empty() { String::new() } else { format!(", in place of {from}") };
    line(format!("{name} gets the type {to}{before}."))
}

fn section(plural: &str, title: &str, counts: &ImportCounts, shown: usize) -> String {
    let ImportCounts { rows, added, changed, deactivated, changes } = counts;
    let table = Table::new([title, "CHANGE", "DETAILS"], changes.iter().take(shown).map(row));
    let unlisted = (added + changed + deactivated).saturating_sub(changes.len().min(shown));
    let more = if unlisted > 0 { format!("… and {unlisted} more\n") } else { String::new() };
    format!("{table}{more}{plural}: {rows} listed, {added} added, {changed} changed, {deactivated} deactivated.\n")
}

fn row(RowChange { id, change, columns }: &RowChange) -> [String; 3] {
    let or_none = |value: &str| if value.is_empty() { "(none)".to_owned() } else { value.to_owned() };
    let details = columns.iter().map(|column| match change.known() {
        Some(ChangeKind::Added) => format!("{}: {}", column.name, column.to),
        Some(ChangeKind::Changed | ChangeKind::Deactivated) | None => {
            format!("{}: {} → {}", column.name, or_none(&column.from), or_none(&column.to))
        }
    });
    [id.clone(), change.to_string().to_lowercase(), joined(details)]
}
