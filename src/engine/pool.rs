//! Deals numbered items to the threads of a rayon pool, through a parallel iterator.
//!
//! Starting a hundred threads takes milliseconds, which is as long as a small count. So the work
//! begins on the first thread, and the others are started one by one while it already runs.

use std::panic::resume_unwind;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};

use rayon::iter::{ParallelBridge, ParallelIterator};
use rayon::{ThreadBuilder, ThreadPool, ThreadPoolBuilder};

use super::progress::REPORT_EVERY;
use super::stop::{Cancel, Stop};
use crate::error::{Error, Result};
use crate::machine::threads::with_known_stack;

/// Threads past this number are started only while the job has not ended.
const THREADS_ALWAYS_STARTED: usize = 8;

/// Works the item with a given number. Each thread has its own.
pub(super) type ItemWorker<'a> = Box<dyn FnMut(u64, &Stop) -> Result<()> + 'a>;

pub(super) struct Job<'a> {
    /// The items are numbered from 0, and are begun in that order.
    pub(super) items: u64,
    pub(super) new_worker: &'a (dyn Fn() -> ItemWorker<'a> + Sync),
}

impl Job<'_> {
    pub(super) fn run_on_this_thread(self, cancel: &Cancel) -> Result<()> {
        let stop = Stop::new(cancel);
        let mut worker = (self.new_worker)();
        (0..self.items).try_for_each(|item| worker(item, &stop))
    }

    /// Works all the items on the threads of the current pool, and sends what fails to `errors`.
    ///
    /// `par_bridge` hands the items out in order, where `into_par_iter` would halve their range. The
    /// order matters: neighbouring units share their tables, and the shortest units come last.
    fn deal(self, stop: &Stop, errors: Sender<Error>) {
        // A thread that gets no item makes no worker, and so needs no memory.
        let no_worker = || None;
        let _ = (0..self.items).par_bridge().try_for_each_init(no_worker, |worker, item| {
            let _stop_on_panic = StopOnPanic(stop);
            let worker = worker.get_or_insert_with(self.new_worker);
            worker(item, stop).map_err(|error| {
                stop.raise();
                let _ = errors.send(error);
            })
        });
    }
}

pub(super) struct Pool {
    rayon: ThreadPool,
    threads: Threads,
}

/// The threads of a rayon pool, which we start ourselves.
struct Threads {
    unstarted: Vec<ThreadBuilder>,
    started: usize,
}

impl Threads {
    /// Starts threads until so many run.
    fn start(&mut self, wanted: usize) -> Result<()> {
        while self.started < wanted {
            let next = self.unstarted.pop().ok_or_else(|| cannot_start("none is left"))?;
            with_known_stack().spawn(|| next.run()).map_err(cannot_start)?;
            self.started += 1;
        }
        Ok(())
    }

    /// Starts more threads for a job that is under way. The job goes on if the system refuses one.
    fn start_for_job(&mut self, wanted: usize, has_ended: &AtomicBool) {
        while self.started < wanted {
            let are_enough = self.started >= THREADS_ALWAYS_STARTED && has_ended.load(Relaxed);
            if are_enough || self.start(self.started + 1).is_err() {
                return;
            }
        }
    }
}

pub(super) fn cannot_start(cause: impl std::fmt::Display) -> Error {
    Error::Limit(format!("cannot start a thread: {cause}"))
}

impl Pool {
    /// A pool of up to so many threads, none of which is started yet.
    pub(super) fn new(size: usize) -> Pool {
        let mut unstarted = Vec::new();
        let builder = ThreadPoolBuilder::new().num_threads(size).spawn_handler(|thread| {
            unstarted.push(thread);
            Ok(())
        });
        let rayon = builder.build().expect("only the spawn handler could fail");
        Pool { rayon, threads: Threads { unstarted, started: 0 } }
    }

    pub(super) fn size(&self) -> usize {
        self.rayon.current_num_threads()
    }

    pub(super) fn started(&self) -> usize {
        self.threads.started
    }

    pub(super) fn start_all(&mut self) -> Result<()> {
        self.threads.start(self.size())
    }

    /// Runs a job to its end. The first failure stops all the threads, and is returned. Meanwhile
    /// `tick` is called on this thread now and then, with the number of threads at work.
    pub(super) fn run(
        &mut self,
        job: Job,
        cancel: &Cancel,
        tick: &mut dyn FnMut(usize) -> Result<()>,
    ) -> Result<()> {
        let wanted = job.items.clamp(1, self.size() as u64) as usize;
        self.threads.start(1)?;
        let stop = &Stop::new(cancel);
        let (sender, failures) = channel();
        let has_ended = &AtomicBool::new(false);
        let deal = move || {
            job.deal(stop, sender);
            has_ended.store(true, Relaxed);
        };
        let errors = run_beside(&self.rayon, deal, || {
            let _stop_on_panic = StopOnPanic(stop);
            self.threads.start_for_job(wanted, has_ended);
            let at_work = self.threads.started.min(wanted);
            watch(&failures, stop, &mut || tick(at_work))
        })?;
        // A failure outranks the stops that it caused.
        match errors.into_iter().min_by_key(|error| matches!(error, Error::Cancelled)) {
            Some(error) => Err(error),
            None => Ok(()),
        }
    }
}

/// Runs `work` on a pool and `meanwhile` on this thread, and returns when both have ended.
fn run_beside<T>(
    pool: &ThreadPool,
    work: impl FnOnce() + Send,
    meanwhile: impl FnOnce() -> T,
) -> Result<T> {
    if rayon::current_thread_index().is_none() {
        return Ok(pool.in_place_scope(|scope| {
            scope.spawn(|_| work());
            meanwhile()
        }));
    }
    // This is a thread of the caller's own pool. While it waited for ours, rayon would have it run the caller's
    // other jobs, inside this call. So a plain thread does the waiting.
    std::thread::scope(|scope| {
        let waiter =
            with_known_stack().spawn_scoped(scope, || pool.install(work)).map_err(cannot_start)?;
        let result = meanwhile();
        waiter.join().unwrap_or_else(|panic| resume_unwind(panic));
        Ok(result)
    })
}

/// Calls `tick` now and then until the job has ended. Returns all that failed meanwhile.
fn watch(job: &Receiver<Error>, stop: &Stop, tick: &mut dyn FnMut() -> Result<()>) -> Vec<Error> {
    let mut errors = Vec::new();
    loop {
        match job.recv_timeout(REPORT_EVERY) {
            Ok(error) => errors.push(error),
            Err(RecvTimeoutError::Timeout) => {
                if let Err(error) = tick() {
                    stop.raise();
                    errors.push(error);
                }
            }
            Err(RecvTimeoutError::Disconnected) => return errors,
        }
    }
}

/// A panic, in a unit or in a callback, reaches the caller only when all the threads have ended. This
/// tells them to end at once.
struct StopOnPanic<'a>(&'a Stop);

impl Drop for StopOnPanic<'_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.0.raise();
        }
    }
}
