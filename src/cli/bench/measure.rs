//! Runs the workloads, and notices what would make their numbers unfit to quote.

use std::time::Duration;

use crate::{Measurement, Result, Workload};
use sysinfo::System;

use super::outcome::{FORMAT_VERSION, Figure, Outcome, Run, WorkloadOutcome};
use crate::cli::human::time;
use crate::cli::info::Machine;
use crate::cli::session::{Settings, rehearse};

const WIDE_SPREAD: f64 = 0.05;

pub fn run(settings: &Settings, quick: bool, scaling: bool) -> Result<Outcome> {
    let all = settings.counter().thread_count()?;
    rehearse(settings.counter(), |counter| counter.measure(Workload::Colour, Duration::ZERO))?;
    let thread_counts = thread_counts(all, scaling);
    let (repeats, repeat_time) = match (quick, scaling) {
        (false, false) => (9, Duration::from_millis(1000)),
        (false, true) => (5, Duration::from_millis(500)),
        (true, false) => (5, Duration::from_millis(300)),
        (true, true) => (3, Duration::from_millis(200)),
    };
    let cells: Vec<(Workload, usize)> = Workload::all()
        .iter()
        .flat_map(|&workload| thread_counts.iter().map(move |&threads| (workload, threads)))
        .collect();
    let seconds = repeat_time.as_secs_f64() * ((repeats + 1) * cells.len()) as f64;
    settings.report.quiet.say(format_args!("measuring for about {}", time(seconds)));
    let mut warnings: Vec<String> = [debug_build(), busy_machine()].into_iter().flatten().collect();

    // Each round goes through every cell, so that a slow spell widens all spreads instead of
    // lowering one median. The first round only warms up.
    let mut measured = vec![Vec::new(); cells.len()];
    for round in 0..=repeats {
        for (&(workload, threads), measured) in cells.iter().zip(&mut measured) {
            let measurement = settings.counter().threads(threads).measure(workload, repeat_time)?;
            measured.extend((round > 0).then_some(measurement));
        }
    }

    let by_workload: Vec<&[Vec<Measurement>]> = measured.chunks(thread_counts.len()).collect();
    let workloads: Vec<_> = Workload::all()
        .iter()
        .zip(&by_workload)
        .map(|(&workload, measured)| summarise(workload, &thread_counts, measured))
        .collect();
    let [one_thread_score, all_thread_score] = [0, thread_counts.len() - 1].map(|run| {
        Figure::score(
            &workloads
                .iter()
                .map(|workload| workload.runs[run].solutions_per_second)
                .collect::<Vec<_>>(),
        )
    });
    warnings.extend(wide_spread(one_thread_score.spread.max(all_thread_score.spread)));
    let signatures: Vec<u8> =
        by_workload.iter().flat_map(|measured| measured[0][0].signature.to_le_bytes()).collect();
    Ok(Outcome {
        format_version: FORMAT_VERSION,
        workload_version: Workload::VERSION,
        signature: format!("{:08x}", crc32fast::hash(&signatures)),
        machine: Machine::this(),
        kernel: workloads[workloads.len() - 1].kernel.clone(),
        threads: all,
        quick,
        one_thread_score,
        all_thread_score,
        workloads,
        warnings,
    })
}

/// One thread and all of them; for a sweep also 2, 3, 4, 6, 8, 12 and so on.
fn thread_counts(all: usize, scaling: bool) -> Vec<usize> {
    let is_step = |threads: usize| {
        threads == 1 || scaling && [1, 3].contains(&(threads >> threads.trailing_zeros()))
    };
    (1..=all).filter(|&threads| threads == all || is_step(threads)).collect()
}

fn summarise(
    workload: Workload,
    thread_counts: &[usize],
    measured: &[Vec<Measurement>],
) -> WorkloadOutcome {
    let rates = |repeats: &[Measurement]| {
        repeats.iter().map(|repeat| repeat.solutions_per_second).collect::<Vec<_>>()
    };
    let alone = Figure::of(&rates(&measured[0])).median;
    let run = |(&threads, measured): (&usize, &Vec<Measurement>)| {
        let repeats = rates(measured);
        let rate = Figure::of(&repeats);
        let (speed_up, per_thread) = (rate.median / alone, rate.median / threads as f64);
        let batch_seconds = measured[0].solutions_per_batch as f64 / per_thread;
        Run {
            threads,
            solutions_per_second: rate,
            batch_seconds,
            speed_up,
            efficiency: per_thread / alone,
            repeats,
        }
    };
    WorkloadOutcome {
        name: workload.to_string(),
        kernel: measured[0][0].kernel.to_string(),
        runs: thread_counts.iter().zip(measured).map(run).collect(),
    }
}

fn debug_build() -> Option<String> {
    let is_debug = cfg!(debug_assertions) || env!("QUEENS_OPT_LEVEL") != "3";
    is_debug.then(|| {
        "this is a debug build, so its scores are too low; build with `cargo build --release`"
            .into()
    })
}

fn busy_machine() -> Option<String> {
    let mut system = System::new();
    system.refresh_cpu_usage();
    std::thread::sleep(sysinfo::MINIMUM_CPU_UPDATE_INTERVAL.max(Duration::from_millis(300)));
    system.refresh_cpu_usage();
    let (percent, cpus) = (system.global_cpu_usage(), system.cpus().len() as f32);
    let is_busy = percent > 5.0 && percent * cpus > 25.0;
    is_busy.then(|| format!("the machine is busy: other programs use {percent:.0}% of its CPUs; stop them and run again"))
}

fn wide_spread(spread: f64) -> Option<String> {
    (spread > WIDE_SPREAD).then(|| {
        format!("the spread is wide ({:.0}%); use an idle machine whose cores are not shared, on mains power, and run again", 100.0 * spread)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sweep_ends_at_all_threads() {
        assert_eq!(thread_counts(20, true), [1, 2, 3, 4, 6, 8, 12, 16, 20]);
        assert_eq!(thread_counts(20, false), [1, 20]);
        assert_eq!(thread_counts(1, false), [1]);
    }

    #[test]
    fn only_a_wide_spread_is_warned_of() {
        assert!(wide_spread(0.04).is_none() && wide_spread(0.06).is_some());
    }
}
