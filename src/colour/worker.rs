//! Sums one task: joins black and white, tile by tile, and weighs the products of their cells.

use std::ops::Range;

use super::cells::{Cells, SATURATED};
use super::exact;
use super::join::Joiner;
use super::layer::Layer;
use super::lines::{LineSet, Lines};
use super::tables::{Builder, Tables, Wanted};
use crate::engine::{Stop, Stoppable};
use crate::simd::Planes;

/// One thread's space for tasks.
#[derive(Default)]
pub(super) struct Scratch {
    builder: Builder,
    joiner: Joiner,
    /// Black's and white's.
    cells: [Cells; 2],
    sums: Vec<u64>,
}

/// The cells of one task on one pair of tiles.
pub(super) struct Rectangle<'a> {
    pub(super) lines: Lines,
    pub(super) layer: &'a Layer,
    pub(super) rows: LineSet,
    /// The even and the odd column sets, as indices into the layer's axes.
    pub(super) sets: [Range<usize>; 2],
}

impl Scratch {
    /// The weighted sum over all column sets for black's `rows`. It counts distinct solutions at
    /// most four times each, and 4 · 32! is below 2^120.
    pub(super) fn sum<S: Planes>(
        &mut self,
        simd: S,
        lines: Lines,
        tables: &Tables,
        rows: LineSet,
        stop: &Stop,
    ) -> Stoppable<u128> {
        let layer = tables.layer(rows);
        let class = lines.key(rows).0;
        let [evens, odds] = [0, 1].map(|parity| layer.axes[parity].reaching(class));
        let colour_rows = [rows, lines.all ^ rows];
        if colour_rows.iter().any(|rows| rows & lines.even == 0 || rows & lines.odd == 0) {
            return Rectangle { lines, layer, rows, sets: [0..evens, 0..odds] }
                .sum_by_cell(None, stop);
        }
        let mut total = 0;
        for (odd_tile, odd_sets) in layer.tiles(odds) {
            for (even_tile, even_sets) in layer.tiles(evens) {
                let (tiles, sets) = ([even_tile, odd_tile], [even_sets, odd_sets.clone()]);
                for (colour, rows) in colour_rows.into_iter().enumerate() {
                    let wanted = |axis: usize| Wanted {
                        layer,
                        colour: colour as u32,
                        rows,
                        axis,
                        tile: tiles[axis],
                    };
                    let own = streamed_axis(lines, colour);
                    let other = 1 - own;
                    let streamed = tables.streamed(simd, wanted(own), &mut self.builder, stop)?;
                    let sliced = tables.sliced(
                        simd,
                        wanted(other),
                        sets[other].clone(),
                        &streamed,
                        &mut self.builder,
                        stop,
                    )?;
                    self.joiner.join(
                        simd,
                        &streamed,
                        sets[own].len(),
                        &sliced,
                        &mut self.cells[colour],
                        stop,
                    )?;
                }
                total += Rectangle { lines, layer, rows, sets }.sum(
                    simd,
                    &mut self.cells,
                    &mut self.sums,
                    stop,
                )?;
            }
        }
        Ok(total)
    }
}

/// The column sets that a colour streams. On an odd board black's even quadrant has one queen more,
/// and is sliced, since a larger tree prunes more; every task needs all its column sets.
fn streamed_axis(lines: Lines, colour: usize) -> usize {
    if lines.is_odd() { 1 } else { colour }
}

impl Rectangle<'_> {
    /// Takes every cell twice in one vector pass, then corrects the border, where keys can tie.
    pub(super) fn sum<S: Planes>(
        &self,
        simd: S,
        cells: &mut [Cells; 2],
        sums: &mut Vec<u64>,
        stop: &Stop,
    ) -> Stoppable<u128> {
        let [black, white] = cells;
        let summed = simd.vectorize(
            #[inline(always)]
            || {
                if self.lines.is_odd() {
                    black.dot_aligned(simd, white, self.sets[1].len(), sums)
                } else {
                    black.dot_transposed(simd, white, sums)
                }
            },
        );
        if summed.is_none() {
            return self.sum_by_cell(Some(cells), stop);
        }
        let key = self.lines.key(self.rows);
        let [evens, odds] = [0, 1].map(|parity| self.sets[parity].len());
        let [inner_evens, inner_odds] = [0, 1].map(|parity| {
            self.layer.axes[parity].above(key.0).saturating_sub(self.sets[parity].start)
        });
        let mut total = 0;
        for (e, sum) in sums[..evens].iter().enumerate() {
            let mut sum = 2 * sum;
            for o in if e < inner_evens { inner_odds } else { 0 }..odds {
                let [black, white] = self.joined(cells, e, o).map(u64::from);
                let product = black * white;
                sum -= (2 - self.transposes(e, o, key)) * product;
            }
            total += u128::from(self.mirrors(e) * sum);
        }
        Ok(total)
    }

    /// The same, cell by cell, counting afresh those that are saturated or were never joined.
    fn sum_by_cell(&self, cells: Option<&[Cells; 2]>, stop: &Stop) -> Stoppable<u128> {
        let key = self.lines.key(self.rows);
        let [evens, odds] = self.columns();
        let mut total = 0;
        for (e, &even) in evens.iter().enumerate() {
            for (o, &odd) in odds.iter().enumerate() {
                stop.check()?;
                let joined = cells.map_or([SATURATED; 2], |cells| self.joined(cells, e, o));
                let cell = |colour: u32, flip: LineSet| match joined[colour as usize] {
                    SATURATED => {
                        u128::from(exact::cell(colour, self.rows ^ flip, (even | odd) ^ flip))
                    }
                    count => u128::from(count),
                };
                let weight = self.mirrors(e) * self.transposes(e, o, key);
                total += u128::from(weight) * cell(0, 0) * cell(1, self.lines.all);
            }
        }
        Ok(total)
    }

    #[inline(always)]
    fn joined(&self, [black, white]: &[Cells; 2], even: usize, odd: usize) -> [u16; 2] {
        let black = if streamed_axis(self.lines, 0) == 0 {
            black.get(even, odd)
        } else {
            black.get(odd, even)
        };
        [black, white.get(odd, even)]
    }

    fn columns(&self) -> [&[LineSet]; 2] {
        [0, 1].map(|parity| &self.layer.axes[parity].sets[self.sets[parity].clone()])
    }

    /// A cell stands for its transpose too, or for itself, or is left to its transpose.
    #[inline(always)]
    fn transposes(&self, even: usize, odd: usize, row_key: (u32, u32)) -> u64 {
        let key = self.layer.key(
            self.lines.is_odd(),
            self.sets[0].start + even,
            self.sets[1].start + odd,
        );
        let [key, row_key] =
            [key, row_key].map(|(first, second)| u64::from(first) << 32 | u64::from(second));
        u64::from(key >= row_key) + u64::from(key > row_key)
    }

    #[inline(always)]
    fn mirrors(&self, even: usize) -> u64 {
        let (axis, even) = (&self.layer.axes[0], self.sets[0].start + even);
        1 + u64::from(self.lines.is_odd() && axis.sets[even] != axis.mirrored[even])
    }
}
