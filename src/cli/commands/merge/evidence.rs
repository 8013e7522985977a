//! What there is to cite for a total: who counted it, and the checks that it has passed.

use std::collections::BTreeMap;

use queens::{Error, Merged, Problem, Result, RunNote, Square, Turn};
use serde::Serialize;

use crate::cli::counted::Answer;
use crate::cli::output::human::{figure, grouped, plural, printable, time};
use crate::cli::session::{Session, rough_seconds};

/// The half-turn check is skipped where its count would take longer than this.
const LONGEST_CHECK_SECONDS: f64 = 60.0;

/// Up to this size that count takes about a second, which is not worth an estimate.
const LARGEST_QUICK_CHECK: usize = 24;

const UNKNOWN: &str = "unknown";

#[derive(Serialize)]
pub struct Evidence {
    /// The CPU time of the runs that left a note. It is `None` if none did.
    core_hours: Option<f64>,
    runs: Vec<RunFields>,
    checks: Vec<Check>,
}

#[derive(Serialize)]
struct RunFields {
    version: String,
    cpu: String,
    kernel: String,
    threads: Option<usize>,
    date: String,
    cpu_seconds: Option<f64>,
}

#[derive(Serialize)]
struct Check {
    name: &'static str,
    result: &'static str,
    detail: String,
}

impl Check {
    /// `has_passed` is `None` for a check that was skipped.
    fn new(name: &'static str, has_passed: Option<bool>, detail: impl Into<String>) -> Check {
        let result = has_passed.map_or("skipped", |it| if it { "passed" } else { "failed" });
        Check { name, result, detail: detail.into() }
    }
}

impl Evidence {
    pub fn of(merged: &Merged, answer: &Answer, session: &Session) -> Result<Evidence> {
        let text = |run: &Option<RunNote>, field: fn(&RunNote) -> &String| {
            run.as_ref().map_or(UNKNOWN.into(), |note| printable(field(note)))
        };
        let fields = |run: &Option<RunNote>| RunFields {
            version: text(run, |note| &note.version),
            cpu: text(run, |note| &note.cpu),
            kernel: text(run, |note| &note.kernel),
            threads: run.as_ref().map(|note| note.threads),
            date: text(run, |note| &note.date),
            cpu_seconds: run.as_ref().map(|note| note.cpu_seconds),
        };
        let runs: Vec<RunFields> = merged.runs.iter().map(fields).collect();
        let checks = merged
            .total
            .map(|total| checks(answer, total, merged.has_checksums, session))
            .transpose()?;
        Ok(Evidence {
            core_hours: core_hours(runs.iter()),
            runs,
            checks: checks.unwrap_or_default(),
        })
    }

    pub fn has_failed(&self) -> bool {
        self.checks.iter().any(|check| check.result == "failed")
    }

    pub fn describe(&self) -> String {
        let is_partly_known = self.runs.iter().any(|run| run.cpu_seconds.is_none());
        let mut lines = vec![match self.core_hours {
            Some(hours) if is_partly_known => {
                format!("core-hours: {} and an unknown number more", figure(hours))
            }
            Some(hours) => format!("core-hours: {}", figure(hours)),
            None => format!("core-hours: {UNKNOWN}"),
        }];
        let mut alike = BTreeMap::<_, Vec<&RunFields>>::new();
        for run in &self.runs {
            alike.entry((&run.version, &run.cpu, &run.kernel, run.threads)).or_default().push(run);
        }
        for ((version, cpu, kernel, threads), runs) in alike {
            let day = |run: &RunFields| run.date.split('T').next().unwrap_or_default().to_owned();
            let first = day(runs[0]);
            let last = day(runs[runs.len() - 1]);
            let days = if first == last {
                format!("on {first}")
            } else {
                format!("from {first} to {last}")
            };
            lines.push(match threads.zip(core_hours(runs.iter().copied())) {
                Some((threads, hours)) => format!(
                    "{} {days}, {} core-hours: queens {version}, {cpu}, {kernel} kernel, {}",
                    plural(runs.len(), "run"),
                    figure(hours),
                    plural(threads, "thread")
                ),
                None => format!(
                    "work in {} whose version, CPU, date and time are {UNKNOWN}",
                    plural(runs.len(), "file")
                ),
            });
        }
        lines.extend(
            self.checks.iter().map(|it| format!("{} check {}: {}", it.name, it.result, it.detail)),
        );
        lines.join("\n")
    }
}

fn core_hours<'a>(runs: impl Iterator<Item = &'a RunFields>) -> Option<f64> {
    runs.filter_map(|run| run.cpu_seconds).reduce(|a, b| a + b).map(|seconds| seconds / 3600.0)
}

/// The library gives a total only after the first two checks, so those have never failed here.
fn checks(
    answer: &Answer,
    total: u128,
    has_checksums: bool,
    session: &Session,
) -> Result<Vec<Check>> {
    let published = answer.problem.published();
    let source = published.map_or("no value is published".into(), |it| {
        format!("{} has {}", it.source, grouped(it.value))
    });
    let mut checks = vec![
        match has_checksums {
            true => Check::new(
                "checksum",
                Some(true),
                "every record that was used has the checksum of this problem",
            ),
            false => Check::new("checksum", None, "some of the files have no checksums"),
        },
        Check::new(
            "coverage",
            Some(true),
            "the records cover every position, and agree where they overlap",
        ),
        Check::new("published", answer.matches(), source),
    ];
    match &answer.problem {
        Problem::Classes(_) => checks.push(Check::new(
            "half-turn",
            Some(true),
            "the solutions fall into whole classes of 8, 4 and 2",
        )),
        Problem::Solutions(board) if !board.is_torus() && board.queens().is_empty() => {
            let n = board.size();
            let avoids_diagonals = board.blocked() == Square::main_diagonals(n);
            // A solution that a half turn keeps has no queen on a main diagonal, but for the one
            // that it must have in the centre of an odd board.
            if board.is_empty() || avoids_diagonals && n % 2 == 0 {
                checks.push(half_turn_check(n, total, session)?);
            } else if avoids_diagonals {
                let detail =
                    "the total must be a multiple of 8, since a half turn keeps none of these";
                checks.push(Check::new("half-turn", Some(total.is_multiple_of(8)), detail));
            }
        }
        _ => {}
    }
    Ok(checks)
}

/// The solutions that no turn keeps come in classes of eight. So the total and the number of those
/// that a half turn keeps are equal modulo 8. pnqueens makes the same check.
fn half_turn_check(n: usize, total: u128, session: &Session) -> Result<Check> {
    let problem = Problem::Symmetric(n, Turn::Half);
    let mut counter = session.plain_counter();
    let mut count = || {
        if n > LARGEST_QUICK_CHECK {
            let seconds = rough_seconds(&mut counter, &problem)?;
            if seconds > LONGEST_CHECK_SECONDS {
                return Err(Error::Limit(format!(
                    "counting the half-turn solutions would take about {}",
                    time(seconds)
                )));
            }
        }
        counter.count_problem(&problem)
    };
    Ok(match count() {
        Ok(half) => {
            let value = grouped(half.value);
            let left = total % 8;
            let its_left = half.value % 8;
            let detail = format!(
                "divided by 8, the total leaves {left}, and the {value} half-turn solutions leave {its_left}"
            );
            Check::new("half-turn", Some(left == its_left), detail)
        }
        Err(Error::Limit(cause)) => Check::new("half-turn", None, cause),
        Err(error) => return Err(error),
    })
}
