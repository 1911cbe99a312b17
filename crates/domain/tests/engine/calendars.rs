//! `calendar: approver`, with several calendars. The clock starts on Monday 2027-01-04 at 09:00 UTC.

use huiqian_domain::{
    calendar::Calendar,
    catalog::Unloadable,
    command::{Action, Command},
    directory::Directory,
};
use jiff::SignedDuration;

use crate::office::{Office, command};

const COMPANY: &str = "
users:
  - {id: ivy}
  - {id: zed, permissions: ['approval:admin']}
  - {id: ann, department: east, manager: sam}
  - {id: sam, department: east, calendar: late}
  - {id: bob}
  - {id: kim, calendar: early, away: {to: sam}}
departments:
  - {id: all, calendar: early}
  - {id: east, parent: all}
";

fn submitted(step: &str) -> Office {
    let flow = format!("{{flow: t, calendar: approver, steps: [approve: {{id: a, due: 2h, {step}}}]}}");
    let mut office = Office::new(Directory::parse(COMPANY).unwrap(), &flow);
    for (id, hours) in [("early", "02:00-10:00"), ("late", "14:00-22:00")] {
        let calendar = Calendar::parse(&format!("{{calendar: {id}, time_zone: UTC, hours: {hours}}}")).unwrap();
        office.catalog.put_calendar(calendar.into());
    }
    office.send(&command("ivy", Action::Submit));
    office
}

/// Of the open tasks, as day and hour.
fn deadlines(office: &Office) -> Vec<String> {
    let open = office.instance().tasks.iter().filter(|task| task.status.is_open());
    open.map(|task| task.due_at().unwrap().timestamp().strftime("%a %R").to_string()).collect()
}

fn suspend_for(office: &mut Office, hours: i64) {
    office.send(&command("zed", Action::AdminSuspend));
    office.now = office.now.plus(SignedDuration::from_hours(hours));
    office.send(&command("zed", Action::AdminResume));
}

#[test]
fn each_task_counts_in_its_holders_calendar() {
    assert_eq!(deadlines(&submitted("by: [ann, sam, bob]")), ["Tue 03:00", "Mon 16:00", "Mon 11:00"]);
}

#[test]
fn a_stand_in_who_gets_the_task_at_once_has_it_in_their_own() {
    assert_eq!(deadlines(&submitted("by: [kim]")), ["Mon 16:00"]);
}

#[test]
fn a_pool_is_due_when_all_its_people_have_had_their_time_and_a_claim_keeps_that() {
    let mut office = submitted("by: [bob, ann, sam], rule: pool");
    assert_eq!(deadlines(&office), ["Tue 03:00"]);
    office.act("bob", Action::Claim);
    assert_eq!(deadlines(&office), ["Tue 03:00"]);
}

#[test]
fn escalation_starts_anew_in_the_managers_calendar() {
    let mut office = submitted("by: [ann]");
    office.act("ann", Action::Escalate);
    assert_eq!(deadlines(&office), ["Mon 16:00"]);
}

#[test]
fn thawing_gives_each_holder_the_working_time_that_they_had_left() {
    let mut office = submitted("by: [ann, sam]");
    suspend_for(&mut office, 6);
    assert_eq!(deadlines(&office), ["Tue 04:00", "Mon 17:00"]);
}

#[test]
fn delegation_keeps_the_deadline_and_thawing_never_brings_it_forward() {
    let mut office = submitted("by: [sam], on_timeout: approve");
    office.send(&Command { users: vec!["ann".into()], ..office.on_own_task("sam", Action::Delegate) });
    assert_eq!(deadlines(&office), ["Mon 16:00"]);
    // Ann has gone home, so in her calendar nothing is left.
    office.now = office.now.plus(SignedDuration::from_hours(2));
    suspend_for(&mut office, 1);
    assert_eq!(deadlines(&office), ["Mon 16:00"]);
}

#[test]
fn a_replica_that_cannot_load_somebodys_calendar_decides_nothing() {
    let mut office = submitted("by: [ann]");
    assert!(office.catalog.can_run(office.instance()).is_ok());
    office.catalog.put_unloadable_calendar("early".into(), Unloadable("it is newer".into()));
    assert!(office.catalog.can_run(office.instance()).is_err());
}
