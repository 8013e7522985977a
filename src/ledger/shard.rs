//! Deals a count out to shards. The deal is part of the checkpoint format: it must never change.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::fmt;
use std::str::FromStr;

use super::Problem;
use crate::engine::{Interval, strata};
use crate::text::excerpt;
use crate::{Error, Method, Result};

const MOST_SHARDS: usize = 65_536;

/// With many stripes to a shard, the errors of their guessed costs even out.
const STRIPES_PER_SHARD: u64 = 1024;
const MOST_STRIPES: u64 = 1 << 22;

/// The positions whose cost is looked at, over all stripes.
const COST_SAMPLES: u64 = 1 << 23;

/// One of several parts of a count that cost about the same. Written `2/8`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    index: usize,
    of: usize,
}

impl Shard {
    pub(crate) const WHOLE: Shard = Shard { index: 1, of: 1 };

    /// Shard `index`, from 1, of at most 65,536.
    pub fn new(index: usize, of: usize) -> Result<Shard> {
        if index == 0 || index > of || of > MOST_SHARDS {
            return Err(Error::Invalid(format!(
                "there is no shard {index}/{of}; i/k needs 1 ≤ i ≤ k ≤ {MOST_SHARDS}"
            )));
        }
        Ok(Shard { index, of })
    }

    /// Which shard this is, from 1.
    pub fn index(self) -> usize {
        self.index
    }

    /// How many shards there are.
    pub fn of(self) -> usize {
        self.of
    }

    /// This shard's positions, ascending.
    pub(crate) fn intervals(self, problem: Problem) -> Result<Vec<Interval>> {
        let deal = Deal::new(problem, self.of)?;
        let mut intervals = Vec::<Interval>::new();
        for (stripe, _) in (0..).zip(&deal.owners).filter(|&(_, &owner)| owner == self.index) {
            match intervals.last_mut() {
                Some(last) if last.end == stripe * deal.width => last.end += deal.width,
                _ => intervals.push(stripe * deal.width..(stripe + 1) * deal.width),
            }
        }
        Ok(intervals)
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.of)
    }
}

impl FromStr for Shard {
    type Err = Error;

    fn from_str(text: &str) -> Result<Shard> {
        let numbers = text
            .split_once('/')
            .and_then(|(index, of)| index.trim().parse().ok().zip(of.trim().parse().ok()));
        let (index, of) = numbers.ok_or_else(|| {
            Error::Invalid(format!("{} is not a shard; write i/k, such as 2/8", excerpt(text)))
        })?;
        Shard::new(index, of)
    }
}

/// The positions, cut into equal stripes, and the shard that owns each.
pub(super) struct Deal {
    pub(super) width: u64,
    pub(super) owners: Vec<usize>,
}

impl Deal {
    /// The costliest stripe that is left always goes to the shard that has the least so far.
    pub(super) fn new(problem: Problem, shards: usize) -> Result<Deal> {
        let plan = problem.layout()?;
        let positions = plan.whole().end;
        if shards == 1 {
            return Ok(Deal { width: positions, owners: vec![1] });
        }
        let factor = if problem.method == Method::Rows { problem.n as u64 } else { 2 };
        let mut width = plan.part_width();
        while width > 1
            && positions / width < STRIPES_PER_SHARD * shards as u64
            && positions / width * factor <= MOST_STRIPES
        {
            width /= factor;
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
        Ok(Deal { width, owners })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Shards that were started with one release must be the same work in the next.
    #[test]
    fn the_deal_never_changes() {
        let deals = [
            (16, Method::Colour, 3),
            (19, Method::Colour, 8),
            (25, Method::Colour, 100),
            (12, Method::Rows, 5),
        ];
        let fingerprints = deals.map(|(n, method, shards)| {
            let deal = Deal::new(Problem { n, method }, shards).unwrap();
            crc32fast::hash(format!("{} {:?}", deal.width, deal.owners).as_bytes())
        });
        assert_eq!(fingerprints, [117301124, 1686379327, 4067988872, 4003280219]);
    }
}
