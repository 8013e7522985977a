//! The matrix that a join fills, and the dot product of black's with white's.

use crate::simd::{Planes, read_ahead};

/// Streamed column sets whose cells lie side by side.
pub(super) const BATCH: usize = 16;

/// A cell stays at this value once it gets there, and must then be counted another way.
pub(super) const SATURATED: u16 = u16::MAX;

/// For each streamed and each sliced column set, the pairs of placements that fit.
#[derive(Default)]
pub(super) struct Cells {
    /// Batch after batch, a row for each sliced set.
    rows: Vec<[u16; BATCH]>,
    stride: usize,
}

impl Cells {
    pub(super) fn reset(&mut self, streamed_sets: usize, sliced_sets: usize) {
        self.stride = sliced_sets.next_multiple_of(BATCH);
        self.rows.clear();
        self.rows.resize(streamed_sets.div_ceil(BATCH) * self.stride, [0; BATCH]);
    }

    #[inline(always)]
    pub(super) fn get(&self, streamed: usize, sliced: usize) -> u16 {
        self.rows[streamed / BATCH * self.stride + sliced][streamed % BATCH]
    }

    /// A cell's place is this for its streamed set, plus [`Cells::sliced_offset`].
    #[inline(always)]
    pub(super) fn offset(&self, streamed: usize) -> usize {
        streamed / BATCH * BATCH * self.stride + streamed % BATCH
    }

    #[inline(always)]
    pub(super) fn sliced_offset(sliced: usize) -> usize {
        sliced * BATCH
    }

    #[inline(always)]
    pub(super) fn increment<const LEN: usize>(&mut self, places: &[u32; LEN]) {
        let cells = self.rows.as_flattened_mut();
        for place in read_ahead(places) {
            cells[place as usize] = cells[place as usize].saturating_add(1);
        }
    }

    /// A row for each sliced set.
    #[inline(always)]
    pub(super) fn batch_mut(&mut self, batch: usize) -> &mut [[u16; BATCH]] {
        &mut self.rows[batch * self.stride..][..self.stride]
    }

    /// Sets `sums[i]` to the sum over j of `self.get(i, j) * other.get(j, i)`, unless some cell is
    /// too large for that, as a saturated one is. A sum has at most 2^12 terms below 2^28.
    #[inline(always)]
    pub(super) fn dot_transposed<S: Planes>(
        &self,
        simd: S,
        other: &Cells,
        sums: &mut Vec<u64>,
    ) -> Option<()> {
        let (own, others) = (self.rows.as_chunks::<BATCH>().0, other.rows.as_chunks::<BATCH>().0);
        let (across, down) = (self.stride / BATCH, other.stride / BATCH);
        sums.clear();
        sums.resize(down * BATCH, 0);
        for (i, sums) in sums.as_chunks_mut::<BATCH>().0.iter_mut().enumerate() {
            for j in 0..across {
                let square = simd.dot_squares(&own[i * across + j], &others[j * down + i])?;
                for lane in 0..BATCH {
                    sums[lane] += u64::from(square[lane]);
                }
            }
        }
        Some(())
    }

    /// The same for the sum of `self.get(j, i) * other.get(j, i)`, over the first `sets` values of
    /// j: a join may have filled a few more.
    #[inline(always)]
    pub(super) fn dot_aligned<S: Planes>(
        &mut self,
        simd: S,
        other: &Cells,
        sets: usize,
        sums: &mut Vec<u64>,
    ) -> Option<()> {
        if !sets.is_multiple_of(BATCH) {
            let keep: [u16; BATCH] =
                std::array::from_fn(|lane| if lane < sets % BATCH { u16::MAX } else { 0 });
            for row in self.batch_mut(sets / BATCH) {
                *row = std::array::from_fn(|lane| row[lane] & keep[lane]);
            }
        }
        sums.clear();
        sums.resize(self.stride, 0);
        let squares =
            self.rows.as_chunks::<BATCH>().0.iter().zip(other.rows.as_chunks::<BATCH>().0);
        for ((own, others), first) in squares.zip((0..self.stride).step_by(BATCH).cycle()) {
            for (sum, square) in
                sums[first..first + BATCH].iter_mut().zip(simd.dot_rows(own, others)?)
            {
                *sum += u64::from(square);
            }
        }
        Some(())
    }
}
