//! Judges a placement, in linear time.

use std::fmt;

use super::{Board, Square};

/// Why a placement is not a solution.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Fault {
    /// The queens on these squares attack each other.
    Attack(Square, Square),
    /// This row has no queen.
    EmptyRow(usize),
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Fault::Attack(a, b) if a.row == b.row => {
                write!(f, "row {} has two queens, on {a} and {b}", a.row + 1)
            }
            Fault::Attack(a, b) => {
                let line = if a.column == b.column { "column" } else { "diagonal" };
                write!(
                    f,
                    "rows {} and {} attack each other: {a} and {b} share a {line}",
                    a.row + 1,
                    b.row + 1
                )
            }
            Fault::EmptyRow(row) => write!(f, "row {} has no queen", row + 1),
        }
    }
}

impl Board {
    /// Up to `most` reasons why the given queens are not a solution, attacks first. There is none
    /// if they are one.
    ///
    /// ```
    /// use queens::{Board, Fault, Square};
    ///
    /// let board = Board::new(2)?.with_queens([Square::new(0, 0), Square::new(1, 1)])?;
    /// assert_eq!(board.faults(5), [Fault::Attack(Square::new(0, 0), Square::new(1, 1))]);
    /// # Ok::<(), queens::Error>(())
    /// ```
    pub fn faults(&self, most: usize) -> Vec<Fault> {
        let attacks = self.attacking_pairs(most).into_iter().map(|(a, b)| Fault::Attack(a, b));
        attacks.chain(self.open_rows().into_iter().map(Fault::EmptyRow)).take(most).collect()
    }

    pub(crate) fn attacking_pairs(&self, most: usize) -> Vec<(Square, Square)> {
        let mut pairs = Vec::new();
        for direction in 0..4 {
            // Each line keeps a chain of its queens, which are numbered from 1 here.
            let mut latest = vec![0; 2 * self.size];
            let mut before = Vec::with_capacity(self.queens.len());
            let enough = pairs.len().saturating_add(most);
            for (number, &queen) in (1..).zip(&self.queens) {
                let mut other: usize =
                    std::mem::replace(&mut latest[self.lines(queen)[direction]], number);
                before.push(other);
                while other != 0 && pairs.len() < enough {
                    pairs.push((self.queens[other - 1], queen));
                    other = before[other - 1];
                }
            }
        }
        pairs.sort_unstable();
        pairs.dedup();
        pairs.truncate(most);
        pairs
    }
}
