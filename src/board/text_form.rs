//! A board as text, and back.

use std::fmt::{self, Write};
use std::str::FromStr;

use super::{Board, Reader, Square};
use crate::error::{Error, Result};

/// A wider board is written as a list of facts, since its grid would be mostly dots.
const WIDEST_GRID: usize = 100;

/// Writes a grid of `.`, `Q` and `#`, or answer-set facts for a very wide board. A torus has the
/// line `torus` first. [`Board::from_str`] and the command read it back.
///
/// ```
/// let board: queens::Board = "2 4 0 0".parse()?;
/// assert_eq!(board.to_string(), ". Q . .\n. . . Q\n. . . .\n. . . .\n");
/// assert_eq!(board.to_string().parse::<queens::Board>()?, board);
/// # Ok::<(), queens::Error>(())
/// ```
impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let n = self.size;
        if self.torus {
            f.write_str("torus\n")?;
        }
        // A grid of one square or none could be taken for a rule, or for nothing.
        if !(2..=WIDEST_GRID).contains(&n) {
            writeln!(f, "board({n}).")?;
            for (name, squares) in [("queen", &self.queens), ("block", &self.blocked)] {
                squares
                    .iter()
                    .try_for_each(|it| writeln!(f, "{name}({},{}).", it.row + 1, it.column + 1))?;
            }
            return Ok(());
        }
        for square in Square::all(n) {
            f.write_char(if self.has_queen(square) {
                'Q'
            } else if self.is_blocked(square) {
                '#'
            } else {
                '.'
            })?;
            f.write_char(if square.column + 1 == n { '\n' } else { ' ' })?;
        }
        Ok(())
    }
}

/// Reads a text that holds one board, in any form that a [`Reader`] knows.
impl FromStr for Board {
    type Err = Error;

    fn from_str(text: &str) -> Result<Board> {
        match <[Board; 1]>::try_from(Reader::new().read(text.as_bytes())?.boards) {
            Ok([board]) => Ok(board),
            Err(boards) => {
                Err(Error::Invalid(format!("the text holds {} boards, not one", boards.len())))
            }
        }
    }
}
