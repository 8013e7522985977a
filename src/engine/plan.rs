//! What the engine needs to know of a method.

use std::ops::Range;

use super::Stop;
use crate::Result;

/// A half-open range of a plan's positions.
pub(crate) type Interval = Range<u64>;

/// Counts intervals with one thread's scratch space.
pub(crate) type Worker<'a> = Box<dyn FnMut(Interval, &Stop) -> Result<u128> + 'a>;

/// What decides how finely a run is cut.
#[derive(Clone, Copy)]
pub(crate) struct Demand {
    /// The positions with work, divided by the threads.
    pub(crate) positions_per_thread: u64,
    /// Whether each unit becomes a line in a file.
    pub(crate) recorded: bool,
}

/// A count laid out along a line of positions, so that any interval has a sum of its own and the
/// sums of adjoining intervals add up.
///
/// The line is divided into equal parts (the chunks of `colour`, the subtrees of `rows`), and the
/// engine cuts parts into units. A plan starts no parallel work of its own.
pub(crate) trait Plan: Sync {
    fn parts(&self) -> u64;

    /// The positions in one part.
    fn part_width(&self) -> u64;

    /// False for a part that is known to hold no work, which is then not cut.
    fn has_work(&self, _part: u64) -> bool {
        true
    }

    /// The positions in a unit: a divisor of the part's width.
    fn unit_width(&self, _demand: Demand) -> u64 {
        self.part_width()
    }

    /// A guess at the relative cost of one position. Shards are dealt by it, so for a method with
    /// checkpoints it must give the same on every machine and in every release.
    fn cost(&self, _position: u64) -> f64 {
        1.0
    }

    /// What the progress report counts.
    fn steps(&self) -> Steps {
        Steps::Units
    }

    /// The bytes that a run may need at its peak.
    fn memory(&self, threads: usize) -> u64 {
        (threads as u64) << 18
    }

    fn worker(&self) -> Worker<'_>;

    /// Every position.
    fn whole(&self) -> Interval {
        0..self.parts() * self.part_width()
    }

    /// The cost of an interval, from at most `samples` positions spread over it.
    fn sampled_cost(&self, interval: Interval, samples: u64) -> f64 {
        let len = interval.end - interval.start;
        let samples = samples.min(len);
        let sampled = (0..samples).map(|i| {
            let [from, to] =
                [i, i + 1].map(|i| (u128::from(len) * u128::from(i) / u128::from(samples)) as u64);
            // An even stride would see only one pattern of low bits.
            let scatter = (interval.start + from).wrapping_mul(0x9E37_79B9_7F4A_7C15);
            let scatter = (scatter ^ scatter >> 29).wrapping_mul(0xBF58_476D_1CE4_E5B9) >> 32;
            self.cost(interval.start + from + scatter % (to - from)) * (to - from) as f64
        });
        sampled.sum()
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Steps {
    Units,
    /// Whole parts that hold work, however finely they were cut.
    Subtrees,
}
