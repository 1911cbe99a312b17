//! `huiqian flow`, as its author sees it.

use std::{fs, path::Path, process::Command};

use serde_json::Value;

const FLOW: &str = "flow: 报销\nform: {金额: {type: decimal}}\nsteps:\n  - approve: {id: 经理, by: [ann]}\n";
const CASES: &str = "\
directory: {users: [{id: ivy}, {id: ann}]}
flow: flow.yaml
cases:
  - {name: right, script: [{by: ivy, do: SUBMIT, then: {open: [ann]}}]}
  - {name: wrong, script: [{by: ivy, do: SUBMIT, then: {open: [bob]}}]}
";

struct Printed {
    ok: bool,
    out: String,
    err: String,
}

fn flow_in(folder: &Path, arguments: &str) -> Printed {
    let mut command = Command::new(env!("CARGO_BIN_EXE_huiqian"));
    let output = command.current_dir(folder).arg("flow").args(arguments.split(' ')).output().expect("it runs");
    let text = |bytes| String::from_utf8(bytes).expect("it prints UTF-8");
    Printed { ok: output.status.success(), out: text(output.stdout), err: text(output.stderr) }
}

fn flow(arguments: &str, flow: impl AsRef<[u8]>) -> Printed {
    let folder = tempfile::tempdir().expect("a folder is made");
    fs::write(folder.path().join("flow.yaml"), flow).expect("the flow is written");
    fs::write(folder.path().join("cases.yaml"), CASES).expect("the cases are written");
    flow_in(folder.path(), arguments)
}

#[test]
fn check_points_at_the_mistake() {
    let bad = FLOW.replace("by:", "dew: 1d, by:");
    let printed = flow("check flow.yaml", &bad);
    assert!(!printed.ok && printed.out.is_empty());
    let lines: Vec<_> = printed.err.lines().collect();
    assert_eq!(lines[0], "flow.yaml:4:23: error: unknown key `dew`");
    assert_eq!(lines[1], "    4 |   - approve: {id: 经理, dew: 1d, by: [ann]}");
    assert_eq!(lines[2], "      |                         ^");

    let json: Value = serde_json::from_str(&flow("check -o json flow.yaml", &bad).out).unwrap();
    assert_eq!((&json[0]["ok"], &json[0]["errors"][0]["line"]), (&false.into(), &4.into()));
}

#[test]
fn warnings_fail_a_check_only_if_asked() {
    let unapproved = FLOW.replace("approve", "work");
    let printed = flow("check flow.yaml", &unapproved);
    assert!(printed.ok && printed.err.contains("warning: there is a path"), "{}", printed.err);
    assert!(!flow("check --deny-warnings flow.yaml", &unapproved).ok);
}

#[test]
fn a_file_in_another_encoding_is_refused_with_the_fix() {
    let gbk = b"flow: \xb1\xa8\xcf\xfa\n";
    assert!(flow("check flow.yaml", gbk).err.contains("save it as UTF-8"));
}

#[test]
fn show_prints_each_format() {
    assert!(flow("show flow.yaml", FLOW).out.ends_with("└─ approve 经理: ann\n"));
    assert!(flow("show -o mermaid flow.yaml", FLOW).out.starts_with("flowchart TD\n"));
    let json: Value = serde_json::from_str(&flow("show -o json flow.yaml", FLOW).out).unwrap();
    assert_eq!(json["steps"][0]["id"], "经理");
}

#[test]
fn show_tells_a_policy_in_each_format() {
    let examples = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples");
    let told: [(_, &[_]); 7] = [
        ("flows/access", &["expires", "title", "Read only", "Such as INC", "pattern", "default", "unit", "forbids"]),
        ("flows/access", &["apart from", "handed only to", "needs a comment", "min", "max", "5m"]),
        ("flows/invoice", &["request", "purchase", "lowered"]),
        ("flows/leave", &["computed", "'sick'", "visible", "cannot end before it begins"]),
        ("recipes/board", &["weight", "veto"]),
        ("recipes/holiday", &["approver", "Asia/Shanghai"]),
        ("recipes/order", &["for each lines.centre", "table centres", "tables.limits"]),
    ];
    for (file, words) in told {
        for format in ["text", "mermaid", "json"] {
            let printed = flow_in(&examples, &format!("show -o {format} {file}.yaml")).out;
            assert_eq!(words.iter().find(|word| !printed.contains(**word)), None, "{printed}");
        }
    }
}

#[test]
fn test_counts_cases_and_fails_if_one_does() {
    let printed = flow("test cases.yaml", FLOW);
    let expected = "ok      right\nFAILED  wrong\ncases.yaml: line 5, SUBMIT by ivy\n  open\n    \
                    expected: [bob]\n    actual:   [ann]\n\n1 passed, 1 failed\n";
    assert_eq!((printed.ok, &*printed.out), (false, expected));

    let printed = flow("test . --only right -o json", FLOW);
    assert!(printed.ok);
    assert_eq!(serde_json::from_str::<Value>(&printed.out).unwrap()["passed"], 1);
    assert!(!flow("test cases.yaml --only nothing", FLOW).ok);

    let printed = flow("test cases.yaml", "flow: t");
    assert_eq!((printed.ok, &*printed.out), (false, "0 passed, 1 failed\n"));
    assert!(printed.err.starts_with("flow.yaml:1:1: error: `steps` is missing"));
}

#[test]
fn the_example_flows_have_no_warnings() {
    let examples = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples/flows");
    let names: Vec<_> =
        fs::read_dir(&examples).unwrap().map(|file| file.unwrap().file_name().into_string().unwrap()).collect();
    let printed = flow_in(&examples, &format!("check --deny-warnings {}", names.join(" ")));
    assert!(printed.ok, "{}", printed.err);
}
