//! Walks the flow on the form as it now is, and asks of each step that it demands whether that step was satisfied.

use std::collections::{BTreeSet, HashSet};

use huiqian_domain::{
    expression::Expression,
    flow::{Branch, Flow, Human, IfEmpty, OnReject, People, Rule, StepIx, StepKind, Subject},
    ids::UserId,
    instance::StepOutcome,
};
use rust_decimal::Decimal;

use super::{
    Fault, Moment,
    formulas::{Variable, changed},
    ledger::{Ledger, is_irreversible},
    people,
    records::{Answer, Pass, Say},
    require,
};

pub fn check_all(ledger: &Ledger, flow: &Flow) -> Result<(), Fault> {
    Audit { ledger, flow }.sequence(&flow.root).map(drop)
}

pub fn check_upstream(ledger: &Ledger, flow: &Flow, step: StepIx) -> Result<(), Fault> {
    for fork in flow.forks_above(step).map(Some).chain([None]) {
        let before: Vec<_> = flow.sequence(fork).iter().copied().filter(|at| flow[*at].span.end <= step).collect();
        Audit { ledger, flow }.sequence(&before)?;
    }
    Ok(())
}

#[derive(PartialEq)]
enum Then {
    GoOn,
    Finish,
}

struct Audit<'a> {
    ledger: &'a Ledger,
    flow: &'a Flow,
}

