//! Joins each colour of a batch on one pair of tiles, and multiplies.

use std::cmp::Reverse;

use super::cells::Cells;
use super::lanes::{ByLanes, pair_off};
use super::members::Members;
use super::pass::Passes;
use super::singly::Singly;
use super::weights::Weights;
use crate::engine::{Stop, Stoppable};
use crate::methods::colour::lines::Colour;
use crate::methods::colour::tables::Placements;
use crate::simd::Bytes;

/// How fits are tallied. All styles give the same cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Style {
    /// In lanes of a byte.
    Bytes,
    /// In twice as many lanes, of which two share a byte. That leaves fewer slots empty.
    Pairs,
    /// One by one, for so many groups of lanes at a time.
    Singly { groups: usize, is_rare: bool },
}

/// One colour on a pair of tiles.
pub(crate) struct Side<'a> {
    pub(crate) members: &'a Members<'a>,
    pub(crate) partners: &'a Placements,
    pub(crate) style: Style,
}

/// One thread's space for joins.
#[derive(Default)]
pub(crate) struct Joiner {
    passes: Passes,
    singly: Singly,
    /// By colour.
    pub(super) cells: [Cells; 2],
}

impl Joiner {
    /// Fills a colour's cells.
    pub(crate) fn join<S: Bytes>(
        &mut self,
        simd: S,
        colour: Colour,
        side: &Side,
        stop: &Stop,
    ) -> Stoppable<()> {
        let Side { members, partners, style } = *side;
        let (passes, cells) = (&mut self.passes, &mut self.cells[colour as usize]);
        // Column sets with about as many partners share a vector, since the fullest sets its depth.
        let mut sets: Vec<usize> = (0..partners.starts.len() - 1).collect();
        sets.sort_unstable_by_key(|&set| Reverse(partners.of_set(set).len()));
        let (width, groups) = match style {
            Style::Bytes => (S::BYTES, 1),
            Style::Pairs => (2 * S::BYTES, 1),
            Style::Singly { groups, .. } => (S::BYTES, groups),
        };
        cells.reset(members.tables.len(), members.live, width);
        let all_groups = sets.len().div_ceil(width);
        for sets in sets.chunks_mut(width * all_groups.div_ceil(all_groups.div_ceil(groups))) {
            let is_paired = style == Style::Pairs && sets.len() > S::BYTES;
            let order = match is_paired {
                true => pair_off(sets, S::BYTES),
                false => sets.iter().copied().map(Some).collect(),
            };
            passes.narrower.restart(partners, &order);
            let group = cells.add_lanes(sets);
            match style {
                Style::Singly { is_rare, .. } => {
                    self.singly.aim(cells, group, is_rare);
                    passes.run(simd, members, &mut self.singly, cells, stop)
                }
                _ if is_paired => {
                    passes.run(simd, members, &mut ByLanes::<true>::new(group), cells, stop)
                }
                _ => passes.run(simd, members, &mut ByLanes::<false>::new(group), cells, stop),
            }?;
        }
        Ok(())
    }

    /// Adds to each task's sum the weighted products of the cells that were last filled. Each
    /// colour's partners must have had the column sets of the other's members.
    pub(crate) fn add_products<S: Bytes>(&self, simd: S, weights: &Weights, sums: &mut [u128]) {
        weights.add_products(simd, &self.cells, sums)
    }
}
