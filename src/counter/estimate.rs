//! Estimates a count's time from a random sample of its work.

use std::time::Duration;

use super::Counter;
use crate::engine::{Chain, Engine, Interval, Plan};
use crate::job::{Job, countable};
use crate::ledger::Deal;
use crate::{Kernel, Method, Problem, Result, Shard, resources};

/// A machine's speed drifts by about this factor between a sample and a run.
const DRIFT: f64 = 1.15;

/// The doubt that each step of an extrapolation adds, as a factor.
const DOUBT_PER_SIZE: f64 = 1.15;

/// What a count would take on cores like this machine's.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Estimate {
    /// The likely time, on all the threads.
    pub seconds: f64,
    /// The low end of the range that the time should lie in.
    pub low_seconds: f64,
    /// The high end.
    pub high_seconds: f64,
    /// The memory that the count, or any shard of it, may need at its peak.
    pub bytes: u64,
    /// The size that was timed. If that is less than the one asked for, the time is extrapolated.
    pub timed_size: usize,
    /// The method.
    pub method: Method,
    /// The kernel.
    pub kernel: Kernel,
    /// The number of threads.
    pub threads: usize,
    /// The threads that were timed. If this machine has fewer CPUs than were asked for, the time is
    /// extrapolated to a core for each thread.
    pub timed_threads: usize,
    /// The likely time of all cores together.
    pub core_seconds: f64,
    /// The likely time of the longest shard, on all the threads.
    pub shard_seconds: f64,
}

impl Estimate {
    /// The likely time with the CPUs that this machine has.
    pub(crate) fn seconds_here(&self) -> f64 {
        self.core_seconds / self.timed_threads as f64
    }
}

impl Counter<'_> {
    /// Times a random sample of the count of the empty board, for about `time`. Five seconds give a
    /// good estimate, and a third of one a rough one. `Auto` means the colour method.
    ///
    /// ```
    /// let estimate = queens::Counter::new().estimate(19, std::time::Duration::from_millis(300))?;
    /// assert!(estimate.low_seconds < estimate.high_seconds);
    /// # Ok::<(), queens::Error>(())
    /// ```
    pub fn estimate(&mut self, n: usize, time: Duration) -> Result<Estimate> {
        self.estimate_problem(&Problem::Solutions(countable(n)?), 1, time)
    }

    /// The same for any problem, counted in so many shards. Shards share less work than the whole
    /// does, so together they take longer.
    ///
    /// ```
    /// let (problem, time) = (queens::Problem::Classes(18), std::time::Duration::from_millis(300));
    /// let estimate = queens::Counter::new().estimate_problem(&problem, 8, time)?;
    /// assert!(estimate.shard_seconds < estimate.seconds);
    /// # Ok::<(), queens::Error>(())
    /// ```
    pub fn estimate_problem(
        &mut self,
        problem: &Problem,
        shards: usize,
        time: Duration,
    ) -> Result<Estimate> {
        Shard::new(1, shards)?;
        self.estimate_job(&Job::long(problem, self.method)?, shards, time)
    }

    pub(super) fn estimate_job(
        &mut self,
        job: &Job,
        shards: usize,
        time: Duration,
    ) -> Result<Estimate> {
        let (run, n) = (self.begin(job)?, job.problem.size());
        let plan = job.plan(run.isa)?;
        let (longest, share) = longest_shard(&plan, shards);
        let timed_threads = run.threads.min(resources::cpus());
        let trial = plan.trial(&longest, run.threads, time);
        let mut engine = Engine { threads: timed_threads, cancel: &self.cancel, progress: None };
        let timing = engine.time(&*trial, time)?;
        let timed_size = trial.stand_in().unwrap_or(n);
        let core_seconds = timing.seconds / share;
        let seconds = core_seconds / run.threads as f64;
        let doubt = timing.doubt * DRIFT * DOUBT_PER_SIZE.powi((n - timed_size) as i32);
        Ok(Estimate {
            seconds,
            low_seconds: seconds / doubt,
            high_seconds: seconds * doubt,
            bytes: plan.memory(run.threads),
            timed_size,
            method: run.method,
            kernel: run.isa.kernel(),
            threads: run.threads,
            timed_threads,
            core_seconds,
            shard_seconds: seconds * share,
        })
    }
}

/// Its positions, and its share of the effort.
fn longest_shard(plan: &Chain, shards: usize) -> (Vec<Interval>, f64) {
    const SAMPLES: u64 = 1 << 23;
    let deal = Deal::new(plan, shards);
    if shards == 1 {
        return (deal.intervals(1), 1.0);
    }
    let (mut efforts, samples) = (vec![0.0; shards], SAMPLES / deal.stripes().count() as u64);
    for (stripe, shard) in deal.stripes() {
        efforts[shard - 1] += plan.sampled_effort(&[stripe], samples.max(1));
    }
    let longest = (0..shards).max_by(|&a, &b| efforts[a].total_cmp(&efforts[b])).unwrap_or(0);
    // Sampled afresh, since the sample that came out highest is likely to be too high.
    let longest = deal.intervals(longest + 1);
    let [own, all] = [&longest[..], &[plan.whole()]].map(|it| plan.sampled_effort(it, SAMPLES / 4));
    (longest, if own > 0.0 && all > own { own / all } else { 1.0 })
}
