//! Connections, their time limits, and migrations.

use std::time::Duration;

use huiqian_runtime::{Secret, Shutdown, retry};
use sqlx::{
    ConnectOptions, Connection, PgConnection, PgPool, Postgres,
    migrate::Migrator,
    pool::PoolConnection,
    postgres::{PgConnectOptions, PgPoolOptions},
};

use crate::{Error, Result};

static MIGRATIONS: Migrator = sqlx::migrate!();

const STATEMENT_TIMEOUT: Duration = Duration::from_secs(30);

#[derive(Clone, Debug, clap::Args)]
#[command(next_help_heading = "PostgreSQL")]
pub struct DatabaseSettings {
    /// As in postgres://user:password@host/database?sslmode=verify-full
    #[arg(long, env = "HUIQIAN_DATABASE_URL", hide_env_values = true, value_name = "URL")]
    pub database_url: Secret,

    /// The most connections that one service opens
    #[arg(long, env = "HUIQIAN_DATABASE_CONNECTIONS", value_name = "N")]
    #[arg(default_value_t = Self::CONNECTIONS, value_parser = clap::value_parser!(u32).range(3..))]
    pub database_connections: u32,
}

impl DatabaseSettings {
    const CONNECTIONS: u32 = 10;

    pub fn new(url: &str) -> Self {
        Self { database_url: url.to_owned().into(), database_connections: Self::CONNECTIONS }
    }

    /// Connects only when asked for a connection, so that a service can start while PostgreSQL is away.
    pub fn pool(&self) -> Result<PgPool> {
        let options: PgConnectOptions = self.database_url.expose().parse()?;
        let options = options.disable_statement_logging().options([
            ("statement_timeout", format!("{}s", STATEMENT_TIMEOUT.as_secs()).as_str()),
            // A process that stalls in a transaction must not keep its locks from the one that replaces it.
            ("idle_in_transaction_session_timeout", "15s"),
            // A vacuum warns when it steps aside for another, which is no news for the log.
            ("client_min_messages", "error"),
            // A plan made while a table was empty would go on scanning all of it as it grows.
            ("enable_seqscan", "off"),
            // The cost that stands for a disabled scan would otherwise have small queries compiled.
            ("jit", "off"),
        ]);
        let pool = PgPoolOptions::new().max_connections(self.database_connections);
        Ok(pool.acquire_timeout(Duration::from_secs(5)).connect_lazy_with(options))
    }
}

/// Runs `work` on one connection, and gives up if a server that has gone silent keeps it waiting.
pub async fn bounded<T, E: From<Error>>(
    pool: &PgPool,
    work: impl AsyncFnOnce(&mut PgConnection) -> Result<T, E>,
) -> Result<T, E> {
    bounded_by(2 * STATEMENT_TIMEOUT, pool, work).await
}

/// As [`bounded`], for callers who cannot wait that long.
pub async fn bounded_by<T, E: From<Error>>(
    patience: Duration,
    pool: &PgPool,
    work: impl AsyncFnOnce(&mut PgConnection) -> Result<T, E>,
) -> Result<T, E> {
    let mut db: PoolConnection<Postgres> = pool.acquire().await.map_err(Error::from)?;
    match tokio::time::timeout(patience, work(&mut db)).await {
        Ok(result) => result,
        Err(_) => {
            // Back in the pool it would wait for the same reply, and keep its place there for as long.
            drop(db.detach());
            Err(Error::TimedOut.into())
        }
    }
}

/// Brings the tables up to date. Safe to repeat, also from several processes at once.
pub async fn migrate(pool: &PgPool) -> Result<()> {
    // Not through the pool, which reports any refused connection as a timeout.
    let mut db = pool.connect_options().connect().await?;
    sqlx::raw_sql("set statement_timeout = 0; set client_min_messages = warning").execute(&mut db).await?;
    MIGRATIONS.run_direct(None, &mut db, false).await?;
    Ok(db.close().await?)
}

/// For a service that is starting: waits out an outage, and fails only if `setup` has yet to be run.
pub async fn await_migrated(pool: &PgPool, shutdown: &Shutdown) -> Result<()> {
    let ask = async || match check_migrated(pool).await {
        Err(error @ Error::NotMigrated) => Ok(Err(error)),
        other => other.map(Ok),
    };
    retry("reaching PostgreSQL", shutdown, ask).await.unwrap_or(Ok(()))
}

/// Fails with [`Error::NotMigrated`] unless every migration that this program has was applied.
pub async fn check_migrated(pool: &PgPool) -> Result<()> {
    let mut db = pool.connect_options().connect().await?;
    let is_set_up = sqlx::query_scalar("select to_regclass('_sqlx_migrations') is not null").fetch_one(&mut db).await?;
    let applied: Vec<i64> = match is_set_up {
        true => sqlx::query_scalar("select version from _sqlx_migrations where success").fetch_all(&mut db).await?,
        false => Vec::new(),
    };
    db.close().await?;
    MIGRATIONS.iter().all(|migration| applied.contains(&migration.version)).then_some(()).ok_or(Error::NotMigrated)
}
