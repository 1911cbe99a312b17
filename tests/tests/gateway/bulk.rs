//! Many requests at once, after a preview.

use huiqian_tests::{gateway::Client, wait};
use serde_json::{Value, json};

use crate::office::{Office, each};

const FIRST: &str = "
flow: trip
form: {days: {type: integer}}
steps: [approve: {id: a, by: [ann]}, approve: {id: b, by: [bob]}]";

/// Bob is no longer asked, and long trips go to Max first.
const SECOND: &str = "
flow: trip
form: {days: {type: integer, max: 30}}
steps: [approve: {id: long, by: [max], skip_when: 'form.days < 10'}, approve: {id: a, by: [ann]}]";

fn path(run: &Value, verb: &str) -> String {
    format!("/admin/bulk/{}/{verb}", run["id"].as_str().expect("a run has an ID"))
}

async fn advance_to(stage: &str, admin: &Client, run: &Value) -> Value {
    wait::until(stage, async || {
        Some(admin.post(&path(run, "advance"), json!({})).await.ok()).filter(|it| it["stage"] == stage)
    })
    .await
}

async fn preview(admin: &Client, plan: Value) -> Value {
    advance_to("PREVIEWED", admin, &admin.post("/admin/bulk", plan).await.ok()).await
}

/// How many were accepted, changed and refused.
async fn go_ahead(admin: &Client, run: &Value, force: bool) -> Value {
    admin.post(&path(run, "confirm"), json!({"reason": "A new policy.", "force": force})).await.ok();
    let run = advance_to("DONE", admin, run).await;
    json!([run["accepted"], run["changed"], run["refused"]])
}

async fn found(admin: &Client, query: &str) -> Value {
    each(&admin.read(&format!("/instances?{query}")).await["items"], "/id")
}

#[tokio::test]
async fn a_migration_does_what_its_preview_showed_and_no_more() {
    let (office, plan) = (Office::open().await, json!({"action": "MIGRATE", "select": {"flow": "trip"}}));
    let admin = office.person("admin");
    office.publish(FIRST).await;
    for (id, days) in [("short", 1), ("overtaken", 1), ("long", 10), ("endless", 99), ("last", 1)] {
        office.submit("trip", id, json!({"days": days})).await;
    }
    admin.post("/instances", json!({"flow": "trip", "instanceId": "own", "form": {"days": 1}})).await.ok();
    office.does("ann", "last", "APPROVE", 1).await;
    office.publish(SECOND).await;

    let run = preview(&admin, plan.clone()).await;

    let groups = &run["groups"];
    assert_eq!(each(groups, "/examples/0/id"), json!(["own", "last", "endless", "long", "overtaken"]));
    assert_eq!(each(groups, "/count"), json!([1, 1, 1, 1, 2]));
    assert_eq!(each(groups, "/forecast/status"), json!([null, "APPROVED", null, "RUNNING", "RUNNING"]));
    assert_eq!(each(groups, "/forecast/problem/code"), json!(["OWN_INSTANCE", null, "INVALID_FORM", null, null]));
    assert_eq!(each(groups, "/forecast/asks/0/id"), json!([null, null, null, "long", null]));
    advance_to("PREVIEWED", &admin, &run).await;
    assert_eq!(found(&admin, "flow=trip&flowVersion=2").await, json!([]));

    // It would end now, which the preview did not show of it.
    office.does("ann", "overtaken", "APPROVE", 1).await;
    assert_eq!(go_ahead(&admin, &run, true).await, json!([3, 1, 0]));
    assert_eq!(found(&admin, "flow=trip&flowVersion=2").await, json!(["last", "long", "short"]));
    assert_eq!(found(&admin, "status=APPROVED").await, json!(["last"]));
    assert_eq!(found(&admin, "step=long").await, json!(["long"]));
    assert_eq!(found(&admin, "flow=trip&flowVersion=1&step=a").await, json!(["own", "endless"]));
    let record = &admin.read("/instances/short/history").await["items"][1];
    assert_eq!(
        json!([record["actor"]["id"], record["comment"], record["riskLevel"]]),
        json!(["admin", "A new policy.", "HIGH"])
    );

    let again = preview(&admin, plan).await;
    let unforced = admin.post(&path(&again, "confirm"), json!({"reason": "Again."})).await;
    assert_eq!(unforced.problem(), (409, "FORCE_REQUIRED", "force"));
}

