directory: ../company.yaml
flow: ../flows/expense.yaml
cases:
  - name: a small claim needs the manager and one accountant
    script:
      - {by: ivy, do: SUBMIT, form: {amount: 120.50, category: meals}, then: {open: [ann]}}
      - {by: ann, do: APPROVE, then: {open: [bob, cai]}}
      - {by: bob, do: APPROVE, form: {category: travel}, then: {status: APPROVED, form: {category: travel}}}

  - name: a large claim also needs two directors
    script:
      - {by: ivy, do: SUBMIT, form: {amount: 10000}}
      - {by: ann, do: APPROVE, then: {open: [fay, max, mei, sam]}}
      - {by: fay, do: REJECT, comment: too dear, then: {status: RUNNING}}
      - {by: max, do: APPROVE}
      - {by: sam, do: APPROVE, then: {open: [bob, cai], tasks: {mei: CANCELLED}}}

  - name: finance can correct the category but not the amount
    script:
      - {by: ivy, do: SUBMIT, form: {amount: 900}}
      - {by: ann, do: APPROVE}
      - {by: bob, do: APPROVE, form: {amount: 9000}, refused: FIELD_NOT_EDITABLE}

  - name: an accountant does not pass their own claim
    script:
      - {by: bob, do: SUBMIT, form: {amount: 80}}
      - {by: fay, do: APPROVE, then: {open: [cai]}}

  - name: the CEO's claim goes to the CFO
    script:
      - {by: max, do: SUBMIT, form: {amount: 80}, then: {open: [fay]}}

  - name: a claim for nothing is refused, and can be corrected
    script:
      - {by: ivy, do: SUBMIT, form: {amount: -5}, refused: INVALID_FORM}
      - {by: ivy, do: SUBMIT, form: {amount: 5}, then: {open: [ann]}}

  - name: a director cannot hand their vote to a junior
    script:
      - {by: ivy, do: SUBMIT, form: {amount: 10000}}
      - {by: ann, do: APPROVE}
      - {by: sam, do: DELEGATE, users: [eve], refused: INELIGIBLE_USER}
      - {by: sam, do: FORWARD, users: [eve], refused: INELIGIBLE_USER}
