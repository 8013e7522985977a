//! The cells that a join fills.

use super::entries::Line;
use crate::simd::{Lanes, MAX_BYTES, vectorized};

/// A row for each task and each column set of the members, and a lane for each column set of the
/// partners. Lanes come in groups, and each group has all its rows together.
///
/// A cell is a byte below 128, plus what was carried out of it. A quadrant has at most twelve
/// queens, so a cell is at most 12! · 12!, which is below 2^58.
#[derive(Default)]
pub(super) struct Cells {
    lines: Vec<Line>,
    /// For each row of each group: 0, or which row of `carried` is its own, from 1.
    carried_rows: Vec<u32>,
    carried: Vec<u64>,
    pub(super) tasks: usize,
    /// Of one task.
    pub(super) rows: usize,
    /// The lanes of a group: one vector of bytes, or two.
    pub(super) width: usize,
    /// For each lane so far, its column set, which is a row of the other colour.
    pub(super) lanes: Vec<usize>,
}

impl Cells {
    pub(super) fn reset(&mut self, tasks: usize, rows: usize, width: usize) {
        assert!(width.is_power_of_two());
        (self.tasks, self.rows, self.width) = (tasks, rows, width);
        self.lines.clear();
        self.lanes.clear();
        self.carried_rows.clear();
        self.carried.clear();
    }

    /// Adds groups of zeros for these column sets, and gives the number of the first. That is left
    /// until they are needed, so that they are then in the cache.
    pub(super) fn add_lanes(&mut self, sets: &[usize]) -> usize {
        assert!(self.lanes.len().is_multiple_of(self.width));
        let first = self.groups();
        self.lanes.extend(sets);
        // Places are kept in 32 bits.
        assert!(self.len() <= u32::MAX as usize);
        let more = self.len().div_ceil(MAX_BYTES) - self.lines.len();
        self.lines.reserve(more);
        // `resize` would store the zeros only 16 bytes at a time.
        // SAFETY: there is room, and zeros are a line.
        unsafe {
            self.lines.spare_capacity_mut().as_mut_ptr().write_bytes(0, more);
            self.lines.set_len(self.lines.len() + more);
        }
        first
    }

    #[inline(always)]
    pub(super) fn groups(&self) -> usize {
        self.lanes.len().div_ceil(self.width)
    }

    /// The bytes of all groups.
    #[inline(always)]
    pub(super) fn len(&self) -> usize {
        self.place(self.groups(), 0, 0)
    }

    /// Where a row begins among the bytes.
    #[inline(always)]
    pub(super) fn place(&self, group: usize, task: usize, row: usize) -> usize {
        ((group * self.tasks + task) * self.rows + row) * self.width
    }

    /// Where a cell lies among the bytes.
    #[inline(always)]
    pub(super) fn place_of(&self, task: usize, row: usize, lane: usize) -> usize {
        self.place(lane >> self.width.ilog2(), task, row) + (lane & (self.width - 1))
    }

    #[inline(always)]
    pub(super) fn bytes(&self) -> &[u8] {
        // SAFETY: a line is nothing but bytes.
        unsafe { self.lines.align_to().1 }
    }

    /// The first byte. It stays valid while rows are carried.
    #[inline(always)]
    pub(super) fn as_mut_ptr(&mut self) -> *mut u8 {
        self.lines.as_mut_ptr().cast()
    }

    /// Empties the bytes of the row that holds this one.
    #[cold]
    #[inline(never)]
    pub(super) fn carry<S: Lanes>(&mut self, simd: S, place: usize) {
        assert!(place < self.lines.len() * MAX_BYTES);
        let (row, width) = (place >> self.width.ilog2(), self.width);
        self.carried_rows.resize(self.carried_rows.len().max(row + 1), 0);
        if self.carried_rows[row] == 0 {
            self.carried.resize(self.carried.len() + width, 0);
            self.carried_rows[row] = (self.carried.len() >> width.ilog2()) as u32;
        }
        // SAFETY: that is a whole row.
        let bytes =
            unsafe { std::slice::from_raw_parts_mut(self.as_mut_ptr().add(row * width), width) };
        let carried = &mut self.carried[(self.carried_rows[row] as usize - 1) * width..][..width];
        vectorized!(simd as S, {
            for (carried, byte) in carried.iter_mut().zip(bytes) {
                *carried += u64::from(std::mem::take(byte));
            }
        })
    }

    pub(super) fn has_carried(&self) -> bool {
        !self.carried.is_empty()
    }

    /// What was carried out of the row that holds this byte; nothing, or a value for each lane.
    #[inline(always)]
    pub(super) fn carried(&self, place: usize) -> &[u64] {
        match self.carried_rows.get(place >> self.width.ilog2()) {
            None | Some(0) => &[],
            Some(&row) => &self.carried[(row as usize - 1) * self.width..][..self.width],
        }
    }

    #[inline(always)]
    pub(super) fn get(&self, place: usize) -> u64 {
        u64::from(self.bytes()[place])
            + self.carried(place).get(place & (self.width - 1)).unwrap_or(&0)
    }
}
