//! Saved results in one ranking; two of them also figure by figure.

use std::iter::once;
use std::path::PathBuf;

use super::figure::Figure;
use super::outcome::Outcome;
use super::report::{origin, percent, quoted, quoted_with, rounded};
use crate::Result;
use crate::cli::human::time;
use crate::cli::output::{Fields, Format, Results, note, print_line};
use crate::cli::table::Column::{Left, Right};
use crate::cli::table::table;

const UNLIKE: &str = "not comparable";
const OVERLAP: &str = "within the noise";

type Trait = (&'static str, fn(&Outcome) -> String);

/// What must be equal for a verdict.
const LIKENESS: [Trait; 6] = [
    ("threads", |it| it.threads.to_string()),
    ("workload version", |it| it.workload_version.to_string()),
    ("score version", |it| it.score_version.to_string()),
    ("size", |it| it.whole.as_ref().map_or("none".into(), |whole| whole.size.to_string())),
    ("--quick", |it| it.quick.to_string()),
    ("signature", |it| it.signature.clone()),
];

/// What is warned of, each with its effect.
const CAVEATS: [(Trait, &str); 4] = [
    (
        ("workload versions", |it| it.workload_version.to_string()),
        "these ratios do not compare the CPUs; run one release on all",
    ),
    (("signatures", |it| it.signature.clone()), "they did not do the same work"),
    (
        ("program versions", |it| it.machine.program_version.clone()),
        "a ratio may come from the program; run one release on all",
    ),
    (("compilers", |it| it.machine.compiler.clone()), "a few per cent may come from that"),
];

struct Entry {
    /// A letter, or past Z a number.
    label: String,
    file: String,
    outcome: Outcome,
}

impl Entry {
    fn likeness(&self) -> [String; 6] {
        LIKENESS.map(|(_, value)| value(&self.outcome))
    }

    fn beats(&self, other: &Entry) -> bool {
        self.outcome.headline().beats(&other.outcome.headline())
    }
}

pub fn run(files: &[PathBuf], format: Format) -> Result<()> {
    let read = |(index, file): (usize, &PathBuf)| {
        let label = ('A'..='Z').nth(index).map_or((index + 1).to_string(), String::from);
        Ok(Entry { label, file: file.display().to_string(), outcome: Outcome::read(file)? })
    };
    let entries: Vec<Entry> = files.iter().enumerate().map(read).collect::<Result<_>>()?;
    // The rows of two results, in JSON and CSV, are the figures and not the results.
    match (&entries[..], format) {
        ([a, b], Format::Text) => {
            print_ranking(&entries, format);
            print_pair(a, b, format);
        }
        ([a, b], _) => print_pair(a, b, format),
        _ => print_ranking(&entries, format),
    }
    let warn = |text: String| format!("warning: {}", text.replace(char::is_control, " "));
    for caveat in caveats(&entries).map(warn) {
        if format == Format::Text { print_line(caveat) } else { note(caveat) }
    }
    let differences =
        LIKENESS.iter().filter_map(|it| Some(format!("{} ({})", it.0, differing(&entries, it)?)));
    if let Some(all) = differences.reduce(|all, next| format!("{all}, {next}")) {
        note(warn(format!("there is no verdict between runs that differ in {all}")));
    }
    Ok(())
}

/// Alike results stand together, the highest figure first. Only those are ranked against each other.
fn print_ranking(entries: &[Entry], format: Format) {
    let group = |entry: &Entry| entries.iter().position(|it| it.likeness() == entry.likeness());
    let mut sorted: Vec<&Entry> = entries.iter().collect();
    sorted.sort_by(|a, b| b.outcome.headline().value().total_cmp(&a.outcome.headline().value()));
    sorted.sort_by_cached_key(|entry| group(entry));
    let (mut results, mut rows) = (Results::new(format), Vec::new());
    for alike in sorted.chunk_by(|a, b| a.likeness() == b.likeness()) {
        for entry in alike {
            let Entry { label, file, outcome } = entry;
            let (rank, verdict) = standing(entry, alike, entries.len());
            let figure = outcome.headline();
            let front: Fields = vec![
                ("rank", rank.into()),
                ("label", label.as_str().into()),
                ("file", file.as_str().into()),
                ("verdict", verdict.as_str().into()),
                ("margin", figure.margin().into()),
                ("kernel", outcome.kernel.as_str().into()),
                ("threads", outcome.threads.into()),
            ];
            results.print("", &[front, quoted_with(outcome)].concat());
            rows.push([
                rank.map_or("-".into(), |rank| rank.to_string()),
                format!("{label}: {file}"),
                outcome.machine.cpu.clone(),
                outcome.kernel.clone(),
                outcome.threads.to_string(),
                quoted(outcome.one_thread_score),
                outcome.whole.as_ref().map_or(quoted(Some(figure)), |whole| {
                    format!(
                        "N = {}: {} ±{}",
                        whole.size,
                        time(whole.seconds),
                        percent(figure.margin())
                    )
                }),
                verdict,
            ]);
        }
    }
    if format == Format::Text {
        let heading =
            ["rank", "result", "cpu", "kernel", "threads", "one thread", "all threads", ""];
        let columns = [Right, Left, Left, Left, Right, Right, Right, Left];
        print_line(table(&columns, once(heading.map(String::from)).chain(rows)));
    }
}

/// Results whose intervals overlap may share a rank.
fn standing(entry: &Entry, alike: &[&Entry], all: usize) -> (Option<usize>, String) {
    if alike.len() == 1 && all > 1 {
        return (None, UNLIKE.into());
    }
    let above = alike.iter().filter(|other| other.beats(entry)).count();
    let below: Vec<&str> =
        alike.iter().filter(|it| entry.beats(it)).map(|it| &it.label[..]).collect();
    let verdict = match below[..] {
        [] if above + 1 < alike.len() => OVERLAP.into(),
        [] => String::new(),
        _ => format!("ahead of {}", below.join(", ")),
    };
    (Some(above + 1), verdict)
}

fn print_pair(first: &Entry, second: &Entry, format: Format) {
    let (mut results, mut rows) = (Results::new(format), Vec::new());
    for (name, a, b) in pairs(&first.outcome, &second.outcome) {
        let (ratio, noise) = (b.value() / a.value(), a.margin() + b.margin());
        let verdict = match () {
            () if first.likeness() != second.likeness() => UNLIKE,
            () if b.beats(&a) => "B is faster",
            () if a.beats(&b) => "A is faster",
            () => OVERLAP,
        };
        let fields = vec![
            ("measure", name.as_str().into()),
            ("a", a.value().into()),
            ("b", b.value().into()),
            ("ratio", ratio.into()),
            ("noise", noise.into()),
            ("verdict", verdict.into()),
            ("a_cpu", first.outcome.machine.cpu.as_str().into()),
            ("b_cpu", second.outcome.machine.cpu.as_str().into()),
        ];
        results.print("", &fields);
        let (ratio, noise) = (format!("{ratio:.2}"), format!("±{}", percent(noise)));
        rows.push([name, rounded(a.value()), rounded(b.value()), ratio, noise, verdict.into()]);
    }
    if format == Format::Text {
        let [a, b] = [first, second].map(|entry| origin(&entry.outcome).join("\n   "));
        let heading = ["", "A", "B", "B/A", "noise", ""].map(String::from);
        let figures = table(&[Left, Right, Right, Right, Right, Left], once(heading).chain(rows));
        print_line(format_args!("\nA: {a}\nB: {b}\n\n{figures}"));
    }
}

/// The figures that both have, or else the main one of each.
fn pairs(a: &Outcome, b: &Outcome) -> Vec<(String, Figure, Figure)> {
    let (a_figures, b_figures) = (a.figures(), b.figures());
    let pair = |(name, a): (String, Figure)| {
        b_figures.iter().find(|(other, _)| *other == name).map(|&(_, b)| (name, a, b))
    };
    let common: Vec<_> = a_figures.into_iter().filter_map(pair).collect();
    if common.is_empty() {
        vec![("all threads".into(), a.headline(), b.headline())]
    } else {
        common
    }
}

/// The values of a trait, if there are several.
fn differing(entries: &[Entry], (_, value): &Trait) -> Option<String> {
    let mut values = Vec::new();
    for value in entries.iter().map(|entry| value(&entry.outcome)) {
        values.extend((!values.contains(&value)).then_some(value));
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
