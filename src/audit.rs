//! Counts some records of a checkpoint again. A checksum finds a record that was damaged, but only
//! a recount finds one that a faulty machine got wrong.

use std::ops::Range;
use std::path::Path;
use std::time::{Duration, Instant};

use crate::checkpoint::{Files, Record, SumTable};
use crate::counter::Counter;
use crate::engine::{Engine, Interval};
use crate::error::{Error, Result, add_all};
use crate::methods::Method;
use crate::plan::Plan;
use crate::problem::Problem;
use crate::random::Random;
use crate::simd::Kernel;

/// The records of some checkpoints, ours or ColorSplit's, that [`Counter::audit`] is to recount.
///
/// ```
/// # let file = "tests/samples/v1-colour-n9.ckpt";
/// let audit = queens::Audit::open_all(&[file], None)?;
/// assert_eq!((audit.problem.size(), audit.records()), (9, 199));
/// assert_eq!(audit.clone().in_chunks(&[28])?.records(), 1);
/// assert_eq!(audit.sample(3, 2026)?.records(), 3);
/// # Ok::<(), queens::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub struct Audit {
    /// What the records are of.
    pub problem: Problem,
    /// The method that counted them, and that recounts them.
    pub method: Method,
    /// The number of lines that are torn or damaged. They are no records, and are not audited.
    pub damaged_lines: usize,
    records: Vec<Record>,
}

/// A record beside its recount.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct AuditedRecord {
    /// Which of the files it is in, from 0.
    pub file: usize,
    /// Its line in the file, from 1.
    pub line: usize,
    /// The positions that it covers.
    pub positions: Range<u64>,
    /// The chunk that it begins in, for the plain count by the colour method.
    pub chunk: Option<usize>,
    /// The sum in the file.
    pub recorded: u128,
    /// The sum as counted now.
    pub recounted: u128,
}

/// What an audit found.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Audited {
    /// The number of records that were recounted.
    pub records: usize,
    /// How many of them differ.
    pub wrong: usize,
    /// Their share of the expected work of the whole count, from 0 to 1.
    pub fraction: f64,
}

impl Audit {
    /// Reads all the intact records of some files of one count. `size` is N, for when neither a
    /// file nor its name gives it.
    pub fn open_all(paths: &[impl AsRef<Path>], size: Option<usize>) -> Result<Audit> {
        Audit::open(paths.iter().map(AsRef::as_ref).collect(), size, None)
    }

    /// The same for tables of partial sums, each line of which is a record.
    pub fn open_tables(
        paths: &[impl AsRef<Path>],
        table: SumTable,
        size: Option<usize>,
    ) -> Result<Audit> {
        Audit::open(paths.iter().map(AsRef::as_ref).collect(), size, Some(table))
    }

    fn open(paths: Vec<&Path>, size: Option<usize>, table: Option<SumTable>) -> Result<Audit> {
        let Files { plan, records, damaged_lines, set_aside, .. } =
            Files::read(&paths, size, table)?;
        if let Some(&(file, method)) = set_aside.first() {
            return Err(Error::Invalid(format!(
                "{} is by the {method} method, and others by the {} method; audit them apart",
                paths[file].display(),
                plan.method
            )));
        }
        if records.is_empty() {
            let holds = match paths[..] {
                [path] => format!("{} holds", path.display()),
                _ => "the files hold".into(),
            };
            return Err(Error::Invalid(format!(
                "{holds} no intact record to audit, and {damaged_lines} damaged line(s)"
            )));
        }
        Ok(Audit { problem: plan.problem, method: plan.method, damaged_lines, records })
    }

    /// Keeps the records that lie in these chunks. Each chunk must have one.
    pub fn in_chunks(mut self, chunks: &[usize]) -> Result<Audit> {
        let wanted = self.plan(Kernel::Auto)?.chunks(chunks)?;
        let mut is_found = vec![false; wanted.len()];
        self.records.retain(|Record { interval, .. }| {
            let first = wanted.partition_point(|chunk| chunk.end <= interval.start);
            let end = wanted.partition_point(|chunk| chunk.start < interval.end);
            is_found[first..end].fill(true);
            first < end
        });
        match wanted.iter().zip(is_found).find(|(_, is_found)| !is_found) {
            Some((chunk, _)) => Err(Error::Invalid(format!(
                "there is no record of chunk {}",
                chunk.start / (chunk.end - chunk.start)
            ))),
            None => Ok(self),
        }
    }

    /// Puts the records in an order that the seed decides, and keeps at most `count` of them.
    /// Records of positions that hold no work come last.
    pub fn sample(mut self, count: usize, seed: u64) -> Result<Audit> {
        let plan = self.plan(Kernel::Auto)?;
        self.records
            .sort_unstable_by_key(|it| (it.interval.start, it.interval.end, it.file, it.line));
        Random::new(seed).shuffle(&mut self.records);
        let (idle, with_work): (Vec<_>, Vec<_>) = self.records.into_iter().partition(|record| {
            record.sum == 0 && plan.effort(std::slice::from_ref(&record.interval), 64) == 0.0
        });
        self.records = with_work.into_iter().chain(idle).take(count).collect();
        Ok(self)
    }

