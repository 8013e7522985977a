//! Tables shared between threads: built by the first that needs one, dropped when room runs out.
//!
//! Each table has a lock of its own, held while it is built, so no thread waits except for the
//! very table that it needs. General caches shard their budget, which large tables do not fit.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use crate::engine::Stoppable;

struct Slot<T> {
    table: Option<Arc<T>>,
    /// Whether it was used since the last search for a table to drop.
    used: bool,
}

/// Which table: a dense number for its rows and colour, and its tile.
#[derive(Clone, Copy)]
pub(super) struct Key {
    pub(super) index: usize,
    pub(super) tile: usize,
}

#[derive(Default)]
struct Held {
    tables: VecDeque<(Key, usize)>,
    bytes: usize,
}

type Tiles<T> = Box<[Mutex<Slot<T>>]>;

pub(super) struct Cache<T> {
    slots: Vec<OnceLock<Tiles<T>>>,
    /// Locked only after a table was built.
    held: Mutex<Held>,
    budget: usize,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl<T> Cache<T> {
    pub(super) fn new(indices: usize, budget: usize) -> Self {
        let slots = (0..indices).map(|_| OnceLock::new()).collect();
        Cache { slots, held: Mutex::default(), budget }
    }

    /// `tiles` is the number of tiles for the key's index; `build` gives a table and its size.
    pub(super) fn get(
        &self,
        key: Key,
        tiles: usize,
        build: impl FnOnce() -> Stoppable<(T, usize)>,
    ) -> Stoppable<Arc<T>> {
        let empty = |_| Mutex::new(Slot { table: None, used: false });
        let mut slot =
            lock(&self.slots[key.index].get_or_init(|| (0..tiles).map(empty).collect())[key.tile]);
        slot.used = true;
        if let Some(table) = &slot.table {
            return Ok(Arc::clone(table));
        }
        let (table, bytes) = build()?;
        let table = Arc::clone(slot.table.insert(Arc::new(table)));
        drop(slot);
        self.admit(key, bytes);
        Ok(table)
    }

    /// Drops the oldest tables until the new one fits, giving those in use a second chance.
    fn admit(&self, key: Key, bytes: usize) {
        let mut dropped = Vec::new();
        let mut held = lock(&self.held);
        held.tables.push_back((key, bytes));
        held.bytes += bytes;
        let mut chances = held.tables.len();
        while held.bytes > self.budget {
            let Some((key, bytes)) = held.tables.pop_front() else { break };
            let Some(tiles) = self.slots[key.index].get() else { continue };
            // A table that is listed is not being built, so its lock is held only for a moment.
            let mut slot = lock(&tiles[key.tile]);
            if std::mem::take(&mut slot.used) && chances > 0 {
                chances -= 1;
                held.tables.push_back((key, bytes));
            } else {
                dropped.push(slot.table.take());
                held.bytes -= bytes;
            }
        }
        // Freeing takes time, which must not be spent under the lock.
        drop(held);
    }
}