#[tokio::test]
async fn terminating_spares_what_came_or_moved_on_after_the_preview() {
    let office = Office::open().await;
    let admin = office.person("admin");
    for id in ["old", "moving"] {
        office.claim(id).await;
    }
    let plan = json!({"action": "TERMINATE", "select": {"flow": "expense", "step": "manager"}});
    let (stopped, run) = (preview(&admin, plan.clone()).await, preview(&admin, plan).await);
    admin.post(&path(&stopped, "confirm"), json!({"reason": "Oops.", "force": true})).await.ok();
    admin.post(&path(&stopped, "stop"), json!({})).await.ok();
    assert_eq!(advance_to("STOPPED", &admin, &stopped).await["accepted"], 0);
    office.claim("new").await;
    office.does("ann", "moving", "APPROVE", 1).await;

    assert_eq!(go_ahead(&admin, &run, true).await, json!([1, 1, 0]));

    assert_eq!(found(&admin, "status=RUNNING").await, json!(["new", "moving"]));
}

#[tokio::test]
async fn tasks_are_reassigned_and_failures_retried() {
    let office = Office::open().await;
    let admin = office.person("admin");
    office.publish(FIRST).await;
    office.publish("{flow: book, steps: [{service: {id: book, type: erp}}]}").await;
    office.claim("claim").await;
    for (flow, id) in [("trip", "trip"), ("book", "failed"), ("book", "waiting")] {
        office.submit(flow, id, json!({})).await;
    }
    office.act("erp", "failed", json!({"action": "FAIL", "taskId": 1, "comment": "It is down."})).await.ok();

    let plan = |to| json!({"action": "REASSIGN", "select": {"flow": "trip", "assignee": "ann"}, "toUser": to});
    assert_eq!(
        each(&preview(&admin, plan("ivy")).await["groups"], "/forecast/problem/code"),
        json!(["SEPARATION_OF_DUTIES"])
    );
    assert_eq!(go_ahead(&admin, &preview(&admin, plan("max")).await, false).await, json!([1, 0, 0]));
    assert_eq!(found(&admin, "assignee=max").await, json!(["trip"]));
    assert_eq!(found(&admin, "assignee=ann").await, json!(["claim"]));

    let retry = preview(&admin, json!({"action": "RETRY", "select": {}})).await;
    assert_eq!(go_ahead(&admin, &retry, false).await, json!([1, 0, 0]));
    assert_eq!(found(&admin, "status=FAILED").await, json!([]));
}

#[tokio::test]
async fn a_plan_that_makes_no_sense_names_its_fault() {
    let office = Office::open().await;
    let admin = office.person("admin");
    for (plan, status, field) in [
        (json!({"action": "MIGRATE", "select": {}}), 422, "select.flow"),
        (json!({"action": "MIGRATE", "select": {"flow": "expense", "flowVersion": 1}}), 422, "toVersion"),
        (json!({"action": "MIGRATE", "select": {"flow": "expense"}, "toVersion": 9}), 404, "version"),
        (json!({"action": "TERMINATE", "select": {"flow": "expense", "step": "Manager"}}), 422, "select.step"),
        (json!({"action": "TERMINATE", "select": {"flow": ""}}), 422, "select.flow"),
        (json!({"action": "TERMINATE", "select": {"status": "APPROVED"}}), 422, "select.status"),
        (json!({"action": "REASSIGN", "select": {"assignee": "ann"}, "toUser": "nobody"}), 422, "toUser"),
    ] {
        let reply = admin.post("/admin/bulk", plan).await;
        assert_eq!((reply.problem().0, reply.problem().2), (status, field));
    }
    assert_eq!(admin.get("/instances?flowVersion=1").await.problem(), (422, "INVALID_REQUEST", "flowVersion"));
}

#[tokio::test]
async fn a_search_by_step_goes_on_from_page_to_page() {
    let office = Office::open().await;
    let admin = office.person("admin");
    for id in ["first", "other", "second"] {
        office.claim(id).await;
    }
    office.does("ann", "other", "APPROVE", 1).await;

    let page = admin.read("/instances?step=manager&limit=1").await;
    let rest = admin.read(&format!("/instances?step=manager&limit=1&cursor={}", page["next"].as_str().unwrap())).await;

    assert_eq!(
        json!([each(&page["items"], "/id"), each(&rest["items"], "/id"), rest["next"]]),
        json!([["second"], ["first"], null])
    );
    assert_eq!(found(&office.person("sam"), "step=manager").await, json!([]));
}
