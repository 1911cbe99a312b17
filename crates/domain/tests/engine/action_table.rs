//! Every action, on a task of every type and status, in an instance of every status, by everyone in the company.

use std::{collections::BTreeSet, sync::Arc};

use huiqian_domain::{
    command::{Action, Command},
    directory::User,
    event::TaskType,
    ids::UserId,
    instance::Task,
    refusal::Code,
    status::{InstanceStatus, TaskStatus},
};
use strum::IntoEnumIterator;

use crate::office::{Office, command, company};

/// Action, who may take it, on which types of task, in which of their statuses, in which statuses of the instance.
const TABLE: &str = "
    APPROVE           | holder              | APPROVAL ADVICE               | held                  | RUNNING
    REJECT            | holder              | APPROVAL ADVICE               | held                  | RUNNING
    RETURN            | holder              | APPROVAL WORK                 | held                  | RUNNING
    FORWARD           | holder              | APPROVAL WORK                 | held                  | RUNNING
    ADD_SIGN          | holder              | APPROVAL WORK                 | held                  | RUNNING
    ADD_SIGN          | admin               | APPROVAL WORK                 | open                  | RUNNING
    DELEGATE          | holder              | APPROVAL WORK                 | held                  | RUNNING
    EXECUTE           | holder              | APPROVAL ADVICE WORK RESUBMIT | held                  | RUNNING
    RESUBMIT          | holder              | RESUBMIT                      | held                  | RUNNING
    COMPLETE          | holder              | WORK                          | held                  | RUNNING
    COMPLETE          | system              | SERVICE                       | PENDING               | RUNNING
    FAIL              | system              | SERVICE                       | PENDING               | RUNNING
    APPROVER_WITHDRAW | decider             | APPROVAL                      | COMPLETED             | RUNNING
    REMOVE_SIGN       | adder admin         | APPROVAL ADVICE WORK          | open                  | RUNNING
    CLAIM             | candidate           | APPROVAL WORK                 | PENDING RESERVED      | RUNNING
    UNCLAIM           | holder              | APPROVAL WORK                 | CLAIMED RESERVED      | RUNNING
    AUTO_APPROVE      | auto                | APPROVAL                      | PENDING RESERVED held | RUNNING
    AUTO_REJECT       | auto                | APPROVAL                      | PENDING RESERVED held | RUNNING
    ADMIN_APPROVE     | admin               | APPROVAL                      | PENDING RESERVED held | RUNNING
    ADMIN_REJECT      | admin               | APPROVAL                      | PENDING RESERVED held | RUNNING
    CANCEL            | admin               | APPROVAL ADVICE WORK SERVICE  | open                  | RUNNING
    ESCALATE          | holder admin system | APPROVAL WORK                 | open                  | RUNNING SUSPENDED
    ADMIN_REASSIGN    | admin               | APPROVAL ADVICE WORK          | open                  | RUNNING SUSPENDED
    REMIND            | initiator admin system | any                        | open                  | RUNNING SUSPENDED
    WITHDRAW          | initiator           | any                           | any                   | RUNNING
    JUMP              | admin               | any                           | any                   | RUNNING
    MIGRATE           | admin               | any                           | any                   | RUNNING SUSPENDED FAILED
    ADMIN_SUSPEND     | admin               | any                           | any                   | RUNNING
    ADMIN_RESUME      | admin               | any                           | any                   | SUSPENDED
    ADMIN_RETRY       | admin               | any                           | any                   | FAILED
    ADMIN_TERMINATE   | admin               | any                           | any                   | RUNNING SUSPENDED FAILED
    RECHECK           | processor           | any                           | any                   | RUNNING
    COMMENT           | reader              | any                           | any                   | any";

const STAFF: &str = "ann bob cai dev eve fay gus hal jan kim lee mei ned new stranger";

