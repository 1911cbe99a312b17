//! Random commands on random flows. `HUIQIAN_RANDOM_COMMANDS` and `HUIQIAN_RANDOM_SEED` set the length and the seed.

mod amending;
mod commands;
mod coverage;
mod deadlines;
mod finishing;
mod flows;
mod forms;
mod invariants;
mod migrations;
mod oracle;
mod policy;
mod request;
mod revisions;
mod staff;
mod subscriber;
mod values;

use std::{collections::BTreeMap, env, sync::Arc};

use coverage::{Coverage, Move};
use huiqian_domain::{command::Action, ids::UserId, status::InstanceStatus};
use jiff::SignedDuration;
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus, seq::IndexedRandom};
use request::Request;
use staff::Staff;
use strum::IntoEnumIterator;
use subscriber::Subscriber;

use crate::office::{self, Office};

const STAFF: [&str; 7] = ["ann", "bob", "cai", "dev", "eve", "fay", "ivy"];
const COMMANDS_A_REQUEST: usize = 120;
/// From this many commands on, every key must have met every move.
const LONG_RUN: usize = 500_000;

struct Dice(Xoshiro256PlusPlus);

impl Dice {
    fn one_in(&mut self, times: u32) -> bool {
        self.0.random_ratio(1, times)
    }

    fn below(&mut self, end: usize) -> usize {
        self.0.random_range(0..end)
    }

    fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        items.choose(&mut self.0).unwrap().clone()
    }
}

#[derive(Default)]
struct Score {
    sent: usize,
    /// Accepted and sent.
    actions: BTreeMap<Action, (usize, usize)>,
    endings: BTreeMap<String, usize>,
    /// How many of the states reached were approved, or led to approval when brought to their end.
    approvals: usize,
    coverage: Coverage,
    migrations: migrations::Effects,
}

fn play(seed: u64, score: &mut Score) {
    let mut dice = Dice(Xoshiro256PlusPlus::seed_from_u64(seed));
    let flow = flows::flow(&mut dice);
    let mut staff = Staff::new(&mut dice);
    let mut request = Request::new(Office::with_stored(staff.today.clone(), &flow), seed, &flow);
    let (mut subscriber, mut was_forced, mut owes_recheck) = (Subscriber::default(), false, false);
    let has_policy = values::has_policy(request.office.flow());
    request.office.requests = values::ORDERS.clone();
    deadlines::publish_calendars(&mut request.office);
    // Some requests stay on their version, and for some the directory and the table stand still.
    let (migrates, is_calm) = (dice.one_in(2), dice.one_in(8));
    for _ in 0..COMMANDS_A_REQUEST {
        if has_policy && !is_calm && dice.one_in(20) {
            let rates = ["eur", "gbp", "chf"].map(|currency| (currency, dice.pick(&[1, 2, 3])));
            request.publish_rates(&rates[..dice.pick(&[2, 3, 3])]);
        }
        let office = &mut request.office;
        office.now = office.now.plus(SignedDuration::from_mins(dice.below(50) as i64));
        if !is_calm && dice.one_in(if has_policy { 7 } else { 10 }) {
            let is_regrading = has_policy && dice.one_in(3);
            request.log.note(if is_regrading {
                staff.regrade(&mut dice)
            } else {
                staff.shake_up(office.now, &mut dice)
            });
            office.catalog.directory = Arc::new(staff.today.clone());
            owes_recheck = true;
        }
        let before = office.instance.clone();
        let is_running = before.as_ref().is_some_and(|instance| instance.status == InstanceStatus::Running);
        let result = if before.is_some() && dice.one_in(300) {
            Ok(office.withdraw_form())
        } else {
            // Other commands may get in before the processor has noticed a change.
            let command = if owes_recheck && is_running && dice.one_in(2) {
                owes_recheck = false;
                office::command(&UserId::DIRECTORY, Action::Recheck)
            } else if migrates && before.is_some() && dice.one_in(10) {
                migrations::publish_and_ask(&mut request, &mut dice)
            } else {
                commands::command(office, &mut dice)
            };
            let office = &request.office;
            invariants::check_answer(office, &command, &office.consider(&command));
            let result = request.send(&command);
            let (accepted, sent) = score.actions.entry(command.action).or_default();
            (*accepted, *sent, score.sent) = (*accepted + usize::from(result.is_ok()), *sent + 1, score.sent + 1);
            was_forced |= result.is_ok() && command.action == Action::Jump && command.force;
            if let Some(before) = before.as_ref().filter(|_| result.is_ok()) {
                score.migrations.note(&request.office, before);
                if command.action == Action::Migrate {
                    migrations::check(&request, &command, before, is_calm);
                }
            }
            result
        };
        let Ok(events) = result else { continue };
        subscriber.read(&events);
        subscriber.assert_agrees_with(request.office.instance());
        invariants::check_state(&request.office, before.as_ref(), was_forced);
        forms::check(&request, before.as_ref());
        deadlines::check(&request, before.as_ref());
        let finished = finishing::assert_can_finish(&request, staff.all_back());
        if finished.office.instance().status == InstanceStatus::Approved {
            score.approvals += 1;
            score.coverage.note(seed, &finished, &request.office.history);
        }
        if request.office.instance().status.is_final() && dice.one_in(2)
            || before.is_some_and(|before| before.status.is_final())
        {
            break;
        }
    }
    let ending = request.office.instance.as_ref().map_or("never started".into(), |it| it.status.to_string());
    *score.endings.entry(ending).or_default() += 1;
}

#[test]
fn no_run_of_commands_approves_wrongly_breaks_an_invariant_or_strands_a_request() {
    let setting = |name, default| env::var(name).map_or(default, |value| value.parse().unwrap());
    let (commands, mut seed) = (setting("HUIQIAN_RANDOM_COMMANDS", 15_000), setting("HUIQIAN_RANDOM_SEED", 1) as u64);
    let mut score = Score::default();
    while score.sent < commands {
        play(seed, &mut score);
        seed += 1;
    }

    println!("{} commands; requests left as {:?}", score.sent, score.endings);
    println!("the oracle agreed with {} approvals", score.approvals);
    assert!(score.approvals * 10 >= score.sent, "the oracle had too little to judge");
    println!("{}", score.coverage);
    score.migrations.assert_all_were_seen();
    for it in Move::iter().filter(|it| *it == Move::Submit || commands >= LONG_RUN) {
        score.coverage.assert_has_every_key_after(it);
    }
    for action in Action::iter().filter(|action| !matches!(action, Action::Unknown | Action::Revoke | Action::Amend)) {
        let (accepted, sent) = score.actions[&action];
        println!("{action:<18} {accepted:>7} accepted of {sent:>7}");
        assert!(accepted * 100 >= sent, "{action} was nearly always refused, so it was hardly tested");
    }
}
