//! Rows and fields that only some may see, requests that name others, and short numbers.

use serde_json::{Value, json};

use crate::office::{Office, each};

const ORDER: &str = "
flow: order
form:
  lines:
    type: table
    required: true
    columns:
      centre: {type: text, required: true}
      owner: {type: user, required: true}
      amount: {type: decimal, required: true, max: 900000}
      file: {type: file}
  total: {type: decimal, computed: 'sum(map(form.lines, #.amount))'}
  margin: {type: decimal, visible_to: [{role: finance}]}
  doubled: {type: decimal, computed: (form.margin ?? 0) * 2}
summary: [total, margin]
steps:
  - approve:
      id: owners
      per: lines.centre
      by: [{field: lines.owner}]
      skip_when: 'sum(map(group.rows, #.amount)) < 1'
      editable: [lines]
  - compute: {id: copy, set: {smallest: 'min(map(form.lines, #.amount))'}}
  - approve: {id: books, by: [bob], skip_when: form.total < 1}
";

/// Of Sam's line before and after his edit, the margin, and all that is made from them.
const NOT_FOR_HAL: [&str; 8] = ["C-SECRET", "71234", "61234", "871234", "861234", "4321.5", "8643", "secret.pdf"];

fn line(centre: &str, owner: &str, amount: i64) -> Value {
    json!({"centre": centre, "owner": owner, "amount": amount})
}

#[tokio::test]
async fn an_owner_learns_nothing_of_other_rows_from_any_answer() {
    let office = Office::open().await;
    office.publish(ORDER).await;
    let mut sams = line("C-SECRET", "sam", 71234);
    sams["file"] = json!({"url": "https://example.com/secret.pdf"});
    office.submit("order", "o", json!({"lines": [sams, line("C-OPEN", "hal", 800000)], "margin": 4321.5})).await;
    let edit =
        |action: &str, task: i32, lines: Value| json!({"action": action, "taskId": task, "form": {"lines": lines}});
    office.act("sam", "o", edit("APPROVE", 1, json!([line("C-SECRET", "sam", 61234)]))).await.ok();

    let hal = office.person("hal");
    let too_much = office.act("hal", "o", edit("EXECUTE", 2, json!([line("C-OPEN", "hal", 900001)]))).await;
    assert_eq!(too_much.problem(), (422, "INVALID_FORM", "form.lines[0].amount"), "he counts only his own rows");
    let mut answers = vec![too_much.json];
    let guess =
        |centre, amount| edit("EXECUTE", 2, json!([line(centre, "sam", amount), line("C-OPEN", "hal", 800000)]));
    for guess in [guess("C-SECRET", 61234), guess("C-SECRET", 5), guess("C-NONE", 5)] {
        answers.push(office.act("hal", "o", guess).await.json);
    }
    assert!(answers[1] == answers[2] && answers[2] == answers[3], "a right guess gets another answer: {answers:?}");
    let approve = json!({"action": "APPROVE", "taskId": 2});
    answers.push(hal.post("/instances/o/actions?dryRun=true", approve.clone()).await.ok());
    for _before_and_after_his_yes in 0..2 {
        for path in ["/instances/o", "/instances/o/history", "/instances", "/inbox", "/inbox?box=done"] {
            answers.push(hal.read(path).await);
        }
        answers.push(office.act("hal", "o", approve.clone()).await.json);
    }
    for answer in answers.iter().map(Value::to_string) {
        assert_eq!(NOT_FOR_HAL.iter().find(|secret| answer.contains(*secret)), None, "{answer}");
    }

    let view = office.view("hal", "o").await;
    assert_eq!(view["form"], json!({"lines": [line("C-OPEN", "hal", 800000)]}));
    assert_eq!(each(&view["steps"][0]["groups"], "/key"), json!([null, "C-OPEN"]));
    let view = office.view("bob", "o").await;
    assert_eq!((&view["form"]["total"], &view["form"]["margin"]), (&json!(861234), &json!(4321.5)));
    assert_eq!(each(&view["steps"][0]["groups"], "/key"), json!(["C-SECRET", "C-OPEN"]));
}

