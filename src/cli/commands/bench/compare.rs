//! `queens bench --compare`: shows the ranking of saved results, and two of them figure by figure.

use std::iter::once;
use std::path::PathBuf;

use queens::Result;
use serde::Serialize;

use super::league::{
    BUSY, Entry, LEAGUE_PROPERTIES, ON_ALL_THREADS, ON_ONE_THREAD, OVERLAP, Property, Standing,
    UNLIKE, leagues,
};
use super::report::{ResultFields, origin, quoted, rounded, threads};
use crate::cli::output::chart::{self, Bar, Panel};
use crate::cli::output::human::{percent, printable, time};
use crate::cli::output::results::{Format, Results};
use crate::cli::output::streams::{note, print_line};
use crate::cli::output::table::Column::{Left, Right};
use crate::cli::output::table::table;

/// Differences that leave the verdict standing, but are warned of, each with its effect.
const CAVEATS: [(Property, &str); 2] = [
    (
        ("program versions", |it| it.machine.program_version.clone()),
        "a ratio may come from the program; run one release on all",
    ),
    (("compilers", |it| it.machine.compiler.clone()), "a few per cent may come from that"),
];

/// Prints the comparison, and returns its chart.
pub fn run(files: &[PathBuf], format: Format) -> Result<String> {
    let entries = Entry::read_all(files)?;
    match (&entries[..], format) {
        (_, Format::Text) => {
            let tables: Vec<String> = rankings(&entries).iter().map(league_table).collect();
            print_line(tables.join("\n\n"));
        }
        // The rows of two results, in JSON and CSV, are the figures and not the results.
        ([_, _], _) => {}
        _ => print_rows(&entries, format),
    }
    if let [a, b] = &entries[..] {
        print_pair(a, b, format);
    }
    for caveat in caveats(&entries).map(|text| format!("warning: {}", printable(&text))) {
        if format == Format::Text { print_line(caveat) } else { note(caveat) }
    }
    let differences = LEAGUE_PROPERTIES
        .iter()
        .filter_map(|it| Some(format!("{} ({})", it.0, differing(&entries, it)?)));
    if let Some(all) = differences.reduce(|all, next| format!("{all}, {next}")) {
        note(format_args!("warning: there is no verdict between runs that differ in {all}"));
    }
    Ok(chart(&entries))
}

/// Draws the rankings as bars.
pub fn chart(entries: &[Entry]) -> String {
    let panel = |Ranking { title, unit, league }: Ranking| Panel {
        title,
        subtitle: format!("{unit}; higher is better"),
        bars: league.iter().map(bar).collect(),
    };
    chart::bars(&rankings(entries).into_iter().map(panel).collect::<Vec<_>>())
}

struct Ranking<'a> {
    title: String,
    unit: &'static str,
    league: Vec<Standing<'a>>,
}

/// The leagues on all threads, and then those on one. A league whose results all ran on one thread
/// would be the same in both, so it is only among the latter.
fn rankings(entries: &[Entry]) -> Vec<Ranking<'_>> {
    let is_on_one = |it: &Standing| {
        it.entry.outcome.threads == 1 && it.entry.outcome.one_thread_score.is_some()
    };
    let mut rankings = Vec::new();
    for league in leagues(entries, ON_ALL_THREADS) {
        if !league.iter().all(is_on_one) {
            rankings.push(Ranking::new(league, "All-thread score"));
        }
    }
    for league in leagues(entries, ON_ONE_THREAD) {
        rankings.push(Ranking::new(league, "One-thread score"));
    }
    rankings
}

impl<'a> Ranking<'a> {
    /// `score` is the title if the results are scores.
    fn new(league: Vec<Standing<'a>>, score: &str) -> Self {
        let outcome = &league[0].entry.outcome;
        let (what, unit) = match (&outcome.whole, &outcome.burn_in) {
            (Some(whole), _) => (
                format!("Speed of counting N = {}", whole.size),
                "solutions a second, with the time of one count beside the bar",
            ),
            (None, Some(_)) => ("Speed at the end of a burn-in".into(), "solutions a second"),
            (None, None) => (score.into(), "thousands of solutions a second"),
        };
        let title = format!("{what}, benchmark version {}", outcome.benchmark_version());
        Ranking { title, unit, league }
    }
}

fn figure_text(Standing { entry, figure, .. }: &Standing) -> String {
    match &entry.outcome.whole {
        Some(whole) => format!("{} +{}", time(whole.seconds), percent(figure.margin())),
        None => quoted(*figure),
    }
}

fn league_table(Ranking { title, league, .. }: &Ranking) -> String {
    const MOST_NAMED: usize = 3;
    let rows = league.iter().map(|standing| {
        let Entry { label, file, outcome } = standing.entry;
        [
            standing.rank.map_or("-".into(), |rank| rank.to_string()),
            format!("{label}: {file}"),
            outcome.machine.cpu.clone(),
            outcome.kernel.clone(),
            threads(outcome),
            figure_text(standing),
            standing.verdict(MOST_NAMED),
        ]
    });
    let heading = ["rank", "result", "cpu", "kernel", "run with", "figure", ""].map(String::from);
    format!(
        "{title}\n{}",
        table(&[Right, Left, Left, Left, Left, Right, Left], once(heading).chain(rows))
    )
}

fn bar(standing: &Standing) -> Bar {
    let Entry { file, outcome, .. } = standing.entry;
    let (name, other) = match &outcome.label {
        Some(label) => (label, &outcome.machine.cpu),
        None => (&outcome.machine.cpu, file),
    };
    let detail = format!("{}, {}, {other}", threads(outcome), outcome.kernel);
    let mark = if outcome.is_busy() { format!(", {BUSY}") } else { String::new() };
    Bar {
        name: name.clone(),
        detail: detail.trim_end_matches(", ").into(),
        value: standing.figure.value(),
        interval: standing.figure.interval(),
        value_text: figure_text(standing) + &mark,
        is_doubtful: outcome.is_busy(),
    }
}

