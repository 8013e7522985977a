//! Adds up checkpoint files, and finds what they lack.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::contents::{Files, Kind, read_files};
use super::shard::Deal;
use super::{Coverage, Shard};
use crate::engine::Interval;
use crate::{Method, Result};

/// What some checkpoint files hold together.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Merged {
    /// The size of the board.
    pub n: usize,
    /// The method that the files were counted by.
    pub method: Method,
    /// The count, if the files cover all of it.
    pub total: Option<u128>,
    /// Otherwise, the work that would complete them.
    pub missing: Vec<Missing>,
    /// The intact records, repeats included.
    pub records: usize,
    /// The lines that were torn or damaged, and left out.
    pub damaged_lines: usize,
}

/// Work that the files of a merge lack.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Missing {
    /// A shard is unfinished in this file, or has no file. Shard 1/1 is the whole count.
    Shard(Shard, Option<PathBuf>),
    /// These chunks of the colour method are absent or unfinished.
    Chunks(Vec<usize>),
}

/// Adds up checkpoints of one problem, ours or ColorSplit's. Work that several hold counts once;
/// records that disagree are an [`Error::Mismatch`](crate::Error::Mismatch).
///
/// `size` is N, for when neither a file nor its name gives it.
pub fn merge(paths: &[impl AsRef<Path>], size: Option<usize>) -> Result<Merged> {
    let paths: Vec<&Path> = paths.iter().map(AsRef::as_ref).collect();
    let files = read_files(&paths, size)?;
    let whole = files.problem.layout()?.whole();
    let (sum, gaps) = Coverage::new(&files.records, &paths)?.within(whole)?;
    Ok(Merged {
        n: files.problem.n,
        method: files.problem.method,
        total: gaps.is_empty().then_some(sum),
        missing: if gaps.is_empty() { Vec::new() } else { missing(&files, &paths, &gaps)? },
        records: files.records.len(),
        damaged_lines: files.damaged_lines,
    })
}

/// Names the gaps in the terms in which the files were made.
fn missing(files: &Files, paths: &[&Path], gaps: &[Interval]) -> Result<Vec<Missing>> {
    let touched = |width: u64| {
        gaps.iter()
            .flat_map(move |gap| gap.start / width..gap.end.div_ceil(width))
            .map(|index| index as usize)
    };
    let shard_of = |kind: &Kind| match kind {
        Kind::Own(header) => Some(header.shard),
        _ => None,
    };
    let shards = files.kinds.iter().filter_map(shard_of).map(Shard::of).max().unwrap_or(1);
    let is_one_checkpoint = matches!(files.kinds[..], [Kind::Own(_)]);
    if shards == 1 && !is_one_checkpoint && files.problem.method == Method::Colour {
        let chunks: BTreeSet<usize> = touched(files.problem.layout()?.part_width()).collect();
        return Ok(vec![Missing::Chunks(chunks.into_iter().collect())]);
    }
    let deal = Deal::new(files.problem, shards)?;
    let unfinished: BTreeSet<usize> =
        touched(deal.width).map(|stripe| deal.owners[stripe]).collect();
    let named = unfinished.into_iter().map(|index| {
        let shard = Shard::new(index, shards)?;
        let file = files.kinds.iter().position(|kind| shard_of(kind) == Some(shard));
        Ok(Missing::Shard(shard, file.map(|file| paths[file].to_owned())))
    });
    named.collect()
}
