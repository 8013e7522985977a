//! **Nothing in this file may ever change what it computes.**
//!
//! Shards that were started with one release must be the same work in the next, or they could not
//! be merged. This file decides which positions a shard gets; `plan/shard_rule.rs` has its method. It shares no
//! number with the code that is tuned for speed, and uses only arithmetic that rounds alike on every
//! machine. Its guesses need only be fair; a poor one makes a shard slow, and never wrong.
//!
//! It rests on a few answers from the methods, which are frozen with it and say so:
//!
//! - what each position means: every method's `layout`, and the terms in `plan/formula.rs`;
//! - `TreeSearch::effort`, `ColourSplit::task_size` and `Rings::size_of`.
//!
//! The tests below, and the files in `tests/samples/`, fail if any of this changes.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::engine::Interval;
use crate::methods::Layout;
use crate::methods::colour::TaskSize;
use crate::methods::rings::PositionSize;
use crate::plan::{Algorithm, Plan, Term};

/// With many stripes to a shard, the errors of their guessed costs even out.
const STRIPES_PER_SHARD: u64 = 1024;
/// Neighbouring positions of the rings method are faster together, so it gets wider stripes.
const RING_STRIPES_PER_SHARD: u64 = 256;
const MOST_STRIPES: u64 = 1 << 22;

/// The number of positions whose cost is looked at, over all the stripes of a term.
const COST_SAMPLES: u64 = 1 << 23;

/// Which shard counts which positions. The positions of each term are cut into equal intervals,
/// which we call stripes, and those are dealt out like cards.
pub(crate) struct Deal(Vec<Stripes>);

/// The stripes of one term.
struct Stripes {
    start: u64,
    width: u64,
    /// The shard of each stripe, numbered from 1.
    owners: Vec<usize>,
}

impl Deal {
    pub(crate) fn new(plan: &Plan, shards: usize) -> Deal {
        Deal(plan.terms.iter().map(|term| Stripes::new(term, shards)).collect())
    }

    /// Every stripe with its owner, ascending.
    pub(crate) fn stripes(&self) -> impl Iterator<Item = (Interval, usize)> {
        self.0.iter().flat_map(|&Stripes { start, width, ref owners }| {
            let starts = (0..).map(move |stripe| start + stripe * width);
            starts.zip(owners).map(move |(start, &owner)| (start..start + width, owner))
        })
    }

    /// A shard's positions, ascending. No interval spans two terms.
    pub(crate) fn intervals(&self, shard: usize) -> Vec<Interval> {
        let mut intervals = Vec::<Interval>::new();
        for (stripe, _) in self.stripes().filter(|&(_, owner)| owner == shard) {
            let begins_term = self.0.iter().any(|term| term.start == stripe.start);
            match intervals.last_mut() {
                Some(last) if last.end == stripe.start && !begins_term => last.end = stripe.end,
                _ => intervals.push(stripe),
            }
        }
        intervals
    }
}

impl Stripes {
    /// The costliest stripe that is left always goes to the shard that has the least so far.
    fn new(term: &Term, shards: usize) -> Stripes {
        let start = term.positions.start;
        let positions = term.layout().positions();
        if shards == 1 {
            return Stripes { start, width: positions, owners: vec![1] };
        }
        let Layout { part_width: mut width, radix, .. } = term.layout();
        let stripes_per_shard = match term.algorithm {
            Algorithm::Rings(_) => RING_STRIPES_PER_SHARD,
            _ => STRIPES_PER_SHARD,
        };
        while width > 1
            && positions / width < stripes_per_shard * shards as u64
            && positions / width * radix <= MOST_STRIPES
        {
            width /= radix;
        }
        let stripes = positions / width;
        let cost = |stripe: u64| {
            let sample = sample(stripe * width..(stripe + 1) * width, COST_SAMPLES / stripes);
            sample.map(|(position, weight)| cost(term, position) * weight).sum::<f64>() as u128
        };
        let mut by_cost: Vec<_> =
            (0..stripes).map(|stripe| (Reverse(cost(stripe)), stripe as usize)).collect();
        by_cost.sort_unstable();

        let mut loads: BinaryHeap<_> = (1..=shards).map(|shard| Reverse((0u128, shard))).collect();
        let mut owners = vec![0; stripes as usize];
        for (Reverse(cost), stripe) in by_cost {
            match loads.peek_mut() {
                Some(mut least) if cost > 0 => {
                    let Reverse((load, shard)) = &mut *least;
                    owners[stripe] = *shard;
                    *load += cost;
                }
                // Stripes that look empty are spread evenly, in case the sample missed their work.
                _ => owners[stripe] = stripe % shards + 1,
            }
        }
        Stripes { start, width, owners }
    }
}

/// Yields at most `samples` positions of an interval, each with the number that it stands for.
fn sample(interval: Interval, samples: u64) -> impl Iterator<Item = (u64, f64)> {
    let len = interval.end - interval.start;
    let samples = samples.min(len);
    (0..samples).map(move |i| {
        let [from, to] =
            [i, i + 1].map(|i| (u128::from(len) * u128::from(i) / u128::from(samples)) as u64);
        // An even stride would see only one pattern of low bits.
        let scatter = (interval.start + from).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        let scatter = (scatter ^ scatter >> 29).wrapping_mul(0xBF58_476D_1CE4_E5B9) >> 32;
        (interval.start + from + scatter % (to - from), (to - from) as f64)
    })
}

