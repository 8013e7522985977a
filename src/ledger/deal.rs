//! Deals a count out to shards. The deal is part of the checkpoint format: it must never change.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::engine::{Chain, Interval, Plan, Section, strata};

/// With many stripes to a shard, the errors of their guessed costs even out.
const STRIPES_PER_SHARD: u64 = 1024;
const MOST_STRIPES: u64 = 1 << 22;

/// The positions whose cost is looked at, over all stripes.
const COST_SAMPLES: u64 = 1 << 23;

/// The positions, cut into stripes, and the shard that owns each. Each section is dealt by itself.
pub(crate) struct Deal(Vec<Stripes>);

struct Stripes {
    start: u64,
    width: u64,
    /// Shards are numbered from 1.
    owners: Vec<usize>,
}

impl Deal {
    pub(crate) fn new(plan: &Chain, shards: usize) -> Deal {
        Deal(plan.sections.iter().map(|section| Stripes::new(section, shards)).collect())
    }

    /// Every stripe with its owner, ascending.
    pub(crate) fn stripes(&self) -> impl Iterator<Item = (Interval, usize)> {
        self.0.iter().flat_map(|&Stripes { start, width, ref owners }| {
            let starts = (0..).map(move |stripe| start + stripe * width);
            starts.zip(owners).map(move |(start, &owner)| (start..start + width, owner))
        })
    }

    /// A shard's positions, ascending. No interval spans two sections.
    pub(crate) fn intervals(&self, shard: usize) -> Vec<Interval> {
        let mut intervals = Vec::<Interval>::new();
        for (stripe, _) in self.stripes().filter(|&(_, owner)| owner == shard) {
            let is_first = self.0.iter().any(|section| section.start == stripe.start);
            match intervals.last_mut() {
                Some(last) if last.end == stripe.start && !is_first => last.end = stripe.end,
                _ => intervals.push(stripe),
            }
        }
        intervals
    }
}

impl Stripes {
    /// The costliest stripe that is left always goes to the shard that has the least so far.
    fn new(section: &Section, shards: usize) -> Stripes {
        let (plan, start): (&dyn Plan, _) = (&*section.plan, section.positions.start);
        let positions = plan.whole().end;
        if shards == 1 {
            return Stripes { start, width: positions, owners: vec![1] };
        }
        let mut width = plan.part_width();
        while width > 1
            && positions / width < STRIPES_PER_SHARD * shards as u64
            && positions / width * plan.radix() <= MOST_STRIPES
        {
            width /= plan.radix();
        }
        let stripes = positions / width;
        let cost = |stripe: u64| {
            let sample = strata(stripe * width..(stripe + 1) * width, COST_SAMPLES / stripes);
            sample.map(|(position, weight)| plan.cost(position) * weight).sum::<f64>() as u128
        };
        let mut by_cost: Vec<_> =
            (0..stripes).map(|stripe| (Reverse(cost(stripe)), stripe as usize)).collect();
        by_cost.sort_unstable();

        let mut loads: BinaryHeap<_> = (1..=shards).map(|shard| Reverse((0u128, shard))).collect();
        let mut owners = vec![0; stripes as usize];
        for (Reverse(cost), stripe) in by_cost {
            match loads.peek_mut() {
                Some(mut least) if cost > 0 => {
                    (owners[stripe], least.0.0) = (least.0.1, least.0.0 + cost)
                }
                // Stripes that look empty are spread evenly, in case a sample missed their work.
                _ => owners[stripe] = stripe % shards + 1,
            }
        }
        Stripes { start, width, owners }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::job::{Job, Way};
    use crate::{Board, Method, Problem, Square, Turn};

    fn fingerprint(job: Job, shards: usize) -> u32 {
        let sections = Deal::new(&job.layout().unwrap(), shards).0;
        let text = sections.iter().map(|it| format!("{} {:?}", it.width, it.owners));
        crc32fast::hash(text.collect::<String>().as_bytes())
    }

    /// Shards that were started with one release must be the same work in the next.
    #[test]
    fn the_deal_never_changes() {
        let deals = [
            (16, Method::Colour, 3),
            (19, Method::Colour, 8),
            (25, Method::Colour, 100),
            (12, Method::Rows, 5),
        ];
        assert_eq!(
            deals.map(|(n, method, shards)| fingerprint(Job::plain(n, method).unwrap(), shards)),
            [117301124, 1686379327, 4067988872, 4003280219]
        );
    }

    #[test]
    fn the_deals_of_format_2_never_change() {
        let (board, square) = (Board::new(13).unwrap(), [Square::new(1, 4)]);
        let [given, blocked] =
            [board.clone().with_queens(square), board.clone().with_blocked(square)]
                .map(|board| Problem::Solutions(board.unwrap()));
        let jobs = [
            (given.clone(), Way::Colour),
            (given, Way::Tightest),
            (blocked, Way::Colour),
            (Problem::Solutions(board.with_torus(true)), Way::Rows),
            (Problem::Classes(13), Way::Colour),
            (Problem::Symmetric(17, Turn::Half), Way::Rows),
        ];
        assert_eq!(
            jobs.map(|(problem, way)| fingerprint(Job { problem, way }, 3)),
            [479881966, 3058267981, 2882034630, 3308832350, 3137450762, 397820653]
        );
    }
}
