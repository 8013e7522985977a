//! Counts the solutions that a turn keeps, in the obvious way: it puts a queen in the topmost open
//! row, adds her images under the turn, and goes on if none of them is attacked. It visits every
//! solution, and shares neither code nor reasoning with the search by distances.
//!
//! A position is the columns of the first four choices, read as a number in base N. A part is the
//! first two.

use crate::engine::{Stop, Stoppable};
use crate::error::{Result, add};
use crate::methods::Layout;
use crate::methods::depth_first::{Choice, Tree, choices_in, dive, sum_of_position};
use crate::methods::tree_search::{Searcher, TreeSearch};
use crate::problem::Turn;
use crate::random::Random;

const POSITION_CHOICES: u32 = 4;

/// A subtree of so many choices takes a second at most.
const SMALL_CHOICES: u32 = 7;

#[derive(Clone, Copy)]
pub(crate) struct ImageSearch {
    n: u32,
    turn: Turn,
}

/// The lines that have a queen, with a bit for each.
#[derive(Clone, Copy, Default)]
pub(crate) struct Taken {
    rows: u128,
    columns: u128,
    /// The rising diagonals are numbered by row + column, and the falling ones by
    /// (N − 1 − row) + column. There are up to 255 of each, so each kind takes two words.
    diagonals: [[u128; 2]; 2],
}

impl ImageSearch {
    /// `n` is at most [`Turn::MAX_SIZE`].
    pub(crate) fn new(n: usize, turn: Turn) -> Self {
        ImageSearch { n: n as u32, turn }
    }

    /// A queen in the centre is her own image, and all others come in twos or fours. So a board with
    /// an odd number of queens has one there.
    fn start(&self) -> Taken {
        let middle = self.n / 2;
        if self.n % 2 == 1 { self.with(Taken::default(), middle, middle) } else { Taken::default() }
    }

    fn free(&self, taken: &Taken, row: u32) -> u128 {
        let from = |[low, high]: [u128; 2], first: u32| low >> first | high << 1 << (127 - first);
        let [rising, falling] = taken.diagonals;
        let attacked = taken.columns | from(rising, row) | from(falling, self.n - 1 - row);
        if taken.rows >> row & 1 == 1 { 0 } else { !attacked & u128::MAX >> (128 - self.n) }
    }

    fn with(&self, mut taken: Taken, row: u32, column: u32) -> Taken {
        taken.rows |= 1 << row;
        taken.columns |= 1 << column;
        let diagonals = [row + column, self.n - 1 - row + column];
        for (words, diagonal) in taken.diagonals.iter_mut().zip(diagonals) {
            words[diagonal as usize / 128] |= 1 << (diagonal % 128);
        }
        taken
    }

    /// The topmost row without a queen, unless the board is full.
    fn open_row(&self, taken: &Taken) -> Option<u32> {
        let row = taken.rows.trailing_ones();
        (row < self.n).then_some(row)
    }

    /// Adds a queen and her images, unless one of them is attacked.
    fn with_images(&self, taken: Taken, row: u32, column: u32) -> Option<Taken> {
        self.images(row, column).try_fold(taken, |taken, (row, column)| {
            (self.free(&taken, row) >> column & 1 == 1).then(|| self.with(taken, row, column))
        })
    }

    /// A square and its images, each as a row and a column.
    fn images(&self, row: u32, column: u32) -> impl Iterator<Item = (u32, u32)> + use<> {
        let far_row = self.n - 1 - row;
        let far_column = self.n - 1 - column;
        let squares = [(row, column), (far_row, far_column), (column, far_row), (far_column, row)];
        squares.into_iter().take(self.queens_per_choice())
    }

    fn queens_per_choice(&self) -> usize {
        if self.turn == Turn::Half { 2 } else { 4 }
    }

    /// It takes a step for each solution, so the count cannot reach 2^128.
    fn complete(&self, taken: Taken, stop: &Stop) -> Stoppable<u128> {
        stop.check()?;
        let Some(row) = self.open_row(&taken) else { return Ok(1) };
        let mut free = self.free(&taken, row);
        let mut solutions = 0;
        while free != 0 {
            if let Some(next) = self.with_images(taken, row, free.trailing_zeros()) {
                solutions += self.complete(next, stop)?;
            }
            free &= free - 1;
        }
        Ok(solutions)
    }

    /// The board after a position's choices. A board that is full early must choose 0 from then on.
    fn at(&self, position: u64) -> Option<Taken> {
        let radix = self.layout().radix;
        (0..POSITION_CHOICES).rev().try_fold(self.start(), |taken, digit| {
            let column = (position / radix.pow(digit) % radix) as u32;
            match self.open_row(&taken) {
                Some(row) => self.with_images(taken, row, column),
                None => (column == 0).then_some(taken),
            }
        })
    }
}

