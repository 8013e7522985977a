//! Cuts positions into walks.
//!
//! The positions with the same odd rows are cut into **blocks** of a few rings of even rows, and each block is
//! one walk. A large block makes large joins, which are the quickest.

use std::ops::Range;

use super::forecast::Forecast;
use super::numbering::{Numbering, RingPair};
use super::stage::Stage;
use super::tuning::StepCycles;
use crate::methods::split::tuning::limits::MOST_CYCLES;

/// A walk is to take no longer than so many times a thread's share of all the work.
const SHARES_PER_WALK: f64 = 1.6;

/// A table is built about once in so many of the walks that need it.
const WALKS_PER_NEW_TABLE: f64 = 4.0;

pub(super) struct Walk {
    pub(super) stage: usize,
    /// The position of the first ring of its block.
    pub(super) first: RingPair,
    /// Its rings of even rows.
    pub(super) block: Vec<usize>,
    /// The number of live tiles of each parity.
    pub(super) tiles: usize,
    pub(super) step_cycles: StepCycles,
    /// Its whole time, with its share of building the tables.
    pub(super) cycles: f64,
    /// Whether it takes too long to be lost. It then has only one ring.
    pub(super) saves_drafts: bool,
}

/// One of so many equal parts of `len` things.
fn equal_part(len: usize, parts: usize, part: usize) -> Range<usize> {
    len * part / parts..len * (part + 1) / parts
}

/// Decides how many rings a block has.
pub(super) struct Blocks<'a> {
    numbering: &'a Numbering,
    forecast: &'a Forecast,
    longest_walk: f64,
}

impl<'a> Blocks<'a> {
    /// `all` are the positions that are to be worked.
    pub(super) fn new(
        numbering: &'a Numbering,
        forecast: &'a Forecast,
        all: &[RingPair],
        threads: usize,
    ) -> Self {
        let mut blocks = Blocks { numbering, forecast, longest_walk: MOST_CYCLES };
        let share = blocks.cycles(all) / threads as f64;
        blocks.longest_walk = (SHARES_PER_WALK * share).min(MOST_CYCLES);
        blocks
    }

    fn cycles(&self, pairs: &[RingPair]) -> f64 {
        pairs.iter().map(|&pair| self.forecast.cycles(self.numbering, pair)).sum()
    }

    fn tasks(&self, pairs: &[RingPair]) -> usize {
        let rings = &self.numbering.layers[pairs[0].layer].rings;
        pairs.iter().map(|pair| rings[pair.even_ring].sets.len()).sum()
    }

    /// Cuts some positions with the same odd rows into equal blocks of about `most_tasks` or fewer.
    fn cut<'b>(
        &self,
        pairs: &'b [RingPair],
        most_tasks: usize,
    ) -> impl Iterator<Item = &'b [RingPair]> {
        let for_size = self.tasks(pairs).div_ceil(most_tasks.max(1));
        let for_time = (self.cycles(pairs) / self.longest_walk).ceil() as usize;
        let blocks = for_size.max(for_time).clamp(1, pairs.len());
        (0..blocks).map(move |block| &pairs[equal_part(pairs.len(), blocks, block)])
    }

    /// The tasks in the block that some positions of a layer are in on average, if only time limits it.
    pub(super) fn usual_tasks(&self, pairs: &[RingPair]) -> usize {
        let blocks = pairs.chunk_by(have_same_odd_rows).flat_map(|it| self.cut(it, usize::MAX));
        let weighted: f64 = blocks.map(|block| self.cycles(block) * self.tasks(block) as f64).sum();
        (weighted / self.cycles(pairs)) as usize
    }

    /// The walks of the positions of a stage, which has this `number`. Those with about the same even rows
    /// follow each other, so that few tables are needed at a time.
    pub(super) fn walks(&self, stage: &Stage, number: usize, pairs: &[RingPair]) -> Vec<Walk> {
        let Stage { layer, settings, .. } = stage;
        let mut walks = Vec::new();
        for pairs in pairs.chunk_by(have_same_odd_rows) {
            let odd_ring = pairs[0].odd_ring;
            let live = layer.live_sets(odd_ring);
            let steps = layer.walk_of_rows(odd_ring);
            for block in self.cut(pairs, settings.sizes.most_tasks(live)) {
                let tasks = self.tasks(block);
                let step_cycles = settings.step_cycles(tasks, live);
                let cycles = step_cycles.of_leg(&steps)
                    + settings.table_cycles(tasks, live) / WALKS_PER_NEW_TABLE;
                walks.push(Walk {
                    stage: number,
                    first: block[0],
                    block: block.iter().map(|pair| pair.even_ring).collect(),
                    tiles: stage.live_tiles(odd_ring),
                    step_cycles,
                    cycles,
                    saves_drafts: block.len() == 1 && cycles > MOST_CYCLES,
                });
            }
        }
        walks.sort_by_key(|walk| walk.block[walk.block.len() / 2]);
        walks
    }
}

fn have_same_odd_rows(a: &RingPair, b: &RingPair) -> bool {
    a.odd_ring == b.odd_ring
}
