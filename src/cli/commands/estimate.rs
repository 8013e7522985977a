//! `queens estimate`.

use std::time::Duration;

use queens::{Estimate, Kernel, Method, Problem, Result};
use serde::Serialize;

use crate::cli::counted::arguments;
use crate::cli::options::problems::ProblemOptions;
use crate::cli::options::{Hardware, Report, values};
use crate::cli::output::human::{figure, plural, time};
use crate::cli::output::results::{Results, Text};
use crate::cli::process::Exit;
use crate::cli::session::Session;

#[derive(clap::Args)]
pub struct Args {
    /// How to count
    #[arg(long, value_enum, default_value = "auto")]
    method: Method,
    /// Plan for K shards: the time and memory of the longest, on the threads of -j
    #[arg(long, value_name = "K", value_parser = values::shards)]
    shards: Option<usize>,
    /// How long to sample the work, such as 30 or 2m; longer is more exact
    #[arg(long, value_name = "TIME", default_value = "5", value_parser = values::seconds)]
    seconds: Duration,
    #[command(flatten)]
    problem: ProblemOptions,
    #[command(flatten)]
    hardware: Hardware,
    #[command(flatten)]
    report: Report,
}

#[derive(Serialize)]
struct Fields {
    n: usize,
    seconds: f64,
    low_seconds: f64,
    high_seconds: f64,
    bytes: u64,
    extrapolated: bool,
    method: Text<Method>,
    kernel: Text<Kernel>,
    threads: usize,
    core_hours: f64,
    timed_threads: usize,
    shards: usize,
    shard_seconds: f64,
    shard_bytes: u64,
    counted: &'static str,
    problem: String,
}

pub fn run(args: &Args) -> Result<Exit> {
    let session = Session::new(args.hardware, args.report.quiet);
    let mut results = Results::new(args.report.format);
    for problem in args.problem.problems()?.0 {
        let estimate =
            session.counter().method(args.method).estimate(&problem, args.shards, args.seconds)?;
        let fields = fields(&problem, &estimate, args.shards.unwrap_or(1));
        session.clear_progress();
        results.print(describe(&problem, &estimate, args.shards), &fields);
    }
    Ok(Exit::Done)
}

fn describe(problem: &Problem, estimate: &Estimate, shards: Option<usize>) -> String {
    let Estimate { method, kernel, threads, timed_size, timed_threads, .. } = *estimate;
    let mib = estimate.bytes.div_ceil(1 << 20);
    let mut text = format!(
        "{problem}: about {} ({} to {}) and up to {mib} MiB; {method} method, {kernel} kernel, {}; {} core-hours",
        time(estimate.seconds),
        time(estimate.low_seconds),
        time(estimate.high_seconds),
        plural(threads, "thread"),
        figure(estimate.core_seconds / 3600.0),
    );
    if timed_size < problem.size() {
        text += &format!("; extrapolated from a sample of N = {timed_size}");
    }
    if timed_threads < threads {
        text += &format!("; an extrapolation to {threads} cores like the {timed_threads} here");
    }
    if let Some(shards) = shards {
        let shards = plural(shards, "shard");
        let longest = time(estimate.shard_seconds);
        text += &format!("\nthe longest of {shards}: about {longest} and up to {mib} MiB");
    }
    text
}

fn fields(problem: &Problem, estimate: &Estimate, shards: usize) -> Fields {
    Fields {
        n: problem.size(),
        seconds: estimate.seconds,
        low_seconds: estimate.low_seconds,
        high_seconds: estimate.high_seconds,
        bytes: estimate.bytes,
        extrapolated: estimate.timed_size < problem.size()
            || estimate.timed_threads < estimate.threads,
        method: Text(estimate.method),
        kernel: Text(estimate.kernel),
        threads: estimate.threads,
        core_hours: estimate.core_seconds / 3600.0,
        timed_threads: estimate.timed_threads,
        shards,
        shard_seconds: estimate.shard_seconds,
        shard_bytes: estimate.bytes,
        counted: problem.kind(),
        problem: arguments(problem),
    }
}
