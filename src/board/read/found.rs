//! The boards found so far, and what is said about them.

use std::fmt::{self, Display};

use crate::error::Remedy;
use crate::{Board, Error, Result, Square};

/// These bound the memory that a file can ask for.
const MOST_BOARDS: usize = 3_000_000;
const MOST_SQUARES: usize = 50_000_000;

/// What a text held.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reading {
    /// At least one, in the order of the text.
    pub boards: Vec<Board>,
    /// The forms that they had, each once, such as `"grid"` and `"columns"`.
    pub forms: Vec<&'static str>,
    /// The lines of prose and comment.
    pub skipped_lines: usize,
    /// Signs that the text was meant another way, each once.
    pub hints: Vec<Hint>,
}

/// A board that would be a full placement if it were read another way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Hint {
    /// A 0 was read as an open row, but may be the first column.
    FromZero,
    /// Each `*` was read as a blocked square, but may be a queen.
    StarsAsQueens,
}

impl Display for Hint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Hint::FromZero => "0 was read as an open row, but the columns may be numbered from 0",
            Hint::StarsAsQueens => {
                "each * was read as a blocked square; if they are queens, write Q for *"
            }
        })
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Options {
    pub(super) size: Option<usize>,
    pub(super) is_from_zero: bool,
    pub(super) lists_have_no_size: bool,
    pub(super) squares_tell_size: bool,
}

impl Options {
    pub(super) fn first(self) -> i32 {
        i32::from(!self.is_from_zero)
    }
}

/// A board while it is read.
#[derive(Default)]
pub(super) struct Draft {
    pub(super) queens: Vec<Square>,
    pub(super) blocked: Vec<Square>,
}

impl Draft {
    pub(super) fn len(&self) -> usize {
        self.queens.len() + self.blocked.len()
    }
}

pub(super) fn error_at(line: u32, cause: impl Display) -> Error {
    Error::Invalid(format!("line {line}: {cause}"))
}

pub(super) fn past(most: usize, what: &str) -> Error {
    Error::Limit(format!("more than {most} {what}, which is the most that can be read at once"))
}

pub(super) struct Found {
    pub(super) options: Options,
    pub(super) reading: Reading,
    /// A number that stood alone, with its line: the size of the next board, if that fits.
    pub(super) heading_size: Option<(u32, usize)>,
    squares: usize,
}

impl Found {
    pub(super) fn new(options: Options) -> Found {
        Found { options, reading: Reading::default(), heading_size: None, squares: 0 }
    }

    /// The size that the next board is said to have.
    pub(super) fn size(&self) -> Option<usize> {
        self.heading_size.map(|(_, size)| size).or(self.options.size)
    }

    /// Takes the board that begins on `line`.
    pub(super) fn add(
        &mut self,
        line: u32,
        form: &'static str,
        size: usize,
        draft: Draft,
    ) -> Result<()> {
        if let Some((_, said)) = self.heading_size.take().filter(|&(_, said)| said != size) {
            return Err(error_at(
                line,
                format!("this board has size {size}, but follows the size {said}"),
            ));
        }
        if let Some(wanted) = self.options.size.filter(|&wanted| wanted != size) {
            return Err(error_at(line, format!("this board has size {size}, but N is {wanted}")));
        }
        if self.reading.boards.len() == MOST_BOARDS {
            return Err(past(MOST_BOARDS, "boards"));
        }
        self.has_room_for(draft.len())?;
        self.squares += draft.len();
        let board = Board { queens: draft.queens, blocked: draft.blocked, ..Board::new(size)? };
        self.reading.boards.push(board.tidied().map_err(|cause| error_at(line, cause))?);
        if !self.reading.forms.contains(&form) {
            self.reading.forms.push(form);
        }
        Ok(())
    }

    pub(super) fn has_room_for(&self, squares: usize) -> Result<()> {
        if self.squares.saturating_add(squares) > MOST_SQUARES {
            return Err(past(MOST_SQUARES, "queens and blocked squares"));
        }
        Ok(())
    }

    pub(super) fn hint(&mut self, hint: Hint) {
        if !self.reading.hints.contains(&hint) {
            self.reading.hints.push(hint);
        }
    }

    pub(super) fn needs_size(line: u32, cause: impl Display) -> Error {
        Remedy::GiveSize.for_cause(format!("line {line}: {cause}"))
    }

    pub(super) fn finish(mut self) -> Result<Reading> {
        if self.reading.boards.is_empty() && self.options.size == Some(0) {
            self.add(1, "columns", 0, Draft::default())?;
        }
        if self.reading.boards.is_empty() {
            return Err(Error::Invalid(
                "no board found; write rows of . Q and *, or the column of each row's queen".into(),
            ));
        }
        Ok(self.reading)
    }
}
