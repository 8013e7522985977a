//! Keeps a colour's joined cells from step to step, and multiplies black's with white's.
//!
//! A join leaves the cells of one task side by side. But which black cell meets which white one is the same
//! for all the tasks. So here the tasks lie side by side: each has a **place**, and one vector holds the same
//! cell for as many places as it has bytes. Multiplying is then one load of each colour for all those tasks,
//! whatever the cell is a copy of.
//!
//! A cell is written in base 128, and each of its digits goes to another **plane**. Planes are added as they
//! are needed, so no cell is too large. Up to N = 24 few cells have a second digit, so a vector is marked as
//! **large** if any of its cells has. Only a vector that has been large gets room in the higher planes.

use std::ops::Range;

use crate::methods::split::join::Cells;
use crate::simd::{
    BLOCK, Bytes, CacheLine, Isa, MAX_BYTES, as_bytes, as_bytes_mut, dispatch, prefetch, vectorized,
};

const DIGIT_BITS: u32 = 7;
const LARGEST_DIGIT: u64 = (1 << DIGIT_BITS) - 1;

/// The products of so many neighbouring places are added together.
pub(super) const PLACES_PER_SUM: usize = 4;

/// Pairs of cells are multiplied in runs of so many. The products of a run fit sums of 32 bits.
const PAIRS_AT_ONCE: usize = 1024;
const _: () = assert!((PAIRS_AT_ONCE * PLACES_PER_SUM) as u64 * LARGEST_DIGIT.pow(2) < 1 << 32);

/// A store is far larger than the caches, so cells are asked for so many pairs ahead of their turn.
const PAIRS_AHEAD: usize = 48;

/// The cells of one colour, for as many places as a vector has bytes.
#[derive(Default)]
pub(super) struct Store {
    /// The first has a vector for each cell. The others begin with a vector of zeros, which stands for all the
    /// cells that have never been large.
    planes: Vec<Vec<CacheLine>>,
    planes_in_use: usize,
    /// For each cell, the number of its vector in the higher planes.
    higher_vector: Vec<u32>,
    /// The number of vectors in each higher plane.
    higher_vectors: u32,
    is_large: Vec<bool>,
}

/// Where the cells of a join belong in a store.
#[derive(Clone, Copy)]
pub(super) struct Target<'a> {
    /// For each place that gets new cells, the number of its task in the join.
    pub(super) tasks: &'a [Option<usize>],
    /// The number of the cell of the first member set with the first partner set.
    pub(super) first_cell: usize,
    /// How much greater that is for each further member set.
    pub(super) cells_per_member_set: usize,
}

impl Store {
    /// Makes room for so many cells. Until a place is given its cells, they are any digits.
    pub(super) fn reset(&mut self, isa: Isa, cells: usize) {
        if self.planes.is_empty() {
            self.planes.push(Vec::new());
        }
        let lowest = &mut self.planes[0];
        let lines = (cells * isa.vector_bytes()).div_ceil(MAX_BYTES).max(lowest.len());
        lowest.reserve_exact(lines - lowest.len());
        lowest.resize(lines, CacheLine::ZERO);
        self.planes_in_use = 1;
        self.higher_vector.clear();
        self.higher_vector.resize(cells, 0);
        self.higher_vectors = 1;
        self.is_large.clear();
        self.is_large.resize(cells, false);
    }

    #[cold]
    fn add_plane<S: Bytes>(&mut self) {
        if self.planes.len() == self.planes_in_use {
            self.planes.push(Vec::new());
        }
        self.planes[self.planes_in_use].clear();
        self.planes_in_use += 1;
        self.fill_higher_planes_with_zeros::<S>();
    }

    fn fill_higher_planes_with_zeros<S: Bytes>(&mut self) {
        let lines = (self.higher_vectors as usize * S::BYTES).div_ceil(MAX_BYTES);
        for plane in &mut self.planes[1..self.planes_in_use] {
            plane.resize(lines, CacheLine::ZERO);
        }
    }

    /// The number of the vector that a cell has in a plane.
    #[inline(always)]
    fn vector_in(&self, plane: usize, cell: u32) -> u32 {
        if plane == 0 { cell } else { self.higher_vector[cell as usize] }
    }

    /// Takes over the cells of a join, whose bytes must hold their lowest digits. The other places keep theirs.
    fn take<S: Bytes>(&mut self, simd: S, cells: &Cells, target: Target) {
        let mut starts = [0; MAX_BYTES];
        let mut kept = CacheLine([u8::MAX; _]);
        for (place, task) in target.tasks.iter().enumerate() {
            if let Some(task) = task {
                starts[place] = cells.start_of_task(*task);
                kept.0[place] = 0;
            }
        }
        let partner_sets = cells.partner_sets.len();
        for member_set in 0..cells.strips.sets {
            let first = target.first_cell + member_set * target.cells_per_member_set;
            let vectors = &mut as_bytes_mut(&mut self.planes[0])[first * S::BYTES..];
            transpose(simd, cells, member_set, &starts, &kept, vectors);
            if self.planes_in_use > 1 && self.is_large[first..][..partner_sets].contains(&true) {
                self.clear_higher_digits(simd, first..first + partner_sets, &kept);
            }
            if cells.has_carried() {
                for place in (0..S::BYTES).filter(|&place| kept.0[place] == 0) {
                    let strip = starts[place] + cells.offset(member_set, 0);
                    self.take_carried(simd, cells, strip, first, place);
                }
            }
        }
    }

