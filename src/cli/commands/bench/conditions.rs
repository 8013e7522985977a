//! Notices what would make a result unfit to quote.

use std::time::Duration;

use sysinfo::System;

const WIDE_MARGIN: f64 = 0.05;

/// A run whose threads had their CPUs for less than this share of the time was busy.
pub const LEAST_CPU_SHARE: f64 = 0.9;

/// How the warning of a busy machine begins. In a result of an earlier release it is the only sign.
pub const BUSY: &str = "the machine is busy";

pub fn before_the_run() -> Vec<String> {
    debug_build().into_iter().chain(busy_machine()).collect()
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
    let percent = system.global_cpu_usage();
    let cpus = system.cpus().len() as f32;
    let is_busy = percent > 5.0 && percent * cpus > 25.0;
    is_busy.then(|| {
        format!("{BUSY}: other programs use {percent:.0}% of its CPUs; stop them and run again")
    })
}

pub fn short_of_cpus(cpu_share: f64) -> Option<String> {
    (cpu_share < LEAST_CPU_SHARE).then(|| {
        format!(
            "the threads had a CPU for only {:.0}% of the time, so the result is marked busy; stop \
             other programs, and use no more threads than CPUs",
            100.0 * cpu_share
        )
    })
}

pub fn wide_interval(margin: f64) -> Option<String> {
    const REMEDY: &str =
        "use an idle machine whose cores are not shared, on mains power, and run again";
    (margin > WIDE_MARGIN).then(|| format!("the margin is wide ({:.0}%); {REMEDY}", 100.0 * margin))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_wide_interval_is_warned_of() {
        assert!(wide_interval(0.04).is_none() && wide_interval(0.06).is_some());
    }
}
