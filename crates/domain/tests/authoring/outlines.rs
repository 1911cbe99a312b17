use crate::flow;

const FLOW: &str = "
flow: t
form: {amount: {type: decimal, required: true}}
steps:
  - choose:
      id: size
      branches: [{id: none, when: form.amount == 0, steps: [finish: {id: end, as: rejected}]}]
      otherwise: []
  - parallel:
      id: both
      branches:
        - {id: left, steps: [approve: {id: a, name: Boss, by: [{manager: 1}], due: 2d}]}
        - {id: right, steps: [work: {id: b, by: [bob, cai], rule: pool}]}
";

#[test]
fn a_flow_is_shown_as_a_tree() {
    let tree = "\
flow t
form
  amount: decimal, required
steps
├─ choose size
│  ├─ none, if form.amount == 0
│  │  └─ finish end: rejected
│  └─ otherwise
└─ parallel both
   ├─ left
   │  └─ approve a (Boss): manager of the initiator
   │       due: 2d
   └─ right
      └─ work b: pool of bob, cai
";
    assert_eq!(flow(FLOW).outline().to_string(), tree);
}

#[test]
fn a_flow_is_shown_as_a_flowchart() {
    let chart = r#"flowchart TD
    n0("submit t<br>amount#58; decimal, required")
    n1{"choose size"}
    n0 --> n1
    n2(["finish end<br>rejected"])
    n1 -->|"if form.amount == 0"| n2
    n3{{"parallel both"}}
    n1 -->|"otherwise"| n3
    n4["approve a (Boss)<br>manager of the initiator<br>due#58; 2d"]
    n3 --> n4
    n5["work b<br>pool of bob, cai"]
    n3 --> n5
    n6{{"end of both"}}
    n4 --> n6
    n5 --> n6
    n7(["approved"])
    n6 --> n7
"#;
    assert_eq!(flow(FLOW).outline().mermaid(), chart);
}

#[test]
fn a_name_stays_text_in_a_terminal_and_in_mermaid() {
    let flow = flow(&FLOW.replace("Boss", r#""\e[2J\"]\nclick n0 <img> `x` %% direction LR $$""#));
    assert!(flow.outline().to_string().contains("(\u{fffd}[2J\"] click n0 <img>"));
    let label = "(#65533;#91;2J#34;#93; click n0 #60;img#62; #96;x#96; #37;#37; direction#32;LR #36;#8288;#36;#8288;)";
    assert!(flow.outline().mermaid().contains(label), "{}", flow.outline().mermaid());
}
