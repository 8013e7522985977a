//! Estimates a count's time from a random sample of its work.

use std::time::{Duration, Instant};

use super::{Counter, Run};
use crate::engine::{Engine, Interval, Plan};
use crate::ledger::Problem;
use crate::{Kernel, Method, Result};

/// The positions whose cost is looked at.
const CANDIDATES: u64 = 1 << 18;

/// A sample is timed with its tables ready. A whole count spends about this much more on them.
const WITH_TABLES: f64 = 1.05;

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
        let Problem { n, method } = problem;
        let run = self.begin(method)?;
        let is_rows = method == Method::Rows;
        // The largest board of which the time buys enough samples.
        let largest = if is_rows { 20 } else { 24 } - if time.as_secs() < 2 { 3 } else { 0 };
        let timed = Problem { n: n.min(largest), method };
        let (mut seconds, mut doubt) = if n <= if is_rows { 14 } else { 18 } {
            Engine { threads: run.threads, cancel: &self.cancel, progress: None }
                .total(&*problem.plan(run.isa, run.threads)?)?;
            (run.start.elapsed().as_secs_f64(), 1.0)
        } else {
            self.time_sample(timed, &run, time)?
        };
        let plan = problem.plan(run.isa, run.threads)?;
        if timed.n < n {
            let cost = |plan: &dyn Plan| plan.sampled_cost(plan.whole(), CANDIDATES);
            // The published node counts grow by about this factor from one size to the next.
            let nodes: f64 = (timed.n + 1..=n).map(|n| 0.38 * n as f64 + 0.57).product();
            seconds *= if is_rows { nodes } else { cost(&*plan) / cost(&*timed.layout()?) };
            doubt *= DOUBT_PER_SIZE.powi((n - timed.n) as i32);
        }
        Ok(Estimate {
            seconds,
            low_seconds: seconds / (doubt * DRIFT),
            high_seconds: seconds * doubt * DRIFT,
            bytes: plan.memory(run.threads),
            timed_size: timed.n,
            method,
            kernel: run.isa.kernel(),
            threads: run.threads,
        })
    }

    /// The seconds of the whole count, and two standard errors as a factor. Samples are drawn in
    /// proportion to their guessed cost, so each gives the seconds per cost with equal weight.
    fn time_sample(&mut self, problem: Problem, run: &Run, time: Duration) -> Result<(f64, f64)> {
        // More threads than CPUs would not count faster.
        let threads = run.threads.min(num_cpus::get());
        let plan = &*problem.plan(run.isa, threads)?;
        let has_tables = problem.method == Method::Colour;
        // A single position of a small board is too short to fill the row search's vectors.
        let width = if has_tables {
            1
        } else {
            (problem.n as u64).pow(20 - problem.n.clamp(17, 20) as u32)
        };
        let candidates = candidates(plan, width);
        let all_candidates = candidates.last().map_or(0.0, |candidate| candidate.cost_so_far);
        let begun = Instant::now();
        let mut engine = Engine { threads, cancel: &self.cancel, progress: None };
        let rates = engine.on_each_thread(plan.memory(threads), |thread, stop| {
            let (mut worker, mut random, mut rates) =
                (plan.worker(), fastrand::Rng::with_seed(thread), Vec::new());
            while rates.len() < 2 || begun.elapsed() < time {
                let point = random.f64() * all_candidates;
                let Candidate { interval, cost, .. } = &candidates
                    [candidates.partition_point(|candidate| candidate.cost_so_far < point)];
                if has_tables {
                    worker(interval.clone(), stop)?;
                }
                let start = Instant::now();
                worker(interval.clone(), stop)?;
                rates.push(start.elapsed().as_secs_f64() / cost);
            }
            Ok(rates)
        })?;
        let rates = rates.concat();
        let samples = rates.len() as f64;
        let mean = rates.iter().sum::<f64>() / samples;
        let variance =
            rates.iter().map(|rate| (rate - mean).powi(2)).sum::<f64>() / (samples - 1.0);
        let cost = plan.sampled_cost(plan.whole(), 4 * CANDIDATES)
            * if has_tables { WITH_TABLES } else { 1.0 };
        Ok((mean * cost / threads as f64, 1.0 + 2.0 * (variance / samples).sqrt() / mean))
    }
}

struct Candidate {
    interval: Interval,
    cost: f64,
    cost_so_far: f64,
}

/// Random intervals that hold work.
fn candidates(plan: &dyn Plan, width: u64) -> Vec<Candidate> {
    let (mut random, mut cost_so_far) = (fastrand::Rng::with_seed(0), 0.0);
    let candidates = (0..CANDIDATES / width.min(256)).filter_map(|_| {
        let start = random.u64(plan.whole()) / width * width;
        let cost = plan.sampled_cost(start..start + width, 256);
        cost_so_far += cost;
        (cost > 0.0).then_some(Candidate { interval: start..start + width, cost, cost_so_far })
    });
    candidates.collect()
}
