//! Fragments as they were published.

use huiqian_domain::{
    flow::Fragments,
    ids::{TenantId, UserId},
    time::Time,
};
use sqlx::PgConnection;

use crate::{Result, sql::At};

pub struct Publication {
    pub name: String,
    pub version: i32,
    pub source: String,
    pub at: Time,
    pub by: Option<String>,
}

pub(crate) async fn publish(
    db: &mut PgConnection,
    tenant: &TenantId,
    revision: i64,
    (name, source): (&str, &str),
    by: Option<&UserId>,
) -> Result<i32> {
    let version = sqlx::query_scalar(
        "with latest as (select version, source from fragment where tenant = $1 and name = $2 order by version desc limit 1),
         added as (
             insert into fragment (tenant, name, version, revision, source, published_by)
             select $1, $2, coalesce((select version from latest), 0) + 1, $3, $4, $5
             where not exists (select from latest where source = $4)
             returning version)
         select coalesce((select version from added), (select version from latest))",
    );
    let version = version.bind(tenant.as_str()).bind(name).bind(revision).bind(source).bind(by.map(UserId::as_str));
    Ok(version.fetch_one(db).await?)
}

/// The latest version of each that has changed after a revision.
pub(crate) async fn since(db: &mut PgConnection, tenant: &TenantId, revision: i64) -> Result<Fragments> {
    let rows = sqlx::query_as(
        "select distinct on (name) name, source from fragment where tenant = $1 and revision > $2
         order by name, version desc",
    );
    let rows: Vec<(String, String)> = rows.bind(tenant.as_str()).bind(revision).fetch_all(db).await?;
    Ok(rows.into_iter().map(|(name, source)| (name, source.into())).collect())
}

/// Of each of these names that has been published, in order of name: this version, or by default the latest.
pub async fn read(
    db: &mut PgConnection,
    tenant: &TenantId,
    names: &[&str],
    version: Option<i32>,
) -> Result<Vec<Publication>> {
    let rows = sqlx::query_as(
        "select found.* from unnest($2::text[]) wanted (name),
             lateral (select name, version, source, published_at, published_by from fragment
                      where tenant = $1 and name = wanted.name and ($3::int is null or version = $3)
                      order by version desc limit 1) found
         order by found.name",
    );
    let rows = rows.bind(tenant.as_str()).bind(names).bind(version).fetch_all(db).await?;
    Ok(rows
        .into_iter()
        .map(|(name, version, source, At(at), by)| Publication { name, version, source, at, by })
        .collect())
}

/// The name of each of a flow's copies, with the latest version that says the same.
pub async fn versions_of(db: &mut PgConnection, tenant: &TenantId, copies: &Fragments) -> Result<Vec<(String, i32)>> {
    let rows = sqlx::query_as(
        "select fragment.name, max(version) from unnest($2::text[], $3::text[]) included (name, source), fragment
         where tenant = $1 and fragment.name = included.name and fragment.source = included.source
         group by fragment.name order by fragment.name",
    );
    let (names, sources) = columns(copies);
    Ok(rows.bind(tenant.as_str()).bind(names).bind(sources).fetch_all(db).await?)
}

/// Their names, and their sources.
pub(crate) fn columns(fragments: &Fragments) -> (Vec<&str>, Vec<&str>) {
    fragments.iter().map(|(name, source)| (name.as_str(), &**source)).unzip()
}
