//! Admins' changes to many requests at once. What a run's state and windows say is for the gateway to know.

use huiqian_domain::ids::{TenantId, UserId};
use sqlx::PgConnection;

use crate::Result;

/// Of one person's. A run of 100,000 requests takes a few megabytes.
const MOST: i64 = 20;

#[derive(sqlx::FromRow)]
pub struct StoredRun {
    pub stamp: i32,
    pub is_stopped: bool,
    pub state: String,
}

/// One person's run of this ID, whether or not there is one.
#[derive(Clone, Copy)]
pub struct Run<'a> {
    pub tenant: &'a TenantId,
    pub person: &'a UserId,
    pub id: &'a str,
}

impl Run<'_> {
    /// Unless it exists. It lasts a day, and makes room by dropping the person's oldest.
    pub async fn create(self, db: &mut PgConnection, state: &str) -> Result<()> {
        sqlx::query(
            "with dropped as (
                 delete from bulk_run where id <> $3 and id = any(
                     array(select id from bulk_run where expires_at < now() limit $5)
                     || array(select id from bulk_run where tenant = $1 and person = $2 and id <> $3
                              order by expires_at desc offset $5 - 1)))
             insert into bulk_run (tenant, person, id, state, expires_at) values ($1, $2, $3, $4, now() + interval '1 day')
             on conflict do nothing",
        )
        .bind(self.tenant.as_str())
        .bind(self.person.as_str())
        .bind(self.id)
        .bind(state)
        .bind(MOST)
        .execute(db)
        .await?;
        Ok(())
    }

    pub async fn find(self, db: &mut PgConnection) -> Result<Option<StoredRun>> {
        let query = sqlx::query_as(
            "select stamp, is_stopped, state from bulk_run where tenant = $1 and person = $2 and id = $3 and expires_at > now()",
        );
        Ok(query.bind(self.tenant.as_str()).bind(self.person.as_str()).bind(self.id).fetch_optional(db).await?)
    }

    /// Stores its state, and a new window by its number, unless a rival has written since `stamp` was read.
    pub async fn save(self, db: &mut PgConnection, stamp: i32, state: &str, window: Option<(i32, &str)>) -> Result<()> {
        let (number, targets) = window.unzip();
        let query = sqlx::query(
            "with saved as (update bulk_run set stamp = stamp + 1, state = $3 where id = $1 and stamp = $2 returning id)
             insert into bulk_window select id, $4, $5 from saved where $4 is not null",
        );
        query.bind(self.id).bind(stamp).bind(state).bind(number).bind(targets).execute(db).await?;
        Ok(())
    }

    pub async fn window(self, db: &mut PgConnection, number: i32) -> Result<Option<String>> {
        let query = sqlx::query_scalar("select targets from bulk_window where run = $1 and number = $2");
        Ok(query.bind(self.id).bind(number).fetch_optional(db).await?)
    }

    pub async fn stop(self, db: &mut PgConnection) -> Result<()> {
        sqlx::query("update bulk_run set is_stopped = true where id = $1").bind(self.id).execute(db).await?;
        Ok(())
    }
}
