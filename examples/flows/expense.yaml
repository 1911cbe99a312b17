# yaml-language-server: $schema=../../schemas/flow.schema.json
flow: expense
name: Expense claim
form:
  amount: {type: decimal, required: true, label: Amount}
  category: {type: text, one_of: [travel, meals, equipment, other], minor: true, label: Category}
  spent_on: {type: date, label: Date of the expense}
  receipt: {type: file, label: Receipt}
  note: {type: text, minor: true, label: Note}
summary: [amount, category, spent_on]
steps:
  - choose:
      id: sanity
      name: Is there anything to pay?
      branches:
        - {id: nothing, when: form.amount <= 0, steps: [finish: {id: nothing_to_pay, name: Nothing to pay, as: rejected}]}
      otherwise: []
  - approve:
      id: manager
      name: Manager
      by: [{manager: 1}]
      if_empty: {use: [{role: cfo}]} # The CEO has no manager.
      due: 2d
      remind: 1d
      on_timeout: escalate
  - choose:
      id: size
      name: Is it a large claim?
      branches:
        - id: large
          when: form.amount >= 10000
          steps:
            - approve:
                id: directors
                name: Two directors
                by: [{role: director}]
                rule: {at_least: 2}
                remind: 2d
      otherwise: []
  - approve:
      id: finance
      name: Finance
      by: [{role: finance}]
      rule: any
      editable: [category]
      remind: 1d
