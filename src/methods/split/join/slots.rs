//! Says which survivor has which slot of a vector. Slots are given out four at a time, which is half a byte, or a
//! nibble.

use std::ops::Range;

use crate::simd::MAX_BYTES;

/// The slots in a nibble.
pub(super) const NIBBLE: u32 = 4;

/// Says which survivors fill the slots of one vector. Each nibble gets four that follow each other.
#[derive(Clone)]
pub(super) struct Slots {
    /// For the low and for the high nibble of each byte, the first of its survivors.
    pub(super) firsts: [[u32; MAX_BYTES]; 2],
    /// A bit for each slot that is filled.
    pub(super) filled: [u8; MAX_BYTES],
}

impl Slots {
    pub(super) const EMPTY: Slots = Slots { firsts: [[0; _]; 2], filled: [0; _] };

    /// Gives each nibble of a byte the first four survivors of a range, or as many as that has.
    #[inline(always)]
    pub(super) fn fill_byte(&mut self, byte: usize, nibbles: [Range<u32>; 2]) {
        let mut filled = 0;
        for (half, Range { start, end }) in nibbles.into_iter().enumerate() {
            self.firsts[half][byte] = start.min(end);
            let len = end.saturating_sub(start).min(NIBBLE);
            filled |= ((1u32 << len) - 1) << (half as u32 * NIBBLE);
        }
        self.filled[byte] = filled as u8;
    }
}
