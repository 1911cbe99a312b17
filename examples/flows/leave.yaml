# yaml-language-server: $schema=../../schemas/flow.schema.json
flow: leave
name: Leave request
take_back: until_decided
form:
  kind: {type: text, required: true, one_of: [annual, sick, parental, unpaid], label: Kind of leave}
  first_day: {type: date, required: true, label: First day}
  last_day: {type: date, required: true, label: Last day}
  cover: {type: user, label: Who covers for you}
  certificate: {type: file, label: Medical certificate}
  note: {type: text, minor: true, label: Note}
steps:
  - compute:
      id: length
      set:
        days: form.last_day.diff(form.first_day, 'day') + 1 # Calendar days, both ends included.
  - choose:
      id: dates
      name: Are the dates in order?
      branches:
        - {id: backwards, when: variables.days < 1, steps: [finish: {id: ends_before_it_begins, name: Wrong dates, as: rejected}]}
      otherwise: []
  - approve:
      id: manager
      name: Manager
      by: [{manager: 1}]
      if_empty: {use: [{role: hr}]} # The CEO has no manager.
      hidden: [certificate]
      due: 2d
      remind: 1d
      on_timeout: escalate
  - approve:
      id: head
      name: Head of department
      skip_when: variables.days <= 14
      by: [{department_head: 1}]
      if_empty: {use: [{role: hr}]}
      if_repeated: skip
      hidden: [certificate]
      remind: 2d
  - approve:
      id: hr
      name: Human resources
      skip_when: form.kind == 'annual' or (form.kind == 'sick' and variables.days <= 3)
      by: [{role: hr}]
      rule: any
      if_empty: {use: [{manager: 1}]} # For the leave of the only person in HR.
      remind: 2d
  - cc:
      id: inform
      to: [{field: cover}]
      hidden: [kind, certificate, note]
