//! Counts that are recorded, sharded, or restricted to some chunks.

use std::path::Path;

use super::subtotals::Subtotals;
use super::{Count, Counter};
use crate::engine::{Engine, Interval, Plan, add};
use crate::ledger::{Checkpoint, Coverage, Problem};
use crate::{Error, Method, Progress, Result, Shard};

impl Counter<'_> {
    /// Counts the empty board, recording finished work in a file. The same call resumes, with the
    /// file's method; for a new file, `Auto` means the colour method.
    pub fn count_with_checkpoint(
        &mut self,
        n: usize,
        checkpoint: impl AsRef<Path>,
    ) -> Result<Count> {
        self.count_shard(n, Shard::WHOLE, checkpoint)
    }

    /// The same for one shard. The value is that shard's share; [`merge`](crate::merge) gives the
    /// total, and proves that nothing is missing.
    pub fn count_shard(
        &mut self,
        n: usize,
        shard: Shard,
        checkpoint: impl AsRef<Path>,
    ) -> Result<Count> {
        let mut run = self.begin(self.method)?;
        let file = Checkpoint::open(checkpoint.as_ref(), n, self.method, shard)?;
        run.method = file.problem.method;
        let (mut known, mut todo) = (0, Vec::new());
        for interval in shard.intervals(file.problem)? {
            let (sum, gaps) = file.coverage.within(interval)?;
            known = add(known, sum)?;
            todo.extend(gaps);
        }
        let counted = self.engine(&run).run(&*file.problem.plan(run.isa)?, &todo, &file);
        file.sync()?;
        Ok(Count {
            resumed_records: file.records,
            damaged_lines: file.damaged_lines,
            ..run.end(add(known, counted?)?)
        })
    }

    /// The number of chunks of the colour method: 4096, or 2^N below N = 12.
    pub fn chunk_count(n: usize) -> usize {
        1 << n.min(12)
    }

    /// Counts some chunks of the colour method, and calls `each` with each chunk and its sum, in
    /// ascending order, as they finish. The value is the sum of them all. With a checkpoint, it
    /// records and resumes as [`Counter::count_with_checkpoint`] does.
    pub fn count_chunks(
        &mut self,
        n: usize,
        chunks: &[usize],
        checkpoint: Option<&Path>,
        mut each: impl FnMut(usize, u128),
    ) -> Result<Count> {
        let problem = Problem::new(n, self.method)?;
        let run = self.begin(Method::Colour)?;
        let plan = problem.plan(run.isa)?;
        let intervals = chunk_intervals(problem, &*plan, chunks)?;
        let file = checkpoint
            .map(|path| Checkpoint::open(path, n, Method::Colour, Shard::WHOLE))
            .transpose()?;

        let nothing = Coverage::default();
        let (mut known, mut todo, subtotals) = (0, Vec::new(), Subtotals::default());
        for interval in intervals {
            let (sum, gaps) =
                file.as_ref().map_or(&nothing, |file| &file.coverage).within(interval.clone())?;
            subtotals.expect(interval, sum, &gaps);
            known = add(known, sum)?;
            todo.extend(gaps);
        }
        let mut report = |progress: Progress| {
            while let Some((chunk, sum)) = subtotals.take_first() {
                each((chunk.start / plan.part_width()) as usize, sum);
            }
            self.progress.iter_mut().for_each(|callback| callback(progress));
        };
        let counted =
            Engine { threads: run.threads, cancel: &self.cancel, progress: Some(&mut report) }.run(
                &*plan,
                &todo,
                &(file.as_ref(), &subtotals),
            );
        file.iter().try_for_each(Checkpoint::sync)?;
        let (resumed_records, damaged_lines) =
            file.map_or((0, 0), |file| (file.records, file.damaged_lines));
        Ok(Count { resumed_records, damaged_lines, ..run.end(add(known, counted?)?) })
    }
}

/// The positions of each chunk, ascending and without repeats.
pub(super) fn chunk_intervals(
    problem: Problem,
    plan: &dyn Plan,
    chunks: &[usize],
) -> Result<Vec<Interval>> {
    if problem.method != Method::Colour {
        return Err(Error::Invalid(format!(
            "only the colour method has chunks, not {}",
            problem.method
        )));
    }
    let mut chunks: Vec<u64> = chunks.iter().map(|&chunk| chunk as u64).collect();
    chunks.sort_unstable();
    chunks.dedup();
    if let Some(chunk) = chunks.last().filter(|&&chunk| chunk >= plan.parts()) {
        return Err(Error::Invalid(format!(
            "there is no chunk {chunk}; those of N = {} are 0 to {}",
            problem.n,
            plan.parts() - 1
        )));
    }
    Ok(chunks
        .into_iter()
        .map(|chunk| chunk * plan.part_width()..(chunk + 1) * plan.part_width())
        .collect())
}
