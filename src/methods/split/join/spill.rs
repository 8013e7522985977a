//! Spares vectors where a few column sets have far more survivors than the rest.
//!
//! In a usual vector each column set has a fixed place, so the fullest set decides how many vectors a
//! key takes. On large boards it often has three times the average. So the usual vectors stop early,
//! and what they leave over, the **spill**, goes into one last vector without fixed places. There a
//! set takes as many bytes as it needs, side by side. Shuffles then add up the counts of its bytes, and
//! move the sum to the set's own place.
//!
//! ```text
//! survivors left over, by set     a: 0    b: 19    c: 0    d: 5
//! bytes of the last vector        b b b d             with 8, 8, 3 and 5 slots filled
//! fits of some member             1 0 2 1
//! each added to the next          1 2 2 1             only within a set
//! and to the one after that       3 2 2 1
//! moved to the sets' places       0 3 0 1
//! ```
//!
//! A shuffle stays within a block of 16 bytes, so the sets of a block share only that block's bytes.

use super::slots::{NIBBLE, Slots};
use crate::simd::{BLOCK, Bytes, CacheLine, MAX_BYTES};

/// The most survivors that one set may spill. They fill the four bytes that two additions can sum.
pub(super) const MOST_SPILLED: u32 = 4 * u8::BITS;

/// In a shuffle, this number selects no byte, and gives zero.
const NOWHERE: u8 = 0x80;

/// The survivors that the usual vectors leave over. Both fields have a row for the first set of each
/// pair and a row for the second, with a number for each byte of a vector.
pub(super) struct Spilled {
    pub(super) starts: [[u32; MAX_BYTES]; 2],
    pub(super) lens: [[u32; MAX_BYTES]; 2],
}

impl Spilled {
    #[inline(always)]
    pub(super) fn fit_in_one_vector<S: Bytes>(&self) -> bool {
        for block in (0..S::BYTES).step_by(BLOCK) {
            let mut bytes = 0;
            let mut longest = 0;
            for lens in &self.lens {
                for &len in &lens[block..block + BLOCK] {
                    bytes += len.div_ceil(8);
                    longest = longest.max(len);
                }
            }
            // Without this early return, the compiler reads across the blocks with slow gathers.
            if bytes > BLOCK as u32 || longest > MOST_SPILLED {
                return false;
            }
        }
        true
    }
}

/// The shuffles that take the counts of a spill to their column sets.
pub(super) struct Spill {
    /// For each byte: the next one, and the one after that, if they are of the same set.
    later_bytes: [CacheLine; 2],
    /// For the first and for the second set of each pair: its first byte, if it has any.
    first_bytes: [CacheLine; 2],
}

impl Spill {
    /// Gives each survivor a slot. They must fit in one vector.
    #[inline(always)]
    pub(super) fn new<S: Bytes>(Spilled { starts, lens }: &Spilled, slots: &mut Slots) -> Spill {
        let nowhere = [CacheLine([NOWHERE; _]); 2];
        let mut spill = Spill { later_bytes: nowhere, first_bytes: nowhere };
        *slots = Slots::EMPTY;
        for block in (0..S::BYTES).step_by(BLOCK) {
            // A bit for each set that spills. A branch on each set would often be mispredicted.
            let mut sets = 0u32;
            for (row, lens) in lens.iter().enumerate() {
                for (place, &len) in lens[block..block + BLOCK].iter().enumerate() {
                    sets |= u32::from(len > 0) << (row * BLOCK + place);
                }
            }
            let mut taken = 0;
            while sets != 0 {
                let set = sets.trailing_zeros() as usize;
                let row = set / BLOCK;
                let place = block + set % BLOCK;
                let start = starts[row][place];
                let end = starts[row][place] + lens[row][place];
                spill.first_bytes[row].0[place] = taken;
                for first in (start..end).step_by(8) {
                    let byte = block + usize::from(taken);
                    let left = end - first;
                    slots.firsts[0][byte] = first;
                    slots.firsts[1][byte] = end.min(first + NIBBLE);
                    slots.filled[byte] = ((1u32 << left.min(8)) - 1) as u8;
                    spill.later_bytes[0].0[byte] = if left > 8 { taken + 1 } else { NOWHERE };
                    spill.later_bytes[1].0[byte] = if left > 16 { taken + 2 } else { NOWHERE };
                    taken += 1;
                }
                sets &= sets - 1;
            }
        }
        spill
    }

    /// Turns a member's fits into what is to be added to the two halves of its strip.
    #[inline(always)]
    pub(super) fn count<S: Bytes>(&self, simd: S, fits: S::Vector) -> [S::Vector; 2] {
        let mut ones = simd.ones_per_byte(fits);
        // SAFETY: no vector is longer than a cache line.
        unsafe {
            for later in &self.later_bytes {
                ones = simd.add(ones, simd.shuffle_bytes(ones, simd.load(later)));
            }
            let [first, second] = &self.first_bytes;
            [
                simd.shuffle_bytes(ones, simd.load(first)),
                simd.shuffle_bytes(ones, simd.load(second)),
            ]
        }
    }
}
