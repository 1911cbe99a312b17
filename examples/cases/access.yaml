directory: ../company.yaml
flow: ../flows/access.yaml
cases:
  - name: a manager who is in security counts once
    script:
      - {by: lin, do: SUBMIT, form: {system: payments, ticket: "4711"}, refused: INVALID_FORM}
      - {by: lin, do: SUBMIT, form: {system: payments, ticket: INC-4711}, then: {title: READ access to payments, open: [wei]}}
      - {by: wei, do: APPROVE, then: {open: [dev]}}
      - {by: dev, do: DELEGATE, users: [wei], refused: SEPARATION_OF_DUTIES}
      - {by: dev, do: APPROVE, refused: REASON_REQUIRED}
      - {by: dev, do: APPROVE, comment: The incident is open.}
      - {by: erp, do: COMPLETE, step: grant, then: {status: APPROVED}}

  - name: after an hour it is too late
    script:
      - {by: lin, do: SUBMIT, form: {system: payments, ticket: INC-4711}}
      - {by: wei, do: APPROVE}
      - {wait: 1h, then: {status: REJECTED}}
      - {by: dev, do: APPROVE, comment: Sorry., refused: WRONG_INSTANCE_STATUS}
