//! The colour split as a plan. A position is a row set, without the rows whose colour is forced. It
//! stands for its orbit if it is the smallest in it. A part is a chunk.

use std::sync::OnceLock;
use std::time::Duration;

use super::batches::{Batches, Forecast};
use super::open::Open;
use super::tasks::{Tasks, shard_cost};
use crate::Board;
use crate::engine::{Interval, Plan, Prober, Trial, UnitSample, Units, cut};
use crate::simd::Isa;

/// The positions whose tasks are gathered at once. That is a million tasks or two, and so many
/// neighbours fill any batch.
const WAVE_WIDTH: u64 = 1 << 24;

pub(crate) struct ColourPlan {
    tasks: Tasks,
    forecast: Forecast,
    /// A smaller board, to be timed in place of this one.
    stand_in: OnceLock<Box<ColourPlan>>,
}

impl ColourPlan {
    /// The board is flat, and at most 32 wide.
    pub(crate) fn new(board: &Board, isa: Isa) -> Self {
        ColourPlan::of(Open::of(board), isa)
    }

    fn of(open: Open, isa: Isa) -> Self {
        let tasks = Tasks::new(open);
        ColourPlan { forecast: Forecast::new(&tasks, isa), tasks, stand_in: OnceLock::new() }
    }
}

impl Plan for ColourPlan {
    fn parts(&self) -> u64 {
        self.tasks.positions() / self.tasks.chunk_width()
    }

    fn part_width(&self) -> u64 {
        self.tasks.chunk_width()
    }

    fn cost(&self, position: u64) -> f64 {
        let task = self.tasks.at(position as u32);
        task.map_or(0.0, |task| {
            shard_cost(self.tasks.lines, self.tasks.layer(task.rows), task.rows)
        })
    }

    fn effort(&self, position: u64) -> f64 {
        self.tasks
            .at(position as u32)
            .map_or(0.0, |task| self.forecast.cycles(&self.tasks, task.rows))
    }

    fn subtrees(&self) -> Option<Vec<bool>> {
        None
    }

    fn memory(&self, threads: usize) -> u64 {
        self.forecast.bytes(&self.tasks, threads, self.whole().end.min(WAVE_WIDTH))
    }

    fn waves(&self, todo: &[Interval]) -> Vec<Vec<Interval>> {
        let (mut waves, mut room) = (Vec::<Vec<Interval>>::new(), 0);
        for piece in todo.iter().flat_map(|interval| cut(interval.clone(), WAVE_WIDTH)) {
            let len = piece.end - piece.start;
            match waves.last_mut() {
                Some(wave) if len <= room => wave.push(piece),
                _ => {
                    waves.push(vec![piece]);
                    room = WAVE_WIDTH;
                }
            }
            room -= len;
        }
        waves
    }

    fn units(&self, todo: &[Interval], threads: usize) -> Box<dyn Units + '_> {
        Box::new(Batches::new(&self.tasks, &self.forecast, todo, threads))
    }

    fn trial(&self, todo: &[Interval], threads: usize, time: Duration) -> Box<dyn Trial + '_> {
        // Batches are known wave by wave, so the costliest wave stands for all.
        let waves = self.waves(todo);
        let samples = (1 << 18) / waves.len().max(1) as u64;
        let efforts: Vec<f64> =
            waves.iter().map(|wave| self.sampled_effort(wave, samples).max(1.0)).collect();
        let costliest = waves.iter().zip(&efforts).max_by(|a, b| a.1.total_cmp(b.1));
        let (wave, of_wave) = costliest.map_or((&[][..], 1.0), |(wave, &effort)| (wave, effort));
        let sample = UnitSample::new(self.units(wave, threads));
        let effort = sample.effort() * efforts.iter().sum::<f64>() / of_wave;
        // The largest board of which the time buys enough batches.
        let largest = if time.as_secs() < 2 { 21 } else { 23 };
        if self.tasks.positions() <= 1 << largest {
            return Box::new(BatchTrial { timed: self, sample, effort, stand_in: None });
        }
        let timed = self
            .stand_in
            .get_or_init(|| Box::new(ColourPlan::of(Open::empty(largest), self.forecast.isa)));
        let sample = UnitSample::new(timed.units(&[timed.whole()], 1));
        Box::new(BatchTrial { timed, sample, effort, stand_in: Some(timed.tasks.lines.n as usize) })
    }
}

struct BatchTrial<'a> {
    timed: &'a ColourPlan,
    sample: UnitSample<'a>,
    effort: f64,
    stand_in: Option<usize>,
}

impl Trial for BatchTrial<'_> {
    fn prober(&self) -> Prober<'_> {
        self.sample.prober(self.effort)
    }

    fn memory(&self, threads: usize) -> u64 {
        self.timed.memory(threads)
    }

    fn stand_in(&self) -> Option<usize> {
        self.stand_in
    }
}
