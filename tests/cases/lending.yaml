directory: company.yaml
flow: {flow: t, steps: [approve: {id: a, by: [ann]}, approve: {id: b, by: [top]}]}
cases:
  - name: a lent task comes back, and the borrower's yes is no vote
    script:
      - {by: ivy, do: SUBMIT}
      - {by: ann, do: DELEGATE, lend_to: bob, then: {open: [bob], tasks: {ann: ASSIGNED}}}
      - {by: ann, do: APPROVE, refused: WAITING_FOR_SIGNERS}
      - {by: ann, do: DELEGATE, lend_to: cai, refused: WAITING_FOR_SIGNERS}
      - {by: bob, do: APPROVE, then: {open: [ann], reminders: {ann: 1}}}
      - {by: bob, do: APPROVER_WITHDRAW, refused: WRONG_TASK_TYPE}
      - {by: ann, do: REJECT, then: {status: REJECTED}}

  - name: the borrower's no is no vote either, and the task can be lent again
    script:
      - {by: ivy, do: SUBMIT}
      - {by: ann, do: DELEGATE, lend_to: bob}
      - {by: bob, do: REJECT, then: {status: RUNNING, open: [ann]}}
      - {by: ann, do: DELEGATE, lend_to: top, then: {open: [top]}}
      - {by: top, do: APPROVE, then: {open: [ann]}}
      - {by: ann, do: APPROVE, then: {status: RUNNING, open: [top]}}

  - name: a loan is to one person who may have a part, and they cannot pass it on
    script:
      - {by: ivy, do: SUBMIT}
      - {by: ann, do: DELEGATE, lend_to: bob, users: [cai], refused: INVALID_COMMAND}
      - {by: ann, do: DELEGATE, lend_to: bob, role: finance, refused: INVALID_COMMAND}
      - {by: ann, do: APPROVE, lend_to: bob, refused: INVALID_COMMAND}
      - {by: ann, do: DELEGATE, lend_to: ivy, refused: SEPARATION_OF_DUTIES}
      - {by: ann, do: DELEGATE, lend_to: ann, refused: SEPARATION_OF_DUTIES}
      - {by: ann, do: DELEGATE, lend_to: gone, refused: INELIGIBLE_USER}
      - {by: ann, do: DELEGATE, lend_to: sys, refused: INELIGIBLE_USER}
      - {by: ann, do: DELEGATE, lend_to: bob}
      - {by: bob, do: DELEGATE, users: [cai], refused: WRONG_TASK_TYPE}
      - {by: bob, do: RETURN, refused: WRONG_TASK_TYPE}

  - name: the lender calls it back
    script:
      - {by: ivy, do: SUBMIT}
      - {by: ann, do: DELEGATE, lend_to: bob}
      - {by: ann, do: REMOVE_SIGN, task: bob, then: {open: [ann], tasks: {bob: CANCELLED}, reminders: {ann: 0}}}
      - {by: ann, do: APPROVE, then: {open: [top]}}

  - name: a delegate who lends gets it back themselves
    script:
      - {by: ivy, do: SUBMIT}
      - {by: ann, do: DELEGATE, users: [bob]}
      - {by: bob, do: DELEGATE, lend_to: cai}
      - {by: cai, do: APPROVE, then: {open: [bob]}}

  - name: it comes back when the borrower leaves
    script:
      - {by: ivy, do: SUBMIT}
      - {by: ann, do: DELEGATE, lend_to: eve}
      - {directory: {users: [{id: eve, active: false}]}, then: {open: [ann], tasks: {eve: CANCELLED}}}

  - name: whoever takes over from a lender who has left waits for nobody
    script:
      - {by: ivy, do: SUBMIT}
      - {by: ann, do: DELEGATE, lend_to: bob}
      - {directory: {users: [{id: ann, active: false}]}}
      - {by: zed, do: ADMIN_REASSIGN, task: ann, users: [cai], comment: left, then: {open: [cai], tasks: {bob: CANCELLED}}}
      - {by: cai, do: APPROVE, then: {open: [top]}}

  - name: an absent borrower's stand-in advises, and an absent lender's decides
    script:
      - {by: ivy, do: SUBMIT}
      - {by: ann, do: DELEGATE, lend_to: gus, then: {open: [eve]}}
      - {directory: {users: [{id: ann, away: {to: cai}}]}}
      - {by: eve, do: APPROVE, then: {open: [cai]}}
      - {by: cai, do: APPROVE, then: {open: [top]}}

  - name: lending escapes no timeout
    flow: {flow: t, steps: [approve: {id: a, by: [ann], due: 2h, on_timeout: reject}]}
    script:
      - {by: ivy, do: SUBMIT}
      - {wait: 1h}
      - {by: ann, do: DELEGATE, lend_to: bob}
      - {wait: 1h, then: {status: REJECTED, tasks: {bob: CANCELLED}}}

  - name: an overdue task goes to the lender's manager, and not the borrower's
    flow: {flow: t, steps: [approve: {id: a, by: [ann], due: 2h, on_timeout: escalate}]}
    script:
      - {by: ivy, do: SUBMIT}
      - {by: ann, do: DELEGATE, lend_to: dev}
      - {wait: 2h, then: {open: [max], tasks: {dev: CANCELLED}}}

  - name: a pool's task comes back to whoever claimed it, unless they let go
    flow: {flow: t, steps: [approve: {id: a, by: [{role: finance}], rule: pool}]}
    script:
      - {by: ivy, do: SUBMIT}
      - {by: bob, do: CLAIM}
      - {by: bob, do: DELEGATE, lend_to: eve}
      - {by: eve, do: APPROVE, then: {status: RUNNING, open: [bob]}}
      - {by: bob, do: DELEGATE, lend_to: dev}
      - {by: bob, do: UNCLAIM, then: {open: [bob, cai], tasks: {dev: CANCELLED}}}

  - name: the step's rules on delegation hold for a loan
    flow:
      flow: t
      steps:
        - approve: {id: a, by: [ann], delegate_to: [{role: finance}]}
        - approve: {id: b, by: [top], forbid: [delegate]}
    script:
      - {by: ivy, do: SUBMIT}
      - {by: ann, do: DELEGATE, lend_to: eve, refused: INELIGIBLE_USER}
      - {by: ann, do: DELEGATE, lend_to: bob}
      - {by: bob, do: APPROVE}
      - {by: ann, do: APPROVE}
      - {by: top, do: DELEGATE, lend_to: bob, refused: NOT_ALLOWED}

  - name: a loan outlasts an edit, and ends with a take-back
    flow:
      flow: t
      form: {amount: {type: decimal}}
      steps: [approve: {id: a, by: [ann]}, approve: {id: b, by: [top], editable: [amount]}]
    script:
      - {by: ivy, do: SUBMIT, form: {amount: 1}}
      - {by: ann, do: APPROVE}
      - {by: top, do: DELEGATE, lend_to: bob}
      - {by: bob, do: APPROVE, form: {amount: 9}, refused: true}
      - {by: top, do: EXECUTE, form: {amount: 2}, then: {open: [ann, bob]}}
      - {by: ann, do: APPROVE, then: {open: [bob]}}
      - {by: ann, do: APPROVER_WITHDRAW, then: {open: [ann], tasks: {bob: WITHDRAWN}}}
      - {by: ann, do: APPROVE, then: {open: [top]}}

  - name: a loan outlasts a migration while its lender is still asked
    script:
      - {by: ivy, do: SUBMIT}
      - {by: ann, do: DELEGATE, lend_to: bob}
      - {publish: {flow: t, steps: [approve: {id: a, by: [ann, max]}]}}
      - {by: zed, do: MIGRATE, flow_version: 2, comment: policy, then: {open: [bob, max]}}
      - {publish: {flow: t, steps: [approve: {id: a, by: [max]}]}}
      - {by: zed, do: MIGRATE, flow_version: 3, comment: policy, then: {open: [max], tasks: {bob: CANCELLED}}}
