//! Reads boards in the forms that people bring. `docs/board-files.md` has the rules.
//!
//! No reader can know every form, so this one is built to be safe on those that it does not know. It
//! accounts for every token: a line is either understood whole, or it is **left over**. The file
//! passes only if what is left over is too little to be a board.
//!
//! Each file imports only from those above it in this table.
//!
//! | step | file |
//! |---|---|
//! | split a line into brackets, separators and fields | `tokens.rs` |
//! | tell dates, times and sizes from other numbers | `figures.rs` |
//! | gather the fields into **pieces**: lists, rows of a grid, squares, FEN | `pieces.rs` |
//! | take a label and a comment off a line, so that pieces are all that is left | `line.rs` |
//! | collect boards as they were written | `found.rs` |
//! | turn the pieces of neighbouring lines into such boards | `grid.rs`, `lists.rs`, `squares.rs` |
//! | judge what is left over | `leftovers.rs` |
//! | find the totals that the file states, and the boards that it shows twice | `totals.rs`, `repeats.rs` |
//! | settle what takes the whole file, such as sizes | `finish.rs` |
//! | go through the lines of a file of unknown form | `stack.rs` |
//! | or of one whose form the user has named | `as_told.rs` |
//! | or of an instance in Essence, in JSON or as answer-set facts | `statements.rs` |
//! | find the advice that works on a file that was refused | `advice.rs` |

mod advice;
mod as_told;
mod figures;
mod finish;
mod found;
mod grid;
mod leftovers;
mod line;
mod lists;
mod pieces;
mod repeats;
mod squares;
mod stack;
mod statements;
mod tokens;
mod totals;

use std::fmt;

use found::Found;
use leftovers::Leftovers;
pub use totals::Total;

use crate::board::Board;
use crate::error::{Error, Remedy, Result};
use crate::form::Form;
use crate::text;

/// With the limits in `found.rs`, this bounds the memory that a file can ask for.
const MOST_LINES: usize = 25_000_000;

/// What a [`Reader`] found in a text.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reading {
    /// The boards, in the order of the text. There is at least one, unless [`Reader::allow_no_board`] was
    /// called.
    pub boards: Vec<Board>,
    /// For [`Reader::placements`] of a known size: the boards that do not fit it, each by its place in
    /// `boards`, with the reason. Such a board has only those of its queens that do fit.
    pub flaws: Vec<(usize, String)>,
    /// For [`Reader::placements`]: the numbers of solutions that the text states.
    pub totals: Vec<Total>,
    /// The forms that they were written in.
    pub forms: Vec<Form>,
    /// The number of lines of prose and comments.
    pub skipped_lines: usize,
    /// The number that lists were found to give the first column: 0 or 1.
    pub first_number: u8,
}

/// Reads boards: grids, matrices, lists of columns or of squares, FEN, and the instance files of
/// CSPLib, PyCSP3 and the answer-set competition, among labels, comments, frames and prose.
///
/// ```
/// use queens::{Form, Reader};
///
/// let reading = Reader::new().first_number(0).read(b"Solution 1: [1, 3, 0, 2]\nDone.")?;
/// assert!(reading.boards[0].faults(1).is_empty());
/// assert_eq!((reading.forms, reading.skipped_lines), (vec![Form::Columns], 1));
///
/// assert_eq!(Reader::new().size(Some(8)).read(b"b4 d5")?.boards[0].size(), 8);
/// assert_eq!(Reader::new().placements().read(b"1 3 0 2")?.first_number, 0);
/// assert_eq!(Reader::new().form(Form::Columns).read(b"1 1\n0 0")?.boards.len(), 2);
/// assert_eq!(Reader::new().signs('X', 'O').read(b"XO\nOO")?.boards[0].queens().len(), 1);
/// assert!(Reader::new().torus(true).read(b"On a torus:\n1 3 5 2 4")?.boards[0].is_torus());
/// assert!(Reader::new().read(b"2 4 1 3\n3 one 4 2").is_err());
/// # Ok::<(), queens::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[must_use]
pub struct Reader {
    size: Option<usize>,
    first_number: Option<u8>,
    form: Option<Form>,
    signs: Option<[char; 2]>,
    is_torus: bool,
    wants_placements: bool,
    allows_no_board: bool,
}

