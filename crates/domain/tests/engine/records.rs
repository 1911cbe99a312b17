//! What is said and written down: events, answers, the audit trail, decision records, and who may read them.

use std::sync::Arc;

use huiqian_domain::{
    command::{Action, Command},
    directory::{Away, User},
    engine::{self, Facts, Rota},
    event::{DelegationType, Event, EventType, RiskLevel, Status, TaskType},
    history::{self, AuditRecord},
    ids::{FlowVersion, TaskId, UserId},
    instance::{Instance, Record},
    refusal::Code,
};
use jiff::SignedDuration;

use crate::office::{Office, command, company, notice};

fn draft(steps: &str) -> Office {
    let mut directory = company(["ann", "bob", "cai", "dev", "eve"]);
    directory.put_user(User { name: Some("Mei".into()), ..User::new("mei".into()) });
    directory.put_user(User {
        away: Some(Away { to: "eve".into(), from: None, until: None, grant: None }),
        ..User::new("off".into())
    });
    let form = "{amount: {type: decimal}, salary: {type: decimal}}";
    Office::new(directory, &format!("{{flow: t, form: {form}, steps: [{steps}]}}"))
}

fn submit() -> Command {
    Command { form: Some(r#"{"amount": 1234567890123456.78}"#.into()), ..command("ivy", Action::Submit) }
}

fn started(steps: &str) -> Office {
    let mut office = draft(steps);
    office.send(&submit());
    office
}

fn audit(office: &Office) -> Vec<AuditRecord> {
    history::replay(&office.catalog, &office.history).unwrap().audit
}

fn in_brief(events: &[Event]) -> Vec<String> {
    let brief = |event: &Event| {
        let statuses = [event.from_status, event.to_status].into_iter().flatten().map(|status| status.to_string());
        let words = [event.kind.to_string()].into_iter().chain(event.step.as_deref().map(String::from)).chain(statuses);
        words.collect::<Vec<_>>().join(" ")
    };
    events.iter().map(brief).collect()
}

const TWO_STEPS: &str = "approve: {id: a, by: [ann]}, approve: {id: b, by: [bob]}";

#[test]
fn a_task_dispatched_as_it_is_made_has_one_event() {
    let office = started("approve: {id: a, by: [ann, bob], rule: in_order}");
    let expected = [
        "INSTANCE_STATUS_CHANGED RUNNING",
        "STEP_ENTERED a",
        "TASK_STATUS_CHANGED a CREATED ASSIGNED",
        "TASK_STATUS_CHANGED a CREATED",
    ];
    assert_eq!(in_brief(&office.events), expected);
}

#[test]
fn a_service_and_the_last_event_get_the_exact_form() {
    let mut office = started("compute: {id: c, set: {more: form.amount + 0.01}}, service: {id: s, type: bank.pay}");
    let call = office.events.last().unwrap().clone();
    let end = office.send(&Command { task_id: call.task_id, ..command("sys", Action::Complete) }).pop().unwrap();
    assert_eq!((call.task_type, call.service_type.as_deref()), (Some(TaskType::Service), Some("bank.pay")));
    assert_eq!(end.to_status, Some(Status::Approved));
    for event in [call, end] {
        assert_eq!(event.form.unwrap(), r#"{"amount":1234567890123456.78}"#);
        assert_eq!(event.variables.unwrap(), r#"{"more":1234567890123456.79}"#);
    }
    assert_eq!(office.events.iter().filter(|event| event.form.is_some()).count(), 2);
}

#[test]
fn no_payment_is_ordered_by_a_command_that_ends_or_freezes_the_request() {
    let beside = |step| {
        started(&format!(
            "parallel: {{id: p, branches: [{{id: l, steps: [service: {{id: s, type: pay}}]}}, {{id: r, steps: [{step}]}}]}}"
        ))
    };
    let orders =
        |office: &Office| office.events.iter().filter(|event| event.to_status == Some(Status::Pending)).count();
    assert_eq!(orders(&beside("finish: {id: f, as: rejected}")), 0);
    let mut suspended = beside("approve: {id: a, by: [nobody]}");
    assert_eq!(orders(&suspended), 0);
    suspended.send(&Command { users: vec!["cai".into()], ..command("zed", Action::AdminResume) });
    assert_eq!(orders(&suspended), 1);
}

#[test]
fn a_late_approver_learns_who_decided() {
    let mut office = started("approve: {id: a, by: [ann, mei], rule: any}");
    office.act("mei", Action::Approve);
    let message = office.consider(&office.on_own_task("ann", Action::Approve)).unwrap_err().message;
    assert!(
        message.ends_with("Task 1 became CANCELLED at 2027-01-04 09:00:00 UTC, when Mei's APPROVE ended its step."),
        "{message}"
    );
}

#[test]
fn a_stranger_cannot_tell_a_request_from_none() {
    let (office, probe) = (started(TWO_STEPS), Command { task_id: Some(TaskId(1)), ..command("dev", Action::Approve) });
    let answer = |instance: Option<&Instance>| {
        engine::answer(&probe, instance, &engine::decide(instance, &probe, &office.facts()))
    };
    assert_eq!(answer(Some(office.instance())), answer(None));
}

#[test]
fn the_returner_and_their_reason_reach_the_new_task() {
    let mut office = started(TWO_STEPS);
    office.act("ann", Action::Approve);
    let asked = office.act("bob", Action::Return).pop().unwrap();
    assert_eq!(
        (asked.assignee, asked.returned_by, asked.return_reason),
        (Some("ann".into()), Some("bob".into()), Some("because".into()))
    );
    let voided = office.instance()[TaskId(1)].decision.as_ref().unwrap();
    assert_eq!(office.history[voided.entry.0 as usize - 1].comment.as_deref(), Some("because"));
}

#[test]
fn a_jump_leaves_and_enters_steps_as_any_move_does() {
    let mut office = started(&format!("{TWO_STEPS}, approve: {{id: c, by: [cai]}}"));
    let events = office.send(&Command { target_step: Some("c".into()), ..command("zed", Action::Jump) });
    let expected = [
        "JUMPED c",
        "TASK_STATUS_CHANGED a ASSIGNED CANCELLED",
        "STEP_LEFT a",
        "STEP_ENTERED b",
        "STEP_LEFT b",
        "STEP_ENTERED c",
    ];
    assert_eq!(in_brief(&events)[..6], expected);
    assert_eq!(events[4].outcome.as_deref(), Some("JUMPED_OVER"));
}

#[test]
fn an_admins_decision_is_high_risk_and_names_whom_it_was_for() {
    let mut office = started("approve: {id: a, by: [ann, bob], rule: any}");
    office.send(&Command { task_id: Some(TaskId(1)), ..command("zed", Action::AdminApprove) });
    let [submitted, decided, cancelled] = &audit(&office)[..] else { panic!() };
    assert_eq!((submitted.risk_level, decided.risk_level), (RiskLevel::Normal, RiskLevel::High));
    assert_eq!(decided.target_user_id, Some("ann".into()));
    assert_eq!((cancelled.action, &cancelled.actor, cancelled.task), (Action::Cancel, &None, Some(TaskId(2))));
}

#[test]
fn a_resumption_is_audited_as_a_reassignment() {
    let mut office = started("approve: {id: a, by: [{role: vacant}], rule: any}");
    let resume = Command { users: vec!["cai".into()], ..command("zed", Action::AdminResume) };
    assert_eq!(engine::answer(&resume, None, &office.consider(&resume)).action, Action::AdminResume);
    office.send(&resume);
    let record = audit(&office).pop().unwrap();
    assert_eq!((record.action, record.resolved_by), (Action::AdminReassign, Some("zed".into())));
}

#[test]
fn a_repeated_approver_is_approved_for_under_no_name_with_a_pointer() {
    let mut office = started("approve: {id: a, by: [ann]}, approve: {id: b, by: [ann], if_repeated: skip}");
    assert_eq!(office.act("ann", Action::Approve).iter().filter(|event| event.auto_approved).count(), 1);
    let record = audit(&office).pop().unwrap();
    assert_eq!((record.actor, record.auto_approved, record.carried_from), (None, true, Some(TaskId(1))));
}

#[test]
fn an_away_rule_is_a_delegation() {
    let task = started("approve: {id: a, by: [\"off\"]}").events.pop().unwrap();
    assert_eq!(
        (task.assignee, task.delegated_from, task.delegation_type),
        (Some("eve".into()), Some("off".into()), Some(DelegationType::Auto))
    );
}

#[test]
fn a_skipped_step_records_what_its_condition_read() {
    let office = started("approve: {id: a, by: [ann], skip_when: form.amount > 5}");
    let [Record::Evaluated { read, result, .. }] = &office.instance()[office.flow().root[0]].records[..] else {
        panic!()
    };
    assert_eq!((read.text(), result.as_str()), (r#"{"form.amount":1234567890123456.78}"#, "true"));
}

#[test]
fn a_field_is_hidden_only_if_every_step_of_the_reader_hides_it() {
    let mut office = started(
        "approve: {id: a, by: [ann, bob, dev], rule: pool, hidden: [amount, salary]},
         cc: {id: c, to: [ann, cai], hidden: [salary]}, approve: {id: b, by: [eve]}",
    );
    let hidden = |office: &Office, id| {
        let access = engine::access(office.instance(), office.catalog.directory.user(id).unwrap(), &office.facts());
        access.map(|access| {
            Vec::from_iter(["amount", "salary"].into_iter().filter(|field| access.has_field(field))).join(" ")
        })
    };
    assert_eq!(["bob", "cai"].map(|id| hidden(&office, id)), [Some("amount salary".into()), None]);
    office.act("ann", Action::Claim);
    office.act("ann", Action::Approve);
    let seen = ["ann", "bob", "cai", "eve", "ivy", "aud", "sys"].map(|id| hidden(&office, id));
    assert_eq!(
        seen.each_ref().map(Option::as_deref),
        [Some("salary"), None, Some("salary"), Some(""), Some(""), Some(""), None]
    );
}

#[test]
fn a_form_withdrawn_too_late_is_a_conflict() {
    let mut approved = started("approve: {id: a, by: [ann]}");
    assert!(approved.clone().withdraw_form().iter().all(|event| event.kind != EventType::FormConflict));
    approved.act("ann", Action::Approve);
    assert_eq!(in_brief(&approved.withdraw_form()), ["FORM_CONFLICT APPROVED"]);
    let paying = in_brief(&started("service: {id: s, type: bank.pay}").withdraw_form());
    assert_eq!([&paying[0], &paying[3]], ["FORM_CONFLICT RUNNING", "INSTANCE_STATUS_CHANGED RUNNING WITHDRAWN"]);
}

#[test]
fn an_early_notice_dispatches_nothing_and_is_credited_to_its_sender() {
    let (office, notice) = (draft(TWO_STEPS), notice());
    let events =
        engine::decide(None, &submit(), &Facts { early_notice: Some(&notice), ..office.facts() }).unwrap().events;
    assert_eq!(in_brief(&events), ["INSTANCE_STATUS_CHANGED RUNNING", "INSTANCE_STATUS_CHANGED RUNNING WITHDRAWN"]);
    assert_eq!((events[1].action, &events[1].actor), (Action::Withdraw, &notice.withdrawn_by));
}

#[test]
fn a_timer_fires_once_when_due_and_missed_reminders_collapse() {
    let mut office = started("approve: {id: a, by: [ann], remind: 1h}");
    let timer = office.events.last().unwrap().timers[0];
    let fire =
        Command { task_id: Some(TaskId(1)), timer_id: Some(timer.timer_id), ..command(&UserId::TIMER, Action::Remind) };
    assert_eq!(office.consider(&fire).unwrap_err().code, Code::EarlyTimer);
    office.now = office.now.plus(SignedDuration::from_hours(10));
    assert_eq!(
        office.consider(&Command { action: Action::AutoApprove, ..fire.clone() }).unwrap_err().code,
        Code::StaleTimer
    );
    assert_eq!(office.send(&fire)[0].timers[0].at, office.now.plus(SignedDuration::from_hours(1)));
    assert_eq!(office.consider(&fire).unwrap_err().code, Code::StaleTimer);
}

#[test]
fn round_robin_takes_turns_across_requests() {
    let office = draft("approve: {id: a, by: [ann, bob, cai], rule: pool, reserve: round_robin}");
    let mut rota = Rota::default();
    let reserved = [(); 4].map(|()| {
        let [tried, decided] =
            [(); 2].map(|()| engine::decide(None, &submit(), &Facts { rota: &rota, ..office.facts() }).unwrap());
        assert_eq!(tried.instance, decided.instance, "a decision that was not kept took a turn");
        rota.advance(&decided);
        decided.instance.tasks[0].assignee.clone().unwrap()
    });
    assert_eq!(reserved, ["ann", "bob", "cai", "ann"].map(UserId::from));
}

#[test]
fn a_request_keeps_the_version_that_it_started_on() {
    let mut office = started(TWO_STEPS);
    let shorter = huiqian_domain::flow::Flow::parse("{flow: t, steps: [approve: {id: a, by: [ann]}]}").unwrap().flow;
    office.catalog.put_flow(FlowVersion(2), shorter.into());
    assert_eq!(office.act("ann", Action::Approve).pop().unwrap().assignee, Some("bob".into()));
    assert_eq!(
        engine::decide(None, &command("ivy", Action::Submit), &office.facts()).unwrap().instance.flow_version,
        FlowVersion(2)
    );
}

#[test]
fn return_is_offered_only_to_where_it_would_be_accepted() {
    let mut office = started(TWO_STEPS);
    office.act("ann", Action::Approve);
    let (first, second) = (office.flow().root[0], office.flow().root[1]);
    assert_eq!(engine::return_targets(office.instance(), second, &office.facts()), [None, Some(first)]);

    Arc::make_mut(&mut office.catalog.directory).put_user(User { active: false, ..User::new("ivy".into()) });

    assert_eq!(engine::return_targets(office.instance(), second, &office.facts()), [Some(first)]);
    let to_initiator = Command { target_step: Some("initiator".into()), ..office.on_own_task("bob", Action::Return) };
    assert_eq!(office.consider(&to_initiator).unwrap_err().code, Code::IneligibleUser);
}
