//! Counts the solutions that a turn keeps, by searching only the queens' distances from the centre.
//!
//! Take a queen whose row lies i rows from the centre, and whose column lies j columns from it. She
//! and her images use the rows and the columns at these distances, and the diagonals at i + j and at
//! i − j. Mirroring them uses the same rows and columns, and swaps the directions of the diagonals.
//! So we search for the distances, and multiply by the ways to mirror:
//!
//! - Under a quarter turn, the four queens use both distances for rows and for columns, and both
//!   diagonals in both directions. Distances are paired so that no diagonal is used twice. Each pair
//!   stands for two ways.
//! - Under a half turn, the two queens use one diagonal in each direction. Each row's distance gets
//!   a column's distance, so that no diagonal is used three times. Two queens that share a diagonal
//!   must use it in opposite directions, which links the queens into paths and rings. Each path or
//!   ring can be mirrored by itself, and so stands for two ways.
//!
//! A position is the first six choices, read as a number in base N / 2. A part is the first two.

use crate::engine::{Interval, Stop, UnitLog};
use crate::error::{Result, add};
use crate::methods::Layout;
use crate::methods::depth_first::{Choice, Tree, choices_in, dive, sum_of_position};
use crate::methods::tree_search::{Searcher, TreeSearch};
use crate::problem::Turn;
use crate::random::Random;

const PART_CHOICES: u32 = 2;
const POSITION_CHOICES: u32 = 6;

/// A subtree of so many choices takes seconds at most.
const MOST_UNIT_CHOICES: u32 = 11;

/// A subtree with so many open distances takes a fraction of a second.
const SMALL_DISTANCES: u32 = 10;

#[derive(Clone, Copy)]
pub(crate) struct DistanceSearch {
    turn: Turn,
    /// How many distances there are. They are numbered from 0, outwards. The middle row of an odd
    /// board always has its queen in the centre, and gets no number.
    distances: u32,
    /// The diagonal at the sum of distances i and j is i + j + this.
    sum_offset: u32,
    /// The number of choices that make a solution. It is `None` if the distances cannot be paired.
    choices: Option<u32>,
}

#[derive(Clone, Copy)]
pub(crate) struct Partial {
    /// The distances that are still open.
    rows: u64,
    columns: u64,
    /// The diagonals that are used once, and those that take no more queens.
    once: u128,
    full: u128,
    /// Each full diagonal d again, as bits 64 + d and 64 − d. One shift then gives all the columns
    /// whose difference from a row is a full diagonal.
    full_around: u128,
    /// The number of pairs or rings so far. A solution stands for 2 to the power of this plus the
    /// number of its paths, and that exponent is at most 64.
    doublings: u32,
}

/// For a diagonal at one end of a path, this has the one at its other end. For an unused diagonal
/// it has that diagonal itself.
type Ends = [u8; Turn::MAX_SIZE];

impl Partial {
    fn row(&self) -> u32 {
        self.rows.trailing_zeros()
    }

    #[inline(always)]
    fn fill(&mut self, diagonal: u32) {
        self.full |= 1 << diagonal;
        if diagonal < 64 {
            self.full_around |= 1 << (64 + diagonal) | 1 << (64 - diagonal);
        }
    }
}

impl DistanceSearch {
    /// `n` is at most [`Turn::MAX_SIZE`].
    pub(crate) fn new(n: usize, turn: Turn) -> Self {
        let distances = n as u32 / 2;
        let choices = match turn {
            Turn::Half => Some(distances),
            Turn::Quarter => distances.is_multiple_of(2).then_some(distances / 2),
        };
        DistanceSearch { turn, distances, sum_offset: 1 + n as u32 % 2, choices }
    }

    /// A queen on one of the two longest diagonals would share it with her image.
    fn start(&self) -> (Partial, Ends) {
        let all = ((1u128 << self.distances) - 1) as u64;
        let state = Partial {
            rows: all,
            columns: all,
            once: 0,
            full: 1,
            full_around: 1 << 64,
            doublings: 0,
        };
        (state, std::array::from_fn(|diagonal| diagonal as u8))
    }

    /// The number of positions below a node at which so many choices are made.
    fn span(&self, made: u32) -> u64 {
        let digits = self.choices.unwrap_or(0).min(POSITION_CHOICES);
        u64::from(self.distances).pow(digits.saturating_sub(made))
    }

    /// The columns that the next row may choose.
    #[inline(always)]
    fn free(&self, state: &Partial) -> u64 {
        let row = state.row();
        let by_sum = state.full >> (row + self.sum_offset);
        state.columns & !((by_sum | state.full_around >> (64 - row)) as u64)
    }

