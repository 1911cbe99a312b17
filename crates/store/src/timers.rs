//! The reminder service's timers.

use std::{collections::HashMap, time::Duration};

use huiqian_domain::{
    command::Action,
    event::{Event, EventType, Timer},
    ids::{InstanceId, TaskId, TenantId, TimerId},
};
use sqlx::PgConnection;

use crate::{
    Result,
    sequences::place,
    sql::{At, column},
};

/// Stands for the instance itself. Tasks are numbered from 1.
const NO_TASK: TaskId = TaskId(0);

#[derive(sqlx::FromRow)]
struct Running {
    id: i64,
    instance: String,
    tenant: String,
    task: i32,
    timer: i32,
    due_at: At,
    epoch: i32,
    sequence: i64,
}

/// Makes each task's timers those of its newest event. Call it after `sequences::admit`, which keeps rivals out.
pub async fn follow(tx: &mut PgConnection, events: &[&Event]) -> Result<()> {
    let mut tasks: HashMap<(&str, &str, i32), (&Event, Vec<Timer>)> = HashMap::new();
    for &event in events {
        let Some(task) = event.task_id.or((event.kind == EventType::ExpiryChanged).then_some(NO_TASK)) else {
            continue;
        };
        let key = (event.instance_id.as_str(), event.tenant.as_str(), task.0);
        if tasks.get(&key).is_none_or(|(newest, _)| place(event) > place(newest)) {
            tasks.insert(key, (event, event.timers.clone()));
        }
    }
    if tasks.is_empty() {
        return Ok(());
    }
    let running: Vec<Running> = sqlx::query_as(
        "select id, instance, tenant, task, timer, due_at, epoch, sequence from timer where instance = any($1)",
    )
    .bind(tasks.keys().map(|key| key.0).collect::<Vec<_>>())
    .fetch_all(&mut *tx)
    .await?;

    let mut ended = Vec::new();
    for row in &running {
        let Some((event, unstored)) = tasks.get_mut(&(row.instance.as_str(), row.tenant.as_str(), row.task)) else {
            continue;
        };
        let kept = unstored.iter().position(|timer| (timer.timer_id.0, timer.at) == (row.timer, row.due_at.0));
        match kept {
            // Left as it is, or each event about an overdue task would have its command sent again.
            Some(kept) if event.epoch <= row.epoch => drop(unstored.swap_remove(kept)),
            _ if place(event) > (row.epoch, row.sequence) => ended.push(row.id),
            _ => {}
        }
    }
    end(tx, &ended).await?;
    let started = tasks.iter().flat_map(|(key, (event, timers))| timers.iter().map(|timer| (*event, key.2, timer)));
    start(tx, &started.collect::<Vec<_>>()).await
}

async fn start(tx: &mut PgConnection, timers: &[(&Event, i32, &Timer)]) -> Result<()> {
    if timers.is_empty() {
        return Ok(());
    }
    sqlx::query(
        "insert into timer (id, instance, tenant, epoch, sequence, task, timer, action, due_at, send_at)
         select *, due_at
         from unnest($1::bigint[], $2::text[], $3::text[], $4::int[], $5::bigint[], $6::int[], $7::int[], $8::text[],
                     $9::timestamptz[]) as new (id, instance, tenant, epoch, sequence, task, timer, action, due_at)",
    )
    .bind(column(timers, |_| rand::random_range(0..i64::MAX)))
    .bind(column(timers, |(event, ..)| event.instance_id.as_str()))
    .bind(column(timers, |(event, ..)| event.tenant.as_str()))
    .bind(column(timers, |(event, ..)| event.epoch))
    .bind(column(timers, |(event, ..)| event.sequence))
    .bind(column(timers, |(_, task, _)| *task))
    .bind(column(timers, |(.., timer)| timer.timer_id.0))
    .bind(column(timers, |(.., timer)| <&str>::from(timer.action)))
    .bind(column(timers, |(.., timer)| At(timer.at)))
    .execute(tx)
    .await?;
    Ok(())
}

pub async fn end(db: &mut PgConnection, ids: &[i64]) -> Result<()> {
    if !ids.is_empty() {
        sqlx::query("delete from timer where id = any($1)").bind(ids).execute(db).await?;
    }
    Ok(())
}

/// A timer whose command should be sent now.
#[derive(Debug)]
pub struct Due {
    pub id: i64,
    pub tenant: TenantId,
    pub instance: InstanceId,
    pub task: Option<TaskId>,
    pub timer: TimerId,
    pub action: Action,
    /// Counts from 1.
    pub attempt: i32,
    pub seconds_late: f64,
}

/// Takes the timers that have waited longest, in the order in which they fell due. Each is given out again after
/// `patience`, then after twice that and so on up to 32 times, so that no lost command or crash loses it.
///
/// The time is the database's, as it is for the processor, so the clocks of replicas do not matter.
pub async fn take_due(db: &mut PgConnection, most: usize, patience: Duration) -> Result<Vec<Due>> {
    type Row = (i64, String, String, i32, i32, String, i32, f64);
    let rows: Vec<Row> = sqlx::query_as(
        "with taken as (
             update timer
             set attempts = attempts + 1, send_at = now() + make_interval(secs => $2 * (1 << least(attempts, 5)))
             where id = any(array(
                 select id from timer where send_at <= now() order by send_at limit $1 for update skip locked))
             returning *
         )
         select id, tenant, instance, task, timer, action, attempts, extract(epoch from now() - due_at)::float8
         from taken order by due_at, timer",
    )
    .bind(most as i64)
    .bind(patience.as_secs_f64())
    .fetch_all(db)
    .await?;
    let due = rows.into_iter().map(|(id, tenant, instance, task, timer, action, attempt, seconds_late)| Due {
        id,
        tenant: tenant.into(),
        instance: instance.into(),
        task: Some(TaskId(task)).filter(|task| *task != NO_TASK),
        timer: TimerId(timer),
        // Stored by a newer replica, which will take its turn at sending it.
        action: action.parse().unwrap_or(Action::Unknown),
        attempt,
        seconds_late,
    });
    Ok(due.collect())
}
