//! A board of up to 32 columns as the row search sees it: a list of the rows that have no given
//! queen, which we call open. A row of squares is a `u32` with a bit for each column.

use crate::board::{Board, Square};

#[derive(Clone, Copy)]
pub(super) struct UnfilledRow {
    /// The squares that are neither blocked nor attacked by a given queen.
    pub(super) allowed: u32,
    /// How many rows further down the next open row lies: 1 to 31.
    pub(super) gap: u32,
}

/// The squares of a row that the queens above attack, by the direction of the attack.
#[derive(Clone, Copy, Default)]
pub(super) struct Attacks {
    pub(super) columns: u32,
    pub(super) left: u32,
    pub(super) right: u32,
}

impl Attacks {
    #[inline(always)]
    pub(super) fn free(self, row: UnfilledRow) -> u32 {
        row.allowed & !(self.columns | self.left | self.right)
    }

    /// [`Attacks::after`], for code that is not compiled for each kind of board.
    #[inline]
    pub(super) fn after_on(self, is_torus: bool, n: u32, row: UnfilledRow, bit: u32) -> Attacks {
        if is_torus { self.after::<true>(n, row, bit) } else { self.after::<false>(n, row, bit) }
    }

    /// The attacks on the next open row, once `row` has a queen on the square `bit`.
    #[inline(always)]
    pub(super) fn after<const TORUS: bool>(self, n: u32, row: UnfilledRow, bit: u32) -> Attacks {
        let columns = self.columns | bit;
        let left = self.left | bit;
        let right = self.right | bit;
        if TORUS {
            let all = u32::MAX >> (32 - n);
            let back = n - row.gap;
            let left = left << row.gap | left >> back;
            let right = right >> row.gap | right << back;
            Attacks { columns, left: left & all, right: right & all }
        } else {
            Attacks { columns, left: left << row.gap, right: right >> row.gap }
        }
    }
}

/// What a search adds up on a board of size `n`. Each solution adds 1, and each board that is not
/// yet full adds `per_node`. So 0 counts the solutions, and 1 counts the nodes of the tree.
#[derive(Clone, Copy)]
pub(super) struct Goal {
    pub(super) n: u32,
    pub(super) per_node: u64,
}

pub(super) struct OpenRows {
    pub(super) rows: Vec<UnfilledRow>,
    /// Whether the allowed squares look the same in a left-right mirror.
    pub(super) is_mirrored: bool,
    /// How many solutions each one that is found stands for, apart from its mirror image.
    pub(super) copies: u64,
}

impl OpenRows {
    pub(super) fn of(board: &Board) -> Self {
        let n = board.size();
        if board.is_hopeless() {
            return OpenRows { rows: Vec::new(), is_mirrored: false, copies: 0 };
        }
        let open = board.open_rows();
        let mut allowed = [u32::MAX.unbounded_shr(32 - n as u32); 32];
        for square in board.blocked() {
            allowed[square.row] &= !(1 << square.column);
        }
        for queen in board.queens() {
            for &row in &open {
                allowed[row] &= !attacked_in(row, *queen, board);
            }
        }
        let row = |(i, &row): (usize, &usize)| UnfilledRow {
            allowed: allowed[row],
            gap: open.get(i + 1).map_or(1, |next| next - row) as u32,
        };
        let mut rows: Vec<UnfilledRow> = open.iter().enumerate().map(row).collect();
        let mut copies = 1;
        // Sliding a torus sideways keeps its solutions, so the first queen may stand in the middle.
        if board.is_torus() && board.is_empty() && n > 0 {
            rows[0].allowed = 1 << (n / 2);
            copies = n as u64;
        }
        let is_mirrored = rows.iter().all(|it| it.allowed.reverse_bits() >> (32 - n) == it.allowed);
        OpenRows { rows, is_mirrored, copies }
    }
}

/// The squares that a queen attacks in another row. Some of the bits may lie past the board.
fn attacked_in(row: usize, queen: Square, board: &Board) -> u32 {
    let bit = 1u32 << queen.column;
    let on_diagonals = |distance: usize| bit << distance | bit >> distance;
    let distance = row.abs_diff(queen.row);
    let around_the_edge = if board.is_torus() { on_diagonals(board.size() - distance) } else { 0 };
    bit | on_diagonals(distance) | around_the_edge
}
