# yaml-language-server: $schema=../../schemas/flow.schema.json
flow: leave
name: Leave request
take_back: until_decided
revoked_by: [{initiator: true}]
amended_by: [{initiator: true}]
form:
  kind: {type: text, required: true, one_of: [annual, sick, parental, unpaid], label: Kind of leave}
  first_day: {type: date, required: true, label: First day}
  last_day: {type: date, required: true, label: Last day}
  days: {type: integer, computed: "form.last_day.diff(form.first_day, 'day') + 1", label: Days, help: Weekends count too.}
  cover: {type: user, label: Who covers for you}
  certificate: {type: file, show_when: "form.kind == 'sick'", visible_to: [{role: hr}], label: Medical certificate}
  note: {type: text, minor: true, label: Note}
checks:
  - {that: form.last_day >= form.first_day, field: last_day, message: Leave cannot end before it begins.}
steps:
  - approve:
      id: manager
      name: Manager
      by: [{manager: 1}]
      if_empty: {use: [{role: hr}]} # The CEO has no manager.
      due: 2d
      remind: 1d
      on_timeout: escalate
  - approve:
      id: head
      name: Head of department
      runs_for: [request, amendment]
      # Leave that is only shortened needs no second look.
      skip_when: >-
        form.days <= 14 or (original.first_day != null and original.last_day != null
        and form.first_day >= original.first_day and form.last_day <= original.last_day)
      by: [{department_head: 1}]
      if_empty: {use: [{role: hr}]}
      if_repeated: skip
      remind: 2d
  - approve:
      id: hr
      name: Human resources
      skip_when: form.kind == 'annual' or (form.kind == 'sick' and form.days <= 3)
      by: [{role: hr}]
      rule: any
      delegate_to: [{role: hr}]
      if_empty: {use: [{manager: 1}]} # For the leave of the only person in HR.
      remind: 2d
  - cc:
      id: inform
      to: [{field: cover}]
      hidden: [kind, certificate, note]
