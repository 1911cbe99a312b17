//! Deadlines of seconds, with the processor. Bob never answers, and Carol is his manager.

use huiqian_devstack::{Daemon, Log};
use huiqian_domain::{
    command::{Action, Command},
    directory::Directory,
    event::{Event, EventType, Status},
    ids::{TaskId, TenantId, UserId},
};
use huiqian_tests::{
    deployment::{Deployment, Service},
    wait,
};
use nix::sys::signal::Signal;

use crate::has_timers;

const PEOPLE: &str = "users: [{id: alice}, {id: bob, manager: carol}, {id: carol}]";

const NEGLECTED: &str = "
  - approve: {id: first, by: [bob], remind: 2s, due: 3s, on_timeout: escalate}
  - approve: {id: second, by: [bob], due: 2s, on_timeout: approve}
  - approve: {id: third, by: [bob], due: 1s, on_timeout: reject}";

async fn office(steps: &str) -> (Deployment, Service) {
    let mut deployment = Deployment::new().await;
    deployment.env.push(("HUIQIAN_TIMER_RESEND_SECONDS", "3".into()));
    deployment.import(&TenantId::DEFAULT, &Directory::parse(PEOPLE).expect("the directory is valid")).await;
    deployment.publish(&TenantId::DEFAULT, &format!("flow: leave\nsteps:{steps}")).await;
    let processor = deployment.serve("processor").await;
    (deployment, processor)
}

fn submit(instance: &str) -> Command {
    Command {
        flow: Some("leave".into()),
        ..Command::new("submit".into(), instance.into(), Action::Submit, "alice".into())
    }
}

fn approve(instance: &str, actor: &str) -> Command {
    Command {
        task_id: Some(TaskId(1)),
        ..Command::new("approve".into(), instance.into(), Action::Approve, actor.into())
    }
}

fn is_final(event: &Event) -> bool {
    event.kind == EventType::InstanceStatusChanged && event.to_status != Some(Status::Running)
}

async fn neglected_request(crashes: bool) {
    let (deployment, _processor) = office(NEGLECTED).await;
    let (mut reminder, mut events) = (deployment.serve("reminder").await, deployment.events());
    deployment.send(&[submit("leave-1")]).await;
    let mut story = Vec::new();
    for action in [Action::Submit, Action::Remind, Action::Escalate, Action::AutoApprove] {
        story.extend(events.through(|event| event.action == action && event.task_id.is_some()).await);
        if crashes {
            reminder.daemon.kill().await.expect("it is killed");
            reminder = deployment.serve("reminder").await;
        }
        if action == Action::Escalate {
            assert_eq!(story[story.len() - 1].assignee, Some("carol".into()));
            deployment.send(&[approve("leave-1", "carol")]).await;
        }
    }
    story.extend(events.through(is_final).await);
    assert_eq!(story[story.len() - 1].to_status, Some(Status::Rejected));

    // Reminders repeat, and Carol has nobody above her, for as long as this test takes to answer for her.
    let fired = story.iter().filter(|event| event.actor == UserId::TIMER && event.task_id.is_some());
    let acted = fired.filter(|event| event.action != Action::Remind && event.kind != EventType::TimerLapsed);
    let acted: Vec<_> =
        acted.filter(|event| event.from_status == Some(Status::Assigned)).map(|event| event.action).collect();
    assert_eq!(acted, [Action::Escalate, Action::AutoApprove, Action::AutoReject]);
    has_timers(&deployment, 0).await;
    assert_eq!(reminder.metric("huiqian_alarms_total").await, 0.0);
}

#[tokio::test]
async fn neglected_task_is_reminded_escalated_and_decided() {
    neglected_request(false).await;
}

#[tokio::test]
async fn killing_the_service_at_each_turn_changes_nothing() {
    neglected_request(true).await;
}

#[tokio::test]
async fn task_decided_in_time_fires_nothing() {
    let (deployment, _processor) =
        office("\n  - approve: {id: only, by: [bob], remind: 4s, due: 5s, on_timeout: reject}").await;
    let _reminder = deployment.serve("reminder").await;
    deployment.send(&[submit("prompt"), approve("prompt", "bob")]).await;
    deployment.events().find(is_final).await;
    // By the time that this one has run out, so would the first have.
    deployment.send(&[submit("witness")]).await;
    let results = deployment.results().through(|answer| answer.action == Action::AutoReject).await;
    let prompt = results.iter().filter(|answer| answer.instance_id.as_str() == "prompt");
    assert_eq!(Vec::from_iter(prompt.map(|answer| answer.action)), [Action::Submit, Action::Approve]);
    has_timers(&deployment, 0).await;
}

