//! The pair table: for one leaf, the placements that each pair of streamed queens leaves alone.

use super::quadrant::{MOST_COLUMNS, MOST_QUEENS, PAIR_ENTRIES, Quadrant, entry_offset};
use super::sliced::{Leaf, Plane};
use crate::simd::Planes;

pub(super) struct PairTable {
    entries: Vec<[Plane; PAIR_ENTRIES]>,
    /// The same for the single queens of the pair that is being filled.
    singles: [[Plane; MOST_COLUMNS]; 2],
}

impl Default for PairTable {
    fn default() -> Self {
        PairTable {
            entries: vec![[Plane::ZERO; _]; MOST_QUEENS / 2],
            singles: [[Plane::ZERO; _]; 2],
        }
    }
}

impl PairTable {
    #[inline(always)]
    pub(super) fn fill<S: Planes>(&mut self, simd: S, streamed: &Quadrant, leaf: &Leaf) {
        let (queens, width) = (streamed.rows.len(), streamed.width);
        for (pair, entries) in self.entries[..streamed.pairs()].iter_mut().enumerate() {
            if 2 * pair + 1 == queens {
                return squares(simd, streamed, 2 * pair, leaf, entries);
            }
            let rows = &mut self.singles;
            squares(simd, streamed, 2 * pair, leaf, &mut rows[0]);
            squares(simd, streamed, 2 * pair + 1, leaf, &mut rows[1]);
            for (second, entries) in rows[1][..width].iter().zip(entries.chunks_exact_mut(width)) {
                let second = *second;
                for (first, entry) in rows[0].iter().zip(entries) {
                    intersect(simd, first, &second, entry);
                }
            }
        }
    }

    /// The placements that a streamed one fits, among those from byte `at` of the leaf on.
    ///
    /// # Safety
    /// `low` and `high` must point at the halves of a code with `PAIRS` pairs, and `at` must be a
    /// multiple of the vector's size within a plane.
    #[inline(always)]
    pub(super) unsafe fn fits<S: Planes, const PAIRS: usize>(
        &self,
        simd: S,
        low: *const u32,
        high: *const u32,
        at: usize,
    ) -> S::Vector {
        let mut fit = simd.splat(u32::MAX);
        for pair in 0..PAIRS {
            // SAFETY: the table has entries for every pair, and the offset lies within them.
            unsafe {
                let entry = self
                    .entries
                    .as_ptr()
                    .add(pair)
                    .byte_add(entry_offset::<PAIRS>(low, high, pair) + at);
                fit = simd.and(fit, simd.load(entry));
            }
        }
        fit
    }
}

/// For each square of a queen's row, the placements that leave it alone.
#[inline(always)]
fn squares<S: Planes>(simd: S, streamed: &Quadrant, queen: usize, leaf: &Leaf, out: &mut [Plane]) {
    let [sum, difference] = streamed.diagonals(queen, 0).map(|diagonal| diagonal as usize);
    let sums = leaf.free[0][sum..][..streamed.width].iter();
    let differences = leaf.free[1][..=difference].iter().rev();
    for ((sum, difference), out) in sums.zip(differences).zip(out) {
        intersect(simd, sum, difference, out);
    }
}

#[inline(always)]
fn intersect<S: Planes>(simd: S, a: &Plane, b: &Plane, out: &mut Plane) {
    for at in (0..size_of::<Plane>()).step_by(S::BYTES) {
        // SAFETY: a plane is a whole number of vectors.
        unsafe {
            let both = simd.and(simd.load(a.0.as_ptr().add(at)), simd.load(b.0.as_ptr().add(at)));
            simd.store(out.0.as_mut_ptr().add(at), both);
        }
    }
}
