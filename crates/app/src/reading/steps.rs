//! Steps, their votes and their decision records.

use std::collections::HashMap;

use huiqian_api::{
    BranchView, DecisionRecord, GroupView, Person, RuleKind, SeatView, StepStatus, StepType, StepView, VoteWeights,
    Votes,
};
use huiqian_domain::{
    flow::{Rule, Step, StepIx, StepKind},
    instance::{Cause, Formula, Record, Tally, Task, Visit, VisitState},
};
use serde_json::{Value, json};

use super::Reading;

impl Reading<'_> {
    pub fn steps(&self) -> Vec<StepView> {
        self.flow.steps.iter().map(|step| self.step(step)).collect()
    }

    /// The first that found too few people or failed.
    pub fn halted_step(&self) -> Option<StepView> {
        let (place, _) = self.instance.visits.iter().find(|(_, visit)| status_of(visit).is_stuck())?;
        Some(self.step(&self.flow[*place]))
    }

    fn step(&self, step: &Step) -> StepView {
        let place = step.span.start;
        let (visit, rule) = (self.instance.visits.get(&place), step.human().map(|human| human.rule));
        let branches = step.branches().iter().enumerate().map(|(index, branch)| BranchView {
            id: branch.id.clone(),
            when: branch.when.as_ref().map(|when| when.source().into()),
            taken: visit.is_some_and(|visit| visit.branches.contains(&index)),
        });
        let groups: Vec<_> = self.instance.groups_of(place).collect();
        // One group that is short of people holds the whole step up.
        let telling = groups.iter().map(|(_, group)| *group).find(|group| group.is_short()).or(visit);
        let telling = visit.filter(|visit| visit.has_failed()).or(telling);
        StepView {
            id: step.id.to_string(),
            name: self.step_name(Some(place)).name,
            kind: StepType::of(&step.kind).into(),
            block: step.parent.map(|fork| self.flow[fork.block].id.to_string()),
            branch: step.parent.map(|fork| self.flow[fork.block].branches()[fork.branch].id.clone()),
            status: telling.map_or_else(|| self.unvisited(place), status_of).into(),
            rule: rule.map(rule_text),
            people: visit.map(|_| self.people_of(place)).unwrap_or_default(),
            votes: visit.and_then(|visit| self.votes(step, visit)),
            groups: groups.into_iter().map(|(group, visit)| self.group(group, visit)).collect(),
            branches: branches.collect(),
            decisions: visit.map(|visit| self.decisions(place, visit)).unwrap_or_default(),
            problem: telling.and_then(problem_of),
            refusal: visit
                .and_then(|visit| if let VisitState::Failed(it) = &visit.state { Some(it.clone()) } else { None }),
        }
    }

    fn group(&self, place: StepIx, visit: &Visit) -> GroupView {
        GroupView {
            key: self.shown_group(Some(place), visit.group.as_deref()),
            status: status_of(visit).into(),
            people: self.people_of(place),
            votes: self.votes(&self.flow[place], visit),
            decisions: self.decisions(place, visit),
        }
    }

    fn decisions(&self, place: StepIx, visit: &Visit) -> Vec<DecisionRecord> {
        visit.records.iter().filter_map(|record| self.record(place, visit.group.as_deref(), record)).collect()
    }

    fn unvisited(&self, step: StepIx) -> StepStatus {
        let is_passed_by = self.flow.forks_above(step).any(|fork| {
            let block = self.instance.visits.get(&fork.block);
            block.is_some_and(|block| !block.has_failed() && !block.branches.contains(&fork.branch))
        });
        if is_passed_by { StepStatus::NotTaken } else { StepStatus::NotReached }
    }

    fn people_of(&self, step: StepIx) -> Vec<Person> {
        let is_asked = |task: &&Task| !task.was_ended_as(Cause::Delegated) && !task.was_ended_as(Cause::Removed);
        let asked = self.instance.tasks_in(step).filter(is_asked).flat_map(|task| match &task.assignee {
            Some(assignee) => std::slice::from_ref(assignee),
            None => &task.candidates,
        });
        let copied = self.instance.copied.iter().filter(|copied| copied.step == step).flat_map(|copied| &copied.people);
        self.people(asked.chain(copied)).collect()
    }

    fn votes(&self, step: &Step, visit: &Visit) -> Option<Votes> {
        let human = step.human().filter(|_| !visit.seats.is_empty())?;
        let (tally, rule) = (Tally::of(self.instance, visit), human.rule);
        let is_withheld = human.weight.as_ref().is_some_and(|weight| {
            let is_others =
                visit.group.is_some() && self.shown_group(Some(step.span.start), visit.group.as_deref()).is_none();
            is_others || self.secrets.is_read_by(weight)
        });
        let weights = tally.weights.filter(|_| !is_withheld).map(|weights| {
            let [yes, no, undecided, needed] =
                [weights.yes, weights.no, weights.undecided, weights.needed(rule)].map(|it| it.normalize().to_string());
            VoteWeights { yes, no, undecided, needed }
        });
        let mut tasks: HashMap<_, Vec<_>> = HashMap::new();
        for task in self.instance.tasks_of(visit).filter(|task| task.counts()) {
            tasks.entry(task.seat).or_default().push(task.id.0);
        }
        let seats = visit.seats.iter().map(|seat| SeatView {
            vote: tally.seat(*seat).vote().into(),
            task_ids: tasks.remove(seat).unwrap_or_default(),
            veto: visit.terms_of(*seat).is_some_and(|terms| terms.has_veto),
        });
        let current = tally.current.filter(|_| rule == Rule::InOrder && !visit.has_ended());
        Some(Votes {
            yes: tally.yes,
            no: tally.no,
            undecided: tally.undecided,
            needed: if tally.weights.is_some() { 0 } else { tally.needed(rule) },
            weights,
            seats: seats.collect(),
            current_index: visit.seats.iter().position(|seat| Some(*seat) == current),
        })
    }

    /// Nothing for a group whose rows are hidden.
    pub(super) fn record(&self, place: StepIx, group: Option<&str>, record: &Record) -> Option<DecisionRecord> {
        let step = &self.flow[place];
        let group = if place.is_group() { Some(self.shown_group(Some(place), group)?) } else { None };
        let people =
            if let Record::Found { list, entry, .. } = record { list.of(step).get(*entry).cloned() } else { None };
        let ((kind, subject), rule, withheld, read, result) = match record {
            Record::Evaluated { formula, read, result } => {
                let rule = formula.of(step)?;
                let result = serde_json::from_str(result).unwrap_or_default();
                (
                    subject_of(*formula, step),
                    rule.source().into(),
                    self.secrets.is_read_by(rule),
                    self.shown_reads(Some(rule), read),
                    result,
                )
            }
            Record::Found { list, entry, read, people, .. } => {
                let rule = list.of(step).get(*entry)?;
                (
                    (RuleKind::People, None),
                    rule.to_string(),
                    self.secrets.is_named_by(rule),
                    self.shown_reads(rule.condition(), read),
                    json!(people),
                )
            }
        };
        let (read, result) = if withheld { (Default::default(), Value::Null) } else { (read, result) };
        Some(DecisionRecord {
            step: step.id.to_string(),
            group,
            kind: kind.into(),
            subject,
            rule,
            read,
            result,
            withheld,
            people,
        })
    }
}

