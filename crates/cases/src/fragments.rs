//! Finding the fragments that a flow file includes, with no server.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
    sync::Arc,
};

use huiqian_domain::{
    document::{Node, Problems},
    flow::{Checked, Flow, Fragment},
    limits,
};

use crate::{Report, Source};

/// The fragments that were given by name. They win over those that would be found on disk.
#[derive(Clone, Default)]
pub struct FragmentFiles(HashMap<String, Source>);

impl FragmentFiles {
    /// Checks a fragment's file, and gives its name.
    pub fn add(&mut self, source: Source) -> Result<String, Report> {
        let Fragment { name } = Fragment::parse(&source.text).map_err(|problem| source.errors(problem))?;
        self.put(name.clone(), source);
        Ok(name)
    }

    pub fn put(&mut self, name: String, source: Source) {
        self.0.insert(name, source);
    }

    pub fn get(&self, name: &str) -> Option<&Source> {
        self.0.get(name)
    }

    /// In a folder `fragments` that is beside the flow's file, or beside its folder.
    pub fn path_near(flow: &Path, name: &str) -> Option<PathBuf> {
        let folders = ["fragments", "../fragments"].map(|folder| flow.with_file_name(folder));
        let files = |folder: PathBuf| ["yaml", "yml", "json"].map(|end| folder.join(format!("{name}.{end}")));
        folders.into_iter().flat_map(files).find(|path| path.is_file())
    }

    /// A flow and the warnings about it, or its errors.
    pub fn read_flow(&self, source: &Source) -> Result<(Flow, Report), Report> {
        let node = Node::parse(&source.text, limits::FLOW_FILE_BYTES).map_err(|problem| source.errors(problem))?;
        self.flow_in(source, &node)
    }

    /// The same, for a flow that may be only a part of its file.
    pub(crate) fn flow_in(&self, source: &Source, node: &Node) -> Result<(Flow, Report), Report> {
        let (mut used, mut unreadable) = (Self::default(), None);
        let checked = Flow::from_node(node, &mut |name| {
            let on_disk =
                || Source::read(&Self::path_near(&source.path, name)?).map_err(|it| unreadable = Some(it)).ok();
            let file = self.get(name).cloned().or_else(on_disk)?;
            let text = Arc::from(file.text.as_str());
            used.put(name.to_owned(), file);
            Some(text)
        });
        match checked {
            Ok(Checked { flow, warnings }) => Ok((flow, source.report("warning", warnings, &used))),
            Err(Problems(errors)) => Err(unreadable.unwrap_or_else(|| source.report("error", errors, &used))),
        }
    }
}
