//! Sorts the sliced side into leaves whose placements share claims, so that most of the streamed
//! side never meets them.

use std::ops::Range;

use super::lines::members;
use super::sliced::LEAF;
use crate::engine::{Stop, Stoppable};
use crate::simd::{Lanes, MAX_LANES};

/// The most placements looked at to choose a claim.
const SAMPLE: usize = 255;

/// The least share of the streamed side that is worth a pass to turn away.
const LEAST_GAIN: f32 = 0.2;

/// A node's own leaves follow those of the node before it; its children come after it.
pub(super) struct Node {
    /// Made by every placement below this node.
    pub(super) claims: u32,
    pub(super) leaves: usize,
    /// The nodes below this one.
    pub(super) descendants: usize,
    /// The leaves of this node and of all below it.
    pub(super) all_leaves: usize,
}

/// Placements while they are sorted: the claims of each, and where it stood before.
type Items = [Vec<u32>; 2];
const CLAIMS: usize = 0;
const ORIGINS: usize = 1;

/// One thread's space for sorting. Each list is a vector longer than the placements in it.
#[derive(Default)]
pub(super) struct Sorter {
    items: Items,
    others: Items,
    makers: Items,
}

/// The placements to sort: whole leaves of whole granules.
pub(super) struct Unsorted<'a, I> {
    pub(super) claims: I,
    /// So many consecutive placements must keep one column set: 1 or 8.
    pub(super) granule: usize,
    /// The column set of each granule.
    pub(super) sets: &'a [u16],
    /// The claims of a streamed table that they will meet.
    pub(super) rivals: &'a [u32],
}

impl Sorter {
    /// The tree, and for each place in its leaves, the index of the placement that goes there.
    pub(super) fn sort<S: Lanes>(
        &mut self,
        simd: S,
        unsorted: Unsorted<impl ExactSizeIterator<Item = u32>>,
        stop: &Stop,
    ) -> Stoppable<(Vec<Node>, &mut [u32])> {
        let Unsorted { claims, granule, sets, rivals } = unsorted;
        let len = claims.len();
        for list in [&mut self.items, &mut self.others, &mut self.makers].into_iter().flatten() {
            list.resize(list.len().max(len + MAX_LANES), 0);
        }
        self.items[CLAIMS].iter_mut().zip(claims).for_each(|(item, claims)| *item = claims);
        self.items[ORIGINS][..len].iter_mut().zip(0..).for_each(|(item, origin)| *item = origin);
        let mut sort = Sort { lists: self, granule, sets, stop, nodes: Vec::new() };
        if len > 0 {
            // Later streamed tables will be less like the first, and more like this side.
            let (own, first) = (shares(&sort.lists.items[CLAIMS][..len]), shares(rivals));
            sort.split(
                simd,
                0..len,
                std::array::from_fn(|claim| (own[claim] + 3.0 * first[claim]) / 4.0),
            )?;
        }
        sort.nodes.reverse();
        Ok((sort.nodes, &mut self.items[ORIGINS][..len]))
    }
}

struct Sort<'a> {
    lists: &'a mut Sorter,
    granule: usize,
    sets: &'a [u16],
    stop: &'a Stop,
    nodes: Vec<Node>,
}

