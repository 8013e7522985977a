//! A plan whose work is a loop on every thread: how timings go through the engine.

use std::sync::{Mutex, PoisonError};

use super::cuts::{Search, Searcher};
use super::run::Engine;
use super::stop::Stop;
use crate::Result;

struct EachThread<'a, T> {
    threads: usize,
    work: &'a (dyn Fn(u64, &Stop) -> Result<T> + Sync),
    results: Mutex<Vec<T>>,
}

impl Engine<'_> {
    /// Calls `work` once for each thread, with its number. All the calls need `memory` together.
    pub(crate) fn on_each_thread<T: Send>(
        &mut self,
        memory: u64,
        work: impl Fn(u64, &Stop) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        crate::resources::require(memory, self.threads)?;
        let plan = EachThread { threads: self.threads, work: &work, results: Mutex::default() };
        self.total(&plan)?;
        Ok(plan.results.into_inner().unwrap_or_else(PoisonError::into_inner))
    }
}

impl<T: Send> Search for EachThread<'_, T> {
    fn shape(&self) -> (u64, u64) {
        (self.threads as u64, 1)
    }

    fn searcher(&self) -> Searcher<'_> {
        Box::new(|unit, stop| {
            let result = (self.work)(unit.start, stop)?;
            self.results.lock().unwrap_or_else(PoisonError::into_inner).push(result);
            Ok(0)
        })
    }
}
