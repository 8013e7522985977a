//! The time and the memory that a count will need, guessed before its walks are known.

use super::numbering::{Numbering, RingPair};
use super::ring::Layer;
use super::tuning::Settings;
use crate::methods::split::tuning::limits::{BYTES_PER_MEMBER, FORECAST_CACHE_BYTES, MOST_MEMBERS};
use crate::simd::Isa;

/// A position, with its share of a walk and of a record, takes about so many bytes.
const BYTES_PER_POSITION: u64 = 200;

/// Neighbouring walks overlap, so the cache has room for a little more than those that are being worked.
const SPARE_WALKS: f64 = 0.4;

/// Tables of many sizes come and go, and the allocator keeps the gaps that they leave.
const FOR_GAPS: f64 = 1.4;

/// A thread that keeps no tables needs so many bytes besides its share of the cache, which is then empty.
/// The number is fitted to the measured peak of N = 32.
const FOR_UNKEPT_TABLES: f64 = 220e6;

pub(super) struct Forecast {
    pub(super) isa: Isa,
    positions: u64,
    /// For each layer that has any work.
    layers: Vec<OfLayer>,
}

struct OfLayer {
    cycles_per_cell: f64,
    /// The bytes of the tables of the largest walk on a pair of tiles, and of all the layer's tables.
    walk_bytes: f64,
    table_bytes: f64,
    /// The bytes that each thread needs besides.
    thread_bytes: f64,
}

impl OfLayer {
    fn new(layer: &Layer, isa: Isa) -> Self {
        let settings = Settings::new(layer, isa, FORECAST_CACHE_BYTES, usize::MAX);
        let Settings { usual_tasks, usual_live, .. } = settings;
        let steps = layer.walk_of_rows(0);
        let cycles = settings.step_cycles(usual_tasks, usual_live).of_leg(&steps);
        let cells = usual_tasks * steps.len() * usual_live * usual_live;
        let all_sets = layer.all_sets();
        let tile_sets = settings.sizes.tile_sets;
        let tasks = settings.sizes.most_tasks(tile_sets).clamp(layer.rings[0].sets.len(), all_sets);
        let mut walk_bytes = settings.sizes.table_bytes(tasks, tile_sets);
        let mut thread_bytes = settings.thread_bytes(tasks);
        // In the outermost layers even one ring has too many tables. They are then built again at each
        // step, and the lists that they are built from come on top of a full cache.
        let excess = walk_bytes - settings.sizes.most_table_bytes;
        if excess > 0.0 {
            walk_bytes -= excess;
            thread_bytes += if settings.sizes.keeps_tables {
                excess.max(MOST_MEMBERS * BYTES_PER_MEMBER)
            } else {
                FOR_UNKEPT_TABLES
            };
        }
        OfLayer {
            cycles_per_cell: cycles / cells as f64,
            walk_bytes,
            table_bytes: settings.sizes.table_bytes(all_sets, all_sets),
            thread_bytes,
        }
    }
}

impl Forecast {
    pub(super) fn new(numbering: &Numbering, isa: Isa) -> Self {
        let layers = numbering.layers_with_room().map(|layer| OfLayer::new(layer, isa)).collect();
        Forecast { isa, positions: numbering.layout().positions(), layers }
    }

    /// The time of a position, in a walk of the usual size.
    pub(super) fn cycles(&self, numbering: &Numbering, pair: RingPair) -> f64 {
        let layer = &numbering.layers[pair.layer];
        let tasks = layer.rings[pair.even_ring].sets.len() * layer.steps(pair.odd_ring);
        let cells = tasks * layer.live_sets(pair.odd_ring).pow(2);
        cells as f64 * self.layers[pair.layer].cycles_per_cell
    }

    fn most(&self, bytes: impl Fn(&OfLayer) -> f64) -> f64 {
        self.layers.iter().map(bytes).fold(0.0, f64::max)
    }

    /// The room for shared tables. A walk needs its tables at every step, so each thread's must fit.
    pub(super) fn table_bytes(&self, threads: usize) -> usize {
        let of_walks = self.most(|layer| layer.walk_bytes) * (threads as f64 + SPARE_WALKS);
        of_walks.min(self.layers.iter().map(|layer| layer.table_bytes).sum()) as usize
    }

    /// The bytes of a count at its peak.
    pub(super) fn bytes(&self, threads: usize) -> u64 {
        let of_threads = self.most(|layer| layer.thread_bytes) * threads as f64;
        let of_tables = FOR_GAPS * self.table_bytes(threads) as f64;
        (of_tables + of_threads) as u64 + BYTES_PER_POSITION * self.positions
    }
}
