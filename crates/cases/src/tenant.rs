//! Reads what a case publishes and imports, and holds it to the checks that a gateway would make. Otherwise a case could
//! pass with a table or a flow that no real tenant could have.

use std::{collections::HashMap, fs, path::PathBuf, sync::Arc};

use huiqian_domain::{
    calendar::Calendar,
    catalog::Catalog,
    directory::{
        Directory,
        file::Rows,
        import::{Missing, Rejected},
        source::{self, Encoding, Format},
    },
    document::{Node, Place, Problem, Problems, Read, Record},
    flow::{Flow, Fragment},
    ids::{FlowKey, FlowVersion},
    limits,
    lookup::Table,
    retirement::Scope,
};

use crate::{Change, FragmentFiles, Published, Report, Source};

/// What the cases of one file share.
pub struct Shelves {
    /// Only those that include nothing, since the same text may be another flow with other fragments.
    flows: HashMap<String, Published<Flow>>,
    calendars: Shelf<Calendar>,
    directories: Shelf<Directory>,
}

impl Default for Shelves {
    fn default() -> Self {
        Self {
            flows: HashMap::new(),
            calendars: Shelf::new(limits::FLOW_FILE_BYTES, |node| Ok(Calendar::read(node)?)),
            directories: Shelf::new(limits::DIRECTORY_FILE_BYTES, |node| Directory::default().with(Rows::read(node)?)),
        }
    }
}

/// The things of one kind that a case file gives in YAML, inline or by path. Each is read once.
struct Shelf<T> {
    limit: usize,
    read: fn(&Node) -> Result<T, Problems>,
    by_text: HashMap<String, Published<T>>,
}

impl<T> Shelf<T> {
    fn new(limit: usize, read: fn(&Node) -> Result<T, Problems>) -> Self {
        Self { limit, read, by_text: HashMap::new() }
    }

    fn get(&mut self, cases: &Source, node: &Node) -> Result<Published<T>, Report> {
        let written = as_written(node);
        if let Some(found) = self.by_text.get(&written) {
            return Ok(found.clone());
        }
        let (value, text) = match path_in(cases, node) {
            None => ((self.read)(node).map_err(|problems| cases.errors(problems))?, written.clone()),
            Some(path) => {
                let source = Source::read(&path)?;
                let node = Node::parse(&source.text, self.limit).map_err(|problem| source.errors(problem))?;
                ((self.read)(&node).map_err(|problems| source.errors(problems))?, source.text)
            }
        };
        Ok(self.by_text.entry(written).or_insert(Published { value: value.into(), text: text.into() }).clone())
    }
}

/// One case's tenant, as far as its script has been read.
pub struct Tenant<'a> {
    cases: &'a Source,
    shelves: &'a mut Shelves,
    catalog: Catalog,
    fragments: FragmentFiles,
    latest: HashMap<FlowKey, (FlowVersion, Published<Flow>)>,
}

impl<'a> Tenant<'a> {
    pub fn new(cases: &'a Source, shelves: &'a mut Shelves) -> Self {
        Self {
            cases,
            shelves,
            catalog: Catalog::default(),
            fragments: FragmentFiles::default(),
            latest: HashMap::new(),
        }
    }

    /// YAML is taken as it is, so that a case can begin with what no import would allow, such as a loop of managers.
    pub fn first_directory(&mut self, node: &Node) -> Result<Change, Report> {
        if node.as_text().is_some_and(|path| Format::of(path.trim()) != Ok(Format::Yaml)) {
            return self.import(node);
        }
        let directory = self.shelves.directories.get(self.cases, node)?.value;
        Ok(self.make(Change::Directory(directory)))
    }

    pub fn import(&mut self, node: &Node) -> Result<Change, Report> {
        let file = self.file(node)?;
        let rejected = |rejected| match rejected {
            Rejected::File { problems, .. } => file.as_ref().map_or(self.cases, |(source, _)| source).errors(problems),
            other => self.cases.errors(node.place.problem(other.to_string())),
        };
        let mut sources = match &file {
            Some((Source { path, .. }, bytes)) => {
                let file = source::File {
                    name: path.display().to_string(),
                    bytes: bytes.clone(),
                    encoding: Encoding::default(),
                };
                source::Source::read_all(vec![file], &[]).map_err(rejected)?
            }
            None => {
                let mut inline = source::Source::default();
                inline.rows = Rows::read(node).map_err(|problem| self.cases.errors(problem))?;
                vec![inline]
            }
        };
        let mut directory = Directory::clone(&self.catalog.directory);
        let change = directory.import(&mut sources, Missing::Keep, usize::MAX).map_err(rejected)?;
        change.users.into_iter().for_each(|user| directory.put_user(Arc::unwrap_or_clone(user)));
        change.departments.into_iter().for_each(|department| directory.put_department(department));
        Ok(self.make(Change::Directory(directory.into())))
    }

    pub fn publish_calendar(&mut self, node: &Node) -> Result<Change, Report> {
        let calendar = self.shelves.calendars.get(self.cases, node)?;
        Ok(self.make(Change::Calendar(calendar)))
    }

    pub fn is_fragment(&self, node: &Node) -> bool {
        let is_in = |path: PathBuf| Source::read(&path).is_ok_and(|source| Fragment::is_in(&source.text));
        path_in(self.cases, node).map_or_else(|| Fragment::is(node), is_in)
    }

