//! Turns survivors into planes, and planes into the entries that members are tested against.

use crate::methods::colour::tables::code::{Code, MANY_TAILS, MOST_ENTRIES, Member, Reach};
use crate::methods::colour::tables::{Placements, SLACK};
use crate::simd::{BLOCK, Bytes, MAX_BYTES, vectorized};

/// The slots in half a byte. Their words' halves fill one block.
pub(super) const NIBBLE: u32 = 4;
const _: () = assert!(NIBBLE as usize * size_of::<u32>() == BLOCK && NIBBLE as usize <= SLACK);

/// The most vectors in one pass over a key's members.
pub(crate) const MOST_VECTORS: usize = 4;

/// Which survivors fill the slots of one vector.
#[derive(Clone)]
pub(super) struct Hand {
    /// For the low and the high nibble of each byte: the first of its survivors, at most the length
    /// of their list.
    pub(super) firsts: [[u32; MAX_BYTES]; 2],
    /// A bit for each slot that is filled.
    pub(super) filled: [u8; MAX_BYTES],
}

impl Hand {
    pub(super) const EMPTY: Hand = Hand { firsts: [[0; _]; 2], filled: [0; _] };
}

/// A cache line.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub(super) struct Line(pub(super) [u8; MAX_BYTES]);

impl Line {
    pub(super) const ZERO: Line = Line([0; _]);
}

/// The lines from one tail's entries to the next one's. The odd ones keep the likeliest entries of
/// different tails apart in the cache.
const TAIL_LINES: usize = MOST_ENTRIES + 11;
const BANK_LINES: usize = MANY_TAILS * TAIL_LINES;
const LINE_SCALE: u32 = size_of::<Line>().ilog2();

/// For each subset of a tail, the slots whose survivors use none of it. An entry has a line in each
/// bank, and the vectors of a pass fill one bank after another.
#[derive(Default)]
pub(super) struct Entries {
    lines: Vec<Line>,
    /// For each bank and each bit of a word, the slots whose survivors have that bit.
    planes: Vec<[Line; 64]>,
}

/// The bank of a pass's `vector`, and the byte where it begins in a line.
#[inline(always)]
fn place<S: Bytes>(vector: usize) -> (usize, usize) {
    (vector * S::BYTES / MAX_BYTES, vector * S::BYTES % MAX_BYTES)
}

/// Where entry 0 of a tail has that vector, in bytes.
#[inline(always)]
fn offset<S: Bytes>(tail: usize, vector: usize) -> usize {
    let (bank, byte) = place::<S>(vector);
    (bank * BANK_LINES + tail * TAIL_LINES) * size_of::<Line>() + byte
}

impl Entries {
    /// Makes each tail's entries for these hands, as far as `reach` says.
    pub(super) fn prepare<S: Bytes, const VECTORS: usize>(
        &mut self,
        simd: S,
        code: &Code,
        reach: &Reach,
        survivors: &Placements,
        hands: &[Hand; VECTORS],
    ) -> Prepared<'_, VECTORS> {
        let banks = (VECTORS * S::BYTES).div_ceil(MAX_BYTES);
        if self.planes.len() < banks {
            self.planes.resize(banks, [Line::ZERO; _]);
            self.lines.resize(banks * BANK_LINES, Line::ZERO);
        }
        for (vector, hand) in hands.iter().enumerate() {
            let (bank, byte) = place::<S>(vector);
            slice(
                simd,
                survivors,
                hand,
                &mut self.planes[bank][..code.tail_bits.next_multiple_of(8) as usize],
                byte,
            );
        }
        self.combine(simd, code, reach, hands);
        Prepared { lines: &self.lines }
    }

    fn combine<S: Bytes, const VECTORS: usize>(
        &mut self,
        simd: S,
        code: &Code,
        reach: &Reach,
        hands: &[Hand; VECTORS],
    ) {
        let (lines, planes) = (self.lines.as_mut_ptr(), self.planes.as_ptr().cast::<Line>());
        vectorized!(simd as S, {
            for (tail, (recipes, &reach)) in
                code.tails.iter().map(|tail| &tail.recipes).zip(reach).enumerate()
            {
                let entry = |entry: usize, vector: usize| {
                    debug_assert!(tail < MANY_TAILS && entry < MOST_ENTRIES);
                    lines.wrapping_add(entry).wrapping_byte_add(offset::<S>(tail, vector))
                };
                for (vector, hand) in hands.iter().enumerate() {
                    // SAFETY: there are banks for all the vectors, and no vector is longer than a line.
                    unsafe { simd.store(entry(0, vector), simd.load(&hand.filled)) };
                }
                for (new, recipe) in (1..).zip(&recipes[..reach.into()]) {
                    debug_assert!(recipe.bit < 64);
                    let (earlier, bit) = (usize::from(recipe.earlier), usize::from(recipe.bit));
                    for vector in 0..VECTORS {
                        let (bank, byte) = place::<S>(vector);
                        // SAFETY: the same; and a code has no more tails or entries than a bank.
                        unsafe {
                            let plane = simd.load(planes.add(64 * bank + bit).byte_add(byte));
                            simd.store(
                                entry(new, vector),
                                simd.without(simd.load(entry(earlier, vector)), plane),
                            );
                        }
                    }
                }
            }
        })
    }
}

