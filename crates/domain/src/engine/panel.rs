//! The people that a step's rules find now, and whether they are enough.

use std::collections::HashSet;

use rust_decimal::Decimal;

use super::{
    formulas::Reads,
    lookup::Lookup,
    people::{Excluded, Post},
    terms,
};
use crate::{
    budget::cost,
    directory::User,
    flow::{Human, IfEmpty, IfInitiator, Keep, People, Rule, Step},
    ids::UserId,
    instance::{PeopleList, Record},
    limits,
    refusal::{Refusal, require},
};

/// The name under which a decision record has whoever got the initiator's seat by `if_initiator: manager`.
pub(super) const INITIATORS_MANAGER: &str = "initiator.manager";

#[derive(Default)]
pub(super) struct Panel {
    pub people: Vec<UserId>,
    /// Which entry found whom.
    pub records: Vec<Record>,
    pub is_short: bool,
    /// Whether the step cannot do without someone whom it wants and cannot have, and so may not be skipped.
    pub misses_someone: bool,
}

impl Panel {
    pub fn to_ask<'a>(lookup: Lookup<'_, 'a>, step: &Step, human: &'a Human) -> Result<Self, Refusal> {
        let needs_everyone = human.rule.needs_everyone();
        let mut search = Search::new(lookup, step, &human.exclude, human.if_initiator)?;
        let mut gaps = search.add(PeopleList::By, &human.by)?;
        search.panel.misses_someone |= gaps.contains(&Post::Unmet) || (needs_everyone && gaps.contains(&Post::Missing));
        let lacks_a_veto = !search.add(PeopleList::Veto, &human.veto)?.is_empty();
        let is_short = |people: &[_], gaps: &[_]| {
            let has_a_gap = gaps.contains(&Post::Unmet) || (needs_everyone && !gaps.is_empty());
            Ok::<_, Refusal>(has_a_gap || !is_enough(lookup, human, people)?)
        };

        let mut falls_short = is_short(&search.panel.people, &gaps)?;
        if let (true, IfEmpty::Use(reserves)) = (falls_short, &human.if_empty) {
            let before = search.panel.people.len();
            gaps = search.add(PeopleList::IfEmpty, reserves)?;
            falls_short = search.panel.people.len() == before || is_short(&search.panel.people, &gaps)?;
        }
        search.panel.misses_someone |= lacks_a_veto;
        Ok(Self { is_short: falls_short || lacks_a_veto, ..search.panel })
    }

    pub fn qualified(&self) -> impl Iterator<Item = &UserId> {
        self.records.iter().flat_map(Record::qualified)
    }

    pub fn to_copy(lookup: Lookup<'_, '_>, step: &Step, to: &[People]) -> Result<Self, Refusal> {
        let mut search = Search::new(lookup, step, &[], IfInitiator::Allow)?;
        search.add(PeopleList::To, to)?;
        Ok(search.panel)
    }
}

/// Whether these people could pass the step.
pub(super) fn is_enough(lookup: Lookup<'_, '_>, human: &Human, people: &[UserId]) -> Result<bool, Refusal> {
    let weights = terms::weights(lookup, human, people, &Reads::default())?;
    Ok(human.rule.can_pass_with(weights.map_or(people.len().into(), |weights| weights.iter().sum())))
}

impl Rule {
    pub(crate) fn can_pass_with(self, votes: Decimal) -> bool {
        if let Self::AtLeast(needed) = self { votes >= needed.into() } else { !votes.is_zero() }
    }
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
    excluded: Excluded<'a>,
    if_initiator: IfInitiator,
    seen: HashSet<&'a UserId>,
    panel: Panel,
}

impl<'i, 'a, 's> Search<'i, 'a, 's> {
    fn new(
        lookup: Lookup<'i, 'a>,
        step: &'s Step,
        exclude: &'a [People],
        if_initiator: IfInitiator,
    ) -> Result<Self, Refusal> {
        let mut excluded = lookup.excluded(exclude);
        excluded.failure.take().map_or(Ok(()), Err)?;
        Ok(Self { lookup, step, excluded, if_initiator, seen: HashSet::new(), panel: Panel::default() })
    }

