//! Weighs the products of cells.
//!
//! A cell counts twice if it stands for its left-right mirror image too. It counts twice more if its
//! columns rank above its rows, since it then stands for its transpose. That holds for nearly every
//! live cell, so all products are first added as if it did. The few cells on the border of the live
//! ones are then looked at one by one, and what they were given too much is taken off again.

use super::products::Products;
use crate::methods::colour::tasks::{Layer, Rank};
use crate::methods::split::join::Cells;
use crate::simd::Isa;

/// What the weights on a pair of tiles follow from.
pub(crate) struct Weights<'a> {
    pub(crate) layer: &'a Layer,
    /// The first column set of the even tile, and of the odd one.
    pub(crate) firsts: [usize; 2],
    /// Which of the families of the joins the tasks are of.
    pub(crate) family: usize,
    /// For each task, its number among the cells and its rank. All the ranks have the same first half.
    pub(crate) tasks: &'a [(usize, Rank)],
}

/// A cell whose columns may rank no higher than the rows of a task.
struct BorderCell {
    rank: Rank,
    /// How far it lies from the start of a task's black cells, and of its white cells.
    offsets: [u32; 2],
    has_mirror_image: bool,
}

impl Weights<'_> {
    /// Adds the weighted products of black's and white's cells to the sum of each task. Each colour's
    /// partners must have had the column sets of the other colour's members.
    ///
    /// A sum counts distinct solutions at most four times each, and
    /// 4 · 32! is below 2^120.
    pub(super) fn add_products(&self, isa: Isa, cells: &[Cells; 2], sums: &mut [u128]) {
        let evens = self.firsts[0]..self.firsts[0] + cells[0].strips.sets;
        let doubled = Vec::from_iter(evens.map(|even| self.layer.has_mirror_image(even)));
        let usual = 1 + u128::from(self.layer.lines.transposes());
        let border = self.border(cells, &doubled);
        let products = Products::new(isa, cells, self.family, &doubled);
        for (sum, &(task, rank)) in sums.iter_mut().zip(self.tasks) {
            // A cell that ranks lower counts not at all, and one that ranks the same counts once.
            let [lower, same] = [
                border.partition_point(|it| it.rank < rank),
                border.partition_point(|it| it.rank <= rank),
            ];
            let too_much = 2 * of_border(cells, task, &border[..lower])
                + of_border(cells, task, &border[lower..same]);
            *sum += usual * products.sum(task) - too_much;
        }
    }

    /// The cells on the border, by rank.
    fn border(&self, [black, white]: &[Cells; 2], doubled: &[bool]) -> Vec<BorderCell> {
        let &Weights { layer, firsts, family, .. } = self;
        let (_, rank) = self.tasks[0];
        let is_borderline =
            |parity: usize, set: usize| layer.is_borderline(parity, firsts[parity] + set, rank);
        let evens: Vec<(usize, usize)> = white.partner_sets_of(family).collect();
        let borderline_evens =
            Vec::from_iter(evens.iter().copied().filter(|&(_, even)| is_borderline(0, even)));
        let mut border = Vec::new();
        for (of_black, odd) in black.partner_sets_of(family) {
            let evens = if is_borderline(1, odd) { &evens } else { &borderline_evens };
            border.extend(evens.iter().map(|&(of_white, even)| BorderCell {
                rank: layer.rank([firsts[0] + even, firsts[1] + odd]),
                offsets: [black.offset(even, of_black) as u32, white.offset(odd, of_white) as u32],
                has_mirror_image: doubled[even],
            }));
        }
        border.sort_unstable_by_key(|cell| cell.rank);
        border
    }
}

/// The sum of the products of some cells of a task, each with its mirror image.
#[inline(never)]
fn of_border(cells: &[Cells; 2], task: usize, border: &[BorderCell]) -> u128 {
    let starts = cells.each_ref().map(|cells| cells.start_of_task(task));
    if cells.iter().any(Cells::has_carried) {
        let cell = |it: &BorderCell, colour: usize| {
            u128::from(cells[colour].get(starts[colour] + it.offsets[colour] as usize))
        };
        return border
            .iter()
            .map(|it| (cell(it, 0) * cell(it, 1)) << u8::from(it.has_mirror_image))
            .sum();
    }
    // There are fewer than 2^32 cells, and each term is below 2^15.
    let bytes = [0, 1].map(|colour| &cells[colour].bytes()[starts[colour]..]);
    let cell =
        |it: &BorderCell, colour: usize| u64::from(bytes[colour][it.offsets[colour] as usize]);
    border
        .iter()
        .map(|it| (cell(it, 0) * cell(it, 1)) << u8::from(it.has_mirror_image))
        .sum::<u64>()
        .into()
}
