//! Counts that are recorded, sharded, or restricted to some chunks.

use std::path::Path;

use super::subtotals::Subtotals;
use super::{Count, Counter, Run};
use crate::engine::{Chain, Engine, Interval, Plan, add};
use crate::job::{Job, Total, countable};
use crate::ledger::{Checkpoint, Coverage, Deal};
use crate::{Error, Notice, Problem, Progress, Result, Shard};

impl Counter<'_> {
    /// Counts the empty board, recording finished work in a file. The same call resumes, with the
    /// file's method; for a new file, `Auto` means the colour method.
    ///
    /// ```
    /// # let folder = tempfile::tempdir().unwrap();
    /// # let file = folder.path().join("q12.ckpt");
    /// assert_eq!(queens::Counter::new().count_with_checkpoint(12, &file)?.value, 14_200);
    /// assert!(queens::Counter::new().count_with_checkpoint(12, &file)?.resumed_records > 0);
    /// # Ok::<(), queens::Error>(())
    /// ```
    pub fn count_with_checkpoint(
        &mut self,
        n: usize,
        checkpoint: impl AsRef<Path>,
    ) -> Result<Count> {
        self.count_shard(n, Shard::WHOLE, checkpoint)
    }

    /// The same for one shard. The value is that shard's share; [`merge`](crate::merge) gives the total, and proves that nothing is missing.
    ///
    /// ```
    /// # let folder = tempfile::tempdir().unwrap();
    /// # let file = folder.path().join("q12-1-of-2.ckpt");
    /// assert!(queens::Counter::new().count_shard(12, "1/2".parse()?, file)?.value < 14_200);
    /// # Ok::<(), queens::Error>(())
    /// ```
    pub fn count_shard(
        &mut self,
        n: usize,
        shard: Shard,
        checkpoint: impl AsRef<Path>,
    ) -> Result<Count> {
        self.count_recorded(&Problem::Solutions(countable(n)?), Some(shard), checkpoint)
    }

    /// The same for any problem, or a shard of it. A shard's value is the sum of its records, which
    /// need not be a share of the count.
    ///
    /// ```
    /// # let folder = tempfile::tempdir().unwrap();
    /// # let file = folder.path().join("unique.ckpt");
    /// let count = queens::Counter::new().count_recorded(&queens::Problem::Classes(8), None, file)?;
    /// assert_eq!(count.value, 12);
    /// # Ok::<(), queens::Error>(())
    /// ```
    pub fn count_recorded(
        &mut self,
        problem: &Problem,
        shard: Option<Shard>,
        checkpoint: impl AsRef<Path>,
    ) -> Result<Count> {
        let (shard, asked) = (shard.unwrap_or(Shard::WHOLE), Job::long(problem, self.method)?);
        let start = self.begin(&asked)?.start;
        let file = self.open(checkpoint.as_ref(), asked, shard)?;
        let (job, run) = (file.job.clone(), Run { start, ..self.begin(&file.job)? });
        let plan = job.plan(run.isa)?;
        let intervals = Deal::new(&plan, shard.of()).intervals(shard.index());
        let (resumed_records, damaged_lines) = (file.records, file.damaged_lines);
        let mut sums = Vec::new();
        let value = self.sum_each(&run, &plan, &intervals, Some(file), |_, sum| sums.push(sum))?;
        let total = match shard {
            Shard::WHOLE => job.conclude(&sums)?,
            _ => Total { value, classes: None },
        };
        Ok(Count { resumed_records, damaged_lines, ..run.end(total) })
    }

    /// The number of chunks of the colour method: 4096, or 2^N below N = 12.
    ///
    /// ```
    /// assert_eq!(queens::Counter::chunk_count(8), 256);
    /// ```
    pub fn chunk_count(n: usize) -> usize {
        1 << n.min(12)
    }

    /// Counts some chunks of the colour method, and calls `each` with each chunk and its sum, in
    /// ascending order, as they finish. The value is the sum of them all. With a checkpoint, it
    /// records and resumes as [`Counter::count_with_checkpoint`] does.
    ///
    /// ```
    /// let all: Vec<usize> = (0..256).collect();
    /// let count = queens::Counter::new().count_chunks(8, &all, None, |chunk, sum| println!("{chunk} {sum}"))?;
    /// assert_eq!(count.value, 92);
    /// # Ok::<(), queens::Error>(())
    /// ```
    pub fn count_chunks(
        &mut self,
        n: usize,
        chunks: &[usize],
        checkpoint: Option<&Path>,
        mut each: impl FnMut(usize, u128),
    ) -> Result<Count> {
        let job = Job::plain(n, self.method)?;
        let run = self.begin(&job)?;
        let plan = job.plan(run.isa)?;
        let intervals = chunk_intervals(&job, &plan, chunks)?;
        let file = checkpoint.map(|path| {
            Checkpoint::open(path, (job, run.method), Shard::WHOLE, &self.cancel, &mut self.notices)
        });
        let file = file.transpose()?;
        let (resumed_records, damaged_lines) =
            file.as_ref().map_or((0, 0), |file| (file.records, file.damaged_lines));
        let value = self.sum_each(&run, &plan, &intervals, file, |chunk, sum| {
            each((chunk.start / plan.part_width()) as usize, sum)
        })?;
        Ok(Count { resumed_records, damaged_lines, ..run.end(Total { value, classes: None }) })
    }

    fn open(&mut self, path: &Path, job: Job, shard: Shard) -> Result<Checkpoint> {
        Checkpoint::open(path, (job, self.method), shard, &self.cancel, &mut self.notices)
    }

    /// Calls `each` with each of the ascending intervals and its sum, in order, as they finish, and
    /// gives the sum of them all. Only what the file lacks is counted.
    pub(super) fn sum_each(
        &mut self,
        run: &Run,
        plan: &Chain,
        intervals: &[Interval],
        file: Option<Checkpoint>,
        mut each: impl FnMut(Interval, u128),
    ) -> Result<u128> {
        let nothing = Coverage::default();
        let coverage = file.as_ref().map_or(&nothing, |file| &file.coverage);
        let (mut known, mut todo, subtotals) = (0, Vec::new(), Subtotals::default());
        for interval in intervals {
            let (sum, gaps) = coverage.within(interval.clone())?;
            subtotals.expect(interval.clone(), sum, &gaps);
            known = add(known, sum)?;
            todo.extend(gaps);
        }
        let mut resumed = 0.0;
        if let Some(&Checkpoint { records, damaged_lines, .. }) = file.as_ref()
            && records + damaged_lines > 0
        {
            resumed = plan.finished_share(intervals, &todo);
            (self.notices)(Notice::Resumed { records, damaged_lines, fraction: resumed });
        }
        let mut report = |progress: Progress| {
            while let Some((interval, sum)) = subtotals.take_first() {
                each(interval, sum);
            }
            (self.progress)(Progress { resumed, ..progress });
        };
        let mut engine =
            Engine { threads: run.threads, cancel: &self.cancel, progress: Some(&mut report) };
        let counted = engine.run(plan, &todo, &(file.as_ref(), &subtotals));
        file.map_or(Ok(()), Checkpoint::close)?;
        add(known, counted?)
    }
}

/// The positions of each chunk, ascending and without repeats.
pub(super) fn chunk_intervals(job: &Job, plan: &Chain, chunks: &[usize]) -> Result<Vec<Interval>> {
    if !job.has_chunks() {
        return Err(Error::Invalid(format!(
            "only the plain count by the colour method has chunks, not {job}"
        )));
    }
    let mut chunks: Vec<u64> = chunks.iter().map(|&chunk| chunk as u64).collect();
    chunks.sort_unstable();
    chunks.dedup();
    if let Some(chunk) = chunks.last().filter(|&&chunk| chunk >= plan.parts()) {
        return Err(Error::Invalid(format!(
            "there is no chunk {chunk}; those of {} are 0 to {}",
            job.problem,
            plan.parts() - 1
        )));
    }
    Ok(chunks
        .into_iter()
        .map(|chunk| chunk * plan.part_width()..(chunk + 1) * plan.part_width())
        .collect())
}
