//! The library's front: settings, and the counts that they apply to.

mod audit;
mod estimate;
mod long_run;
mod solve;
mod subtotals;
mod workload;

use std::fmt;
use std::time::{Duration, Instant};

pub use audit::{Audit, AuditedRecord};
pub use estimate::Estimate;
pub use workload::{Measurement, Workload};

use crate::engine::Interval;
use crate::job::{Job, Total, countable};
use crate::simd::Isa;
use crate::{
    Board, Cancel, Error, Kernel, MAX_THREADS, Method, Notice, Problem, Progress, Result, resources,
};

/// Counts with the given settings. No result depends on them.
///
/// ```
/// use queens::{Cancel, Counter, Error};
///
/// let cancel = Cancel::new();
/// let mut counter = Counter::new().cancel_on(&cancel).on_progress(|progress| {
///     println!("{} of {} {}", progress.done, progress.total, progress.steps);
///     cancel.cancel();
/// });
/// assert!(matches!(counter.count(23), Err(Error::Cancelled)));
/// ```
#[must_use]
pub struct Counter<'a> {
    threads: Option<usize>,
    method: Method,
    kernel: Kernel,
    cancel: Cancel,
    progress: Box<dyn FnMut(Progress) + 'a>,
    notices: Box<dyn FnMut(Notice) + 'a>,
}

impl Default for Counter<'_> {
    fn default() -> Self {
        Counter {
            threads: None,
            method: Method::Auto,
            kernel: Kernel::Auto,
            cancel: Cancel::new(),
            progress: Box::new(drop),
            notices: Box::new(drop),
        }
    }
}

impl fmt::Debug for Counter<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Counter");
        fields.field("threads", &self.threads).field("method", &self.method);
        fields.field("kernel", &self.kernel).field("cancel", &self.cancel).finish_non_exhaustive()
    }
}

/// A count, and how it was made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Count {
    /// The exact count.
    pub value: u128,
    /// The method that ran; never `Auto`.
    pub method: Method,
    /// The kernel that ran; never `Auto`.
    pub kernel: Kernel,
    /// The threads that it could use.
    pub threads: usize,
    /// The time that it took.
    pub elapsed: Duration,
    /// The records that its checkpoint already held.
    pub resumed_records: usize,
    /// The lines of its checkpoint that were torn or damaged, and left out.
    pub damaged_lines: usize,
    /// For [`Problem::Classes`]: how many have 8, 4, 2 and 1 solutions.
    pub classes: Option<[u128; 4]>,
}

/// The solutions, in classes under the eight rotations and reflections.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Classes {
    /// Its value is the number of classes.
    pub count: Count,
    /// The classes of eight solutions, which have no symmetry.
    pub of_eight: u128,
    /// The classes of four, which a half turn keeps.
    pub of_four: u128,
    /// The classes of two, which a quarter turn keeps.
    pub of_two: u128,
    /// The class of one, which only boards 0 and 1 have.
    pub of_one: u128,
}

impl<'a> Counter<'a> {
    /// The fastest method and kernel, on the default number of threads.
    ///
    /// ```
    /// assert_eq!(queens::Counter::new().count(8)?.value, 92);
    /// # Ok::<(), queens::Error>(())
    /// ```
    pub fn new() -> Self {
        Self::default()
    }

    /// From 1 to [`MAX_THREADS`]. The default is `RAYON_NUM_THREADS` if that is valid, or else the
    /// CPUs that this process may use.
    ///
    /// ```
    /// assert_eq!(queens::Counter::new().threads(3).count(8)?.threads, 3);
    /// # Ok::<(), queens::Error>(())
    /// ```
    pub fn threads(self, threads: usize) -> Self {
        Counter { threads: Some(threads), ..self }
    }

    /// Chooses the method.
    ///
    /// ```
    /// assert_eq!(queens::Counter::new().method(queens::Method::Colour).count(8)?.value, 92);
    /// # Ok::<(), queens::Error>(())
    /// ```
    pub fn method(self, method: Method) -> Self {
        Counter { method, ..self }
    }

    /// Chooses the kernel. A count fails if this CPU lacks it.
    ///
    /// ```
    /// assert_eq!(queens::Counter::new().kernel(queens::Kernel::Scalar).count(8)?.value, 92);
    /// # Ok::<(), queens::Error>(())
    /// ```
    pub fn kernel(self, kernel: Kernel) -> Self {
        Counter { kernel, ..self }
    }

    /// Makes counts stop with [`Error::Cancelled`] once the flag is set.
    ///
    /// ```
    /// let cancel = queens::Cancel::new();
    /// let mut counter = queens::Counter::new().cancel_on(&cancel);
    /// std::thread::spawn(move || cancel.cancel());
    /// assert!(matches!(counter.count(23), Err(queens::Error::Cancelled)));
    /// ```
    pub fn cancel_on(self, cancel: &Cancel) -> Self {
        Counter { cancel: cancel.clone(), ..self }
    }

