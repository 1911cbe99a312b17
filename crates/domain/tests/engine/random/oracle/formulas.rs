//! What each expression that the random flows use means, and when two forms say the same.

use std::{collections::BTreeMap, sync::Arc};

use huiqian_domain::{
    directory::Directory,
    fields::Object,
    flow::Flow,
    ids::{UserId, Version},
    time::Time,
};
use serde_json::Value;

use super::Sight;

/// The lookup table: what each currency is worth.
pub type Rates = Arc<BTreeMap<&'static str, i64>>;

/// The rows of `lines` that have one value in one column.
#[derive(Clone, Debug, PartialEq)]
pub struct Group {
    pub column: String,
    pub key: String,
}

impl Group {
    pub fn has(&self, row: &Value) -> bool {
        row[&self.column] == *self.key
    }
}

/// Where a variable's value came from.
#[derive(Clone, Debug)]
pub enum Variable {
    /// Kept as its formula, so that it can be worked out again on the final form.
    Computed(String),
    FromService {
        value: Value,
        sent: Arc<Object>,
        set_in: Version,
    },
    FromAdmin(Value),
}

impl Variable {
    pub fn value(&self, form: &Object) -> Option<Value> {
        Some(match self {
            Self::FromService { value, .. } | Self::FromAdmin(value) => value.clone(),
            Self::Computed(formula) => match formula.as_str() {
                "form.amount * 2" => (whole(form.get("amount")?) * 2).into(),
                "form.extra + 1" => (whole(form.get("extra")?) + 1).into(),
                other => panic!("the oracle does not know `{other}`"),
            },
        })
    }
}

/// What a rule can read.
#[derive(Clone, Copy)]
pub struct Scope<'a> {
    pub form: &'a Object,
    pub variables: &'a BTreeMap<String, Variable>,
    pub was_returned: bool,
    pub group: Option<&'a Group>,
    pub rates: &'a Rates,
}

impl<'a> Scope<'a> {
    /// `None` if it reads something absent, which may never pick a branch or skip a step.
    pub fn test(self, condition: &str) -> Option<bool> {
        Some(match condition {
            "form.amount > 500" => self.field("amount")? > 500,
            "form.amount < 5000" => self.field("amount")? < 5000,
            "form.extra > 5" => self.field("extra")? > 5,
            "(form.extra ?? 0) > 5" => self.field("extra").unwrap_or(0) > 5,
            "returned.by != null" => self.was_returned,
            "form.total > 900" => self.field("total")? > 900,
            "sum(map(group.rows, #.sum)) < 500" => self.sum_of_rows() < 500,
            "form.amount * tables.rates[form.currency].usd > 1000" => usd(self.form, self.rates)? > 1000,
            other => {
                let name = other.strip_prefix("variables.").and_then(|rest| rest.strip_suffix(" > 900"));
                whole(&self.variable(name.expect("a condition that the oracle knows"))?) > 900
            }
        })
    }

    /// Whether someone meets a `where` or `until`.
    pub fn qualifies(self, condition: &str, directory: &Directory, person: &UserId) -> bool {
        let needed = match condition.strip_prefix("approver.attributes.limit >= ") {
            Some("1000") => 1000,
            Some("form.amount") => self.field("amount").unwrap(),
            Some("sum(map(group.rows, #.sum))") => self.sum_of_rows(),
            _ => panic!("the oracle does not know `{condition}`"),
        };
        attribute(directory, person, "limit").is_some_and(|limit| limit >= needed)
    }

    /// In a group, only its own.
    pub fn rows(self) -> impl Iterator<Item = &'a Value> {
        rows(self.form).iter().filter(move |row| self.group.is_none_or(|group| group.has(row)))
    }

    fn sum_of_rows(self) -> i64 {
        self.rows().map(|row| whole(&row["quantity"]) * whole(&row["price"])).sum()
    }

    pub fn variable(self, name: &str) -> Option<Value> {
        self.variables.get(name)?.value(self.form)
    }

    fn field(self, name: &str) -> Option<i64> {
        self.form.get(name).map(whole)
    }
}

pub fn whole(number: &Value) -> i64 {
    number.as_i64().expect("the random commands use whole numbers")
}

pub fn attribute(directory: &Directory, person: &UserId, name: &str) -> Option<i64> {
    directory.user(person)?.attributes.get(name).map(whole)
}

pub fn rows(form: &Object) -> &[Value] {
    form.get("lines").and_then(Value::as_array).map_or(&[], Vec::as_slice)
}

pub fn usd(form: &Object, rates: &Rates) -> Option<i64> {
    Some(whole(form.get("amount")?) * rates.get(form.get("currency")?.as_str()?)?)
}

pub fn starts(form: &Object) -> Time {
    form["starts"].as_str().unwrap().parse::<jiff::Timestamp>().unwrap().into()
}

/// The fields that someone saw a value of in `then`, that have another in `now`, and that are not `minor`.
pub fn differing(flow: &Flow, sight: &Sight, then: &Object, now: &Object) -> Vec<String> {
    if then == now {
        return Vec::new();
    }
    let now = sight.view(now);
    let is_empty = |value: &Value| value.as_array().is_some_and(Vec::is_empty);
    let differing =
        sight.view(then).into_iter().filter(|(name, value)| !is_empty(value) && now.get(name) != Some(value));
    differing
        .map(|(name, _)| name)
        .filter(|name| flow.form.fields.get(name).is_some_and(|field| !field.minor))
        .collect()
}

/// Those of them that void a yes.
pub fn changed(flow: &Flow, sight: &Sight, then: &Object, now: &Object) -> Vec<String> {
    let mut changed = differing(flow, sight, then, now);
    changed.retain(|name| !is_lowered(flow, name, then, now));
    changed
}

/// Whether a field is `minor: lowered`, and no higher than it was.
pub fn is_lowered(flow: &Flow, field: &str, then: &Object, now: &Object) -> bool {
    flow.form.fields[field].minor_if_lowered
        && then.get(field).zip(now.get(field)).is_some_and(|(then, now)| whole(now) <= whole(then))
}
