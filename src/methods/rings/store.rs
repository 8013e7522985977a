//! Keeps a colour's joined cells from step to step, and multiplies black's with white's.
//!
//! A join leaves the cells of one task side by side. But which black cell meets which white one is the same
//! for all the tasks. So here the tasks lie side by side: each has a **place**, and one vector holds the same
//! cell for as many places as it has bytes. Multiplying is then one load of each colour for all those tasks,
//! whatever the cell is a copy of.
//!
//! A cell is written in base 128, and each of its digits goes to another **plane**. Small boards need one
//! plane or two. Planes are added as they are needed, so no cell is too large.

use crate::methods::split::join::Cells;
use crate::simd::{
    BLOCK, Bytes, CacheLine, Isa, MAX_BYTES, as_bytes, as_bytes_mut, dispatch, vectorized,
};

const DIGIT_BITS: u32 = 7;
const LARGEST_DIGIT: u64 = (1 << DIGIT_BITS) - 1;

/// The products of so many neighbouring places are added together.
pub(super) const PLACES_PER_SUM: usize = 4;

/// So many products of two digits, from each of those places, fit a sum of 32 bits.
const PAIRS_AT_ONCE: usize = 1 << 16;
const _: () = assert!((PAIRS_AT_ONCE * PLACES_PER_SUM) as u64 * LARGEST_DIGIT.pow(2) < 1 << 32);

#[derive(Default)]
pub(super) struct Store {
    /// A plane has all the cells of the first vector of places, then all those of the second, and so on.
    planes: Vec<Vec<CacheLine>>,
    planes_in_use: usize,
    cells: usize,
    places: usize,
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
    /// Makes room for so many cells of so many places, which must fill whole vectors. Until a place is given
    /// its cells, they are any digits.
    pub(super) fn reset(&mut self, cells: usize, places: usize) {
        self.cells = cells;
        self.places = places;
        self.planes_in_use = 0;
        self.add_plane();
    }

    /// Every plane but the first begins as zeros.
    fn add_plane(&mut self) {
        if self.planes.len() == self.planes_in_use {
            self.planes.push(Vec::new());
        }
        let plane = &mut self.planes[self.planes_in_use];
        if self.planes_in_use > 0 {
            plane.clear();
        }
        let lines = (self.cells * self.places).div_ceil(MAX_BYTES);
        plane.resize(plane.len().max(lines), CacheLine::ZERO);
        self.planes_in_use += 1;
    }

    /// Takes over the cells of a join. The other places keep theirs.
    pub(super) fn take(&mut self, isa: Isa, cells: &Cells, target: Target) {
        let bytes = isa.vector_bytes();
        for (vector, tasks) in target.tasks.chunks(bytes).enumerate() {
            if tasks.iter().all(Option::is_none) {
                continue;
            }
            let first_cell = vector * self.cells + target.first_cell;
            let target = Target { tasks, first_cell, ..target };
            dispatch!(isa, simd => self.take_vector(simd, cells, target));
        }
    }

    /// The same for one vector of places.
    fn take_vector<S: Bytes>(&mut self, simd: S, cells: &Cells, target: Target) {
        let mut starts = [0; MAX_BYTES];
        let mut kept = CacheLine([u8::MAX; _]);
        for (place, task) in target.tasks.iter().enumerate() {
            if let Some(task) = task {
                starts[place] = cells.start_of_task(*task);
                kept.0[place] = 0;
            }
        }
        let len = cells.partner_sets.len() * S::BYTES;
        for member_set in 0..cells.strips.sets {
            let first = (target.first_cell + member_set * target.cells_per_member_set) * S::BYTES;
            let (lowest, higher) = self.planes[..self.planes_in_use].split_at_mut(1);
            let vectors = &mut as_bytes_mut(&mut lowest[0])[first..][..len];
            transpose(simd, cells, member_set, &starts, &kept, vectors);
            for plane in higher {
                keep_only(simd, &kept, &mut as_bytes_mut(plane)[first..][..len]);
            }
            if !cells.has_carried() {
                continue;
            }
            for place in (0..S::BYTES).filter(|&place| kept.0[place] == 0) {
                self.take_carried::<S>(cells, starts[place], member_set, first + place);
            }
        }
    }

