//! Shared steps: fragment files, and putting their steps in the place of each `include`.
//!
//! This is done on the file's tree, before anything else reads it. So a fragment's steps are checked and built just as
//! if they were written in the flow, under the IDs that the fragment gives them.

use std::{collections::BTreeMap, sync::Arc};

use schemars::Schema;
use serde_json::json;

use super::file::Step;
use crate::{
    document::{At, Content, Entry, Node, Place, Problem, Read},
    limits, record,
};

/// Their files, by name.
pub type Fragments = BTreeMap<String, Arc<str>>;
/// Gives the file of the fragment with this name.
pub type FindFragment<'a> = &'a mut dyn FnMut(&str) -> Option<Arc<str>>;

/// The lines of a flow's nth fragment are numbered from n times this, which no file reaches. So every check says which
/// file a problem is in without knowing that there are several.
const LINES_APART: usize = 100_000_000;

record! {
    struct File {
        fragment: Name,
        steps: Node,
    }
}

/// It is also the name of a file, and so must not lead out of a folder.
struct Name(String);

impl Read for Name {
    fn read(node: &Node) -> Result<Self, Problem> {
        let is_plain = |c: char| c.is_alphanumeric() || matches!(c, '_' | '-');
        let is_name = |text: &str| (1..=limits::ID_BYTES).contains(&text.len()) && text.chars().all(is_plain);
        node.scalar_as("a fragment's name, of letters, digits, `_` and `-`", |text| {
            (is_name(text) || !node.is_draft()).then(|| Self(text.to_owned()))
        })
    }
}

/// A fragment that may be published. Its fields and expressions are checked with each flow that includes it.
#[derive(Debug)]
pub struct Fragment {
    pub name: String,
}

impl Fragment {
    pub fn parse(text: &str) -> Result<Self, Problem> {
        Self::from_node(&Node::parse(text, limits::FRAGMENT_BYTES)?)
    }

    pub fn from_node(node: &Node) -> Result<Self, Problem> {
        let File { fragment: Name(name), steps } = read_file(node)?;
        let steps = Expansion::new(&mut |_| None).steps(&steps, Within { is_fragment: true, depth: 0 })?;
        if Vec::<Step>::read(&steps)?.is_empty() {
            return Err(steps.place.problem("a fragment needs at least one step"));
        }
        Ok(Self { name })
    }

    /// Whether a file means to be a fragment rather than a flow.
    pub fn is_in(text: &str) -> bool {
        Node::parse(text, limits::FLOW_FILE_BYTES).is_ok_and(|node| Self::is(&node))
    }

    pub fn is(node: &Node) -> bool {
        node.entries().unwrap_or_default().iter().any(|(key, _)| &*key.value == "fragment")
    }
}

fn read_file(node: &Node) -> Result<File, Problem> {
    if node.is_draft() && node.weight() > limits::FRAGMENT_WEIGHT {
        let limit = limits::FRAGMENT_WEIGHT >> 10;
        return Err(node.place.problem(format!("written out, the fragment is over the limit of {limit} KiB")));
    }
    File::read(node)
}

#[derive(Clone, Copy)]
struct Within {
    is_fragment: bool,
    /// In blocks.
    depth: usize,
}

pub(super) struct Expansion<'a> {
    find: FindFragment<'a>,
    included: Vec<(String, Arc<str>)>,
}

impl<'a> Expansion<'a> {
    pub fn new(find: FindFragment<'a>) -> Self {
        Self { find, included: Vec::new() }
    }

    /// The flow with no `include` left. What is not as a flow should be is left for its reader to refuse.
    pub fn flow(&mut self, file: &Node) -> Result<Node, Problem> {
        if Fragment::is(file) {
            return Err(file.place.problem("this is a fragment, and not a flow").help("use a flow that includes it"));
        }
        self.holder(file, Within { is_fragment: false, depth: 0 })
    }

    pub fn fragments(&self) -> Fragments {
        self.included.iter().cloned().collect()
    }

    /// Puts a problem with the expanded flow in the file that it came from.
    pub fn locate(&self, problem: Problem) -> Problem {
        let Some(index) = (problem.line / LINES_APART).checked_sub(1) else { return problem };
        Problem { line: problem.line % LINES_APART, fragment: Some(self.included[index].0.clone()), ..problem }
    }

    /// Anything that may have steps further down.
    fn holder(&mut self, node: &Node, within: Within) -> Result<Node, Problem> {
        let content = match &node.content {
            Content::List(items) => {
                Content::List(items.iter().map(|item| self.holder(item, within)).collect::<Result<_, _>>()?)
            }
            Content::Map(entries) => {
                Content::Map(entries.iter().map(|entry| self.entry(entry, within)).collect::<Result<_, _>>()?)
            }
            Content::Null | Content::Scalar { .. } => return Ok(node.clone()),
        };
        Ok(node.with(content))
    }

