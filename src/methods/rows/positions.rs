//! Splits the row search into work for the engine.
//!
//! A position is the columns of the first six open rows, read as a number in base N. A part is the
//! subtree below the first two rows. If the board looks the same in a left-right mirror, the last
//! part is the image of the first, and so on, and only the first half is searched.

use std::cmp::Ordering;

use super::open_rows::{Attacks, Goal, OpenRows, UnfilledRow};
use super::vector::BoardList;
use super::{scalar, vector};
use crate::board::Board;
use crate::engine::{Interval, Stop, Stoppable, UnitLog};
use crate::error::{Error, Result};
use crate::methods::Layout;
use crate::methods::depth_first::{Choice, Tree, choices_in, dive, sum_of_position};
use crate::methods::tree_search::{Searcher, TreeSearch, guess_level_widths};
use crate::random::Random;
use crate::simd::{Isa, dispatch};

const PART_ROWS: usize = 2;
const POSITION_ROWS: usize = 6;

/// A subtree with fewer rows than this cannot fill the vectors, and is not worth handing out.
const LEAST_UNIT_ROWS: usize = 10;

/// A subtree with more rows may take longer than a checkpoint should wait.
const MOST_UNIT_ROWS: usize = 17;

/// On a crowded board even a tall subtree is small. One with so many nodes takes a few seconds.
/// Cutting finer would only make millions of empty units, each with its line in a checkpoint.
const SMALL_SUBTREE_NODES: f64 = 2e9;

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

    /// The sum of the whole tree, on this thread.
    pub(crate) fn total(&self) -> Result<u128> {
        let stop = Stop::default();
        // Only a mirror makes it worth while to take the tree apart.
        let sum = match self.open.is_mirrored {
            true => {
                let all = 0..self.layout().positions();
                RowTree::new(self).share_of_unit(
                    &all,
                    Node::default(),
                    0,
                    &UnitLog::new(&()),
                    &stop,
                )?
            }
            false => self.subtree(0, Attacks::default(), &mut Vec::new(), &stop)?,
        };
        Ok(sum * u128::from(self.open.copies))
    }

    /// A guess at the number of nodes that the search visits.
    pub(crate) fn guess_nodes(&self) -> f64 {
        let nodes: f64 = self.guess_widths().iter().sum();
        if self.open.is_mirrored { nodes / 2.0 } else { nodes }
    }

    /// A guess at the number of nodes at each depth of the whole tree.
    pub(super) fn guess_widths(&self) -> Vec<f64> {
        self.guess_level_widths(Node::default())
    }

    fn guess_level_widths(&self, root: Node) -> Vec<f64> {
        guess_level_widths(root.attacks, 128, |attacks, below_root, children| {
            let Some(&row) = self.open.rows.get(root.depth + below_root) else { return };
            let free = attacks.free(row);
            let bits = (0..self.goal.n).map(|column| 1 << column).filter(|bit| free & bit != 0);
            children.extend(bits.map(|bit| self.after(attacks, row, bit)));
        })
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
        attacks.after_on(self.torus, self.goal.n, row, bit)
    }

    /// The sum of the subtree that fills the open rows from `depth` on.
    fn subtree(
        &self,
        depth: usize,
        attacks: Attacks,
        lists: &mut Vec<BoardList>,
        stop: &Stop,
    ) -> Stoppable<u128> {
        let goal = self.goal;
        let rows = &self.open.rows[depth..];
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

/// A board that has queens in its first `depth` open rows.
#[derive(Clone, Copy, Default)]
pub(super) struct Node {
    depth: usize,
    attacks: Attacks,
}

/// The search tree, with one thread's scratch space. A choice is a column.
pub(super) struct RowTree<'a> {
    search: &'a RowSearch,
    lists: Vec<BoardList>,
}

impl Tree for RowTree<'_> {
    type Node = Node;

    fn sum_if_small(&mut self, &node: &Node, stop: &Stop) -> Result<Option<u128>> {
        let is_small = self.search.open.rows.len() - node.depth <= MOST_UNIT_ROWS
            || self.search.guess_level_widths(node).iter().sum::<f64>() <= SMALL_SUBTREE_NODES;
        if !is_small {
            return Ok(None);
        }
        Ok(Some(self.search.subtree(node.depth, node.attacks, &mut self.lists, stop)?))
    }

    fn choices(&mut self, node: &Node) -> Vec<Choice> {
        let free = self.search.open.rows.get(node.depth).map_or(0, |&row| node.attacks.free(row));
        choices_in(free.into())
    }

    fn child(&mut self, node: &Node, column: Choice) -> Node {
        let row = self.search.open.rows[node.depth];
        Node { depth: node.depth + 1, attacks: self.search.after(node.attacks, row, 1 << column) }
    }

    fn per_node(&self) -> u128 {
        self.search.goal.per_node.into()
    }
}

