//! Lists solutions in lexicographic order.
//!
//! Row by row, a search can spend ages below a beginning that has no completion. So above the last
//! few rows a queen is kept only once the solver, which picks its own order, has found one.

use super::open::{Cell, Line, OpenBoard};
use super::solve::complete;
use super::tail::{TAIL_ROWS, Tail};
use crate::{Board, Result};

impl Board {
    /// The solutions in lexicographic order, each as the column of each row's queen. Memory does
    /// not grow as they are listed. The board may have up to 10,000 rows without a given queen.
    pub fn solutions(&self) -> Result<Solutions> {
        let mut columns = vec![0; self.size()];
        self.queens().iter().for_each(|queen| columns[queen.row] = queen.column);
        Ok(Solutions { board: OpenBoard::new(self)?, columns, tail: None, witness: Vec::new() })
    }
}

/// The iterator of [`Board::solutions`].
pub struct Solutions {
    /// Nothing once the list has ended. Its queens fill its first rows.
    board: Option<OpenBoard>,
    columns: Vec<usize>,
    tail: Option<Box<Tail>>,
    /// The solver's latest completion, by row. Following it needs no new search.
    witness: Vec<Cell>,
}

impl Iterator for Solutions {
    type Item = Vec<usize>;

    fn next(&mut self) -> Option<Vec<usize>> {
        loop {
            if self.tail.as_mut().is_some_and(|tail| tail.fill_next(&mut self.columns)) {
                return Some(self.columns.clone());
            }
            let mut board = self.board.take()?;
            let is_started = self.tail.take().is_some();
            next_beginning(&mut board, is_started, &mut self.witness)?;
            for queen in board.placed().iter().map(|&cell| board.square(cell)) {
                self.columns[queen.row] = queen.column;
            }
            self.tail = Some(Tail::new(&board));
            self.board = Some(board);
        }
    }
}

impl std::iter::FusedIterator for Solutions {}

/// Moves on to the next way to fill all but the last rows that can be completed.
fn next_beginning(board: &mut OpenBoard, is_started: bool, witness: &mut Vec<Cell>) -> Option<()> {
    let take_back = |board: &mut OpenBoard| {
        let &[row, column] = board.placed().last()?;
        board.take_back(row);
        Some(column + 1)
    };
    let mut from = if is_started { take_back(board)? } else { 0 };
    if !is_started && board.open() > TAIL_ROWS && !can_complete(board, witness) {
        return None;
    }
    while board.open() > TAIL_ROWS {
        let row = Line { axis: 0, index: board.placed().len() };
        from = match board.cells(row).filter(|cell| cell[1] >= from).min() {
            None => take_back(board)?,
            Some(cell) => {
                board.place(cell);
                if witness.starts_with(board.placed()) || can_complete(board, witness) {
                    0
                } else {
                    take_back(board)?
                }
            }
        };
    }
    Some(())
}

fn can_complete(board: &mut OpenBoard, witness: &mut Vec<Cell>) -> bool {
    let Some(found) = complete(board) else { return false };
    *witness = found;
    witness.sort_unstable();
    true
}
