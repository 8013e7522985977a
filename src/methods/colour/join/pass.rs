//! The loop of the join: for each key, narrow the partners, and pass the members by the survivors.

use super::cells::Cells;
use super::entries::{Entries, Hand, MOST_VECTORS, Prepared};
use super::members::Members;
use super::narrow::Narrower;
use crate::engine::{Stop, Stoppable};
use crate::methods::colour::tables::Placements;
use crate::methods::colour::tables::code::{FEW_TAILS, MANY_TAILS, Reach};
use crate::simd::Bytes;

/// The members of one key, and the entries of some of its survivors.
#[derive(Clone, Copy)]
pub(super) struct Pass<'a, const VECTORS: usize> {
    pub(super) members: &'a Members<'a>,
    pub(super) key: usize,
    pub(super) entries: Prepared<'a, VECTORS>,
}

/// A way to get fits out of vectors and into cells. It decides which survivor takes which slot.
pub(super) trait Tally {
    /// The vectors that these survivors need.
    fn begin<S: Bytes>(&mut self, simd: S, survivors: &Placements) -> usize;

    /// Fills the next of those.
    fn deal<S: Bytes>(&mut self, simd: S, survivors: &Placements, hand: &mut Hand);

    /// Adds the fits with the last `VECTORS` that were dealt.
    fn test<S: Bytes, const VECTORS: usize, const TAILS: usize>(
        &mut self,
        simd: S,
        pass: Pass<VECTORS>,
        cells: &mut Cells,
    );
}

/// One thread's space for passes.
#[derive(Default)]
pub(super) struct Passes {
    pub(super) narrower: Narrower,
    entries: Entries,
}

impl Passes {
    /// Adds the fits of the members with the narrower's partners.
    pub(super) fn run<S: Bytes>(
        &mut self,
        simd: S,
        members: &Members,
        tally: &mut impl Tally,
        cells: &mut Cells,
        stop: &Stop,
    ) -> Stoppable<()> {
        assert!((members.tables.len(), members.live) == (cells.tasks, cells.rows));
        let mut hands = [Hand::EMPTY; MOST_VECTORS];
        for (key, reach) in &members.keys {
            let survivors = self.narrower.survivors(simd, members.code.high_half(*key));
            let mut left = tally.begin(simd, survivors);
            while left > 0 {
                stop.check()?;
                let vectors = left.div_ceil(left.div_ceil(MOST_VECTORS));
                hands[..vectors].iter_mut().for_each(|hand| tally.deal(simd, survivors, hand));
                let dealt = Dealt { members, key: *key, reach, survivors, hands: &hands };
                let test = [
                    Dealt::test::<S, 1>,
                    Dealt::test::<S, 2>,
                    Dealt::test::<S, 3>,
                    Dealt::test::<S, MOST_VECTORS>,
                ];
                test[vectors - 1](dealt, simd, &mut self.entries, tally, cells);
                left -= vectors;
            }
        }
        Ok(())
    }
}

struct Dealt<'a> {
    members: &'a Members<'a>,
    key: usize,
    reach: &'a Reach,
    survivors: &'a Placements,
    hands: &'a [Hand],
}

impl Dealt<'_> {
    fn test<S: Bytes, const VECTORS: usize>(
        self,
        simd: S,
        entries: &mut Entries,
        tally: &mut impl Tally,
        cells: &mut Cells,
    ) {
        let Dealt { members, key, reach, survivors, hands } = self;
        let hands = hands.first_chunk::<VECTORS>().expect("a hand for each vector");
        let pass = Pass {
            members,
            key,
            entries: entries.prepare(simd, members.code, reach, survivors, hands),
        };
        match members.code.tails.len() {
            FEW_TAILS => tally.test::<S, VECTORS, FEW_TAILS>(simd, pass, cells),
            _ => tally.test::<S, VECTORS, MANY_TAILS>(simd, pass, cells),
        }
    }
}
