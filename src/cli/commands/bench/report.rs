//! Shows one benchmark result: as a table, as CSV, or as a chart.

use std::iter::once;

use serde::Serialize;

use super::figure::Figure;
use super::outcome::{BurnIn, Outcome, Rate, WholeCount, WorkloadOutcome};
use crate::cli::output::chart::{self, Axis, COLOURS, Curve, GREY};
use crate::cli::output::human::{grouped, percent, plural, printable, time};
use crate::cli::output::page::Page;
use crate::cli::output::results::{Format, Results};
use crate::cli::output::table::Column::{Left, Right};

/// Two lines on what was run, and where.
pub fn origin(outcome: &Outcome) -> [String; 2] {
    let Outcome { machine, kernel, label, .. } = outcome;
    let label = label.as_ref().map(|label| format!("{label}: ")).unwrap_or_default();
    let cores =
        format!("{} physical and {} logical cores", machine.physical_cores, outcome.all_cpus());
    let lines = [
        format!(
            "{label}{} ({}), {cores}, {kernel} kernel, {}",
            machine.cpu, machine.architecture, machine.os
        ),
        format!(
            "benchmark version {}, built with {}",
            outcome.benchmark_version(),
            machine.compiler
        ),
    ];
    lines.map(|line| printable(&line))
}

/// A figure with the low end of its interval.
pub fn quoted(figure: Figure) -> String {
    format!("{} (down to {})", rounded(figure.value()), rounded(figure.interval()[0]))
}

pub fn rounded(value: f64) -> String {
    grouped(value.round() as u128)
}

/// The threads of a result, and of its machine if that has more.
pub fn threads(outcome: &Outcome) -> String {
    match outcome.is_on_fewer_threads() {
        true => format!("only {} of {} threads", outcome.threads, outcome.all_cpus()),
        false => plural(outcome.threads, "thread"),
    }
}

/// What every row of CSV says of the result as a whole.
#[derive(Serialize)]
pub struct ResultFields<'a> {
    cpu: &'a str,
    workload_version: u32,
    program_version: &'a str,
    score_version: u32,
    quick: bool,
    one_thread_score: Option<f64>,
    all_thread_score: Option<f64>,
    size: Option<usize>,
    count: Option<&'a str>,
    seconds: Option<f64>,
    benchmark_version: String,
}

impl<'a> ResultFields<'a> {
    pub fn of(outcome: &'a Outcome) -> Self {
        let whole = outcome.whole.as_ref();
        ResultFields {
            cpu: &outcome.machine.cpu,
            workload_version: outcome.workload_version,
            program_version: &outcome.machine.program_version,
            score_version: outcome.score_version,
            quick: outcome.quick,
            one_thread_score: outcome.one_thread_score.map(|score| score.value()),
            all_thread_score: outcome.all_thread_score.map(|score| score.value()),
            size: whole.map(|whole| whole.size),
            count: whole.map(|whole| whole.count.as_str()),
            seconds: whole.map(|whole| whole.seconds),
            benchmark_version: outcome.benchmark_version(),
        }
    }
}

#[derive(Serialize)]
struct RateFields<'a> {
    workload: &'a str,
    kernel: &'a str,
    threads: usize,
    solutions_per_second: f64,
    spread: f64,
    batch_seconds: f64,
    speed_up: Option<f64>,
    efficiency: Option<f64>,
    best: f64,
    low: f64,
    high: f64,
    #[serde(flatten)]
    result: ResultFields<'a>,
    median: f64,
    label: Option<&'a str>,
    first_tenth: Option<f64>,
    last_tenth: Option<f64>,
    cpu_share: Option<f64>,
    busy: bool,
}

fn rates(outcome: &Outcome) -> impl Iterator<Item = (&WorkloadOutcome, &Rate)> {
    outcome.workloads.iter().flat_map(|workload| workload.runs.iter().map(move |it| (workload, it)))
}

pub fn print_csv(outcome: &Outcome) {
    let mut results = Results::new(Format::Csv);
    for (workload, rate) in rates(outcome) {
        let figure = rate.solutions_per_second;
        let fields = RateFields {
            workload: &workload.name,
            kernel: &workload.kernel,
            threads: rate.threads,
            solutions_per_second: figure.value(),
            spread: figure.spread,
            batch_seconds: rate.batch_seconds,
            speed_up: rate.speed_up,
            efficiency: rate.efficiency,
            best: figure.value(),
            low: figure.interval()[0],
            high: figure.to_beat(),
            result: ResultFields::of(outcome),
            median: figure.median,
            label: outcome.label.as_deref(),
            first_tenth: outcome.burn_in.as_ref().map(|it| it.first_tenth),
            last_tenth: outcome.burn_in.as_ref().map(|it| it.last_tenth),
            cpu_share: outcome.cpu_share,
            busy: outcome.is_busy(),
        };
        results.print("", &fields);
    }
}

