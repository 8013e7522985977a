//! A benchmark result as a table, or as CSV.

use super::outcome::{Figure, Outcome};
use crate::cli::human::{grouped, plural, time};
use crate::cli::output::{Format, Results, print_line};

pub fn percent(share: f64) -> String {
    format!("{:.1}%", 100.0 * share)
}

/// Two lines on what was run, and where. A saved result may hold any text, so it is escaped.
pub fn origin(outcome: &Outcome) -> [String; 2] {
    let Outcome { machine, kernel, workload_version, signature, .. } = outcome;
    let lines = [
        format!(
            "{} ({}), {} physical and {} logical cores, {kernel} kernel, {}",
            machine.cpu,
            machine.architecture,
            machine.physical_cores,
            machine.logical_cores,
            machine.os
        ),
        format!(
            "queens {}, workload version {workload_version}, signature {signature}, {}",
            machine.program_version, machine.compiler
        ),
    ];
    lines.map(|line| line.replace(char::is_control, " "))
}

pub fn print(outcome: &Outcome, format: Format) {
    let row = |[name, kernel, threads, rate, spread, batch, speed_up, efficiency]: [&str; 8]| {
        format!(
            "{name:<12} {kernel:<7} {threads:>7} {rate:>16} {spread:>7} {batch:>9} {speed_up:>9} {efficiency:>10}"
        )
    };
    if format == Format::Text {
        let score = |score: Figure| {
            format!(
                "{:>10}  (spread {})",
                grouped(score.median.round() as u128),
                percent(score.spread)
            )
        };
        print_line(format_args!("One-thread score {}", score(outcome.one_thread_score)));
        print_line(format_args!(
            "All-thread score {} on {}\n",
            score(outcome.all_thread_score),
            plural(outcome.threads, "thread")
        ));
        print_line(row([
            "workload",
            "kernel",
            "threads",
            "solutions/s",
            "spread",
            "batch",
            "speed-up",
            "efficiency",
        ]));
    }
    let mut results = Results::new(format);
    for workload in &outcome.workloads {
        for run in &workload.runs {
            let Figure { median, spread } = run.solutions_per_second;
            let fields = vec![
                ("workload", workload.name.as_str().into()),
                ("kernel", workload.kernel.as_str().into()),
                ("threads", run.threads.into()),
                ("solutions_per_second", median.into()),
                ("spread", spread.into()),
                ("batch_seconds", run.batch_seconds.into()),
                ("speed_up", run.speed_up.into()),
                ("efficiency", run.efficiency.into()),
            ];
            let (threads, rate, speed_up) =
                (run.threads.to_string(), grouped(median as u128), format!("{:.2}", run.speed_up));
            let cells = [
                &workload.name,
                &workload.kernel,
                &threads,
                &rate,
                &percent(spread),
                &time(run.batch_seconds),
                &speed_up,
                &percent(run.efficiency),
            ];
            results.print(row(cells.map(String::as_str)), &fields);
        }
    }
    if format == Format::Text {
        print_line(
            "\nA score is the geometric mean of the median rates, in thousands of solutions a second.",
        );
        print_line(origin(outcome).join("\n"));
    }
}
