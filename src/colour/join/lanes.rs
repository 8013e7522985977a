//! The usual tally: counts the fits of all lanes at once.
//!
//! Each column set of the partners has the same lane in every vector, so a member's fits are added
//! to a whole row of cells. The fullest lane decides how many vectors a key takes.

use super::cells::Cells;
use super::entries::{Hand, NIBBLE, Prepared};
use super::members::Run;
use super::pass::{Pass, Tally};
use crate::colour::tables::Placements;
use crate::simd::{Bytes, MAX_BYTES, vectorized};

/// Fills one group of the cells. A lane is a byte of a vector or, if `NIBBLES`, half of one.
pub(super) struct ByLanes<const NIBBLES: bool> {
    group: usize,
    /// The survivors that each lane has been given, if it had so many.
    dealt: u32,
}

impl<const NIBBLES: bool> ByLanes<NIBBLES> {
    const SLOTS: u32 = if NIBBLES { NIBBLE } else { 2 * NIBBLE };

    pub(super) fn new(group: usize) -> Self {
        ByLanes { group, dealt: 0 }
    }
}

impl<const NIBBLES: bool> Tally for ByLanes<NIBBLES> {
    fn begin<S: Bytes>(&mut self, simd: S, survivors: &Placements) -> usize {
        self.dealt = 0;
        let fullest = vectorized!(simd as S, {
            let ends = survivors.starts.iter().zip(&survivors.starts[1..]);
            ends.fold(0, |fullest, (start, end)| fullest.max(end - start))
        });
        fullest.div_ceil(Self::SLOTS) as usize
    }

    fn deal<S: Bytes>(&mut self, simd: S, survivors: &Placements, hand: &mut Hand) {
        deal::<S, NIBBLES>(simd, survivors, self.dealt, hand);
        self.dealt += Self::SLOTS;
    }

    fn test<S: Bytes, const VECTORS: usize, const TAILS: usize>(
        &mut self,
        simd: S,
        pass: Pass<VECTORS>,
        cells: &mut Cells,
    ) {
        // A byte below 128 cannot wrap in one step.
        const { assert!(VECTORS * 8 <= 128) };
        let (Pass { members, key, entries }, group) = (pass, self.group);
        assert!(
            group < cells.groups()
                && (cells.width == 2 * S::BYTES || !NIBBLES && cells.width == S::BYTES)
        );
        vectorized!(simd as S, {
            let width = if NIBBLES { 2 * S::BYTES } else { cells.width };
            for task in 0..members.tables.len() {
                let (mut run, first) = (members.run(task, key), cells.place(group, task, 0));
                debug_assert!(first + members.live * width <= cells.len());
                let rows = cells.as_mut_ptr().wrapping_add(first);
                // A call inside the inner loop would cost it its registers.
                // SAFETY: the task has a row for each live column set.
                while let Some(row) = unsafe {
                    add_until_high::<S, NIBBLES, VECTORS, TAILS>(
                        simd, &mut run, entries, rows, width,
                    )
                } {
                    cells.carry(simd, first + row * width);
                }
            }
        })
    }
}

/// Gives each lane the survivors of its column set that follow the first `dealt`.
fn deal<S: Bytes, const NIBBLES: bool>(
    simd: S,
    survivors: &Placements,
    dealt: u32,
    hand: &mut Hand,
) {
    let mut starts = [survivors.len() as u32; 2 * MAX_BYTES + 1];
    starts[..survivors.starts.len()].copy_from_slice(&survivors.starts);
    vectorized!(simd as S, {
        for byte in 0..S::BYTES {
            let mut filled = 0;
            for half in 0..2 {
                let (lane, dealt) = match NIBBLES {
                    true => (half * S::BYTES + byte, dealt),
                    false => (byte, dealt + half as u32 * NIBBLE),
                };
                let first = starts[lane + 1].min(starts[lane] + dealt);
                hand.firsts[half][byte] = first;
                filled |=
                    ((1u32 << NIBBLE.min(starts[lane + 1] - first)) - 1) << (half as u32 * NIBBLE);
            }
            hand.filled[byte] = filled as u8;
        }
    })
}

/// Adds the fits of a run's members to their rows, until a row has a counter of 128 or more.
///
/// # Safety
/// `rows` must have a row for the column set of each member.
#[inline(always)]
unsafe fn add_until_high<
    S: Bytes,
    const NIBBLES: bool,
    const VECTORS: usize,
    const TAILS: usize,
>(
    simd: S,
    run: &mut Run,
    entries: Prepared<VECTORS>,
    rows: *mut u8,
    width: usize,
) -> Option<usize> {
    let halves = 1 + usize::from(NIBBLES);
    for member in run {
        let row = rows.wrapping_add(member.set() * width);
        let mut sums = [simd.splat(0); 2];
        for fits in entries.fits::<S, TAILS>(simd, member) {
            if NIBBLES {
                let [low, high] = simd.ones_per_nibble(fits);
                sums = [simd.add(sums[0], low), simd.add(sums[1], high)];
            } else {
                sums[0] = simd.add(sums[0], simd.ones_per_byte(fits));
            }
        }
        for (half, sum) in sums[..halves].iter_mut().enumerate() {
            // SAFETY: the caller's promise.
            unsafe {
                *sum = simd.add(*sum, simd.load(row.add(half * S::BYTES)));
                simd.store(row.add(half * S::BYTES), *sum);
            }
        }
        if simd.any_high_bit(simd.or(sums[0], sums[1])) {
            return Some(member.set());
        }
    }
    None
}
