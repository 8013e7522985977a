//! `queens estimate`.

use std::time::Duration;

use super::Answer;
use super::human::{figure, plural, time};
use super::output::{Fields, Results};
use super::problems::ProblemOptions;
use super::session::Settings;
use super::values::{self, MethodName};
use crate::{Estimate, Problem, Result};

#[derive(clap::Args)]
pub struct Args {
    /// The method: auto, colour or rows
    #[arg(long, value_enum, default_value = "auto", hide_possible_values = true)]
    method: MethodName,
    /// Plan for K shards: the time and memory of the longest, on the threads of -j
    #[arg(long, value_name = "K", value_parser = values::shards)]
    shards: Option<usize>,
    #[command(flatten)]
    problem: ProblemOptions,
    #[command(flatten)]
    settings: Settings,
}

pub fn run(args: &Args) -> Result<Answer> {
    let mut counter = args.settings.counter().method(args.method.into());
    let mut results = Results::new(args.settings.report.format);
    for problem in args.problem.problems(args.settings.report.quiet)?.problems {
        let shards = args.shards.unwrap_or(1);
        let estimate = counter.estimate_problem(&problem, shards, Duration::from_secs(5))?;
        results.print(
            describe(&problem, &estimate, args.shards),
            &fields(&problem, &estimate, shards),
        );
    }
    Ok(Answer::Done)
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
        let (shards, longest) = (plural(shards, "shard"), time(estimate.shard_seconds));
        text += &format!("\nthe longest of {shards}: about {longest} and up to {mib} MiB");
    }
    text
}

fn fields(problem: &Problem, estimate: &Estimate, shards: usize) -> Fields {
    let is_extrapolated =
        estimate.timed_size < problem.size() || estimate.timed_threads < estimate.threads;
    vec![
        ("n", problem.size().into()),
        ("seconds", estimate.seconds.into()),
        ("low_seconds", estimate.low_seconds.into()),
        ("high_seconds", estimate.high_seconds.into()),
        ("bytes", estimate.bytes.into()),
        ("extrapolated", is_extrapolated.into()),
        ("method", estimate.method.to_string().into()),
        ("kernel", estimate.kernel.to_string().into()),
        ("threads", estimate.threads.into()),
        ("core_hours", (estimate.core_seconds / 3600.0).into()),
        ("timed_threads", estimate.timed_threads.into()),
        ("shards", shards.into()),
        ("shard_seconds", estimate.shard_seconds.into()),
        ("shard_bytes", estimate.bytes.into()),
        ("counted", problem.kind().into()),
    ]
}