impl Sort<'_> {
    /// Again and again, moves the makers of the most contested claim to the end, and lets a child
    /// fill leaves with those that suit it best. Returns how many items, at the end of `all`, have
    /// their leaves. `rivals` guesses the share of the streamed side that makes each claim.
    ///
    /// Nodes are listed from the last to the first. Each has a claim more than its parent.
    fn split<S: Lanes>(
        &mut self,
        simd: S,
        all: Range<usize>,
        mut rivals: [f32; 32],
    ) -> Stoppable<usize> {
        self.stop.check()?;
        let claims = self.lists.items[CLAIMS][all.clone()]
            .iter()
            .fold(u32::MAX, |common, claims| common & claims);
        members(claims).for_each(|claim| rivals[claim as usize] = 0.0);

        let (mut rest, mut tried, mut children, first_node) =
            (all.clone(), claims, 0, self.nodes.len());
        while rest.len() > LEAF {
            let shares = shares(&self.lists.items[CLAIMS][rest.clone()]);
            let gain = |claim: u32| {
                let (share, rival) = (shares[claim as usize], rivals[claim as usize]);
                let fills_leaf = share * rest.len() as f32 >= LEAF as f32;
                if fills_leaf && rival >= LEAST_GAIN { share * rival } else { 0.0 }
            };
            let best = members(!tried)
                .map(|claim| (gain(claim), claim))
                .max_by(|a, b| a.0.total_cmp(&b.0));
            let Some((_, claim)) = best.filter(|&(gain, _)| gain > 0.0) else { break };
            tried |= 1 << claim;
            let moved = simd.vectorize(
                #[inline(always)]
                || self.move_to_end(simd, rest.clone(), 1 << claim),
            );
            // The sets have grown too small for whole granules, which the next claim would find too.
            if moved < LEAF {
                break;
            }
            rest.end -= self.split(simd, rest.end - moved..rest.end, rivals)?;
            children += 1;
        }
        let (leaves, all_leaves) = (rest.len() / LEAF, all.len() / LEAF);
        // A lone child narrows by this node's claims as well.
        if leaves > 0 || children > 1 {
            self.nodes.push(Node {
                claims,
                leaves,
                descendants: self.nodes.len() - first_node,
                all_leaves,
            });
        }
        Ok(all_leaves * LEAF)
    }

    /// Moves whole granules of the items that make a claim to the end; returns how many items.
    #[inline(always)]
    fn move_to_end<S: Lanes>(&mut self, simd: S, range: Range<usize>, claim: u32) -> usize {
        const MOST_LEFT_OVER: usize = 8;
        let Sorter { items, others, makers } = &mut *self.lists;
        let source = items.each_ref().map(|list| list.as_ptr());
        let (mut kept, mut moved, mut start) = (0, 0, range.start);
        while start < range.end {
            let mut end = range.end;
            if self.granule > 1 {
                let set_at =
                    |at: usize| self.sets[items[ORIGINS][at] as usize >> self.granule.ilog2()];
                let set = set_at(start);
                end =
                    (start..end).step_by(self.granule).find(|&at| set_at(at) != set).unwrap_or(end);
            }
            let targets = [&mut *others, &mut *makers]
                .map(|lists| lists.each_mut().map(|list| list.as_mut_ptr()));
            for at in (start..end).step_by(S::LANES) {
                // SAFETY: neither target gets more items than the range has, and every list has
                // room for a vector past that.
                unsafe {
                    let fields =
                        [simd.load(source[CLAIMS].add(at)), simd.load(source[ORIGINS].add(at))];
                    let (lacking, live) = (
                        simd.zero_lanes(simd.and(fields[CLAIMS], simd.splat(claim))),
                        simd.first_lanes(end - at),
                    );
                    for (target, len, lanes) in [
                        (targets[0], &mut kept, lacking & live),
                        (targets[1], &mut moved, !lacking & live),
                    ] {
                        let packing = simd.packing(lanes);
                        simd.store(target[CLAIMS].add(*len), simd.pack(fields[CLAIMS], packing));
                        simd.store(target[ORIGINS].add(*len), simd.pack(fields[ORIGINS], packing));
                        *len += lanes.count_ones() as usize;
                    }
                }
            }
            let left_over = moved & (self.granule - 1);
            moved -= left_over;
            for (others, makers) in others.iter_mut().zip(&*makers) {
                others[kept..kept + MOST_LEFT_OVER]
                    .copy_from_slice(&makers[moved..moved + MOST_LEFT_OVER]);
            }
            kept += left_over;
            start = end;
        }
        for field in [CLAIMS, ORIGINS] {
            let (front, back) = items[field][range.clone()].split_at_mut(kept);
            front.copy_from_slice(&others[field][..kept]);
            back.copy_from_slice(&makers[field][..moved]);
        }
        moved
    }
}

/// The share of a sample of placements that makes each claim.
fn shares(claims: &[u32]) -> [f32; 32] {
    // Each byte of `counts[bit]` counts that bit of the same byte of the claims.
    let mut counts = [0u32; 8];
    let sample = SAMPLE.min(claims.len() / 16);
    let stride = claims.len() / sample.max(1);
    for claims in (0..sample).map(|i| claims[i * stride + i % 8]) {
        for (bit, count) in counts.iter_mut().enumerate() {
            *count += claims >> bit & 0x0101_0101;
        }
    }
    std::array::from_fn(|claim| {
        f32::from(counts[claim % 8].to_le_bytes()[claim / 8]) / sample.max(1) as f32
    })
}
