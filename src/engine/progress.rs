//! How far a run has come.

use std::cell::OnceCell;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use super::plan::{Interval, Plan, Sums, Units, cut, strata};

/// A report to the progress callback.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Progress {
    /// The steps that have finished.
    pub done: u64,
    /// The steps of this run. Work that a checkpoint already holds is left out. Past N = 24 the
    /// colour method divides its work as it goes, and this is then a forecast. It is 0 for a search
    /// that cannot tell how far it has to go.
    pub total: u64,
    /// What a step is, in the plural: `"subtrees"` or `"units"` in a count.
    pub steps: &'static str,
    /// The finished share of this run's expected cost, from 0 to 1.
    pub fraction: f64,
    /// The time since this run began.
    pub elapsed: Duration,
    /// The share of the whole that a checkpoint already held. `fraction` is a share of the rest.
    pub resumed: f64,
}

impl Progress {
    pub(crate) fn unbounded(done: u64, steps: &'static str, elapsed: Duration) -> Progress {
        Progress { done, total: 0, steps, fraction: 0.0, elapsed, resumed: 0.0 }
    }

    /// A guess at the time that is left, once some work has finished.
    ///
    /// ```
    /// queens::Counter::new().on_progress(|now| println!("{:?} left", now.remaining())).count(8)?;
    /// # Ok::<(), queens::Error>(())
    /// ```
    pub fn remaining(&self) -> Option<Duration> {
        let seconds = self.elapsed.as_secs_f64() * (1.0 - self.fraction) / self.fraction;
        Duration::try_from_secs_f64(seconds).ok()
    }
}

pub(super) const REPORT_EVERY: Duration = Duration::from_millis(100);

/// Tells work on the caller's thread when to report.
#[derive(Clone, Copy)]
pub(crate) struct Clock {
    start: Instant,
    reported: Duration,
}

impl Clock {
    pub(crate) fn new() -> Clock {
        Clock { start: Instant::now(), reported: Duration::ZERO }
    }

    /// The time so far, if a report is due.
    pub(crate) fn due(&mut self) -> Option<Duration> {
        let elapsed =
            Some(self.start.elapsed()).filter(|&now| now >= self.reported + REPORT_EVERY)?;
        self.reported = elapsed;
        Some(elapsed)
    }
}

/// What the workers have finished.
pub(super) struct Tally {
    /// In the wave that is under way.
    units: AtomicU64,
    /// The positions still open in each subtree, where those are reported.
    open: Option<Vec<AtomicU64>>,
    part_width: u64,
}

impl Tally {
    fn new(plan: &dyn Plan, waves: &[Vec<Interval>]) -> Self {
        let part_width = plan.part_width();
        let open = plan.subtrees().map(|is_subtree| {
            let mut open = vec![0; is_subtree.len()];
            for piece in waves.iter().flatten().flat_map(|todo| cut(todo.clone(), part_width)) {
                let part = (piece.start / part_width) as usize;
                open[part] += u64::from(is_subtree[part]) * (piece.end - piece.start);
            }
            open.into_iter().map(AtomicU64::new).collect()
        });
        Tally { units: AtomicU64::new(0), open, part_width }
    }

    pub(super) fn finish(&self, sums: &Sums) {
        for (open, (done, _)) in self.open.iter().flat_map(|open| std::iter::repeat(open).zip(sums))
        {
            // A part that is no subtree starts at zero, and stays there.
            let _ = open[(done.start / self.part_width) as usize].fetch_update(
                Relaxed,
                Relaxed,
                |left| left.checked_sub(done.end - done.start),
            );
        }
        self.units.fetch_add(1, Relaxed);
    }

    fn open_subtrees(&self) -> Option<u64> {
        Some(self.open.as_ref()?.iter().filter(|open| open.load(Relaxed) > 0).count() as u64)
    }
}

/// Turns a tally into reports, on the calling thread. Runs that end before the first report never
/// need the efforts.
pub(super) struct Meter<'a> {
    pub(super) tally: Tally,
    plan: &'a dyn Plan,
    waves: &'a [Vec<Interval>],
    subtrees: Option<u64>,
    start: Instant,
    ended_waves: usize,
    ended_units: u64,
    /// The share of the effort that lies before each wave, and then 1.
    wave_curve: OnceCell<Vec<f64>>,
    /// The same for evenly spaced units of the wave that is under way.
    unit_curve: OnceCell<Vec<f64>>,
}

impl<'a> Meter<'a> {
    pub(super) fn new(plan: &'a dyn Plan, waves: &'a [Vec<Interval>]) -> Self {
        let tally = Tally::new(plan, waves);
        Meter {
            subtrees: tally.open_subtrees(),
            tally,
            plan,
            waves,
            start: Instant::now(),
            ended_waves: 0,
            ended_units: 0,
            wave_curve: OnceCell::new(),
            unit_curve: OnceCell::new(),
        }
    }

    pub(super) fn end_wave(&mut self) {
        self.ended_waves += 1;
        self.ended_units += std::mem::take(self.tally.units.get_mut());
        self.unit_curve.take();
    }

    /// `units` are those of the wave that is under way, unless all have ended.
    pub(super) fn read(&self, units: Option<&dyn Units>) -> Progress {
        let done = self.tally.units.load(Relaxed);
        let (fraction, all_units) = units.map_or((1.0, self.ended_units), |units| {
            let samples = (1 << 18) / self.waves.len() as u64;
            let curve = self.wave_curve.get_or_init(|| match self.waves {
                [_] => vec![0.0, 1.0],
                waves => rising(waves.iter().map(|wave| self.plan.sampled_effort(wave, samples))),
            });
            let [before, after] = [0, 1].map(|end| curve[self.ended_waves + end]);
            let forecast = (self.ended_units + units.len()) as f64 / after;
            (before + (after - before) * self.share_of_wave(units, done), forecast as u64)
        });
        let (done, total, steps) = match self.subtrees.zip(self.tally.open_subtrees()) {
            Some((subtrees, open)) => (subtrees - open, subtrees, "subtrees"),
            None => (self.ended_units + done, all_units, "units"),
        };
        Progress { done, total, steps, fraction, elapsed: self.start.elapsed(), resumed: 0.0 }
    }

    /// Units are handed out in order, so the finished ones are very nearly the first ones.
    fn share_of_wave(&self, units: &dyn Units, done: u64) -> f64 {
        let curve = self.unit_curve.get_or_init(|| unit_curve(units));
        let points = curve.len() - 1;
        let at = done as f64 / units.len() as f64 * points as f64;
        let below = (at as usize).min(points - 1);
        curve[below] + (curve[below + 1] - curve[below]) * (at - below as f64)
    }
}

fn unit_curve(units: &dyn Units) -> Vec<f64> {
    const POINTS: u64 = 256;
    const UNITS_PER_POINT: u64 = 16;
    let points = POINTS.min(units.len());
    rising((0..points).map(|point| {
        let [from, to] = [point, point + 1].map(|point| units.len() * point / points);
        strata(from..to, UNITS_PER_POINT).map(|(unit, weight)| weight * units.effort(unit)).sum()
    }))
}

/// The running shares of some efforts, from 0 to 1.
fn rising(efforts: impl Iterator<Item = f64>) -> Vec<f64> {
    let mut curve = vec![0.0];
    // The least effort keeps the curve rising where a sample saw no work.
    efforts.for_each(|effort| curve.push(curve[curve.len() - 1] + effort.max(1e-9)));
    curve.iter().map(|effort| effort / curve[curve.len() - 1]).collect()
}
