//! What a consumer is to do with a batch that failed.

/// Why a batch was not handled. None of them skips a record.
#[derive(Debug)]
pub enum Fault {
    /// An outage: the same batch comes again after a pause.
    Retry(anyhow::Error),
    /// The batch may be too large, or hold a record at fault: it comes again in halves, down to single records.
    Split(anyhow::Error),
    /// Going on would do harm: the service stops with this error.
    Fatal(anyhow::Error),
}

impl From<anyhow::Error> for Fault {
    fn from(error: anyhow::Error) -> Self {
        Self::Retry(error)
    }
}
