//! REMIND.

use jiff::SignedDuration;

use crate::{
    engine::{clock, turn::Turn},
    history::{Change, Right},
    refusal::{Refusal, require},
};

const INITIATORS_PAUSE: SignedDuration = SignedDuration::from_hours(1);

pub fn remind(turn: &mut Turn<'_>) -> Result<(), Refusal> {
    let task = turn.task().id;
    if let (Right::Initiator, Some(last)) = (turn.entry.right, turn.task().reminders.last_by_initiator_at) {
        let next = last.plus(INITIATORS_PAUSE);
        require!(next <= turn.entry.at, RemindedRecently, "You can remind task {task} again at {next}.";
            time = next);
    }
    if turn.entry.right == Right::Timer {
        clock::repeat_reminder(turn, task);
    }
    turn.record(Change::TaskReminded(task));
    Ok(())
}
