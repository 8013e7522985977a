//! Weighs the products of cells: all at the usual weight, less what the special ones lack of it.

use super::cells::Cells;
use super::dot::dot;
use crate::methods::colour::lines::Rank;
use crate::methods::colour::tasks::{Layer, Standing};
use crate::simd::Bytes;

/// What the weights on a pair of tiles follow from.
pub(crate) struct Weights<'a> {
    pub(crate) layer: &'a Layer,
    /// Where the even and the odd tile begin on their axes.
    pub(crate) firsts: [usize; 2],
    /// By task. They all have the same first half.
    pub(crate) ranks: &'a [Rank],
}

/// A cell that may have a lesser weight, with its places in black's and in white's first task.
struct Special {
    places: [u32; 2],
    standing: Standing,
}

impl Weights<'_> {
    /// Adds to each task's sum. That counts distinct solutions at most four times each, and 4 · 32!
    /// is below 2^120.
    pub(super) fn add_products<S: Bytes>(&self, simd: S, cells: &[Cells; 2], sums: &mut [u128]) {
        let (usual, specials) = (self.layer.usual_weight(), self.specials(cells));
        for (task, (sum, &rank)) in sums.iter_mut().zip(self.ranks).enumerate() {
            let lack = |special: &Special| usual - special.standing.weight(rank);
            *sum +=
                u128::from(usual) * dot(simd, cells, task) - excess(cells, task, &specials, lack);
        }
    }

    fn specials(&self, [black, white]: &[Cells; 2]) -> Vec<Special> {
        let Weights { layer, firsts, ranks } = *self;
        let is_special =
            |parity: usize, set: usize| layer.is_special(parity, firsts[parity] + set, ranks[0]);
        let evens: Vec<(usize, usize)> = white.lanes.iter().copied().enumerate().collect();
        let special_evens: Vec<_> =
            evens.iter().copied().filter(|&(_, even)| is_special(0, even)).collect();
        let mut specials = Vec::new();
        for (black_lane, &odd) in black.lanes.iter().enumerate() {
            let evens = if is_special(1, odd) { &evens } else { &special_evens };
            specials.extend(evens.iter().map(|&(white_lane, even)| Special {
                places: [
                    black.place_of(0, even, black_lane) as u32,
                    white.place_of(0, odd, white_lane) as u32,
                ],
                standing: layer.standing([firsts[0] + even, firsts[1] + odd]),
            }));
        }
        specials
    }
}

#[inline(never)]
fn excess(
    cells: &[Cells; 2],
    task: usize,
    specials: &[Special],
    lack: impl Fn(&Special) -> u32,
) -> u128 {
    let firsts = cells.each_ref().map(|cells| cells.place(0, task, 0));
    if cells.iter().any(Cells::has_carried) {
        let cell = |it: &Special, side: usize| {
            u128::from(cells[side].get(firsts[side] + it.places[side] as usize))
        };
        return specials.iter().map(|it| u128::from(lack(it)) * cell(it, 0) * cell(it, 1)).sum();
    }
    // A pair of tiles has at most 2^20 cells, and each term is below 2^16.
    let bytes = [0, 1].map(|side| &cells[side].bytes()[firsts[side]..]);
    let cell = |it: &Special, side: usize| u32::from(bytes[side][it.places[side] as usize]);
    specials.iter().map(|it| u64::from(lack(it) * cell(it, 0) * cell(it, 1))).sum::<u64>().into()
}
