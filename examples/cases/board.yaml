# Shares: Max, the chair, 40; Sam 25; Mei 20; Fay 15.
directory: ../company.yaml
flow: ../recipes/board.yaml
cases:
  - name: the chair and the smallest shareholder carry it
    script:
      - &submit {by: lee, do: SUBMIT, form: {text: To open an office in Lisbon.}}
      - {by: sam, do: REJECT}
      - {by: mei, do: REJECT}
      - {by: max, do: APPROVE, then: {status: RUNNING}}
      - {by: fay, do: DELEGATE, users: [bob], refused: NOT_ALLOWED}
      - {by: fay, do: APPROVE, then: {status: APPROVED}}

  - name: sixty per cent do not carry it against the chair
    script:
      - *submit
      - {by: sam, do: APPROVE}
      - {by: mei, do: APPROVE}
      - {by: fay, do: APPROVE, then: {status: RUNNING}}
      - {by: max, do: REJECT, then: {status: REJECTED}}
