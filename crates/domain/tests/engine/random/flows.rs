//! Random nested flows, with every kind of step and policy.

use huiqian_domain::flow::Flow;
use serde_json::{Value, json};

use super::{Dice, STAFF, policy};

const FIELDS: [&str; 6] = ["amount", "extra", "note", "reviewers", "payee", "unit"];

/// Some are such as 0.1 published, and may not pass today's checks. The others state a policy, and must.
pub fn flow(dice: &mut Dice) -> String {
    if dice.one_in(3) {
        return draft(dice, false);
    }
    let mut drafts = (0..50).map(|_| draft(dice, true));
    drafts.find(|draft| Flow::parse(draft).is_ok()).expect("some random flow can be published")
}

/// One more step for a later version, of any `kind` by default. The IDs in it follow `last_id`.
pub fn step(dice: &mut Dice, has_policy: bool, last_id: usize, kind: Option<&str>, humans: Vec<String>) -> Value {
    let variables = if dice.one_in(4) { vec![dice.pick(&["risk", "v0"]).into()] } else { Vec::new() };
    let mut author = Author { dice, has_policy, steps: last_id, humans, variables, has_owners: false };
    let mut steps = std::iter::repeat_with(|| author.step(2, true));
    steps.find(|step| kind.is_none_or(|kind| step.get(kind).is_some())).unwrap()
}

pub fn draft(dice: &mut Dice, has_policy: bool) -> String {
    let mut author =
        Author { dice, has_policy, steps: 0, humans: Vec::new(), variables: Vec::new(), has_owners: false };
    let mut steps = vec![author.human("approve")];
    steps.extend(author.steps(0, false));
    let mut flow = json!({
        "flow": "t",
        "withdraw": dice.pick(&["always", "always", "until_decided", "never"]),
        "take_back": dice.pick(&["cascade", "cascade", "cascade", "until_decided", "never"]),
        "form": {
            "amount": {"type": "decimal", "required": true},
            "extra": {"type": "decimal"},
            "note": {"type": "text", "minor": true},
            "reviewers": {"type": "users"},
            "payee": {"type": "text"},
            "unit": {"type": "department"},
        },
        "steps": steps,
    });
    if has_policy {
        policy::add_to_flow(&mut flow, dice);
    }
    flow.to_string()
}

struct Author<'a> {
    dice: &'a mut Dice,
    has_policy: bool,
    steps: usize,
    /// The IDs of the steps so far that ask people.
    humans: Vec<String>,
    /// The numbers that earlier steps set.
    variables: Vec<String>,
    /// Whether an earlier service sets the list of people `owners`.
    has_owners: bool,
}