#[tokio::test]
async fn timer_sent_early_by_a_fast_clock_is_refused_and_sent_again() {
    let (deployment, _processor) = office("\n  - approve: {id: only, by: [bob], due: 1h, on_timeout: reject}").await;
    let (_reminder, mut results) = (deployment.serve("reminder").await, deployment.results());
    deployment.send(&[submit("leave-1")]).await;
    has_timers(&deployment, 1).await;
    deployment.execute("update timer set send_at = now()").await;
    let answers = results.take(3).await;
    assert!(answers[1..].iter().all(|answer| answer.code.as_deref() == Some("EARLY_TIMER") && !answer.duplicate));

    deployment.send(&[approve("leave-1", "bob")]).await;
    has_timers(&deployment, 0).await;
}

#[tokio::test]
async fn timer_whose_ending_event_was_lost_is_dropped_when_the_processor_disowns_it() {
    let (deployment, _processor) = office("\n  - approve: {id: only, by: [bob], due: 1h, on_timeout: reject}").await;
    let _reminder = deployment.serve("reminder").await;
    deployment.send(&[submit("leave-1")]).await;
    has_timers(&deployment, 1).await;
    deployment.execute("create table kept as select * from timer").await;
    deployment.send(&[approve("leave-1", "bob")]).await;
    has_timers(&deployment, 0).await;

    deployment.execute("update kept set send_at = now(); insert into timer select * from kept").await;
    deployment.results().find(|answer| answer.code.as_deref() == Some("STALE_TIMER")).await;
    has_timers(&deployment, 0).await;
}

#[tokio::test]
async fn dev_fires_a_timer_whose_event_went_with_an_earlier_broker() {
    let (deployment, mut processor) =
        office("\n  - approve: {id: only, by: [bob], due: 1s, on_timeout: approve}").await;
    deployment.send(&[submit("leave-1")]).await;
    wait::until("the events have left the database", async || {
        let (stored, unsent) = ("select count(*) from open_task", "select count(*) from outbox");
        (deployment.count(stored).await == 1 && deployment.count(unsent).await == 0).then_some(())
    })
    .await;
    processor.daemon.stop().await.unwrap();

    let dir = tempfile::TempDir::new().unwrap();
    let (_, url) = deployment.env.iter().find(|(name, _)| *name == "HUIQIAN_DATABASE_URL").unwrap();
    let mut dev = deployment.huiqian();
    dev.current_dir(&dir).args(["dev", "--port", "0", "--database-url", url]);
    let log = Log::take(dir.path().join("dev.log")).await.unwrap();
    let _dev = Daemon::start(dev, log, Signal::SIGINT, || dir.path().join(".huiqian/dev.json").exists()).await.unwrap();
    let approved = async || {
        (deployment.count("select count(*) from instance_status where status = 'APPROVED'").await == 1).then_some(())
    };
    wait::until("the timer has approved it", approved).await;
}

#[tokio::test]
async fn an_expired_request_takes_no_yes_while_its_timer_is_late_and_is_rejected_when_it_comes() {
    let (deployment, _processor) = office(" [approve: {id: only, by: [bob]}]\nexpires: 2s").await;
    let (mut events, mut results) = (deployment.events(), deployment.results());
    deployment.send(&[submit("late"), submit("prompt"), approve("prompt", "bob")]).await;
    let expiry = events.find(|event| event.kind == EventType::ExpiryChanged && *event.instance_id == *"late").await;
    let due_at = expiry.due_at.unwrap().timestamp();
    wait::until("it is past", async || (jiff::Timestamp::now() > due_at).then_some(())).await;
    deployment.send(&[approve("late", "bob")]).await;
    let answer = results.find(|answer| answer.action == Action::Approve && *answer.instance_id == *"late").await;
    assert_eq!(answer.code.as_deref(), Some("WRONG_INSTANCE_STATUS"));

    let _reminder = deployment.serve("reminder").await;
    let last = events.find(|event| is_final(event) && *event.instance_id == *"late").await;
    assert_eq!((last.to_status, last.action, last.actor), (Some(Status::Rejected), Action::Expire, UserId::TIMER));
    let has_none = async || (deployment.count("select count(*) from timer").await == 0).then_some(());
    wait::until("both timers have ended", has_none).await;
}

#[tokio::test]
async fn a_timeout_that_a_migration_removes_is_dropped() {
    let (deployment, _processor) = office(" [approve: {id: only, by: [bob], due: 1h, on_timeout: approve}]").await;
    let admin = Directory::parse("users: [{id: zed, permissions: ['approval:admin']}]").expect("it is valid");
    deployment.import(&TenantId::DEFAULT, &admin).await;
    let _reminder = deployment.serve("reminder").await;
    deployment.send(&[submit("leave-1")]).await;
    has_timers(&deployment, 1).await;

    let version =
        deployment.publish(&TenantId::DEFAULT, "{flow: leave, steps: [approve: {id: only, by: [bob]}]}").await;
    let migrate = Command::new("migrate".into(), "leave-1".into(), Action::Migrate, "zed".into());
    deployment
        .send(&[Command { flow_version: Some(version), comment: Some("Bob must answer.".into()), ..migrate }])
        .await;

    has_timers(&deployment, 0).await;
}
