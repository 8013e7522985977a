//! The time and the memory that a count will need, guessed before its batches are known. The guess
//! for each layer assumes that all of it is counted.

use std::sync::OnceLock;

use super::settings::{BatchSize, Circumstances, Settings};
use crate::methods::colour::tasks::Tasks;
use crate::methods::split::lines::{LineSet, choose};
use crate::methods::split::open::LineChoice;
use crate::methods::split::tuning::limits::{BYTES_PER_MEMBER, FORECAST_CACHE_BYTES};
use crate::simd::Isa;

const MIB: f64 = (1 << 20) as f64;

/// The tasks, idle intervals and units of a wave take about so many bytes for each position.
const BYTES_PER_POSITION: u64 = 5;

pub(crate) struct Forecast {
    pub(crate) isa: Isa,
    /// By layer.
    layers: Vec<OnceLock<OfLayer>>,
}

struct OfLayer {
    cycles_per_cell: f64,
    /// The bytes of a batch's tables on a pair of tiles, and those that its thread needs besides.
    bytes: [f64; 2],
    /// The bytes of all the tables of the layer.
    all_tables: f64,
}

impl Forecast {
    pub(crate) fn new(tasks: &Tasks, isa: Isa) -> Self {
        Forecast { isa, layers: (0..tasks.layers()).map(|_| OnceLock::new()).collect() }
    }

    fn of_layer(&self, tasks: &Tasks, layer: u32) -> &OfLayer {
        self.layers[layer as usize].get_or_init(|| {
            let lines = tasks.lines;
            let open = &tasks.open;
            let count = |sets: Option<LineChoice>| {
                sets.map_or(1.0, |it| choose(it.among.count_ones(), it.count)).round()
            };
            let row_sets = count(open.row_choice(layer, 0));
            let mut sets = [0, 1].map(|parity| count(open.column_choice(layer, parity)));
            sets[0] /= 1.0 + f64::from(lines.mirrors_columns());
            let widest =
                BatchSize { tasks: row_sets as usize, live: sets.map(|sets| sets.ceil() as usize) };
            // Where cells stand for their transposes, an average batch has three in four sets live.
            let live = |sets: usize| if lines.transposes() { (3 * sets).div_ceil(4) } else { sets };
            let usual = BatchSize { live: widest.live.map(live), ..widest };
            let circumstances = Circumstances {
                isa: self.isa,
                cache_bytes: FORECAST_CACHE_BYTES,
                usual,
                widest: widest.live,
                most_families: usize::MAX,
                sample: &[],
            };
            let settings = Settings::new(open, layer, circumstances);
            let usual =
                BatchSize { tasks: usual.tasks.min(settings.most_tasks(usual.live)), ..usual };
            let cells = (usual.tasks * usual.live[0] * usual.live[1]) as f64;
            OfLayer {
                cycles_per_cell: settings.cycles(usual, 0.0) / cells,
                bytes: settings.bytes(widest),
                all_tables: BYTES_PER_MEMBER * row_sets * settings.members(widest.live),
            }
        })
    }

    /// The time of a task with these black rows, in a batch of the usual size.
    pub(crate) fn cycles(&self, tasks: &Tasks, rows: LineSet) -> f64 {
        let [evens, odds] = tasks.layer(rows).live(rows);
        (evens * odds + 1) as f64
            * self.of_layer(tasks, tasks.layer_number(rows) as u32).cycles_per_cell
    }

    fn most(&self, tasks: &Tasks, bytes: impl Fn(&OfLayer) -> f64) -> f64 {
        tasks.possible_layers().map(|layer| bytes(self.of_layer(tasks, layer))).fold(0.0, f64::max)
    }

    /// The room for shared tables. Neighbouring batches have much the same tables, so a few batches'
    /// worth is enough.
    pub(crate) fn table_bytes(&self, tasks: &Tasks, threads: usize) -> usize {
        let wanted = |layer: &OfLayer| {
            layer.all_tables.min(
                (3.0 * layer.bytes[0]).min(64.0 * MIB)
                    + layer.bytes[0] * (threads as f64).sqrt() / 2.0,
            )
        };
        self.most(tasks, wanted) as usize
    }

    /// The bytes of a wave of so many positions at its peak.
    pub(crate) fn bytes(&self, tasks: &Tasks, threads: usize, positions: u64) -> u64 {
        let shared = self.table_bytes(tasks, threads) as f64;
        let of_layer = |OfLayer { bytes: [tables, scratch], all_tables, .. }: &OfLayer| {
            all_tables.min(shared + tables * threads as f64) + scratch * threads as f64
        };
        self.most(tasks, of_layer) as u64 + BYTES_PER_POSITION * positions
    }
}
