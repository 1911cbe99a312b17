use huiqian_domain::form::{Form, is_blank};
use serde_json::json;

use crate::{assert_refused, flow};

const FIELDS: &str = "{
  amount: {type: decimal, required: true}, count: {type: integer}, urgent: {type: boolean}, day: {type: date},
  at: {type: datetime}, owner: {type: user}, team: {type: users}, scan: {type: file}, tags: {type: list},
  kind: {type: text, one_of: [travel, 007]}, grade: {type: integer, one_of: ['1', 2]}, note: {type: text, minor: true},
  items: {type: table, columns: {what: {type: text}, price: {type: decimal, required: true}}}}";

fn declaring(form: &str) -> String {
    format!("flow: t\nsteps: [approve: {{id: a, by: [ann]}}]\nform: {form}")
}

fn form() -> Form {
    flow(&declaring(FIELDS)).form
}

#[test]
fn each_value_is_stored_in_one_spelling() {
    for (sent, stored) in [
        (r#"{"amount":"1234567890123456789.123456789"}"#, r#"{"amount":1234567890123456789.123456789}"#),
        (r#"{"amount":0.10}"#, r#"{"amount":0.10}"#),
        (r#"{"amount":" +1.5E3 "}"#, r#"{"amount":1500}"#),
        (r#"{"amount":25e-3}"#, r#"{"amount":0.025}"#),
        (r#"{"count":"3.0"}"#, r#"{"count":3}"#),
        (r#"{"day":"2027/1/4"}"#, r#"{"day":"2027-01-04"}"#),
        (r#"{"at":"2027-01-04T17:00:00+08:00"}"#, r#"{"at":"2027-01-04T09:00:00Z"}"#),
        (r#"{"kind":"007"}"#, r#"{"kind":"007"}"#),
        (r#"{"grade":1}"#, r#"{"grade":1}"#),
        (r#"{"note":null,"count":"","kind":""}"#, "{}"),
        (r#"{"items":[{"what":null,"price":"2.50"}]}"#, r#"{"items":[{"price":2.50}]}"#),
    ] {
        assert_eq!(form().read_some(sent).unwrap().text(), stored);
    }
}

#[test]
fn a_refusal_names_the_field_and_never_its_value() {
    for (sent, path, words) in [
        (r#"{}"#, "amount", "is required"),
        (r#"{"amount":"secret"}"#, "amount", "must be a number"),
        (r#"{"amount":"1,000"}"#, "amount", "must be a number"),
        (r#"{"amount":0.00000000000000000000000000001}"#, "amount", "28 digits"),
        (r#"{"amount":1e29}"#, "amount", "28 digits"),
        (r#"{"amount":1e999999999999}"#, "amount", "28 digits"),
        (r#"{"amount":9,"amount":9000}"#, "amount", "given twice"),
        (r#"{"amout":1}"#, "amout", "did you mean `amount`?"),
        (r#"{"count":1.5}"#, "count", "whole number"),
        (r#"{"urgent":"secret"}"#, "urgent", "true or false"),
        (r#"{"day":"01/02/2027"}"#, "day", "a date such as"),
        (r#"{"day":"2027-02-30"}"#, "day", "a date such as"),
        (r#"{"at":"2027-01-04T09:00:00"}"#, "at", "with its offset"),
        (r#"{"team":["ann",7]}"#, "team[1]", "a user's ID"),
        (r#"{"kind":"secret"}"#, "kind", "the choices are `travel`, `007`"),
        (r#"{"note":5}"#, "note", "must be text"),
        (r#"{"note":"secret\u0000"}"#, "note", "NUL"),
        (r#"{"note":"secret\ud800"}"#, "note", "Unicode"),
        (r#"{"tags":[{"a\u0000":1}]}"#, "tags[0].a\u{fffd}", "cannot be a key"),
        (r#"{"tags":[{"$serde_json::private::Number":"secret"}]}"#, "tags[0].$serde_json::private::Number", "key"),
        (r#"{"scan":{"name":"secret"}}"#, "scan.url", "is required"),
        (r#"{"scan":{"url":"javascript://secret"}}"#, "scan.url", "https://"),
        (r#"{"scan":{"url":"https://"}}"#, "scan.url", "and a host"),
        (r#"{"scan":{"url":"attachment:0123456789abcdef0123456789abcdef"}}"#, "scan.sha256", "hexadecimal"),
        (r#"{"scan":{"url":"https://example.com","sha256":"secret"}}"#, "scan.sha256", "hexadecimal"),
        (r#"{"items":[{"price":1},{"price":2},{"price":"secret"}]}"#, "items[2].price", "must be a number"),
        (r#"{"items":[{"what":"secret"}]}"#, "items[0].price", "is required"),
        (r#"["secret"]"#, "", "must be an object"),
        (r#"{"note":secret}"#, "", "malformed"),
    ] {
        let invalid = form().read(sent).unwrap_err();
        assert_eq!((invalid.path(), invalid.is_over_limit()), (path, false), "{sent}");
        assert!(invalid.message().contains(words) && !invalid.message().contains("secret"), "{sent}: {invalid}");
    }
}

#[test]
fn every_wrong_or_missing_value_is_named_up_to_a_limit() {
    let faults = form().read(r#"{"count":1.5,"kind":"x","items":[{"price":"x"},{"price":1},{}]}"#).unwrap_err().faults;
    let faults: Vec<_> = faults.iter().map(|fault| format!("{} {}", fault.path, fault.flaw)).collect();
    assert_eq!(
        faults,
        [
            "count wrong_type",
            "kind not_a_choice",
            "items[0].price wrong_type",
            "items[2].price missing",
            "amount missing"
        ]
    );
    assert_eq!(form().read(&format!(r#"{{"items":[{}{{}}]}}"#, "{},".repeat(5_000))).unwrap_err().faults.len(), 50);
}

#[test]
fn an_edit_reports_only_real_changes() {
    let current = form().read(r#"{"amount":900,"note":"taxi","items":[{"price":1}]}"#).unwrap();
    let same = form().edit(&current, r#"{"amount":"900.00","items":[{"price":"1.0"}],"count":null}"#).unwrap();
    assert_eq!((same.form, same.changed), (current.clone(), vec![]));

    let edit = form().edit(&current, r#"{"amount":900.01,"note":null}"#).unwrap();
    assert_eq!(edit.form.text(), r#"{"amount":900.01,"items":[{"price":1}]}"#);
    assert_eq!(edit.changed, ["amount", "note"]);
    assert_eq!(form().edit(&current, r#"{"amount":null}"#).unwrap_err().message(), "`amount` is required.");
}

#[test]
fn extra_fields_are_kept_untouched_and_are_never_minor() {
    let form = flow(&declaring(&format!("{FIELDS}\nextra_fields: keep"))).form;
    let sent = r#"{"amount":1,"other":{"big":123456789012345678901234567890123,"none":null,"text":"1.0"}}"#;
    assert_eq!(form.read(sent).unwrap().text(), sent);
    assert!(form.is_minor("note") && !form.is_minor("other") && !form.is_minor("amount"));
}

#[test]
fn a_form_past_its_size_or_depth_is_refused_as_over_the_limit() {
    let nested = |levels: usize| format!(r#"{{"tags":{}{}}}"#, "[".repeat(levels - 1), "]".repeat(levels - 1));
    let sized = |bytes: usize| format!(r#"{{"note":"{}"}}"#, "x".repeat(bytes - 11));
    for sent in [nested(16), sized(128 << 10)] {
        form().read_some(&sent).unwrap();
    }
    for sent in [nested(17), nested(60_000), sized((128 << 10) + 1)] {
        let invalid = form().read_some(&sent).unwrap_err();
        assert!(invalid.is_over_limit() && invalid.message().contains("limit"), "{invalid}");
    }
    let nearly_full = form().read_some(&sized(128 << 10)).unwrap();
    assert!(form().edit(&nearly_full, r#"{"amount":1}"#).unwrap_err().is_over_limit());
}

#[test]
fn zero_and_false_are_filled_in_but_spaces_are_not() {
    assert!([json!(null), json!(" \u{3000}"), json!([])].iter().all(|value| is_blank(Some(value))) && is_blank(None));
    assert!(![json!(0), json!(false), json!("x")].iter().any(|value| is_blank(Some(value))));
}

#[test]
fn a_declaration_that_makes_no_sense_is_refused() {
    assert_refused(&declaring("{a: {type: decimel}}"), "did you mean `decimal`?");
    assert_refused(&declaring("{a: {type: table}}"), "needs `columns`");
    assert_refused(&declaring("{a: {type: text, columns: {b: {type: text}}}}"), "only a table");
    assert_refused(&declaring("{a: {type: integer, one_of: [many]}}"), "a value of type `integer`");
    assert_refused(&declaring("{a: {type: table, columns: {b: {type: text, minor: true}}}}"), "cannot be `minor`");
}
