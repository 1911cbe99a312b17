//! What people have typed in the console and not yet sent.

use huiqian_domain::{
    ids::{TenantId, UserId},
    time::Time,
};
use sqlx::PgConnection;

use crate::{Result, sql::At};

/// For each person. Past either, those that would expire soonest go.
const MOST: i64 = 500;
const MOST_BYTES: i64 = 32 << 20;

pub struct Draft {
    pub subject: String,
    pub saved_at: Time,
    pub form: String,
    pub outcome: Option<String>,
}

pub struct NewDraft<'a> {
    pub subject: &'a str,
    pub form: &'a str,
    pub outcome: Option<&'a str>,
    /// How long ago it was typed, if it could not be saved then.
    pub seconds_old: u32,
    pub kept_for_days: i32,
}

/// One person's drafts.
#[derive(Clone, Copy)]
pub struct Drafts<'a>(pub &'a TenantId, pub &'a UserId);

type Row = (String, At, String, Option<String>);

impl From<Row> for Draft {
    fn from((subject, At(saved_at), form, outcome): Row) -> Self {
        Self { subject, saved_at, form, outcome }
    }
}

impl Drafts<'_> {
    /// It replaces the one with the same subject, unless that was typed later.
    pub async fn save(self, db: &mut PgConnection, new: NewDraft<'_>) -> Result<()> {
        sqlx::query(
            "with others as (
                 select subject, count(*) over later as count,
                        sum(octet_length(form) + coalesce(octet_length(outcome), 0)) over later as bytes
                 from draft where tenant = $1 and person = $2 and subject <> $3 window later as (order by expires_at desc)
             ), dropped as (
                 delete from draft
                 where tenant = $1 and person = $2 and subject = any(array(select subject from others where count >= $7 or bytes > $8))
             )
             insert into draft values ($1, $2, $3, now() - $9 * interval '1 second', now() + $6 * interval '1 day', $4, $5)
             on conflict (tenant, person, subject) do update
             set saved_at = excluded.saved_at, expires_at = excluded.expires_at, form = $4, outcome = $5
             where $9 = 0 or draft.saved_at < excluded.saved_at",
        )
        .bind(self.0.as_str())
        .bind(self.1.as_str())
        .bind(new.subject)
        .bind(new.form)
        .bind(new.outcome)
        .bind(new.kept_for_days)
        .bind(MOST)
        .bind(MOST_BYTES)
        .bind(i64::from(new.seconds_old))
        .execute(db)
        .await?;
        Ok(())
    }

    pub async fn find(self, db: &mut PgConnection, subject: &str) -> Result<Option<Draft>> {
        let query = sqlx::query_as::<_, Row>(
            "select subject, saved_at, form, outcome from draft where tenant = $1 and person = $2 and subject = $3",
        );
        Ok(query.bind(self.0.as_str()).bind(self.1.as_str()).bind(subject).fetch_optional(db).await?.map(Draft::from))
    }

    /// Those whose subjects begin so, newest first, each with only the first `form_bytes` of its form.
    pub async fn list(self, db: &mut PgConnection, prefix: &str, form_bytes: i32) -> Result<Vec<Draft>> {
        let query = sqlx::query_as::<_, Row>(
            "select subject, saved_at, left(form, $4), null::text from draft
             where tenant = $1 and person = $2 and starts_with(subject, $3)",
        );
        let mut rows =
            query.bind(self.0.as_str()).bind(self.1.as_str()).bind(prefix).bind(form_bytes).fetch_all(db).await?;
        rows.sort_by_key(|(_, At(saved_at), ..)| std::cmp::Reverse(*saved_at));
        Ok(rows.into_iter().map(Draft::from).collect())
    }

    pub async fn discard(self, db: &mut PgConnection, subject: &str) -> Result<()> {
        let query = sqlx::query("delete from draft where tenant = $1 and person = $2 and subject = $3");
        query.bind(self.0.as_str()).bind(self.1.as_str()).bind(subject).execute(db).await?;
        Ok(())
    }
}
