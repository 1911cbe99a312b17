//! The HTTP server behind the gateway's port and every service's health port.
//!
//! It is hyper's HTTP/1 server, with a bound on all that a client can hold before a handler sees it: how many
//! connections there are, how much each buffers, and how long one may stay silent or leave an answer unread.
//! [`connections`] decides who makes room when the server is full.

mod connections;

use std::{io, net::SocketAddr, pin::pin, sync::Arc, time::Duration};

use axum::{Router, serve::Listener};
use hyper::{
    Request,
    body::Incoming,
    server::conn::http1,
    service::{Service, service_fn},
};
use hyper_util::{
    rt::{TokioIo, TokioTimer},
    service::TowerToHyperService,
};
use tokio::{
    io::{AsyncReadExt, copy, sink},
    net::{TcpListener, TcpSocket, TcpStream},
    sync::Mutex,
    time::{sleep, timeout},
};
use tokio_io_timeout::TimeoutWriter;
use tokio_util::task::TaskTracker;

use self::connections::Connections;
pub use self::connections::{Connection, KeptOpen};
use crate::{Shutdown, Turnstile};

/// The most that a request's line and headers may take. It is as much as nginx passes on.
const BUFFER_BYTES: usize = 32 << 10;
/// Left to itself, the kernel would hold megabytes for each client that does not read.
const SEND_BUFFER_BYTES: u32 = 64 << 10;
/// Past this many waiting to be accepted, a client loses a second before it tries again.
const BACKLOG: u32 = 4096;
/// How long a client that was answered early may go on sending.
const LINGER: Duration = Duration::from_secs(5);
/// Without these, a full server could not reach Kafka or PostgreSQL, or answer a probe.
const OTHER_FILES: usize = crate::health::CONNECTIONS + 2 * connections::CLOSING + 256;

pub fn listen(address: SocketAddr) -> io::Result<TcpListener> {
    let socket = if address.is_ipv4() { TcpSocket::new_v4()? } else { TcpSocket::new_v6()? };
    socket.set_reuseaddr(true)?;
    socket.set_send_buffer_size(SEND_BUFFER_BYTES)?;
    socket.bind(address)?;
    socket.listen(BACKLOG)
}

/// As many of the `wanted` connections as there can be files for, once the process has raised its own limit.
pub fn affordable(wanted: usize) -> anyhow::Result<usize> {
    const FEWEST_FILES: usize = 1024;
    let files = usize::try_from(rlimit::increase_nofile_limit(u64::MAX)?).unwrap_or(usize::MAX);
    anyhow::ensure!(files >= FEWEST_FILES, "only {files} files may be open; raise `ulimit -n` to {FEWEST_FILES}");
    let allowed = wanted.min(files - OTHER_FILES);
    if allowed < wanted {
        tracing::warn!(wanted, allowed, "the limit on open files leaves room for fewer connections; raise `ulimit -n`");
    }
    Ok(allowed)
}

pub struct Server {
    pub listener: TcpListener,
    pub connections: usize,
    /// How long a client may take over a request's headers, stay idle, or read none of an answer.
    pub patience: Duration,
}

impl Server {
    /// Serves until `shutdown`, and then until the requests under way are answered. Each has its [`Connection`] as an
    /// extension.
    pub async fn run(mut self, router: Router, shutdown: Shutdown) {
        // Each time that Linux doubles a process's table of files, it stops the thread for tens of milliseconds.
        let last_file = i32::try_from(self.connections + OTHER_FILES - 1).unwrap_or(i32::MAX);
        drop(rustix::io::fcntl_dupfd_cloexec(&self.listener, last_file));
        let (connections, tasks) = (Connections::new(self.connections), TaskTracker::new());
        let newcomers = Arc::new(Turnstile::default());
        while let Some((stream, _)) = shutdown.run_until_cancelled(Listener::accept(&mut self.listener)).await {
            let Some(connection) = connections.make_room().await else { continue };
            let (router, shutdown, newcomers) = (router.clone(), shutdown.child_token(), newcomers.clone());
            tasks.spawn(async move {
                let serving = async {
                    // Until it speaks it takes no buffers. Thousands may speak, or hang up, at once.
                    match shutdown.run_until_cancelled(timeout(self.patience, stream.peek(&mut [0]))).await {
                        Some(Ok(Ok(1))) => {
                            newcomers.pass().await;
                            Box::pin(converse(stream, &connection, router, self.patience, shutdown)).await;
                        }
                        Some(Ok(_)) => _ = shutdown.run_until_cancelled(in_no_hurry()).await,
                        Some(Err(_)) | None => {}
                    }
                };
                connection.unless_evicted(serving).await;
            });
        }
        drop(self.listener);
        tasks.close();
        tasks.wait().await;
    }
}

async fn converse(
    mut stream: TcpStream,
    connection: &Connection,
    router: Router,
    patience: Duration,
    shutdown: Shutdown,
) {
    // Otherwise a response in two packets waits for the client's delayed acknowledgement.
    let _ = stream.set_nodelay(true);
    let router = TowerToHyperService::new(router);
    let service = service_fn(|mut request: Request<Incoming>| {
        request.extensions_mut().insert(connection.clone());
        router.call(request)
    });
    let ended = {
        let mut socket = pin!(TimeoutWriter::new(&mut stream));
        socket.as_mut().set_timeout_pinned(Some(patience));
        let mut http = http1::Builder::new();
        // With `writev`, hyper keeps an answer's own bytes until they are sent, where it might have copied them. So
        // whatever a handler has tied to those bytes lasts for as long as they take up memory.
        http.timer(TokioTimer::new()).header_read_timeout(patience).max_buf_size(BUFFER_BYTES).writev(true);
        let mut serving = pin!(http.serve_connection(TokioIo::new(socket), service));
        match shutdown.run_until_cancelled(serving.as_mut()).await {
            Some(ended) => ended,
            None => {
                serving.as_mut().graceful_shutdown();
                serving.await
            }
        }
    };
    // Closing on bytes that are unread resets the connection, and the client would never learn why it was refused.
    if ended.is_ok() {
        shutdown.run_until_cancelled(timeout(LINGER, discard(stream))).await;
    }
}

/// All connections together are read at about 128 MiB a second, or those who were refused could take every core.
async fn discard(mut stream: TcpStream) -> io::Result<()> {
    const PORTION: u64 = 256 << 10;
    // Until its first turn, a connection has only room for the end of a small request.
    let mut portion = BUFFER_BYTES as u64;
    while copy(&mut (&mut stream).take(portion), &mut sink()).await? == portion {
        in_no_hurry().await;
        portion = PORTION;
    }
    Ok(())
}

/// For work that nobody is waiting for. About 500 pieces of it a second go ahead.
async fn in_no_hurry() {
    static PACE: Mutex<()> = Mutex::const_new(());
    let _turn = PACE.lock().await;
    sleep(Duration::from_millis(1)).await;
}
