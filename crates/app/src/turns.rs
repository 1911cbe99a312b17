//! Work that takes much memory or processor time. Only so much of a kind goes on at once, and none of it on the threads
//! that answer everyone else.

use std::{collections::HashMap, sync::Arc};

use huiqian_api::Problem;
use huiqian_domain::ids::TenantId;
use tokio::sync::{Mutex, OwnedMutexGuard, OwnedSemaphorePermit, Semaphore};
use tokio_util::task::LocalPoolHandle;

use crate::{editing::on_blocking_thread, fault};

/// To be passed before a queue that all share, so that each tenant has at most one place in that.
#[derive(Default)]
pub(crate) struct TenantQueues(Mutex<HashMap<TenantId, Arc<Mutex<()>>>>);

impl TenantQueues {
    pub async fn wait(&self, tenant: &TenantId) -> OwnedMutexGuard<()> {
        let queue = self.0.lock().await.entry(tenant.clone()).or_default().clone();
        queue.lock_owned().await
    }
}

pub(crate) struct Turns {
    free: Arc<Semaphore>,
    waiting: TenantQueues,
    thread: Option<LocalPoolHandle>,
}

pub(crate) struct Turn {
    permit: Arc<OwnedSemaphorePermit>,
    thread: Option<LocalPoolHandle>,
}

impl Turns {
    pub fn at_once(count: usize) -> Self {
        Self { free: Arc::new(Semaphore::new(count)), waiting: TenantQueues::default(), thread: None }
    }

    /// One at a time, and always on the same thread. The allocator keeps what a thread has freed for that thread, so
    /// work that takes hundreds of megabytes would leave them behind on each that it ran on.
    pub fn on_one_thread() -> Self {
        Self { thread: Some(LocalPoolHandle::new(1)), ..Self::at_once(1) }
    }

    /// Tenants are served in rotation, however many requests each has waiting.
    pub async fn take(&self, tenant: &TenantId) -> Turn {
        let _first_of_its_tenant = self.waiting.wait(tenant).await;
        let permit = self.free.clone().acquire_owned().await.expect("the semaphore is never closed");
        Turn { permit: Arc::new(permit), thread: self.thread.clone() }
    }
}

impl Turn {
    /// The work keeps the turn until it ends. It cannot be stopped, so otherwise a caller could start any amount of it
    /// by hanging up each time.
    pub async fn run<T: Send + 'static>(&self, work: impl FnOnce() -> T + Send + 'static) -> Result<T, Problem> {
        let permit = self.permit.clone();
        let work = move || {
            let _held = permit;
            work()
        };
        match &self.thread {
            Some(thread) => thread.spawn_pinned(async || work()).await.map_err(fault::internal),
            None => on_blocking_thread(work).await,
        }
    }
}
