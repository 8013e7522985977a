//! Two saved results side by side.

use super::outcome::{Figure, Outcome};
use super::table::{origin, percent};
use crate::cli::human::grouped;
use crate::cli::output::{Format, Results, note, print_line};

pub fn print(a: &Outcome, b: &Outcome, format: Format) {
    let row = |[name, a, b, ratio, noise, verdict]: [&str; 6]| {
        format!("{name:<26} {a:>15} {b:>15} {ratio:>6} {noise:>8}  {verdict}").trim_end().to_owned()
    };
    if format == Format::Text {
        print_line(format_args!(
            "A: {}\nB: {}\n",
            origin(a).join("\n   "),
            origin(b).join("\n   ")
        ));
        print_line(row(["", "A", "B", "B/A", "noise", ""]));
    }
    let mut results = Results::new(format);
    for (name, a, b) in pairs(a, b) {
        // A spread is a whole range, so each median may be off by half of its own.
        let (ratio, noise) = (b.median / a.median, (a.spread + b.spread) / 2.0);
        let verdict = match ratio {
            _ if ratio.ln().abs() <= noise.ln_1p() => "within the noise",
            1.0.. => "B is faster",
            _ => "A is faster",
        };
        let [shown_a, shown_b] = [a, b].map(|figure| grouped(figure.median.round() as u128));
        let text = row([
            &name,
            &shown_a,
            &shown_b,
            &format!("{ratio:.2}"),
            &format!("±{}", percent(noise)),
            verdict,
        ]);
        let fields = vec![
            ("measure", name.into()),
            ("a", a.median.into()),
            ("b", b.median.into()),
            ("ratio", ratio.into()),
            ("noise", noise.into()),
            ("verdict", verdict.into()),
        ];
        results.print(text, &fields);
    }
    for caveat in caveats(a, b) {
        let caveat = format!("warning: {}", caveat.replace(char::is_control, " "));
        if format == Format::Text { print_line(caveat) } else { note(caveat) }
    }
}

fn pairs(a: &Outcome, b: &Outcome) -> Vec<(String, Figure, Figure)> {
    let mut pairs = vec![
        ("one-thread score".into(), a.one_thread_score, b.one_thread_score),
        ("all-thread score".into(), a.all_thread_score, b.all_thread_score),
    ];
    for a in &a.workloads {
        let Some(b) = b.workloads.iter().find(|b| b.name == a.name) else { continue };
        let name = a.name.replace(char::is_control, " ");
        for (threads, at_a, at_b) in
            [("one thread", 0, 0), ("all threads", a.runs.len() - 1, b.runs.len() - 1)]
        {
            pairs.push((
                format!("{name}, {threads}"),
                a.runs[at_a].solutions_per_second,
                b.runs[at_b].solutions_per_second,
            ));
        }
    }
    pairs
}

fn caveats(a: &Outcome, b: &Outcome) -> Vec<String> {
    let both = |value: fn(&Outcome) -> String| (value(a), value(b));
    let differences = [
        (
            "workload versions",
            both(|it| it.workload_version.to_string()),
            "these ratios do not compare the CPUs; run one release on both",
        ),
        ("signatures", both(|it| it.signature.clone()), "the two did not do the same work"),
        (
            "program versions",
            both(|it| it.machine.program_version.clone()),
            "a ratio may come from the program; run one release on both",
        ),
        ("compilers", both(|it| it.machine.compiler.clone()), "a few per cent may come from that"),
    ];
    let differences = differences.into_iter().filter(|(_, (a, b), _)| a != b);
    let differences = differences
        .map(|(what, (a, b), effect)| format!("the {what} differ ({a} and {b}), so {effect}"));
    let warned = [("A", a), ("B", b)].into_iter().flat_map(|(name, it)| {
        it.warnings.iter().map(move |warning| format!("when {name} was run, {warning}"))
    });
    differences.chain(warned).collect()
}
