//! A real server that speaks S3: SeaweedFS, on loopback.

use std::{fs, net::TcpStream};

use huiqian_devstack::{Daemon, Log, free_port};
use nix::sys::signal::Signal;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::{servers::http, tools, wait};

const KEY: &str = "tester";
const SECRET: &str = "only-for-tests";

/// It has the bucket `files`, takes only signed requests, and stops when dropped.
pub struct S3 {
    pub daemon: Daemon,
    /// What a program needs to use it.
    pub env: Vec<(&'static str, String)>,
    /// The bucket as a folder of SeaweedFS's own API, which needs no signature.
    pub folder: String,
    _dir: TempDir,
}

impl S3 {
    pub async fn start() -> anyhow::Result<Self> {
        let (dir, mut weed) = (TempDir::new()?, tokio::process::Command::new(tools::locate("seaweedfs")));
        let identity =
            json!({"name": KEY, "credentials": [{"accessKey": KEY, "secretKey": SECRET}], "actions": ["Admin"]});
        fs::write(dir.path().join("s3.json"), json!({"identities": [identity]}).to_string())?;
        weed.current_dir(&dir).args([
            "server",
            "-dir=.",
            "-ip=127.0.0.1",
            "-ip.bind=127.0.0.1",
            "-s3",
            "-s3.config=s3.json",
        ]);
        weed.args([
            "-s3.port.iceberg=0",
            "-master.telemetry=false",
            "-master.volumeSizeLimitMB=256",
            "-master.raftHashicorp",
        ]);
        let [master, volume, filer, s3] = [free_port()?, free_port()?, free_port()?, free_port()?];
        for (part, port) in [("master", master), ("volume", volume), ("filer", filer), ("s3", s3)] {
            weed.args([format!("-{part}.port={port}"), format!("-{part}.port.grpc={}", free_port()?)]);
        }
        let listens = || TcpStream::connect(("127.0.0.1", s3)).is_ok();
        let daemon =
            Daemon::start(weed, Log::take(dir.path().join("weed.log")).await?, Signal::SIGKILL, listens).await?;
        let folder = format!("http://127.0.0.1:{filer}/buckets/files");
        let write = async || {
            http().put(format!("{folder}/ready")).body(vec![0; 4096]).send().await.ok()?.error_for_status().ok()
        };
        wait::until("SeaweedFS stores files", write).await;
        let env = vec![
            ("AWS_ENDPOINT", format!("http://127.0.0.1:{s3}")),
            ("AWS_ALLOW_HTTP", "true".into()),
            ("AWS_ACCESS_KEY_ID", KEY.into()),
            ("AWS_SECRET_ACCESS_KEY", SECRET.into()),
        ];
        Ok(Self { daemon, env, folder, _dir: dir })
    }

    /// How many objects there are under a prefix.
    pub async fn count(&self, prefix: &str) -> anyhow::Result<usize> {
        let listing =
            http().get(format!("{}/{prefix}/", self.folder)).header("accept", "application/json").send().await?;
        Ok(listing.json::<Value>().await?["Entries"].as_array().map_or(0, Vec::len))
    }
}
