directory: ../company.yaml
flow: ../flows/leave.yaml
cases:
  - name: a week of holiday needs only the manager, and the cover is told
    script:
      - by: ivy
        do: SUBMIT
        form: {kind: annual, first_day: 2027-02-01, last_day: 2027-02-05, cover: dev}
        then: {open: [ann], form: {days: 5}}
      - {by: ann, do: APPROVE, then: {status: APPROVED, copied: [dev]}}

  - name: long unpaid leave goes to the head of department and to HR
    script:
      - {by: ivy, do: SUBMIT, form: {kind: unpaid, first_day: 2027-02-01, last_day: 2027-03-31}}
      - {by: ann, do: APPROVE, then: {open: [sam]}}
      - {by: sam, do: APPROVE, then: {open: [hal]}}
      - {by: hal, do: APPROVE, then: {status: APPROVED}}

  - name: a manager who also heads the department is asked once
    script:
      - {by: ann, do: SUBMIT, form: {kind: annual, first_day: 2027-07-01, last_day: 2027-07-21}}
      - {by: sam, do: APPROVE, then: {status: APPROVED}}

  - name: leave that ends before it begins is refused, and can be corrected
    script:
      - {by: ivy, do: SUBMIT, form: {kind: sick, first_day: 2027-02-05, last_day: 2027-02-01}, refused: INVALID_FORM}
      - {by: ivy, do: SUBMIT, form: {kind: sick, first_day: 2027-02-01, last_day: 2027-02-05}, then: {open: [ann]}}

  - name: a request that the manager leaves for two days goes up
    script:
      - {by: ivy, do: SUBMIT, form: {kind: annual, first_day: 2027-02-01, last_day: 2027-02-01}}
      - {wait: 47h, then: {open: [ann], reminders: {ann: 1}}}
      - {wait: 1h, then: {open: [sam]}}

  - name: leave is cancelled with the manager's consent, and the cover is told
    script:
      - {by: ivy, do: SUBMIT, form: {kind: annual, first_day: 2027-07-01, last_day: 2027-07-21, cover: dev}}
      - {by: ann, do: APPROVE}
      - {by: sam, do: APPROVE, then: {status: APPROVED}}
      - {instance: cancel, by: ivy, do: REVOKE, original_id: case, then: {open: [ann]}}
      - {instance: cancel, by: ann, do: APPROVE, then: {status: APPROVED, copied: [dev]}}
      - {by: ivy, do: COMMENT, comment: Next year then, then: {status: APPROVED, mark: REVOKED}}

  - name: shortening long leave needs only the manager, and lengthening it the head again
    script:
      - {by: ivy, do: SUBMIT, form: {kind: annual, first_day: 2027-07-01, last_day: 2027-07-28}}
      - {by: ann, do: APPROVE}
      - {by: sam, do: APPROVE}
      - {instance: less, by: ivy, do: AMEND, original_id: case, form: {kind: annual, first_day: 2027-07-01, last_day: 2027-07-21}}
      - {instance: less, by: ann, do: APPROVE, then: {status: APPROVED, form: {days: 21}}}
      - {instance: more, by: ivy, do: AMEND, original_id: less, form: {kind: annual, first_day: 2027-07-01, last_day: 2027-07-22}}
      - {instance: more, by: ann, do: APPROVE, then: {open: [sam]}}
      - {instance: more, by: sam, do: REJECT}
      - {instance: moved, by: ivy, do: AMEND, original_id: less, form: {kind: annual, first_day: 2027-12-01, last_day: 2027-12-21}}
      - {instance: moved, by: ann, do: APPROVE, then: {open: [sam]}}
