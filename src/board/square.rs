//! Squares and their names.

use std::fmt;

use crate::text::excerpt;
use crate::{Error, Result};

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
    pub fn new(row: usize, column: usize) -> Square {
        Square { row, column }
    }

    /// Its two diagonals on a board of this size, each as a number below twice the size.
    #[inline]
    pub(crate) fn diagonals(self, size: usize, torus: bool) -> [usize; 2] {
        let wrap = |line: usize| if torus && line >= size { line - size } else { line };
        [wrap(self.row + self.column), wrap(self.row + size - self.column)]
    }

    /// Reads a name on a board of this size: `row:column` from 1, or a chess name such as `b4`,
    /// whose rank 1 is the bottom row. The files after `z` are `aa`, `ab` and so on.
    pub fn parse(name: &str, size: usize) -> Result<Square> {
        let number = |digits: &str| {
            let is_number = !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
            is_number.then(|| digits.parse().unwrap_or(usize::MAX))
        };
        let from_one = match name.split_once(':') {
            Some((row, column)) => number(row).zip(number(column)),
            None => {
                let rank = name.trim_start_matches(|c: char| c.is_ascii_alphabetic());
                let letters = name[..name.len() - rank.len()]
                    .bytes()
                    .map(|letter| usize::from(letter.to_ascii_lowercase() - b'a') + 1);
                let file =
                    letters.reduce(|file, letter| file.saturating_mul(26).saturating_add(letter));
                number(rank).map(|rank| size.saturating_add(1).saturating_sub(rank)).zip(file)
            }
        };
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
}

impl fmt::Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.row as u128 + 1, self.column as u128 + 1)
    }
}
