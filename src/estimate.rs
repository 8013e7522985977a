//! Estimates the time and the memory of a count, from a random sample of its work.

use std::time::Duration;

use crate::checkpoint::{Deal, Shard};
use crate::counter::Counter;
use crate::engine::{Engine, Interval};
use crate::error::Result;
use crate::machine;
use crate::methods::Method;
use crate::plan::{Plan, Purpose, Timing};
use crate::problem::Problem;
use crate::simd::Kernel;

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

impl Counter<'_> {
    /// Times a random sample of a count for about `time`. Five seconds give a good estimate, and a
    /// third of a second a rough one. With a number of `shards`, the count is planned as so many.
    /// Shards share less work than the whole does, so together they take longer.
    ///
    /// ```
    /// let (problem, time) = (queens::Problem::Classes(17), std::time::Duration::from_millis(100));
    /// let estimate = queens::Counter::new().estimate(&problem, Some(4), time)?;
    /// let share = estimate.shard_seconds / estimate.seconds;
    /// assert!(0.2 < share && share < 0.4 && estimate.method == queens::Method::Colour);
    /// # Ok::<(), queens::Error>(())
    /// ```
    pub fn estimate(
        &mut self,
        problem: &Problem,
        shards: Option<usize>,
        time: Duration,
    ) -> Result<Estimate> {
        let purpose = if shards.is_some() { Purpose::first_shard() } else { Purpose::Answer };
        let plan = Plan::new(problem, self.method, purpose, self.kernel)?;
        let (longest, share) = longest_shard(&plan, Shard::new(1, shards.unwrap_or(1))?.of());
        let threads = self.thread_count()?;
        let cpus = threads.min(machine::cpus());
        let mut ignore = drop;
        let mut engine = Engine::new(cpus, &self.cancel, &mut ignore, &mut *self.notices);
        let Timing { seconds: of_shard, variance, size } =
            plan.time(&mut engine, &longest, threads, time)?;
        let core_seconds = of_shard / share;
        let seconds = core_seconds / threads as f64;
        let two_errors = 1.0 + 2.0 * variance.sqrt() / of_shard;
        let doubt = two_errors * DRIFT * DOUBT_PER_SIZE.powi((problem.size() - size) as i32);
        Ok(Estimate {
            seconds,
            low_seconds: seconds / doubt,
            high_seconds: seconds * doubt,
            bytes: plan.memory(threads),
            timed_size: size,
            method: plan.method,
            kernel: plan.kernel,
            threads,
            timed_threads: engine.threads_used(),
            core_seconds,
            shard_seconds: seconds * share,
        })
    }
}

/// Returns the positions of the shard with the most effort, and its share of all the effort.
fn longest_shard(plan: &Plan, shards: usize) -> (Vec<Interval>, f64) {
    const SAMPLES: u64 = 1 << 23;
    let deal = Deal::new(plan, shards);
    if shards == 1 {
        return (deal.intervals(1), 1.0);
    }
    let mut efforts = vec![0.0; shards];
    let samples = SAMPLES / deal.stripes().count() as u64;
    for (stripe, shard) in deal.stripes() {
        efforts[shard - 1] += plan.effort(&[stripe], samples.max(1));
    }
    let longest = (0..shards).max_by(|&a, &b| efforts[a].total_cmp(&efforts[b])).unwrap_or(0);
    // It is sampled afresh, since the sample that came out highest is likely to be too high.
    let longest = deal.intervals(longest + 1);
    let own = plan.effort(&longest, SAMPLES / 4);
    let all = plan.effort(&[plan.whole()], SAMPLES / 4);
    (longest, if own > 0.0 && all > own { own / all } else { 1.0 })
}
