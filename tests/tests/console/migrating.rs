//! Moving requests to a new version, one at a time and all at once.

use huiqian_domain::{
    command::{Action, Command},
    directory::Directory,
    ids::{TaskId, TenantId},
};
use huiqian_tests::deployment::Deployment;

use crate::{COMPANY, browser::browse};

const FIRST: &str = "
flow: memo
form: {pages: {type: integer}}
steps: [approve: {id: a, by: [ann]}, approve: {id: b, name: Finance, by: [bob]}]";
const SECOND: &str = "
flow: memo
form: {pages: {type: integer}}
steps: [approve: {id: long, name: Editor, by: [joy], skip_when: 'form.pages < 10'}, approve: {id: a, by: [ann]}]";

#[tokio::test]
async fn an_admin_sees_what_would_happen_and_then_migrates() -> anyhow::Result<()> {
    let deployment = Deployment::new().await;
    deployment.import(&TenantId::DEFAULT, &Directory::parse(COMPANY)?).await;
    deployment.publish(&TenantId::DEFAULT, FIRST).await;
    let _processor = deployment.serve("processor").await;
    let command = |id: &str, action, by: &str| Command::new(by.into(), id.into(), action, by.into());
    let submit = |(id, by, pages): (&str, &str, i32)| Command {
        flow: Some("memo".into()),
        title: Some(id.into()),
        form: Some(format!(r#"{{"pages": {pages}}}"#)),
        ..command(id, Action::Submit, by)
    };
    let approve = |id| Command { task_id: Some(TaskId(1)), ..command(id, Action::Approve, "ann") };
    let memos =
        [("short", "ivy", 1), ("long", "ivy", 20), ("own", "admin", 1), ("ending", "ivy", 1), ("single", "ivy", 1)];
    let commands = [&memos.map(submit)[..], &["ending", "single"].map(approve)].concat();
    deployment.send(&commands).await;
    deployment.results().take(commands.len()).await;
    deployment.publish(&TenantId::DEFAULT, SECOND).await;
    browse(&deployment, "test_migrating.py", &[]).await
}
