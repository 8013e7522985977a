//! The engine runs a count on many threads. It knows no counting method and no file.
//!
//! Each method numbers its pieces of work 0, 1, 2 and so on; for the row search, a piece is one way
//! to fill the first rows. We call these numbers **positions**. Every position has a sum, and the
//! count follows from these sums. So any job, be it a whole count or what a checkpoint still lacks,
//! is a list of intervals of positions.
//!
//! A method groups the positions into **units**, each of which one thread works in one go. The
//! threads of a rayon pool take the units in order from a shared counter. The engine adds up what
//! they find, and returns the sum of each interval that it was given. Meanwhile the calling thread
//! reports the progress.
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
use pool::Pool;
use progress::Meter;
use sums::IntervalSums;
use unit_log::UnderWay;

/// Threads past this number are started only while some unit is still waiting for one.
const THREADS_ALWAYS_STARTED: usize = 8;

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
            let units = (wave.cut_into_units)(self.threads());
            let taken = AtomicU64::new(0);
            let done = AtomicU64::new(0);
            let under_way = UnderWay::default();
            // Units are taken in order, not by halving their range as rayon would, because
            // neighbouring units share their tables.
            let work = |_, stop: &Stop| {
                let mut worker = units.worker();
                let log = UnitLog {
                    under_way: Some(&under_way),
                    first_position: wave.first_position,
                    first_step: wave.first_step,
                    ..UnitLog::new(recorder)
                };
                let next_unit = || Some(taken.fetch_add(1, Relaxed)).filter(|&it| it < units.len());
                while let Some(unit) = next_unit() {
                    stop.check()?;
                    let found = wave.in_plan(worker(unit, &log, stop)?);
                    lock(&sums).add(&found)?;
                    recorder.record(Work::Finished(found))?;
                    log.report(0.0);
                    done.fetch_add(1, Relaxed);
                }
                Ok(())
            };
            let wants_thread = |started: usize| {
                (started as u64) < units.len()
                    && (started < THREADS_ALWAYS_STARTED || taken.load(Relaxed) < units.len())
            };
            let mut tick = |threads: usize, notices: &mut dyn FnMut(Notice)| {
                (self.progress)(meter.read(&*units, done.load(Relaxed), under_way.units()));
                let finished = lock(&sums).finished();
                on_finished(&finished)?;
                recorder.tick(threads, notices)
            };
            let job = pool::Job { work: &work, memory: &wave.memory, wants_thread: &wants_thread };
            // A lone thread is started only so that this one is free to report.
            match self.pool.size() == 1 && units.are_brief() {
                true => self.pool.run_on_this_thread(job, &self.cancel)?,
                false => self.pool.run(job, &self.cancel, &mut tick, self.notices)?,
            }
            meter.end_wave(&*units);
        }
        let sums = lock(&sums).all()?;
        (self.progress)(meter.at_end());
        on_finished(&sums)?;
        Ok(sums)
    }

    /// Calls `work` once on each thread that there is room for, with the thread's number. Each
    /// call needs `memory` bytes. `report` is asked for the progress about ten times a second.
    pub(crate) fn on_threads<T: Send>(
        &mut self,
        memory: u64,
        work: impl Fn(usize, &Stop) -> Result<T> + Sync,
        mut report: impl FnMut() -> Option<Progress>,
    ) -> Result<Vec<T>> {
        let results = Mutex::new(Vec::new());
        let work = |thread: usize, stop: &Stop| {
            let result = work(thread, stop)?;
            lock(&results).push(result);
            Ok(())
        };
        let memory = |threads: usize| memory * threads as u64;
        let job = pool::Job { work: &work, memory: &memory, wants_thread: &|_| true };
        let mut tick = |_, _: &mut dyn FnMut(Notice)| {
            report().into_iter().for_each(&mut *self.progress);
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
