//! Playing the stories of the Python files against a gateway.

use huiqian_devstack::free_port;
use huiqian_tests::{
    deployment::{Deployment, Service},
    issuer::AUDIENCE,
    root, tools,
};

use crate::provider;

pub async fn pytest(files: &[&str], env: &[(&str, &str)]) {
    let mut python = tools::python();
    python.args(["-B", "-m", "pytest", "-q", "--tb=short", "-p", "no:cacheprovider"]).envs(env.iter().copied());
    let output = python.args(files).current_dir(root().join("tests/tests/console")).output().await;
    let output = output.expect("Python starts");
    let printed = String::from_utf8_lossy(&output.stdout);
    assert!(output.status.success(), "{printed}{}", String::from_utf8_lossy(&output.stderr));
    println!("{printed}");
}

/// Where a gateway serves the console, and signs people in through a provider.
pub struct Site {
    pub url: String,
    provider: String,
}

impl Site {
    pub async fn new() -> anyhow::Result<Self> {
        Ok(Self { url: format!("http://127.0.0.1:{}", free_port()?), provider: provider::start().await? })
    }

    pub async fn serve(&self, deployment: &Deployment, flags: &[&str]) -> Service {
        let mut command = deployment.huiqian();
        command.args([
            "serve",
            "gateway",
            "--listen",
            self.url.trim_start_matches("http://"),
            "--public-url",
            &self.url,
        ]);
        command.args(["--oidc-issuer", &self.provider, "--oidc-audience", AUDIENCE]);
        command.args(["--oidc-client-id", provider::CLIENT, "--oidc-client-secret", provider::SECRET]).args(flags);
        let gateway = deployment.launch(&mut command).await;
        gateway.ready().await;
        gateway
    }
}

pub async fn browse(deployment: &Deployment, file: &str, flags: &[&str]) -> anyhow::Result<()> {
    let site = Site::new().await?;
    let _gateway = site.serve(deployment, flags).await;
    pytest(&[file], &[("CONSOLE", &site.url)]).await;
    Ok(())
}
