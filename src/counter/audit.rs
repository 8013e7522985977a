//! Recomputes a sample of a checkpoint's records.

use std::ops::Range;
use std::path::Path;
use std::time::Duration;

use super::Counter;
use super::long_run::chunk_intervals;
use crate::engine::Plan;
use crate::job::Job;
use crate::ledger::{Files, Record};
use crate::{Error, Problem, Result};

/// The records of some checkpoints, ours or ColorSplit's, that [`Counter::audit`] is to recompute.
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub struct Audit {
    job: Job,
    records: Vec<Record>,
    damaged_lines: usize,
}

/// A record beside its recount.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct AuditedRecord {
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
    /// Which of the files it is in, from 0.
    pub file: usize,
}

impl Audit {
    /// All the intact records of a file. `size` is N, for when neither it nor its name gives that.
    ///
    /// ```
    /// # let file = "tests/samples/v1-colour-n9.ckpt";
    /// assert!(queens::Audit::open(file, None)?.records() > 0);
    /// # Ok::<(), queens::Error>(())
    /// ```
    pub fn open(path: impl AsRef<Path>, size: Option<usize>) -> Result<Audit> {
        Audit::open_all(&[path], size)
    }

    /// The same for several files of one problem.
    ///
    /// ```
    /// # let files = ["tests/samples/v1-n14-1-of-3.ckpt", "tests/samples/v1-n14-2-of-3.ckpt"];
    /// assert_eq!(queens::Audit::open_all(&files, None)?.size(), 14);
    /// # Ok::<(), queens::Error>(())
    /// ```
    pub fn open_all(paths: &[impl AsRef<Path>], size: Option<usize>) -> Result<Audit> {
        let paths: Vec<&Path> = paths.iter().map(AsRef::as_ref).collect();
        let Files { job, records, damaged_lines, .. } = Files::read(&paths, size)?;
        if records.is_empty() {
            let holds = match paths[..] {
                [path] => format!("{} holds", path.display()),
                _ => "the files hold".into(),
            };
            return Err(Error::Invalid(format!(
                "{holds} no intact record to audit, and {damaged_lines} damaged line(s)"
            )));
        }
        Ok(Audit { job, records, damaged_lines })
    }

    /// Keeps the records that lie in these chunks. Each chunk must have one.
    ///
    /// ```
    /// # let file = "tests/samples/v1-colour-n9.ckpt";
    /// assert_eq!(queens::Audit::open(file, None)?.in_chunks(&[28])?.records(), 1);
    /// # Ok::<(), queens::Error>(())
    /// ```
    pub fn in_chunks(mut self, chunks: &[usize]) -> Result<Audit> {
        let plan = self.job.layout()?;
        let wanted = chunk_intervals(&self.job, &plan, chunks)?;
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
                "there is no record of chunk {}",
                wanted[lacking].start / plan.part_width()
            ))),
            None => Ok(self),
        }
    }

    /// Keeps `count` records, chosen by the seed. Those that are trivially zero are chosen last.
    ///
    /// ```
    /// # let file = "tests/samples/v1-colour-n9.ckpt";
    /// assert_eq!(queens::Audit::open(file, None)?.sample(3, 2026)?.records(), 3);
    /// # Ok::<(), queens::Error>(())
    /// ```
    pub fn sample(mut self, count: usize, seed: u64) -> Result<Audit> {
        let plan = self.job.layout()?;
        self.records.sort_by_key(|record| {
            (record.interval.start, record.interval.end, record.file, record.line)
        });
        fastrand::Rng::with_seed(seed).shuffle(&mut self.records);
        self.records.sort_by_cached_key(|record| {
            record.sum == 0
                && plan.sampled_effort(std::slice::from_ref(&record.interval), 64) == 0.0
        });
        self.records.truncate(count);
        Ok(self)
    }

    /// The size of the board.
    ///
    /// ```
    /// # let file = "tests/samples/v1-colour-n9.ckpt";
    /// assert_eq!(queens::Audit::open(file, None)?.size(), 9);
    /// # Ok::<(), queens::Error>(())
    /// ```
    pub fn size(&self) -> usize {
        self.job.problem.size()
    }

    /// What the records are of.
    ///
    /// ```
    /// # let file = "tests/samples/v1-colour-n9.ckpt";
    /// assert_eq!(queens::Audit::open(file, None)?.problem().to_string(), "N = 9");
    /// # Ok::<(), queens::Error>(())
    /// ```
    pub fn problem(&self) -> &Problem {
        &self.job.problem
    }

    /// The lines of the files that are torn or damaged. They are no records, and are not audited.
    ///
    /// ```
    /// # let file = "tests/samples/v1-colour-n9.ckpt";
    /// assert_eq!(queens::Audit::open(file, None)?.damaged_lines(), 0);
    /// # Ok::<(), queens::Error>(())
    /// ```
    pub fn damaged_lines(&self) -> usize {
        self.damaged_lines
    }

    /// The number of records to recompute.
    ///
    /// ```
    /// # let file = "tests/samples/v1-colour-n9.ckpt";
    /// assert_eq!(queens::Audit::open(file, None)?.records(), 199);
    /// # Ok::<(), queens::Error>(())
    /// ```
    pub fn records(&self) -> usize {
        self.records.len()
    }
}

