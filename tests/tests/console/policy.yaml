flow: travel
name: Travel
title: "`Travel by ${form.kind}`"
expires: {at: "d(form.last).add(1, 'day')"}
form:
  kind: {type: text, one_of: {train: Train, car: Own car}, default: train, label: Kind}
  plate: {type: text, required: true, show_when: "form.kind == 'car'", pattern: "[A-Z0-9 ]{2,10}", label: Plate, help: In capitals.}
  payer: {type: department, default: {from: initiator.department}, label: Paid by}
  first: {type: date, required: true, label: First day}
  last: {type: date, required: true, label: Last day}
  back: {type: date, default: {from: form.last}, label: Back at work}
  lines:
    type: table
    required: true
    label: Lines
    columns:
      quantity: {type: integer, required: true, min: 1, label: Quantity}
      price: {type: decimal, required: true, unit: EUR, label: Price}
      why: {type: text, show_when: row.price > 500, label: Why so dear}
      sum: {type: decimal, computed: row.quantity * row.price, label: Sum}
  total: {type: decimal, computed: "sum(map(form.lines, #.sum))", max: 50000, unit: EUR, label: Total}
  reason: {type: text, required_when: form.total > 10000, label: Reason for the cost}
checks:
  - {that: form.last >= form.first, field: last, message: The trip cannot end <b>before</b> it begins.}
  - {that: "form.kind != 'car' or len(form.lines) == 1", message: A car takes one line.}
steps:
  - approve: {id: manager, name: Manager, by: [{manager: 1}], editable: [lines], forbid: [execute]}
---
flow: bill
name: Bill
form:
  claim: {type: request, required: true, flow: expense, status: approved, label: Claim}
steps:
  - approve: {id: check, name: Check, by: [{role: legal}], rule: pool, forbid: [reject, delegate], needs_comment: [approve]}
---
flow: offer
name: Offer
starters: [{role: hr}]
tables:
  parts: {key: code, columns: {price: {type: decimal, required: true}}}
form:
  part: {type: text, one_of: {table: parts}, label: Part}
  price: {type: decimal, label: Price}
  budget: {type: decimal, visible_to: [{role: finance}], label: Budget}
  share: {type: decimal, computed: "round((form.budget ?? 0) / (form.price ?? 1), 2)", label: Share}
  excuse: {type: text, show_when: form.budget > 1000, label: Excuse}
steps:
  - approve: {id: buyer, name: Buyer, by: [eve], editable: [part, price, excuse]}
  - approve: {id: lawyer, name: Lawyer, by: [joy]}
---
flow: flash
name: Flash
expires: 2s
steps: [approve: {id: never, by: [kim]}]
