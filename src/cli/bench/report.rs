//! A benchmark result as a table, or as CSV.

use std::iter::once;

use super::figure::Figure;
use super::outcome::{Outcome, Run, WholeCount, WorkloadOutcome};
use crate::cli::human::{grouped, plural, time};
use crate::cli::output::{Fields, Format, Results, print_line};
use crate::cli::table::Column::{Left, Right};
use crate::cli::table::table;

pub fn percent(share: f64) -> String {
    format!("{:.1}%", 100.0 * share)
}

/// Two lines on what was run, and where. A saved result may hold any text, so it is escaped.
pub fn origin(outcome: &Outcome) -> [String; 2] {
    let Outcome { machine, kernel, workload_version, score_version, signature, .. } = outcome;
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
            "queens {}, workload version {workload_version}, score version {score_version}, signature {signature}, {}",
            machine.program_version, machine.compiler
        ),
    ];
    lines.map(|line| line.replace(char::is_control, " "))
}

/// A figure with its interval.
pub fn quoted(figure: Option<Figure>) -> String {
    figure.map_or("-".into(), |it| format!("{} ±{}", rounded(it.value()), percent(it.margin())))
}

pub fn rounded(value: f64) -> String {
    grouped(value.round() as u128)
}

/// What a result is quoted with, besides its kernel and threads.
pub fn quoted_with(outcome: &Outcome) -> Fields {
    let (whole, score) =
        (outcome.whole.as_ref(), |it: Option<Figure>| it.map(|it| it.value()).into());
    vec![
        ("cpu", outcome.machine.cpu.as_str().into()),
        ("workload_version", outcome.workload_version.into()),
        ("program_version", outcome.machine.program_version.as_str().into()),
        ("score_version", outcome.score_version.into()),
        ("quick", outcome.quick.into()),
        ("one_thread_score", score(outcome.one_thread_score)),
        ("all_thread_score", score(outcome.all_thread_score)),
        ("size", whole.map(|it| it.size).into()),
        ("count", whole.map(|it| it.count.as_str()).into()),
        ("seconds", whole.map(|it| it.seconds).into()),
    ]
}

fn runs(outcome: &Outcome) -> impl Iterator<Item = (&WorkloadOutcome, &Run)> {
    outcome
        .workloads
        .iter()
        .flat_map(|workload| workload.runs.iter().map(move |run| (workload, run)))
}

pub fn print_csv(outcome: &Outcome) {
    let mut results = Results::new(Format::Csv);
    for (workload, run) in runs(outcome) {
        let rate = run.solutions_per_second;
        let fields = vec![
            ("workload", workload.name.as_str().into()),
            ("kernel", workload.kernel.as_str().into()),
            ("threads", run.threads.into()),
            ("solutions_per_second", rate.median.into()),
            ("spread", rate.spread.into()),
            ("batch_seconds", run.batch_seconds.into()),
            ("speed_up", run.speed_up.into()),
            ("efficiency", run.efficiency.into()),
            ("best", rate.value().into()),
            ("low", rate.interval()[0].into()),
            ("high", rate.interval()[1].into()),
        ];
        results.print("", &[fields, quoted_with(outcome)].concat());
    }
}

pub fn print_text(outcome: &Outcome) {
    let (threads, all) = (plural(outcome.threads, "thread"), outcome.all_thread_score);
    print_line(match &outcome.whole {
        Some(WholeCount { size, count, seconds, low_seconds, high_seconds }) => format!(
            "N = {size} takes {} ({} to {}) on {threads}; every count was {count}\n",
            time(*seconds),
            time(*low_seconds),
            time(*high_seconds)
        ),
        None => format!(
            "One-thread score {}\nAll-thread score {} on {threads}\n",
            quoted(outcome.one_thread_score),
            quoted(all)
        ),
    });
    let heading = [
        "workload",
        "kernel",
        "threads",
        "solutions/s",
        "spread",
        "batch",
        "speed-up",
        "efficiency",
    ];
    let rows = runs(outcome).map(|(workload, run)| {
        [
            workload.name.clone(),
            workload.kernel.clone(),
            run.threads.to_string(),
            rounded(run.solutions_per_second.value()),
            percent(run.solutions_per_second.spread),
            time(run.batch_seconds),
            run.speed_up.map_or("-".into(), |speed_up| format!("{speed_up:.2}")),
            run.efficiency.map_or("-".into(), percent),
        ]
    });
    let columns = [Left, Left, Right, Right, Right, Right, Right, Right];
    print_line(table(&columns, once(heading.map(String::from)).chain(rows)) + "\n");
    if all.is_some() {
        print_line(
            "A score is the geometric mean of the best rates, in thousands of solutions a second.",
        );
    }
    print_line(origin(outcome).join("\n"));
}
