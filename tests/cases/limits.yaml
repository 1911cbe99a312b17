# Conditions that choose people and bind their seats. Limits: ann 100, sam and mei 5,000, max 1,000,000.
directory: policy-company.yaml
flow:
  flow: t
  form: {amount: {type: decimal, required: true}}
  steps:
    - approve: {id: a, by: [{managers: all, until: approver.attributes.limit >= form.amount}], rule: in_order, editable: [amount]}
cases:
  - name: only the last seat is bound
    script:
      - {by: ivy, do: SUBMIT, form: {amount: 1000}}
      - {by: ann, do: DELEGATE, users: [eve]}
      - {by: eve, do: APPROVE, then: {open: [sam]}}
      - {by: sam, do: FORWARD, users: [dev], refused: INELIGIBLE_USER}
      - {by: sam, do: DELEGATE, role: security, refused: INELIGIBLE_USER}
      - {by: zed, do: ADMIN_REASSIGN, task: sam, users: [dev], comment: away, refused: INELIGIBLE_USER}
      - {by: sam, do: FORWARD, users: [dev], forward_mode: CONSULT}
      - {by: sam, do: ADD_SIGN, users: [bob], position: BEFORE}
      - {by: bob, do: APPROVE}
      - {by: sam, do: APPROVE, then: {status: APPROVED}}

  - name: if no manager qualifies there are too few, and whoever an admin names must
    directory:
      users:
        - {id: ivy, manager: ann}
        - {id: ann, attributes: {limit: 100}}
        - {id: eve}
        - {id: cfo, attributes: {limit: 9000}}
        - {id: zed, permissions: ["approval:admin"]}
    script:
      - {by: ivy, do: SUBMIT, form: {amount: 1000}, then: {status: SUSPENDED}}
      - {by: zed, do: ADMIN_RESUME, users: [eve], comment: nobody, refused: INELIGIBLE_USER}
      - {by: zed, do: ADMIN_RESUME, users: [cfo], comment: nobody, then: {open: [ann]}}
      - {by: ann, do: APPROVE}
      - {by: cfo, do: DELEGATE, users: [eve], refused: INELIGIBLE_USER}

  - name: an amount above everyone's limit does not skip the step
    flow:
      flow: t
      steps: [approve: {id: a, by: [{manager: first, where: approver.attributes.limit > 9000000}], if_empty: skip}]
    script: [{by: ivy, do: SUBMIT, then: {status: SUSPENDED}}]

  - name: the first who qualifies is asked alone, past leavers and those who lack the attribute
    flow: {flow: t, steps: [approve: {id: a, by: [{manager: first, where: approver.attributes.limit >= 1}]}]}
    script: [{by: tom, do: SUBMIT, then: {open: [max]}}]

  - name: a chain goes on past a qualified manager whom the step excludes
    flow:
      flow: t
      steps: [approve: {id: a, by: [{managers: all, until: approver.attributes.limit >= 1000}], exclude: [sam]}]
    script: [{by: ivy, do: SUBMIT, then: {open: [ann, max]}}]

  - name: a seat is bound though another entry found its holder first
    flow:
      flow: t
      steps: [approve: {id: a, by: [sam, {manager: first, where: approver.attributes.limit >= 1000}]}]
    script:
      - {by: ivy, do: SUBMIT, then: {open: [sam]}}
      - {by: sam, do: DELEGATE, users: [eve], refused: INELIGIBLE_USER}

  - name: escalation passes over a manager who does not qualify, and a stand-in who does not is not used
    directory:
      users:
        - {id: ivy}
        - {id: kim, manager: low, attributes: {limit: 5000}, away: {to: low}}
        - {id: low, manager: max, attributes: {limit: 5}}
        - {id: max, attributes: {limit: 5000}}
    flow: {flow: t, steps: [approve: {id: a, by: [{user: kim, where: approver.attributes.limit >= 1000}]}]}
    script:
      - {by: ivy, do: SUBMIT, then: {open: [kim]}}
      - {by: kim, do: ESCALATE, then: {open: [max]}}

  - name: a signer who could decide instead must qualify too
    flow: {flow: t, steps: [approve: {id: a, by: [{role: director, where: approver.attributes.shares >= 10}], rule: any}]}
    script:
      - {by: ivy, do: SUBMIT, then: {open: [sam, mei]}}
      - {by: sam, do: ADD_SIGN, users: [eve], refused: INELIGIBLE_USER}
      - {by: sam, do: ADD_SIGN, users: [ann]}
      - {by: ann, do: DELEGATE, users: [eve], refused: INELIGIBLE_USER}

  - name: a pool is narrowed, and its task stays among those who qualify
    flow: {flow: t, steps: [approve: {id: a, by: [{role: director, where: approver.attributes.shares > 10}], rule: pool}]}
    script:
      - {by: ivy, do: SUBMIT, then: {open: [sam]}}
      - {by: sam, do: CLAIM}
      - {by: sam, do: DELEGATE, users: [mei], refused: INELIGIBLE_USER}
      - {by: sam, do: DELEGATE, users: [ann]}

  - name: an edit cannot take the amount past the limit of the last seat
    script:
      - {by: ivy, do: SUBMIT, form: {amount: 50}}
      - {by: ann, do: APPROVE, form: {amount: 101}, refused: EDIT_CHANGES_ROUTE}
      - {by: ann, do: APPROVE, form: {amount: 100}, then: {status: APPROVED}}

  - name: nor past the limit of a delegate who has less than the seat's first holder
    flow:
      flow: t
      form: {amount: {type: decimal, required: true, minor: true}}
      steps:
        - approve: {id: a, by: [{user: max, where: approver.attributes.limit >= form.amount}], editable: [amount]}
        - approve: {id: b, by: [bob], editable: [amount]}
    script:
      - {by: ivy, do: SUBMIT, form: {amount: 50}}
      - {by: max, do: DELEGATE, users: [ann]}
      - {by: ann, do: APPROVE, form: {amount: 900}, refused: INELIGIBLE_USER}
      - {by: ann, do: APPROVE}
      - {by: bob, do: APPROVE, form: {amount: 900}, refused: EDIT_CHANGES_ROUTE}

  - name: an error that is not a missing attribute never narrows a list
    flow:
      flow: t
      form: {amount: {type: decimal}}
      steps: [approve: {id: a, by: [ann], exclude: [{role: director, where: form.amount > 5}], if_empty: skip}]
    script: [{by: ivy, do: SUBMIT, refused: EXPRESSION_FAILED}]

  - name: rules start from a column, or from a variable that holds a person or a department
    flow:
      flow: t
      form: {lines: {type: table, columns: {dept: {type: department}, owner: {type: user}}}}
      steps:
        - approve: {id: a, by: [{department_head: 1, of: lines.dept}, {field: lines.owner}]}
        - compute: {id: c, set: {who: "'dev'", where: "'east'"}}
        - approve: {id: b, by: [{manager: 2, of: variables.who}, {role: finance, in: variables.where}], rule: all}
    script:
      - {by: ivy, do: SUBMIT, form: {lines: [{dept: east, owner: eve}, {dept: west}, {dept: east}]}, then: {open: [sam, mei, eve]}}
      - {by: sam, do: APPROVE}
      - {by: mei, do: APPROVE}
      - {by: eve, do: APPROVE, then: {open: [max, bob]}}

  - name: the seat that meets the limit cannot be removed, though one below it can
    flow: &climbs
      flow: t
      form: {amount: {type: decimal, required: true}}
      steps: [approve: {id: a, by: [{managers: all, until: approver.attributes.limit >= form.amount}]}]
    script:
      - {by: ivy, do: SUBMIT, form: {amount: 9000}}
      - {by: ann, do: APPROVE}
      - {by: zed, do: REMOVE_SIGN, task: max, comment: He left., refused: SEATS_FIXED}
      - {by: zed, do: REMOVE_SIGN, task: sam, comment: She left., then: {open: [max]}}

  - name: raising a limit lets a suspended request resume
    flow: *climbs
    script:
      - {by: ivy, do: SUBMIT, form: {amount: 2000000}, then: {status: SUSPENDED}}
      - {by: zed, do: ADMIN_RESUME, comment: Try again., refused: INVALID_COMMAND}
      - {directory: {users: [{id: max, attributes: {limit: 3000000}}]}}
      - {by: zed, do: ADMIN_RESUME, comment: The board raised it., then: {open: [ann, sam, max]}}
      - {by: max, do: DELEGATE, users: [mei], refused: INELIGIBLE_USER}

  - name: someone without the attribute is excluded too
    flow: {flow: t, steps: [approve: {id: a, by: [ann, sam, bob], exclude: [{user: ann, where: approver.attributes.limit < 500}, {user: sam, where: approver.attributes.limit < 500}, {user: bob, where: approver.attributes.limit < 500}]}]}
    script: [{by: ivy, do: SUBMIT, then: {open: [sam]}}]
