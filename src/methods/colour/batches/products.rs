//! Multiplies each black cell of a task with its white cell, and adds the products up.
//!
//! The column sets of one colour's members are those of the other colour's partners. So what lies
//! side by side in a black strip lies in different white strips, and one side must be transposed.
//! That is done for one **bundle** of each colour at a time: as many of its partner sets as a vector
//! has bytes.

use crate::methods::split::join::Cells;
use crate::simd::{BLOCK, Bytes, Isa, MAX_BYTES, dispatch, prefetch, vectorized};

/// The cells of both colours, and their bundles, which are the same for all tasks.
pub(super) struct Products<'a> {
    isa: Isa,
    cells: &'a [Cells; 2],
    /// Which of the families of the joins it is for.
    family: usize,
    /// For each even column set, whether its products count twice.
    doubled: &'a [bool],
    bundles: [Vec<Bundle>; 2],
}

/// All its offsets count from the start of a task's cells.
struct Bundle {
    /// Where its bytes are in the strip of member set 0.
    first: usize,
    /// The number of its sets.
    len: usize,
    /// Where the other colour has the strip of each of its sets. The rest are 0.
    other_strips: [u32; MAX_BYTES],
    /// The greatest of those.
    last_strip: usize,
    /// For each of its sets, 1 if the products count twice.
    shifts: [u32; MAX_BYTES],
    /// Ones in the bytes of its sets. Those behind them may be another family's.
    own_bytes: [u8; MAX_BYTES],
}

impl<'a> Products<'a> {
    pub(super) fn new(isa: Isa, cells: &'a [Cells; 2], family: usize, doubled: &'a [bool]) -> Self {
        let [black, white] = cells;
        let bytes = isa.vector_bytes();
        let bundles = [
            bundles(black, white, family, &[], bytes),
            bundles(white, black, family, doubled, bytes),
        ];
        Products { isa, cells, family, doubled, bundles }
    }

    /// Without the doubling, the sum counts distinct solutions, so it is below 32!, and that is below
    /// 2^118.
    pub(super) fn sum(&self, task: usize) -> u128 {
        let [black, white] = self.cells;
        let shift = |even: usize| u8::from(self.doubled[even]);
        // A cell is a byte x and what was carried, X. So (x + X)(y + Y) = X(y + Y) + Yx + xy.
        of_carried(black, white, self.family, task, |place, [even, _]| {
            white.get(place) << shift(even)
        }) + of_carried(white, black, self.family, task, |place, [_, even]| {
            u64::from(black.bytes()[place]) << shift(even)
        }) + u128::from(dispatch!(self.isa, simd => self.of_bytes(simd, task)))
    }

    /// There are fewer than 2^32 cells, and each product is below 2^15.
    fn of_bytes<S: Bytes>(&self, simd: S, task: usize) -> u64 {
        let [black_bundles, white_bundles] = &self.bundles;
        let [black, white] = self.cells.each_ref().map(|it| &it.bytes()[it.start_of_task(task)..]);
        let next = self
            .cells
            .each_ref()
            .map(|it| it.bytes().as_ptr().wrapping_add(it.start_of_task(task + 1)));
        vectorized!(simd as S, {
            let mut sum = 0;
            for evens in white_bundles {
                for odds in black_bundles {
                    let black = &black[odds.first..][..evens.last_strip + S::BYTES];
                    let white = &white[evens.first..][..odds.last_strip + S::BYTES];
                    let mut total = simd.splat(0);
                    // SAFETY: no vector is longer than this array.
                    let own_bytes = unsafe { simd.load(&odds.own_bytes) };
                    // The next task's strips have long left the nearer caches.
                    for at in 0..S::BYTES {
                        prefetch(
                            next[0].wrapping_add(odds.first + evens.other_strips[at] as usize),
                        );
                        prefetch(
                            next[1].wrapping_add(evens.first + odds.other_strips[at] as usize),
                        );
                    }
                    for first in (0..evens.len.min(S::BYTES)).step_by(BLOCK) {
                        let block = |odd: usize| {
                            white.as_ptr().wrapping_add(odds.other_strips[odd] as usize + first)
                        };
                        // SAFETY: both slices reach to the end of a vector in their last strip.
                        let turned = unsafe { simd.load_transposed(block) };
                        for (even, turned) in (first % MAX_BYTES..).zip(turned) {
                            // SAFETY: the same.
                            let black = unsafe {
                                simd.load(black.as_ptr().add(evens.other_strips[even] as usize))
                            };
                            let own = if even < evens.len { own_bytes } else { simd.splat(0) };
                            let products = simd.products(turned, simd.and(black, own));
                            let shift = simd.splat(evens.shifts[even]);
                            total = simd.add(total, simd.shift_left(products, shift));
                        }
                    }
                    sum += simd.sum_lanes(total);
                }
            }
            sum
        })
    }
}

// Each lane of a total gets four products from each strip, which may be doubled.
const _: () = assert!(MAX_BYTES * 8 * 127 * 127 <= u32::MAX as usize);

