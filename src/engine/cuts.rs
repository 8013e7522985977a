//! Plans whose positions share no work, so that a unit is simply an interval.

use std::time::{Duration, Instant};

use fastrand::Rng;

use super::plan::{Interval, Plan, Prober, Trial, Units, Worker, cut, width};
use super::stop::Stop;
use crate::Result;

/// Counts an interval with one thread's scratch space.
pub(crate) type Searcher<'a> = Box<dyn FnMut(Interval, &Stop) -> Result<u128> + 'a>;

/// A method that counts any interval by itself. That makes it a [`Plan`].
pub(crate) trait Search: Sync {
    /// The parts, and the positions in each.
    fn shape(&self) -> (u64, u64);

    /// The base in which its positions are numbers.
    fn radix(&self) -> u64 {
        2
    }

    /// False for a part that is known to hold no work, which is then not cut.
    fn has_work(&self, _part: u64) -> bool {
        true
    }

    /// The positions in a unit, a divisor of the part's width, if each thread has so many to do.
    fn unit_width(&self, _positions_per_thread: u64) -> u64 {
        self.shape().1
    }

    /// Serves as both [`Plan::cost`] and [`Plan::effort`].
    fn position_cost(&self, _position: u64) -> f64 {
        1.0
    }

    /// Whether progress is told in whole parts, however finely they were cut.
    fn counts_subtrees(&self) -> bool {
        false
    }

    fn thread_bytes(&self) -> u64 {
        1 << 18
    }

    fn searcher(&self) -> Searcher<'_>;

    /// The most queens that [`Search::dive`] may place at random.
    fn depth(&self) -> usize {
        0
    }

    /// Places up to `depth` queens at random, searches all that lies below them, and gives the
    /// number of such subtrees that it stands for (Knuth, 1975).
    fn dive(&self, _depth: usize, random: &mut Rng, stop: &Stop) -> Result<f64> {
        let (parts, width) = self.shape();
        let part = random.u64(..parts.max(1));
        if part < parts {
            self.searcher()(part * width..(part + 1) * width, stop)?;
        }
        Ok(parts as f64)
    }
}

impl<S: Search> Plan for S {
    fn parts(&self) -> u64 {
        self.shape().0
    }

    fn part_width(&self) -> u64 {
        self.shape().1
    }

    fn cost(&self, position: u64) -> f64 {
        self.position_cost(position)
    }

    fn effort(&self, position: u64) -> f64 {
        self.position_cost(position)
    }

    fn subtrees(&self) -> Option<Vec<bool>> {
        self.counts_subtrees().then(|| (0..self.parts()).map(|part| self.has_work(part)).collect())
    }

    fn memory(&self, threads: usize) -> u64 {
        threads as u64 * self.thread_bytes()
    }

    fn radix(&self) -> u64 {
        Search::radix(self)
    }

    fn units(&self, todo: &[Interval], threads: usize) -> Box<dyn Units + '_> {
        let part_width = self.part_width();
        let pieces = || todo.iter().flat_map(|interval| cut(interval.clone(), part_width));
        let has_work = |piece: &Interval| self.has_work(piece.start / part_width);
        let positions = width(&pieces().filter(has_work).collect::<Vec<_>>());
        let unit_width = self.unit_width(positions / threads as u64);
        let mut len = 0;
        let stretches = pieces().map(|interval| {
            let width = if has_work(&interval) { unit_width } else { part_width };
            let first_unit = len;
            len += interval.end.div_ceil(width) - interval.start / width;
            Stretch { interval, width, first_unit }
        });
        Box::new(Cuts { search: self, stretches: stretches.collect(), len })
    }

    fn trial(&self, todo: &[Interval], _: usize, _: Duration) -> Box<dyn Trial + '_> {
        let [part, all] = [todo, &[self.whole()]].map(|todo| self.sampled_effort(todo, 1 << 16));
        Box::new(Dives { search: self, share: if part < all { part / all } else { 1.0 } })
    }
}

struct Dives<'a, S> {
    search: &'a S,
    share: f64,
}

impl<S: Search> Trial for Dives<'_, S> {
    fn prober(&self) -> Prober<'_> {
        let mut chosen = None;
        Box::new(move |random, stop| {
            let depth = match chosen {
                Some(depth) => depth,
                None => *chosen.insert(self.choose_depth(random, stop)?),
            };
            let start = Instant::now();
            let subtrees = self.search.dive(depth, random, stop)?;
            Ok(self.share * subtrees * start.elapsed().as_secs_f64())
        })
    }

    fn memory(&self, threads: usize) -> u64 {
        self.search.memory(threads)
    }
}

impl<S: Search> Dives<'_, S> {
    /// The deepest at which subtrees are large enough to be searched at the usual speed.
    fn choose_depth(&self, random: &mut Rng, stop: &Stop) -> Result<usize> {
        const DIVES: u32 = 16;
        const LONG_ENOUGH: Duration = Duration::from_millis(2);
        for depth in (1..=self.search.depth()).rev() {
            let start = Instant::now();
            for _ in 0..DIVES {
                self.search.dive(depth, random, stop)?;
                if start.elapsed() > DIVES * LONG_ENOUGH {
                    return Ok(depth);
                }
            }
        }
        Ok(0)
    }
}

/// An interval inside one part, cut at the multiples of `width`.
struct Stretch {
    interval: Interval,
    width: u64,
    first_unit: u64,
}

/// Units that are numbered without being listed: a large board has hundreds of millions.
struct Cuts<'a, S> {
    search: &'a S,
    stretches: Vec<Stretch>,
    len: u64,
}

impl<S> Cuts<'_, S> {
    fn interval(&self, unit: u64) -> Interval {
        let index = self.stretches.partition_point(|stretch| stretch.first_unit <= unit) - 1;
        let Stretch { interval, width, first_unit } = &self.stretches[index];
        let start = (interval.start / width + unit - first_unit) * width;
        start.max(interval.start)..interval.end.min(start + width)
    }
}

impl<S: Search> Units for Cuts<'_, S> {
    fn len(&self) -> u64 {
        self.len
    }

    fn effort(&self, unit: u64) -> f64 {
        self.search.sampled_effort(&[self.interval(unit)], 16)
    }

    fn worker(&self) -> Worker<'_> {
        let mut searcher = self.search.searcher();
        Box::new(move |unit, _, stop| {
            let interval = self.interval(unit);
            Ok(vec![(interval.clone(), searcher(interval, stop)?)])
        })
    }
}
