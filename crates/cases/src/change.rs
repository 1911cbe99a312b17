//! What a case publishes or imports, before its script or in the middle of it.

use std::sync::Arc;

use huiqian_domain::{
    calendar::Calendar,
    catalog::Catalog,
    directory::Directory,
    flow::Flow,
    ids::{FlowKey, FlowVersion},
    lookup::Table,
    retirement::{Retirement, Scope},
};

#[derive(Clone, Debug)]
pub enum Change {
    Flow(FlowVersion, Published<Flow>),
    Fragment {
        name: String,
        text: Arc<str>,
    },
    Calendar(Published<Calendar>),
    /// The whole of it, as it is after the import.
    Directory(Arc<Directory>),
    Tables(Vec<(String, Arc<Table>)>),
    Retirement {
        flow: FlowKey,
        scope: Scope,
        is_retired: bool,
    },
}

/// Something that was read, and the text by which a server would be given it.
#[derive(Debug)]
pub struct Published<T> {
    pub value: Arc<T>,
    pub text: Arc<str>,
}

impl<T> Clone for Published<T> {
    fn clone(&self) -> Self {
        Self { value: self.value.clone(), text: self.text.clone() }
    }
}

impl Change {
    pub fn apply(&self, catalog: &mut Catalog) {
        match self {
            Self::Flow(version, flow) => catalog.put_flow(*version, flow.value.clone()),
            Self::Fragment { name, text } => drop(catalog.fragments.insert(name.clone(), text.clone())),
            Self::Calendar(calendar) => catalog.put_calendar(calendar.value.clone()),
            Self::Directory(directory) => catalog.directory = directory.clone(),
            Self::Retirement { flow, scope, is_retired } => {
                catalog.put_retirement(flow.clone(), *scope, is_retired.then(Retirement::default))
            }
            Self::Tables(tables) => {
                tables.iter().for_each(|(name, table)| catalog.put_table(name.clone(), table.clone()))
            }
        }
    }

    pub(crate) fn in_words(&self) -> String {
        match self {
            Self::Flow(version, flow) => format!("publishing version {version} of {}", flow.value.key),
            Self::Fragment { name, .. } => format!("publishing the fragment {name}"),
            Self::Calendar(calendar) => format!("publishing the calendar {}", calendar.value.id()),
            Self::Directory(_) => "the import".to_owned(),
            Self::Retirement { flow, is_retired: true, .. } => format!("retiring {flow}"),
            Self::Retirement { flow, is_retired: false, .. } => format!("reinstating {flow}"),
            Self::Tables(_) => "publishing tables".to_owned(),
        }
    }
}