fn subject_of(formula: Formula, step: &Step) -> (RuleKind, Option<String>) {
    match (formula, &step.kind) {
        (Formula::When { branch }, _) => (RuleKind::When, Some(step.branches()[branch].id.clone())),
        (Formula::Set { entry }, StepKind::Compute(set)) => (RuleKind::Set, Some(set[entry].0.clone())),
        (Formula::Weight, _) => (RuleKind::Weight, None),
        (Formula::Due, _) => (RuleKind::Due, None),
        (Formula::SkipWhen | Formula::Set { .. }, _) => (RuleKind::SkipWhen, None),
    }
}

fn rule_text(rule: Rule) -> String {
    match rule {
        Rule::All => "all".into(),
        Rule::Any => "any".into(),
        Rule::InOrder => "in_order".into(),
        Rule::Pool => "pool".into(),
        Rule::AtLeast(count) => format!("at_least {count}"),
        Rule::Percent(percent) => format!("percent {percent}"),
    }
}

fn status_of(visit: &Visit) -> StepStatus {
    match visit.state {
        VisitState::Running => StepStatus::Running,
        VisitState::Short(_) => StepStatus::Short,
        VisitState::Failed(_) | VisitState::ServiceFailed => StepStatus::Failed,
        VisitState::Ended(outcome) => outcome.into(),
    }
}

fn problem_of(visit: &Visit) -> Option<String> {
    match &visit.state {
        VisitState::Short(_) => Some("It found too few people. An admin must name more.".into()),
        VisitState::Failed(refusal) => Some(refusal.message.clone()),
        VisitState::ServiceFailed => Some("The service reported a failure.".into()),
        VisitState::Running | VisitState::Ended(_) => None,
    }
}
