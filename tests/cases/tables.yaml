# Lookup tables, and what else may change under a running request.
directory: policy-company.yaml
tables:
  rates: [{currency: EUR, usd: 1.1}, {currency: CNY, usd: 0.14}]
flow:
  flow: t
  tables: &rates
    rates: {key: currency, columns: {usd: {type: decimal, required: true}}}
  form:
    amount: {type: decimal, required: true}
    currency: {type: text, required: true, one_of: {table: rates}}
    usd: {type: decimal, computed: "form.amount * tables.rates[form.currency].usd"}
    note: {type: text, minor: true}
  steps:
    - approve: {id: a, by: [ann], editable: [note, amount]}
    - approve: {id: b, by: [bob], editable: [note, amount]}
cases:
  - name: the choices are the keys of the latest version
    script:
      - {by: ivy, do: SUBMIT, form: {amount: 100, currency: GBP}, refused: INVALID_FORM}
      - {tables: {rates: [{currency: GBP, usd: 1.275}]}}
      - {by: ivy, do: SUBMIT, form: {amount: 100, currency: EUR}, refused: INVALID_FORM}
      - {by: ivy, do: SUBMIT, form: {amount: 100, currency: GBP}, then: {form: {usd: 127.5}}}

  - name: correcting a note does not work a total out again at a new rate, and changing the amount does
    script:
      - {by: ivy, do: SUBMIT, form: {amount: 100, currency: EUR}, then: {form: {usd: 110}}}
      - {tables: {rates: [{currency: EUR, usd: 2}]}, then: {form: {usd: 110}}}
      - {by: ann, do: APPROVE, form: {note: Taxi}, then: {form: {usd: 110}, open: [bob]}}
      - {by: bob, do: APPROVE, form: {amount: 90}, then: {form: {usd: 180}, open: [ann]}}

  - name: a group's edit leaves the other rows at their old rate, and their approvals standing
    flow: &lines
      flow: t
      tables: *rates
      form:
        lines:
          type: table
          required: true
          columns:
            dept: {type: department, required: true}
            amount: {type: decimal, required: true}
            currency: {type: text, default: EUR, one_of: {table: rates}}
            usd: {type: decimal, computed: "row.amount * tables.rates[row.currency].usd"}
      steps:
        - approve: {id: heads, per: lines.dept, by: [{department_head: 1, of: group}], editable: [lines]}
        - approve: {id: books, by: [cai], editable: [lines]}
    script:
      - &submit {by: ivy, do: SUBMIT, form: {lines: [{dept: east, amount: 100}, {dept: west, amount: 100, currency: CNY}]}}
      - {by: mei, do: APPROVE}
      - {tables: {rates: [{currency: EUR, usd: 2}, {currency: CNY, usd: 0.5}]}}
      - by: sam
        do: APPROVE
        form: {lines: [{dept: east, amount: 90}]}
        then:
          open: [cai]
          form: {lines: [{dept: east, amount: 90, currency: EUR, usd: 180}, {dept: west, amount: 100, currency: CNY, usd: 14}]}

  - name: a row that is left alone is not judged again, wherever it stands, but a copy of it is
    flow: *lines
    script:
      - *submit
      - {by: mei, do: APPROVE}
      - {by: sam, do: APPROVE}
      - {tables: {rates: [{currency: EUR, usd: 2}]}}
      - by: cai
        do: EXECUTE
        form: {lines: [{dept: east, amount: 100}, &west {dept: west, amount: 100.0, currency: CNY}, *west]}
        refused: INVALID_FORM
      - {by: cai, do: EXECUTE, form: {lines: [{dept: east, amount: 100, usd: 1}, *west]}, refused: INVALID_FORM}
      - {by: cai, do: EXECUTE, form: {lines: [*west, {dept: east, amount: 100}]}, then: {open: [cai]}}
      - {by: cai, do: APPROVE, form: {lines: [*west, {dept: east, amount: 90}]}, then: {open: [sam]}}

  - name: resubmitting works every row out again
    flow: *lines
    script:
      - {by: ivy, do: SUBMIT, form: {lines: [{dept: east, amount: 100}]}}
      - {by: sam, do: RETURN}
      - {tables: {rates: [{currency: EUR, usd: 2}]}}
      - {by: ivy, do: RESUBMIT, then: {form: {lines: [{dept: east, amount: 100, currency: EUR, usd: 200}]}}}

  - name: a cell follows another that follows a field
    flow:
      flow: t
      tables: *rates
      form:
        currency: {type: text, required: true}
        lines:
          type: table
          required: true
          columns:
            amount: {type: decimal, required: true}
            rate: {type: decimal, computed: "tables.rates[form.currency].usd"}
            usd: {type: decimal, computed: row.amount * row.rate, max: 1000}
      steps: [approve: {id: a, by: [ann], editable: [currency]}]
    script:
      - {by: ivy, do: SUBMIT, form: {currency: CNY, lines: [{amount: 100}]}}
      - {by: ann, do: EXECUTE, form: {currency: EUR}, then: {form: {lines: [{amount: 100, rate: 1.1, usd: 110}]}}}
      - {tables: {rates: [{currency: CNY, usd: 20}]}}
      - {by: ann, do: EXECUTE, form: {currency: CNY}, refused: INVALID_FORM}

  - name: a condition that an edit does not touch neither refuses it nor fills anything in
    flow:
      flow: t
      tables: *rates
      form:
        currency: {type: text, required: true}
        hedge: {type: text, default: none, show_when: "tables.rates[form.currency].usd > 1"}
        reason: {type: text, required_when: "tables.rates[form.currency].usd > 1"}
        note: {type: text}
      steps: [approve: {id: a, by: [ann], editable: [note]}]
    script:
      - {by: ivy, do: SUBMIT, form: {currency: CNY}}
      - {tables: {rates: [{currency: CNY, usd: 2}]}}
      - {by: ann, do: EXECUTE, form: {note: Taxi}, then: {form: {hedge: null}}}
      - {tables: {rates: [{currency: EUR, usd: 2}]}}
      - {by: ann, do: APPROVE, form: {note: Train}, then: {status: APPROVED}}

  - name: a case's own table takes the place of the file's
    tables: {rates: [{currency: EUR, usd: 3}]}
    script: [{by: ivy, do: SUBMIT, form: {amount: 100, currency: EUR}, then: {form: {usd: 300}}}]

  - name: a later version changes no past decision
    flow: &large
      flow: t
      tables: *rates
      form: {amount: {type: decimal, required: true}, currency: {type: text, required: true}, note: {type: text, minor: true}}
      steps:
        - approve: {id: large, by: [max], skip_when: "form.amount * tables.rates[form.currency].usd < 1000"}
        - approve: {id: a, by: [ann], editable: [note]}
    script:
      - {by: ivy, do: SUBMIT, form: {amount: 900, currency: EUR}, then: {open: [ann]}}
      - {tables: {rates: [{currency: EUR, usd: 2}]}, then: {open: [ann]}}
      - {by: ivy, do: SUBMIT, instance: later, form: {amount: 900, currency: EUR}, then: {open: [max]}}
      - {by: ann, do: APPROVE, form: {note: Taxi}, then: {status: APPROVED}}

  - name: a missing row skips no step
    flow: *large
    script: [{by: ivy, do: SUBMIT, form: {amount: 1, currency: GBP}, refused: EXPRESSION_FAILED}]

  - name: a row that has gone fails a running request until it is back
    flow:
      flow: t
      tables: *rates
      steps:
        - approve: {id: a, by: [ann]}
        - approve: {id: b, by: [max], skip_when: "tables.rates['EUR'].usd < 2"}
    script:
      - {by: ivy, do: SUBMIT}
      - {tables: {rates: [{currency: CNY, usd: 0.14}]}}
      - {by: ann, do: APPROVE, then: {status: FAILED}}
      - {tables: {rates: [{currency: EUR, usd: 2}]}}
      - {by: zed, do: ADMIN_RETRY, comment: The rate is back., then: {status: RUNNING, open: [max]}}

  - name: nothing is submitted until the flow's table is published
    flow: {flow: t, tables: {centres: {key: code}}, steps: [approve: {id: a, by: [ann]}]}
    script:
      - {by: ivy, do: SUBMIT, refused: UNKNOWN_FLOW}
      - {tables: {centres: [{code: C1}]}}
      - {by: ivy, do: SUBMIT, then: {open: [ann]}}

  - name: the form picks the column, in a file that a German spreadsheet saved
    tables: {limits: tables-limits.csv}
    flow:
      flow: t
      tables: {limits: {key: grade, columns: {hotel: {type: decimal, required: true}, meals: {type: decimal, required: true}}}}
      form: {grade: {type: text, required: true}, kind: {type: text, required: true}}
      steps:
        - compute: {id: c, set: {limit: "tables.limits[form.grade][form.kind]"}}
        - approve: {id: a, by: [ann]}
    script:
      - {by: ivy, do: SUBMIT, form: {grade: "7", kind: hotel}, refused: EXPRESSION_FAILED}
      - {by: ivy, do: SUBMIT, form: {grade: "07", kind: taxi}, refused: EXPRESSION_FAILED}
      - {by: ivy, do: SUBMIT, instance: one, form: {grade: "08", kind: hotel}, then: {variables: {limit: 2000}}}
      - {by: ivy, do: SUBMIT, instance: two, form: {grade: "08", kind: meals}, then: {variables: {limit: 95.5}}}

  - name: a request keeps the version of the flow that it started on
    flow: {flow: t, title: "'First'", steps: [approve: {id: a, by: [ann]}]}
    script:
      - {by: ivy, do: SUBMIT, then: {title: First}}
      - {publish: {flow: t, title: "'Second'", steps: [approve: {id: b, by: [bob]}, approve: {id: a, by: [ann]}]}}
      - {by: ivy, do: SUBMIT, instance: later, then: {title: Second, open: [bob]}}
      - {by: ann, do: APPROVE, step: a, then: {status: APPROVED}}

  - name: a pool follows an import
    directory: tables-people.csv
    flow: {flow: t, steps: [approve: {id: a, by: [{role: finance}], rule: pool}]}
    script:
      - {by: ivy, do: SUBMIT, then: {open: [bob, cai]}}
      - {directory: {users: [{id: bob, active: false}, {id: dan, roles: [finance]}]}, then: {open: [cai, dan]}}

  - name: a payment names an order that has been approved
    flow: {flow: order, steps: [approve: {id: a, by: [ann]}]}
    script:
      - publish:
          flow: payment
          form: {order: {type: request, required: true, flow: order, status: approved}}
          steps: [approve: {id: a, by: [bob]}]
      - {by: ivy, do: SUBMIT, instance: order-1, business_key: chairs}
      - {by: ivy, do: SUBMIT, instance: order-2, business_key: chairs, refused: DUPLICATE_BUSINESS_KEY}
      - {by: ivy, do: SUBMIT, flow: payment, form: {order: order-1}, refused: INVALID_FORM}
      - {by: ann, do: APPROVE, instance: order-1}
      - {by: ivy, do: SUBMIT, flow: payment, form: {order: order-1}, then: {open: [bob]}}
