//! The work that some checkpoints lack, and the commands that supply it.

use std::path::PathBuf;

use queens::{Counter, Merged, Missing};
use serde::Serialize;

use crate::cli::counted::command;
use crate::cli::output::human::{figure, plural, ranges, time};
use crate::cli::session::BRIEF_SAMPLE;

/// With so many commands and the other lines, the status fits 15 lines.
const MOST_COMMANDS: usize = 10;
const LONGEST_LIST: usize = 500;

/// From this share of the work on, the time that it took says more about the rest than a brief sample.
const ENOUGH_FOR_A_PACE: f64 = 0.01;

#[derive(Default, Serialize)]
pub struct WorkLeft {
    core_hours_left: Option<f64>,
    /// All the shards that are not finished, as `sbatch --array` takes them.
    array: String,
    /// The shards that have no file.
    missing_shards: Vec<usize>,
    unfinished_shards: Vec<usize>,
    missing_chunks: Vec<usize>,
    commands: Vec<String>,
    #[serde(skip)]
    shards: usize,
}

impl WorkLeft {
    pub fn of(merged: &Merged) -> WorkLeft {
        let mut left = WorkLeft { core_hours_left: core_hours_left(merged), ..WorkLeft::default() };
        for missing in &merged.missing {
            let (options, file) = match missing {
                Missing::Shard(shard, file) => {
                    let list = if file.is_some() {
                        &mut left.unfinished_shards
                    } else {
                        &mut left.missing_shards
                    };
                    list.push(shard.index());
                    left.shards = shard.of();
                    let new = || new_file(merged, &format!("{}-of-{}", shard.index(), shard.of()));
                    let option =
                        if shard.of() > 1 { format!(" --shard {shard}") } else { String::new() };
                    (option, file.clone().unwrap_or_else(new))
                }
                Missing::Chunks(chunks) => {
                    left.missing_chunks.clone_from(chunks);
                    (format!(" --chunks {}", ranges(chunks)), new_file(merged, "rest"))
                }
            };
            left.commands.push(command(&merged.problem, merged.method, &options, &file));
        }
        let mut all = [&left.missing_shards[..], &left.unfinished_shards].concat();
        all.sort_unstable();
        WorkLeft { array: ranges(&all), ..left }
    }

    pub fn describe(&self, merged: &Merged, source: &str) -> String {
        let done = (1000.0 * merged.fraction).floor() / 10.0;
        let basis = match core_hours_at_pace(merged) {
            Some(_) => "at the pace so far",
            None => "on this CPU",
        };
        let cost = match self.core_hours_left {
            Some(hours @ ..0.1) => {
                format!(", roughly {} of one core {basis}", time(3600.0 * hours))
            }
            Some(hours) => format!(", roughly {} core-hours {basis}", figure(hours)),
            None => String::new(),
        };
        let of_shard = merged.lone_shard.map_or(String::new(), |(shard, fraction)| {
            format!(" ({:.0}% of shard {shard})", (100.0 * fraction).floor())
        });
        let mut lines = vec![
            format!("{} is incomplete: {done:.1}% is done{of_shard}, in {source}", merged.problem),
            format!("work left: {:.1}%{cost}", 100.0 - done),
        ];
        if self.shards > 1 {
            let missing = self.missing_shards.len();
            let unfinished = self.unfinished_shards.len();
            let shards = self.shards;
            let array = shortened(&self.array);
            lines.push(format!(
                "of {shards} shards, {missing} missing and {unfinished} unfinished: --array={array}"
            ));
        }
        if !self.missing_chunks.is_empty() {
            let chunks = &self.missing_chunks;
            lines.push(format!(
                "{} missing: {}",
                plural(chunks.len(), "chunk"),
                shortened(&ranges(chunks))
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

/// A name for a new checkpoint. It names the method if a file of another method may have the usual name.
fn new_file(merged: &Merged, part: &str) -> PathBuf {
    let n = merged.problem.size();
    let kind = if merged.problem.is_plain() {
        String::new()
    } else {
        format!("-{}", merged.problem.kind())
    };
    let method =
        if merged.set_aside.is_empty() { String::new() } else { format!("-{}", merged.method) };
    format!("q{n}{kind}{method}-{part}.ckpt").into()
}

/// Returns `None` if this machine cannot even run a sample.
fn core_hours_left(merged: &Merged) -> Option<f64> {
    if merged.total.is_some() {
        return Some(0.0);
    }
    if let Some(hours) = core_hours_at_pace(merged) {
        return Some(hours);
    }
    let mut counter = Counter::new().threads(1).method(merged.method);
    let whole = counter.estimate(&merged.problem, Some(1), BRIEF_SAMPLE).ok()?;
    Some(whole.core_seconds * (1.0 - merged.fraction) / 3600.0)
}

/// Returns `None` if too little is done, or if the time of some of it is not known.
fn core_hours_at_pace(merged: &Merged) -> Option<f64> {
    let of_runs = merged.runs.iter().map(|run| Some(run.as_ref()?.cpu_seconds));
    let hours = of_runs.sum::<Option<f64>>()? / 3600.0;
    let done = merged.fraction;
    (done >= ENOUGH_FOR_A_PACE && hours > 0.0).then(|| hours * (1.0 - done) / done)
}

fn shortened(list: &str) -> String {
    match list.get(..LONGEST_LIST).and_then(|front| front.rsplit_once(',')) {
        Some((front, _)) => format!("{front} and more, which --format json lists"),
        None => list.into(),
    }
}
