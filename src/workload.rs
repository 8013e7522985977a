//! The benchmark's workloads. Each is one small count, which every thread repeats by itself. Every
//! repeat is checked, so a machine that miscounts gets no score.

use std::fmt;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use cpu_time::ThreadTime;

use crate::counter::Counter;
use crate::engine::{Engine, Progress, Stop, UnitLog};
use crate::error::{Error, Result, add, add_all};
use crate::known;
use crate::methods::Method;
use crate::plan::{Plan, plain_problem};
use crate::simd::Kernel;

/// One of the counts that the benchmark repeats.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Workload {
    /// N = 13 by the scalar row search: branch prediction.
    RowsScalar,
    /// N = 14 by the vector row search: shuffles and stores.
    RowsVector,
    /// N = 16 by the colour split: vector logic and cache.
    Colour,
}

/// One timed run of a workload.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Measurement {
    /// The solutions counted in a second, by all threads together.
    pub solutions_per_second: f64,
    /// The solutions in one count.
    pub solutions_per_count: u128,
    /// The number of counts that were finished.
    pub counts: u64,
    /// A checksum of the sums that make up a count. No kernel or number of threads changes it.
    pub signature: u32,
    /// The kernel that ran.
    pub kernel: Kernel,
    /// The share of the time in which a thread had a CPU, on average. It is well below 1 if other
    /// programs ran too, or if there were more threads than CPUs.
    pub cpu_share: f64,
}

impl Workload {
    /// It rises only if the speed of a workload changes, which we avoid: scores of different versions compare
    /// programs, and not CPUs.
    pub const VERSION: u32 = 4;

    /// The earliest version whose workloads are as fast as today's, within 2%.
    pub const EARLIEST_EQUAL_VERSION: u32 = 3;

    /// The version of the plain count of size `n`, which the benchmark can time too. It rises whenever that
    /// count is tuned.
    ///
    /// ```
    /// assert!(queens::Workload::version_of_count(17) > queens::Workload::version_of_count(18));
    /// ```
    pub fn version_of_count(n: usize) -> u32 {
        match n {
            ..=11 | 15 | 17 | 19 | 21 => 5,
            _ => 4,
        }
    }

    /// Every workload of this version.
    pub const ALL: [Workload; 3] = [Workload::RowsScalar, Workload::RowsVector, Workload::Colour];

    fn plan(self, kernel: Kernel) -> Result<Plan> {
        match self {
            Workload::RowsScalar => Plan::by(&plain_problem(13)?, Method::Rows, Kernel::Scalar),
            Workload::RowsVector => Plan::by(&plain_problem(14)?, Method::Rows, kernel),
            Workload::Colour => Plan::by(&plain_problem(16)?, Method::Colour, kernel),
        }
    }
}

impl fmt::Display for Workload {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Workload::RowsScalar => "rows-scalar",
            Workload::RowsVector => "rows-vector",
            Workload::Colour => "colour",
        })
    }
}

impl Counter<'_> {
    /// Repeats a workload on every thread until `time` has passed. The threads share nothing. The
    /// progress tells the counts that are finished.
    ///
    /// A wrong count is an [`Error::Mismatch`]. If the limits of the process would keep a thread
    /// from running, or slow it down, that is an [`Error::Limit`].
    ///
    /// ```
    /// let (workload, time) = (queens::Workload::RowsScalar, std::time::Duration::ZERO);
    /// let measured = queens::Counter::new().threads(2).measure(workload, time)?;
    /// assert_eq!((measured.counts, measured.solutions_per_count), (2, 73_712));
    /// # Ok::<(), queens::Error>(())
    /// ```
    pub fn measure(&mut self, workload: Workload, time: Duration) -> Result<Measurement> {
        let plan = workload.plan(self.kernel)?;
        // Each count is planned afresh, since planning is part of the work.
        repeat(&mut self.engine()?, &plan, time, |stop| {
            part_sums(&workload.plan(plan.kernel)?, stop)
        })
    }
}

