# The clock starts on Monday 2027-01-04 at 09:00 UTC.
directory: company.yaml
cases:
  - name: a night shift is worked into a holiday, and not out of it
    calendar: {calendar: c, time_zone: UTC, hours: 22:00-06:00, holidays: [2027-01-05]}
    flow: {flow: t, calendar: c, steps: [approve: {id: a, by: [ann], due: 1d1h}]}
    script: [{by: ivy, do: SUBMIT, then: {due: {ann: 2027-01-06T23:00:00Z}}}]

  - name: someone with no calendar has the one called approver
    calendar: {calendar: approver, time_zone: UTC, hours: 14:00-22:00}
    flow: {flow: t, calendar: approver, steps: [approve: {id: a, by: [ann], due: 2h}]}
    script: [{by: ivy, do: SUBMIT, then: {due: {ann: 2027-01-04T16:00:00Z}}}]

  - name: an absence ends with its last day in the person's own zone
    directory:
      users: [{id: ivy}, {id: sam}, {id: ann, department: east, away: {to: sam, until: 2027-01-04}}]
      departments: [{id: east, time_zone: Asia/Shanghai}]
    flow: {flow: t, steps: [approve: {id: a, by: [ann]}, approve: {id: b, by: [ann]}]}
    script:
      - {by: ivy, do: SUBMIT, then: {open: [sam]}}
      - {wait: 7h}
      - {by: sam, do: APPROVE, then: {open: [ann]}}
