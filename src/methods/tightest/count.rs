//! Counts the completions of a board that is too wide or too crowded for the other methods.

use std::collections::VecDeque;

use super::narrow::Narrow;
use super::open::{Cell, OpenBoard, search_bytes};
use super::trees::{NarrowTree, WideTree};
use crate::board::Board;
use crate::engine::Stop;
use crate::error::Result;
use crate::methods::Layout;
use crate::methods::depth_first::{dive, sum_of_position};
use crate::methods::tree_search::{Searcher, TreeSearch};
use crate::random::Random;

const POSITIONS_WANTED: usize = 2048;
const LONGEST_BEGINNING: usize = 16;

/// A position is one way to place the first few queens. We call those queens a beginning.
pub(crate) struct TightestSearch {
    /// It is `None` if the board is known to have no solution.
    board: Option<OpenBoard>,
    beginnings: Vec<Vec<Cell>>,
    size: usize,
}

impl TightestSearch {
    pub(crate) fn new(given: &Board) -> Result<Self> {
        let mut board = OpenBoard::new(given)?;
        let beginnings = board.as_mut().map(beginnings).unwrap_or_default();
        Ok(TightestSearch { board, beginnings, size: given.size() })
    }
}

/// Checkpoints and shards rely on this list and its order, so neither may ever change.
fn beginnings(board: &mut OpenBoard) -> Vec<Vec<Cell>> {
    let mut beginnings = VecDeque::from([Vec::new()]);
    // The loop needs a bound of its own, since a forced queen adds no beginning.
    for _ in 0..POSITIONS_WANTED {
        let Some(beginning) = beginnings.pop_front() else { break };
        for &cell in beginning.iter() {
            board.place(cell);
        }
        match board.tightest() {
            Some(line) => {
                let longer = board.cells(line).map(|cell| [&beginning[..], &[cell]].concat());
                beginnings.extend(longer);
            }
            None => beginnings.push_back(beginning),
        }
        board.take_back(0);
        let are_long = beginnings.front().is_some_and(|next| next.len() > LONGEST_BEGINNING);
        if beginnings.len() >= POSITIONS_WANTED || are_long {
            break;
        }
    }
    beginnings.into()
}

/// A guess at the number of nodes that this search visits on a board that is at most 64 wide.
pub(crate) fn guess_nodes(board: &Board) -> Result<f64> {
    Ok(OpenBoard::new(board)?.and_then(|open| Narrow::of(&open)).map_or(0.0, Narrow::guess_nodes))
}

impl TreeSearch for TightestSearch {
    fn layout(&self) -> Layout {
        Layout::flat(self.beginnings.len())
    }

    /// The choices on the stack of a count take twice the bytes of those of the solver.
    fn thread_bytes(&self) -> u64 {
        8 * self.size as u64 + 2 * search_bytes(self.depth())
    }

    fn searcher(&self) -> Searcher<'_> {
        let mut board = self.board.clone();
        Box::new(move |unit, log, stop| {
            let beginning = self.beginnings.get(unit.start as usize);
            let Some((board, beginning)) = board.as_mut().zip(beginning) else { return Ok(0) };
            board.take_back(0);
            for &cell in beginning.iter() {
                board.place(cell);
            }
            match Narrow::of(board) {
                Some(root) => {
                    sum_of_position(&mut NarrowTree, root.settled(), unit.start, log, stop)
                }
                None => {
                    sum_of_position(&mut WideTree(board), beginning.len(), unit.start, log, stop)
                }
            }
        })
    }

    fn depth(&self) -> usize {
        self.board.as_ref().map_or(0, OpenBoard::open)
    }

    fn dive(&self, depth: usize, random: &mut Random, stop: &Stop) -> Result<f64> {
        // The tree of a board without solutions is only its root.
        let Some(board) = &self.board else { return Ok(1.0) };
        match Narrow::of(board) {
            Some(root) => dive(&mut NarrowTree, root.settled(), depth, random, stop),
            None => dive(&mut WideTree(&mut board.clone()), 0, depth, random, stop),
        }
    }
}
