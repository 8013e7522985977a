//! The method as the rest of the library sees it.

use super::forecast::Forecast;
use super::numbering::{Numbering, RingPair};
use super::schedule::Schedule;
use crate::engine::{Interval, Units};
use crate::methods::Layout;
use crate::methods::split::lines::Lines;
use crate::simd::Isa;

pub(crate) struct Rings {
    numbering: Numbering,
    forecast: Forecast,
}

/// The facts about a position by which shards are dealt. They must never change.
pub(crate) struct PositionSize {
    /// The size of the board.
    pub(crate) n: u32,
    /// The number of black's even rows, which is that of its odd rows too.
    pub(crate) layer: u32,
    /// The number of row sets that are worked.
    pub(crate) tasks: usize,
    /// The number of live column sets of either parity.
    pub(crate) column_sets: usize,
}

impl Rings {
    /// The size is even, and at most 32.
    pub(crate) fn new(n: usize, isa: Isa) -> Rings {
        let numbering = Numbering::new(Lines::new(n as u32));
        Rings { forecast: Forecast::new(&numbering, isa), numbering }
    }

    pub(crate) fn layout(&self) -> Layout {
        self.numbering.layout()
    }

    /// Returns `None` for a position that has no work.
    pub(crate) fn size_of(&self, position: u64) -> Option<PositionSize> {
        let RingPair { layer, odd_ring, even_ring } = self.numbering.at(position)?;
        let layer = &self.numbering.layers[layer];
        Some(PositionSize {
            n: layer.lines.n,
            layer: layer.number,
            tasks: layer.rings[even_ring].sets.len() * layer.steps(odd_ring),
            column_sets: layer.live_sets(odd_ring),
        })
    }

    pub(crate) fn effort(&self, position: u64) -> f64 {
        self.numbering.at(position).map_or(0.0, |pair| self.forecast.cycles(&self.numbering, pair))
    }

    pub(crate) fn memory(&self, threads: usize) -> u64 {
        self.forecast.bytes(threads)
    }

    pub(crate) fn units(&self, todo: &[Interval], threads: usize) -> Box<dyn Units + '_> {
        Box::new(Schedule::new(&self.numbering, &self.forecast, todo, threads))
    }
}
