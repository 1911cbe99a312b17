//! Spreading out a burst.

use tokio::{sync::Mutex, task::yield_now};

/// Lets tasks through one at a time, each once its thread has seen to whatever else is ready.
///
/// Tokio runs tasks in the order in which they woke, so a thousand that wake together and take a fraction of a millisecond
/// each would all go before the next request to arrive. Behind one of these, they hold up only each other.
#[derive(Default)]
pub struct Turnstile(Mutex<()>);

impl Turnstile {
    pub async fn pass(&self) {
        let _first = self.0.lock().await;
        yield_now().await;
    }
}
