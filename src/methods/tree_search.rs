//! What the methods that walk a search tree have in common.
//!
//! Such a method numbers the nodes at some depth of its tree, and those numbers are its positions.
//! Their subtrees have nothing to do with each other, so a unit of work is simply an interval of
//! positions.

use super::Layout;
use crate::engine::{Interval, Steps, Stop, UnitLog, Units, Worker, cut, spread_over, width};
use crate::error::Result;
use crate::random::Random;

/// Returns the sum of an interval that lies within one part. It owns one thread's scratch space. A
/// lone position may take any time, and is searched with bookmarks. A wider interval must be short.
pub(crate) type Searcher<'a> = Box<dyn FnMut(Interval, &UnitLog, &Stop) -> Result<u128> + 'a>;

pub(crate) trait TreeSearch: Sync {
    fn layout(&self) -> Layout;

    /// A guess at the time of a position, relative to the others. It is 0 if the choices that the position
    /// names cannot all be made. Shards are dealt by this answer, so it must never change.
    fn effort(&self, _position: u64) -> f64 {
        1.0
    }

    /// False for a part that is known to hold no work. Such a part is not cut into units.
    fn has_work(&self, _part: u64) -> bool {
        true
    }

    /// The number of positions in a unit, if each thread has so many to do. It divides a part.
    fn unit_width(&self, _positions_per_thread: u64) -> u64 {
        self.layout().part_width
    }

    /// The memory that one thread needs.
    fn thread_bytes(&self) -> u64 {
        1 << 18
    }

    fn searcher(&self) -> Searcher<'_>;

    /// The most choices that [`TreeSearch::dive`] can make.
    fn depth(&self) -> usize;

    /// Makes `depth` random choices, searches the subtree below them, and returns the product of
    /// the numbers of choices that there were. That product times the time of the subtree is an
    /// unbiased guess at the time of the whole tree (Knuth, 1975).
    fn dive(&self, depth: usize, random: &mut Random, stop: &Stop) -> Result<f64>;
}

/// The units of a tree search. They are numbered without being listed, since a large board has
/// hundreds of millions.
pub(crate) struct Subtrees<'a> {
    search: &'a dyn TreeSearch,
    segments: Vec<Segment>,
    len: u64,
}

/// An interval within one part. Its units end at the multiples of `unit_width`.
struct Segment {
    interval: Interval,
    unit_width: u64,
    first_unit: u64,
    has_work: bool,
}

impl<'a> Subtrees<'a> {
    pub(crate) fn new(search: &'a dyn TreeSearch, todo: &[Interval], threads: usize) -> Self {
        let part_width = search.layout().part_width;
        let in_parts = || todo.iter().flat_map(|interval| cut(interval.clone(), part_width));
        let has_work = |segment: &Interval| search.has_work(segment.start / part_width);
        let positions = width(&in_parts().filter(has_work).collect::<Vec<_>>());
        let usual_width = search.unit_width(positions / threads as u64);
        let mut segments = Vec::new();
        let mut len = 0;
        for interval in in_parts() {
            let has_work = has_work(&interval);
            let first_unit = len;
            let unit_width = if has_work { usual_width } else { part_width };
            len += interval.end.div_ceil(unit_width) - interval.start / unit_width;
            segments.push(Segment { interval, unit_width, first_unit, has_work });
        }
        Subtrees { search, segments, len }
    }

    fn interval(&self, unit: u64) -> Interval {
        let index = self.segments.partition_point(|segment| segment.first_unit <= unit) - 1;
        let Segment { interval, unit_width, first_unit, .. } = &self.segments[index];
        let start = (interval.start / unit_width + unit - first_unit) * unit_width;
        start.max(interval.start)..interval.end.min(start + unit_width)
    }
}

impl Units for Subtrees<'_> {
    fn len(&self) -> u64 {
        self.len
    }

    fn effort(&self, unit: u64) -> f64 {
        let sample = spread_over(self.interval(unit), 16);
        sample.map(|(position, weight)| weight * self.search.effort(position)).sum()
    }

    fn worker(&self) -> Worker<'_> {
        let mut searcher = self.search.searcher();
        Box::new(move |unit, log, stop| {
            let interval = self.interval(unit);
            Ok(vec![(interval.clone(), searcher(interval, log, stop)?)])
        })
    }

    /// Progress is told in whole parts, however finely they were cut for the threads.
    fn steps(&self, done: u64) -> Steps {
        let ends = self.segments.iter().skip(1).map(|next| next.first_unit).chain([self.len]);
        let mut steps = Steps { done: 0, total: 0, name: Some("subtrees") };
        for (_, end) in self.segments.iter().zip(ends).filter(|(segment, _)| segment.has_work) {
            steps.done += u64::from(end <= done);
            steps.total += 1;
        }
        steps
    }
}

/// Guesses the number of nodes at each depth of a tree without searching it. The same tree gets the
/// same guess.
///
/// It goes down level by level, and keeps at most `paths` random nodes of each, which stand for
/// those that were dropped. Single random paths would nearly all die in a tree with few deep nodes.
/// `branch` adds the children of a node at some depth to a list.
pub(crate) fn guess_level_widths<Node>(
    root: Node,
    paths: usize,
    branch: impl Fn(Node, usize, &mut Vec<Node>),
) -> Vec<f64> {
    let mut random = Random::new(0);
    let mut level = vec![root];
    let mut widths = Vec::new();
    // The number of nodes that each node of `level` stands for.
    let mut weight = 1.0;
    while !level.is_empty() {
        let depth = widths.len();
        widths.push(weight * level.len() as f64);
        let mut children = Vec::new();
        for node in level.drain(..) {
            branch(node, depth, &mut children);
        }
        weight *= (children.len() as f64 / paths as f64).max(1.0);
        while level.len() < paths && !children.is_empty() {
            level.push(children.swap_remove(random.index(children.len())));
        }
    }
    widths
}

/// The sum of each part, counted on this thread.
#[cfg(test)]
pub(crate) fn part_sums(search: &dyn TreeSearch) -> Vec<u128> {
    let layout = search.layout();
    let mut searcher = search.searcher();
    let parts = cut(0..layout.positions(), layout.part_width);
    parts.map(|part| searcher(part, &UnitLog::new(&()), &Stop::default()).unwrap()).collect()
}
