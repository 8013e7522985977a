//! The cells that a join fills.
//!
//! One colour has a cell for each task, each column set of the members, and each column set of the
//! partners. The partners' column sets are taken in **bands** that are one or two vectors wide. The
//! cells of a band that one member adds to lie side by side, a byte each, and are its strip.
//!
//! A byte stays below 128. When one gets there, its strip is emptied into 64-bit numbers; we say that
//! it is **carried**. A member or a partner has at most twelve queens, so a cell is at most
//! 12! · 12!, which is below 2^58.

use std::ops::Range;

use crate::simd::{CacheLine, Lanes, MAX_BYTES, as_bytes, as_bytes_mut, vectorized};

/// Each page of fresh memory costs as much as a thousand members do, but room that is never touched
/// costs nothing. So the cells start with so much room that small counts never move them.
const LEAST_LINES: usize = (1 << 20) / MAX_BYTES;

/// A vector may be read from any byte of the last strip.
const SPARE_LINES: usize = 1;

/// The strips of a band are in the order of their tables, then of their column sets, and then of
/// their tasks. These are the numbers of each.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Strips {
    pub(crate) tables: usize,
    pub(crate) sets: usize,
    pub(crate) tasks: usize,
}

impl Strips {
    #[inline(always)]
    pub(crate) fn of_table(self) -> usize {
        self.sets * self.tasks
    }
}

#[derive(Default)]
pub(crate) struct Cells {
    memory: Vec<CacheLine>,
    /// For each strip: 0, or which strip of `carried` is its own, counted from 1.
    carried_strips: Vec<u32>,
    carried: Vec<u64>,
    pub(crate) strips: Strips,
    /// The bytes of a strip.
    pub(crate) width: usize,
    /// The partners' column sets in the order of their bytes, band after band.
    pub(crate) partner_sets: Vec<usize>,
    /// For each set of odd rows, the places of its column sets in that list.
    pub(crate) places: Vec<Range<usize>>,
}

impl Cells {
    /// Forgets the cells, and makes room for those of so many partner sets.
    pub(crate) fn reset(&mut self, strips: Strips, width: usize, partner_sets: usize) {
        assert!(width.is_power_of_two());
        self.strips = strips;
        self.width = width;
        let lines =
            self.start_of(partner_sets.div_ceil(width), 0).div_ceil(MAX_BYTES) + SPARE_LINES;
        if self.memory.capacity() < lines {
            self.memory = Vec::with_capacity(LEAST_LINES.max(lines + lines / 2));
        }
        self.memory.clear();
        self.partner_sets.clear();
        self.carried_strips.clear();
        self.carried.clear();
    }

    /// Adds zeroed bands for these column sets, and returns the number of the first. Bands are zeroed
    /// only when they are needed, so that they are then in the cache.
    pub(crate) fn add_bands(&mut self, sets: &[usize]) -> usize {
        assert!(self.partner_sets.len().is_multiple_of(self.width));
        let first = self.partner_sets.len() / self.width;
        self.partner_sets.extend(sets);
        let bytes = self.start_of(self.partner_sets.len().div_ceil(self.width), 0);
        // The tallies keep places in 32 bits.
        assert!(bytes <= u32::MAX as usize);
        let more = bytes.div_ceil(MAX_BYTES) + SPARE_LINES - self.memory.len();
        self.memory.reserve(more);
        // `resize` would store the zeros only 16 bytes at a time.
        // SAFETY: there is room, and zeros are a cache line.
        unsafe {
            self.memory.spare_capacity_mut().as_mut_ptr().write_bytes(0, more);
            self.memory.set_len(self.memory.len() + more);
        }
        first
    }

    /// The join has numbered the column sets through all the odd rows. From now on each has its own numbers.
    pub(crate) fn end_join(&mut self, places: Vec<Range<usize>>) {
        for of_rows in &places {
            for set in &mut self.partner_sets[of_rows.clone()] {
                *set -= of_rows.start;
            }
        }
        self.places = places;
    }

    /// The column sets of one set of odd rows, each after its place in `partner_sets`.
    pub(crate) fn partner_sets_of(&self, odd_rows: usize) -> impl Iterator<Item = (usize, usize)> {
        self.places[odd_rows].clone().map(|place| (place, self.partner_sets[place]))
    }

