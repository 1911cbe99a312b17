//! The status of each instance, as lists and charts look it up.

use huiqian_domain::{
    ids::{FlowKey, TenantId},
    status::InstanceStatus,
    time::Time,
};
use sqlx::PgConnection;

use crate::{
    Result,
    dossier::Change,
    sql::{At, column},
};

pub(crate) struct Row {
    instance: i64,
    started_at: Time,
    tenant: TenantId,
    flow: FlowKey,
    status: InstanceStatus,
}

impl Row {
    pub fn if_changed(Change { number, before, after }: Change<'_>) -> Option<Self> {
        before.is_none_or(|before| before.status != after.status).then(|| Self {
            instance: number,
            started_at: after.started_at,
            tenant: after.tenant.clone(),
            flow: after.flow.clone(),
            status: after.status,
        })
    }
}

pub(crate) async fn write(db: &mut PgConnection, rows: Vec<Row>, now: Time) -> Result<()> {
    if rows.is_empty() {
        return Ok(());
    }
    sqlx::query(
        "insert into instance_status (instance, started_at, ended_at, tenant, flow, status)
         select unnest($1::bigint[]), unnest($2::timestamptz[]), unnest($3::timestamptz[]), unnest($4::text[]),
                unnest($5::text[]), unnest($6::text[])
         on conflict (instance) do update set status = excluded.status, ended_at = excluded.ended_at",
    )
    .bind(column(&rows, |row| row.instance))
    .bind(column(&rows, |row| At(row.started_at)))
    .bind(column(&rows, |row| row.status.is_final().then_some(At(now))))
    .bind(column(&rows, |row| row.tenant.as_str()))
    .bind(column(&rows, |row| row.flow.as_str()))
    .bind(column(&rows, |row| <&str>::from(row.status)))
    .execute(db)
    .await?;
    Ok(())
}
