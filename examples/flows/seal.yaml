# yaml-language-server: $schema=../../schemas/flow.schema.json
flow: seal
name: 用印申请
starters: [{role: staff}]
form:
  文件名称: {type: text, required: true}
  印章: {type: text, required: true, one_of: [公章, 合同专用章, 财务专用章, 法人章]}
  份数: {type: integer, required: true, min: 1, unit: 份}
  是否外带: {type: boolean}
  附件: {type: file}
  备注: {type: text, minor: true}
steps:
  - approve:
      id: 直属上级
      by: [{manager: 1}]
      if_empty: {use: [{role: cfo}]} # 总经理没有上级。
      due: 1d
      remind: 4h
      on_timeout: escalate
  - choose:
      id: 按印章分流
      branches:
        - id: 财务
          when: form['印章'] == '财务专用章'
          steps:
            - approve: {id: 财务负责人, by: [{role: cfo}], rule: any, delegate_to: [{role: director}], if_initiator: manager, if_repeated: skip, remind: 1d}
        - id: 法人
          when: form['印章'] == '法人章'
          steps:
            - approve: {id: 法务与财务会签, by: [{role: legal}, {role: cfo}], rule: all, forbid: [delegate, forward], remind: 1d}
      otherwise:
        - approve: {id: 法务或签, by: [{role: legal}], rule: any, delegate_to: [{role: legal}], remind: 1d}
  - approve:
      id: 总经理
      skip_when: form['印章'] != '法人章' and not (form['是否外带'] ?? false)
      by: [{role: ceo}]
      rule: any
      delegate_to: [{role: director}]
      if_empty: {use: [{role: cfo}]} # 总经理不能批准自己的申请。
      remind: 1d
  - work: {id: 盖章, by: [{role: seal_keeper}], rule: any, due: 1d}
  - work:
      id: 确认归还
      skip_when: not (form['是否外带'] ?? false)
      by: [{role: seal_keeper}]
      rule: any
      remind: 1d
