//! Flips, rings, walks and weights.
//!
//! The numbers of the rings decide what the positions of a checkpoint mean, and the order of a walk decides
//! what its drafts mean. So nothing here may ever change what it computes.

use std::cmp::Reverse;

use crate::methods::split::lines::{LineSet, Lines, squeeze, subsets};

/// The line that the flip of a parity keeps: line 0 for the even flip, and line N − 1 for the odd one.
pub(super) fn edge(lines: Lines, parity: usize) -> LineSet {
    match parity {
        0 => lines.all & 1,
        _ => lines.all ^ (lines.all >> 1),
    }
}

/// What the flip of a parity makes of some lines.
pub(super) fn flipped(lines: Lines, parity: usize, set: LineSet) -> LineSet {
    let kept = set & edge(lines, parity);
    let reversed = lines.reverse(set ^ kept);
    match parity {
        0 => kept | reversed << 1,
        _ => kept | reversed >> 1,
    }
}

/// One step of a walk.
#[derive(Clone, Copy)]
pub(super) struct Step {
    pub(super) set: LineSet,
    /// The parity of the flip that made it of the set before. It is `None` where a walk begins.
    pub(super) flip: Option<usize>,
}

impl Step {
    /// Whether this step of black's odd rows changes the black cells of every task.
    pub(super) fn changes_all_black_cells(self, lines: Lines) -> bool {
        self.flip == Some(1) && self.set & edge(lines, 1) != 0
    }
}

/// The sets that flips make of each other, like the beads of a necklace that is turned and mirrored.
///
/// In the **middle layer**, both colours have equally many lines. The left-right mirror swaps the colours, and so
/// leads from one set of that layer to another. A ring of that layer therefore has the complement of each of its sets too.
pub(super) struct Ring {
    /// The sets of even lines, ascending. Those of odd lines are the same, one line further on.
    pub(super) sets: Vec<LineSet>,
}

/// The rings of the sets of so many lines of one parity.
pub(super) struct Layer {
    pub(super) lines: Lines,
    pub(super) number: u32,
    /// The largest come first. Ties repeat work, and the last ring has the most live cells, so the smallest ring
    /// comes last.
    pub(super) rings: Vec<Ring>,
    /// For each ring, the number of the sets in it and in those before it.
    live_sets: Vec<usize>,
}

impl Layer {
    /// The middle layer and those above it. The others are their mirror images.
    pub(super) fn all(lines: Lines) -> Vec<Layer> {
        let numbers = lines.n.div_ceil(4)..=lines.n / 2;
        numbers.map(|number| Layer::new(lines, number)).collect()
    }

    fn new(lines: Lines, number: u32) -> Layer {
        let mut layer = Layer { lines, number, rings: Vec::new(), live_sets: Vec::new() };
        let mut is_listed = vec![false; squeeze(lines.even) + 1];
        for set in subsets(lines.even).filter(|set| set.count_ones() == number) {
            if !is_listed[squeeze(set)] {
                let ring = layer.ring_of(set);
                for &set in ring.sets.iter() {
                    is_listed[squeeze(set)] = true;
                }
                layer.rings.push(ring);
            }
        }
        layer.rings.sort_by_key(|ring| Reverse((ring.sets.len(), ring.sets[0])));
        let mut sets = 0;
        for ring in &layer.rings {
            sets += ring.sets.len();
            layer.live_sets.push(sets);
        }
        layer
    }

    /// The column sets of either parity that are live on the walk of a ring of odd rows.
    pub(super) fn live_sets(&self, odd_ring: usize) -> usize {
        self.live_sets[odd_ring]
    }

    /// The number of sets of either parity in all its rings.
    pub(super) fn all_sets(&self) -> usize {
        self.live_sets[self.rings.len() - 1]
    }

    /// The number of steps of the walk of a ring of odd rows.
    pub(super) fn steps(&self, odd_ring: usize) -> usize {
        let sets = self.rings[odd_ring].sets.len();
        if self.is_middle() { sets.div_ceil(2) } else { sets }
    }

