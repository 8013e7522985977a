//! Lists solutions in lexicographic order.
//!
//! Row by row, a search can spend ages below a beginning that has no completion. So above the last
//! few rows a queen is kept only once the solver, which picks its own order, has found one.

use super::open::{Cell, Line, OpenBoard};
use super::pulse::Pulse;
use super::solve::complete;
use super::tail::{TAIL_ROWS, Tail};
use crate::engine::Clock;
use crate::{Board, Result};

impl Board {
    /// The solutions in lexicographic order, each as the column of each row's queen. Memory does
    /// not grow as they are listed. The board may have up to 10,000 rows without a given queen.
    /// [`Counter::next_solution`](crate::Counter::next_solution) adds progress and a way to stop.
    ///
    /// ```
    /// let solutions: Vec<_> = queens::Board::new(4)?.solutions()?.collect();
    /// assert_eq!(solutions, [[1, 3, 0, 2], [2, 0, 3, 1]]);
    /// # Ok::<(), queens::Error>(())
    /// ```
    pub fn solutions(&self) -> Result<Solutions> {
        let mut columns = vec![0; self.size()];
        self.queens().iter().for_each(|queen| columns[queen.row] = queen.column);
        let walk = OpenBoard::new(self)?.map(|board| Walk { board, from: 0, witness: Vec::new() });
        let unproven = (!self.is_plain()).then(|| self.clone());
        Ok(Solutions {
            walk,
            tail: None,
            columns,
            listed: 0,
            steps: 0,
            clock: Clock::new(),
            unproven,
        })
    }
}

/// The iterator of [`Board::solutions`].
#[derive(Clone)]
pub struct Solutions {
    /// Nothing once the list has ended.
    walk: Option<Walk>,
    tail: Option<Box<Tail>>,
    columns: Vec<usize>,
    pub(crate) listed: u64,
    steps: u64,
    pub(crate) clock: Clock,
    /// The board, until it is known whether it has a solution.
    pub(crate) unproven: Option<Board>,
}

impl std::fmt::Debug for Solutions {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Solutions").field("listed", &self.listed).finish_non_exhaustive()
    }
}

impl Iterator for Solutions {
    type Item = Vec<usize>;

    /// # Panics
    /// If the search runs out of memory.
    fn next(&mut self) -> Option<Vec<usize>> {
        self.try_next(&mut |_| Ok(())).unwrap_or_else(|error| panic!("{error}"))
    }
}

impl std::iter::FusedIterator for Solutions {}

impl Solutions {
    /// After an error, the next call goes on where this one was.
    pub(crate) fn try_next(
        &mut self,
        beat: &mut dyn FnMut(u64) -> Result<()>,
    ) -> Result<Option<Vec<usize>>> {
        let mut pulse = Pulse { steps: self.steps, beat };
        let is_found = self.fill_next(&mut pulse);
        self.steps = pulse.steps;
        self.listed = self.listed.saturating_add(matches!(is_found, Ok(true)).into());
        Ok(is_found?.then(|| self.columns.clone()))
    }

    pub(crate) fn end(&mut self) {
        self.walk = None;
    }

    fn fill_next(&mut self, pulse: &mut Pulse) -> Result<bool> {
        while let Some(walk) = &mut self.walk {
            let goes_on = match &mut self.tail {
                Some(tail) => {
                    if tail.fill_next(&mut self.columns, pulse)? {
                        return Ok(true);
                    }
                    self.tail = None;
                    walk.back_up()
                }
                None if walk.reach_tail(pulse)? => {
                    for queen in walk.board.placed().iter().map(|&cell| walk.board.square(cell)) {
                        self.columns[queen.row] = queen.column;
                    }
                    self.tail = Some(Tail::new(&walk.board));
                    true
                }
                None => false,
            };
            if !goes_on {
                self.end();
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
    /// False if there is no queen to take back.
    fn back_up(&mut self) -> bool {
        let Some(&[row, column]) = self.board.placed().last() else { return false };
        self.board.take_back(row);
        self.from = column + 1;
        true
    }

    /// False if no beginning is left.
    fn reach_tail(&mut self, pulse: &mut Pulse) -> Result<bool> {
        loop {
            let placed = self.board.placed();
            // A board that is all tail needs no witness.
            let is_known = match self.witness.is_empty() {
                true => self.board.open() <= TAIL_ROWS,
                false => self.from > 0 || self.witness.starts_with(placed),
            };
            let row = Line { axis: 0, index: placed.len() };
            let next = match is_known || self.can_complete(pulse)? {
                true if self.board.open() <= TAIL_ROWS => return Ok(true),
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
