//! Recomputes a sample of a checkpoint's records.

use std::ops::Range;
use std::path::Path;
use std::time::Duration;

use super::Counter;
use super::long_run::chunk_intervals;
use super::subtotals::Subtotals;
use crate::engine::Engine;
use crate::ledger::{Problem, Record, read_files};
use crate::{Error, Method, Progress, Result};

/// The records of a checkpoint, ours or ColorSplit's, that [`Counter::audit`] is to recompute.
#[derive(Clone, Debug)]
#[must_use]
pub struct Audit {
    problem: Problem,
    records: Vec<Record>,
}

/// A record beside its recount.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct AuditedRecord {
    /// Its line in the file, from 1.
    pub line: usize,
    /// The positions that it covers.
    pub positions: Range<u64>,
    /// The chunk that it begins in, for the colour method.
    pub chunk: Option<usize>,
    /// The sum in the file.
    pub recorded: u128,
    /// The sum as counted now.
    pub recounted: u128,
}

impl Audit {
    /// All the intact records of a file. `size` is N, for when neither it nor its name gives that.
    pub fn open(path: impl AsRef<Path>, size: Option<usize>) -> Result<Audit> {
        let files = read_files(&[path.as_ref()], size)?;
        if files.records.is_empty() {
            return Err(Error::Invalid(format!(
                "{} holds no intact record to audit",
                path.as_ref().display()
            )));
        }
        Ok(Audit { problem: files.problem, records: files.records })
    }

    /// Keeps the records that lie in these chunks. Each chunk must have one.
    pub fn in_chunks(mut self, chunks: &[usize]) -> Result<Audit> {
        let plan = self.problem.layout()?;
        let wanted = chunk_intervals(self.problem, &*plan, chunks)?;
        let mut is_found = vec![false; wanted.len()];
        self.records.retain(|Record { interval, .. }| {
            let first = wanted.partition_point(|chunk| chunk.end <= interval.start);
            let touched =
                &mut is_found[first..wanted.partition_point(|chunk| chunk.start < interval.end)];
            touched.fill(true);
            !touched.is_empty()
        });
        match is_found.iter().position(|found| !found) {
            Some(lacking) => Err(Error::Invalid(format!(
                "the file has no record of chunk {}",
                wanted[lacking].start / plan.part_width()
            ))),
            None => Ok(self),
        }
    }

    /// Keeps `count` records, chosen by the seed. Those that are trivially zero are chosen last.
    pub fn sample(mut self, count: usize, seed: u64) -> Result<Audit> {
        let plan = self.problem.layout()?;
        self.records
            .sort_by_key(|record| (record.interval.start, record.interval.end, record.line));
        fastrand::Rng::with_seed(seed).shuffle(&mut self.records);
        self.records.sort_by_cached_key(|record| {
            record.sum == 0
                && plan.sampled_effort(std::slice::from_ref(&record.interval), 64) == 0.0
        });
        self.records.truncate(count);
        Ok(self)
    }

    /// The size of the board.
    pub fn size(&self) -> usize {
        self.problem.n
    }

    /// The number of records to recompute.
    pub fn records(&self) -> usize {
        self.records.len()
    }
}

impl Counter<'_> {
    /// A rough guess at the time that [`Counter::audit`] will take. It takes about a second itself.
    pub fn audit_cost(&mut self, audit: &Audit) -> Result<Duration> {
        let whole = self.estimate_of(audit.problem, Duration::from_millis(300))?;
        let plan = audit.problem.layout()?;
        let samples = (1 << 20) / audit.records.len().max(1) as u64 + 1;
        let cost: f64 = audit
            .records
            .iter()
            .map(|record| plan.sampled_effort(std::slice::from_ref(&record.interval), samples))
            .sum();
        let share = cost / plan.sampled_effort(&[plan.whole()], 1 << 18).max(1.0);
        Ok(Duration::try_from_secs_f64(whole.seconds * share).unwrap_or(Duration::MAX))
    }

    /// Recomputes the records, by the file's method, and calls `each` as each one ends. Returns
    /// how many differ.
    pub fn audit(&mut self, audit: &Audit, mut each: impl FnMut(AuditedRecord)) -> Result<usize> {
        let run = self.begin(audit.problem.method)?;
        let plan = audit.problem.plan(run.isa)?;
        let mut records: Vec<&Record> = audit.records.iter().collect();
        records.sort_by_key(|record| record.interval.start);
        // Records may overlap, so they are cut wherever one ends, and each piece is counted once.
        let mut ends: Vec<u64> =
            records.iter().flat_map(|it| [it.interval.start, it.interval.end]).collect();
        ends.sort_unstable();
        ends.dedup();
        let (mut pieces, subtotals, mut reach) = (Vec::new(), Subtotals::default(), 0);
        for Record { interval, .. } in &records {
            let first = ends.partition_point(|&end| end < interval.start.max(reach));
            let inside = ends[first..].windows(2).take_while(|piece| piece[1] <= interval.end);
            pieces.extend(inside.map(|piece| piece[0]..piece[1]));
            reach = reach.max(interval.end);
        }
        pieces
            .iter()
            .for_each(|piece| subtotals.expect(piece.clone(), 0, std::slice::from_ref(piece)));

        let (mut recounts, mut waiting, mut wrong) =
            (Vec::new(), records.into_iter().peekable(), 0);
        let mut report = |progress: Progress| {
            recounts.extend(std::iter::from_fn(|| subtotals.take_first()));
            let reached = recounts.last().map_or(0, |(piece, _)| piece.end);
            while let Some(record) = waiting.next_if(|record| record.interval.end <= reached) {
                let Record { interval, sum, line, .. } = record;
                let first = recounts.partition_point(|(piece, _)| piece.start < interval.start);
                let inside =
                    recounts[first..].iter().take_while(|(piece, _)| piece.end <= interval.end);
                // The engine checks the total of all the pieces, so this part of it cannot wrap.
                let recounted = inside.map(|(_, sum)| sum).sum();
                wrong += usize::from(recounted != *sum);
                let chunk = (run.method == Method::Colour)
                    .then(|| (interval.start / plan.part_width()) as usize);
                each(AuditedRecord {
                    line: *line,
                    positions: interval.clone(),
                    chunk,
                    recorded: *sum,
                    recounted,
                });
            }
            self.progress.iter_mut().for_each(|callback| callback(progress));
        };
        Engine { threads: run.threads, cancel: &self.cancel, progress: Some(&mut report) }
            .run(&*plan, &pieces, &subtotals)?;
        Ok(wrong)
    }
}