impl Reader {
    /// The longest text that is read.
    pub const MAX_BYTES: usize = 256 << 20;

    /// A reader of boards of any size and form.
    pub fn new() -> Reader {
        Reader::default()
    }

    /// If there is a size, every board must have it. That also settles some doubts.
    pub fn size(self, size: Option<usize>) -> Reader {
        Reader { size, ..self }
    }

    /// Says whether lists and pairs number rows and columns from 1 or from 0. One less than that is
    /// a row without a queen. Without this they are numbered from 1, and a list that makes good
    /// sense from 0 is an error.
    pub fn first_number(self, first: u8) -> Reader {
        Reader { first_number: Some(first.min(1)), ..self }
    }

    /// Says which sign of a grid is a queen, and which a free square. None is then a blocked square.
    pub fn signs(self, queen: char, free: char) -> Reader {
        Reader { signs: Some([queen, free]), ..self }
    }

    /// Makes every board a torus. Without this, prose that speaks of a torus is an error.
    pub fn torus(self, is_torus: bool) -> Reader {
        Reader { is_torus, ..self }
    }

    /// Makes it guess nothing: every line that is no comment must be of this form. With a size,
    /// columns and squares are taken as they come, whatever stands between them.
    pub fn form(self, form: Form) -> Reader {
        Reader { form: Some(form), ..self }
    }

    /// Takes each board to be meant as a full placement, as a checker does. Squares then tell the
    /// size by themselves, and lists or pairs that all hold a 0, and none an N, are numbered from 0. A board
    /// that follows itself at once in another form is read only once.
    pub fn placements(self) -> Reader {
        Reader { wants_placements: true, ..self }
    }

    /// With a size, a text without any board is then no error, if none of its lines could be one.
    pub fn allow_no_board(self) -> Reader {
        Reader { allows_no_board: true, ..self }
    }

    /// Reads one board or several. Whatever could be a board is read, or is an error that names it.
    pub fn read(self, bytes: &[u8]) -> Result<Reading> {
        if bytes.len() > Reader::MAX_BYTES {
            return Err(past_limit(Reader::MAX_BYTES >> 20, "MiB"));
        }
        let (text, _) = text::decode(bytes);
        if text.lines().nth(MOST_LINES).is_some() {
            return Err(past_limit(MOST_LINES, "lines"));
        }
        // A terminal colours its text by such escape sequences.
        let text = lazy_regex::regex_replace_all!(r"\x1B\[[0-9;]*m", &text, "");
        self.read_text(&text).map_err(|error| advice::with_tested_advice(error, &text, self))
    }

    fn read_text(self, text: &str) -> Result<Reading> {
        let mut found = Found { reader: self, ..Found::default() };
        let translated = self.signs.map(|signs| as_told::with_usual_signs(text, signs));
        let text = translated.as_deref().unwrap_or(text);
        let is_instance =
            self.form.map_or(statements::is_instance(text), |it| it == Form::Instance);
        let leftovers = match (self.form, self.size) {
            (Some(form @ (Form::Columns | Form::Squares)), Some(n @ 1..)) => {
                let skipped_lines = as_told::read_numbers(text, form, n, &mut found)?;
                Leftovers { skipped_lines, ..Leftovers::default() }
            }
            _ if is_instance => statements::read(text, &mut found)?,
            _ => stack::read(text, &mut found)?,
        };
        finish::finish(found, &leftovers)
    }

    /// Whether it reads placements of a known size. One that does not fit is then wrong, and no error.
    fn is_grading(self) -> bool {
        self.wants_placements && self.size.is_some()
    }
}

fn error_at(line: usize, cause: impl fmt::Display) -> Error {
    Error::Invalid(format!("line {line}: {cause}"))
}

fn doubt_at(line: usize, cause: impl fmt::Display, remedies: &[Remedy]) -> Error {
    Error::unclear(format!("line {line}: {cause}"), remedies)
}

/// The error for a line that may be no board at all.
fn suspect(line: usize, cause: impl fmt::Display) -> Error {
    doubt_at(line, cause, &[Remedy::Comment])
}

fn not_of_form(line: usize, text: &str, form: Form) -> Error {
    suspect(line, format!("{} is not of the form {form}", text::excerpt(text)))
}

fn past_limit(most: usize, what: &str) -> Error {
    Error::Limit(format!("a board file may have at most {most} {what}"))
}
