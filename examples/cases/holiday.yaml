# The clock starts on Monday 2027-01-04 at 09:00 UTC.
flow: ../recipes/holiday.yaml
calendar:
  - {calendar: shanghai, time_zone: Asia/Shanghai, hours: ["09:00-17:00"]}
  - {calendar: berlin, time_zone: Europe/Berlin, hours: ["09:00-17:00"]}
directory:
  users:
    - {id: ivy, manager: ann}
    - {id: ann, manager: sam, calendar: berlin}
    - {id: sam, calendar: shanghai}
cases:
  - name: each approver has two of their own working days
    script:
      - {by: ivy, do: SUBMIT, form: {first_day: 2027-02-01, last_day: 2027-02-05}, then: {due: {ann: 2027-01-06T09:00:00Z}}}
      - {wait: 2d, then: {open: [sam], due: {sam: 2027-01-08T09:00:00Z}}}
      - {by: sam, do: APPROVE, then: {status: APPROVED}}

  - name: it cannot be approved once its first day has begun
    script:
      - {by: ivy, do: SUBMIT, form: {first_day: 2026-01-05, last_day: 2027-01-05}, refused: INVALID_FORM}
      - {by: ivy, do: SUBMIT, form: {first_day: 2027-01-05, last_day: 2027-01-05}}
      - {wait: 7h, then: {status: REJECTED}}
