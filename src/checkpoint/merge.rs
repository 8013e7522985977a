//! Adds up checkpoint files, and finds what they lack.

use std::path::{Path, PathBuf};

use super::coverage::Coverage;
use super::{Deal, Files, RunNote, Shard, SumTable};
use crate::engine::{Interval, cut};
use crate::error::Result;
use crate::methods::Method;
use crate::plan::Plan;
use crate::problem::Problem;

/// What some checkpoint files hold together.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Merged {
    /// What was counted.
    pub problem: Problem,
    /// The method that the files were counted by.
    pub method: Method,
    /// The count, if the files cover all of it.
    pub total: Option<u128>,
    /// As in [`Count::classes`](crate::Count::classes).
    pub classes: Option<[u128; 4]>,
    /// The work that would complete the files.
    pub missing: Vec<Missing>,
    /// The share of the expected work that is done, from 0 to 1.
    pub fraction: f64,
    /// If the files are of one shard among several: that shard, and the share of it that is done.
    pub lone_shard: Option<(Shard, f64)>,
    /// The number of intact records, repeats included.
    pub records: usize,
    /// The number of lines that were torn or damaged, and left out.
    pub damaged_lines: usize,
    /// Whether every record had a checksum. Those of tables and of ColorSplit have none.
    pub has_checksums: bool,
    /// The files that were left out because they were counted by another method, with that method.
    pub set_aside: Vec<(PathBuf, Method)>,
    /// The runs that wrote the files, the earliest first. `None` stands for the work in one file
    /// of ColorSplit, or of a release that left no notes.
    pub runs: Vec<Option<RunNote>>,
    /// For the plain count by the colour method, the sum of each chunk that is complete.
    pub chunk_sums: Vec<Option<u128>>,
    /// For the plain count by the rings method, the sum of each part that is complete. A part is
    /// one ring of odd rows.
    pub part_sums: Vec<Option<u128>>,
}

/// Work that the files of a merge lack.
#[derive(Clone, Debug, PartialEq, Eq)]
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
/// let problem = queens::Problem::Solutions(queens::Board::new(12)?);
/// let files = ["1.ckpt", "2.ckpt"].map(|name| folder.path().join(name));
/// queens::Counter::new().count_recorded(&problem, Some("1/2".parse()?), &files[0])?;
/// assert_eq!(queens::merge(&files[..1], None)?.total, None);
/// queens::Counter::new().count_recorded(&problem, Some("2/2".parse()?), &files[1])?;
/// assert_eq!(queens::merge(&files, None)?.total, Some(14_200));
/// # Ok::<(), queens::Error>(())
/// ```
pub fn merge(paths: &[impl AsRef<Path>], size: Option<usize>) -> Result<Merged> {
    merge_files(paths.iter().map(AsRef::as_ref).collect(), size, None)
}

/// The same for tables of partial sums, with any checkpoints among them.
///
/// ```
/// let merged = queens::merge_tables(&["results/campaign/q23-chunks.txt"], queens::SumTable::Chunks, None)?;
/// assert_eq!(merged.total, Some(24_233_937_684_440));
/// # Ok::<(), queens::Error>(())
/// ```
pub fn merge_tables(
    paths: &[impl AsRef<Path>],
    table: SumTable,
    size: Option<usize>,
) -> Result<Merged> {
    merge_files(paths.iter().map(AsRef::as_ref).collect(), size, Some(table))
}

