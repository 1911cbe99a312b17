directory: ../company.yaml
flow: ../recipes/gift.yaml
cases:
  - name: a large gift gets the company's whole finance review
    script:
      - {by: ivy, do: SUBMIT, form: {amount: 6000}}
      - {by: ann, do: APPROVE, then: {open: [bob, cai]}}
      - {by: bob, do: APPROVE, then: {open: [fay]}}
      - {by: fay, do: APPROVE, then: {status: APPROVED}}