const FLOW: &str = "
flow: t
steps:
  - KIND: {id: first, by: [ann] EXTRA}
  - parallel:
      id: block
      branches:
        - {id: a, steps: [KIND: {id: turns, by: [bob, cai], rule: in_order EXTRA}]}
        - {id: b, steps: [KIND: {id: pool, by: [dev, {role: late}], rule: pool EXTRA}]}
        - {id: c, steps: [KIND: {id: reserved, by: [eve, dev], rule: pool, reserve: priority EXTRA}]}
        - {id: d, steps: [KIND: {id: claimed, by: [fay, dev], rule: pool EXTRA}]}
        - {id: e, steps: [KIND: {id: busy, by: [gus, hal] EXTRA}]}
        - {id: f, steps: [KIND: {id: twice, by: [kim] EXTRA}, KIND: {id: back, by: [lee] EXTRA}]}
        - {id: g, steps: [compute: {id: sum, set: {one: 1}}, service: {id: book, type: erp, repeatable: true}]}
  - finish: {id: end, as: approved}";

/// A running request with a task in each status that a running request can have.
fn busy_office(kind: &str, extra: &str, yes: Action) -> Office {
    let mut office = Office::new(company(STAFF.split(' ')), &FLOW.replace("KIND", kind).replace(" EXTRA", extra));
    office.act("ivy", Action::Submit);
    for (actor, action) in
        [("ann", yes), ("fay", Action::Claim), ("gus", Action::Execute), ("kim", yes), ("lee", Action::Return)]
    {
        office.act(actor, action);
    }
    office.send(&Command { users: vec!["jan".into()], ..office.on_own_task("hal", Action::Delegate) });
    office.send(&Command { users: vec!["mei".into()], ..office.on_own_task("gus", Action::AddSign) });
    let consult = Some(huiqian_domain::command::ForwardMode::Consult);
    office.send(&Command {
        users: vec!["ned".into()],
        forward_mode: consult,
        ..office.on_own_task("gus", Action::Forward)
    });
    // Someone joins a pool's role, so that RECHECK has something to do.
    Arc::make_mut(&mut office.catalog.directory)
        .put_user(User { roles: vec!["late".into()], ..User::new("joiner".into()) });
    office
}

fn offices() -> Vec<Office> {
    let mut offices = Vec::new();
    for busy in
        [busy_office("approve", "", Action::Approve), busy_office("work", ", repeatable: true", Action::Complete)]
    {
        let service = busy.newest_task(|task| task.kind == TaskType::Service);
        let ways_on = [
            command("ivy", Action::Comment),
            command("ivy", Action::Withdraw),
            command("zed", Action::AdminSuspend),
            command("zed", Action::AdminTerminate),
            Command { task_id: service, ..command("sys", Action::Fail) },
            Command { target_step: Some("end".into()), ..command("zed", Action::Jump) },
            Command { target_step: Some("initiator".into()), ..busy.on_own_task("bob", Action::Return) },
            busy.on_own_task("bob", Action::Reject),
        ];
        for decided in ways_on.iter().filter_map(|command| busy.consider(command).ok()) {
            let mut office = busy.clone();
            office.keep(decided);
            offices.push(office);
        }
    }
    offices
}

fn is(role: &str, actor: &str, task: &Task, office: &Office) -> bool {
    let actor = &actor.into();
    match role {
        "holder" => task.assignee.as_ref() == Some(actor),
        "candidate" => task.candidates.contains(actor) && task.assignee.as_ref().is_none_or(|holder| holder == actor),
        "decider" => task.decider() == Some(actor),
        "adder" => task.added_by.as_ref() == Some(actor),
        "initiator" => actor.as_str() == "ivy",
        "admin" => actor.as_str() == "zed",
        "system" => actor.as_str() == "sys",
        "auto" => actor.as_str() == "bot",
        "processor" => *actor == UserId::DIRECTORY,
        "reader" => {
            ["ivy", "zed", "aud"].contains(&actor.as_str())
                || office.instance().tasks.iter().any(|task| task.involves(actor))
        }
        other => panic!("no role {other}"),
    }
}

