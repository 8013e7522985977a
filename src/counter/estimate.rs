//! Estimates a count's time from a random sample of its work.

use std::time::Duration;

use super::Counter;
use crate::engine::{Engine, Plan};
use crate::ledger::Problem;
use crate::{Kernel, Method, Result};

/// A machine's speed drifts by about this factor between a sample and a run.
const DRIFT: f64 = 1.15;

/// The doubt that each step of an extrapolation adds, as a factor.
const DOUBT_PER_SIZE: f64 = 1.15;

/// What a count would take on this machine.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Estimate {
    /// The likely time, on all the threads.
    pub seconds: f64,
    /// The low end of the range that the time should lie in.
    pub low_seconds: f64,
    /// The high end.
    pub high_seconds: f64,
    /// The memory that the count may need at its peak.
    pub bytes: u64,
    /// The size that was timed. If that is less than the one asked for, the time is extrapolated.
    pub timed_size: usize,
    /// The method.
    pub method: Method,
    /// The kernel.
    pub kernel: Kernel,
    /// The number of threads.
    pub threads: usize,
}

impl Counter<'_> {
    /// Times a random sample of the count of the empty board, for about `time`. Five seconds give a
    /// good estimate, and a third of one a rough one. `Auto` means the colour method.
    pub fn estimate(&mut self, n: usize, time: Duration) -> Result<Estimate> {
        self.estimate_of(Problem::new(n, self.method)?, time)
    }

    pub(super) fn estimate_of(&mut self, problem: Problem, time: Duration) -> Result<Estimate> {
        let run = self.begin(problem.method)?;
        let plan: &dyn Plan = &*problem.plan(run.isa)?;
        // More threads than CPUs would not count faster.
        let threads = run.threads.min(num_cpus::get());
        let trial = plan.trial(&[plan.whole()], threads, time);
        let timing =
            Engine { threads, cancel: &self.cancel, progress: None }.time(&*trial, time)?;
        let timed_size = trial.stand_in().unwrap_or(problem.n);
        let seconds = timing.seconds / threads as f64;
        let doubt = timing.doubt * DRIFT * DOUBT_PER_SIZE.powi((problem.n - timed_size) as i32);
        Ok(Estimate {
            seconds,
            low_seconds: seconds / doubt,
            high_seconds: seconds * doubt,
            bytes: plan.memory(run.threads),
            timed_size,
            method: problem.method,
            kernel: run.isa.kernel(),
            threads: run.threads,
        })
    }
}
