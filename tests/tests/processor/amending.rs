//! Revocations and amendments, which change two instances at once.

use huiqian_domain::{
    command::{Action, Command},
    directory::Directory,
    event::{EventType, Status},
    ids::TenantId,
    instance::Mark,
    refusal::Code,
};
use huiqian_messaging::{Members, Topic, partition_of};
use huiqian_tests::{
    amending::{self, ORDER, amend, approve, order, revoke},
    deployment::Deployment,
    tools, wait,
};

use crate::office::{Office, act, code};

async fn deployment() -> Deployment {
    let deployment = Deployment::new().await;
    deployment
        .import(&TenantId::DEFAULT, &Directory::parse("users: [{id: ivy}, {id: ann}]").expect("it is valid"))
        .await;
    deployment.publish(&TenantId::DEFAULT, ORDER).await;
    deployment
}

async fn office_with_an_approved_order() -> Office {
    let mut office = Office::on(deployment().await).await;
    office.accept(&order("order", "PO-1")).await;
    office.accept(&approve("order")).await;
    office
}

#[tokio::test]
async fn two_amendments_that_race_on_two_processors_give_one_winner() {
    const ORIGINALS: usize = 200;
    let deployment = deployment().await;
    let processors = [deployment.serve("processor").await, deployment.serve("processor").await];
    let both = async || {
        (deployment.bus.members("processor", Topic::Commands).await.ok()? == Members::Exactly(2)).then_some(())
    };
    wait::until("both are in the group", both).await;
    amending::prepare(&deployment, ORIGINALS).await;
    for first in (0..ORIGINALS).step_by(10) {
        amending::race(&deployment, first..first + 10).await;
    }
    amending::expect_one_winner_each(&deployment, ORIGINALS).await;
    for processor in &processors {
        println!("{} batches lost a race", processor.metric("huiqian_collisions_total").await);
    }
}

#[tokio::test]
async fn a_whole_chain_can_be_decided_in_one_batch() {
    let mut office = Office::on(deployment().await).await;
    let ids: Vec<_> = (0..).map(|n| format!("n{n}")).filter(|id| partition_of(id.as_bytes(), 6) == 0).take(5).collect();
    let [first, second, third, last, late] = &ids[..] else { panic!("five were taken") };
    let comment = Command { comment: Some("Between two changes".into()), ..act(first, Action::Comment, "ivy") };
    let accepted = [
        order(first, "PO-1"),
        approve(first),
        amend(second, first, 2),
        comment,
        approve(second),
        amend(third, second, 3),
        approve(third),
        revoke(last, third),
        approve(last),
    ];
    let refused = [amend(late, first, 4), order(late, "PO-1")];
    let answers = office.ask_together(&[&accepted[..], &refused].concat()).await;
    let codes: Vec<_> = answers.iter().filter_map(code).collect();
    assert_eq!(codes, [Code::WrongInstanceStatus, Code::DuplicateBusinessKey]);
    assert_eq!(office.instance(third).await.mark(), Some(Mark::Revoked));

    let events = office.deployment.events().through(|event| event.kind == EventType::Revoked).await;
    let approvals: Vec<_> = events.iter().filter(|event| event.to_status == Some(Status::Approved)).collect();
    let told: Vec<_> =
        approvals.iter().map(|it| (it.kind, it.link.as_ref().map(|link| link.generation), it.form.is_some())).collect();
    let amended = |generation| (EventType::AmendmentStatusChanged, Some(generation), true);
    let revoked = (EventType::RevocationStatusChanged, Some(3), false);
    assert_eq!(told, [(EventType::InstanceStatusChanged, None, true), amended(1), amended(2), revoked]);
    assert!(approvals.iter().filter_map(|event| event.link.as_ref()).all(|link| *link.first_id == **first));

    tools::output(office.deployment.huiqian().arg("verify")).await;
    let mut feed = office.deployment.events();
    feed.take(events.len()).await;
    tools::output(office.deployment.huiqian().args(["republish", "--all"])).await;
    let again = feed.take(events.len()).await;
    assert!(events.iter().all(|event| again.contains(event)));
}

#[tokio::test]
async fn purge_waits_for_an_amendment_and_leaves_the_key_taken() {
    let mut office = office_with_an_approved_order().await;
    let purge = async |office: &Office| {
        office.deployment.execute("update instance_status set ended_at = ended_at - interval '9 years'").await;
        tools::output(office.deployment.huiqian().args(["purge", "--older-than", "7y", "--yes"])).await;
        office.deployment.count("select count(state) from instance_state").await
    };
    office.accept(&amend("less", "order", 1)).await;
    assert_eq!(purge(&office).await, 2);
    office.deployment.send(&[approve("less")]).await;
    office.deployment.events().find(|event| event.kind == EventType::Superseded).await;
    assert_eq!(purge(&office).await, 0);
    office.results.find(|answer| answer.action == Action::Approve).await;
    assert_eq!(code(&office.ask(&revoke("late", "less")).await), Some(Code::InstanceNotFound));
    assert_eq!(code(&office.ask(&order("twin", "PO-1")).await), Some(Code::DuplicateBusinessKey));
}

#[tokio::test]
async fn an_amendment_whose_original_is_damaged_can_end_but_not_be_approved() {
    let mut office = office_with_an_approved_order().await;
    office.accept(&amend("less", "order", 1)).await;
    let damage =
        "update instance_state set state = substring(state for 9) where instance = (select min(number) from instance)";
    office.deployment.execute(damage).await;
    assert_eq!(code(&office.ask(&approve("less")).await), Some(Code::InternalError));
    office.accept(&act("less", Action::Withdraw, "ivy")).await;
}
