//! Splits the row search into work for the engine.
//!
//! A position is the columns of the first six open rows, read as a number in base N. A part is the
//! subtree below the first two rows. If the board looks the same in a left-right mirror, the last
//! part is the image of the first, and so on, and only the first half is searched.

use std::cmp::Ordering;

use fastrand::Rng;

use super::open_rows::{Attacks, Goal, OpenRows, UnfilledRow};
use super::vector::BoardList;
use super::{scalar, vector};
use crate::board::Board;
use crate::engine::{Interval, Stop, Stoppable};
use crate::error::Result;
use crate::methods::Layout;
use crate::methods::tree_search::{Searcher, TreeSearch, guess_tree_size, random_choice};
use crate::simd::{Isa, dispatch};

const PART_ROWS: usize = 2;
const POSITION_ROWS: usize = 6;

/// A subtree with fewer rows than this cannot fill the vectors, and is not worth handing out.
const LEAST_UNIT_ROWS: usize = 10;

/// A subtree with more rows may take longer than a checkpoint should wait.
const MOST_UNIT_ROWS: usize = 17;

/// On a crowded board even a tall subtree is small. Cutting below this average number of nodes
/// would only make millions of empty units, each with its line in a checkpoint.
const SMALL_UNIT_NODES: f64 = 1e8;

pub(crate) struct RowSearch {
    goal: Goal,
    open: OpenRows,
    torus: bool,
    isa: Isa,
}

impl RowSearch {
    /// The board is at most 32 wide.
    pub(crate) fn solutions(board: &Board, isa: Isa) -> Self {
        let goal = Goal { n: board.size() as u32, per_node: 0 };
        RowSearch {
            goal,
            open: OpenRows::of(board),
            torus: board.is_torus() && board.size() > 1,
            isa,
        }
    }

    /// The nodes of the search tree of an empty, flat board.
    pub(crate) fn nodes(board: &Board, isa: Isa) -> Self {
        let search = Self::solutions(board, isa);
        RowSearch { goal: Goal { per_node: 1, ..search.goal }, ..search }
    }

    /// A guess at the number of nodes that the search visits.
    pub(crate) fn guess_nodes(&self) -> f64 {
        let nodes = guess_tree_size(Attacks::default(), 128, |attacks, depth, children| {
            let Some(&row) = self.open.rows.get(depth) else { return };
            let free = attacks.free(row);
            let bits = (0..self.goal.n).map(|column| 1 << column).filter(|bit| free & bit != 0);
            children.extend(bits.map(|bit| self.after(attacks, row, bit)));
        });
        if self.open.is_mirrored { nodes / 2.0 } else { nodes }
    }

    fn part_rows(&self) -> usize {
        self.open.rows.len().min(PART_ROWS)
    }

    /// The number of positions below a board that has queens in `depth` open rows.
    fn span(&self, depth: usize) -> u64 {
        u64::from(self.goal.n)
            .pow(self.open.rows.len().min(POSITION_ROWS).saturating_sub(depth) as u32)
    }

    /// Of a subtree and its mirror image, the first is counted twice and the other not at all. One
    /// that is its own image is counted once.
    fn weight(&self, part: u64) -> u128 {
        match part.cmp(&(self.layout().parts - 1 - part)) {
            Ordering::Less if self.open.is_mirrored => 2,
            Ordering::Greater if self.open.is_mirrored => 0,
            _ => 1,
        }
    }

    /// Whether the queens that a position names in its first `depth` rows leave each other alone.
    fn can_place(&self, position: u64, depth: usize) -> bool {
        let mut attacks = Attacks::default();
        self.open.rows.iter().take(depth).enumerate().all(|(i, &row)| {
            let bit = 1 << (position / self.span(i + 1) % u64::from(self.goal.n));
            let is_free = attacks.free(row) & bit != 0;
            attacks = self.after(attacks, row, bit);
            is_free
        })
    }

    fn after(&self, attacks: Attacks, row: UnfilledRow, bit: u32) -> Attacks {
        let after = if self.torus { Attacks::after::<true> } else { Attacks::after::<false> };
        after(attacks, self.goal.n, row, bit)
    }

