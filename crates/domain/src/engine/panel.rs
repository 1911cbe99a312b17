//! The people that a step's rules find now, and whether they are enough.

use std::collections::HashSet;

use super::people::{Group, Lookup, Post};
use crate::{
    budget::cost,
    flow::{Human, IfEmpty, IfInitiator, People, Rule, Step},
    ids::UserId,
    instance::{PeopleList, Record},
    limits,
    refusal::{Refusal, require},
};

#[derive(Default)]
pub(super) struct Panel {
    pub people: Vec<UserId>,
    /// Which entry found whom.
    pub records: Vec<Record>,
    pub is_short: bool,
    /// Whether the step cannot do without someone whom it names and who has left or never existed.
    pub misses_someone: bool,
}

impl Panel {
    pub fn to_ask<'a>(lookup: Lookup<'_, 'a>, step: &Step, human: &'a Human) -> Result<Self, Refusal> {
        let needs_everyone = human.rule.needs_everyone();
        let mut search = Search::new(lookup, step, &human.exclude, human.if_initiator);
        let mut gaps = search.add(PeopleList::By, &human.by)?;
        let misses_someone = needs_everyone && gaps.contains(&Post::Missing);
        let is_short =
            |people: &[_], gaps: &[_]| (needs_everyone && !gaps.is_empty()) || !is_enough(human.rule, people.len());

        let mut falls_short = is_short(&search.panel.people, &gaps);
        if let (true, IfEmpty::Use(reserves)) = (falls_short, &human.if_empty) {
            let before = search.panel.people.len();
            gaps = search.add(PeopleList::IfEmpty, reserves)?;
            falls_short = search.panel.people.len() == before || is_short(&search.panel.people, &gaps);
        }
        Ok(Self { is_short: falls_short, misses_someone, ..search.panel })
    }

    pub fn to_copy(lookup: Lookup<'_, '_>, step: &Step, to: &[People]) -> Result<Self, Refusal> {
        let mut search = Search::new(lookup, step, &[], IfInitiator::Allow);
        search.add(PeopleList::To, to)?;
        Ok(search.panel)
    }
}

pub(super) fn is_enough(rule: Rule, people: usize) -> bool {
    people >= if let Rule::AtLeast(needed) = rule { needed } else { 1 }
}

pub(super) fn require_within_limit(step: &Step, people: usize) -> Result<(), Refusal> {
    let (step, limit) = (&step.id, limits::SEATS);
    require!(people <= limit, LimitExceeded, "Step `{step}` would have more people than the limit of {limit}.";
        cause = "people", limit = limit);
    Ok(())
}

/// A panel in the making.
struct Search<'i, 'a, 's> {
    lookup: Lookup<'i, 'a>,
    step: &'s Step,
    excluded: Group<'a>,
    if_initiator: IfInitiator,
    seen: HashSet<&'a UserId>,
    panel: Panel,
}

impl<'i, 'a, 's> Search<'i, 'a, 's> {
    fn new(lookup: Lookup<'i, 'a>, step: &'s Step, exclude: &'a [People], if_initiator: IfInitiator) -> Self {
        let excluded = lookup.group(exclude);
        Self { lookup, step, excluded, if_initiator, seen: HashSet::new(), panel: Panel::default() }
    }

    /// Gives the posts that nobody holds.
    fn add(&mut self, list: PeopleList, entries: &[People]) -> Result<Vec<Post<'a>>, Refusal> {
        let mut gaps = Vec::new();
        for (entry, rule) in entries.iter().enumerate() {
            let (mut people, mut also) = (Vec::new(), Vec::new());
            let each_counts =
                matches!(rule, People::Role { .. }) && self.step.human().is_some_and(|it| it.rule.needs_everyone());
            for post in self.lookup.find(rule)? {
                match self.mind_initiator(post) {
                    Some(Post::Held(user)) if self.excluded.contains(user) => {}
                    Some(Post::Held(user)) if self.seen.insert(&user.id) => {
                        self.lookup.budget.spend(cost::PERSON)?;
                        require_within_limit(self.step, self.seen.len())?;
                        people.push(user.id.clone());
                    }
                    Some(Post::Held(user)) if each_counts => also.push(user.id.clone()),
                    Some(gap @ (Post::Vacant | Post::Missing)) => gaps.push(gap),
                    Some(Post::Held(_)) | None => {}
                }
            }
            self.panel.people.extend_from_slice(&people);
            let record = Record::Found { list, entry, read: self.lookup.reading(rule), people, also };
            self.lookup.budget.spend(record.reading().text().len() * cost::BYTE)?;
            self.panel.records.push(record);
        }
        Ok(gaps)
    }

    /// What `if_initiator` makes of a post.
    fn mind_initiator(&self, post: Post<'a>) -> Option<Post<'a>> {
        let initiator = &self.lookup.instance.initiator;
        if post.holder().is_none_or(|user| user.id != *initiator) {
            return Some(post);
        }
        match self.if_initiator {
            IfInitiator::Allow => Some(post),
            IfInitiator::Exclude => None,
            IfInitiator::Manager => {
                let manager = self.lookup.directory.managers(initiator).next();
                Some(manager.map_or(Post::Vacant, |manager| Post::of(Some(manager))))
            }
        }
    }
}
