directory: policy-company.yaml
cases:
  - name: wrong input is refused, and can be corrected
    flow:
      flow: t
      form:
        amount: {type: decimal, required: true, min: 0.01}
        kind: {type: text, one_of: [train, car], default: train}
        plate: {type: text, show_when: "form.kind == 'car'", required_when: "form.kind == 'car'"}
        first: {type: date, required: true}
        last: {type: date, required: true}
      checks: [{that: form.last >= form.first, field: last, message: The trip cannot end before it begins.}]
      steps: [approve: {id: a, by: [ann]}]
    script:
      - {by: ivy, do: SUBMIT, form: {amount: -5, first: "2027-03-01", last: "2027-03-02"}, refused: INVALID_FORM}
      - {by: ivy, do: SUBMIT, form: {amount: 5, first: "2027-03-09", last: "2027-03-02"}, refused: INVALID_FORM}
      - {by: ivy, do: SUBMIT, form: {amount: 5, kind: car, first: "2027-03-01", last: "2027-03-02"}, refused: INVALID_FORM}
      - {by: ivy, do: SUBMIT, form: {amount: 5, first: "2027-03-01", last: "2027-03-02"}, then: {form: {kind: train}, open: [ann]}}

  - name: a total is computed, and lowering it keeps the earlier yes
    flow:
      flow: t
      form:
        lines: {type: table, required: true, minor: true, columns: {amount: {type: decimal, required: true}}}
        total: {type: decimal, minor: lowered, computed: "sum(map(form.lines, #.amount))"}
      steps: [approve: {id: a, by: [ann]}, approve: {id: b, by: [bob], editable: [lines]}]
    script:
      - {by: ivy, do: SUBMIT, form: {lines: [{amount: 10}, {amount: 20}]}, then: {form: {total: 30}}}
      - {by: ann, do: APPROVE}
      - {by: bob, do: APPROVE, form: {lines: [{amount: 10}]}, then: {status: APPROVED, form: {total: 10}}}

  - name: managers are asked until one's limit covers the amount, and the limit binds whoever holds the last seat
    flow:
      flow: t
      form: {amount: {type: decimal, required: true}}
      steps: [approve: {id: a, by: [{managers: all, until: approver.attributes.limit >= form.amount}], rule: in_order}]
    script:
      - {by: ivy, do: SUBMIT, form: {amount: 1000}, then: {open: [ann]}}
      - {by: ann, do: APPROVE, then: {open: [sam]}}
      - {by: sam, do: DELEGATE, users: [eve], refused: INELIGIBLE_USER}
      - {by: sam, do: DELEGATE, users: [mei]}
      - {by: mei, do: APPROVE, then: {status: APPROVED}}

  - name: a table gives the rate and the cost centre's owner
    tables:
      rates: [{currency: EUR, usd: 1.1}, {currency: CNY, usd: 0.14}]
      centres: [{code: C1, owner: bob}, {code: C2, owner: cai}]
    flow:
      flow: t
      tables:
        rates: {key: currency, columns: {usd: {type: decimal, required: true}}}
        centres: {key: code, columns: {owner: {type: user, required: true}}}
      form:
        amount: {type: decimal, required: true}
        currency: {type: text, required: true, one_of: {table: rates}}
        centre: {type: text, required: true, one_of: {table: centres}}
      steps:
        - compute: {id: c, set: {usd: "form.amount * tables.rates[form.currency].usd", owner: "tables.centres[form.centre].owner"}}
        - approve: {id: a, by: [{variable: owner}]}
    script:
      - {by: ivy, do: SUBMIT, form: {amount: 100, currency: CNY, centre: C9}, refused: INVALID_FORM}
      - {by: ivy, do: SUBMIT, form: {amount: 100, currency: CNY, centre: C2}, then: {variables: {usd: 14}, open: [cai]}}

  - name: each department's head decides its own lines, and only large groups go higher
    flow:
      flow: t
      form: {lines: {type: table, required: true, columns: {dept: {type: department, required: true}, amount: {type: decimal, required: true}}}}
      steps:
        - approve: {id: heads, per: lines.dept, by: [{department_head: 1, of: group}]}
        - approve: {id: large, per: lines.dept, by: [max], skip_when: "sum(map(group.rows, #.amount)) < 1000"}
    script:
      - {by: ivy, do: SUBMIT, form: {lines: [{dept: east, amount: 600}, {dept: west, amount: 5}, {dept: east, amount: 600}]}, then: {open: [sam, mei]}}
      - {by: sam, do: APPROVE}
      - {by: mei, do: APPROVE, then: {open: [max]}}
      - {by: max, do: APPROVE, then: {status: APPROVED}}

  - name: whoever prepared the payment does not check it
    flow:
      flow: t
      steps:
        - work: {id: prepare, by: [{role: finance}], rule: any}
        - approve: {id: check, by: [{role: finance}], rule: any, apart_from: [prepare]}
    script:
      - {by: ivy, do: SUBMIT}
      - {by: bob, do: COMPLETE, then: {open: [cai]}}
      - {by: zed, do: ADMIN_REASSIGN, task: cai, users: [bob], comment: faster, refused: SEPARATION_OF_DUTIES}

  - name: a step says what its people may do
    flow:
      flow: t
      steps: [approve: {id: a, by: [sam], delegate_to: [{role: director}], forbid: [add_sign], needs_comment: [reject]}]
    script:
      - {by: ivy, do: SUBMIT}
      - {by: sam, do: ADD_SIGN, users: [eve], refused: NOT_ALLOWED}
      - {by: sam, do: DELEGATE, users: [eve], refused: INELIGIBLE_USER}
      - {by: sam, do: DELEGATE, users: [mei]}
      - {by: mei, do: REJECT, refused: REASON_REQUIRED}

  - name: the accountant of the requester's own part of the company
    flow: {flow: t, steps: [approve: {id: a, by: [{role: finance, in: initiator}], rule: any}]}
    script: [{by: ivy, do: SUBMIT, then: {open: [bob]}}]

  - name: most of the shares, and the chair has a veto
    flow:
      flow: t
      steps: [approve: {id: a, by: [ann, sam, mei], rule: {percent: 51}, weight: approver.attributes.shares, veto: [mei]}]
    script:
      - {by: ivy, do: SUBMIT}
      - {by: ann, do: APPROVE, then: {status: RUNNING}}
      - {by: mei, do: APPROVE, then: {status: APPROVED}}

  - name: a request expires, wherever it is
    flow: {flow: t, expires: 1h, steps: [approve: {id: a, by: [ann]}]}
    script:
      - {by: ivy, do: SUBMIT}
      - {wait: 50m}
      - {by: ann, do: RETURN, comment: why}
      - {wait: 11m, then: {status: REJECTED, open: []}}

  - name: a deadline comes from the form
    flow:
      flow: t
      form: {leaves: {type: datetime, required: true}}
      steps: [approve: {id: a, by: [ann], due: {at: "form.leaves.sub(1, 'day')"}}]
    script: [{by: ivy, do: SUBMIT, form: {leaves: "2027-01-20T08:00:00Z"}, then: {due: {ann: 2027-01-19T08:00:00Z}}}]

  - name: Friday ends at noon
    calendar: {calendar: c, time_zone: UTC, hours: {mon: "09:00-17:00", tue: "09:00-17:00", wed: "09:00-17:00", thu: "09:00-17:00", fri: "09:00-12:00"}}
    flow: {flow: t, calendar: c, steps: [approve: {id: a, by: [ann], due: 4h}]}
    script:
      - {wait: 97h} # Friday 10:00
      - {by: ivy, do: SUBMIT, then: {due: {ann: 2027-01-11T11:00:00Z}}}
