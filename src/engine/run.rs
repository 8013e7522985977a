//! Runs a plan, wave by wave.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{RecvTimeoutError, channel};

use rayon::{ThreadPool, ThreadPoolBuilder};

use super::plan::{Drafts, Interval, Plan, Sums, Units, add, width};
use super::progress::{Meter, Progress, REPORT_EVERY, Tally};
use super::stop::{Cancel, Stop};
use crate::{Error, Result};

/// Sees each unit's sums as it ends. An error stops the run.
pub(crate) trait Observer: Sync {
    /// Called on the worker's thread.
    fn finished(&self, _sums: &Sums) -> Result<()> {
        Ok(())
    }

    /// Called on the caller's thread, about ten times a second.
    fn tick(&self) -> Result<()> {
        Ok(())
    }

    fn drafts(&self) -> &dyn Drafts {
        &()
    }
}

impl Observer for () {}

/// Tells the first, if there is one, and then the second.
impl<A: Observer, B: Observer> Observer for (Option<&A>, &B) {
    fn finished(&self, sums: &Sums) -> Result<()> {
        self.0.map_or(Ok(()), |first| first.finished(sums)).and_then(|()| self.1.finished(sums))
    }

    fn tick(&self) -> Result<()> {
        self.0.map_or(Ok(()), A::tick).and_then(|()| self.1.tick())
    }

    fn drafts(&self) -> &dyn Drafts {
        self.0.map_or(self.1.drafts(), A::drafts)
    }
}

pub(crate) struct Engine<'a> {
    pub(crate) threads: usize,
    pub(crate) cancel: &'a Cancel,
    pub(crate) progress: Option<&'a mut dyn FnMut(Progress)>,
}

impl Engine<'_> {
    /// The sum of the whole plan.
    pub(crate) fn total(&mut self, plan: &dyn Plan) -> Result<u128> {
        self.run(plan, &[plan.whole()], &())
    }

    /// The sum of the ascending intervals `todo`.
    pub(crate) fn run(
        &mut self,
        plan: &dyn Plan,
        todo: &[Interval],
        observer: &dyn Observer,
    ) -> Result<u128> {
        let (waves, mut total) = (plan.waves(todo), 0);
        let mut meter = Meter::new(plan, &waves);
        for wave in &waves {
            let units = plan.units(wave, self.threads);
            let threads = (self.threads as u64).min(units.len().max(1)) as usize;
            let threads =
                crate::resources::threads_that_fit(threads, |threads| plan.memory(threads))?;
            let pool = ThreadPoolBuilder::new().num_threads(threads).build().map_err(|error| {
                Error::Limit(format!("cannot start {threads} threads ({error}); ask for fewer"))
            })?;
            let run = Run {
                units: &*units,
                next: AtomicU64::new(0),
                tally: &meter.tally,
                stop: Stop::new(self.cancel),
                observer,
            };
            total = add(total, reduce(self.watch(&pool, &run, &meter), width(wave))?)?;
            meter.end_wave();
        }
        if let Some(progress) = &mut self.progress {
            progress(meter.read(None));
        }
        Ok(total)
    }

    /// Sets every thread to work, and reports until all have ended.
    fn watch(&mut self, pool: &ThreadPool, run: &Run, meter: &Meter) -> Vec<Result<Share>> {
        let mut shares = Vec::new();
        pool.in_place_scope(|scope| {
            // Also on a panic in the callback, or the scope would wait for the whole count.
            let _stop_on_exit = StopOnDrop(&run.stop);
            let (sender, receiver) = channel();
            for _ in 0..pool.current_num_threads() {
                let sender = sender.clone();
                scope.spawn(move |_| drop(sender.send(run.work())));
            }
            drop(sender);
            loop {
                let share = match receiver.recv_timeout(REPORT_EVERY) {
                    Ok(share) => share,
                    Err(RecvTimeoutError::Disconnected) => break,
                    Err(RecvTimeoutError::Timeout) => {
                        if let Some(progress) = &mut self.progress {
                            progress(meter.read(Some(run.units)));
                        }
                        let Err(error) = run.observer.tick() else { continue };
                        Err(error)
                    }
                };
                if share.is_err() {
                    run.stop.raise();
                }
                shares.push(share);
            }
        });
        shares
    }
}

struct StopOnDrop<'a>(&'a Stop);

impl Drop for StopOnDrop<'_> {
    fn drop(&mut self) {
        self.0.raise();
    }
}

/// What the workers of one wave share.
struct Run<'a> {
    units: &'a dyn Units,
    next: AtomicU64,
    tally: &'a Tally,
    stop: Stop,
    observer: &'a dyn Observer,
}

/// What one worker counted.
#[derive(Default)]
pub(super) struct Share {
    pub(super) sum: u128,
    pub(super) positions: u64,
}

impl Run<'_> {
    /// Takes units in order, not by halving the range: neighbours share their tables.
    fn work(&self) -> Result<Share> {
        let mut worker = self.units.worker();
        let mut share = Share::default();
        loop {
            let unit = self.next.fetch_add(1, Ordering::Relaxed);
            if unit >= self.units.len() {
                return Ok(share);
            }
            self.stop.check()?;
            let sums = worker(unit, self.observer.drafts(), &self.stop)?;
            self.observer.finished(&sums)?;
            self.tally.finish(&sums);
            for (interval, sum) in sums {
                share.sum = add(share.sum, sum)?;
                share.positions += interval.end - interval.start;
            }
        }
    }
}

/// Adds the shares up, if they hold every position. A failure outranks the stops that it caused.
pub(super) fn reduce(mut shares: Vec<Result<Share>>, positions: u64) -> Result<u128> {
    shares.sort_by_key(|share| matches!(share, Err(Error::Cancelled)));
    let mut total = Share::default();
    for share in shares {
        let share = share?;
        total.sum = add(total.sum, share.sum)?;
        total.positions += share.positions;
    }
    if total.positions != positions {
        let added = total.positions;
        return Err(Error::Mismatch(format!("{added} of {positions} positions were added up")));
    }
    Ok(total.sum)
}
