//! What one caller may take of a gateway, so that some is always left for the others.
//!
//! Each request gets a [`Ticket`] as it arrives. [`Ticket::admit`] counts it against its caller once sign-in has said who
//! that is, and [`Ticket::read`] and [`Ticket::carry`] find room for its body and its answer. Whatever a ticket has taken
//! is given back when the last copy of it is dropped. `accounts` has the counts, and `settings` the operator's limits.

mod accounts;
mod settings;

use std::{
    future::ready,
    num::NonZeroU32,
    sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError},
    time::Duration,
};

use axum::body::{Body, Bytes, HttpBody};
use futures::StreamExt;
use http::{Method, StatusCode, request::Parts};
use huiqian_api::{Problem, ProblemCode};
use huiqian_runtime::server::{Connection, KeptOpen};
use tokio::sync::OwnedSemaphorePermit;

use self::accounts::{Account, Accounts, Held, Room};
pub use self::settings::LimitSettings;
use crate::{Caller, Gateway, fault, sign_in::Identity, upload};

/// A body or an answer this small is not counted, so large ones cannot crowd out everyday ones. There is at most one
/// on each connection. It is also all that is read from someone who has not been admitted.
pub const SMALL_BYTES: usize = 16 << 10;
/// A body gets a second more to arrive for each so many bytes.
const SLOWEST_BYTES_A_SECOND: usize = 512 << 10;
/// The buffers between the store of attachments and a client.
const DOWNLOAD_BYTES: usize = 512 << 10;

/// The limits of one gateway, and how much of them is in use.
pub struct Admission {
    pub settings: LimitSettings,
    accounts: Accounts,
}

impl Admission {
    pub fn new(settings: LimitSettings) -> Arc<Self> {
        Arc::new(Self { accounts: Accounts::new(&settings), settings })
    }

    pub fn ticket(self: &Arc<Self>, connection: Connection, method: &Method) -> Ticket {
        let (admission, is_read) = (self.clone(), method.is_safe());
        Ticket(Arc::new(Taken {
            admission,
            connection,
            is_read,
            admitted: OnceLock::new(),
            turn: None.into(),
            held: Mutex::default(),
        }))
    }
}

/// One request's share of the gateway.
#[derive(Clone)]
pub struct Ticket(Arc<Taken>);

struct Taken {
    admission: Arc<Admission>,
    connection: Connection,
    is_read: bool,
    admitted: OnceLock<(Arc<Account>, OwnedSemaphorePermit, KeptOpen)>,
    /// One of the caller's few turns at reading.
    turn: Mutex<Option<OwnedSemaphorePermit>>,
    /// The room for its body, and later for its answer.
    held: Mutex<Held>,
}

impl Ticket {
    pub fn of(parts: &Parts) -> Result<Self, Problem> {
        parts.extensions.get().cloned().ok_or_else(|| fault::internal("a route is outside the gateway's limits"))
    }

    /// The caller, unless they are over a limit or not in the directory.
    pub async fn admit(&self, gateway: &Gateway, identity: Identity) -> Result<Caller, Problem> {
        // Before the directory is asked, so that a refusal costs the database nothing.
        let account = self.0.admission.accounts.of(&identity);
        let place = account.begin_request()?;
        let kept_open = self.0.connection.keep_open();
        // Reads have their turns below.
        if !self.0.is_read {
            account.turnstile.pass().await;
        }
        let caller = gateway.caller(identity).await?;
        if self.0.is_read {
            let turn = account.turn_to_read().await;
            *lock(&self.0.turn) = Some(turn);
        }
        self.0.admitted.get_or_init(|| (account, place, kept_open));
        Ok(caller)
    }

    /// Counts a request that stands for so many commands as that many requests.
    pub fn count_as(&self, commands: usize) -> Result<(), Problem> {
        let more = u32::try_from(commands.saturating_sub(1)).unwrap_or(u32::MAX);
        NonZeroU32::new(more).map_or(Ok(()), |more| self.account().spend(more))
    }