    /// The same in runs of up to `len`, none of which crosses from one band to the next.
    pub(crate) fn runs_of(
        &self,
        odd_rows: usize,
        len: usize,
    ) -> impl Iterator<Item = (usize, &[usize])> {
        let Range { start: mut at, end } = self.places[odd_rows];
        std::iter::from_fn(move || {
            let first = at;
            let end_of_band = (first + 1).next_multiple_of(self.width);
            at = end.min(first + len).min(end_of_band);
            (first < at).then(|| (first, &self.partner_sets[first..at]))
        })
    }

    /// Where the strips of a table begin among the bytes.
    #[inline(always)]
    pub(crate) fn start_of(&self, band: usize, table: usize) -> usize {
        (band * self.strips.tables + table) * self.strips.of_table() * self.width
    }

    /// Where the cells of a task begin. Tasks are numbered through all the tables.
    #[inline(always)]
    pub(crate) fn start_of_task(&self, task: usize) -> usize {
        self.start_of(0, task / self.strips.tasks) + task % self.strips.tasks * self.width
    }

    /// How far a cell lies from the start of its task. `partner` is a place in `partner_sets`.
    #[inline(always)]
    pub(crate) fn offset(&self, member_set: usize, partner: usize) -> usize {
        let band = partner >> self.width.ilog2();
        let byte = partner & (self.width - 1);
        self.start_of(band, 0) + member_set * self.strips.tasks * self.width + byte
    }

    #[inline(always)]
    pub(crate) fn bytes(&self) -> &[u8] {
        as_bytes(&self.memory)
    }

    #[inline(always)]
    pub(crate) fn bytes_mut(&mut self) -> &mut [u8] {
        as_bytes_mut(&mut self.memory)
    }

    /// Empties the strip that holds this byte.
    #[cold]
    #[inline(never)]
    pub(crate) fn carry<S: Lanes>(&mut self, simd: S, place: usize) {
        let strip = place >> self.width.ilog2();
        let width = self.width;
        self.carried_strips.resize(self.carried_strips.len().max(strip + 1), 0);
        if self.carried_strips[strip] == 0 {
            self.carried.resize(self.carried.len() + width, 0);
            self.carried_strips[strip] = (self.carried.len() >> width.ilog2()) as u32;
        }
        let bytes = &mut as_bytes_mut(&mut self.memory)[strip * width..][..width];
        let carried =
            &mut self.carried[(self.carried_strips[strip] as usize - 1) * width..][..width];
        vectorized!(simd as S, {
            for (carried, byte) in carried.iter_mut().zip(bytes) {
                *carried += u64::from(std::mem::take(byte));
            }
        })
    }

    /// Moves the lowest seven bits of each cell back into its byte. What stays carried is then a multiple of
    /// 128, and 0 for most cells.
    pub(crate) fn keep_low_bits_in_bytes<S: Lanes>(&mut self, simd: S) {
        let width = self.width;
        let strips =
            as_bytes_mut(&mut self.memory).chunks_exact_mut(width).zip(&self.carried_strips);
        let all_carried = &mut self.carried;
        vectorized!(simd as S, {
            for (bytes, &own) in strips.filter(|(_, own)| **own > 0) {
                let carried = &mut all_carried[(own as usize - 1) * width..][..width];
                for (carried, byte) in carried.iter_mut().zip(bytes) {
                    let cell = *carried + u64::from(*byte);
                    *byte = (cell % 128) as u8;
                    *carried = cell - cell % 128;
                }
            }
        })
    }

    /// Gives an empty cell a value, in the form in which a join may leave it.
    #[cfg(test)]
    pub(crate) fn make_up<S: Lanes>(&mut self, simd: S, place: usize, byte: u8, carried: u64) {
        if carried > 0 {
            self.carry(simd, place);
            let strip = self.carried_strips[place / self.width] as usize - 1;
            self.carried[strip * self.width + place % self.width] = carried;
        }
        self.bytes_mut()[place] = byte;
    }

    pub(crate) fn has_carried(&self) -> bool {
        !self.carried.is_empty()
    }

    /// What was carried out of the strip that holds this byte: nothing, or a number for each byte.
    #[inline(always)]
    pub(crate) fn carried(&self, place: usize) -> &[u64] {
        match self.carried_strips.get(place >> self.width.ilog2()) {
            None | Some(0) => &[],
            Some(&strip) => &self.carried[(strip as usize - 1) * self.width..][..self.width],
        }
    }

    /// The whole value of a cell.
    #[inline(always)]
    pub(crate) fn get(&self, place: usize) -> u64 {
        u64::from(self.bytes()[place])
            + self.carried(place).get(place & (self.width - 1)).unwrap_or(&0)
    }
}
