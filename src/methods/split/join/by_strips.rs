//! The usual tally, which adds to a whole strip at once.
//!
//! The survivors of one column set get the same byte in every vector. Counting the ones in each byte
//! of a member's fits then gives just what is to be added to its strip. The column set with the most
//! survivors decides how many vectors a key takes, so many slots stay empty.
//!
//! Fewer stay empty if two column sets share a byte, one from each half of the strip. Where a CPU
//! counts the ones of a byte in one instruction, the survivors of the second set follow those of the
//! first without a gap, and a mask tells them apart. Elsewhere the ones are counted nibble by nibble
//! anyway, so each set takes a nibble. With such pairs, the last vector of a key may also take whatever
//! the fullest sets leave over, as `spill.rs` explains.

use super::cells::Cells;
use super::entries::{MOST_VECTORS, NIBBLE, Prepared, Slots};
use super::passes::{Pass, Tally};
use super::spill::{MOST_SPILLED, Spill, Spilled};
use crate::methods::split::tables::{LiveMembers, Placements};
use crate::simd::{Bytes, CacheLine, MAX_BYTES, prefetch, vectorized};

/// Reorders the column sets of a band, which come fullest first, so that a full one shares its byte
/// with an empty one. Returns them byte by byte, two for each.
pub(super) fn pair_off(sets: &mut [usize], bytes: usize) -> Vec<Option<usize>> {
    sets[..bytes].reverse();
    (0..bytes).flat_map(|byte| [byte, bytes + byte]).map(|at| sets.get(at).copied()).collect()
}

/// Fills one band. If `PAIRED`, the survivors are in the order of [`pair_off`].
pub(super) struct ByStrips<const PAIRED: bool> {
    band: usize,
    /// For each byte: where the survivors of its first set begin, where they end, and where those of
    /// its last set end.
    bounds: [[u32; MAX_BYTES]; 3],
    /// The number of vectors that were filled for this key.
    filled: usize,
    /// For the last few of those, in a ring: the slots of the first set of each pair.
    masks: [CacheLine; MOST_VECTORS],
    /// The number of this key's vectors in which each set has its fixed place.
    usual_vectors: usize,
    /// The vector after those, if the key has one and it has been filled.
    spill: Option<Spill>,
}

impl<const PAIRED: bool> ByStrips<PAIRED> {
    const SETS_PER_BYTE: usize = 1 + PAIRED as usize;

    pub(super) fn new(band: usize) -> Self {
        ByStrips {
            band,
            bounds: [[0; _]; _],
            filled: 0,
            masks: [CacheLine::ZERO; _],
            usual_vectors: 0,
            spill: None,
        }
    }

    const fn may_spill<S: Bytes>() -> bool {
        PAIRED && S::SHUFFLES
    }

    /// The survivors that have no slot in so many usual vectors.
    #[inline(always)]
    fn spilled<S: Bytes>(&self, vectors: usize) -> Spilled {
        let [starts, middles, ends] = &self.bounds;
        let per_nibble = NIBBLE * vectors as u32;
        let mut left = Spilled { starts: [[0; _]; 2], lens: [[0; _]; 2] };
        for byte in 0..S::BYTES {
            let [start, middle, end] = [starts[byte], middles[byte], ends[byte]];
            let past_slots = match Self::is_by_nibbles::<S>() {
                true => [start + per_nibble, middle + per_nibble],
                false => [start + 2 * per_nibble, middle.max(start + 2 * per_nibble)],
            };
            for (row, end) in [middle, end].into_iter().enumerate() {
                left.starts[row][byte] = past_slots[row];
                left.lens[row][byte] = end.saturating_sub(past_slots[row]);
            }
        }
        left
    }

    #[inline(always)]
    fn is_by_nibbles<S: Bytes>() -> bool {
        PAIRED && !S::COUNTS_ONES
    }
}

impl<const PAIRED: bool> Tally for ByStrips<PAIRED> {
    const HAS_LONG_PASSES: bool = PAIRED;

