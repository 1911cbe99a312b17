directory: company.yaml
fragments:
  - {fragment: review, steps: [approve: {id: finance, by: [bob], skip_when: form.amount < 100}]}
flow: &claim
  flow: t
  form: {amount: {type: decimal, required: true}}
  steps: [approve: {id: boss, by: [ann]}, include: review, approve: {id: last, by: [top]}]
cases:
  - name: included steps run in their place, on the flow's form, under their own IDs
    script:
      - {by: ivy, do: SUBMIT, form: {amount: 500}}
      - {by: ann, do: APPROVE, then: {open: [bob]}}
      - {by: bob, do: APPROVE, then: {open: [top]}}
      - {by: top, do: RETURN, target_step: finance, then: {open: [bob]}}
      - {by: ivy, do: SUBMIT, instance: small, form: {amount: 5}}
      - {by: ann, do: APPROVE, instance: small, then: {open: [top]}}

  - name: a new fragment changes no flow until that is published again
    script:
      - {publish: {fragment: review, steps: [approve: {id: finance, by: [bob, cai]}]}}
      - {by: ivy, do: SUBMIT, form: {amount: 500}}
      - {publish: *claim}
      - {by: ann, do: APPROVE, then: {open: [bob]}}
      - {by: ivy, do: SUBMIT, instance: later, flow_version: 2, form: {amount: 500}}
      - {by: ann, do: APPROVE, instance: later, then: {open: [bob, cai]}}

  - name: a fragment can be included in a branch
    flow:
      flow: t
      form: {amount: {type: decimal, required: true}}
      steps:
        - parallel:
            id: both
            branches: [{id: money, steps: {include: review}}, {id: law, steps: [approve: {id: legal, by: [dev]}]}]
    script:
      - {by: ivy, do: SUBMIT, form: {amount: 500}, then: {open: [bob, dev]}}
