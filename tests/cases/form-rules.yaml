# Bounds, defaults, conditions, computed fields and checks.
directory: policy-company.yaml
cases:
  - name: bounds hold on numbers, dates, lengths and counts, and include their ends
    flow:
      flow: t
      form:
        amount: {type: decimal, min: 0.01, max: 100}
        day: {type: date, min: 2027-01-01, max: 2027-12-31}
        at: {type: datetime, max: "2027-06-01T00:00:00+08:00"}
        code: {type: text, min: 2, max: 3}
        people: {type: users, max: 1}
        rows: {type: table, min: 2, columns: {n: {type: integer, max: 5}}}
      steps: [approve: {id: a, by: [ann]}]
    script:
      - {by: ivy, do: SUBMIT, form: {amount: 0}, refused: INVALID_FORM}
      - {by: ivy, do: SUBMIT, form: {amount: 100.001}, refused: INVALID_FORM}
      - {by: ivy, do: SUBMIT, form: {day: "2026-12-31"}, refused: INVALID_FORM}
      - {by: ivy, do: SUBMIT, form: {at: "2027-05-31T16:00:01Z"}, refused: INVALID_FORM}
      - {by: ivy, do: SUBMIT, form: {code: "会"}, refused: INVALID_FORM}
      - {by: ivy, do: SUBMIT, form: {people: [ann, bob]}, refused: INVALID_FORM}
      - {by: ivy, do: SUBMIT, form: {rows: [{n: 1}]}, refused: INVALID_FORM}
      - {by: ivy, do: SUBMIT, form: {rows: [{n: 1}, {n: 6}]}, refused: INVALID_FORM}
      - by: ivy
        do: SUBMIT
        form: {amount: 100, day: "2027-01-01", at: "2027-05-31T16:00:00Z", code: "会签人", people: [ann], rows: [{n: 5}, {}]}

  - name: a pattern must match the whole text
    flow: {flow: t, form: {iban: {type: text, pattern: "DE[0-9]{4}|none"}}, steps: [approve: {id: a, by: [ann]}]}
    script:
      - {by: ivy, do: SUBMIT, form: {iban: "DE12345"}, refused: INVALID_FORM}
      - {by: ivy, do: SUBMIT, form: {iban: "to none"}, refused: INVALID_FORM}
      - {by: ivy, do: SUBMIT, form: {iban: "DE1234\n"}, refused: INVALID_FORM}
      - {by: ivy, do: SUBMIT, form: {iban: "DE1234"}}

  - name: a default fills a field whenever it is empty, and choices may have labels
    flow:
      flow: t
      form:
        unit: {type: department, required: true, default: {from: initiator.department}}
        kind: {type: text, one_of: {train: Train, car: Own car}, default: train}
        urgent: {type: boolean, default: no}
        grade: {type: integer, default: {from: initiator.attributes.grade}}
      steps: [approve: {id: a, by: [ann], editable: [kind]}]
    script:
      - {by: ivy, do: SUBMIT, form: {kind: Own car}, refused: INVALID_FORM}
      - {by: eve, do: SUBMIT, refused: INVALID_FORM}
      - {by: ivy, do: SUBMIT, form: {kind: car}, then: {form: {unit: lab, kind: car, urgent: false, grade: null}}}
      - {by: ann, do: EXECUTE, form: {kind: null}, then: {form: {kind: train}}}

  - name: a field that is not shown has no value, and is required only while it is
    flow:
      flow: t
      form:
        plate: {type: text, required: true, max: 8, show_when: "form.kind == 'car'"}
        kind: {type: text, one_of: [train, car]}
      steps: [approve: {id: a, by: [ann]}, approve: {id: b, by: [bob], editable: [kind, plate]}]
    script:
      - {by: ivy, do: SUBMIT, form: {kind: car}, refused: INVALID_FORM}
      - {by: ivy, do: SUBMIT, form: {plate: far too long}, then: {form: {plate: null}}}
      - {by: ann, do: APPROVE}
      - {by: bob, do: EXECUTE, form: {kind: car}, refused: INVALID_FORM}
      - {by: bob, do: EXECUTE, form: {kind: car, plate: B-1}, then: {form: {plate: B-1}}}
      - {by: bob, do: EXECUTE, form: {kind: train}, then: {form: {plate: null}}}

  - name: columns are computed, shown and required row by row
    flow:
      flow: t
      form:
        total: {type: decimal, max: 1000, computed: "sum(map(form.lines, #.sum))"}
        lines:
          type: table
          required: true
          columns:
            sum: {type: decimal, computed: row.count * row.price}
            count: {type: integer, default: 1}
            price: {type: decimal, required: true}
            why: {type: text, required_when: row.sum > 100}
      steps: [approve: {id: a, by: [ann], editable: [lines]}]
    script:
      - {by: ivy, do: SUBMIT, form: {lines: [{price: 5}, {count: 3, price: 50}]}, refused: INVALID_FORM}
      - {by: ivy, do: SUBMIT, form: {lines: [{price: 1001, why: x}]}, refused: INVALID_FORM}
      - by: ivy
        do: SUBMIT
        form: {lines: [{price: 5}, {count: 3, price: 50, why: chairs}]}
        then: {form: {total: 155, lines: [{count: 1, price: 5, sum: 5}, {count: 3, price: 50, sum: 150, why: chairs}]}}
      - {by: ann, do: EXECUTE, form: {lines: [{count: 2, price: 5}]}, then: {form: {total: 10}}}

  - name: a total that is sent must be the one that is computed
    flow:
      flow: t
      form: {net: {type: decimal, required: true}, gross: {type: decimal, computed: form.net * 1.2}}
      steps: [approve: {id: a, by: [ann]}]
    script:
      - {by: ivy, do: SUBMIT, form: {net: 100, gross: 1}, refused: INVALID_FORM}
      - {by: ivy, do: SUBMIT, form: {net: 100, gross: 120}}
      - {by: ann, do: APPROVE, form: {gross: 1}, refused: FIELD_NOT_EDITABLE}
      - {by: ann, do: RETURN}
      - {by: ivy, do: RESUBMIT, form: {gross: 1}, refused: INVALID_FORM}
      - {by: ivy, do: RESUBMIT, form: {gross: null}, then: {form: {gross: 120}}}
      - {by: ann, do: RETURN}
      - {by: ivy, do: RESUBMIT, form: {net: 200, gross: 120}, then: {form: {gross: 240}}}

  - name: a computed field voids approvals, though what it is computed from is minor
    flow:
      flow: t
      form: {net: {type: decimal, required: true, minor: true}, gross: {type: decimal, computed: form.net * 2}}
      steps: [approve: {id: a, by: [ann]}, approve: {id: b, by: [bob], editable: [net]}]
    script:
      - {by: ivy, do: SUBMIT, form: {net: 1}}
      - {by: ann, do: APPROVE}
      - {by: bob, do: APPROVE, form: {net: 500}, then: {status: RUNNING, open: [ann]}}

  - name: a check that cannot be worked out has failed, and checks hold on edits
    flow:
      flow: t
      form: {amount: {type: decimal, required: true}, budget: {type: decimal}, day: {type: date, required: true}}
      checks:
        - {that: form.amount <= form.budget, field: amount, message: It is over the budget.}
        - {that: "form.day >= request.submitted_at.startOf('day')", message: It is in the past.}
      steps: [approve: {id: a, by: [ann], editable: [amount, budget]}]
    script:
      - {by: ivy, do: SUBMIT, form: {amount: 5, day: "2099-01-01"}, refused: INVALID_FORM}
      - {by: ivy, do: SUBMIT, form: {amount: 5, budget: 9, day: "2020-01-01"}, refused: INVALID_FORM}
      - {by: ivy, do: SUBMIT, form: {amount: 5, budget: 9, day: "2099-01-01"}}
      - {by: ann, do: APPROVE, form: {amount: 10}, refused: INVALID_FORM}
      - {by: ann, do: APPROVE, form: {budget: null}, refused: INVALID_FORM}
      - {by: ann, do: APPROVE, form: {amount: 9}, then: {status: APPROVED}}

  - name: each yes stays good up to the number that it was given on
    flow:
      flow: t
      form: {amount: {type: decimal, minor: lowered}}
      steps:
        - approve: {id: a, by: [ann]}
        - approve: {id: b, by: [bob], editable: [amount]}
        - approve: {id: c, by: [cai], editable: [amount]}
    script:
      - {by: ivy, do: SUBMIT, form: {amount: 100}}
      - {by: ann, do: APPROVE}
      - {by: bob, do: APPROVE, form: {amount: 50}, then: {open: [cai]}}
      - {by: cai, do: EXECUTE, form: {amount: 100}, then: {tasks: {ann: COMPLETED, bob: ASSIGNED}}}
      - {by: bob, do: APPROVE}
      - {by: cai, do: EXECUTE, form: {amount: 100.01}, then: {tasks: {ann: ASSIGNED}}}
      - {by: ann, do: APPROVE}
      - {by: bob, do: APPROVE}
      - {by: cai, do: APPROVE, form: {amount: null}, then: {status: RUNNING, open: [ann]}}

  - name: what has been paid cannot be lowered
    flow:
      flow: t
      form: {amount: {type: decimal, required: true, minor: lowered}}
      steps: [approve: {id: a, by: [ann]}, service: {id: pay, type: pay}, approve: {id: b, by: [bob], editable: [amount]}]
    script:
      - {by: ivy, do: SUBMIT, form: {amount: 100}}
      - {by: ann, do: APPROVE}
      - {by: erp, do: COMPLETE, step: pay}
      - {by: bob, do: APPROVE, form: {amount: 50}, refused: IRREVERSIBLE}

  - name: nobody edits what they may not see, or finds it by trying values
    flow:
      flow: t
      form:
        salary: {type: decimal, visible_to: [{role: finance}]}
        bonus: {type: decimal, required: true}
        note: {type: text}
      checks: [{that: form.bonus <= (form.salary ?? 0), message: The bonus is too high.}]
      steps: [approve: {id: a, by: [ann, bob], editable: [salary, bonus, note]}]
    script:
      - {by: ivy, do: SUBMIT, form: {salary: 100, bonus: 10}}
      - {by: ann, do: EXECUTE, form: {salary: 100}, refused: FIELD_NOT_EDITABLE}
      - {by: ann, do: EXECUTE, form: {bonus: 20}, refused: FIELD_NOT_EDITABLE}
      - {by: ann, do: EXECUTE, form: {note: fine}}
      - {by: bob, do: EXECUTE, form: {salary: 200, bonus: 150}}
