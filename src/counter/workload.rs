//! The benchmark's workloads: fixed batches, each checked, repeated on every thread.

use std::fmt;
use std::sync::OnceLock;
use std::time::{Duration, Instant};

use super::Counter;
use crate::engine::{Engine, Plan, Stop, add};
use crate::job::Job;
use crate::simd::Isa;
use crate::{Error, Kernel, Method, Result, known};

/// A batch of the benchmark: one whole count, by one thread.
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
    /// The solutions in one batch.
    pub solutions_per_batch: u128,
    /// The batches that were finished.
    pub batches: u64,
    /// A checksum of the sums of a batch's parts: the same for any kernel and number of threads.
    pub signature: u32,
    /// The kernel that ran.
    pub kernel: Kernel,
}

impl Workload {
    /// Rises whenever a batch changes, or the speed of the code that counts it. Rates of different
    /// versions compare programs, not CPUs.
    pub const VERSION: u32 = 2;

    /// Every workload of this version.
    ///
    /// ```
    /// assert!(queens::Workload::all().contains(&queens::Workload::Colour));
    /// ```
    pub fn all() -> &'static [Workload] {
        &[Workload::RowsScalar, Workload::RowsVector, Workload::Colour]
    }

    fn job(self) -> Result<Job> {
        match self {
            Workload::RowsScalar => Job::plain(13, Method::Rows),
            Workload::RowsVector => Job::plain(14, Method::Rows),
            Workload::Colour => Job::plain(16, Method::Colour),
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
    /// Repeats a workload's batch on every thread until `time` has passed. The threads share
    /// nothing. A batch with a wrong count is an [`Error::Mismatch`].
    ///
    /// ```
    /// let (workload, time) = (queens::Workload::RowsScalar, std::time::Duration::from_millis(100));
    /// println!("{:.0}", queens::Counter::new().measure(workload, time)?.solutions_per_second);
    /// # Ok::<(), queens::Error>(())
    /// ```
    pub fn measure(&mut self, workload: Workload, time: Duration) -> Result<Measurement> {
        let job = workload.job()?;
        let run = self.begin(&job)?;
        let isa =
            if workload == Workload::RowsScalar { Isa::select(Kernel::Scalar)? } else { run.isa };
        let mut engine = Engine { threads: run.threads, cancel: &self.cancel, progress: None };
        repeat(&mut engine, job.problem.size(), isa.kernel(), time, || Ok(Box::new(job.plan(isa)?)))
    }
}

fn repeat(
    engine: &mut Engine,
    n: usize,
    kernel: Kernel,
    time: Duration,
    new_plan: impl Fn() -> Result<Box<dyn Plan>> + Sync,
) -> Result<Measurement> {
    let expected = known::solutions(n).map_or(0, |published| published.value);
    let memory = new_plan()?.memory(1) * engine.threads as u64;
    // The clock starts once the pool is up.
    let start = OnceLock::new();
    let threads = engine.on_each_thread(memory, |_, stop| {
        let (start, mut signatures) = (start.get_or_init(Instant::now), Vec::new());
        while signatures.is_empty() || start.elapsed() < time {
            signatures.push(batch(&*new_plan()?, expected, stop)?);
        }
        // Each thread has its own end, so that none is charged for waiting on the last.
        Ok((signatures.len() as f64 / start.elapsed().as_secs_f64(), signatures))
    })?;
    let signatures: Vec<u32> =
        threads.iter().flat_map(|(_, signatures)| signatures).copied().collect();
    if signatures.iter().any(|&signature| signature != signatures[0]) {
        return Err(Error::Mismatch(
            "two batches of the same work gave different sums; this machine miscounts".into(),
        ));
    }
    let rate: f64 = threads.iter().map(|(rate, _)| rate).sum();
    Ok(Measurement {
        solutions_per_second: rate * expected as f64,
        solutions_per_batch: expected,
        batches: signatures.len() as u64,
        signature: signatures[0],
        kernel,
    })
}

/// Counts a plan part by part, checks the total, and gives the signature.
fn batch(plan: &dyn Plan, expected: u128, stop: &Stop) -> Result<u32> {
    let (mut signature, mut total) = (crc32fast::Hasher::new(), 0);
    for sum in plan.part_sums(stop)? {
        signature.update(&sum.to_le_bytes());
        total = add(total, sum)?;
    }
    if total != expected {
        return Err(Error::Mismatch(format!(
            "a batch counted {total} instead of {expected}; this machine or build miscounts"
        )));
    }
    Ok(signature.finalize())
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicU64, Ordering};

    use super::*;
    use crate::Cancel;
    use crate::engine::{Search, Searcher};

    /// Two parts whose sums would add up to Q(8), but for these errors.
    struct Miscounting([i128; 2]);

    impl Search for Miscounting {
        fn shape(&self) -> (u64, u64) {
            (2, 1)
        }

        fn searcher(&self) -> Searcher<'_> {
            Box::new(|unit, _| Ok(46u128.wrapping_add_signed(self.0[unit.start as usize])))
        }
    }

    /// Two batches, the second of them with these errors.
    fn measure(errors: [i128; 2]) -> Result<Measurement> {
        let plans = AtomicU64::new(0);
        let mut engine = Engine { threads: 2, cancel: &Cancel::new(), progress: None };
        repeat(&mut engine, 8, Kernel::Scalar, Duration::ZERO, || {
            let errors = if plans.fetch_add(1, Ordering::Relaxed) == 2 { errors } else { [0, 0] };
            Ok(Box::new(Miscounting(errors)))
        })
    }

    #[test]
    fn a_kernel_that_miscounts_gets_no_score() {
        assert_eq!(measure([0, 0]).unwrap().batches, 2);
        assert!(matches!(measure([1, 0]), Err(Error::Mismatch(_))));
        assert!(matches!(measure([1, -1]), Err(Error::Mismatch(_))));
    }
}
