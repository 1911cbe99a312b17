//! Walks a checked expression, and hands each operation to ZEN once its operands are known to be sound.

use std::{
    collections::{BTreeMap, btree_map::Entry},
    mem::discriminant,
    sync::Arc,
};

use jiff::tz::TimeZone;
use rust_decimal::Decimal;
use serde_json::Value;
use zen_expression::{Variable, functions::ClosureFunction};

use super::{
    Cell, Expression, Failure, Name, Operation, Term, UNFIT, dates,
    pattern::{Pattern, Searcher},
};
use crate::{
    budget::{Budget, Spent, cost},
    form, limits,
};

type Outcome = Result<Variable, Failure>;

struct Run<'a> {
    expression: &'a Expression,
    budget: &'a Budget,
    /// Gives what [`from_json`] does.
    value_of: &'a dyn Fn(&Name) -> Option<Variable>,
    /// The names that have been read so far.
    values: Vec<Option<Variable>>,
    items: Vec<Variable>,
    searchers: BTreeMap<Arc<str>, Searcher>,
}

pub(super) fn run(
    expression: &Expression,
    budget: &Budget,
    value_of: &dyn Fn(&Name) -> Option<Variable>,
) -> Result<Value, Failure> {
    let values = vec![None; expression.reads.len()];
    let mut run = Run { expression, budget, value_of, values, items: Vec::new(), searchers: BTreeMap::new() };
    let result = run.present(&expression.term)?;
    // The result may be stored, so its size has a tighter bound than the work before it.
    weigh(&result, 1, &Budget::of(limits::FORM_BYTES / 2)).map_err(|_| Failure::TooBig)?;
    to_json(&result, 1)
}

