//! What the engine needs to know of a method.

use std::ops::Range;
use std::time::Duration;

use fastrand::Rng;

use super::stop::Stop;
use crate::{Error, Result};

/// A half-open range of a plan's positions.
pub(crate) type Interval = Range<u64>;

/// Finished work: some intervals, each inside one part, with their sums.
pub(crate) type Sums = Vec<(Interval, u128)>;

/// Works a unit, given by its number, with one thread's scratch space.
pub(crate) type Worker<'a> = Box<dyn FnMut(u64, &dyn Drafts, &Stop) -> Result<Sums> + 'a>;

/// Where a unit that is too long to lose keeps the sums of its steps. They lie on a line of their
/// own, which only the plan understands, and are no part of any total.
pub(crate) trait Drafts: Sync {
    /// The sum of the steps in an interval that an earlier run kept, and the gaps that it left.
    fn recall(&self, steps: Interval) -> Result<(u128, Vec<Interval>)> {
        Ok((0, vec![steps]))
    }

    fn keep(&self, _steps: Interval, _sum: u128) -> Result<()> {
        Ok(())
    }
}

impl Drafts for () {}

/// A count laid out along a line of positions, so that any interval has a sum of its own and the
/// sums of adjoining intervals add up.
///
/// The line is divided into equal parts: the chunks of `colour`, the subtrees of `rows`. A plan
/// starts no parallel work of its own.
pub(crate) trait Plan: Sync {
    fn parts(&self) -> u64;

    /// The positions in one part.
    fn part_width(&self) -> u64;

    /// What one position is worth when shards are dealt. It must give the same on every machine
    /// and in every release.
    fn cost(&self, position: u64) -> f64;

    /// Today's best guess at the relative time of one position.
    fn effort(&self, position: u64) -> f64;

    /// If progress is told in subtrees and not in units: whether each part counts as one.
    fn subtrees(&self) -> Option<Vec<bool>>;

    /// The bytes that a run may need at its peak.
    fn memory(&self, threads: usize) -> u64;

    /// Into how many pieces a part is cut at a time, when shards are dealt.
    fn radix(&self) -> u64 {
        2
    }

    /// Divides ascending intervals into lists that [`Plan::units`] can take at once.
    fn waves(&self, todo: &[Interval]) -> Vec<Vec<Interval>> {
        Vec::from_iter((!todo.is_empty()).then(|| todo.to_vec()))
    }

    /// Divides a wave into work for so many threads.
    fn units(&self, todo: &[Interval], threads: usize) -> Box<dyn Units + '_>;

    /// A way to tell, within about `time`, how long those units would take.
    fn trial(&self, todo: &[Interval], threads: usize, time: Duration) -> Box<dyn Trial + '_>;

    /// Every position.
    fn whole(&self) -> Interval {
        0..self.parts() * self.part_width()
    }

    /// The effort of some intervals, from about `samples` positions in all.
    fn sampled_effort(&self, intervals: &[Interval], samples: u64) -> f64 {
        let positions = width(intervals);
        let (mut passed, mut effort, mut at) = (0, 0.0, 0);
        for (offset, weight) in strata(0..positions, samples) {
            while offset - passed >= width(&intervals[at..=at]) {
                (passed, at) = (passed + width(&intervals[at..=at]), at + 1);
            }
            effort += weight * self.effort(intervals[at].start + offset - passed);
        }
        effort
    }

    /// The sum of each part, counted on this thread.
    fn part_sums(&self, stop: &Stop) -> Result<Vec<u128>> {
        let (units, mut sums) = (self.units(&[self.whole()], 1), vec![0; self.parts() as usize]);
        let mut worker = units.worker();
        for unit in 0..units.len() {
            for (interval, sum) in worker(unit, &(), stop)? {
                let part = &mut sums[(interval.start / self.part_width()) as usize];
                *part = add(*part, sum)?;
            }
        }
        Ok(sums)
    }
}

/// The pieces of work that threads take, in order. Their sums cover each position once.
pub(crate) trait Units: Sync {
    fn len(&self) -> u64;

    /// A guess at a unit's time, on the scale of [`Plan::effort`].
    fn effort(&self, unit: u64) -> f64;

    fn worker(&self) -> Worker<'_>;
}

/// Works a random piece, and gives the seconds that one thread would take for the whole if all
/// pieces were like it.
pub(crate) type Prober<'a> = Box<dyn FnMut(&mut Rng, &Stop) -> Result<f64> + 'a>;

pub(crate) trait Trial: Sync {
    fn prober(&self) -> Prober<'_>;

    fn memory(&self, threads: usize) -> u64;

    /// The size of the board that is timed instead, if this one's pieces are too long.
    fn stand_in(&self) -> Option<usize> {
        None
    }
}

/// The positions in some intervals.
pub(crate) fn width(intervals: &[Interval]) -> u64 {
    intervals.iter().map(|interval| interval.end - interval.start).sum()
}

pub(crate) fn add(a: u128, b: u128) -> Result<u128> {
    a.checked_add(b).ok_or_else(Error::overflow)
}

/// The pieces of an interval between the multiples of `width`.
pub(crate) fn cut(interval: Interval, width: u64) -> impl Iterator<Item = Interval> {
    let cells = interval.start / width..interval.end.div_ceil(width);
    let pieces =
        cells.map(move |i| interval.start.max(i * width)..interval.end.min((i + 1) * width));
    pieces.filter(|piece| !piece.is_empty())
}

/// At most `samples` positions spread over an interval, ascending, each with the number that it
/// stands for. Shards are dealt by this choice, so it is frozen.
pub(crate) fn strata(interval: Interval, samples: u64) -> impl Iterator<Item = (u64, f64)> {
    let len = interval.end - interval.start;
    let samples = samples.min(len);
    (0..samples).map(move |i| {
        let [from, to] =
            [i, i + 1].map(|i| (u128::from(len) * u128::from(i) / u128::from(samples)) as u64);
        // An even stride would see only one pattern of low bits.
        let scatter = (interval.start + from).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        let scatter = (scatter ^ scatter >> 29).wrapping_mul(0xBF58_476D_1CE4_E5B9) >> 32;
        (interval.start + from + scatter % (to - from), (to - from) as f64)
    })
}
