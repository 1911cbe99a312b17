//! A flow's `expires`: the one timer that is the request's own. It runs while the request is frozen, too.

use jiff::Timestamp;
use serde_json::Value;

use super::{formulas::Reads, turn::Turn, walk};
use crate::{
    calendar::Calendar,
    command::Action,
    event::Timer,
    expression::{Failure, Root},
    flow::Deadline,
    form::Flaw,
    history::Change,
    instance::Instance,
    refusal::{Code, Refusal, require},
    status::InstanceStatus,
    time::Time,
};

/// On SUBMIT, and after each edit. An edit can bring it forward, but never put it off.
pub(super) fn follow_form(turn: &mut Turn<'_>) -> Result<(), Refusal> {
    let is_new = turn.entry.action.starts() || turn.entry.action == Action::Migrate;
    let Some(expires) = turn.flow.expires.as_ref().filter(|_| is_new || turn.instance.expiry.is_some()) else {
        return Ok(());
    };
    let at = match expires {
        Deadline::After(span) => turn.instance.started_at.plus(Calendar::default().length(*span)),
        // The form's date is the last for approving what it asks, and has often passed by the time that is revoked.
        Deadline::At(_) if turn.instance.is_revocation() => return Ok(()),
        Deadline::At(expression) => {
            let lookup = turn.lookup(None);
            let at = lookup.evaluate(expression, None, &Reads::default()).and_then(|value| time(&value));
            at.map_err(|failure| lookup.failed(expression, &failure))?
        }
    };
    if at <= turn.entry.at {
        // A mistyped year must not become a final rejection.
        let field = expires.expression().and_then(|expression| expression.keys(Root::Form).next());
        let field = field.map_or("form".into(), |field| format!("form.{field}"));
        let refusal = Code::InvalidForm.because(format!("With `{field}` as it is, the request would expire at once."));
        return Err(refusal.at(&field).with(field, Flaw::InThePast));
    }
    if turn.instance.expiry.is_none_or(|timer| at < timer.at) {
        let timer = Timer { timer_id: turn.instance.last_timer.next(), action: Action::Expire, at };
        turn.record(Change::ExpirySet(Some(timer)));
    }
    Ok(())
}

/// For a migration to a version that has another `expires`, or none.
pub(super) fn start_anew(turn: &mut Turn<'_>) -> Result<(), Refusal> {
    if turn.instance.expiry.is_some() {
        turn.record(Change::ExpirySet(None));
    }
    follow_form(turn)
}

/// The moment that an expression gave.
pub(super) fn time(value: &Value) -> Result<Time, Failure> {
    let time = value.as_str().and_then(|text| text.parse::<Timestamp>().ok());
    time.map(Time::from).ok_or(Failure::NoResult("at".into(), "it is not a date"))
}

/// Once something has been paid, to reject the request would be untrue.
pub(super) fn end_if_too_late(turn: &mut Turn<'_>) {
    if turn.instance.expiry.is_some() && turn.instance.visits.values().any(|visit| visit.irreversible) {
        turn.record(Change::ExpirySet(None));
    }
}

/// The timer may be late, and must not be overtaken by a yes.
pub(super) fn require_in_time(instance: &Instance, action: Action, now: Time) -> Result<(), Refusal> {
    use Action::*;
    let Some(expiry) = instance.expiry.filter(|expiry| expiry.at <= now) else { return Ok(()) };
    require!(
        matches!(action, Expire | Comment | Remind | Withdraw | AdminTerminate),
        WrongInstanceStatus,
        "The request expired at {}, so it takes no {action}.",
        expiry.at;
        cause = "expired", time = expiry.at
    );
    Ok(())
}

pub(super) fn expire(turn: &mut Turn<'_>) {
    turn.entry.comment = Some("The request expired.".into());
    walk::end_instance(turn, InstanceStatus::Rejected);
}
