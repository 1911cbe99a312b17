//! Revoking and amending, and what each reader is shown of it.

use serde_json::{Value, json};

use crate::office::{Office, each};

const ORDER: &str = "
flow: order
revoked_by: [{initiator: true}]
amended_by: [{initiator: true}]
form:
  lines:
    type: table
    required: true
    columns: {owner: {type: user, required: true}, amount: {type: decimal, required: true}}
  margin: {type: decimal, visible_to: [{role: finance}]}
steps:
  - approve: {id: owners, per: lines.owner, by: [{field: lines.owner}], skip_when: (original.margin ?? 1) < 0}
  - approve: {id: books, by: [bob], runs_for: [amendment]}
";

fn form(hals: i64, sams: i64, margin: f64) -> Value {
    json!({"lines": [{"owner": "hal", "amount": hals}, {"owner": "sam", "amount": sams}], "margin": margin})
}

async fn office_with_an_approved_order() -> Office {
    let office = Office::open().await;
    office.publish(ORDER).await;
    office.submit("order", "o", form(10, 71234567, 4321.5)).await;
    owners_approve(&office, "o").await;
    office
}

async fn owners_approve(office: &Office, id: &str) {
    office.does("hal", id, "APPROVE", 1).await;
    office.does("sam", id, "APPROVE", 2).await;
}

#[tokio::test]
async fn approvers_see_what_differs_as_far_as_they_may() {
    let office = office_with_an_approved_order().await;
    assert_eq!(office.view("ivy", "o").await["mayStart"], json!(["AMENDMENT", "REVOCATION"]));
    assert_eq!(office.view("hal", "o").await["mayStart"], json!([]));
    let amendment = json!({"flow": "order", "instanceId": "a", "amends": "o", "form": form(20, 61234567, 8765.5)});
    let ivy = office.person("ivy");
    let dry_run = ivy.post("/instances?dryRun=true", amendment.clone()).await.ok();
    assert_eq!(each(&dry_run["dryRun"]["instance"]["differences"], "/field"), json!(["lines", "margin"]));
    assert_eq!(
        office.person("max").post("/instances", amendment.clone()).await.problem(),
        (404, "INSTANCE_NOT_FOUND", "amends")
    );
    ivy.post("/instances", amendment).await.ok();

    let hals = office.view("hal", "a").await;
    let row = |amount| json!([{"owner": "hal", "amount": amount}]);
    assert_eq!(hals["differences"], json!([{"field": "lines", "from": row(10), "to": row(20)}]));
    assert_eq!((&hals["original"], &hals["businessKey"]), (&json!({"id": "o", "kind": "AMENDMENT"}), &json!("key-o")));
    let all_he_reads = format!("{hals}{}", office.person("hal").read("/instances/a/history").await);
    for secret in ["71234567", "61234567", "4321.5", "8765.5"] {
        assert!(!all_he_reads.contains(secret), "{secret} in {all_he_reads}");
    }

    owners_approve(&office, "a").await;
    let bobs = office.view("bob", "a").await;
    assert_eq!(bobs["differences"][1], json!({"field": "margin", "from": 4321.5, "to": 8765.5}));
    assert_eq!(bobs["namedRequests"], json!([]), "he has no part in the original");
    office.does("bob", "a", "APPROVE", 3).await;
    let original = office.view("ivy", "o").await;
    assert_eq!([&original["status"], &original["mark"], &original["successor"]["id"]], ["APPROVED", "SUPERSEDED", "a"]);
    let history = ivy.read("/instances/o/history").await;
    assert_eq!(each(&history["items"], "/successor/stage"), json!([null, null, null, "STARTED", "APPROVED"]));
}

#[tokio::test]
async fn a_search_for_approved_requests_finds_neither_a_revoked_one_nor_its_revocation() {
    let office = office_with_an_approved_order().await;
    let (ivy, both) = (office.person("ivy"), json!({"flow": "order", "revokes": "o", "amends": "o"}));
    assert_eq!(ivy.post("/instances", both).await.problem(), (422, "INVALID_REQUEST", "amends"));
    ivy.post("/instances", json!({"flow": "order", "instanceId": "r", "revokes": "o"})).await.ok();
    assert_eq!(each(&ivy.read("/instances?status=APPROVED").await["items"], "/id"), json!(["o"]));
    owners_approve(&office, "r").await;
    for reader in ["ivy", "admin"] {
        for (query, found) in [
            ("status=APPROVED", json!([])),
            ("mark=REVOKED", json!(["o"])),
            ("mark=REVOCATION&flow=order", json!(["r"])),
            ("flow=order", json!(["r", "o"])),
        ] {
            let page = office.person(reader).read(&format!("/instances?{query}")).await;
            assert_eq!(each(&page["items"], "/id"), found, "{query} for {reader}");
        }
    }
}
