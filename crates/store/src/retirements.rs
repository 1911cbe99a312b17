//! Retiring flows and versions, and finding the old versions that producers still name.

use huiqian_domain::{
    ids::{FlowKey, FlowVersion, TenantId, UserId},
    retirement::{Retirement, Scope},
    status::InstanceStatus,
    time::Time,
};
use sqlx::PgConnection;
use strum::IntoEnumIterator;

use crate::{
    Result,
    sql::{At, column},
};

/// Set in the `format` of a version while its flow has anything retired. 0.1 reads no retirements and would go on taking
/// requests, but it stops at a format that it does not know.
pub(crate) const MARK: i16 = 1 << 14;
const WHOLE_FLOW: i32 = 0;
/// How far back [`still_named`] looks: so many days, and so many of the newest requests of each status.
const DAYS: i32 = 30;
const REQUESTS: i64 = 2_000;

/// Retires or reinstates parts of one flow.
pub struct Decree<'a> {
    pub flow: &'a str,
    /// None may appear twice.
    pub scopes: &'a [Scope],
    pub is_retired: bool,
    pub by: Option<&'a UserId>,
}

pub(crate) async fn write(db: &mut PgConnection, tenant: &TenantId, revision: i64, decree: &Decree<'_>) -> Result<()> {
    sqlx::query(
        "insert into retirement (tenant, revision, flow, version, is_retired, changed_by)
         select $1, $2, $3, unnest($4::int[]), $5, $6",
    )
    .bind(tenant.as_str())
    .bind(revision)
    .bind(decree.flow)
    .bind(column(decree.scopes, |scope| scope.version().map_or(WHOLE_FLOW, |version| version.0)))
    .bind(decree.is_retired)
    .bind(decree.by.map(UserId::as_str))
    .execute(&mut *db)
    .await?;
    let marking = if decree.is_retired {
        "update flow set format = format | $4, revision = $3
         where tenant = $1 and key = $2 and version = (select max(version) from flow where tenant = $1 and key = $2)"
    } else {
        "update flow set format = format & ~$4
         where tenant = $1 and key = $2 and format & $4 <> 0 and not exists (
             select from (select distinct on (version) is_retired from retirement
                          where tenant = $1 and flow = $2 and revision <= $3 order by version, revision desc) in_force
             where is_retired)"
    };
    sqlx::query(marking).bind(tenant.as_str()).bind(decree.flow).bind(revision).bind(MARK).execute(db).await?;
    Ok(())
}

/// What has been retired or reinstated after a revision, in order.
pub(crate) async fn since(
    db: &mut PgConnection,
    tenant: &TenantId,
    revision: i64,
) -> Result<Vec<(FlowKey, Scope, Option<Retirement>)>> {
    let rows = sqlx::query_as(
        "select flow, version, is_retired, changed_at, changed_by from retirement
         where tenant = $1 and revision > $2 order by revision",
    );
    let rows: Vec<(String, i32, bool, At, Option<String>)> =
        rows.bind(tenant.as_str()).bind(revision).fetch_all(db).await?;
    let changes = rows.into_iter().map(|(flow, version, is_retired, At(at), by)| {
        let scope = if version == WHOLE_FLOW { Scope::Flow } else { Scope::Version(FlowVersion(version)) };
        (flow.into(), scope, is_retired.then(|| Retirement { at, by: by.map(Into::into) }))
    });
    Ok(changes.collect())
}

pub struct Named {
    pub version: FlowVersion,
    pub requests: i64,
    pub last_at: Time,
}

/// The versions on which recent requests were started after a later one existed, oldest first.
///
/// A SUBMIT does not record whether it named its version. One that did not may have been decided just before the
/// publication was committed, so the first second does not count.
pub async fn still_named(db: &mut PgConnection, tenant: &TenantId, flow: &str) -> Result<Vec<Named>> {
    let rows = sqlx::query_as(
        "select started.version, count(*), max(recent.started_at)
         from unnest($3::text[]) wanted (status),
              lateral (select instance, started_at from instance_status
                       where tenant = $1 and flow = $2 and status = wanted.status
                           and started_at > now() - make_interval(days => $4)
                       order by started_at desc limit $5) recent,
              lateral (select flow_version as version from instance where number = recent.instance limit 1) started,
              flow successor
         where (successor.tenant, successor.key, successor.version) = ($1, $2, started.version + 1)
             and recent.started_at > successor.published_at + interval '1 second'
         group by started.version order by started.version",
    );
    let statuses: Vec<&str> = InstanceStatus::iter().map(Into::into).collect();
    let rows = rows.bind(tenant.as_str()).bind(flow).bind(statuses).bind(DAYS).bind(REQUESTS).fetch_all(db).await?;
    let named = |(version, requests, At(last_at))| Named { version: FlowVersion(version), requests, last_at };
    Ok(rows.into_iter().map(named).collect())
}
