//! What is counted.

use std::fmt;

use crate::board::{Board, Square};
use crate::known::{self, Published};

/// A turn of the board about its centre.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Turn {
    /// By 180 degrees (OEIS A032522).
    #[cfg_attr(feature = "cli", value(name = "half-turn"))]
    Half,
    /// By 90 degrees (OEIS A033148).
    #[cfg_attr(feature = "cli", value(name = "quarter-turn"))]
    Quarter,
}

impl Turn {
    /// The largest board whose symmetric solutions can be counted.
    pub const MAX_SIZE: usize = 128;
}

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
    /// The nodes of the empty board's plain row-by-row search tree, root included.
    Nodes(usize),
    /// The empty board's solutions that a turn leaves unchanged.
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
        let sequence = match self {
            Problem::Solutions(board) if board.is_plain() => return known::solutions(board.size()),
            Problem::Solutions(board) if board.is_empty() => &known::TORUS,
            Problem::Solutions(board) if board.has_only_diagonals_blocked() => {
                &known::OFF_DIAGONALS
            }
            Problem::Solutions(_) => return None,
            Problem::Classes(_) => &known::CLASSES,
            Problem::Nodes(_) => &known::NODES,
            Problem::Symmetric(_, Turn::Half) => &known::HALF_TURN,
            Problem::Symmetric(_, Turn::Quarter) => &known::QUARTER_TURN,
        };
        sequence.at(self.size())
    }

    /// The word for this kind of problem in checkpoints and in JSON.
    ///
    /// ```
    /// assert_eq!(queens::Problem::Classes(8).kind(), "unique");
    /// ```
    pub fn kind(&self) -> &'static str {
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

    /// Whether it is the classic problem: the solutions of an empty, flat board.
    ///
    /// ```
    /// assert!(!queens::Problem::Classes(8).is_plain());
    /// ```
    pub fn is_plain(&self) -> bool {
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

/// Names some squares. A long list is cut short, and gets a checksum that tells it from others.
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
                if n > 0 && board.has_only_diagonals_blocked() {
                    f.write_str(" with both diagonals blocked")?;
                } else if !board.blocked().is_empty() {
                    write!(f, " with {} blocked", excerpt(board.blocked()))?;
                }
                Ok(())
            }
        }
    }
}
