//! What someone has typed in the console and not yet sent. It is theirs alone, on whichever device they sign in.

use huiqian_api::Problem;
use huiqian_domain::command::check_text;
use huiqian_store::drafts::Drafts;
pub use huiqian_store::drafts::{Draft, NewDraft};

use super::{Caller, Gateway};

const SUBJECT_BYTES: usize = 512;

fn of(caller: &Caller) -> Drafts<'_> {
    Drafts(&caller.tenant, caller.id())
}

pub async fn save(gateway: &Gateway, caller: &Caller, draft: NewDraft<'_>) -> Result<(), Problem> {
    check_text("subject", Some(draft.subject), SUBJECT_BYTES)?;
    gateway.db(async |db| of(caller).save(db, draft).await).await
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