    /// Calls `below` with the next row's queen in a free column.
    #[inline(always)]
    fn with<T>(
        &self,
        mut state: Partial,
        ends: &mut Ends,
        column: u32,
        below: impl FnOnce(Partial, &mut Ends) -> T,
    ) -> T {
        let row = state.row();
        let diagonals = [row + column + self.sum_offset, row.abs_diff(column)];
        state.rows ^= 1 << row;
        state.columns ^= 1 << column;
        if self.turn == Turn::Quarter {
            state.rows ^= 1 << column;
            state.columns ^= 1 << row;
            state.doublings += 1;
            for diagonal in diagonals {
                state.fill(diagonal);
            }
            return below(state, ends);
        }
        for diagonal in diagonals {
            state.once ^= 1 << diagonal;
            if state.once >> diagonal & 1 == 0 {
                state.fill(diagonal);
            }
        }
        let [a, b] = diagonals.map(|diagonal| usize::from(ends[diagonal as usize]));
        let before = (ends[a], ends[b]);
        state.doublings += u32::from(a == diagonals[1] as usize);
        ends[a] = b as u8;
        ends[b] = a as u8;
        let result = below(state, ends);
        (ends[a], ends[b]) = before;
        result
    }

    fn complete(&self, state: Partial, ends: &mut Ends, stop: &Stop) -> Result<u128> {
        if state.rows == 0 {
            return Ok(1 << (state.doublings + state.once.count_ones() / 2));
        }
        stop.check()?;
        let mut free = self.free(&state);
        let mut ways = 0;
        while free != 0 {
            let column = free.trailing_zeros();
            let below =
                self.with(state, ends, column, |next, ends| self.complete(next, ends, stop));
            ways = add(ways, below?)?;
            free &= free - 1;
        }
        Ok(ways)
    }

    /// The state after the first choices of a position, unless one of them is not free.
    fn at(&self, position: u64, choices: u32) -> Option<(Partial, Ends)> {
        self.choices?;
        (1..=choices).try_fold(self.start(), |(state, mut ends), made| {
            let column = (position / self.span(made) % u64::from(self.distances)) as u32;
            (self.free(&state) >> column & 1 == 1)
                .then(|| self.with(state, &mut ends, column, |next, ends| (next, *ends)))
        })
    }

    fn sum(&mut self, mut unit: Interval, log: &UnitLog, stop: &Stop) -> Result<u128> {
        let mut ways = 0;
        while !unit.is_empty() {
            let fits = |span: u64| unit.start.is_multiple_of(span) && unit.start + span <= unit.end;
            let made = (0..).find(|&made| fits(self.span(made))).expect("a span of 1 fits");
            if let Some((state, mut ends)) = self.at(unit.start, made) {
                let below = match self.span(made) {
                    1 => sum_of_position(self, (state, ends), unit.start, log, stop)?,
                    _ => self.complete(state, &mut ends, stop)?,
                };
                ways = add(ways, below)?;
            }
            unit.start += self.span(made);
        }
        Ok(ways)
    }
}

/// A choice is the distance of a column.
impl Tree for DistanceSearch {
    type Node = (Partial, Ends);

    fn sum_if_small(
        &mut self,
        &(state, mut ends): &Self::Node,
        stop: &Stop,
    ) -> Result<Option<u128>> {
        if state.rows.count_ones() > SMALL_DISTANCES {
            return Ok(None);
        }
        self.complete(state, &mut ends, stop).map(Some)
    }

    fn choices(&mut self, (state, _): &Self::Node) -> Vec<Choice> {
        if state.rows == 0 { Vec::new() } else { choices_in(self.free(state).into()) }
    }

    fn child(&mut self, &(state, mut ends): &Self::Node, column: Choice) -> Self::Node {
        self.with(state, &mut ends, column, |next, ends| (next, *ends))
    }
}

impl TreeSearch for DistanceSearch {
    fn layout(&self) -> Layout {
        let part_width = self.span(PART_CHOICES);
        Layout { parts: self.span(0) / part_width, part_width, radix: self.distances.into() }
    }

    fn unit_width(&self, _: u64) -> u64 {
        let choices = self.choices.unwrap_or(0);
        let least = PART_CHOICES + u32::from(choices >= MOST_UNIT_CHOICES);
        self.span(choices.saturating_sub(MOST_UNIT_CHOICES).max(least))
    }

    fn has_work(&self, part: u64) -> bool {
        let choices = self.choices.unwrap_or(0).min(PART_CHOICES);
        self.at(part * self.span(PART_CHOICES), choices).is_some()
    }

    fn effort(&self, position: u64) -> f64 {
        let is_reachable =
            self.at(position, self.choices.unwrap_or(0).min(POSITION_CHOICES)).is_some();
        f64::from(is_reachable)
    }

    fn searcher(&self) -> Searcher<'_> {
        let mut tree = *self;
        Box::new(move |unit, log, stop| tree.sum(unit, log, stop))
    }

    fn depth(&self) -> usize {
        self.choices.unwrap_or(0) as usize
    }

    fn dive(&self, depth: usize, random: &mut Random, stop: &Stop) -> Result<f64> {
        if self.choices.is_none() {
            // The tree is only its root.
            return Ok(1.0);
        }
        let mut tree = *self;
        dive(&mut tree, self.start(), depth, random, stop)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::methods::depth_first::sum_by_bookmarks;

    #[test]
    fn the_tree_resumes_from_any_node() {
        for (n, turn, solutions) in [(13, Turn::Half, 136), (20, Turn::Quarter, 480)] {
            let search = DistanceSearch::new(n, turn);
            assert_eq!(sum_by_bookmarks(search, || search.start()), solutions);
        }
    }
}
