//! Counts. [`Counter::count_recorded`] is the path that the command and the library both take: it
//! makes a plan, runs that on the engine, and turns the sums into the total. Counting chunks and
//! double-checking go the same way.

use std::time::{Duration, Instant};

use crate::board::Board;
use crate::checkpoint::{Checkpoint, Deal, Shard, Storage};
use crate::counter::Counter;
use crate::engine::Engine;
use crate::error::{Error, Result, add_all};
use crate::methods::Method;
use crate::plan::{Plan, Purpose, Total, choose_method, plain_problem, second_method};
use crate::problem::{Problem, Turn};
use crate::simd::Kernel;

/// A count, and how it was made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Count {
    /// The exact count.
    pub value: u128,
    /// For [`Problem::Classes`]: how many classes have 8, 4, 2 and 1 solutions.
    pub classes: Option<[u128; 4]>,
    /// The method that ran. It is never `Auto`.
    pub method: Method,
    /// After [`Counter::double_check`], the method that gave the same count.
    pub second_method: Option<Method>,
    /// The kernel that ran. It is never `Auto`.
    pub kernel: Kernel,
    /// The number of threads that ran. A small count may need fewer than it was offered.
    pub threads: usize,
    /// The time that it took.
    pub elapsed: Duration,
}

impl Count {
    fn new(Total { value, classes }: Total, plan: &Plan, engine: &Engine, start: Instant) -> Count {
        let method = plan.method;
        let kernel = plan.kernel;
        let threads = engine.threads_used();
        Count {
            value,
            classes,
            method,
            second_method: None,
            kernel,
            threads,
            elapsed: start.elapsed(),
        }
    }
}

