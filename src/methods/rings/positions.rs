//! The method as the rest of the library sees it.

use std::sync::OnceLock;

use super::numbering::{Numbering, RingPair};
use super::schedule::Schedule;
use super::tuning::{Settings, WalkSize};
use crate::engine::{Interval, Units};
use crate::methods::Layout;
use crate::methods::split::lines::Lines;
use crate::methods::split::room::RoomForQueens;
use crate::methods::split::tuning::limits::FORECAST_CACHE_BYTES;
use crate::simd::Isa;

pub(crate) struct Rings {
    pub(super) numbering: Numbering,
    pub(super) room: RoomForQueens,
    pub(super) isa: Isa,
    forecasts: Vec<OnceLock<f64>>,
}

impl Rings {
    /// The size is even, and at most 32.
    pub(crate) fn new(n: usize, isa: Isa) -> Rings {
        let lines = Lines::new(n as u32);
        let numbering = Numbering::new(lines);
        let forecasts = numbering.layers.iter().map(|_| OnceLock::new()).collect();
        Rings { numbering, room: RoomForQueens::new(lines), isa, forecasts }
    }

    pub(crate) fn layout(&self) -> Layout {
        self.numbering.layout()
    }

    /// The rings of a position, unless its sum is surely 0.
    pub(super) fn work_at(&self, position: u64) -> Option<RingPair> {
        let has_room = |pair: &RingPair| {
            self.room.is_on_some_rows(2 * self.numbering.layers[pair.layer].number)
        };
        let only = super::tuning::knob("LAYER", 0.0) as u32;
        self.numbering
            .at(position)
            .filter(has_room)
            .filter(|it| only == 0 || self.numbering.layers[it.layer].number == only)
    }

    pub(super) fn cycles(&self, pair: RingPair) -> f64 {
        let layer = &self.numbering.layers[pair.layer];
        let per_cell = self.forecasts[pair.layer].get_or_init(|| {
            let settings = Settings::new(layer, self.isa, FORECAST_CACHE_BYTES, usize::MAX);
            let live = (layer.live_sets(layer.rings.len() - 1) * 4).div_ceil(5);
            let size = WalkSize {
                tasks: settings.most_tasks(live).min(live).max(layer.rings[0].sets.len()),
                live,
                steps: layer.steps(0),
            };
            settings.cycles(size, 0.0) / (size.tasks * live * live * size.steps) as f64
        });
        let live = layer.live_sets(pair.odd_ring);
        per_cell
            * (layer.rings[pair.even_ring].sets.len() * live * live * layer.steps(pair.odd_ring))
                as f64
    }

    pub(crate) fn effort(&self, position: u64) -> f64 {
        self.work_at(position).map_or(0.0, |pair| self.cycles(pair))
    }

    pub(super) fn table_bytes(&self, threads: usize) -> usize {
        (super::tuning::knob("CACHE", 150.0) as usize) << 20
    }

    pub(crate) fn memory(&self, threads: usize) -> u64 {
        1 << 20
    }

    pub(crate) fn units(&self, todo: &[Interval], threads: usize) -> Box<dyn Units + '_> {
        Box::new(Schedule::new(self, todo, threads))
    }
}