impl Run<'_> {
    fn value(&mut self, term: &Term) -> Outcome {
        self.budget.spend(cost::TERM)?;
        let value = match term {
            Term::Literal(value) => return from_json(value).ok_or(Failure::Null),
            Term::Read { name, .. } => self.read(*name)?,
            Term::Cell { table, place, path } => self.cell(*table, place, path)?,
            Term::Item { depth, .. } => self.items[*depth].clone(),
            Term::Member { of, key, path } => member(&self.value(of)?, &self.present(key)?, path)?,
            Term::List(items) => {
                Variable::from_array(items.iter().map(|item| self.value(item)).collect::<Result<_, _>>()?)
            }
            Term::Object(entries) => {
                let entries = entries.iter().map(|(key, term)| Ok((key.as_str(), self.value(term)?)));
                object(entries.collect::<Result<Vec<_>, Failure>>()?)
            }
            Term::Date { of, zone } => {
                let value = self.value(of)?;
                self.dates(value, zone.as_ref())?
            }
            Term::If(terms) => {
                let [condition, yes, no] = &**terms;
                let chosen = if self.test(condition)? { yes } else { no };
                self.value(chosen)?
            }
            Term::Default(terms) => match self.value(&terms[0])? {
                Variable::Null => self.value(&terms[1])?,
                value => value,
            },
            Term::IsNull(term) => Variable::Bool(is_null(&self.value(term)?)),
            Term::Not(term) => Variable::Bool(!self.test(term)?),
            Term::Search { text, pattern, captures } => self.search(text, pattern, *captures)?,
            Term::Each { function, list, body } => self.each(*function, list, body)?,
            Term::Apply { operation, operands } => self.apply(operation, operands)?,
            Term::Method { name, method, operands } => {
                let values = operands.iter().map(|term| self.present(term)).collect::<Result<Vec<_>, _>>()?;
                method.call(&values).map_err(|why| Failure::NoResult(name.clone(), why))?
            }
        };
        match term.path() {
            Some(path) if is_null(&value) && !self.expression.guarded.iter().any(|guarded| guarded == path) => {
                Err(Failure::Absent(path.to_owned()))
            }
            _ => Ok(value),
        }
    }

    fn present(&mut self, term: &Term) -> Outcome {
        match self.value(term)? {
            Variable::Null => Err(term.path().map_or(Failure::Null, |path| Failure::Absent(path.to_owned()))),
            value => Ok(value),
        }
    }

    fn test(&mut self, term: &Term) -> Result<bool, Failure> {
        self.present(term)?.as_bool().ok_or(Failure::NotBoolean)
    }

    fn read(&mut self, index: usize) -> Outcome {
        if let Some(value) = &self.values[index] {
            return Ok(value.clone());
        }
        let name = &self.expression.reads[index];
        let value = (self.value_of)(name).ok_or_else(|| Failure::Inexact(name.to_string()))?;
        weigh(&value, cost::VALUE_READ, self.budget)?;
        Ok(self.values[index].insert(value).clone())
    }

    fn cell(&mut self, table: usize, [row, column]: &[Term; 2], path: &str) -> Outcome {
        self.budget.spend(cost::LOOKUP)?;
        let mut text = |term| match self.present(term)? {
            Variable::String(text) => Ok(text.to_string()),
            Variable::Number(number) => Ok(number.normalize().to_string()),
            _ => Err(Failure::Mistyped(path.into())),
        };
        let cell = Cell { row: text(row)?, column: text(column)? };
        let name = Name { cell: Some(cell.into()), ..self.expression.reads[table].clone() };
        let value = (self.value_of)(&name).ok_or_else(|| Failure::Inexact(path.into()))?;
        weigh(&value, cost::VALUE_READ, self.budget)?;
        Ok(value)
    }

    fn dates(&mut self, value: Variable, zone: Option<&TimeZone>) -> Outcome {
        self.budget.spend(cost::TERM)?;
        match &value {
            Variable::Null => Ok(value),
            Variable::Dynamic(_) if zone.is_none() => Ok(value),
            Variable::String(_) | Variable::Dynamic(_) => dates::read(&value, zone.unwrap_or(&TimeZone::UTC))
                .ok_or_else(|| Failure::NoResult("d".into(), "the text is not a date")),
            Variable::Array(items) => {
                let dates =
                    items.borrow().iter().map(|item| self.dates(item.clone(), zone)).collect::<Result<_, _>>()?;
                Ok(Variable::from_array(dates))
            }
            Variable::Bool(_) | Variable::Number(_) | Variable::Object(_) => Err(Failure::Mistyped("d".into())),
        }
    }

    fn search(&mut self, text: &Term, pattern: &Pattern, captures: bool) -> Outcome {
        let text = self.present(text)?;
        let text =
            text.as_str().ok_or_else(|| Failure::Mistyped(if captures { "extract" } else { "matches" }.into()))?;
        let searcher = match self.searchers.entry(pattern.source.clone()) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(place) => place.insert(pattern.searcher(self.budget)?),
        };
        self.budget.spend(searcher.cost(text))?;
        if !captures {
            return Ok(Variable::Bool(searcher.matches(text)));
        }
        Ok(Variable::from_array(searcher.extract(text).into_iter().map(|part| Variable::String(part.into())).collect()))
    }

    fn each(&mut self, function: ClosureFunction, list: &Term, body: &Term) -> Outcome {
        let list = self.present(list)?.as_array().ok_or_else(|| Failure::Mistyped(function.to_string()))?;
        let list = list.borrow();
        let mut kept = Vec::new();
        for item in list.iter() {
            self.items.push(item.clone());
            if let ClosureFunction::Map | ClosureFunction::FlatMap = function {
                let value = self.present(body)?;
                weigh(&value, 1, self.budget)?;
                match value.as_array().filter(|_| function == ClosureFunction::FlatMap) {
                    Some(inner) => kept.extend(inner.borrow().iter().cloned()),
                    None => kept.push(value),
                }
            } else if self.test(body)? {
                kept.push(item.clone());
            }
            self.items.pop();
        }
        Ok(match function {
            ClosureFunction::All => Variable::Bool(kept.len() == list.len()),
            ClosureFunction::None => Variable::Bool(kept.is_empty()),
            ClosureFunction::Some => Variable::Bool(!kept.is_empty()),
            ClosureFunction::One => Variable::Bool(kept.len() == 1),
            ClosureFunction::Count => Variable::Number(kept.len().into()),
            ClosureFunction::Filter | ClosureFunction::Map | ClosureFunction::FlatMap => Variable::from_array(kept),
        })
    }

    fn apply(&mut self, Operation { name, program }: &Operation, terms: &[Term]) -> Outcome {
        let mut values = Vec::with_capacity(terms.len());
        for (index, term) in terms.iter().enumerate() {
            // Only a name that the expression guards gets this far as null, and then it equals nothing.
            let may_be_null = name == "==" || (name == "in" && index == 0);
            let value = if may_be_null { self.value(term)? } else { self.present(term)? };
            weigh(&value, 1, self.budget)?;
            values.push(value);
        }
        if let Some(outcome) = in_place_of_zen(name, &values) {
            return outcome;
        }
        let sound = match (name.as_str(), values.as_slice()) {
            ("==", [a, b]) => comparable(a, b),
            ("in", [item, Variable::Array(list)]) | ("contains", [Variable::Array(list), item]) => {
                list.borrow().iter().all(|listed| comparable(item, listed))
            }
            // Either could be meant: the text as a date, or the date as text.
            (_, [Variable::Dynamic(_), Variable::String(_)] | [Variable::String(_), Variable::Dynamic(_)]) => {
                !name.starts_with(['<', '>'])
            }
            _ => true,
        };
        if !sound {
            return Err(Failure::Mistyped(name.clone()));
        }
        let failed = |why| Failure::NoResult(name.clone(), why);
        match program.evaluate(operands(dates::for_zen(name, values))) {
            Ok(Variable::Null) => Err(failed("division by zero, or a number too large")),
            Ok(value) => Ok(value),
            Err(_) => Err(failed(UNFIT)),
        }
    }
}

