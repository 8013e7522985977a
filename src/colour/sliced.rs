//! The sliced side of a join: for each diagonal, a bit for every placement that leaves it free.

use super::join::Join;
use super::placements::{Placement, Request};
use super::stream::starts;
use super::tree::{Node, Sorter, Unsorted};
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

/// One thread's space for building sliced tables.
#[derive(Default)]
pub(super) struct Slicer {
    sorter: Sorter,
    padded: Vec<Placement>,
}

impl Slicer {
    /// `rivals` are the claims of the first streamed table that the new one will meet.
    pub(super) fn slice<S: Planes>(
        &mut self,
        simd: S,
        request: &Request,
        placements: &[Placement],
        rivals: &[u32],
        join: Join,
        stop: &Stop,
    ) -> Stoppable<Sliced> {
        let (n, sets, granule) = (request.quadrant.n as usize, request.sets.len(), join.granule());
        pad(placements, sets, granule, &mut self.padded);
        let placements = &self.padded;
        let granule_sets: Vec<u16> =
            placements.iter().step_by(granule).map(|placement| placement.set).collect();
        let claims = placements.iter().map(|placement| placement.claims);
        let (nodes, order) = self.sorter.sort(
            simd,
            Unsorted { claims, granule, sets: &granule_sets, rivals },
            stop,
        )?;
        if join == Join::Sparse {
            order.as_chunks_mut().0.iter_mut().for_each(scatter);
        }

        let owners = order
            .iter()
            .step_by(granule)
            .map(|&index| granule_sets[index as usize >> granule.ilog2()])
            .collect();
        let mut planes = vec![Plane::ZERO; order.len() / LEAF * 2 * n];
        for (leaf, planes) in order.chunks(LEAF).zip(planes.chunks_mut(2 * n)) {
            let mut masks = [[0; LEAF]; 2];
            for (i, &index) in leaf.iter().enumerate() {
                [masks[0][i], masks[1][i]] = placements[index as usize].detail;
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
}

impl Sliced {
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

/// Fills each column set to whole granules, and the whole to whole leaves. A filler takes every
/// diagonal, so it fits nothing and may join any node.
fn pad(placements: &[Placement], sets: usize, granule: usize, padded: &mut Vec<Placement>) {
    let filler =
        |set: usize| Placement { claims: u32::MAX, set: set as u16, detail: [u32::MAX; 2] };
    padded.clear();
    if granule == 1 {
        padded.extend_from_slice(placements);
    } else {
        let mut next = Vec::with_capacity(sets);
        for (set, bounds) in
            starts(placements, sets, |placement| placement.set.into()).windows(2).enumerate()
        {
            next.push(padded.len());
            padded.resize(
                padded.len() + (bounds[1] - bounds[0]).next_multiple_of(granule),
                filler(set),
            );
        }
        for placement in placements {
            let next = &mut next[usize::from(placement.set)];
            padded[*next] = *placement;
            *next += 1;
        }
    }
    padded.resize(padded.len().next_multiple_of(LEAF), filler(0));
}

/// Neighbours are alike and tend to fit together. Apart, they seldom make a word with two fits.
fn scatter(leaf: &mut [u32; LEAF]) {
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
