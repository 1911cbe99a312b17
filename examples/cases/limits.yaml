directory: ../company.yaml
flow: ../recipes/limits.yaml
tables: {rates: ../tables/rates.csv, limits: ../tables/limits.csv}
cases:
  - name: 14,000 yuan of travel is within a team manager's limit
    script:
      - {by: ivy, do: SUBMIT, form: {category: travel, amount: 14000, currency: GBP}, refused: INVALID_FORM}
      - {by: ivy, do: SUBMIT, form: {category: travel, amount: 14000, currency: CNY}, then: {form: {usd: 1960}}}
      - {by: ann, do: APPROVE, then: {status: APPROVED}}

  - name: 2,000 euros of travel is not, though it would be for equipment
    script:
      - {by: ivy, do: SUBMIT, form: {category: travel, amount: 2000, currency: EUR}}
      - {by: ann, do: APPROVE, then: {open: [sam]}}
      - {by: sam, do: DELEGATE, users: [wei], refused: INELIGIBLE_USER}
      - {by: sam, do: RETURN}
      - {by: ivy, do: RESUBMIT, form: {category: equipment}}
      - {by: ann, do: APPROVE, then: {status: APPROVED}}

  - name: the limit is checked again at the yes
    script:
      - {by: ann, do: SUBMIT, form: {category: services, amount: 20000, currency: USD}, then: {open: [sam]}}
      - {directory: {users: [{id: sam, attributes: {grade: 5}}]}}
      - {by: sam, do: APPROVE, refused: INELIGIBLE_USER}
      - {by: sam, do: ESCALATE}
      - {by: max, do: APPROVE, then: {status: APPROVED}}

  - name: past everyone's limit it waits for an admin
    script: [{by: ivy, do: SUBMIT, form: {category: travel, amount: 100001, currency: USD}, then: {status: SUSPENDED}}]
