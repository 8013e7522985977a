//! `queens merge`.

use std::path::PathBuf;

use crate::{Merged, Missing, Result, known};

use super::human::{grouped, plural, verdict};
use super::long_run::{command, damage};
use super::output::{Results, exact, note};
use super::session::Report;
use super::{Answer, values};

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
    let Merged { n, method, .. } = merged;
    let source = format!(
        "{} in {}{}",
        plural(merged.records, "record"),
        plural(args.files.len(), "file"),
        damage(merged.damaged_lines)
    );
    let Some(total) = merged.total else {
        note(format_args!(
            "N = {n} is incomplete in {source}. To supply what is missing, run these and merge again:"
        ));
        merged
            .missing
            .iter()
            .filter_map(|missing| remedy(&merged, missing))
            .for_each(|call| note(format_args!("  {call}")));
        return Ok(Answer::Incomplete);
    };
    let published = known::solutions(n);
    let matches = published.map(|published| published.value == total);
    let fields = vec![
        ("n", n.into()),
        ("count", exact(total)),
        ("method", method.to_string().into()),
        ("records", merged.records.into()),
        ("published", published.map(|published| exact(published.value)).into()),
        ("matches", matches.into()),
    ];
    Results::new(args.report.format).print(total, &fields);
    let summary = format!("Q({n}) = {} {}; {source}", grouped(total), verdict(total, published));
    if matches == Some(false) {
        note(format_args!("error: {summary}"));
        return Ok(Answer::No);
    }
    args.report.quiet.say(summary);
    Ok(Answer::Done)
}

fn remedy(&Merged { n, method, .. }: &Merged, missing: &Missing) -> Option<String> {
    Some(match missing {
        Missing::Shard(shard, file) => {
            let new = PathBuf::from(format!("q{n}-{}-of-{}.ckpt", shard.index(), shard.of()));
            command(
                n,
                method,
                Some(*shard).filter(|shard| shard.of() > 1),
                None,
                file.as_ref().unwrap_or(&new),
            )
        }
        Missing::Chunks(chunks) => {
            command(n, method, None, Some(chunks), format!("q{n}-rest.ckpt").as_ref())
        }
    })
}
