# Approval by line. Sam heads east, and Mei west.
directory: policy-company.yaml
flow:
  flow: t
  form:
    lines: {type: table, required: true, columns: {dept: {type: department, required: true}, amount: {type: decimal, required: true}}}
    total: {type: decimal, computed: "sum(map(form.lines, #.amount))"}
    payee: {type: text, default: Acme}
  steps:
    - approve: {id: heads, per: lines.dept, by: [{department_head: 1, of: group}], editable: [lines, payee]}
    - approve: {id: books, by: [cai], editable: [lines]}
cases:
  - name: the step fails when one group does
    script:
      - &submit {by: ivy, do: SUBMIT, form: {lines: [{dept: east, amount: 1}, {dept: west, amount: 2}, {dept: east, amount: 3}]}}
      - {by: sam, do: APPROVE, then: {open: [mei]}}
      - {by: mei, do: REJECT, then: {status: REJECTED}}

  - name: an edit gives the group's own rows, and voids no other group
    script:
      - *submit
      - {by: mei, do: APPROVE}
      - {by: sam, do: EXECUTE, form: {lines: [{dept: east, amount: 1}, {dept: west, amount: 2}]}, refused: FIELD_NOT_EDITABLE}
      - {by: sam, do: EXECUTE, form: {lines: [{dept: lab, amount: 1}]}, refused: FIELD_NOT_EDITABLE}
      - {by: sam, do: EXECUTE, form: {lines: []}, refused: FIELD_NOT_EDITABLE}
      - {by: sam, do: EXECUTE, form: {lines: null}, refused: FIELD_NOT_EDITABLE}
      - {by: sam, do: EXECUTE, form: {lines: [{dept: east, amount: 7}]}, then: {form: {lines: [{dept: east, amount: 7}, {dept: west, amount: 2}]}}}
      - {by: sam, do: APPROVE, form: {lines: [{dept: east, amount: 8}, {dept: east, amount: 9}]}, then: {open: [cai], form: {total: 19}}}

  - name: an edit to another field voids every group
    script:
      - *submit
      - {by: mei, do: APPROVE}
      - {by: sam, do: APPROVE, form: {payee: Apex}, then: {open: [mei]}}

  - name: a later step's edit reopens only the groups whose rows it changes, and cannot make a new one
    script:
      - *submit
      - {by: mei, do: APPROVE}
      - {by: sam, do: APPROVE}
      - {by: cai, do: APPROVE, form: {lines: [{dept: east, amount: 1}, {dept: west, amount: 2}, {dept: lab, amount: 3}]}, refused: EDIT_CHANGES_ROUTE}
      - by: cai
        do: APPROVE
        form: {lines: [{dept: east, amount: 1}, {dept: west, amount: 900}, {dept: east, amount: 3}]}
        then: {status: RUNNING, open: [mei]}
      - {by: mei, do: APPROVE, then: {status: APPROVED}}

  - name: a decision is taken back for one group, and a return asks them all
    script:
      - *submit
      - {by: mei, do: APPROVE}
      - {by: sam, do: APPROVE}
      - {by: mei, do: APPROVER_WITHDRAW, then: {open: [mei]}}
      - {by: mei, do: APPROVE, then: {open: [cai]}}
      - {by: cai, do: RETURN, then: {open: [sam, mei]}}
      - {by: sam, do: RETURN, then: {open: [ivy]}}
      - {by: ivy, do: RESUBMIT, form: {lines: [{dept: west, amount: 2}]}, then: {open: [mei]}}

  - name: approvals are kept group by group
    script:
      - *submit
      - {by: mei, do: APPROVE}
      - {by: sam, do: RETURN, keep_approvals: true}
      - {by: ivy, do: RESUBMIT, then: {open: [sam]}}

  - name: an admin skips one group, or jumps over them all
    script:
      - *submit
      - {by: zed, do: CANCEL, task: sam, comment: agreed by phone, then: {open: [mei]}}
      - {by: zed, do: JUMP, target_step: books, comment: urgent, then: {open: [cai], tasks: {mei: CANCELLED}}}
      - {by: zed, do: JUMP, target_step: heads, comment: back, refused: FORCE_REQUIRED}
      - {by: zed, do: JUMP, target_step: heads, comment: back, force: true, then: {open: [sam, mei]}}

  - name: one person has a task for each group, and each group its own rule, pool and limit
    flow:
      flow: t
      form: {lines: {type: table, required: true, columns: {owner: {type: user, required: true}, amount: {type: decimal, required: true}}}}
      steps:
        - approve:
            id: a
            per: lines.owner
            by: [{managers: all, of: group, until: "approver.attributes.limit >= sum(map(group.rows, #.amount))"}]
            rule: in_order
            editable: [lines]
        - approve: {id: b, per: lines.owner, by: [{role: finance}], rule: pool}
    script:
      - by: ivy
        do: SUBMIT
        form: {lines: [{owner: eve, amount: 3000}, {owner: dev, amount: 1}, {owner: eve, amount: 3000}]}
        then: {open: [mei, mei]}
      - {by: mei, do: APPROVE, form: {lines: [{owner: dev, amount: 5001}]}, refused: EDIT_CHANGES_ROUTE}
      - {by: mei, do: APPROVE, then: {open: [mei]}}
      - {by: mei, do: APPROVE, task_id: 1, then: {open: [max]}}
      - {by: max, do: APPROVE, then: {open: [bob, bob, cai, cai]}}
      - {by: bob, do: CLAIM, task_id: 4}
      - {by: bob, do: CLAIM, task_id: 5, then: {open: [bob, bob]}}

  - name: a group that finds nobody suspends the request, and a table with no rows is no approval
    directory:
      users: [{id: ivy}, {id: sam}, {id: eve}, {id: zed, permissions: ["approval:admin"]}]
      departments: [{id: east, head: sam}, {id: west}]
    flow:
      flow: t
      form: {lines: {type: table, columns: {dept: {type: department, required: true}}}}
      steps: [approve: {id: a, per: lines.dept, by: [{department_head: 1, of: group}]}]
    script:
      - {by: ivy, do: SUBMIT, refused: EXPRESSION_FAILED}
      - {by: ivy, do: SUBMIT, form: {lines: [{dept: east}, {dept: west}]}, then: {status: SUSPENDED}}
      - {by: zed, do: ADMIN_RESUME, users: [eve], comment: no head, then: {open: [sam, eve]}}

  - name: a yes to some rows is reused only for the same rows
    flow:
      flow: t
      form: {lines: {type: table, required: true, columns: {dept: {type: department, required: true}}}}
      steps:
        - approve: {id: a, per: lines.dept, by: [{department_head: 1, of: group}]}
        - approve: {id: b, per: lines.dept, by: [sam], if_repeated: skip}
    script:
      - {by: ivy, do: SUBMIT, form: {lines: [{dept: east}, {dept: west}]}}
      - {by: sam, do: APPROVE}
      - {by: mei, do: APPROVE, then: {status: RUNNING, open: [sam]}}

  - name: whoever has a leaver's task can correct an amount, though not the owner
    flow:
      flow: t
      form: {lines: {type: table, columns: {owner: {type: user, required: true}, centre: {type: text, required: true}, amount: {type: decimal}}}}
      steps: [approve: {id: a, per: lines.centre, by: [{field: lines.owner}], editable: [lines]}]
    script:
      - {by: ivy, do: SUBMIT, form: {lines: [{owner: dev, centre: C1, amount: 900}]}}
      - {directory: {users: [{id: dev, active: false}]}}
      - {by: zed, do: ADMIN_REASSIGN, task: dev, users: [eve], comment: He left.}
      - {by: eve, do: APPROVE, form: {lines: [{owner: eve, centre: C1, amount: 800}]}, refused: EDIT_CHANGES_ROUTE}
      - {by: eve, do: APPROVE, form: {lines: [{owner: dev, centre: C1, amount: 800}]}, then: {status: APPROVED}}