    /// Writes anew the cells of one task and one member set that did not fit their bytes. `first` is where
    /// its cell with partner set 0 lies in a plane.
    #[inline(always)]
    fn take_carried<S: Bytes>(
        &mut self,
        cells: &Cells,
        start: usize,
        member_set: usize,
        first: usize,
    ) {
        for (band, partner_sets) in cells.partner_sets.chunks(cells.width).enumerate() {
            let strip = start + cells.offset(member_set, band * cells.width);
            let bytes = &cells.bytes()[strip..][..cells.width];
            for ((&carried, &byte), set) in cells.carried(strip).iter().zip(bytes).zip(partner_sets)
            {
                self.write_digits(first + set * S::BYTES, carried + u64::from(byte));
            }
        }
    }

    /// The higher digits must be zeros already.
    #[inline(always)]
    fn write_digits(&mut self, at: usize, mut value: u64) {
        for plane in 0.. {
            if plane == self.planes_in_use {
                self.add_plane();
            }
            as_bytes_mut(&mut self.planes[plane])[at] = (value & LARGEST_DIGIT) as u8;
            value >>= DIGIT_BITS;
            if value == 0 {
                break;
            }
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
        for (block, partner_sets) in cells.partner_sets.chunks(BLOCK).enumerate() {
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

/// Clears the places that are not `kept`, in each of some vectors.
fn keep_only<S: Bytes>(simd: S, kept: &CacheLine, vectors: &mut [u8]) {
    vectorized!(simd as S, {
        for vector in vectors.chunks_exact_mut(S::BYTES).map(<[u8]>::as_mut_ptr) {
            // SAFETY: the slice is a vector long, and no vector is longer than a cache line.
            unsafe { simd.store(vector, simd.and(simd.load(vector), simd.load(kept))) };
        }
    })
}

/// Multiplies the black cell and the white cell of each of the `pairs`, and adds the products to `sums`,
/// which has a number for every [`PLACES_PER_SUM`] places. Only the places that are `counted` take part.
///
/// Each product counts distinct solutions, so a sum stays below 32!, and that is below 2^118.
pub(super) fn add_products(
    isa: Isa,
    [black, white]: &[Store; 2],
    pairs: &[[u32; 2]],
    counted: &[bool],
    sums: &mut [u128],
) {
    let bytes = isa.vector_bytes();
    for (vector, (counted, sums)) in
        counted.chunks(bytes).zip(sums.chunks_mut(bytes / PLACES_PER_SUM)).enumerate()
    {
        if !counted.contains(&true) {
            continue;
        }
        let mask =
            CacheLine(std::array::from_fn(|it| u8::MAX * u8::from(counted.get(it) == Some(&true))));
        for (i, black) in black.planes_of(vector, bytes).enumerate() {
            for (j, white) in white.planes_of(vector, bytes).enumerate() {
                for pairs in pairs.chunks(PAIRS_AT_ONCE) {
                    let products =
                        dispatch!(isa, simd => products(simd, black, white, pairs, &mask));
                    for (sum, product) in sums.iter_mut().zip(products).filter(|it| it.1 > 0) {
                        *sum += u128::from(product) << (DIGIT_BITS * (i + j) as u32);
                    }
                }
            }
        }
    }
}

impl Store {
    /// The digits of all the cells for one vector of places, the lowest first.
    fn planes_of(&self, vector: usize, bytes: usize) -> impl Iterator<Item = &[u8]> {
        let len = self.cells * bytes;
        self.planes[..self.planes_in_use].iter().map(move |it| &as_bytes(it)[vector * len..][..len])
    }
}

/// The sums of the products of one black and one white digit, for the places in `mask`.
fn products<S: Bytes>(
    simd: S,
    black: &[u8],
    white: &[u8],
    pairs: &[[u32; 2]],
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
        for &[of_black, of_white] in pairs {
            let black = simd.and(cell(black, of_black), mask);
            total = simd.add(total, simd.products(black, cell(white, of_white)));
        }
        let mut sums = [0; _];
        // SAFETY: no vector is longer than this array.
        unsafe { simd.store(&mut sums, total) };
        sums
    })
}
