directory: company.yaml
flow: {flow: t, steps: [approve: {id: a, by: [ann]}]}
cases:
  - name: a retired flow takes no new requests, and its running ones go on
    script:
      - {by: ivy, do: SUBMIT}
      - {retire: {}}
      - {by: ivy, do: SUBMIT, instance: late, refused: FLOW_RETIRED}
      - {by: ivy, do: SUBMIT, instance: late, flow_version: 1, refused: FLOW_RETIRED}
      - {by: ann, do: RETURN, target_step: initiator}
      - {by: ivy, do: RESUBMIT}
      - {by: ann, do: APPROVE, then: {status: APPROVED}}
      - {reinstate: {}}
      - {by: ivy, do: SUBMIT, instance: late, then: {open: [ann]}}

  - name: a producer can no longer name the old, weaker version
    script:
      - {publish: &stricter {flow: t, steps: [approve: {id: a, by: [ann, max]}]}}
      - {by: ivy, do: SUBMIT, flow_version: 1, then: {open: [ann]}}
      - {retire: {version: 1}}
      - {by: ivy, do: SUBMIT, instance: second, flow_version: 1, refused: FLOW_RETIRED}
      - {by: ivy, do: SUBMIT, instance: second, then: {open: [ann, max]}}

  - name: retiring the latest version does not make the one before it the default
    script:
      - {publish: *stricter}
      - {retire: {version: 2}}
      - {by: ivy, do: SUBMIT, refused: FLOW_RETIRED}
      - {publish: *stricter}
      - {by: ivy, do: SUBMIT, refused: FLOW_RETIRED}
      - {publish: {flow: t, steps: [approve: {id: a, by: [top]}]}}
      - {by: ivy, do: SUBMIT, then: {open: [top]}}

  - name: publishing does not reinstate a flow, nor reinstating it a version
    script:
      - {retire: {version: 1}}
      - {retire: {flow: t}}
      - {publish: *stricter}
      - {by: ivy, do: SUBMIT, refused: FLOW_RETIRED}
      - {reinstate: {}}
      - {by: ivy, do: SUBMIT, flow_version: 1, refused: FLOW_RETIRED}
      - {by: ivy, do: SUBMIT, then: {open: [ann, max]}}

  - name: a request can move from a retired version, but not to one
    script:
      - {by: ivy, do: SUBMIT}
      - {publish: *stricter}
      - {retire: {version: 1}}
      - {retire: {version: 2}}
      - {by: zed, do: MIGRATE, flow_version: 2, comment: policy, refused: FLOW_RETIRED}
      - {reinstate: {version: 2}}
      - {by: zed, do: MIGRATE, flow_version: 2, comment: policy, then: {open: [ann, max]}}
