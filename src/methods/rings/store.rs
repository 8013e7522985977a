//! Keeps a colour's joined cells from step to step.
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
    BLOCK, Bytes, CacheLine, Isa, MAX_BYTES, as_bytes_mut, dispatch, prefetch, vectorized,
};

pub(super) const DIGIT_BITS: u32 = 7;
pub(super) const LARGEST_DIGIT: u64 = (1 << DIGIT_BITS) - 1;

/// The cells of one colour, for as many places as a vector has bytes.
#[derive(Default)]
pub(super) struct Store {
    /// The first has a vector for each cell. The others begin with a vector of zeros, which stands for all the
    /// cells that have never been large.
    pub(super) planes: Vec<Vec<CacheLine>>,
    pub(super) planes_in_use: usize,
    /// For each cell, the number of its vector in the higher planes.
    higher_vector: Vec<u32>,
    /// The number of vectors in each higher plane.
    higher_vectors: u32,
    pub(super) is_large: Vec<bool>,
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
    pub(super) fn vector_in(&self, plane: usize, cell: u32) -> u32 {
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
