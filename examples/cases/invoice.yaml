directory: ../company.yaml
flow: ../flows/invoice.yaml
cases:
  - name: an invoice needs an approved order that its sender knows of, and two people in finance
    script:
      - {publish: ../flows/purchase.yaml}
      - by: ivy
        do: SUBMIT
        instance: po
        flow: purchase
        form: {supplier: Paper Co, items: [{what: paper, kind: supplies, quantity: 3, price: 20}]}
      - {by: sam, do: APPROVE, instance: po}
      - {by: eve, do: COMPLETE, instance: po, form: {order_number: PO-1}}
      - by: eve
        do: SUBMIT
        form: &invoice {order: po, reference: R-1, amount: 60, iban: DE00123456780000000000, scan: {url: "https://example.com/r-1.pdf"}}
        refused: INVALID_FORM # The paper has yet to arrive.
      - {by: ivy, do: COMPLETE, instance: po, then: {status: APPROVED}}
      - {by: bob, do: SUBMIT, form: *invoice, refused: INVALID_FORM} # He had no part in the order.
      - {by: eve, do: SUBMIT, form: *invoice, then: {title: Invoice R-1, open: [bob, cai]}}
      - {by: bob, do: APPROVE, then: {open: [cai, fay]}}
      - {by: cai, do: APPROVE, form: {amount: 58}}
      - {by: erp, do: COMPLETE, step: pay, variables: {payment: P-1}, then: {status: APPROVED, form: {amount: 58}}}
