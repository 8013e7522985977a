//! Tables shared between threads: built by the first that needs one, dropped when room runs out.
//!
//! Each table has a lock of its own, held while it is built, so no thread waits except for the
//! very table that it needs. General caches shard their budget, which large tables do not fit.

use std::collections::{BTreeMap, HashMap};
use std::hash::Hash;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, TryLockError};

use super::members::Table;
use crate::engine::Stoppable;

type Slot = Arc<Mutex<Option<Arc<Table>>>>;

struct Held {
    slot: Slot,
    bytes: usize,
    last_use: u64,
}

struct Shelf<N> {
    held: HashMap<N, Held>,
    by_last_use: BTreeMap<u64, N>,
    uses: u64,
    bytes: usize,
}

/// `N` names a table.
pub(crate) struct Cache<N> {
    /// Locked twice for each list of tables, and never while one is built.
    shelf: Mutex<Shelf<N>>,
    budget: usize,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl<N: Copy + Eq + Hash> Cache<N> {
    pub(crate) fn new(budget: usize) -> Self {
        let shelf = Shelf { held: HashMap::new(), by_last_use: BTreeMap::new(), uses: 0, bytes: 0 };
        Cache { shelf: Mutex::new(shelf), budget }
    }

    /// The tables of these names. Threads that want the same ones share the building between them:
    /// each first builds those that nobody has begun, and only then waits for the others.
    pub(crate) fn get(
        &self,
        names: &[N],
        mut build: impl FnMut(N) -> Stoppable<Table>,
    ) -> Stoppable<Vec<Arc<Table>>> {
        let slots = lock(&self.shelf).touch(names);
        let mut built = Vec::new();
        let mut fill = |name: N, slot: &mut Option<Arc<Table>>| match slot {
            Some(table) => Ok(Arc::clone(table)),
            None => {
                let table = build(name)?;
                built.push((name, table.bytes()));
                Ok(Arc::clone(slot.insert(Arc::new(table))))
            }
        };
        for (&name, slot) in names.iter().zip(&slots) {
            match slot.try_lock() {
                Ok(mut slot) => drop(fill(name, &mut slot)?),
                Err(TryLockError::WouldBlock | TryLockError::Poisoned(_)) => {}
            }
        }
        let tables = names.iter().zip(&slots).map(|(&name, slot)| fill(name, &mut lock(slot)));
        let tables = tables.collect::<Stoppable<_>>()?;
        if !built.is_empty() {
            // Freeing takes time, so the dropped tables outlive the lock.
            let _dropped = lock(&self.shelf).admit(&built, self.budget);
        }
        Ok(tables)
    }
}

impl<N: Copy + Eq + Hash> Shelf<N> {
    fn touch(&mut self, names: &[N]) -> Vec<Slot> {
        let slot = |&name: &N| {
            let empty = || Held { slot: Slot::default(), bytes: 0, last_use: 0 };
            let held = self.held.entry(name).or_insert_with(empty);
            self.uses += 1;
            self.by_last_use.remove(&std::mem::replace(&mut held.last_use, self.uses));
            self.by_last_use.insert(self.uses, name);
            Arc::clone(&held.slot)
        };
        names.iter().map(slot).collect()
    }

    /// Notes the sizes of new tables, and takes out those unused for longest until the rest fit.
    fn admit(&mut self, built: &[(N, usize)], budget: usize) -> Vec<Held> {
        for (name, bytes) in built {
            if let Some(held) = self.held.get_mut(name) {
                self.bytes = self.bytes + bytes - std::mem::replace(&mut held.bytes, *bytes);
            }
        }
        let mut dropped = Vec::new();
        while self.bytes > budget
            && let Some((_, name)) = self.by_last_use.pop_first()
            && let Some(held) = self.held.remove(&name)
        {
            self.bytes -= held.bytes;
            dropped.push(held);
        }
        dropped
    }
}
