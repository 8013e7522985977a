//! Makes the entries that members are tested against, in two steps.
//!
//! First the words of the survivors are transposed. That gives a vector for each diagonal, with the
//! slots whose survivors use it. Then each entry is made from an earlier one, by taking out the slots
//! of one more diagonal.

use std::ops::Range;

use crate::methods::split::tables::code::{
    Code, ENTRY_BYTES, MANY_TAILS, MOST_ENTRIES, Member, Reach,
};
use crate::methods::split::tables::{Placements, SLACK};
use crate::simd::{BLOCK, Bytes, CacheLine, MAX_BYTES, vectorized};

/// The slots in half a byte. The halves of so many words fill one block of a vector.
pub(super) const NIBBLE: u32 = 4;
const _: () = assert!(NIBBLE as usize * size_of::<u32>() == BLOCK && NIBBLE as usize <= SLACK);

/// The most vectors in a usual pass, and in any pass.
pub(crate) const USUAL_VECTORS: usize = 4;
pub(super) const MOST_VECTORS: usize = 6;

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

/// The bytes from the entries of one tail to those of the next. The few that are added keep the
/// likeliest entries of different tails from competing for the same place in the cache.
const TAIL_BYTES: usize = (MOST_ENTRIES + 11) * ENTRY_BYTES;

/// An entry has one cache line, which holds one vector or several. Further vectors go into another
/// copy of all the entries, which we call a bank.
const BANK_BYTES: usize = MANY_TAILS * TAIL_BYTES;
const BANKS: usize = 4;

/// With this room at the end, no member can name an entry that lies outside.
const ALL_BYTES: usize = BANKS * BANK_BYTES + u16::MAX as usize;

/// The bank of a pass's `vector`, and the byte where it begins in a cache line.
#[inline(always)]
const fn place<S: Bytes>(vector: usize) -> (usize, usize) {
    (vector * S::BYTES / MAX_BYTES, vector * S::BYTES % MAX_BYTES)
}

/// Where entry 0 of a tail has that vector.
#[inline(always)]
const fn offset<S: Bytes>(tail: usize, vector: usize) -> usize {
    let (bank, byte) = place::<S>(vector);
    bank * BANK_BYTES + tail * TAIL_BYTES + byte
}

/// One thread's space for entries.
pub(super) struct Entries {
    /// Most of it is never touched, so the system need not supply those pages.
    memory: Vec<u8>,
    /// For each bank and each bit of a word, the slots whose survivors have that bit.
    by_bit: Box<[[CacheLine; 64]; BANKS]>,
}

impl Default for Entries {
    fn default() -> Self {
        Entries {
            memory: vec![0; ALL_BYTES + MAX_BYTES],
            by_bit: Box::new([[CacheLine::ZERO; _]; _]),
        }
    }
}

impl Entries {
    /// Makes the entries of each tail for these slots, as far as `reach` says.
    pub(super) fn prepare<S: Bytes, const VECTORS: usize>(
        &mut self,
        simd: S,
        code: &Code,
        reach: &Reach,
        survivors: &Placements,
        slots: &[Slots; VECTORS],
    ) -> Prepared<'_, S, VECTORS> {
        assert!(VECTORS * S::BYTES <= BANKS * MAX_BYTES && S::BYTES <= MAX_BYTES);
        for (vector, slots) in slots.iter().enumerate() {
            let (bank, byte) = place::<S>(vector);
            let bits = code.tail_bits.next_multiple_of(8);
            transpose(simd, survivors, slots, &mut self.by_bit[bank][..bits as usize], byte);
        }
        let unaligned = self.memory.as_ptr().addr().wrapping_neg() % MAX_BYTES;
        let memory: &mut [u8; ALL_BYTES] =
            self.memory[unaligned..].first_chunk_mut().expect("it has room");
        let entries = memory.as_mut_ptr();
        let by_bit = &*self.by_bit;
        vectorized!(simd as S, {
            for ((tail, &reach), number) in code.tails.iter().zip(reach).zip(0..MANY_TAILS) {
                let entry = |entry: usize, vector: usize| {
                    entries.wrapping_add(entry * ENTRY_BYTES + offset::<S>(number, vector))
                };
                for (vector, slots) in slots.iter().enumerate() {
                    // SAFETY: each vector has a bank, and is no longer than `filled`.
                    unsafe { simd.store(entry(0, vector), simd.load(&slots.filled)) };
                }
                // The recipe is copied, or it would be read again after each store.
                for (new, &recipe) in (1..MOST_ENTRIES).zip(&tail.recipes[..reach.into()]) {
                    for vector in 0..VECTORS {
                        let (bank, byte) = place::<S>(vector);
                        // SAFETY: the same, and a recipe names one of a tail's entries and one of 64 bits.
                        unsafe {
                            let users =
                                simd.load(by_bit[bank].as_ptr().add(recipe.bit()).byte_add(byte));
                            let earlier = simd.load(entry(recipe.earlier(), vector));
                            simd.store(entry(new, vector), simd.without(earlier, users));
                        }
                    }
                }
            }
        });
        Prepared { simd, memory }
    }
}

/// Entries that have been made for a pass of so many vectors.
#[derive(Clone, Copy)]
pub(super) struct Prepared<'a, S, const VECTORS: usize> {
    simd: S,
    memory: &'a [u8; ALL_BYTES],
}

impl<S: Bytes, const VECTORS: usize> Prepared<'_, S, VECTORS> {
    /// The slots whose survivors fit a member.
    #[inline(always)]
    pub(super) fn fits<const TAILS: usize>(self, member: &Member) -> [S::Vector; VECTORS] {
        assert!(offset::<S>(TAILS - 1, VECTORS - 1) + u16::MAX as usize + S::BYTES <= ALL_BYTES);
        let simd = self.simd;
        let mut fits = [self.simd.splat(u32::MAX); VECTORS];
        for tail in 0..TAILS {
            let entry = usize::from(member.entry_offset::<TAILS>(tail));
            for (vector, fits) in fits.iter_mut().enumerate() {
                let at = entry + offset::<S>(tail, vector);
                // SAFETY: the assertion above covers the largest offset that there can be.
                *fits = simd.and(*fits, unsafe { simd.load(self.memory.as_ptr().add(at)) });
            }
        }
        fits
    }
}

/// For each bit of a word, writes a vector at `byte` of its cache line, in which each slot has that
/// bit of its survivor. A slot that is not filled gets the bit of whatever follows in the list.
fn transpose<S: Bytes>(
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