impl Counter<'_> {
    /// Counts the solutions of the empty board of size `n`, up to 32.
    ///
    /// ```
    /// assert_eq!(queens::Counter::new().count(10)?.value, 724);
    /// # Ok::<(), queens::Error>(())
    /// ```
    pub fn count(&mut self, n: usize) -> Result<Count> {
        self.count_problem(&plain_problem(n)?)
    }

    /// Counts the solutions of a board. One that is not empty may have any width, and up to 10,000
    /// rows without a given queen.
    ///
    /// ```
    /// let torus = queens::Board::new(13)?.with_torus(true);
    /// assert_eq!(queens::Counter::new().count_board(&torus)?.value, 4524);
    /// # Ok::<(), queens::Error>(())
    /// ```
    pub fn count_board(&mut self, board: &Board) -> Result<Count> {
        self.count_problem(&Problem::Solutions(board.clone()))
    }

    /// Counts any problem.
    ///
    /// ```
    /// let count = queens::Counter::new().count_problem(&queens::Problem::Classes(8))?;
    /// assert_eq!((count.value, count.classes), (12, Some([11, 1, 0, 0])));
    /// # Ok::<(), queens::Error>(())
    /// ```
    pub fn count_problem(&mut self, problem: &Problem) -> Result<Count> {
        match problem {
            Problem::Solutions(board) if board.is_small() && self.method == Method::Auto => {
                self.count_small_board(board)
            }
            _ => self.count_recorded(problem, None, Checkpoint::Off),
        }
    }

    /// Counts a problem, or one shard of it, and records the finished work in a checkpoint. The same
    /// call resumes from it, by the method that the file was begun with.
    ///
    /// A shard's value is only the sum of its records. [`merge`](crate::merge) gives the total, and
    /// proves that nothing is missing.
    ///
    /// ```
    /// # let folder = tempfile::tempdir().unwrap();
    /// # let file = folder.path().join("unique.ckpt");
    /// let count = queens::Counter::new().count_recorded(&queens::Problem::Classes(8), None, &file)?;
    /// assert!(count.value == 12 && file.exists());
    /// # Ok::<(), queens::Error>(())
    /// ```
    pub fn count_recorded(
        &mut self,
        problem: &Problem,
        shard: Option<Shard>,
        checkpoint: impl Into<Checkpoint>,
    ) -> Result<Count> {
        let start = Instant::now();
        let mut storage = Storage::new(checkpoint.into());
        let plan = plan_next_count(problem, shard, &storage, self.method, self.kernel)?;
        let shard = shard.unwrap_or(Shard::WHOLE);
        let mut engine = self.engine()?;
        let intervals = Deal::new(&plan, shard.of()).intervals(shard.index());
        let sums = storage.run(&mut engine, &plan, shard, &intervals, &mut |_| Ok(()))?;
        let total = match shard {
            Shard::WHOLE => plan.total(&sums)?,
            _ => Total { value: add_all(&sums)?, classes: None },
        };
        Ok(Count::new(total, &plan, &engine, start))
    }

    /// Counts some chunks of the empty board by the colour method. There are 4096 chunks, or 2^N
    /// below N = 12. It calls `each` with each chunk and its sum, in ascending order, as they
    /// finish. The value is the sum of them all.
    ///
    /// ```
    /// let (mut counter, mut sums) = (queens::Counter::new(), Vec::new());
    /// let count = counter.count_chunks(9, &[28, 0], queens::Checkpoint::Off, |chunk, sum| {
    ///     sums.push((chunk, sum))
    /// })?;
    /// assert!(count.value == 16 && sums == [(0, 0), (28, 16)]);
    /// # Ok::<(), queens::Error>(())
    /// ```
    pub fn count_chunks(
        &mut self,
        n: usize,
        chunks: &[usize],
        checkpoint: impl Into<Checkpoint>,
        mut each: impl FnMut(usize, u128),
    ) -> Result<Count> {
        let start = Instant::now();
        let mut storage = Storage::new(checkpoint.into());
        let plan = Plan::new(&plain_problem(n)?, self.method, Purpose::Chunks, self.kernel)?;
        let intervals = plan.chunks(chunks)?;
        let mut told = 0;
        let mut tell_new_sums = |sums: &[u128]| {
            for (chunk, &sum) in intervals.iter().zip(sums).skip(told) {
                each((chunk.start / (chunk.end - chunk.start)) as usize, sum);
            }
            told = sums.len();
            Ok(())
        };
        let mut engine = self.engine()?;
        let sums = storage.run(&mut engine, &plan, Shard::WHOLE, &intervals, &mut tell_new_sums)?;
        Ok(Count::new(Total { value: add_all(&sums)?, classes: None }, &plan, &engine, start))
    }

    /// Counts a problem by two methods that share no counting code. If they differ, that is an
    /// [`Error::Mismatch`].
    ///
    /// ```
    /// use queens::{Checkpoint, Counter, Method, Problem, Turn};
    ///
    /// let count = Counter::new().double_check(&Problem::Symmetric(12, Turn::Half), Checkpoint::Off)?;
    /// assert_eq!((count.value, count.second_method), (80, Some(Method::Images)));
    /// # Ok::<(), queens::Error>(())
    /// ```
    pub fn double_check(
        &mut self,
        problem: &Problem,
        checkpoint: impl Into<Checkpoint>,
    ) -> Result<Count> {
        let start = Instant::now();
        let mut storage = Storage::new(checkpoint.into());
        let first = plan_next_count(problem, None, &storage, self.method, self.kernel)?;
        let seconds = second_plans(&first, self.kernel)
            .map_err(|cause| Error::Invalid(format!("cannot double-check {problem}: {cause}")))?;
        let mut engine = self.engine()?;
        let sums = storage.run_whole(&mut engine, &first)?;
        let mut counts = Vec::new();
        for plan in &seconds {
            counts.push(plan.total(&storage.run_whole(&mut engine, plan)?)?.value);
        }
        let total = first.total(&sums)?;
        let expected = if total.classes.is_some() { sums } else { vec![total.value] };
        for ((plan, count), expected) in seconds.iter().zip(counts).zip(expected) {
            if count != expected {
                let method = first.method;
                return Err(Error::Mismatch(format!(
                    "{plan} gives {count}, but the {method} method gives {expected}"
                )));
            }
        }
        let second_method = Some(seconds[0].method);
        Ok(Count { second_method, ..Count::new(total, &first, &engine, start) })
    }

    /// The counts that [`Counter::double_check`] makes after the first, each with its method. They
    /// may take far longer than the first does.
    ///
    /// ```
    /// use queens::{Board, Counter, Method, Problem};
    ///
    /// let problem = Problem::Solutions(Board::new(17)?);
    /// assert_eq!(Counter::new().second_counts(&problem)?, [(problem, Method::Rows)]);
    /// # Ok::<(), queens::Error>(())
    /// ```
    pub fn second_counts(&self, problem: &Problem) -> Result<Vec<(Problem, Method)>> {
        let first = Plan::new(problem, self.method, Purpose::Answer, self.kernel)?;
        let plans = second_plans(&first, self.kernel)?;
        Ok(plans.into_iter().map(|plan| (plan.problem, plan.method)).collect())
    }
}

/// Plans the count that is to use the next checkpoint of `storage`.
pub(crate) fn plan_next_count(
    problem: &Problem,
    shard: Option<Shard>,
    storage: &Storage,
    asked: Method,
    kernel: Kernel,
) -> Result<Plan> {
    let purpose = storage.purpose(problem, shard)?;
    let saved_by = storage.saved_by(problem, shard);
    let method = choose_method(problem, asked, purpose, saved_by)?;
    Plan::by(problem, method, kernel)
}

/// The counts that check a plan. Classes are checked term by term, because every method counts
/// their symmetric solutions by the same search.
fn second_plans(first: &Plan, kernel: Kernel) -> Result<Vec<Plan>> {
    let method = second_method(&first.problem, first.method)?;
    let counts = match first.problem {
        Problem::Classes(n) => vec![
            (plain_problem(n)?, method),
            (Problem::Symmetric(n, Turn::Half), Method::Images),
            (Problem::Symmetric(n, Turn::Quarter), Method::Images),
        ],
        _ => vec![(first.problem.clone(), method)],
    };
    counts.iter().map(|(problem, method)| Plan::by(problem, *method, kernel)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_symmetric_solutions_in_a_count_of_classes_get_a_second_search() {
        let first =
            Plan::new(&Problem::Classes(14), Method::Auto, Purpose::Answer, Kernel::Auto).unwrap();
        let methods: Vec<Method> =
            second_plans(&first, Kernel::Auto).unwrap().iter().map(|it| it.method).collect();
        assert_eq!(methods, [Method::Rows, Method::Images, Method::Images]);
    }
}
