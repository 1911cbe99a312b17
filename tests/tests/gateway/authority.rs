//! Where each say came from, and why a task is not with someone who can act on it.

use huiqian_tests::{deployment::notice_by, gateway::Reply, wait};
use reqwest::Method;
use serde_json::{Value, json};

use crate::office::{Office, each};

impl Office {
    async fn set_away(&self, by: &str, of: &str, rule: Value) -> Reply {
        Reply::to(self.person(by).request(Method::PUT, &format!("/people/{of}/away")).json(&rule)).await
    }

    async fn change_people(&self, users: Value) {
        Reply::to(self.person("admin").request(Method::PATCH, "/directory").json(&json!({"users": users}))).await.ok();
    }

    async fn history(&self, id: &str) -> Vec<Value> {
        let page = self.person("ivy").read(&format!("/instances/{id}/history")).await;
        page["items"].as_array().expect("it is a list").clone()
    }

    async fn first_record(&self, id: &str, action: &str) -> Value {
        let find = async || self.history(id).await.into_iter().find(|record| record["action"] == action);
        wait::until(&format!("history has {action}"), find).await
    }
}

#[tokio::test]
async fn an_admin_who_stands_in_for_the_cfo_approves_at_high_risk_under_their_reason() {
    let office = Office::open().await;
    office
        .change_people(json!([{"id": "max", "roles": ["cfo"]}, {"id": "hal", "permissions": ["approval:admin"]}]))
        .await;
    office.publish("{flow: pay, steps: [{approve: {id: cfo, by: [{role: cfo}], rule: all}}]}").await;
    for (rule, problem) in [
        (json!({"to": "admin"}), ("REASON_REQUIRED", "reason")),
        (json!({"to": "admin", "reason": " "}), ("REASON_REQUIRED", "reason")),
        (json!({"to": "admin", "reason": "\0"}), ("INVALID_COMMAND", "reason")),
        (json!({"to": "admin", "reason": "x".repeat(257)}), ("LIMIT_EXCEEDED", "reason")),
        (json!({"to": "erp", "reason": "Max is ill."}), ("INELIGIBLE_USER", "to")),
    ] {
        let reply = office.set_away("admin", "max", rule).await;
        assert_eq!((reply.problem().1, reply.problem().2), problem);
    }
    let grant = json!({"by": {"id": "admin", "name": "admin"}, "reason": "Max is ill."});
    for (by, reason) in [("admin", json!("Max is ill.")), ("max", json!(null)), ("hal", json!("Mine now."))] {
        let saved = office.set_away(by, "max", json!({"to": "admin", "reason": reason})).await.ok();
        assert_eq!(saved["details"]["away"]["grant"], grant, "saved by {by}");
    }
    assert_eq!(office.person("max").read("/people/max").await["details"]["away"]["grant"], grant);

    office.submit("pay", "big", json!({})).await;
    let receipt = office.does("admin", "big", "APPROVE", 2).await;
    assert_eq!((&receipt["instanceStatus"], &receipt["riskLevel"]), (&json!("APPROVED"), &json!("HIGH")));
    let approval = office.first_record("big", "APPROVE").await;
    assert_eq!((&approval["riskLevel"], &approval["grant"]), (&json!("HIGH"), &grant));

    let own = office.set_away("max", "max", json!({"to": "sam"})).await.ok();
    assert_eq!(own["details"]["away"]["grant"], json!(null));
    office.submit("pay", "next", json!({})).await;
    assert_eq!(office.does("sam", "next", "APPROVE", 2).await["riskLevel"], "NORMAL");
}

#[tokio::test]
async fn a_pool_follows_a_role_and_a_task_that_cannot_needs_attention() {
    let office = Office::open().await;
    office.publish("{flow: both, steps: [{approve: {id: both, by: [{role: finance}], rule: all}}]}").await;
    office.submit("both", "seated", json!({})).await;
    office.claim("pooled").await;
    office.does("ann", "pooled", "APPROVE", 1).await;
    office.does("bob", "pooled", "CLAIM", 2).await;
    office.change_people(json!([{"id": "bob", "roles": []}, {"id": "sam", "roles": ["finance"]}])).await;
    let approve = json!({"action": "APPROVE", "taskId": 1});
    assert_eq!(office.act("bob", "seated", approve).await.problem().1, "INELIGIBLE_USER");

    let recheck = office.first_record("pooled", "RECHECK").await;
    assert_eq!(recheck["actor"]["id"], "huiqian:directory");
    assert_eq!(
        [each(&recheck["joinedPool"], "/id"), each(&recheck["leftPool"], "/id")],
        [json!(["sam"]), json!(["bob"])]
    );
    assert_eq!(each(&office.view("ivy", "pooled").await["waitingOn"], "/person/id"), json!(["cai", "sam"]));
    for action in ["CLAIM", "APPROVE"] {
        let refused = office.act("bob", "pooled", json!({"action": action, "taskId": 2})).await;
        assert!(matches!(refused.status, 403 | 404), "{refused:?}");
    }
    assert!(!office.view("admin", "pooled").await.to_string().contains("RECHECK"));
    assert_eq!(
        office.act("admin", "pooled", json!({"action": "RECHECK"})).await.problem(),
        (403, "NOT_ALLOWED", "action")
    );
    office.does("sam", "pooled", "CLAIM", 2).await;
    assert_eq!(office.does("sam", "pooled", "APPROVE", 2).await["instanceStatus"], "APPROVED");

    let listed = async || {
        let page = office.person("admin").read("/admin/attention?kind=abandoned").await;
        (each(&page["items"], "/id") == json!(["seated"])).then_some(page)
    };
    let page = wait::until("Bob's own task needs attention", listed).await;
    let bob = json!({"id": "bob", "name": "Bob of Acme"});
    let text = "`bob` no longer has the role `finance` that the task was for";
    let stuck =
        json!({"taskId": 1, "holder": bob, "cause": "LOST_ROLE", "person": bob, "role": "finance", "text": text});
    assert_eq!(page["items"][0]["stuck"], stuck);
    assert_eq!(office.view("ivy", "seated").await["stuck"], json!([stuck]));
}