    /// Gives the posts that nobody holds.
    fn add(&mut self, list: PeopleList, entries: &[People]) -> Result<Vec<Post<'a>>, Refusal> {
        let mut gaps = Vec::new();
        for (entry, rule) in entries.iter().enumerate() {
            let (mut people, mut also, mut qualified) = (Vec::new(), Vec::new(), Vec::new());
            let (reads, is_veto, earlier_gaps) = (Reads::default(), list == PeopleList::Veto, gaps.len());
            let needs_everyone = self.step.human().is_some_and(|it| it.rule.needs_everyone());
            let each_counts = is_veto || (needs_everyone && matches!(rule.base(), People::Role { .. }));
            for post in self.lookup.find_among(rule, &|user| self.may_sit(user), &reads)? {
                if let Post::Qualified(user) = post {
                    qualified.push(user.id.clone());
                }
                let seated = self.mind_initiator(post);
                if let Some(manager) = seated.filter(|seated| *seated != post).and_then(Post::holder) {
                    reads.note(INITIATORS_MANAGER.into(), manager.id.as_str().into());
                }
                match seated.map(|post| post.holder().ok_or(post)) {
                    Some(Err(gap)) => gaps.push(gap),
                    Some(Ok(user)) if self.is_barred(user) => {
                        self.panel.misses_someone |= self.has_acted_apart(user);
                        gaps.extend(is_veto.then_some(Post::Vacant));
                    }
                    Some(Ok(user)) if self.seen.insert(&user.id) => {
                        self.lookup.budget.spend(cost::PERSON)?;
                        require_within_limit(self.step, self.seen.len())?;
                        people.push(user.id.clone());
                    }
                    Some(Ok(user)) => also.extend(each_counts.then(|| user.id.clone())),
                    None => gaps.extend(is_veto.then_some(Post::Vacant)),
                }
            }
            if rule.condition().is_some() && self.seen.is_empty() {
                self.panel.misses_someone |= self.passes_someone_over(rule)?;
            }
            // A leaver half way up a chain is replaced by anyone, since their seat was not bound.
            let is_unmet = match rule {
                People::Qualified { keep: Keep::UpToFirst, .. } => gaps[earlier_gaps..].contains(&Post::Unmet),
                _ => gaps.len() > earlier_gaps && (is_veto || rule.condition().is_some()),
            };
            self.panel.people.extend_from_slice(&people);
            self.lookup.note_reading(rule, &reads);
            let record = Record::Found { list, entry, read: reads.into_fields(), people, also, qualified, is_unmet };
            self.lookup.budget.spend(record.reading().text().len() * cost::BYTE)?;
            self.panel.records.push(record);
        }
        Ok(gaps)
    }

    /// Whether someone meets an entry's condition whom the step leaves out, but would not be skipped for.
    fn passes_someone_over(&self, rule: &People) -> Result<bool, Refusal> {
        let gives_way =
            |user: &User| self.lookup.instance.is_own(&user.id) && self.if_initiator == IfInitiator::Manager;
        let is_passed_over = |user: &User| self.has_acted_apart(user) || gives_way(user);
        let posts = self.lookup.find_among(rule, &is_passed_over, &Reads::default())?;
        Ok(posts.iter().any(|post| matches!(post, Post::Qualified(_))))
    }

    fn may_sit(&self, user: &User) -> bool {
        !self.is_barred(user) && (!self.lookup.instance.is_own(&user.id) || self.if_initiator == IfInitiator::Allow)
    }

    fn is_barred(&self, user: &User) -> bool {
        self.excluded.contains(user) || self.has_acted_apart(user)
    }

    fn has_acted_apart(&self, user: &User) -> bool {
        self.lookup.instance.acted_apart(self.step, &user.id).is_some()
    }

    /// What `if_initiator` makes of a post.
    fn mind_initiator(&self, post: Post<'a>) -> Option<Post<'a>> {
        let is_own = |user: &&User| self.lookup.instance.is_own(&user.id);
        let Some(initiator) = post.holder().filter(is_own) else { return Some(post) };
        match self.if_initiator {
            IfInitiator::Allow => Some(post),
            IfInitiator::Exclude => None,
            IfInitiator::Manager => {
                // Whoever amends someone else's request may be that person's manager, or report to them.
                let is_the_other = |manager: &&User| is_own(manager) && manager.id != initiator.id;
                let manager = self.lookup.directory.managers(&initiator.id).find(|manager| !is_the_other(manager));
                Some(manager.map_or(Post::Vacant, |manager| Post::of(Some(manager))))
            }
        }
    }
}
