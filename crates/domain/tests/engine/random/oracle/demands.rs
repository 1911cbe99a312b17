//! Walks the flow on the form as it now is, and asks of each step that it demands whether that step was satisfied.

use std::collections::BTreeSet;

use huiqian_domain::{
    expression::Expression,
    flow::{Branch, Flow, People, Per, StepIx, StepKind},
    instance::StepOutcome,
};

use super::{
    Fault, Sight,
    formulas::{self, Variable, differing},
    ledger::{Ledger, is_irreversible},
    records::Pass,
    require,
    votes::Count,
};

pub fn check_all(ledger: &Ledger, flow: &Flow) -> Result<(), Fault> {
    Audit { ledger, flow }.sequence(&flow.root).map(drop)
}

pub fn check_upstream(ledger: &Ledger, flow: &Flow, step: StepIx) -> Result<(), Fault> {
    for fork in flow.forks_above(step).map(Some).chain([None]) {
        let before: Vec<_> =
            flow.sequence(fork).iter().copied().filter(|at| flow[*at].span.end <= step.whole()).collect();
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
        require(self.ledger.path.contains_key(&at), "a step that the form demands never ran", String::new)?;
        let place = self.ledger.path[&at];
        let pass = &self.ledger.passes[place];
        if let Some(then) = pass.acted_on.as_ref().filter(|_| is_irreversible(self.flow, at) && !pass.is_waived) {
            let changed = differing(self.flow, &Sight::default().within(pass.group.as_ref()), then, &self.ledger.form);
            require(changed.is_empty(), "a value changed after an irreversible step", || format!("{changed:?}"))?;
        }
        if pass.is_waived {
            return Ok(Then::GoOn);
        }
        if let Some(per) = self.flow[at].per().filter(|_| !at.is_group()) {
            return self.groups(pass, per).map(|()| Then::GoOn);
        }
        self.pass(place)
    }

    fn groups(&self, whole: &Pass, per: &Per) -> Result<(), Fault> {
        let entered = self.ledger.path.iter().filter(|(at, _)| at.is_group() && at.whole() == whole.step);
        let entered: Vec<_> = entered.map(|(_, place)| (*place, &self.ledger.passes[*place])).collect();
        if whole.outcome() == Some(StepOutcome::Dissented) {
            let has_failed =
                entered.iter().any(|(place, _)| Count::of(self.ledger, self.flow, *place).check_dissent().is_ok());
            return require(has_failed, "the flow went on past a failed step", String::new);
        }
        let keys: BTreeSet<_> = formulas::rows(&self.ledger.form)
            .iter()
            .map(|row| &row[&per.column])
            .filter_map(|key| key.as_str())
            .collect();
        for key in keys {
            let group = entered.iter().find(|(_, pass)| pass.group.as_ref().is_some_and(|group| group.key == key));
            let (_, pass) =
                group.ok_or_else(|| Fault { kind: "a group of rows was never asked about", detail: key.into() })?;
            self.step(pass.step).map_err(|fault| Fault { detail: format!("{key}: {}", fault.detail), ..fault })?;
        }
        let all_were_skipped = entered.iter().all(|(_, pass)| pass.outcome() == Some(StepOutcome::Skipped));
        require(!(whole.is_targeted && all_were_skipped), "a step that the form demands was skipped", String::new)
    }

    fn pass(&self, place: usize) -> Result<Then, Fault> {
        let pass = &self.ledger.passes[place];
        let step = &self.flow[pass.step];
        if let Some(condition) = step.skip_when.as_ref().filter(|_| !pass.is_targeted)
            && self.holds(pass, condition)?
        {
            return Ok(Then::GoOn);
        }
        let was_skipped = pass.outcome() == Some(StepOutcome::Skipped);
        require(!was_skipped, "a step that the form demands was skipped", String::new)?;
        match &step.kind {
            StepKind::Work(_) if pass.is_finished_work => {}
            StepKind::Approve(human) | StepKind::Work(human) => {
                for name in human.by.iter().flat_map(People::variables) {
                    self.check_is_current(pass, name)?;
                }
                let count = Count::of(self.ledger, self.flow, place);
                // An edit may name the same people in other words, by the directory of its own day.
                let as_of_edit = |fault| pass.edited.iter().find_map(|when| count.check(when).ok()).ok_or(fault);
                count.check(&pass.began).or_else(as_of_edit)?;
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

    /// On the form as it is now, and by the lookup table as it was when the step began.
    fn holds(&self, pass: &Pass, condition: &Expression) -> Result<bool, Fault> {
        let source = condition.source();
        if let Some(name) = source.split(' ').find_map(|word| word.strip_prefix("variables.")) {
            self.check_is_current(pass, name)?;
        }
        let result = pass.scope(&self.ledger.form, &pass.began).test(source);
        result.ok_or_else(|| Fault { kind: "a condition has no answer on this form", detail: source.into() })
    }

    fn check_is_current(&self, pass: &Pass, variable: &str) -> Result<(), Fault> {
        let Some(Variable::FromService { sent, .. }) = pass.variables.get(variable) else { return Ok(()) };
        let changed = differing(self.flow, &Sight::default(), sent, &self.ledger.form);
        require(changed.is_empty(), "a rule read what a service said of other values", || format!("{changed:?}"))
    }
}
