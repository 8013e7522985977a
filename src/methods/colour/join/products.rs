//! Multiplies each black cell of a task with its white cell, and adds the products up.
//!
//! The column sets of one colour's members are those of the other colour's partners. So what lies
//! side by side in a black strip lies in different white strips, and one side must be transposed.

use super::cells::Cells;
use crate::simd::{BLOCK, Bytes, MAX_BYTES, vectorized};

/// The products of an even column set count twice if `doubled` says so. Without that, the sum counts
/// distinct solutions, so it is below 32!, and that is below 2^118.
pub(super) fn sum_of_products<S: Bytes>(
    simd: S,
    [black, white]: &[Cells; 2],
    task: usize,
    doubled: &[bool],
) -> u128 {
    // A cell is a byte x and what was carried, X. So (x + X)(y + Y) = X(y + Y) + Yx + xy.
    let mut sum = of_carried(black, white, task, |place, [even, _]| {
        white.get(place) << u8::from(doubled[even])
    }) + of_carried(white, black, task, |place, [_, even]| {
        u64::from(black.bytes()[place]) << u8::from(doubled[even])
    });
    for white in pieces::<S>(white, task) {
        let mut shifts = [0; MAX_BYTES];
        shifts
            .iter_mut()
            .zip(white.partner_sets)
            .for_each(|(shift, &even)| *shift = doubled[even].into());
        sum += pieces::<S>(black, task)
            .map(|black| u128::from(of_bytes(simd, &white, &black, &shifts)))
            .sum::<u128>();
    }
    sum
}

/// What was carried out of some cells, each times a factor. `factor` gets the place of the same cell
/// in the other colour, and the column sets of the cell's members and of its partners.
#[inline(never)]
fn of_carried(
    cells: &Cells,
    other: &Cells,
    task: usize,
    factor: impl Fn(usize, [usize; 2]) -> u64,
) -> u128 {
    if !cells.has_carried() {
        return 0;
    }
    let (start, other_start, mut sum) = (cells.start_of_task(task), other.start_of_task(task), 0);
    for (partner, &member_set) in other.partner_sets.iter().enumerate() {
        for (band, sets) in cells.partner_sets.chunks(cells.width).enumerate() {
            let strip = start + cells.offset(member_set, band * cells.width);
            for (&carried, &set) in cells.carried(strip).iter().zip(sets) {
                let factor = factor(other_start + other.offset(set, partner), [member_set, set]);
                sum += u128::from(carried) * u128::from(factor);
            }
        }
    }
    sum
}

/// One vector's width of each strip of a task.
struct Piece<'a> {
    /// From the first of these vectors on.
    bytes: &'a [u8],
    /// The bytes from one of them to the next.
    stride: usize,
    partner_sets: &'a [usize],
}

fn pieces<S: Bytes>(cells: &Cells, task: usize) -> impl Iterator<Item = Piece<'_>> {
    let (start, stride) = (cells.start_of_task(task), cells.offset(1, 0));
    cells.partner_sets.chunks(S::BYTES).zip((0..).step_by(S::BYTES)).map(
        move |(partner_sets, first)| Piece {
            bytes: &cells.bytes()[start + cells.offset(0, first)..],
            stride,
            partner_sets,
        },
    )
}

impl Piece<'_> {
    /// Where the vectors of these member sets begin, and then that of set 0 again and again.
    #[inline(always)]
    fn vectors<S: Bytes>(&self, sets: &[usize]) -> [*const u8; MAX_BYTES] {
        let mut vectors = [self.bytes.as_ptr(); MAX_BYTES];
        let last = sets.iter().fold(0, |last, &set| last.max(set));
        assert!(last * self.stride + S::BYTES <= self.bytes.len());
        for (vector, &set) in vectors.iter_mut().zip(sets) {
            *vector = vector.wrapping_add(set * self.stride);
        }
        vectors
    }
}

// Each lane of the total gets four products from each strip, which may be doubled.
const _: () = assert!(MAX_BYTES * 8 * 127 * 127 <= u32::MAX as usize);

/// The products of each partner set of `a` are shifted left as `shifts` says. The bytes past the last
/// partner set are zero, so they may be multiplied with anything.
fn of_bytes<S: Bytes>(simd: S, a: &Piece, b: &Piece, shifts: &[u32; MAX_BYTES]) -> u64 {
    vectorized!(simd as S, {
        let (of_a, of_b) = (a.vectors::<S>(b.partner_sets), b.vectors::<S>(a.partner_sets));
        let mut total = simd.splat(0);
        for first in (0..a.partner_sets.len().min(S::BYTES)).step_by(BLOCK) {
            // SAFETY: `vectors` has checked that each pointer has a whole vector behind it.
            let turned = unsafe { simd.load_transposed(|at| of_a[at].wrapping_add(first)) };
            for at in 0..BLOCK {
                // SAFETY: the same.
                let other = unsafe { simd.load(of_b[first % MAX_BYTES + at]) };
                total = simd.add(
                    total,
                    simd.shift_left(
                        simd.products(turned[at], other),
                        simd.splat(shifts[first % MAX_BYTES + at]),
                    ),
                );
            }
        }
        simd.sum_lanes(total)
    })
}