    /// Clears the places that are not `kept`, in the higher planes of some cells.
    fn clear_higher_digits<S: Bytes>(&mut self, simd: S, cells: Range<usize>, kept: &CacheLine) {
        let planes = &mut self.planes[1..self.planes_in_use];
        let numbers = &self.higher_vector[cells.clone()];
        let marks = &mut self.is_large[cells];
        vectorized!(simd as S, {
            for (&number, is_large) in numbers.iter().zip(marks).filter(|(_, is_large)| **is_large)
            {
                *is_large = false;
                for plane in &mut *planes {
                    let start = number as usize * S::BYTES;
                    let vector = as_bytes_mut(plane)[start..][..S::BYTES].as_mut_ptr();
                    // SAFETY: the slice is a vector long, and no vector is longer than a cache line.
                    unsafe {
                        let left = simd.and(simd.load(vector), simd.load(kept));
                        simd.store(vector, left);
                        *is_large |= !simd.is_zero(left);
                    }
                }
            }
        })
    }

    /// Writes the higher digits of the cells of one task and one member set. The join has carried those out
    /// of its bytes. `first` is the number of the cell with partner set 0.
    #[inline(always)]
    fn take_carried<S: Bytes>(
        &mut self,
        simd: S,
        cells: &Cells,
        strip: usize,
        first: usize,
        place: usize,
    ) {
        for (band, partner_sets) in cells.partner_sets.chunks(cells.width).enumerate() {
            for (carried, partner_sets) in cells
                .carried(strip + cells.offset(0, band * cells.width))
                .chunks(64)
                .zip(partner_sets.chunks(64))
            {
                // A bit for each cell that has some. A branch on each cell would often be mispredicted.
                let mut large = vectorized!(simd as S, {
                    (0..)
                        .zip(carried)
                        .fold(0u64, |large, (at, &it)| large | u64::from(it > 0) << at)
                });
                while large != 0 {
                    let at = large.trailing_zeros() as usize;
                    self.write_higher_digits::<S>(first + partner_sets[at], place, carried[at]);
                    large &= large - 1;
                }
            }
        }
    }

    /// The digits that a cell does not have must be zeros already.
    #[inline(always)]
    fn write_higher_digits<S: Bytes>(&mut self, cell: usize, place: usize, value: u64) {
        self.is_large[cell] = true;
        if self.higher_vector[cell] == 0 {
            // A pair of tiles has only about a million cells, so this cannot wrap.
            self.higher_vector[cell] = self.higher_vectors;
            self.higher_vectors += 1;
            self.fill_higher_planes_with_zeros::<S>();
        }
        let at = self.higher_vector[cell] as usize * S::BYTES + place;
        for plane in 1..=value.ilog2() / DIGIT_BITS {
            if plane as usize == self.planes_in_use {
                self.add_plane::<S>();
            }
            let digit = value >> (plane * DIGIT_BITS) & LARGEST_DIGIT;
            as_bytes_mut(&mut self.planes[plane as usize])[at] = digit as u8;
        }
    }
}

/// Gives the cells of a join to the stores of a colour, of which there is one for each vector of places.
pub(super) fn take(isa: Isa, stores: &mut [Store], cells: &mut Cells, target: Target) {
    dispatch!(isa, simd => cells.keep_low_bits_in_bytes(simd));
    for (store, tasks) in stores.iter_mut().zip(target.tasks.chunks(isa.vector_bytes())) {
        if tasks.iter().any(Option::is_some) {
            dispatch!(isa, simd => store.take(simd, cells, Target { tasks, ..target }));
        }
    }
}

/// Copies the bytes of one member set from the strips that begin at `starts` to a vector for each partner
/// set. The places that are `kept` stay as they are.
fn transpose<S: Bytes>(
    simd: S,
    cells: &Cells,
    member_set: usize,
    starts: &[usize; MAX_BYTES],
    kept: &CacheLine,
    vectors: &mut [u8],
) {
    vectorized!(simd as S, {
        let last_start = starts[..S::BYTES].iter().fold(0, |last, &start| start.max(last));
        // SAFETY: no vector is longer than a cache line.
        let kept = unsafe { simd.load(kept) };
        let next_vectors = vectors.as_ptr().wrapping_add(cells.partner_sets.len() * S::BYTES);
        for (block, partner_sets) in cells.partner_sets.chunks(BLOCK).enumerate() {
            // The next member set's strips and vectors have long left the nearer caches.
            let next_strips =
                cells.bytes().as_ptr().wrapping_add(cells.offset(member_set + 1, block * BLOCK));
            let share = S::BYTES / (cells.width / BLOCK);
            for start in &starts[block * share % S::BYTES..][..share] {
                prefetch(next_strips.wrapping_add(*start));
            }
            for byte in (0..BLOCK * S::BYTES).step_by(MAX_BYTES) {
                prefetch(next_vectors.wrapping_add(block * BLOCK * S::BYTES + byte));
            }
            let strips =
                &cells.bytes()[cells.offset(member_set, block * BLOCK)..][..last_start + BLOCK];
            // SAFETY: the slice reaches to the end of the block that starts last.
            let new = unsafe { simd.load_transposed(|place| strips.as_ptr().add(starts[place])) };
            for (set, new) in partner_sets.iter().zip(new) {
                let vector = vectors[set * S::BYTES..][..S::BYTES].as_mut_ptr();
                // SAFETY: the slice is a vector long.
                unsafe {
                    let old = simd.and(simd.load(vector), kept);
                    simd.store(vector, simd.or(old, simd.without(new, kept)));
                }
            }
        }
    })
}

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
    use crate::methods::split::join::Strips;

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
    fn cells_of_any_size_are_stored_overwritten_and_multiplied() {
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
