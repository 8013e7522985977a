//! Squares and their names.

use std::fmt;
use std::str::FromStr;

use crate::error::{Error, Result};
use crate::text::excerpt;

/// A square, numbered from 0 and from the top left. It is shown as `row:column`, from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Square {
    /// The row, 0 at the top.
    pub row: usize,
    /// The column, 0 on the left.
    pub column: usize,
}

impl Square {
    /// The square in this row and column.
    ///
    /// ```
    /// assert_eq!(queens::Square::new(4, 1).to_string(), "5:2");
    /// ```
    pub fn new(row: usize, column: usize) -> Square {
        Square { row, column }
    }

    /// The squares of both main diagonals of a board, in reading order.
    ///
    /// ```
    /// let names = queens::Square::main_diagonals(3).into_iter().map(|it| it.to_string());
    /// assert!(names.eq(["1:1", "1:3", "2:2", "3:1", "3:3"]));
    /// ```
    pub fn main_diagonals(size: usize) -> Vec<Square> {
        let on_row = |row: usize| {
            let left = row.min(size - 1 - row);
            [Square::new(row, left), Square::new(row, size - 1 - left)]
        };
        let mut squares: Vec<Square> = (0..size).flat_map(on_row).collect();
        squares.dedup();
        squares
    }

    /// All the squares of a board, in reading order.
    pub(crate) fn all(size: usize) -> impl Iterator<Item = Square> {
        (0..size).flat_map(move |row| (0..size).map(move |column| Square { row, column }))
    }

    /// The squares in these columns of the first rows.
    pub(crate) fn in_columns(columns: &[usize]) -> impl Iterator<Item = Square> {
        columns.iter().enumerate().map(|(row, &column)| Square { row, column })
    }

    /// Where one of the board's eight symmetries takes it. Bit 0 of `symmetry` reverses the rows, bit 1
    /// the columns, and bit 2 then swaps the two. The positions in checkpoints rest on this numbering.
    pub(crate) fn image(self, size: usize, symmetry: u32) -> Square {
        let flip = |line: usize, bit: u32| if symmetry & bit == 0 { line } else { size - 1 - line };
        let row = flip(self.row, 1);
        let column = flip(self.column, 2);
        if symmetry & 4 == 0 { Square::new(row, column) } else { Square::new(column, row) }
    }

    /// Its name as `row:column`, with both numbered from `first`.
    ///
    /// ```
    /// assert_eq!(queens::Square::new(4, 1).numbered_from(0), "4:1");
    /// ```
    pub fn numbered_from(self, first: usize) -> String {
        format!("{}:{}", self.row as u128 + first as u128, self.column as u128 + first as u128)
    }

    /// Its two diagonals on a board of this size, each as a number below twice the size.
    #[inline]
    pub(crate) fn diagonals(self, size: usize, torus: bool) -> [usize; 2] {
        let wrap = |line: usize| if torus && line >= size { line - size } else { line };
        [wrap(self.row + self.column), wrap(self.row + size - self.column)]
    }

    /// Reads a name on a board of this size: `row:column` from 1, or a chess name such as `b4`,
    /// whose rank 1 is the bottom row. The files after `z` are `aa`, `ab` and so on.
    ///
    /// ```
    /// assert_eq!(queens::Square::parse("b4", 8)?, queens::Square::new(4, 1));
    /// # Ok::<(), queens::Error>(())
    /// ```
    pub fn parse(name: &str, size: usize) -> Result<Square> {
        let from_one = Square::numbers(name).map(|(row, column, is_rank)| {
            (if is_rank { size.saturating_add(1).saturating_sub(row) } else { row }, column)
        });
        let name = excerpt(name);
        match from_one {
            None => Err(Error::Invalid(format!(
                "{name} is not a square; write a chess name such as b4, or row:column such as 5:2"
            ))),
            Some((row, column)) if [row, column].iter().all(|line| (1..=size).contains(line)) => {
                Ok(Square::new(row - 1, column - 1))
            }
            Some(_) => Err(Error::Invalid(format!(
                "square {name} is off the board; rows and columns run from 1 to {size}"
            ))),
        }
    }

    /// Lists some squares as the header of a checkpoint has them.
    pub(crate) fn list(squares: &[Square]) -> String {
        squares.iter().map(Square::to_string).collect::<Vec<_>>().join(",")
    }

    /// Returns the row and the column in a name, from 1, and whether that row is a rank of chess.
    fn numbers(name: &str) -> Option<(usize, usize, bool)> {
        let number = |digits: &str| {
            let is_number = !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
            is_number.then(|| digits.parse().unwrap_or(usize::MAX))
        };
        if let Some((row, column)) = name.split_once(':') {
            return Some((number(row)?, number(column)?, false));
        }
        let rank = name.trim_start_matches(|c: char| c.is_ascii_alphabetic());
        let letters = name[..name.len() - rank.len()]
            .bytes()
            .map(|letter| usize::from(letter.to_ascii_lowercase() - b'a') + 1);
        let file = letters.reduce(|file, letter| file.saturating_mul(26).saturating_add(letter))?;
        Some((number(rank)?, file, true))
    }
}

impl fmt::Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.numbered_from(1))
    }
}

/// Reads `row:column`, from 1, as a square is shown. A chess name counts its rank from the bottom
/// of a board, so it needs [`Square::parse`], which is told the size.
///
/// ```
/// use queens::Square;
///
/// assert_eq!("5:2".parse::<Square>()?, Square::new(4, 1));
/// for name in ["b4", "0:1", "5", "5:99999999999999999999999"] {
///     assert!(name.parse::<Square>().is_err());
/// }
/// # Ok::<(), queens::Error>(())
/// ```
impl FromStr for Square {
    type Err = Error;

    fn from_str(name: &str) -> Result<Square> {
        // `numbers` gives `usize::MAX` for a number that is too large to hold.
        let lines = 1..usize::MAX;
        let reason = match Square::numbers(name) {
            Some((_, _, true)) => {
                "is a chess name, which means a square only on a board of a known size"
            }
            Some((row, column, false)) if lines.contains(&row) && lines.contains(&column) => {
                return Ok(Square::new(row - 1, column - 1));
            }
            _ => "is not a square",
        };
        Err(Error::Invalid(format!(
            "{} {reason}; write row:column from 1, such as 5:2",
            excerpt(name)
        )))
    }
}
