//! The limits that an operator can change. Each gateway counts for itself.

use std::{
    num::{NonZeroU32, NonZeroUsize},
    time::Duration,
};

use clap::{Args, Command, FromArgMatches, builder::RangedU64ValueParser};
use huiqian_runtime::duration;

#[derive(Clone, Debug, Args)]
#[command(next_help_heading = "Limits")]
pub struct LimitSettings {
    /// The most connections. Past it, those that are silent or idle make room
    #[arg(long, env = "HUIQIAN_HTTP_CONNECTIONS", default_value = "2048", value_name = "COUNT")]
    #[arg(value_parser = RangedU64ValueParser::<usize>::new().range(16..=1_000_000))]
    pub http_connections: usize,
    /// How long a client may be idle, take over its headers or a small body, or read nothing. Keep it above your proxy's
    #[arg(long, env = "HUIQIAN_HTTP_CLIENT_TIMEOUT", default_value = "75s", value_name = "DURATION", value_parser = duration)]
    pub http_client_timeout: Duration,
    /// How long a request may take, from its headers to its answer
    #[arg(long, env = "HUIQIAN_HTTP_REQUEST_TIMEOUT", default_value = "5m", value_name = "DURATION", value_parser = duration)]
    pub http_request_timeout: Duration,
    /// The requests that one person or system may send each second. They may save up ten seconds' worth
    #[arg(long, env = "HUIQIAN_CALLER_REQUESTS_PER_SECOND", default_value = "500", value_name = "COUNT")]
    pub caller_requests_per_second: NonZeroU32,
    /// The requests that one person or system may have under way, up to half of the connections
    #[arg(long, env = "HUIQIAN_CALLER_REQUESTS_AT_ONCE", default_value = "256", value_name = "COUNT")]
    pub caller_requests_at_once: NonZeroUsize,
    /// What one person or system may upload in 24 hours, over all gateways
    #[arg(long, env = "HUIQIAN_CALLER_UPLOAD_MIB_A_DAY", default_value = "2048", value_name = "MIB")]
    pub caller_upload_mib_a_day: u32,
}

/// Those of the flags, whatever the environment says.
impl Default for LimitSettings {
    fn default() -> Self {
        let flags = Self::augment_args(Command::new("limits")).mut_args(|flag| flag.env(None));
        Self::from_arg_matches(&flags.get_matches_from(["limits"])).expect("every limit has a default")
    }
}
