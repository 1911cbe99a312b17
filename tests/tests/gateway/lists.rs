//! The inbox and search.

use serde_json::{Value, json};

use crate::office::{Office, each};

/// The IDs in a list, read two at a time.
async fn ids(office: &Office, user: &str, path: &str) -> Value {
    let (client, mut ids, mut cursor) = (office.person(user), Vec::new(), String::new());
    loop {
        let page = client.read(&format!("{path}&limit=2{cursor}")).await;
        ids.extend(each(&page["items"], "/id").as_array().into_iter().flatten().cloned());
        let Some(next) = page["next"].as_str() else { return ids.into() };
        cursor = format!("&cursor={next}");
    }
}

/// `a` is approved, `b` waits in the pool, `c` is rejected, `d` waits for Ann, and `e` is Sam's.
async fn busy_office() -> Office {
    let office = Office::open().await;
    office.publish("{flow: leave, steps: [{approve: {id: both, by: [ann, max]}}]}").await;
    for id in ["a", "b", "c", "d"] {
        office.claim(id).await;
    }
    office
        .person("sam")
        .post("/instances", json!({"flow": "leave", "instanceId": "e", "title": "100% 年假"}))
        .await
        .ok();
    for (user, id, action, task) in [
        ("ann", "b", "APPROVE", 1),
        ("ann", "a", "APPROVE", 1),
        ("bob", "a", "CLAIM", 2),
        ("bob", "a", "APPROVE", 2),
        ("ann", "c", "REJECT", 1),
    ] {
        office.does(user, id, action, task).await;
    }
    office
}

#[tokio::test]
async fn each_box_has_what_belongs_in_it_newest_first() {
    let office = busy_office().await;
    for (user, name, expected) in [
        ("ann", "todo", json!(["e", "d"])),
        ("ann", "todo&flow=leave", json!(["e"])),
        ("ann", "done", json!(["c", "a", "b"])),
        ("cai", "todo", json!(["b"])),
        ("cai", "done", json!([])),
        ("ivy", "started", json!(["d", "c", "b", "a"])),
        ("hal", "copied", json!(["a"])),
    ] {
        assert_eq!(ids(&office, user, &format!("/inbox?box={name}")).await, expected, "{user}'s {name}");
    }
    let done = office.person("ann").read("/inbox?box=done").await;
    assert_eq!(done["counts"], json!({"todo": 2, "done": 3, "started": 0, "copied": 0}));
    assert_eq!(each(&done["items"], "/task/decision/verdict"), json!(["REJECTED", "APPROVED", "APPROVED"]));
    assert_eq!(done["items"][0]["highlights"], json!([{"name": "amount", "label": "Amount", "value": 120}]));

    office.act("admin", "d", json!({"action": "ADMIN_SUSPEND", "comment": "Wait."})).await.ok();
    assert_eq!(ids(&office, "ann", "/inbox?box=todo").await, json!(["e"]));
}

#[tokio::test]
async fn search_finds_by_each_filter_among_what_the_caller_may_read() {
    let office = busy_office().await;
    let started = office.view("ivy", "c").await["startedAt"].as_str().unwrap().to_owned();
    for (filter, all, bobs) in [
        ("", "edcba", "ba"),
        ("flow=expense", "dcba", "ba"),
        ("flow=none", "", ""),
        ("status=RUNNING", "edb", "b"),
        ("flow=expense&status=RUNNING", "db", "b"),
        ("status=REJECTED", "c", ""),
        ("initiator=ivy&status=REJECTED", "c", ""),
        ("initiator=ann&status=REJECTED", "", ""),
        ("initiator=ivy", "dcba", "ba"),
        ("initiator=ivy&status=APPROVED", "a", "a"),
        ("assignee=ann", "ed", ""),
        ("assignee=bob", "b", "b"),
        ("assignee=cai&initiator=ivy", "b", "b"),
        ("businessKey=key-a", "a", "a"),
        ("businessKey=key-c", "c", ""),
        (&format!("startedFrom={started}"), "edc", ""),
        (&format!("startedBefore={started}"), "ba", "ba"),
        ("q=TITLE+OF+B", "b", "b"),
        ("q=年假", "e", ""),
        ("q=%25", "e", ""),
    ] {
        let letters = |text: &str| text.chars().map(String::from).collect::<Value>();
        assert_eq!(ids(&office, "auditor", &format!("/instances?{filter}")).await, letters(all), "{filter}");
        // Bob's are in the order in which they reached him.
        let bobs: String = bobs.chars().rev().collect();
        assert_eq!(ids(&office, "bob", &format!("/instances?{filter}")).await, letters(&bobs), "Bob's {filter}");
    }
}