/// A choice is a column of the topmost open row.
impl Tree for ImageSearch {
    type Node = Taken;

    fn sum_if_small(&mut self, taken: &Taken, stop: &Stop) -> Result<Option<u128>> {
        let open_rows = self.n - taken.rows.count_ones();
        if open_rows > SMALL_CHOICES * self.queens_per_choice() as u32 {
            return Ok(None);
        }
        Ok(Some(self.complete(*taken, stop)?))
    }

    fn choices(&mut self, taken: &Taken) -> Vec<Choice> {
        let Some(row) = self.open_row(taken) else { return Vec::new() };
        let mut columns = choices_in(self.free(taken, row));
        columns.retain(|&column| self.with_images(*taken, row, column).is_some());
        columns
    }

    fn child(&mut self, taken: &Taken, column: Choice) -> Taken {
        let child = self.open_row(taken).and_then(|row| self.with_images(*taken, row, column));
        child.expect("the column is one of the choices")
    }
}

impl TreeSearch for ImageSearch {
    fn layout(&self) -> Layout {
        let radix = u64::from(self.n.max(1));
        Layout { parts: radix.pow(2), part_width: radix.pow(POSITION_CHOICES - 2), radix }
    }

    fn effort(&self, position: u64) -> f64 {
        let is_reachable = self.at(position).is_some();
        f64::from(is_reachable)
    }

    fn unit_width(&self, _: u64) -> u64 {
        // On a wider board, a part may take longer than a checkpoint should wait.
        let widest = if self.turn == Turn::Half { 27 } else { 43 };
        if self.n <= widest { self.layout().part_width } else { 1 }
    }

    fn searcher(&self) -> Searcher<'_> {
        let mut tree = *self;
        Box::new(move |unit, log, stop| {
            let mut solutions = 0;
            for position in unit {
                if let Some(taken) = self.at(position) {
                    let below = sum_of_position(&mut tree, taken, position, log, stop)?;
                    solutions = add(solutions, below)?;
                }
            }
            Ok(solutions)
        })
    }

    fn depth(&self) -> usize {
        self.n as usize / self.queens_per_choice()
    }

    fn dive(&self, depth: usize, random: &mut Random, stop: &Stop) -> Result<f64> {
        let mut tree = *self;
        dive(&mut tree, self.start(), depth, random, stop)
    }
}

/// The same search with a stack of its own, so that it can pause at each solution. It fills the
/// rows from the top and the columns from the left, so solutions come in lexicographic order.
#[derive(Clone)]
pub(crate) struct SymmetricLister {
    search: ImageSearch,
    /// Each board on the way down, with the first column that its open row has still to try.
    stack: Vec<(Taken, u32)>,
    columns: Vec<usize>,
    steps: u64,
}

impl SymmetricLister {
    pub(crate) fn new(n: usize, turn: Turn) -> Self {
        let search = ImageSearch::new(n, turn);
        let can_be_filled = n % search.queens_per_choice() <= 1;
        let stack = Vec::from_iter(can_be_filled.then(|| (search.start(), 0)));
        SymmetricLister { search, stack, columns: vec![n / 2; n], steps: 0 }
    }

    /// Finds the next solution. It calls `on_steps` now and then, and an error there stops it.
    pub(crate) fn next(
        &mut self,
        on_steps: &mut dyn FnMut(u64) -> Result<()>,
    ) -> Result<Option<Vec<usize>>> {
        const STEPS_PER_CALL: u64 = 4096;
        loop {
            self.steps = self.steps.saturating_add(1);
            if self.steps.is_multiple_of(STEPS_PER_CALL) {
                on_steps(self.steps)?;
            }
            let Some((taken, first)) = self.stack.pop() else { return Ok(None) };
            let Some(row) = self.search.open_row(&taken) else {
                return Ok(Some(self.columns.clone()));
            };
            let place = |column| Some((column, self.search.with_images(taken, row, column)?));
            if let Some((column, next)) = (first..self.search.n).find_map(place) {
                for (row, column) in self.search.images(row, column) {
                    self.columns[row as usize] = column as usize;
                }
                self.stack.extend([(taken, column + 1), (next, 0)]);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::methods::depth_first::sum_by_bookmarks;

    #[test]
    fn the_tree_resumes_from_any_node() {
        for (n, turn, solutions) in [(13, Turn::Half, 136), (20, Turn::Quarter, 480)] {
            let search = ImageSearch::new(n, turn);
            assert_eq!(sum_by_bookmarks(search, || search.start()), solutions);
        }
    }
}
