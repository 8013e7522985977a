//! The column sets of a layer, in the order that makes the cells that count a rectangle.

use std::ops::Range;

use super::lines::{LineSet, Lines};

/// The column sets of one parity, by falling class.
pub(super) struct Axis {
    pub(super) sets: Vec<LineSet>,
    /// Each set, reversed.
    pub(super) mirrored: Vec<LineSet>,
    classes: Vec<u32>,
}

impl Axis {
    fn new(
        lines: Lines,
        sets: impl Iterator<Item = LineSet>,
        class: impl Fn(LineSet) -> u32,
    ) -> Self {
        let mut sorted: Vec<(u32, LineSet)> = sets.map(|set| (class(set), set)).collect();
        sorted.sort_unstable_by(|a, b| b.cmp(a));
        let (classes, sets): (_, Vec<_>) = sorted.into_iter().unzip();
        Axis { mirrored: sets.iter().map(|&set| lines.reverse(set)).collect(), sets, classes }
    }

    /// How many sets have this class or a higher one.
    pub(super) fn reaching(&self, class: u32) -> usize {
        self.classes.partition_point(|&c| c >= class)
    }

    pub(super) fn above(&self, class: u32) -> usize {
        self.classes.partition_point(|&c| c > class)
    }
}

/// The tasks with the same number of even rows.
pub(super) struct Layer {
    /// Black's even columns, and its odd ones. White has the others.
    pub(super) axes: [Axis; 2],
    /// The column sets of a tile: the most whose tables are held at once.
    tile_len: usize,
}

impl Layer {
    /// `tile_placements` is the size to aim at for the tables of one tile.
    pub(super) fn new(lines: Lines, even_queens: u32, tile_placements: f64) -> Self {
        let odd_queens = even_queens - lines.n % 2;
        // On an odd board the left-right mirror keeps the rows, so half of the even sets will do.
        let evens = subsets(lines.even, even_queens)
            .filter(|&set| !lines.is_odd() || set <= lines.reverse(set));
        let axes = [
            Axis::new(lines, evens, |set| lines.even_class(set)),
            Axis::new(lines, subsets(lines.odd, odd_queens), |set| lines.odd_class(set)),
        ];
        let fullest = even_queens.max(lines.even.count_ones() - even_queens);
        let sets = (tile_placements / placements_per_set(lines.n, fullest)) as usize;
        Layer { axes, tile_len: sets.clamp(1, MOST_SETS_IN_TILE) }
    }

    /// [`Lines::key`] of an even and an odd column set together, from what the axes hold.
    #[inline(always)]
    pub(super) fn key(&self, odd_board: bool, even: usize, odd: usize) -> (u32, u32) {
        let [evens, odds] = &self.axes;
        let class = odds.classes[odd];
        if odd_board {
            (class, if odds.sets[odd] == class { evens.sets[even] } else { evens.mirrored[even] })
        } else {
            (class.min(evens.classes[even]), class.max(evens.classes[even]))
        }
    }

    /// The tiles that cover the first `sets` sets of an axis, with their numbers.
    pub(super) fn tiles(
        &self,
        sets: usize,
    ) -> impl ExactSizeIterator<Item = (usize, Range<usize>)> + use<> {
        let len = self.tile_len;
        (0..sets.div_ceil(len)).map(move |tile| (tile, tile * len..sets.min((tile + 1) * len)))
    }

    /// The whole of a tile, whatever part of it a task needs.
    pub(super) fn whole_tile(&self, parity: usize, tile: usize) -> Range<usize> {
        tile * self.tile_len..self.axes[parity].sets.len().min((tile + 1) * self.tile_len)
    }
}

/// Bounds the two matrices of cells to 32 MiB each.
pub(super) const MOST_SETS_IN_TILE: usize = 4096;

fn subsets(all: LineSet, size: u32) -> impl Iterator<Item = LineSet> {
    let every = std::iter::successors(Some(all), move |&set| (set != 0).then(|| (set - 1) & all));
    every.filter(move |set| set.count_ones() == size)
}

/// About how many placements `queens` queens have on given rows and columns of a quadrant: the
/// permutations, times the chance that no two queens meet.
pub(super) fn placements_per_set(n: u32, queens: u32) -> f64 {
    let apart = 1.0 - 8.0 / (3.0 * f64::from(n.max(4)));
    let (mut ways, mut apart_from_earlier) = (1.0, 1.0);
    for queen in 1..=queens {
        ways *= f64::from(queen) * apart_from_earlier;
        apart_from_earlier *= apart;
    }
    ways
}

/// The number of ways to choose `k` of `n`.
pub(super) fn choose(n: u32, k: u32) -> f64 {
    (0..k).map(|i| f64::from(n.saturating_sub(i)) / f64::from(i + 1)).product()
}