    /// A body of at most `limit` bytes, or of [`SMALL_BYTES`] if nobody has been admitted.
    pub async fn read(&self, body: Body, limit: usize) -> Result<Vec<u8>, Problem> {
        let limit = if self.0.admitted.get().is_some() { limit } else { limit.min(SMALL_BYTES) };
        let (room, declared) = (Room::for_bodies_of(limit), length(&body));
        let expected = declared.unwrap_or_default();
        if expected > limit {
            return Err(upload::too_large(limit));
        }
        // All at once if the length is known, or several large bodies could each get half way and all be refused.
        self.hold(room, expected)?;
        let (mut arrived, mut has_room) = (0, Ok(()));
        let chunks = body.into_data_stream().take_while(|chunk| {
            arrived += chunk.as_ref().map_or(0, Bytes::len);
            has_room = self.hold(room, arrived.min(limit));
            ready(has_room.is_ok())
        });
        let for_length = declared.unwrap_or(limit) / SLOWEST_BYTES_A_SECOND;
        let patience = self.0.admission.settings.http_client_timeout + Duration::from_secs(for_length as u64);
        let read = tokio::time::timeout(patience, upload::read(chunks, expected, limit)).await.map_err(|_| {
            let detail = format!("The body did not arrive within {} seconds.", patience.as_secs());
            Problem::new(StatusCode::REQUEST_TIMEOUT, ProblemCode::InvalidRequest, detail)
        })?;
        // Whoever asked for it will now parse it, on this thread.
        if arrived > SMALL_BYTES {
            self.account().turnstile.pass().await;
        }
        has_room.and(read)
    }

    /// The same answer, counted against its caller until they have read it.
    pub async fn carry(self, answer: Body) -> Result<Body, Problem> {
        if length(&answer).is_some_and(|bytes| bytes <= SMALL_BYTES) {
            return Ok(answer);
        }
        let bytes = axum::body::to_bytes(answer, usize::MAX).await.map_err(fault::internal)?;
        *lock(&self.0.turn) = None;
        *lock(&self.0.held) = Held::default();
        // One that is larger than a caller's whole share takes it all, or it could never be read.
        match self.hold(Room::Messages, bytes.len().min(Room::Messages.for_one())) {
            Ok(()) => Ok(Bytes::from_owner(Carried { bytes, _ticket: self }).into()),
            Err(refusal) if self.0.is_read => Err(refusal),
            // A 4xx would say that nothing was changed.
            Err(_) => Err(fault::busy("There is no room for the answer. Send the same request again soon.")),
        }
    }

    /// The ticket, for an answer that is streamed to keep until it ends. It holds up none of its caller's other reads.
    pub fn begin_download(self) -> Result<Self, Problem> {
        *lock(&self.0.turn) = None;
        self.hold(Room::Files, DOWNLOAD_BYTES).map(|()| self)
    }

    pub fn limits(&self) -> &LimitSettings {
        &self.0.admission.settings
    }

    fn hold(&self, room: Room, bytes: usize) -> Result<(), Problem> {
        if bytes <= SMALL_BYTES {
            return Ok(());
        }
        self.0.admission.accounts.hold(self.account(), room, bytes, &mut lock(&self.0.held))
    }

    fn account(&self) -> &Account {
        self.0.admitted.get().map_or(self.0.admission.accounts.strangers(), |(account, ..)| account)
    }
}

/// An answer, and the ticket that lasts until the server has sent it all.
struct Carried {
    bytes: Bytes,
    _ticket: Ticket,
}

impl AsRef<[u8]> for Carried {
    fn as_ref(&self) -> &[u8] {
        &self.bytes
    }
}

fn length(body: &Body) -> Option<usize> {
    body.size_hint().exact().map(|bytes| usize::try_from(bytes).unwrap_or(usize::MAX))
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
