//! The engine runs a count on many threads. It knows no counting method and no file.
//!
//! Each method numbers its subproblems 0, 1, 2 and so on; for the row search, a subproblem is one way
//! to fill the first rows. We call these numbers **positions**. Every position has a sum, and the
//! count follows from these sums. So any job, be it a whole count or what a checkpoint still lacks,
//! is a list of intervals of positions.
//!
//! A method gathers the positions into **units**, each of which one thread works in one go. A parallel
//! iterator of rayon deals them to the threads; that is in `pool.rs`. The engine adds up what they
//! find, and returns the sum of each interval that it was given. Meanwhile the calling thread reports
//! the progress.
//!
//! A large count has too many units to list at once. It therefore comes in **waves**, and the units
//! of a wave are listed when the wave before it has ended.

mod in_order;
mod interval;
mod pool;
mod progress;
mod stop;
mod sums;
#[cfg(test)]
mod tests;
mod unit_log;
mod units;

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Barrier, Mutex, MutexGuard, PoisonError};

pub(crate) use in_order::Stream;
pub(crate) use interval::{Interval, Sums, cut, width};
pub use progress::Progress;
pub(crate) use progress::{Clock, spread_over};
pub use stop::Cancel;
pub(crate) use stop::{Stop, Stoppable, Stopped};
pub(crate) use unit_log::{Bookmark, Recorder, UnitLog, Work};
pub(crate) use units::{Steps, Units, Wave, Worker, end_with_the_shortest, equal_shares};

use crate::error::{Error, Result};
use crate::machine::memory::{MIB, Room};
use crate::notice::Notice;
use pool::{ItemWorker, Job, Pool};
use progress::Meter;
use sums::IntervalSums;
use unit_log::UnderWay;

/// The threads and callbacks of one call to the library.
pub(crate) struct Engine<'a> {
    /// The number of threads that were asked for.
    threads: usize,
    /// The memory is measured once, before the first job. Later, the allocator still holds what
    /// earlier jobs have freed, and that would look like memory in use.
    room: Room,
    /// The pool of the latest job that needed one.
    pool: Option<Pool>,
    has_warned: bool,
    pub(crate) cancel: Cancel,
    pub(crate) progress: &'a mut dyn FnMut(Progress),
    pub(crate) notices: &'a mut dyn FnMut(Notice),
    /// The share of the work that a checkpoint already held. It is passed on in each report.
    pub(crate) resumed: f64,
}

impl<'a> Engine<'a> {
    /// No thread is started until there is work for it.
    pub(crate) fn new(
        threads: usize,
        cancel: &Cancel,
        progress: &'a mut dyn FnMut(Progress),
        notices: &'a mut dyn FnMut(Notice),
    ) -> Self {
        Engine {
            threads,
            room: Room::now(),
            pool: None,
            has_warned: false,
            cancel: cancel.clone(),
            progress,
            notices,
            resumed: 0.0,
        }
    }

    /// The number of threads that were asked for.
    pub(crate) fn threads(&self) -> usize {
        self.threads
    }

    /// The number of threads that have really run.
    pub(crate) fn threads_used(&self) -> usize {
        self.pool.as_ref().map_or(1, Pool::started).max(1)
    }

    /// The most threads, up to `wanted`, that there is room for. `memory` gives the bytes that so many
    /// need together. It is an error if not even one fits.
    pub(crate) fn threads_with_room(
        &self,
        wanted: usize,
        memory: impl Fn(usize) -> u64,
    ) -> Result<usize> {
        self.room.require(memory(1))?;
        Ok((2..=wanted).rfind(|&threads| self.room.fits(memory(threads), threads)).unwrap_or(1))
    }

