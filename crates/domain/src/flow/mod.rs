//! Flows: the file that people write, the checks at publishing, and the model that the engine runs.
//!
//! `file` reads the keys, `lint` judges a file that someone wants to publish, and `build` makes the model. A flow is
//! stored as its source, and reading it back leaves `lint` out.

mod build;
mod file;
mod fit;
mod form_rules;
mod lint;
mod mermaid;
mod model;
mod outline;
mod people;
mod secrets;
mod step_index;
mod types;

pub(crate) use file::{Entry, Source};
pub use model::*;
pub use outline::{BranchOutline, Outline, StepOutline};
pub use people::{Keep, People, Subject};
pub use secrets::Secrets;
pub use step_index::StepIx;

pub use crate::document::{Problem, Problems};
use crate::{
    document::{Node, Read},
    limits,
};

/// A flow that may be published.
#[derive(Debug)]
pub struct Checked {
    pub flow: Flow,
    pub warnings: Vec<Problem>,
}

impl Flow {
    /// Reads a flow file in YAML or JSON, and makes every check of publishing.
    pub fn parse(text: &str) -> Result<Checked, Problems> {
        Self::from_node(&Node::parse(text, limits::FLOW_FILE_BYTES)?)
    }

    /// The same, for a flow inside another file.
    pub fn from_node(node: &Node) -> Result<Checked, Problems> {
        let file = file::File::read(node)?;
        let warnings = lint::flow(&file)?;
        Ok(Checked { flow: build::flow(file)?, warnings })
    }

    /// Reads a source that was once published, whether or not it could be published today.
    /// It fails only on what this version has no meaning for, such as an unknown key.
    pub fn load(source: &str) -> Result<Self, Problem> {
        build::flow(file::File::read(&Node::load(source)?)?)
    }

    /// The JSON Schema of a flow file, for editors.
    pub fn schema() -> serde_json::Value {
        // Draft 7 is the newest that editors' YAML support knows well.
        schemars::generate::SchemaSettings::draft07().into_generator().into_root_schema_for::<file::File>().into()
    }
}
