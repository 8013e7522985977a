//! The column sets of a layer.
//!
//! A set of columns is a set of even columns and a set of odd ones. Each of the two kinds is listed by
//! falling rank. The cells that count for a task are then those of the first so many even sets with the
//! first so many odd sets, which are the live ones.

use super::orbits::Rank;
use crate::methods::split::lines::{LineSet, Lines};
use crate::methods::split::open::Open;

/// Black's column sets of one parity. White has the other columns.
pub(crate) struct ColumnSets {
    pub(crate) sets: Vec<LineSet>,
    /// Each set, reversed.
    mirrored: Vec<LineSet>,
    /// The least that the first half of a rank can be with each set.
    ranks: Vec<u32>,
}

impl ColumnSets {
    fn new(
        lines: Lines,
        sets: impl Iterator<Item = LineSet>,
        rank: impl Fn(LineSet) -> u32,
    ) -> Self {
        let mut sorted: Vec<(u32, LineSet)> = sets.map(|set| (rank(set), set)).collect();
        sorted.sort_unstable_by(|a, b| b.cmp(a));
        let (ranks, sets): (_, Vec<_>) = sorted.into_iter().unzip();
        ColumnSets { mirrored: sets.iter().map(|&set| lines.reverse(set)).collect(), sets, ranks }
    }

    /// How many sets have this rank or a higher one.
    pub(crate) fn reaching(&self, rank: u32) -> usize {
        self.ranks.partition_point(|&other| other >= rank)
    }
}

/// What the tasks with the same number of even rows have in common.
pub(crate) struct Layer {
    pub(crate) lines: Lines,
    /// The number of even rows that black has in each of them.
    pub(crate) number: u32,
    /// The even column sets, and the odd ones.
    pub(crate) column_sets: [ColumnSets; 2],
}

impl Layer {
    pub(crate) fn new(open: &Open, layer: u32) -> Self {
        let lines = open.lines;
        let sets =
            |parity: usize| open.column_choice(layer, parity).into_iter().flat_map(|it| it.sets());
        let evens = sets(0).filter(|&set| !lines.mirrors_columns() || set <= lines.reverse(set));
        let column_sets = [
            ColumnSets::new(lines, evens, |set| lines.even_rank(set)),
            ColumnSets::new(lines, sets(1), |set| lines.odd_rank(set)),
        ];
        Layer { lines, number: layer, column_sets }
    }

    /// The numbers of live even sets and of live odd sets, for a task with these black rows.
    pub(crate) fn live(&self, rows: LineSet) -> [usize; 2] {
        let rank = self.lines.odd_rank(rows & self.lines.odd);
        self.column_sets.each_ref().map(|sets| sets.reaching(rank))
    }

    /// Whether the cells of an even set stand for their left-right mirror images too.
    pub(crate) fn has_mirror_image(&self, even: usize) -> bool {
        let evens = &self.column_sets[0];
        self.lines.mirrors_columns() && evens.sets[even] != evens.mirrored[even]
    }

    /// Whether a live set has cells that may rank no higher than rows of this rank do.
    pub(crate) fn is_borderline(&self, parity: usize, set: usize, rows: Rank) -> bool {
        self.lines.transposes() && self.column_sets[parity].ranks[set] == rows.first_half()
    }

    /// The rank of the columns of an even and an odd set together.
    #[inline(always)]
    pub(crate) fn rank(&self, [even, odd]: [usize; 2]) -> Rank {
        let [evens, odds] = &self.column_sets;
        let first = odds.ranks[odd];
        match self.lines.swaps_halves() {
            true => Rank::new(first.min(evens.ranks[even]), first.max(evens.ranks[even])),
            false if odds.sets[odd] == first => Rank::new(first, evens.sets[even]),
            false => Rank::new(first, evens.mirrored[even]),
        }
    }
}
