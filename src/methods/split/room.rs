//! Tells the tasks whose rows lie too close together to have any solution.
//!
//! The **spread** of k lines is k times the sum of their squared distances from their mean. The k queens
//! of one colour lie on k diagonals of each direction, and those are at least two apart. That takes a
//! spread of k²(k² − 1)/3 from their rows and their columns together. So even with the most widely spread
//! columns, the rows must have the rest.
//!
//! This also keeps a member or a partner to twelve queens on every board up to 32.

use super::lines::{LineSet, Lines};

pub(crate) struct RoomForQueens {
    lines: Lines,
    /// For each number of queens of one colour, the least spread that their rows must have.
    least_spread: Vec<u32>,
}

impl RoomForQueens {
    pub(crate) fn new(lines: Lines) -> Self {
        let least_spread = |queens: u32| {
            let needed = queens.pow(2) * queens.pow(2).saturating_sub(1) / 3;
            needed.saturating_sub(widest_spread(lines, queens))
        };
        RoomForQueens { lines, least_spread: (0..=lines.n).map(least_spread).collect() }
    }

    /// Whether both colours have room if black has these rows.
    #[inline(always)]
    pub(crate) fn is_on(&self, black: LineSet) -> bool {
        let has_room =
            |rows: LineSet| spread(rows) >= self.least_spread[rows.count_ones() as usize];
        has_room(black) && has_room(self.lines.all ^ black)
    }

    /// Whether each colour has room on some rows, if black has so many queens.
    pub(crate) fn is_on_some_rows(&self, black: u32) -> bool {
        let has_room =
            |queens: u32| widest_spread(self.lines, queens) >= self.least_spread[queens as usize];
        has_room(black) && has_room(self.lines.n - black)
    }
}

/// Lines are spread most widely when they hug the two edges.
fn widest_spread(lines: Lines, count: u32) -> u32 {
    let first = |count: u32| ((1u64 << count) - 1) as u32;
    let at_edges = |left: u32| first(left) | lines.reverse(first(count - left));
    (0..=count).map(|left| spread(at_edges(left))).max().unwrap_or(0)
}

/// For each byte: the number of its bits, the sum of their places, and the sum of their squares.
const OF_BYTE: [[u8; 3]; 256] = {
    let mut table = [[0; 3]; 256];
    let mut byte = 1usize;
    while byte < 256 {
        let [count, sum, squares] = table[byte & (byte - 1)];
        let place = byte.trailing_zeros() as u8;
        table[byte] = [count + 1, sum + place, squares + place * place];
        byte += 1;
    }
    table
};

pub(crate) fn spread(set: LineSet) -> u32 {
    let mut count = 0;
    let mut sum = 0;
    let mut squares = 0;
    for (first, byte) in (0..).step_by(8).zip(set.to_le_bytes()) {
        let [its_count, its_sum, its_squares] = OF_BYTE[usize::from(byte)].map(u32::from);
        count += its_count;
        sum += its_sum + first * its_count;
        squares += its_squares + 2 * first * its_sum + first * first * its_count;
    }
    count * squares - sum * sum
}