#[tokio::test]
async fn a_search_by_status_follows_a_request_for_everyone_who_has_a_part_in_it() {
    let office = busy_office().await;
    let finders = async |status: &str| {
        let mut finders = Vec::new();
        for user in ["ivy", "ann", "bob", "cai", "max", "sam"] {
            let found = ids(&office, user, &format!("/instances?status={status}")).await;
            finders.extend(found.as_array().unwrap().contains(&json!("b")).then_some(user));
        }
        finders.join(" ")
    };
    let admin = async |action: &str, task: Option<i32>, users: &[&str]| {
        let body = json!({"action": action, "taskId": task, "users": users, "comment": "Audit."});
        office.act("admin", "b", body).await.ok();
    };

    assert_eq!([finders("RUNNING").await, finders("SUSPENDED").await], ["ivy ann bob cai", ""]);
    admin("ADMIN_SUSPEND", None, &[]).await;
    assert_eq!([finders("RUNNING").await, finders("SUSPENDED").await], ["", "ivy ann bob cai"]);
    admin("ADMIN_REASSIGN", Some(2), &["max"]).await;
    assert_eq!(finders("SUSPENDED").await, "ivy ann max");
    // Not even a cursor may tell Bob of it now.
    office.claim("f").await;
    office.does("ann", "f", "APPROVE", 1).await;
    office.act("admin", "f", json!({"action": "ADMIN_SUSPEND", "comment": "Audit."})).await.ok();
    let page = office.person("bob").read("/instances?status=SUSPENDED&limit=1").await;
    assert_eq!((each(&page["items"], "/id"), &page["next"]), (json!(["f"]), &Value::Null));
    admin("ADMIN_RESUME", None, &[]).await;
    assert_eq!([finders("RUNNING").await, finders("SUSPENDED").await], ["ivy ann max", ""]);
    office.does("max", "b", "REJECT", 2).await;
    assert_eq!([finders("RUNNING").await, finders("REJECTED").await], ["", "ivy ann max"]);
}

#[tokio::test]
async fn running_requests_are_found_in_order_whether_they_are_among_the_oldest_or_not() {
    let office = Office::open().await;
    let claims: Vec<_> = (0..110).map(|number| format!("claim-{number}")).collect();
    for id in &claims {
        office.claim(id).await;
    }
    for id in ["claim-1", "claim-105", "claim-0", "claim-2"] {
        office.does("ann", id, "APPROVE", 1).await;
    }
    office.does("bob", "claim-2", "CLAIM", 2).await;
    office.does("bob", "claim-2", "APPROVE", 2).await;

    assert_eq!(ids(&office, "bob", "/instances?status=RUNNING").await, json!(["claim-0", "claim-105", "claim-1"]));
    let running: Value = claims.iter().rev().filter(|id| *id != "claim-2").map(String::as_str).collect();
    assert_eq!(ids(&office, "ivy", "/instances?status=RUNNING").await, running);
    assert_eq!(ids(&office, "auditor", "/instances?status=RUNNING&initiator=ivy").await, running);
}

#[tokio::test]
async fn a_request_is_found_once_however_many_parts_a_person_has_in_it() {
    let office = Office::open().await;
    office.publish("{flow: thrice, steps: [{approve: {id: a, by: [ann]}}, {approve: {id: b, by: [ann]}}, {approve: {id: c, by: [ann]}}]}").await;
    for id in ["a", "b", "c"] {
        office.submit("thrice", id, json!({})).await;
    }
    for task in [1, 2] {
        for id in ["a", "b"] {
            office.does("ann", id, "APPROVE", task).await;
        }
    }
    office.act("ann", "b", json!({"action": "DELEGATE", "taskId": 3, "users": ["max"]})).await.ok();
    assert_eq!(ids(&office, "ann", "/instances?").await, json!(["a", "c", "b"]));
}

#[tokio::test]
async fn a_search_that_finds_nothing_nearby_says_where_to_go_on() {
    let office = Office::open().await;
    office.claim("needle").await;
    let haystack = "with hay as (
            insert into instance (number, tenant, id, flow, initiator, title, started_at)
            select nextval('instance_number'), 'default', n, 'expense', 'ivy', 'Hay', clock_timestamp()
            from generate_series(1, 20001) n returning *)
        insert into instance_status select number, started_at, null, tenant, flow, 'APPROVED' from hay";
    office.deployment.execute(haystack).await;
    let first = office.person("ivy").read("/instances?q=needle").await;
    assert!(first["items"] == json!([]) && first["next"].is_string(), "{first}");
    assert_eq!(ids(&office, "ivy", "/instances?q=needle").await, json!(["needle"]));
}
