# yaml-language-server: $schema=../../schemas/flow.schema.json
flow: purchase
name: Purchase request
starters: [{role: staff}]
form:
  department: {type: department, required: true, default: {from: initiator.department}, label: Department that pays}
  supplier: {type: text, required: true, label: Supplier}
  items:
    type: table
    required: true
    label: Items
    columns:
      what: {type: text, required: true, label: What}
      kind: {type: text, required: true, one_of: [hardware, software, services, supplies], label: Kind}
      quantity: {type: integer, required: true, min: 1, label: Quantity}
      # A negative line could bring a large order under a threshold.
      price: {type: decimal, required: true, min: 0, label: Unit price}
  total: {type: decimal, computed: "sum(map(form.items, #.quantity * #.price))", label: Total}
  quote: {type: file, required_when: form.total >= 5000, label: Quote, help: Needed from a total of 5000.}
  order_number: {type: text, minor: true, label: Order number}
steps:
  - approve:
      id: budget
      name: Budget holder
      by: [{department_head: 1, of: department}]
      if_empty: {use: [{role: cfo}]}
      due: 3d
      remind: 1d
      on_timeout: escalate
  - parallel:
      id: reviews
      branches:
        - id: technical
          when: "some(form.items, #.kind in ['hardware', 'software'])"
          steps:
            - approve: {id: it, name: IT, by: [{role: it}], rule: any, delegate_to: [{role: it}], if_initiator: manager, remind: 1d}
        - id: financial
          when: form.total >= 5000
          steps:
            - approve: {id: finance, name: Finance, by: [{role: finance}], rule: pool, delegate_to: [{role: finance}], remind: 1d}
  - approve:
      id: executives
      name: CFO, then CEO
      skip_when: form.total < 50000
      by: [{role: cfo}, {role: ceo}]
      rule: in_order
      delegate_to: [{role: director}]
      remind: 2d
  - work:
      id: order
      name: Place the order
      by: [{role: buyer}]
      rule: any
      apart_from: [budget, finance] # Whoever approves an order does not place it.
      editable: [order_number]
      requires: [order_number]
      due: 5d
  - work: {id: receive, name: Confirm delivery, by: [{initiator: true}], remind: 7d}
