//! Lists solutions in lexicographic order.
//!
//! That order means filling the rows from the top, and such a search can spend ages below some first
//! queens that have no completion. So in all but the last few rows, a queen is kept only once the
//! solver, which picks its own order, has found a completion with her. We call that a witness.

use super::last_rows::{LAST_ROWS, LastRows};
use super::open::{Cell, OpenBoard, OpenLine};
use super::pulse::Pulse;
use super::solve::complete;
use crate::board::Board;
use crate::error::Result;

/// The place that a list of solutions has reached.
#[derive(Clone)]
pub(crate) struct Lister {
    /// It is `None` once the list has ended.
    walk: Option<Walk>,
    last_rows: Option<Box<LastRows>>,
    columns: Vec<usize>,
    /// So many of the last open rows are left for the caller to fill.
    rows_left: usize,
    steps: u64,
}

impl Lister {
    pub(crate) fn new(board: &Board, rows_left: usize) -> Result<Lister> {
        let walk = OpenBoard::new(board)?.map(|board| Walk { board, from: 0, witness: Vec::new() });
        let columns = board.given_columns();
        Ok(Lister { walk, last_rows: None, columns, rows_left, steps: 0 })
    }

    /// Finds the next solution. After an error, the next call goes on where this one was.
    pub(crate) fn next(
        &mut self,
        on_steps: &mut dyn FnMut(u64) -> Result<()>,
    ) -> Result<Option<&[usize]>> {
        let mut pulse = Pulse { steps: self.steps, on_steps };
        let is_found = self.fill_next(&mut pulse);
        self.steps = pulse.steps;
        Ok(is_found?.then_some(&self.columns))
    }

    /// The same if it needs no new witness, which could take any time to find.
    pub(crate) fn next_if_near(&mut self) -> Option<&[usize]> {
        let mut pulse = Pulse { steps: self.steps, on_steps: &mut |_| Ok(()) };
        let is_found = self.last_rows.as_mut()?.fill_next(&mut self.columns, &mut pulse);
        self.steps = pulse.steps;
        is_found.is_ok_and(|it| it).then_some(&self.columns)
    }

    pub(crate) fn steps(&self) -> u64 {
        self.steps
    }

    fn fill_next(&mut self, pulse: &mut Pulse) -> Result<bool> {
        while let Some(walk) = &mut self.walk {
            let goes_on = match &mut self.last_rows {
                Some(last_rows) => {
                    if last_rows.fill_next(&mut self.columns, pulse)? {
                        return Ok(true);
                    }
                    self.last_rows = None;
                    walk.back_up()
                }
                None if walk.reach_last_rows(pulse)? => {
                    for queen in walk.board.placed().iter().map(|&cell| walk.board.square(cell)) {
                        self.columns[queen.row] = queen.column;
                    }
                    self.last_rows = Some(LastRows::new(&walk.board, self.rows_left));
                    true
                }
                None => false,
            };
            if !goes_on {
                self.walk = None;
            }
        }
        Ok(false)
    }
}

/// Goes through the ways to fill all but the last rows that can be completed.
#[derive(Clone)]
struct Walk {
    /// Its queens fill its first rows.
    board: OpenBoard,
    /// The first column that the next row has still to try.
    from: usize,
    /// The solver's latest completion, by row. Following it needs no new search.
    witness: Vec<Cell>,
}

impl Walk {
    /// Returns false if there is no queen to take back.
    fn back_up(&mut self) -> bool {
        let Some(&[row, column]) = self.board.placed().last() else { return false };
        self.board.take_back(row);
        self.from = column + 1;
        true
    }

    /// Goes on to the next way that can be completed. Returns false if none is left.
    fn reach_last_rows(&mut self, pulse: &mut Pulse) -> Result<bool> {
        loop {
            let placed = self.board.placed();
            // A board that has only its last rows open needs no witness.
            let is_known = match self.witness.is_empty() {
                true => self.board.open() <= LAST_ROWS,
                false => self.from > 0 || self.witness.starts_with(placed),
            };
            let row = OpenLine { axis: 0, index: placed.len() };
            let next = match is_known || self.can_complete(pulse)? {
                true if self.board.open() <= LAST_ROWS => return Ok(true),
                true => self.board.cells(row).filter(|cell| cell[1] >= self.from).min(),
                false => None,
            };
            match next {
                Some(cell) => {
                    self.board.place(cell);
                    self.from = 0;
                }
                None if self.back_up() => {}
                None => return Ok(false),
            }
        }
    }

    fn can_complete(&mut self, pulse: &mut Pulse) -> Result<bool> {
        let Some(found) = complete(&mut self.board, pulse)? else { return Ok(false) };
        self.witness = found;
        self.witness.sort_unstable();
        Ok(true)
    }
}