    /// The sum of the subtree that fills the open rows from `depth` on.
    fn subtree(
        &self,
        depth: usize,
        attacks: Attacks,
        lists: &mut Vec<BoardList>,
        stop: &Stop,
    ) -> Stoppable<u128> {
        let (goal, rows) = (self.goal, &self.open.rows[depth..]);
        match (self.isa, self.torus) {
            (Isa::Scalar(_), false) => scalar::count::<false>(goal, rows, attacks, stop),
            (Isa::Scalar(_), true) => scalar::count::<true>(goal, rows, attacks, stop),
            (isa, false) => {
                dispatch!(isa, simd => vector::count::<_, false>(simd, goal, rows, attacks, lists, stop))
            }
            (isa, true) => {
                dispatch!(isa, simd => vector::count::<_, true>(simd, goal, rows, attacks, lists, stop))
            }
        }
    }
}

/// Walks down from the empty board to the subtrees that make up one unit.
struct Descent<'a> {
    search: &'a RowSearch,
    unit: Interval,
    lists: &'a mut Vec<BoardList>,
    stop: &'a Stop,
}

impl Descent<'_> {
    /// The unit's share of the subtree whose positions begin at `first`. With all its weights
    /// that is at most the nodes of the whole tree, times N on a torus: below 2^125.
    fn count(&mut self, depth: usize, first: u64, attacks: Attacks) -> Stoppable<u128> {
        let Descent { search, stop, .. } = *self;
        let (goal, rows, end) =
            (search.goal, &search.open.rows[depth..], first + search.span(depth));
        let weight =
            if depth == search.part_rows() { search.weight(first / search.span(depth)) } else { 1 };
        if weight == 0 || end <= self.unit.start || self.unit.end <= first {
            return Ok(0);
        }
        if depth >= search.part_rows() && self.unit.start <= first && end <= self.unit.end {
            return Ok(weight * search.subtree(depth, attacks, self.lists, stop)?);
        }
        // A node that several units share belongs to the one that holds its first position.
        let mut sum = u128::from(goal.per_node) * u128::from(self.unit.contains(&first));
        for column in (0..goal.n).filter(|column| attacks.free(rows[0]) >> column & 1 == 1) {
            let next = search.after(attacks, rows[0], 1 << column);
            sum +=
                self.count(depth + 1, first + u64::from(column) * search.span(depth + 1), next)?;
        }
        Ok(weight * sum)
    }
}

impl TreeSearch for RowSearch {
    fn layout(&self) -> Layout {
        let (radix, rows) = (u64::from(self.goal.n), self.part_rows());
        Layout { parts: radix.pow(rows as u32), part_width: self.span(rows), radix }
    }

    fn has_work(&self, part: u64) -> bool {
        self.weight(part) > 0 && self.can_place(part * self.span(self.part_rows()), PART_ROWS)
    }

    fn unit_width(&self, positions_per_thread: u64) -> u64 {
        const UNITS_PER_THREAD: u64 = 64;
        let rows = self.open.rows.len();
        let nodes = if rows > PART_ROWS + MOST_UNIT_ROWS { self.guess_nodes() } else { 0.0 };
        let fine_enough = |&depth: &usize| {
            let are_plenty = positions_per_thread / self.span(depth) >= UNITS_PER_THREAD;
            let are_short = rows - depth <= MOST_UNIT_ROWS
                || nodes <= SMALL_UNIT_NODES * (self.span(0) / self.span(depth)) as f64;
            rows - depth <= LEAST_UNIT_ROWS || are_plenty && are_short
        };
        self.span((self.part_rows()..POSITION_ROWS).find(fine_enough).unwrap_or(POSITION_ROWS))
    }

    fn is_reachable(&self, position: u64) -> bool {
        self.weight(position / self.span(self.part_rows())) > 0
            && self.can_place(position, POSITION_ROWS)
    }

    fn searcher(&self) -> Searcher<'_> {
        let mut lists = Vec::new();
        Box::new(move |unit, stop| {
            let mut descent = Descent { search: self, unit, lists: &mut lists, stop };
            Ok(descent.count(0, 0, Attacks::default())? * u128::from(self.open.copies))
        })
    }

    fn depth(&self) -> usize {
        self.open.rows.len()
    }

    fn dive(&self, depth: usize, random: &mut Rng, stop: &Stop) -> Result<f64> {
        let (mut attacks, mut subtrees) =
            (Attacks::default(), if self.open.is_mirrored { 0.5 } else { 1.0 });
        for &row in &self.open.rows[..depth] {
            let Some((column, choices)) = random_choice(attacks.free(row).into(), random) else {
                return Ok(0.0);
            };
            (attacks, subtrees) = (self.after(attacks, row, 1 << column), subtrees * choices);
        }
        self.subtree(depth, attacks, &mut Vec::new(), stop)?;
        Ok(subtrees)
    }
}
