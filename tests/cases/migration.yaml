directory: policy-company.yaml
cases:
  - name: a step that the old version lacked is asked, and the yes already given stands
    flow: {flow: t, steps: [approve: {id: a, by: [ann]}, approve: {id: b, by: [bob]}]}
    script:
      - {by: ivy, do: SUBMIT}
      - {by: ann, do: APPROVE, then: {open: [bob]}}
      - {publish: {flow: t, steps: [approve: {id: a, by: [ann]}, approve: {id: new, by: [sam]}, approve: {id: b, by: [bob]}]}}
      - {by: zed, do: MIGRATE, flow_version: 2, comment: a director must agree, then: {open: [sam]}}
      - {by: sam, do: APPROVE, then: {open: [bob]}}
      - {by: bob, do: APPROVE, then: {status: APPROVED}}

  - name: a migration does not approve a request by dropping its last step
    flow: {flow: t, steps: [approve: {id: a, by: [ann]}, approve: {id: b, by: [bob]}]}
    script:
      - {by: ivy, do: SUBMIT}
      - {by: ann, do: APPROVE}
      - {publish: {flow: t, steps: [approve: {id: a, by: [ann]}]}}
      - {by: zed, do: MIGRATE, flow_version: 2, comment: simpler, refused: FORCE_REQUIRED}
      - {by: zed, do: MIGRATE, flow_version: 2, comment: simpler, force: true, then: {status: APPROVED}}

  - name: only an admin migrates, with a reason, to a later version that they name
    flow: &ab {flow: t, steps: [approve: {id: a, by: [ann]}, approve: {id: b, by: [bob]}]}
    script:
      - {by: ivy, do: SUBMIT}
      - {by: zed, do: MIGRATE, flow_version: 2, comment: x, refused: INVALID_TARGET}
      - {publish: {flow: t, name: New, steps: [approve: {id: a, by: [ann]}]}}
      - {by: ivy, do: MIGRATE, flow_version: 2, comment: x, refused: NOT_ALLOWED}
      - {by: zed, do: MIGRATE, flow_version: 2, refused: REASON_REQUIRED}
      - {by: zed, do: MIGRATE, comment: x, refused: INVALID_COMMAND}
      - {by: zed, do: MIGRATE, flow_version: 3, comment: x, refused: UNKNOWN_FLOW}
      - {by: zed, do: MIGRATE, flow_version: 2, comment: x, then: {title: New}}
      - {by: zed, do: MIGRATE, flow_version: 2, comment: x, refused: INVALID_TARGET}
      - {by: ann, do: APPROVE, task_id: 1, then: {status: APPROVED}}

  - name: a yes behind a new step waits for it, and then stands
    flow: &abc {flow: t, form: {n: {type: integer}}, steps: [approve: {id: a, by: [ann]}, approve: {id: b, by: [bob]}, approve: {id: c, by: [cai]}]}
    script:
      - {by: ivy, do: SUBMIT, form: {n: 1}}
      - {by: ann, do: APPROVE}
      - {by: bob, do: APPROVE}
      - publish: &first
          flow: t
          form: {n: {type: integer}}
          steps: [approve: {id: new, by: [sam], editable: [n]}, approve: {id: a, by: [ann]}, approve: {id: b, by: [bob, mei]}, approve: {id: c, by: [cai]}]
      - &migrate {by: zed, do: MIGRATE, flow_version: 2, comment: A new policy.}
      - {by: cai, do: APPROVE, refused: WRONG_TASK_STATUS, then: {open: [sam]}}
      - {by: sam, do: APPROVE, then: {open: [mei], tasks: {ann: COMPLETED, bob: COMPLETED}}}
      - {by: mei, do: APPROVE, then: {open: [cai]}}

  - name: a yes that waits does not outlive an edit
    flow: *abc
    script:
      - {by: ivy, do: SUBMIT, form: {n: 1}}
      - {by: ann, do: APPROVE}
      - {publish: *first}
      - *migrate
      - {by: sam, do: APPROVE, form: {n: 1000}, then: {open: [ann]}}

  - name: nor a return
    flow: *abc
    script:
      - {by: ivy, do: SUBMIT, form: {n: 1}}
      - {by: ann, do: APPROVE}
      - {publish: *first}
      - *migrate
      - {by: sam, do: RETURN, target_step: initiator}
      - {by: ivy, do: RESUBMIT}
      - {by: sam, do: APPROVE, then: {open: [ann]}}

  - name: a yes waits through a second migration
    flow: *abc
    script:
      - {by: ivy, do: SUBMIT}
      - {by: ann, do: APPROVE}
      - {publish: *first}
      - *migrate
      - {publish: *abc}
      - {by: zed, do: MIGRATE, flow_version: 3, comment: As it was., then: {open: [bob]}}

  - name: a yes is for its own step
    flow: *ab
    script:
      - {by: ivy, do: SUBMIT}
      - {by: ann, do: APPROVE}
      - {publish: {flow: t, steps: [approve: {id: renamed, by: [ann]}, approve: {id: b, by: [bob]}]}}
      - {by: zed, do: MIGRATE, flow_version: 2, comment: x, then: {open: [ann]}}
      - {by: ann, do: APPROVER_WITHDRAW, task_id: 1, refused: WRONG_TASK_STATUS}

  - name: whoever had a part in a dropped step may still comment
    flow: *ab
    script:
      - {by: ivy, do: SUBMIT}
      - {publish: {flow: t, steps: [approve: {id: b, by: [bob]}]}}
      - {by: zed, do: MIGRATE, flow_version: 2, comment: x, then: {open: [bob], tasks: {ann: CANCELLED}}}
      - {by: ann, do: COMMENT, comment: I had doubts.}

  - name: a countersign keeps the seats of those whom it still asks
    flow: {flow: t, steps: [approve: {id: a, by: [ann, bob, cai, dev]}]}
    script:
      - {by: ivy, do: SUBMIT}
      - {by: ann, do: APPROVE}
      - {by: dev, do: APPROVE}
      - {publish: {flow: t, steps: [approve: {id: a, by: [sam, bob, ann]}]}}
      - {by: zed, do: MIGRATE, flow_version: 2, comment: x, then: {open: [sam, bob], tasks: {ann: COMPLETED, cai: CANCELLED, dev: WITHDRAWN}}}
      - {by: bob, do: APPROVE, task_id: 2}
      - {by: ann, do: APPROVER_WITHDRAW, task_id: 1, then: {open: [ann, sam]}}

  - name: a stricter rule asks those who had been cut short
    flow: {flow: t, steps: [approve: {id: a, by: [ann, bob], rule: any}, approve: {id: b, by: [cai]}]}
    script:
      - {by: ivy, do: SUBMIT}
      - {by: ann, do: APPROVE, then: {open: [cai]}}
      - {publish: {flow: t, steps: [approve: {id: a, by: [ann, bob], rule: all}, approve: {id: b, by: [cai]}]}}
      - {by: zed, do: MIGRATE, flow_version: 2, comment: x, then: {open: [bob]}}
      - {by: bob, do: APPROVE, then: {open: [cai]}}

  - name: a no stands too
    flow: {flow: t, steps: [approve: {id: a, by: [ann, bob, cai], rule: {at_least: 2}}]}
    script:
      - {by: ivy, do: SUBMIT}
      - {by: ann, do: REJECT}
      - {publish: {flow: t, steps: [approve: {id: a, by: [ann, bob, cai], rule: all}]}}
      - {by: zed, do: MIGRATE, flow_version: 2, comment: x, refused: FORCE_REQUIRED}
      - {by: zed, do: MIGRATE, flow_version: 2, comment: x, force: true, then: {status: REJECTED}}

  - name: added signers stay
    flow: {flow: t, steps: [approve: {id: a, by: [ann]}]}
    script:
      - {by: ivy, do: SUBMIT}
      - {by: ann, do: ADD_SIGN, users: [dev]}
      - {by: ann, do: ADD_SIGN, users: [eve], position: AFTER}
      - {by: ann, do: APPROVE, then: {open: [dev, eve]}}
      - {publish: {flow: t, steps: [approve: {id: a, by: [ann, bob]}]}}
      - {by: zed, do: MIGRATE, flow_version: 2, comment: x, then: {open: [bob, dev, eve]}}

  - name: a delegate's yes stands only where the new step would have allowed it
    flow: &twice {flow: t, steps: [approve: {id: a, by: [sam]}, approve: {id: b, by: [bob]}]}
    script:
      - {by: ivy, do: SUBMIT}
      - {by: sam, do: DELEGATE, users: [eve]}
      - {by: eve, do: APPROVE}
      - {publish: {flow: t, steps: [approve: {id: a, by: [sam, mei]}, approve: {id: b, by: [bob]}]}}
      - {by: zed, do: MIGRATE, flow_version: 2, comment: x, then: {open: [mei]}}
      - {publish: {flow: t, steps: [approve: {id: a, by: [sam, mei], delegate_to: [{role: director}]}, approve: {id: b, by: [bob]}]}}
      - {by: zed, do: MIGRATE, flow_version: 3, comment: x, then: {open: [sam, mei]}}

  - name: a yes beyond a new signing limit does not stand
    flow: {flow: t, form: {n: {type: integer}}, steps: [approve: {id: a, by: [{manager: 1}]}, approve: {id: b, by: [bob]}]}
    script:
      - {by: ivy, do: SUBMIT, form: {n: 900}}
      - {by: ann, do: APPROVE}
      - {publish: {flow: t, form: {n: {type: integer}}, steps: [approve: {id: a, by: [{manager: first, where: approver.attributes.limit >= form.n}]}, approve: {id: b, by: [bob]}]}}
      - {by: zed, do: MIGRATE, flow_version: 2, comment: x, then: {open: [sam]}}

  - name: of two steps that are now kept apart, the later looks for someone else
    flow: {flow: t, steps: [approve: {id: a, by: [bob]}, approve: {id: b, by: [bob, cai], rule: any}, approve: {id: c, by: [max]}]}
    script:
      - {by: ivy, do: SUBMIT}
      - {by: bob, do: APPROVE}
      - {by: bob, do: APPROVE}
      - {publish: {flow: t, steps: [approve: {id: a, by: [bob]}, approve: {id: b, by: [bob, cai], rule: any, apart_from: [a]}, approve: {id: c, by: [max]}]}}
      - {by: zed, do: MIGRATE, flow_version: 2, comment: x, then: {open: [cai]}}

  - name: an admin's decisions stand in the steps that are as they were
    flow: *abc
    script:
      - {by: ivy, do: SUBMIT}
      - {by: zed, do: ADMIN_APPROVE, task: ann, comment: By phone.}
      - {by: zed, do: CANCEL, task: bob, comment: Not needed.}
      - {publish: {flow: t, steps: [approve: {id: a, by: [ann]}, approve: {id: b, by: [bob]}, approve: {id: c, by: [cai, dev]}]}}
      - {by: zed, do: MIGRATE, flow_version: 2, comment: x, then: {open: [cai, dev]}}
      - {publish: {flow: t, steps: [approve: {id: a, by: [ann], forbid: [admin_approve]}, approve: {id: b, by: [bob, mei]}]}}
      - {by: zed, do: MIGRATE, flow_version: 3, comment: x, then: {open: [ann]}}
      - {by: ann, do: APPROVE, then: {open: [bob, mei]}}

  - name: a pool keeps its task, and is offered to its new people
    flow: {flow: t, steps: [approve: {id: a, by: [{role: finance}], rule: pool}]}
    script:
      - {by: ivy, do: SUBMIT}
      - {by: ivy, do: SUBMIT, instance: claimed}
      - {by: cai, do: CLAIM, instance: claimed}
      - {publish: {flow: t, steps: [approve: {id: a, by: [{role: security}], rule: pool}]}}
      - {by: zed, do: MIGRATE, flow_version: 2, comment: x, then: {open: [bob, dev]}}
      - {by: dev, do: CLAIM, task_id: 1}
      - {by: zed, do: MIGRATE, instance: claimed, flow_version: 2, comment: x, then: {open: [bob, dev], tasks: {cai: CANCELLED}}}

  - name: a step that moves into a parallel block keeps its task
    flow: *ab
    script:
      - {by: ivy, do: SUBMIT}
      - {by: ann, do: APPROVE}
      - publish:
          flow: t
          steps:
            - parallel:
                id: p
                branches:
                  - {id: x, steps: [approve: {id: new, by: [sam]}, approve: {id: a, by: [ann]}]}
                  - {id: y, steps: [approve: {id: b, by: [bob]}]}
      - {by: zed, do: MIGRATE, flow_version: 2, comment: x, then: {open: [sam, bob]}}
      - {by: bob, do: APPROVE, task_id: 2}
      - {by: sam, do: APPROVE, then: {status: APPROVED}}

  - name: conditions are the new version's
    flow: {flow: t, form: {n: {type: integer}}, steps: [approve: {id: a, by: [sam], skip_when: form.n < 1000}, approve: {id: b, by: [bob]}]}
    script:
      - {by: ivy, do: SUBMIT, form: {n: 500}}
      - {publish: {flow: t, form: {n: {type: integer}}, steps: [approve: {id: a, by: [sam], skip_when: form.n < 100}, approve: {id: b, by: [bob]}]}}
      - {by: zed, do: MIGRATE, flow_version: 2, comment: x, then: {open: [sam]}}

  - name: each group keeps its own yes
    flow:
      flow: t
      form: &lines {lines: {type: table, columns: {dept: {type: department, required: true}}}}
      steps: [approve: {id: a, per: lines.dept, by: [{department_head: 1, of: group}]}]
    script:
      - {by: ivy, do: SUBMIT, form: {lines: [{dept: east}, {dept: west}]}}
      - {by: sam, do: APPROVE}
      - {publish: {flow: t, form: *lines, steps: [approve: {id: new, by: [eve]}, approve: {id: a, per: lines.dept, by: [{department_head: 1, of: group}]}]}}
      - *migrate
      - {by: eve, do: APPROVE, then: {open: [mei]}}

  - name: a version that fills the vacancy ends the suspension
    flow: {flow: t, steps: [approve: {id: a, by: [ann]}, approve: {id: b, by: [gone]}]}
    script:
      - {by: ivy, do: SUBMIT}
      - {by: ann, do: APPROVE, then: {status: SUSPENDED}}
      - {publish: *ab}
      - {by: zed, do: MIGRATE, flow_version: 2, comment: x, then: {status: RUNNING, open: [bob]}}

  - name: a version with a vacancy suspends the request, and its yeses wait
    flow: *ab
    script:
      - {by: ivy, do: SUBMIT}
      - {by: ann, do: APPROVE}
      - {publish: {flow: t, steps: [approve: {id: a, by: [ann, gone]}, approve: {id: b, by: [bob]}]}}
      - {by: zed, do: MIGRATE, flow_version: 2, comment: x, then: {status: SUSPENDED}}
      - {by: zed, do: ADMIN_RESUME, users: [mei], comment: x, then: {open: [mei]}}

  - name: a request that an admin suspended stays so
    flow: *ab
    script:
      - {by: ivy, do: SUBMIT}
      - {by: zed, do: ADMIN_SUSPEND, comment: Under review.}
      - {publish: {flow: t, steps: [approve: {id: a, by: [ann, sam]}]}}
      - {by: zed, do: MIGRATE, flow_version: 2, comment: x, then: {status: SUSPENDED, open: []}}
      - {by: zed, do: ADMIN_RESUME, comment: Cleared., then: {open: [ann, sam]}}

  - name: a version that mends an expression ends the failure, and one that would fail is refused
    flow: &divides {flow: t, form: {n: {type: integer}}, steps: [approve: {id: a, by: [ann]}, approve: {id: b, by: [bob], skip_when: 1 / form.n > 1}]}
    script:
      - {by: ivy, do: SUBMIT, form: {n: 0}}
      - {by: ann, do: APPROVE, then: {status: FAILED}}
      - {publish: *abc}
      - {by: zed, do: MIGRATE, flow_version: 2, comment: x, then: {status: RUNNING, open: [bob]}}
      - {publish: *divides}
      - {by: zed, do: MIGRATE, flow_version: 3, comment: x, refused: EXPRESSION_FAILED}

  - name: a request that is with its initiator stays there, and comes back to the new version
    flow: *ab
    script:
      - {by: ivy, do: SUBMIT}
      - {by: ann, do: APPROVE}
      - {by: bob, do: RETURN, target_step: initiator, keep_approvals: true}
      - {publish: {flow: t, steps: [approve: {id: new, by: [sam]}, approve: {id: a, by: [ann]}, approve: {id: b, by: [bob]}]}}
      - {by: zed, do: MIGRATE, flow_version: 2, comment: x, then: {open: [ivy]}}
      - {by: ivy, do: RESUBMIT, then: {open: [sam]}}
      - {by: sam, do: APPROVE, then: {open: [bob]}}

  - name: the target of a return is still asked
    flow: &skips {flow: t, steps: [approve: {id: a, by: [ann], skip_when: "true"}, approve: {id: b, by: [bob]}]}
    script:
      - {by: ivy, do: SUBMIT}
      - {by: bob, do: RETURN, target_step: a}
      - {publish: {flow: t, steps: [approve: {id: a, by: [ann], skip_when: "true"}, approve: {id: b, by: [cai]}]}}
      - {by: zed, do: MIGRATE, flow_version: 2, comment: x, then: {open: [ann]}}

  - name: a task that stays keeps its deadline
    flow: &timed {flow: t, steps: [approve: {id: a, by: [ann], due: 2h, on_timeout: approve}, approve: {id: b, by: [bob]}]}
    script:
      - {by: ivy, do: SUBMIT}
      - {wait: 1h}
      - {publish: {flow: t, steps: [approve: {id: a, by: [ann, sam], due: 2h, on_timeout: approve}, approve: {id: b, by: [bob]}]}}
      - {by: zed, do: MIGRATE, flow_version: 2, comment: x, then: {due: {ann: 2027-01-04T11:00:00Z, sam: 2027-01-04T12:00:00Z}}}
      - {wait: 1h, then: {open: [sam]}}

  - name: a timeout that the new version drops approves nothing
    flow: *timed
    script:
      - {by: ivy, do: SUBMIT}
      - {by: ivy, do: SUBMIT, instance: late}
      - {publish: *ab}
      - *migrate
      - {wait: 3h, then: {open: [ann], due: {ann: null}}}
      - {by: zed, do: MIGRATE, instance: late, flow_version: 2, comment: Silence is no yes., then: {open: [ann]}}

  - name: the request expires as the new version says
    flow: {flow: t, expires: 1h, steps: [approve: {id: a, by: [ann]}]}
    script:
      - {by: ivy, do: SUBMIT}
      - {publish: {flow: t, expires: 3h, steps: [approve: {id: a, by: [ann]}]}}
      - *migrate
      - {wait: 2h, then: {status: RUNNING}}
      - {wait: 1h, then: {status: REJECTED}}

  - name: a form that does not fit is refused, and nothing typed is dropped
    flow: *abc
    script:
      - {by: ivy, do: SUBMIT, form: {n: 5}}
      - {publish: {flow: t, form: {n: {type: integer, max: 4}}, steps: &a [approve: {id: a, by: [ann]}]}}
      - {publish: {flow: t, form: {n: {type: integer}, m: {type: text, required: true}}, steps: *a}}
      - {publish: {flow: t, steps: *a}}
      - {publish: {flow: t, form: {n: {type: integer, show_when: "false"}}, steps: *a}}
      - {publish: {flow: t, form: {n: {type: integer, computed: "6"}}, steps: *a}}
      - {publish: {flow: t, form: {n: {type: integer}}, checks: [{that: form.n > 5, message: More.}], steps: *a}}
      - {by: zed, do: MIGRATE, flow_version: 2, comment: x, refused: INVALID_FORM}
      - {by: zed, do: MIGRATE, flow_version: 3, comment: x, refused: INVALID_FORM}
      - {by: zed, do: MIGRATE, flow_version: 4, comment: x, refused: INVALID_FORM}
      - {by: zed, do: MIGRATE, flow_version: 5, comment: x, refused: INVALID_FORM}
      - {by: zed, do: MIGRATE, flow_version: 6, comment: x, refused: INVALID_FORM}
      - {by: zed, do: MIGRATE, flow_version: 7, comment: x, refused: INVALID_FORM}

  - name: new fields and variables void nothing, old ones keep their rate, and a new formula asks again
    tables: {rates: [{currency: EUR, usd: 2}]}
    flow:
      flow: t
      tables: &rates {rates: {key: currency, columns: {usd: {type: decimal, required: true}}}}
      form: {n: &n {type: integer, required: true}, usd: &usd {type: decimal, computed: "form.n * tables.rates['EUR'].usd"}}
      steps: &priced [compute: {id: c, set: {rate: "tables.rates['EUR'].usd"}}, approve: {id: a, by: [ann]}, approve: {id: b, by: [bob]}]
    script:
      - {by: ivy, do: SUBMIT, form: {n: 5}}
      - {by: ann, do: APPROVE}
      - {tables: {rates: [{currency: EUR, usd: 3}]}}
      - publish:
          flow: t
          tables: *rates
          form: {n: *n, usd: *usd, tax: {type: decimal, computed: form.usd / 10}}
          steps: [compute: {id: new, set: {x: "1"}}, compute: {id: c, set: {rate: "tables.rates['EUR'].usd"}}, approve: {id: a, by: [ann]}, approve: {id: b, by: [bob]}]
      - {by: zed, do: MIGRATE, flow_version: 2, comment: x, then: {open: [bob], form: {usd: 10, tax: 1}, variables: {rate: 2, x: 1}}}
      - {publish: {flow: t, tables: *rates, form: {n: *n, usd: *usd, tax: {type: decimal, computed: form.usd / 5}}, steps: *priced}}
      - {by: zed, do: MIGRATE, flow_version: 3, comment: x, then: {open: [ann], form: {usd: 10, tax: 2}}}

  - name: a yes does not stand on a variable that comes out otherwise
    flow: {flow: t, steps: [compute: {id: c, set: {x: "1"}}, approve: {id: a, by: [ann]}, approve: {id: b, by: [bob]}]}
    script:
      - {by: ivy, do: SUBMIT}
      - {by: ann, do: APPROVE}
      - {publish: {flow: t, steps: [compute: {id: c, set: {x: "2"}}, approve: {id: a, by: [ann]}, approve: {id: b, by: [bob]}]}}
      - {by: zed, do: MIGRATE, flow_version: 2, comment: x, then: {open: [ann]}}

  - name: nor on a field that it did not see, or that changed while it was minor
    flow:
      flow: t
      form: &minor {n: {type: integer, minor: true}, m: {type: integer}}
      steps: [approve: {id: a, by: [ann], hidden: [m]}, approve: {id: b, by: [bob], editable: [n]}]
    script:
      - {by: ivy, do: SUBMIT, form: {n: 1, m: 1}}
      - {by: ann, do: APPROVE}
      - {by: ivy, do: SUBMIT, instance: edited, form: {n: 1}}
      - {by: ann, do: APPROVE, instance: edited}
      - {by: bob, do: EXECUTE, instance: edited, form: {n: 2}}
      - {publish: {flow: t, form: {n: {type: integer}, m: {type: integer}}, steps: [approve: {id: a, by: [ann]}, approve: {id: b, by: [bob]}]}}
      - {by: zed, do: MIGRATE, flow_version: 2, comment: x, then: {open: [ann]}}
      - {by: zed, do: MIGRATE, instance: edited, flow_version: 2, comment: x, then: {open: [ann]}}

  - name: a payment is neither made again, nor dropped, nor approved afterwards
    flow: &pays {flow: t, steps: [approve: {id: a, by: [ann]}, &pay {service: {id: pay, type: pay, sets: {ref: {type: text}}}}, approve: {id: b, by: [bob]}]}
    script:
      - {by: ivy, do: SUBMIT}
      - {by: ann, do: APPROVE}
      - {publish: {flow: t, steps: [approve: {id: a, by: [ann]}, approve: {id: b, by: [bob]}]}}
      - {publish: {flow: t, steps: [approve: {id: a, by: [ann]}, service: {id: pay, type: wire}]}}
      - {publish: {flow: t, steps: [approve: {id: a, by: [ann, sam]}, *pay]}}
      - {publish: {flow: t, steps: [approve: {id: a, by: [ann]}, service: {id: pay, type: pay, skip_when: "true"}, approve: {id: b, by: [bob]}]}}
      - {publish: {flow: t, steps: [approve: {id: a, by: [ann]}, *pay, approve: {id: b, by: [cai]}]}}
      - {by: zed, do: MIGRATE, flow_version: 2, comment: x, refused: IRREVERSIBLE}
      - {by: zed, do: MIGRATE, flow_version: 3, comment: x, refused: IRREVERSIBLE}
      - {by: zed, do: MIGRATE, flow_version: 4, comment: x, force: true, refused: IRREVERSIBLE}
      - {by: zed, do: MIGRATE, flow_version: 5, comment: x, refused: IRREVERSIBLE}
      - {by: zed, do: MIGRATE, flow_version: 6, comment: x}
      - {by: erp, do: COMPLETE, task_id: 2, variables: {ref: R1}, then: {open: [cai]}}
      - {publish: *pays}
      - {by: zed, do: MIGRATE, flow_version: 7, comment: x, then: {open: [bob], variables: {ref: R1}}}
      - {by: bob, do: RETURN, target_step: a, refused: IRREVERSIBLE}

  - name: a payment that an admin skipped stays skipped, even behind a new step
    flow: *pays
    script:
      - {by: ivy, do: SUBMIT}
      - {by: zed, do: JUMP, target_step: b, comment: Paid by hand.}
      - {publish: {flow: t, steps: [approve: {id: new, by: [sam]}, *pay, approve: {id: b, by: [bob]}]}}
      - *migrate
      - {by: sam, do: APPROVE, then: {open: [bob]}}

  - name: finished work is not done again, and nobody is copied twice
    flow: {flow: t, steps: [work: {id: w, by: [dev]}, cc: {id: c, to: [eve]}, approve: {id: b, by: [bob]}]}
    script:
      - {by: ivy, do: SUBMIT}
      - {by: dev, do: COMPLETE}
      - {publish: {flow: t, steps: [work: {id: w, by: [cai]}, cc: {id: c, to: [eve, mei]}, approve: {id: b, by: [bob]}]}}
      - {by: zed, do: MIGRATE, flow_version: 2, comment: x, then: {open: [bob], copied: [eve, mei]}}

  - name: people whose seats change places each keep their own
    flow: {flow: t, steps: [approve: {id: a, by: [ann, bob]}]}
    script:
      - {by: ivy, do: SUBMIT}
      - {by: bob, do: APPROVE}
      - {publish: {flow: t, steps: [approve: {id: a, by: [bob, ann, sam]}]}}
      - *migrate
      - {by: sam, do: APPROVE, then: {status: RUNNING, open: [ann]}}
      - {by: ann, do: APPROVE, task_id: 1, then: {status: APPROVED}}

  - name: an added signer whom the new version asks cannot be removed
    flow: {flow: t, steps: [approve: {id: a, by: [ann]}]}
    script:
      - {by: ivy, do: SUBMIT}
      - {by: ann, do: ADD_SIGN, users: [sam]}
      - {publish: {flow: t, steps: [approve: {id: a, by: [ann, sam]}]}}
      - *migrate
      - {by: ann, do: REMOVE_SIGN, task: sam, refused: true}
      - {by: ann, do: APPROVE, then: {status: RUNNING, open: [sam]}}

  - name: a delegate whom the new version asks for their role needs that role
    flow: *ab
    script:
      - {by: ivy, do: SUBMIT}
      - {by: ann, do: DELEGATE, users: [sam]}
      - {publish: {flow: t, steps: [approve: {id: a, by: [{role: director}], rule: any}]}}
      - *migrate
      - {directory: {users: [{id: sam, roles: []}]}}
      - {by: sam, do: APPROVE, refused: INELIGIBLE_USER}

  - name: someone who is asked as a suspension ends has their whole time
    flow: {flow: t, steps: [approve: {id: a, by: [gone]}]}
    script:
      - {by: ivy, do: SUBMIT, then: {status: SUSPENDED}}
      - {wait: 5h}
      - {publish: *timed}
      - *migrate
      - {wait: 1h, then: {open: [ann], due: {ann: 2027-01-04T16:00:00Z}}}

  - name: a vacancy does not take the place of an admin's suspension
    flow: *ab
    script:
      - {by: ivy, do: SUBMIT}
      - {by: zed, do: ADMIN_SUSPEND, comment: Under review.}
      - {publish: {flow: t, steps: [approve: {id: a, by: [gone]}]}}
      - {by: zed, do: MIGRATE, flow_version: 2, comment: x, refused: WRONG_INSTANCE_STATUS}

  - name: force ends a suspended request
    flow: {flow: t, steps: [approve: {id: a, by: [ann]}, approve: {id: b, by: [gone]}]}
    script:
      - {by: ivy, do: SUBMIT}
      - {by: ann, do: APPROVE, then: {status: SUSPENDED}}
      - {publish: {flow: t, steps: *a}}
      - {by: zed, do: MIGRATE, flow_version: 2, comment: x, force: true, then: {status: APPROVED}}

  - name: a return in a step that is gone cannot be taken back
    flow: *ab
    script:
      - {by: ivy, do: SUBMIT}
      - {by: ann, do: RETURN, target_step: initiator}
      - {publish: {flow: t, steps: [approve: {id: b, by: [bob]}]}}
      - *migrate
      - {by: ann, do: APPROVER_WITHDRAW, refused: TAKE_BACK_FORBIDDEN}

  - name: a step that an admin skipped is asked after a return, even one that keeps approvals
    flow: *abc
    script:
      - {by: ivy, do: SUBMIT, form: {n: 1}}
      - {by: zed, do: CANCEL, task: ann, comment: It is small.}
      - {publish: *first}
      - *migrate
      - {by: sam, do: RETURN, target_step: initiator, keep_approvals: true}
      - {by: ivy, do: RESUBMIT, form: {n: 1000}}
      - {by: sam, do: APPROVE, then: {open: [ann]}}

  - name: a version that says a payment is irreversible does not make it again
    flow: {flow: t, steps: [service: {id: pay, type: pay, repeatable: true}, approve: {id: b, by: [bob]}]}
    script:
      - {by: ivy, do: SUBMIT}
      - {by: erp, do: COMPLETE, step: pay}
      - {publish: {flow: t, steps: [approve: {id: new, by: [sam]}, service: {id: pay, type: pay}, approve: {id: b, by: [bob]}]}}
      - {by: zed, do: MIGRATE, flow_version: 2, comment: x, refused: IRREVERSIBLE}

  - name: a new rule does not go by what a service said of other values
    flow:
      flow: t
      form: {n: {type: integer}}
      steps:
        - &score {service: {id: score, type: score, repeatable: true, sets: {risk: {type: integer}}}}
        - approve: {id: a, by: [ann], editable: [n]}
    script:
      - {by: ivy, do: SUBMIT, form: {n: 1}}
      - {by: erp, do: COMPLETE, step: score, variables: {risk: 1}}
      - {by: ann, do: EXECUTE, form: {n: 1000}}
      - {publish: {flow: t, form: {n: {type: integer}}, steps: [*score, approve: {id: a, by: [ann], skip_when: variables.risk < 5}]}}
      - {by: zed, do: MIGRATE, flow_version: 2, comment: x, force: true, then: {status: RUNNING, open: []}}
      - {by: erp, do: COMPLETE, step: score, variables: {risk: 9}, then: {open: [ann]}}

  - name: a yes does not stand on a field that has been opened to its giver
    flow: {flow: t, form: {n: {type: integer, visible_to: [bob]}}, steps: &both [approve: {id: a, by: [ann]}, approve: {id: b, by: [bob]}]}
    script:
      - {by: ivy, do: SUBMIT, form: {n: 1}}
      - {by: ann, do: APPROVE}
      - {publish: {flow: t, form: {n: {type: integer, visible_to: [ann, bob]}}, steps: *both}}
      - {by: zed, do: MIGRATE, flow_version: 2, comment: x, then: {open: [ann]}}

  - name: a step that an admin made up stays so through two migrations, though their choice was removed
    flow: &vacant {flow: t, steps: [approve: {id: a, by: [ann, gone]}]}
    script:
      - {by: ivy, do: SUBMIT}
      - {by: zed, do: ADMIN_RESUME, users: [mei], comment: x}
      - {by: zed, do: REMOVE_SIGN, task: mei, comment: x}
      - {publish: {flow: t, name: Second, steps: [approve: {id: a, by: [ann, gone]}]}}
      - *migrate
      - {publish: *vacant}
      - {by: zed, do: MIGRATE, flow_version: 3, comment: x, then: {open: [ann]}}

  - name: a dropped timeout does not approve for someone who came to stand in during a suspension
    flow: *timed
    script:
      - {by: ivy, do: SUBMIT}
      - {directory: {users: [{id: sam, away: {to: eve}}]}}
      - {by: zed, do: ADMIN_SUSPEND, comment: Under review.}
      - {by: zed, do: ADMIN_REASSIGN, task: ann, users: [sam], comment: x}
      - {publish: *ab}
      - *migrate
      - {by: zed, do: ADMIN_RESUME, comment: Cleared.}
      - {wait: 3h, then: {open: [eve]}}

  - name: someone whose yes waits does not stand in for a new step
    flow: *ab
    script:
      - {by: ivy, do: SUBMIT}
      - {by: ann, do: APPROVE}
      - {directory: {users: [{id: sam, away: {to: ann}}]}}
      - {publish: {flow: t, steps: [approve: {id: new, by: [sam]}, approve: {id: a, by: [ann]}, approve: {id: b, by: [bob]}]}}
      - {by: zed, do: MIGRATE, flow_version: 2, comment: x, then: {open: [sam]}}

  - name: a yes does not outlive an edit to a field that its step has come to hide
    flow: *abc
    script:
      - {by: ivy, do: SUBMIT, form: {n: 1}}
      - {by: ann, do: APPROVE}
      - {publish: {flow: t, form: {n: {type: integer}}, steps: [approve: {id: a, by: [ann], hidden: [n]}, approve: {id: b, by: [bob], editable: [n]}]}}
      - {by: zed, do: MIGRATE, flow_version: 2, comment: x, then: {open: [ann]}}

  - name: a lent task comes back if the new version would not let its borrower have it
    flow: *ab
    script:
      - {by: ivy, do: SUBMIT}
      - {by: ann, do: DELEGATE, lend_to: eve}
      - {publish: {flow: t, steps: [approve: {id: a, by: [ann], delegate_to: [sam]}]}}
      - *migrate
      - {by: ann, do: APPROVE, then: {status: APPROVED}}

  - name: a step that would have to wait does not lose its added signer
    flow: {flow: t, steps: [approve: {id: a, by: [ann]}]}
    script:
      - {by: ivy, do: SUBMIT}
      - {by: zed, do: ADD_SIGN, task: ann, users: [eve], comment: Have Eve look.}
      - {by: ann, do: APPROVE, then: {open: [eve]}}
      - {publish: {flow: t, steps: [approve: {id: new, by: [sam]}, approve: {id: a, by: [ann]}]}}
      - {by: zed, do: MIGRATE, flow_version: 2, comment: x, force: true, refused: WRONG_TASK_STATUS}

  - name: nor does a seat that goes to someone else
    flow: {flow: t, steps: [approve: {id: a, by: [ann]}]}
    script:
      - {by: ivy, do: SUBMIT}
      - {by: ann, do: ADD_SIGN, users: [eve], position: BEFORE}
      - {publish: {flow: t, steps: [approve: {id: a, by: [sam]}]}}
      - {by: zed, do: MIGRATE, flow_version: 2, comment: x, refused: WRONG_TASK_STATUS}
      - {by: zed, do: REMOVE_SIGN, task: eve, comment: Sam needs no help.}
      - {by: zed, do: MIGRATE, flow_version: 2, comment: x, then: {open: [sam]}}

  - name: a step that would have to wait does not forget a no
    flow: {flow: t, steps: [approve: {id: a, by: [ann, bob, cai], rule: {at_least: 2}}]}
    script:
      - {by: ivy, do: SUBMIT}
      - {by: ann, do: REJECT}
      - {publish: {flow: t, steps: [approve: {id: new, by: [sam]}, approve: {id: a, by: [ann, bob, cai], rule: any}]}}
      - {by: zed, do: MIGRATE, flow_version: 2, comment: x, refused: WRONG_TASK_STATUS}
      - {by: zed, do: JUMP, target_step: a, comment: The vote is to be taken again.}
      - {by: zed, do: MIGRATE, flow_version: 2, comment: x, then: {open: [sam]}}

  - name: a seat that went through the initiator's hands is asked again once they are barred
    flow: {flow: t, steps: [approve: {id: a, by: [ann, bob], if_initiator: allow}]}
    script:
      - {by: ivy, do: SUBMIT}
      - {by: ann, do: DELEGATE, users: [ivy]}
      - {by: ivy, do: DELEGATE, users: [dev]}
      - {by: dev, do: APPROVE}
      - {publish: {flow: t, steps: [approve: {id: a, by: [ann, bob]}]}}
      - {by: zed, do: MIGRATE, flow_version: 2, comment: x, then: {open: [ann, bob]}}
