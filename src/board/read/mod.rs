//! Reads boards in the forms that people bring. `docs/boards.md` lists them.

mod essence;
mod json;
mod line;
mod plain;

use std::fmt::Display;

use super::{Board, Square};
use crate::{Error, Result, text};

/// These bound the memory that a file can ask for.
const MOST_LINES: usize = 25_000_000;
const MOST_BOARDS: usize = 3_000_000;
const MOST_SQUARES: usize = 50_000_000;

impl Board {
    /// The longest text that [`Board::parse`] takes.
    pub const MAX_TEXT_BYTES: usize = 256 << 20;

    /// Reads one board or several: grids, 0/1 matrices, columns, JSON rows, FEN, CSPLib's parameter
    /// files or PyCSP3's. The form is told from the content. If `size` is given, every board must
    /// have it; it also settles whether a list of columns begins with its size.
    ///
    /// ```
    /// let boards = queens::Board::parse(b". Q . .\n. . . Q\n. . . .\n. . . *\n", None)?;
    /// assert_eq!(boards[0].solve()?, Some(vec![1, 3, 0, 2]));
    /// # Ok::<(), queens::Error>(())
    /// ```
    pub fn parse(bytes: &[u8], size: Option<usize>) -> Result<Vec<Board>> {
        Reader { size, may_lead_with_size: true, boards: Vec::new(), squares: 0 }.read(bytes)
    }

    /// Like [`Board::parse`], but a list of columns never begins with its size.
    pub fn parse_placements(bytes: &[u8]) -> Result<Vec<Board>> {
        Reader { size: None, may_lead_with_size: false, boards: Vec::new(), squares: 0 }.read(bytes)
    }
}

/// A line of the text with its number, from 1.
type Numbered<'a> = (usize, &'a str);

struct Reader {
    size: Option<usize>,
    may_lead_with_size: bool,
    boards: Vec<Board>,
    squares: usize,
}

/// A board while it is read.
#[derive(Default)]
struct Draft {
    queens: Vec<Square>,
    blocked: Vec<Square>,
}

fn error_at(line: usize, cause: impl Display) -> Error {
    Error::Invalid(format!("line {line}: {cause}"))
}

fn past(most: usize, what: &str) -> Error {
    Error::Limit(format!("more than {most} {what}, which is the most that can be read at once"))
}

impl Reader {
    fn read(mut self, bytes: &[u8]) -> Result<Vec<Board>> {
        if bytes.len() > Board::MAX_TEXT_BYTES {
            return Err(past(Board::MAX_TEXT_BYTES >> 20, "MiB"));
        }
        let text = text::decode(bytes);
        if text.lines().nth(MOST_LINES).is_some() {
            return Err(past(MOST_LINES, "lines"));
        }
        if essence::is_essence(&text) {
            essence::read(&mut self, &text)?;
        } else if let Some(start) = json::start(&text) {
            json::read(&mut self, &text, start)?;
        } else {
            plain::read(&mut self, &text)?;
        }
        if self.boards.is_empty() && self.size == Some(0) {
            self.boards.push(Board::new(0)?);
        }
        if self.boards.is_empty() {
            return Err(Error::Invalid(
                "no board found; write rows of . Q and *, or the column of each row's queen".into(),
            ));
        }
        Ok(self.boards)
    }

    /// Takes the board that begins on `line`.
    fn add(&mut self, line: usize, size: usize, draft: Draft) -> Result<()> {
        if let Some(wanted) = self.size.filter(|&wanted| wanted != size) {
            return Err(error_at(line, format!("this board has size {size}, but N is {wanted}")));
        }
        if self.boards.len() == MOST_BOARDS {
            return Err(past(MOST_BOARDS, "boards"));
        }
        self.squares += draft.queens.len() + draft.blocked.len();
        self.has_room_for(&Draft::default())?;
        let board = Board { queens: draft.queens, blocked: draft.blocked, ..Board::new(size)? };
        self.boards.push(board.tidied().map_err(|cause| error_at(line, cause))?);
        Ok(())
    }

    fn has_room_for(&self, draft: &Draft) -> Result<()> {
        if self.squares + draft.queens.len() + draft.blocked.len() > MOST_SQUARES {
            return Err(past(MOST_SQUARES, "queens and blocked squares"));
        }
        Ok(())
    }

    /// Takes the column of each row's queen, from 1, with 0 for an open row.
    fn add_columns(&mut self, line: usize, columns: &[usize]) -> Result<()> {
        let n = columns.len();
        if let Some((row, column)) = (1..).zip(columns).find(|&(_, &column)| column > n) {
            return Err(error_at(
                line,
                format!(
                    "column {column} of row {row} is off the board: {n} number(s) make a board of size {n}"
                ),
            ));
        }
        let queens = columns.iter().enumerate().filter(|&(_, &column)| column > 0);
        let queens = queens.map(|(row, column)| Square::new(row, column - 1)).collect();
        self.add(line, n, Draft { queens, blocked: Vec::new() })
    }

    /// The same for a list that may begin with its size.
    fn add_list(&mut self, line: usize, list: &[usize]) -> Result<()> {
        let leads = |n: usize| {
            self.may_lead_with_size
                && n > 0
                && n == list.len() - 1
                && list.iter().all(|&column| column <= n)
        };
        match list {
            [n, columns @ ..] if leads(*n) && self.size == Some(*n) => {
                self.add_columns(line, columns)
            }
            [n, ..] if leads(*n) && self.size.is_none() => {
                let cause = format!(
                    "this is a board of size {n} after its size, or one of size {}; give N beside --board",
                    n + 1
                );
                Err(error_at(line, cause))
            }
            columns => self.add_columns(line, columns),
        }
    }

    /// Takes a board drawn row by row. It is as wide as `size` says, or else as its first row.
    fn add_rows(&mut self, rows: &[Numbered], size: Option<usize>) -> Result<()> {
        let (mut draft, mut size) = (Draft::default(), size);
        for (row, &(line, text)) in rows.iter().enumerate() {
            let width =
                line::read_row(text, row, &mut draft).map_err(|cause| error_at(line, cause))?;
            let size = *size.get_or_insert(width);
            if width != size {
                return Err(error_at(
                    line,
                    format!("row {} has {width} squares, but the board is {size} wide", row + 1),
                ));
            }
            self.has_room_for(&draft)?;
        }
        let (first, last) =
            (rows.first().map_or(1, |row| row.0), rows.last().map_or(1, |row| row.0));
        let size = size.unwrap_or(0);
        if rows.len() != size {
            return Err(error_at(
                last,
                format!(
                    "the board is {size} wide but has {} row(s); it must be square",
                    rows.len()
                ),
            ));
        }
        self.add(first, size, draft)
    }
}
