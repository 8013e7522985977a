//! Multiplies the black cells of a [`Store`] with the white ones, digit by digit, for all its places at once.

use super::store::{DIGIT_BITS, LARGEST_DIGIT, Store};
use crate::simd::{Bytes, CacheLine, Isa, MAX_BYTES, as_bytes, dispatch, prefetch, vectorized};

/// The products of so many neighbouring places are added together.
pub(super) const PLACES_PER_SUM: usize = 4;

/// Pairs of cells are multiplied in runs of so many. The products of a run fit sums of 32 bits.
const PAIRS_AT_ONCE: usize = 1024;
const _: () = assert!((PAIRS_AT_ONCE * PLACES_PER_SUM) as u64 * LARGEST_DIGIT.pow(2) < 1 << 32);

/// A store is far larger than the caches, so cells are asked for so many pairs ahead of their turn.
const PAIRS_AHEAD: usize = 48;

/// Multiplies the black cell and the white cell of each of the `pairs`, and adds the products to `sums`,
/// which has a number for every [`PLACES_PER_SUM`] places. Only the places that are `counted` take part.
///
/// Each product counts distinct solutions, so a sum stays below 32!, and that is below 2^118.
pub(super) fn add_products(
    isa: Isa,
    [black, white]: [&Store; 2],
    pairs: &[[u32; 2]],
    counted: &[bool],
    sums: &mut [u128],
) {
    let mut mask = CacheLine::ZERO;
    for (byte, &is_counted) in mask.0.iter_mut().zip(counted) {
        *byte = if is_counted { u8::MAX } else { 0 };
    }
    let mut add = |[i, j]: [usize; 2], pairs: &[[u32; 2]], len: usize| {
        let digits = [as_bytes(&black.planes[i]), as_bytes(&white.planes[j])];
        let products = dispatch!(isa, simd => products(simd, digits, pairs, len, &mask));
        for (sum, product) in sums.iter_mut().zip(products).filter(|(_, product)| *product > 0) {
            *sum += u128::from(product) << (DIGIT_BITS * (i + j) as u32);
        }
    };
    let mut large = [[0; 2]; PAIRS_AT_ONCE];
    let mut vectors = [[0; 2]; PAIRS_AT_ONCE];
    for first in (0..pairs.len()).step_by(PAIRS_AT_ONCE) {
        let len = PAIRS_AT_ONCE.min(pairs.len() - first);
        add([0, 0], &pairs[first..], len);
        if black.planes_in_use == 1 && white.planes_in_use == 1 {
            continue;
        }
        let large = with_large_cell([black, white], &pairs[first..][..len], &mut large);
        for i in 0..black.planes_in_use {
            for j in (0..white.planes_in_use).filter(|&j| i + j > 0) {
                for (vectors, &[of_black, of_white]) in vectors.iter_mut().zip(large) {
                    *vectors = [black.vector_in(i, of_black), white.vector_in(j, of_white)];
                }
                add([i, j], &vectors[..large.len()], large.len());
            }
        }
    }
}

/// Copies to `room` the pairs in which either vector is large.
#[inline(never)]
fn with_large_cell<'a>(
    [black, white]: [&Store; 2],
    pairs: &[[u32; 2]],
    room: &'a mut [[u32; 2]; PAIRS_AT_ONCE],
) -> &'a [[u32; 2]] {
    let mut len = 0;
    for pairs in pairs.chunks(u64::BITS as usize) {
        // A bit for each such pair. A branch on each pair would often be mispredicted.
        let mut marks = 0u64;
        for &[of_black, of_white] in pairs.iter().rev() {
            let is_large = black.is_large[of_black as usize] | white.is_large[of_white as usize];
            marks = 2 * marks + u64::from(is_large);
        }
        while marks != 0 {
            room[len] = pairs[marks.trailing_zeros() as usize];
            len += 1;
            marks &= marks - 1;
        }
    }
    &room[..len]
}

