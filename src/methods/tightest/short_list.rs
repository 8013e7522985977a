//! Finds all the solutions of a board, if that takes no more than about a second.
//!
//! The work is counted in steps and not by the clock, so the same board always gets the same answer.

use super::narrow::Narrow;
use super::open::OpenBoard;
use super::trees::{NarrowTree, WideTree};
use crate::board::{Board, Square};
use crate::engine::Stop;
use crate::error::Result;
use crate::methods::depth_first::Tree;
use crate::random::Random;

/// A node costs a step for each open row, and so many more.
const STEPS_PER_NODE: usize = 8;
const MOST_STEPS: usize = 40_000_000;

/// Asking whether it is late reads the clock, which takes longer than a node does.
const STEPS_BETWEEN_ASKING: usize = 1 << 16;

/// A search is not even tried if its tree is guessed to have so many nodes. The guess is right on
/// average, so it is a hundred times too high on fewer than one board in a hundred.
const HOPELESS_NODES: f64 = (100 * MOST_STEPS / STEPS_PER_NODE) as f64;

/// All the solutions of a board.
pub(crate) struct ShortList {
    /// The rows without a given queen.
    rows: Vec<usize>,
    /// For each solution in turn, the column of its queen in each of those rows.
    columns: Vec<u16>,
    len: usize,
}

impl ShortList {
    /// Returns `None` if the search is too long, or once `is_late` says so. The board is less than 2^16 wide.
    pub(crate) fn of(
        board: &Board,
        stop: &Stop,
        is_late: &dyn Fn() -> bool,
    ) -> Result<Option<ShortList>> {
        let list = ShortList { rows: board.open_rows(), columns: Vec::new(), len: 0 };
        let Some(mut open) = OpenBoard::new(board)? else { return Ok(Some(list)) };
        let mut search = Search { list, steps_left: MOST_STEPS, stop, is_late };
        let has_ended = match Narrow::of(&open) {
            Some(root) => search.try_all(&mut NarrowTree, &root.settled())?,
            None => search.try_all(&mut WideTree(&mut open), &0)?,
        };
        Ok(has_ended.then_some(search.list))
    }

    pub(crate) fn len(&self) -> usize {
        self.len
    }

    /// The queens that one of the solutions adds to the given ones.
    pub(crate) fn queens(&self, solution: usize) -> impl Iterator<Item = Square> {
        let columns = &self.columns[solution * self.rows.len()..];
        self.rows.iter().zip(columns).map(|(&row, &column)| Square::new(row, column.into()))
    }
}

/// A tree whose boards can be looked at.
trait BoardTree: Tree {
    /// The number of open rows, unless the node is a dead end.
    fn open(&self, node: &Self::Node) -> Option<usize>;

    /// The columns of the queens that a full board has in these rows.
    fn columns(&self, node: &Self::Node, rows: &[usize]) -> Vec<usize>;
}

impl BoardTree for NarrowTree {
    fn open(&self, node: &Option<Narrow>) -> Option<usize> {
        node.as_ref().map(Narrow::open)
    }

    fn columns(&self, node: &Option<Narrow>, rows: &[usize]) -> Vec<usize> {
        let board = node.as_ref().expect("a full board is no dead end");
        rows.iter().map(|&row| board.column_in(row)).collect()
    }
}

impl BoardTree for WideTree<'_> {
    fn open(&self, &placed: &usize) -> Option<usize> {
        Some(self.0.open() + self.0.placed().len() - placed)
    }

    fn columns(&self, _: &usize, rows: &[usize]) -> Vec<usize> {
        let mut columns = vec![0; rows.len()];
        for &cell @ [row, _] in self.0.placed() {
            columns[row] = self.0.square(cell).column;
        }
        columns
    }
}

struct Search<'a> {
    list: ShortList,
    steps_left: usize,
    stop: &'a Stop,
    is_late: &'a dyn Fn() -> bool,
}

/// Follows one random path, and returns the product of the numbers of choices on it. On average, that
/// is the number of leaves of the tree (Knuth, 1975).
fn guess_leaves<T: Tree>(tree: &mut T, node: &T::Node, random: &mut Random) -> f64 {
    let choices = tree.choices(node);
    if choices.is_empty() {
        return 1.0;
    }
    let child = tree.child(node, choices[random.index(choices.len())]);
    choices.len() as f64 * guess_leaves(tree, &child, random)
}

impl Search<'_> {
    /// Lists the solutions of a tree. Returns false if that is too much work.
    fn try_all<T: BoardTree>(&mut self, tree: &mut T, root: &T::Node) -> Result<bool> {
        if guess_leaves(tree, root, &mut Random::new(0)) > HOPELESS_NODES {
            return Ok(false);
        }
        self.visit(tree, root)
    }
    /// Adds the solutions below a node to the list. Returns false if the steps ran out.
    fn visit<T: BoardTree>(&mut self, tree: &mut T, node: &T::Node) -> Result<bool> {
        self.stop.check()?;
        let open = tree.open(node);
        // A solution costs a step for each of its queens, which also bounds the memory of the list.
        let rows = if open == Some(0) { self.list.rows.len() } else { open.unwrap_or(0) };
        let Some(steps_left) = self.steps_left.checked_sub(STEPS_PER_NODE + rows) else {
            return Ok(false);
        };
        let must_ask = steps_left / STEPS_BETWEEN_ASKING < self.steps_left / STEPS_BETWEEN_ASKING;
        if must_ask && (self.is_late)() {
            return Ok(false);
        }
        self.steps_left = steps_left;
        if open == Some(0) {
            let columns = tree.columns(node, &self.list.rows);
            self.list.columns.extend(columns.into_iter().map(|column| column as u16));
            self.list.len += 1;
        }
        for choice in tree.choices(node) {
            let child = tree.child(node, choice);
            if !self.visit(tree, &child)? {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::oracle::Puzzle;

    fn listed(board: &Board) -> Vec<Vec<usize>> {
        let list = ShortList::of(board, &Stop::default(), &|| false).unwrap().unwrap();
        let full = |solution| board.clone().with_queens(list.queens(solution)).unwrap();
        let columns = |full: Board| full.queens().iter().map(|queen| queen.column).collect();
        let mut all: Vec<Vec<usize>> = (0..list.len()).map(full).map(columns).collect();
        all.sort();
        all
    }

    #[test]
    fn the_list_is_that_of_the_plain_search() {
        for puzzle in (0..200).map(|seed| Puzzle::random(seed, 9)).chain([wide_puzzle(6)]) {
            assert_eq!(listed(&puzzle.board()), puzzle.search().0, "{puzzle:?}");
        }
    }

    #[test]
    fn a_list_that_is_late_is_given_up() {
        let list = |is_late| ShortList::of(&Board::new(11).unwrap(), &Stop::default(), &|| is_late);
        assert!(list(true).unwrap().is_none() && list(false).unwrap().is_some());
    }

    #[test]
    #[ignore = "the plain search takes ten seconds"]
    fn the_list_of_a_wide_board_with_many_open_rows_is_that_of_the_plain_search() {
        let puzzle = wide_puzzle(4);
        assert_eq!(listed(&puzzle.board()), puzzle.search().0);
    }

    /// A solution of N = 70 in which one of every so many rows is open.
    fn wide_puzzle(period: usize) -> Puzzle {
        let solution = Board::new(70).unwrap().solve().unwrap().unwrap();
        let queens = solution.into_iter().enumerate().filter(|(row, _)| row % period > 0).collect();
        Puzzle { queens, ..Puzzle::empty(70) }
    }
}
