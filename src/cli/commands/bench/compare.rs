//! `queens bench --compare`: shows the ranking of saved results, and two of them figure by figure.

use serde::Serialize;

use super::league::{
    BUSY, Entry, LEAGUE_PROPERTIES, ON_ALL_THREADS, ON_ONE_THREAD, OVERLAP, Property, Standing,
    UNLIKE, leagues,
};
use super::report::{ResultFields, origin, rounded, threads};
use crate::cli::output::chart::{self, Bar, Panel};
use crate::cli::output::human::{percent, printable, time};
use crate::cli::output::page::Page;
use crate::cli::output::results::{Format, Results};
use crate::cli::output::streams::{fitted_to_terminal, note, print_line};
use crate::cli::output::table::Column::{Left, Right};

/// A difference that leaves the verdict standing, but is warned of.
const COMPILER: Property = ("compilers", |it| it.machine.compiler.clone());

/// A verdict names no more of the results that one is ahead of.
const MOST_NAMED: usize = 3;

pub fn print_page(entries: &[Entry], mut page: Page) {
    for ranking in rankings(entries) {
        write_ranking(&ranking, &mut page);
    }
    if let [a, b] = entries {
        write_pair(a, b, &mut page);
    }
    page.lines(warnings(entries));
    print_line(page);
    warn_of_leagues(entries);
}

/// Prints JSON or CSV. The rows of two results are the figures, and not the results.
pub fn print_data(entries: &[Entry], format: Format) {
    match entries {
        [a, b] => {
            let mut results = Results::new(format);
            pairs(a, b, true).iter().for_each(|fields| results.print("", fields));
        }
        _ => print_rows(entries, format),
    }
    warnings(entries).iter().for_each(|warning| note(fitted_to_terminal(&printable(warning))));
    warn_of_leagues(entries);
}

fn warn_of_leagues(entries: &[Entry]) {
    let differences = LEAGUE_PROPERTIES
        .iter()
        .filter_map(|it| Some(format!("{} ({})", it.0, differing(entries, it)?)));
    if let Some(all) = differences.reduce(|all, next| format!("{all}, {next}")) {
        note(fitted_to_terminal(&format!(
            "warning: there is no verdict between runs that differ in {all}"
        )));
    }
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

/// The figure of a result, the words that lead to the worse end of its interval, and that end.
fn figure_texts(Standing { entry, figure, .. }: &Standing) -> (String, &'static str, String) {
    match &entry.outcome.whole {
        Some(whole) => (time(whole.seconds), "up to", time(whole.high_seconds)),
        None => (rounded(figure.value()), "down to", rounded(figure.interval()[0])),
    }
}

fn write_ranking(Ranking { title, league, .. }: &Ranking, page: &mut Page) {
    let (_, end_of_interval, _) = figure_texts(&league[0]);
    let rows = league.iter().map(|standing| {
        let Entry { label, file, outcome } = standing.entry;
        let (figure, _, end) = figure_texts(standing);
        let rank = standing.rank.map_or("-".into(), |rank| rank.to_string());
        let run = format!("{}, {}, {}", outcome.machine.cpu, outcome.kernel, threads(outcome));
        [rank, label.clone(), figure, end, run, file.clone(), standing.verdict(MOST_NAMED)]
    });
    let [rank, result, figure, end] =
        [("rank", Right), ("result", Left), ("figure", Right), (end_of_interval, Right)];
    page.lines([title]);
    if page.is_markdown() {
        return page.table(
            [rank, result, figure, end, ("run on", Left), ("file", Left), ("verdict", Left)],
            rows,
        );
    }
    // A terminal has no room for more columns, so the rest goes below the label.
    let with_details_below = |[rank, label, figure, end, run, file, verdict]: [String; 7]| {
        let details = [format!("{run}: {file}"), verdict].into_iter().filter(|it| !it.is_empty());
        let below = details.map(|it| [String::new(), it, String::new(), String::new()]);
        std::iter::once([rank, label, figure, end]).chain(below)
    };
    page.table([rank, result, figure, end], rows.flat_map(with_details_below));
}

fn bar(standing: &Standing) -> Bar {
    let Entry { file, outcome, .. } = standing.entry;
    let (name, other) = match &outcome.label {
        Some(label) => (label, &outcome.machine.cpu),
        None => (&outcome.machine.cpu, file),
    };
    let detail = format!("{}, {}, {other}", threads(outcome), outcome.kernel);
    let mark = if outcome.is_busy() { format!(", {BUSY}") } else { String::new() };
    let (figure, to, end) = figure_texts(standing);
    Bar {
        name: name.clone(),
        detail: detail.trim_end_matches(", ").into(),
        value: standing.figure.value(),
        interval: standing.figure.interval(),
        value_text: format!("{figure} ({to} {end}){mark}"),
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
    measure: String,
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

/// Two results, figure by figure. Those on all threads are left out unless they are wanted.
fn pairs<'a>(first: &'a Entry, second: &'a Entry, on_all_threads: bool) -> Vec<PairFields<'a>> {
    let of_first = first.outcome.figures(on_all_threads);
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
    let mut all = Vec::new();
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
        all.push(PairFields {
            measure: measure.into(),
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
        });
    }
    all
}

fn write_pair(first: &Entry, second: &Entry, page: &mut Page) {
    let on_one_thread = first.outcome.threads == 1 && second.outcome.threads == 1;
    let row = |PairFields { measure, a, b, ratio, noise, verdict, .. }: PairFields| {
        // A score is in thousands already.
        let unit = if measure.ends_with("score") { 1.0 } else { 1000.0 };
        Some([
            measure,
            rounded(a / unit),
            rounded(b / unit),
            format!("{:.2}", ratio?),
            percent(noise?),
            verdict.into(),
        ])
    };
    let Some(rows) =
        pairs(first, second, !on_one_thread).into_iter().map(row).collect::<Option<Vec<_>>>()
    else {
        return;
    };
    for (letter, entry) in [("A", first), ("B", second)] {
        let [machine, version] = origin(&entry.outcome);
        page.lines([format!("{letter}: {machine}"), version]);
    }
    let columns = [
        ("thousand solutions/s", Left),
        ("A", Right),
        ("B", Right),
        ("B/A", Right),
        ("noise", Right),
        ("", Left),
    ];
    page.table(columns, rows);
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

/// Each kind of warning comes once, with the labels of the results that have it.
fn warnings(entries: &[Entry]) -> Vec<String> {
    let mut by_kind = Vec::<(&str, Vec<&Entry>)>::new();
    for entry in entries {
        for warning in &entry.outcome.warnings {
            let without_digits = |text: &str| text.replace(|c: char| c.is_ascii_digit(), "");
            match by_kind
                .iter_mut()
                .find(|(first, _)| without_digits(first) == without_digits(warning))
            {
                Some((_, warned)) => warned.push(entry),
                None => by_kind.push((warning, vec![entry])),
            }
        }
    }
    let of_results = by_kind.into_iter().map(|(warning, warned)| {
        let others: Vec<&str> = warned[1..].iter().map(|entry| &entry.label[..]).collect();
        let likewise = if others.is_empty() {
            String::new()
        } else {
            format!("; likewise for {}", others.join(", "))
        };
        format!("warning: when {} was run, {warning}{likewise}", warned[0].label)
    });
    let of_compilers = differing(entries, &COMPILER).map(|all| {
        format!("warning: the compilers differ ({all}), so a few per cent may come from that")
    });
    of_compilers.into_iter().chain(of_results).collect()
}