impl Counter<'_> {
    /// A rough guess at the time that [`Counter::audit`] will take. It takes about a second itself.
    ///
    /// ```
    /// # let file = "tests/samples/v1-colour-n9.ckpt";
    /// println!("{:?}", queens::Counter::new().audit_cost(&queens::Audit::open(file, None)?)?);
    /// # Ok::<(), queens::Error>(())
    /// ```
    pub fn audit_cost(&mut self, audit: &Audit) -> Result<Duration> {
        let whole = self.estimate_job(&audit.job, 1, Duration::from_millis(300))?;
        let plan = audit.job.layout()?;
        let samples = (1 << 20) / audit.records.len().max(1) as u64 + 1;
        let cost: f64 = audit
            .records
            .iter()
            .map(|record| plan.sampled_effort(std::slice::from_ref(&record.interval), samples))
            .sum();
        let share = cost / plan.sampled_effort(&[plan.whole()], 1 << 18).max(1.0);
        Ok(Duration::try_from_secs_f64(whole.seconds_here() * share).unwrap_or(Duration::MAX))
    }

    /// Recomputes the records, by the file's method, and calls `each` as each one ends. Returns
    /// how many differ.
    ///
    /// ```
    /// # let file = "tests/samples/v1-colour-n9.ckpt";
    /// let audit = queens::Audit::open(file, None)?.sample(3, 2026)?;
    /// assert_eq!(queens::Counter::new().audit(&audit, |record| println!("{record:?}"))?, 0);
    /// # Ok::<(), queens::Error>(())
    /// ```
    pub fn audit(&mut self, audit: &Audit, mut each: impl FnMut(AuditedRecord)) -> Result<usize> {
        let run = self.begin(&audit.job)?;
        let plan = audit.job.plan(run.isa)?;
        let mut records: Vec<&Record> = audit.records.iter().collect();
        records.sort_by_key(|record| record.interval.start);
        // Records may overlap, so they are cut wherever one ends, and each piece is counted once.
        let mut ends: Vec<u64> =
            records.iter().flat_map(|it| [it.interval.start, it.interval.end]).collect();
        ends.sort_unstable();
        ends.dedup();
        let (mut pieces, mut reach) = (Vec::new(), 0);
        for Record { interval, .. } in &records {
            let first = ends.partition_point(|&end| end < interval.start.max(reach));
            let inside = ends[first..].windows(2).take_while(|piece| piece[1] <= interval.end);
            pieces.extend(inside.map(|piece| piece[0]..piece[1]));
            reach = reach.max(interval.end);
        }

        let (mut recounts, mut waiting, mut wrong) =
            (Vec::new(), records.into_iter().peekable(), 0);
        self.sum_each(&run, &plan, &pieces, None, |piece, sum| {
            let reached = piece.end;
            recounts.push((piece, sum));
            while let Some(record) = waiting.next_if(|record| record.interval.end <= reached) {
                let Record { interval, sum, line, file } = record;
                let first = recounts.partition_point(|(piece, _)| piece.start < interval.start);
                let inside =
                    recounts[first..].iter().take_while(|(piece, _)| piece.end <= interval.end);
                // If this saturates, so does the total of all the pieces, which is an error.
                let recounted = inside.map(|&(_, sum)| sum).fold(0, u128::saturating_add);
                wrong += usize::from(recounted != *sum);
                let chunk =
                    audit.job.has_chunks().then(|| (interval.start / plan.part_width()) as usize);
                each(AuditedRecord {
                    line: *line,
                    positions: interval.clone(),
                    chunk,
                    recorded: *sum,
                    recounted,
                    file: *file,
                });
            }
        })?;
        Ok(wrong)
    }
}
