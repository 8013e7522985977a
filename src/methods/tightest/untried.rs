//! The stack of a depth-first search on an open board: the cells that each level has still to try.

use super::open::{MOST_OPEN_ROWS, OpenBoard, OpenLine, out_of_memory};
use crate::error::Result;

const _: () = assert!(MOST_OPEN_ROWS <= u16::MAX as usize);

struct Level {
    line: OpenLine,
    /// The number of queens that were placed before this level.
    placed: usize,
    /// Where its cells begin.
    start: usize,
}

#[derive(Default)]
pub(super) struct Untried {
    levels: Vec<Level>,
    /// Each cell is its index along its level's line.
    cells: Vec<u16>,
}

impl Untried {
    /// Adds a level for the free cells of a line, and gives them. The last is tried first.
    pub(super) fn push(&mut self, board: &OpenBoard, line: OpenLine) -> Result<&mut [u16]> {
        let start = self.cells.len();
        let placed = board.placed().len();
        if self.cells.capacity() - start < board.open() {
            // Doubling would ask for address space that is never used.
            let reserved = self.cells.try_reserve_exact(board.open() + start / 8);
            reserved.map_err(|_| out_of_memory(placed + board.open()))?;
        }
        self.levels.push(Level { line, placed, start });
        self.cells.extend(board.cells(line).map(|cell| cell[1 - line.axis] as u16));
        Ok(&mut self.cells[start..])
    }

    /// Backs up to the latest level with a cell left, and puts a queen there. False if none has one.
    pub(super) fn place_next(&mut self, board: &mut OpenBoard) -> bool {
        while self.levels.pop_if(|level| level.start == self.cells.len()).is_some() {}
        let Some((level, other)) = self.levels.last().zip(self.cells.pop()) else { return false };
        board.take_back(level.placed);
        board.place(level.line.cell(other.into()));
        true
    }
}
