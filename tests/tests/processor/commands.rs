use huiqian_domain::{
    catalog::Catalog,
    command::{Action, Command},
    directory::{Directory, User},
    event::{Answer, Status},
    flow::Flow,
    history,
    ids::{FlowVersion, TenantId, Version},
    refusal::Code,
    status::InstanceStatus,
};
use huiqian_messaging::{Outgoing, Topic};
use huiqian_tests::feed::RawFeed;

use crate::office::{LEAVE, Office, act, approve, becomes, code, furnish, submit};

#[tokio::test]
async fn stored_history_replays_to_the_stored_state_and_the_published_events() {
    let mut office = Office::open().await;
    let exact = r#"{"days":1234567890123456.000000001}"#;
    office.accept(&Command { form: Some(exact.into()), ..submit("trip") }).await;
    office.accept(&approve("trip", "bob", 1)).await;
    assert_eq!(office.ask(&approve("trip", "carol", 2)).await.instance_status, Some(Status::Approved));

    let published = office.deployment.events().through(becomes(Status::Approved)).await;
    assert!(published.iter().map(|event| event.sequence).eq(1..=published.len() as i64));
    assert_eq!(published.last().unwrap().form.as_deref(), Some(exact));

    let mut db = office.deployment.pool.acquire().await.unwrap();
    let entries =
        huiqian_store::history::Stretch::read(&mut db, &TenantId::DEFAULT, &"trip".into(), Version(0), Version::MAX)
            .await;
    let entries = entries.unwrap().entries(&"trip".into()).unwrap();
    let mut catalog = Catalog::default();
    catalog.put_flow(FlowVersion(1), Flow::parse(LEAVE).unwrap().flow.into());
    let replay = history::replay(&catalog, &entries).unwrap();
    assert_eq!(replay.events, published);
    assert_eq!(replay.instance, office.instance("trip").await);
}

#[tokio::test]
async fn a_repeat_gets_the_first_answer_even_if_it_would_now_be_accepted() {
    let mut office = Office::open().await;
    let too_early = office.ask(&approve("trip", "bob", 1)).await;
    assert_eq!(code(&too_early), Some(Code::InstanceNotFound));
    let submitted = office.ask(&submit("trip")).await;
    assert_eq!((code(&submitted), submitted.duplicate), (None, false));

    assert_eq!(office.ask(&submit("trip")).await, Answer { duplicate: true, ..submitted });
    assert_eq!(office.ask(&approve("trip", "bob", 1)).await, Answer { duplicate: true, ..too_early });
    assert_eq!(office.instance("trip").await.version, Version(1));
}

#[tokio::test]
async fn a_command_id_cannot_be_used_for_another_command() {
    let mut office = Office::open().await;
    let approval = approve("trip", "bob", 1);
    let rejection = Command { action: Action::Reject, ..approval.clone() };

    let answers = office.ask_together(&[submit("trip"), approval.clone(), rejection.clone(), approval.clone()]).await;
    let seen: Vec<_> = answers.iter().map(|answer| (code(answer), answer.duplicate)).collect();
    assert_eq!(seen, [(None, false), (None, false), (Some(Code::CommandIdReused), false), (None, true)]);

    assert_eq!(code(&office.ask(&rejection).await), Some(Code::CommandIdReused));
    assert_eq!(office.instance("trip").await.version, Version(2));
    office.accept(&Command { command_id: approval.command_id, ..submit("another") }).await;
}

#[tokio::test]
async fn tenants_share_no_ids_people_or_keys() {
    let mut office = Office::open().await;
    let acme = TenantId::from("acme");
    furnish(&office.deployment, &acme).await;
    let of = |tenant: &str, command| Command { tenant: tenant.into(), ..command };
    let keyed = Command { business_key: Some("form-1".into()), ..submit("trip") };

    let withdrawal = act("trip", Action::Withdraw, "alice");
    let commands = [keyed.clone(), of("acme", keyed.clone()), of("nobody", keyed), of("acme", withdrawal)];
    let answers = office.ask_together(&commands).await;

    let seen: Vec<_> = answers.iter().map(|answer| (answer.tenant.as_str(), code(answer), answer.duplicate)).collect();
    let unknown = Some(Code::UnknownActor);
    assert_eq!(
        seen,
        [("default", None, false), ("acme", None, false), ("nobody", unknown, false), ("acme", None, false)]
    );
    assert_eq!(office.instance("trip").await.status, InstanceStatus::Running);
    assert_eq!(office.deployment.instance(&acme, "trip").await.unwrap().status, InstanceStatus::Withdrawn);
}

#[tokio::test]
async fn a_business_key_is_held_until_its_instance_ends_unapproved() {
    let mut office = Office::open().await;
    let keyed = |id: &str| Command { business_key: Some("form-1".into()), ..submit(id) };
    let rivals: Vec<_> = (0..40).map(|n| keyed(&format!("rival-{n}"))).collect();

    let answers = office.ask_together(&rivals).await;
    let (won, lost): (Vec<_>, Vec<_>) = answers.iter().partition(|answer| code(answer).is_none());
    assert_eq!(won.len(), 1);
    assert!(lost.iter().all(|answer| code(answer) == Some(Code::DuplicateBusinessKey)));

    office.accept(&act(&won[0].instance_id, Action::Withdraw, "alice")).await;
    for command in [keyed("again"), approve("again", "bob", 1), approve("again", "carol", 2)] {
        office.accept(&command).await;
    }
    assert_eq!(code(&office.ask(&keyed("paid-twice")).await), Some(Code::DuplicateBusinessKey));
}

#[tokio::test]
async fn the_next_command_sees_a_new_flow_and_a_changed_directory() {
    let mut office = Office::open().await;
    office.accept(&submit("old")).await;

    let to_dave = LEAVE.replace("carol", "dave");
    assert_eq!(office.deployment.publish(&TenantId::DEFAULT, &to_dave).await, FlowVersion(2));
    assert_eq!(office.deployment.publish(&TenantId::DEFAULT, &to_dave).await, FlowVersion(2));
    for command in [submit("new"), approve("new", "bob", 1), approve("new", "dave", 2), approve("old", "bob", 1)] {
        office.accept(&command).await;
    }
    assert_eq!(office.instance("old").await.tasks[1].assignee.as_deref(), Some("carol"));

    let mut leaver = Directory::default();
    leaver.put_user(User { active: false, ..User::new("carol".into()) });
    office.deployment.import(&TenantId::DEFAULT, &leaver).await;
    assert_eq!(code(&office.ask(&approve("old", "carol", 2)).await), Some(Code::UnknownActor));
}

#[tokio::test]
async fn a_trace_is_carried_from_the_command_to_its_events_and_result() {
    let office = Office::open().await;
    let trace = "00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-01";
    let value = office.deployment.commands.encode(&submit("trip"));
    office.deployment.send_raw([Outgoing::new(Topic::Commands, "trip", &value).traced(Some(trace))]).await;

    for topic in [Topic::Events, Topic::Results] {
        let message = RawFeed::new(&office.deployment.bus, topic).next().await;
        assert_eq!(message.headers["traceparent"], trace);
        assert_eq!(message.key.as_deref(), Some(b"trip".as_slice()));
    }
}
