//! Random values for the fields that only flows with a policy have. A few of them break the form's rules.

use std::sync::{Arc, LazyLock};

use huiqian_domain::{
    command::{Action, Command},
    engine,
    flow::Flow,
    ids::TaskId,
    instance::{Instance, Task},
};
use jiff::SignedDuration;
use serde_json::{Value, json};

use super::{Dice, STAFF};
use crate::office::{Office, command, company};

/// The requests that a form may try to name. Ivy made the first two, and Ann has approved all but the second.
pub static ORDERS: LazyLock<Arc<[Instance]>> = LazyLock::new(|| {
    let flow = "{flow: purchase, steps: [approve: {id: a, by: [ann]}]}";
    let office = Office::new(company(STAFF), flow);
    let order = |(id, by): (&str, &str)| {
        let about = |command| Command { instance_id: id.into(), flow: Some("purchase".into()), ..command };
        let open = office.consider(&about(command(by, Action::Submit))).unwrap().instance;
        let approve = about(Command { task_id: Some(TaskId(1)), ..command("ann", Action::Approve) });
        if id == "open" { open } else { engine::decide(Some(&open), &approve, &office.facts()).unwrap().instance }
    };
    [("ivys", "ivy"), ("open", "ivy"), ("bobs", "bob")].map(order).into()
});

pub fn has_policy(flow: &Flow) -> bool {
    flow.form.fields.contains_key("lines")
}

pub fn add_to_submission(form: &mut Value, office: &Office, dice: &mut Dice) {
    form["lines"] = (0..1 + dice.below(3)).map(|_| row(dice)).collect();
    for (field, value) in fields(office, dice) {
        if field == "starts" || dice.one_in(2) {
            form[field] = value;
        }
    }
    if dice.one_in(4) {
        form["unit"] = Value::Null;
    }
}

pub fn edits(office: &Office, task: Option<&Task>, dice: &mut Dice) -> Vec<(&'static str, Value)> {
    let mut edits = fields(office, dice);
    edits.extend(vec![("lines", edited_rows(office, task, dice)); 3]);
    edits.push(("amount", json!(dice.pick(&[50, 100, 800, 900, 6000]))));
    edits
}

fn fields(office: &Office, dice: &mut Dice) -> Vec<(&'static str, Value)> {
    let hours = if dice.one_in(12) { -1 } else { dice.pick(&[5, 12, 40]) };
    vec![
        ("currency", json!(dice.pick(&[Some("eur"), Some("gbp"), Some("gbp"), Some("chf"), None]))),
        ("plate", json!(dice.pick(&[Some("AB"), Some("AB"), Some("CD"), Some("CD"), Some("A1"), None]))),
        ("order", json!(dice.pick(&[Some("ivys"), Some("ivys"), Some("ivys"), Some("open"), Some("bobs"), None]))),
        ("starts", json!(office.now.plus(SignedDuration::from_hours(hours)).timestamp().to_string())),
    ]
}

fn row(dice: &mut Dice) -> Value {
    json!({
        "dept": dice.pick(&["sales", "plant", "hq"]),
        "owner": dice.pick(&["bob", "dev", "eve", "ivy"]),
        "quantity": if dice.one_in(30) { Some(0) } else { dice.pick(&[None, Some(1), Some(2)]) },
        "price": dice.pick(&[100, 400, 900, 4000]),
    })
}

/// With a group's task, mostly that group's rows. One row is then changed, moved, copied or dropped.
fn edited_rows(office: &Office, task: Option<&Task>, dice: &mut Dice) -> Value {
    let mut rows = office.instance().form.get("lines").unwrap().as_array().unwrap().clone();
    let group = task.and_then(|task| Some((&office.flow()[task.step?].per()?.column, task.group.as_deref()?)));
    if let Some((column, key)) = group.filter(|_| !dice.one_in(5)) {
        rows.retain(|row| row[column] == key);
    }
    // A page sends back the computed cells that it was shown, and a program leaves them out.
    let shown = rows.clone();
    let mut rows: Vec<_> = rows.iter().map(typed).collect();
    let other = row(dice);
    if rows.is_empty() {
        return json!([other]);
    }
    let at = dice.below(rows.len());
    match dice.below(11) {
        0 => drop(rows.remove(at)),
        1 => rows.push(rows[at].clone()),
        2 => rows.push(other),
        3 => rows.rotate_left(at),
        _ => {
            let column = dice.pick(&["price", "price", "price", "quantity", "dept", "owner"]);
            rows[at][column] = other[column].clone();
        }
    }
    if dice.one_in(3) {
        for (row, shown) in rows.iter_mut().zip(shown).filter(|(row, shown)| **row == typed(shown)) {
            *row = shown;
        }
    }
    rows.into()
}

/// A row without the cells that the form's rules fill in.
pub fn typed(row: &Value) -> Value {
    let mut cells = row.as_object().unwrap().clone();
    cells.retain(|name, _| !["sum", "rate", "worth", "quote"].contains(&name.as_str()));
    cells.into()
}
