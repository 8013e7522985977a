//! What the tests of the library and of the command share.

// Each test file uses only a part.
#![allow(dead_code)]

pub mod oracle;

use queens::{Board, Square};

pub fn board(puzzle: &oracle::Puzzle) -> Board {
    let squares = |list: &[(usize, usize)]| {
        list.iter().map(|&(row, column)| Square { row, column }).collect::<Vec<_>>()
    };
    let board = Board::new(puzzle.n).unwrap().with_torus(puzzle.torus);
    board
        .with_queens(squares(&puzzle.queens))
        .unwrap()
        .with_blocked(squares(&puzzle.blocked))
        .unwrap()
}

pub fn sample(name: &str) -> String {
    format!("{}/tests/samples/{name}", env!("CARGO_MANIFEST_DIR"))
}

#[cfg(feature = "cli")]
pub mod command;
