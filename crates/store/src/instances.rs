//! Instances: the row that lists and searches use, and the state that commands work on.

use futures::TryStreamExt;
use huiqian_domain::{
    fields::Fields,
    ids::{FlowKey, FlowVersion, InstanceId, TenantId, UserId},
    instance::Instance,
    stored::{self, Unreadable},
    time::Time,
};
use sqlx::{
    PgConnection, Postgres, Row,
    postgres::{PgArguments, PgRow},
    query::Query,
};

use crate::{
    Error, Result,
    dossier::{Change, Contents, Dossier},
    sql::{At, column},
};

/// What is stored under an ID.
pub async fn get(db: &mut PgConnection, tenant: &TenantId, id: &InstanceId) -> Result<Contents> {
    let row = sqlx::query(
        "select flow, form, state, early_notice
         from instance left join instance_state on instance_state.instance = number
         where tenant = $1 and id = $2",
    )
    .bind(tenant.as_str())
    .bind(id.as_str())
    .fetch_optional(db)
    .await?;
    row.map_or(Ok(Contents::Vacant), |row| contents(&row, id))
}

/// Those of some instances that have started, and can still be read. Past a size it fails, for a batch to be split.
pub async fn get_all(db: &mut PgConnection, wanted: &[(&TenantId, InstanceId)]) -> Result<Vec<Instance>> {
    const BYTES: usize = 32 << 20;
    if wanted.is_empty() {
        return Ok(Vec::new());
    }
    let query = sqlx::query(
        "select found.* from (select distinct * from unnest($1::text[], $2::text[])) as asked (tenant, id),
         lateral (select id, flow, form, state, early_notice
                  from instance join instance_state on instance_state.instance = number
                  where tenant = asked.tenant and id = asked.id limit 1) found",
    )
    .bind(column(wanted, |(tenant, _)| tenant.as_str()))
    .bind(column(wanted, |(_, id)| id.as_str()));
    let (rows, has_more) = rows_within(BYTES, db, query).await?;
    if has_more {
        return Err(Error::TooLarge);
    }
    let mut found = Vec::new();
    for row in rows {
        if let Contents::Started(instance) = contents(&row, &row.try_get::<&str, _>("id")?.into())? {
            found.push(*instance);
        }
    }
    Ok(found)
}

/// The first rows of a query that has the columns `form` and `state`, and whether it had more.
///
/// A limit on rows alone would let 500 instances of a few megabytes each take all the memory.
pub(crate) async fn rows_within(
    bytes: usize,
    db: &mut PgConnection,
    query: Query<'_, Postgres, PgArguments>,
) -> Result<(Vec<PgRow>, bool)> {
    let (mut stream, mut rows, mut held) = (query.fetch(db), Vec::new(), 0);
    while let Some(row) = stream.try_next().await? {
        if held > bytes {
            return Ok((rows, true));
        }
        for column in ["form", "state"] {
            held += row.try_get_unchecked::<Option<&[u8]>, _>(column)?.map_or(0, <[u8]>::len);
        }
        rows.push(row);
    }
    Ok((rows, false))
}

/// Reads a row that has the columns `flow`, `form`, `state` and `early_notice`.
pub(crate) fn contents(row: &PgRow, id: &InstanceId) -> Result<Contents> {
    let read = if let Some(state) = row.try_get("state")? {
        let form = Fields::from_stored(row.try_get::<Option<_>, _>("form")?.unwrap_or_default());
        Instance::from_stored(state, form).map(|instance| Contents::Started(Box::new(instance)))
    } else if row.try_get::<Option<&str>, _>("flow")?.is_some() {
        Ok(Contents::Purged)
    } else if let Some(notice) = row.try_get("early_notice")? {
        stored::from_bytes(notice).map(Contents::Noticed)
    } else {
        Ok(Contents::Vacant)
    };
    read.or_else(|cause| match cause {
        Unreadable::Newer => Err(Error::Newer(format!("instance `{id}`"))),
        // Not an error, which would hold up the other instances in the batch.
        Unreadable::Damaged(_) => Ok(Contents::Damaged(cause.to_string())),
    })
}

/// A row of the table `instance_state`.
pub(crate) struct State {
    pub instance: i64,
    stamp: i32,
    state: Option<Vec<u8>>,
    early_notice: Option<Vec<u8>>,
}

impl State {
    pub fn if_changed(of: &Dossier) -> Option<Self> {
        of.changed.as_ref().map(|contents| Self {
            instance: of.number,
            stamp: of.stamp + 1,
            state: contents.instance().map(Instance::state_bytes),
            early_notice: contents.early_notice().map(stored::to_bytes),
        })
    }
}

/// Fails with [`Error::Collision`] if any of the states was written since it was loaded.
///
/// This and the next are upserts because the plan of an `update … from unnest` can go quadratic on a young table.
pub(crate) async fn write_states(db: &mut PgConnection, rows: Vec<State>) -> Result<()> {
    if rows.is_empty() {
        return Ok(());
    }
    let written = sqlx::query(
        "insert into instance_state (instance, stamp, state, early_notice)
         select unnest($1::bigint[]), unnest($2::int[]), unnest($3::bytea[]), unnest($4::bytea[])
         on conflict (instance) do update set
             stamp = excluded.stamp, state = excluded.state, early_notice = excluded.early_notice
         where instance_state.stamp = excluded.stamp - 1",
    )
    .bind(column(&rows, |row| row.instance))
    .bind(column(&rows, |row| row.stamp))
    .bind(column(&rows, |row| row.state.as_deref()))
    .bind(column(&rows, |row| row.early_notice.as_deref()))
    .execute(db)
    .await?;
    (written.rows_affected() == rows.len() as u64).then_some(()).ok_or(Error::Collision)
}

