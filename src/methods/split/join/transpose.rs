//! Turns a word for each survivor into a vector of slots for each diagonal.

use super::slots::{NIBBLE, Slots};
use crate::methods::split::tables::{Placements, SLACK};
use crate::simd::{BLOCK, Bytes, CacheLine, MAX_BYTES, vectorized};

// The halves of the words of one nibble are read as one block.
const _: () = assert!(NIBBLE as usize * size_of::<u32>() == BLOCK && NIBBLE as usize <= SLACK);

/// For each bit of a word, writes a vector at `byte` of its cache line, in which each slot has that
/// bit of its survivor. A slot that is not filled gets the bit of whatever follows in the list.
pub(super) fn transpose<S: Bytes>(
    simd: S,
    survivors: &Placements,
    slots: &Slots,
    by_bit: &mut [CacheLine],
    byte: usize,
) {
    assert!(byte + S::BYTES <= MAX_BYTES);
    vectorized!(simd as S, {
        let last =
            slots.firsts.iter().map(|firsts| firsts[..S::BYTES].iter().fold(0, |a, &b| a.max(b)));
        let halves = survivors.halves(0..last.fold(0, u32::max) as usize + NIBBLE as usize);
        for (words, by_bit) in halves.into_iter().zip(by_bit.chunks_mut(32)) {
            let block = |nibble: usize, byte: usize| {
                words.as_ptr().wrapping_add(slots.firsts[nibble][byte] as usize).cast()
            };
            // For each nibble, vector 4s + b has byte b of the word in slot s.
            // SAFETY: `words` reaches to the end of the last nibble.
            let low = unsafe { simd.load_transposed(|byte| block(0, byte)) };
            // SAFETY: the same.
            let high = unsafe { simd.load_transposed(|byte| block(1, byte)) };
            for (b, by_bit) in by_bit.as_chunks_mut::<8>().0.iter_mut().enumerate() {
                let b = if cfg!(target_endian = "little") { b % 4 } else { 3 - b % 4 };
                let [s0, s1, s2, s3] = [low[b], low[b + 4], low[b + 8], low[b + 12]];
                let by_slot = [s0, s1, s2, s3, high[b], high[b + 4], high[b + 8], high[b + 12]];
                for (line, bits) in by_bit.iter_mut().zip(transpose_bits(simd, by_slot)) {
                    // SAFETY: the vector ends within the cache line.
                    unsafe { simd.store(line.0.as_mut_ptr().add(byte), bits) };
                }
            }
        }
    })
}

/// Transposes the 8 × 8 bits that the same byte of eight vectors holds.
#[inline(always)]
fn transpose_bits<S: Bytes>(simd: S, mut rows: [S::Vector; 8]) -> [S::Vector; 8] {
    for (apart, mask) in [(1, 0x5555_5555), (2, 0x3333_3333), (4, 0x0F0F_0F0F)] {
        let by = simd.splat(apart as u32);
        let mask = simd.splat(mask);
        for pair in 0..4 {
            let i = pair + (pair & !(apart - 1));
            let a = rows[i];
            let b = rows[i + apart];
            let moved = simd.and(simd.xor(simd.shift_right(a, by), b), mask);
            rows[i] = simd.xor(a, simd.shift_left(moved, by));
            rows[i + apart] = simd.xor(b, moved);
        }
    }
    rows
}
