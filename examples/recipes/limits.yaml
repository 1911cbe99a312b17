# yaml-language-server: $schema=../../schemas/flow.schema.json
flow: spend
name: Spending request
tables:
  rates: {key: currency, columns: {usd: {type: decimal, required: true}}}
  limits:
    key: grade
    columns:
      travel: {type: decimal, required: true}
      equipment: {type: decimal, required: true}
      services: {type: decimal, required: true}
form:
  category: {type: text, required: true, one_of: [travel, equipment, services], label: Category}
  amount: {type: decimal, required: true, min: 0.01, label: Amount}
  currency: {type: text, required: true, one_of: {table: rates}, label: Currency}
  usd: {type: decimal, computed: "round(form.amount * tables.rates[form.currency].usd, 2)", unit: USD, label: Value}
steps:
  - approve:
      id: managers
      name: Managers, up to one who may sign it
      by:
        - managers: all
          until: "(tables.limits[approver.attributes.grade][form.category] ?? 0) >= form.usd"
      rule: in_order
      remind: 1d
