//! Counts the completions of a board that is too wide or too crowded for the row search.

use super::open::{Cell, OpenBoard};
use crate::engine::{Search, Searcher, Stop, Stoppable};
use crate::{Board, Error, Result};

const PARTS_WANTED: usize = 2048;

/// A part is a way to place the first few queens.
pub(crate) struct WidePlan {
    board: Option<OpenBoard>,
    beginnings: Vec<Vec<Cell>>,
    size: usize,
}

impl WidePlan {
    pub(crate) fn new(given: &Board) -> Result<Self> {
        let mut board = OpenBoard::new(given)?;
        let mut beginnings = std::collections::VecDeque::new();
        if let Some(board) = &mut board {
            beginnings.push_back(Vec::new());
            // Bounded, since a long run of forced queens adds no parts.
            for _ in 0..PARTS_WANTED {
                let Some(beginning) = beginnings.pop_front() else { break };
                beginning.iter().for_each(|&cell| board.place(cell));
                match board.tightest() {
                    Some(line) => beginnings
                        .extend(board.cells(line).map(|cell| [&beginning[..], &[cell]].concat())),
                    None => beginnings.push_back(beginning),
                }
                board.take_back(0);
                if beginnings.len() >= PARTS_WANTED
                    || beginnings.front().is_some_and(|next| next.len() > 16)
                {
                    break;
                }
            }
        }
        Ok(WidePlan { board, beginnings: beginnings.into(), size: given.size() })
    }
}

/// Always branches on the line with the fewest free squares.
fn completions(board: &mut OpenBoard, stop: &Stop) -> Stoppable<Option<u128>> {
    if let Some(narrow) = board.narrow() {
        return narrow.count(stop).map(Some);
    }
    let (mut untried, mut solutions) = (Vec::new(), 0u128);
    loop {
        stop.check()?;
        match board.tightest() {
            Some(line) => {
                untried.extend(board.cells(line).map(|cell| (board.placed().len(), cell)))
            }
            None if solutions == u128::MAX => return Ok(None),
            None => solutions += 1,
        }
        let Some((before, cell)) = untried.pop() else { return Ok(Some(solutions)) };
        board.take_back(before);
        board.place(cell);
    }
}

impl Search for WidePlan {
    fn shape(&self) -> (u64, u64) {
        (self.beginnings.len() as u64, 1)
    }

    fn thread_bytes(&self) -> u64 {
        let open = self.board.as_ref().map_or(0, OpenBoard::open) as u64;
        8 * self.size as u64 + 8 * open * open
    }

    fn searcher(&self) -> Searcher<'_> {
        let mut board = self.board.clone();
        Box::new(move |unit, stop| {
            let Some(board) = &mut board else { return Ok(0) };
            board.take_back(0);
            self.beginnings[unit.start as usize].iter().for_each(|&cell| board.place(cell));
            completions(board, stop)?.ok_or_else(Error::overflow)
        })
    }
}
