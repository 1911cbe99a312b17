//! `flow migrate` and `bulk`.

use crate::desk::Desk;

#[tokio::test]
async fn an_admin_sees_a_preview_and_ends_nothing_without_force() {
    let desk = Desk::open().await;
    let publish = async |steps: &str| {
        desk.write("memo.yaml", format!("{{flow: memo, steps: [approve: {{id: a, by: [ann]}}{steps}]}}"));
        desk.run("flow publish memo.yaml").await.assert(0, "");
    };
    publish(", approve: {id: b, by: [bob]}").await;
    for line in ["submit memo --id early --as ivy", "submit memo --id late --as ivy", "act late approve --as ann"] {
        desk.run(line).await.assert(0, "accepted");
    }
    publish("").await;

    desk.run("flow migrate memo --dry-run").await.assert(0, "would end as APPROVED, and needs --force");
    desk.run("flow migrate memo -m Simpler").await.assert(2, "add --yes");
    desk.run("flow migrate memo -m Simpler --yes").await.assert(1, "1 of 2 were left as they are");
    desk.run("events early").await.assert(0, "to version 2");
    desk.run("flow migrate memo -m Simpler --yes --force").await.assert(0, "Done: 1.");
    assert_eq!(desk.json("show late").await["status"], "APPROVED");

    desk.run("bulk reassign --flow memo --assignee ann --to bob -m Moved --yes").await.assert(0, "Done: 1.");
    desk.run("bulk terminate --flow memo -m Stale --yes").await.assert(1, "without --force");
    desk.run("bulk terminate --flow memo -m Stale --yes --force").await.assert(0, "Done: 1.");
}
