# Weights and vetoes. Shares: ann 60, sam 30, mei 10.
directory: policy-company.yaml
cases:
  - name: the step fails when the weight is out of reach, however many said yes
    flow: {flow: t, steps: [approve: {id: a, by: [ann, sam, mei], rule: {percent: 51}, weight: approver.attributes.shares}]}
    script:
      - {by: ivy, do: SUBMIT}
      - {by: sam, do: APPROVE}
      - {by: mei, do: APPROVE, then: {status: RUNNING}}
      - {by: ann, do: REJECT, then: {status: REJECTED}}

  - name: whoever holds the seat casts its weight
    flow: {flow: t, steps: [approve: {id: a, by: [ann, sam], rule: {at_least: 60}, weight: approver.attributes.shares}]}
    script:
      - {by: ivy, do: SUBMIT}
      - {by: ann, do: DELEGATE, users: [eve]}
      - {by: zed, do: REMOVE_SIGN, task: eve, comment: out, refused: SEATS_FIXED}
      - {by: eve, do: APPROVE, then: {status: APPROVED}}

  - name: too little weight is too few people
    flow: {flow: t, steps: [approve: {id: a, by: [sam, mei], rule: {at_least: 50}, weight: approver.attributes.shares}]}
    script:
      - {by: ivy, do: SUBMIT, then: {status: SUSPENDED}}
      - {by: zed, do: ADMIN_RESUME, users: [eve], comment: more, refused: EXPRESSION_FAILED}
      - {by: zed, do: ADMIN_RESUME, users: [ann], comment: more, then: {open: [sam, mei, ann]}}

  - name: someone without a weight is an error, and weights of nothing pass nothing
    flow:
      flow: t
      form: {factor: {type: integer, required: true}, who: {type: user, required: true}}
      steps: [approve: {id: a, by: [ann, {field: who}], rule: {percent: 50}, weight: approver.attributes.shares * form.factor}]
    script:
      - {by: ivy, do: SUBMIT, form: {factor: 1, who: eve}, refused: EXPRESSION_FAILED}
      - {by: ivy, do: SUBMIT, form: {factor: -1, who: sam}, refused: EXPRESSION_FAILED}
      - {by: ivy, do: SUBMIT, form: {factor: 0, who: sam}, then: {status: SUSPENDED}}

  - name: a veto's no fails the step at once, whoever casts it
    flow: {flow: t, steps: [approve: {id: a, by: [ann, sam, bob], rule: {at_least: 2}, veto: [mei]}]}
    script:
      - {by: ivy, do: SUBMIT, then: {open: [ann, sam, bob, mei]}}
      - {by: ann, do: APPROVE}
      - {by: sam, do: APPROVE, then: {status: RUNNING}}
      - {by: mei, do: DELEGATE, users: [eve]}
      - {by: eve, do: REJECT, then: {status: REJECTED}}

  - name: a veto does not lapse because its holder made the request
    flow: {flow: t, steps: [approve: {id: a, by: [ann, sam], rule: any, veto: [mei]}]}
    script:
      - {by: mei, do: SUBMIT, then: {status: SUSPENDED}}
      - {by: zed, do: ADMIN_RESUME, users: [max], comment: in her place}
      - {by: ann, do: APPROVE, then: {status: RUNNING}}
      - {by: max, do: APPROVE, then: {status: APPROVED}}

  - name: a kept vote keeps its weights and its veto
    flow:
      flow: t
      steps:
        - approve: {id: a, by: [ann, sam], rule: {percent: 51}, weight: approver.attributes.shares, veto: [mei]}
        - approve: {id: b, by: [bob]}
    script:
      - {by: ivy, do: SUBMIT}
      - {by: ann, do: APPROVE}
      - {by: mei, do: APPROVE}
      - {by: bob, do: RETURN, target_step: initiator, keep_approvals: true}
      - {by: ivy, do: RESUBMIT, then: {open: [bob]}}
      - {by: mei, do: APPROVER_WITHDRAW, then: {open: [sam, mei]}}
      - {by: sam, do: APPROVE, then: {open: [mei]}}

  - name: removing a shareholder would raise everyone else's share
    flow: {flow: t, steps: [approve: {id: a, by: [ann, sam, mei], weight: approver.attributes.shares, rule: {percent: 51}}]}
    script:
      - {by: ivy, do: SUBMIT}
      - {by: sam, do: APPROVE}
      - {by: zed, do: REMOVE_SIGN, task: ann, comment: She is away., refused: SEATS_FIXED}

  - name: silence is no yes from someone who has a veto
    flow: {flow: t, steps: [approve: {id: first, by: [bob]}, approve: {id: a, by: [ann, sam], veto: [max], rule: {at_least: 2}, due: 1d, on_timeout: approve}]}
    script:
      - {by: ivy, do: SUBMIT}
      - {by: bob, do: APPROVE}
      - {wait: 25h, then: {open: [max]}}
