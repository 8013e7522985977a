//! `queens merge`: the total, or else how far the count is and what it lacks.

use std::path::PathBuf;
use std::time::Duration;

use super::counted::Outcome;
use super::human::{damage, figure, plural};
use super::long_run::command;
use super::output::{Fields, Results, exact, note};
use super::problems::file_stem;
use super::session::Report;
use super::values::ranges;
use super::{Answer, values};
use crate::{Counter, Merged, Missing, Result};

/// With these and the other lines, the status fits 15.
const MOST_COMMANDS: usize = 10;
const LONGEST_LIST: usize = 500;

#[derive(clap::Args)]
pub struct Args {
    /// Checkpoints of one count, ours or ColorSplit's
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// N, where neither a file nor its name gives it
    #[arg(long, value_name = "N", value_parser = values::count_size)]
    size: Option<usize>,
    #[command(flatten)]
    report: Report,
}

pub fn run(args: &Args) -> Result<Answer> {
    let merged = crate::merge(&args.files, args.size).map_err(super::input::with_size_flag)?;
    let source = format!(
        "{} in {}{}",
        plural(merged.records, "record"),
        plural(args.files.len(), "file"),
        damage(merged.damaged_lines)
    );
    let outcome =
        Outcome { problem: merged.problem.clone(), value: merged.total, classes: merged.classes };
    let left = Left::of(&merged);
    let mut fields = vec![
        ("n", merged.n.into()),
        ("count", merged.total.map(exact).into()),
        ("method", merged.method.to_string().into()),
        ("records", merged.records.into()),
    ];
    fields.extend(outcome.fields());
    fields.extend([
        ("fraction", merged.fraction.into()),
        ("damaged_lines", merged.damaged_lines.into()),
    ]);
    fields.extend(left.fields());
    let total = merged.total.map(|total| total.to_string());
    Results::new(args.report.format).print(total.unwrap_or_default(), &fields);
    if merged.total.is_none() {
        note(left.describe(&merged, &source));
        return Ok(Answer::Incomplete);
    }
    let summary = format!("{}; {source}", outcome.describe());
    if outcome.matches() == Some(false) {
        note(format_args!("error: {summary}"));
        return Ok(Answer::No);
    }
    args.report.quiet.say(summary);
    Ok(Answer::Done)
}

/// The work that is left.
#[derive(Default)]
struct Left {
    shards: usize,
    /// The shards without a file, and those with an unfinished one.
    missing: Vec<usize>,
    unfinished: Vec<usize>,
    chunks: Vec<usize>,
    commands: Vec<String>,
    core_hours: Option<f64>,
}

impl Left {
    fn of(merged: &Merged) -> Left {
        let Merged { problem, method, .. } = merged;
        let (mut left, stem) = (Left::default(), file_stem(problem));
        for missing in &merged.missing {
            left.commands.push(match missing {
                Missing::Shard(shard, file) => {
                    left.shards = shard.of();
                    let list =
                        if file.is_some() { &mut left.unfinished } else { &mut left.missing };
                    list.push(shard.index());
                    let new = format!("{stem}-{}-of-{}.ckpt", shard.index(), shard.of());
                    let shard = Some(*shard).filter(|shard| shard.of() > 1);
                    command(problem, *method, shard, None, file.as_ref().unwrap_or(&new.into()))
                }
                Missing::Chunks(chunks) => {
                    left.chunks.clone_from(chunks);
                    command(
                        problem,
                        *method,
                        None,
                        Some(chunks),
                        format!("{stem}-rest.ckpt").as_ref(),
                    )
                }
            });
        }
        left.core_hours = if merged.total.is_some() { Some(0.0) } else { core_hours_left(merged) };
        left
    }

    /// As `sbatch --array` takes them.
    fn array(&self) -> String {
        let mut all = [&self.missing[..], &self.unfinished].concat();
        all.sort_unstable();
        ranges(&all)
    }

    fn fields(&self) -> Fields {
        vec![
            ("core_hours_left", self.core_hours.into()),
            ("array", self.array().into()),
            ("missing_shards", self.missing.clone().into()),
            ("unfinished_shards", self.unfinished.clone().into()),
            ("missing_chunks", self.chunks.clone().into()),
            ("commands", self.commands.clone().into()),
        ]
    }

    fn describe(&self, merged: &Merged, source: &str) -> String {
        let done = (1000.0 * merged.fraction).floor() / 10.0;
        let mut lines =
            vec![format!("{} is incomplete: {done:.1}% is done, in {source}", merged.problem)];
        let hours = self
            .core_hours
            .map(|hours| format!(", roughly {} core-hours on this CPU", figure(hours)));
        lines.push(format!("work left: {:.1}%{}", 100.0 - done, hours.unwrap_or_default()));
        if self.shards > 1 {
            let (missing, unfinished) = (self.missing.len(), self.unfinished.len());
            lines.push(format!(
                "of {} shards, {missing} missing and {unfinished} unfinished: --array={}",
                self.shards,
                shortened(self.array())
            ));
        }
        if !self.chunks.is_empty() {
            lines.push(format!(
                "{} missing: {}",
                plural(self.chunks.len(), "chunk"),
                shortened(ranges(&self.chunks))
            ));
        }
        let is_short = |call: &&String| call.len() <= 2 * LONGEST_LIST;
        let shown: Vec<&String> =
            self.commands.iter().take(MOST_COMMANDS).filter(is_short).collect();
        lines.push(match shown.len() {
            0 => "`commands` in --format json has what to run; then merge again".into(),
            all if all == self.commands.len() => {
                "To supply what is missing, run these and merge again:".into()
            }
            some => {
                format!("The first {some} of the commands that supply it; --format json has all:")
            }
        });
        lines.extend(shown.iter().map(|call| format!("  {call}")));
        lines.join("\n")
    }
}

/// Nothing if this machine cannot even run a sample.
fn core_hours_left(merged: &Merged) -> Option<f64> {
    let mut counter = Counter::new().threads(1).method(merged.method);
    let whole = counter.estimate_problem(&merged.problem, 1, Duration::from_millis(300)).ok()?;
    Some(whole.core_seconds * (1.0 - merged.fraction) / 3600.0)
}

fn shortened(list: String) -> String {
    match list.get(..LONGEST_LIST).and_then(|front| front.rsplit_once(',')) {
        Some((front, _)) => format!("{front} and more, which --format json lists"),
        None => list,
    }
}