    fn begin<S: Bytes>(&mut self, simd: S, survivors: &Placements) -> usize {
        self.filled = 0;
        self.spill = None;
        let mut all = [survivors.len() as u32; 2 * MAX_BYTES + 1];
        all[..survivors.starts.len()].copy_from_slice(&survivors.starts);
        vectorized!(simd as S, {
            let [starts, middles, ends] = &mut self.bounds;
            let mut fullest = 0;
            for byte in 0..S::BYTES {
                let set = Self::SETS_PER_BYTE * byte;
                let [start, middle, end] = [all[set], all[set + 1], all[set + Self::SETS_PER_BYTE]];
                starts[byte] = start;
                middles[byte] = middle;
                ends[byte] = end;
                fullest = fullest.max(match Self::is_by_nibbles::<S>() {
                    true => 2 * (middle - start).max(end - middle),
                    false => end - start,
                });
            }
            let without_spill = fullest.div_ceil(2 * NIBBLE) as usize;
            self.usual_vectors = without_spill;
            if const { Self::may_spill::<S>() } {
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
        if const { Self::may_spill::<S>() } && self.filled == self.usual_vectors {
            self.filled += 1;
            return vectorized!(simd as S, {
                self.spill = Some(Spill::new::<S>(&self.spilled::<S>(self.usual_vectors), slots))
            });
        }
        let earlier = self.filled as u32;
        let mask = &mut self.masks[self.filled % MOST_VECTORS];
        let [starts, middles, ends] = &self.bounds;
        self.filled += 1;
        vectorized!(simd as S, {
            let first_bits = |len: u32| (1u32 << len.min(2 * NIBBLE)) - 1;
            for byte in 0..S::BYTES {
                let [start, middle, end] = [starts[byte], middles[byte], ends[byte]];
                // For each nibble: where its survivors would begin, and where they must end.
                let nibbles = match Self::is_by_nibbles::<S>() {
                    true => [(start + NIBBLE * earlier, middle), (middle + NIBBLE * earlier, end)],
                    false => [0, 1].map(|half| (start + NIBBLE * (2 * earlier + half), end)),
                };
                let mut filled = 0;
                for (half, (first, end)) in nibbles.into_iter().enumerate() {
                    slots.firsts[half][byte] = first.min(end);
                    filled |=
                        first_bits(end.saturating_sub(first).min(NIBBLE)) << (half as u32 * NIBBLE);
                }
                slots.filled[byte] = filled as u8;
                if PAIRED && S::COUNTS_ONES {
                    mask.0[byte] = first_bits(middle.saturating_sub(nibbles[0].0)) as u8;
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
        // A spill shares its pass with another vector, since the passes of a key are about equally long.
        if const { Self::may_spill::<S>() && VECTORS > 1 } && self.spill.is_some() {
            return self.add_pass::<S, VECTORS, TAILS, true>(simd, pass, cells);
        }
        assert!(self.spill.is_none());
        self.add_pass::<S, VECTORS, TAILS, false>(simd, pass, cells)
    }
}

impl<const PAIRED: bool> ByStrips<PAIRED> {
    /// If `SPILLS`, the last vector of the pass is the spill.
    fn add_pass<S: Bytes, const VECTORS: usize, const TAILS: usize, const SPILLS: bool>(
        &self,
        simd: S,
        Pass { members, key, entries }: Pass<S, VECTORS>,
        cells: &mut Cells,
    ) {
        let &ByStrips { band, filled, ref masks, ref spill, .. } = self;
        vectorized!(simd as S, {
            let width = if PAIRED { 2 * S::BYTES } else { cells.width };
            let mut of_pass = [simd.splat(0); VECTORS];
            for (vector, mask) in (filled - VECTORS..).zip(&mut of_pass) {
                // SAFETY: no vector is longer than a cache line.
                *mask = unsafe { simd.load(&masks[vector % MOST_VECTORS]) };
            }
            let spill = SPILLS.then(|| spill.as_ref().expect("the spill was filled"));
            for table in 0..members.strips.tables {
                let mut live = members.of(table, key);
                let first = cells.start_of(band, table);
                // Carrying is left to this outer loop, since a call would cost the inner one its registers.
                while let Some(strip) = Self::add_until_high::<S, VECTORS, TAILS>(
                    simd,
                    &mut live,
                    entries,
                    &of_pass,
                    spill,
                    &mut cells.bytes_mut()[first..],
                    width,
                ) {
                    cells.carry(simd, first + strip * width);
                }
            }
        })
    }

    /// Adds the fits of members to their strips. It stops at a strip that has a byte of 128 or more,
    /// and returns its number.
    #[inline(always)]
    fn add_until_high<S: Bytes, const VECTORS: usize, const TAILS: usize>(
        simd: S,
        members: &mut LiveMembers,
        entries: Prepared<S, VECTORS>,
        masks: &[S::Vector; VECTORS],
        spill: Option<&Spill>,
        strips: &mut [u8],
        width: usize,
    ) -> Option<usize> {
        // A byte that is below 128 cannot wrap in one step.
        const { assert!(VECTORS * 8 + MOST_SPILLED as usize <= 128) };
        assert!(
            Self::SETS_PER_BYTE * S::BYTES <= width && members.strips() <= strips.len() / width
        );
        let strips = strips.as_mut_ptr();
        while let Some((number, member)) = members.next() {
            for line in (0..Self::SETS_PER_BYTE * S::BYTES).step_by(MAX_BYTES) {
                prefetch(strips.wrapping_add(members.strip_ahead() * width + line));
            }
            let fits = entries.fits::<TAILS>(member);
            let mut sums = [simd.splat(0); 2];
            for vector in 0..VECTORS {
                let fits = fits[vector];
                let mask = masks[vector];
                let [first, second] = match spill {
                    Some(spill) if vector == VECTORS - 1 => spill.count(simd, fits),
                    _ if !PAIRED => [simd.ones_per_byte(fits), simd.splat(0)],
                    _ if Self::is_by_nibbles::<S>() => simd.ones_per_nibble(fits),
                    _ => [
                        simd.ones_per_byte(simd.and(fits, mask)),
                        simd.ones_per_byte(simd.without(fits, mask)),
                    ],
                };
                sums = [simd.add(sums[0], first), simd.add(sums[1], second)];
            }
            for (half, sum) in sums[..Self::SETS_PER_BYTE].iter_mut().enumerate() {
                // SAFETY: the assertion above covers every strip that a live member can have.
                unsafe {
                    let bytes = strips.add(number * width + half * S::BYTES);
                    *sum = simd.add(*sum, simd.load(bytes));
                    simd.store(bytes, *sum);
                }
            }
            if simd.any_high_bit(simd.or(sums[0], sums[1])) {
                return Some(number);
            }
        }
        None
    }
}
