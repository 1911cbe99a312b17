//! The HTTP API: how the time of each read changes from 10,000 stored instances to 1,000,000, and how long an action takes.

use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use futures::{StreamExt, stream};
use huiqian_domain::{
    command::{Action, Command},
    ids::TenantId,
};
use huiqian_tests::{
    deployment::Deployment,
    gateway::{Client, Gateway},
    issuer::Issuer,
    workload::{self, COMMANDS_A_CLAIM},
};
use serde_json::json;

use crate::{
    figures::{Figures, percentile},
    rig::RUNS,
};

/// Half of the first 10,000 instances are finished claims, one in twenty rejected, and half wait for one person twice over.
const HALF: usize = 5_000;
const BUSY: &str = "u4999";
const PROLIFIC: &str = "u4998";
const MANAGER: &str = "u0000";
/// Their department's claims are all rejected, and [`MANAGER`]'s never.
const UNLUCKY: &str = "u0050";
const AUDITOR: &str = "auditor";

const LONGEST_RUN: Duration = Duration::from_secs(5);

const BACKLOG: &str = "
flow: backlog
form: {amount: {type: decimal}}
steps:
  - parallel:
      id: both
      branches:
        - {id: left, steps: [{approve: {id: first, by: [u4999]}}]}
        - {id: right, steps: [{approve: {id: second, by: [u4999]}}]}
";

/// Copies the finished claims $1 times, each copy a day older than the last, under IDs of the same length.
/// History's answers and entries, which none of these reads touches, are left out to save time and disk.
const MULTIPLY: &str = "
with copy as (
    select claim.*, number - n * 100000 as new_number, md5(id || n) as new_id, n * interval '1 day' as age
    from generate_series($1, 1, -1) n, lateral (select * from instance where flow = 'expense' order by number offset 0) claim
), instances as (
    insert into instance (number, tenant, id, flow, flow_version, initiator, business_key, holds_key, title,
                          started_at, form)
    select new_number, tenant, new_id, flow, flow_version, initiator, new_id, holds_key, title, started_at - age, form
    from copy
), statuses as (
    insert into instance_status (instance, started_at, ended_at, tenant, flow, status)
    select new_number, original.started_at - age, ended_at - age, original.tenant, original.flow, status
    from copy, lateral (select * from instance_status where instance = number offset 0) original
), parties as (
    insert into party (instance, started_at, tenant, person, list)
    select new_number, party.started_at - age, party.tenant, person, list from copy join party on instance = number
), states as (
    insert into instance_state (instance, stamp, state)
    select new_number, stamp, overlay(state placing new_id::bytea from position(id::bytea in state))
    from copy, lateral (select * from instance_state where instance = number offset 0) original
)
insert into history (instance, at, version, is_notice, message_id, digest, decided_task, decided_by, tenant)
select new_number, at - age, version, is_notice, message_id, digest, decided_task, decided_by, line.tenant
from copy, lateral (select * from history where instance = number offset 0) line";

/// Makes 50 of the waiting requests the oldest of all, as if they had been forgotten.
const FORGET: &str = "
with forgotten as (
    update instance set started_at = '2000-01-01'
    where number in (select number from instance where flow = 'backlog' order by number limit 50) returning *
)
update instance_status set started_at = forgotten.started_at from forgotten where instance = number";

struct Bench {
    gateway: Gateway,
    issuer: Issuer,
    deployment: Deployment,
    samples: usize,
}