/// The sums of the products of a black and a white digit, for the first `len` pairs and the places in `mask`.
fn products<S: Bytes>(
    simd: S,
    [black, white]: [&[u8]; 2],
    pairs: &[[u32; 2]],
    len: usize,
    mask: &CacheLine,
) -> [u32; MAX_BYTES / PLACES_PER_SUM] {
    vectorized!(simd as S, {
        let cell = |digits: &[u8], cell: u32| {
            let vector = &digits[cell as usize * S::BYTES..][..S::BYTES];
            // SAFETY: the slice is a vector long.
            unsafe { simd.load(vector.as_ptr()) }
        };
        // SAFETY: no vector is longer than a cache line.
        let mask = unsafe { simd.load(mask) };
        let mut total = simd.splat(0);
        for (at, &[of_black, of_white]) in pairs[..len].iter().enumerate() {
            if let Some(later) = pairs.get(at + PAIRS_AHEAD) {
                prefetch(black.as_ptr().wrapping_add(later[0] as usize * S::BYTES));
                prefetch(white.as_ptr().wrapping_add(later[1] as usize * S::BYTES));
            }
            let black = simd.and(cell(black, of_black), mask);
            total = simd.add(total, simd.products(black, cell(white, of_white)));
        }
        let mut sums = [0; _];
        // SAFETY: no vector is longer than this array.
        unsafe { simd.store(&mut sums, total) };
        sums
    })
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::*;
    use crate::methods::rings::store::{Target, take};
    use crate::methods::split::join::{Cells, Strips};

    const MEMBER_SETS: usize = 2;
    const PARTNER_SETS: usize = 70;
    const CELLS: usize = MEMBER_SETS * PARTNER_SETS;
    const TASKS: usize = 6;

    /// The cells of a made-up join, and their values by task. One in eight has up to so many bits.
    fn made_up_join(isa: Isa, bits: u32, random: &mut Rng) -> (Cells, Vec<Vec<u64>>) {
        let mut cells = Cells::default();
        let width = isa.vector_bytes() << random.u32(..2);
        cells.reset(Strips { tables: 2, sets: MEMBER_SETS, tasks: TASKS / 2 }, width, PARTNER_SETS);
        let mut partner_sets: Vec<usize> = (0..PARTNER_SETS).collect();
        random.shuffle(&mut partner_sets);
        cells.add_bands(&partner_sets);
        let mut values = vec![vec![0; CELLS]; TASKS];
        for (task, values) in values.iter_mut().enumerate() {
            for cell in 0..CELLS {
                let (member_set, partner) = (cell / PARTNER_SETS, cell % PARTNER_SETS);
                let place = cells.start_of_task(task) + cells.offset(member_set, partner);
                let byte = random.u8(..128);
                let is_large = bits > 0 && random.u32(..8) == 0;
                let carried = if is_large {
                    random.u64(..1 << bits) >> (random.u32(..bits) * random.u32(..2))
                } else {
                    0
                };
                dispatch!(isa, simd => cells.make_up(simd, place, byte, carried));
                values[member_set * PARTNER_SETS + partner_sets[partner]] =
                    carried + u64::from(byte);
            }
        }
        (cells, values)
    }

    #[test]
    fn every_kernel_stores_overwrites_and_multiplies_cells_of_any_size() {
        let mut random = Rng::with_seed(57);
        for isa in Isa::all() {
            let places = isa.vector_bytes();
            let mut stores = [Store::default(), Store::default()];
            for _reuse in 0..2 {
                stores.iter_mut().for_each(|store| store.reset(isa, CELLS));
                // By colour, place and cell.
                let mut expected = [(); 2].map(|()| vec![vec![0u64; CELLS]; places]);
                for (round, bits) in [0, 13, 20, 57, 0, 57, 57, 9].into_iter().enumerate() {
                    for (store, expected) in stores.iter_mut().zip(&mut expected) {
                        let (mut cells, values) = made_up_join(isa, bits, &mut random);
                        let new_task =
                            |_| (round == 0 || random.bool()).then(|| random.usize(..TASKS));
                        let tasks: Vec<Option<usize>> = (0..places).map(new_task).collect();
                        let target = Target {
                            tasks: &tasks,
                            first_cell: 0,
                            cells_per_member_set: PARTNER_SETS,
                        };
                        take(isa, std::slice::from_mut(store), &mut cells, target);
                        for (of_place, task) in expected.iter_mut().zip(tasks) {
                            if let Some(task) = task {
                                of_place.clone_from(&values[task]);
                            }
                        }
                    }
                    assert_products(isa, &stores, &expected, &mut random);
                }
                assert_eq!(stores.each_ref().map(|store| store.planes_in_use), [9, 9]);
            }
        }
    }

    fn assert_products(
        isa: Isa,
        stores: &[Store; 2],
        cells: &[Vec<Vec<u64>>; 2],
        random: &mut Rng,
    ) {
        let places = isa.vector_bytes();
        let pair = |_| [random.u32(..CELLS as u32), random.u32(..CELLS as u32)];
        let pairs: Vec<[u32; 2]> = (0..PAIRS_AT_ONCE + 100).map(pair).collect();
        let counted: Vec<bool> = (0..places).map(|_| random.u32(..4) > 0).collect();
        let mut expected = vec![0u128; places / PLACES_PER_SUM];
        for place in (0..places).filter(|&place| counted[place]) {
            for &[black, white] in &pairs {
                let black = u128::from(cells[0][place][black as usize]);
                let white = u128::from(cells[1][place][white as usize]);
                expected[place / PLACES_PER_SUM] += black * white;
            }
        }
        let mut sums = vec![0; expected.len()];
        add_products(isa, stores.each_ref(), &pairs, &counted, &mut sums);
        assert_eq!(sums, expected);
    }
}
