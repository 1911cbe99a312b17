//! An oracle that agreed with everything would pass every run, so here it is shown approvals that it must not accept.

use std::sync::Arc;

use huiqian_domain::{
    command::{Action, Command},
    directory::{Directory, User},
    fields::Fields,
    history::{Change, Entry},
    ids::TaskId,
};

use super::{Moment, Oracle};
use crate::office::{Office, command, company};

const FLOW: &str = "
flow: t
form: {amount: {type: decimal}}
steps:
  - approve: {id: first, by: [ann]}
  - approve: {id: second, by: [{role: finance}], rule: all}
  - approve: {id: board, by: [cai], skip_when: form.amount < 5000}";

/// Ann and then Bob approve 100. `forge` may alter each entry and the directory before the oracle sees them.
fn objection(forge: impl Fn(&mut Entry, &mut Directory)) -> Option<&'static str> {
    let mut directory = company(["ann", "cai"]);
    directory.put_user(accountant("bob"));
    let (mut office, mut oracle) = (Office::new(directory.clone(), FLOW), Oracle::default());
    let submit = Command { form: Some(r#"{"amount": 100}"#.into()), ..command("ivy", Action::Submit) };
    let approve = |actor, task: i32| Command { task_id: Some(TaskId(task)), ..command(actor, Action::Approve) };
    [submit, approve("ann", 1), approve("bob", 2)].iter().find_map(|command| {
        office.send(command);
        let mut entry = office.history.last().unwrap().clone();
        forge(&mut entry, &mut directory);
        let now = Moment::new(Arc::new(directory.clone()), Arc::default(), office.now);
        oracle.read([office.flow(); 2], command, &entry, &now).err().map(|fault| fault.kind)
    })
}

fn accountant(id: &str) -> User {
    User { roles: vec!["finance".into()], ..User::new(id.into()) }
}

fn edit_by(editor: &str, amount: u32) -> impl Fn(&mut Entry, &mut Directory) {
    move |entry, _| {
        if entry.actor.as_str() == editor {
            let values = Fields::from_stored(format!(r#"{{"amount":{amount}}}"#));
            entry.changes.insert(0, Change::FormEdited { values, material: true, filled_in: Vec::new(), title: None });
        }
    }
}

#[test]
fn an_edit_must_be_seen_by_everyone_and_must_not_dodge_a_step() {
    assert_eq!(objection(edit_by("ann", 200)), None);
    assert_eq!(objection(edit_by("bob", 200)), Some("a yes was on other values"));
    assert_eq!(objection(edit_by("ann", 9000)), Some("a step that the form demands was skipped"));
}

#[test]
fn everyone_with_the_role_must_be_asked() {
    assert_eq!(objection(|_, directory| directory.put_user(accountant("dev"))), Some("someone named had no seat"));
}

#[test]
fn a_yes_needs_the_role_at_that_moment() {
    let bob_moves_on = |entry: &mut Entry, directory: &mut Directory| {
        if entry.actor.as_str() == "bob" {
            directory.put_user(User::new("bob".into()));
        }
    };
    assert_eq!(objection(bob_moves_on), Some("the role that gave the seat was lost"));
}
