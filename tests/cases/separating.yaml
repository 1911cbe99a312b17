# Steps that are kept apart, and what a step lets its people do.
directory: policy-company.yaml
cases:
  - name: it holds whichever step says it, and outlasts a return
    flow:
      flow: t
      steps:
        - work: {id: prepare, by: [{role: finance}], rule: any, repeatable: true, apart_from: all}
        - approve: {id: check, by: [{role: finance}], rule: any}
    script:
      - {by: ivy, do: SUBMIT}
      - {by: bob, do: COMPLETE, then: {open: [cai]}}
      - {by: cai, do: DELEGATE, users: [bob], refused: SEPARATION_OF_DUTIES}
      - {by: cai, do: RETURN, then: {open: [bob]}}
      - {by: bob, do: COMPLETE, then: {open: [cai]}}

  - name: in parallel branches, the first act rules out the other
    flow:
      flow: t
      steps:
        - parallel:
            id: both
            branches:
              - {id: x, steps: [approve: {id: money, by: [{role: finance}], rule: any}]}
              - {id: y, steps: [approve: {id: safety, by: [{role: security}], rule: any, apart_from: money}]}
    script:
      - {by: ivy, do: SUBMIT}
      - {by: bob, do: APPROVE, task_id: 1}
      - {by: bob, do: APPROVE, refused: SEPARATION_OF_DUTIES}
      - {by: bob, do: DELEGATE, users: [eve], refused: SEPARATION_OF_DUTIES}
      - {by: dev, do: APPROVE, then: {status: APPROVED}}

  - name: saving work is an act, and so is a decision that is taken back
    flow:
      flow: t
      steps:
        - approve: {id: a, by: [ann, bob, cai], rule: any}
        - approve: {id: b, by: [ann, bob, dev], rule: any, apart_from: [a]}
    script:
      - {by: ivy, do: SUBMIT}
      - {by: ann, do: EXECUTE}
      - {by: bob, do: APPROVE}
      - {by: bob, do: APPROVER_WITHDRAW}
      - {by: cai, do: APPROVE, then: {open: [dev]}}

  - name: an admin cannot decide both steps
    flow: {flow: t, steps: [approve: {id: a, by: [ann]}, approve: {id: b, by: [bob], apart_from: [a]}]}
    script:
      - {by: ivy, do: SUBMIT}
      - {by: zed, do: ADMIN_APPROVE, task: ann, comment: urgent}
      - {by: zed, do: ADMIN_APPROVE, task: bob, comment: urgent, refused: SEPARATION_OF_DUTIES}

  - name: a step that is left with nobody suspends, and is neither skipped nor passed on an earlier yes
    flow:
      flow: t
      steps: [approve: {id: a, by: [ann]}, approve: {id: b, by: [ann], apart_from: [a], if_empty: skip, if_repeated: skip}]
    script:
      - {by: ivy, do: SUBMIT}
      - {by: ann, do: APPROVE, then: {status: SUSPENDED}}
      - {by: zed, do: ADMIN_RESUME, users: [ann], comment: again, refused: SEPARATION_OF_DUTIES}
      - {by: zed, do: ADMIN_RESUME, users: [bob], comment: other, then: {open: [bob]}}

  - name: a director's vote reaches no junior by any hand-over
    directory:
      users:
        - {id: ivy}
        - {id: sam, manager: max, roles: [director], away: {to: eve}}
        - {id: mei, roles: [director, staff]}
        - {id: eve, roles: [staff]}
        - {id: max}
    flow: {flow: t, steps: [approve: {id: a, by: [sam], rule: any, delegate_to: [{role: director}]}]}
    script:
      - {by: ivy, do: SUBMIT, then: {open: [sam]}}
      - {by: sam, do: FORWARD, users: [eve], refused: INELIGIBLE_USER}
      - {by: sam, do: ADD_SIGN, users: [eve], refused: INELIGIBLE_USER}
      - {by: sam, do: DELEGATE, role: staff, then: {open: [mei]}}

  - name: what a step forbids, neither an admin nor an away rule can do
    directory: {users: [{id: ivy}, {id: sam, away: {to: eve}}, {id: eve}, {id: zed, permissions: ["approval:admin"]}]}
    flow: {flow: t, steps: [approve: {id: a, by: [sam], forbid: [delegate, admin_approve, cancel], needs_comment: approve}]}
    script:
      - {by: ivy, do: SUBMIT, then: {open: [sam]}}
      - {by: sam, do: DELEGATE, users: [eve], refused: NOT_ALLOWED}
      - {by: zed, do: ADMIN_APPROVE, task: sam, comment: now, refused: NOT_ALLOWED}
      - {by: zed, do: CANCEL, task: sam, comment: now, refused: NOT_ALLOWED}
      - {by: sam, do: APPROVE, comment: " ", refused: REASON_REQUIRED}
      - {by: sam, do: APPROVE, comment: Checked the quote., then: {status: APPROVED}}
