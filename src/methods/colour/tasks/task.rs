//! Tasks: the orbits of row sets that can hold a solution, and their layers.

use std::sync::OnceLock;

use super::layer::Layer;
use crate::methods::colour::lines::{LineSet, Lines, spread};
use crate::methods::colour::open::Open;

/// One orbit, through the row set of it that suits the join best.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Task {
    /// Black's rows. Their odd half gives the first half of the rank, so tasks with the same odd
    /// rows have the same live column sets.
    pub(crate) rows: LineSet,
    /// The size of the orbit.
    pub(crate) weight: u32,
}

pub(crate) struct Tasks {
    pub(crate) lines: Lines,
    pub(crate) open: Open,
    /// A bit for each layer that has row sets and column sets.
    open_layers: u32,
    /// For each number of queens of one colour.
    least_spread: Vec<u32>,
    /// By their numbers.
    layers: Vec<OnceLock<Layer>>,
}

impl Tasks {
    pub(crate) fn new(open: Open) -> Self {
        let lines = open.lines;
        Tasks {
            lines,
            open,
            open_layers: (0..=lines.even.count_ones())
                .map(|it| u32::from(open.has_layer(it)) << it)
                .sum(),
            least_spread: (0..=lines.n).map(|k| lines.least_row_spread(k)).collect(),
            layers: (0..=lines.even.count_ones()).map(|_| OnceLock::new()).collect(),
        }
    }

    pub(crate) fn positions(&self) -> u64 {
        1 << self.open.choice_rows().count_ones()
    }

    /// The positions in a chunk.
    pub(crate) fn chunk_width(&self) -> u64 {
        (self.positions() >> 12).max(1)
    }

    /// Layers are numbered from 0 up to one less than this.
    pub(crate) fn layers(&self) -> usize {
        self.layers.len()
    }

    pub(crate) fn layer_number(&self, rows: LineSet) -> usize {
        (rows & self.lines.even).count_ones() as usize
    }

    pub(crate) fn layer(&self, rows: LineSet) -> &Layer {
        let number = self.layer_number(rows);
        self.layers[number].get_or_init(|| Layer::new(&self.open, number as u32))
    }

    /// The layers in which some rows are spread widely enough for each colour's queens.
    pub(crate) fn possible_layers(&self) -> impl Iterator<Item = u32> {
        let Lines { n, .. } = self.lines;
        let has_room =
            |queens: u32| self.lines.widest_spread(queens) >= self.least_spread[queens as usize];
        // The row set that is worked gives black the greater half, if the orbit has both.
        let first = if self.lines.swaps_halves() { n.div_ceil(4) } else { 0 };
        (first..self.layers() as u32)
            .filter(|layer| self.open_layers >> layer & 1 == 1)
            .filter(move |layer| has_room(2 * layer - n % 2) && has_room(n + n % 2 - 2 * layer))
    }

    /// The task of the orbit whose least row set lies at a position, unless its sum is surely zero.
    #[inline]
    pub(crate) fn at(&self, position: u32) -> Option<Task> {
        let (lines, set) = (self.lines, self.open.rows_at(position));
        let layer = (set & lines.even).count_ones();
        if layer != (set & lines.odd).count_ones() + lines.n % 2
            || self.open_layers >> layer & 1 == 0
        {
            return None;
        }
        let orbit = lines.orbit(set);
        let has_room =
            |rows: LineSet| spread(rows) >= self.least_spread[rows.count_ones() as usize];
        if orbit.iter().any(|&other| other < set) || !has_room(set) || !has_room(lines.all ^ set) {
            return None;
        }
        // Of those that have the smaller rank in their odd half, one with the most rows.
        let order = |&rows: &LineSet| {
            let odd = rows & lines.odd;
            (lines.odd_rank(odd), rows.count_zeros(), odd, rows)
        };
        let rows = orbit.into_iter().min_by_key(order)?;
        let weight = (0..4).filter(|&at| !orbit[..at].contains(&orbit[at])).count() as u32;
        Some(Task { rows, weight })
    }
}