    fn is_middle(&self) -> bool {
        4 * self.number == self.lines.n
    }

    /// N flips in turn bring any set back, and pass through all that flips can make of it.
    fn ring_of(&self, mut set: LineSet) -> Ring {
        let mut sets = vec![set];
        for flip in 0..self.lines.n as usize {
            set = flipped(self.lines, flip % 2, set);
            sets.push(set);
            if self.is_middle() {
                sets.push(set ^ self.lines.even);
            }
        }
        sets.sort_unstable();
        sets.dedup();
        Ring { sets }
    }

    /// The walk of black's odd rows through a ring. In the middle layer, it visits only one of a set and
    /// its complement.
    pub(super) fn walk_of_rows(&self, ring: usize) -> Vec<Step> {
        let sets: Vec<LineSet> = self.rings[ring].sets.iter().map(|set| set << 1).collect();
        let complement = if self.is_middle() { self.lines.odd } else { 0 };
        walks(self.lines, 1, &sets, |set| set.min(set ^ complement))
    }

    /// Walks through the columns of a ring that a colour's members have. Those of black are even, and
    /// those of white are the odd ones that black leaves.
    pub(super) fn walks_of_columns(&self, ring: usize, parity: usize) -> Vec<Step> {
        let own = |&set: &LineSet| if parity == 0 { set } else { self.lines.odd ^ set << 1 };
        let sets: Vec<LineSet> = self.rings[ring].sets.iter().map(own).collect();
        walks(self.lines, parity, &sets, |set| set)
    }

    /// How often a cell counts.
    ///
    /// A cell has four sets of lines: black's even rows, odd rows, even columns and odd columns. The half turn and the
    /// two transpositions give it four images, and each of those sets is the odd rows of one image. We work only the
    /// image whose odd rows have the highest ring, and count it four times.
    ///
    /// Another of the sets may be of that same ring, which we call a **tie**. Several images are then worked, and they
    /// share the weight. Two get 2 each, and four get 1 each. Of three, the one whose even rows do not tie gets all 4.
    ///
    /// The left-right mirror then doubles every weight. Only the board of size 0 is its own mirror image.
    pub(super) fn weight(&self, do_even_rows_tie: bool, tied_column_sets: usize) -> u128 {
        let of_four = match (do_even_rows_tie, tied_column_sets) {
            (false, 0 | 2) => 4,
            (false, _) | (true, 0) => 2,
            (true, 1) => 0,
            (true, _) => 1,
        };
        if self.lines.n == 0 { of_four } else { 2 * of_four }
    }
}

/// Walks through some sets of lines of one parity. Of the sets with the same `name`, it visits only one.
///
/// Most walks are circles, and could begin anywhere. We begin them at a set that has the edge of its own parity,
/// since its cells would all have to be joined anyway. But if a flip leaves some set as it is, the walk turns back there. It is then
/// a path with two ends, and must begin at one of them.
fn walks(
    lines: Lines,
    parity: usize,
    sets: &[LineSet],
    name: impl Fn(LineSet) -> LineSet,
) -> Vec<Step> {
    let keeping_flip = |set: LineSet| (0..2).find(|&it| name(flipped(lines, it, set)) == name(set));
    let mut starts = sets.to_vec();
    starts.sort_by_cached_key(|&set| {
        (keeping_flip(set).is_none(), set & edge(lines, parity) == 0, set)
    });
    let mut steps = Vec::<Step>::new();
    for start in starts {
        let mut step = Step { set: start, flip: None };
        let mut last_flip = keeping_flip(start).unwrap_or(parity);
        while steps.iter().all(|earlier| name(earlier.set) != name(step.set)) {
            steps.push(step);
            last_flip = 1 - last_flip;
            step = Step { set: flipped(lines, last_flip, step.set), flip: Some(last_flip) };
        }
    }
    steps
}
