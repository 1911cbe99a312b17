//! Attachments through the API, on a real S3 server.

use huiqian_domain::command::{Action, Command};
use huiqian_tests::{
    deployment::Deployment,
    gateway::{Gateway, Reply},
    s3::S3,
    servers::http,
    tools,
};
use reqwest::Method;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::office::Office;

const RECEIPTS: &str = "
flow: receipts
form: {receipt: {type: file}, payslip: {type: file}}
steps:
  - approve: {id: manager, by: [ann], hidden: [payslip]}
  - approve: {id: finance, by: [bob], editable: [receipt]}
  - approve: {id: chief, by: [max]}
";

async fn office() -> (Office, S3) {
    let (mut deployment, s3) = tokio::join!(Deployment::new(), S3::start());
    let s3 = s3.expect("SeaweedFS starts");
    deployment.env.extend(s3.env.clone());
    deployment.env.push(("HUIQIAN_ATTACHMENTS", "s3://files/huiqian".into()));
    let office = Office::on(deployment).await;
    office.publish(RECEIPTS).await;
    (office, s3)
}

impl Office {
    async fn upload(&self, user: &str, bytes: impl Into<reqwest::Body>) -> Reply {
        Reply::to(self.person(user).request(Method::POST, "/files?name=scans/a.pdf").body(bytes)).await
    }

    /// The bytes, or the status of an answer that is not a success. One that breaks off is 0.
    async fn download(&self, user: &str, id: &str, file: &Value, query: &str) -> Result<Vec<u8>, u16> {
        let path = format!("/instances/{id}/files/{}{query}", file["sha256"].as_str().expect("it has a hash"));
        let answer = self.person(user).request(Method::GET, &path).send().await.map_err(|_| 0_u16)?;
        match answer.status().as_u16() {
            200 => answer.bytes().await.map(Vec::from).map_err(|_| 0),
            status => Err(status),
        }
    }
}

#[tokio::test]
async fn a_file_is_read_by_those_who_may_read_its_field_and_only_with_the_hash_that_they_approve() {
    let (office, mut s3) = office().await;
    let largest: Vec<_> = (0..25_u32 << 20).map(|n| (n % 251) as u8).collect();
    let (receipt, payslip) = (office.upload("ivy", largest.clone()).await.ok(), office.upload("ivy", "pay").await.ok());
    assert_eq!((&payslip["name"], &payslip["sha256"]), (&json!("a.pdf"), &json!(hex::encode(Sha256::digest("pay")))));
    assert_eq!(office.upload("ivy", "pay").await.ok(), payslip);
    assert_ne!(office.upload("sam", "pay").await.ok()["url"], payslip["url"]);
    assert_eq!(office.upload("ivy", vec![0; largest.len() + 1]).await.problem(), (413, "LIMIT_EXCEEDED", ""));

    office.submit("receipts", "a", json!({"receipt": receipt, "payslip": payslip})).await;
    assert!(office.download("ann", "a", &receipt, "").await == Ok(largest.clone()));
    for (user, query) in [("ann", ""), ("ann", "?entry=1"), ("sam", "")] {
        assert_eq!(office.download(user, "a", &payslip, query).await, Err(404), "{user} {query}");
    }
    // Neither a hash that is known, nor another tenant's ID, is a key to a file.
    let own = office.upload("sam", "mine").await.ok();
    let forged = json!({"url": own["url"], "sha256": payslip["sha256"]});
    office.deployment.execute("update attachment set tenant = 'other' where uploaded_by = 'sam' and size = 3").await;
    let abroad: String = sqlx::query_scalar("select id from attachment where tenant = 'other'")
        .fetch_one(&office.deployment.pool)
        .await
        .unwrap();
    let abroad = json!({"url": format!("attachment:{abroad}"), "sha256": payslip["sha256"]});
    for (id, file) in [("forged", forged), ("abroad", abroad)] {
        let form = json!({"receipt": file});
        let refused = office.person("ivy").post("/instances", json!({"flow": "receipts", "form": form})).await;
        assert_eq!((refused.status, &refused.json["arguments"]["cause"]), (422, &json!("unknown_file")));
        let submit = Command::new("submit".into(), id.into(), Action::Submit, "ivy".into());
        office
            .deployment
            .send(&[Command { flow: Some("receipts".into()), form: Some(form.to_string()), ..submit }])
            .await;
        assert_eq!(office.deployment.results().find(|answer| *answer.instance_id == *id).await.code, None);
        assert_eq!(office.download("ann", id, &file, "").await, Err(404));
    }

    office.does("ann", "a", "APPROVE", 1).await;
    let other = office.upload("bob", "another receipt").await.ok();
    office.act("bob", "a", json!({"action": "EXECUTE", "taskId": 2, "form": {"receipt": other}})).await.ok();
    assert_eq!(office.view("ivy", "a").await["tasks"][0]["decision"]["voided"], true);
    assert_eq!(office.download("ann", "a", &receipt, "").await, Err(404));
    assert!(office.download("ann", "a", &receipt, "?entry=3").await == Ok(largest));

    let id = other["url"].as_str().unwrap().trim_start_matches("attachment:");
    http()
        .put(format!("{}/huiqian/{id}", s3.folder))
        .body("ANOTHER RECEIPT")
        .send()
        .await
        .unwrap()
        .error_for_status()
        .unwrap();
    assert_eq!(office.download("ann", "a", &other, "").await, Err(0));
    assert!(office.gateway.service.log().contains("is not what was uploaded"));

    s3.daemon.kill().await.unwrap();
    assert_eq!(office.download("ivy", "a", &payslip, "").await, Err(503));
    assert_eq!(office.upload("ivy", "more").await.problem(), (503, "UNAVAILABLE", ""));
}