pub async fn run(quick: bool) -> Result<Figures> {
    let (copies, samples) = if quick { (8, 10) } else { (198, 1_000) };
    let (deployment, issuer) = (Deployment::new().await, Issuer::start().await);
    workload::install(&deployment).await;
    let auditor = "users: [{id: auditor, permissions: ['approval:audit']}]";
    deployment.import(&TenantId::DEFAULT, &huiqian_domain::directory::Directory::parse(auditor)?).await;
    deployment.publish(&TenantId::DEFAULT, BACKLOG).await;
    let _processor = deployment.serve("processor").await;
    fill(&deployment).await;
    // One person stands in for many here, and what is timed is the work and not their limit.
    let attachments = tempfile::tempdir()?;
    let flags = ["--caller-requests-per-second", "1000000", "--attachments", &attachments.path().to_string_lossy()];
    let gateway = Gateway::with(&deployment, &issuer, &flags).await;
    let bench = Bench { gateway, issuer, deployment, samples };

    let mut figures = Figures::default();
    let names = bench.reads("small", &mut figures).await?;
    let mut db = bench.deployment.pool.acquire().await?.detach();
    sqlx::raw_sql("set statement_timeout = 0").execute(&mut db).await?;
    sqlx::query(MULTIPLY).bind(copies).execute(&mut db).await?;
    figures.record("reads_instances", bench.deployment.count("select count(*) from instance").await as f64);
    bench.reads("large", &mut figures).await?;
    for name in names {
        let p99 = |size| figures.median(&format!("{name}_{size}_p99_ms"));
        figures.record(format!("{name}_ratio"), p99("large") / p99("small"));
    }
    crate::pages::run(&bench.deployment, &bench.gateway, BUSY, &mut figures).await?;
    bench.actions(&mut figures).await;
    sqlx::raw_sql("drop schema public cascade").execute(&mut db).await?;
    Ok(figures)
}

