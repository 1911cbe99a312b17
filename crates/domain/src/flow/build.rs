//! From a flow file to the model that the engine runs.
//!
//! This runs whenever a program reads a published flow from the database, for as long as that flow is stored. So it
//! judges nothing, and fails only where there is no model to give: a check added here would lock out flows that were
//! published before it. Checks belong in `lint`.

use indexmap::IndexSet;

use super::{
    Branch, Flow, Fork, Human, IfEmpty, IfInitiator, IfRepeated, OnReject, People, Rule, Service, Step, StepIx,
    StepKind, TakeBackRule, WithdrawRule,
    file::{self, Ending, Head, Source},
    types::Types,
};
use crate::{
    document::{At, Place, Problem},
    expression::{Compiled, Expression, Type},
    form::{Field, FieldType, Form},
};

struct Builder {
    types: Types,
    variables: Form,
    read_variables: IndexSet<String>,
    /// A block's place is reserved until the steps inside it are built.
    steps: Vec<Option<Step>>,
}

pub(super) fn flow(file: file::File) -> Result<Flow, Problem> {
    let form = file.declared_form()?;
    let mut builder = Builder {
        types: Types::of_stored(&form),
        variables: Form::default(),
        read_variables: IndexSet::new(),
        steps: Vec::new(),
    };
    let starters = builder.people(file.starters.map(value).unwrap_or_default());
    let root = builder.sequence(file.steps.value, None)?;
    let Builder { mut variables, read_variables, steps, .. } = builder;
    for name in read_variables {
        variables.fields.entry(name).or_insert(Field::new(FieldType::Any));
    }
    Ok(Flow {
        key: file.flow,
        name: file.name.filter(|name| !name.is_empty()),
        starters,
        calendar: file.calendar,
        withdraw: file.withdraw.unwrap_or(WithdrawRule::Always),
        take_back: file.take_back.unwrap_or(TakeBackRule::Cascade),
        form,
        summary: names(&file.summary),
        summary_in_messages: file.summary_in_messages.is_some_and(value),
        variables,
        steps: steps.into_iter().flatten().collect(),
        root,
    })
}

impl Builder {
    fn sequence(&mut self, steps: Vec<file::Step>, parent: Option<Fork>) -> Result<Vec<StepIx>, Problem> {
        steps.into_iter().map(|step| self.step(step, parent)).collect()
    }

    fn step(&mut self, step: file::Step, parent: Option<Fork>) -> Result<StepIx, Problem> {
        let Head { id: At { place, value: id }, name, skip_when } = step.head();
        let index = self.next_index(place)?;
        self.steps.push(None);
        let skip_when = self.condition(skip_when)?;
        let hidden = names(step.hidden());
        let kind = self.kind(step, index)?;
        let span = index..self.next_index(place)?;
        self.steps[usize::from(index.0)] = Some(Step { id, name, parent, span, skip_when, hidden, kind });
        Ok(index)
    }

    fn next_index(&self, place: Place) -> Result<StepIx, Problem> {
        self.steps.len().try_into().map(StepIx).map_err(|_| place.problem("more steps than can be numbered"))
    }

