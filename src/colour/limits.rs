//! How much memory the colour split takes.

use super::join::Join;
use super::layer::{MOST_SETS_IN_TILE, choose, placements_per_set};
use super::lines::Lines;
use super::task::Tasks;

const MIB: f64 = (1 << 20) as f64;
const TILE_PLACEMENTS: f64 = 3e6;

/// A placement in a finished table, and while its table is built and joined.
const BYTES_KEPT: f64 = 12.0;
const BYTES_AT_WORK: f64 = 110.0;

#[derive(Clone, Copy)]
pub(super) struct Limits {
    /// The bytes of all the tables that are kept for later.
    pub(super) cache_bytes: usize,
    /// The bytes that a thread needs besides.
    pub(super) thread_bytes: usize,
    /// The placements to aim at for the table of one tile.
    pub(super) tile_placements: f64,
    /// One join for everything, so that tests can compare the two.
    pub(super) join: Option<Join>,
}

impl Limits {
    pub(super) fn new(tasks: &Tasks, threads: usize) -> Self {
        let Lines { n, even, .. } = tasks.lines;
        let half = even.count_ones();
        let (mut all_tables, mut largest_table, mut most_sets) = (0.0, 0.0, 0.0);
        for queens in
            (0..=half).filter(|&queens| tasks.has_room_for(2 * queens - (n % 2).min(queens)))
        {
            let sets = choose(half, queens);
            let table = sets * placements_per_set(n, queens);
            all_tables += 2.0 * sets * table * BYTES_KEPT;
            largest_table = table.min(TILE_PLACEMENTS).max(largest_table);
            most_sets = sets.min(MOST_SETS_IN_TILE as f64).max(most_sets);
        }
        let thread_bytes = MIB / 2.0 + largest_table * BYTES_AT_WORK + 4.0 * most_sets * most_sets;
        // Threads work on neighbouring tasks, so each adds only a few tables to those in use.
        let in_use = 8.0 * largest_table * BYTES_KEPT * threads as f64;
        let mut cache_bytes = all_tables.min(96.0 * MIB + in_use);
        if cache_bytes > 32.0 * MIB
            && let Some(available) = crate::memory::available(threads)
        {
            let spare = available as f64 - thread_bytes * threads as f64;
            cache_bytes = cache_bytes.min((spare / 2.0).max(32.0 * MIB));
        }
        Limits {
            cache_bytes: cache_bytes as usize,
            thread_bytes: thread_bytes as usize,
            tile_placements: TILE_PLACEMENTS,
            join: None,
        }
    }
}
