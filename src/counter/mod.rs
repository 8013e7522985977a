//! The library's front: settings, and the counts that they apply to.

mod audit;
mod estimate;
mod long_run;
mod solve;
mod subtotals;
mod workload;

use std::time::{Duration, Instant};

pub use audit::{Audit, AuditedRecord};
pub use estimate::Estimate;
pub use workload::{Measurement, Workload};

use crate::engine::Engine;
use crate::method::countable;
use crate::rows::RowsPlan;
use crate::simd::Isa;
use crate::symmetry::{Turn, TurnPlan};
use crate::text::excerpt;
use crate::{Board, Cancel, Error, Kernel, MAX_THREADS, Method, Progress, Result};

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
#[derive(Default)]
#[must_use]
pub struct Counter<'a> {
    threads: Option<usize>,
    method: Method,
    kernel: Kernel,
    cancel: Cancel,
    progress: Option<Box<dyn FnMut(Progress) + 'a>>,
}

/// A count, and how it was made.
#[derive(Clone, Copy, Debug)]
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
}

/// The solutions, in classes under the eight rotations and reflections.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Classes {
    /// Its value is the number of classes. On boards 0 and 1 that is one class, of one solution.
    pub count: Count,
    /// The classes of eight solutions, which have no symmetry.
    pub of_eight: u128,
    /// The classes of four, which a half turn keeps.
    pub of_four: u128,
    /// The classes of two, which a quarter turn keeps.
    pub of_two: u128,
}

impl<'a> Counter<'a> {
    /// The fastest method and kernel, on the default number of threads.
    pub fn new() -> Self {
        Self::default()
    }

    /// From 1 to [`MAX_THREADS`]. The default is `RAYON_NUM_THREADS` if that is set, or else the
    /// CPUs that this process may use.
    pub fn threads(self, threads: usize) -> Self {
        Counter { threads: Some(threads), ..self }
    }

    /// Chooses the method.
    pub fn method(self, method: Method) -> Self {
        Counter { method, ..self }
    }

    /// Chooses the kernel. A count fails if this CPU lacks it.
    pub fn kernel(self, kernel: Kernel) -> Self {
        Counter { kernel, ..self }
    }

    /// Makes counts stop with [`Error::Cancelled`] once the flag is set.
    pub fn cancel_on(self, cancel: &Cancel) -> Self {
        Counter { cancel: cancel.clone(), ..self }
    }

    /// Calls back on the calling thread about ten times a second, and when a count ends.
    pub fn on_progress(self, callback: impl FnMut(Progress) + 'a) -> Self {
        Counter { progress: Some(Box::new(callback)), ..self }
    }

    /// The number of threads that a count will use, or why the setting is not valid.
    pub fn thread_count(&self) -> Result<usize> {
        let variable = std::env::var("RAYON_NUM_THREADS").unwrap_or_default();
        let (threads, source) = match (self.threads, variable.trim()) {
            (Some(threads), _) => (threads, threads.to_string()),
            (None, "" | "0") => return Ok(num_cpus::get().min(MAX_THREADS)),
            (None, text) => {
                (text.parse().unwrap_or(0), format!("RAYON_NUM_THREADS = {}", excerpt(text)))
            }
        };
        if !(1..=MAX_THREADS).contains(&threads) {
            return Err(Error::Invalid(format!(
                "the number of threads may be 1 to {MAX_THREADS}, not {source}"
            )));
        }
        Ok(threads)
    }

    /// The solutions of the empty board of size `n`, up to 32.
    pub fn count(&mut self, n: usize) -> Result<Count> {
        self.count_board(&countable(n)?)
    }

    /// The solutions of a board. One that is not empty may have any width, and up to 10,000 rows
    /// without a given queen.
    pub fn count_board(&mut self, board: &Board) -> Result<Count> {
        let method = self.method;
        let mut run = self.begin(method.on(board))?;
        if !method.has_vectors(board) {
            run.isa = Isa::select(Kernel::Scalar)?;
        }
        let value = self.engine(&run).total(&*method.plan(board, run.isa)?)?;
        Ok(run.end(value))
    }

    /// The nodes of the plain row-by-row search tree of the empty board, root included.
    pub fn count_nodes(&mut self, n: usize) -> Result<Count> {
        if !matches!(self.method, Method::Auto | Method::Rows) {
            return Err(Error::Invalid(format!(
                "nodes are counted by the rows method, not by {}",
                self.method
            )));
        }
        let run = self.begin(Method::Rows)?;
        let value = self.engine(&run).total(&RowsPlan::nodes(&countable(n)?, run.isa))?;
        Ok(run.end(value))
    }

    /// The classes of the empty board's solutions, from the count and the few solutions that a turn
    /// keeps (Burnside's lemma; no reflection keeps any).
    pub fn count_classes(&mut self, n: usize) -> Result<Classes> {
        let start = Instant::now();
        let all = self.count(n)?;
        if n < 2 {
            return Ok(Classes { count: all, of_eight: 0, of_four: 0, of_two: 0 });
        }
        let mut engine = Engine { threads: all.threads, cancel: &self.cancel, progress: None };
        let half = engine.total(&TurnPlan { n: n as u32, turn: Turn::Half })?;
        let quarter = engine.total(&TurnPlan { n: n as u32, turn: Turn::Quarter })?;
        let classes = |with: u128, without: u128, size: u128| match with.checked_sub(without) {
            Some(solutions) if solutions % size == 0 => Ok(solutions / size),
            _ => Err(Error::Mismatch(format!(
                "{with} − {without} solutions do not fall into classes of {size}"
            ))),
        };
        let (of_eight, of_four, of_two) =
            (classes(all.value, half, 8)?, classes(half, quarter, 4)?, classes(quarter, 0, 2)?);
        let count = Count { value: of_eight + of_four + of_two, elapsed: start.elapsed(), ..all };
        Ok(Classes { count, of_eight, of_four, of_two })
    }

    fn begin(&self, method: Method) -> Result<Run> {
        Ok(Run {
            method,
            isa: Isa::select(self.kernel)?,
            threads: self.thread_count()?,
            start: Instant::now(),
        })
    }

    fn engine(&mut self, run: &Run) -> Engine<'_> {
        let progress =
            self.progress.as_mut().map(|callback| &mut **callback as &mut dyn FnMut(Progress));
        Engine { threads: run.threads, cancel: &self.cancel, progress }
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
    fn end(&self, value: u128) -> Count {
        let (method, kernel, threads) = (self.method, self.isa.kernel(), self.threads);
        Count {
            value,
            method,
            kernel,
            threads,
            elapsed: self.start.elapsed(),
            resumed_records: 0,
            damaged_lines: 0,
        }
    }
}
