//! The sparse join of one leaf, for a colour so full that few pairs fit: finds each fit singly.
//!
//! Short passes keep ever less: the streamed placements that fit anything, the words of the leaf in
//! which they do, and the cells of those words' bits. None has a branch that is often mispredicted,
//! or a store whose address is late (see [`GROUP`]).

use super::cells::Cells;
use super::pairs::PairTable;
use super::sliced::{LEAF, Plane};
use super::stream::SET_SHIFT;
use crate::simd::{GROUP, Planes, first_of_group};

/// Streamed placements that are tested together.
const ROUND: usize = 1024;
/// Those of them that fit something and are taken apart together.
const HITS: usize = 64;
const WORDS: usize = LEAF / 32;
const LANE_NUMBERS: [u32; 16] = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15];

/// One thread's lists between the passes.
pub(super) struct Hits {
    /// First a flag for each placement of a round, then the indices of those that fit something.
    placements: [u32; ROUND],
    /// For each hit: what it fits, which words of that are not zero, and its column set.
    fits: [Plane; HITS],
    live: [[u8; 2]; HITS],
    sets: [u32; HITS],
    /// First the numbers of the live words, then a cell for each.
    words: [u32; HITS * WORDS + 8],
}

impl Default for Hits {
    fn default() -> Self {
        Hits {
            placements: [0; _],
            fits: [Plane::ZERO; _],
            live: [[0; 2]; _],
            sets: [0; _],
            words: [0; _],
        }
    }
}

impl Hits {
    /// Adds the fits of these streamed placements to `cells`.
    ///
    /// # Safety
    /// The codes must have `PAIRS` pairs.
    #[inline(always)]
    pub(super) unsafe fn join<S: Planes, const PAIRS: usize>(
        &mut self,
        simd: S,
        table: &PairTable,
        (low, high): (&[u32], &[u32]),
        owners: &[u16],
        cells: &mut Cells,
    ) {
        for (low, high) in low.chunks(ROUND).zip(high.chunks(ROUND)) {
            // SAFETY: the caller's promise.
            unsafe { self.flag_placements::<S, PAIRS>(simd, table, low, high) };
            let flagged = self.list_flagged(simd, low.len());

            for first in (0..flagged).step_by(HITS) {
                let hits = HITS.min(flagged - first);
                for (hit, &index) in self.placements[first..][..hits].iter().enumerate() {
                    // SAFETY: only indices into the round were listed.
                    let (low, high) = unsafe {
                        (low.get_unchecked(index as usize), high.get_unchecked(index as usize))
                    };
                    let mut dead = 0;
                    for at in (0..LEAF / 8).step_by(S::BYTES) {
                        // SAFETY: the caller's promise; a plane is a whole number of vectors.
                        unsafe {
                            let fits = table.fits::<S, PAIRS>(simd, low, high, at);
                            simd.store(self.fits[hit].0.as_mut_ptr().add(at), fits);
                            dead |= simd.zero_lanes(fits) << (at / 4);
                        }
                    }
                    self.live[hit] = (!dead as u16).to_le_bytes();
                    self.sets[hit] = cells.offset((high >> SET_SHIFT) as usize) as u32;
                }
                let words = self.list_live_words(hits);

                self.count_bits(words, &owners[..LEAF], cells);
            }
        }
    }

    #[inline(always)]
    unsafe fn flag_placements<S: Planes, const PAIRS: usize>(
        &mut self,
        simd: S,
        table: &PairTable,
        low: &[u32],
        high: &[u32],
    ) {
        for ((low, high), flag) in low.iter().zip(high).zip(&mut self.placements) {
            let mut any = simd.splat(0);
            for at in (0..LEAF / 8).step_by(S::BYTES) {
                // SAFETY: the caller's promise about the codes.
                any = simd.or(any, unsafe { table.fits::<S, PAIRS>(simd, low, high, at) });
            }
            *flag = simd.any_bit(any);
        }
    }

    #[inline(always)]
    fn list_flagged<S: Planes>(&mut self, simd: S, flags: usize) -> usize {
        assert!(flags <= ROUND);
        let (list, mut len) = (self.placements.as_mut_ptr(), 0);
        for group in (0..flags).step_by(GROUP) {
            let mut keep = 0;
            for at in (0..GROUP).step_by(S::LANES) {
                // SAFETY: a round is a whole number of groups.
                keep |=
                    u64::from(simd.nonzero_lanes(unsafe { simd.load(list.add(group + at)) })) << at;
            }
            keep &= first_of_group(flags - group);
            for at in (0..GROUP).step_by(S::LANES) {
                let keep = (keep >> at) as u32 & simd.first_lanes(S::LANES);
                // SAFETY: len ≤ group + at, so only flags that were read are overwritten.
                unsafe {
                    let indices =
                        simd.add(simd.load(&LANE_NUMBERS), simd.splat((group + at) as u32));
                    simd.store(list.add(len), simd.pack(indices, simd.packing(keep)));
                }
                len += keep.count_ones() as usize;
            }
        }
        len
    }

    /// Four hits seldom have more than eight live words, so eight are listed without looking.
    #[inline(always)]
    fn list_live_words(&mut self, hits: usize) -> usize {
        let (mut len, fours) = (0, self.live.as_flattened().as_chunks::<8>().0);
        for (first, &four) in (0..hits * WORDS).step_by(GROUP).zip(fours) {
            let mut live = u64::from_le_bytes(four) & first_of_group(hits * WORDS - first);
            let mut at = len;
            len += live.count_ones() as usize;
            while at < len {
                for word in &mut self.words[at..at + 8] {
                    // SAFETY: a reference is valid. Volatile, since vectorising this is slower.
                    unsafe { std::ptr::write_volatile(word, first as u32 + live.trailing_zeros()) };
                    live &= live.wrapping_sub(1);
                }
                at += 8;
            }
        }
        len
    }

    #[inline(always)]
    fn count_bits(&mut self, len: usize, owners: &[u16], cells: &mut Cells) {
        for entry in &mut self.words[..len] {
            let (hit, word) = (*entry as usize / WORDS % HITS, *entry as usize % WORDS);
            let mut bits = u32::from_le_bytes(self.fits[hit].0.as_chunks().0[word]);
            let cell = |bits: u32| {
                let owner = owners[32 * word + bits.trailing_zeros() as usize % 32];
                self.sets[hit] + Cells::sliced_offset(owner.into()) as u32
            };
            *entry = cell(bits);
            bits &= bits.wrapping_sub(1);
            while bits != 0 {
                cells.increment(&[cell(bits)]);
                bits &= bits - 1;
            }
        }
        let (fours, rest) = self.words[..len].as_chunks::<4>();
        fours.iter().for_each(|four| cells.increment(four));
        rest.iter().for_each(|&one| cells.increment(&[one]));
    }
}
