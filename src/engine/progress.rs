//! Tells how far a run has come.
//!
//! Units differ a great deal in their time, so the share that is done is not the share of the units.
//! It is weighted by each method's guess at the time of a unit, which we call its effort.

use std::time::{Duration, Instant};

use super::interval::Interval;
use super::units::{Steps, Units, Wave};
use crate::random::Random;

pub(super) const REPORT_EVERY: Duration = Duration::from_millis(100);

/// A report to the progress callback.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Progress {
    /// The steps that have finished.
    pub done: u64,
    /// The steps of this run, without the work that a checkpoint already holds. Past N = 24 the
    /// colour method divides its work as it goes, and this is then a forecast. It is 0 for work
    /// that cannot tell how many steps it will take.
    pub total: u64,
    /// What a step is, in the plural, such as `"subtrees"`. It is `None` if the steps are only the way
    /// in which the work was divided among the threads, and would tell a user nothing.
    pub steps: Option<&'static str>,
    /// The finished share of this run's expected time, from 0 to 1.
    pub fraction: f64,
    /// The time since this run began.
    pub elapsed: Duration,
    /// The share of the whole that a checkpoint already held. `fraction` is a share of the rest.
    pub resumed: f64,
}

impl Progress {
    /// A report for work that does not know its end.
    pub(crate) fn unbounded(done: u64, steps: &'static str, elapsed: Duration) -> Progress {
        Progress { done, total: 0, steps: Some(steps), fraction: 0.0, elapsed, resumed: 0.0 }
    }

    /// A report for work whose steps take equally long.
    pub(crate) fn of_steps(
        done: u64,
        total: u64,
        steps: &'static str,
        elapsed: Duration,
    ) -> Progress {
        let fraction = done as f64 / total as f64;
        Progress { done, total, steps: Some(steps), fraction, elapsed, resumed: 0.0 }
    }

    /// The finished share of the whole, with the work that a checkpoint already held.
    ///
    /// ```
    /// let mut overall = 0.0;
    /// queens::Counter::new().on_progress(|progress| overall = progress.overall()).count(8)?;
    /// assert_eq!(overall, 1.0);
    /// # Ok::<(), queens::Error>(())
    /// ```
    pub fn overall(&self) -> f64 {
        // In this form it is exactly 1 at the end, whatever the rounding.
        self.fraction + (1.0 - self.fraction) * self.resumed
    }

    /// A guess at the time that is left, once some work has finished.
    ///
    /// ```
    /// let mut left = None;
    /// queens::Counter::new().on_progress(|progress| left = progress.remaining()).count(8)?;
    /// assert_eq!(left, Some(std::time::Duration::ZERO));
    /// # Ok::<(), queens::Error>(())
    /// ```
    pub fn remaining(&self) -> Option<Duration> {
        let seconds = self.elapsed.as_secs_f64() * (1.0 - self.fraction) / self.fraction;
        Duration::try_from_secs_f64(seconds).ok()
    }
}

/// Tells a search that runs on the caller's own thread when to report.
#[derive(Clone, Copy)]
pub(crate) struct Clock {
    start: Instant,
    reported: Duration,
}

impl Clock {
    pub(crate) fn new() -> Clock {
        Clock { start: Instant::now(), reported: Duration::ZERO }
    }

    /// Returns the time so far if a report is due.
    pub(crate) fn due(&mut self) -> Option<Duration> {
        let elapsed = self.start.elapsed();
        if elapsed < self.reported + REPORT_EVERY {
            return None;
        }
        self.reported = elapsed;
        Some(elapsed)
    }
}

/// Turns the number of finished units into reports.
pub(super) struct Meter {
    start: Instant,
    resumed: f64,
    /// The share of the effort that lies before each wave, and then 1.
    before_wave: Vec<f64>,
    /// The same for evenly spaced units of the current wave. It is worked out for the first report,
    /// which a short count never reaches.
    before_unit: Option<Vec<f64>>,
    ended_waves: usize,
    /// The steps of the waves that have ended.
    ended: Option<Steps>,
}

