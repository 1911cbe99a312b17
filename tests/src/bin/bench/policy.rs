//! The recipe for an order by cost centre, with a large table and many groups and with a tenth of each, through every door.

use std::{fs, time::Instant};

use anyhow::{Result, ensure};
use axum::body::Bytes;
use huiqian_domain::{
    command::{Action, Command},
    directory::Directory,
    event::{Outcome, Status},
    ids::{TaskId, TenantId},
};
use huiqian_tests::{
    deployment::Deployment,
    gateway::{Gateway, Reply},
    issuer::Issuer,
    root, tools,
};
use reqwest::Method;
use serde_json::{Value, json};

use crate::{
    browser::Browser,
    figures::{Figures, percentile},
    rig::RUNS,
};

const SAMPLES: usize = 20;
const LINES_A_GROUP: usize = 3;

struct Bench {
    rows: usize,
    groups: usize,
    gateway: Gateway,
    issuer: Issuer,
    deployment: Deployment,
    figures: Figures,
}

pub async fn run() -> Result<Figures> {
    let mut figures = Figures::default();
    for (rows, groups) in [(10_000, 20), (100_000, 200)] {
        let (deployment, issuer) = (Deployment::new().await, Issuer::start().await);
        let owners: String = (0..groups).map(|n| format!(", {{id: o{n}}}")).collect();
        let people = format!("users: [{{id: ivy}}, {{id: admin, permissions: ['approval:admin']}}{owners}]");
        deployment.import(&TenantId::DEFAULT, &Directory::parse(&people)?).await;
        deployment.publish(&TenantId::DEFAULT, &fs::read_to_string(root().join("examples/recipes/order.yaml"))?).await;
        let _processor = deployment.serve("processor").await;
        let gateway = Gateway::start(&deployment, &issuer).await;
        let mut bench = Bench { rows, groups, gateway, issuer, deployment, figures: Figures::default() };
        bench.publishing().await?;
        bench.requests().await;
        bench.pages().await?;
        bench.kafka().await?;
        figures.extend(bench.figures);
    }
    Ok(figures)
}

impl Bench {
    fn token(&self, person: &str) -> String {
        self.issuer.token(&TenantId::DEFAULT, person)
    }

    fn record(&mut self, name: &str, milliseconds: f64) {
        self.figures.record(format!("policy_{name}_of_{}_ms", self.groups), milliseconds);
    }

    /// Each `edition` differs in every row.
    fn centres(&self, edition: usize) -> String {
        let rows = (0..self.rows).map(|n| format!("CC{n:06},Centre {n} of {edition},o{}\n", n % self.groups));
        format!("code,name,owner\n{}", rows.collect::<String>())
    }

    /// The lines of a group all name one centre, which the group's owner owns.
    fn lines(&self, group: usize, amount: usize) -> Vec<Value> {
        let centre = format!("CC{:06}", self.rows - self.groups + group);
        (0..LINES_A_GROUP).map(|n| json!({"what": format!("Chair {n}"), "centre": centre, "amount": amount})).collect()
    }

    fn submission(&self, id: String) -> Value {
        let lines: Vec<_> = (0..self.groups).flat_map(|group| self.lines(group, 100)).collect();
        json!({"flow": "order", "instanceId": id, "form": {"lines": lines}})
    }

    async fn publishing(&mut self) -> Result<()> {
        let (admin, ivy) = (self.gateway.client(self.token("admin")), self.gateway.client(self.token("ivy")));
        Reply::to(admin.request(Method::PUT, "/tables/limits").body("grade,equipment\n9,1000000\n")).await.ok();
        let folder = tempfile::tempdir()?;
        let file = folder.path().join("centres.csv");
        for run in 0..RUNS {
            let request = admin.request(Method::PUT, "/tables/centres").body(self.centres(2 * run));
            self.record("publish", timed(async { Reply::to(request).await.ok() }).await);
            // The processor and the gateway load the new version for it.
            let submission = self.submission(format!("first-{run}"));
            self.record("first_submit", timed(async { ivy.post("/instances", submission).await.ok() }).await);

            fs::write(&file, self.centres(2 * run + 1))?;
            let mut command = self.deployment.huiqian();
            command
                .args(["table", "publish", "--url", &self.gateway.url])
                .arg(&file)
                .env("HUIQIAN_TOKEN", self.token("admin"));
            self.record("cli_publish", timed(tools::output(&mut command)).await);
        }
        Ok(())
    }

    async fn requests(&mut self) {
        let [ivy, first, second] = ["ivy", "o0", "o1"].map(|person| self.gateway.client(self.token(person)));
        let submit = median(async |n| ivy.post("/instances", self.submission(format!("r{n}"))).await.ok()).await;
        self.record("submit", submit);
        self.record("view", median(async |n| ivy.read(&format!("/instances/r{n}")).await).await);
        self.record("owners_view", median(async |n| first.read(&format!("/instances/r{n}")).await).await);
        self.record("history", median(async |n| ivy.read(&format!("/instances/r{n}/history")).await).await);
        let approve = json!({"action": "APPROVE", "taskId": 1});
        let edit = json!({"action": "APPROVE", "taskId": 2, "form": {"lines": self.lines(1, 90)}});
        for (name, owner, action) in [("approve", first, approve), ("edit", second, edit)] {
            let act = async |n| owner.post(&format!("/instances/r{n}/actions"), action.clone()).await.ok();
            self.record(name, median(act).await);
        }
    }

    async fn pages(&mut self) -> Result<()> {
        let browser = Browser::sign_in(&self.deployment, &self.gateway, &["ivy", "o2"]).await?;
        for (name, person, path) in [
            ("page", "ivy", "/instances/r0"),
            ("owners_page", "o2", "/instances/r0"),
            ("inbox_page", "o2", "/"),
            ("form_page", "ivy", "/new/order?draft=00000000-0000-0000-0000-000000000001"),
        ] {
            let open = async |_| browser.ask(Method::GET, person, path, Bytes::new()).await.expect("the page opens");
            self.record(name, median(open).await);
        }
        Ok(())
    }

    /// All the owners of one order say yes at once.
    async fn kafka(&mut self) -> Result<()> {
        let mut results = self.deployment.results();
        for run in 0..RUNS {
            let id = format!("first-{run}");
            let approve = |group: usize| Command {
                task_id: Some(TaskId(group as i32 + 1)),
                ..Command::new(
                    format!("yes-{group}").into(),
                    id.as_str().into(),
                    Action::Approve,
                    format!("o{group}").into(),
                )
            };
            let commands: Vec<_> = (0..self.groups).map(approve).collect();
            let started = Instant::now();
            self.deployment.send(&commands).await;
            loop {
                let answer = results.next().await;
                ensure!(answer.outcome == Outcome::Accepted, "{answer:?}");
                if answer.instance_status == Some(Status::Approved) {
                    break;
                }
            }
            self.record("kafka_all_approve", started.elapsed().as_secs_f64() * 1e3);
        }
        Ok(())
    }
}

/// In milliseconds.
async fn timed<T>(work: impl Future<Output = T>) -> f64 {
    let started = Instant::now();
    work.await;
    started.elapsed().as_secs_f64() * 1e3
}

async fn median<T>(work: impl AsyncFn(usize) -> T) -> f64 {
    let mut times = Vec::new();
    for sample in 0..SAMPLES {
        times.push(timed(work(sample)).await);
    }
    percentile(&mut times, 0.5)
}
