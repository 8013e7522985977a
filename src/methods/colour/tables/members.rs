//! A table: the members of one task on one tile.

use super::code::{Code, FEW_TAILS, MANY_TAILS, MOST_SETS, Member, Reach};
use super::placements::Placements;
use crate::simd::{Lanes, vectorized};

/// Members by key, and then by column set, so that the live ones of a key are a prefix of its run.
pub(crate) struct Table {
    /// Each key's run ends in [`Member::END`], and one more follows the last.
    members: Vec<Member>,
    starts: Vec<u32>,
    reaches: Vec<Reach>,
}

impl Table {
    pub(crate) fn new<S: Lanes>(simd: S, code: &Code, placements: &Placements) -> Table {
        match code.tails.len() {
            FEW_TAILS => Table::sort::<S, FEW_TAILS>(simd, code, placements),
            _ => Table::sort::<S, MANY_TAILS>(simd, code, placements),
        }
    }

    fn sort<S: Lanes, const TAILS: usize>(simd: S, code: &Code, placements: &Placements) -> Table {
        let (keys, sets) = (1 << code.key_bits, placements.starts.len() - 1);
        assert!(sets <= MOST_SETS);
        let [lows, highs] = placements.halves.each_ref().map(|half| &half[..placements.len()]);
        vectorized!(simd as S, {
            let mut next = vec![1u32; keys];
            highs.iter().for_each(|&high| next[code.key(high)] += 1);
            let mut len = 0;
            next.iter_mut().for_each(|start| (*start, len) = (len, len + *start));
            let starts = next.clone();
            let mut members = vec![Member::END; len as usize + 1];
            let encode = code.encoder::<TAILS>();
            for set in 0..sets {
                let of_set = placements.of_set(set);
                for (&low, &high) in lows[of_set.clone()].iter().zip(&highs[of_set]) {
                    let next = &mut next[code.key(high)];
                    members[*next as usize] = encode([low, high], set);
                    *next += 1;
                }
            }
            let mut reaches = vec![Reach::default(); keys];
            for ((reach, &start), end) in reaches.iter_mut().zip(&starts).zip(next) {
                let mut most = [0; TAILS];
                for member in &members[start as usize..end as usize] {
                    for (tail, most) in most.iter_mut().enumerate() {
                        *most = (member.entry::<0>(tail) as u32).max(*most);
                    }
                }
                reach.iter_mut().zip(most).for_each(|(reach, most)| *reach = most as u16);
            }
            Table { members, starts, reaches }
        })
    }

    /// The members of a key, up to one that is not live. At least one more follows that.
    #[inline(always)]
    pub(crate) fn run(&self, key: usize) -> &[Member] {
        &self.members[self.starts[key] as usize..]
    }

    /// By key.
    pub(crate) fn reaches(&self) -> &[Reach] {
        &self.reaches
    }

    pub(crate) fn bytes(&self) -> usize {
        size_of_val(&self.members[..])
            + size_of_val(&self.starts[..])
            + size_of_val(&self.reaches[..])
    }
}
