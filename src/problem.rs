//! What is counted.

use std::fmt;

use crate::known::{self, Published};
use crate::{Board, Square, Turn};

/// What a count is of.
///
/// ```
/// use queens::{Counter, Problem, Turn};
///
/// let problem = Problem::Symmetric(12, Turn::Quarter);
/// assert_eq!(Counter::new().count_problem(&problem)?.value, 8);
/// # Ok::<(), queens::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Problem {
    /// The solutions of a board.
    Solutions(Board),
    /// The classes, under rotation and reflection, of the solutions of the empty board of this size.
    Classes(usize),
    /// The nodes of its plain row-by-row search tree, root included.
    Nodes(usize),
    /// Its solutions that a turn leaves unchanged.
    Symmetric(usize, Turn),
}

impl Problem {
    /// The size of the board.
    ///
    /// ```
    /// assert_eq!(queens::Problem::Classes(8).size(), 8);
    /// ```
    pub fn size(&self) -> usize {
        match *self {
            Problem::Solutions(ref board) => board.size(),
            Problem::Classes(n) | Problem::Nodes(n) | Problem::Symmetric(n, _) => n,
        }
    }

    /// The value to compare a count with, if one has been published.
    ///
    /// ```
    /// assert_eq!(queens::Problem::Classes(8).published().unwrap().source, "OEIS A002562");
    /// ```
    pub fn published(&self) -> Option<Published> {
        match *self {
            Problem::Solutions(ref board) if !board.is_empty() => None,
            Problem::Solutions(ref board) if board.is_torus() => {
                known::torus_solutions(board.size())
            }
            Problem::Solutions(ref board) => known::solutions(board.size()),
            Problem::Classes(n) => known::classes(n),
            Problem::Nodes(n) => known::nodes(n),
            Problem::Symmetric(n, turn) => known::symmetric_solutions(n, turn),
        }
    }

    /// Its word in files and in JSON.
    pub(crate) fn kind(&self) -> &'static str {
        match self {
            Problem::Solutions(board) => match (board.is_empty(), board.is_torus()) {
                (true, false) => "solutions",
                (true, true) => "torus",
                (false, false) => "board",
                (false, true) => "torus-board",
            },
            Problem::Classes(_) => "unique",
            Problem::Nodes(_) => "nodes",
            Problem::Symmetric(_, Turn::Half) => "half-turn",
            Problem::Symmetric(_, Turn::Quarter) => "quarter-turn",
        }
    }

    /// Whether it is the count of an empty, flat board.
    pub(crate) fn is_plain(&self) -> bool {
        matches!(self, Problem::Solutions(board) if board.is_plain())
    }

    /// The given queens and the blocked squares.
    pub(crate) fn squares(&self) -> [&[Square]; 2] {
        match self {
            Problem::Solutions(board) => [board.queens(), board.blocked()],
            _ => [&[], &[]],
        }
    }
}

/// Long lists are cut short, and get a checksum that tells them apart.
fn excerpt(squares: &[Square]) -> String {
    const SHOWN: usize = 6;
    if squares.len() <= SHOWN {
        return Square::list(squares);
    }
    let checksum = crc32fast::hash(Square::list(squares).as_bytes());
    let more = squares.len() - SHOWN;
    format!("{} and {more} more (list {checksum:08x})", Square::list(&squares[..SHOWN]))
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let n = self.size();
        match self {
            Problem::Classes(_) => write!(f, "the unique solutions of N = {n}"),
            Problem::Nodes(_) => write!(f, "the nodes of N = {n}"),
            Problem::Symmetric(..) => write!(f, "the {} solutions of N = {n}", self.kind()),
            Problem::Solutions(board) => {
                write!(f, "N = {n}{}", if board.is_torus() { " on a torus" } else { "" })?;
                if !board.queens().is_empty() {
                    write!(f, " with queens on {}", excerpt(board.queens()))?;
                }
                if !board.blocked().is_empty() {
                    write!(f, " with {} blocked", excerpt(board.blocked()))?;
                }
                Ok(())
            }
        }
    }
}
