directory: ../company.yaml
flow: ../flows/purchase.yaml
cases:
  - name: supplies need only the budget holder, and then are ordered and received
    script:
      - by: ivy
        do: SUBMIT
        form: {department: sales, supplier: Paper Co, items: [{what: paper, kind: supplies, quantity: 3, price: 19.99}]}
        then: {open: [sam], form: {total: 59.97}}
      - {by: sam, do: APPROVE, then: {open: [eve]}}
      - {by: eve, do: COMPLETE, refused: FIELD_REQUIRED}
      - {by: eve, do: COMPLETE, form: {order_number: PO-1}, then: {open: [ivy]}}
      - {by: ivy, do: WITHDRAW, refused: IRREVERSIBLE}
      - {by: ivy, do: COMPLETE, then: {status: APPROVED}}

  - name: servers are reviewed by IT and finance side by side, then by the CFO and CEO
    script:
      - by: lin
        do: SUBMIT
        form:
          department: engineering
          supplier: Rack Co
          quote: {url: "https://example.com/quote.pdf"}
          items:
            - {what: server, kind: hardware, quantity: 6, price: 8000}
            - {what: installation, kind: services, quantity: 1, price: 2000}
      - {by: mei, do: APPROVE, then: {open: [bob, cai, dev]}}
      - {by: cai, do: CLAIM}
      - {by: cai, do: APPROVE, then: {open: [dev]}}
      - {by: dev, do: APPROVE, then: {open: [fay]}}
      - {by: fay, do: APPROVE, then: {open: [max]}}
      - {by: max, do: APPROVE, then: {open: [eve]}}

  - name: a budget holder's own purchase goes one department up
    script:
      - by: sam
        do: SUBMIT
        form: {department: sales, supplier: Paper Co, items: [{what: paper, kind: supplies, quantity: 1, price: 5}]}
        then: {open: [max]}

  - name: a negative line cannot hide a large order
    script:
      - by: ivy
        do: SUBMIT
        form:
          department: sales
          supplier: Car Co
          items:
            - {what: car, kind: supplies, quantity: 1, price: 60000}
            - {what: discount, kind: supplies, quantity: 1, price: -59000}
        refused: INVALID_FORM