impl<'a> RowTree<'a> {
    pub(super) fn new(search: &'a RowSearch) -> Self {
        RowTree { search, lists: Vec::new() }
    }

    /// A unit's share of the subtree whose positions begin at `first`. With all its weights that is
    /// at most the nodes of the whole tree, times N on a torus: below 2^125.
    fn share_of_unit(
        &mut self,
        unit: &Interval,
        node: Node,
        first: u64,
        log: &UnitLog,
        stop: &Stop,
    ) -> Result<u128> {
        let search = self.search;
        let span = search.span(node.depth);
        let is_part = node.depth == search.part_rows();
        let weight = if is_part { search.weight(first / span) } else { 1 };
        if weight == 0 || first + span <= unit.start || unit.end <= first {
            return Ok(0);
        }
        if node.depth >= search.part_rows() && unit.start <= first && first + span <= unit.end {
            let sum = match span {
                1 => sum_of_position(self, node, first, log, stop)?,
                _ => search.subtree(node.depth, node.attacks, &mut self.lists, stop)?,
            };
            return sum.checked_mul(weight).ok_or_else(Error::overflow);
        }
        // A node that several units share belongs to the one that holds its first position.
        let mut sum = self.per_node() * u128::from(unit.contains(&first));
        let free = node.attacks.free(search.open.rows[node.depth]);
        for column in (0..search.goal.n).filter(|column| free >> column & 1 == 1) {
            let child = self.child(&node, column);
            let its_first = first + u64::from(column) * search.span(child.depth);
            sum += self.share_of_unit(unit, child, its_first, log, stop)?;
        }
        Ok(weight * sum)
    }
}

impl TreeSearch for RowSearch {
    fn layout(&self) -> Layout {
        let radix = u64::from(self.goal.n);
        let rows = self.part_rows();
        Layout { parts: radix.pow(rows as u32), part_width: self.span(rows), radix }
    }

    fn has_work(&self, part: u64) -> bool {
        self.weight(part) > 0 && self.can_place(part * self.span(self.part_rows()), PART_ROWS)
    }

    fn unit_width(&self, positions_per_thread: u64) -> u64 {
        const UNITS_PER_THREAD: u64 = 64;
        let rows = self.open.rows.len();
        let is_tall = rows > PART_ROWS + MOST_UNIT_ROWS;
        let widths = if is_tall { self.guess_widths() } else { Vec::new() };
        let nodes: f64 = widths.iter().sum();
        let fine_enough = |&depth: &usize| {
            let are_plenty = positions_per_thread / self.span(depth) >= UNITS_PER_THREAD;
            let are_short = rows - depth <= MOST_UNIT_ROWS
                || widths.get(depth).is_none_or(|subtrees| nodes / subtrees <= SMALL_SUBTREE_NODES);
            rows - depth <= LEAST_UNIT_ROWS || are_plenty && are_short
        };
        self.span((self.part_rows()..POSITION_ROWS).find(fine_enough).unwrap_or(POSITION_ROWS))
    }

    fn effort(&self, position: u64) -> f64 {
        let is_reachable = self.weight(position / self.span(self.part_rows())) > 0
            && self.can_place(position, POSITION_ROWS);
        f64::from(is_reachable)
    }

    fn searcher(&self) -> Searcher<'_> {
        let mut tree = RowTree::new(self);
        Box::new(move |unit, log, stop| {
            let sum = tree.share_of_unit(&unit, Node::default(), 0, log, stop)?;
            Ok(sum * u128::from(self.open.copies))
        })
    }

    fn depth(&self) -> usize {
        self.open.rows.len()
    }

    fn dive(&self, depth: usize, random: &mut Random, stop: &Stop) -> Result<f64> {
        let subtrees = dive(&mut RowTree::new(self), Node::default(), depth, random, stop)?;
        Ok(if self.open.is_mirrored { subtrees / 2.0 } else { subtrees })
    }
}
