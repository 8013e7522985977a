//! What the engine is given: waves of units to work.

use std::cmp::Reverse;

use super::interval::{Sums, shifted};
use super::stop::Stop;
use super::unit_log::UnitLog;
use crate::error::Result;

/// Works the unit with a given number. Each thread has its own worker, which owns that thread's
/// scratch space.
pub(crate) type Worker<'a> = Box<dyn FnMut(u64, &UnitLog, &Stop) -> Result<Sums> + 'a>;

/// The units of one wave, numbered from 0. Their sums cover each position of the wave once.
pub(crate) trait Units: Sync {
    fn len(&self) -> u64;

    /// A guess at the time of a unit, relative to the others.
    fn effort(&self, unit: u64) -> f64;

    /// Whether one thread is sure to finish them all before a report of progress would be due.
    fn are_brief(&self) -> bool {
        false
    }

    fn worker(&self) -> Worker<'_>;

    /// What to tell the user when the first `done` units have finished.
    fn steps(&self, done: u64) -> Steps {
        Steps { done, total: self.len(), name: None }
    }
}

/// Progress as a user reads it, such as 12 of 78 subtrees.
#[derive(Clone, Copy)]
pub(crate) struct Steps {
    pub(crate) done: u64,
    pub(crate) total: u64,
    pub(crate) name: Option<&'static str>,
}

/// As much work as can be divided into units at once.
pub(crate) struct Wave<'a> {
    /// Divides the wave for so many threads.
    pub(crate) cut_into_units: Box<dyn Fn(usize) -> Box<dyn Units + 'a> + Sync + 'a>,
    /// The bytes that so many threads need for it.
    pub(crate) memory: Box<dyn Fn(usize) -> u64 + Sync + 'a>,
    /// A guess at its time, relative to the other waves.
    pub(crate) effort: f64,
    /// A method numbers its positions from 0, but a count may have several methods' positions one
    /// after the other. This is added to the method's own numbers.
    pub(crate) first_position: u64,
    /// This is added in the same way to the slices of its drafts; see [`UnitLog`].
    pub(crate) first_slice: u64,
}

impl Wave<'_> {
    /// Renumbers a unit's sums from the method's positions to those of the whole count.
    pub(super) fn in_plan(&self, mut sums: Sums) -> Sums {
        for (interval, _) in &mut sums {
            *interval = shifted(interval, self.first_position);
        }
        sums
    }
}

/// Cuts some items into so many shares, whose lengths differ by at most one.
pub(crate) fn equal_shares<T>(items: &[T], shares: usize) -> impl Iterator<Item = &[T]> {
    let start = move |share: usize| items.len() * share / shares;
    (0..shares).map(move |share| &items[start(share)..start(share + 1)])
}

/// Sorts the last few units for each thread by falling effort, so that the threads end together. An item
/// stands for some equal units; `units` tells the effort of each, and their number.
pub(crate) fn end_with_the_shortest<T>(
    items: &mut [T],
    threads: usize,
    units: impl Fn(&T) -> (f64, u64),
) {
    let longest = items.iter().map(|item| units(item).0).fold(0.0, f64::max);
    let mut left = 2.0 * longest * (threads - 1) as f64;
    let first = items.iter().rposition(|item| {
        let (effort, count) = units(item);
        left -= effort * count as f64;
        left < 0.0
    });
    items[first.unwrap_or(0)..].sort_by_cached_key(|item| Reverse(units(item).0 as u64));
}