/// What one of a term's own positions is worth when shards are dealt.
fn cost(term: &Term, position: u64) -> f64 {
    match &term.algorithm {
        Algorithm::Search(search) => search.effort(position),
        Algorithm::Rings(rings) => rings.size_of(position).map_or(0.0, rings_cost),
        Algorithm::Colour(split) => split.task_size(position).map_or(0.0, task_cost),
    }
}

/// Rings spare about the same share of the work of every task.
fn rings_cost(PositionSize { n, layer, tasks, column_sets }: PositionSize) -> f64 {
    let rows = [[layer; 2], [n / 2 - layer; 2]];
    tasks as f64 * task_cost(TaskSize { n, rows, column_sets: [column_sets; 2] })
}

fn task_cost(TaskSize { n, rows: [black, white], column_sets }: TaskSize) -> f64 {
    let [even_sets, odd_sets] = column_sets.map(|sets| sets as f64);
    100.0
        + 0.15 * even_sets * odd_sets
        + colour_cost(n, black, [even_sets, odd_sets])
        + colour_cost(n, white, [odd_sets, even_sets])
}

/// The cost of one colour, from the number of its queens on even and on odd rows, and the number of
/// column sets that each of those two halves may have.
fn colour_cost(n: u32, [on_even, on_odd]: [u32; 2], [sets_on_even, sets_on_odd]: [f64; 2]) -> f64 {
    let n = f64::from(n.max(5));
    let placements_per_set = |queens: u32| {
        let mut ways = 1.0;
        let mut apart = 1.0;
        for queen in 1..=queens {
            ways *= f64::from(queen) * apart;
            apart *= 1.0 - 4.34 / n;
        }
        ways
    };
    // Each placement on even rows is tested against some vectors of 512 of those on odd rows. The
    // more queens the colour has, the fewer of the vectors that is.
    let root = (1.0 + sets_on_odd * placements_per_set(on_odd) / 512.0).sqrt();
    let vectors_met = match f64::from(on_even + on_odd) / n {
        ..0.6 => root * root.sqrt() * root.sqrt().sqrt(),
        ..0.68 => 1.6 * root * root.sqrt().sqrt(),
        _ => 2.3 * root,
    };
    0.2 * f64::from(on_even) * sets_on_even * placements_per_set(on_even) * vectors_met
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::{Board, Square};
    use crate::methods::Method;
    use crate::plan::plain_problem;
    use crate::problem::{Problem, Turn};
    use crate::simd::Kernel;

    fn fingerprint(problem: Problem, method: Method, shards: usize) -> u32 {
        let terms = Deal::new(&Plan::by(&problem, method, Kernel::Auto).unwrap(), shards).0;
        let text = terms.iter().map(|it| format!("{} {:?}", it.width, it.owners));
        crc32fast::hash(text.collect::<String>().as_bytes())
    }

    #[test]
    fn the_deal_never_changes() {
        let deals = [
            (16, Method::Colour, 3),
            (19, Method::Colour, 8),
            (25, Method::Colour, 100),
            (12, Method::Rows, 5),
        ];
        assert_eq!(
            deals.map(|(n, method, shards)| fingerprint(plain_problem(n).unwrap(), method, shards)),
            [117301124, 1686379327, 4067988872, 4003280219]
        );
    }

    #[test]
    fn the_deals_of_rings_never_change() {
        let deals = [(12, 2), (18, 3), (24, 4), (30, 1000)];
        assert_eq!(
            deals.map(|(n, shards)| fingerprint(plain_problem(n).unwrap(), Method::Rings, shards)),
            [3_673_622_598, 284_148_312, 1_930_483_861, 200_085_354]
        );
    }

    #[test]
    fn the_deals_of_the_torus_never_change() {
        let torus = |n| Problem::Solutions(Board::new(n).unwrap().with_torus(true));
        let deals = [(13, 2), (29, 4)];
        assert_eq!(
            deals.map(|(n, shards)| fingerprint(torus(n), Method::Triangles, shards)),
            [3_654_070_145, 3_336_049_150]
        );
    }

    #[test]
    fn the_deals_of_format_2_never_change() {
        let board = Board::new(13).unwrap();
        let square = [Square::new(1, 4)];
        let [given, blocked] =
            [board.clone().with_queens(square), board.clone().with_blocked(square)]
                .map(|board| Problem::Solutions(board.unwrap()));
        let jobs = [
            (given.clone(), Method::Colour),
            (given, Method::Tightest),
            (blocked, Method::Colour),
            (Problem::Solutions(board.with_torus(true)), Method::Rows),
            (Problem::Classes(13), Method::Colour),
            (Problem::Symmetric(17, Turn::Half), Method::Rows),
        ];
        assert_eq!(
            jobs.map(|(problem, method)| fingerprint(problem, method, 3)),
            [479881966, 3058267981, 2882034630, 3308832350, 3137450762, 397820653]
        );
    }
}
