//! Shows how a count would scale on cores that this machine does not have.
//!
//! ```text
//! cargo bench --features replay --bench replay -- colour rings 18 20
//! ```
//!
//! The count is cut as for K threads, and each unit of work is timed on one. The units are then replayed on
//! K ideal cores, in the order and with the waits of a real run. Ideal cores never compete for caches,
//! for memory or for the kernel's locks, so a real machine will do worse.
//!
//! An argument is a method, a size, or `-j` and a number of cores to replay beside one, such as `-j128`.

use std::time::Instant;

use queens::replay::{Recording, record};
use queens::{Method, Result};

const USUAL_CORES: [usize; 3] = [16, 64, 128];

/// Each unit gets its best time of so many runs, or from N = 20 on of two.
const RUNS: usize = 5;

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().collect();
    let numbers_after = |prefix: &str| -> Vec<usize> {
        arguments.iter().filter_map(|it| it.strip_prefix(prefix)?.parse().ok()).collect()
    };
    let sizes = or_usual(numbers_after(""), &[18]);
    let cores = [vec![1], or_usual(numbers_after("-j"), &USUAL_CORES)].concat();
    let methods = [Method::Colour, Method::Rings];
    let named = methods.into_iter().filter(|it| arguments.contains(&it.to_string())).collect();
    let methods = or_usual(named, &[Method::Colour]);

    let to_start = seconds_to_start_a_thread();
    println!(
        "A replay, not a measurement. Starting a thread takes {:.0} µs here.\n",
        1e6 * to_start
    );
    println!(
        "| N | method | cores | units | serial | all work | waits | replayed time | replayed speed-up |"
    );
    println!("|---|---|---|---|---|---|---|---|---|");
    for n in sizes {
        let with_cores = |&method: &Method| cores.iter().map(move |&cores| (method, cores));
        let runs: Vec<(Method, usize)> = methods.iter().flat_map(with_cores).collect();
        let mut on_one_core = 0.0;
        for (&(method, cores), recording) in runs.iter().zip(best_recordings(n, &runs)?) {
            let Replayed { seconds, waits } = replay(&recording, cores, to_start);
            if cores == 1 {
                on_one_core = seconds;
            }
            let serial = recording.before + recording.after;
            let of_units: f64 = recording.units.iter().map(|(_, seconds)| seconds).sum();
            let work = of_units + recording.tables.iter().sum::<f64>();
            let times = [serial, work, waits, seconds].map(|it| format!("{:.2} ms", 1e3 * it));
            let times = times.join(" | ");
            let units = recording.units.len();
            println!(
                "| {n} | {method} | {cores} | {units} | {times} | {:.1} |",
                on_one_core / seconds
            );
        }
    }
    Ok(())
}

fn or_usual<T: Copy>(given: Vec<T>, usual: &[T]) -> Vec<T> {
    if given.is_empty() { usual.to_vec() } else { given }
}

/// The runs take turns, so that a slow spell of the machine falls on them all.
fn best_recordings(n: usize, runs: &[(Method, usize)]) -> Result<Vec<Recording>> {
    let record_all = || -> Result<Vec<Recording>> {
        runs.iter().map(|&(method, cores)| record(n, method, cores)).collect()
    };
    let mut all = record_all()?;
    for _ in 1..if n < 20 { RUNS } else { 2 } {
        for (best, next) in all.iter_mut().zip(record_all()?) {
            assert_eq!(Some(next.total), queens::known::solutions(n).map(|it| it.value));
            best.before = best.before.min(next.before);
            best.after = best.after.min(next.after);
            // Which tables the cache drops depends on the clock, so two runs may have built different ones.
            if best.tables.len() == next.tables.len() {
                for (best, next) in best.tables.iter_mut().zip(next.tables) {
                    *best = next.min(*best);
                }
            }
            for ((_, best), (_, next)) in best.units.iter_mut().zip(next.units) {
                *best = next.min(*best);
            }
        }
    }
    Ok(all)
}

/// The calling thread starts the others one after another.
fn seconds_to_start_a_thread() -> f64 {
    let start_some = || {
        let start = Instant::now();
        let threads = Vec::from_iter((0..64).map(|_| std::thread::spawn(std::thread::park)));
        let seconds = start.elapsed().as_secs_f64() / threads.len() as f64;
        for thread in threads.iter() {
            thread.thread().unpark();
        }
        seconds
    };
    (0..RUNS).map(|_| start_some()).fold(f64::MAX, f64::min)
}

struct Replayed {
    /// The time of the whole count.
    seconds: f64,
    /// The time that all the cores together spend waiting for tables.
    waits: f64,
}

fn replay(recording: &Recording, threads: usize, to_start: f64) -> Replayed {
    // For each core: when it is next free, and the unit whose tables it is gathering.
    let mut cores =
        Vec::from_iter((1..=threads).map(|core| (recording.before + core as f64 * to_start, None)));
    let mut units = recording.units.iter();
    let mut built_at = vec![None; recording.tables.len()];
    let mut end: f64 = 0.0;
    let mut waits = 0.0;
    while let Some(core) = (0..cores.len()).min_by(|&a, &b| cores[a].0.total_cmp(&cores[b].0)) {
        let (now, unit) = cores[core];
        let Some(unit @ (tables, seconds)) = unit.or_else(|| units.next()) else {
            cores.swap_remove(core);
            continue;
        };
        // A core first builds the tables that nobody has begun, and then waits for the others.
        if let Some(&table) = tables.iter().find(|&&table| built_at[table].is_none()) {
            built_at[table] = Some(now + recording.tables[table]);
            cores[core] = (now + recording.tables[table], Some(unit));
        } else {
            let ready = tables.iter().filter_map(|&table| built_at[table]).fold(now, f64::max);
            waits += ready - now;
            end = end.max(ready + seconds);
            cores[core] = (ready + seconds, None);
        }
    }
    Replayed { seconds: end + recording.after, waits }
}
