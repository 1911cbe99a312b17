//! The regular expressions of `matches` and `extract`.
//!
//! `\w{20}` is six characters, and over a megabyte once compiled. So a flow keeps only the text of its patterns. They are
//! compiled when a request needs them, into a cache of fixed size that all flows share.

use std::sync::{Arc, LazyLock};

use quick_cache::{Weighter, sync::Cache};
use regex_automata::{Input, meta, util::syntax};
use regex_syntax::hir::{Hir, HirKind};

use super::Failure;
use crate::budget::Budget;

/// What one pattern of a new flow may take in each direction.
const AUTOMATON_BYTES: usize = 1 << 20;
const CACHE_BYTES: u64 = 64 << 20;

/// Room for few items keeps the cache in few shards, each of which must hold the largest pattern.
static COMPILED: LazyLock<Cache<Arc<str>, meta::Regex, BySize>> =
    LazyLock::new(|| Cache::with_weighter(128, CACHE_BYTES, BySize));

#[derive(Clone)]
struct BySize;

impl Weighter<Arc<str>, meta::Regex> for BySize {
    fn weight(&self, source: &Arc<str>, regex: &meta::Regex) -> u64 {
        (size_of::<meta::Cache>() + source.len() + regex.memory_usage()) as u64
    }
}

#[derive(Clone, Debug)]
pub struct Pattern {
    pub source: Arc<str>,
    /// How many places in it a search can be at, at once. At worst it visits each for every byte of the text.
    width: usize,
}

/// A pattern that is ready for use. Its scratch space is its own, since the shared one would grow unseen by the cache.
pub(super) struct Searcher {
    regex: meta::Regex,
    scratch: meta::Cache,
    width: usize,
}

impl Pattern {
    pub fn parse(source: &str) -> Result<Self, String> {
        let tree = syntax::parse(source).map_err(|error| error.to_string())?;
        Ok(Self { source: source.into(), width: width(&tree) })
    }

    /// The bytes that it takes in use, unless it is too large to publish.
    pub fn weigh(&self) -> Result<usize, String> {
        let limited = meta::Config::new().nfa_size_limit(Some(AUTOMATON_BYTES));
        let regex = meta::Builder::new().configure(limited).build(&self.source);
        let too_large = |_| format!("once compiled, the pattern exceeds the size limit of {AUTOMATON_BYTES} bytes");
        Ok(weight(&regex.map_err(too_large)?))
    }

    pub fn is_in(&self, text: &str, budget: &Budget) -> Result<bool, Failure> {
        let mut searcher = self.searcher(budget)?;
        budget.spend(searcher.cost(text))?;
        Ok(searcher.matches(text))
    }

    /// Pays the same whether or not the cache had it, or replicas could disagree.
    pub(super) fn searcher(&self, budget: &Budget) -> Result<Searcher, Failure> {
        let compile = || meta::Regex::new(&self.source).map_err(|_| Failure::TooBig);
        let regex = COMPILED.get_or_insert_with(&self.source, compile)?;
        budget.spend(weight(&regex) / 2)?;
        Ok(Searcher { scratch: regex.create_cache(), regex, width: self.width })
    }
}

impl Searcher {
    pub fn cost(&self, text: &str) -> usize {
        text.len().saturating_mul(self.width.saturating_add(self.regex.captures_len()))
    }

    pub fn matches(&mut self, text: &str) -> bool {
        self.regex.search_half_with(&mut self.scratch, &Input::new(text).earliest(true)).is_some()
    }

    /// The first match, then each of its groups that took part.
    pub fn extract<'t>(&mut self, text: &'t str) -> Vec<&'t str> {
        let mut found = self.regex.create_captures();
        self.regex.search_captures_with(&mut self.scratch, &Input::new(text), &mut found);
        found.iter().flatten().map(|span| &text[span]).collect()
    }
}

/// A search keeps a place for every group in every state.
fn weight(regex: &meta::Regex) -> usize {
    regex.memory_usage() * regex.captures_len().div_ceil(8)
}

fn width(tree: &Hir) -> usize {
    match tree.kind() {
        HirKind::Empty | HirKind::Look(_) | HirKind::Class(_) => 1,
        // A search is seldom at more than one place in a word.
        HirKind::Literal(word) => word.0.len().div_ceil(8),
        HirKind::Capture(group) => width(&group.sub),
        HirKind::Repetition(repeat) => {
            width(&repeat.sub).saturating_mul(repeat.max.unwrap_or(repeat.min).max(1) as usize)
        }
        HirKind::Concat(parts) | HirKind::Alternation(parts) => parts.iter().map(width).fold(0, usize::saturating_add),
    }
}
