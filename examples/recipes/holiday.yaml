# yaml-language-server: $schema=../../schemas/flow.schema.json
flow: holiday
name: Holiday request
calendar: approver
expires: {at: "d(form.first_day, 'Asia/Shanghai')"}
form:
  first_day: {type: date, required: true, label: First day}
  last_day: {type: date, required: true, label: Last day}
checks:
  - {that: form.last_day >= form.first_day, field: last_day, message: A holiday cannot end before it begins.}
steps:
  - approve:
      id: manager
      name: Manager
      by: [{manager: 1}]
      if_empty: {use: [{role: hr}]}
      remind: 4h
      due: 2d
      on_timeout: escalate
