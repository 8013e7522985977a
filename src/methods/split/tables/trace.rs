//! Notes which tables a thread asks the cache for, and how long each takes to build. Only the replay of a
//! count on more cores than a machine has needs that.

use std::cell::RefCell;
use std::collections::HashMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::time::Instant;

/// What the cache of tables has been asked for.
#[derive(Default)]
pub(crate) struct Trace {
    pub(crate) build_times: Vec<f64>,
    /// For the hash of each name, the number of the table that was last built for it.
    numbers: HashMap<u64, usize>,
    pub(crate) needed: Vec<usize>,
}

thread_local! {
    pub(crate) static TRACE: RefCell<Trace> = RefCell::default();
}

/// The cache calls this for each table that it hands out, with the time at which it began to build it.
pub(super) fn note_table(name: impl Hash, built_since: Option<Instant>) {
    let name = BuildHasherDefault::<DefaultHasher>::default().hash_one(name);
    TRACE.with_borrow_mut(|trace| {
        if let Some(start) = built_since {
            trace.numbers.insert(name, trace.build_times.len());
            trace.build_times.push(start.elapsed().as_secs_f64());
        }
        if let Some(&number) = trace.numbers.get(&name) {
            trace.needed.push(number);
        }
    });
}
