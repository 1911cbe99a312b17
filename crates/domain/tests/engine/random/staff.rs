//! The company of the random runs, and the changes to its directory.

use std::collections::BTreeSet;

use huiqian_domain::{
    directory::{Away, Department, Directory, Permission, User},
    instance::Grant,
    time::Time,
};
use jiff::SignedDuration;

use super::{Dice, SPARES, STAFF};
use crate::office::company;

pub struct Staff {
    pub today: Directory,
    ever_in_finance: BTreeSet<&'static str>,
}

impl Staff {
    /// `gone` has left, and `1001` is a staff number. Now and then the initiator has rights that are no use to her.
    pub fn new(dice: &mut Dice) -> Self {
        let today = company(STAFF.into_iter().chain(SPARES).chain(["gone", "1001"]));
        let mut staff = Self { today, ever_in_finance: ["bob", "cai", "dev"].into() };
        for (id, head, parent) in [("hq", "max", None), ("sales", "dev", Some("hq")), ("plant", "ivy", Some("hq"))] {
            let (head, parent) = (Some(head.into()), parent.map(Into::into));
            staff.today.put_department(Department { head, parent, ..Department::new(id.into()) });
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

    /// Everyone at their desk, with every role that they ever had.
    pub fn all_back(&self) -> Directory {
        let mut directory = self.today.clone();
        for id in STAFF {
            let roles = self.ever_in_finance.get(id).map(|_| "finance".into()).into_iter().collect();
            directory.put_user(User { active: true, away: None, roles, ..self.today.user(id).unwrap().clone() });
        }
        directory
    }

    fn change(&mut self, id: &str, change: impl FnOnce(&mut User)) {
        let mut user = self.today.user(id).unwrap().clone();
        change(&mut user);
        self.today.put_user(user);
    }
}