#[tokio::test]
async fn a_purge_takes_the_files_that_nothing_else_has() {
    let (office, s3) = office().await;
    let mut files = Vec::new();
    for bytes in ["only in the old one", "in both", "in a late comment", "never used", "in a draft"] {
        files.push(office.upload("ivy", bytes).await.ok());
    }
    office.submit("receipts", "old", json!({"receipt": files[0], "payslip": files[1]})).await;
    office.submit("receipts", "living", json!({"receipt": files[1]})).await;
    office.does("ann", "old", "REJECT", 1).await;
    let comment = Command::new("late".into(), "old".into(), Action::Comment, "ivy".into());
    office
        .deployment
        .send(&[Command { attachments: vec![serde_json::from_value(files[2].clone()).unwrap()], ..comment }])
        .await;
    office.deployment.results().find(|answer| answer.action == Action::Comment).await;
    assert_eq!(office.download("ann", "old", &files[2], "?entry=3").await, Ok(b"in a late comment".into()));
    let again = office.upload("ivy", "just uploaded").await.ok();
    office.act("ivy", "old", json!({"action": "COMMENT", "attachments": [again]})).await.ok();
    office.upload("ivy", "just uploaded").await.ok();
    let past = "update instance_status set ended_at = ended_at - interval '2 days';
                update attachment set uploaded_at = now() - interval '2 days' 
                where decode(sha256, 'hex') not in (sha256('just uploaded'), sha256('in a late comment'));
                insert into draft select tenant, 'ivy', 'new', now(), 'infinity', 'a=attachment%3A' || id
                from attachment where decode(sha256, 'hex') = sha256('in a draft')";
    office.deployment.execute(past).await;

    let purge = || {
        let mut purge = office.deployment.huiqian();
        purge.args(["purge", "--older-than", "1d", "--yes"]);
        purge
    };
    let refused = purge().env_remove("HUIQIAN_ATTACHMENTS").output().await.unwrap();
    assert!(String::from_utf8_lossy(&refused.stderr).contains("give --attachments"), "{refused:?}");
    let refused = purge().env("HUIQIAN_ATTACHMENTS", "s3://files/elsewhere").output().await.unwrap();
    assert!(String::from_utf8_lossy(&refused.stderr).contains("are not in --attachments"), "{refused:?}");
    assert_eq!(s3.count("huiqian").await.unwrap(), 6);
    tools::output(&mut purge()).await;
    let kept = "select count(*) from attachment
                where decode(sha256, 'hex') in (sha256('in both'), sha256('in a draft'), sha256('just uploaded'))";
    assert_eq!((s3.count("huiqian").await.unwrap(), office.deployment.count(kept).await), (3, 3));
    assert_eq!(office.download("ann", "living", &files[1], "").await, Ok(b"in both".into()));
}

#[tokio::test]
async fn uploads_need_a_store_and_have_a_daily_limit() {
    let mut office = Office::open().await;
    office.gateway = Gateway::with(&office.deployment, &office.issuer, &["--caller-upload-mib-a-day", "1"]).await;
    office.upload("ivy", vec![0; 1 << 20]).await.ok();
    assert_eq!(office.upload("ivy", "a").await.problem(), (422, "LIMIT_EXCEEDED", ""));
    office.upload("ann", "a").await.ok();

    office.deployment.env.retain(|(name, _)| *name != "HUIQIAN_ATTACHMENTS");
    office.gateway = Gateway::start(&office.deployment, &office.issuer).await;
    assert_eq!(office.upload("ann", "a").await.problem(), (409, "NOT_CONFIGURED", ""));
}
