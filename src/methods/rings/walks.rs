//! Cuts positions into walks.
//!
//! One walk of a ring of odd rows takes a few rings of even rows along, and so works a few positions at once.
//! The more it takes, the larger its joins are, and large joins are the quickest.

use super::forecast::Forecast;
use super::layer_work::LayerWork;
use super::numbering::{Numbering, RingPair};
use super::tuning::StepCycles;
use crate::engine::equal_shares;
use crate::methods::split::tuning::limits::MOST_CYCLES;

/// A walk is to take no longer than so many times a thread's share of all the work.
const SHARES_PER_WALK: f64 = 1.6;

/// A table is built about once in so many of the walks that need it.
const WALKS_PER_NEW_TABLE: f64 = 4.0;

pub(super) struct Walk {
    pub(super) layer_work: usize,
    /// The position of its first ring of even rows.
    pub(super) first: RingPair,
    /// Its rings of even rows.
    pub(super) even_rings: Vec<usize>,
    /// The number of live tiles of each parity.
    pub(super) tiles: usize,
    pub(super) step_cycles: StepCycles,
    /// Its whole time, with its share of building the tables.
    pub(super) cycles: f64,
    /// Whether it takes too long to be lost. It then has only one ring.
    pub(super) saves_drafts: bool,
}

/// Decides how many rings of even rows a walk has.
pub(super) struct WalkCutter<'a> {
    numbering: &'a Numbering,
    forecast: &'a Forecast,
    longest_walk: f64,
}

impl<'a> WalkCutter<'a> {
    /// `all` are the positions that are to be worked.
    pub(super) fn new(
        numbering: &'a Numbering,
        forecast: &'a Forecast,
        all: &[RingPair],
        threads: usize,
    ) -> Self {
        let mut cutter = WalkCutter { numbering, forecast, longest_walk: MOST_CYCLES };
        let share = cutter.cycles(all) / threads as f64;
        cutter.longest_walk = (SHARES_PER_WALK * share).min(MOST_CYCLES);
        cutter
    }

    fn cycles(&self, pairs: &[RingPair]) -> f64 {
        pairs.iter().map(|&pair| self.forecast.cycles(self.numbering, pair)).sum()
    }

    fn tasks(&self, pairs: &[RingPair]) -> usize {
        let rings = &self.numbering.layers[pairs[0].layer].rings;
        pairs.iter().map(|pair| rings[pair.even_ring].sets.len()).sum()
    }

    /// Cuts some positions with the same odd rows into equal walks of about `most_tasks` or fewer.
    fn cut<'b>(
        &self,
        pairs: &'b [RingPair],
        most_tasks: usize,
    ) -> impl Iterator<Item = &'b [RingPair]> {
        let for_size = self.tasks(pairs).div_ceil(most_tasks.max(1));
        let for_time = (self.cycles(pairs) / self.longest_walk).ceil() as usize;
        let walks = for_size.max(for_time).clamp(1, pairs.len());
        equal_shares(pairs, walks)
    }

    /// The mean number of tasks in the walks of some positions of a layer, if only time limited a walk.
    pub(super) fn usual_tasks(&self, pairs: &[RingPair]) -> usize {
        let walks = pairs.chunk_by(have_same_odd_rows).flat_map(|it| self.cut(it, usize::MAX));
        let weighted: f64 =
            walks.map(|of_walk| self.cycles(of_walk) * self.tasks(of_walk) as f64).sum();
        (weighted / self.cycles(pairs)) as usize
    }

    /// The walks of the positions of a layer, which has this `number`. Those with about the same even rows
    /// follow each other, so that few tables are needed at a time.
    pub(super) fn walks(
        &self,
        layer_work: &LayerWork,
        number: usize,
        pairs: &[RingPair],
    ) -> Vec<Walk> {
        let LayerWork { layer, settings, .. } = layer_work;
        let mut walks = Vec::new();
        for pairs in pairs.chunk_by(have_same_odd_rows) {
            let odd_ring = pairs[0].odd_ring;
            let live = layer.live_sets(odd_ring);
            let steps = layer.walk_of_rows(odd_ring);
            for of_walk in self.cut(pairs, settings.sizes.most_tasks(live)) {
                let tasks = self.tasks(of_walk);
                let step_cycles = settings.step_cycles(tasks, live);
                let cycles = step_cycles.of_leg(&steps)
                    + settings.table_cycles(tasks, live) / WALKS_PER_NEW_TABLE;
                walks.push(Walk {
                    layer_work: number,
                    first: of_walk[0],
                    even_rings: of_walk.iter().map(|pair| pair.even_ring).collect(),
                    tiles: layer_work.live_tiles(odd_ring),
                    step_cycles,
                    cycles,
                    saves_drafts: of_walk.len() == 1 && cycles > MOST_CYCLES,
                });
            }
        }
        walks.sort_by_key(|walk| walk.even_rings[walk.even_rings.len() / 2]);
        walks
    }
}

fn have_same_odd_rows(a: &RingPair, b: &RingPair) -> bool {
    a.odd_ring == b.odd_ring
}
