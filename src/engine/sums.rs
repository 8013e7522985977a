//! Adds finished work up into the intervals that the caller asked for.
//!
//! It also counts the positions that have come in. If a unit's result were lost, or added twice,
//! the caller would get an error, and not a wrong total.

use super::interval::{Interval, Sums};
use crate::error::{Error, Result, add};

struct IntervalSum {
    interval: Interval,
    sum: u128,
    positions_left: u64,
}

pub(super) struct IntervalSums(Vec<IntervalSum>);

impl IntervalSums {
    /// The intervals are ascending, and do not overlap.
    pub(super) fn new(intervals: &[Interval]) -> Self {
        let empty = |interval: &Interval| IntervalSum {
            interval: interval.clone(),
            sum: 0,
            positions_left: interval.end - interval.start,
        };
        IntervalSums(intervals.iter().map(empty).collect())
    }

    pub(super) fn add(&mut self, sums: &Sums) -> Result<()> {
        for (segment, sum) in sums {
            let positions = segment.end - segment.start;
            let index = self.0.partition_point(|it| it.interval.end < segment.end);
            let expects_it = |it: &&mut IntervalSum| {
                it.interval.start <= segment.start && positions <= it.positions_left
            };
            let Some(total) = self.0.get_mut(index).filter(expects_it) else {
                return Err(Error::Mismatch(format!("positions {segment:?} were not due")));
            };
            total.sum = add(total.sum, *sum)?;
            total.positions_left -= positions;
        }
        Ok(())
    }

    /// The sums of the leading intervals that are complete.
    pub(super) fn finished(&self) -> Vec<u128> {
        self.0.iter().take_while(|it| it.positions_left == 0).map(|it| it.sum).collect()
    }

    /// The sums of all the intervals, which must be complete.
    pub(super) fn all(&self) -> Result<Vec<u128>> {
        let sums = self.finished();
        match self.0.get(sums.len()) {
            Some(IntervalSum { interval, positions_left, .. }) => Err(Error::Mismatch(format!(
                "{positions_left} of the positions {interval:?} were never added up"
            ))),
            None => Ok(sums),
        }
    }
}
