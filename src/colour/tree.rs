//! Sorts the sliced side into leaves whose placements share claims, so that most of the streamed
//! side never meets them.

use super::lines::members;
use super::sliced::LEAF;
use crate::engine::{Stop, Stoppable};

/// The most placements looked at to choose a claim.
const SAMPLE: usize = 255;

/// The least share of the streamed side that is worth a pass to turn away.
const LEAST_GAIN: f32 = 0.2;

/// A placement while it is being sorted.
#[derive(Clone, Copy)]
pub(super) struct Item {
    pub(super) claims: u32,
    pub(super) index: u32,
}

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

pub(super) struct Sorter<'a> {
    /// The column set of each granule before the sort.
    pub(super) sets: &'a [u16],
    /// So many consecutive items always have one column set: a power of two.
    pub(super) granule: usize,
    pub(super) stop: &'a Stop,
    pub(super) nodes: Vec<Node>,
    pub(super) spare: Vec<Item>,
}

impl Sorter<'_> {
    /// Reorders `items` into the leaves of the returned tree. Their number must be a multiple of
    /// the leaf size.
    pub(super) fn sort(mut self, items: &mut [Item], rivals: &[u32]) -> Stoppable<Vec<Node>> {
        if !items.is_empty() {
            self.spare = items.to_vec();
            let (own, rivals) =
                (shares(items, |item| item.claims), shares(rivals, |claims| claims));
            self.split(
                items,
                0,
                std::array::from_fn(|claim| (own[claim] + 3.0 * rivals[claim]) / 4.0),
            )?;
        }
        Ok(self.nodes)
    }

    /// Again and again, moves the makers of the most contested claim to the end, as a child.
    /// `rivals` guesses the share of the streamed side that makes each claim, mostly from the
    /// first table that this one meets.
    fn split(
        &mut self,
        items: &mut [Item],
        inherited: u32,
        mut rivals: [f32; 32],
    ) -> Stoppable<()> {
        self.stop.check()?;
        let common = items.iter().fold(u32::MAX, |common, item| common & item.claims);
        let turned_away = 1.0 - members(common).map(|c| 1.0 - rivals[c as usize]).product::<f32>();
        let claims = if turned_away >= LEAST_GAIN { common } else { inherited };
        members(claims).for_each(|claim| rivals[claim as usize] = 0.0);
        let (mut rest, mut tried, mut children) = (items.len(), claims, Vec::new());
        while rest > LEAF {
            let shares = shares(&items[..rest], |item| item.claims);
            let gain = |claim: u32| {
                let (share, rival) = (shares[claim as usize], rivals[claim as usize]);
                let fills_leaf = share * rest as f32 >= LEAF as f32;
                if fills_leaf && rival >= LEAST_GAIN { share * rival } else { 0.0 }
            };
            let best = members(!tried)
                .map(|claim| (gain(claim), claim))
                .max_by(|a, b| a.0.total_cmp(&b.0));
            let Some((_, claim)) = best.filter(|&(gain, _)| gain > 0.0) else { break };
            tried |= 1 << claim;
            let moved = self.move_to_end(&mut items[..rest], 1 << claim) / LEAF * LEAF;
            if moved > 0 && moved < items.len() {
                children.push(rest - moved..rest);
                rest -= moved;
            }
        }
        let own = self.nodes.len();
        self.nodes.push(Node {
            claims,
            leaves: rest / LEAF,
            descendants: 0,
            all_leaves: items.len() / LEAF,
        });
        for child in children.into_iter().rev() {
            self.split(&mut items[child], claims, rivals)?;
        }
        self.nodes[own].descendants = self.nodes.len() - own - 1;
        Ok(())
    }

    /// Moves whole granules of the items that make a claim to the end; returns how many items.
    fn move_to_end(&mut self, items: &mut [Item], claim: u32) -> usize {
        let makers = &mut self.spare[..items.len()];
        let (mut kept, mut moved, mut start) = (0, 0, 0);
        while start < items.len() {
            let mut end = items.len();
            if self.granule > 1 {
                let set_of = |item: Item| self.sets[item.index as usize >> self.granule.ilog2()];
                let set = set_of(items[start]);
                let mut granules = (start..end).step_by(self.granule);
                end = granules.find(|&at| set_of(items[at]) != set).unwrap_or(end);
            }
            for at in start..end {
                let item = items[at];
                let makes = usize::from(item.claims & claim != 0);
                (items[kept], makers[moved]) = (item, item);
                kept += 1 - makes;
                moved += makes;
            }
            let odd = moved & (self.granule - 1);
            moved -= odd;
            items[kept..kept + odd].copy_from_slice(&makers[moved..moved + odd]);
            kept += odd;
            start = end;
        }
        items[kept..].copy_from_slice(&makers[..moved]);
        moved
    }
}

/// The share of a sample of `items` that makes each claim.
fn shares<T: Copy>(items: &[T], claims: impl Fn(T) -> u32) -> [f32; 32] {
    // Each byte of `counts[bit]` counts that bit of the same byte of the claims.
    let mut counts = [0u32; 8];
    let sample = SAMPLE.min(items.len() / 16);
    let stride = items.len() / sample.max(1);
    for i in 0..sample {
        let claims = claims(items[i * stride + i % 8]);
        for (bit, count) in counts.iter_mut().enumerate() {
            *count += claims >> bit & 0x0101_0101;
        }
    }
    std::array::from_fn(|claim| {
        f32::from(counts[claim % 8].to_le_bytes()[claim / 8]) / sample.max(1) as f32
    })
}