/// The same as [`threads`], with a mark if the result is busy.
fn threads_and_mark(outcome: &Outcome) -> String {
    let mark = if outcome.is_busy() { " (busy)" } else { "" };
    threads(outcome) + mark
}

pub fn write(outcome: &Outcome, page: &mut Page) {
    let threads = threads_and_mark(outcome);
    if let Some(BurnIn { duration, first_tenth, last_tenth, .. }) = outcome.burn_in {
        page.lines([format!(
            "Burnt in for {} on {threads}; every count was right",
            time(duration)
        )]);
        let row = |name: &str, rate: f64| [name.into(), rounded(rate), percent(rate / first_tenth)];
        let columns = [("", Left), ("solutions/s", Right), ("of the first", Right)];
        page.table(columns, [row("first tenth", first_tenth), row("last tenth", last_tenth)]);
        return page.lines(origin(outcome));
    }
    if let Some(WholeCount { size, count, seconds, high_seconds, .. }) = &outcome.whole {
        let [seconds, high] = [*seconds, *high_seconds].map(time);
        page.lines([format!(
            "N = {size} takes {seconds} (up to {high}) on {threads}; every count was {count}"
        )]);
    }
    let scores = outcome.one_thread_score.zip(outcome.all_thread_score);
    match scores {
        Some((one, _)) if outcome.threads == 1 => {
            page.lines([format!("One-thread score {} on {threads}", quoted(one))]);
        }
        Some((one, all)) => page.lines([
            format!("One-thread score {}", quoted(one)),
            format!("All-thread score {} on {threads}", quoted(all)),
        ]),
        None => {}
    }
    let columns = [
        ("workload", Left),
        ("threads", Right),
        ("solutions/s", Right),
        ("spread", Right),
        ("one count", Right),
        ("speed-up", Right),
        ("efficiency", Right),
    ];
    let rows = rates(outcome).map(|(workload, rate)| {
        [
            workload.name.clone(),
            rate.threads.to_string(),
            rounded(rate.solutions_per_second.value()),
            percent(rate.solutions_per_second.spread),
            time(rate.batch_seconds),
            rate.speed_up.map_or("-".into(), |speed_up| format!("{speed_up:.2}")),
            rate.efficiency.map_or("-".into(), percent),
        ]
    });
    page.table(columns, rows);
    let meaning = "A score is the geometric mean of the best rates, in thousands of solutions/s.";
    page.lines(scores.map(|_| meaning.to_owned()).into_iter().chain(origin(outcome)));
}

/// Draws a burn-in's rate over time, or else the speed-up over the number of threads.
pub fn chart(outcome: &Outcome) -> String {
    let name = outcome.label.as_ref().unwrap_or(&outcome.machine.cpu);
    let highest = |all: &[Curve]| {
        1.08 * all.iter().flat_map(|it| &it.points).map(|it| it[1]).fold(1.0, f64::max)
    };
    let plain = |tick: f64| format!("{}", (tick * 100.0).round() / 100.0);
    if let Some(BurnIn { duration, first_tenth, last_tenth, rates, rate_seconds }) =
        &outcome.burn_in
    {
        let level = |name: &str, colour, rate: f64, from: f64| Curve {
            name: format!("{name} tenth: {}", rounded(rate / 1e6)),
            colour,
            points: [from, from + 0.1].map(|share| [share * duration, rate / 1e6]).into(),
        };
        let points =
            rate_seconds.iter().zip(rates).map(|(&second, rate)| [second, rate / 1e6]).collect();
        let all = [
            Curve { name: "rate".into(), colour: COLOURS[0], points },
            level("first", COLOURS[2], *first_tenth, 0.0),
            level("last", COLOURS[1], *last_tenth, 0.9),
        ];
        let axes = [
            Axis { title: "seconds", end: *duration, least_step: 0.0, tick_label: &plain },
            Axis {
                title: "million solutions a second; higher is better",
                end: highest(&all),
                least_step: 0.0,
                tick_label: &plain,
            },
        ];
        return chart::lines(
            [name, &format!("Burn-in on {} with {}", threads_and_mark(outcome), outcome.kernel)],
            axes,
            &all,
        );
    }
    let most = outcome.threads as f64;
    let ideal = Curve { name: "ideal".into(), colour: GREY, points: vec![[0.0; 2], [most; 2]] };
    let measured = outcome.workloads.iter().zip(COLOURS).map(|(workload, colour)| {
        let points = workload.runs.iter().filter_map(|it| Some([it.threads as f64, it.speed_up?]));
        Curve { name: workload.name.clone(), colour, points: points.collect() }
    });
    let all: Vec<Curve> = once(ideal).chain(measured).collect();
    let axes = [
        Axis { title: "threads", end: most, least_step: 1.0, tick_label: &plain },
        Axis {
            title: "times as fast as one thread; higher is better",
            end: highest(&all),
            least_step: 0.0,
            tick_label: &plain,
        },
    ];
    let what = format!("Speed-up to {} with {}", threads_and_mark(outcome), outcome.kernel);
    chart::lines([name, &what], axes, &all)
}