#[tokio::test]
async fn history_tells_a_notice_from_a_persons_own_withdrawal() {
    let office = Office::open().await;
    for id in ["own", "noticed"] {
        office.claim(id).await;
    }
    office.act("ivy", "own", json!({"action": "WITHDRAW"})).await.ok();
    office.deployment.send_notice(&notice_by("ivy", "noticed")).await;
    assert_eq!(office.first_record("own", "WITHDRAW").await["notice"], false);
    assert_eq!(office.first_record("noticed", "WITHDRAW").await["notice"], true);
}

#[tokio::test]
async fn history_says_whose_approval_an_edit_voided() {
    let office = Office::open().await;
    let steps = "[{approve: {id: first, by: [ann]}}, {approve: {id: second, by: [max], editable: [amount]}}]";
    office.publish(&format!("{{flow: two, form: {{amount: {{type: decimal}}}}, steps: {steps}}}")).await;
    office.submit("two", "raised", json!({"amount": 100})).await;
    office.does("ann", "raised", "APPROVE", 1).await;
    office.act("max", "raised", json!({"action": "APPROVE", "taskId": 2, "form": {"amount": 9000}})).await.ok();
    let ann = json!({"taskId": 1, "step": "first", "person": {"id": "ann", "name": "Ann of Acme"}});
    assert_eq!(each(&json!(office.history("raised").await), "/voided"), json!([[], [], [ann]]));
}

#[tokio::test]
async fn a_stand_in_joins_a_pool_and_a_rule_that_cannot_apply_says_why() {
    let office = Office::open().await;
    office.claim("earlier").await;
    office.set_away("ann", "ann", json!({"to": "sam"})).await.ok();
    assert_eq!(each(&office.view("ivy", "earlier").await["leftWaiting"], "/cause"), json!(["CAME_EARLIER"]));

    office.set_away("ann", "ann", json!({"to": "ivy"})).await.ok();
    office.set_away("bob", "bob", json!({"to": "sam"})).await.ok();
    office.does("ann", "earlier", "APPROVE", 1).await;
    let waiting = office.view("ivy", "earlier").await["waitingOn"].take();
    assert_eq!(each(&waiting, "/person/id"), json!(["sam", "cai"]));
    assert_eq!(waiting[0]["why"]["text"], "standing in for Bob of Acme");

    office.claim("later").await;
    let left = office.view("ivy", "later").await["leftWaiting"].take();
    assert_eq!((&left[0]["away"]["id"], &left[0]["cause"]), (&json!("ann"), &json!("SEPARATION_OF_DUTIES")));
    assert_eq!(each(&office.person("ann").read("/people/ann/away/tasks").await["items"], "/leftWaiting"), left);
    assert_eq!(office.person("bob").read("/people/bob/away/tasks").await["items"], json!([]));
}

#[tokio::test]
async fn no_cause_tells_whom_a_hidden_field_excludes() {
    let office = Office::open().await;
    let step = "{id: panel, by: [ann, cai], exclude: [{field: accused}, {manager: 1, of: accused}], hidden: [accused]}";
    office.publish(&format!("{{flow: case, form: {{accused: {{type: user}}}}, steps: [{{approve: {step}}}]}}")).await;
    office.submit("case", "case", json!({"accused": "sam"})).await;
    for (stand_in, cause) in [("sam", "INELIGIBLE"), ("hal", "CAME_EARLIER")] {
        office.set_away("ann", "ann", json!({"to": stand_in})).await.ok();
        assert_eq!(each(&office.view("admin", "case").await["leftWaiting"], "/cause"), json!([cause]));
        assert_eq!(each(&office.view("ann", "case").await["leftWaiting"], "/cause"), json!(["WITHHELD"]));
        let mine = office.person("ann").read("/people/ann/away/tasks").await;
        assert_eq!(each(&mine["items"], "/leftWaiting/cause"), json!(["WITHHELD"]));
    }
    office.change_people(json!([{"id": "sam", "manager": "cai"}])).await;
    assert_eq!(each(&office.view("admin", "case").await["stuck"], "/cause"), json!(["EXCLUDED"]));
    assert_eq!(office.view("ann", "case").await["stuck"], json!([]));
}

#[tokio::test]
async fn a_refusal_has_arguments_but_does_not_say_whom_a_hidden_field_excludes() {
    let office = Office::open().await;
    for (hidden, arguments) in
        [("[]", json!({"cause": "excluded", "person": "hal"})), ("[accused]", json!({"cause": "withheld"}))]
    {
        let step = format!("{{id: a, by: [ann], exclude: [{{field: accused}}], hidden: {hidden}}}");
        office.publish(&format!("{{flow: case, form: {{accused: {{type: user}}}}, steps: [approve: {step}]}}")).await;
        let id = format!("case-{}", hidden.len());
        office.submit("case", &id, json!({"accused": "hal"})).await;
        let refused =
            office.act("ann", &id, json!({"action": "ADD_SIGN", "taskId": 1, "users": ["bob", "hal"]})).await.json;
        assert_eq!(refused["arguments"], arguments);
        assert_eq!(refused.to_string().contains("hal"), hidden == "[]");
    }
}
