directory:
  users:
    - {id: ivy, manager: ann, roles: [finance]}
    - {id: ann, manager: dir}
    - {id: dir}
    - {id: bob, roles: [finance]}
    - {id: hal, manager: dir, roles: [finance, clerk], permissions: ['approval:audit']}
    - {id: kim, roles: [clerk]}
    - {id: zed, permissions: ['approval:admin']}
    - {id: sys, permissions: ['approval:system']}
flow:
  flow: order
  revoked_by: [{initiator: true}, {role: clerk}]
  amended_by: [{initiator: true}, {role: clerk}]
  expires: 30d
  form:
    amount: {type: decimal, required: true}
    note: {type: text}
  steps:
    - approve: {id: manager, by: [{manager: 1}], editable: [amount, note]}
    - approve:
        id: director
        by: [dir]
        skip_when: form.amount <= (original.amount ?? 1000)
cases:
  - name: an amendment supersedes its original and takes over its business key
    script:
      - {by: ivy, do: SUBMIT, business_key: PO-1, title: Chairs, form: {amount: 100}}
      - {instance: a, by: ivy, do: AMEND, original_id: case, form: {amount: 90}, refused: WRONG_INSTANCE_STATUS}
      - {by: ann, do: APPROVE, then: {status: APPROVED}}
      - {instance: a, by: ivy, do: AMEND, original_id: case, form: {amount: 90}, then: {open: [ann], title: Chairs}}
      - {by: ivy, do: COMMENT, comment: x, then: {mark: null}}
      - {instance: twin, by: ivy, do: SUBMIT, business_key: PO-1, form: {amount: 1}, refused: DUPLICATE_BUSINESS_KEY}
      - {instance: a, by: ann, do: APPROVE, then: {status: APPROVED, mark: null}}
      - {by: ivy, do: COMMENT, comment: x, then: {status: APPROVED, mark: SUPERSEDED, form: {amount: 100}}}
      - {instance: twin, by: ivy, do: SUBMIT, business_key: PO-1, form: {amount: 1}, refused: DUPLICATE_BUSINESS_KEY}
      - {instance: b, by: ivy, do: AMEND, original_id: case, form: {amount: 80}, refused: WRONG_INSTANCE_STATUS}
      - {instance: b, by: ivy, do: REVOKE, original_id: case, refused: WRONG_INSTANCE_STATUS}

  - name: an amendment is amended and then revoked, and only an increase needs the director
    script:
      - {by: ivy, do: SUBMIT, business_key: PO-1, form: {amount: 100}}
      - {by: ann, do: APPROVE}
      - {instance: a, by: ivy, do: AMEND, original_id: case, form: {amount: 50}}
      - {instance: a, by: ann, do: APPROVE, then: {status: APPROVED}}
      - {instance: b, by: ivy, do: AMEND, original_id: a, form: {amount: 60}}
      - {instance: b, by: ann, do: APPROVE, then: {open: [dir]}}
      - {instance: b, by: dir, do: APPROVE, then: {status: APPROVED}}
      - {instance: r, by: ivy, do: REVOKE, original_id: b, then: {form: {amount: 60}}}
      - {instance: r, by: ann, do: APPROVE, then: {status: APPROVED, mark: REVOCATION}}
      - {instance: b, by: ivy, do: COMMENT, comment: x, then: {mark: REVOKED}}
      - {instance: c, by: ivy, do: AMEND, original_id: b, form: {amount: 1}, refused: WRONG_INSTANCE_STATUS}
      - {instance: c, by: ivy, do: REVOKE, original_id: r, refused: WRONG_INSTANCE_STATUS}
      - {instance: c, by: ivy, do: SUBMIT, business_key: PO-1, form: {amount: 1}, refused: DUPLICATE_BUSINESS_KEY}

  - name: one runs at a time, and every ending but approval frees the original
    script:
      - {by: ivy, do: SUBMIT, form: {amount: 100}}
      - {by: ann, do: APPROVE}
      - {instance: a, by: ivy, do: AMEND, original_id: case, form: {amount: 1}}
      - {instance: b, by: ivy, do: AMEND, original_id: case, form: {amount: 2}, refused: WRONG_INSTANCE_STATUS}
      - {instance: b, by: ivy, do: REVOKE, original_id: case, refused: WRONG_INSTANCE_STATUS}
      - {instance: a, by: ann, do: REJECT}
      - {instance: b, by: ivy, do: REVOKE, original_id: case}
      - {instance: a, by: ivy, do: COMMENT, comment: This frees nothing.}
      - {instance: c, by: ivy, do: REVOKE, original_id: case, refused: WRONG_INSTANCE_STATUS}
      - {instance: b, by: ivy, do: WITHDRAW}
      - {instance: c, by: ivy, do: REVOKE, original_id: case}
      - {instance: c, by: zed, do: ADMIN_TERMINATE, comment: x}
      - {instance: d, by: ivy, do: REVOKE, original_id: case}
      - {instance: d, notice: withdrawn, then: {status: WITHDRAWN}}
      - {instance: e, notice: withdrawn}
      - {instance: e, by: ivy, do: REVOKE, original_id: case, then: {status: WITHDRAWN}}
      - {instance: f, by: ivy, do: REVOKE, original_id: case}
      - {notice: withdrawn, then: {status: APPROVED, mark: null}}
      - {instance: f, by: ann, do: APPROVE}
      - {by: ivy, do: COMMENT, comment: x, then: {mark: REVOKED}}

  - name: an amendment that expires frees the original
    script:
      - {by: ivy, do: SUBMIT, form: {amount: 100}}
      - {by: ann, do: APPROVE}
      - {instance: a, by: ivy, do: AMEND, original_id: case, form: {amount: 1}}
      - {instance: a, wait: 30d, then: {status: REJECTED}}
      - {instance: b, by: ivy, do: AMEND, original_id: case, form: {amount: 1}}

  - name: a command that does not fit its original is refused
    script:
      - {by: ivy, do: SUBMIT, business_key: PO-1, form: {amount: 100}}
      - {by: ann, do: APPROVE}
      - {instance: a, by: ivy, do: AMEND, form: {amount: 1}, refused: INVALID_COMMAND}
      - {instance: a, by: ivy, do: SUBMIT, original_id: case, form: {amount: 1}, refused: INVALID_COMMAND}
      - {instance: a, by: ivy, do: AMEND, original_id: case, form: {amount: 100.0}, refused: INVALID_COMMAND}
      - {instance: a, by: ivy, do: AMEND, original_id: case, form: {note: x}, refused: INVALID_FORM}
      - {instance: a, by: ivy, do: REVOKE, original_id: case, form: {amount: 1}, refused: INVALID_COMMAND}
      - {instance: a, by: ivy, do: REVOKE, original_id: case, business_key: PO-2, refused: INVALID_COMMAND}
      - {instance: a, by: ivy, do: REVOKE, original_id: nothing, refused: INSTANCE_NOT_FOUND}
      - {instance: a, by: ivy, do: REVOKE, original_id: a, refused: INSTANCE_NOT_FOUND}
      - {by: ivy, do: REVOKE, original_id: case, refused: INSTANCE_EXISTS}
      - {instance: a, by: ann, do: REVOKE, original_id: case, refused: NOT_ALLOWED}
      - {instance: a, by: zed, do: REVOKE, original_id: case, refused: NOT_ALLOWED}
      - {instance: a, by: kim, do: REVOKE, original_id: case, refused: INSTANCE_NOT_FOUND}
      - {instance: a, by: ivy, do: REVOKE, original_id: case, business_key: PO-1}

  - name: a revocation keeps the original's values, and can be returned
    script:
      - {by: ivy, do: SUBMIT, form: {amount: 100}}
      - {by: ann, do: APPROVE}
      - {instance: r, by: ivy, do: REVOKE, original_id: case}
      - {instance: r, by: ann, do: APPROVE, form: {amount: 1}, refused: FIELD_NOT_EDITABLE}
      - {instance: r, by: ann, do: RETURN}
      - {instance: r, by: ivy, do: RESUBMIT, form: {amount: 1}, refused: FIELD_NOT_EDITABLE}
      - {instance: r, by: ivy, do: RESUBMIT, form: {note: Ordered twice}}
      - {instance: r, by: ann, do: APPROVE, then: {status: APPROVED}}

  - name: what a clerk amends goes to the owner's manager, and neither of the two approves it
    flow:
      flow: order
      amended_by: [{role: clerk}]
      form: {amount: {type: decimal}}
      steps:
        - approve: {id: manager, by: [{manager: 1}]}
        - approve: {id: finance, by: [{role: finance}], rule: any}
    script:
      - {by: ivy, do: SUBMIT, form: {amount: 100}}
      - {by: ann, do: APPROVE}
      - {by: bob, do: APPROVE}
      - {instance: a, by: ivy, do: AMEND, original_id: case, form: {amount: 200}, refused: NOT_ALLOWED}
      - {instance: a, by: hal, do: REVOKE, original_id: case, refused: NOT_ALLOWED}
      - {instance: a, by: hal, do: AMEND, original_id: case, form: {amount: 200}, then: {open: [ann]}}
      - {instance: a, by: ann, do: DELEGATE, users: [ivy], refused: SEPARATION_OF_DUTIES}
      - {instance: a, by: ann, do: DELEGATE, users: [hal], refused: SEPARATION_OF_DUTIES}
      - {instance: a, by: ivy, do: WITHDRAW, refused: NOT_ALLOWED}
      - {instance: a, by: ann, do: APPROVE, then: {open: [bob]}}

  - name: someone who sees only part of a request cannot revoke it
    flow:
      flow: order
      revoked_by: [{role: clerk}]
      form: {amount: {type: decimal}}
      steps: [approve: {id: check, by: [kim], hidden: [amount]}]
    script:
      - {by: ivy, do: SUBMIT, form: {amount: 100}}
      - {by: kim, do: APPROVE}
      - {instance: r, by: kim, do: REVOKE, original_id: case, refused: NOT_ALLOWED}

  - name: nothing is paid again unless its step says so, whoever jumps or returns
    flow:
      flow: order
      revoked_by: [{initiator: true}]
      amended_by: [{initiator: true}]
      form: {amount: {type: decimal}}
      steps:
        - work: {id: cash, by: [kim]}
        - service: {id: pay, type: bank.pay}
        - approve: {id: manager, by: [ann]}
        - service: {id: adjust, type: bank.adjust, runs_for: [amendment]}
        - work: {id: refund, by: [bob], runs_for: [revocation]}
    script:
      - {by: ivy, do: SUBMIT, form: {amount: 100}}
      - {by: kim, do: COMPLETE}
      - {by: sys, do: COMPLETE, step: pay}
      - {by: ann, do: APPROVE, then: {status: APPROVED}}
      - {instance: a, by: ivy, do: AMEND, original_id: case, form: {amount: 90}, then: {open: [ann]}}
      - {instance: a, by: ann, do: RETURN, target_step: cash, refused: INVALID_TARGET}
      - {instance: a, by: zed, do: JUMP, target_step: pay, force: true, comment: x, refused: INVALID_TARGET}
      - {instance: a, by: ann, do: APPROVE, then: {status: RUNNING, open: []}}
      - {instance: a, by: sys, do: COMPLETE, step: adjust, then: {status: APPROVED}}
      - {instance: r, by: ivy, do: REVOKE, original_id: a, then: {open: [ann]}}
      - {instance: r, by: ann, do: APPROVE, then: {open: [bob]}}
      - {instance: r, by: bob, do: COMPLETE, then: {status: APPROVED}}

  - name: a revocation that needs nobody marks its original at once
    flow:
      flow: order
      revoked_by: [{initiator: true}]
      steps: [approve: {id: manager, by: [ann], skip_when: "request.kind == 'revocation'"}]
    script:
      - {by: ivy, do: SUBMIT}
      - {by: ann, do: APPROVE}
      - {instance: r, by: ivy, do: REVOKE, original_id: case, then: {status: APPROVED}}
      - {by: ivy, do: COMMENT, comment: x, then: {mark: REVOKED}}

  - name: the latest version says whether and how a request of an older one is revoked
    flow:
      flow: order
      form: {amount: {type: decimal}, code: {type: text}, margin: {type: decimal}}
      steps: [approve: {id: manager, by: [ann], hidden: [margin]}]
    script:
      - {by: ivy, do: SUBMIT, form: {amount: 100, code: x, margin: 5}}
      - {by: ann, do: APPROVE}
      - {instance: r, by: ivy, do: REVOKE, original_id: case, refused: NOT_ALLOWED}
      - publish:
          flow: order
          revoked_by: [{initiator: true}]
          form:
            amount: {type: decimal, required: true, max: 50}
            code: {type: integer}
            centre: {type: text, required: true}
            gross: {type: decimal, computed: form.amount * 2}
          steps: [approve: {id: finance, by: [bob]}]
      - {instance: r, by: ivy, do: REVOKE, original_id: case, flow_version: 1, refused: INVALID_COMMAND}
      - instance: r
        by: ivy
        do: REVOKE
        original_id: case
        then: {open: [bob], form: {amount: 100, code: null, margin: null}}
      - {instance: r, by: bob, do: APPROVE, then: {status: APPROVED}}

  - name: what a later version computes is worked out for the original
    flow: {flow: order, form: {amount: {type: decimal}}, steps: [approve: {id: manager, by: [ann]}]}
    script:
      - {by: ivy, do: SUBMIT, form: {amount: 100}}
      - {by: ann, do: APPROVE}
      - publish:
          flow: order
          revoked_by: [{initiator: true}]
          form: {amount: {type: decimal, required: true}, gross: {type: decimal, computed: form.amount * 2}}
          steps: [approve: {id: finance, by: [bob], skip_when: form.gross < 200}]
      - {instance: r, by: ivy, do: REVOKE, original_id: case, then: {open: [bob], form: {gross: 200}}}

  - name: a field that wants an approved request takes only one that is in force
    script:
      - {by: ivy, do: SUBMIT, form: {amount: 100}}
      - {by: ann, do: APPROVE}
      - publish:
          flow: invoice
          form: {order: {type: request, flow: order, status: approved}}
          steps: [approve: {id: check, by: [bob]}]
      - {instance: a, by: ivy, do: AMEND, original_id: case, form: {amount: 90}}
      - {instance: a, by: ann, do: APPROVE}
      - {instance: i, by: ivy, do: SUBMIT, flow: invoice, form: {order: case}, refused: INVALID_FORM}
      - {instance: i, by: ivy, do: SUBMIT, flow: invoice, form: {order: a}}
      - {instance: r, by: ivy, do: REVOKE, flow: invoice, original_id: a, refused: INVALID_COMMAND}
      - {instance: r, by: ivy, do: REVOKE, original_id: a}
      - {instance: r, by: ann, do: APPROVE}
      - {instance: j, by: ivy, do: SUBMIT, flow: invoice, form: {order: a}, refused: INVALID_FORM}
      - {instance: j, by: ivy, do: SUBMIT, flow: invoice, form: {order: r}, refused: INVALID_FORM}

  - name: an amendment that is migrated is still one
    script:
      - {by: ivy, do: SUBMIT, form: {amount: 100}}
      - {by: ann, do: APPROVE}
      - {instance: a, by: ivy, do: AMEND, original_id: case, form: {amount: 90}}
      - publish: {flow: order, form: {amount: {type: decimal}}, steps: [approve: {id: finance, by: [bob]}]}
      - {instance: a, by: zed, do: MIGRATE, flow_version: 2, comment: x, refused: INVALID_TARGET}
      - publish:
          flow: order
          amended_by: [{initiator: true}]
          form: {amount: {type: decimal}}
          steps: [approve: {id: finance, by: [bob]}, service: {id: pay, type: bank.pay}]
      - {instance: a, by: zed, do: MIGRATE, flow_version: 3, comment: x, then: {open: [bob]}}
      - {instance: a, by: bob, do: APPROVE, then: {status: APPROVED}}
      - {by: ivy, do: COMMENT, comment: x, then: {mark: SUPERSEDED}}