    /// Returns the sum of each of the ascending `intervals`, whose positions `waves` must cover.
    ///
    /// `on_finished` is for callers that print sums as they go. It is called on this thread, now
    /// and then and at the end, with the sums of the leading intervals that are complete.
    pub(crate) fn run(
        &mut self,
        intervals: &[Interval],
        waves: &[Wave],
        recorder: &dyn Recorder,
        on_finished: &mut dyn FnMut(&[u128]) -> Result<()>,
    ) -> Result<Vec<u128>> {
        let sums = Mutex::new(IntervalSums::new(intervals));
        let mut meter = Meter::new(waves, self.resumed);
        for wave in waves {
            // The units and their cache are sized for the threads, so those are settled first.
            let threads = self.threads_with_room(self.threads, &wave.memory)?;
            let units = (wave.cut_into_units)(threads);
            let done = AtomicU64::new(0);
            let under_way = UnderWay::default();
            let finish_unit = |found: Sums| {
                lock(&sums).add(&found)?;
                recorder.record(Work::Finished(found))
            };
            let new_worker = || -> ItemWorker {
                let mut worker = units.worker();
                let log = UnitLog {
                    under_way: Some(&under_way),
                    first_position: wave.first_position,
                    first_slice: wave.first_slice,
                    ..UnitLog::new(recorder)
                };
                let done = &done;
                Box::new(move |unit, stop| {
                    stop.check()?;
                    let found = worker(unit, &log, stop)?;
                    finish_unit(wave.in_plan(found))?;
                    log.report(0.0);
                    done.fetch_add(1, Relaxed);
                    Ok(())
                })
            };
            let mut tick = |engine: &mut Engine, at_work: usize| {
                (engine.progress)(meter.read(&*units, done.load(Relaxed), under_way.units()));
                let finished = lock(&sums).finished();
                on_finished(&finished)?;
                recorder.tick(at_work, engine.notices)
            };
            let job = Job { items: units.len(), new_worker: &new_worker };
            // A lone thread is started only so that this one is free to report.
            match self.threads == 1 && units.are_brief() {
                true => job.run_on_this_thread(&self.cancel)?,
                false => self.run_on_pool(job, threads, &mut tick)?,
            }
            meter.end_wave(&*units);
        }
        let sums = lock(&sums).all()?;
        (self.progress)(meter.at_end());
        on_finished(&sums)?;
        Ok(sums)
    }

    /// Calls `work` once for each thread that there is room for, with the number of the call. Each
    /// call needs `memory` bytes. `report` is asked for the progress about ten times a second.
    pub(crate) fn on_threads<T: Send>(
        &mut self,
        memory: u64,
        work: impl Fn(usize, &Stop) -> Result<T> + Sync,
        mut report: impl FnMut() -> Option<Progress>,
    ) -> Result<Vec<T>> {
        let threads = self.threads_with_room(self.threads, |threads| memory * threads as u64)?;
        if threads < self.threads {
            self.warn_of_fewer(threads);
        }
        let results = Mutex::new(Vec::new());
        let new_worker = || -> ItemWorker {
            Box::new(|call, stop| {
                let result = work(call as usize, stop)?;
                lock(&results).push(result);
                Ok(())
            })
        };
        let mut tick = |engine: &mut Engine, _| {
            if let Some(progress) = report() {
                (engine.progress)(progress);
            }
            Ok(())
        };
        let job = Job { items: threads as u64, new_worker: &new_worker };
        self.run_on_pool(job, threads, &mut tick)?;
        Ok(std::mem::take(&mut lock(&results)))
    }

    /// Calls `work` on all the threads at the same moment, as a benchmark must. It is an error if
    /// they cannot all run at full speed.
    pub(crate) fn on_all_threads<T: Send>(
        &mut self,
        memory: u64,
        work: impl Fn(&Stop) -> Result<T> + Sync,
        report: impl FnMut() -> Option<Progress>,
    ) -> Result<Vec<T>> {
        let threads = self.threads;
        let of_all = memory * threads as u64;
        if !self.room.fits(of_all, threads) {
            return Err(Error::Limit(format!(
                "{threads} thread(s) and {} MiB of memory do not fit the limits of this process; \
                 raise the limits, or use fewer threads",
                of_all.div_ceil(MIB)
            )));
        }
        let pool = self.take_pool(threads);
        self.pool.insert(pool).start_all()?;
        let all_are_ready = Barrier::new(threads);
        let work_together = |_, stop: &Stop| {
            all_are_ready.wait();
            work(stop)
        };
        self.on_threads(memory, work_together, report)
    }

    /// Runs a job on up to so many threads. `tick` is told how many are at work.
    fn run_on_pool(
        &mut self,
        job: Job,
        threads: usize,
        tick: &mut dyn FnMut(&mut Engine, usize) -> Result<()>,
    ) -> Result<()> {
        let wanted = job.items.min(self.threads as u64) as usize;
        if threads < wanted {
            self.warn_of_fewer(threads);
        }
        let mut pool = self.take_pool(threads);
        let ended = pool.run(job, &self.cancel.clone(), &mut |at_work| {
            // The system may have refused to start some.
            if at_work < wanted {
                self.warn_of_fewer(at_work);
            }
            tick(self, at_work)
        });
        self.pool = Some(pool);
        ended
    }

    /// The pool of the job before, if it has this size, or else a new one.
    fn take_pool(&mut self, size: usize) -> Pool {
        self.pool.take().filter(|pool| pool.size() == size).unwrap_or_else(|| Pool::new(size))
    }

    fn warn_of_fewer(&mut self, threads: usize) {
        if !std::mem::replace(&mut self.has_warned, true) {
            (self.notices)(Notice::FewerThreads(threads));
        }
    }
}

/// Locks a mutex even if a thread panicked while it held it, since rayon passes that panic on.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
