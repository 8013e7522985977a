//! Runs swarms on all threads, and hands their outcomes out in an order that depends only on the
//! seed. Whatever is decided from them is therefore the same on any number of threads.

use std::collections::VecDeque;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use super::outcome::{SwarmOutcome, Swarms};
use crate::engine::{Engine, Progress, Stop, Stopped, lock};
use crate::error::{Error, Result};
use crate::random::Random;

/// Threads take swarms for at most this long before the caller sees their outcomes.
const LONGEST_ROUND: Duration = Duration::from_millis(400);
/// A round holds its outcomes, so this bounds their memory.
const MOST_IN_ROUND: usize = 1 << 14;

/// An endless series of swarms of one size.
pub(super) struct Series<'a> {
    swarms: &'a dyn Swarms,
    size: usize,
    /// It gives each swarm its seed.
    seeds: Random,
    deadline: Option<Instant>,
    /// The time of all its rounds so far.
    elapsed: Duration,
    finished: VecDeque<Option<SwarmOutcome>>,
}

impl<'a> Series<'a> {
    pub(super) fn new(
        swarms: &'a dyn Swarms,
        size: usize,
        seeds: Random,
        deadline: Option<Instant>,
    ) -> Self {
        Series { swarms, size, seeds, deadline, elapsed: Duration::ZERO, finished: VecDeque::new() }
    }

    /// The next outcome, or [`Error::Cancelled`] once the caller or the deadline has stopped the work.
    pub(super) fn next(
        &mut self,
        engine: &mut Engine,
        progress: &dyn Fn() -> Progress,
    ) -> Result<SwarmOutcome> {
        if self.finished.is_empty() {
            self.run_round(engine, progress)?;
        }
        self.finished.pop_front().flatten().ok_or(Error::Cancelled)
    }

    fn run_round(&mut self, engine: &mut Engine, progress: &dyn Fn() -> Progress) -> Result<()> {
        let start = Instant::now();
        // The caller may need only a few more, so a round is short beside all those before it.
        let end = start + (self.elapsed / 8).min(LONGEST_ROUND);
        let Series { swarms, size, deadline, .. } = *self;
        let round = Mutex::new((&mut self.seeds, &mut self.finished));
        let work = |_, stop: &Stop| loop {
            let go_on = || match deadline {
                Some(deadline) if Instant::now() >= deadline => Err(Stopped),
                _ => stop.check(),
            };
            let (mut random, index) = {
                let (seeds, outcomes) = &mut *lock(&round);
                outcomes.push_back(None);
                (seeds.fork(), outcomes.len() - 1)
            };
            let Ok(outcome) = swarms.swarm(size, &mut random, &go_on) else { return Ok(()) };
            lock(&round).1[index] = Some(outcome);
            if Instant::now() >= end || index >= MOST_IN_ROUND || go_on().is_err() {
                return Ok(());
            }
        };
        let memory = (size * swarms.bytes_per_path()) as u64;
        engine.on_threads(memory, work, || Some(progress()))?;
        self.elapsed += start.elapsed();
        Ok(())
    }
}
