//! Finding a part of an instance's history. It starts at the checkpoint before that part, and goes on a stretch at a
//! time, so what it costs does not grow with the history. [`super::history`] puts the entries into words.

use std::sync::Arc;

use huiqian_api::{FieldEdit, HistoryRecord, Page, Paging, Problem};
use huiqian_domain::{
    history::Entry,
    ids::{InstanceId, Version},
    instance::Instance,
};
use huiqian_store::{Error, checkpoints, history::Stretch};

use super::{Reading, load, not_found};
use crate::{Caller, Gateway, bad_cursor, fault};

/// Oldest first. The limit counts commands, each of which comes with the engine's own records. Large ones make a page
/// shorter.
pub async fn history(
    gateway: &Gateway,
    caller: &Caller,
    id: &InstanceId,
    paging: &Paging,
) -> Result<Page<HistoryRecord>, Problem> {
    let seen: u32 = paging.cursor.as_deref().map_or(Ok(0), str::parse).map_err(|_| bad_cursor())?;
    let trail = Trail::open(gateway, caller, id).await?;
    // What came after the state that was checked may be from when the caller no longer had a part in it.
    let last = trail.instance.version.0;
    let Some(seen) = i32::try_from(seen).ok().filter(|seen| *seen < last) else {
        return Ok(Page { items: Vec::new(), next: None });
    };
    let end = last.min(seen.saturating_add(paging.limit.get().into()));
    let before = trail.state_at(gateway, Version(seen)).await?;
    let items = trail.read(gateway, before, Version(end), |reading, before, entries| reading.records(before, entries));
    let items = items.await?;
    let next = items.last().map(|record| record.entry).filter(|entry| *entry < last);
    Ok(Page { items, next: next.map(|entry| entry.to_string()) })
}

/// How the form differs between two entries, whoever changed it and however often.
pub async fn edits_between(
    gateway: &Gateway,
    caller: &Caller,
    id: &InstanceId,
    (earlier, later): (Version, Version),
) -> Result<Vec<FieldEdit>, Problem> {
    let trail = Trail::open(gateway, caller, id).await?;
    let reading = trail.reading()?;
    let form_at = async |version: Version| {
        let state = trail.state_at(gateway, version.min(trail.instance.version).max(Version(1))).await?;
        let shown = |state: Instance| Some(reading.under(state.flow_version)?.shown_form(&state.form));
        Ok::<_, Problem>(state.and_then(shown).unwrap_or_default())
    };
    let (mut before, after) = (form_at(earlier).await?, form_at(later).await?);
    let mut edits = Vec::new();
    for (field, to) in after {
        edits.push(FieldEdit { from: before.remove(&field).unwrap_or_default(), field, to });
    }
    edits.extend(before.into_iter().map(|(field, from)| FieldEdit { field, from, to: Default::default() }));
    edits.retain(|edit| edit.from != edit.to);
    Ok(edits)
}

/// An instance as it is now, and a caller who may read it.
struct Trail {
    caller: Caller,
    instance: Instance,
}

impl Trail {
    async fn open(gateway: &Gateway, caller: &Caller, id: &InstanceId) -> Result<Arc<Self>, Problem> {
        let instance = load(gateway, caller, id).await?.ok_or_else(|| not_found(id))?;
        let trail = Self { caller: gateway.caught_up(caller, [&instance]).await?.into_owned(), instance };
        trail.reading()?;
        Ok(Arc::new(trail))
    }

    fn reading(&self) -> Result<Reading<'_>, Problem> {
        Ok(Reading::open(&self.caller, &self.instance).ok_or_else(|| not_found(&self.instance.id))?)
    }

    /// As that entry left it. Before the first there is no instance.
    async fn state_at(self: &Arc<Self>, gateway: &Gateway, version: Version) -> Result<Option<Instance>, Problem> {
        if version == Version(0) {
            return Ok(None);
        }
        let Instance { tenant, id, .. } = &self.instance;
        let mut state = gateway.db(async |db| checkpoints::up_to(db, tenant, id, version).await).await?;
        while state.as_ref().is_none_or(|state| state.version < version) {
            let replay = |reading: &Reading<'_>, mut state, entries: &[Entry]| {
                entries.iter().try_for_each(|entry| entry.replay_onto(&mut state, &reading.caller.catalog, drop))?;
                Some(state)
            };
            state = Some(self.read(gateway, state, version, replay).await?);
        }
        Ok(state)
    }

    /// Gives `work` a state and at least one of the entries that follow it. `work` gives nothing if there is a gap.
    async fn read<T: Send + 'static>(
        self: &Arc<Self>,
        gateway: &Gateway,
        state: Option<Instance>,
        through: Version,
        work: fn(&Reading<'_>, Instance, &[Entry]) -> Option<T>,
    ) -> Result<T, Problem> {
        let Instance { tenant, id, version, .. } = &self.instance;
        let turns = if version.0 > checkpoints::EVERY { &gateway.0.long_histories } else { &gateway.0.short_histories };
        let turn = turns.take(tenant).await;
        let after = state.as_ref().map_or(Version(0), |state| state.version);
        let stretch = gateway.db(async |db| Stretch::read(db, tenant, id, after, through).await).await?;
        let trail = self.clone();
        turn.run(move || {
            let (reading, id) = (trail.reading()?, &trail.instance.id);
            let entries = stretch.entries(id).map_err(fault::of_store)?;
            let state = entries.first().and_then(|first| state.or_else(|| first.blank_instance()));
            let gap = || fault::of_store(Error::damaged(format!("the history of `{id}`"), "an entry is missing"));
            state.and_then(|state| work(&reading, state, &entries)).ok_or_else(gap)
        })
        .await?
    }
}