/// A row of the table `instance`.
pub(crate) struct Listing {
    number: i64,
    tenant: TenantId,
    id: InstanceId,
    holds_key: bool,
    started: Option<Started>,
}

struct Started {
    flow: FlowKey,
    flow_version: FlowVersion,
    initiator: UserId,
    business_key: Option<String>,
    title: String,
    at: Time,
    form: Fields,
    original: Option<InstanceId>,
}

impl Listing {
    pub fn if_changed(of: &Dossier) -> Option<Self> {
        let row = |holds_key, started| Self {
            number: of.number,
            tenant: of.tenant.clone(),
            id: of.id.clone(),
            holds_key,
            started,
        };
        let Some(Change { before, after, .. }) = of.change() else { return of.is_new.then(|| row(false, None)) };
        let holds_key = after.held_key().is_some();
        let is_listed_alike = |before: &Instance| {
            (&before.form, before.held_key(), before.flow_version)
                == (&after.form, after.held_key(), after.flow_version)
        };
        if before.is_some_and(is_listed_alike) {
            return None;
        }
        let started = Started {
            flow: after.flow.clone(),
            flow_version: after.flow_version,
            initiator: after.initiator.clone(),
            business_key: after.business_key.clone(),
            title: after.title.clone(),
            at: after.started_at,
            form: after.form.clone(),
            original: after.link.as_ref().map(|link| link.original.clone()),
        };
        Some(row(holds_key, Some(started)))
    }
}

/// Fails with [`Error::Collision`] if a rival took one of the IDs or business keys first.
pub(crate) async fn write_listings(db: &mut PgConnection, mut rows: Vec<Listing>) -> Result<()> {
    if rows.is_empty() {
        return Ok(());
    }
    // Uniqueness is checked row by row, so a key must be given up before it is taken.
    rows.sort_by_key(|row| row.holds_key);
    let started = column(&rows, |row| row.started.as_ref());
    // If the sequence has fallen behind, as after logical replication, a new ID must not take over another's row.
    let written = sqlx::query(
        "insert into instance (number, tenant, id, holds_key, flow, flow_version, initiator, business_key, title,
                               started_at, form, original)
         select unnest($1::bigint[]), unnest($2::text[]), unnest($3::text[]), unnest($4::bool[]), unnest($5::text[]),
                unnest($6::int[]), unnest($7::text[]), unnest($8::text[]), unnest($9::text[]),
                unnest($10::timestamptz[]), unnest($11::text[]), unnest($12::text[])
         on conflict (number) do update set
             holds_key = excluded.holds_key, flow = excluded.flow, flow_version = excluded.flow_version,
             initiator = excluded.initiator, business_key = excluded.business_key, title = excluded.title,
             started_at = excluded.started_at, form = excluded.form, original = excluded.original
         where (instance.tenant, instance.id) = (excluded.tenant, excluded.id)",
    )
    .bind(column(&rows, |row| row.number))
    .bind(column(&rows, |row| row.tenant.as_str()))
    .bind(column(&rows, |row| row.id.as_str()))
    .bind(column(&rows, |row| row.holds_key.then_some(true)))
    .bind(column(&started, |&row| Some(row?.flow.as_str())))
    .bind(column(&started, |&row| Some(row?.flow_version.0)))
    .bind(column(&started, |&row| Some(row?.initiator.as_str())))
    .bind(column(&started, |&row| row?.business_key.as_deref()))
    .bind(column(&started, |&row| Some(row?.title.as_str())))
    .bind(column(&started, |&row| Some(At(row?.at))))
    .bind(column(&started, |&row| Some(row?.form.text())))
    .bind(column(&started, |&row| row?.original.as_deref()))
    .execute(db)
    .await?;
    if written.rows_affected() == rows.len() as u64 { Ok(()) } else { Err(Error::Collision) }
}

/// A business key, with the tenant and flow within which it is unique.
#[derive(Clone, Debug, PartialEq, Eq, Hash, sqlx::FromRow)]
pub struct BusinessKey {
    pub tenant: String,
    pub flow: String,
    pub key: String,
}

impl BusinessKey {
    pub fn new(tenant: &str, flow: &str, key: &str) -> Self {
        Self { tenant: tenant.into(), flow: flow.into(), key: key.into() }
    }

    pub fn held_by(instance: &Instance) -> Option<Self> {
        Some(Self::new(&instance.tenant, &instance.flow, instance.held_key()?))
    }
}

/// Those of `keys` that some instance holds.
pub async fn taken_keys(db: &mut PgConnection, keys: &[BusinessKey]) -> Result<Vec<BusinessKey>> {
    if keys.is_empty() {
        return Ok(Vec::new());
    }
    // No index serves `is not distinct from`. With `=`, a young table's index of IDs gets scanned for the tenant.
    let taken = sqlx::query_as(
        "select asked.* from unnest($1::text[], $2::text[], $3::text[]) as asked (tenant, flow, key),
         lateral (select from instance
                  where business_key = key and tenant is not distinct from asked.tenant
                    and flow = asked.flow and holds_key limit 1) held",
    )
    .bind(column(keys, |key| key.tenant.as_str()))
    .bind(column(keys, |key| key.flow.as_str()))
    .bind(column(keys, |key| key.key.as_str()))
    .fetch_all(db)
    .await?;
    Ok(taken)
}
