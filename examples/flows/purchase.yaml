# yaml-language-server: $schema=../../schemas/flow.schema.json
flow: purchase
name: Purchase request
starters: [{role: staff}]
form:
  department: {type: department, required: true, label: Department that pays}
  supplier: {type: text, required: true, label: Supplier}
  items:
    type: table
    required: true
    label: Items
    columns:
      what: {type: text, required: true, label: What}
      kind: {type: text, required: true, one_of: [hardware, software, services, supplies], label: Kind}
      quantity: {type: integer, required: true, label: Quantity}
      price: {type: decimal, required: true, label: Unit price}
  quote: {type: file, label: Quote}
  order_number: {type: text, minor: true, label: Order number}
steps:
  - choose:
      id: lines
      name: Are the lines sound?
      branches:
        # A negative line could bring a large order under a threshold.
        - id: negative
          when: "some(form.items, #.quantity <= 0 or #.price < 0)"
          steps: [finish: {id: negative_line, name: A line is negative, as: rejected}]
      otherwise: []
  - compute:
      id: sum
      set:
        total: "sum(map(form.items, #.quantity * #.price))"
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
            - approve: {id: it, name: IT, by: [{role: it}], rule: any, if_initiator: manager, remind: 1d}
        - id: financial
          when: variables.total >= 5000
          steps:
            - approve: {id: finance, name: Finance, by: [{role: finance}], rule: pool, remind: 1d}
  - approve:
      id: executives
      name: CFO, then CEO
      skip_when: variables.total < 50000
      by: [{role: cfo}, {role: ceo}]
      rule: in_order
      remind: 2d
  - work:
      id: order
      name: Place the order
      by: [{role: buyer}]
      rule: any
      editable: [order_number]
      requires: [order_number]
      due: 5d
  - work: {id: receive, name: Confirm delivery, by: [{initiator: true}], remind: 7d}
