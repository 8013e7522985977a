//! One **way** to sample: swarms of one kind, which are enlarged until they agree well enough.

use std::time::Instant;

use super::outcome::{SwarmOutcome, Swarms};
use super::series::Series;
use super::spread::Spread;
use crate::engine::{Engine, Progress};
use crate::error::Result;
use crate::random::Random;

const MOST_BYTES_OF_SWARM: usize = 192 << 20;

/// So many swarms try each size. They are not part of the answer: to keep them only if they agree
/// would leave out the rare large estimates, and bias the mean.
const TRIAL_SWARMS: u64 = 24;
/// A size passes its trial if this share of the swarms is effective; see [`Spread`].
const SHARE_TO_PASS: f64 = 0.6;
/// If the share falls below this after so many more, the trial was lucky, and the swarms are enlarged
/// after all.
const SHARE_TO_GO_ON: f64 = 0.1;
const SWARMS_TO_DOUBT_TRIAL: u64 = 100;
const ENLARGEMENT: usize = 4;

pub(super) struct Way<'a> {
    swarms: &'a dyn Swarms,
    seeds: Random,
    deadline: Option<Instant>,
    /// The size of the swarms, and the most that it may grow to.
    size: usize,
    most_size: usize,
    series: Series<'a>,
    /// The swarms of that series so far.
    current: Spread,
    pub(super) is_on_trial: bool,
    /// Of all its series, the one that had the most paths, and their number.
    best: Spread,
    paths_of_best: f64,
    /// The work of all its swarms; see [`SwarmOutcome::work`].
    pub(super) work: f64,
}

impl<'a> Way<'a> {
    /// The swarms may grow to `most_size`, and in any case once.
    pub(super) fn new(
        swarms: &'a dyn Swarms,
        most_size: usize,
        mut seeds: Random,
        deadline: Option<Instant>,
    ) -> Way<'a> {
        let size = swarms.first_size();
        let of_use = (16.0 * swarms.most_paths()) as usize;
        let fitting = MOST_BYTES_OF_SWARM / swarms.bytes_per_path();
        Way {
            swarms,
            series: Series::new(swarms, size, seeds.fork(), deadline),
            seeds,
            deadline,
            size,
            most_size: most_size.max(ENLARGEMENT * size).min(of_use).min(fitting).max(size),
            current: Spread::EMPTY,
            is_on_trial: true,
            best: Spread::EMPTY,
            paths_of_best: 0.0,
            work: 0.0,
        }
    }

    /// The outcome of the next swarm, which is not added to anything.
    pub(super) fn next(
        &mut self,
        engine: &mut Engine,
        progress: &dyn Fn() -> Progress,
    ) -> Result<SwarmOutcome> {
        self.series.next(engine, progress)
    }

    pub(super) fn add(&mut self, outcome: &SwarmOutcome) {
        self.work += outcome.work;
        self.current.add(outcome.log_estimate);
        let paths = self.current.swarms as f64 * self.size as f64;
        if (self.current.has_met_one(), paths) >= (self.best.has_met_one(), self.paths_of_best) {
            self.best = self.current;
            self.paths_of_best = paths;
        }
        let share = self.current.effective_share();
        if self.is_on_trial && self.current.swarms == TRIAL_SWARMS {
            self.begin_series(share < SHARE_TO_PASS && !self.is_largest());
        } else if self.current.swarms >= SWARMS_TO_DOUBT_TRIAL
            && share < SHARE_TO_GO_ON
            && !self.is_largest()
        {
            self.begin_series(true);
        }
    }

    /// A series of a new size is a trial.
    fn begin_series(&mut self, must_enlarge: bool) {
        if must_enlarge {
            self.size = (ENLARGEMENT * self.size).min(self.most_size);
        }
        self.is_on_trial = must_enlarge;
        self.series = Series::new(self.swarms, self.size, self.seeds.fork(), self.deadline);
        self.current = Spread::EMPTY;
    }

    fn is_largest(&self) -> bool {
        self.size == self.most_size
    }

    /// Whether even the trial of its largest swarms met no solution.
    pub(super) fn has_given_up(&self) -> bool {
        !self.is_on_trial && !self.best.has_met_one()
    }

    /// Whether so many swarms have run since the last trial.
    pub(super) fn has_run(&self, swarms: u64) -> bool {
        !self.is_on_trial && self.current.swarms >= swarms
    }

    /// Whether that is so, and they can grow no more.
    pub(super) fn has_run_largest(&self, swarms: u64) -> bool {
        self.has_run(swarms) && self.is_largest()
    }

    /// The swarms since the last trial if there are so many, or else its best series.
    pub(super) fn spread(&self, swarms: u64) -> Spread {
        if self.has_run(swarms) && self.current.has_met_one() { self.current } else { self.best }
    }
}
