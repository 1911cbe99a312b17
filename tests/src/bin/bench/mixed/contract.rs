//! Contracts, with long text, a quorum, and a table that a rule adds up.
//!
//! Nothing has been tuned on this workload. Whoever profiles it should write another for that purpose.

use huiqian_tests::workload::{DEPARTMENTS, person};
use serde_json::json;

use super::{OldAction, OldCommand, Story};

pub const FLOW: &str = "
flow: contract
name: Contract review
form:
  party: {type: text, required: true}
  cost_center: {type: department, required: true}
  is_renewal: {type: boolean, required: true}
  signer: {type: user, required: true}
  draft: {type: file, required: true}
  clauses: {type: list}
  payments: {type: table, required: true, columns: {due: {type: date}, amount: {type: decimal, required: true}}}
steps:
  - approve: {id: manager, by: [{manager: 1}], due: 1d, on_timeout: escalate}
  - parallel:
      id: checks
      branches:
        - id: terms
          when: not form.is_renewal
          steps:
            - approve: {id: legal, by: [{role: reviewer, in: cost_center}], rule: {at_least: 2}, due: 3d}
        - id: money
          steps:
            - approve: {id: finance, by: [{role: finance, in: cost_center}], rule: all}
  - approve: {id: sign, by: [{field: signer}], skip_when: 'sum(map(form.payments, #.amount)) < 50000'}
";

/// Of the contracts, a third are renewals, half are large, and finance returns one in seven to the manager.
pub fn commands(number: usize) -> Vec<OldCommand> {
    let (is_renewal, is_large, is_returned) = (number.is_multiple_of(3), number % 4 < 2, number.is_multiple_of(7));
    let (manager, finance, signer, initiator) = (0, 4, 5, 6 + number % 41);
    let form = form(number, if is_large { 9_000 } else { 900 }, is_renewal, &person(number % DEPARTMENTS, signer));
    let mut story = Story::begin(number, initiator, "contract", form);
    story.act(OldAction::Approve, manager);
    if is_returned {
        story.pass_over(if is_renewal { 0 } else { 3 });
        story.act(OldAction::Return, finance);
        story.act(OldAction::Approve, manager);
    }
    if !is_renewal {
        story.act(OldAction::Approve, 1);
        story.act(OldAction::Approve, 2);
        story.pass_over(1);
    }
    story.act(OldAction::Approve, finance);
    if is_large {
        story.act(OldAction::Approve, signer);
    }
    story.commands
}

fn form(number: usize, monthly: usize, is_renewal: bool, signer: &str) -> String {
    let code = |part: usize| (number * 10 + part).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let clause = |part| {
        let (days, annex) = (code(part) % 90, code(part));
        format!(
            "Either party may, on {days} days of notice in writing, ask that the terms in annex {annex:016x} be reviewed."
        )
    };
    let payment = |month| json!({"due": format!("2028-{month:02}-15"), "amount": format!("{}.50", monthly + month)});
    let form = json!({
        "party": format!("宁波第{number}物流有限公司"),
        "cost_center": format!("CC-{}", number % DEPARTMENTS),
        "is_renewal": is_renewal,
        "signer": signer,
        "draft": {"name": "draft.pdf", "url": format!("https://files.example.com/{:016x}", code(0))},
        "clauses": Vec::from_iter((0..12).map(clause)),
        "payments": Vec::from_iter((1..=12).map(payment)),
    });
    form.to_string()
}