impl Meter {
    pub(super) fn new(waves: &[Wave], resumed: f64) -> Self {
        let start = Instant::now();
        let before_wave = shares(waves.iter().map(|wave| wave.effort));
        Meter { start, resumed, before_wave, before_unit: None, ended_waves: 0, ended: None }
    }

    pub(super) fn end_wave(&mut self, units: &dyn Units) {
        self.ended = Some(self.with_earlier_waves(units.steps(units.len())));
        self.ended_waves += 1;
        self.before_unit = None;
    }

    /// The report for a wave of which so many units are done, and so much of further ones. Units are
    /// handed out in order, so the finished ones are very nearly the first ones.
    pub(super) fn read(&mut self, units: &dyn Units, done: u64, under_way: f64) -> Progress {
        let curve = self.before_unit.get_or_insert_with(|| shares_before_units(units));
        let of_wave = interpolate(curve, (done as f64 + under_way) / units.len() as f64);
        let before = self.before_wave[self.ended_waves];
        let after = self.before_wave[self.ended_waves + 1];
        let steps = self.with_earlier_waves(units.steps(done));
        // The waves to come are taken to have as many steps for their effort as those so far.
        let total = (steps.total as f64 / after) as u64;
        self.report(Steps { total, ..steps }, before + (after - before) * of_wave)
    }

    pub(super) fn at_end(&self) -> Progress {
        self.report(self.ended.unwrap_or(Steps { done: 0, total: 0, name: None }), 1.0)
    }

    fn with_earlier_waves(&self, steps: Steps) -> Steps {
        self.ended.map_or(steps, |ended| Steps {
            done: ended.done + steps.done,
            total: ended.total + steps.total,
            ..ended
        })
    }

    fn report(&self, Steps { done, total, name }: Steps, fraction: f64) -> Progress {
        let elapsed = self.start.elapsed();
        let resumed = self.resumed;
        Progress { done, total, steps: name, fraction, elapsed, resumed }
    }
}

fn shares_before_units(units: &dyn Units) -> Vec<f64> {
    const SAMPLES_PER_SEGMENT: u64 = 2;
    let segments = units.len().clamp(1, 1 << 14);
    shares((0..segments).map(|segment| {
        let [from, to] = [segment, segment + 1].map(|end| units.len() * end / segments);
        let sample = spread_over(from..to, SAMPLES_PER_SEGMENT);
        sample.map(|(unit, weight)| weight * units.effort(unit)).sum()
    }))
}

/// The share of the total that lies before each effort, and then 1.
fn shares(efforts: impl Iterator<Item = f64>) -> Vec<f64> {
    let mut sums = vec![0.0];
    let mut sum = 0.0;
    for effort in efforts {
        // The shares must keep rising even where a sample saw no work.
        sum += effort.max(1e-9);
        sums.push(sum);
    }
    sums.iter().map(|before| before / sum).collect()
}

/// Reads a curve of evenly spaced points at `x`, which runs from 0 to 1.
fn interpolate(curve: &[f64], x: f64) -> f64 {
    let at = x * (curve.len() - 1) as f64;
    let below = (at as usize).min(curve.len() - 2);
    curve[below] + (curve[below + 1] - curve[below]) * (at - below as f64)
}

/// Cuts an interval into at most `samples` equal segments, and yields a random number from each with
/// the length of its segment. An even stride would see only one pattern of low bits.
pub(crate) fn spread_over(interval: Interval, samples: u64) -> impl Iterator<Item = (u64, f64)> {
    let start = interval.start;
    let len = interval.end - interval.start;
    let samples = samples.min(len);
    let mut random = Random::new(start);
    let edge = move |index: u64| (u128::from(len) * u128::from(index) / u128::from(samples)) as u64;
    (0..samples).map(move |index| {
        let from = edge(index);
        let to = edge(index + 1);
        (start + from + random.below(to - from), (to - from) as f64)
    })
}
