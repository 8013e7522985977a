//! Brute force: a permutation of the columns has one queen in each row and each column, so go
//! through them all and check the diagonals.

use crate::board::{Board, Square};
use crate::engine::{Stop, Stoppable};
use crate::error::{Error, Result};
use crate::methods::Layout;
use crate::methods::depth_first::{Choice, Tree, dive, sum_of_position};
use crate::methods::tree_search::{Searcher, TreeSearch};
use crate::random::Random;

/// 15! permutations take hours, and 16! days.
const MOST_OPEN_ROWS: usize = 15;

/// The orders of so many columns are gone through without bookmarks.
const SMALL_COLUMNS: usize = 7;

/// A position is a column for the queen of the first row that has no given queen.
pub(crate) struct PermutationSearch {
    board: Board,
    open_rows: Vec<usize>,
    open_columns: Vec<usize>,
}

impl PermutationSearch {
    pub(crate) fn new(board: &Board) -> Result<Self> {
        let open_rows = board.open_rows();
        let open_columns = board.open_columns();
        if open_rows.len() > MOST_OPEN_ROWS {
            return Err(Error::Limit(format!(
                "the permutations method would take days on {} open rows; it takes at most {MOST_OPEN_ROWS}. Use the auto method",
                open_rows.len()
            )));
        }
        Ok(PermutationSearch { board: board.clone(), open_rows, open_columns })
    }

    /// The solutions among the orders of `columns` that keep its first `fixed` in place.
    fn permute(&self, columns: &mut [usize], fixed: usize, stop: &Stop) -> Stoppable<u128> {
        if fixed >= columns.len() {
            stop.check()?;
            return Ok(self.is_solution(columns).into());
        }
        let mut solutions = 0;
        for chosen in fixed..columns.len() {
            columns.swap(fixed, chosen);
            solutions += self.permute(columns, fixed + 1, stop)?;
            columns.swap(fixed, chosen);
        }
        Ok(solutions)
    }

    fn is_solution(&self, columns: &[usize]) -> bool {
        let queen = |i: usize| Square::new(self.open_rows[i], columns[i]);
        (0..columns.len()).all(|i| {
            let mut others = (0..i).map(queen).chain(self.board.queens().iter().copied());
            !self.board.is_blocked(queen(i))
                && !others.any(|other| self.board.attacks(other, queen(i)))
        })
    }
}

/// All the orders of some columns that keep the first `fixed` of them in place.
pub(crate) struct Orders {
    columns: Vec<usize>,
    fixed: usize,
}

/// A choice is the place of the column that is to be fixed next.
impl Tree for &PermutationSearch {
    type Node = Orders;

    fn sum_if_small(&mut self, orders: &Orders, stop: &Stop) -> Result<Option<u128>> {
        if orders.columns.len() > orders.fixed + SMALL_COLUMNS {
            return Ok(None);
        }
        Ok(Some(self.permute(&mut orders.columns.clone(), orders.fixed, stop)?))
    }

    fn choices(&mut self, orders: &Orders) -> Vec<Choice> {
        (orders.fixed as Choice..orders.columns.len() as Choice).collect()
    }

    fn child(&mut self, orders: &Orders, chosen: Choice) -> Orders {
        let mut columns = orders.columns.clone();
        columns.swap(orders.fixed, chosen as usize);
        Orders { columns, fixed: orders.fixed + 1 }
    }
}

impl TreeSearch for PermutationSearch {
    fn layout(&self) -> Layout {
        Layout::flat(self.open_rows.len())
    }

    fn searcher(&self) -> Searcher<'_> {
        let givens_attack = !self.board.attacking_pairs(1).is_empty();
        let mut tree = self;
        Box::new(move |unit, log, stop| {
            if givens_attack {
                return Ok(0);
            }
            let mut columns = self.open_columns.clone();
            columns.rotate_left(unit.start as usize);
            sum_of_position(&mut tree, Orders { columns, fixed: 1 }, unit.start, log, stop)
        })
    }

    fn depth(&self) -> usize {
        self.open_columns.len()
    }

    fn dive(&self, depth: usize, random: &mut Random, stop: &Stop) -> Result<f64> {
        let mut tree = self;
        let all = Orders { columns: self.open_columns.clone(), fixed: 0 };
        dive(&mut tree, all, depth, random, stop)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::methods::depth_first::sum_by_bookmarks;

    #[test]
    fn the_tree_resumes_from_any_node() {
        let search = PermutationSearch::new(&Board::new(7).unwrap()).unwrap();
        let root = || Orders { columns: (0..7).collect(), fixed: 0 };
        assert_eq!(sum_by_bookmarks(&search, root), 40);
    }
}
