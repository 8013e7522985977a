//! The column sets of a layer, in the order that makes the cells that count a rectangle.

use crate::methods::colour::lines::{LineSet, Lines, Rank};
use crate::methods::colour::open::Open;

/// Black's column sets of one parity, by falling half of the rank. White has the other columns.
pub(crate) struct Axis {
    pub(crate) sets: Vec<LineSet>,
    /// Each set, reversed.
    mirrored: Vec<LineSet>,
    ranks: Vec<u32>,
}

impl Axis {
    fn new(
        lines: Lines,
        sets: impl Iterator<Item = LineSet>,
        rank: impl Fn(LineSet) -> u32,
    ) -> Self {
        let mut sorted: Vec<(u32, LineSet)> = sets.map(|set| (rank(set), set)).collect();
        sorted.sort_unstable_by(|a, b| b.cmp(a));
        let (ranks, sets): (_, Vec<_>) = sorted.into_iter().unzip();
        Axis { mirrored: sets.iter().map(|&set| lines.reverse(set)).collect(), sets, ranks }
    }

    /// How many sets have this rank or a higher one.
    pub(crate) fn reaching(&self, rank: u32) -> usize {
        self.ranks.partition_point(|&other| other >= rank)
    }
}

/// What the tasks with the same number of even rows have in common.
pub(crate) struct Layer {
    pub(crate) lines: Lines,
    /// Black's even rows in each of them.
    pub(crate) number: u32,
    /// The even column sets, and the odd ones.
    pub(crate) axes: [Axis; 2],
}

/// All that a cell's weight depends on, but for the rows.
#[derive(Clone, Copy)]
pub(crate) struct Standing {
    rank: Rank,
    /// The cells that it stands for under the left-right mirror.
    mirrors: u32,
}

impl Standing {
    /// A cell stands for its transpose too, or for itself alone, or is left to its transpose.
    #[inline(always)]
    pub(crate) fn weight(self, rows: Rank) -> u32 {
        self.mirrors * (u32::from(self.rank >= rows) + u32::from(self.rank > rows))
    }
}

impl Layer {
    pub(crate) fn new(open: &Open, layer: u32) -> Self {
        let lines = open.lines;
        let sets =
            |parity: usize| open.column_choice(layer, parity).into_iter().flat_map(|it| it.sets());
        let evens = sets(0).filter(|&set| !lines.mirrors_columns() || set <= lines.reverse(set));
        let axes = [
            Axis::new(lines, evens, |set| lines.even_rank(set)),
            Axis::new(lines, sets(1), |set| lines.odd_rank(set)),
        ];
        Layer { lines, number: layer, axes }
    }

    /// On each axis, the sets that count for these black rows: the first so many.
    pub(crate) fn live(&self, rows: LineSet) -> [usize; 2] {
        let rank = self.lines.odd_rank(rows & self.lines.odd);
        self.axes.each_ref().map(|axis| axis.reaching(rank))
    }

    /// The weight of nearly all live cells.
    pub(crate) fn usual_weight(&self) -> u32 {
        1 << (u32::from(self.lines.transposes()) + u32::from(self.lines.mirrors_columns()))
    }

    /// Whether a live set has cells of a lesser weight, for rows of this rank.
    #[inline(always)]
    pub(crate) fn is_special(&self, parity: usize, set: usize, rows: Rank) -> bool {
        let axis = &self.axes[parity];
        self.lines.transposes() && axis.ranks[set] == rows.first_half()
            || self.lines.mirrors_columns() && parity == 0 && axis.sets[set] == axis.mirrored[set]
    }

    /// The cell of an even and an odd set.
    #[inline(always)]
    pub(crate) fn standing(&self, [even, odd]: [usize; 2]) -> Standing {
        let [evens, odds] = &self.axes;
        let first = odds.ranks[odd];
        let rank = match self.lines.swaps_halves() {
            true => Rank::new(first.min(evens.ranks[even]), first.max(evens.ranks[even])),
            false if odds.sets[odd] == first => Rank::new(first, evens.sets[even]),
            false => Rank::new(first, evens.mirrored[even]),
        };
        let has_image = self.lines.mirrors_columns() && evens.sets[even] != evens.mirrored[even];
        Standing { rank, mirrors: 1 + u32::from(has_image) }
    }
}
