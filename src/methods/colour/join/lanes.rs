//! The usual tally: counts the fits of all lanes at once.
//!
//! Each column set of the partners has the same byte in every vector, so a member's fits are added
//! to a whole row of cells. The fullest byte decides how many vectors a key takes.
//!
//! Two lanes may share a byte, one from each half of a row. Where counting ones is cheap, the
//! second's survivors follow the first's without a gap, and a mask tells them apart. Elsewhere ones
//! are counted nibble by nibble anyway, so each lane takes a nibble.

use super::cells::Cells;
use super::entries::{Hand, Line, MOST_VECTORS, NIBBLE, Prepared};
use super::members::Run;
use super::pass::{Pass, Tally};
use crate::methods::colour::tables::Placements;
use crate::simd::{Bytes, MAX_BYTES, vectorized};

/// Puts a row's column sets, which come fullest first, in lanes so that a full one shares its byte
/// with an empty one. Gives them in the order of the bytes, two for each.
pub(super) fn pair_off(sets: &mut [usize], bytes: usize) -> Vec<Option<usize>> {
    sets[..bytes].reverse();
    (0..bytes).flat_map(|byte| [byte, bytes + byte]).map(|lane| sets.get(lane).copied()).collect()
}

/// Fills one group of the cells. If `PAIRED`, the survivors are in the order of [`pair_off`].
pub(super) struct ByLanes<const PAIRED: bool> {
    group: usize,
    /// The vectors that were dealt for this key.
    dealt: usize,
    /// For the last few of those, in a ring: the slots of each pair's first lane.
    masks: [Line; MOST_VECTORS],
}

impl<const PAIRED: bool> ByLanes<PAIRED> {
    const LANES_PER_BYTE: usize = 1 + PAIRED as usize;

    pub(super) fn new(group: usize) -> Self {
        ByLanes { group, dealt: 0, masks: [Line::ZERO; _] }
    }

    #[inline(always)]
    fn is_by_nibbles<S: Bytes>() -> bool {
        PAIRED && !S::COUNTS_ONES
    }
}

impl<const PAIRED: bool> Tally for ByLanes<PAIRED> {
    fn begin<S: Bytes>(&mut self, simd: S, survivors: &Placements) -> usize {
        self.dealt = 0;
        vectorized!(simd as S, {
            let (lanes, slots) = match Self::is_by_nibbles::<S>() {
                true => (1, NIBBLE),
                false => (Self::LANES_PER_BYTE, 2 * NIBBLE),
            };
            // The lanes that fill the same slots begin at a multiple of their number.
            let ends = survivors.starts.iter().zip(&survivors.starts[lanes..]).enumerate();
            let lens =
                ends.map(|(lane, (start, end))| (end - start) * u32::from(lane % lanes == 0));
            lens.fold(0, u32::max).div_ceil(slots) as usize
        })
    }

    fn deal<S: Bytes>(&mut self, simd: S, survivors: &Placements, hand: &mut Hand) {
        let mut starts = [survivors.len() as u32; 2 * MAX_BYTES + 1];
        starts[..survivors.starts.len()].copy_from_slice(&survivors.starts);
        let (dealt, mask) = (self.dealt as u32, &mut self.masks[self.dealt % MOST_VECTORS]);
        self.dealt += 1;
        vectorized!(simd as S, {
            let slots = |len: u32| (1u32 << len.min(2 * NIBBLE)) - 1;
            for byte in 0..S::BYTES {
                let lane = Self::LANES_PER_BYTE * byte;
                let [start, middle, end] =
                    [starts[lane], starts[lane + 1], starts[lane + Self::LANES_PER_BYTE]];
                // For each nibble: where its survivors would begin, and where they must end.
                let nibbles = match Self::is_by_nibbles::<S>() {
                    true => [(start + NIBBLE * dealt, middle), (middle + NIBBLE * dealt, end)],
                    false => [0, 1].map(|half| (start + NIBBLE * (2 * dealt + half), end)),
                };
                let mut filled = 0;
                for (half, (first, end)) in nibbles.into_iter().enumerate() {
                    hand.firsts[half][byte] = first.min(end);
                    filled |=
                        slots(end.saturating_sub(first).min(NIBBLE)) << (half as u32 * NIBBLE);
                }
                hand.filled[byte] = filled as u8;
                if PAIRED && S::COUNTS_ONES {
                    mask.0[byte] = slots(middle.saturating_sub(nibbles[0].0)) as u8;
                }
            }
        })
    }

    fn test<S: Bytes, const VECTORS: usize, const TAILS: usize>(
        &mut self,
        simd: S,
        pass: Pass<VECTORS>,
        cells: &mut Cells,
    ) {
        // A byte below 128 cannot wrap in one step.
        const { assert!(VECTORS * 8 <= 128) };
        let (Pass { members, key, entries }, &ByLanes { group, dealt, ref masks }) = (pass, &*self);
        assert!(
            group < cells.groups()
                && (cells.width == 2 * S::BYTES || !PAIRED && cells.width == S::BYTES)
        );
        vectorized!(simd as S, {
            let width = if PAIRED { 2 * S::BYTES } else { cells.width };
            let mut of_pass = [simd.splat(0); VECTORS];
            for (vector, mask) in (dealt - VECTORS..).zip(&mut of_pass) {
                // SAFETY: no vector is longer than a line.
                *mask = unsafe { simd.load(&masks[vector % MOST_VECTORS]) };
            }
            for task in 0..members.tables.len() {
                let (mut run, first) = (members.run(task, key), cells.place(group, task, 0));
                debug_assert!(first + members.live * width <= cells.len());
                let rows = cells.as_mut_ptr().wrapping_add(first);
                // A call inside the inner loop would cost it its registers.
                // SAFETY: the task has a row for each live column set.
                while let Some(row) = unsafe {
                    add_until_high::<S, PAIRED, VECTORS, TAILS>(
                        simd, &mut run, entries, &of_pass, rows, width,
                    )
                } {
                    cells.carry(simd, first + row * width);
                }
            }
        })
    }
}

/// Adds the fits of a run's members to their rows, until a row has a counter of 128 or more.
///
/// # Safety
/// `rows` must have a row for the column set of each member.
#[inline(always)]
unsafe fn add_until_high<S: Bytes, const PAIRED: bool, const VECTORS: usize, const TAILS: usize>(
    simd: S,
    run: &mut Run,
    entries: Prepared<VECTORS>,
    masks: &[S::Vector; VECTORS],
    rows: *mut u8,
    width: usize,
) -> Option<usize> {
    let halves = ByLanes::<PAIRED>::LANES_PER_BYTE;
    for member in run {
        let row = rows.wrapping_add(member.set() * width);
        let mut sums = [simd.splat(0); 2];
        let fits = entries.fits::<S, TAILS>(simd, member);
        for vector in 0..VECTORS {
            let (fits, mask) = (fits[vector], masks[vector]);
            if !PAIRED {
                sums[0] = simd.add(sums[0], simd.ones_per_byte(fits));
                continue;
            }
            let [first, second] = match S::COUNTS_ONES {
                true => [
                    simd.ones_per_byte(simd.and(fits, mask)),
                    simd.ones_per_byte(simd.without(fits, mask)),
                ],
                false => simd.ones_per_nibble(fits),
            };
            sums = [simd.add(sums[0], first), simd.add(sums[1], second)];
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
