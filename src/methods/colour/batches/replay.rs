//! Records how long each piece of a count takes, for `benches/replay.rs`. The count is cut as it would
//! be for many threads, but it runs on one.

use std::collections::HashMap;
use std::time::Instant;

use super::Batches;
use super::sum::Scratch;
use crate::engine::{Interval, Stop, UnitLog};
use crate::error::{Result, add};
use crate::methods::colour::tasks::Tasks;
use crate::methods::colour::tuning::Forecast;
use crate::methods::split::lines::Colour;
use crate::methods::split::open::Open;
use crate::methods::split::tables::Cache;
use crate::simd::{Isa, Kernel};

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

/// Counts the empty board of size `n`, which must be small enough for all its tables to fit the memory.
pub fn record(n: u32, threads: usize) -> Result<Recording> {
    let (isa, stop, start) = (Isa::select(Kernel::Auto)?, Stop::default(), Instant::now());
    let tasks = Tasks::new(Open::empty(n));
    let forecast = Forecast::new(&tasks, isa);
    let mut batches =
        Batches::new(&tasks, &forecast, &[Interval { start: 0, end: 1 << n }], threads);
    let mut recording = Recording { before: start.elapsed().as_secs_f64(), ..Recording::default() };
    let groups = batches.stages.iter().map(|stage| stage.groups().end).max();
    batches.cache = Cache::new(groups.unwrap_or(0), usize::MAX);

    let (mut numbers, mut scratches) = (HashMap::new(), Vec::new());
    for unit in &batches.units {
        // Each thread must first touch memory of its own.
        scratches.extend((scratches.len() < threads).then(Scratch::default));
        let scratch = scratches.last_mut().expect("there is a thread");
        let (batch, mut names) = (batches.batch(unit, &stop), Vec::new());
        for colour in Colour::BOTH {
            names.extend(
                batch
                    .tiles(colour, batch.live(colour))
                    .flat_map(|tile| batch.table_names(colour, &tile)),
            );
        }
        batches.cache.get(&names, &mut |name| {
            let start = Instant::now();
            let table = batch.build(name, scratch);
            numbers.insert(name, recording.tables.len());
            recording.tables.push(start.elapsed().as_secs_f64());
            table
        })?;
        let start = Instant::now();
        let sums = batches.work(unit, &UnitLog::new(&()), &stop, scratch)?;
        recording.units.push((
            names.iter().map(|name| numbers[name]).collect(),
            start.elapsed().as_secs_f64(),
        ));
        recording.total =
            sums.iter().try_fold(recording.total, |total, (_, sum)| add(total, *sum))?;
    }
    let start = Instant::now();
    drop(batches);
    Ok(Recording { after: start.elapsed().as_secs_f64(), ..recording })
}