/// Pays for a value as if nothing in it were shared: so much for `each` of its parts, and 1 for 4 bytes of text.
fn weigh(value: &Variable, each: usize, budget: &Budget) -> Result<(), Spent> {
    budget.spend(each + value.as_sym().map_or(0, |text| text.len() / 4))?;
    match value {
        Variable::Array(items) => items.borrow().iter().try_for_each(|item| weigh(item, each, budget)),
        Variable::Object(members) => members.borrow().iter().try_for_each(|(key, member)| {
            budget.spend(key.len() / 4)?;
            weigh(member, each, budget)
        }),
        _ => Ok(()),
    }
}

/// The outcome of an operation that ZEN would get wrong, or panic at.
fn in_place_of_zen(name: &str, values: &[Variable]) -> Option<Outcome> {
    match (name, values) {
        // It counts bytes, which is three for a Chinese character.
        ("len", [Variable::String(text)]) => Some(Ok(Variable::Number(text.chars().count().into()))),
        // It would look for the item before the first.
        ("median", [Variable::Array(list)]) if list.borrow().is_empty() => {
            Some(Err(Failure::NoResult(name.to_owned(), UNFIT)))
        }
        // It would pad the number to more places than a decimal has, and that could not be written.
        ("trunc", [Variable::Number(number), Variable::Number(places)]) if *places > Decimal::MAX_SCALE.into() => {
            Some(Ok(Variable::Number(number.trunc_with_scale(Decimal::MAX_SCALE))))
        }
        ("min", [Variable::Array(list)]) => dates::in_order(&list.borrow())?.first().cloned().map(Ok),
        ("max", [Variable::Array(list)]) => dates::in_order(&list.borrow())?.pop().map(Ok),
        _ => None,
    }
}

fn is_null(value: &Variable) -> bool {
    matches!(value, Variable::Null)
}

fn comparable(a: &Variable, b: &Variable) -> bool {
    is_null(a) || is_null(b) || (discriminant(a) == discriminant(b) && !a.is_array() && !a.is_object())
}

fn member(of: &Variable, key: &Variable, path: &str) -> Outcome {
    let found = match (of, key) {
        (Variable::Null, _) => None,
        (Variable::Object(members), Variable::String(key)) => members.borrow().get_str(key).cloned(),
        (Variable::Array(items), Variable::Number(index)) if index.is_integer() && index.is_sign_positive() => {
            usize::try_from(*index).ok().and_then(|index| items.borrow().get(index).cloned())
        }
        _ => return Err(Failure::Mistyped(path.to_owned())),
    };
    Ok(found.unwrap_or(Variable::Null))
}

pub(super) fn operand_name(index: usize) -> String {
    ["a", "b", "c"].get(index).map_or_else(|| format!("v{index}"), |name| (*name).to_owned())
}

fn operands(values: impl IntoIterator<Item = Variable>) -> Variable {
    object(values.into_iter().enumerate().map(|(index, value)| (operand_name(index), value)))
}

fn object(entries: impl IntoIterator<Item = (impl AsRef<str>, Variable)>) -> Variable {
    Variable::from_object(entries.into_iter().map(|(key, value)| (key.as_ref().into(), value)).collect())
}

/// `None` if a number in it would be rounded.
pub(super) fn from_json(value: &Value) -> Option<Variable> {
    Some(match value {
        Value::Null => Variable::Null,
        Value::Bool(value) => Variable::Bool(*value),
        Value::Number(number) => Variable::Number(form::exact(number.as_str())?),
        Value::String(text) => Variable::String(text.as_str().into()),
        Value::Array(items) => Variable::from_array(items.iter().map(from_json).collect::<Option<_>>()?),
        Value::Object(members) => {
            object(members.iter().map(|(key, value)| Some((key, from_json(value)?))).collect::<Option<Vec<_>>>()?)
        }
    })
}

/// Each `compute` could wrap the one before it, until the stored JSON was too deep to read back.
fn to_json(value: &Variable, depth: usize) -> Result<Value, Failure> {
    Ok(match value {
        _ if depth > limits::FORM_DEPTH => return Err(Failure::TooBig),
        Variable::Null => Value::Null,
        Variable::Bool(value) => Value::Bool(*value),
        Variable::Number(number) if number.is_zero() => form::number(number.abs()),
        Variable::Number(number) => form::number(*number),
        Variable::String(_) | Variable::Dynamic(_) => value.as_str().into(),
        Variable::Array(items) => {
            items.borrow().iter().map(|item| to_json(item, depth + 1)).collect::<Result<_, _>>()?
        }
        Variable::Object(members) => {
            let member = |(key, value): (&zen_expression::variable::Symbol, _)| {
                Ok((key.as_str().to_owned(), to_json(value, depth + 1)?))
            };
            Value::Object(members.borrow().iter().map(member).collect::<Result<_, Failure>>()?)
        }
    })
}