    fn entry(&mut self, (key, value): &Entry, within: Within) -> Result<Entry, Problem> {
        let value = match &*key.value {
            "steps" | "otherwise" => self.steps(value, within)?,
            "choose" | "parallel" => self.holder(value, Within { depth: within.depth + 1, ..within })?,
            "branches" => self.holder(value, within)?,
            _ => value.clone(),
        };
        Ok((key.clone(), value))
    }

    fn steps(&mut self, node: &Node, within: Within) -> Result<Node, Problem> {
        // Two files that are each as deep as they may be could exhaust the stack of whoever reads them as one.
        if within.is_fragment && node.is_draft() && within.depth > limits::FLOW_DEPTH {
            return Err(node
                .place
                .problem(format!("steps nest deeper than the limit of {} levels", limits::FLOW_DEPTH)));
        }
        let written = match &node.content {
            Content::List(items) => items,
            Content::Map(_) => std::slice::from_ref(node),
            Content::Null | Content::Scalar { .. } => return Ok(node.clone()),
        };
        let mut steps = Vec::new();
        for step in written {
            match step.entries().unwrap_or_default() {
                [(key, name)] if &*key.value == "include" => steps.extend(self.include(name, within)?),
                [(key, _), (other, _), ..] if &*key.value == "include" => {
                    return Err(other.place.problem("`include` takes a fragment's name, and nothing beside it"));
                }
                _ => steps.push(self.holder(step, within)?),
            }
        }
        Ok(node.with(Content::List(steps.into())))
    }

    fn include(&mut self, node: &Node, within: Within) -> Result<Vec<Node>, Problem> {
        let (Name(name), place) = (Name::read(node)?, node.place);
        if within.is_fragment {
            return Err(place.problem("a fragment cannot include another").help("include both in the flow"));
        }
        if self.included.iter().any(|(other, _)| *other == name) {
            let problem = place.problem(format!("`{name}` is included twice, which would repeat its steps' IDs"));
            return Err(problem.help("include it once, before or after the block"));
        }
        if node.is_draft() && self.included.len() == limits::FLOW_FRAGMENTS {
            let limit = limits::FLOW_FRAGMENTS;
            return Err(place.problem(format!("the flow includes more fragments than the limit of {limit}")));
        }
        let source = (self.find)(&name).ok_or_else(|| {
            let help = format!("publish it first; with no server, it is read from `fragments/{name}.yaml`");
            place.problem(format!("there is no fragment `{name}`")).help(help)
        })?;
        let tree = if node.is_draft() { Node::parse(&source, limits::FRAGMENT_BYTES) } else { Node::load(&source) };
        let file = tree.and_then(|tree| read_file(&tree));
        self.included.push((name.clone(), source));
        let File { fragment: Name(own_name), steps } =
            file.map_err(|problem| Problem { fragment: Some(name.clone()), ..problem })?;
        if own_name != name {
            return Err(place.problem(format!("the file for `{name}` has the fragment `{own_name}`")));
        }
        let steps = moved_down(&steps, self.included.len() * LINES_APART);
        let steps = self.steps(&steps, Within { is_fragment: true, ..within })?;
        match &steps.content {
            Content::List(items) if !items.is_empty() => Ok(items.to_vec()),
            _ => Err(steps.place.problem("a fragment needs at least one step")),
        }
    }
}

fn moved_down(node: &Node, lines: usize) -> Node {
    let down = |place: Place| Place { line: place.line + lines, ..place };
    let entry = |(key, value): &Entry| (At { place: down(key.place), ..key.clone() }, moved_down(value, lines));
    let mut moved = node.with(match &node.content {
        Content::List(items) => Content::List(items.iter().map(|item| moved_down(item, lines)).collect()),
        Content::Map(entries) => Content::Map(entries.iter().map(entry).collect()),
        Content::Null | Content::Scalar { .. } => node.content.clone(),
    });
    moved.place = down(node.place);
    moved
}

/// Adds `include` to the kinds of step that editors know.
pub(super) fn add_to_schema(step: &mut Schema) {
    let include = json!({
        "description": "The steps of the fragment with this name.",
        "type": "object",
        "properties": {"include": {"type": "string", "minLength": 1, "maxLength": limits::ID_BYTES}},
        "required": ["include"],
        "additionalProperties": false,
    });
    let kinds = step.get_mut("oneOf").and_then(|kinds| kinds.as_array_mut());
    kinds.expect("a step is one of several kinds").push(include);
}
