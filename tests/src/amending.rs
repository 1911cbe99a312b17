//! Pairs of amendments that race for one original, and what must come of it. It needs the users `ivy` and `ann`.

use std::{
    collections::{BTreeSet, HashMap},
    ops::Range,
};

use huiqian_domain::{
    command::{Action, Command},
    event::{EventType, Outcome},
    ids::{InstanceId, TaskId, TenantId},
    instance::Mark,
    refusal::Code,
};

use crate::{deployment::Deployment, tools, wait};

pub const ORDER: &str = "
flow: order
revoked_by: [{initiator: true}]
amended_by: [{initiator: true}]
form: {amount: {type: decimal}}
steps: [approve: {id: manager, by: [ann]}]
";
const RIVALS: [&str; 2] = ["left", "right"];

fn command(id: &str, action: Action, actor: &str) -> Command {
    Command::new(action.to_string().into(), id.into(), action, actor.into())
}

pub fn order(id: &str, key: &str) -> Command {
    let form = Some(r#"{"amount": 100}"#.into());
    Command { flow: Some("order".into()), business_key: Some(key.into()), form, ..command(id, Action::Submit, "ivy") }
}

pub fn revoke(id: &str, original: &str) -> Command {
    Command { flow: Some("order".into()), original_id: Some(original.into()), ..command(id, Action::Revoke, "ivy") }
}

pub fn amend(id: &str, original: &str, amount: u32) -> Command {
    let form = Some(format!(r#"{{"amount": {amount}}}"#));
    Command { command_id: "AMEND".into(), action: Action::Amend, form, ..revoke(id, original) }
}

pub fn approve(id: &str) -> Command {
    Command { task_id: Some(TaskId(1)), ..command(id, Action::Approve, "ann") }
}

/// Waits until so many originals are approved, each with a business key.
pub async fn prepare(deployment: &Deployment, count: usize) {
    deployment.publish(&TenantId::DEFAULT, ORDER).await;
    let ids = (0..count).map(|n| format!("order-{n}"));
    deployment.send(&ids.flat_map(|id| [order(&id, &id), approve(&id)]).collect::<Vec<_>>()).await;
    let approved = "select count(*) from instance_status where flow = 'order' and status = 'APPROVED'";
    wait::until(approved, async || (deployment.count(approved).await == count as i64).then_some(())).await;
}

/// Both amendments are sent with their approvals, and a new order tries for the key meanwhile.
pub async fn race(deployment: &Deployment, originals: Range<usize>) {
    let commands = originals.flat_map(|n| {
        let (original, [left, right]) = (format!("order-{n}"), RIVALS.map(|side| format!("{side}-{n}")));
        let twin = order(&format!("twin-{n}"), &original);
        [amend(&left, &original, 1), amend(&right, &original, 2), approve(&left), approve(&right), twin]
    });
    deployment.send(&commands.collect::<Vec<_>>()).await;
}

pub async fn expect_one_winner_each(deployment: &Deployment, count: usize) {
    let (mut results, mut codes) = (deployment.results(), HashMap::new());
    while codes.len() < count * 7 {
        let answer = results.next().await;
        assert_eq!(answer.code.is_none(), answer.outcome == Outcome::Accepted);
        let first = codes.entry((answer.instance_id.to_string(), answer.action)).or_insert(answer.code.clone());
        assert_eq!(*first, answer.code, "{answer:?} had another answer before");
    }
    let markings = markings(deployment, count).await;
    for n in 0..count {
        let (original, rivals) = (format!("order-{n}"), RIVALS.map(|side| format!("{side}-{n}")));
        let (won, lost): (Vec<_>, Vec<_>) =
            rivals.into_iter().partition(|id| codes[&(id.clone(), Action::Amend)].is_none());
        let ([winner], [loser]) = (&won[..], &lost[..]) else { panic!("{original} was amended by {won:?}") };
        assert_eq!(codes[&(loser.clone(), Action::Amend)], Some(Code::WrongInstanceStatus.to_string()));
        assert_eq!(codes[&(format!("twin-{n}"), Action::Submit)], Some(Code::DuplicateBusinessKey.to_string()));
        let told: Vec<_> = markings[original.as_str()].iter().map(|(_, successor)| successor.as_str()).collect();
        assert_eq!(told, [winner]);
        let stored = async |id| deployment.instance(&TenantId::DEFAULT, id).await.expect("it exists");
        assert_eq!(stored(&original).await.mark(), Some(Mark::Superseded));
        assert_eq!(stored(winner).await.held_key(), Some(&*original));
    }
    assert_eq!(deployment.count("select count(*) from instance where holds_key").await, count as i64);
    tools::output(deployment.huiqian().arg("verify")).await;
}

/// Each original's SUPERSEDED events, by their IDs. A last comment shows that no more are to come.
async fn markings(deployment: &Deployment, count: usize) -> HashMap<String, BTreeSet<(String, InstanceId)>> {
    let last =
        |n| Command { comment: Some("That is all.".into()), ..command(&format!("order-{n}"), Action::Comment, "ivy") };
    deployment.send(&(0..count).map(last).collect::<Vec<_>>()).await;
    let (mut events, mut ended, mut markings) =
        (deployment.events(), BTreeSet::new(), HashMap::<_, BTreeSet<_>>::new());
    while ended.len() < count {
        let event = events.next().await;
        if event.kind == EventType::Commented {
            ended.insert(event.instance_id);
        } else if event.kind == EventType::Superseded {
            let successor = event.successor_id.expect("it names the amendment");
            markings.entry(event.instance_id.to_string()).or_default().insert((event.event_id, successor));
        }
    }
    markings
}
