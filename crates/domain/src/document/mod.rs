//! The YAML and JSON files that people write: flows, calendars, directories and cases.
//!
//! A file becomes a tree that keeps each value's place and its text as written. What a value means is up to whoever
//! reads it, so the user `007` keeps their zeros, `0.1` stays exact, and `"2"` is as good a count as `2`.

mod problem;
mod read;

use std::{
    collections::{HashMap, HashSet},
    rc::Rc,
};

pub use problem::{Place, Problem, Problems, closest, inert, suggestion};
pub(crate) use read::keywords;
pub use read::{At, Read, Record, date, id, keyword};
use serde::{Serialize, Serializer};
use serde_saphyr::granit_parser::{Event, Marker, Parser, ScalarStyle, ScanError};

// These two keep any file from exhausting the stack or the memory. Stored files meet them too, so never lower them.
/// Room for a flow's deepest blocks inside a case file, and little enough for any thread's stack.
const DEPTH: usize = 128;
/// How much aliases may add to a file, in the units of `Node::weight`.
const ALIASED_WEIGHT: usize = 4 << 20;
/// How much of a file that is read item by item may be in memory at once, in the same units.
const HELD_WEIGHT: usize = 8 << 20;
const NODE_WEIGHT: usize = 16;
const FULL_WIDTH: &str = "a full-width colon, comma or space is only text to YAML: type `: ` and `, `";

#[derive(Clone, Debug)]
pub struct Node {
    pub place: Place,
    pub content: Content,
    /// Roughly its bytes once aliases are written out.
    weight: usize,
    height: usize,
    is_draft: bool,
}

#[derive(Clone, Debug)]
pub enum Content {
    Null,
    Scalar { text: Rc<str>, quoted: bool },
    List(Rc<[Node]>),
    Map(Rc<[Entry]>),
}

pub type Entry = (At<Rc<str>>, Node);

/// Is offered an item with the key of its list, and says whether it has taken it.
pub type Taker<'a> = &'a mut dyn FnMut(&str, &Node) -> Result<bool, Problem>;

/// A list or map whose end has not been reached.
struct Open {
    place: Place,
    is_map: bool,
    anchor: usize,
    children: Vec<Node>,
}

impl Node {
    /// Reads a file of at most `limit` bytes.
    pub fn parse(text: &str, limit: usize) -> Result<Self, Problem> {
        check_text(text, limit)?;
        Self::tree(text, true, None)
    }

    /// As [`Node::parse`], for a map of lists that are too long to keep. The tree lacks the items that were taken.
    pub fn parse_by_item(text: &str, limit: usize, take: Taker<'_>) -> Result<Self, Problem> {
        check_text(text, limit)?;
        Self::tree(text, true, Some(take))
    }

    /// Reads a file that was accepted once, and stored.
    pub fn load(source: &str) -> Result<Self, Problem> {
        check_text(source, usize::MAX)?;
        Self::tree(source, false, None)
    }

    /// Whether its file has yet to be accepted. Only then may a reader refuse a value for passing a limit or for looking
    /// like a slip: a stored file met the checks of its own day, and must be read for ever.
    pub fn is_draft(&self) -> bool {
        self.is_draft
    }

