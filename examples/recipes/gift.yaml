# yaml-language-server: $schema=../../schemas/flow.schema.json
flow: gift
name: Gift to a customer
form:
  amount: {type: decimal, required: true, min: 0.01, label: Value}
steps:
  - approve: {id: manager, name: Manager, by: [{manager: 1}]}
  - include: finance_review
