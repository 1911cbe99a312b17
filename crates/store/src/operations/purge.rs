//! Erases old instances, keeping only what stops a replay from doing harm.

use huiqian_domain::{command::FormWithdrawn, ids::UserId, stored, time::Time};
use sqlx::{Connection, PgConnection};

use super::unused_files;
use crate::{
    Error, Result,
    sql::{At, column},
};

/// The processor waits for the instances of a page, so it is small.
const PAGE: usize = 500;

/// The numbers of the instances that ended before `before` and are not yet purged.
pub async fn due(db: &mut PgConnection, tenant: Option<&str>, before: Time) -> Result<Vec<i64>> {
    let due = sqlx::query_scalar(
        "select instance from instance_status
         where ended_at < $1 and started_at is not null and ($2::text is null or tenant = $2) order by instance",
    );
    Ok(due.bind(At(before)).bind(tenant).fetch_all(db).await?)
}

/// Erases the instances, and then whatever else is older than `before` and belongs to no living instance.
/// If it is interrupted, doing it again finishes the work.
pub async fn erase(db: &mut PgConnection, instances: &[i64], tenant: Option<&str>, before: Time) -> Result<()> {
    for page in instances.chunks(PAGE) {
        erase_page(db, page, before).await?;
    }
    // By itself, since the relay renews its lease in the same row.
    sqlx::query("update deployment set purged_at = now()").execute(&mut *db).await?;
    // These tables have no index by instance, so each is gone through once and not for every page.
    sqlx::raw_sql(
        "delete from party using instance where number = party.instance and initiator is null;
         delete from delivery using instance
         where (instance.tenant, instance.id) = (delivery.tenant, delivery.instance_id)
           and flow is not null and initiator is null;
         delete from heard using instance
         where (instance.tenant, instance.id) = (heard.tenant, heard.instance)
           and flow is not null and initiator is null;
         delete from draft using instance
         where (instance.tenant, 'instance:' || instance.id) = (draft.tenant, subject)
           and flow is not null and initiator is null;
         delete from draft where expires_at < now()",
    )
    .execute(&mut *db)
    .await?;
    // A refusal names its actor. Its row stays, or a SUBMIT that was refused could be replayed and accepted.
    sqlx::query(
        "update history set answer = null from instance
         where number = history.instance and initiator is null and answer is not null
           and at < $1 and ($2::text is null or instance.tenant = $2)",
    )
    .bind(At(before))
    .bind(tenant)
    .execute(&mut *db)
    .await?;
    anonymise_notices(db, tenant, before).await
}

async fn erase_page(db: &mut PgConnection, instances: &[i64], before: Time) -> Result<()> {
    let mut tx = db.begin().await?;
    // First, and in the processor's order, so that a comment on its way either commits now or collides.
    let lock = sqlx::query("select from instance_state where instance = any($1) order by instance for update");
    lock.bind(instances).execute(&mut *tx).await?;
    // Someone may have begun to revoke or amend one since it was found to be due.
    let due = sqlx::query_scalar("select instance from instance_status where instance = any($1) and ended_at < $2");
    let instances: &Vec<i64> = &due.bind(instances).bind(At(before)).fetch_all(&mut *tx).await?;
    for statement in [
        // Not deleted: the processor would take a missing row for a new one, and write the state back.
        "update instance_state set stamp = stamp + 1, state = null, early_notice = null where instance = any($1)",
        // An approved instance keeps its business key, so that nobody is paid twice.
        "update instance set initiator = null, title = null, form = null, started_at = null, original = null,
                             business_key = case when holds_key then business_key end
         where number = any($1)",
        "update instance_status set started_at = null where instance = any($1)",
        unused_files::RELEASE,
        "delete from history where instance = any($1)",
        "delete from checkpoint where instance = any($1)",
        "delete from stuck_task where instance = any($1)",
        "delete from seen where instance = any($1)",
    ] {
        sqlx::query(statement).bind(instances).execute(&mut *tx).await?;
    }
    Ok(tx.commit().await?)
}

/// A notice whose SUBMIT never came must still withdraw it, but need not say who withdrew the form or why.
async fn anonymise_notices(db: &mut PgConnection, tenant: Option<&str>, before: Time) -> Result<()> {
    let kept: Vec<(i64, Vec<u8>)> = sqlx::query_as(
        "select number, early_notice from instance_state join instance on number = instance_state.instance
         where early_notice is not null and ($2::text is null or tenant = $2)
           and exists (select from history where instance = number and is_notice and at < $1)",
    )
    .bind(At(before))
    .bind(tenant)
    .fetch_all(&mut *db)
    .await?;
    let anonymise = |(number, bytes): &(i64, Vec<u8>)| {
        let notice = stored::from_bytes(bytes).map_err(|cause| Error::unreadable("a form notice", cause))?;
        let notice = FormWithdrawn { withdrawn_by: UserId::default(), form_id: None, reason: None, ..notice };
        Ok((*number, stored::to_bytes(&notice)))
    };
    let anonymous = kept.iter().map(anonymise).collect::<Result<Vec<_>>>()?;
    sqlx::query(
        "update instance_state set early_notice = notice from unnest($1::bigint[], $2::bytea[]) as new (number, notice)
         where instance = number and early_notice <> notice",
    )
    .bind(column(&anonymous, |(number, _)| *number))
    .bind(column(&anonymous, |(_, notice)| notice.as_slice()))
    .execute(db)
    .await?;
    Ok(())
}