#[tokio::test]
async fn a_refusal_lists_every_fault_whatever_its_kind() {
    let office = Office::open().await;
    let flow = "
flow: trip
form:
  amount: {type: decimal, min: 1}
  guest: {type: user}
  day: {type: date}
  code: {type: text, pattern: '[0-9]+'}
  why: {type: text, required_when: form.nights > 3}
  twice: {type: date, computed: \"form.day.add(2, 'day')\"}
  nights: {type: integer, default: 9}
checks: [{that: form.nights < 8, field: nights, message: A week at most.}]
steps: [approve: {id: a, by: [ann]}]";
    office.publish(flow).await;
    let form = json!({"amount": 0, "guest": "nobody", "day": "soon", "code": "x"});
    let refused = office.person("ivy").post("/instances", json!({"flow": "trip", "form": form})).await;
    let faults = json!({
        "form.amount": "below_min", "form.guest": "not_in_directory", "form.day": "wrong_type", "form.code": "no_match",
        "form.why": "missing", "form.nights": "failed_check", "message:form.nights": "A week at most.",
    });
    assert_eq!(refused.json["arguments"], faults);
    let detail = refused.json["detail"].as_str().unwrap();
    assert!(detail.contains("`amount` must be at least 1.") && detail.contains("A week at most."), "{detail}");
}

#[tokio::test]
async fn a_named_request_shows_its_heading_to_all_and_opens_only_for_its_own_people() {
    let office = Office::open().await;
    let flow =
        "flow: invoice\nform: {order: {type: request, flow: expense}}\nsteps: [approve: {id: a, by: [sam, ann]}]";
    office.publish(flow).await;
    office.claim("first").await;
    let invoice = |order: &str| json!({"flow": "invoice", "form": {"order": order}});
    for path in ["/instances", "/instances?dryRun=true", "/route-preview"] {
        let (foreign, absent) = (invoice("first"), invoice("absent"));
        let (foreign, absent) =
            (office.person("hal").post(path, foreign).await, office.person("hal").post(path, absent).await);
        assert_eq!(foreign.problem(), (422, "INVALID_FORM", "form.order"));
        assert_eq!(foreign.json["detail"], absent.json["detail"]);
        office.person("ivy").post(path, invoice("first")).await.ok();
    }

    office.submit("invoice", "second", json!({"order": "first"})).await;
    let number = office.view("ivy", "first").await["number"].clone();
    for (reader, readable) in [("sam", false), ("ann", true)] {
        let named = json!({"id": "first", "number": number, "title": "Title of first", "status": "RUNNING", "mark": null, "readable": readable});
        assert_eq!(office.view(reader, "second").await["namedRequests"], json!([named]));
    }
    let wrong_flow = office.person("ivy").post("/instances", invoice("second")).await;
    assert_eq!(wrong_flow.json["detail"], "`order` must be a request of the flow `expense`.");
}

#[tokio::test]
async fn a_request_is_found_by_its_number_by_those_who_may_read_it() {
    let office = Office::open().await;
    office.claim("first").await;
    office.claim("second").await;
    let number = office.view("ivy", "first").await["number"].as_str().unwrap().to_owned();
    assert!(number.strip_prefix("expense-").is_some_and(|digits| digits.len() < 4), "{number}");
    for (reader, list, found) in [
        ("admin", "instances", json!(["first"])),
        ("ann", "instances", json!(["first"])),
        ("ann", "inbox", json!(["first"])),
        ("sam", "instances", json!([])),
    ] {
        let page = office.person(reader).read(&format!("/{list}?q={number}")).await;
        assert_eq!(each(&page["items"], "/id"), found, "{reader}'s {list}");
    }
}

#[tokio::test]
async fn a_fault_in_a_hidden_field_does_not_quote_it() {
    let office = Office::open().await;
    let flow = "
flow: t
form:
  index: {type: integer, required: true}
  codes: {type: any, required: true, visible_to: [bob]}
  picked: {type: any, computed: '1 / form.index + len(form.codes)'}
  note: {type: text, show_when: len(form.codes) > 1}
steps: [approve: {id: a, by: [ann], editable: [index, note]}]";
    office.publish(flow).await;
    office.submit("t", "t", json!({"index": 1, "codes": ["SECRET"]})).await;
    let edit = |form: Value| json!({"action": "EXECUTE", "taskId": 1, "form": form});
    let refused = office.act("ann", "t", edit(json!({"index": 0}))).await;
    assert_eq!(refused.problem(), (422, "INVALID_FORM", "form"));
    assert!(!refused.json.to_string().contains("picked"), "{}", refused.json);
    let tried = office.person("ann").post("/instances/t/actions?dryRun=true", edit(json!({"note": "x"}))).await;
    assert_eq!(tried.status, 403, "whether the note is dropped would tell of the codes");
}
