//! Purchase requests, with a long table of items that no rule reads.

use huiqian_tests::workload::{DEPARTMENTS, person};

use super::{OldAction, OldCommand, Story};

pub const FLOW: &str = "
flow: purchase
name: Purchase request
form:
  amount: {type: decimal, required: true}
  cost_center: {type: department, required: true}
  supplier: {type: text, required: true}
  needed_by: {type: date}
  has_contract: {type: boolean, required: true}
  counsel: {type: user, required: true}
  reason: {type: text}
  items: {type: table, columns: {what: {type: text}, count: {type: integer}, price: {type: decimal}}}
steps:
  - approve: {id: manager, by: [{manager: 1}], due: 2d, remind: 4h}
  - choose:
      id: size
      branches:
        - id: large
          when: form.amount >= 10000
          steps:
            - approve: {id: review, by: [{role: reviewer, in: cost_center}], rule: any, due: 3d}
      otherwise: []
  - parallel:
      id: checks
      branches:
        - id: money
          steps:
            - approve: {id: finance, by: [{role: finance, in: cost_center}], rule: all}
        - id: terms
          when: form.has_contract
          steps:
            - approve: {id: legal, by: [{field: counsel}]}
  - compute: {id: tax, set: {vat: form.amount * 0.06}}
  - cc: {id: inform, to: [{department_head: 1}]}
";

/// Of the requests, a fifth are returned and resubmitted, a third are large, and half have a contract.
pub fn commands(number: usize) -> Vec<OldCommand> {
    let (is_returned, is_large, has_contract) = (number.is_multiple_of(5), number.is_multiple_of(3), number % 4 < 2);
    let (manager, reviewer, finance, counsel, initiator) = (0, 1, 4, 5, 6 + number % 41);
    let form =
        form(number, if is_large { 24_000 } else { 2_400 }, has_contract, &person(number % DEPARTMENTS, counsel));
    let mut story = Story::begin(number, initiator, "purchase", form);
    if is_returned {
        story.act(OldAction::Return, manager);
        story.act(OldAction::Resubmit, initiator).form =
            Some(r#"{"reason":"Second quote attached, as asked."}"#.into());
    }
    story.act(OldAction::Approve, manager);
    if is_large {
        story.act(OldAction::Approve, reviewer);
        story.pass_over(2);
    }
    story.act(OldAction::Approve, finance);
    if has_contract {
        story.act(OldAction::Approve, counsel);
    }
    story.commands
}

fn form(number: usize, amount: usize, has_contract: bool, counsel: &str) -> String {
    let item = |row: usize| {
        // Varied, or the form would compress better than real ones do.
        let code = (number * 20 + row).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        format!(r#"{{"what":"Spare part {code:016x} for line {row}","count":{},"price":{}.25}}"#, code % 40, code % 900)
    };
    format!(
        r#"{{"amount":{amount}.5,"cost_center":"CC-{}","supplier":"杭州第{number}机械有限公司","needed_by":"2027-06-30","has_contract":{has_contract},"counsel":"{counsel}","reason":"{}","items":[{}]}}"#,
        number % DEPARTMENTS,
        "The packing line stops twice a week for want of these parts, and each stop costs a shift. The supplier \
         holds this price until the end of the month.",
        Vec::from_iter((0..22).map(item)).join(",")
    )
}
