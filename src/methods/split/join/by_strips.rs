//! The plainest tally, and the hottest loop of the program.
//!
//! The survivors of one column set get the same byte in every vector. Counting the ones in each byte
//! of a member's fits then gives just what is to be added to its strip.
//!
//! ```text
//! column set            a           b           c
//! slots that are filled 00011111    00000011    11111111
//! the member's fits     00010010    00000000    01011000
//! added to its strip    2           0           3
//! ```

use super::cells::Cells;
use super::entries::Prepared;
use super::passes::{AddMarks, Pass};
use super::slots::{NIBBLE, Slots};
use crate::methods::split::tables::{LiveMembers, Placements};
use crate::simd::{Bytes, MAX_BYTES, prefetch, vectorized};

/// Fills one band, in which each column set has a byte to itself.
pub(super) struct ByStrips {
    band: usize,
    /// For each byte, where its survivors begin. They end where those of the next byte begin.
    starts: [u32; MAX_BYTES + 1],
    /// The number of vectors that were filled for this key.
    filled: u32,
}

impl ByStrips {
    pub(super) fn new(band: usize) -> Self {
        ByStrips { band, starts: [0; _], filled: 0 }
    }
}

impl AddMarks for ByStrips {
    /// The column set with the most survivors decides the number of vectors.
    fn begin<S: Bytes>(&mut self, simd: S, survivors: &Placements) -> usize {
        self.filled = 0;
        self.starts.fill(survivors.len() as u32);
        self.starts[..survivors.starts.len()].copy_from_slice(&survivors.starts);
        vectorized!(simd as S, {
            let mut fullest = 0;
            for byte in 0..S::BYTES {
                fullest = fullest.max(self.starts[byte + 1] - self.starts[byte]);
            }
            fullest.div_ceil(u8::BITS) as usize
        })
    }

    fn fill<S: Bytes>(&mut self, simd: S, _: &Placements, slots: &mut Slots) {
        let with_slots = self.filled * u8::BITS;
        self.filled += 1;
        vectorized!(simd as S, {
            for byte in 0..S::BYTES {
                let first = self.starts[byte] + with_slots;
                let end = self.starts[byte + 1];
                slots.fill_byte(byte, [first..end, first + NIBBLE..end]);
            }
        })
    }

    fn add<S: Bytes, const VECTORS: usize, const TAILS: usize>(
        &mut self,
        simd: S,
        pass: Pass<S, VECTORS>,
        cells: &mut Cells,
    ) {
        add_to_strips::<S, VECTORS, TAILS, 1>(simd, pass, self.band, cells, OnesPerByte);
    }
}

/// Turns one vector of a member's fits into what is to be added to its strip, which is `WIDTH` vectors
/// wide. Over a whole pass, it must add no more than 128 to a byte.
pub(super) trait CountFits<S: Bytes, const WIDTH: usize>: Copy {
    /// `vector` is the number of the vector in its pass.
    fn count(&self, simd: S, vector: usize, fits: S::Vector) -> [S::Vector; WIDTH];
}

#[derive(Clone, Copy)]
struct OnesPerByte;

impl<S: Bytes> CountFits<S, 1> for OnesPerByte {
    #[inline(always)]
    fn count(&self, simd: S, _: usize, fits: S::Vector) -> [S::Vector; 1] {
        [simd.ones_per_byte(fits)]
    }
}

/// Adds the fits of each member of a pass to its strip of a band.
pub(super) fn add_to_strips<
    S: Bytes,
    const VECTORS: usize,
    const TAILS: usize,
    const WIDTH: usize,
>(
    simd: S,
    Pass { members, key, entries }: Pass<S, VECTORS>,
    band: usize,
    cells: &mut Cells,
    counter: impl CountFits<S, WIDTH>,
) {
    vectorized!(simd as S, {
        // The last band of a join may be narrower than its strips. A constant makes the loop faster.
        let strip_bytes = if WIDTH == 2 { 2 * S::BYTES } else { cells.width };
        for table in 0..members.strips.tables {
            let mut live = members.of(table, key);
            let first = cells.start_of(band, table);
            // Carrying is left to this outer loop, since a call would cost the inner one its registers.
            while let Some(strip) = add_until_high::<S, VECTORS, TAILS, WIDTH>(
                simd,
                &mut live,
                entries,
                &counter,
                &mut cells.bytes_mut()[first..],
                strip_bytes,
            ) {
                cells.carry(simd, first + strip * strip_bytes);
            }
        }
    })
}

/// Adds the fits of members to their strips. It stops at a strip that has a byte of 128 or more, and
/// returns its number. A byte that is below 128 cannot wrap in one addition.
#[inline(always)]
fn add_until_high<S: Bytes, const VECTORS: usize, const TAILS: usize, const WIDTH: usize>(
    simd: S,
    members: &mut LiveMembers,
    entries: Prepared<S, VECTORS>,
    counter: &impl CountFits<S, WIDTH>,
    strips: &mut [u8],
    strip_bytes: usize,
) -> Option<usize> {
    const { assert!(VECTORS * 8 <= 128) };
    assert!(WIDTH * S::BYTES <= strip_bytes && members.strips() <= strips.len() / strip_bytes);
    let strips = strips.as_mut_ptr();
    while let Some((strip, member)) = members.next() {
        for line in (0..WIDTH * S::BYTES).step_by(MAX_BYTES) {
            prefetch(strips.wrapping_add(members.strip_ahead() * strip_bytes + line));
        }
        let fits = entries.fits::<TAILS>(member);
        let mut sums = [simd.splat(0); WIDTH];
        for (vector, &fits) in fits.iter().enumerate() {
            let counts = counter.count(simd, vector, fits);
            for half in 0..WIDTH {
                sums[half] = simd.add(sums[half], counts[half]);
            }
        }
        let mut all_bits = simd.splat(0);
        for (half, &sum) in sums.iter().enumerate() {
            // SAFETY: the assertion above covers every strip that a live member can have.
            unsafe {
                let bytes = strips.add(strip * strip_bytes + half * S::BYTES);
                let total = simd.add(sum, simd.load(bytes));
                simd.store(bytes, total);
                all_bits = simd.or(all_bits, total);
            }
        }
        if simd.any_high_bit(all_bits) {
            return Some(strip);
        }
    }
    None
}
