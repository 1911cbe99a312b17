# Expiry, and deadlines from the form. The clock starts on Monday 2027-01-04 at 09:00 UTC.
directory: policy-company.yaml
cases:
  - name: suspension does not put expiry off
    flow: {flow: t, expires: 1h, steps: [approve: {id: a, by: [ann]}]}
    script:
      - {by: ivy, do: SUBMIT}
      - {by: zed, do: ADMIN_SUSPEND, comment: wait}
      - {wait: 59m, then: {status: SUSPENDED}}
      - {wait: 1m, then: {status: REJECTED}}

  - name: a request that has been paid no longer expires, nor does one that is approved
    flow: {flow: t, expires: 1h, steps: [approve: {id: a, by: [ann]}, service: {id: pay, type: pay}]}
    script:
      - {by: ivy, do: SUBMIT}
      - {by: ann, do: APPROVE}
      - {wait: 2h, then: {status: RUNNING}}
      - {by: erp, do: COMPLETE, step: pay, then: {status: APPROVED}}

  - name: an edit brings expiry forward, and never puts it off
    flow:
      flow: t
      form: {starts: {type: datetime, required: true}}
      expires: {at: form.starts}
      steps: [approve: {id: a, by: [ann], editable: [starts]}]
    script:
      - {by: ivy, do: SUBMIT, form: {starts: "2026-01-05T09:00:00Z"}, refused: INVALID_FORM}
      - {by: ivy, do: SUBMIT, form: {starts: "2027-01-05T09:00:00Z"}}
      - {by: ann, do: EXECUTE, form: {starts: "2027-01-04T12:00:00Z"}}
      - {by: ann, do: EXECUTE, form: {starts: "2027-02-01T12:00:00Z"}}
      - {wait: 3h, then: {status: REJECTED}}

  - name: nobody but the timer expires a request
    flow: {flow: t, expires: 1h, steps: [approve: {id: a, by: [ann]}]}
    script:
      - {by: ivy, do: SUBMIT}
      - {by: zed, do: EXPIRE, comment: now, refused: NOT_ALLOWED}
      - {by: "huiqian:timer", do: EXPIRE, timer_id: 1, refused: EARLY_TIMER}
      - {by: "huiqian:timer", do: EXPIRE, timer_id: 2, refused: STALE_TIMER}

  - name: a deadline from the form follows edits, stands through a suspension, and escalates once
    flow:
      flow: t
      form: {day: {type: date, required: true}}
      steps: [approve: {id: a, by: [ann], editable: [day], due: {at: "d(form.day, 'Asia/Shanghai')"}, on_timeout: escalate}]
    script:
      - {by: ivy, do: SUBMIT, form: {day: "2027-01-20"}, then: {due: {ann: 2027-01-19T16:00:00Z}}}
      - {by: ann, do: EXECUTE, form: {day: "2027-01-07"}, then: {due: {ann: 2027-01-06T16:00:00Z}}}
      - {by: zed, do: ADMIN_SUSPEND, comment: wait}
      - {wait: 1d}
      - {by: zed, do: ADMIN_RESUME, comment: go on, then: {due: {ann: 2027-01-06T16:00:00Z}}}
      - {wait: 9d, then: {open: [sam]}}
