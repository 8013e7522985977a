//! The two forms of the search as trees, so that a count can be saved at any node.
//!
//! Which line to branch on is a matter of tuning, and a later release may pick another. So a choice
//! names its line as well as its square, and a search that resumes branches on that line.

use super::narrow::{Narrow, WIDEST};
use super::open::{Cell, MOST_OPEN_ROWS, OpenBoard, OpenLine};
use crate::engine::Stop;
use crate::error::Result;
use crate::methods::depth_first::{Choice, Tree};

/// A tree with so many open rows has fewer than 3 · 10! nodes, which take seconds at most.
const SMALL_ROWS: usize = 10;

/// `cell` is a row and a column below `width`, and `axis` says which of the two was branched on.
fn choice(axis: usize, [row, column]: Cell, width: usize) -> Choice {
    (2 * (row * width + column) + axis) as Choice
}

fn line_and_cell(choice: Choice, width: usize) -> (OpenLine, Cell) {
    let axis = choice as usize % 2;
    let square = choice as usize / 2;
    let cell = [square / width, square % width];
    (OpenLine { axis, index: cell[axis] }, cell)
}

/// A node is a board on which no queen is forced, or `None` for a dead end.
pub(super) struct NarrowTree;

impl NarrowTree {
    fn choices_on(board: &Narrow, line: OpenLine) -> Vec<Choice> {
        let mut choices: Vec<Choice> =
            board.free_on(line).map(|cell| choice(line.axis, cell, WIDEST)).collect();
        choices.sort_unstable();
        choices
    }
}

impl Tree for NarrowTree {
    type Node = Option<Narrow>;

    fn sum_if_small(&mut self, node: &Option<Narrow>, stop: &Stop) -> Result<Option<u128>> {
        Ok(match node {
            None => Some(0),
            Some(board) if board.open() <= SMALL_ROWS => Some(board.clone().count(stop)?),
            Some(_) => None,
        })
    }

    fn choices(&mut self, node: &Option<Narrow>) -> Vec<Choice> {
        match node {
            Some(board) if board.open() > 0 => NarrowTree::choices_on(board, board.best_line()),
            _ => Vec::new(),
        }
    }

    fn choices_beside(&mut self, node: &Option<Narrow>, earlier: Choice) -> Vec<Choice> {
        let (line, _) = line_and_cell(earlier, WIDEST);
        node.as_ref().map_or_else(Vec::new, |board| NarrowTree::choices_on(board, line))
    }

    fn child(&mut self, node: &Option<Narrow>, choice: Choice) -> Option<Narrow> {
        let (_, cell) = line_and_cell(choice, WIDEST);
        node.as_ref()?.with_queen_on(cell).settled()
    }
}

/// All nodes share one board, and a node is the number of queens that are placed on it. That is
/// enough, since the search only ever returns to a node that lies above its latest.
pub(super) struct WideTree<'a>(pub(super) &'a mut OpenBoard);

impl WideTree<'_> {
    fn choices_on(&self, line: OpenLine) -> Vec<Choice> {
        let mut choices = Vec::with_capacity(self.0.free_squares(line) as usize);
        choices.extend(self.0.cells(line).map(|cell| choice(line.axis, cell, MOST_OPEN_ROWS)));
        choices.sort_unstable();
        choices
    }
}

impl Tree for WideTree<'_> {
    type Node = usize;

    fn sum_if_small(&mut self, &placed: &usize, _: &Stop) -> Result<Option<u128>> {
        self.0.take_back(placed);
        Ok((self.0.open() == 0).then_some(1))
    }

    fn choices(&mut self, &placed: &usize) -> Vec<Choice> {
        self.0.take_back(placed);
        match self.0.tightest() {
            Some(line) if self.0.free_squares(line) > 0 => self.choices_on(line),
            _ => Vec::new(),
        }
    }

    fn choices_beside(&mut self, &placed: &usize, earlier: Choice) -> Vec<Choice> {
        self.0.take_back(placed);
        let (line, _) = line_and_cell(earlier, MOST_OPEN_ROWS);
        let is_open = self.0.lines(line.axis).contains(&line.index);
        if is_open { self.choices_on(line) } else { Vec::new() }
    }

    fn child(&mut self, &placed: &usize, choice: Choice) -> usize {
        self.0.take_back(placed);
        let (_, cell) = line_and_cell(choice, MOST_OPEN_ROWS);
        self.0.place(cell);
        placed + 1
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::methods::depth_first::sum_by_bookmarks;
    use crate::oracle::Puzzle;

    #[test]
    fn both_trees_resume_from_any_node() {
        for puzzle in (0..100).map(|seed| Puzzle::random(seed, 9)) {
            let Some(mut board) = OpenBoard::new(&puzzle.board()).unwrap() else { continue };
            let narrow = sum_by_bookmarks(NarrowTree, || Narrow::of(&board).unwrap().settled());
            let wide = sum_by_bookmarks(WideTree(&mut board), || 0);
            assert_eq!([narrow, wide], [puzzle.count(); 2], "{puzzle:?}");
        }
    }
}
