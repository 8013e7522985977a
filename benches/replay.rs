//! Shows how a count would scale on cores that this machine does not have.
//!
//! ```text
//! cargo bench --features replay --bench replay -- 18 20
//! ```
//!
//! The count is cut as for K threads, and each piece is timed on one. The pieces are then replayed on
//! K ideal cores, in the order and with the waits of a real run. Ideal cores never compete for caches,
//! for memory or for the kernel's locks, so a real machine will do worse.

use std::time::Instant;

use queens::replay::{Recording, record};

const THREADS: [usize; 4] = [1, 16, 64, 128];

/// Each piece gets its best time of so many runs, or from N = 20 on of two.
const RUNS: usize = 5;

fn main() -> queens::Result<()> {
    let sizes: Vec<u32> = std::env::args().filter_map(|argument| argument.parse().ok()).collect();
    let to_start = seconds_to_start_a_thread();
    println!(
        "A replay, not a measurement. Starting a thread takes {:.0} µs here.\n",
        1e6 * to_start
    );
    println!(
        "| N | cores | units | serial | all pieces | waits | replayed time | replayed speed-up |"
    );
    println!("|---|---|---|---|---|---|---|---|");
    for n in if sizes.is_empty() { vec![18] } else { sizes } {
        let mut alone = None;
        for (threads, recording) in THREADS.into_iter().zip(best_recordings(n)?) {
            let (seconds, waits) = replay(&recording, threads, to_start);
            let pieces = recording.tables.iter().chain(recording.units.iter().map(|unit| &unit.1));
            let [serial, pieces, waits, time] =
                [recording.before + recording.after, pieces.sum(), waits, seconds]
                    .map(|seconds: f64| format!("{:.2} ms", 1e3 * seconds));
            let (units, speed_up) =
                (recording.units.len(), *alone.get_or_insert(seconds) / seconds);
            println!(
                "| {n} | {threads} | {units} | {serial} | {pieces} | {waits} | {time} | {speed_up:.1} |"
            );
        }
    }
    Ok(())
}

/// The numbers of threads take turns, so that a slow spell of the machine falls on them all.
fn best_recordings(n: u32) -> queens::Result<Vec<Recording>> {
    let mut all =
        THREADS.into_iter().map(|it| record(n, it)).collect::<queens::Result<Vec<_>>>()?;
    for _ in 1..if n < 20 { RUNS } else { 2 } {
        for (threads, best) in THREADS.into_iter().zip(&mut all) {
            let next = record(n, threads)?;
            assert_eq!(Some(next.total), queens::known::solutions(n as usize).map(|it| it.value));
            (best.before, best.after) = (best.before.min(next.before), best.after.min(next.after));
            best.tables
                .iter_mut()
                .zip(next.tables)
                .for_each(|(best, next)| *best = next.min(*best));
            best.units
                .iter_mut()
                .zip(next.units)
                .for_each(|(best, next)| best.1 = next.1.min(best.1));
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
        threads.iter().for_each(|thread| thread.thread().unpark());
        seconds
    };
    (0..RUNS).map(|_| start_some()).fold(f64::MAX, f64::min)
}

/// Returns the time of the whole count, and the time that all cores together spend waiting for tables.
fn replay(recording: &Recording, threads: usize, to_start: f64) -> (f64, f64) {
    // For each core: when it is next free, and the unit whose tables it is gathering.
    let mut cores =
        Vec::from_iter((1..=threads).map(|core| (recording.before + core as f64 * to_start, None)));
    let (mut units, mut built_at) = (recording.units.iter(), vec![None; recording.tables.len()]);
    let (mut end, mut waits) = (0.0, 0.0);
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
            (waits, end) = (waits + ready - now, f64::max(end, ready + seconds));
            cores[core] = (ready + seconds, None);
        }
    }
    (end + recording.after, waits)
}
