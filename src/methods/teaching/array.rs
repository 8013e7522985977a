//! The classic backtracker: try each square of a row, and check it against every queen so far.

use crate::board::{Board, Square};
use crate::engine::{Stop, Stoppable};
use crate::error::{Error, Result};
use crate::methods::Layout;
use crate::methods::tree_search::{Searcher, TreeSearch};

/// Eighteen open rows take hours, and each one more takes eight times as long.
const MOST_OPEN_ROWS: usize = 18;

/// A position is a column for the queen of the first row that has no given queen.
pub(crate) struct ArraySearch {
    board: Board,
    open_rows: Vec<usize>,
    /// What a board that is not yet full adds to the sum. A full one adds 1.
    per_node: u128,
}

impl ArraySearch {
    pub(crate) fn new(board: &Board) -> Result<Self> {
        let open_rows = board.open_rows();
        if open_rows.len() > MOST_OPEN_ROWS {
            return Err(Error::Limit(format!(
                "the array method would take days on {} open rows; it takes at most {MOST_OPEN_ROWS}. Use the auto method",
                open_rows.len()
            )));
        }
        Ok(ArraySearch { board: board.clone(), open_rows, per_node: 0 })
    }

    /// Counts every board on the way, the empty one included.
    pub(crate) fn of_nodes(self) -> Self {
        ArraySearch { per_node: 1, ..self }
    }

    /// The solutions that add a queen on `square` to `queens`, and then fill `rows_below`.
    fn try_square(
        &self,
        square: Square,
        rows_below: &[usize],
        queens: &mut Vec<Square>,
        stop: &Stop,
    ) -> Stoppable<u128> {
        stop.check()?;
        if self.board.is_blocked(square)
            || queens.iter().any(|&queen| self.board.attacks(queen, square))
        {
            return Ok(0);
        }
        let Some((&row, rows_below)) = rows_below.split_first() else { return Ok(1) };
        queens.push(square);
        let mut solutions = self.per_node;
        for column in 0..self.board.size() {
            solutions += self.try_square(Square { row, column }, rows_below, queens, stop)?;
        }
        queens.pop();
        Ok(solutions)
    }
}

impl TreeSearch for ArraySearch {
    fn layout(&self) -> Layout {
        Layout::flat(if self.open_rows.is_empty() { 1 } else { self.board.size() })
    }

    fn searcher(&self) -> Searcher<'_> {
        let givens_attack = !self.board.attacking_pairs(1).is_empty();
        let mut queens = self.board.queens().to_vec();
        Box::new(move |unit, stop| match self.open_rows.split_first() {
            _ if givens_attack => Ok(0),
            None => Ok(1),
            Some((&row, below)) => {
                let root = self.per_node * u128::from(unit.start == 0);
                let square = Square::new(row, unit.start as usize);
                Ok(root + self.try_square(square, below, &mut queens, stop)?)
            }
        })
    }
}
