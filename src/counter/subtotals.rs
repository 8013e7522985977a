//! Adds finished work up into the intervals that a caller asked for, as they become whole.

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::Result;
use crate::engine::{Interval, Observer, Sums, add, width};

struct Subtotal {
    end: u64,
    sum: u128,
    positions_left: u64,
}

/// Disjoint intervals, by their starts. Every sum that is reported must lie inside one.
#[derive(Default)]
pub(super) struct Subtotals(Mutex<BTreeMap<u64, Subtotal>>);

impl Subtotals {
    fn lock(&self) -> MutexGuard<'_, BTreeMap<u64, Subtotal>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Waits for the `gaps` of an interval, whose other positions have the sum `known`.
    pub(super) fn expect(&self, interval: Interval, known: u128, gaps: &[Interval]) {
        let subtotal = Subtotal { end: interval.end, sum: known, positions_left: width(gaps) };
        self.lock().insert(interval.start, subtotal);
    }

    /// The first interval and its sum, if it is whole.
    pub(super) fn take_first(&self) -> Option<(Interval, u128)> {
        let mut open = self.lock();
        let first = open.first_entry().filter(|first| first.get().positions_left == 0)?;
        let (start, Subtotal { end, sum, .. }) = first.remove_entry();
        Some((start..end, sum))
    }
}

impl Observer for Subtotals {
    fn finished(&self, sums: &Sums) -> Result<()> {
        let mut open = self.lock();
        for (interval, sum) in sums {
            let (_, subtotal) = open
                .range_mut(..=interval.start)
                .next_back()
                .expect("it is open until its last sum comes");
            subtotal.sum = add(subtotal.sum, *sum)?;
            subtotal.positions_left -= interval.end - interval.start;
        }
        Ok(())
    }
}
