//! Records how long each unit and each table of a count takes, for `benches/replay.rs`. The count is cut as it would
//! be for many threads, but it runs on one.

use std::time::Instant;

use crate::engine::{Stop, UnitLog};
use crate::error::{Result, add};
use crate::methods::{Method, TRACE};
use crate::plan::{Plan, plain_problem};
use crate::simd::Kernel;

/// All times are in seconds.
#[derive(Default)]
pub struct Recording {
    /// The count itself.
    pub total: u128,
    /// The time before the first unit can start.
    pub before: f64,
    /// The time after the last unit has ended.
    pub after: f64,
    /// The time to build each table.
    pub tables: Vec<f64>,
    /// For each unit in order: the numbers of the tables that it needs, and its time once it has them.
    pub units: Vec<(Vec<usize>, f64)>,
}

/// Counts the empty board of size `n`, which must be at most 24.
pub fn record(n: usize, method: Method, threads: usize) -> Result<Recording> {
    let start = Instant::now();
    let plan = Plan::by(&plain_problem(n)?, method, Kernel::Auto)?;
    let waves = plan.waves(&[plan.whole()]);
    let units = (waves[0].cut_into_units)(threads);
    let mut recording = Recording { before: start.elapsed().as_secs_f64(), ..Recording::default() };

    TRACE.take();
    let mut workers = Vec::new();
    for unit in 0..units.len() {
        // Each thread must first touch memory of its own.
        if workers.len() < threads {
            workers.push(units.worker());
        }
        let worker = workers.last_mut().expect("there is a thread");
        let built_before = TRACE.with_borrow(|trace| trace.build_times.len());
        let start = Instant::now();
        let sums = worker(unit, &UnitLog::new(&()), &Stop::default())?;
        let seconds = start.elapsed().as_secs_f64();
        TRACE.with_borrow_mut(|trace| {
            let building: f64 = trace.build_times[built_before..].iter().sum();
            let mut needed = std::mem::take(&mut trace.needed);
            needed.sort_unstable();
            needed.dedup();
            recording.units.push((needed, seconds - building));
        });
        for (_, sum) in sums {
            recording.total = add(recording.total, sum)?;
        }
    }
    recording.tables = TRACE.take().build_times;

    drop(workers);
    let start = Instant::now();
    drop(units);
    Ok(Recording { after: start.elapsed().as_secs_f64(), ..recording })
}
