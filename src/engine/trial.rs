//! Times random pieces of a plan's work, to tell how long all of it would take.

use std::time::{Duration, Instant};

use fastrand::Rng;

use super::plan::{Prober, Trial, Units, strata};
use super::run::Engine;
use crate::Result;

/// The seconds that one thread would take.
#[derive(Clone, Copy)]
pub(crate) struct Timing {
    pub(crate) seconds: f64,
    /// Two standard errors, as a factor.
    pub(crate) doubt: f64,
}

impl Engine<'_> {
    /// Probes on every thread for about `time`, or until the whole would have been done.
    pub(crate) fn time(&mut self, trial: &dyn Trial, time: Duration) -> Result<Timing> {
        let start = Instant::now();
        let guesses = self.on_each_thread(trial.memory(self.threads), |thread, stop| {
            let (mut prober, mut random) = (trial.prober(), Rng::with_seed(thread));
            let (mut guesses, mut sum) = (Vec::new(), 0.0);
            loop {
                guesses.push(prober(&mut random, stop)?);
                sum += guesses[guesses.len() - 1];
                let is_enough = guesses.len() >= 32
                    && start.elapsed().as_secs_f64() > sum / guesses.len() as f64;
                if guesses.len() >= 2 && start.elapsed() >= time || is_enough {
                    return Ok(guesses);
                }
            }
        })?;
        let guesses = guesses.concat();
        let len = guesses.len() as f64;
        let seconds = (guesses.iter().sum::<f64>() / len).max(1e-6);
        let variance =
            guesses.iter().map(|guess| (guess - seconds).powi(2)).sum::<f64>() / (len - 1.0);
        Ok(Timing { seconds, doubt: 1.0 + 2.0 * (variance / len).sqrt() / seconds })
    }
}

/// Draws units by their effort, so that each gives the seconds per effort with equal weight.
pub(crate) struct UnitSample<'a> {
    units: Box<dyn Units + 'a>,
    /// Some of them, each with the effort of all up to it.
    running: Vec<(u64, f64)>,
}

impl<'a> UnitSample<'a> {
    pub(crate) fn new(units: Box<dyn Units + 'a>) -> Self {
        let running = strata(0..units.len(), 1 << 16).scan(0.0, |all, (unit, weight)| {
            *all += weight * units.effort(unit);
            Some((unit, *all))
        });
        UnitSample { running: running.collect(), units }
    }

    pub(crate) fn effort(&self) -> f64 {
        self.running.last().map_or(0.0, |&(_, all)| all)
    }

    /// Guesses the time of so much effort. A unit is timed after the one before it, as in a real
    /// run, so that it finds the same tables ready.
    pub(crate) fn prober(&self, effort: f64) -> Prober<'_> {
        let mut worker = self.units.worker();
        Box::new(move |random, stop| {
            let point = random.f64() * self.effort();
            let (unit, _) = self.running[self.running.partition_point(|&(_, all)| all < point)];
            worker(unit.saturating_sub(1), &(), stop)?;
            let start = Instant::now();
            worker(unit, &(), stop)?;
            Ok(start.elapsed().as_secs_f64() * effort / self.units.effort(unit).max(1.0))
        })
    }
}