    pub fn publish_fragment(&mut self, node: &Node) -> Result<Change, Report> {
        let source = match path_in(self.cases, node) {
            Some(path) => Source::read(&path)?,
            None => {
                let Fragment { name } = Fragment::from_node(node).map_err(|problem| self.cases.errors(problem))?;
                let text = serde_json::to_string_pretty(node).expect("a node can be written");
                Source { path: format!("fragment {name}").into(), text }
            }
        };
        let text = source.text.as_str().into();
        let name = self.fragments.add(source)?;
        Ok(self.make(Change::Fragment { name, text }))
    }

    fn flow(&mut self, node: &Node) -> Result<Published<Flow>, Report> {
        let written = as_written(node);
        if let Some(found) = self.shelves.flows.get(&written) {
            return Ok(found.clone());
        }
        let ((flow, _), text) = match path_in(self.cases, node) {
            None => (self.fragments.flow_in(self.cases, node)?, written.clone()),
            Some(path) => {
                let source = Source::read(&path)?;
                (self.fragments.read_flow(&source)?, source.text)
            }
        };
        let flow: Published<Flow> = Published { value: flow.into(), text: text.into() };
        if flow.value.fragments.is_empty() {
            self.shelves.flows.insert(written, flow.clone());
        }
        Ok(flow)
    }

    pub fn publish_flow(&mut self, node: &Node) -> Result<(FlowKey, Change), Report> {
        let flow = self.flow(node)?;
        let refused = |message: String| self.cases.errors(node.place.problem(message));
        if let Some(named) = flow.value.calendar.as_ref().filter(|_| self.catalog.calendar_of(&flow.value).is_none()) {
            return Err(refused(format!("the case needs a `calendar` called `{named}`, which its flow names")));
        }
        if let Some((table, Problems(problems))) = self.catalog.table_unfit_for(&flow.value) {
            return Err(refused(format!("the flow cannot read the table `{table}`: {}", problems[0])));
        }
        let key = flow.value.key.clone();
        let version = match self.latest.get(&key) {
            Some((version, it)) if it.text == flow.text && it.value.fragments == flow.value.fragments => *version,
            Some((version, _)) => version.next(),
            None => FlowVersion(1),
        };
        self.latest.insert(key.clone(), (version, flow.clone()));
        Ok((key, self.make(Change::Flow(version, flow))))
    }

    /// Reads `{flow: KEY, version: N}`, in which both are optional.
    pub fn retire(&mut self, node: &Node, own_flow: &FlowKey, is_retired: bool) -> Result<Change, Problem> {
        let record = Record::new(node, &["flow", "version"])?;
        let flow = record.get::<Option<_>>("flow")?.unwrap_or_else(|| own_flow.clone());
        let unknown = || node.place.problem(format!("the case has published no flow `{flow}`"));
        let (latest, _) = self.latest.get(&flow).ok_or_else(unknown)?;
        let published = |text: &str| text.parse().ok().filter(|it| (1..=latest.0).contains(it)).map(FlowVersion);
        let version = record.node("version").map(|node| node.scalar_as("a version that is published", published));
        let scope = version.transpose()?.map_or(Scope::Flow, Scope::Version);
        Ok(self.make(Change::Retirement { flow, scope, is_retired }))
    }

    pub fn publish_tables<'n>(
        &mut self,
        tables: impl IntoIterator<Item = (&'n String, &'n Node)>,
    ) -> Result<Change, Report> {
        let tables = tables.into_iter().map(|(name, node)| Ok((name.clone(), self.table(name, node)?.into())));
        let tables = tables.collect::<Result<_, Report>>()?;
        Ok(self.make(Change::Tables(tables)))
    }

    fn table(&self, name: &str, node: &Node) -> Result<Table, Report> {
        let (file, readers) = (self.file(node)?, self.catalog.readers_of(name));
        let table = match &file {
            Some((_, bytes)) => {
                Table::read(bytes, Encoding::default(), readers.iter().map(|it| &*it.declared)).map(|read| read.table)
            }
            None => Table::from_node(node),
        };
        let checked = table.and_then(|table| table.check_for(readers, &self.catalog.directory).map(|()| table));
        checked.map_err(|problems| file.as_ref().map_or(self.cases, |(source, _)| source).errors(problems))
    }

    /// The file that a node names, if it is a path. The source has no text to quote, since the file may be a workbook.
    fn file(&self, node: &Node) -> Result<Option<(Source, Vec<u8>)>, Report> {
        let Some(path) = path_in(self.cases, node) else { return Ok(None) };
        let source = Source { path, text: String::new() };
        let unreadable = |error| source.errors(Place::START.problem(format!("cannot read the file: {error}")));
        let bytes = fs::read(&source.path).map_err(unreadable)?;
        Ok(Some((source, bytes)))
    }

    fn make(&mut self, change: Change) -> Change {
        change.apply(&mut self.catalog);
        change
    }
}

fn as_written(node: &Node) -> String {
    serde_json::to_string(node).expect("a node can be written")
}

fn path_in(cases: &Source, node: &Node) -> Option<PathBuf> {
    Some(cases.path.with_file_name(node.as_text()?.trim()))
}
