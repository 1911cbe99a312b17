use huiqian_domain::{
    command::{Command, FormWithdrawn},
    event::{EventType, Status},
    ids::Version,
    status::InstanceStatus,
};
use huiqian_messaging::{Outgoing, Topic};
use huiqian_tests::wait;

use crate::office::{Office, approve, becomes, notice, submit};

#[tokio::test]
async fn a_notice_withdraws_once_even_under_the_id_of_a_command() {
    let mut office = Office::open().await;
    let keyed = |id| Command { business_key: Some("form-1".into()), ..submit(id) };
    office.accept(&keyed("trip")).await;
    let notice =
        FormWithdrawn { notice_id: submit("trip").command_id, reason: Some("\0".repeat(900_000)), ..notice("trip") };

    office.deployment.send_notice(&notice).await;
    office.deployment.send_notice(&notice).await;

    let handled = "select coalesce(sum(next_offset), 0)::bigint from progress where topic like '%form.withdrawals'";
    wait::until("both are handled", async || (office.deployment.count(handled).await == 2).then_some(())).await;
    let instance = office.instance("trip").await;
    assert_eq!((instance.status, instance.version), (InstanceStatus::Withdrawn, Version(2)));
    office.deployment.events().find(becomes(Status::Withdrawn)).await;
    office.accept(&keyed("second-try")).await;
}

#[tokio::test]
async fn a_notice_that_overtakes_its_submit_withdraws_it_with_no_task() {
    let mut office = Office::open().await;
    office.deployment.send_notice(&notice("trip")).await;
    let kept = "select count(early_notice) from instance_state";
    wait::until("the notice is kept", async || (office.deployment.count(kept).await == 1).then_some(())).await;

    assert_eq!(office.ask(&submit("trip")).await.instance_status, Some(Status::Withdrawn));

    let events = office.deployment.events().through(becomes(Status::Withdrawn)).await;
    assert!(events.iter().all(|event| event.task_id.is_none()), "{events:?}");
}

#[tokio::test]
async fn a_notice_after_approval_is_a_conflict() {
    let mut office = Office::open().await;
    for command in [submit("trip"), approve("trip", "bob", 1), approve("trip", "carol", 2)] {
        office.accept(&command).await;
    }
    office.deployment.send_notice(&notice("trip")).await;

    office.deployment.events().find(|event| event.kind == EventType::FormConflict).await;
    assert_eq!(office.instance("trip").await.status, InstanceStatus::Approved);
}

#[tokio::test]
async fn notices_racing_their_submits_through_two_processors_leave_nothing_running() {
    const INSTANCES: usize = 1_000;
    let office = Office::open().await;
    let deployment = &office.deployment;
    let _second = deployment.serve("processor").await;

    let race = async |n: usize| {
        let id = format!("trip-{n}");
        let (command, notice) = ([submit(&id)], notice(&id));
        // Under another key the notice is on another partition, so that it is a rival lane or process that has it.
        let value = deployment.notices.encode(&notice);
        let key = n.to_string();
        let send_notice = deployment.send_raw([Outgoing::new(Topic::Withdrawals, &key, &value)]);
        match n % 3 {
            0 => (send_notice.await, deployment.send(&command).await),
            1 => tokio::join!(send_notice, deployment.send(&command)),
            _ => (deployment.send(&command).await, send_notice.await),
        };
    };
    for first in (0..INSTANCES).step_by(20) {
        futures::future::join_all((first..first + 20).map(&race)).await;
    }

    let withdrawn = "select count(*) from instance_status where status = 'WITHDRAWN'";
    wait::until("all are withdrawn", async || (deployment.count(withdrawn).await == INSTANCES as i64).then_some(()))
        .await;
    assert_eq!(deployment.count("select count(*) from open_task").await, 0);
}
