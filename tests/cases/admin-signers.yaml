directory: policy-company.yaml
cases:
  - name: an admin adds a signer with a reason, and the step then waits for both
    flow: &one {flow: t, steps: [approve: {id: a, by: [ann]}]}
    script:
      - {by: ivy, do: SUBMIT}
      - {by: ivy, do: ADD_SIGN, task_id: 1, users: [eve], comment: x, refused: NOT_ALLOWED}
      - {by: zed, do: ADD_SIGN, task_id: 1, users: [eve], refused: REASON_REQUIRED}
      - {by: zed, do: ADD_SIGN, task_id: 1, users: [eve], comment: legal must see it, then: {open: [ann, eve]}}
      - {by: eve, do: APPROVE, then: {status: RUNNING}}
      - {by: ann, do: APPROVE, then: {status: APPROVED}}

  - name: an admin adds no signer to their own request
    flow: *one
    script:
      - {by: zed, do: SUBMIT}
      - {by: zed, do: ADD_SIGN, task_id: 1, users: [eve], comment: x, refused: OWN_INSTANCE}

  - name: the separation of duties holds for an admin's signers
    flow: {flow: t, steps: [approve: {id: a, by: [ann, bob], exclude: [dev]}]}
    script:
      - {by: ivy, do: SUBMIT}
      - {by: zed, do: ADD_SIGN, task_id: 1, users: [ivy], comment: x, refused: SEPARATION_OF_DUTIES}
      - {by: zed, do: ADD_SIGN, task_id: 1, users: [bob], position: AFTER, comment: x, refused: SEPARATION_OF_DUTIES}
      - {by: zed, do: ADD_SIGN, task_id: 1, users: [dev], comment: x, refused: INELIGIBLE_USER}
      - {by: zed, do: ADD_SIGN, task_id: 1, users: [erp], comment: x, refused: INELIGIBLE_USER}
      - {by: zed, do: ADD_SIGN, task_id: 1, users: [eve], position: AFTER, comment: x}
      - {by: zed, do: ADD_SIGN, task_id: 2, users: [eve], position: AFTER, comment: x, refused: SEPARATION_OF_DUTIES}

  - name: an admin's signer cannot pass a step that one yes passes
    flow: {flow: t, steps: [approve: {id: a, by: [ann, bob], rule: any}]}
    script:
      - {by: ivy, do: SUBMIT}
      - {by: zed, do: ADD_SIGN, task_id: 1, users: [eve], comment: x, refused: SEATS_FIXED}
      - {by: zed, do: ADD_SIGN, task_id: 1, users: [eve], position: BEFORE, comment: x}
      - {by: ann, do: APPROVE, refused: WAITING_FOR_SIGNERS}
      - {by: eve, do: APPROVE, then: {status: RUNNING}}
      - {by: ann, do: APPROVE, then: {status: APPROVED}}

  - name: an admin cannot pack a vote
    flow: {flow: t, steps: [approve: {id: a, by: [ann, bob, cai], rule: {at_least: 2}}]}
    script:
      - {by: ivy, do: SUBMIT}
      - {by: zed, do: ADD_SIGN, task_id: 1, users: [eve, dev], comment: x, refused: SEATS_FIXED}

  - name: an admin's signer does not take the place of the step's own people, and goes only for a reason
    flow: *one
    script:
      - {by: ivy, do: SUBMIT}
      - {by: zed, do: ADD_SIGN, task_id: 1, users: [eve], comment: x}
      - {by: zed, do: REMOVE_SIGN, task_id: 1, comment: x, refused: SEATS_FIXED}
      - {by: ann, do: REMOVE_SIGN, task_id: 2, refused: NOT_ALLOWED}
      - {by: zed, do: REMOVE_SIGN, task_id: 2, refused: REASON_REQUIRED}
      - {by: zed, do: REMOVE_SIGN, task_id: 2, comment: a slip, then: {open: [ann]}}

  - name: an admin adds a signer before a pool that nobody has claimed
    flow: {flow: t, steps: [approve: {id: a, by: [{role: finance}], rule: pool}]}
    script:
      - {by: ivy, do: SUBMIT}
      - {by: zed, do: ADD_SIGN, task_id: 1, users: [eve], position: BEFORE, comment: x}
      - {by: bob, do: CLAIM}
      - {by: bob, do: APPROVE, refused: WAITING_FOR_SIGNERS}
      - {by: eve, do: APPROVE, then: {status: RUNNING}}
      - {by: bob, do: APPROVE, then: {status: APPROVED}}

  - name: a signer beside someone whose turn has not come waits for their own
    flow: {flow: t, steps: [approve: {id: a, by: [ann, bob], rule: in_order}]}
    script:
      - {by: ivy, do: SUBMIT}
      - {by: zed, do: ADD_SIGN, task_id: 2, users: [eve], position: BEFORE, comment: x}
      - {by: eve, do: APPROVE, task_id: 3, refused: WRONG_TASK_STATUS}
      - {by: ann, do: APPROVE}
      - {by: eve, do: APPROVE, then: {status: RUNNING}}
      - {by: bob, do: APPROVE, then: {status: APPROVED}}

  - name: an admin's signer stays through a migration
    flow: *one
    script:
      - {by: ivy, do: SUBMIT}
      - {by: zed, do: ADD_SIGN, task_id: 1, users: [eve], comment: x}
      - {publish: {flow: t, steps: [approve: {id: a, by: [ann, bob]}]}}
      - {by: zed, do: MIGRATE, flow_version: 2, comment: x, then: {open: [ann, bob, eve]}}
