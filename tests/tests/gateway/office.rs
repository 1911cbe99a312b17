//! A small company with a processor and a gateway.

use huiqian_domain::{directory::Directory, ids::TenantId};
use huiqian_tests::{
    deployment::{Deployment, Service},
    gateway::{Client, Gateway, Reply},
    issuer::Issuer,
    wait,
};
use serde_json::{Value, json};
use tempfile::TempDir;

const PEOPLE: &str = "
users:
  - {id: ivy, name: Ivy of Acme, manager: ann, department: sales}
  - {id: ann, name: Ann of Acme, manager: max}
  - {id: max, name: Max of Acme}
  - {id: bob, name: Bob of Acme, roles: [finance]}
  - {id: cai, name: Cai of Acme, roles: [finance]}
  - {id: hal, name: Hal of Acme}
  - {id: sam, name: Sam of Acme}
  - {id: admin, permissions: ['approval:admin']}
  - {id: auditor, permissions: ['approval:audit']}
  - {id: erp, permissions: ['approval:system']}
  - {id: robot, permissions: ['approval:auto']}
departments:
  - {id: sales, name: Sales of Acme, head: ann}
";

const EXPENSE: &str = "
flow: expense
name: Expense claim
form:
  amount: {type: decimal, required: true, label: Amount}
  note: {type: text}
steps:
  - approve: {id: manager, name: Manager, by: [{manager: 1}], due: 2d, editable: [note]}
  - approve: {id: finance, by: [{role: finance}], rule: pool}
  - cc: {id: inform, to: [hal]}
";

pub struct Office {
    pub gateway: Gateway,
    pub processor: Service,
    pub issuer: Issuer,
    pub deployment: Deployment,
    _attachments: TempDir,
}

impl Office {
    pub async fn open() -> Self {
        Self::on(Deployment::new().await).await
    }

    pub async fn on(mut deployment: Deployment) -> Self {
        // First, so that a test's own setting wins.
        let _attachments = TempDir::new().expect("a directory is made");
        deployment.env.insert(0, ("HUIQIAN_ATTACHMENTS", _attachments.path().display().to_string()));
        deployment.import(&TenantId::DEFAULT, &Directory::parse(PEOPLE).expect("it is valid")).await;
        deployment.publish(&TenantId::DEFAULT, EXPENSE).await;
        let issuer = Issuer::start().await;
        let (processor, gateway) = tokio::join!(deployment.serve("processor"), Gateway::start(&deployment, &issuer));
        Self { gateway, processor, issuer, deployment, _attachments }
    }

    pub fn person(&self, user: &str) -> Client {
        self.gateway.client(self.issuer.token("default", user))
    }

    pub async fn publish(&self, flow: &str) {
        self.deployment.publish(&TenantId::DEFAULT, flow).await;
    }

    /// By Ivy.
    pub async fn submit(&self, flow: &str, id: &str, form: Value) {
        let body = json!({"flow": flow, "instanceId": id, "businessKey": format!("key-{id}"), "title": format!("Title of {id}"), "form": form});
        self.person("ivy").post("/instances", body).await.ok();
    }

    pub async fn claim(&self, id: &str) {
        self.submit("expense", id, json!({"amount": 120})).await;
    }

    pub async fn act(&self, user: &str, id: &str, body: Value) -> Reply {
        self.person(user).post(&format!("/instances/{id}/actions"), body).await
    }

    /// An action that must be accepted.
    pub async fn does(&self, user: &str, id: &str, action: &str, task: i32) -> Value {
        self.act(user, id, json!({"action": action, "taskId": task})).await.ok()
    }

    pub async fn view(&self, user: &str, id: &str) -> Value {
        self.person(user).read(&format!("/instances/{id}")).await
    }

    /// Sends a batch again under one key until none of it is pending.
    pub async fn batch(&self, user: &str, path: &str, body: Value) -> Value {
        let client = self.person(user);
        wait::until("the batch is answered", async || {
            let request = client.request(reqwest::Method::POST, path).header("Idempotency-Key", "batch").json(&body);
            Some(Reply::to(request).await.ok()).filter(|receipt| receipt["pending"] == 0)
        })
        .await
    }
}

/// One part of each element of a list.
pub fn each(list: &Value, pointer: &str) -> Value {
    let items = list.as_array().unwrap_or_else(|| panic!("{list} is not a list"));
    items.iter().map(|item| item.pointer(pointer).cloned().unwrap_or_default()).collect()
}
