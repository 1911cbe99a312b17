# Where the random test's oracle and the engine once disagreed. Limits: ann 100, sam and mei 5,000, max 1,000,000.
directory: policy-company.yaml
cases:
  - name: a veto's seat can be reassigned but not removed
    flow: {flow: t, steps: [approve: {id: a, by: [ann, sam], rule: any, veto: [mei]}]}
    script:
      - {by: ivy, do: SUBMIT}
      - {by: ann, do: APPROVE}
      - {by: zed, do: REMOVE_SIGN, task: mei, comment: slow, refused: SEATS_FIXED}
      - {by: zed, do: ADMIN_REASSIGN, task: mei, users: [max], comment: slow, then: {status: RUNNING}}
      - {by: max, do: APPROVE, then: {status: APPROVED}}

  - name: reserves do not make up for a veto
    flow: {flow: t, steps: [approve: {id: a, by: [ann], veto: [gone], if_empty: {use: [eve]}}]}
    script:
      - {by: ivy, do: SUBMIT, then: {status: SUSPENDED}}
      - {by: zed, do: ADMIN_RESUME, users: [max], comment: in their place, then: {open: [ann, max]}}

  - name: if no manager qualifies there are too few, though the others could make up the share
    flow:
      flow: t
      steps: [approve: {id: a, by: [bob, {manager: first, where: approver.attributes.limit > 9000000}], rule: {percent: 60}}]
    script:
      - {by: ivy, do: SUBMIT, then: {status: SUSPENDED}}
      - {directory: {users: [{id: eve, attributes: {limit: 9999999}}]}}
      - {by: zed, do: ADMIN_RESUME, users: [eve], comment: the owner}
      - {by: bob, do: APPROVE, then: {open: [eve]}}

  - name: a step is not skipped because the only one who qualifies has acted in a step apart
    flow:
      flow: t
      steps:
        - approve: {id: a, by: [sam]}
        - approve: {id: b, by: [{role: director, where: approver.attributes.shares > 20}], rule: any, apart_from: [a], if_empty: skip}
    script:
      - {by: ivy, do: SUBMIT}
      - {by: sam, do: APPROVE, then: {status: SUSPENDED}}

  - name: nor because that is the initiator, whose manager was to be asked
    flow:
      flow: t
      steps:
        - approve: {id: a, by: [{role: director, where: approver.attributes.shares > 20}], rule: any, if_initiator: manager, if_empty: skip}
    script: [{by: sam, do: SUBMIT, then: {status: SUSPENDED}}]

  - name: a step that forbids CANCEL is not cancelled through a request for advice
    flow: {flow: t, steps: [approve: {id: a, by: [ann], forbid: [cancel]}]}
    script:
      - {by: ivy, do: SUBMIT}
      - {by: ann, do: FORWARD, users: [eve], forward_mode: CONSULT}
      - {by: zed, do: CANCEL, task: eve, comment: urgent, refused: NOT_ALLOWED}

  - name: a step that an edit reopens has the new date as its deadline, and is not timed out by the old one
    flow:
      flow: t
      form: {day: {type: date, required: true}}
      steps:
        - approve: {id: a, by: [ann], due: {at: form.day}, on_timeout: reject}
        - approve: {id: b, by: [bob], editable: [day]}
    script:
      - {by: ivy, do: SUBMIT, form: {day: "2027-01-05"}}
      - {by: ann, do: APPROVE}
      - {wait: 2d}
      - {by: bob, do: APPROVE, form: {day: "2027-01-20"}, then: {due: {ann: 2027-01-20T00:00:00Z}}}
      - {wait: 1d, then: {open: [ann]}}

  - name: so has a step that is taken back after a minor edit
    flow:
      flow: t
      form: {day: {type: date, minor: true}}
      steps:
        - approve: {id: a, by: [ann], due: {at: form.day}}
        - approve: {id: b, by: [bob], editable: [day]}
    script:
      - {by: ivy, do: SUBMIT, form: {day: "2027-01-05"}}
      - {by: ann, do: APPROVE}
      - {by: bob, do: EXECUTE, form: {day: null}}
      - {by: bob, do: EXECUTE, form: {day: "2027-01-20"}}
      - {by: ann, do: APPROVER_WITHDRAW, then: {due: {ann: 2027-01-20T00:00:00Z}}}

  - name: a suspension takes no time from a pool whose task is set aside for someone with other hours
    directory: {users: [{id: ivy}, {id: ann}, {id: bob, calendar: late}, {id: zed, permissions: ["approval:admin"]}]}
    calendar: {calendar: late, time_zone: UTC, hours: 14:00-22:00}
    flow: {flow: t, calendar: approver, steps: [approve: {id: a, by: [ann, bob], rule: pool, reserve: priority, due: 2h}]}
    script:
      - {by: ivy, do: SUBMIT, then: {due: {ann: 2027-01-04T16:00:00Z}}}
      - {by: zed, do: ADMIN_SUSPEND, comment: wait}
      - {wait: 13h}
      - {by: zed, do: ADMIN_RESUME, comment: go on, then: {due: {ann: 2027-01-05T16:00:00Z}}}

  - name: a task that is escalated to someone who is away counts in their stand-in's hours
    directory: {users: [{id: ivy}, {id: ann, manager: sam}, {id: sam, away: {to: bob}}, {id: bob, calendar: late}]}
    calendar: {calendar: late, time_zone: UTC, hours: 14:00-22:00}
    flow: {flow: t, calendar: approver, steps: [approve: {id: a, by: [ann], due: 2h}]}
    script:
      - {by: ivy, do: SUBMIT}
      - {by: ann, do: ESCALATE, then: {due: {bob: 2027-01-04T16:00:00Z}}}

  - name: a delegate who has had to wait their turn is not timed out as the task reaches them
    flow:
      flow: t
      form: {amount: {type: decimal, required: true}}
      steps: [approve: {id: a, by: [ann, bob, cai], rule: in_order, editable: [amount], due: 2h, on_timeout: approve}]
    script:
      - {by: ivy, do: SUBMIT, form: {amount: 1}}
      - {by: ann, do: APPROVE}
      - {wait: 30m}
      - {by: bob, do: EXECUTE, form: {amount: 2}}
      - {by: bob, do: DELEGATE, users: [eve], then: {open: [ann]}}
      - {wait: 110m}
      - {by: ann, do: APPROVE, form: {amount: 9000}, then: {due: {eve: 2027-01-04T13:20:00Z}}}

  - name: a signer's task that was delegated to a role is not for someone who has lost it
    flow: {flow: t, steps: [approve: {id: a, by: [ann]}]}
    script:
      - {by: ivy, do: SUBMIT}
      - {by: ann, do: ADD_SIGN, users: [eve], position: BEFORE}
      - {by: eve, do: DELEGATE, role: finance}
      - {by: bob, do: CLAIM}
      - {directory: {users: [{id: bob, roles: []}, {id: cai, roles: []}]}}
      - {by: bob, do: APPROVE, refused: INELIGIBLE_USER}

  - name: a group whose approval was voided after a jump is asked again, not kept
    flow:
      flow: t
      form: {lines: {type: table, columns: {dept: {type: department, required: true}, amount: {type: decimal}}}}
      steps:
        - approve: {id: heads, per: lines.dept, by: [{department_head: 1, of: group}]}
        - approve: {id: books, by: [cai], editable: [lines]}
    script:
      - {by: ivy, do: SUBMIT, form: {lines: [{dept: east, amount: 1}, {dept: west, amount: 2}]}}
      - {by: sam, do: APPROVE}
      - {by: zed, do: JUMP, target_step: books, comment: urgent}
      - {by: cai, do: EXECUTE, form: {lines: [{dept: east, amount: 9}, {dept: west, amount: 2}]}}
      - {by: cai, do: RETURN, target_step: initiator, keep_approvals: true}
      - {by: ivy, do: RESUBMIT, then: {open: [sam, mei]}}

  - name: a manager who has the initiator's seat keeps it through a change of manager
    flow: &for_initiator
      flow: t
      steps:
        - parallel:
            id: both
            branches:
              - {id: one, steps: [approve: {id: a, by: [{role: finance}], rule: all, if_initiator: manager, apart_from: [b]}]}
              - {id: two, steps: [approve: {id: b, by: [max]}]}
    script:
      - {by: bob, do: SUBMIT}
      - {directory: {users: [{id: bob, manager: sam}]}}
      - {by: max, do: APPROVE, task_id: 1, then: {open: [cai, max]}}

  - name: and their delegate keeps it when they act in a step apart, but not once the initiator has lost the role
    flow: *for_initiator
    script:
      - {by: bob, do: SUBMIT}
      - {by: max, do: DELEGATE, task_id: 1, users: [eve]}
      - {by: max, do: APPROVE, step: b}
      - {by: eve, do: EXECUTE}
      - {directory: {users: [{id: bob, roles: []}]}}
      - {by: eve, do: APPROVE, refused: INELIGIBLE_USER}
