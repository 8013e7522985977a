//! The boards that the options describe.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use queens::{Board, Error, Fault, Result, Square};

use super::refuse;
use super::session::Quiet;

#[derive(clap::Args)]
pub struct BoardOptions {
    /// Read boards from a file (- for standard input): grid, columns, FEN, JSON or CSPLib
    #[arg(long, value_name = "FILE")]
    pub board: Option<PathBuf>,
    /// Queens that must stay: chess names (b4,d5; rank 1 at the bottom) or row:column (5:2,4:4)
    #[arg(long, value_name = "SQUARES")]
    queens: Vec<String>,
    /// Squares that take no queen, named the same way
    #[arg(long, value_name = "SQUARES")]
    blocked: Vec<String>,
    /// Let the diagonals wrap around the edges
    #[arg(long)]
    pub torus: bool,
}

impl BoardOptions {
    pub fn is_plain(&self) -> bool {
        self.board.is_none() && self.queens.is_empty() && self.blocked.is_empty() && !self.torus
    }

    /// One board or more, of size `n` if that is given.
    pub fn boards(&self, n: Option<usize>) -> Result<Vec<Board>> {
        let boards = match (&self.board, n) {
            (Some(path), _) => read_boards(path, |bytes| Board::parse(bytes, n))?,
            (None, Some(n)) => vec![Board::new(n)?],
            (None, None) => return refuse("give the size N, such as 8, or --board FILE"),
        };
        let dressed = boards.into_iter().map(|board| {
            let (queens, blocked) = self.squares(board.size())?;
            board.with_torus(self.torus).with_queens(queens)?.with_blocked(blocked)
        });
        dressed.collect()
    }

    /// The squares of `--queens` and of `--blocked`.
    pub fn squares(&self, n: usize) -> Result<(Vec<Square>, Vec<Square>)> {
        let parse = |lists: &[String]| {
            let names = lists.iter().flat_map(|list| list.split([',', ';', ' ', '\t', '\n']));
            names
                .filter(|name| !name.is_empty())
                .map(|name| Square::parse(name, n))
                .collect::<Result<Vec<_>>>()
        };
        Ok((parse(&self.queens)?, parse(&self.blocked)?))
    }
}

pub fn read_boards(
    path: &Path,
    parse: impl FnOnce(&[u8]) -> Result<Vec<Board>>,
) -> Result<Vec<Board>> {
    let bytes = read_file(path, Board::MAX_TEXT_BYTES)?;
    parse(&bytes).or_else(|error| refuse(format!("{}: {error}", name(path))))
}

fn name(path: &Path) -> String {
    if path == "-" { "standard input".into() } else { path.display().to_string() }
}

/// A file, or standard input for `-`, of at most `most` bytes.
pub fn read_file(path: &Path, most: usize) -> Result<Vec<u8>> {
    let (mut bytes, limit) = (Vec::new(), most as u64 + 1);
    let is_too_long = path.metadata().is_ok_and(|metadata| metadata.len() >= limit);
    let read = match () {
        () if path == "-" => io::stdin().take(limit).read_to_end(&mut bytes),
        () if is_too_long => Ok(usize::MAX),
        () => File::open(path).and_then(|file| file.take(limit).read_to_end(&mut bytes)),
    };
    match read {
        Ok(len) if len <= most => Ok(bytes),
        Ok(_) => Err(Error::Limit(format!(
            "{} is larger than {} MiB, the most that is read",
            name(path),
            most >> 20
        ))),
        Err(error) => refuse(format!("cannot read {}: {error}", name(path))),
    }
}

/// Given queens that attack each other are no error, but they explain why nothing is found.
pub fn explain_attack(board: &Board, quiet: Quiet) {
    if !board.queens().is_empty()
        && let [attack @ Fault::Attack(..)] = board.faults(1)[..]
    {
        quiet.say(format_args!("the given queens leave no solution: {attack}"));
    }
}
