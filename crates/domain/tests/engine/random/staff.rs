//! The company of the random runs, and the changes to its directory.

use std::collections::BTreeSet;

use huiqian_domain::{
    directory::{Away, Department, Directory, Permission, User},
    fields::{Fields, Object},
    ids::UserId,
    instance::Grant,
    time::Time,
};
use jiff::SignedDuration;
use serde_json::json;

use super::{Dice, STAFF};
use crate::office::company;

/// More than any random form asks for.
const NO_LIMIT: i64 = 1_000_000;

pub struct Staff {
    pub today: Directory,
    ever_in_finance: BTreeSet<&'static str>,
}

impl Staff {
    /// `gone` has left, and `1001` is a staff number. Now and then the initiator has rights that are no use to her.
    pub fn new(dice: &mut Dice) -> Self {
        let today = company(STAFF.into_iter().chain(["gone", "1001"]));
        let mut staff = Self { today, ever_in_finance: ["bob", "cai", "dev"].into() };
        for (id, head, parent) in [("hq", "max", None), ("sales", "dev", Some("hq")), ("plant", "ivy", Some("hq"))] {
            let (head, parent) = (Some(head.into()), parent.map(Into::into));
            let calendar = (id == "hq").then(|| "early".into());
            staff.today.put_department(Department { head, parent, calendar, ..Department::new(id.into()) });
        }
        for (id, department) in STAFF.into_iter().zip(["hq", "sales", "hq", "sales", "plant", "plant", "sales"]) {
            staff.change(id, |user| user.department = Some(department.into()));
        }
        for id in ["bob", "cai", "dev"] {
            staff.change(id, |user| user.roles = vec!["finance".into()]);
        }
        for id in ["bob", "cai", "dev", "ivy"] {
            staff.change(id, |user| user.manager = Some("ann".into()));
        }
        let limits = [Some(1000), Some(500), Some(10_000), Some(10_000), None, Some(1000), Some(10_000)];
        for ((id, limit), shares) in STAFF.into_iter().zip(limits).zip([60, 10, 30, 30, 10, 0, 10]) {
            staff.change(id, |user| user.attributes = attributes(limit, Some(shares)));
        }
        staff.change("max", |user| user.attributes = attributes(Some(20_000), Some(60)));
        staff.change("1001", |user| user.attributes = attributes(None, Some(10)));
        for (id, calendar) in [("bob", "late"), ("eve", "late"), ("max", "late")] {
            staff.change(id, |user| user.calendar = Some(calendar.into()));
        }
        staff.change("gone", |user| user.active = false);
        if dice.one_in(4) {
            staff.change("ivy", |user| user.permissions = vec![Permission::Admin]);
        }
        staff
    }

    /// Someone leaves or comes back, gains or loses a role, gets another manager, or names a stand-in. Says which.
    pub fn shake_up(&mut self, now: Time, dice: &mut Dice) -> String {
        let id = dice.pick(&STAFF);
        let mut user = self.today.user(id).unwrap().clone();
        match dice.below(8) {
            0 | 1 => user.active = !user.active,
            2..=4 if user.roles.contains(&"finance".into()) => user.roles.clear(),
            2 | 3 => {
                user.roles.push("finance".into());
                self.ever_in_finance.insert(id);
            }
            4 if id != "ann" => user.manager = Some(dice.pick(&["ann", "max", "gone"]).into()),
            _ => {
                let to = if dice.one_in(10) { "sys" } else { dice.pick(&STAFF) };
                let until = dice.one_in(4).then(|| now.plus(SignedDuration::from_hours(3)));
                let grant = dice.one_in(3).then(|| Grant::new(dice.pick(&["zed", "ivy"]).into(), "on leave"));
                user.away = (!dice.one_in(4)).then(|| Away { to: to.into(), from: None, until, grant });
            }
        }
        let User { active, roles, manager, away, .. } = &user;
        let line = format!("directory: {id} is active: {active}, {roles:?}, under {manager:?}, away: {away:?}");
        self.today.put_user(user);
        line
    }

    /// Someone gets another signing limit and other shares, or loses them. Says which.
    pub fn regrade(&mut self, dice: &mut Dice) -> String {
        let id = if dice.one_in(3) { dice.pick(&["ann", "max"]) } else { dice.pick(&STAFF) };
        let limit = dice.pick(&[None, Some(100), Some(1000), Some(10_000), Some(NO_LIMIT)]);
        let shares = (!dice.one_in(10)).then(|| dice.pick(&[0, 10, 30, 60]));
        self.change(id, |user| user.attributes = attributes(limit, shares));
        format!("directory: {id} has the limit {limit:?} and the shares {shares:?}")
    }

    /// Everyone at their desk, with every role that they ever had, with shares, and with no limit to speak of.
    pub fn all_back(&self) -> Directory {
        let mut directory = self.today.clone();
        for id in STAFF {
            let roles = self.ever_in_finance.get(id).map(|_| "finance".into()).into_iter().collect();
            directory.put_user(User { active: true, away: None, roles, ..self.today.user(id).unwrap().clone() });
        }
        for id in STAFF.into_iter().chain(["max", "1001"]) {
            let user = directory.user(id).unwrap().clone();
            let shares = user.attributes.get("shares").map_or(Some(10), |shares| shares.as_i64());
            directory.put_user(User { attributes: attributes(Some(NO_LIMIT), shares), ..user });
        }
        directory
    }

    fn change(&mut self, id: &str, change: impl FnOnce(&mut User)) {
        let mut user = self.today.user(id).unwrap().clone();
        change(&mut user);
        self.today.put_user(user);
    }
}

/// Adds someone whom no flow and no random command names, and who is fit for any seat.
pub fn hire(directory: &mut Directory) -> UserId {
    let id = UserId::from(format!("new{}", directory.users().len()).as_str());
    directory.put_user(User { attributes: attributes(Some(NO_LIMIT), Some(30)), ..User::new(id.clone()) });
    id
}

fn attributes(limit: Option<i64>, shares: Option<i64>) -> Fields {
    let known = [("limit", limit), ("shares", shares)]
        .into_iter()
        .filter_map(|(name, value)| Some((name.into(), json!(value?))));
    known.collect::<Object>().into()
}