/// Cuts the partner sets of `cells` into bundles of `len`.
fn bundles(
    cells: &Cells,
    other: &Cells,
    family: usize,
    doubled: &[bool],
    len: usize,
) -> Vec<Bundle> {
    let bundle = |(place, sets): (usize, &[usize])| {
        let mut other_strips = [0; MAX_BYTES];
        let mut shifts = [0; MAX_BYTES];
        for (at, &set) in sets.iter().enumerate() {
            other_strips[at] = other.offset(set, 0) as u32;
            shifts[at] = u32::from(doubled.get(set) == Some(&true));
        }
        let last_strip = other_strips.into_iter().fold(0, u32::max) as usize;
        let mut own_bytes = [0; MAX_BYTES];
        own_bytes[..sets.len()].fill(u8::MAX);
        Bundle {
            first: cells.offset(0, place),
            len: sets.len(),
            other_strips,
            last_strip,
            shifts,
            own_bytes,
        }
    };
    cells.runs_of(family, len).map(bundle).collect()
}

/// What was carried out of some cells, each times a factor. `factor` gets the place of the same cell
/// in the other colour, and the column sets of the cell's members and of its partners.
#[inline(never)]
fn of_carried(
    cells: &Cells,
    other: &Cells,
    family: usize,
    task: usize,
    factor: impl Fn(usize, [usize; 2]) -> u64,
) -> u128 {
    if !cells.has_carried() {
        return 0;
    }
    let start = cells.start_of_task(task);
    let other_start = other.start_of_task(task);
    let mut sum = 0;
    for (partner, member_set) in other.partner_sets_of(family) {
        for (place, sets) in cells.runs_of(family, cells.width) {
            let strip = start + cells.offset(member_set, place);
            let carried = cells.carried(strip).iter().skip(place % cells.width);
            for (&carried, &set) in carried.zip(sets) {
                let factor = factor(other_start + other.offset(set, partner), [member_set, set]);
                sum += u128::from(carried) * u128::from(factor);
            }
        }
    }
    sum
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::*;
    use crate::methods::split::join::Strips;

    /// Random cells for two tables of three tasks, with the partner sets shuffled. Also returns the values of
    /// task 4, by member set and then by partner set.
    fn random_cells(
        isa: Isa,
        [sets, partner_sets]: [usize; 2],
        width: usize,
        random: &mut Rng,
    ) -> (Cells, Vec<u128>) {
        let mut cells = Cells::default();
        let mut order = Vec::from_iter(0..partner_sets);
        random.shuffle(&mut order);
        // The family that is tested lies between two others, whose cells must not count.
        let before = random.usize(..70);
        let all = before + partner_sets + random.usize(..70);
        let own = before..before + partner_sets;
        let mut numbers = Vec::from_iter(0..all);
        numbers.splice(own.clone(), order.iter().map(|set| before + set));
        cells.reset(Strips { tables: 2, sets, tasks: 3 }, width, all);
        cells.add_bands(&numbers);
        cells.end_join(vec![0..before, own.clone(), own.end..all]);
        for set in 0..sets {
            for partner in (0..all).filter(|it| !own.contains(it)) {
                let place = cells.start_of_task(4) + cells.offset(set, partner);
                cells.bytes_mut()[place] = 99;
            }
        }
        let mut values = vec![0; sets * partner_sets];
        for task in [1, 3, 4, 4, 4] {
            for set in 0..sets {
                let start = cells.start_of_task(task);
                for (partner, partner_set) in (before..).zip(&order) {
                    let place = start + cells.offset(set, partner);
                    let more = random.u8(..=127 - cells.bytes()[place]);
                    cells.bytes_mut()[place] += more;
                    values[set * partner_sets + partner_set] +=
                        if task == 4 { more.into() } else { 0 };
                }
                if random.bool() {
                    let place = start + cells.offset(set, random.usize(..partner_sets));
                    dispatch!(isa, simd => cells.carry(simd, place));
                }
            }
        }
        (cells, values)
    }

    fn compare_products(isa: Isa, [evens, odds]: [usize; 2], random: &mut Rng) {
        let (black, of_black) = random_cells(isa, [evens, odds], isa.vector_bytes(), random);
        let (white, of_white) = random_cells(isa, [odds, evens], 2 * isa.vector_bytes(), random);
        let doubled = Vec::from_iter((0..evens).map(|_| random.bool()));
        let product = |e: usize, o: usize| {
            (1 + u128::from(doubled[e])) * of_black[e * odds + o] * of_white[o * evens + e]
        };
        let expected: u128 = (0..evens).flat_map(|e| (0..odds).map(move |o| product(e, o))).sum();
        assert_eq!(
            Products::new(isa, &[black, white], 1, &doubled).sum(4),
            expected,
            "{evens} {odds}"
        );
    }

    #[test]
    fn every_kernel_multiplies_cells_exactly() {
        let mut random = Rng::with_seed(2);
        for isa in Isa::all() {
            for sets in [[1, 1], [17, 5], [64, 128], [131, 70]] {
                compare_products(isa, sets, &mut random);
            }
        }
    }
}
