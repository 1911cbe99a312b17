use std::collections::HashSet;

use huiqian_domain::{
    command::{Action, Command, FormWithdrawn},
    event::Status,
    ids::TenantId,
    limits,
    refusal::Code,
};
use huiqian_messaging::{DeadLetter, Outgoing, Topic, partition_of};

use crate::office::{LEAVE, Office, act, approve, code, notice, submit};

#[tokio::test]
async fn unreadable_bytes_become_dead_letters_and_hold_up_nothing() {
    let mut office = Office::open().await;
    let whole = office.deployment.commands.encode(&approve("trip", "bob", 1));
    let unreadable = [
        br#"{"action": "APPROVE"}"#.to_vec(),
        whole[..whole.len() / 2].to_vec(),
        [&whole[..], b"more"].concat(),
        [&[0, 0, 0, 99, 99], &whole[5..]].concat(),
        Vec::new(),
        vec![0xff; 999_000],
    ];

    office.accept(&submit("trip")).await;
    office.deployment.send_raw(unreadable.iter().map(|value| Outgoing::new(Topic::Commands, "trip", value))).await;
    office.accept(&approve("trip", "bob", 1)).await;

    let mut letters = office.deployment.dead_letters();
    for (place, value) in unreadable.iter().enumerate() {
        let letter = letters.next().await;
        assert!(value.starts_with(&letter.value) && letter.value.len() >= value.len().min(limits::COMMAND_BYTES));
        assert_eq!(letter.key.as_deref(), Some(b"trip".as_slice()));
        assert_eq!(letter.headers[DeadLetter::TOPIC], office.deployment.bus.topic(Topic::Commands));
        assert_eq!(letter.headers[DeadLetter::OFFSET], (place + 1).to_string());
        assert!(!letter.headers[DeadLetter::CAUSE].is_empty());
    }
}

#[tokio::test]
async fn garbage_that_names_many_schemas_is_not_waited_on_one_by_one() {
    let mut office = Office::open().await;
    let garbage: Vec<_> = (1_000..1_600_u32).map(|id| [&[0], &id.to_be_bytes()[..]].concat()).collect();
    office.deployment.send_raw(garbage.iter().map(|value| Outgoing::new(Topic::Commands, "trip", value))).await;

    office.accept(&submit("trip")).await;
    let mut letters = office.deployment.dead_letters();
    for value in &garbage {
        assert_eq!(&letters.next().await.value, value);
    }
}

#[tokio::test]
async fn what_postgresql_could_not_store_is_refused_by_name() {
    let mut office = Office::open().await;
    let text = |bytes| Some("x".repeat(bytes));
    let cases = [
        (Command { title: Some("a\0b".into()), ..submit("a") }, Code::InvalidCommand, Some("title")),
        (Command { business_key: Some("a\0b".into()), ..submit("b") }, Code::InvalidCommand, Some("business_key")),
        (Command { business_key: text(10_000), ..submit("c") }, Code::LimitExceeded, Some("business_key")),
        (Command { tenant: "a\0b".into(), ..submit("d") }, Code::InvalidCommand, Some("tenant")),
        (Command { actor: "a\0b".into(), ..submit("e") }, Code::InvalidCommand, Some("actor")),
        (Command { command_id: "".into(), ..submit("f") }, Code::InvalidCommand, Some("command_id")),
        (Command { instance_id: "x".repeat(400_000).into(), ..submit("g") }, Code::LimitExceeded, Some("instance_id")),
        (Command { comment: text(limits::COMMAND_BYTES), ..submit("h") }, Code::LimitExceeded, None),
        (Command { flow: Some("nothing".into()), ..submit("i") }, Code::UnknownFlow, Some("flow")),
        (Command { form: Some("{".into()), ..submit("j") }, Code::InvalidForm, Some("form")),
        (Command { action: Action::Unknown, ..submit("k") }, Code::UnknownAction, None),
    ];
    let mut commands: Vec<_> = cases.iter().map(|(command, ..)| command.clone()).collect();
    commands.extend([submit("good"), approve("good", "bob", 1), approve("good", "carol", 2)]);

    let answers = office.ask_together(&commands).await;

    for ((_, expected, field), answer) in cases.iter().zip(&answers) {
        assert_eq!((code(answer), answer.field.as_deref()), (Some(*expected), *field), "{:?}", answer.message);
    }
    assert_eq!(answers.last().unwrap().instance_status, Some(Status::Approved));
    assert_eq!(office.deployment.count("select count(*) from instance_status").await, 1);
}