/// `count` makes the count of `plan` on the thread that calls it, and returns the sums of its parts.
fn repeat(
    engine: &mut Engine,
    plan: &Plan,
    time: Duration,
    count: impl Fn(&Stop) -> Result<Vec<u128>> + Sync,
) -> Result<Measurement> {
    let expected = known::solutions(plan.problem.size()).map_or(0, |published| published.value);
    let start = OnceLock::new();
    let first_signature = OnceLock::new();
    let finished = AtomicU64::new(0);
    let repeat_on_thread = |stop: &Stop| {
        let start = start.get_or_init(Instant::now);
        let mut counts = 0u64;
        let cpu_start = ThreadTime::now();
        let own_start = Instant::now();
        while counts == 0 || start.elapsed() < time {
            let signature = checked_signature(&count(stop)?, expected)?;
            if signature != *first_signature.get_or_init(|| signature) {
                return Err(Error::Mismatch(
                    "two counts of the same work gave different sums; this machine miscounts"
                        .into(),
                ));
            }
            counts += 1;
            finished.fetch_add(1, Relaxed);
        }
        // Each thread has its own end, so that none is charged for waiting on the last.
        let counts_per_second = counts as f64 / start.elapsed().as_secs_f64();
        let cpu_share = cpu_start.elapsed().div_duration_f64(own_start.elapsed()).min(1.0);
        Ok((counts_per_second, cpu_share))
    };
    let report =
        || Some(Progress::unbounded(finished.load(Relaxed), "counts", start.get()?.elapsed()));
    let of_threads = engine.on_all_threads(plan.memory(1), repeat_on_thread, report)?;
    let (rates, cpu_shares): (Vec<f64>, Vec<f64>) = of_threads.into_iter().unzip();
    Ok(Measurement {
        solutions_per_second: rates.iter().sum::<f64>() * expected as f64,
        solutions_per_count: expected,
        counts: finished.into_inner(),
        signature: first_signature.into_inner().unwrap_or_default(),
        kernel: plan.kernel,
        cpu_share: cpu_shares.iter().sum::<f64>() / cpu_shares.len() as f64,
    })
}

/// Counts a plan of one term on this thread, and returns the sum of each part of its layout.
fn part_sums(plan: &Plan, stop: &Stop) -> Result<Vec<u128>> {
    let layout = plan.terms[0].layout();
    let mut sums = vec![0; layout.parts as usize];
    for wave in plan.waves(&plan.positions_of_terms()) {
        let units = (wave.cut_into_units)(1);
        let mut worker = units.worker();
        for unit in 0..units.len() {
            for (interval, sum) in worker(unit, &UnitLog::new(&()), stop)? {
                let part = &mut sums[(interval.start / layout.part_width) as usize];
                *part = add(*part, sum)?;
            }
        }
    }
    Ok(sums)
}

/// Checks the total of some sums, and returns their checksum.
fn checked_signature(sums: &[u128], expected: u128) -> Result<u32> {
    let total = add_all(sums)?;
    if total != expected {
        return Err(Error::Mismatch(format!(
            "a count gave {total} instead of {expected}; this machine or build miscounts"
        )));
    }
    Ok(crc32fast::hash(&sums.iter().flat_map(|sum| sum.to_le_bytes()).collect::<Vec<u8>>()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::Cancel;

    /// Makes two counts of N = 8 in two parts each. The second has these sums.
    fn measure(second: [u128; 2]) -> Result<Measurement> {
        let plan = Plan::by(&plain_problem(8)?, Method::Rows, Kernel::Scalar)?;
        let counts = AtomicU64::new(0);
        let cancel = Cancel::new();
        repeat(&mut Engine::new(2, &cancel, &mut drop, &mut drop), &plan, Duration::ZERO, |_| {
            Ok(if counts.fetch_add(1, Relaxed) == 1 { second } else { [46, 46] }.into())
        })
    }

    /// If this fails, some tuning has reached a workload. `docs/development.md` says what to do.
    #[test]
    fn the_row_workloads_keep_their_units() {
        let units = [Workload::RowsScalar, Workload::RowsVector].map(|workload| {
            let plan = workload.plan(Kernel::Auto).unwrap();
            (plan.waves(&plan.positions_of_terms())[0].cut_into_units)(1).len()
        });
        assert_eq!(units, [169, 196]);
    }

    #[test]
    fn a_kernel_that_miscounts_gets_no_score() {
        assert_eq!(measure([46, 46]).unwrap().counts, 2);
        assert!(matches!(measure([47, 46]), Err(Error::Mismatch(_))));
        assert!(matches!(measure([47, 45]), Err(Error::Mismatch(_))));
    }
}
