//! How far a run has come.

use std::cell::OnceCell;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use super::{Interval, Plan, Steps, Units};

/// A report to the progress callback.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Progress {
    /// The steps that have finished.
    pub done: u64,
    /// The steps of this run. Work that a checkpoint already holds is left out.
    pub total: u64,
    /// What a step is, in the plural: `"subtrees"` or `"units"`.
    pub steps: &'static str,
    /// The finished share of this run's expected cost, from 0 to 1.
    pub fraction: f64,
    /// The time since this run began.
    pub elapsed: Duration,
}

impl Progress {
    /// A guess at the time that is left, once some work has finished.
    pub fn remaining(&self) -> Option<Duration> {
        let seconds = self.elapsed.as_secs_f64() * (1.0 - self.fraction) / self.fraction;
        Duration::try_from_secs_f64(seconds).ok()
    }
}

/// What the workers have finished.
pub(super) struct Tally {
    units: AtomicU64,
    /// The positions still open in each part, where whole parts are reported.
    open: Vec<AtomicU64>,
    part_width: u64,
}

impl Tally {
    pub(super) fn new(plan: &dyn Plan, units: &Units) -> Self {
        let part_width = plan.part_width();
        let mut open = Vec::new();
        if plan.steps() == Steps::Subtrees {
            open.resize_with(plan.parts() as usize, AtomicU64::default);
            for stretch in units.stretches().filter(|s| plan.has_work(s.start / part_width)) {
                *open[(stretch.start / part_width) as usize].get_mut() +=
                    stretch.end - stretch.start;
            }
        }
        Tally { units: AtomicU64::new(0), open, part_width }
    }

    pub(super) fn finish(&self, unit: &Interval) {
        if let Some(open) = self.open.get((unit.start / self.part_width) as usize) {
            // A part without work starts at zero, and stays there.
            let _ = open.fetch_update(Relaxed, Relaxed, |n| n.checked_sub(unit.end - unit.start));
        }
        self.units.fetch_add(1, Relaxed);
    }

    fn open_parts(&self) -> u64 {
        self.open.iter().filter(|open| open.load(Relaxed) > 0).count() as u64
    }
}

/// Turns a tally into reports, on the calling thread.
pub(super) struct Meter<'a> {
    plan: &'a dyn Plan,
    units: &'a Units,
    tally: &'a Tally,
    parts: u64,
    start: Instant,
    /// The cost up to evenly spaced units. Runs that end before the first report never need it.
    curve: OnceCell<Vec<f64>>,
}

impl<'a> Meter<'a> {
    pub(super) fn new(plan: &'a dyn Plan, units: &'a Units, tally: &'a Tally) -> Self {
        let parts = tally.open_parts();
        Meter { plan, units, tally, parts, start: Instant::now(), curve: OnceCell::new() }
    }

    pub(super) fn read(&self) -> Progress {
        let units = self.tally.units.load(Relaxed);
        let (done, total, steps) = match self.plan.steps() {
            Steps::Units => (units, self.units.len(), "units"),
            Steps::Subtrees => (self.parts - self.tally.open_parts(), self.parts, "subtrees"),
        };
        Progress {
            done,
            total,
            steps,
            fraction: self.fraction(units),
            elapsed: self.start.elapsed(),
        }
    }

    /// Units are handed out in order, so the finished ones are very nearly the first ones.
    fn fraction(&self, done: u64) -> f64 {
        if done == self.units.len() {
            return 1.0;
        }
        let curve = self.curve.get_or_init(|| self.cost_curve());
        let points = curve.len() - 1;
        let at = done as f64 / self.units.len() as f64 * points as f64;
        let below = (at as usize).min(points - 1);
        let cost = curve[below] + (curve[below + 1] - curve[below]) * (at - below as f64);
        cost / curve[points]
    }

    fn cost_curve(&self) -> Vec<f64> {
        const POINTS: u64 = 256;
        const UNITS_PER_POINT: u64 = 16;
        const SAMPLES_PER_UNIT: u64 = 8;
        let len = self.units.len();
        let points = POINTS.min(len);
        let mut random = fastrand::Rng::with_seed(0);
        let mut curve = vec![0.0];
        for point in 0..points {
            let units = len * point / points..len * (point + 1) / points;
            let sample = (0..UNITS_PER_POINT).map(|_| self.units.get(random.u64(units.clone())));
            let cost: f64 = sample.map(|unit| self.plan.sampled_cost(unit, SAMPLES_PER_UNIT)).sum();
            // The least cost keeps the curve rising where the sample saw no work.
            curve.push(curve[point as usize] + cost.max(1e-9) * (units.end - units.start) as f64);
        }
        curve
    }
}
