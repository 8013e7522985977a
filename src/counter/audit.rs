//! Recomputes a sample of a checkpoint's records.

use std::ops::Range;
use std::path::Path;
use std::time::Duration;

use super::Counter;
use super::long_run::chunk_intervals;
use crate::ledger::{Problem, Record, read_files};
use crate::{Error, Method, Result};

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
            record.sum == 0 && plan.sampled_cost(record.interval.clone(), 64) == 0.0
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
            .map(|record| plan.sampled_cost(record.interval.clone(), samples))
            .sum();
        let share = cost / plan.sampled_cost(plan.whole(), 1 << 18).max(1.0);
        Ok(Duration::try_from_secs_f64(whole.seconds * share).unwrap_or(Duration::MAX))
    }

    /// Recomputes the records, by the file's method, and calls `each` as each one ends. Returns
    /// how many differ.
    pub fn audit(&mut self, audit: &Audit, mut each: impl FnMut(AuditedRecord)) -> Result<usize> {
        let run = self.begin(audit.problem.method)?;
        let plan = audit.problem.plan(run.isa, run.threads)?;
        let mut records: Vec<&Record> = audit.records.iter().collect();
        records.sort_by_key(|record| record.interval.start);
        let mut wrong = 0;
        for Record { interval, sum, line, .. } in records {
            let recounted = self.engine(&run).run(&*plan, std::slice::from_ref(interval), &())?;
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
        Ok(wrong)
    }
}
