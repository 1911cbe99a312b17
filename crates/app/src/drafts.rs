//! What someone has typed in the console and not yet sent. It is theirs alone, on whichever device they sign in.

use huiqian_api::Problem;
use huiqian_domain::command::check_text;
pub use huiqian_store::drafts::Draft;
use huiqian_store::drafts::Drafts;

use super::{Caller, Gateway};

pub const DAYS: i32 = 90;
const SUBJECT_BYTES: usize = 512;

fn of(caller: &Caller) -> Drafts<'_> {
    Drafts(&caller.tenant, caller.id())
}

/// It replaces the one with the same subject, and is kept for at least so many days.
pub async fn save(
    gateway: &Gateway,
    caller: &Caller,
    subject: &str,
    form: &str,
    outcome: Option<&str>,
    days: i32,
) -> Result<(), Problem> {
    check_text("subject", Some(subject), SUBJECT_BYTES)?;
    gateway.db(async |db| of(caller).save(db, subject, form, outcome, days).await).await
}

pub async fn find(gateway: &Gateway, caller: &Caller, subject: &str) -> Result<Option<Draft>, Problem> {
    gateway.db(async |db| of(caller).find(db, subject).await).await
}

/// Those whose subjects begin so, newest first, each with only the first `form_bytes` of its form.
pub async fn list(gateway: &Gateway, caller: &Caller, prefix: &str, form_bytes: i32) -> Result<Vec<Draft>, Problem> {
    gateway.db(async |db| of(caller).list(db, prefix, form_bytes).await).await
}

pub async fn discard(gateway: &Gateway, caller: &Caller, subject: &str) -> Result<(), Problem> {
    gateway.db(async |db| of(caller).discard(db, subject).await).await
}
