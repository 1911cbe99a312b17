//! Reads a case file.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use huiqian_domain::{
    document::{At, Node, Read},
    ids::FlowKey,
    limits, record,
};
use indexmap::IndexMap;

use crate::{
    Change, Line, Report, Source,
    tenant::{Shelves, Tenant},
};

type Tables = IndexMap<String, Node>;

record! {
    struct File {
        directory: Option<Node>,
        flow: Option<Node>,
        fragments: Option<Vec<Node>>,
        calendar: Option<Vec<Node>>,
        tables: Option<Tables>,
        cases: At<Vec<Entry>>,
    }
}

record! {
    struct Entry {
        name: At<String>,
        directory: Option<Node>,
        flow: Option<Node>,
        fragments: Option<Vec<Node>>,
        calendar: Option<Vec<Node>>,
        tables: Option<Tables>,
        script: At<Vec<Node>>,
    }
}

pub struct Case {
    pub name: String,
    /// What its tenant is given before the script begins, in order.
    pub setup: Vec<Change>,
    pub script: Vec<Line>,
}

pub fn load(path: &Path) -> Result<Vec<Case>, Report> {
    let source = Source::read(path)?;
    let file = Node::parse(&source.text, limits::DIRECTORY_FILE_BYTES).and_then(|node| File::read(&node));
    let file = file.map_err(|problem| source.errors(problem))?;
    if file.cases.is_empty() {
        return Err(source.errors(file.cases.place.problem("the file has no cases")));
    }
    let mut shelves = Shelves::default();
    file.cases.iter().map(|entry| entry.case(&file, &source, Tenant::new(&source, &mut shelves))).collect()
}

impl Entry {
    fn case(&self, file: &File, source: &Source, mut tenant: Tenant<'_>) -> Result<Case, Report> {
        let lacks = |what: &str| source.errors(self.name.place.problem(format!("the case needs {what}")));
        let flow = self.flow.as_ref().or(file.flow.as_ref()).ok_or_else(|| lacks("a `flow`"))?;
        let directory = self.directory.as_ref().or(file.directory.as_ref()).ok_or_else(|| lacks("a `directory`"))?;
        if self.script.is_empty() {
            return Err(lacks("a line in its `script`"));
        }
        let mut setup = vec![tenant.first_directory(directory)?];
        for calendar in self.calendar.as_ref().or(file.calendar.as_ref()).into_iter().flatten() {
            setup.push(tenant.publish_calendar(calendar)?);
        }
        for fragment in file.fragments.iter().chain(&self.fragments).flatten() {
            setup.push(tenant.publish_fragment(fragment)?);
        }
        let (key, flow) = tenant.publish_flow(flow)?;
        // A case's own table takes the place of the file's of that name.
        let tables: IndexMap<_, _> = file.tables.iter().chain(&self.tables).flatten().collect();
        setup.extend([flow, tenant.publish_tables(tables)?]);

        let line = |node| {
            let change = change_in(node, &key, source, &mut tenant)?;
            Line::read(node, &key, change).map_err(|problem| source.errors(problem))
        };
        let script = self.script.iter().map(line).collect::<Result<_, _>>()?;
        Ok(Case { name: self.name.value.clone(), setup, script })
    }
}

/// What a line publishes, imports or retires, with the key that says so.
fn change_in<'a>(
    line: &'a Node,
    own_flow: &FlowKey,
    source: &Source,
    tenant: &mut Tenant<'_>,
) -> Result<Option<(&'a str, Change)>, Report> {
    for (key, node) in line.entries().unwrap_or_default() {
        let change = match &*key.value {
            "publish" if tenant.is_fragment(node) => tenant.publish_fragment(node)?,
            "publish" => tenant.publish_flow(node)?.1,
            "retire" | "reinstate" => {
                tenant.retire(node, own_flow, &*key.value == "retire").map_err(|problem| source.errors(problem))?
            }
            "directory" => tenant.import(node)?,
            "tables" => tenant.publish_tables(&Tables::read(node).map_err(|problem| source.errors(problem))?)?,
            _ => continue,
        };
        return Ok(Some((&key.value, change)));
    }
    Ok(None)
}

/// The case files in a folder, in order of name. The flows, directories and calendars among them are left out.
pub fn files_in(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut files = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    let is_text = |path: &Path| path.extension().is_some_and(|end| end == "yaml" || end == "yml" || end == "json");
    files.retain(|path| is_text(path) && !is_given_to_cases(path));
    files.sort();
    Ok(files)
}

/// Whether a file is a flow, fragment, directory or calendar.
/// A file that cannot be read is taken for a case file, so that its fault is shown.
pub fn is_given_to_cases(path: &Path) -> bool {
    let node = Source::read(path).ok().and_then(|source| Node::parse(&source.text, limits::DIRECTORY_FILE_BYTES).ok());
    let keys = node.iter().flat_map(|node| node.entries().unwrap_or_default());
    let has = |wanted: &[&str]| keys.clone().any(|(key, _)| wanted.contains(&&*key.value));
    has(&["steps", "users", "hours"]) && !has(&["cases"])
}