fn merge_files(paths: Vec<&Path>, size: Option<usize>, table: Option<SumTable>) -> Result<Merged> {
    let files = Files::read(&paths, size, table)?;
    let plan = &files.plan;
    let coverage = Coverage::new(&files.records, &paths)?;
    let mut sums = Vec::new();
    let mut gaps = Vec::new();
    for of_term in plan.positions_of_terms() {
        let (sum, its_gaps) = coverage.within(of_term)?;
        sums.push(sum);
        gaps.extend(its_gaps);
    }
    let total = gaps.is_empty().then(|| plan.total(&sums)).transpose()?;
    let sums_of_parts = |method: Method| match plan.problem.is_plain() && plan.method == method {
        true => part_sums(plan, &coverage),
        false => Ok(Vec::new()),
    };
    Ok(Merged {
        problem: plan.problem.clone(),
        method: plan.method,
        total: total.map(|total| total.value),
        classes: total.and_then(|total| total.classes),
        missing: if gaps.is_empty() { Vec::new() } else { missing(&files, &paths, &gaps)? },
        fraction: plan.finished_share(&[plan.whole()], &gaps),
        lone_shard: lone_shard(&files, &coverage)?,
        records: files.records.len(),
        damaged_lines: files.damaged_lines,
        has_checksums: !files.has_unchecked_lines,
        set_aside: files.set_aside.iter().map(|&(file, by)| (paths[file].into(), by)).collect(),
        chunk_sums: sums_of_parts(Method::Colour)?,
        part_sums: sums_of_parts(Method::Rings)?,
        runs: latest_notes(files.runs),
    })
}

fn lone_shard(files: &Files, coverage: &Coverage) -> Result<Option<(Shard, f64)>> {
    let Some(&(shard, _)) = files.shards.first() else { return Ok(None) };
    if shard == Shard::WHOLE || files.shards.iter().any(|&(other, _)| other != shard) {
        return Ok(None);
    }
    let intervals = Deal::new(&files.plan, shard.of()).intervals(shard.index());
    let mut gaps = Vec::new();
    for interval in &intervals {
        gaps.extend(coverage.within(interval.clone())?.1);
    }
    Ok(Some((shard, files.plan.finished_share(&intervals, &gaps))))
}

/// The sum of each part of a plan's one term, or `None` for a part that has a gap.
fn part_sums(plan: &Plan, coverage: &Coverage) -> Result<Vec<Option<u128>>> {
    let mut sums = Vec::new();
    for part in cut(plan.whole(), plan.terms[0].layout().part_width) {
        let (sum, gaps) = coverage.within(part)?;
        sums.push(gaps.is_empty().then_some(sum));
    }
    Ok(sums)
}

/// Keeps the last copy of each run's note, which has the most CPU time.
fn latest_notes(mut runs: Vec<Option<RunNote>>) -> Vec<Option<RunNote>> {
    let order = |it: &RunNote| (it.date.clone(), it.id, u64::MAX - it.cpu_seconds.to_bits());
    runs.sort_unstable_by_key(|run| run.as_ref().map(order));
    runs.dedup_by(|a, b| a.as_ref().zip(b.as_ref()).is_some_and(|(a, b)| a.id == b.id));
    runs
}

/// Names the gaps in the terms in which the files were made: as shards, or as chunks.
fn missing(files: &Files, paths: &[&Path], gaps: &[Interval]) -> Result<Vec<Missing>> {
    let shards = files.shards.iter().map(|(shard, _)| shard.of()).max().unwrap_or(1);
    let is_one_checkpoint = paths.len() == 1 && files.shards.len() == 1;
    if let Some(width) = files.plan.chunk_width()
        && shards == 1
        && !is_one_checkpoint
    {
        let touched = gaps.iter().flat_map(|gap| gap.start / width..gap.end.div_ceil(width));
        let mut chunks: Vec<usize> = touched.map(|chunk| chunk as usize).collect();
        chunks.dedup();
        return Ok(vec![Missing::Chunks(chunks)]);
    }
    let has_gap = |stripe: &Interval| {
        let next = gaps.get(gaps.partition_point(|gap| gap.end <= stripe.start));
        next.is_some_and(|gap| gap.start < stripe.end)
    };
    let deal = Deal::new(&files.plan, shards);
    let mut is_unfinished = vec![false; shards + 1];
    let mut file_of = vec![None; shards + 1];
    for (stripe, owner) in deal.stripes() {
        is_unfinished[owner] |= has_gap(&stripe);
    }
    for &(shard, file) in files.shards.iter().filter(|(shard, _)| shard.of() == shards) {
        file_of[shard.index()].get_or_insert(paths[file]);
    }
    let named = (1..=shards).filter(|&index| is_unfinished[index]).map(|index| {
        Ok(Missing::Shard(Shard::new(index, shards)?, file_of[index].map(Into::into)))
    });
    named.collect()
}