    /// Calls back on the calling thread about ten times a second, and when a count ends.
    ///
    /// ```
    /// let mut fraction = 0.0;
    /// queens::Counter::new().on_progress(|progress| fraction = progress.fraction).count(8)?;
    /// assert_eq!(fraction, 1.0);
    /// # Ok::<(), queens::Error>(())
    /// ```
    pub fn on_progress(self, callback: impl FnMut(Progress) + 'a) -> Self {
        Counter { progress: Box::new(callback), ..self }
    }

    /// Calls back on the calling thread with what a user should hear of, but that stops nothing.
    ///
    /// ```
    /// queens::Counter::new().on_notice(|notice| eprintln!("{notice}")).count(8)?;
    /// # Ok::<(), queens::Error>(())
    /// ```
    pub fn on_notice(self, callback: impl FnMut(Notice) + 'a) -> Self {
        Counter { notices: Box::new(callback), ..self }
    }

    /// The number of threads that a count will use, or why the setting is not valid.
    ///
    /// ```
    /// assert_eq!(queens::Counter::new().threads(3).thread_count()?, 3);
    /// # Ok::<(), queens::Error>(())
    /// ```
    pub fn thread_count(&self) -> Result<usize> {
        match self.threads {
            Some(threads @ 1..=MAX_THREADS) => Ok(threads),
            Some(threads) => Err(Error::Invalid(format!(
                "the number of threads may be 1 to {MAX_THREADS}, not {threads}"
            ))),
            None => Ok(resources::threads_in_environment()
                .and_then(|threads| threads.ok())
                .unwrap_or_else(|| resources::cpus().min(MAX_THREADS))),
        }
    }

    /// The solutions of the empty board of size `n`, up to 32.
    ///
    /// ```
    /// assert_eq!(queens::Counter::new().count(10)?.value, 724);
    /// # Ok::<(), queens::Error>(())
    /// ```
    pub fn count(&mut self, n: usize) -> Result<Count> {
        self.count_board(&countable(n)?)
    }

    /// The solutions of a board. One that is not empty may have any width, and up to 10,000 rows
    /// without a given queen.
    ///
    /// ```
    /// let torus = queens::Board::new(13)?.with_torus(true);
    /// assert_eq!(queens::Counter::new().count_board(&torus)?.value, 4524);
    /// # Ok::<(), queens::Error>(())
    /// ```
    pub fn count_board(&mut self, board: &Board) -> Result<Count> {
        self.count_problem(&Problem::Solutions(board.clone()))
    }

    /// The nodes of the plain row-by-row search tree of the empty board, root included.
    ///
    /// ```
    /// assert_eq!(queens::Counter::new().count_nodes(8)?.value, 2057);
    /// # Ok::<(), queens::Error>(())
    /// ```
    pub fn count_nodes(&mut self, n: usize) -> Result<Count> {
        self.count_problem(&Problem::Nodes(n))
    }

    /// The classes of the empty board's solutions.
    ///
    /// ```
    /// let classes = queens::Counter::new().count_classes(8)?;
    /// assert_eq!((classes.count.value, classes.of_eight, classes.of_four), (12, 11, 1));
    /// # Ok::<(), queens::Error>(())
    /// ```
    pub fn count_classes(&mut self, n: usize) -> Result<Classes> {
        let count = self.count_problem(&Problem::Classes(n))?;
        let [of_eight, of_four, of_two, of_one] = count.classes.unwrap_or_default();
        Ok(Classes { count, of_eight, of_four, of_two, of_one })
    }

    /// Counts any problem.
    ///
    /// ```
    /// let problem = queens::Problem::Symmetric(8, queens::Turn::Half);
    /// assert_eq!(queens::Counter::new().count_problem(&problem)?.value, 4);
    /// # Ok::<(), queens::Error>(())
    /// ```
    pub fn count_problem(&mut self, problem: &Problem) -> Result<Count> {
        let start = Instant::now();
        let job = Job::new(problem, self.method)?;
        let run = Run { start, ..self.begin(&job)? };
        let (plan, mut sums) = (job.plan(run.isa)?, Vec::new());
        let sections: Vec<Interval> = plan.sections.iter().map(|it| it.positions.clone()).collect();
        self.sum_each(&run, &plan, &sections, None, |_, sum| sums.push(sum))?;
        Ok(run.end(job.conclude(&sums)?))
    }

    fn begin(&mut self, job: &Job) -> Result<Run> {
        if let (None, Some(Err(value))) = (self.threads, resources::threads_in_environment()) {
            (self.notices)(Notice::IgnoredThreads(value));
        }
        Ok(Run {
            method: job.way.method(),
            isa: job.isa(self.kernel)?,
            threads: self.thread_count()?,
            start: Instant::now(),
        })
    }
}

/// The settings, checked, of a count that has begun.
struct Run {
    method: Method,
    isa: Isa,
    threads: usize,
    start: Instant,
}

impl Run {
    fn end(&self, Total { value, classes }: Total) -> Count {
        let (method, kernel, threads) = (self.method, self.isa.kernel(), self.threads);
        Count {
            value,
            method,
            kernel,
            threads,
            elapsed: self.start.elapsed(),
            resumed_records: 0,
            damaged_lines: 0,
            classes,
        }
    }
}
