use std::collections::{HashMap, HashSet};

use huiqian_domain::{
    command::{Action, Command},
    directory::User,
    event::{Event, EventLink, EventType, Status},
    ids::{TenantId, UserId},
    time,
};
use huiqian_messaging::{Outgoing, Topic};
use huiqian_tests::{
    notifications::{SECRET, announce, assigned, serve, webhook},
    receiver::Receiver,
    root, tools,
};
use serde_json::json;

use crate::{directory, nothing_waits, office, person};

#[tokio::test]
async fn pythons_library_verifies_a_webhook_which_has_no_form_data() {
    let (office, mut bridge) = (office().await, Receiver::start().await);
    let _notifier = serve(&office, &webhook("bridge", &bridge), &["--time-zone", "Asia/Shanghai"]).await;
    let event = assigned("2027/七 #1", "mei");
    let event = Event {
        due_at: Some(event.at),
        form: Some(r#"{"salary": 9000}"#.into()),
        comment: Some("The salary is 9000".into()),
        ..event
    };
    announce(&office, &[event]).await;

    let request = bridge.next().await;
    let data = json!({
        "reason": "assigned", "tenant": "default", "instanceId": "2027/七 #1", "sequence": 1,
        "at": "2027-01-04T09:00:00Z", "flow": "expense", "number": null, "title": "Taxi", "expired": false,
        "kind": null, "originalId": null,
        "initiator": {"id": "alice", "name": "Alice", "email": "alice@example.com"},
        "recipients": [{"id": "mei", "name": "李梅", "email": "mei@example.com"}],
        "step": "manager", "stepName": "manager", "taskId": 1, "taskType": "APPROVAL", "formRevision": 1,
        "dueAt": "2027-01-04T09:00:00Z", "due": "2027-01-04 17:00 UTC+08:00", "summary": [],
        "link": "https://approvals.example.com/huiqian/instances/2027%2F%E4%B8%83%20%231",
        "locale": "zh", "subject": "待您审批：Taxi",
        "body": "收件人：李梅\n发起人：Alice\n节点：manager（任务 1）\n截止时间：2027-01-04 17:00 UTC+08:00",
    });
    assert_eq!(request.json(), json!({"type": "approval.assigned", "timestamp": "2027-01-04T09:00:00Z", "data": data}));

    let headers: HashMap<_, _> =
        request.headers.keys().map(|name| (name.as_str(), request.header(name.as_str()))).collect();
    let verify = async |body: &str| {
        let script = root().join("tests/interop/verify_webhook.py");
        tools::output(tools::python().arg(script).args([SECRET, &json!(headers).to_string(), body])).await
    };
    let body = str::from_utf8(&request.body).unwrap();
    assert_eq!(verify(body).await, "accepted\n");
    assert_eq!(verify(&body.replace("Taxi", "Yacht")).await, "refused\n");
}

#[tokio::test]
async fn repeats_gaps_and_unreadable_events_cause_no_second_message_and_stall_nothing() {
    let (office, mut bridge) = (office().await, Receiver::start().await);
    let notifier = serve(&office, &webhook("bridge", &bridge), &[]).await;
    let first = assigned("claim", "bob");
    announce(&office, &[first.clone(), first.clone()]).await;
    assert_eq!(bridge.next().await.json()["data"]["sequence"], 1);

    office.send_raw([Outgoing::new(Topic::Events, "claim", b"not Avro")]).await;
    let unstorable = office.bus.encoder::<Event>().await.unwrap().encode(&assigned("nul\0", "bob"));
    office.send_raw([Outgoing::new(Topic::Events, "claim", &unstorable)]).await;
    let third = Event { sequence: 3, event_id: "default/claim/1/3".into(), ..first.clone() };
    announce(&office, &[first, third]).await;

    assert_eq!(bridge.next().await.json()["data"]["sequence"], 3);
    nothing_waits(&office).await;
    assert_eq!(bridge.so_far().len(), 0);
    assert_eq!(notifier.metric(r#"huiqian_alarms_total{kind="unreadable_event"}"#).await, 2.0);
    assert_eq!(notifier.metric(r#"huiqian_alarms_total{kind="event_gap"}"#).await, 1.0);
}

#[tokio::test]
async fn two_replicas_send_each_message_once() {
    let (office, mut bridge) = (office().await, Receiver::start().await);
    let endpoints = webhook("bridge", &bridge);
    let _notifiers = tokio::join!(serve(&office, &endpoints, &[]), serve(&office, &endpoints, &[]));
    let events: Vec<_> = (0..1500).map(|claim| assigned(&format!("claim-{claim}"), "bob")).collect();
    announce(&office, &events).await;

    let mut ids = HashSet::new();
    for _ in &events {
        assert!(ids.insert(bridge.next().await.header("webhook-id").to_owned()));
    }
    nothing_waits(&office).await;
    assert_eq!(bridge.so_far().len(), 0);
}

#[tokio::test]
async fn an_endpoint_hears_only_of_its_own_tenant_and_what_it_asked_for() {
    let office = office().await;
    let other = TenantId::from("other");
    office.import(&other, &directory([person("bob", "Another Bob")])).await;
    let filters = ["", "tenant = 'other'", "users = ['mei']", "flows = ['leave']", "reasons = ['approved']"];
    let (mut receivers, mut endpoints) = (Vec::new(), String::new());
    for (number, filter) in filters.iter().enumerate() {
        let receiver = Receiver::start().await;
        endpoints += &format!("{}{filter}\n", webhook(&format!("hook-{number}"), &receiver));
        receivers.push(receiver);
    }
    let _notifier = serve(&office, &endpoints, &[]).await;
    let events = [
        assigned("for-mei", "mei"),
        Event { flow: "leave".into(), ..assigned("leave", "bob") },
        Event { tenant: other, ..assigned("foreign", "bob") },
    ];
    announce(&office, &events).await;

    let expected: [&[&str]; 5] = [&["for-mei", "leave"], &["foreign"], &["for-mei"], &["leave"], &[]];
    for (receiver, expected) in receivers.iter_mut().zip(expected) {
        let mut heard = Vec::new();
        for _ in expected {
            heard.push(receiver.next().await.json()["data"]["instanceId"].as_str().unwrap().to_owned());
        }
        heard.sort();
        assert_eq!(heard, expected);
    }
    nothing_waits(&office).await;
    assert!(receivers.iter_mut().all(|receiver| receiver.so_far().is_empty()));
}

#[tokio::test]
async fn a_message_shows_a_summary_only_where_its_flow_opts_in() {
    let (office, mut bridge) = (office().await, Receiver::start().await);
    let endpoints = webhook("bridge", &bridge);
    let _services = tokio::join!(office.serve("processor"), serve(&office, &endpoints, &[]));
    for (opts_in, lines) in [(false, ""), (true, "Payee: 李梅\nnote: one line\n")] {
        let flow = format!(
            "{{flow: pay, form: {{salary: {{type: decimal}}, payee: {{type: user, label: Payee}}, note: {{type: text}}}},
              summary: [payee, note], summary_in_messages: {opts_in}, steps: [approve: {{id: a, by: [bob]}}]}}"
        );
        office.publish(&TenantId::DEFAULT, &flow).await;
        let submit = Command::new("submit".into(), opts_in.to_string().into(), Action::Submit, "alice".into());
        let form = json!({"salary": 9000, "payee": "mei", "note": "one\nline"}).to_string();
        office.send(&[Command { flow: Some("pay".into()), form: Some(form), ..submit }]).await;
        let data = bridge.next().await.json()["data"].take();
        let number = data["number"].as_str().unwrap();
        assert_eq!(data["body"], format!("For: Bob\nSubmitted by: Alice\nNumber: {number}\n{lines}Step: a (task 1)"));
    }
}

#[tokio::test]
async fn a_deadline_is_in_its_readers_zone_and_an_expiry_is_called_one() {
    let (office, mut bridge) = (office().await, Receiver::start().await);
    let kenji = User { time_zone: time::zone("Asia/Tokyo"), ..person("kenji", "Kenji") };
    office.import(&TenantId::DEFAULT, &directory([kenji])).await;
    let _notifier = serve(&office, &webhook("bridge", &bridge), &["--time-zone", "Asia/Shanghai"]).await;

    let task = assigned("claim", "kenji");
    announce(&office, &[Event { due_at: Some(task.at), number: Some(1042), ..task }]).await;
    let body = "For: Kenji\nSubmitted by: Alice\nNumber: expense-1042\nStep: manager (task 1)\nDue: 2027-01-04 18:00 UTC+09:00";
    assert_eq!(bridge.next().await.json()["data"]["body"], body);

    let expiry = Event {
        kind: EventType::InstanceStatusChanged,
        action: Action::Expire,
        actor: UserId::TIMER,
        to_status: Some(Status::Rejected),
        ..assigned("late", "bob")
    };
    announce(&office, &[expiry]).await;
    let told = bridge.next().await.json();
    assert_eq!(told["type"], "approval.rejected");
    assert_eq!(told["data"]["subject"], "Expired without a decision: Taxi");
}

#[tokio::test]
async fn an_approved_revocation_is_not_sent_as_an_approval() {
    let (office, mut bridge) = (office().await, Receiver::start().await);
    let _notifier = serve(&office, &webhook("bridge", &bridge), &[]).await;
    let (original_id, first_id) = ("claim".into(), "claim".into());
    let link = EventLink { kind: "REVOCATION".into(), original_id, first_id, owner: "alice".into(), generation: 1 };
    let approval = Event {
        kind: EventType::RevocationStatusChanged,
        actor: "bob".into(),
        to_status: Some(Status::Approved),
        link: Some(link.into()),
        ..assigned("undo", "bob")
    };
    announce(&office, &[approval]).await;
    let told = bridge.next().await.json();
    assert_eq!([&told["type"], &told["data"]["originalId"]], ["approval.revoked", "claim"]);
    assert_eq!(told["data"]["subject"], "Approved: Revocation of Taxi");
}
