//! A runner that passed everything would be worse than none, so each kind of check is made to fail here.

use std::fs;

use huiqian_cases::{Case, load};

const HEAD: &str = "\
directory: {users: [{id: ivy}, {id: ann}, {id: bob}]}
flow:
  flow: t
  form: {amount: {type: decimal}}
  steps: [compute: {id: c, set: {tax: 0.1 + 0.2}}, approve: {id: a, by: [ann], due: 1d, remind: 1s}]
";

fn read(text: &str) -> Result<Vec<Case>, String> {
    let folder = tempfile::tempdir().expect("a folder is made");
    let path = folder.path().join("cases.yaml");
    fs::write(&path, text).expect("the file is written");
    load(&path).map_err(|report| report.to_string().replace(&format!("{}/", folder.path().display()), ""))
}

fn after_submit(line: &str) -> String {
    format!(
        "{HEAD}cases:\n  - name: n\n    script:\n      - {{by: ivy, do: SUBMIT, form: {{amount: 5}}}}\n      - {line}"
    )
}

#[test]
fn a_line_that_does_not_hold_fails_with_expected_beside_actual() {
    for (line, what, expected, actual) in [
        ("{by: ann, do: APPROVE, refused: true}", "answer", "refused", "accepted"),
        ("{by: ivy, do: SUBMIT}", "answer", "accepted", "refused with INSTANCE_EXISTS: "),
        ("{by: ivy, do: SUBMIT, refused: not_allowed}", "answer", "refused with NOT_ALLOWED", "refused with INSTANCE_"),
        ("{by: ivy, do: APPROVE, task: bob, refused: true}", "task", "a task of bob", "none"),
        ("{by: ivy, do: APPROVE, step: z, refused: true}", "task", "a task in step z", "none"),
        ("{by: ann, do: reject, then: {status: approved}}", "status", "APPROVED", "REJECTED"),
        ("{wait: 1s, then: {title: Taxi}}", "title", "Taxi", "t"),
        ("{wait: 1s, instance: other, then: {status: RUNNING}}", "status", "RUNNING", "none"),
        ("{directory: {users: [{id: ann, name: Ann}]}, then: {open: []}}", "open", "[]", "[ann]"),
        ("{wait: 1s, then: {open: []}}", "open", "[]", "[ann]"),
        ("{wait: 1s, then: {open: [ann, ann]}}", "open", "[ann, ann]", "[ann]"),
        ("{wait: 1s, then: {tasks: {bob: ASSIGNED}}}", "tasks.bob", "ASSIGNED", "none"),
        ("{wait: 3s, then: {reminders: {ann: 2}}}", "reminders.ann", "2", "3"),
        ("{wait: 1s, then: {due: {ann: null}}}", "due.ann", "none", "2027-01-05 09:00:00 UTC"),
        ("{wait: 1s, then: {copied: [bob]}}", "copied", "[bob]", "[]"),
        ("{wait: 1s, then: {variables: {tax: 0.30000000000000004}}}", "variables.tax", "0.30000000000000004", "0.3"),
        ("{notice: withdrawn, then: {form: {amount: 6}}}", "form.amount", "6", "5"),
    ] {
        let failure = read(&after_submit(line)).unwrap()[0].play().expect_err(line);
        let [difference] = &failure.differences[..] else { panic!("{failure}") };
        assert_eq!((failure.line, &*difference.what, &*difference.expected), (10, what, expected));
        assert!(difference.actual.starts_with(actual), "{failure}");
    }
}

#[test]
fn a_number_may_be_written_in_any_exact_way() {
    let line = "{wait: 1s, then: {variables: {tax: 0.300, other: null}, form: {amount: '5.0'}}}";
    read(&after_submit(line)).unwrap()[0].play().unwrap();
}

#[test]
fn a_misspelt_check_is_an_error_and_not_a_check_that_is_left_out() {
    for (line, words) in [
        ("{by: ann, do: APPROVE, than: {}}", "did you mean `then`?"),
        ("{by: ann, do: APPROVE, then: {stauts: APPROVED}}", "did you mean `status`?"),
        ("{by: ann, do: APPROVE, then: {status: }}", "expected a word, found nothing"),
        ("{by: ann, do: APROVE}", "did you mean `APPROVE`?"),
        ("{by: ann, do: APPROVE, refused: NOT_ALOWED}", "did you mean `NOT_ALLOWED`?"),
        ("{by: ann, do: APPROVE, task: ann, task_id: 1}", "only one of"),
        ("{tabels: {}}", "did you mean `tables`?"),
        ("{directory: {users: [{id: ivy, manager: anne}]}}", "did you mean `ann`?"),
        ("{tables: {}, directory: {}}", "unknown key `directory`"),
        ("{wait: 1h, refused: true}", "unknown key `refused`"),
    ] {
        let report = read(&after_submit(line)).err().expect(line);
        assert!(report.starts_with("cases.yaml:10:") && report.contains(words), "{report}");
    }
}

#[test]
fn a_file_that_tests_nothing_or_lacks_what_it_needs_is_an_error() {
    let line = after_submit("{wait: 1s}");
    for (text, words) in [
        (format!("{HEAD}cases: []"), "no cases"),
        (format!("{HEAD}cases: [{{name: n, script: []}}]"), "a line in its `script`"),
        (line.replace("  flow: t", "  flow: t\n  calendar: cn"), "a `calendar` called `cn`"),
        (line.replace("name: n", "name: n\n    flow: gone.yaml"), "gone.yaml:1:1: error: cannot read the file"),
        (line.replace("by: [ann]", "by: []"), "cases.yaml:5:"),
    ] {
        let report = read(&text).err().expect(words);
        assert!(report.contains(words), "{report}");
    }
}

#[test]
fn deadlines_count_in_the_calendar_that_the_case_gives() {
    let text = after_submit("{wait: 1s, then: {due: {ann: 2027-01-05T17:00:00+08:00}}}")
        .replace("  flow: t", "  flow: t\n  calendar: cn")
        .replace("cases:", "calendar: {calendar: cn, time_zone: Asia/Shanghai, hours: [9:00-17:00]}\ncases:");
    read(&text).unwrap()[0].play().unwrap();
}

#[test]
fn a_table_and_a_flow_that_do_not_fit_are_an_error_whichever_comes_second() {
    let flow = "{publish: {flow: u, tables: {rates: {key: currency, columns: {usd: {type: decimal}}}}, \
                steps: [approve: {id: a, by: [ann]}]}}";
    let table = "{tables: {rates: [{currency: EUR, usd: much}]}}";
    for (first, second) in [(flow, table), (table, flow)] {
        let report = read(&after_submit(&format!("{first}\n      - {second}"))).err().expect(second);
        assert!(report.starts_with("cases.yaml:11:") && report.contains("`much` is not a number"), "{report}");
    }
}
