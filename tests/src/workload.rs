//! The benchmark's workload: expense claims that go to a manager, three reviewers who must all agree, and finance.

use std::{
    collections::{HashMap, HashSet},
    ops::Range,
};

use huiqian_domain::{
    command::{Action, Command},
    directory::{Department, Directory, User},
    event::{Answer, Event, EventType, Outcome, Status},
    ids::{InstanceId, TaskId, TenantId, UserId},
};

use crate::{deployment::Deployment, feed::Feed};

pub const FLOW: &str = "
flow: expense
name: Expense claim
form:
  amount: {type: decimal, required: true}
  currency: {type: text, required: true}
  reason: {type: text}
  cost_center: {type: department, required: true}
  items: {type: table, columns: {kind: {type: text}, amount: {type: decimal}}}
steps:
  - approve: {id: manager, by: [{manager: 1}]}
  - approve: {id: review, by: [{role: reviewer, in: cost_center}], rule: all}
  - approve: {id: finance, by: [{role: finance, in: cost_center}], rule: all}
";

pub const COMMANDS_A_CLAIM: usize = 6;
pub const IN_FLIGHT: usize = 2_000;

pub const DEPARTMENTS: usize = 100;
/// Desk 0 is the manager's, 1 to 3 are the reviewers', 4 is finance's, and the rest submit claims.
const DESKS: usize = 50;
const APPROVERS: usize = COMMANDS_A_CLAIM - 1;

pub fn person(department: usize, desk: usize) -> UserId {
    format!("u{:04}", department * DESKS + desk).into()
}

/// 5,000 people.
pub fn directory() -> Directory {
    let mut directory = Directory::default();
    for department in 0..DEPARTMENTS {
        let (id, head) = (format!("CC-{department}"), person(department, 0));
        for desk in 0..DESKS {
            let role = match desk {
                1..=3 => "reviewer",
                4 => "finance",
                _ => "staff",
            };
            directory.put_user(User {
                manager: (desk > 0).then(|| head.clone()),
                department: Some(id.as_str().into()),
                roles: vec![role.into()],
                ..User::new(person(department, desk))
            });
        }
        directory.put_department(Department { head: Some(head), ..Department::new(id.into()) });
    }
    directory
}

pub async fn install(deployment: &Deployment) {
    deployment.import(&TenantId::DEFAULT, &directory()).await;
    deployment.publish(&TenantId::DEFAULT, FLOW).await;
}

/// As long and as scattered as a UUID, which is what most producers send.
fn scattered(number: usize) -> String {
    format!("{:032x}", (number as u128 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15_f39c_c060_5ced_c835))
}

pub fn claim_id(claim: usize) -> InstanceId {
    scattered(claim).into()
}

/// Turn 0 submits the claim, and turns 1 to 5 approve its tasks.
pub fn command(claim: usize, turn: usize) -> Command {
    let department = claim % DEPARTMENTS;
    let id = scattered(claim * COMMANDS_A_CLAIM + turn).into();
    if turn > 0 {
        let approval = Command::new(id, claim_id(claim), Action::Approve, person(department, turn - 1));
        return Command { task_id: Some(TaskId(turn as i32)), ..approval };
    }
    let initiator = person(department, APPROVERS + claim / DEPARTMENTS % (DESKS - APPROVERS));
    let hotel = 300 + claim % 900;
    let form = format!(
        r#"{{"amount":{}.5,"currency":"CNY","reason":"customer visit to the Hangzhou office","cost_center":"CC-{department}","items":[{{"kind":"train","amount":534.5}},{{"kind":"hotel","amount":{hotel}}}]}}"#,
        534 + hotel
    );
    Command {
        flow: Some("expense".into()),
        form: Some(form),
        ..Command::new(id, claim_id(claim), Action::Submit, initiator)
    }
}

/// The commands of these claims, in waves of [`IN_FLIGHT`] that take each turn together.
pub fn commands(claims: Range<usize>) -> impl Iterator<Item = Command> {
    let end = claims.end;
    claims.step_by(IN_FLIGHT).flat_map(move |first| {
        (0..COMMANDS_A_CLAIM)
            .flat_map(move |turn| (first..end.min(first + IN_FLIGHT)).map(move |claim| command(claim, turn)))
    })
}

pub async fn send(deployment: &Deployment, claims: Range<usize>) {
    let mut commands = commands(claims).peekable();
    while commands.peek().is_some() {
        deployment.send(&commands.by_ref().take(IN_FLIGHT).collect::<Vec<_>>()).await;
    }
}

/// Reads until every command of so many claims has been accepted. Returns how many results were repeats.
pub async fn expect_accepted(results: &mut Feed<Answer>, claims: usize) -> usize {
    let mut accepted = HashSet::new();
    let mut repeats = 0;
    while accepted.len() < claims * COMMANDS_A_CLAIM {
        let answer = results.next().await;
        assert_eq!(answer.outcome, Outcome::Accepted, "{answer:?}");
        repeats += usize::from(!accepted.insert(answer.command_id));
    }
    repeats
}

/// Reads until so many claims are approved, and fails at a gap in a sequence. Returns how many events were repeats.
pub async fn expect_approved(events: &mut Feed<Event>, claims: usize) -> usize {
    let mut newest = HashMap::<InstanceId, i64>::new();
    let (mut approved, mut repeats) = (0, 0);
    while approved < claims {
        let event = events.next().await;
        let newest = newest.entry(event.instance_id.clone()).or_default();
        if event.sequence <= *newest {
            repeats += 1;
            continue;
        }
        *newest += 1;
        assert_eq!(event.sequence, *newest, "a gap before {event:?}");
        if event.kind == EventType::InstanceStatusChanged && event.to_status != Some(Status::Running) {
            assert_eq!(event.to_status, Some(Status::Approved), "{event:?}");
            approved += 1;
        }
    }
    repeats
}
