//! Retiring flows and versions.

use huiqian_domain::{
    command::{Action, Command},
    ids::FlowVersion,
};
use serde_json::{Value, json};

use crate::office::{Office, each};

fn loan(approver: &str) -> Value {
    json!({"flow": "loan", "steps": [{"approve": {"id": "check", "by": [approver]}}]})
}

/// As a producer on Kafka. Gives the code of the refusal.
async fn submit_on(office: &Office, version: i32, id: &str) -> Option<String> {
    let mut results = office.deployment.results();
    let submit = Command::new(id.into(), id.into(), Action::Submit, "ivy".into());
    let submit = Command { flow: Some("loan".into()), flow_version: Some(FlowVersion(version)), ..submit };
    office.deployment.send(&[submit]).await;
    loop {
        let answer = results.next().await;
        if answer.command_id.as_str() == id {
            return answer.code;
        }
    }
}

#[tokio::test]
async fn publishing_shows_the_version_that_a_producer_still_names_and_retires_it() {
    let office = Office::open().await;
    let admin = office.person("admin");
    admin.post("/flows", loan("ann")).await.ok();
    office.submit("loan", "in-time", json!({})).await;
    assert_eq!(admin.post("/flows", loan("max")).await.ok()["stillNamed"], json!([]));
    let an_hour_passes = "update flow set published_at = published_at - interval '1h';
                          update instance_status set started_at = started_at - interval '1h'";
    office.deployment.execute(an_hour_passes).await;
    assert_eq!(submit_on(&office, 1, "pinned").await, None);
    assert_eq!(submit_on(&office, 2, "current").await, None);

    let would = admin.post("/flows?dryRun=true&retireOlder=true", loan("bob")).await.ok();
    assert_eq!(
        (each(&would["stillNamed"], "/version"), each(&would["stillNamed"], "/requests")),
        (json!([1]), json!([1]))
    );
    assert_eq!(admin.read("/flows/loan/retirements").await["retirements"], json!([]));

    assert_eq!(admin.post("/flows?retireOlder=true", loan("bob")).await.ok()["retiredVersions"], json!([1, 2]));
    assert_eq!(submit_on(&office, 1, "too-late").await.as_deref(), Some("FLOW_RETIRED"));
    let now = admin.read("/flows/loan/retirements").await;
    assert_eq!(
        (each(&now["retirements"], "/retiredBy/id"), &now["stillNamed"]),
        (json!(["admin", "admin"]), &json!([]))
    );
    assert_eq!(office.does("ann", "pinned", "APPROVE", 1).await["instanceStatus"], "APPROVED");
}

#[tokio::test]
async fn a_retired_flow_is_closed_at_every_door_and_to_older_services_until_it_is_reinstated() {
    let office = Office::open().await;
    let (admin, ivy) = (office.person("admin"), office.person("ivy"));
    let is_beyond_0_1 = async || {
        let query = sqlx::query_scalar::<_, bool>("select bool_or(format > 1) from flow");
        query.fetch_one(&office.deployment.pool).await.expect("the query runs")
    };
    admin.post("/flows", loan("ann")).await.ok();
    for versions in [json!([]), json!([0]), json!([1, 2])] {
        let refused = admin.post("/flows/loan/retire", json!({"versions": versions})).await;
        assert_eq!(refused.problem(), (422, "INVALID_REQUEST", "versions"));
    }

    assert_eq!(admin.post("/flows/loan/retire", json!({})).await.ok()["retired"], true);
    assert_eq!(admin.post("/flows", loan("max")).await.ok()["retired"], true);
    for path in ["/instances", "/instances?dryRun=true", "/route-preview"] {
        let refused = ivy.post(path, json!({"flow": "loan"})).await;
        assert_eq!(refused.problem(), (409, "FLOW_RETIRED", "flow"), "{path}");
    }
    assert_eq!(ivy.read("/flows/loan").await["mayStart"], false);
    assert!(is_beyond_0_1().await);

    assert_eq!(admin.post("/flows/loan/reinstate", json!({})).await.ok()["retirements"], json!([]));
    office.submit("loan", "open-again", json!({})).await;
    assert!(!is_beyond_0_1().await);
}
