//! The squares where some rows meet the columns of one parity, and how a placement on them is
//! written down.

use super::lines::{LineSet, Lines, members};

/// No board up to 32 has room for more queens in a quadrant: their spread rules it out.
pub(super) const MOST_QUEENS: usize = 12;

/// A quadrant is at most this many columns wide.
pub(super) const MOST_COLUMNS: usize = 16;

/// The entries of the pair table for one pair of rows.
pub(super) const PAIR_ENTRIES: usize = MOST_COLUMNS * MOST_COLUMNS;

#[derive(Clone, Debug)]
pub(super) struct Quadrant {
    pub(super) n: u32,
    pub(super) rows: Vec<u32>,
    column_parity: u32,
    /// The number of columns.
    pub(super) width: usize,
}

impl Quadrant {
    pub(super) fn new(lines: Lines, rows: LineSet, column_parity: u32) -> Self {
        let width = lines.of_parity(column_parity).count_ones() as usize;
        Quadrant { n: lines.n, rows: members(rows).collect(), column_parity, width }
    }

    /// The two diagonals of a square, each numbered from 0 to N − 1 within its colour.
    /// `queen` is an index into `rows`, and `column` counts the quadrant's own columns.
    #[inline(always)]
    pub(super) fn diagonals(&self, queen: usize, column: usize) -> [u32; 2] {
        let (row, column) = (self.rows[queen], 2 * column as u32 + self.column_parity);
        [(row + column) / 2, (row + self.n - 1 - column) / 2]
    }

    /// Queens are looked up two at a time; the last may be alone.
    pub(super) fn pairs(&self) -> usize {
        self.rows.len().div_ceil(2)
    }

    /// What a queen adds to a placement's code. The code has a field for each pair of queens in
    /// its low 48 bits, which [`entry_offset`] reads.
    pub(super) fn code(&self, queen: usize, column: usize) -> u64 {
        let (pair, second) = (queen / 2, queen % 2 == 1);
        let entry = if second { column * self.width } else { column } as u64;
        if self.pairs() <= PRESCALED_PAIRS { entry << (16 * pair + 3) } else { entry << (8 * pair) }
    }
}

/// Up to this many pairs, fields are wide enough to save the inner loops a shift.
const PRESCALED_PAIRS: usize = 3;

/// The byte offset of a placement's entry within the table of one pair, for 64-byte entries. It
/// is less than `64 * PAIR_ENTRIES`.
///
/// # Safety
/// `low` and `high` must point at the two halves of a code made by [`Quadrant::code`].
#[inline(always)]
pub(super) unsafe fn entry_offset<const PAIRS: usize>(
    low: *const u32,
    high: *const u32,
    pair: usize,
) -> usize {
    // Reading a field straight from memory takes one instruction; shifting it out takes two.
    let little = cfg!(target_endian = "little");
    // SAFETY: each read stays inside the four bytes of one half.
    unsafe {
        if PAIRS <= PRESCALED_PAIRS {
            let half = if pair < 2 { low } else { high };
            8 * usize::from(*half.cast::<u16>().add(if little { pair % 2 } else { 1 - pair % 2 }))
        } else {
            let half = if pair < 4 { low } else { high };
            64 * usize::from(*half.cast::<u8>().add(if little { pair % 4 } else { 3 - pair % 4 }))
        }
    }
}
