//! Finds the tasks, each of which is given by black's rows.
//!
//! Of each orbit of row sets one is worked, unless its sum is surely zero: black's even and odd rows
//! must be in balance, and the rows of each colour must be spread widely enough to reach a diagonal
//! for each queen. The set that is worked is the one whose odd half gives the first half of the rank,
//! so tasks with the same odd rows have the same live column sets.

use std::sync::OnceLock;

use super::layer::Layer;
use crate::engine::{Interval, cut};
use crate::methods::split::lines::{LineSet, Lines};
use crate::methods::split::open::Open;
use crate::methods::split::room::RoomForQueens;

const LOW_POSITIONS: u32 = 256;

pub(crate) struct Tasks {
    pub(crate) lines: Lines,
    pub(crate) open: Open,
    /// A bit for each layer that has row sets and column sets.
    open_layers: u32,
    room: RoomForQueens,
    layers: Vec<OnceLock<Layer>>,
    /// The positions below [`LOW_POSITIONS`], each with its balance, in the order of those.
    low_positions: Vec<(i32, u32)>,
}

impl Tasks {
    pub(crate) fn new(open: Open) -> Self {
        let lines = open.lines;
        let low = 0..(1u64 << open.choice_rows().count_ones()).min(LOW_POSITIONS.into()) as u32;
        let own_balance =
            |position: u32| balance(lines, open.rows_at(position) & open.choice_rows());
        let mut low_positions: Vec<_> =
            low.map(|position| (own_balance(position), position)).collect();
        low_positions.sort_unstable();
        Tasks {
            low_positions,
            lines,
            open,
            open_layers: (0..=lines.even.count_ones())
                .map(|it| u32::from(open.has_layer(it)) << it)
                .sum(),
            room: RoomForQueens::new(lines),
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
        // The row set that is worked gives black the greater half, if the orbit has both.
        let first = if self.lines.swaps_halves() { n.div_ceil(4) } else { 0 };
        (first..self.layers() as u32)
            .filter(|layer| self.open_layers >> layer & 1 == 1)
            .filter(move |layer| self.room.is_on_some_rows(2 * layer - n % 2))
    }

    /// The tasks in an interval, each with its position, ascending. Few positions have the right
    /// balance, so only those are looked at.
    pub(crate) fn within(&self, interval: Interval) -> impl Iterator<Item = (u64, LineSet)> {
        // If an orbit holds the complement of each set, its least set lacks the last row.
        let [empty, _, its_complement, _] = self.lines.orbit(0);
        let has_complements = its_complement != empty;
        let last_is_open = self.open.choice_rows() == self.lines.all;
        let end = self.positions() >> u32::from(has_complements && last_is_open);
        cut(interval.start.min(end)..interval.end.min(end), LOW_POSITIONS.into()).flat_map(
            move |segment| {
                let high = segment.start as u32 / LOW_POSITIONS * LOW_POSITIONS;
                let wanted =
                    (self.lines.n % 2) as i32 - balance(self.lines, self.open.rows_at(high));
                let [first, end] = [wanted, wanted + 1]
                    .map(|it| self.low_positions.partition_point(|low| low.0 < it));
                let positions = self.low_positions[first..end].iter().map(move |low| high + low.1);
                let positions =
                    positions.filter(move |&position| segment.contains(&position.into()));
                positions.filter_map(|position| {
                    Some((position.into(), self.of_rows(self.open.rows_at(position))?))
                })
            },
        )
    }

    /// The task whose orbit has its least row set at a position, if there is one.
    pub(crate) fn at(&self, position: u32) -> Option<LineSet> {
        let set = self.open.rows_at(position);
        (balance(self.lines, set) == (self.lines.n % 2) as i32).then(|| self.of_rows(set))?
    }

    /// The same for a row set that has the right balance.
    #[inline(always)]
    fn of_rows(&self, set: LineSet) -> Option<LineSet> {
        let lines = self.lines;
        let orbit = self.lines.orbit(set);
        if orbit.iter().any(|&other| other < set)
            || self.open_layers >> self.layer_number(set) & 1 == 0
        {
            return None;
        }
        if !self.room.is_on(set) {
            return None;
        }
        // Where the rank leaves a choice, black is to have the most rows.
        let order = |&rows: &LineSet| {
            let odd = rows & lines.odd;
            (lines.odd_rank(odd), rows.count_zeros(), odd, rows)
        };
        orbit.into_iter().min_by_key(order)
    }
}

/// A set's even lines less its odd ones. Black has as many queens on odd rows as on odd columns, and
/// white has as many on odd rows as on even columns. So black's balance is 1 on an odd board, and 0
/// on an even one.
#[inline(always)]
fn balance(lines: Lines, set: LineSet) -> i32 {
    (set & lines.even).count_ones() as i32 - (set & lines.odd).count_ones() as i32
}