/// Through the processor, so that the rows are real.
async fn fill(deployment: &Deployment) {
    let keyed = |command: Command| Command {
        business_key: command.flow.as_ref().map(|_| command.instance_id.to_string()),
        ..command
    };
    let waiting = (HALF..2 * HALF).map(|claim| Command {
        flow: Some("backlog".into()),
        form: Some(r#"{"amount": 120}"#.into()),
        actor: PROLIFIC.into(),
        ..workload::command(claim, 0)
    });
    let finished = (0..COMMANDS_A_CLAIM).flat_map(|turn| (0..HALF).map(move |claim| (claim, turn)));
    let finished = finished.map(|(claim, turn)| match workload::command(claim, turn) {
        last if turn == COMMANDS_A_CLAIM - 1 && claim % 20 == 1 => Command { action: Action::Reject, ..last },
        command => command,
    });
    let commands: Vec<_> = waiting.chain(finished).map(keyed).collect();
    deployment.send(&commands).await;
    let mut results = deployment.results();
    for _ in &commands {
        assert_eq!(results.next().await.code, None);
    }
    deployment.execute(FORGET).await;
}

impl Bench {
    fn client(&self, user: &str) -> Client {
        self.gateway.client(self.issuer.token("default", user))
    }

    /// Records the 99th percentile of each kind of read in each run, and returns their names.
    async fn reads(&self, size: &str, figures: &mut Figures) -> Result<Vec<&'static str>> {
        let mut db = self.deployment.pool.acquire().await?.detach();
        for statement in ["set statement_timeout = 0", "vacuum analyze", "checkpoint"] {
            sqlx::raw_sql(statement).execute(&mut db).await?;
        }
        let sample = "select id from instance order by random() limit $1";
        let ids: Vec<String> = sqlx::query_scalar(sample).bind((RUNS * self.samples) as i64).fetch_all(&mut db).await?;
        // Just after the first tenth: a whole batch starts at one time, so there may be nothing before it.
        let early = "select to_json(percentile_disc(0.1) within group (order by started_at) at time zone 'UTC'
                                    + interval '1 microsecond') #>> '{}'
                     from instance";
        let early: String = sqlx::query_scalar(early).fetch_one(&mut db).await?;

        let for_each_id = |prefix: &str| ids.iter().map(|id| format!("{prefix}{id}")).collect();
        let page = |path: &str| vec![format!("{path}&limit=20")];
        let old = format!("/instances?startedBefore={early}Z");
        let old_cursor = self.client(AUDITOR).read(&old).await["next"].as_str().context("it has more")?.to_owned();
        let cases: [(_, _, Vec<String>); _] = [
            ("detail", AUDITOR, for_each_id("/instances/")),
            ("todo_of_10000", BUSY, page("/inbox?box=todo")),
            ("todo_of_10000_deep", BUSY, page(&self.deep(BUSY, "/inbox?box=todo").await)),
            ("done", MANAGER, page("/inbox?box=done")),
            ("done_deep", MANAGER, page(&self.deep(MANAGER, "/inbox?box=done").await)),
            ("started", PROLIFIC, page("/inbox?box=started")),
            ("search", AUDITOR, page("/instances?")),
            ("search_deep", AUDITOR, page(&format!("/instances?cursor={old_cursor}"))),
            ("search_dates", AUDITOR, page(&old)),
            ("search_flow", AUDITOR, page("/instances?flow=backlog")),
            ("search_status", AUDITOR, page("/instances?status=APPROVED")),
            ("search_initiator", AUDITOR, page(&format!("/instances?initiator={PROLIFIC}"))),
            ("search_assignee", AUDITOR, page(&format!("/instances?assignee={BUSY}"))),
            ("search_key", AUDITOR, for_each_id("/instances?businessKey=")),
            ("search_own", MANAGER, page("/instances?")),
            ("search_own_deep", MANAGER, page(&self.deep(MANAGER, "/instances?").await)),
            ("search_own_of_10000", BUSY, page("/instances?")),
            ("search_own_rejected", UNLUCKY, page("/instances?status=REJECTED")),
            ("search_own_running_of_10000", BUSY, page("/instances?status=RUNNING")),
            ("no_own_rejected", MANAGER, page("/instances?status=REJECTED")),
            ("no_own_running", MANAGER, page("/instances?status=RUNNING")),
            ("no_rejected_by_initiator", AUDITOR, page("/instances?status=REJECTED&initiator=u0005")),
            // No index serves these: they read their source to its end or to a page's limit of rows.
            // The first person's list is about as long in both databases, and the second's grows with them.
            ("no_own_flow_of_10000", BUSY, page("/instances?flow=leave")),
            ("no_own_flow", MANAGER, page("/instances?flow=backlog")),
            ("no_text", AUDITOR, page("/instances?q=nothing")),
        ];
        // A run of every kind before the next of any, so that a slow moment cannot spoil all the runs of one.
        for (run, (name, user, paths)) in (0..RUNS).flat_map(|run| cases.iter().map(move |case| (run, case))) {
            let (client, mut times) = (self.client(user), Vec::new());
            let found = client.read(&paths[0]).await["items"].as_array().map_or(1, Vec::len);
            let expected: &[usize] = if name.starts_with("no_") { &[0] } else { &[1, 20] };
            ensure!(expected.contains(&found), "{name} found {found} instances");
            let (paths, began) = (paths.iter().cycle().skip(run * self.samples), Instant::now());
            for path in paths.take(self.samples).take_while(|_| began.elapsed() < LONGEST_RUN) {
                let started = Instant::now();
                client.read(path).await;
                times.push(started.elapsed().as_secs_f64() * 1e3);
            }
            figures.record(format!("{name}_{size}_p99_ms"), percentile(&mut times, 0.99));
        }
        Ok(cases.map(|(name, ..)| name).into())
    }

    /// The path of a page near the end of a list, with at least 25 items still to come.
    async fn deep(&self, user: &str, path: &str) -> String {
        let (client, mut deepest) = (self.client(user), path.to_owned());
        for stride in [200, 25] {
            let mut probe = deepest.clone();
            while let Some(next) = client.read(&format!("{probe}&limit={stride}")).await["next"].as_str() {
                deepest = std::mem::replace(&mut probe, format!("{path}&cursor={next}"));
            }
        }
        deepest
    }

    /// Submissions, from the request to its answer.
    async fn actions(&self, figures: &mut Figures) {
        let client = self.client(PROLIFIC);
        let submit = async |_| {
            let started = Instant::now();
            client.post("/instances", json!({"flow": "backlog", "form": {"amount": 120}})).await.ok();
            started.elapsed().as_secs_f64() * 1e3
        };
        let mut alone: Vec<_> = stream::iter(0..self.samples).then(submit).collect().await;
        figures.record("http_lone_action_p50_ms", percentile(&mut alone, 0.5));
        figures.record("http_lone_action_p99_ms", percentile(&mut alone, 0.99));
        let (count, started) = (self.samples * 20, Instant::now());
        stream::iter(0..count).map(submit).buffer_unordered(128).count().await;
        figures.record("http_actions_per_s_from_128_clients", count as f64 / started.elapsed().as_secs_f64());
    }
}
