//! Reads boards in the forms that people bring, by the rules of `docs/board-files.md`.
//!
//! ```text
//! text ──lexer──▶ tokens ──line, stretch──▶ pieces ──stream──▶ grid, numbers, squares ──▶ found
//! ```
//!
//! A **piece** is what decoration leaves together: a list, a row, a FEN, a square. A line is prose
//! only if nothing in it could be a piece, and every piece becomes part of a board or an error.
//! `suspects` watches the prose for boards in other forms.
//! The two forms with named fields, `essence` and `json`, have parsers of their own.

mod essence;
mod fen;
mod found;
mod grid;
mod json;
mod lexer;
mod line;
mod numbers;
mod pieces;
mod row;
mod squares;
mod stream;
mod stretch;
mod suspects;
mod tokens;

use found::{Found, past};
pub use found::{Hint, Reading};

use crate::{Board, Result, text};

/// It bounds the memory that a file can ask for.
const MOST_LINES: usize = 25_000_000;

/// Reads boards: grids, matrices, lists of columns or of squares, FEN, and the instance files of
/// CSPLib, PyCSP3 and the answer-set competition, among labels, comments, frames and prose.
///
/// ```
/// let reading = queens::Reader::new().first_number(0).read(b"Solution 1: [1, 3, 0, 2]\nDone.")?;
/// assert!(reading.boards[0].faults(1).is_empty());
/// assert_eq!((reading.forms, reading.skipped_lines), (vec!["columns"], 1));
/// # Ok::<(), queens::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[must_use]
pub struct Reader {
    options: found::Options,
}

impl Reader {
    /// A reader of boards of any size, whose rows and columns are numbered from 1.
    ///
    /// ```
    /// assert_eq!(queens::Reader::new().read(b"2 4 0 0")?.boards[0].queens().len(), 2);
    /// # Ok::<(), queens::Error>(())
    /// ```
    pub fn new() -> Reader {
        Reader::default()
    }

    /// If there is a size, every board must have it. That also settles what would be in doubt.
    ///
    /// ```
    /// assert_eq!(queens::Reader::new().size(Some(8)).read(b"b4 d5")?.boards[0].size(), 8);
    /// # Ok::<(), queens::Error>(())
    /// ```
    pub fn size(mut self, size: Option<usize>) -> Reader {
        self.options.size = size;
        self
    }

    /// The number of the first row and column in lists and pairs: 1, or 0. One less is an open row.
    ///
    /// ```
    /// let reading = queens::Reader::new().first_number(0).read(b"1 3 -1 -1")?;
    /// assert_eq!(reading.boards[0].solve()?, Some(vec![1, 3, 0, 2]));
    /// # Ok::<(), queens::Error>(())
    /// ```
    pub fn first_number(mut self, first: u8) -> Reader {
        self.options.is_from_zero = first == 0;
        self
    }

    /// Takes each board to be meant as a whole placement: a list never begins with its size, and
    /// squares need none.
    ///
    /// ```
    /// assert_eq!(queens::Reader::new().placements().read(b"b4 d3 a2")?.boards[0].size(), 4);
    /// # Ok::<(), queens::Error>(())
    /// ```
    pub fn placements(mut self) -> Reader {
        self.options.lists_have_no_size = true;
        self.sized_by_squares()
    }

    pub(crate) fn sized_by_squares(mut self) -> Reader {
        self.options.squares_tell_size = true;
        self
    }

    /// Reads one board or several. Whatever could be a board is read, or is an error that names it.
    ///
    /// ```
    /// assert!(queens::Reader::new().read(b"2 4 1 3\n3 one 4 2").is_err());
    /// ```
    pub fn read(self, bytes: &[u8]) -> Result<Reading> {
        if bytes.len() > Board::MAX_TEXT_BYTES {
            return Err(past(Board::MAX_TEXT_BYTES >> 20, "MiB"));
        }
        let (text, _) = text::decode(bytes);
        if text.lines().nth(MOST_LINES).is_some() {
            return Err(past(MOST_LINES, "lines"));
        }
        let (mut found, statements) = (Found::new(self.options), essence::start(&text));
        stream::read(&mut found, &text[..statements])?;
        essence::read(&mut found, &text, statements)?;
        found.finish()
    }
}

impl Board {
    /// The longest text that [`Board::parse`] takes.
    pub const MAX_TEXT_BYTES: usize = 256 << 20;

    /// The boards that a [`Reader`] of this size finds.
    ///
    /// ```
    /// let boards = queens::Board::parse(b". Q . .\n. . . Q\n. . . .\n. . . *\n", None)?;
    /// assert_eq!(boards[0].solve()?, Some(vec![1, 3, 0, 2]));
    /// # Ok::<(), queens::Error>(())
    /// ```
    pub fn parse(bytes: &[u8], size: Option<usize>) -> Result<Vec<Board>> {
        Ok(Reader::new().size(size).read(bytes)?.boards)
    }

    /// The same for [`Reader::placements`].
    ///
    /// ```
    /// assert_eq!(queens::Board::parse_placements(b"3 1 1 1")?[0].size(), 4);
    /// # Ok::<(), queens::Error>(())
    /// ```
    pub fn parse_placements(bytes: &[u8]) -> Result<Vec<Board>> {
        Ok(Reader::new().placements().read(bytes)?.boards)
    }
}
