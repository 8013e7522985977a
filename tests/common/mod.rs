//! What the tests of the library and of the command share.

// Each test file uses only a part.
#![allow(dead_code)]

pub mod oracle;

pub fn sample(name: &str) -> String {
    format!("{}/tests/samples/{name}", env!("CARGO_MANIFEST_DIR"))
}

pub fn plain(n: usize) -> queens::Problem {
    queens::Problem::Solutions(queens::Board::new(n).unwrap())
}

pub fn read_boards(bytes: &[u8], size: Option<usize>) -> queens::Result<Vec<queens::Board>> {
    queens::Reader::new().size(size).read(bytes).map(|reading| reading.boards)
}

#[cfg(feature = "cli")]
pub mod command;
