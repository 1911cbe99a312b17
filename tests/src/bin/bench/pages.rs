//! The console's pages, as part of `reads` once its database is full: from the request to the last byte of the HTML.

use std::time::Instant;

use anyhow::Result;
use axum::body::Bytes;
use huiqian_domain::{
    command::{Action, Command},
    directory::Directory,
    ids::{TaskId, TenantId},
    limits,
};
use huiqian_tests::{deployment::Deployment, gateway::Gateway, wait};
use reqwest::Method;
use sha2::{Digest, Sha256};

use crate::{
    browser::Browser,
    figures::{Figures, percentile},
};

const SAMPLES: usize = 20;
const STEPS: usize = limits::FLOW_STEPS;
const DRAFT: &str = "00000000-0000-0000-0000-000000000001";
const ADMIN: &str = "admin";
const MANAGER: &str = "u0000";
const APPROVER: &str = "u0001";

/// `busy` has 10,000 tasks.
pub async fn run(deployment: &Deployment, gateway: &Gateway, busy: &str, figures: &mut Figures) -> Result<()> {
    let tenant = TenantId::DEFAULT;
    deployment.import(&tenant, &Directory::parse("users: [{id: admin, permissions: ['approval:admin']}]")?).await;
    halfway_through_the_longest_flow(deployment).await;
    let browser = Browser::sign_in(deployment, gateway, &[ADMIN, MANAGER, APPROVER, busy]).await?;
    // One that the processor wrote, because the copies have no history to show.
    let finished = "select id from instance where number > 0 and flow = 'expense' order by number limit 1";
    let finished: String = sqlx::query_scalar(finished).fetch_one(&deployment.pool).await?;
    let pages = [
        ("inbox_of_10000", busy, "/".to_owned()),
        ("done", MANAGER, "/?box=done".into()),
        ("request", ADMIN, format!("/instances/{finished}")),
        ("new_request", busy, format!("/new/expense?draft={DRAFT}")),
        ("people_picker", busy, "/pick/people?q=u1".into()),
        ("all_requests", ADMIN, "/instances".into()),
        ("attention", ADMIN, "/admin".into()),
        ("charts", ADMIN, "/admin/charts".into()),
        // The other flow's copies have no histories to read.
        ("charts_of_5000", ADMIN, "/admin/charts?flow=backlog".into()),
        ("request_of_500_steps", APPROVER, "/instances/long".into()),
        ("return_in_500_steps", APPROVER, format!("/instances/long?open=RETURN:{}", STEPS / 2 + 1)),
        ("new_request_of_500_steps", busy, format!("/new/long?draft={DRAFT}")),
        ("editor_of_500_steps", ADMIN, "/admin/editor?flow=long".into()),
    ];
    let mut time = async |name: &str, method: Method, person: &str, path: &str, body: Bytes| {
        let mut times = Vec::new();
        for _ in 0..SAMPLES {
            let started = Instant::now();
            browser.ask(method.clone(), person, path, body.clone()).await?;
            times.push(started.elapsed().as_secs_f64() * 1e3);
        }
        figures.record(format!("page_{name}_p50_ms"), percentile(&mut times, 0.5));
        figures.record(format!("page_{name}_p95_ms"), percentile(&mut times, 0.95));
        anyhow::Ok(())
    };
    for (name, person, path) in pages {
        time(name, Method::GET, person, &path, Bytes::new()).await?;
    }
    for (size, bytes) in [("small", 200), ("large", 120_000)] {
        let draft = format!("subject=instance:{finished}&comment={}", "x".repeat(bytes));
        time(&format!("{size}_draft"), Method::POST, ADMIN, "/drafts", draft.into()).await?;
    }
    for (size, bytes) in [("small", 100 << 10), ("large", limits::ATTACHMENT_BYTES)] {
        let file = Bytes::from(vec![7; bytes]);
        let path = format!("/files/{}?name=scan", hex::encode(Sha256::digest(&file)));
        time(&format!("{size}_upload"), Method::POST, ADMIN, "/files?name=scan", file).await?;
        time(&format!("{size}_download"), Method::GET, ADMIN, &path, Bytes::new()).await?;
    }
    Ok(())
}

async fn halfway_through_the_longest_flow(deployment: &Deployment) {
    let steps: String = (0..STEPS).map(|step| format!("  - approve: {{id: s{step}, by: [{APPROVER}]}}\n")).collect();
    deployment.publish(&TenantId::DEFAULT, &format!("flow: long\nsteps:\n{steps}")).await;
    let command = |id: usize, action, by: &str| Command::new(id.to_string().into(), "long".into(), action, by.into());
    let submit = Command { flow: Some("long".into()), ..command(0, Action::Submit, "u0010") };
    let approve = |task| Command { task_id: Some(TaskId(task as i32)), ..command(task, Action::Approve, APPROVER) };
    deployment.send(&[submit].into_iter().chain((1..=STEPS / 2).map(approve)).collect::<Vec<_>>()).await;
    let is_halfway =
        async || deployment.instance(&TenantId::DEFAULT, "long").await.filter(|it| it.tasks.len() > STEPS / 2);
    wait::until("half of the steps are approved", is_halfway).await;
}
