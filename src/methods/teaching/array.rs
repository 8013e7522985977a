//! The classic backtracker: try each square of a row, and check it against every queen so far.

use crate::board::{Board, Square};
use crate::engine::{Stop, Stoppable};
use crate::error::{Error, Result, add};
use crate::methods::Layout;
use crate::methods::depth_first::{Choice, Tree, dive, sum_of_position};
use crate::methods::tree_search::{Searcher, TreeSearch};
use crate::random::Random;

/// Eighteen open rows take hours, and each one more takes eight times as long.
const MOST_OPEN_ROWS: usize = 18;

/// A subtree of so many rows is searched without bookmarks.
const SMALL_ROWS: usize = 6;

/// A position is a column for the queen of the first row that has no given queen.
pub(crate) struct ArraySearch {
    board: Board,
    open_rows: Vec<usize>,
    /// What a board that is not yet full adds to the sum. A full one adds 1.
    per_node: u128,
}

impl ArraySearch {
    pub(crate) fn new(board: &Board) -> Result<Self> {
        let open_rows = board.open_rows();
        if open_rows.len() > MOST_OPEN_ROWS {
            return Err(Error::Limit(format!(
                "the array method would take days on {} open rows; it takes at most {MOST_OPEN_ROWS}. Use the auto method",
                open_rows.len()
            )));
        }
        Ok(ArraySearch { board: board.clone(), open_rows, per_node: 0 })
    }

    /// Counts every board on the way, the empty one included.
    pub(crate) fn of_nodes(self) -> Self {
        ArraySearch { per_node: 1, ..self }
    }

    fn is_safe(&self, square: Square, queens: &[Square]) -> bool {
        !self.board.is_blocked(square)
            && !queens.iter().any(|&queen| self.board.attacks(queen, square))
    }

    /// The ways to add a queen in each of `rows` to `queens`.
    fn fill(&self, rows: &[usize], queens: &mut Vec<Square>, stop: &Stop) -> Stoppable<u128> {
        stop.check()?;
        let Some((&row, rows_below)) = rows.split_first() else { return Ok(1) };
        let mut solutions = self.per_node;
        for column in 0..self.board.size() {
            let square = Square { row, column };
            if self.is_safe(square, queens) {
                queens.push(square);
                solutions += self.fill(rows_below, queens, stop)?;
                queens.pop();
            }
        }
        Ok(solutions)
    }

    /// The open rows that are left on a board with these queens.
    fn rows_left(&self, queens: &[Square]) -> &[usize] {
        &self.open_rows[queens.len() - self.board.queens().len()..]
    }
}

/// A node is the queens so far, with the given ones first. A choice is a column.
impl Tree for &ArraySearch {
    type Node = Vec<Square>;

    fn sum_if_small(&mut self, queens: &Vec<Square>, stop: &Stop) -> Result<Option<u128>> {
        let rows = self.rows_left(queens);
        if rows.len() > SMALL_ROWS {
            return Ok(None);
        }
        Ok(Some(self.fill(rows, &mut queens.clone(), stop)?))
    }

    fn choices(&mut self, queens: &Vec<Square>) -> Vec<Choice> {
        let Some(&row) = self.rows_left(queens).first() else { return Vec::new() };
        let is_safe = |&column: &usize| self.is_safe(Square { row, column }, queens);
        (0..self.board.size()).filter(is_safe).map(|column| column as Choice).collect()
    }

    fn child(&mut self, queens: &Vec<Square>, column: Choice) -> Vec<Square> {
        let queen = Square::new(self.rows_left(queens)[0], column as usize);
        [&queens[..], &[queen]].concat()
    }

    fn per_node(&self) -> u128 {
        self.per_node
    }
}

impl TreeSearch for ArraySearch {
    fn layout(&self) -> Layout {
        Layout::flat(if self.open_rows.is_empty() { 1 } else { self.board.size() })
    }

    fn searcher(&self) -> Searcher<'_> {
        let givens_attack = !self.board.attacking_pairs(1).is_empty();
        let given = self.board.queens().to_vec();
        let mut tree = self;
        Box::new(move |unit, log, stop| {
            if givens_attack {
                return Ok(0);
            }
            let Some(&row) = self.open_rows.first() else { return Ok(1) };
            let column = unit.start as usize;
            let root = if column == 0 { self.per_node } else { 0 };
            if !self.is_safe(Square { row, column }, &given) {
                return Ok(root);
            }
            let queens = tree.child(&given, column as Choice);
            add(root, sum_of_position(&mut tree, queens, unit.start, log, stop)?)
        })
    }

    fn depth(&self) -> usize {
        self.open_rows.len()
    }

    fn dive(&self, depth: usize, random: &mut Random, stop: &Stop) -> Result<f64> {
        let mut tree = self;
        dive(&mut tree, self.board.queens().to_vec(), depth, random, stop)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::methods::depth_first::sum_by_bookmarks;

    #[test]
    fn the_tree_resumes_from_any_node() {
        let search = ArraySearch::new(&Board::new(8).unwrap()).unwrap();
        assert_eq!(sum_by_bookmarks(&search, Vec::new), 92);
        assert_eq!(sum_by_bookmarks(&search.of_nodes(), Vec::new), 2057);
    }
}
