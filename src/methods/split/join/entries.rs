//! Makes the entries that members are tested against.
//!
//! First the words of the survivors are transposed (`transpose.rs`). That gives a vector for each diagonal, with the
//! slots whose survivors use it. Then each entry is made from an earlier one, by taking out the slots
//! of one more diagonal.

use super::slots::Slots;
use super::transpose::transpose;
use crate::methods::split::tables::Placements;
use crate::methods::split::tables::code::Code;
use crate::methods::split::tables::member::{ENTRY_BYTES, MANY_TAILS, MOST_ENTRIES, Member, Reach};
use crate::simd::{Bytes, CacheLine, MAX_BYTES, vectorized};

/// Entries are made for several vectors of slots at once, which is a pass. These are the most vectors in a usual
/// pass, and in any.
pub(crate) const USUAL_VECTORS: usize = 4;
pub(super) const MOST_VECTORS: usize = 6;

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
