//! Adds up checkpoint files, and finds what they lack.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::contents::Kind;
use super::{Coverage, Deal, Files, Shard};
use crate::engine::{Chain, Interval, Plan};
use crate::{Method, Problem, Result};

/// What some checkpoint files hold together.
#[derive(Clone, Debug, PartialEq)]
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
    /// What was counted.
    pub problem: Problem,
    /// The share of the expected cost that is done, from 0 to 1.
    pub fraction: f64,
    /// As in [`Count::classes`](crate::Count::classes).
    pub classes: Option<[u128; 4]>,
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
///
/// ```
/// # let folder = tempfile::tempdir().unwrap();
/// let files = ["1.ckpt", "2.ckpt"].map(|name| folder.path().join(name));
/// queens::Counter::new().count_shard(12, "1/2".parse()?, &files[0])?;
/// assert_eq!(queens::merge(&files[..1], None)?.total, None);
/// queens::Counter::new().count_shard(12, "2/2".parse()?, &files[1])?;
/// assert_eq!(queens::merge(&files, None)?.total, Some(14_200));
/// # Ok::<(), queens::Error>(())
/// ```
pub fn merge(paths: &[impl AsRef<Path>], size: Option<usize>) -> Result<Merged> {
    let paths: Vec<&Path> = paths.iter().map(AsRef::as_ref).collect();
    let files = Files::read(&paths, size)?;
    let (plan, coverage) = (files.job.layout()?, Coverage::new(&files.records, &paths)?);
    let (mut sums, mut gaps) = (Vec::new(), Vec::new());
    for section in &plan.sections {
        let (sum, lacking) = coverage.within(section.positions.clone())?;
        sums.push(sum);
        gaps.extend(lacking);
    }
    let total = gaps.is_empty().then(|| files.job.conclude(&sums)).transpose()?;
    Ok(Merged {
        n: files.job.problem.size(),
        method: files.job.way.method(),
        total: total.map(|total| total.value),
        missing: if gaps.is_empty() { Vec::new() } else { missing(&files, &paths, &plan, &gaps)? },
        records: files.records.len(),
        damaged_lines: files.damaged_lines,
        fraction: plan.finished_share(&[plan.whole()], &gaps),
        classes: total.and_then(|total| total.classes),
        problem: files.job.problem,
    })
}

/// Names the gaps in the terms in which the files were made.
fn missing(
    files: &Files,
    paths: &[&Path],
    plan: &Chain,
    gaps: &[Interval],
) -> Result<Vec<Missing>> {
    let mut file_of = BTreeMap::new();
    for (kind, &path) in files.kinds.iter().zip(paths) {
        if let Kind::Own(header) = kind {
            file_of.entry(header.shard).or_insert(path);
        }
    }
    let shards = file_of.keys().map(|shard| shard.of()).max().unwrap_or(1);
    let is_one_checkpoint = matches!(files.kinds[..], [Kind::Own(_)]);
    if shards == 1 && !is_one_checkpoint && files.job.has_chunks() {
        let width = plan.part_width();
        let touched = gaps.iter().flat_map(|gap| gap.start / width..gap.end.div_ceil(width));
        let chunks: BTreeSet<usize> = touched.map(|chunk| chunk as usize).collect();
        return Ok(vec![Missing::Chunks(chunks.into_iter().collect())]);
    }
    let has_gap = |stripe: &Interval| {
        let next = gaps.get(gaps.partition_point(|gap| gap.end <= stripe.start));
        next.is_some_and(|gap| gap.start < stripe.end)
    };
    let deal = Deal::new(plan, shards);
    let unfinished: BTreeSet<usize> =
        deal.stripes().filter(|(stripe, _)| has_gap(stripe)).map(|(_, owner)| owner).collect();
    let named = unfinished.into_iter().map(|index| {
        let shard = Shard::new(index, shards)?;
        Ok(Missing::Shard(shard, file_of.get(&shard).map(|&path| path.to_owned())))
    });
    named.collect()
}
