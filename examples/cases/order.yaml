directory: ../company.yaml
flow: ../recipes/order.yaml
tables: {centres: ../tables/centres.csv, limits: ../tables/limits.csv}
cases:
  - name: each owner decides their lines, and only the large group climbs
    script:
      - by: ivy
        do: SUBMIT
        form:
          lines:
            - {what: Desks, centre: CC001, amount: 40000}
            - {what: Pens, centre: CC200, amount: 12}
            - {what: Chairs, centre: CC001, amount: 20000}
        then: {open: [ann, bob]}
      - {by: ann, do: APPROVE}
      - {by: bob, do: APPROVE, form: {lines: [{what: Pens, centre: CC001, amount: 12}]}, refused: FIELD_NOT_EDITABLE}
      - {by: bob, do: APPROVE, form: {lines: [{what: Pens, centre: CC200, amount: 10}]}, then: {form: {total: 60010}, open: [sam]}}
      - {by: sam, do: APPROVE, then: {open: [max]}}
      - {by: max, do: APPROVE, then: {status: APPROVED}}

  - name: nobody chooses their own approver, or approves their own lines
    script:
      - {by: ann, do: SUBMIT, form: {lines: [{what: Desks, centre: CC001, amount: 5, owner: ivy}]}, refused: INVALID_FORM}
      - {by: ann, do: SUBMIT, form: {lines: [{what: Desks, centre: CC001, amount: 5}]}, then: {open: [sam]}}
