//! Lets the threads share their tables. The first thread that needs a table builds it, and those that
//! have not been used for longest are dropped when the room runs out.
//!
//! Each table has a lock of its own, which is held while it is built, so a thread waits only for the
//! very table that it needs. We do not use a cache crate: those split their memory among shards, and
//! one of our tables can be larger than a shard.

use std::collections::HashMap;
use std::hash::Hash;
use std::ops::Range;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Instant;

use super::table::Table;
use crate::engine::{Stoppable, lock};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct TableName<W> {
    /// The cache keeps its tables on numbered shelves, and a method chooses the shelf of each.
    pub(crate) shelf: usize,
    /// Which of that shelf's tables it is. Each method has its own way to say so.
    pub(crate) which: W,
}

#[derive(Default)]
struct Place {
    table: Mutex<Option<Arc<Table>>>,
    /// In microseconds from the making of the cache.
    last_use: AtomicU64,
}

pub(crate) struct Cache<W> {
    /// Each shelf has a map of its own, so that threads seldom want the same lock.
    shelves: Vec<Mutex<HashMap<TableName<W>, Arc<Place>>>>,
    start: Instant,
    bytes: AtomicUsize,
    most_bytes: usize,
}

impl<W: Copy + Eq + Hash> Cache<W> {
    pub(crate) fn new(shelves: usize, most_bytes: usize) -> Self {
        let shelves = (0..shelves).map(|_| Mutex::default()).collect();
        Cache { shelves, start: Instant::now(), bytes: 0.into(), most_bytes }
    }

    /// Returns the tables of these names. Threads that want the same ones share the building: each
    /// first builds those that nobody has begun, and only then waits for the others.
    pub(crate) fn get(
        &self,
        names: &[TableName<W>],
        build: &mut dyn FnMut(TableName<W>) -> Stoppable<Table>,
    ) -> Stoppable<Vec<Arc<Table>>> {
        let now = self.start.elapsed().as_micros() as u64;
        let place = |&name: &TableName<W>| {
            let place = Arc::clone(lock(&self.shelves[name.shelf]).entry(name).or_default());
            place.last_use.store(now, Relaxed);
            (name, place)
        };
        let places: Vec<_> = names.iter().map(place).collect();
        let mut without_waiting = Vec::with_capacity(places.len());
        for (name, place) in &places {
            without_waiting.push(match place.table.try_lock() {
                Ok(slot) => Some(self.find_or_build(*name, slot, build)?),
                Err(_) => None,
            });
        }
        let or_wait = |(table, (name, place)): (_, &(_, Arc<Place>))| match table {
            Some(table) => Ok(table),
            None => self.find_or_build(*name, lock(&place.table), build),
        };
        without_waiting.into_iter().zip(&places).map(or_wait).collect()
    }

    /// Room is made after each new table, since the tables of one join can be as large as the cache.
    fn find_or_build(
        &self,
        name: TableName<W>,
        mut slot: MutexGuard<Option<Arc<Table>>>,
        build: &mut dyn FnMut(TableName<W>) -> Stoppable<Table>,
    ) -> Stoppable<Arc<Table>> {
        if let Some(table) = &*slot {
            #[cfg(feature = "replay")]
            super::trace::note_table(name, None);
            return Ok(Arc::clone(table));
        }
        #[cfg(feature = "replay")]
        let start = Instant::now();
        let table = Arc::new(build(name)?);
        #[cfg(feature = "replay")]
        super::trace::note_table(name, Some(start));
        self.bytes.fetch_add(table.bytes(), Relaxed);
        *slot = Some(Arc::clone(&table));
        drop(slot);

        if self.bytes.load(Relaxed) > self.most_bytes {
            // Going through all the shelves takes time, so it makes room for more than one table.
            self.drop_oldest(0..self.shelves.len(), self.most_bytes / 8 * 7);
        }
        Ok(table)
    }

    /// Drops tables of some shelves until the whole cache holds no more than so many bytes. A table
    /// that has been dropped lives on while a join uses it.
    pub(crate) fn drop_oldest(&self, shelves: Range<usize>, most_bytes: usize) {
        let mut places = Vec::new();
        for shelf in &self.shelves[shelves] {
            let mut shelf = lock(shelf);
            shelf.retain(|_, place| Arc::strong_count(place) > 1 || lock(&place.table).is_some());
            places.extend(shelf.values().cloned());
        }
        places.sort_by_cached_key(|place| place.last_use.load(Relaxed));
        for place in places.iter().take_while(|_| self.bytes.load(Relaxed) > most_bytes) {
            if let Some(table) = place.table.try_lock().ok().and_then(|mut table| table.take()) {
                self.bytes.fetch_sub(table.bytes(), Relaxed);
            }
        }
    }
}
