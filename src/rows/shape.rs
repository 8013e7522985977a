//! A board of up to 32 columns as the row search sees it: its open rows.

use crate::engine::tree_size;
use crate::{Board, Square};

#[derive(Clone, Copy)]
pub(super) struct Row {
    /// The squares that are neither blocked nor attacked by a given queen.
    pub(super) allowed: u32,
    /// How far below the next open row lies: 1 to 31.
    pub(super) gap: u32,
}

/// The squares of a row that the queens above attack, by direction.
#[derive(Clone, Copy, Default)]
pub(super) struct Attacks {
    pub(super) columns: u32,
    pub(super) left: u32,
    pub(super) right: u32,
}

impl Attacks {
    #[inline(always)]
    pub(super) fn free(self, row: Row) -> u32 {
        row.allowed & !(self.columns | self.left | self.right)
    }

    /// The attacks on the next open row, once `row` has a queen on the square `bit`.
    #[inline(always)]
    pub(super) fn after<const TORUS: bool>(self, n: u32, row: Row, bit: u32) -> Attacks {
        let (columns, left, right) = (self.columns | bit, self.left | bit, self.right | bit);
        if TORUS {
            let (all, back) = (u32::MAX >> (32 - n), n - row.gap);
            let (left, right) = (left << row.gap | left >> back, right >> row.gap | right << back);
            Attacks { columns, left: left & all, right: right & all }
        } else {
            Attacks { columns, left: left << row.gap, right: right >> row.gap }
        }
    }
}

/// What a search adds up: 1 for each solution, and `per_node` for each board on the way to none or
/// more. That gives the solutions with 0, and the nodes of the tree with 1.
#[derive(Clone, Copy)]
pub(super) struct Goal {
    pub(super) n: u32,
    pub(super) per_node: u64,
}

pub(super) struct Shape {
    pub(super) rows: Vec<Row>,
    /// Whether the left-right mirror keeps the allowed squares.
    pub(super) mirrored: bool,
    /// The solutions that each one found stands for, the mirror aside.
    pub(super) copies: u64,
}

impl Shape {
    pub(super) fn of(board: &Board) -> Self {
        let n = board.size();
        if board.is_hopeless() {
            return Shape { rows: Vec::new(), mirrored: false, copies: 0 };
        }
        let open = board.open_rows();
        let row = |(i, &row): (usize, &usize)| Row {
            allowed: (0..n)
                .map(|column| u32::from(board.is_free(Square { row, column })) << column)
                .sum(),
            gap: open.get(i + 1).map_or(1, |next| next - row) as u32,
        };
        let mut rows: Vec<Row> = open.iter().enumerate().map(row).collect();
        let mut copies = 1;
        // Sliding a torus sideways keeps its solutions, so the first queen may stand in the middle.
        if board.is_torus() && board.is_empty() && n > 0 {
            (rows[0].allowed, copies) = (1 << (n / 2), n as u64);
        }
        let mirrored = rows.iter().all(|row| row.allowed.reverse_bits() >> (32 - n) == row.allowed);
        Shape { rows, mirrored, copies }
    }
}

/// About the nodes that the row search visits.
pub(crate) fn guess_nodes(board: &Board) -> f64 {
    let (Shape { rows, mirrored, .. }, n) = (Shape::of(board), board.size() as u32);
    let after =
        if board.is_torus() && n > 1 { Attacks::after::<true> } else { Attacks::after::<false> };
    let nodes = tree_size(Attacks::default(), 128, |attacks, depth, children| {
        let Some(&row) = rows.get(depth) else { return };
        let free = attacks.free(row);
        let bits = (0..n).map(|column| 1 << column).filter(|bit| free & bit != 0);
        children.extend(bits.map(|bit| after(attacks, n, row, bit)));
    });
    if mirrored { nodes / 2.0 } else { nodes }
}
