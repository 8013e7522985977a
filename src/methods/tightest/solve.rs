//! Finds one solution.

use super::narrow::Narrow;
use super::open::{Cell, OpenBoard, OpenLine};
use super::pulse::Pulse;
use super::untried::Untried;
use crate::board::Board;
use crate::error::Result;
use crate::machine::memory::Room;
use crate::random::Random;

impl Board {
    /// One solution, as the column of each row's queen, or `None` if there is none.
    ///
    /// An empty board takes linear time. Any other is searched, and may have up to 10,000 rows
    /// without a given queen. The same board always gives the same solution.
    /// [`Counter::solve`](crate::Counter::solve) adds progress and a way to stop.
    ///
    /// ```
    /// assert_eq!(queens::Board::new(4)?.solve()?, Some(vec![1, 3, 0, 2]));
    /// # Ok::<(), queens::Error>(())
    /// ```
    pub fn solve(&self) -> Result<Option<Vec<usize>>> {
        self.try_solve(&mut |_| Ok(()))
    }

    pub(crate) fn try_solve(
        &self,
        on_steps: &mut dyn FnMut(u64) -> Result<()>,
    ) -> Result<Option<Vec<usize>>> {
        if self.is_empty() {
            Room::now().require(size_of::<usize>() as u64 * self.size() as u64)?;
            return Ok(construct(self));
        }
        let Some(mut open) = OpenBoard::new(self)? else { return Ok(None) };
        Ok(complete(&mut open, &mut Pulse { steps: 0, on_steps })?.map(|cells| {
            let mut columns = vec![0; self.size()];
            let found = cells.into_iter().map(|cell| open.square(cell));
            found
                .chain(self.queens().iter().copied())
                .for_each(|queen| columns[queen.row] = queen.column);
            columns
        }))
    }
}

/// Solves the empty board with two staircases of knight's moves. They need mending when N is 2 or 3
/// modulo 6. For every size at which the torus has a solution they need none, and solve it too.
fn construct(board: &Board) -> Option<Vec<usize>> {
    let n = board.size();
    if board.is_hopeless() || n == 2 || n == 3 {
        return None;
    }
    let mut columns: Vec<usize> = (1..n).step_by(2).chain((0..n).step_by(2)).collect();
    let (first, second) = columns.split_at_mut(n / 2);
    if n % 6 == 2 {
        second.swap(0, 1);
        second[2..].rotate_left(1);
    } else if n % 6 == 3 {
        first.rotate_left(1);
        second.rotate_left(2);
    }
    Some(columns)
}

/// Returns all the queens of some completion. The board is left as it was.
///
/// An unlucky early choice can cost ages, so the search starts afresh in another order after so
/// many dead ends. That number doubles, so a board without solutions is still searched whole.
pub(super) fn complete(board: &mut OpenBoard, pulse: &mut Pulse) -> Result<Option<Vec<Cell>>> {
    if let Some(narrow) = Narrow::of(board) {
        let Some(found) = narrow.complete(pulse)? else { return Ok(None) };
        let found = found.into_iter().map(|square| board.cell(square));
        return Ok(Some(board.placed().iter().copied().chain(found).collect()));
    }
    let start = board.placed().len();
    let lines = start + board.open();
    let mut search =
        RestartingSearch { failures: [vec![1.0; lines], vec![1.0; lines]], random: Random::new(0) };
    let mut patience: u64 = 256;
    loop {
        let outcome = search.run(board, patience, pulse);
        let found = matches!(outcome, Ok(Ending::Solved)).then(|| board.placed().to_vec());
        board.take_back(start);
        if outcome? != Ending::GaveUp {
            return Ok(found);
        }
        patience = patience.saturating_mul(2);
    }
}

#[derive(PartialEq, Eq)]
enum Ending {
    Solved,
    Exhausted,
    GaveUp,
}

struct RestartingSearch {
    /// For each line, one more than the dead ends that it has caused.
    failures: [Vec<f32>; 2],
    random: Random,
}

impl RestartingSearch {
    fn run(
        &mut self,
        board: &mut OpenBoard,
        mut patience: u64,
        pulse: &mut Pulse,
    ) -> Result<Ending> {
        let mut untried = Untried::default();
        loop {
            pulse.step()?;
            let Some(line) = self.branch(board) else { return Ok(Ending::Solved) };
            if board.free_squares(line) == 0 {
                self.failures[line.axis][line.index] += 1.0;
                patience -= 1;
                if patience == 0 {
                    return Ok(Ending::GaveUp);
                }
            } else {
                self.random.shuffle(untried.push(board, line)?);
            }
            if !untried.place_next(board) {
                return Ok(Ending::Exhausted);
            }
        }
    }

    /// The line with the fewest free squares; among those, the one that has failed most.
    fn branch(&self, board: &OpenBoard) -> Option<OpenLine> {
        let mut best = (f32::MAX, None);
        for axis in 0..2 {
            for &index in board.lines(axis) {
                let line = OpenLine { axis, index };
                let score = board.free_squares(line) as f32 + 0.5 / self.failures[axis][index];
                if score < best.0 {
                    best = (score, Some(line));
                }
            }
        }
        best.1
    }
}