    fn tree(text: &str, is_draft: bool, mut take: Option<Taker<'_>>) -> Result<Self, Problem> {
        let (mut open, mut anchors) = (Vec::<Open>::new(), HashMap::<usize, Self>::new());
        let (mut root, mut aliased) = (None, 0);
        // The weight of what is in memory, and how much of that is to stay: all but the item in hand, unless it has an anchor.
        let (mut held, mut staying) = (0, 0);
        for event in Parser::new_from_str(text.trim_start_matches('\u{feff}')) {
            let (event, span) = event.map_err(|error| syntax(&error, text))?;
            let place = place_of(&span.start);
            // `when: ! form.urgent` would otherwise lose its "not".
            if event.tag().is_some() {
                return Err(place.problem("YAML reads `!` as a tag").help("put the value in quotes"));
            }
            if take.is_some() && held > HELD_WEIGHT {
                let help = "check the indentation, and write rows straight under their key, without anchors";
                return Err(place
                    .problem("one row, or what is outside the rows, is over the limit of 8 MiB")
                    .help(help));
            }
            let (node, anchor) = match event {
                Event::Scalar { value, style, anchor_id, .. } => {
                    held += NODE_WEIGHT + value.len();
                    (Self::scalar(place, &value, style, is_draft)?, anchor_id)
                }
                Event::SequenceStart { anchor_id, .. } | Event::MappingStart { anchor_id, .. } => {
                    held += NODE_WEIGHT;
                    let is_map = matches!(event, Event::MappingStart { .. });
                    open.push(Open { place, is_map, anchor: anchor_id, children: Vec::new() });
                    continue;
                }
                Event::SequenceEnd { .. } | Event::MappingEnd { .. } => {
                    let Some(ended) = open.pop() else { continue };
                    let anchor = ended.anchor;
                    (ended.close(is_draft)?, anchor)
                }
                Event::Alias { anchor_id, .. } => {
                    let node =
                        anchors.get(&anchor_id).ok_or_else(|| place.problem("an alias inside its own anchor"))?;
                    aliased += node.weight;
                    if aliased > ALIASED_WEIGHT {
                        return Err(place.problem("aliases repeat more than the limit of 4 MiB"));
                    }
                    (node.clone(), 0)
                }
                _ => continue,
            };
            if anchor != 0 {
                anchors.insert(anchor, node.clone());
                staying = held;
            }
            if let (Some(take), Some(key)) = (&mut take, key_of_list(&open))
                && take(key, &node)?
            {
                held = staying;
                continue;
            }
            if open.len() <= 2 {
                staying = held;
            }
            match open.last_mut() {
                Some(parent) => parent.children.push(node),
                None if node.is_null() => {}
                None if root.is_none() => root = Some(node),
                None => return Err(node.place.problem("a second document").help("remove the `---` above it")),
            }
        }
        root.ok_or_else(|| Place::START.problem("the file is empty"))
    }

    fn scalar(place: Place, text: &str, style: ScalarStyle, is_draft: bool) -> Result<Self, Problem> {
        if text.contains('\0') {
            return Err(place.problem("a NUL character"));
        }
        let quoted = !matches!(style, ScalarStyle::Plain { .. });
        let is_null = !quoted && matches!(text, "" | "~" | "null" | "Null" | "NULL");
        let content = if is_null { Content::Null } else { Content::Scalar { text: text.into(), quoted } };
        Ok(Self { place, content, weight: NODE_WEIGHT + text.len(), height: 0, is_draft })
    }

    /// One of a map's keys, to be read as a value is.
    pub fn of_key(&self, At { place, value: text }: &At<Rc<str>>) -> Self {
        let content = Content::Scalar { text: text.clone(), quoted: true };
        Self { place: *place, content, weight: NODE_WEIGHT + text.len(), height: 0, is_draft: self.is_draft }
    }

    /// The same place in the same file, with something else in it.
    pub(crate) fn with(&self, content: Content) -> Self {
        Self { content, ..*self }
    }

    /// Roughly its bytes in the file, once aliases are written out.
    pub(crate) fn weight(&self) -> usize {
        self.weight
    }

    pub fn is_null(&self) -> bool {
        matches!(self.content, Content::Null)
    }

    pub fn as_text(&self) -> Option<&str> {
        let Content::Scalar { text, .. } = &self.content else { return None };
        Some(text)
    }

    pub fn entries(&self) -> Result<&[Entry], Problem> {
        match &self.content {
            Content::Map(entries) => Ok(entries),
            Content::Null => Ok(&[]),
            Content::Scalar { .. } | Content::List(_) => Err(self.expected("keys with values, as in `key: value`")),
        }
    }

    pub fn expected(&self, what: &str) -> Problem {
        let found = match &self.content {
            Content::Null => "nothing".to_owned(),
            Content::Scalar { text, .. } => format!("`{text:.60}`"),
            Content::List(_) => "a list".to_owned(),
            Content::Map(_) => "keys with values".to_owned(),
        };
        let help = self.as_text().filter(|text| text.contains(['：', '，'])).map(|_| FULL_WIDTH.to_owned());
        Problem { help, ..self.place.problem(format!("expected {what}, found {found}")) }
    }
}

