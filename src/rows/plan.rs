//! The row search as a plan. A position is the columns of the first six open rows, read as a
//! number in base N; a part is the subtree below the first two.

use std::cmp::Ordering;

use fastrand::Rng;

use super::shape::{Attacks, Goal, Row, Shape};
use super::vector::Boards;
use super::{scalar, vector};
use crate::engine::{Interval, Plan, Search, Searcher, Stop, Stoppable};
use crate::simd::{Isa, dispatch};
use crate::{Board, Result};

const PART_ROWS: usize = 2;
const POSITION_ROWS: usize = 6;

/// A subtree with fewer rows than this cannot fill the vectors, and is not worth handing out.
const LEAST_UNIT_ROWS: usize = 10;

/// One with more rows takes longer than a checkpoint should wait.
const MOST_UNIT_ROWS: usize = 17;

pub(crate) struct RowsPlan {
    goal: Goal,
    shape: Shape,
    torus: bool,
    isa: Isa,
}

impl RowsPlan {
    /// The board is at most 32 wide.
    pub(crate) fn solutions(board: &Board, isa: Isa) -> Self {
        let goal = Goal { n: board.size() as u32, per_node: 0 };
        RowsPlan { goal, shape: Shape::of(board), torus: board.is_torus() && board.size() > 1, isa }
    }

    /// The nodes of the search tree of an empty, flat board.
    pub(crate) fn nodes(board: &Board, isa: Isa) -> Self {
        let plan = Self::solutions(board, isa);
        RowsPlan { goal: Goal { per_node: 1, ..plan.goal }, ..plan }
    }

    fn part_rows(&self) -> usize {
        self.shape.rows.len().min(PART_ROWS)
    }

    /// The positions below a board that has queens in `depth` open rows.
    fn span(&self, depth: usize) -> u64 {
        u64::from(self.goal.n)
            .pow(self.shape.rows.len().min(POSITION_ROWS).saturating_sub(depth) as u32)
    }

    /// Of a subtree and its mirror image, the first is counted twice and the other not at all. One
    /// that is its own image is counted once.
    fn weight(&self, part: u64) -> u128 {
        match part.cmp(&(self.parts() - 1 - part)) {
            Ordering::Less if self.shape.mirrored => 2,
            Ordering::Greater if self.shape.mirrored => 0,
            _ => 1,
        }
    }

    /// Whether the queens that a position names in its first `depth` rows leave each other alone.
    fn is_open(&self, position: u64, depth: usize) -> bool {
        let mut attacks = Attacks::default();
        self.shape.rows.iter().take(depth).enumerate().all(|(i, &row)| {
            let bit = 1 << (position / self.span(i + 1) % u64::from(self.goal.n));
            let is_free = attacks.free(row) & bit != 0;
            attacks = self.after(attacks, row, bit);
            is_free
        })
    }

    fn after(&self, attacks: Attacks, row: Row, bit: u32) -> Attacks {
        let after = if self.torus { Attacks::after::<true> } else { Attacks::after::<false> };
        after(attacks, self.goal.n, row, bit)
    }

    /// The sum of the subtree that fills the open rows from `depth` on.
    fn subtree(
        &self,
        depth: usize,
        attacks: Attacks,
        lists: &mut Vec<Boards>,
        stop: &Stop,
    ) -> Stoppable<u128> {
        let (goal, rows) = (self.goal, &self.shape.rows[depth..]);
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

/// The way down to the subtrees that make up one unit.
struct Descent<'a> {
    plan: &'a RowsPlan,
    unit: Interval,
    lists: &'a mut Vec<Boards>,
    stop: &'a Stop,
}

impl Descent<'_> {
    /// The unit's share of the subtree whose positions begin at `first`. With all its weights
    /// that is at most the nodes of the whole tree, times N on a torus: below 2^125.
    fn count(&mut self, depth: usize, first: u64, attacks: Attacks) -> Stoppable<u128> {
        let Descent { plan, stop, .. } = *self;
        let (goal, rows, end) = (plan.goal, &plan.shape.rows[depth..], first + plan.span(depth));
        let weight =
            if depth == plan.part_rows() { plan.weight(first / plan.part_width()) } else { 1 };
        if weight == 0 || end <= self.unit.start || self.unit.end <= first {
            return Ok(0);
        }
        if depth >= plan.part_rows() && self.unit.start <= first && end <= self.unit.end {
            return Ok(weight * plan.subtree(depth, attacks, self.lists, stop)?);
        }
        // A node that several units share belongs to the one that holds its first position.
        let mut sum = u128::from(goal.per_node) * u128::from(self.unit.contains(&first));
        for column in (0..goal.n).filter(|column| attacks.free(rows[0]) >> column & 1 == 1) {
            let next = plan.after(attacks, rows[0], 1 << column);
            sum += self.count(depth + 1, first + u64::from(column) * plan.span(depth + 1), next)?;
        }
        Ok(weight * sum)
    }
}

impl Search for RowsPlan {
    fn shape(&self) -> (u64, u64) {
        (u64::from(self.goal.n).pow(self.part_rows() as u32), self.span(self.part_rows()))
    }

    fn radix(&self) -> u64 {
        self.goal.n.into()
    }

    fn has_work(&self, part: u64) -> bool {
        self.weight(part) > 0 && self.is_open(part * self.part_width(), PART_ROWS)
    }

    fn unit_width(&self, positions_per_thread: u64) -> u64 {
        const UNITS_PER_THREAD: u64 = 64;
        let rows = self.shape.rows.len();
        let fine_enough = |&depth: &usize| {
            let plenty = positions_per_thread / self.span(depth) >= UNITS_PER_THREAD;
            rows - depth <= LEAST_UNIT_ROWS || plenty && rows - depth <= MOST_UNIT_ROWS
        };
        self.span((self.part_rows()..POSITION_ROWS).find(fine_enough).unwrap_or(POSITION_ROWS))
    }

    fn position_cost(&self, position: u64) -> f64 {
        f64::from(
            self.weight(position / self.part_width()) > 0 && self.is_open(position, POSITION_ROWS),
        )
    }

    fn counts_subtrees(&self) -> bool {
        true
    }

    fn searcher(&self) -> Searcher<'_> {
        let mut lists = Vec::new();
        Box::new(move |unit, stop| {
            let mut descent = Descent { plan: self, unit, lists: &mut lists, stop };
            Ok(descent.count(0, 0, Attacks::default())? * u128::from(self.shape.copies))
        })
    }

    fn depth(&self) -> usize {
        self.shape.rows.len()
    }

    fn dive(&self, depth: usize, random: &mut Rng, stop: &Stop) -> Result<f64> {
        let (mut attacks, mut subtrees) =
            (Attacks::default(), if self.shape.mirrored { 0.5 } else { 1.0 });
        for &row in &self.shape.rows[..depth] {
            let free = attacks.free(row);
            let columns: Vec<u32> =
                (0..self.goal.n).filter(|column| free >> column & 1 == 1).collect();
            let Some(column) = random.choice(&columns) else { return Ok(0.0) };
            (attacks, subtrees) =
                (self.after(attacks, row, 1 << column), subtrees * columns.len() as f64);
        }
        self.subtree(depth, attacks, &mut Vec::new(), stop)?;
        Ok(subtrees)
    }
}
