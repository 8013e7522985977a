//! Finds a quadrant's placements, column set by column set.
//!
//! The placements of j queens on a set of j columns come from those of j − 1 queens on each subset
//! that lacks one column. So the sets of a tile share the work for all their common subsets.

use super::code::Code;
use crate::engine::{Stop, Stoppable};
use crate::methods::colour::lines::{LineSet, lines_of, squeeze};
use crate::simd::{Lanes, MAX_LANES, vectorized};

/// What may be read or overwritten past the end of a list.
pub(crate) const SLACK: usize = 4 * MAX_LANES;

/// The words of some placements, in the order of their column sets.
#[derive(Default)]
pub(crate) struct Placements {
    /// The lower halves and the upper halves. Each is at least [`SLACK`] longer than the list.
    pub(crate) halves: [Vec<u32>; 2],
    /// Where each column set begins, and where the last ends.
    pub(crate) starts: Vec<u32>,
}

impl Placements {
    pub(crate) fn len(&self) -> usize {
        self.starts.last().map_or(0, |&len| len as usize)
    }

    pub(crate) fn of_set(&self, set: usize) -> std::ops::Range<usize> {
        self.starts[set] as usize..self.starts[set + 1] as usize
    }

    /// Keeps what the list holds.
    #[inline(always)]
    pub(crate) fn make_room(&mut self, len: usize) {
        if self.halves[0].len() < len + SLACK {
            // A tile of the fullest quadrant has some millions.
            assert!(len < 1 << 31);
            self.halves.iter_mut().for_each(|half| half.resize(len + len / 8 + SLACK, 0));
        }
    }

    /// Becomes the placements of some column sets of another list. `None` is a set without any.
    pub(crate) fn gather(&mut self, from: &Placements, sets: &[Option<usize>]) {
        let ranges = sets.iter().map(|set| set.map_or(0..0, |set| from.of_set(set)));
        self.make_room(ranges.clone().map(|range| range.len()).sum());
        self.starts.clear();
        self.starts.push(0);
        for range in ranges {
            let (start, end) = (self.len(), self.len() + range.len());
            for (half, from) in self.halves.iter_mut().zip(&from.halves) {
                half[start..end].copy_from_slice(&from[range.clone()]);
            }
            self.starts.push(end as u32);
        }
    }
}

/// Where queens are to be placed.
pub(crate) struct Quadrant<'a> {
    pub(crate) code: &'a Code,
    /// The open squares of each row.
    pub(crate) open: &'a [LineSet; 32],
    pub(crate) rows: LineSet,
    /// All of one parity, and each with as many columns as there are rows.
    pub(crate) column_sets: &'a [LineSet],
}

/// One thread's space for the search.
#[derive(Default)]
pub(crate) struct Finder {
    /// By size, the subsets of the wanted column sets.
    subsets: Vec<Vec<LineSet>>,
    /// By squeezed subset, one more than its place in that list; otherwise zero.
    places: Vec<u16>,
    spare: Placements,
}

impl Finder {
    pub(crate) fn find<S: Lanes>(
        &mut self,
        simd: S,
        quadrant: &Quadrant,
        found: &mut Placements,
        stop: &Stop,
    ) -> Stoppable<()> {
        let queens = quadrant.rows.count_ones() as usize;
        self.list_subsets(quadrant.column_sets, queens);
        // The lists swap at each row, and the last one is to land in `found`.
        let (mut from, mut to) = (found, &mut self.spare);
        if queens % 2 == 1 {
            (from, to) = (to, from);
        }
        from.make_room(1);
        from.halves.iter_mut().for_each(|half| half[0] = 0);
        from.starts.clear();
        from.starts.extend([0, 1]);
        for (row, sets) in lines_of(quadrant.rows).zip(&self.subsets[1..]) {
            let open = quadrant.open[row as usize];
            let step = Step { code: quadrant.code, row, open, from, places: &self.places };
            step.add_row(simd, sets, to, stop)?;
            (from, to) = (to, from);
        }
        Ok(())
    }

    fn list_subsets(&mut self, sets: &[LineSet], queens: usize) {
        for subset in self.subsets.iter_mut().flat_map(|subsets| subsets.drain(..)) {
            self.places[squeeze(subset)] = 0;
        }
        let largest = squeeze(sets.iter().fold(0, |all, set| all | set));
        self.places.resize(self.places.len().max(largest + 1), 0);
        self.subsets.resize(queens + 1, Vec::new());
        self.subsets[queens].extend(sets);
        for size in (0..queens).rev() {
            let [subsets, sets] =
                self.subsets.get_disjoint_mut([size, size + 1]).expect("two sizes");
            for &set in &*sets {
                let squeezed = squeeze(set);
                for column in lines_of(set) {
                    let place = &mut self.places[squeezed ^ 1 << (column / 2)];
                    if *place == 0 {
                        subsets.push(set ^ 1 << column);
                        // Sixteen columns have at most 12,870 subsets of one size.
                        *place = subsets.len() as u16;
                    }
                }
            }
        }
    }
}

/// From the placements on the rows above to those with a queen in one more.
struct Step<'a> {
    code: &'a Code,
    row: u32,
    open: LineSet,
    from: &'a Placements,
    places: &'a [u16],
}

impl Step<'_> {
    fn add_row<S: Lanes>(
        &self,
        simd: S,
        sets: &[LineSet],
        to: &mut Placements,
        stop: &Stop,
    ) -> Stoppable<()> {
        to.starts.clear();
        to.starts.push(0);
        vectorized!(simd as S, {
            let mut len = 0;
            for &set in sets {
                stop.check()?;
                let squeezed = squeeze(set);
                for column in lines_of(set & self.open) {
                    let before = self
                        .from
                        .of_set(usize::from(self.places[squeezed ^ 1 << (column / 2)]) - 1);
                    to.make_room(len + before.len());
                    let square = self.code.square(self.row, column);
                    let queen = [simd.splat(square[0]), simd.splat(square[1])];
                    let mut at = before.start;
                    while at < before.end {
                        debug_assert!(at + S::LANES <= self.from.halves[0].len());
                        debug_assert!(len + S::LANES <= to.halves[0].len());
                        let [low, high] = &self.from.halves;
                        // SAFETY: `at` lies in a list, which has slack.
                        let words = unsafe {
                            [simd.load(low.as_ptr().add(at)), simd.load(high.as_ptr().add(at))]
                        };
                        let clashes =
                            simd.or(simd.and(words[0], queen[0]), simd.and(words[1], queen[1]));
                        let keep = simd.zero_lanes(clashes) & simd.first_lanes(before.end - at);
                        let packing = simd.packing(keep);
                        for half in 0..2 {
                            let kept = simd.pack(simd.or(words[half], queen[half]), packing);
                            // SAFETY: there is room for all of `before`, and slack.
                            unsafe { simd.store(to.halves[half].as_mut_ptr().add(len), kept) };
                        }
                        len += keep.count_ones() as usize;
                        at += S::LANES;
                    }
                }
                to.starts.push(len as u32);
            }
            to.make_room(len);
            Ok(())
        })
    }
}
