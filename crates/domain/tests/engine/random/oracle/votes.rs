//! Whether one pass through a step that asks people, or through one of its groups, had the yeses that it needs.

use std::collections::{BTreeSet, HashSet};

use huiqian_domain::{
    flow::{Flow, Human, IfEmpty, OnReject, People, Rule, StepKind},
    ids::UserId,
    instance::StepOutcome,
};
use rust_decimal::Decimal;

use super::{
    Fault, Moment,
    formulas::changed,
    ledger::Ledger,
    people::{self, Named},
    records::{Answer, Pass, Say},
    require,
};

pub struct Count<'a> {
    ledger: &'a Ledger,
    flow: &'a Flow,
    place: usize,
    pass: &'a Pass,
    human: &'a Human,
}

impl<'a> Count<'a> {
    pub fn of(ledger: &'a Ledger, flow: &'a Flow, place: usize) -> Self {
        let pass = &ledger.passes[place];
        Self { ledger, flow, place, pass, human: flow[pass.step].human().unwrap() }
    }

    /// With its people as the directory had them at `when`.
    pub fn check(&self, when: &Moment) -> Result<(), Fault> {
        let Self { pass, human, .. } = *self;
        let search = self.ledger.search(self.flow, self.place, when);
        let named = search.named();
        if pass.outcome() == Some(StepOutcome::NobodyFound) {
            let may_skip = human.if_empty == IfEmpty::Skip && named.people.is_empty();
            let misses_someone = (people::everyone_counts(human.rule) && named.is_missing)
                || named.lacks_manager
                || named.lacks_veto
                || named.has_someone_kept_out;
            return require(may_skip && !misses_someone, "a step that names someone was skipped as empty", String::new);
        }
        if pass.outcome() == Some(StepOutcome::Dissented) {
            return self.check_dissent();
        }
        // Weights are given when the step begins, and approvals that a return kept have those that they had.
        let as_it_began = self.ledger.search(self.flow, self.place, &pass.began);
        let lacks_votes = pass.kept_from.is_none() && as_it_began.lacks_votes(&named);
        let is_staffed = !(named.lacks_veto || search.has_a_gap(&named) || lacks_votes) || !pass.appointed.is_empty();
        require(is_staffed, "a missing person was dropped, and the rest approved", String::new)?;
        self.check_seats(&named)?;
        self.check_yeses(&named)
    }

    pub fn check_dissent(&self) -> Result<(), Fault> {
        let may_go_on = self.human.on_reject == OnReject::Continue && self.standing().any(|answer| !answer.is_yes);
        require(may_go_on, "the flow went on past a failed step", String::new)
    }

    fn check_seats(&self, named: &Named) -> Result<(), Fault> {
        let mut unseated: BTreeSet<&UserId> = named.people.keys().chain(&self.pass.appointed).collect();
        // A seat that was removed stays so in a pass that keeps the approvals.
        let lineage = std::iter::successors(Some(self.place), |at| self.ledger.passes[*at].kept_from);
        let says = lineage.flat_map(|at| self.says_in(at));
        for (_, say) in says.filter(|(_, say)| say.pass == self.place || say.is_removed) {
            let lost_its_veto = say.is_removed && self.has_veto(named, say);
            require(!lost_its_veto, "a step passed without a veto's yes", || format!("{:?}", say.owner))?;
            unseated.retain(|person| Some(*person) != say.owner.as_ref());
        }
        for resumed in &self.pass.resumed {
            unseated.retain(|person| people::is_active(&resumed.directory, person));
        }
        let is_pool = self.human.rule == Rule::Pool;
        require(is_pool || unseated.is_empty(), "someone named had no seat", || format!("{unseated:?}"))
    }

    fn check_yeses(&self, named: &Named) -> Result<(), Fault> {
        let seats: Vec<_> = self.says().map(|(_, say)| say).filter(|say| !say.is_signer).collect();
        let total: usize = seats.iter().map(|seat| seat.weight).sum();
        let needed = match self.human.rule {
            Rule::All | Rule::InOrder | Rule::Pool => total,
            Rule::Any => 1,
            Rule::AtLeast(needed) => needed,
            Rule::Percent(share) => (share * Decimal::from(total) / Decimal::from(100)).ceil().try_into().unwrap(),
        };
        let (mut yeses, mut voters) = (0, HashSet::new());
        let mut shortfall = Fault { kind: "too few said yes", detail: format!("{needed} needed") };
        for seat in seats {
            let owed = self.says().filter(|(_, say)| say.seat == seat.seat);
            match owed.map(|(say, _)| self.yes(named, say)).collect::<Result<Option<Vec<_>>, _>>() {
                Ok(Some(answers)) => {
                    for voter in answers.iter().filter_map(|answer| answer.by.as_ref()).collect::<BTreeSet<_>>() {
                        require(voters.insert(voter), "one person decided two seats", || voter.to_string())?;
                    }
                    yeses += seat.weight;
                }
                Ok(None) => {
                    let owner = || format!("{:?}", seat.owner);
                    require(!self.has_veto(named, seat), "a step passed without a veto's yes", owner)?;
                }
                Err(fault) if self.has_veto(named, seat) => return Err(fault),
                Err(fault) => shortfall = fault,
            }
        }
        let has_a_no = self.standing().any(|answer| !answer.is_yes);
        require(self.human.rule.counts_votes() || !has_a_no, "a step passed over a standing no", String::new)?;
        if yeses < needed.max(1) { Err(shortfall) } else { Ok(()) }
    }

