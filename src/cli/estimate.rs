//! `queens estimate`.

use std::time::Duration;

use crate::{Estimate, Result};

use super::Answer;
use super::human::{plural, time};
use super::output::Results;
use super::session::Settings;
use super::values::{self, MethodName};

#[derive(clap::Args)]
pub struct Args {
    /// The size of the board
    #[arg(value_name = "N", value_parser = values::count_size, allow_negative_numbers = true)]
    n: usize,
    /// The method: colour (which auto means here) or rows
    #[arg(long, value_enum, default_value = "auto", hide_possible_values = true)]
    method: MethodName,
    #[command(flatten)]
    settings: Settings,
}

pub fn run(args: &Args) -> Result<Answer> {
    let estimate = args
        .settings
        .counter()
        .method(args.method.into())
        .estimate(args.n, Duration::from_secs(5))?;
    let Estimate {
        seconds,
        low_seconds,
        high_seconds,
        bytes,
        timed_size,
        method,
        kernel,
        threads,
        ..
    } = estimate;
    let is_extrapolated = timed_size < args.n;
    let text = format!(
        "N = {}: about {} ({} to {}) and up to {} MiB; {method} method, {kernel} kernel, {}{}",
        args.n,
        time(seconds),
        time(low_seconds),
        time(high_seconds),
        bytes.div_ceil(1 << 20),
        plural(threads, "thread"),
        if is_extrapolated {
            format!("; extrapolated from a sample of N = {timed_size}")
        } else {
            String::new()
        },
    );
    let fields = vec![
        ("n", args.n.into()),
        ("seconds", seconds.into()),
        ("low_seconds", low_seconds.into()),
        ("high_seconds", high_seconds.into()),
        ("bytes", bytes.into()),
        ("extrapolated", is_extrapolated.into()),
        ("method", method.to_string().into()),
        ("kernel", kernel.to_string().into()),
        ("threads", threads.into()),
    ];
    Results::new(args.settings.report.format).print(text, &fields);
    Ok(Answer::Done)
}
