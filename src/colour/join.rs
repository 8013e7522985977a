//! Joins the two quadrants of one colour: walks the sliced side's tree, narrowing the streamed
//! side on the way down, and hands each leaf to the dense or the sparse join.

use super::cells::{BATCH, Cells};
use super::dense;
use super::pairs::PairTable;
use super::sliced::Sliced;
use super::sparse::Hits;
use super::stream::{List, Streamed, View};
use super::tree::Node;
use crate::engine::{Stop, Stoppable};
use crate::simd::Planes;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Join {
    /// Pays for every pair that it tests, and nothing for a fit.
    Dense,
    /// Tests fewer pairs, as it may sort placements singly, and pays for every fit.
    Sparse,
}

impl Join {
    /// The cheaper join for a colour with so many queens. Once they take three in five of its
    /// diagonals, most streamed placements fit nothing in a leaf.
    pub(super) fn choose(diagonals: u32, queens: u32) -> Join {
        if 5 * queens >= 3 * diagonals { Join::Sparse } else { Join::Dense }
    }

    /// So many consecutive placements of a leaf have one column set.
    pub(super) fn granule(self) -> usize {
        match self {
            Join::Dense => 8,
            Join::Sparse => 1,
        }
    }

    /// Streamed placements taken through the tree together, so that their lists stay in cache.
    fn sweep(self) -> usize {
        match self {
            Join::Dense => 1 << 15,
            Join::Sparse => 1 << 16,
        }
    }
}

/// One thread's space for joins.
#[derive(Default)]
pub(super) struct Joiner {
    /// The streamed side at each depth of the tree.
    lists: Vec<List>,
    /// Where each batch of the streamed side begins, and where the last ends.
    bounds: Vec<usize>,
    table: PairTable,
    hits: Box<Hits>,
}

impl Joiner {
    /// Fills `cells` for the first `sets` streamed column sets, and perhaps a few more.
    /// Both sides must have a queen.
    pub(super) fn join<S: Planes>(
        &mut self,
        simd: S,
        streamed: &Streamed,
        sets: usize,
        sliced: &Sliced,
        cells: &mut Cells,
        stop: &Stop,
    ) -> Stoppable<()> {
        cells.reset(sets, sliced.sets);
        if sliced.nodes.is_empty() {
            return Ok(());
        }
        // Each level of the tree adds a claim, of which there are 32.
        self.lists.resize_with(34, List::default);
        self.bounds.clear();
        self.bounds.extend((0..sets).step_by(BATCH).chain([sets]).map(|set| streamed.end_of(set)));
        let bounds = &self.bounds;
        let mut walk = Walk {
            streamed,
            sliced,
            first_batch: 0,
            table: &mut self.table,
            hits: &mut self.hits,
            cells,
            stop,
        };
        let (len, sweep) = (bounds[bounds.len() - 1], sliced.join.sweep());
        let sweeps = len.div_ceil(sweep);
        match sliced.join {
            Join::Dense => {
                let batches = bounds.len() - 1;
                let step = batches.div_ceil(sweeps.max(1)).max(1);
                for first in (0..batches).step_by(step) {
                    walk.first_batch = first;
                    let view = streamed.view(&bounds[first..=batches.min(first + step)]);
                    walk.visit(simd, &sliced.nodes, 0, 0, view, &mut self.lists)?;
                }
            }
            Join::Sparse => {
                for i in 0..sweeps {
                    let bounds = [len * i / sweeps, len * (i + 1) / sweeps];
                    walk.visit(simd, &sliced.nodes, 0, 0, streamed.view(&bounds), &mut self.lists)?;
                }
            }
        }
        Ok(())
    }
}

struct Walk<'a> {
    streamed: &'a Streamed,
    sliced: &'a Sliced,
    /// The batch that the first segment of a view belongs to.
    first_batch: usize,
    table: &'a mut PairTable,
    hits: &'a mut Hits,
    cells: &'a mut Cells,
    stop: &'a Stop,
}

impl Walk<'_> {
    /// Joins `view`, which makes none of the claims `excluded`, with the subtree at `nodes[0]`.
    fn visit<S: Planes>(
        &mut self,
        simd: S,
        nodes: &[Node],
        first_leaf: usize,
        excluded: u32,
        view: View,
        lists: &mut [List],
    ) -> Stoppable<()> {
        let node = &nodes[0];
        let (list, deeper) = lists.split_at_mut(1);
        let mut view = view;
        if node.claims != excluded {
            simd.vectorize(
                #[inline(always)]
                || match node.descendants {
                    0 => list[0].narrow::<S, false>(simd, view, node.claims),
                    _ => list[0].narrow::<S, true>(simd, view, node.claims),
                },
            );
            view = list[0].view();
        }
        if view.len() == 0 {
            return Ok(());
        }
        let join_leaf = match self.streamed.quadrant.pairs() {
            1 => Self::join_leaf::<S, 1>,
            2 => Self::join_leaf::<S, 2>,
            3 => Self::join_leaf::<S, 3>,
            4 => Self::join_leaf::<S, 4>,
            5 => Self::join_leaf::<S, 5>,
            6 => Self::join_leaf::<S, 6>,
            pairs => unreachable!("a quadrant with {pairs} pairs of queens"),
        };
        let (mut child, mut leaf) = (1, first_leaf + node.leaves);
        for own in first_leaf..leaf {
            self.stop.check()?;
            join_leaf(self, simd, own, view);
        }
        while child <= node.descendants {
            self.visit(simd, &nodes[child..], leaf, node.claims, view, deeper)?;
            leaf += nodes[child].all_leaves;
            child += 1 + nodes[child].descendants;
        }
        Ok(())
    }

    fn join_leaf<S: Planes, const PAIRS: usize>(&mut self, simd: S, leaf: usize, view: View) {
        let leaf = self.sliced.leaf(leaf);
        let Walk { streamed, table, hits, cells, first_batch, .. } = self;
        simd.vectorize(
            #[inline(always)]
            || table.fill(simd, &streamed.quadrant, &leaf),
        );
        let table = &**table;

        match self.sliced.join {
            Join::Dense => simd.vectorize(
                #[inline(always)]
                || {
                    for (batch, segment) in view.segments().enumerate() {
                        let batch = *first_batch + batch;
                        let cells = cells.batch_mut(batch);
                        // SAFETY: PAIRS is the streamed quadrant's, a segment is a batch, and `cells`
                        // was reset to have a row for each of the sliced sets.
                        unsafe {
                            dense::join_batch::<S, PAIRS>(
                                simd,
                                table,
                                batch,
                                view.codes(segment),
                                leaf.owners,
                                cells,
                            )
                        };
                    }
                },
            ),
            Join::Sparse => simd.vectorize(
                #[inline(always)]
                || {
                    for segment in view.segments() {
                        // SAFETY: PAIRS is the streamed quadrant's.
                        unsafe {
                            hits.join::<S, PAIRS>(
                                simd,
                                table,
                                view.codes(segment),
                                leaf.owners,
                                cells,
                            )
                        };
                    }
                },
            ),
        }
    }
}
