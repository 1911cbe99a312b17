//! A request with its revocations and amendments, on random flows. The oracle does not follow them: this holds them to
//! what docs/amending.md promises of the family as a whole.

use huiqian_domain::{
    command::{Action, Command},
    engine::{self, Decided, Facts},
    event::{EventType, Status, TaskType},
    history,
    instance::{Instance, Mark},
    status::InstanceStatus,
};
use rand::{SeedableRng, rngs::Xoshiro256PlusPlus};
use serde_json::{Value, json};

use super::{Dice, commands, deadlines, finishing, flows, request::Request, staff::Staff, values};
use crate::office::Office;

const FAMILIES: u64 = 60;
const COMMANDS_A_FAMILY: usize = 150;

/// Each member's ID is its place.
struct Family {
    blank: Office,
    members: Vec<Office>,
}

impl Family {
    fn place(id: &str) -> usize {
        id.parse().unwrap()
    }

    fn start(&mut self, dice: &mut Dice) {
        let submit = commands::command(&self.blank, dice);
        let mut command =
            Command { instance_id: self.members.len().to_string().into(), business_key: Some("key".into()), ..submit };
        let original = (!self.members.is_empty()).then(|| self.members[dice.below(self.members.len())].instance());
        let original = original.map(|any| self.holders().next().filter(|_| !dice.one_in(3)).unwrap_or(any));
        if let Some(original) = original {
            command.original_id = Some(original.id.clone());
            command.action = dice.pick(&[Action::Amend, Action::Amend, Action::Revoke]);
            command.form.take_if(|_| command.action == Action::Revoke);
        }
        let Ok(decided) = engine::decide(None, &command, &Facts { original, ..self.blank.facts() }) else { return };
        self.members.push(self.blank.clone());
        self.keep(decided);
    }

    fn act(&mut self, dice: &mut Dice) {
        let place = if dice.one_in(5) { dice.below(self.members.len()) } else { self.members.len() - 1 };
        let member = &mut self.members[place];
        let command =
            if dice.one_in(4) { Some(commands::command(member, dice)) } else { finishing::next_command(member) };
        if let Some(Ok(decided)) = command.map(|command| member.consider(&command)) {
            self.keep(decided);
        }
    }

    fn keep(&mut self, decided: Decided) {
        let original = decided.instance.link.as_ref().map(|link| self.members[Self::place(&link.original)].instance());
        let told = engine::tell_original(original, &decided, &self.blank.facts()).unwrap();
        for decided in told.into_iter().chain([decided]) {
            self.members[Self::place(&decided.instance.id)].keep(decided);
        }
    }

    fn instances(&self) -> impl Iterator<Item = &Instance> {
        self.members.iter().map(Office::instance)
    }

    fn holders(&self) -> impl Iterator<Item = &Instance> {
        self.instances().filter(|instance| instance.held_key().is_some())
    }

    fn check(&self) {
        assert!(self.instances().filter(|it| !it.status.is_final()).count() <= 1, "two run at once");
        if self.instances().next().is_some_and(|first| first.status == InstanceStatus::Approved) {
            assert_eq!(self.holders().count(), 1, "one holds the business key");
        }
        for member in &self.members {
            let instance = member.instance();
            let linked =
                || self.instances().filter(|it| it.link.as_ref().is_some_and(|link| link.original == instance.id));
            let approved: Vec<_> =
                linked().filter(|it| it.status == InstanceStatus::Approved).map(|it| &it.id).collect();
            let announced: Vec<_> = member.events.iter().filter_map(|event| event.successor_id.as_ref()).collect();
            assert!(
                approved.len() <= 1 && approved == announced,
                "{approved:?} were approved, {announced:?} announced"
            );
            assert_eq!(matches!(instance.mark(), Some(Mark::Revoked | Mark::Superseded)), !approved.is_empty());
            assert_eq!(instance.awaited().map(|it| &it.id), linked().find(|it| !it.status.is_final()).map(|it| &it.id));
            if instance.link.is_some() {
                assert!(instance.tasks.iter().all(|task| !matches!(task.kind, TaskType::Service | TaskType::Work)));
                assert!(
                    member.events.iter().all(|it| it.kind != EventType::InstanceStatusChanged && it.link.is_some())
                );
            }
            let has_amount_to_pay =
                member.events.iter().any(|it| it.to_status == Some(Status::Approved) && it.form.is_some());
            assert!(!(instance.is_revocation() && has_amount_to_pay));
        }
    }
}

#[test]
fn no_run_of_revocations_and_amendments_pays_again_or_leaves_two_in_force() {
    let mut marks = Vec::new();
    for seed in 0..FAMILIES {
        let mut dice = Dice(Xoshiro256PlusPlus::seed_from_u64(seed));
        let mut flow: Value = serde_json::from_str(&flows::flow(&mut dice)).unwrap();
        for key in ["revoked_by", "amended_by"] {
            flow[key] = json!([{"initiator": true}]);
        }
        let flow = flow.to_string();
        let Request { office: mut blank, log: _log, .. } =
            Request::new(Office::with_stored(Staff::new(&mut dice).all_back(), &flow), seed, &flow);
        blank.requests = values::ORDERS.clone();
        deadlines::publish_calendars(&mut blank);
        let mut family = Family { blank, members: Vec::new() };
        for _ in 0..COMMANDS_A_FAMILY {
            if family.members.is_empty() || dice.one_in(6) {
                family.start(&mut dice)
            } else {
                family.act(&mut dice)
            }
            family.check();
        }
        for member in &family.members {
            let replay = history::replay(&member.catalog, &member.history).unwrap();
            assert_eq!((&replay.instance, &replay.events), (member.instance(), &member.events));
        }
        marks.extend(family.instances().filter_map(Instance::mark));
    }
    for mark in [Mark::Revoked, Mark::Superseded] {
        let count = marks.iter().filter(|it| **it == mark).count();
        println!("{count} were {mark}");
        assert!(count >= 10, "too few were {mark} to judge by");
    }
}
