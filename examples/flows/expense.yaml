# yaml-language-server: $schema=../../schemas/flow.schema.json
flow: expense
name: Expense claim
form:
  amount: {type: decimal, required: true, min: 0.01, label: Amount}
  category: {type: text, one_of: [travel, meals, equipment, other], minor: true, label: Category}
  spent_on: {type: date, label: Date of the expense}
  receipt: {type: file, label: Receipt}
  note: {type: text, minor: true, label: Note}
summary: [amount, category, spent_on]
steps:
  - approve:
      id: manager
      name: Manager
      by: [{manager: 1}]
      if_empty: {use: [{role: cfo}]} # The CEO has no manager.
      due: 2d
      remind: 1d
      on_timeout: escalate
  - approve:
      id: directors
      name: Two directors
      skip_when: form.amount < 10000
      by: [{role: director}]
      rule: {at_least: 2}
      delegate_to: [{role: director}] # Or a director's vote could be cast by anyone.
      forbid: [escalate]
      needs_comment: [reject]
      remind: 2d
  - approve:
      id: finance
      name: Finance
      by: [{role: finance}]
      rule: any
      delegate_to: [{role: finance}]
      editable: [category]
      remind: 1d