/// Entries with room for a pass of so many vectors.
#[derive(Clone, Copy)]
pub(super) struct Prepared<'a, const VECTORS: usize> {
    lines: &'a [Line],
}

impl<const VECTORS: usize> Prepared<'_, VECTORS> {
    /// The slots whose survivors fit a member. `S` is the type that the entries were made with.
    #[inline(always)]
    pub(super) fn fits<S: Bytes, const TAILS: usize>(
        self,
        simd: S,
        member: Member,
    ) -> [S::Vector; VECTORS] {
        let mut fits = [simd.splat(u32::MAX); VECTORS];
        for tail in 0..TAILS {
            let entry = member.entry::<LINE_SCALE>(tail);
            for (vector, fits) in fits.iter_mut().enumerate() {
                let at = entry + offset::<S>(tail, vector);
                debug_assert!(at + S::BYTES <= size_of_val(self.lines));
                // SAFETY: any entry that a member can name has a line in each bank.
                *fits = simd.and(*fits, unsafe { simd.load(self.lines.as_ptr().byte_add(at)) });
            }
        }
        fits
    }
}

/// Writes a vector at `byte` of each plane, with the plane's bit of the word in each slot. Slots
/// that are not filled get whatever follows in the list.
fn slice<S: Bytes>(simd: S, survivors: &Placements, hand: &Hand, planes: &mut [Line], byte: usize) {
    assert!(byte + S::BYTES <= MAX_BYTES);
    vectorized!(simd as S, {
        for (words, planes) in survivors.halves.iter().zip(planes.chunks_mut(32)) {
            let block = |half: usize, byte: usize| {
                let first = hand.firsts[half][byte] as usize;
                debug_assert!(first + NIBBLE as usize <= words.len());
                words.as_ptr().wrapping_add(first).cast()
            };
            // For each nibble, vector 4s + b has byte b of the word in slot s.
            // SAFETY: a nibble begins at or before the end of the list, which has slack.
            let (low, high) = unsafe {
                (
                    simd.load_transposed(|byte| block(0, byte)),
                    simd.load_transposed(|byte| block(1, byte)),
                )
            };
            for (b, planes) in planes.as_chunks_mut::<8>().0.iter_mut().enumerate() {
                let b = if cfg!(target_endian = "little") { b } else { 3 - b };
                let b = b % 4;
                let [s0, s1, s2, s3] = [low[b], low[b + 4], low[b + 8], low[b + 12]];
                let slots = [s0, s1, s2, s3, high[b], high[b + 4], high[b + 8], high[b + 12]];
                for (plane, bits) in planes.iter_mut().zip(transpose_bits(simd, slots)) {
                    // SAFETY: the vector ends within the line.
                    unsafe { simd.store(plane.0.as_mut_ptr().add(byte), bits) };
                }
            }
        }
    })
}

/// Transposes 8 × 8 bits in each byte.
#[inline(always)]
fn transpose_bits<S: Bytes>(simd: S, mut rows: [S::Vector; 8]) -> [S::Vector; 8] {
    for (apart, mask) in [(1, 0x5555_5555), (2, 0x3333_3333), (4, 0x0F0F_0F0F)] {
        let (by, mask) = (simd.splat(apart as u32), simd.splat(mask));
        for pair in 0..4 {
            let i = pair + (pair & !(apart - 1));
            let (a, b) = (rows[i], rows[i + apart]);
            let moved = simd.and(simd.xor(simd.shift_right(a, by), b), mask);
            (rows[i], rows[i + apart]) =
                (simd.xor(a, simd.shift_left(moved, by)), simd.xor(b, moved));
        }
    }
    rows
}
