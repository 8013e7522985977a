//! The method as the rest of the library sees it.
//!
//! A position is a set of black rows, written as a number; rows whose colour the board forces are left
//! out. Row sets that are mirror images of each other have equal sums, so the least of them gets the
//! sum of all, and the others get 0. A chunk is a 4096th of the positions.

use super::batches::Batches;
use super::tasks::Tasks;
use super::tuning::Forecast;
use crate::board::Board;
use crate::engine::{Interval, Units, cut};
use crate::methods::Layout;
use crate::methods::split::open::Open;
use crate::simd::Isa;

/// The positions whose tasks are gathered at once. That is a million tasks or two, and so many
/// neighbours fill any batch.
const WAVE_WIDTH: u64 = 1 << 24;

pub(crate) struct ColourSplit {
    tasks: Tasks,
    forecast: Forecast,
}

/// The facts about a task by which shards are dealt. They must never change.
pub(crate) struct TaskSize {
    /// The size of the board.
    pub(crate) n: u32,
    /// For black and for white, the number of its even rows and of its odd rows.
    pub(crate) rows: [[u32; 2]; 2],
    /// The number of sets of even columns that count for it, and of sets of odd columns.
    pub(crate) column_sets: [usize; 2],
}

impl ColourSplit {
    /// The board is flat, and at most 32 wide.
    pub(crate) fn new(board: &Board, isa: Isa) -> Self {
        let tasks = Tasks::new(Open::of(board));
        ColourSplit { forecast: Forecast::new(&tasks, isa), tasks }
    }

    pub(crate) fn layout(&self) -> Layout {
        let part_width = self.tasks.chunk_width();
        Layout { parts: self.tasks.positions() / part_width, part_width, radix: 2 }
    }

    /// Returns `None` for a position that has no task.
    pub(crate) fn task_size(&self, position: u64) -> Option<TaskSize> {
        let lines = self.tasks.lines;
        let black = self.tasks.at(position as u32)?;
        let by_parity = |rows: u32| [lines.even, lines.odd].map(|half| (rows & half).count_ones());
        let rank = lines.rank(black).first_half();
        Some(TaskSize {
            n: lines.n,
            rows: [black, lines.all ^ black].map(by_parity),
            column_sets: self
                .tasks
                .layer(black)
                .column_sets
                .each_ref()
                .map(|sets| sets.reaching(rank)),
        })
    }

    pub(crate) fn effort(&self, position: u64) -> f64 {
        self.tasks.at(position as u32).map_or(0.0, |rows| self.forecast.cycles(&self.tasks, rows))
    }

    pub(crate) fn memory(&self, threads: usize) -> u64 {
        self.forecast.bytes(&self.tasks, threads, self.tasks.positions().min(WAVE_WIDTH))
    }

    pub(crate) fn waves(&self, todo: &[Interval]) -> Vec<Vec<Interval>> {
        let mut waves = Vec::<Vec<Interval>>::new();
        let mut room = 0;
        for segment in todo.iter().flat_map(|interval| cut(interval.clone(), WAVE_WIDTH)) {
            let len = segment.end - segment.start;
            match waves.last_mut() {
                Some(wave) if len <= room => wave.push(segment),
                _ => {
                    waves.push(vec![segment]);
                    room = WAVE_WIDTH;
                }
            }
            room -= len;
        }
        waves
    }

    pub(crate) fn units(&self, todo: &[Interval], threads: usize) -> Box<dyn Units + '_> {
        Box::new(Batches::new(&self.tasks, &self.forecast, todo, threads))
    }
}