/// The first few fields are about the ranking on all threads.
#[derive(Serialize)]
struct RankFields<'a> {
    rank: Option<usize>,
    label: &'a str,
    file: &'a str,
    verdict: String,
    margin: f64,
    kernel: &'a str,
    threads: usize,
    #[serde(flatten)]
    result: ResultFields<'a>,
    one_thread_rank: Option<usize>,
    one_thread_verdict: Option<String>,
    one_thread_margin: Option<f64>,
    fewer_threads: bool,
    cpu_share: Option<f64>,
    busy: bool,
}

fn print_rows(entries: &[Entry], format: Format) {
    let on_all = leagues(entries, ON_ALL_THREADS);
    let on_one = leagues(entries, ON_ONE_THREAD);
    let mut results = Results::new(format);
    for standing in on_all.iter().flatten() {
        let Entry { label, file, outcome } = standing.entry;
        let alone = on_one.iter().flatten().find(|it| std::ptr::eq(it.entry, standing.entry));
        let fields = RankFields {
            rank: standing.rank,
            label,
            file,
            verdict: standing.verdict(usize::MAX),
            margin: standing.figure.margin(),
            kernel: &outcome.kernel,
            threads: outcome.threads,
            result: ResultFields::of(outcome),
            one_thread_rank: alone.and_then(|it| it.rank),
            one_thread_verdict: alone.map(|it| it.verdict(usize::MAX)),
            one_thread_margin: alone.map(|it| it.figure.margin()),
            fewer_threads: outcome.is_on_fewer_threads(),
            cpu_share: outcome.cpu_share,
            busy: outcome.is_busy(),
        };
        results.print("", &fields);
    }
}

#[derive(Serialize)]
struct PairFields<'a> {
    measure: &'a str,
    a: f64,
    b: f64,
    ratio: Option<f64>,
    noise: Option<f64>,
    verdict: &'a str,
    a_cpu: &'a str,
    b_cpu: &'a str,
    a_label: &'a str,
    b_label: &'a str,
    a_fewer_threads: bool,
    b_fewer_threads: bool,
    a_busy: bool,
    b_busy: bool,
}

fn print_pair(first: &Entry, second: &Entry, format: Format) {
    let on_one_thread = first.outcome.threads == 1 && second.outcome.threads == 1;
    let of_first = first.outcome.figures(!on_one_thread || format != Format::Text);
    let of_second = second.outcome.figures(true);
    // Scores, counts of different boards and burn-ins are in different units, and have no ratio.
    let has_same_units = first.league()[2] == second.league()[2];
    let in_both = of_first.iter().filter_map(|(name, a)| {
        Some((&name[..], *a, of_second.iter().find(|it| it.0 == *name)?.1))
    });
    let pairs = match has_same_units {
        true => in_both.collect(),
        false => vec![("all threads", first.outcome.headline(), second.outcome.headline())],
    };
    let mut results = Results::new(format);
    let mut rows = Vec::new();
    for (measure, a, b) in pairs {
        let ratio = b.value() / a.value();
        let noise = a.margin() + b.margin();
        let verdict = match (b.beats(&a), a.beats(&b)) {
            _ if first.league() != second.league() => UNLIKE,
            _ if first.outcome.is_busy() || second.outcome.is_busy() => BUSY,
            (true, _) => "B is faster",
            (_, true) => "A is faster",
            _ => OVERLAP,
        };
        let fields = PairFields {
            measure,
            a: a.value(),
            b: b.value(),
            ratio: has_same_units.then_some(ratio),
            noise: has_same_units.then_some(noise),
            verdict,
            a_cpu: &first.outcome.machine.cpu,
            b_cpu: &second.outcome.machine.cpu,
            a_label: &first.label,
            b_label: &second.label,
            a_fewer_threads: first.outcome.is_on_fewer_threads(),
            b_fewer_threads: second.outcome.is_on_fewer_threads(),
            a_busy: first.outcome.is_busy(),
            b_busy: second.outcome.is_busy(),
        };
        results.print("", &fields);
        let ratio = format!("{ratio:.2}");
        let noise = format!("±{}", percent(noise));
        rows.push([
            measure.into(),
            rounded(a.value()),
            rounded(b.value()),
            ratio,
            noise,
            verdict.into(),
        ]);
    }
    if format == Format::Text && has_same_units {
        let [a, b] = [first, second].map(|entry| origin(&entry.outcome).join("\n   "));
        let heading = ["", "A", "B", "B/A", "noise", ""].map(String::from);
        let figures = table(&[Left, Right, Right, Right, Right, Left], once(heading).chain(rows));
        print_line(format_args!("\nA: {a}\nB: {b}\n\n{figures}"));
    }
}

/// The values of a property, if there are several.
fn differing(entries: &[Entry], (_, value): &Property) -> Option<String> {
    let mut values = Vec::new();
    for value in entries.iter().map(|entry| value(&entry.outcome)) {
        if !values.contains(&value) {
            values.push(value);
        }
    }
    (values.len() > 1).then(|| values.join(" and "))
}

fn caveats(entries: &[Entry]) -> impl Iterator<Item = String> {
    let differences = CAVEATS.iter().filter_map(|(it, effect)| {
        Some(format!("the {} differ ({}), so {effect}", it.0, differing(entries, it)?))
    });
    let warned = entries.iter().flat_map(|Entry { label, outcome, .. }| {
        outcome.warnings.iter().map(move |warning| format!("when {label} was run, {warning}"))
    });
    differences.chain(warned)
}
