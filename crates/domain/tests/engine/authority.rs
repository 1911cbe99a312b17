//! Who may decide when the directory changes, and what rests on an admin. Case files cannot change the directory.

use std::sync::Arc;

use huiqian_domain::{
    command::{Action, Command},
    directory::{Away, User},
    engine::{self, Facts, Lapse, Unapplied},
    event::{EventType, RiskLevel},
    history::{self, ReplacedValue},
    ids::{Revision, UserId},
    instance::Grant,
    refusal::Code,
    status::InstanceStatus,
};

use crate::office::{Office, command, company, notice};

/// Ann is the CFO.
pub fn started(steps: &str) -> Office {
    let flow = format!("{{flow: t, form: {{amount: {{type: decimal}}}}, steps: [{steps}]}}");
    let mut office = Office::new(company(["ann", "bob", "cai", "eve"]), &flow);
    make_cfo(&mut office, "ann");
    office.send(&Command { form: Some(r#"{"amount": 100}"#.into()), ..command("ivy", Action::Submit) });
    office
}

pub fn change(office: &mut Office, id: &str, change: impl FnOnce(&mut User)) {
    let directory = Arc::make_mut(&mut office.catalog.directory);
    let mut user = directory.user(id).unwrap().clone();
    change(&mut user);
    directory.put_user(user);
}

pub fn make_cfo(office: &mut Office, cfo: &str) {
    for id in ["ann", "bob", "cai"] {
        change(office, id, |user| user.roles = if id == cfo { vec!["cfo".into()] } else { Vec::new() });
    }
}

pub fn send_away(office: &mut Office, id: &str, to: &str, grant: Option<Grant>) {
    change(office, id, |user| user.away = Some(Away { to: to.into(), from: None, until: None, grant }));
}

pub fn refusal(office: &Office, actor: &str, action: Action) -> Code {
    let command = Command { users: vec!["cai".into()], ..office.on_own_task(actor, action) };
    office.consider(&command).unwrap_err().code
}

pub fn naming(user: &str, command: Command) -> Command {
    Command { users: vec![user.into()], ..command }
}

pub fn recheck() -> Command {
    command(&UserId::DIRECTORY, Action::Recheck)
}

pub fn waiting_on(office: &Office) -> Vec<&str> {
    office.instance().waiting_on().into_iter().map(|(person, _)| person.as_str()).collect()
}

pub const POOL: &str = "approve: {id: a, by: [{role: cfo}], rule: pool}";
pub const SEAT: &str = "approve: {id: a, by: [{role: cfo}], rule: all}";

#[test]
fn a_pool_goes_to_the_roles_new_holder() {
    let mut office = started(POOL);
    assert_eq!(office.consider(&recheck()).unwrap_err().code, Code::WrongTaskStatus);
    make_cfo(&mut office, "bob");
    assert_eq!(refusal(&office, "ann", Action::Claim), Code::IneligibleUser);

    let told = office.send(&recheck()).remove(0);

    assert_eq!((told.kind, &told.new_candidates[..]), (EventType::TaskReassigned, &["bob".into()][..]));
    office.act("bob", Action::Claim);
    office.act("bob", Action::Approve);
    assert_eq!(office.instance().status, InstanceStatus::Approved);
}

#[test]
fn a_claim_does_not_outlast_the_role() {
    let mut office = started(POOL);
    office.act("ann", Action::Claim);
    make_cfo(&mut office, "bob");
    assert_eq!(refusal(&office, "ann", Action::Approve), Code::IneligibleUser);

    office.send(&recheck());

    assert_eq!(waiting_on(&office), ["bob"]);
}

#[test]
fn a_pool_catches_up_when_its_request_is_resumed() {
    let mut office = started(POOL);
    office.send(&command("zed", Action::AdminSuspend));
    make_cfo(&mut office, "bob");
    office.send(&command("zed", Action::AdminResume));
    assert_eq!(waiting_on(&office), ["bob"]);
}

#[test]
fn someone_who_lost_the_role_can_neither_use_the_seat_nor_hand_it_on() {
    let mut office = started(SEAT);
    make_cfo(&mut office, "bob");

    for action in [Action::Approve, Action::Reject, Action::Delegate, Action::Forward, Action::Escalate] {
        assert_eq!(refusal(&office, "ann", action), Code::IneligibleUser, "{action}");
    }
    let stuck = engine::stuck_tasks(office.instance(), &office.facts());
    assert_eq!(stuck[0].cause, Lapse::LostRole { person: "ann".into(), role: "cfo".into() });

    office.send(&naming("bob", Command { task_id: Some(stuck[0].task), ..command("zed", Action::AdminReassign) }));
    assert_eq!(engine::stuck_tasks(office.instance(), &office.facts()), []);
}

#[test]
fn a_delegate_has_only_as_much_say_as_the_person_they_act_for() {
    for action in [Action::Delegate, Action::Forward] {
        let mut office = started(SEAT);
        office.send(&naming("cai", office.on_own_task("ann", action)));
        office.send(&naming("eve", office.on_own_task("cai", Action::Delegate)));
        assert!(office.consider(&office.on_own_task("eve", Action::Approve)).is_ok());

        make_cfo(&mut office, "bob");

        assert_eq!(refusal(&office, "eve", Action::Approve), Code::IneligibleUser, "{action}");
    }
}

#[test]
fn someone_whom_the_flow_also_names_needs_no_role() {
    let mut office = started("approve: {id: a, by: [{role: cfo}, ann], rule: any}");
    make_cfo(&mut office, "bob");
    office.act("ann", Action::Approve);
    assert_eq!(office.instance().status, InstanceStatus::Approved);
}

#[test]
fn an_edit_asks_the_successor_of_someone_whose_yes_it_voids() {
    let mut office = started(&format!("{SEAT}, approve: {{id: b, by: [cai], editable: [amount]}}"));
    office.act("ann", Action::Approve);
    make_cfo(&mut office, "bob");

    office.send(&Command { form: Some(r#"{"amount": 900}"#.into()), ..office.on_own_task("cai", Action::Approve) });

    assert_eq!(waiting_on(&office), ["bob"]);
}

#[test]
fn a_yes_that_0_1_let_stand_after_an_edit_is_voided() {
    let mut office = started(&format!("{SEAT}, approve: {{id: b, by: [cai]}}"));
    office.act("ann", Action::Approve);
    let unvoided = [ReplacedValue { field: "amount".into(), since: Revision(1), until: Revision(2) }];

    let decided = engine::decide(Some(office.instance()), &recheck(), &Facts { unvoided: &unvoided, ..office.facts() });

    office.keep(decided.unwrap());
    assert_eq!(waiting_on(&office), ["ann", "cai"]);
}

#[test]
fn a_yes_that_rests_on_an_admins_choice_is_high_risk_and_says_whose() {
    let grant = Grant::new("zed".into(), "because");
    let by_away_rule = |steps: &str| {
        let mut office = started(&format!("approve: {{id: first, by: [cai]}}, {steps}"));
        send_away(&mut office, "ann", "zed", Some(grant.clone()));
        office.act("cai", Action::Approve);
        office
    };
    let mut pooled = by_away_rule(POOL);
    pooled.act("zed", Action::Claim);
    let mut reassigned = started(SEAT);
    reassigned
        .send(&naming("zed", Command { actor: "zed".into(), ..reassigned.on_own_task("ann", Action::AdminReassign) }));

    for mut office in [by_away_rule(SEAT), pooled, reassigned] {
        office.send(&naming("eve", office.on_own_task("zed", Action::Delegate)));
        office.act("eve", Action::Approve);

        let audit = history::replay(&office.catalog, &office.history).unwrap().audit;
        let yes = audit.iter().rfind(|record| record.action == Action::Approve).unwrap();
        assert_eq!((yes.risk_level, yes.grant.as_ref()), (RiskLevel::High, Some(&grant)));
    }
}

#[test]
fn an_away_rule_that_cannot_apply_says_why() {
    let set_by_the_initiator = Some(Grant::new("ivy".into(), "mine"));
    for (stand_in, grant, cause) in [
        ("ivy", None, Unapplied::SeparationOfDuties),
        ("cai", None, Unapplied::SeparationOfDuties),
        ("eve", set_by_the_initiator, Unapplied::SeparationOfDuties),
        ("sys", None, Unapplied::Ineligible),
        ("bob", None, Unapplied::Loops),
    ] {
        let mut office = started(&format!("approve: {{id: first, by: [cai]}}, {SEAT}"));
        send_away(&mut office, "ann", stand_in, grant);
        send_away(&mut office, "bob", "ann", None);
        office.act("cai", Action::Approve);

        assert_eq!(waiting_on(&office), ["ann"]);
        assert_eq!(engine::left_waiting(office.instance(), &office.facts())[0].cause, cause, "{stand_in}");
    }
}

#[test]
fn a_form_notice_is_never_taken_for_its_senders_own_withdrawal() {
    let mut late = started(SEAT);
    late.withdraw_form();
    let mut early = Office::new(company(["ann"]), "{flow: t, steps: [approve: {id: a, by: [ann]}]}");
    let notice = notice();
    let facts = Facts { early_notice: Some(&notice), ..early.facts() };
    early.keep(engine::decide(None, &command("ivy", Action::Submit), &facts).unwrap());

    for office in [late, early] {
        let replay = history::replay(&office.catalog, &office.history).unwrap();
        assert!(replay.audit.iter().all(|record| record.is_notice == (record.action == Action::Withdraw)));
        assert!(replay.audit.iter().any(|record| record.is_notice));
        assert!(replay.events.iter().all(|event| event.notice_id.is_some() == (event.action == Action::Withdraw)));
    }
}

#[test]
fn a_pool_whose_last_candidate_was_given_another_step_is_stuck() {
    let branch = |id, by| format!("{{id: {id}, steps: [approve: {{id: in_{id}, by: [{by}]}}]}}");
    let mut office =
        started(&format!("parallel: {{id: p, branches: [{}, {}]}}", branch("x", "bob"), branch("y", "cai")));
    office.send(&Command { role: Some("cfo".into()), ..office.on_own_task("bob", Action::Delegate) });
    office.send(&naming("ann", office.on_own_task("cai", Action::Delegate)));

    let stuck = engine::stuck_tasks(office.instance(), &office.facts());

    assert_eq!(stuck.iter().map(|stuck| &stuck.cause).collect::<Vec<_>>(), [&Lapse::SeatedElsewhere("ann".into())]);
}

#[test]
fn a_leavers_role_and_place_in_a_pool_go_with_them() {
    let mut delegated = started(SEAT);
    delegated.send(&naming("eve", delegated.on_own_task("ann", Action::Delegate)));
    let mut pooled = started("approve: {id: a, by: [ann], rule: pool}");
    send_away(&mut pooled, "ann", "eve", None);
    pooled.send(&recheck());

    for (mut office, action) in [(delegated, Action::Approve), (pooled, Action::Claim)] {
        change(&mut office, "ann", |ann| ann.active = false);

        assert_eq!(refusal(&office, "eve", action), Code::IneligibleUser);
        assert_eq!(engine::stuck_tasks(office.instance(), &office.facts())[0].cause, Lapse::Left("ann".into()));
    }
}

#[test]
fn a_leavers_task_is_stuck_if_the_rest_of_its_pool_have_other_seats() {
    let mut office = started("approve: {id: a, by: [ann, bob], rule: pool}");
    office.act("ann", Action::Claim);
    office.send(&naming("bob", office.on_own_task("ann", Action::AddSign)));
    change(&mut office, "ann", |ann| ann.active = false);

    assert!(office.consider(&recheck()).is_err());
    assert_eq!(engine::stuck_tasks(office.instance(), &office.facts())[0].cause, Lapse::Left("ann".into()));
    office.act("bob", Action::Approve);
}

#[test]
fn nobody_takes_back_a_yes_that_they_could_not_give_again() {
    let mut office = started(&format!("{SEAT}, approve: {{id: b, by: [cai]}}"));
    office.act("ann", Action::Approve);
    make_cfo(&mut office, "bob");
    assert_eq!(refusal(&office, "ann", Action::ApproverWithdraw), Code::IneligibleUser);
}

#[test]
fn an_edit_is_weighed_against_who_was_asked_and_not_only_who_would_be_now() {
    let flow = "{flow: t, form: {owner: {type: user}}, steps: [approve: {id: a, by: [{manager: 1, of: owner}], editable: [owner]}]}";
    let mut office = Office::new(company(["ann", "bob", "cai"]), flow);
    change(&mut office, "bob", |bob| bob.manager = Some("ann".into()));
    office.send(&Command { form: Some(r#"{"owner": "bob"}"#.into()), ..command("ivy", Action::Submit) });
    change(&mut office, "bob", |bob| bob.manager = Some("max".into()));

    let edit = Command { form: Some(r#"{"owner": "cai"}"#.into()), ..office.on_own_task("ann", Action::Approve) };

    assert_eq!(office.consider(&edit).unwrap_err().code, Code::EditChangesRoute);
}

#[test]
fn a_request_that_is_back_with_a_leaver_is_stuck() {
    let mut office = started(SEAT);
    office.act("ann", Action::Return);
    change(&mut office, "ivy", |ivy| ivy.active = false);
    assert_eq!(engine::stuck_tasks(office.instance(), &office.facts())[0].cause, Lapse::Left("ivy".into()));
}

#[test]
fn a_branch_of_a_stored_flow_cannot_go_back_on_a_variable_that_routed_its_sibling() {
    let flow = "{flow: t, form: {amount: {type: decimal, required: true}}, steps: [parallel: {id: p, branches: [
        {id: buying, steps: [
            work: {id: quote, by: [eve], editable: [amount], repeatable: true},
            compute: {id: sum, set: {total: form.amount * 2}},
            approve: {id: a, by: [ann]}]},
        {id: money, steps: [
            approve: {id: b, by: [bob]},
            approve: {id: cfo, by: [max], skip_when: '(variables.total ?? 10000) < 10000'}]}]}]}";
    let mut office = Office::with_stored(company(["ann", "bob", "eve"]), flow);
    let return_to = |office: &Office, step: &str| Command {
        target_step: Some(step.into()),
        ..office.on_own_task("ann", Action::Return)
    };
    office.send(&Command { form: Some(r#"{"amount": 100}"#.into()), ..command("ivy", Action::Submit) });
    office.act("eve", Action::Complete);
    office.send(&return_to(&office, "quote"));
    assert_eq!(waiting_on(&office), ["eve", "bob"]);
    office.act("eve", Action::Complete);
    office.act("bob", Action::Approve);
    assert_eq!(waiting_on(&office), ["ann"]);
    assert_eq!(office.consider(&return_to(&office, "quote")).unwrap_err().code, Code::Irreversible);
    office.send(&return_to(&office, "initiator"));
}

#[test]
fn pooled_work_that_is_called_back_from_an_admins_stand_in_is_an_ordinary_pool_again() {
    let mut office = started(
        "approve: {id: a, by: [ann]}, work: {id: book, by: [bob, cai], rule: pool, editable: [amount], repeatable: true}",
    );
    send_away(&mut office, "bob", "eve", Some(Grant::new("zed".into(), "ill")));
    office.act("ann", Action::Approve);
    office.act("eve", Action::Claim);
    office.send(&Command { form: Some(r#"{"amount": 200}"#.into()), ..office.on_own_task("eve", Action::Execute) });
    office.act("ann", Action::Approve);
    let risk_of_claim = |actor| office.consider(&office.on_own_task(actor, Action::Claim)).unwrap().entry.risk_level();
    assert_eq!((risk_of_claim("cai"), risk_of_claim("eve")), (RiskLevel::Normal, RiskLevel::High));
}

const CFO: &str = "approve: {id: a, by: [{role: cfo}], rule: all}";

#[test]
fn a_seat_that_comes_back_by_way_of_a_manager_still_needs_its_role() {
    let mut office = started(CFO);
    office.act("ann", Action::Escalate);
    let hand_back = naming("ann", office.on_own_task("max", Action::Delegate));
    let mut later = office.clone();
    office.send(&hand_back);
    make_cfo(&mut office, "bob");
    assert_eq!(refusal(&office, "ann", Action::Approve), Code::IneligibleUser);

    make_cfo(&mut later, "bob");
    assert_eq!(later.consider(&hand_back).unwrap_err().code, Code::IneligibleUser);
    later.act("max", Action::Approve);
}

#[test]
fn the_manager_of_a_delegate_or_a_sharer_has_no_more_say_than_they_had() {
    for hand_on in [Action::Delegate, Action::Forward] {
        let mut office = started(CFO);
        office.send(&naming("eve", office.on_own_task("ann", hand_on)));
        office.act("eve", Action::Escalate);
        office.consider(&office.on_own_task("max", Action::Approve)).unwrap();
        make_cfo(&mut office, "bob");
        assert_eq!(refusal(&office, "max", Action::Approve), Code::IneligibleUser, "{hand_on}");
    }
}

#[test]
fn a_leavers_delegate_may_finish_the_task_but_is_not_asked_about_a_new_amount() {
    for hand_on in [Action::Delegate, Action::Forward] {
        let mut office =
            started("approve: {id: a, by: [{manager: 1}]}, approve: {id: b, by: [bob], editable: [amount]}");
        office.send(&naming("eve", office.on_own_task("max", hand_on)));
        change(&mut office, "max", |max| max.active = false);
        change(&mut office, "ivy", |ivy| ivy.manager = Some("cai".into()));
        office.act("eve", Action::Approve);
        office.send(&Command {
            form: Some(r#"{"amount": 900000}"#.into()),
            ..office.on_own_task("bob", Action::Approve)
        });
        assert_eq!(waiting_on(&office), ["cai"], "{hand_on}");
    }
}

#[test]
fn where_every_post_counts_one_role_does_not_stand_for_another() {
    let mut office = started("approve: {id: a, by: [{role: cfo}, {role: staff}], exclude: [cai], rule: all}");
    change(&mut office, "ann", |ann| ann.roles = vec!["staff".into()]);
    change(&mut office, "max", |max| max.roles = vec!["cfo".into()]);
    assert_eq!(refusal(&office, "ann", Action::Approve), Code::IneligibleUser);
    change(&mut office, "max", |max| max.roles.clear());
    assert_eq!(refusal(&office, "ann", Action::Approve), Code::IneligibleUser, "the post is vacant");
    change(&mut office, "eve", |eve| eve.roles.push("cfo".into()));
    office.act("ann", Action::Approve);
}

#[test]
fn a_hundred_percent_misses_a_leaver_as_all_does() {
    let office = started("approve: {id: a, by: [ann, gone], rule: {percent: 100}}");
    assert_eq!(office.instance().status, InstanceStatus::Suspended);
}