    fn kind(&mut self, step: file::Step, index: StepIx) -> Result<StepKind, Problem> {
        Ok(match step {
            file::Step::Approve(step) => StepKind::Approve(self.human(*step, IfInitiator::Exclude)),
            file::Step::Work(step) => StepKind::Work(self.human(*step, IfInitiator::Allow)),
            file::Step::Cc(step) => StepKind::Cc(self.people(step.to.value)),
            file::Step::Service(step) => StepKind::Service(self.service(step)?),
            file::Step::Compute(step) => StepKind::Compute(self.compute(step)?),
            file::Step::Choose(step) => {
                let id = At { value: "otherwise".into(), ..step.id };
                let mut branches = step.branches.value;
                branches.push(file::Branch { id, when: None, steps: step.otherwise });
                StepKind::Choose(self.branches(branches, index)?)
            }
            file::Step::Parallel(step) => StepKind::Parallel(self.branches(step.branches.value, index)?),
            file::Step::Finish(step) => StepKind::Finish { approved: step.r#as == Ending::Approved },
        })
    }

    fn human(&mut self, step: file::Human, if_initiator: IfInitiator) -> Human {
        let if_empty = step.if_empty.map_or(IfEmpty::Suspend, value);
        if let IfEmpty::Use(reserves) = &if_empty {
            self.note_variables(reserves);
        }
        Human {
            by: self.people(step.by.value),
            exclude: self.people(step.exclude.unwrap_or_default()),
            rule: step.rule.map_or(Rule::All, value),
            reserve: step.reserve.map(value),
            on_reject: step.on_reject.map_or(OnReject::Finish, value),
            if_initiator: step.if_initiator.map_or(if_initiator, value),
            if_empty,
            if_repeated: step.if_repeated.map_or(IfRepeated::Ask, value),
            editable: names(&step.editable),
            requires: names(&step.requires),
            due: step.due,
            remind: step.remind,
            on_timeout: step.on_timeout.map(value),
            repeatable: step.repeatable.is_some_and(value),
        }
    }

    fn people(&mut self, written: Vec<At<People>>) -> Vec<People> {
        let people: Vec<_> = written.into_iter().map(value).collect();
        self.note_variables(&people);
        people
    }

    fn note_variables(&mut self, people: &[People]) {
        for entry in people {
            if let People::Variable(name) = entry {
                self.read_variables.insert(name.clone());
            }
        }
    }

    fn service(&mut self, step: file::Service) -> Result<Service, Problem> {
        let sets = Form::declare(step.sets.as_ref(), false)?;
        for (name, field) in &sets.fields {
            self.set(name, &Type::of(field), Field { required: false, ..field.clone() }, step.id.place)?;
        }
        Ok(Service { service_type: step.r#type.value, sets, repeatable: step.repeatable.unwrap_or(false) })
    }

    fn compute(&mut self, step: file::Compute) -> Result<Vec<(String, Expression)>, Problem> {
        let mut sets = Vec::new();
        for (name, source) in step.set {
            let Compiled { expression, ty, .. } = self.expression(&source)?;
            self.set(&name, &ty, ty.field(), source.place)?;
            sets.push((name, expression));
        }
        Ok(sets)
    }

    fn set(&mut self, name: &str, ty: &Type, field: Field, place: Place) -> Result<(), Problem> {
        let widened = self.types.set(name, ty, place)?;
        let agreed = self.variables.fields.get(name).is_none_or(|earlier| *earlier == field);
        self.variables.fields.insert(name.to_owned(), if agreed { field } else { widened.field() });
        Ok(())
    }

    fn branches(&mut self, written: Vec<file::Branch>, block: StepIx) -> Result<Vec<Branch>, Problem> {
        let mut branches = Vec::new();
        for file::Branch { id, when, steps } in written {
            let when = self.condition(when)?;
            let steps = self.sequence(steps, Some(Fork { block, branch: branches.len() }))?;
            branches.push(Branch { id: id.to_string(), when, steps });
        }
        Ok(branches)
    }

    fn condition(&mut self, source: Option<At<Source>>) -> Result<Option<Expression>, Problem> {
        source.map(|source| Ok(self.expression(&source)?.expression)).transpose()
    }

    fn expression(&mut self, source: &At<Source>) -> Result<Compiled, Problem> {
        let compiled = self.types.compile(source)?;
        self.read_variables.extend(compiled.expression.variables().map(str::to_owned));
        Ok(compiled)
    }
}

fn value<T>(written: At<T>) -> T {
    written.value
}

fn names(written: &file::Names) -> Vec<String> {
    written.iter().flatten().map(|name| name.value.clone()).collect()
}
