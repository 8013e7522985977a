//! Counts one cell by backtracking: for the rare cell that outgrows its counter, and for the tiny
//! boards where a quadrant has no queen.

use super::lines::{LineSet, members};

/// The placements on squares of one colour (0 for black) that use exactly these lines. There are
/// at most 12! for each quadrant, and the square of that is below 2^58.
pub(super) fn cell(colour: u32, rows: LineSet, columns: LineSet) -> u64 {
    extend(colour, rows, columns, 0, 0)
}

fn extend(colour: u32, rows: LineSet, columns: LineSet, sums: u64, differences: u64) -> u64 {
    if rows == 0 {
        return 1;
    }
    let row = rows.trailing_zeros();
    let attacked = (sums >> row | differences >> (31 - row)) as u32;
    let of_colour = 0x5555_5555 << ((row + colour) % 2);
    let place = |column: u32| {
        let (sum, difference) = (1 << (row + column), 1 << (31 - row + column));
        extend(colour, rows ^ 1 << row, columns ^ 1 << column, sums | sum, differences | difference)
    };
    members(columns & of_colour & !attacked).map(place).sum()
}