    /// The number of records to recount.
    pub fn records(&self) -> usize {
        self.records.len()
    }

    /// Their share of the expected work of the whole count, from 0 to 1.
    pub fn fraction(&self) -> Result<f64> {
        Ok(share_of_work(&self.plan(Kernel::Auto)?, &self.records))
    }

    fn plan(&self, kernel: Kernel) -> Result<Plan> {
        Plan::by(&self.problem, self.method, kernel)
    }
}

impl Counter<'_> {
    /// Recounts the records, and calls `each` as each one ends. With a `time`, it recounts only as
    /// many of the first records as fit about that time, and at least one.
    ///
    /// ```
    /// # let file = "tests/samples/v1-colour-n9.ckpt";
    /// let audit = queens::Audit::open_all(&[file], None)?.sample(3, 2026)?;
    /// let audited = queens::Counter::new().audit(&audit, None, |record| {
    ///     assert_eq!(record.recorded, record.recounted);
    /// })?;
    /// assert!((audited.records, audited.wrong) == (3, 0) && audited.fraction < 0.5);
    /// # Ok::<(), queens::Error>(())
    /// ```
    pub fn audit(
        &mut self,
        audit: &Audit,
        time: Option<Duration>,
        mut each: impl FnMut(AuditedRecord),
    ) -> Result<Audited> {
        let plan = audit.plan(self.kernel)?;
        let start = Instant::now();
        let mut engine = self.engine()?;
        let mut done = 0;
        let mut wrong = 0;
        let mut judge = |record: AuditedRecord| {
            wrong += usize::from(record.recorded != record.recounted);
            each(record);
        };
        // Records are counted faster together, but their time is not known beforehand. So they go
        // in rounds that grow for as long as the pace so far allows.
        let mut next = if time.is_some() { 1 } else { audit.records.len() };
        while next > 0 && done < audit.records.len() {
            let round = &audit.records[done..audit.records.len().min(done + next)];
            recount(&mut engine, &plan, round, &mut judge)?;
            done += round.len();
            let left = time.unwrap_or_default().saturating_sub(start.elapsed());
            next = (done as f64 * left.div_duration_f64(start.elapsed()).min(3.0)) as usize;
        }
        Ok(Audited { records: done, wrong, fraction: share_of_work(&plan, &audit.records[..done]) })
    }
}

fn recount(
    engine: &mut Engine,
    plan: &Plan,
    records: &[Record],
    each: &mut dyn FnMut(AuditedRecord),
) -> Result<()> {
    let segments = segments(records);
    let mut by_end: Vec<&Record> = records.iter().collect();
    by_end.sort_by_cached_key(|record| record.interval.end);
    let mut waiting = by_end.into_iter().peekable();
    let mut tell_finished_records = |sums: &[u128]| {
        let reached = segments[..sums.len()].last().map_or(0, |segment| segment.end);
        while let Some(record) = waiting.next_if(|record| record.interval.end <= reached) {
            let &Record { ref interval, sum: recorded, line, file } = record;
            let [first, end] = [interval.start, interval.end]
                .map(|position| segments.partition_point(|segment| segment.start < position));
            let recounted = add_all(&sums[first..end])?;
            let positions = interval.clone();
            let chunk = plan.chunk_width().map(|width| (interval.start / width) as usize);
            each(AuditedRecord { file, line, positions, chunk, recorded, recounted });
        }
        Ok(())
    };
    engine.run(&segments, &plan.waves(&segments), &(), &mut tell_finished_records).map(drop)
}

/// The positions that the records cover, ascending. Records may overlap, so the positions are cut
/// wherever one begins or ends, and each segment is counted once.
fn segments(records: &[Record]) -> Vec<Interval> {
    let both_ends = |it: &Record| [(it.interval.start, 1), (it.interval.end, -1)];
    let mut ends: Vec<(u64, i64)> = records.iter().flat_map(both_ends).collect();
    ends.sort_unstable();
    let mut segments = Vec::new();
    let mut covering = 0;
    for (&(from, change), &(to, _)) in ends.iter().zip(&ends[1..]) {
        covering += change;
        if covering > 0 && from < to {
            segments.push(from..to);
        }
    }
    segments
}

fn share_of_work(plan: &Plan, records: &[Record]) -> f64 {
    let covered = if records.is_empty() { Vec::new() } else { segments(records) };
    let starts = [0].into_iter().chain(covered.iter().map(|segment| segment.end));
    let ends = covered.iter().map(|segment| segment.start).chain([plan.whole().end]);
    let gaps = starts.zip(ends).map(|(start, end)| start..end).filter(|gap| !gap.is_empty());
    plan.finished_share(&[plan.whole()], &gaps.collect::<Vec<_>>())
}
