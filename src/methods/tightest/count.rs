//! Counts the completions of a board that is too wide or too crowded for the other methods.

use fastrand::Rng;

use super::narrow::Narrow;
use super::open::{Cell, OpenBoard, search_bytes};
use super::untried::Untried;
use crate::board::Board;
use crate::engine::Stop;
use crate::error::Result;
use crate::methods::Layout;
use crate::methods::tree_search::{Searcher, TreeSearch};

const POSITIONS_WANTED: usize = 2048;

/// A position is one way to place the first few queens. We call those queens a beginning.
pub(crate) struct TightestSearch {
    /// It is `None` if the board is known to have no solution.
    board: Option<OpenBoard>,
    /// Checkpoints and shards rely on this list and its order, so neither may ever change.
    beginnings: Vec<Vec<Cell>>,
    size: usize,
    /// The search below a beginning ends once it has found so many completions.
    enough: u128,
}

impl TightestSearch {
    pub(crate) fn new(given: &Board) -> Result<Self> {
        let mut board = OpenBoard::new(given)?;
        let mut beginnings = std::collections::VecDeque::new();
        if let Some(board) = &mut board {
            beginnings.push_back(Vec::new());
            // The loop needs a bound of its own, since a forced queen adds no beginning.
            for _ in 0..POSITIONS_WANTED {
                let Some(beginning) = beginnings.pop_front() else { break };
                beginning.iter().for_each(|&cell| board.place(cell));
                match board.tightest() {
                    Some(line) => beginnings
                        .extend(board.cells(line).map(|cell| [&beginning[..], &[cell]].concat())),
                    None => beginnings.push_back(beginning),
                }
                board.take_back(0);
                if beginnings.len() >= POSITIONS_WANTED
                    || beginnings.front().is_some_and(|next| next.len() > 16)
                {
                    break;
                }
            }
        }
        Ok(TightestSearch {
            board,
            beginnings: beginnings.into(),
            size: given.size(),
            enough: u128::MAX,
        })
    }

    /// Makes a position's sum tell only whether it has a solution.
    pub(crate) fn until_first(self) -> Self {
        TightestSearch { enough: 1, ..self }
    }
}

/// A guess at the number of nodes that this search visits on a board that is at most 64 wide.
pub(crate) fn guess_nodes(board: &Board) -> Result<f64> {
    Ok(OpenBoard::new(board)?.and_then(|open| open.narrow()).map_or(0.0, Narrow::guess_nodes))
}

/// Always branches on the line with the fewest free squares. It takes a step for each completion,
/// so the count cannot reach 2^128.
fn completions(board: &mut OpenBoard, enough: u128, stop: &Stop) -> Result<u128> {
    if let Some(narrow) = board.narrow() {
        return Ok(narrow.count(enough, stop)?);
    }
    let (mut untried, mut solutions) = (Untried::default(), 0);
    loop {
        stop.check()?;
        match board.tightest() {
            Some(line) if board.free_squares(line) == 0 => {}
            Some(line) => drop(untried.push(board, line)?),
            None => solutions += 1,
        }
        if solutions == enough || !untried.place_next(board) {
            return Ok(solutions);
        }
    }
}

impl TreeSearch for TightestSearch {
    fn layout(&self) -> Layout {
        Layout::flat(self.beginnings.len())
    }

    fn thread_bytes(&self) -> u64 {
        8 * self.size as u64 + search_bytes(self.board.as_ref().map_or(0, OpenBoard::open))
    }

    fn searcher(&self) -> Searcher<'_> {
        let mut board = self.board.clone();
        Box::new(move |unit, stop| {
            let beginning = self.beginnings.get(unit.start as usize);
            let Some((board, beginning)) = board.as_mut().zip(beginning) else { return Ok(0) };
            board.take_back(0);
            beginning.iter().for_each(|&cell| board.place(cell));
            completions(board, self.enough, stop)
        })
    }

    fn depth(&self) -> usize {
        self.board.as_ref().map_or(0, OpenBoard::open)
    }

    fn dive(&self, depth: usize, random: &mut Rng, stop: &Stop) -> Result<f64> {
        let (Some(mut board), mut subtrees) = (self.board.clone(), 1.0) else { return Ok(0.0) };
        for _ in 0..depth {
            stop.check()?;
            let Some(line) = board.tightest() else { break };
            let cells: Vec<Cell> = board.cells(line).collect();
            let Some(&cell) = random.choice(&cells) else { return Ok(0.0) };
            board.place(cell);
            subtrees *= cells.len() as f64;
        }
        completions(&mut board, self.enough, stop).map(|_| subtrees)
    }
}
