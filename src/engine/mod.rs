//! The engine runs a count on many threads. It knows no counting method and no file.
//!
//! Each method numbers its subproblems 0, 1, 2 and so on; for the row search, a subproblem is one way
//! to fill the first rows. We call these numbers **positions**. Every position has a sum, and the
//! count follows from these sums. So any job, be it a whole count or what a checkpoint still lacks,
//! is a list of intervals of positions.
//!
//! A method groups the positions into **units**, each of which one thread works in one go. A parallel
//! iterator of rayon deals them to the threads; that is in `pool.rs`. The engine adds up what they
//! find, and returns the sum of each interval that it was given. Meanwhile the calling thread reports
//! the progress.
//!
//! A large count has too many units to list at once. It therefore comes in **waves**, and the units
//! of a wave are listed when the wave before it has ended.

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

pub use progress::Progress;
pub(crate) use progress::{Clock, spread_over};
pub use stop::Cancel;
pub(crate) use stop::{Stop, Stoppable, Stopped};
pub(crate) use unit_log::{Bookmark, Recorder, UnitLog, Work};
pub(crate) use units::{
    Interval, Steps, Sums, Units, Wave, Worker, cut, end_with_the_shortest, width,
};

use crate::error::Result;
use crate::notice::Notice;
use pool::{ItemWorker, Job, Pool};
use progress::Meter;
use sums::IntervalSums;
use unit_log::UnderWay;

/// The threads and callbacks of one call to the library.
pub(crate) struct Engine<'a> {
    pool: Pool,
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
        Engine { pool: Pool::new(threads), cancel: cancel.clone(), progress, notices, resumed: 0.0 }
    }

    /// The number of threads that were asked for.
    pub(crate) fn threads(&self) -> usize {
        self.pool.size()
    }

    /// The number of threads that have really run.
    pub(crate) fn threads_used(&self) -> usize {
        self.pool.started().max(1)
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
            // The list of units of a large board already takes a hundred megabytes.
            self.pool.require_room((wave.memory)(1))?;
            let units = (wave.cut_into_units)(self.threads());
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
                    first_step: wave.first_step,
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
            let mut tick = |threads: usize, notices: &mut dyn FnMut(Notice)| {
                (self.progress)(meter.read(&*units, done.load(Relaxed), under_way.units()));
                let finished = lock(&sums).finished();
                on_finished(&finished)?;
                recorder.tick(threads, notices)
            };
            let job = Job { items: units.len(), new_worker: &new_worker, memory: &wave.memory };
            // A lone thread is started only so that this one is free to report.
            match self.pool.size() == 1 && units.are_brief() {
                true => job.run_on_this_thread(&self.cancel)?,
                false => self.pool.run(job, &self.cancel, &mut tick, self.notices)?,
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
        self.pool.require_room(memory)?;
        let memory = |threads: usize| memory * threads as u64;
        let threads = self.pool.threads_with_room(self.threads(), &memory);
        if threads < self.threads() {
            self.pool.warn_of_fewer(threads, self.notices);
        }
        let results = Mutex::new(Vec::new());
        let new_worker = || -> ItemWorker {
            Box::new(|call, stop| {
                let result = work(call as usize, stop)?;
                lock(&results).push(result);
                Ok(())
            })
        };
        let job = Job { items: threads as u64, new_worker: &new_worker, memory: &memory };
        let mut tick = |_, _: &mut dyn FnMut(Notice)| {
            if let Some(progress) = report() {
                (self.progress)(progress);
            }
            Ok(())
        };
        self.pool.run(job, &self.cancel, &mut tick, self.notices)?;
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
        self.start_all_threads(memory * self.threads() as u64)?;
        let all_are_ready = Barrier::new(self.threads());
        let work_together = |_, stop: &Stop| {
            all_are_ready.wait();
            work(stop)
        };
        self.on_threads(0, work_together, report)
    }

    /// Starts every thread now, or fails if they and `memory` more bytes do not fit.
    pub(crate) fn start_all_threads(&mut self, memory: u64) -> Result<()> {
        self.pool.start_all(memory)
    }
}

/// Locks a mutex even if a thread panicked while it held it, since rayon passes that panic on.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