fn lists(cell: &str, value: impl ToString) -> bool {
    let held = "CLAIMED ASSIGNED IN_PROGRESS";
    let cell = cell.replace("open", "CREATED PENDING RESERVED SUSPENDED held").replace("held", held);
    cell == "any" || cell.split(' ').any(|word| word == value.to_string())
}

/// Refusals that the table allows: they come from the action's own condition.
fn has_own_objection(action: Action, task: &Task, office: &Office) -> Option<Code> {
    let visit = task.step.and_then(|step| office.instance().visits.get(&step)).filter(|visit| visit.id == task.visit);
    let is_only_seat = task.counts() && visit.is_some_and(|visit| visit.seats.len() == 1);
    let has_open_pool = office.instance().tasks.iter().any(Task::is_unclaimed);
    if action == Action::Recheck && !has_open_pool {
        return Some(Code::WrongTaskStatus);
    }
    if action == Action::Migrate {
        return Some(Code::InvalidTarget);
    }
    (action == Action::RemoveSign && is_only_seat)
        .then_some(Code::SeatsFixed)
        .or((action == Action::ApproverWithdraw && visit.is_none()).then_some(Code::TakeBackForbidden))
}

#[test]
fn each_action_is_accepted_exactly_where_the_table_says() {
    let rows: Vec<Vec<_>> = TABLE.trim().lines().map(|row| row.split('|').map(str::trim).collect()).collect();
    let (mut accepted, mut task_statuses, mut instance_statuses) = (BTreeSet::new(), BTreeSet::new(), BTreeSet::new());
    for office in offices() {
        let status = office.instance().status;
        instance_statuses.insert(status);
        for (task, action) in
            office.instance().tasks.iter().flat_map(|task| Action::iter().map(move |action| (task, action)))
        {
            task_statuses.insert(task.status);
            let fitting = |row: &&Vec<&str>| {
                lists(row[0], action) && lists(row[2], task.kind) && lists(row[3], task.status) && lists(row[4], status)
            };
            let roles: Vec<_> = rows.iter().filter(fitting).flat_map(|row| row[1].split(' ')).collect();
            for actor in STAFF.split(' ').chain([
                "ivy",
                "zed",
                "sys",
                "bot",
                "aud",
                "nobody",
                "huiqian:timer",
                "huiqian:directory",
            ]) {
                let result = office.consider(&Command {
                    task_id: Some(task.id),
                    users: if action == Action::AdminResume { vec![] } else { vec!["new".into()] },
                    target_step: (action == Action::Jump).then(|| "first".into()),
                    ..command(actor, action)
                });
                let code = result.as_ref().err().map(|refusal| refusal.code);
                let scene = || format!("{actor}'s {action} while {status} on {task:?}: {:?}", result.as_ref().err());
                if roles.iter().any(|role| is(role, actor, task, &office)) {
                    assert_eq!(code, has_own_objection(action, task, &office), "{}", scene());
                    accepted.insert(action);
                } else {
                    assert!(code.is_some_and(is_from_the_gate), "{}", scene());
                }
            }
        }
    }
    assert_eq!(instance_statuses, InstanceStatus::iter().collect());
    assert_eq!(task_statuses, TaskStatus::iter().collect());
    // EXPIRE is for a timer alone, and has its cases in `expiring.yaml`.
    let is_for_people = |action: &Action| !action.starts() && !matches!(action, Action::Unknown | Action::Expire);
    assert_eq!(accepted, Action::iter().filter(is_for_people).collect());
}

fn is_from_the_gate(code: Code) -> bool {
    use Code::*;
    [
        UnknownAction,
        UnknownActor,
        InstanceExists,
        InstanceNotFound,
        NotAllowed,
        WrongInstanceStatus,
        WrongTaskType,
        WrongTaskStatus,
    ]
    .contains(&code)
}
