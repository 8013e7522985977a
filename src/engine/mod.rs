//! The one engine: runs a plan's units on a rayon pool, reports progress, stops when asked, and
//! adds up. It knows no method's insides, and it is the only module that knows rayon.

mod each_thread;
mod plan;
mod progress;
mod stop;
#[cfg(test)]
mod tests;
mod units;

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

pub(crate) use plan::{Demand, Interval, Plan, Steps, Worker};
pub use progress::Progress;
use progress::{Meter, Tally};
pub use stop::Cancel;
pub(crate) use stop::{Stop, Stoppable};
pub(crate) use units::Units;

use crate::{Error, Result};

const REPORT_EVERY: Duration = Duration::from_millis(100);

/// Sees each unit's sum as it ends. An error stops the run.
pub(crate) trait Observer: Sync {
    /// Called on the worker's thread.
    fn finished(&self, _unit: &Interval, _sum: u128) -> Result<()> {
        Ok(())
    }

    /// Called on the caller's thread, about ten times a second.
    fn tick(&self) -> Result<()> {
        Ok(())
    }

    /// Whether each unit is written down, which makes tiny units costly.
    fn records(&self) -> bool {
        false
    }
}

impl Observer for () {}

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

    /// The sum of the intervals `todo`, whose units are started in order.
    pub(crate) fn run(
        &mut self,
        plan: &dyn Plan,
        todo: &[Interval],
        observer: &dyn Observer,
    ) -> Result<u128> {
        let units = Units::new(plan, todo, self.threads, observer.records());
        let threads = (self.threads as u64).min(units.len().max(1)) as usize;
        crate::memory::require(plan.memory(threads), threads)?;
        let pool =
            rayon::ThreadPoolBuilder::new().num_threads(threads).build().map_err(|error| {
                Error::Limit(format!("cannot start {threads} threads ({error}); ask for fewer"))
            })?;
        let tally = Tally::new(plan, &units);
        let meter = Meter::new(plan, &units, &tally);
        let stop = Stop::new(self.cancel);
        let run =
            Run { plan, units: &units, next: AtomicU64::new(0), tally: &tally, stop, observer };

        let mut shares = Vec::new();
        pool.in_place_scope(|scope| {
            // Also on a panic in the callback, or the scope would wait for the whole count.
            let _stop_on_exit = StopOnDrop(&run.stop);
            let (sender, receiver) = channel();
            for _ in 0..threads {
                let (sender, run) = (sender.clone(), &run);
                scope.spawn(move |_| drop(sender.send(run.work())));
            }
            drop(sender);
            loop {
                let share = match receiver.recv_timeout(REPORT_EVERY) {
                    Ok(share) => share,
                    Err(RecvTimeoutError::Disconnected) => break,
                    Err(RecvTimeoutError::Timeout) => {
                        self.report(&meter);
                        let Err(error) = observer.tick() else { continue };
                        Err(error)
                    }
                };
                if share.is_err() {
                    run.stop.raise();
                }
                shares.push(share);
            }
        });
        let total = reduce(shares, units.len())?;
        self.report(&meter);
        Ok(total)
    }

    fn report(&mut self, meter: &Meter) {
        if let Some(progress) = &mut self.progress {
            progress(meter.read());
        }
    }
}

struct StopOnDrop<'a>(&'a Stop);

impl Drop for StopOnDrop<'_> {
    fn drop(&mut self) {
        self.0.raise();
    }
}

/// What the workers of one run share.
struct Run<'a> {
    plan: &'a dyn Plan,
    units: &'a Units,
    next: AtomicU64,
    tally: &'a Tally,
    stop: Stop,
    observer: &'a dyn Observer,
}

/// What one worker counted.
#[derive(Default)]
struct Share {
    sum: u128,
    units: u64,
}

impl Run<'_> {
    /// Takes units in order, not by halving the range: neighbours share their tables.
    fn work(&self) -> Result<Share> {
        let mut worker = self.plan.worker();
        let mut share = Share::default();
        loop {
            let index = self.next.fetch_add(1, Ordering::Relaxed);
            if index >= self.units.len() {
                return Ok(share);
            }
            self.stop.check()?;
            let unit = self.units.get(index);
            let sum = worker(unit.clone(), &self.stop)?;
            self.observer.finished(&unit, sum)?;
            self.tally.finish(&unit);
            share.sum = share.sum.checked_add(sum).ok_or_else(Error::overflow)?;
            share.units += 1;
        }
    }
}

/// Adds the shares up, if they hold every unit. A failure outranks the stops that it caused.
fn reduce(mut shares: Vec<Result<Share>>, units: u64) -> Result<u128> {
    shares.sort_by_key(|share| matches!(share, Err(Error::Cancelled)));
    let mut total = Share::default();
    for share in shares {
        let share = share?;
        total.sum = total.sum.checked_add(share.sum).ok_or_else(Error::overflow)?;
        total.units += share.units;
    }
    if total.units != units {
        return Err(Error::Mismatch(format!("{} of {units} units were added up", total.units)));
    }
    Ok(total.sum)
}
