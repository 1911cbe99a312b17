# yaml-language-server: $schema=../../schemas/flow.schema.json
flow: resolution
name: Board resolution
starters: [{role: director}, {role: legal}]
withdraw: until_decided
take_back: never
form:
  text: {type: text, required: true, min: 10, label: Resolution}
steps:
  - approve:
      id: vote
      name: More than half of the shares
      by: [{role: director}]
      weight: approver.attributes.shares
      rule: {percent: 50.001}
      veto: [{role: ceo}]
      if_initiator: allow
      forbid: [delegate, forward, escalate, admin_approve, auto_approve]
      remind: 2d
