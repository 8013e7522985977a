//! A tally like that of `by_strips.rs`, in which two column sets share each byte of a vector.
//!
//! The fullest column set decides how many vectors a key takes, so many slots stay empty. Fewer do if
//! a full set shares its byte with an empty one. A strip is then two vectors wide, with one set of
//! each pair in each half.
//!
//! Where a CPU counts the ones of a byte in one instruction, the survivors of the second set follow
//! those of the first without a gap, and a mask tells them apart. Elsewhere the ones are counted
//! nibble by nibble anyway, so each set takes a nibble. The last vector of a key may also take whatever
//! the fullest sets leave over, as `spill.rs` explains.

use super::by_strips::{CountFits, add_to_strips};
use super::cells::Cells;
use super::entries::MOST_VECTORS;
use super::passes::{AddMarks, Pass};
use super::slots::{NIBBLE, Slots};
use super::spill::{MOST_SPILLED, Spill, Spilled};
use crate::methods::split::tables::Placements;
use crate::simd::{Bytes, CacheLine, MAX_BYTES, vectorized};

/// Reorders the column sets of a band, which come fullest first, so that a full one shares its byte
/// with an empty one. Returns them byte by byte, two for each. Sets of the same odd rows stay together.
pub(super) fn pair_off(
    sets: &mut [usize],
    bytes: usize,
    rows_of: impl Fn(usize) -> usize,
) -> Vec<Option<usize>> {
    for of_rows in sets[..bytes].chunk_by_mut(|&a, &b| rows_of(a) == rows_of(b)) {
        of_rows.reverse();
    }
    (0..bytes).flat_map(|byte| [byte, bytes + byte]).map(|at| sets.get(at).copied()).collect()
}

/// Fills one band, whose survivors are in the order of [`pair_off`].
pub(super) struct ByPairs {
    band: usize,
    /// For each byte: where the survivors of its first set begin, where those of its second set begin,
    /// and where they end.
    starts: [u32; MAX_BYTES],
    middles: [u32; MAX_BYTES],
    ends: [u32; MAX_BYTES],
    /// The number of vectors that were filled for this key.
    filled: usize,
    /// For the last few of those, the slots of the first set of each pair. New masks overwrite old ones.
    masks: [CacheLine; MOST_VECTORS],
    /// The number of this key's vectors in which each set has its fixed place.
    usual_vectors: usize,
    /// The vector after those, if the key has one and it has been filled.
    spill: Option<Spill>,
}

impl ByPairs {
    pub(super) fn new(band: usize) -> Self {
        ByPairs {
            band,
            starts: [0; _],
            middles: [0; _],
            ends: [0; _],
            filled: 0,
            masks: [CacheLine::ZERO; _],
            usual_vectors: 0,
            spill: None,
        }
    }

    /// The survivors that have no slot in so many usual vectors.
    #[inline(always)]
    fn spilled<S: Bytes>(&self, vectors: usize) -> Spilled {
        let per_nibble = NIBBLE * vectors as u32;
        let mut left = Spilled { starts: [[0; _]; 2], lens: [[0; _]; 2] };
        for byte in 0..S::BYTES {
            let start = self.starts[byte];
            let middle = self.middles[byte];
            let past_slots = match S::COUNTS_ONES {
                true => [start + 2 * per_nibble, middle.max(start + 2 * per_nibble)],
                false => [start + per_nibble, middle + per_nibble],
            };
            for (row, end) in [middle, self.ends[byte]].into_iter().enumerate() {
                left.starts[row][byte] = past_slots[row];
                left.lens[row][byte] = end.saturating_sub(past_slots[row]);
            }
        }
        left
    }
}

impl AddMarks for ByPairs {
    const HAS_LONG_PASSES: bool = true;

    fn begin<S: Bytes>(&mut self, simd: S, survivors: &Placements) -> usize {
        self.filled = 0;
        self.spill = None;
        let mut all = [survivors.len() as u32; 2 * MAX_BYTES + 1];
        all[..survivors.starts.len()].copy_from_slice(&survivors.starts);
        vectorized!(simd as S, {
            let mut fullest = 0;
            for byte in 0..S::BYTES {
                let start = all[2 * byte];
                let middle = all[2 * byte + 1];
                let end = all[2 * byte + 2];
                self.starts[byte] = start;
                self.middles[byte] = middle;
                self.ends[byte] = end;
                let slots = match S::COUNTS_ONES {
                    true => end - start,
                    false => 2 * (middle - start).max(end - middle),
                };
                fullest = fullest.max(slots);
            }
            let without_spill = fullest.div_ceil(u8::BITS) as usize;
            self.usual_vectors = without_spill;
            if const { S::SHUFFLES } {
                // A spill pays only if it takes the place of two vectors or more.
                for fewer in (1..without_spill.saturating_sub(1)).rev() {
                    if !self.spilled::<S>(fewer).fit_in_one_vector::<S>() {
                        break;
                    }
                    self.usual_vectors = fewer;
                }
            }
            without_spill.min(self.usual_vectors + 1)
        })
    }

