//! Publishing fragments, and retiring the versions that they leave behind.

use serde_json::json;

use crate::desk::Desk;

const LOAN: &str = "flow: loan\nform: {sum: {type: decimal, default: 1}}\nsteps:\n  - include: review\n";

fn review(step: &str) -> String {
    format!("fragment: review\nsteps:\n  - approve: {{id: check, {step}}}\n")
}

#[tokio::test]
async fn a_flow_takes_up_a_changed_fragment_when_it_is_published_again() {
    let desk = Desk::open().await;
    desk.write("loan.yaml", LOAN);
    desk.write("review.yaml", review("by: [fay]"));
    desk.run("flow publish loan.yaml").await.assert(1, "loan.yaml:4:14: error: there is no fragment `review`");
    desk.run("flow check loan.yaml review.yaml").await.assert(0, "fragment `review` is valid");
    desk.run("flow publish loan.yaml review.yaml --dry-run").await.assert(0, "Would publish fragment review");
    desk.run("flow publish loan.yaml review.yaml").await.assert(0, "Published flow loan as version 1.");
    desk.run("flow publish loan.yaml").await.assert(0, "unchanged, at version 1.");

    desk.write("review.yaml", review("by: [max], skip_when: form.total < 1"));
    desk.run("flow publish review.yaml loan.yaml").await.assert(1, "review.yaml:3:");
    assert_eq!(desk.get("admin", "/fragments/review").await["version"], 1);

    desk.write("review.yaml", review("by: [max]"));
    desk.run("flow publish review.yaml").await.assert(0, "Behind it until they are published again: loan.");
    desk.run("submit loan --as ivy").await.assert(0, "waiting on fay");
    assert_eq!(
        desk.get("ivy", "/flows/loan").await["fragments"],
        json!([{"name": "review", "version": 1, "behind": true}])
    );
    desk.run("flow publish loan.yaml --retire-older").await.assert(0, "Retired these versions: 1.");
    desk.run("submit loan --as ivy").await.assert(0, "waiting on max");
    assert_eq!(desk.get("admin", "/fragments").await["items"][0]["behind"], json!([]));
    let first = desk.get("ivy", "/flows/loan?version=1").await;
    assert!(first["mermaid"].as_str().is_some_and(|diagram| diagram.contains("fay")), "{first}");

    desk.run("flow retire loan").await.assert(0, "Flow loan takes no new requests.");
    desk.run("submit loan --as ivy").await.assert(1, "is retired");
    desk.run("flow reinstate loan").await.assert(0, "Version 1 was retired by");
}