/// With every scalar as a string, which a flow or calendar reads the same.
impl Serialize for Node {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match &self.content {
            Content::Null => serializer.serialize_unit(),
            Content::Scalar { text, .. } => serializer.serialize_str(text),
            Content::List(items) => serializer.collect_seq(items.iter()),
            Content::Map(entries) => serializer.collect_map(entries.iter().map(|(key, value)| (&key.value, value))),
        }
    }
}

/// What holds for a file of any format.
pub(crate) fn check_text(text: &str, limit: usize) -> Result<(), Problem> {
    if text.len() > limit {
        return Err(Place::START.problem(format!("the file has {} bytes; the limit is {limit}", text.len())));
    }
    // PostgreSQL cannot store one, and the YAML parser would take it for the end of the file.
    if let Some(line) = text.lines().position(|line| line.contains('\0')) {
        return Err(Place { line: line + 1, column: 1 }.problem("a NUL character").help("save the file as UTF-8"));
    }
    Ok(())
}

/// If what is open is a list straight under a key of the root, and no alias can ask for it again.
fn key_of_list(open: &[Open]) -> Option<&str> {
    let [root @ Open { is_map: true, .. }, Open { is_map: false, anchor: 0, .. }] = open else { return None };
    let (_, [key]) = root.children.as_chunks::<2>() else { return None };
    key.as_text().map(str::trim)
}

impl Open {
    fn close(self, is_draft: bool) -> Result<Node, Problem> {
        let weight = NODE_WEIGHT + self.children.iter().map(|child| child.weight).sum::<usize>();
        let height = 1 + self.children.iter().map(|child| child.height).max().unwrap_or(0);
        if height > DEPTH {
            return Err(self.place.problem(format!("nested deeper than the limit of {DEPTH} levels")));
        }
        let content = if self.is_map { map(&self.children)? } else { Content::List(self.children.into()) };
        Ok(Node { place: self.place, content, weight, height, is_draft })
    }
}

/// From keys and values in turn. A map's own keys win over those that `<<` merges in.
fn map(children: &[Node]) -> Result<Content, Problem> {
    let (mut entries, mut merged, mut seen) = (Vec::new(), Vec::new(), HashSet::new());
    for [key, value] in children.as_chunks().0 {
        let name: Rc<str> = key.as_text().ok_or_else(|| key.expected("a key"))?.trim().into();
        if !seen.insert(name.clone()) {
            return Err(key.place.problem(format!("`{name}` is given twice")));
        }
        if &*name == "<<" {
            for source in Vec::<Node>::read(value)? {
                merged.extend_from_slice(source.entries()?);
            }
        } else {
            entries.push((At { place: key.place, value: name }, value.clone()));
        }
    }
    entries.extend(merged.into_iter().filter(|(key, _)| seen.insert(key.value.clone())));
    Ok(Content::Map(entries.into()))
}

fn place_of(marker: &Marker) -> Place {
    Place { line: marker.line(), column: marker.col() + 1 }
}

fn syntax(error: &ScanError, text: &str) -> Problem {
    let place = place_of(error.marker());
    let problem = place.problem(format!("not valid YAML or JSON: {}", error.info()));
    // A key with no colon is noticed only on the line after it.
    let near = text.lines().take(place.line).skip(place.line.saturating_sub(2)).collect::<String>();
    if near.contains(['：', '，', '\u{3000}']) {
        problem.help(FULL_WIDTH)
    } else if near.contains('\u{a0}') {
        problem.help("this line or the one above has a no-break space, as text copied from a web page may: retype it")
    } else if near.contains("```") {
        problem.help("remove the lines of Markdown's code fence")
    } else if ["form.", "form[", "variables."].iter().any(|name| near.contains(name)) {
        problem.help("put the expression in double quotes")
    } else {
        problem
    }
}
