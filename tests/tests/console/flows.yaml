flow: visit
form: {host: {type: user, required: true}}
steps: [approve: {id: host, by: [{field: host}]}, cc: {id: tell, to: [kim]}]
---
flow: order
name: Order
form:
  amount: {type: decimal, required: true, label: Amount}
  note: {type: text, label: Note}
  buyer: {type: user, label: Buyer}
  quote: {type: file, label: Quote}
  receipts: {type: files, label: Receipts}
  contract: {type: file, label: Contract}
  boxes:
    type: table
    label: Boxes
    columns:
      mark: {type: text, required: true, label: Mark}
      items: {type: table, label: Items, columns: {what: {type: text, label: What}, price: {type: decimal, label: Price}}}
summary: [note, amount]
steps:
  - choose:
      id: sanity
      branches: [{id: nothing, when: form.amount <= 0, steps: [finish: {id: free, name: Nothing to pay, as: rejected}]}]
      otherwise: []
  - approve: {id: manager, name: Manager, by: [{manager: 1}], hidden: [contract], editable: [note, quote]}
  - approve: {id: votes, name: Directors, by: [{role: director}], rule: {at_least: 2}}
---
flow: petty
steps: [approve: {id: finance, name: Finance, by: [{role: finance}], rule: pool}]
---
flow: split
form: {ways: {type: integer, required: true, label: Ways}}
steps:
  - approve: {id: first, by: [ann]}
  - compute: {id: share, name: Sharing out, set: {share: 90 / form.ways}}
  - approve: {id: second, by: [eve]}
  - approve: {id: third, by: [kim]}
---
flow: hurry
steps: [approve: {id: quick, by: [ann], due: 2s, on_timeout: escalate}]
---
flow: late
steps: [approve: {id: tardy, by: [hal], due: 1s}]
---
flow: slow
steps: [approve: {id: slow, name: Slow step, by: [wei]}]
---
flow: two
form: {asks: {type: boolean, required: true}}
steps: [approve: {id: even, name: Even step, by: [wei], skip_when: not form.asks}]
