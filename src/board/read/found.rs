//! Collects the boards of a file as they were written, and the numbers that it states about them.
//!
//! Some things can be decided only when the whole file has been seen, such as whether its lists are
//! numbered from 0. `finish.rs` does that.

use super::pieces::Name;
use super::{Form, Reader, error_at, past_limit};
use crate::board::Board;
use crate::error::Result;

const MOST_BOARDS: usize = 3_000_000;
const MOST_SQUARES: usize = 50_000_000;

pub(super) enum Written {
    Board(Board),
    Columns(Vec<i32>),
    Squares(Vec<Name>),
}

impl Written {
    /// The size of its board, if it is a full placement.
    pub(super) fn size(&self) -> usize {
        match self {
            Written::Board(board) => board.size(),
            Written::Columns(columns) => columns.len(),
            Written::Squares(names) => names.len(),
        }
    }
}

/// A form, but pairs of numbers and chess names are told apart.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Notation {
    pub(super) form: Form,
    pub(super) is_in_pairs: bool,
}

/// A board with the queens that fit on it, and why any do not.
pub(super) type Fitted = (Board, Option<String>);

/// A number that the file gives outside its boards.
#[derive(Clone, Copy)]
pub(super) struct Stated {
    pub(super) line: usize,
    pub(super) value: usize,
    pub(super) boards_before: usize,
}

#[derive(Default)]
pub(super) struct Found {
    pub(super) reader: Reader,
    pub(super) is_torus: bool,
    /// Each board with its first line.
    pub(super) boards: Vec<(usize, Written)>,
    pub(super) notation_of_each: Vec<Notation>,
    /// Those that occur, in the order of the text.
    pub(super) notations: Vec<Notation>,
    pub(super) squares: usize,
    pub(super) lines_with_boards: usize,
    /// Numbers on a line by themselves.
    pub(super) lone_numbers: Vec<Stated>,
    /// Sizes that are stated in words.
    pub(super) sizes: Vec<Stated>,
    /// Lone squares such as `12:30`, each with its line. Beside whole boards they are times or counts.
    pub(super) squares_or_times: Vec<(usize, Name)>,
}

impl Found {
    /// Refuses a file that would be past a limit with so many more boards and squares.
    pub(super) fn make_room(&self, boards: usize, squares: usize) -> Result<()> {
        if self.boards.len() + boards > MOST_BOARDS {
            return Err(past_limit(MOST_BOARDS, "boards"));
        }
        if self.squares.saturating_add(squares) > MOST_SQUARES {
            return Err(past_limit(MOST_SQUARES, "queens and blocked squares"));
        }
        Ok(())
    }

    pub(super) fn add(&mut self, line: usize, form: Form, board: Written) -> Result<()> {
        if let Some(told) = self.reader.form.filter(|&told| told != form) {
            return Err(error_at(line, format!("this is of the form {form}, not {told}")));
        }
        let squares = match &board {
            Written::Board(board) => board.queens().len() + board.blocked().len(),
            _ => board.size(),
        };
        self.make_room(1, squares)?;
        self.squares += squares;
        let is_in_pairs = matches!(&board, Written::Squares(names) if names.iter().all(|it| matches!(it, Name::Pair(_))));
        let notation = Notation { form, is_in_pairs };
        if !self.notations.contains(&notation) {
            self.notations.push(notation);
        }
        self.notation_of_each.push(notation);
        self.boards.push((line, board));
        Ok(())
    }

    /// A number on a line that comes after all the boards so far.
    pub(super) fn stated(&self, line: usize, value: usize) -> Stated {
        Stated { line, value, boards_before: self.boards.len() }
    }
}
