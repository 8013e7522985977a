//! Solving and listing with progress, a way to stop, and a count that runs beside them.
//!
//! The solver is quick to find a solution, and the count is quick to show that there is none. So once
//! a search has gone on for a while, the two race. The solution always comes from the solver, and
//! so does not depend on who is faster.

use std::sync::mpsc::{Receiver, channel};
use std::thread::{Builder, Scope};
use std::time::{Duration, Instant};

use super::Counter;
use crate::engine::{Clock, Engine, Observer, Sums};
use crate::job::plan_until_first;
use crate::{Board, Cancel, Error, Kernel, Progress, Result, Solutions};

/// The solver's time beside the count, for each of its threads. A board without solutions takes
/// so much longer than its count.
const SOLVER_SHARE: f64 = 0.25;

type Beat<'a> = &'a mut dyn FnMut(u64) -> Result<()>;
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
        self.race(board, &mut Clock::new(), |beat| board.try_solve(beat))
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
        let (mut clock, listed) = (solutions.clock, solutions.listed);
        let next = match solutions.unproven.take().filter(|_| listed == 0) {
            Some(board) => self
                .race(&board, &mut clock, |beat| solutions.try_next(beat))
                .inspect_err(|_| solutions.unproven = Some(board)),
            None => solutions.try_next(&mut |steps| {
                self.show_life(&mut clock, |elapsed| match listed {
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

    fn show_life(&mut self, clock: &mut Clock, read: impl Fn(Duration) -> Progress) -> Result<()> {
        if let Some(elapsed) = clock.due() {
            (self.progress)(read(elapsed));
        }
        if self.cancel.is_cancelled() { Err(Error::Cancelled) } else { Ok(()) }
    }

    fn race(
        &mut self,
        board: &Board,
        clock: &mut Clock,
        solve: impl FnOnce(Beat) -> Result<Solution>,
    ) -> Result<Solution> {
        let head_start = 4096 + 16 * board.size().saturating_sub(board.queens().len()) as u64;
        let (mut first_step, mut has_none) = (None, false);
        let solved = std::thread::scope(|scope| {
            let mut rival = None;
            solve(&mut |steps| {
                if rival.is_none() && steps - *first_step.get_or_insert(steps) > head_start {
                    rival = Some(Rival::start(scope, board, self.kernel, self.thread_count()?));
                }
                has_none = rival.as_mut().is_some_and(Rival::has_found_none);
                let counted = rival.as_ref().and_then(|rival| rival.progress);
                self.show_life(clock, |elapsed| {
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
struct Rival {
    news: Option<Receiver<News>>,
    cancel: Cancel,
    /// Nothing once it has ended.
    progress: Option<Progress>,
    rest_per_work: f64,
    rested: Instant,
}

struct UntilFirst;

impl Observer for UntilFirst {
    fn finished(&self, sums: &Sums) -> Result<()> {
        if sums.iter().all(|&(_, sum)| sum == 0) { Ok(()) } else { Err(Error::Cancelled) }
    }
}

impl Rival {
    /// If the count cannot run, for want of memory or threads, the solver goes on alone.
    fn start<'a>(
        scope: &'a Scope<'a, '_>,
        board: &'a Board,
        kernel: Kernel,
        threads: usize,
    ) -> Self {
        let (cancel, (sender, news)) = (Cancel::new(), channel());
        let flag = cancel.clone();
        let _ = Builder::new().spawn_scoped(scope, move || {
            let mut report = |progress| drop(sender.send(News::Progress(progress)));
            let total = plan_until_first(board, kernel).and_then(|plan| {
                let mut engine = Engine { threads, cancel: &flag, progress: Some(&mut report) };
                engine.run(&*plan, &[plan.whole()], &UntilFirst)
            });
            let _ = sender.send(News::End(matches!(total, Ok(0))));
        });
        let rest_per_work = (1.0 / (SOLVER_SHARE * threads as f64) - 1.0).max(0.0);
        Rival { news: Some(news), cancel, progress: None, rest_per_work, rested: Instant::now() }
    }

    /// Waits for news, long enough to keep the solver to its share.
    fn has_found_none(&mut self) -> bool {
        use std::sync::mpsc::RecvTimeoutError::{Disconnected, Timeout};
        let worked = self.rested.elapsed();
        let Some(news) = self.news.as_ref().filter(|_| worked > Duration::from_millis(2)) else {
            return false;
        };
        let deadline = Instant::now() + worked.mul_f64(self.rest_per_work);
        let has_none = loop {
            match news.recv_timeout(deadline.saturating_duration_since(Instant::now())) {
                Ok(News::Progress(progress)) => self.progress = Some(progress),
                Ok(News::End(has_none)) => break has_none,
                Err(Disconnected) => break false,
                Err(Timeout) => {
                    self.rested = Instant::now();
                    return false;
                }
            }
        };
        (self.news, self.progress) = (None, None);
        has_none
    }
}

impl Drop for Rival {
    fn drop(&mut self) {
        self.cancel.cancel();
    }
}
