//! The console while something behind it is away. The stories stop and start the servers by asking this test.

use axum::{Router, extract::Path, routing::post};
use huiqian_domain::{directory::Directory, ids::TenantId};
use huiqian_tests::{
    deployment::Deployment,
    notifications::{self, webhook},
    receiver::Receiver,
    servers::{Kafka, Postgres},
};
use tokio::sync::{mpsc, oneshot};

use crate::{
    COMPANY,
    browser::{Site, pytest},
};

#[tokio::test]
async fn nothing_is_lost_or_done_twice_while_a_server_is_away() -> anyhow::Result<()> {
    let dir = tempfile::tempdir()?;
    let (kafka_dir, postgres_dir) = (dir.path().join("kafka"), dir.path().join("postgres"));
    let (mut kafka, mut postgres) = tokio::try_join!(Kafka::start(&kafka_dir), Postgres::start(&postgres_dir))?;
    let (deployment, site) = (Deployment::on(kafka.address(), postgres.url()).await, Site::new().await?);
    deployment.import(&TenantId::DEFAULT, &Directory::parse(COMPANY)?).await;
    deployment.publish(&TenantId::DEFAULT, include_str!("trip.yaml")).await;
    let mut bridge = Receiver::start().await;
    let endpoints = webhook("bridge", &bridge);
    let notifier = notifications::serve(&deployment, &endpoints, &["--give-up-after", "2s"]);
    let (mut processor, mut gateway, _notifier) =
        tokio::join!(deployment.serve("processor"), site.serve(&deployment, &[]), notifier);

    let (orders, mut ordered) = mpsc::unbounded_channel::<(String, oneshot::Sender<String>)>();
    let order = async move |Path(order): Path<String>| {
        let (answer, answered) = oneshot::channel();
        orders.send((order, answer)).expect("the test is running");
        answered.await.expect("the order is carried out")
    };
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await?;
    let operator = format!("http://{}", listener.local_addr()?);
    tokio::spawn(axum::serve(listener, Router::new().route("/{order}", post(order))).into_future());

    let operating = async {
        while let Some((order, answer)) = ordered.recv().await {
            match order.as_str() {
                "stop-gateway" => gateway.daemon.kill().await?,
                "start-gateway" => gateway = site.serve(&deployment, &[]).await,
                "stop-processor" => processor.daemon.stop().await?,
                "start-processor" => processor = deployment.serve("processor").await,
                "stop-kafka" => kafka.kill().await?,
                "start-kafka" => kafka.restart().await?,
                "stop-postgres" => postgres.kill().await?,
                "start-postgres" => postgres.restart().await?,
                "stop-bridge" => bridge.answer(500, &[], ""),
                "start-bridge" => {
                    bridge.answer(200, &[], "");
                    bridge.so_far();
                }
                "next-message" => {
                    let _ = answer.send(bridge.next().await.json()["data"]["subject"].to_string());
                    continue;
                }
                unknown => anyhow::bail!("there is no order `{unknown}`"),
            }
            let _ = answer.send(String::new());
        }
        Ok(())
    };
    let env = [("CONSOLE", site.url.as_str()), ("OPERATOR", &operator)];
    tokio::select! {
        () = pytest(&["test_outages.py"], &env) => Ok(()),
        failed = operating => failed,
    }
}
