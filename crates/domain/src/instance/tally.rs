//! Counting. Votes are never stored: they are read off the tasks, so no hand-over can add or lose one.

use rust_decimal::{Decimal, prelude::ToPrimitive};

use super::{Instance, Part, SeatTerms, Task, Verdict, Visit};
use crate::{
    flow::Rule,
    form::exact,
    ids::{SeatId, TaskId},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::EnumIter)]
#[strum(serialize_all = "SCREAMING_SNAKE_CASE")]
pub enum Vote {
    Undecided,
    Yes,
    No,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Seat {
    someone_said_no: bool,
    holder_said_yes: bool,
    waits_before: bool,
    waits_after: bool,
}

impl Seat {
    pub fn vote(self) -> Vote {
        if self.someone_said_no {
            Vote::No
        } else if self.holder_said_yes && !self.waits_before && !self.waits_after {
            Vote::Yes
        } else {
            Vote::Undecided
        }
    }
}

/// What the seats that say each thing count for, together.
#[derive(Clone, Copy, Debug, Default)]
pub struct Weights {
    pub yes: Decimal,
    pub no: Decimal,
    pub undecided: Decimal,
}

impl Weights {
    pub fn total(self) -> Decimal {
        self.yes + self.no + self.undecided
    }

    /// How much must say yes.
    pub fn needed(self, rule: Rule) -> Decimal {
        match rule {
            Rule::AtLeast(weight) => weight.into(),
            Rule::Percent(percent) => percent * self.total() / Decimal::ONE_HUNDRED,
            Rule::All | Rule::Any | Rule::InOrder | Rule::Pool => self.total(),
        }
    }
}

#[derive(Debug)]
pub struct Tally {
    /// By seat ID, removed seats included.
    seats: Vec<Seat>,
    in_order: bool,
    pub yes: usize,
    pub no: usize,
    pub undecided: usize,
    /// The first undecided seat, whose turn it is under `in_order`.
    pub current: Option<SeatId>,
    /// If the step has a `weight`, these decide, and not the counts.
    pub weights: Option<Weights>,
    /// The least favourable vote of the seats that have a veto.
    veto: Vote,
    /// The tasks that wait for the advice of someone they were lent to.
    lent: Vec<TaskId>,
}

impl Tally {
    pub fn of(instance: &Instance, visit: &Visit) -> Self {
        let mut seats = vec![Seat::default(); visit.last_seat.0 as usize + 1];
        for task in instance.tasks_of(visit).filter(|task| task.counts()) {
            let seat = &mut seats[task.seat.0 as usize];
            seat.someone_said_no |= task.says(Verdict::Rejected);
            let is_owed = task.status.is_open() || task.was_cut_short();
            match task.part {
                Part::Before => seat.waits_before |= is_owed,
                Part::After => seat.waits_after |= is_owed,
                Part::Main | Part::Shared => {
                    seat.holder_said_yes |= task.says(Verdict::Approved) || task.says(Verdict::Done);
                }
            }
        }
        let in_order = visit.in_order;
        let lent =
            instance.tasks_of(visit).filter_map(|task| task.returns_to.filter(|_| task.status.is_open())).collect();
        let mut tally =
            Self { seats, in_order, lent, yes: 0, no: 0, undecided: 0, current: None, weights: None, veto: Vote::Yes };
        for &seat in &visit.seats {
            visit.terms_of(seat).into_iter().for_each(|terms| tally.count_terms(terms));
            match tally.seat(seat).vote() {
                Vote::Yes => tally.yes += 1,
                Vote::No => tally.no += 1,
                Vote::Undecided => {
                    tally.undecided += 1;
                    tally.current.get_or_insert(seat);
                }
            }
        }
        tally
    }

    fn count_terms(&mut self, terms: &SeatTerms) {
        let vote = self.seat(terms.seat).vote();
        if terms.has_veto && self.veto != Vote::No && vote != Vote::Yes {
            self.veto = vote;
        }
        if let Some(weight) = terms.weight.as_deref().and_then(exact) {
            let weights = self.weights.get_or_insert_default();
            *match vote {
                Vote::Yes => &mut weights.yes,
                Vote::No => &mut weights.no,
                Vote::Undecided => &mut weights.undecided,
            } += weight;
        }
    }

    pub fn seat(&self, id: SeatId) -> Seat {
        self.seats[id.0 as usize]
    }

    /// How many seats must say yes.
    pub fn needed(&self, rule: Rule) -> usize {
        let seats = self.yes + self.no + self.undecided;
        match rule {
            Rule::All | Rule::InOrder | Rule::Pool => seats,
            Rule::Any => 1,
            Rule::AtLeast(count) => count,
            Rule::Percent(percent) => {
                (percent * Decimal::from(seats) / Decimal::ONE_HUNDRED).ceil().to_usize().unwrap_or(seats)
            }
        }
        .max(1)
    }

    pub fn result(&self, rule: Rule) -> Vote {
        let (is_within_reach, is_reached) = match self.weights {
            Some(it) => (it.yes + it.undecided >= it.needed(rule), it.yes >= it.needed(rule) && self.yes > 0),
            None => (self.yes + self.undecided >= self.needed(rule), self.yes >= self.needed(rule)),
        };
        if !is_within_reach || self.veto == Vote::No || (rule == Rule::Any && self.no > 0) {
            Vote::No
        } else if is_reached && self.veto == Vote::Yes {
            Vote::Yes
        } else {
            Vote::Undecided
        }
    }

    /// Whether a task cannot be decided until others have been. An edit can put an earlier seat back in front of it.
    pub fn blocks(&self, task: &Task) -> bool {
        task.counts()
            && (self.waits_for_other_seats(task) || (task.part.holds_seat() && self.seat(task.seat).waits_before))
    }

    pub fn is_lent(&self, task: &Task) -> bool {
        self.lent.contains(&task.id)
    }

    /// Whether a CREATED task's turn has come.
    pub fn is_turn_of(&self, task: &Task) -> bool {
        let seat = self.seat(task.seat);
        let waits_for_holder = task.part == Part::After && (!seat.holder_said_yes || seat.waits_before);
        !task.counts() || !(self.waits_for_other_seats(task) || waits_for_holder)
    }

    fn waits_for_other_seats(&self, task: &Task) -> bool {
        self.in_order && self.current != Some(task.seat)
    }
}
