//! One term of a plan: a count by one method, and the place of its positions in the plan.

use crate::board::Board;
use crate::engine::{Interval, Units, spread_over, width};
use crate::error::Result;
use crate::methods::colour::ColourSplit;
use crate::methods::rings::Rings;
use crate::methods::rows::RowSearch;
use crate::methods::symmetric::{DistanceSearch, ImageSearch};
use crate::methods::teaching::{ArraySearch, PermutationSearch};
use crate::methods::tightest::TightestSearch;
use crate::methods::tree_search::{Subtrees, TreeSearch};
use crate::methods::triangles::Triangles;
use crate::methods::{Layout, Method};
use crate::problem::Problem;
use crate::simd::Isa;

/// A method, set up for one board.
pub(crate) enum Algorithm {
    Colour(Box<ColourSplit>),
    Rings(Box<Rings>),
    Search(Box<dyn TreeSearch>),
}

impl Algorithm {
    /// The problem is a single count, and the method can count it.
    pub(super) fn new(problem: &Problem, method: Method, isa: Isa) -> Result<Algorithm> {
        let empty = Board::new(problem.size())?;
        let board = if let Problem::Solutions(board) = problem { board } else { &empty };
        Ok(Algorithm::Search(match (problem, method) {
            (&Problem::Symmetric(n, turn), Method::Images) => Box::new(ImageSearch::new(n, turn)),
            (&Problem::Symmetric(n, turn), _) => Box::new(DistanceSearch::new(n, turn)),
            (Problem::Nodes(_), Method::Array) => Box::new(ArraySearch::new(board)?.of_nodes()),
            (Problem::Nodes(_), _) => Box::new(RowSearch::nodes(board, isa)),
            (_, Method::Rings) if board.is_empty() => {
                return Ok(Algorithm::Rings(Rings::new(board.size(), isa).into()));
            }
            // Beside the empty board, a count by rings may have terms with given queens.
            (_, Method::Colour | Method::Rings) => {
                return Ok(Algorithm::Colour(ColourSplit::new(board, isa).into()));
            }
            (_, Method::Triangles) => Box::new(Triangles::new(board.size(), isa)),
            (_, Method::Tightest) => Box::new(TightestSearch::new(board)?),
            (_, Method::Array) => Box::new(ArraySearch::new(board)?),
            (_, Method::Permutations) => Box::new(PermutationSearch::new(board)?),
            _ => Box::new(RowSearch::solutions(board, isa)),
        }))
    }

    fn layout(&self) -> Layout {
        match self {
            Algorithm::Colour(split) => split.layout(),
            Algorithm::Rings(rings) => rings.layout(),
            Algorithm::Search(search) => search.layout(),
        }
    }
}

pub(crate) struct Term {
    pub(crate) algorithm: Algorithm,
    /// Where its positions lie in the plan. The algorithm numbers them from 0; we call those
    /// numbers the term's own.
    pub(crate) positions: Interval,
    /// Whether it takes next to no time beside the other terms.
    pub(crate) is_brief: bool,
}

impl Term {
    pub(super) fn new(algorithm: Algorithm, first: u64, is_brief: bool) -> Term {
        Term { positions: first..first + algorithm.layout().positions(), algorithm, is_brief }
    }

    pub(crate) fn layout(&self) -> Layout {
        self.algorithm.layout()
    }

    /// Its share of some intervals of the plan, in its own numbers.
    pub(super) fn own(&self, intervals: &[Interval]) -> Vec<Interval> {
        let Interval { start, end } = self.positions;
        let own = |position: u64| position.clamp(start, end) - start;
        intervals.iter().map(|it| own(it.start)..own(it.end)).filter(|it| !it.is_empty()).collect()
    }

    /// The same, divided into lists that [`Term::units`] can take at once.
    pub(super) fn waves(&self, intervals: &[Interval]) -> Vec<Vec<Interval>> {
        let own = self.own(intervals);
        match &self.algorithm {
            _ if own.is_empty() => Vec::new(),
            Algorithm::Colour(split) => split.waves(&own),
            Algorithm::Rings(_) | Algorithm::Search(_) => vec![own],
        }
    }

    pub(super) fn units(&self, wave: &[Interval], threads: usize) -> Box<dyn Units + '_> {
        match &self.algorithm {
            Algorithm::Colour(split) => split.units(wave, threads),
            Algorithm::Rings(rings) => rings.units(wave, threads),
            Algorithm::Search(search) => Box::new(Subtrees::new(&**search, wave, threads)),
        }
    }

    pub(super) fn memory(&self, threads: usize) -> u64 {
        match &self.algorithm {
            Algorithm::Colour(split) => split.memory(threads),
            Algorithm::Rings(rings) => rings.memory(threads),
            Algorithm::Search(search) => threads as u64 * search.thread_bytes(),
        }
    }

    /// A guess at the relative time of some of its own intervals, from about `samples` positions.
    pub(super) fn effort(&self, intervals: &[Interval], samples: u64) -> f64 {
        let at = |position: u64| match &self.algorithm {
            Algorithm::Colour(split) => split.effort(position),
            Algorithm::Rings(rings) => rings.effort(position),
            Algorithm::Search(search) => search.effort(position),
        };
        // The sample is drawn from the intervals as if each began where the one before it ends.
        let first = intervals.first().map_or(0, |first| first.start);
        let mut effort = 0.0;
        let mut index = 0;
        let mut skipped = 0;
        for (drawn, weight) in spread_over(first..first + width(intervals), samples) {
            while drawn + skipped >= intervals[index].end {
                skipped += intervals[index + 1].start - intervals[index].end;
                index += 1;
            }
            effort += weight * at(drawn + skipped);
        }
        effort
    }
}
