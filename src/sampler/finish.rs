//! Counts the ways to fill the last rows of a path.
//!
//! Few squares are still free by then. Each gets one bit of an integer, so placing a queen is one
//! operation, however wide the board is.

use super::guide::GuidedRow;
use super::lines::LineNumbering;

/// As many columns as rows are left, so the free squares of this many rows fit in 128 bits. The ways
/// to fill them are at most 11!, which fits in 32 bits.
pub(super) const MOST_ROWS: usize = 11;

type FreeSquares = u128;

pub(super) struct Finisher {
    lines: LineNumbering,
    /// For each free square, its column and diagonals.
    squares: Vec<[usize; 3]>,
    /// The free squares of each row.
    rows: Vec<FreeSquares>,
    /// The free squares on each line. It is all zeros between two counts.
    on_line: Vec<FreeSquares>,
    /// For each free square, those that a queen on it leaves free.
    spared: Vec<FreeSquares>,
}

impl Finisher {
    pub(super) fn new(lines: LineNumbering) -> Finisher {
        let on_line = vec![0; lines.len()];
        Finisher { lines, squares: Vec::new(), rows: Vec::new(), on_line, spared: Vec::new() }
    }

    /// The ways to fill the `rows_left`, when the earlier ones have taken these lines.
    pub(super) fn count(&mut self, rows_left: &[GuidedRow], taken: &[u64]) -> u32 {
        assert!(rows_left.len() <= MOST_ROWS);
        let Finisher { lines, squares, rows, on_line, spared } = self;
        squares.clear();
        rows.clear();
        for row in rows_left {
            let first = squares.len();
            row.free_columns(*lines, taken)
                .for_each(|it| squares.push(lines.through(row.number, it)));
            if squares.len() == first {
                return 0;
            }
            rows.push((1 << squares.len()) - (1 << first));
        }
        for (bit, its_lines) in squares.iter().enumerate() {
            for &line in its_lines.iter() {
                on_line[line] |= 1 << bit;
            }
        }
        spared.clear();
        spared.extend(squares.iter().map(|&[a, b, c]| !(on_line[a] | on_line[b] | on_line[c])));
        for &line in squares.iter().flatten() {
            on_line[line] = 0;
        }
        rows.sort_unstable_by_key(|row| row.count_ones());
        search(rows, FreeSquares::MAX, spared)
    }
}

fn search(rows: &[FreeSquares], free: FreeSquares, spared: &[FreeSquares]) -> u32 {
    let Some((row, later_rows)) = rows.split_first() else { return 1 };
    let mut untried = row & free;
    let mut ways = 0;
    while untried != 0 {
        ways += search(later_rows, free & spared[untried.trailing_zeros() as usize], spared);
        untried &= untried - 1;
    }
    ways
}
