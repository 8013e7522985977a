//! **Nothing in this file may ever change what it computes.**
//!
//! The shards of one count can be merged only if they have the same method, whichever release began each
//! of them. So they do not take the guess of `fastest.rs`, which is tuned, but this fixed rule.

use crate::board::{Board, Square};
use crate::methods::Method;
use crate::problem::Problem;

pub(super) fn shard_method(problem: &Problem, asked: Method) -> Method {
    match (problem, asked) {
        (Problem::Solutions(board), Method::Auto | Method::Rows) if board.size() > 32 => {
            Method::Tightest
        }
        (Problem::Solutions(board), Method::Auto | Method::Triangles)
            if board.is_torus() && board.is_empty() =>
        {
            let n = board.size();
            if n >= 5 && n % 2 != 0 && n % 3 != 0 { Method::Triangles } else { Method::Rows }
        }
        (Problem::Solutions(board), Method::Auto) => method_for_board(board),
        (&Problem::Classes(n @ 14..), Method::Auto) => method_for_empty_board(n),
        (_, Method::Auto) => Method::Rows,
        _ => asked,
    }
}

fn method_for_empty_board(n: usize) -> Method {
    if n >= 18 && n.is_multiple_of(2) { Method::Rings } else { Method::Colour }
}

/// The rule looks at the rows that have no queen yet, at as many columns, and at how many of the
/// squares where they cross are free. Its two thresholds were fitted to boards of N = 20 to 32.
fn method_for_board(board: &Board) -> Method {
    let n = board.size();
    if board.is_empty() {
        return method_for_empty_board(n);
    }
    let rows = n.saturating_sub(board.queens().len());
    let free = (0..n * n).filter(|at| board.is_free(Square::new(at / n, at % n))).count();
    if rows >= 20 && 16 * free <= 9 * rows * rows {
        Method::Tightest
    } else if !board.is_torus() && 3 * rows >= 2 * n && 3 * free >= 2 * rows * rows {
        // One or two blocked squares are counted as the empty board, less some solutions.
        let is_nearly_empty = board.queens().is_empty() && board.blocked().len() <= 2;
        if is_nearly_empty { method_for_empty_board(n) } else { Method::Colour }
    } else {
        Method::Rows
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_method_of_a_shard_never_changes() {
        let method = |n: usize, blocked_columns: usize, torus: bool| {
            let row = |row| (0..blocked_columns).map(move |it| Square::new(row, (row + it) % n));
            let board = Board::new(n).unwrap().with_blocked((0..n).flat_map(row)).unwrap();
            shard_method(&Problem::Solutions(board.with_torus(torus)), Method::Auto)
        };
        let by_blocks = [0, 8, 9, 10, 11].map(|blocked| method(24, blocked, false).to_string());
        assert_eq!(by_blocks, ["rings", "colour", "rows", "rows", "tightest"]);
        let by_size = [16, 17, 18, 23, 32].map(|n| method(n, 0, false).to_string());
        assert_eq!(by_size, ["colour", "colour", "rings", "colour", "rings"]);
        assert_eq!([0, 1].map(|blocked| method(24, blocked, true)), [Method::Rows; 2]);
        assert_eq!([method(19, 12, false), method(33, 1, false)], [Method::Rows, Method::Tightest]);
        let torus = |n| Problem::Solutions(Board::new(n).unwrap().with_torus(true));
        let methods = [1, 5, 24, 25, 31].map(|n| shard_method(&torus(n), Method::Auto).to_string());
        assert_eq!(methods, ["rows", "triangles", "rows", "triangles", "triangles"]);
    }
}