    fn has_veto(&self, named: &Named, say: &Say) -> bool {
        let was_given_one = |owner| named.lacks_veto && self.pass.appointed.contains(owner);
        say.owner.as_ref().is_some_and(|owner| named.vetoes.contains(owner) || was_given_one(owner))
    }

    fn says_in(&self, pass: usize) -> impl Iterator<Item = (usize, &Say)> {
        self.ledger.says.iter().enumerate().filter(move |(_, say)| say.pass == pass)
    }

    fn says(&self) -> impl Iterator<Item = (usize, &Say)> {
        self.says_in(self.place).filter(|(_, say)| !say.is_removed)
    }

    fn answers(&self, say: usize) -> impl Iterator<Item = &Answer> {
        self.ledger.jobs.values().filter(move |job| job.say == say).filter_map(|job| job.answer.as_ref())
    }

    fn standing(&self) -> impl Iterator<Item = &Answer> {
        self.says().flat_map(|(say, _)| self.answers(say))
    }

    fn is_approval(&self) -> bool {
        matches!(self.flow[self.pass.step].kind, StepKind::Approve(_))
    }

    /// The standing yes to something owed, if there is one, and a fault if it is worthless.
    fn yes(&self, named: &Named, say: usize) -> Result<Option<&Answer>, Fault> {
        let Some(answer) = self.answers(say).min_by_key(|answer| answer.is_yes).filter(|answer| answer.is_yes) else {
            return Ok(None);
        };
        let on_task = |detail| format!("task {}: {detail}", answer.given_on);
        answer.entitled.clone().map_err(|fault| Fault { detail: on_task(fault.detail), ..fault })?;
        let changed = changed(self.flow, &answer.sight, &answer.form, &self.ledger.form);
        let is_current = !self.is_approval() || changed.is_empty();
        require(is_current, "a yes was on other values", || on_task(format!("{changed:?}")))?;
        let qualifies = self.qualifies(named, &self.ledger.says[say], answer);
        require(qualifies, "a yes was past its giver's limit", || on_task(format!("{:?}", answer.by)))?;
        Ok(Some(answer))
    }

    /// By "Signing limits": when they said yes, and on the values that the request has come to have.
    fn qualifies(&self, named: &Named, say: &Say, answer: &Answer) -> bool {
        let Some(person) = answer.by.as_ref().filter(|_| !say.is_signer && !answer.is_by_admin) else { return true };
        let meets = |condition: &str| {
            let on = |form, when: &Moment| self.pass.scope(form, when).qualifies(condition, &when.directory, person);
            let on_final = |when| on(&self.ledger.form, when);
            let then = on(&answer.form, &answer.when) || answer.reused.iter().any(on_final);
            let since = answer.reused.iter().chain(&self.pass.edited);
            then && (!self.is_approval() || since.chain([&answer.when]).any(on_final))
        };
        if self.human.rule == Rule::Pool && say.added_by.is_none() {
            let conditions: Vec<_> = self.human.by.iter().filter_map(People::condition).collect();
            let needs_none = |when| {
                let named = self.ledger.search(self.flow, self.place, when).named();
                named.has_reserves || named.unbound.contains(person)
            };
            let since_it_began = self.ledger.moments.iter().filter(|(begun, _)| *begun > self.place);
            return conditions.is_empty()
                || conditions.iter().any(|condition| meets(condition.source()))
                || since_it_began.map(|(_, when)| when).chain([&self.pass.began]).any(needs_none);
        }
        let Some(owner) = &say.bound_as else { return true };
        let in_place_of = named.unmet.iter().filter(|_| self.pass.appointed.contains(owner) && !named.has_reserves);
        named.conditions.get(owner).into_iter().flatten().chain(in_place_of).all(|condition| meets(condition))
    }
}
