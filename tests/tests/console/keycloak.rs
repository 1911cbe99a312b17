//! Signing in at a real Keycloak, with HTTPS all the way. `realm.json` sets it up as docs/sign-in.md says.

use std::{fs, os::unix::fs::symlink, path::Path};

use anyhow::{Context, Result};
use huiqian_devstack::{Daemon, Log, free_port};
use huiqian_domain::{directory::Directory, ids::TenantId};
use huiqian_tests::{deployment::Deployment, gateway::Reply, tls::Certificate, tools, wait};
use nix::sys::signal::Signal;
use tokio::process::Command;

use crate::{COMPANY, pytest};

/// The ID of the service account of the client `erp`.
const ERP: &str = "7b1f3c52-0d4e-4a86-9c17-5e2a8f60d9b3";

/// Gives the realm's issuer.
async fn keycloak(home: &Path, certificate: &Certificate, console: &str) -> Result<(Daemon, String)> {
    fs::create_dir_all(home.join("data/import"))?;
    fs::write(home.join("data/import/acme-realm.json"), include_str!("realm.json").replace("CONSOLE", console))?;
    symlink(tools::locate("keycloak").join("lib"), home.join("lib"))?;
    // Another site than the console's, as a real provider is, or cookies would behave differently.
    let (port, log) = (free_port()?, home.join("keycloak.log"));
    let url = format!("https://localhost:{port}");
    // Its own script would keep the data beside the program, and leave Java running when it is killed.
    let mut java = Command::new("java");
    java.args(["-Xmx512m", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"])
        .arg(format!("-Dkc.home.dir={}", home.display()));
    java.arg("-Djava.util.concurrent.ForkJoinPool.common.threadFactory=io.quarkus.bootstrap.forkjoin.QuarkusForkJoinWorkerThreadFactory");
    java.arg("-jar").arg(home.join("lib/quarkus-run.jar"));
    java.args(["start", "--optimized", "--import-realm", "--cache=local", "--http-host=127.0.0.1"]);
    java.args([format!("--hostname={url}"), format!("--https-port={port}")]);
    java.env("KC_HTTPS_CERTIFICATE_FILE", &certificate.file).env("KC_HTTPS_CERTIFICATE_KEY_FILE", &certificate.key);
    let listens = || fs::read_to_string(&log).is_ok_and(|log| log.contains("Listening on"));
    let daemon = Daemon::start(java, Log::take(log.clone()).await?, Signal::SIGKILL, listens).await?;
    Ok((daemon, format!("{url}/realms/acme")))
}

#[tokio::test]
async fn people_and_systems_sign_in_and_out_and_their_time_runs_out() -> Result<()> {
    let dir = tempfile::tempdir()?;
    let (certificate, address) = (Certificate::new(dir.path()).await, format!("127.0.0.1:{}", free_port()?));
    let url = certificate.proxy(&address).await?;
    let (keycloak, deployment) = tokio::join!(keycloak(dir.path(), &certificate, &url), Deployment::new());
    let (_keycloak, issuer) = keycloak?;
    let system = format!("users: [{{id: {ERP}, permissions: ['approval:system']}}]");
    for people in [COMPANY, &system] {
        deployment.import(&TenantId::DEFAULT, &Directory::parse(people)?).await;
    }
    deployment.publish(&TenantId::DEFAULT, include_str!("trip.yaml")).await;
    let mut command = deployment.huiqian();
    command.env("SSL_CERT_FILE", &certificate.file).args(["serve", "gateway", "--listen", &address]);
    command.args(["--public-url", &url, "--oidc-issuer", &issuer, "--oidc-audience", "huiqian"]);
    command.args(["--oidc-client-id=console", "--oidc-client-secret=open", "--oidc-actor-claim=employee_id,sub"]);
    let (gateway, _processor) = tokio::join!(deployment.launch(&mut command), deployment.serve("processor"));
    gateway.ready().await;

    let trusted = reqwest::Certificate::from_pem(&fs::read(&certificate.file)?)?;
    let http = reqwest::Client::builder().no_proxy().tls_certs_only([trusted]).build()?;
    let token = async |kind: &str, grant: &str| {
        let request = http.post(format!("{issuer}/protocol/openid-connect/token")).body(grant.to_owned());
        let granted = Reply::to(request.header("content-type", "application/x-www-form-urlencoded")).await.ok();
        granted[kind].as_str().map(String::from).context("Keycloak gives a token")
    };
    let me = async |token: &str| Reply::to(http.get(format!("{url}/api/v1/me")).bearer_auth(token)).await;
    let person = |name| format!("grant_type=password&client_id=tool&scope=openid&username={name}&password=open");
    let system = |client| format!("grant_type=client_credentials&client_id={client}&client_secret=open");

    assert_eq!(me(&token("access_token", &person("ivy.lin")).await?).await.ok()["id"], "ivy");
    assert_eq!(me(&token("access_token", &system("erp")).await?).await.ok()["id"], ERP);
    // A guest who has taken the admin's ID as their user name, and tokens that are not for the API.
    assert_eq!(me(&token("access_token", &person("admin")).await?).await.problem(), (403, "UNKNOWN_ACTOR", ""));
    for kind in ["id_token", "refresh_token"] {
        assert_eq!(me(&token(kind, &person("ivy.lin")).await?).await.status, 401);
    }

    // This client's tokens are issued with most of the minute by which clocks may differ already gone.
    let brief = token("access_token", &person("ivy.lin").replace("tool", "brief")).await?;
    assert_eq!(me(&brief).await.status, 200);

    let twelve_hours_pass = async {
        let has_looked = "select count(*) from seen where person = 'ann'";
        wait::until("Ann has opened a request", async || (deployment.count(has_looked).await > 0).then_some(())).await;
        deployment
            .execute("update session set expires_at = expires_at - interval '12 hours' where person = 'ann'")
            .await;
    };
    let env = [("CONSOLE", url.as_str())];
    tokio::join!(pytest(&["test_keycloak.py"], &env), twelve_hours_pass);

    let refused = wait::until("the token expires", async || Some(me(&brief).await).filter(|it| it.status != 200)).await;
    assert_eq!((refused.status, &refused.json["detail"]), (401, &"The token has expired.".into()));
    Ok(())
}
