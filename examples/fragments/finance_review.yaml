# For any flow whose form has an `amount`.
fragment: finance_review
steps:
  - approve: {id: finance, name: Finance, by: [{role: finance}], rule: any, delegate_to: [{role: finance}]}
  - approve: {id: cfo, name: CFO, skip_when: form.amount < 5000, by: [{role: cfo}], rule: any, apart_from: [finance]}
