//! How a request reads once an admin has migrated it, or added a signer.

use huiqian_domain::event::EventType;
use huiqian_tests::tools;
use serde_json::json;

use crate::office::{Office, each};

const FORM: &str = "flow: hire\nform: {salary: {type: integer}, post: {type: text}}\n";
const PAY: &str = "approve: {id: pay, by: [bob], editable: [salary]}";

#[tokio::test]
async fn someone_whose_step_was_dropped_reads_on_and_sees_no_more() {
    let office = Office::open().await;
    office
        .publish(&format!("{FORM}steps: [approve: {{id: fit, name: Fit, by: [hal], hidden: [salary]}}, {PAY}]"))
        .await;
    for id in ["decided", "waiting"] {
        office.submit("hire", id, json!({"salary": 73519, "post": "Clerk"})).await;
    }
    office.does("hal", "decided", "APPROVE", 1).await;
    office.publish(&format!("{FORM}steps: [{PAY}]")).await;
    let migrate = json!({"action": "MIGRATE", "flowVersion": 2, "comment": "Simpler."});

    let tried = office.person("admin").post("/instances/waiting/actions?dryRun=true", migrate.clone()).await.ok();
    assert_eq!(each(&tried["dryRun"]["instance"]["waitingOn"], "/person/id"), json!(["bob"]));
    assert_eq!(office.view("hal", "waiting").await["flowVersion"], 1);

    let hal = office.person("hal");
    for id in ["decided", "waiting"] {
        office.act("admin", id, migrate.clone()).await.ok();
        office.act("bob", id, json!({"action": "EXECUTE", "taskId": 2, "form": {"salary": 81246}})).await.ok();
        let (view, history) = (office.view("hal", id).await, hal.read(&format!("/instances/{id}/history")).await);
        assert_eq!(
            json!([view["flowVersion"], view["form"], view["tasks"][0]["stepName"]]),
            json!([2, {"post": "Clerk"}, "Fit"])
        );
        assert!(history.to_string().contains(r#""migratedTo":2"#), "{history}");
        assert!(!history.to_string().contains("salary"), "{history}");
    }
    let done = hal.read("/inbox?box=done").await;
    assert_eq!(json!([each(&done["items"], "/task/stepName"), done["counts"]["todo"]]), json!([["Fit"], 0]));
    let listed = hal.read("/instances").await;
    assert_eq!(each(&listed["items"], "/flowVersion"), json!([2, 2]));
    assert!(!format!("{done}{listed}").contains("salary"));

    tools::output(office.deployment.huiqian().arg("verify")).await;
    let mut events = office.deployment.events();
    let migrated = events.find(|event| event.kind == EventType::Migrated).await;
    tools::output(office.deployment.huiqian().args(["republish", "--all"])).await;
    let again = events.find(|it| (&it.instance_id, it.sequence) == (&migrated.instance_id, migrated.sequence)).await;
    assert_eq!(json!(again), json!(migrated));
}

#[tokio::test]
async fn a_signer_whom_an_admin_added_acts_by_the_admins_choice() {
    let office = Office::open().await;
    office.claim("claim").await;

    let add = json!({"action": "ADD_SIGN", "taskId": 1, "users": ["sam"], "comment": "Legal must see it."});
    assert_eq!(office.act("admin", "claim", add).await.ok()["riskLevel"], "HIGH");

    assert_eq!(office.view("sam", "claim").await["tasks"][1]["why"]["kind"], "ADMIN");
    assert_eq!(office.does("sam", "claim", "APPROVE", 2).await["riskLevel"], "HIGH");
    let grant = &office.person("ivy").read("/instances/claim/history").await["items"][2]["grant"];
    assert_eq!(json!([grant["by"]["id"], grant["reason"]]), json!(["admin", "Legal must see it."]));
}
