//! The sliced side of a join: for each diagonal, a bit for every placement that leaves it free.

use super::join::Join;
use super::placements::{Placement, Request};
use super::stream::starts;
use super::tree::{Item, Node, Sorter};
use crate::engine::{Stop, Stoppable};
use crate::simd::Planes;

/// The placements in a leaf.
pub(super) const LEAF: usize = 512;

/// One bit for each placement of a leaf.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub(super) struct Plane(pub(super) [u8; LEAF / 8]);

impl Plane {
    pub(super) const ZERO: Plane = Plane([0; LEAF / 8]);
}

pub(super) struct Sliced {
    pub(super) join: Join,
    pub(super) nodes: Vec<Node>,
    /// The number of column sets.
    pub(super) sets: usize,
    n: usize,
    planes: Vec<Plane>,
    owners: Vec<u16>,
}

pub(super) struct Leaf<'a> {
    /// For each direction, the placements that leave each diagonal free.
    pub(super) free: [&'a [Plane]; 2],
    /// The column set of each granule of placements; all are below [`Sliced::sets`].
    pub(super) owners: &'a [u16],
}

impl Sliced {
    pub(super) fn new<S: Planes>(
        simd: S,
        request: &Request,
        placements: &[Placement],
        rivals: &[u32],
        join: Join,
        stop: &Stop,
    ) -> Stoppable<Self> {
        let (n, sets, granule) = (request.quadrant.n as usize, request.sets.len(), join.granule());
        let padded = pad(placements, sets, granule);
        let placements = &padded;
        let items = placements.iter().zip(0..).map(|(p, index)| Item { claims: p.claims, index });
        let mut items: Vec<Item> = items.collect();
        let granule_sets: Vec<u16> =
            placements.iter().step_by(granule).map(|placement| placement.set).collect();
        let sorter =
            Sorter { sets: &granule_sets, granule, stop, nodes: Vec::new(), spare: Vec::new() };
        let nodes = sorter.sort(&mut items, rivals)?;
        if join == Join::Sparse {
            items.as_chunks_mut().0.iter_mut().for_each(scatter);
        }

        let owners =
            items.iter().step_by(granule).map(|item| placements[item.index as usize].set).collect();
        let mut planes = vec![Plane::ZERO; items.len() / LEAF * 2 * n];
        for (leaf, planes) in items.chunks(LEAF).zip(planes.chunks_mut(2 * n)) {
            let mut masks = [[0; LEAF]; 2];
            for (i, item) in leaf.iter().enumerate() {
                [masks[0][i], masks[1][i]] = placements[item.index as usize].detail;
            }
            for (masks, planes) in masks.iter().zip(planes.chunks_mut(n)) {
                simd.vectorize(
                    #[inline(always)]
                    || slice(simd, masks, planes),
                );
            }
        }
        Ok(Sliced { join, nodes, sets, n, planes, owners })
    }

    #[inline(always)]
    pub(super) fn leaf(&self, index: usize) -> Leaf<'_> {
        let (sums, differences) = self.planes[2 * self.n * index..][..2 * self.n].split_at(self.n);
        let granules = LEAF / self.join.granule();
        Leaf { free: [sums, differences], owners: &self.owners[granules * index..][..granules] }
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&self.planes[..]) + size_of_val(&self.owners[..]) + size_of_val(&self.nodes[..])
    }
}

/// Sorts by column set, fills each set to whole granules, and the whole to whole leaves. A filler
/// takes every diagonal, so it fits nothing and may join any node.
fn pad(placements: &[Placement], sets: usize, granule: usize) -> Vec<Placement> {
    let filler =
        |set: usize| Placement { claims: u32::MAX, set: set as u16, detail: [u32::MAX; 2] };
    let starts = starts(placements, sets, |placement| placement.set.into());
    let mut padded = Vec::with_capacity(placements.len() + sets * granule + LEAF);
    let mut next = Vec::with_capacity(sets);
    for (set, bounds) in starts.windows(2).enumerate() {
        next.push(padded.len());
        padded
            .resize(padded.len() + (bounds[1] - bounds[0]).next_multiple_of(granule), filler(set));
    }
    padded.resize(padded.len().next_multiple_of(LEAF), filler(0));
    for placement in placements {
        let next = &mut next[usize::from(placement.set)];
        padded[*next] = *placement;
        *next += 1;
    }
    padded
}

/// Neighbours are alike and tend to fit together. Apart, they seldom make a word with two fits.
fn scatter(leaf: &mut [Item; LEAF]) {
    let sorted = *leaf;
    *leaf = std::array::from_fn(|lane| sorted[lane % 32 * (LEAF / 32) + lane / 32]);
}

/// Bit i of plane d is set if mask i lacks bit d.
#[inline(always)]
fn slice<S: Planes>(simd: S, masks: &[u32; LEAF], planes: &mut [Plane]) {
    for (group, masks) in masks.chunks_exact(32).enumerate() {
        for (diagonal, plane) in planes.iter_mut().enumerate() {
            let mut free = 0;
            for at in (0..32).step_by(S::LANES) {
                // SAFETY: the number of lanes divides 32.
                let masks = unsafe { simd.load(masks.as_ptr().add(at)) };
                free |= simd.zero_lanes(simd.and(masks, simd.splat(1 << diagonal))) << at;
            }
            plane.0[4 * group..][..4].copy_from_slice(&free.to_le_bytes());
        }
    }
}
