//! Sums the tasks of one batch.

use std::ops::Range;

use super::stage::Stage;
use crate::engine::{Drafts, Stop, Stoppable};
use crate::error::{Result, add};
use crate::methods::colour::join::{Joiner, Members, Side, Weights};
use crate::methods::colour::lines::{Colour, LineSet};
use crate::methods::colour::tables::{Cache, Finder, Placements, Quadrant, Table};
use crate::simd::Bytes;

/// A table: black's even rows, a colour, and the first column set of a tile.
pub(super) type TableName = (LineSet, Colour, usize);

/// One thread's space for batches.
#[derive(Default)]
pub(super) struct Scratch {
    finder: Finder,
    joiner: Joiner,
    found: Placements,
}

pub(super) struct Batch<'a> {
    pub(super) stage: &'a Stage<'a>,
    pub(super) cache: &'a Cache<TableName>,
    /// Black's rows in each task. They all have the same odd half.
    pub(super) rows: &'a [LineSet],
    pub(super) stop: &'a Stop,
}

impl Batch<'_> {
    /// For each task, the weighted sum over all its live cells.
    pub(super) fn sums<S: Bytes>(&self, simd: S, scratch: &mut Scratch) -> Stoppable<Vec<u128>> {
        let (outer, mut sums) = (self.stage.layout.fuller(), vec![0; self.rows.len()]);
        for strip in self.tiles(outer, self.live(outer)) {
            self.add_strip(simd, strip, &mut sums, scratch)?;
        }
        Ok(sums)
    }

    /// The same for a lone task that takes too long to be lost. A step of its drafts is a column set
    /// of one axis, with all its cells: number `2^15 · rows + 2^14 · axis + set`, as
    /// `docs/checkpoint-format.md` promises.
    pub(super) fn drafted_sum<S: Bytes>(
        &self,
        simd: S,
        drafts: &Drafts,
        scratch: &mut Scratch,
    ) -> Result<u128> {
        let outer = self.stage.layout.fuller();
        let first = u64::from(self.rows[0]) << 15 | (outer as u64) << 14;
        let (mut total, gaps) = drafts.recall(first..first + self.live(outer).end as u64)?;
        let gaps =
            gaps.into_iter().map(|gap| (gap.start - first) as usize..(gap.end - first) as usize);
        for strip in gaps.flat_map(|gap| self.tiles(outer, gap)) {
            let mut sum = [0];
            self.add_strip(simd, strip.clone(), &mut sum, scratch)?;
            drafts.keep(first + strip.start as u64..first + strip.end as u64, sum[0])?;
            total = add(total, sum[0])?;
        }
        Ok(total)
    }

    /// The live sets of a colour's members, which are those of the other colour's partners.
    fn live(&self, colour: Colour) -> Range<usize> {
        0..self.stage.layer.live(self.rows[0])[colour as usize]
    }

    fn tiles(&self, colour: Colour, sets: Range<usize>) -> impl Iterator<Item = Range<usize>> {
        let len = self.stage.layout.tile[colour as usize];
        sets.clone().step_by(len).map(move |first| first..sets.end.min(first + len))
    }

    /// Adds the cells of one tile of the fuller colour's members, with every tile of the other axis.
    fn add_strip<S: Bytes>(
        &self,
        simd: S,
        strip: Range<usize>,
        sums: &mut [u128],
        scratch: &mut Scratch,
    ) -> Stoppable<()> {
        let Stage { layer, layout, .. } = self.stage;
        let (outer, inner) = (layout.fuller(), layout.fuller().other());
        let ranks: Vec<_> = self.rows.iter().map(|&rows| layer.lines.rank(rows)).collect();
        let outer_members = self.members(simd, outer, &strip, scratch)?;
        for tile in self.tiles(inner, self.live(inner)) {
            self.join(simd, outer, &outer_members, &tile, scratch)?;
            let inner_members = self.members(simd, inner, &tile, scratch)?;
            self.join(simd, inner, &inner_members, &strip, scratch)?;
            let mut firsts = [strip.start; 2];
            firsts[inner as usize] = tile.start;
            scratch.joiner.add_products(simd, &Weights { layer, firsts, ranks: &ranks }, sums);
        }
        Ok(())
    }

    fn members<S: Bytes>(
        &self,
        simd: S,
        colour: Colour,
        tile: &Range<usize>,
        scratch: &mut Scratch,
    ) -> Stoppable<Members<'_>> {
        let (Stage { open, layer, layout, live, .. }, axis) = (self.stage, colour as usize);
        // Other batches may need more of the tile.
        let sets = tile.start..live[axis].min(tile.start + layout.tile[axis]);
        let (code, column_sets) = (self.stage.code(colour), &self.column_sets(colour, axis, sets));
        let names: Vec<TableName> =
            self.rows.iter().map(|rows| (rows & layer.lines.even, colour, tile.start)).collect();
        let tables = self.cache.get(&names, |(rows, ..)| {
            let quadrant = Quadrant {
                code,
                open: &open.squares,
                rows: open.rows(colour, rows, 0),
                column_sets,
            };
            scratch.finder.find(simd, &quadrant, &mut scratch.found, self.stop)?;
            Ok(Table::new(simd, code, &scratch.found))
        })?;
        Ok(Members::new(code, tables, tile.len()))
    }

    /// Joins a colour's members with its partners on a tile of the other axis.
    fn join<S: Bytes>(
        &self,
        simd: S,
        colour: Colour,
        members: &Members,
        tile: &Range<usize>,
        scratch: &mut Scratch,
    ) -> Stoppable<()> {
        let quadrant = Quadrant {
            code: self.stage.code(colour),
            open: &self.stage.open.squares,
            rows: self.stage.open.rows(colour, self.rows[0], 1),
            column_sets: &self.column_sets(colour, colour.other() as usize, tile.clone()),
        };
        scratch.finder.find(simd, &quadrant, &mut scratch.found, self.stop)?;
        let style = self.stage.layout.tactics[colour as usize].style;
        scratch.joiner.join(
            simd,
            colour,
            &Side { members, partners: &scratch.found, style },
            self.stop,
        )
    }

    /// Some sets of an axis, as a colour has them.
    fn column_sets(&self, colour: Colour, axis: usize, sets: Range<usize>) -> Vec<LineSet> {
        let Stage { open, layer, .. } = self.stage;
        layer.axes[axis].sets[sets].iter().map(|&set| open.columns(colour, set, axis)).collect()
    }
}
