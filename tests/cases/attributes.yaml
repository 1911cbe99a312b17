directory:
  attributes: {project_lead: user, pays: department}
  department_attributes: {controller: user}
  users:
    - {id: ivy, department: east, attributes: {project_lead: 1003, pays: west}}
    - {id: kim}
    - {id: "1003"}
    - {id: ann, department: east, roles: [buyer]}
    - {id: bob, department: west, roles: [buyer]}
    - {id: cai, roles: [buyer]}
    - {id: mei}
  departments:
    - {id: east, attributes: {budget: 100, controller: mei}}
    - {id: west, head: bob, attributes: {budget: 5000}}
cases:
  - name: a second manager and the head of a second department are asked
    flow:
      flow: t
      steps:
        - compute: {id: c, set: {lead: initiator.attributes.project_lead, pays: initiator.attributes.pays}}
        - approve: {id: a, by: [{variable: lead}, {department_head: 1, of: variables.pays}]}
    script: [{by: ivy, do: SUBMIT, then: {open: ["1003", bob]}}]

  - name: a department names its controller
    flow:
      flow: t
      steps:
        - compute: {id: c, set: {controller: initiator.department_attributes.controller}}
        - approve: {id: a, by: [{variable: controller}]}
    script: [{by: ivy, do: SUBMIT, then: {open: [mei]}}]

  - name: someone with no department does not qualify by its attributes
    flow:
      flow: t
      steps: [approve: {id: a, by: [{role: buyer, where: approver.department_attributes.budget != 100}], rule: any}]
    script: [{by: kim, do: SUBMIT, then: {open: [bob]}}]