impl Author<'_> {
    fn id(&mut self) -> String {
        self.steps += 1;
        format!("s{}", self.steps)
    }

    fn steps(&mut self, depth: usize, in_parallel: bool) -> Vec<Value> {
        let count = 1 + self.dice.below(if depth == 0 { 4 } else { 2 });
        let mut steps: Vec<_> = (0..count).map(|_| self.step(depth, in_parallel)).collect();
        if depth > 0 && self.dice.one_in(12) {
            let verdict = if in_parallel || self.dice.one_in(2) { "rejected" } else { "approved" };
            steps.push(json!({"finish": {"id": self.id(), "as": verdict}}));
        }
        steps
    }

    fn step(&mut self, depth: usize, in_parallel: bool) -> Value {
        let skip_when = self.dice.one_in(7).then(|| self.condition());
        let mut step = match self.dice.below(if depth < 3 { 14 } else { 10 }) {
            0..=4 => self.human("approve"),
            5 => self.human("work"),
            6 | 7 => self.service(),
            8 => {
                let (id, variable) = (self.id(), format!("v{}", self.dice.below(2)));
                self.variables.push(variable.clone());
                json!({"compute": {"id": id, "set": {variable: self.dice.pick(&["form.amount * 2", "form.extra + 1"])}}})
            }
            9 => json!({"cc": {"id": self.id(), "to": self.people()}}),
            10 | 11 => {
                let (id, branches) = (self.id(), self.branches(depth, in_parallel, 1));
                let otherwise = if self.dice.one_in(2) { Vec::new() } else { self.steps(depth + 1, in_parallel) };
                json!({"choose": {"id": id, "branches": branches, "otherwise": otherwise}})
            }
            _ => json!({"parallel": {"id": self.id(), "branches": self.branches(depth, true, 3)}}),
        };
        if let Some(condition) = skip_when {
            step.as_object_mut().unwrap().values_mut().next().unwrap()["skip_when"] = condition.into();
        }
        step
    }

    fn service(&mut self) -> Value {
        let mut service = json!({"id": self.id(), "type": "erp", "repeatable": self.dice.one_in(2)});
        if self.dice.one_in(2) {
            service["sets"] = json!({"risk": {"type": "decimal"}, "owners": {"type": "list"}});
            self.variables.push("risk".into());
            self.has_owners = true;
        }
        if self.has_policy {
            policy::add_to_service(&mut service, self.dice);
        }
        json!({"service": service})
    }

    fn branches(&mut self, depth: usize, in_parallel: bool, condition_one_in: u32) -> Vec<Value> {
        let branch = |author: &mut Self| {
            let mut branch = json!({"id": author.id()});
            if author.dice.one_in(condition_one_in) {
                branch["when"] = author.condition().into();
            }
            branch["steps"] = author.steps(depth + 1, in_parallel).into();
            branch
        };
        (0..2 + self.dice.below(2)).map(|_| branch(self)).collect()
    }

    fn condition(&mut self) -> String {
        if !self.variables.is_empty() && self.dice.one_in(2) {
            return format!("variables.{} > 900", self.dice.pick(&self.variables));
        }
        if self.has_policy && self.dice.one_in(2) {
            return self.dice.pick(&policy::CONDITIONS).into();
        }
        let conditions = [
            "form.amount > 500",
            "form.amount < 5000",
            "form.extra > 5",
            "(form.extra ?? 0) > 5",
            "returned.by != null",
        ];
        self.dice.pick(&conditions).into()
    }

    fn people(&mut self) -> Vec<Value> {
        let mut rules = vec![
            json!({"role": "finance"}),
            json!({"role": "finance"}),
            json!({"role": "finance", "in": "unit"}),
            json!({"managers": 2}),
            json!({"manager": 1, "of": "reviewers"}),
            json!({"department_head": 1}),
            json!({"department_head": 1, "of": "reviewers"}),
            json!({"manager": 1}),
            json!({"field": "reviewers"}),
            json!({"role": "vacant"}),
        ];
        if self.has_owners {
            rules.extend(vec![json!({"variable": "owners"}); 4]);
        }
        let count = 1 + self.dice.below(3);
        (0..count)
            .map(|_| if self.dice.one_in(2) { self.dice.pick(&rules) } else { self.dice.pick(&STAFF).into() })
            .collect()
    }

    fn human(&mut self, kind: &str) -> Value {
        let mut rules = vec![json!("all"), json!("any"), json!("in_order"), json!("pool"), json!("pool")];
        let mut options = vec![
            ("editable", json!([["amount"], FIELDS, FIELDS])),
            ("hidden", json!([["payee"], ["amount"], ["extra", "payee"]])),
            ("exclude", json!([["fay"], [{"field": "reviewers"}]])),
            ("if_empty", json!(["skip", {"use": ["eve"]}])),
            ("remind", json!(["1h"])),
            ("due", json!(["2h"])),
        ];
        if kind == "approve" {
            rules.extend([json!({"at_least": 2}), json!({"percent": 60})]);
            options.extend([
                ("on_reject", json!(["continue", "return", "return"])),
                ("if_initiator", json!(["allow", "manager"])),
                ("if_repeated", json!(["skip"])),
            ]);
        } else {
            options.push(("repeatable", json!([true])));
        }
        let mut step = json!({"id": self.id(), "by": self.people(), "rule": self.dice.pick(&rules)});
        for (key, values) in options {
            if self.dice.one_in(2) {
                step[key] = self.dice.pick(values.as_array().unwrap());
            }
        }
        let hidden = step.get("hidden").and_then(Value::as_array).cloned().unwrap_or_default();
        if let Some(Value::Array(editable)) = step.get_mut("editable") {
            editable.retain(|field| !hidden.contains(field));
        }
        if step["rule"] == "pool" && self.dice.one_in(2) {
            step["reserve"] = self.dice.pick(&["priority", "round_robin"]).into();
        }
        if step.get("due").is_some() {
            step["on_timeout"] =
                if kind == "work" { "escalate" } else { self.dice.pick(&["approve", "reject", "escalate"]) }.into();
        }
        if self.has_policy {
            policy::add_to_step(&mut step, kind, &self.humans, self.has_owners, self.dice);
        }
        self.humans.push(step["id"].as_str().unwrap().into());
        json!({kind: step})
    }
}