impl Audit<'_> {
    fn sequence(&self, steps: &[StepIx]) -> Result<Then, Fault> {
        for &step in steps {
            let then = self
                .step(step)
                .map_err(|fault| Fault { detail: format!("{}: {}", self.flow[step].id, fault.detail), ..fault })?;
            if then == Then::Finish {
                return Ok(then);
            }
        }
        Ok(Then::GoOn)
    }

    fn step(&self, at: StepIx) -> Result<Then, Fault> {
        let step = &self.flow[at];
        require(self.ledger.path.contains_key(&at), "a step that the form demands never ran", String::new)?;
        let place = self.ledger.path[&at];
        let pass = &self.ledger.passes[place];
        if let Some(then) = pass.acted_on.as_ref().filter(|_| is_irreversible(self.flow, at) && !pass.is_waived) {
            let changed = changed(self.flow, then, &self.ledger.form);
            require(changed.is_empty(), "a value changed after an irreversible step", || format!("{changed:?}"))?;
        }
        if pass.is_waived {
            return Ok(Then::GoOn);
        }
        if let Some(condition) = step.skip_when.as_ref().filter(|_| !pass.is_targeted)
            && self.holds(pass, condition)?
        {
            return Ok(Then::GoOn);
        }
        let was_skipped = pass.outcome() == Some(StepOutcome::Skipped);
        require(!was_skipped, "a step that the form demands was skipped", String::new)?;
        match &step.kind {
            StepKind::Approve(human) | StepKind::Work(human) => {
                // An edit may name the same people in other words, by the directory of its own day.
                let as_of_edit = |fault| pass.edited.as_ref().map_or(Err(fault), |when| self.human(place, human, when));
                self.human(place, human, &pass.began).or_else(as_of_edit)?;
            }
            StepKind::Service(_) | StepKind::Compute(_) | StepKind::Cc(_) => {
                require(pass.outcome() == Some(StepOutcome::Passed), "a step was left unfinished", String::new)?;
            }
            StepKind::Choose(branches) => {
                let mut chosen = pass.forced_branches.last().copied();
                for (index, branch) in branches.iter().enumerate() {
                    if chosen.is_none() && self.runs(pass, branch)? {
                        chosen = Some(index);
                    }
                }
                return self.sequence(&branches[chosen.unwrap()].steps);
            }
            StepKind::Parallel(branches) => {
                for (index, branch) in branches.iter().enumerate() {
                    if pass.forced_branches.contains(&index) || self.runs(pass, branch)? {
                        self.sequence(&branch.steps)?;
                    }
                }
            }
            StepKind::Finish { approved } => {
                require(*approved, "the form leads to a rejection", String::new)?;
                return Ok(Then::Finish);
            }
        }
        Ok(Then::GoOn)
    }

    fn runs(&self, pass: &Pass, branch: &Branch) -> Result<bool, Fault> {
        branch.when.as_ref().map_or(Ok(true), |condition| self.holds(pass, condition))
    }

    fn holds(&self, pass: &Pass, condition: &Expression) -> Result<bool, Fault> {
        let source = condition.source();
        if let Some(name) = source.split(' ').find_map(|word| word.strip_prefix("variables.")) {
            self.check_is_current(pass, name)?;
        }
        let result = pass.scope(&self.ledger.form).test(source);
        result.ok_or_else(|| Fault { kind: "a condition has no answer on this form", detail: source.into() })
    }

    fn check_is_current(&self, pass: &Pass, variable: &str) -> Result<(), Fault> {
        let Some(Variable::FromService { sent, .. }) = pass.variables.get(variable) else { return Ok(()) };
        let changed = changed(self.flow, sent, &self.ledger.form);
        require(changed.is_empty(), "a rule read what a service said of other values", || format!("{changed:?}"))
    }

    fn human(&self, place: usize, human: &Human, when: &Moment) -> Result<(), Fault> {
        let pass = &self.ledger.passes[place];
        for entry in &human.by {
            if let People::Named(Subject::Variable(name)) = entry {
                self.check_is_current(pass, name)?;
            }
        }
        let named = self.ledger.search(self.flow, place, when).named();
        let needs_everyone = matches!(human.rule, Rule::All | Rule::InOrder);
        if pass.outcome() == Some(StepOutcome::NobodyFound) {
            let may_skip = human.if_empty == IfEmpty::Skip && named.people.is_empty();
            let misses_someone = needs_everyone && named.is_missing;
            return require(may_skip && !misses_someone, "a step that names someone was skipped as empty", String::new);
        }
        let says: Vec<_> = self.says_in(place).filter(|(_, say)| !say.is_removed).collect();
        let has_a_no = says.iter().any(|(say, _)| self.answers(*say).any(|answer| !answer.is_yes));
        if pass.outcome() == Some(StepOutcome::Dissented) {
            let may_go_on = human.on_reject == OnReject::Continue && has_a_no;
            return require(may_go_on, "the flow went on past a failed step", String::new);
        }

        let is_staffed = !named.are_too_few(human.rule) || !pass.appointed.is_empty();
        require(is_staffed, "a missing person was dropped, and the rest approved", String::new)?;
        let mut unseated: BTreeSet<&UserId> = named.people.keys().chain(&pass.appointed).collect();
        // A seat that was removed stays so in a pass that keeps the approvals.
        let lineage = std::iter::successors(Some(place), |at| self.ledger.passes[*at].kept_from);
        for (_, say) in lineage.flat_map(|at| self.says_in(at)).filter(|(_, say)| say.pass == place || say.is_removed) {
            unseated.retain(|person| Some(*person) != say.owner.as_ref());
        }
        for resumed in &pass.resumed {
            unseated.retain(|person| people::is_active(&resumed.directory, person));
        }
        let is_pool = human.rule == Rule::Pool;
        require(is_pool || unseated.is_empty(), "someone named had no seat", || format!("{unseated:?}"))?;

        let seats: Vec<_> = says.iter().filter(|(_, say)| !say.is_signer).map(|(_, say)| say.seat).collect();
        let needed = match human.rule {
            Rule::All | Rule::InOrder | Rule::Pool => seats.len(),
            Rule::Any => 1,
            Rule::AtLeast(needed) => needed,
            Rule::Percent(share) => {
                (share * Decimal::from(seats.len()) / Decimal::from(100)).ceil().try_into().unwrap()
            }
        };
        let is_approval = matches!(self.flow[pass.step].kind, StepKind::Approve(_));
        let (mut yeses, mut voters) = (0, HashSet::new());
        let mut shortfall = Fault { kind: "too few said yes", detail: format!("{needed} needed") };
        for seat in seats {
            let owed = says.iter().filter(|(_, say)| say.seat == seat);
            match owed.map(|(say, _)| self.yes(*say, is_approval)).collect::<Result<Option<Vec<_>>, _>>() {
                Ok(Some(answers)) => {
                    for voter in answers.iter().filter_map(|answer| answer.by.as_ref()).collect::<BTreeSet<_>>() {
                        require(voters.insert(voter), "one person decided two seats", || voter.to_string())?;
                    }
                    yeses += 1;
                }
                Ok(None) => {}
                Err(fault) => shortfall = fault,
            }
        }
        let fails_at_first_no = matches!(human.rule, Rule::All | Rule::Any | Rule::InOrder | Rule::Pool);
        require(!(fails_at_first_no && has_a_no), "a step passed over a standing no", String::new)?;
        if yeses < needed.max(1) { Err(shortfall) } else { Ok(()) }
    }

    fn says_in(&self, pass: usize) -> impl Iterator<Item = (usize, &Say)> {
        self.ledger.says.iter().enumerate().filter(move |(_, say)| say.pass == pass)
    }

    fn answers(&self, say: usize) -> impl Iterator<Item = &Answer> {
        self.ledger.jobs.values().filter(move |job| job.say == say).filter_map(|job| job.answer.as_ref())
    }

    /// The standing yes to something owed, if there is one, and a fault if it is worthless.
    fn yes(&self, say: usize, is_approval: bool) -> Result<Option<&Answer>, Fault> {
        let Some(answer) = self.answers(say).min_by_key(|answer| answer.is_yes).filter(|answer| answer.is_yes) else {
            return Ok(None);
        };
        let on_task = |detail| format!("task {}: {detail}", answer.given_on);
        answer.entitled.clone().map_err(|fault| Fault { detail: on_task(fault.detail), ..fault })?;
        let changed = changed(self.flow, &answer.seen, &self.ledger.form);
        require(!is_approval || changed.is_empty(), "a yes was on other values", || on_task(format!("{changed:?}")))?;
        Ok(Some(answer))
    }
}
