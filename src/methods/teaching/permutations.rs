//! Brute force: a permutation of the columns has one queen in each row and each column, so go
//! through them all and check the diagonals.

use crate::board::{Board, Square};
use crate::engine::{Stop, Stoppable};
use crate::error::{Error, Result};
use crate::methods::Layout;
use crate::methods::tree_search::{Searcher, TreeSearch};

/// 15! permutations take hours, and 16! days.
const MOST_OPEN_ROWS: usize = 15;

/// A position is a column for the queen of the first row that has no given queen.
pub(crate) struct PermutationSearch {
    board: Board,
    open_rows: Vec<usize>,
    open_columns: Vec<usize>,
}

impl PermutationSearch {
    pub(crate) fn new(board: &Board) -> Result<Self> {
        let (open_rows, open_columns) = (board.open_rows(), board.open_columns());
        if open_rows.len() > MOST_OPEN_ROWS {
            return Err(Error::Limit(format!(
                "the permutations method would take days on {} open rows; it takes at most {MOST_OPEN_ROWS}. Use the auto method",
                open_rows.len()
            )));
        }
        Ok(PermutationSearch { board: board.clone(), open_rows, open_columns })
    }

    /// The solutions among the orders of `columns` that keep its first `fixed` in place.
    fn permute(&self, columns: &mut [usize], fixed: usize, stop: &Stop) -> Stoppable<u128> {
        if fixed >= columns.len() {
            stop.check()?;
            return Ok(self.is_solution(columns).into());
        }
        let mut solutions = 0;
        for chosen in fixed..columns.len() {
            columns.swap(fixed, chosen);
            solutions += self.permute(columns, fixed + 1, stop)?;
            columns.swap(fixed, chosen);
        }
        Ok(solutions)
    }

    fn is_solution(&self, columns: &[usize]) -> bool {
        let queen = |i: usize| Square::new(self.open_rows[i], columns[i]);
        (0..columns.len()).all(|i| {
            let mut others = (0..i).map(queen).chain(self.board.queens().iter().copied());
            !self.board.is_blocked(queen(i))
                && !others.any(|other| self.board.attacks(other, queen(i)))
        })
    }
}

impl TreeSearch for PermutationSearch {
    fn layout(&self) -> Layout {
        Layout::flat(self.open_rows.len())
    }

    fn searcher(&self) -> Searcher<'_> {
        let givens_attack = !self.board.attacking_pairs(1).is_empty();
        Box::new(move |unit, stop| {
            if givens_attack {
                return Ok(0);
            }
            let mut columns = self.open_columns.clone();
            columns.rotate_left(unit.start as usize);
            Ok(self.permute(&mut columns, 1, stop)?)
        })
    }
}
