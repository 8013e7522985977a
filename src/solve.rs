//! Solves and lists boards, with progress and a way to stop.
//!
//! The solver is quick to find a solution, and a count is quick to show that there is none. So once
//! the solver has searched for a while, a count starts beside it on other threads. The solution
//! always comes from the solver, and so does not depend on which of them is faster.

use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::thread::Scope;
use std::time::{Duration, Instant};

use crate::board::Board;
use crate::counter::Counter;
use crate::engine::{Cancel, Clock, Engine, Progress, Recorder, Work};
use crate::error::{Error, Result};
use crate::list::Solutions;
use crate::machine::threads::thread_builder;
use crate::plan::Plan;
use crate::simd::Kernel;

/// For each second that a thread of the count works, the solver may work this long. A board without
/// solutions takes that much longer than its count alone.
const SOLVER_SHARE: f64 = 0.25;

/// The solver calls this now and then with the number of its steps. An error stops it.
type OnSteps<'a> = &'a mut dyn FnMut(u64) -> Result<()>;
type Solution = Option<Vec<usize>>;

impl Counter<'_> {
    /// The solution of [`Board::solve`], with progress and a way to stop. Showing that there is none
    /// takes hardly longer than counting.
    ///
    /// ```
    /// let board = queens::Board::new(4)?.with_queens([queens::Square::new(0, 0)])?;
    /// assert_eq!(queens::Counter::new().solve(&board)?, None);
    /// # Ok::<(), queens::Error>(())
    /// ```
    pub fn solve(&mut self, board: &Board) -> Result<Option<Vec<usize>>> {
        self.solve_beside_count(board, &mut Clock::new(), |on_steps| board.try_solve(on_steps))
    }

    /// The next of some solutions, with progress and a way to stop. A list that was stopped goes on
    /// with the next call.
    ///
    /// ```
    /// let mut solutions = queens::Board::new(4)?.solutions()?;
    /// assert_eq!(queens::Counter::new().next_solution(&mut solutions)?, Some(vec![1, 3, 0, 2]));
    /// # Ok::<(), queens::Error>(())
    /// ```
    pub fn next_solution(&mut self, solutions: &mut Solutions) -> Result<Option<Vec<usize>>> {
        let mut clock = solutions.clock;
        let listed = solutions.listed;
        let next = match solutions.unproven.take().filter(|_| listed == 0) {
            Some(board) => self
                .solve_beside_count(&board, &mut clock, |on_steps| solutions.try_next(on_steps))
                .inspect_err(|_| solutions.unproven = Some(board)),
            None => solutions.try_next(&mut |steps| {
                self.report(&mut clock, |elapsed| match listed {
                    0 => Progress::unbounded(steps, "steps", elapsed),
                    _ => Progress::unbounded(listed, "solutions", elapsed),
                })
            }),
        };
        solutions.clock = clock;
        if matches!(next, Ok(None)) {
            solutions.end();
        }
        next
    }

    fn report(&mut self, clock: &mut Clock, read: impl Fn(Duration) -> Progress) -> Result<()> {
        if let Some(elapsed) = clock.due() {
            (self.progress)(read(elapsed));
        }
        if self.cancel.is_cancelled() { Err(Error::Cancelled) } else { Ok(()) }
    }

    fn solve_beside_count(
        &mut self,
        board: &Board,
        clock: &mut Clock,
        solve: impl FnOnce(OnSteps) -> Result<Solution>,
    ) -> Result<Solution> {
        let head_start = 4096 + 16 * board.size().saturating_sub(board.queens().len()) as u64;
        let mut first_step = None;
        let mut has_none = false;
        let solved = std::thread::scope(|scope| {
            let mut count = None;
            solve(&mut |steps| {
                if count.is_none() && steps - *first_step.get_or_insert(steps) > head_start {
                    count = Some(BackgroundCount::start(
                        scope,
                        board,
                        self.kernel,
                        self.thread_count()?,
                    ));
                }
                has_none = count.as_mut().is_some_and(BackgroundCount::has_found_none);
                let counted = count.as_ref().and_then(|count| count.progress);
                self.report(clock, |elapsed| {
                    counted.unwrap_or(Progress::unbounded(steps, "steps", elapsed))
                })?;
                if has_none { Err(Error::Cancelled) } else { Ok(()) }
            })
        });
        if has_none { Ok(None) } else { solved }
    }
}

enum News {
    Progress(Progress),
    /// Whether it was shown that there is no solution.
    End(bool),
}

/// A count on other threads. It ends at its first solution, or when this is dropped.
struct BackgroundCount {
    news: Option<Receiver<News>>,
    cancel: Cancel,
    /// Its latest report, until it has ended.
    progress: Option<Progress>,
    /// How long the solver must rest for each second that it has worked.
    rest_per_work: f64,
    rested: Instant,
}

/// Stops the count at its first solution.
struct UntilFirst;

impl Recorder for UntilFirst {
    fn record(&self, work: Work) -> Result<()> {
        let has_solution = match work {
            Work::Finished(sums) => sums.iter().any(|&(_, sum)| sum > 0),
            Work::Draft(_, sum) => sum > 0,
            Work::Bookmark(bookmark) => bookmark.sum > 0,
        };
        if has_solution { Err(Error::Cancelled) } else { Ok(()) }
    }
}

impl BackgroundCount {
    /// If the count cannot run, for want of memory or threads, the solver goes on alone.
    fn start<'a>(
        scope: &'a Scope<'a, '_>,
        board: &'a Board,
        kernel: Kernel,
        threads: usize,
    ) -> Self {
        let cancel = Cancel::new();
        let (sender, news) = channel();
        let flag = cancel.clone();
        let count = move || {
            let mut report = |progress| drop(sender.send(News::Progress(progress)));
            let sums = Plan::until_first(board, kernel).and_then(|plan| {
                let all = plan.positions_of_terms();
                let mut ignore = drop;
                let mut engine = Engine::new(threads, &flag, &mut report, &mut ignore);
                engine.run(&all, &plan.waves(&all), &UntilFirst, &mut |_| Ok(()))
            });
            let _ = sender.send(News::End(sums.is_ok_and(|sums| sums == [0])));
        };
        if let Ok(builder) = thread_builder() {
            let _ = builder.spawn_scoped(scope, count);
        }
        let rest_per_work = (1.0 / (SOLVER_SHARE * threads as f64) - 1.0).max(0.0);
        BackgroundCount {
            news: Some(news),
            cancel,
            progress: None,
            rest_per_work,
            rested: Instant::now(),
        }
    }

    /// Waits for news for long enough to keep the solver to its share of the time.
    fn has_found_none(&mut self) -> bool {
        let worked = self.rested.elapsed();
        let Some(news) = self.news.as_ref().filter(|_| worked > Duration::from_millis(2)) else {
            return false;
        };
        let deadline = Instant::now() + worked.mul_f64(self.rest_per_work);
        let has_none = loop {
            match news.recv_timeout(deadline.saturating_duration_since(Instant::now())) {
                Ok(News::Progress(progress)) => self.progress = Some(progress),
                Ok(News::End(has_none)) => break has_none,
                Err(RecvTimeoutError::Disconnected) => break false,
                Err(RecvTimeoutError::Timeout) => {
                    self.rested = Instant::now();
                    return false;
                }
            }
        };
        self.news = None;
        self.progress = None;
        has_none
    }
}

impl Drop for BackgroundCount {
    fn drop(&mut self) {
        self.cancel.cancel();
    }
}