    fn fill<S: Bytes>(&mut self, simd: S, _: &Placements, slots: &mut Slots) {
        let vector = self.filled;
        self.filled += 1;
        if const { S::SHUFFLES } && vector == self.usual_vectors {
            return vectorized!(simd as S, {
                self.spill = Some(Spill::new::<S>(&self.spilled::<S>(vector), slots))
            });
        }
        let ByPairs { starts, middles, ends, masks, .. } = self;
        let mask = &mut masks[vector % MOST_VECTORS];
        let per_nibble = NIBBLE * vector as u32;
        vectorized!(simd as S, {
            for byte in 0..S::BYTES {
                let start = starts[byte];
                let middle = middles[byte];
                let end = ends[byte];
                if S::COUNTS_ONES {
                    let first = start + 2 * per_nibble;
                    slots.fill_byte(byte, [first..end, first + NIBBLE..end]);
                    let of_first_set = middle.saturating_sub(first).min(u8::BITS);
                    mask.0[byte] = ((1u32 << of_first_set) - 1) as u8;
                } else {
                    slots.fill_byte(byte, [start + per_nibble..middle, middle + per_nibble..end]);
                }
            }
        })
    }

    fn add<S: Bytes, const VECTORS: usize, const TAILS: usize>(
        &mut self,
        simd: S,
        pass: Pass<S, VECTORS>,
        cells: &mut Cells,
    ) {
        let masks = std::array::from_fn(|vector| {
            let mask = &self.masks[(self.filled - VECTORS + vector) % MOST_VECTORS];
            // SAFETY: no vector is longer than a cache line.
            unsafe { simd.load(mask) }
        });
        let pairs = Pairs::<S, VECTORS> { masks };
        // A spill shares its pass with another vector, since the passes of a key are about equally long.
        if const { S::SHUFFLES && VECTORS > 1 }
            && let Some(spill) = &self.spill
        {
            let counter = EndingInSpill { pairs, spill };
            return add_to_strips::<S, VECTORS, TAILS, 2>(simd, pass, self.band, cells, counter);
        }
        assert!(self.spill.is_none());
        add_to_strips::<S, VECTORS, TAILS, 2>(simd, pass, self.band, cells, pairs)
    }
}

/// Counts the fits in a pass of usual vectors.
#[derive(Clone, Copy)]
struct Pairs<S: Bytes, const VECTORS: usize> {
    masks: [S::Vector; VECTORS],
}

impl<S: Bytes, const VECTORS: usize> CountFits<S, 2> for Pairs<S, VECTORS> {
    #[inline(always)]
    fn count(&self, simd: S, vector: usize, fits: S::Vector) -> [S::Vector; 2] {
        if !S::COUNTS_ONES {
            return simd.ones_per_nibble(fits);
        }
        let of_first_sets = simd.and(fits, self.masks[vector]);
        let of_second_sets = simd.without(fits, self.masks[vector]);
        [simd.ones_per_byte(of_first_sets), simd.ones_per_byte(of_second_sets)]
    }
}

/// The same for a pass whose last vector is the spill.
#[derive(Clone, Copy)]
struct EndingInSpill<'a, S: Bytes, const VECTORS: usize> {
    pairs: Pairs<S, VECTORS>,
    spill: &'a Spill,
}

impl<S: Bytes, const VECTORS: usize> CountFits<S, 2> for EndingInSpill<'_, S, VECTORS> {
    #[inline(always)]
    fn count(&self, simd: S, vector: usize, fits: S::Vector) -> [S::Vector; 2] {
        const { assert!(VECTORS * 8 + MOST_SPILLED as usize <= 128) };
        match vector == VECTORS - 1 {
            true => self.spill.count(simd, fits),
            false => self.pairs.count(simd, vector, fits),
        }
    }
}