#[tokio::test]
async fn a_command_under_another_key_is_refused() {
    let mut office = Office::open().await;
    let (other, none) =
        (office.deployment.commands.encode(&submit("a")), office.deployment.commands.encode(&submit("b")));
    let keyless = Outgoing { key: None, ..Outgoing::new(Topic::Commands, "", &none) };
    office.deployment.send_raw([Outgoing::new(Topic::Commands, "alice", &other), keyless]).await;

    for answer in office.results.take(2).await {
        assert_eq!(code(&answer), Some(Code::WrongKey));
        assert_eq!(office.deployment.instance(&TenantId::DEFAULT, &answer.instance_id).await, None);
    }
}

#[tokio::test]
async fn a_notice_that_names_no_instance_becomes_a_dead_letter() {
    let office = Office::open().await;
    office.deployment.send_notice(&FormWithdrawn { instance_id: "".into(), ..notice("trip") }).await;

    let letter = office.deployment.dead_letters().next().await;
    assert_eq!(letter.headers[DeadLetter::CAUSE], "`instance_id` is empty.");
}

#[tokio::test]
async fn a_data_error_is_narrowed_down_to_its_command() {
    let mut office = Office::open().await;
    office.deployment.execute("alter table instance add check (title <> 'cursed')").await;
    let mut commands: Vec<_> = (0..60).map(|n| submit(&format!("trip-{n}"))).collect();
    commands[31].title = Some("cursed".into());

    let answers = office.ask_together(&commands).await;

    let refused: Vec<_> =
        answers.iter().filter_map(|answer| Some((answer.instance_id.as_str(), code(answer)?))).collect();
    assert_eq!(refused, [("trip-31", Code::InternalError)]);
    assert_eq!(office.processor.metric("huiqian_alarms_total").await, 1.0);
}

#[tokio::test]
async fn a_damaged_instance_or_a_panic_refuses_only_its_own_commands() {
    let mut office = Office::open().await;
    office
        .deployment
        .publish(&TenantId::DEFAULT, &LEAVE.replace("[carol]", "[carol], skip_when: (form.days ?? 0) < 1"))
        .await;
    for id in ["cut", "garbled", "sound"] {
        office.accept(&submit(id)).await;
    }
    office
        .deployment
        .execute(
            "update instance set form = 'not JSON' where id = 'garbled';
             update instance_state set state = substring(state for 5) from instance where instance = number and id = 'cut'",
        )
        .await;

    let answers = office.ask_together(&["cut", "garbled", "sound"].map(|id| approve(id, "bob", 1))).await;

    assert_eq!(
        answers.iter().map(code).collect::<Vec<_>>(),
        [Some(Code::InternalError), Some(Code::InternalError), None]
    );
    assert!(office.processor.log().contains("the engine panicked"));
    office.deployment.send_notice(&notice("cut")).await;
    assert!(office.deployment.dead_letters().next().await.headers[DeadLetter::CAUSE].contains("cannot be read"));
}

#[tokio::test]
async fn a_batch_whose_events_outgrow_one_outbox_row_is_split() {
    let mut office = Office::open().await;
    let flow = "flow: instant\nform: {note: {type: text}}\nsteps:\n".to_owned()
        + &(0..400).map(|n| format!("  - cc: {{id: copy{n}, to: [bob]}}\n")).collect::<String>();
    office.deployment.publish(&TenantId::DEFAULT, &flow).await;
    let noisy = |n| Command {
        flow: Some("instant".into()),
        title: Some("x".repeat(limits::TITLE_BYTES)),
        ..act(&format!("noisy-{n}"), Action::Submit, "alice")
    };
    // One partition's messages are fetched together, and so make one batch.
    let together = (0..).map(noisy).filter(|command| partition_of(command.instance_id.as_bytes(), 6) == 0);

    let answers = office.ask_together(&together.take(20).collect::<Vec<_>>()).await;

    assert_eq!(
        answers.iter().map(|answer| answer.instance_status).collect::<HashSet<_>>(),
        [Some(Status::Approved)].into()
    );
    assert!(office.processor.log().contains("halving a batch"));
}
