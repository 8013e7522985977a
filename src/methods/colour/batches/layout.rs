//! How a layer is cut into batches and tiles, and what that costs in time and memory.

use std::iter::zip;

use super::model::{PER_CELL, PER_PARTNER, PER_TABLED, Size, Tactic};
use super::odds::Odds;
use crate::methods::colour::lines::{Colour, LineSet};
use crate::methods::colour::open::Open;
use crate::methods::colour::tables::code::MOST_SETS;
use crate::simd::{Isa, MAX_BYTES};

/// The rows of cells in one join. The lesser limit keeps them in the second cache; the greater
/// allows longer keys, which large boards gain more from.
const FEW_ROWS: usize = 5_000;
const MOST_ROWS: usize = 12_000;

/// The column sets in a tile, where there are tasks enough to fill the rows.
const USUAL_TILE: usize = 512;

/// The placements of a tile on one row set, and the members of a whole batch. They bound the memory.
const MOST_IN_TILE: f64 = 4e6;
const MOST_MEMBERS: f64 = 12e6;

/// A tile of widely spread columns has up to so many times the usual placements.
const FULLEST: f64 = 1.3;

/// A batch: its tasks, and its live column sets on each axis.
#[derive(Clone, Copy)]
pub(super) struct Extent {
    pub(super) tasks: usize,
    pub(super) live: [usize; 2],
}

pub(super) struct Layout {
    /// By colour. A colour's members have the columns of the axis of its own number.
    pub(super) tactics: [Tactic; 2],
    /// The column sets in a tile of each axis.
    pub(super) tile: [usize; 2],
    /// The most tasks whose members fit the memory.
    most_tasks: usize,
    most_rows: usize,
}

impl Layout {
    /// For batches like `usual`, before they are cut to size, of which the widest has `widest` sets.
    /// `sample` has black's rows in some of their tasks.
    pub(super) fn new(
        open: &Open,
        layer: u32,
        isa: Isa,
        usual: Extent,
        widest: [usize; 2],
        sample: &[LineSet],
    ) -> Layout {
        let odds = Colour::BOTH.map(|colour| Odds::new(open, layer, colour, sample));
        // Tiles are equal, and hold whole vectors of lanes if they can.
        let fullest = odds.iter().flat_map(|odds| odds.per_set).fold(1.0, f64::max);
        // With few tasks, only wide tiles give enough members for long keys.
        let most = (MOST_ROWS / usual.tasks)
            .clamp(USUAL_TILE, MOST_SETS)
            .min((MOST_IN_TILE / fullest) as usize);
        let step = if most >= MAX_BYTES { MAX_BYTES } else { 1 };
        let most = (most / step * step).max(1);
        let tile = widest
            .map(|sets| sets.div_ceil(sets.div_ceil(most).max(1)).next_multiple_of(step).max(1));
        let of_task = fullest
            * zip(tile, widest).map(|(tile, sets)| tile.min(sets)).max().unwrap_or(1) as f64;
        let most_tasks = (MOST_MEMBERS / of_task) as usize;
        let with_rows = |most_rows: usize| {
            let most = most_tasks_of(most_tasks, most_rows, tile, usual.live);
            let batch = Extent { tasks: usual.tasks.div_ceil(usual.tasks.div_ceil(most)), ..usual };
            let tactics = Colour::BOTH
                .map(|colour| Tactic::best(&odds[colour as usize], isa, size(colour, tile, batch)));
            let layout = Layout { tactics, tile, most_tasks, most_rows };
            (layout.cycles(batch, 0.0) / batch.tasks as f64, layout)
        };
        let most = with_rows(MOST_ROWS);
        if usual.tasks <= most_tasks_of(most_tasks, FEW_ROWS, tile, usual.live) {
            return most.1;
        }
        let few = with_rows(FEW_ROWS);
        if few.0 < most.0 { few.1 } else { most.1 }
    }

    pub(super) fn most_tasks(&self, live: [usize; 2]) -> usize {
        most_tasks_of(self.most_tasks, self.most_rows, self.tile, live)
    }

    /// The colour with more members, whose tables are the ones not to build twice.
    pub(super) fn fuller(&self) -> Colour {
        Colour::BOTH[usize::from(self.tactics[1].per_set[0] > self.tactics[0].per_set[0])]
    }

    /// The time of a batch, of whose tables this share must be built.
    pub(super) fn cycles(&self, batch: Extent, new_tables: f64) -> f64 {
        let tiles = [0, 1].map(|axis| batch.live[axis].div_ceil(self.tile[axis]) as f64);
        let of_colour = |colour: Colour| {
            let (tactic, size) = (&self.tactics[colour as usize], size(colour, self.tile, batch));
            let [members, partners] = tactic.per_set;
            let tables =
                new_tables * size.tasks * batch.live[colour as usize] as f64 * members * PER_TABLED;
            tiles[0] * tiles[1] * (tactic.cycles(size) + size.lanes * partners * PER_PARTNER)
                + tables
        };
        let cells = (batch.tasks * batch.live[0] * batch.live[1]) as f64;
        of_colour(Colour::Black) + of_colour(Colour::White) + cells * PER_CELL
    }

    /// The bytes of one batch's tables on a pair of tiles, and those that its thread needs besides.
    pub(super) fn bytes(&self, widest: Extent) -> [f64; 2] {
        let widest = Extent { tasks: widest.tasks.min(self.most_tasks(widest.live)), ..widest };
        let (mut tables, mut scratch) = (0.0, 1e6);
        for (colour, tactic) in zip(Colour::BOTH, &self.tactics) {
            let Size { tasks, rows, lanes } = size(colour, self.tile, widest);
            let [members, partners] = tactic.per_set.map(|placements| FULLEST * 8.0 * placements);
            tables += tasks * (rows * members + 24.0 * f64::from(1 << tactic.shape.key_bits));
            // Cells of 128 or more take eight bytes besides, and placements pass through a few lists.
            let cell = if tactic.fits_per_cell() > 8.0 { 9.0 } else { 1.5 };
            scratch +=
                tasks * rows * (lanes + 64.0) * cell + 3.0 * (rows * members + lanes * partners);
        }
        [tables, scratch]
    }
}

fn most_tasks_of(most: usize, most_rows: usize, tile: [usize; 2], live: [usize; 2]) -> usize {
    let rows = zip(tile, live).map(|(tile, live)| tile.min(live)).fold(1, usize::max);
    (most_rows / rows).min(most).max(1)
}

/// A colour's join on an average pair of tiles.
fn size(colour: Colour, tile: [usize; 2], Extent { tasks, live }: Extent) -> Size {
    let sets = |axis: Colour| {
        let (tile, live) = (tile[axis as usize], live[axis as usize]);
        live as f64 / live.div_ceil(tile).max(1) as f64
    };
    Size { tasks: tasks as f64, rows: sets(colour), lanes: sets(colour.other()) }
}
