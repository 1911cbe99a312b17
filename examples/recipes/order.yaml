# yaml-language-server: $schema=../../schemas/flow.schema.json
flow: order
name: Order for several cost centres
tables:
  centres: {key: code, columns: {owner: {type: user, required: true}}}
  limits: {key: grade, columns: {equipment: {type: decimal, required: true}}}
form:
  lines:
    type: table
    required: true
    label: Lines
    columns:
      what: {type: text, required: true, label: What}
      centre: {type: text, required: true, one_of: {table: centres}, label: Cost centre}
      amount: {type: decimal, required: true, min: 0.01, unit: USD, label: Amount}
      owner: {type: user, computed: "tables.centres[row.centre].owner", label: Owner}
  total: {type: decimal, computed: "sum(map(form.lines, #.amount))", unit: USD, label: Total}
steps:
  - approve:
      id: owners
      name: Owners of the cost centres
      per: lines.centre
      by: [{field: lines.owner}]
      if_initiator: manager
      editable: [lines]
  - approve:
      id: large
      name: Their managers, for large amounts
      per: lines.centre
      skip_when: "sum(map(group.rows, #.amount)) < 5000"
      by:
        - managers: all
          of: lines.owner
          until: "(tables.limits[approver.attributes.grade].equipment ?? 0) >= sum(map(group.rows, #.amount))"
      rule: in_order
