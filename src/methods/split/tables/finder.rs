//! Lists the ways to put a queen in each of some rows, column set by column set.
//!
//! It goes row by row. The placements of j queens on a set of j columns come from those of j − 1
//! queens on each subset that lacks one column. So the column sets of a tile share the work for all
//! the subsets that they have in common.

use super::code::Code;
use super::placements::{Placements, SLACK};
use crate::engine::{Stop, Stoppable};
use crate::methods::split::lines::{LineSet, lines_of, squeeze};
use crate::simd::{Isa, Lanes, dispatch, vectorized};

/// Where queens are to be placed: on one colour's squares of some even rows, or of some odd rows.
pub(crate) struct Quadrant<'a> {
    pub(crate) code: &'a Code,
    /// The open squares of each row.
    pub(crate) open: &'a [LineSet; 32],
    pub(crate) rows: LineSet,
    /// They are all of one parity, and each has as many columns as there are rows.
    pub(crate) column_sets: &'a [LineSet],
    /// Only the first so many of those are wanted.
    pub(crate) wanted: usize,
}

/// Finds placements. It remembers the subsets of its last column sets, since it is often asked for the
/// same sets on other rows.
#[derive(Default)]
pub(crate) struct Finder {
    /// For each size, the subsets of the column sets that were last asked for.
    subsets: Vec<Subsets>,
    /// While those are listed: for each squeezed subset, one more than its place among them, or 0.
    places: Vec<u16>,
}

#[derive(Clone, Default)]
struct Subsets {
    sets: Vec<LineSet>,
    /// For each set in turn, each of its columns, with the place of the subset that lacks it.
    without: Vec<(u16, u16)>,
    /// For the first 0, 1, 2 and more sets, how many of the smaller subsets they have.
    needed: Vec<u16>,
}

impl Finder {
    pub(crate) fn remembers(&self, column_sets: &[LineSet]) -> bool {
        self.subsets.last().is_some_and(|largest| largest.sets == column_sets)
    }

    /// `spare` is room for the rows before the last. It can grow to a hundred megabytes, so all the
    /// finders of a thread are to share one.
    pub(crate) fn find(
        &mut self,
        isa: Isa,
        quadrant: &Quadrant,
        found: &mut Placements,
        spare: &mut Placements,
        stop: &Stop,
    ) -> Stoppable<()> {
        let queens = quadrant.rows.count_ones() as usize;
        if self.subsets.len() != queens + 1 || !self.remembers(quadrant.column_sets) {
            self.list_subsets(quadrant.column_sets, queens);
        }
        // The two lists swap at each row, and the last row is to land in `found`.
        let mut from = found;
        let mut to = spare;
        if queens % 2 == 1 {
            std::mem::swap(&mut from, &mut to);
        }
        for half in from.room_for(1) {
            half[0] = 0;
        }
        from.starts.splice(1.., [1]);
        // Subsets are listed as they are met, so the first few sets need only the first few subsets.
        let mut wanted = [quadrant.wanted; 1 + LineSet::BITS as usize / 2];
        for size in (1..=queens).rev() {
            wanted[size - 1] = self.subsets[size].needed[wanted[size]].into();
        }
        for (size, row) in (1..).zip(lines_of(quadrant.rows)) {
            let sets = self.subsets[size].without[..wanted[size] * size].chunks(size);
            dispatch!(isa, simd => add_row(simd, quadrant, row, sets, from, to, stop))?;
            std::mem::swap(&mut from, &mut to);
        }
        Ok(())
    }

    fn list_subsets(&mut self, sets: &[LineSet], queens: usize) {
        let largest = squeeze(sets.iter().fold(0, |all, set| all | set));
        self.places.resize(self.places.len().max(largest + 1), 0);
        self.subsets.resize(queens + 1, Subsets::default());
        self.subsets[queens].sets.splice(.., sets.iter().copied());
        for size in (1..=queens).rev() {
            let [.., smaller, larger] = &mut self.subsets[..=size] else {
                unreachable!("two sizes")
            };
            smaller.sets.clear();
            larger.without.clear();
            larger.needed.splice(.., [0]);
            larger.without.reserve(size * larger.sets.len());
            for &set in &larger.sets {
                let squeezed = squeeze(set);
                for column in lines_of(set) {
                    let place = &mut self.places[squeezed ^ 1 << (column / 2)];
                    if *place == 0 {
                        smaller.sets.push(set ^ 1 << column);
                        // Sixteen columns have at most 12,870 subsets of one size.
                        *place = smaller.sets.len() as u16;
                    }
                    larger.without.push((column as u16, *place - 1));
                }
                larger.needed.push(smaller.sets.len() as u16);
            }
            for &set in smaller.sets.iter() {
                self.places[squeeze(set)] = 0;
            }
        }
    }
}

/// From the placements on the rows above, makes those with a queen in one more row.
fn add_row<S: Lanes>(
    simd: S,
    quadrant: &Quadrant,
    row: u32,
    sets: std::slice::Chunks<(u16, u16)>,
    from: &Placements,
    to: &mut Placements,
    stop: &Stop,
) -> Stoppable<()> {
    to.starts.truncate(1);
    let open = quadrant.open[row as usize];
    let squares = quadrant.code.row(row);
    vectorized!(simd as S, {
        let all = from.halves(0..from.len() + SLACK);
        let starts = &from.starts[..];
        let mut len = 0;
        let count = |ends: &[u32]| ends[1].wrapping_sub(ends[0]);
        let longest = starts.windows(2).map(count).fold(0, u32::max) as usize;
        for set in sets {
            stop.check()?;
            let target = to.room_for(len + set.len() * longest);
            for &(column, subset) in set.iter().filter(|(column, _)| open >> column & 1 == 1) {
                let ends = &starts[subset.into()..][..2];
                let start = ends[0] as usize;
                let count = count(ends) as usize;
                let source = [0, 1].map(|half| &all[half][start..start + count + SLACK]);
                let square = &squares[usize::from(column) % 32];
                let queen = [simd.splat(square[0]), simd.splat(square[1])];
                let mut at = 0;
                // Most lists take one vector, so an empty one gets a turn too, and spares a branch.
                loop {
                    // SAFETY: `at` is at most `count`, and the source has its slack after that.
                    let words = unsafe {
                        [
                            simd.load(source[0].as_ptr().add(at)),
                            simd.load(source[1].as_ptr().add(at)),
                        ]
                    };
                    let clashes =
                        simd.or(simd.and(words[0], queen[0]), simd.and(words[1], queen[1]));
                    let keep = simd.zero_lanes(clashes) & simd.first_lanes(count - at);
                    let packing = simd.packing(keep);
                    for half in 0..2 {
                        let kept = simd.pack(simd.or(words[half], queen[half]), packing);
                        // SAFETY: the target has room for the longest list from each column, and its slack.
                        unsafe { simd.store(target[half].as_mut_ptr().add(len), kept) };
                    }
                    len += keep.count_ones() as usize;
                    at += S::LANES;
                    if at >= count {
                        break;
                    }
                }
            }
            to.starts.push(len as u32);
        }
        Ok(())
    })
}
