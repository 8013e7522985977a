//! The dot product of black's cells with white's. One colour's rows are the other's lanes, so one
//! side is transposed, square by square.

use super::cells::Cells;
use crate::simd::{BLOCK, Bytes, MAX_BYTES, vectorized};

/// The sum of the products of a task's cells. That counts distinct solutions, so it is below 32!,
/// and that is below 2^118.
pub(super) fn dot<S: Bytes>(simd: S, [a, b]: &[Cells; 2], task: usize) -> u128 {
    // A cell is a byte and a carry: (x + X)(y + Y) = xy + X(y + Y) + Yx.
    let mut sum = of_carried(a, b, task, |place| b.get(place))
        + of_carried(b, a, task, |place| a.bytes()[place].into());
    for a in bands::<S>(a, task) {
        sum += bands::<S>(b, task).map(|b| u128::from(of_bytes(simd, &a, &b))).sum::<u128>();
    }
    sum
}

/// What was carried out of some cells, times what `factor` gives for the same places of the other.
#[inline(never)]
fn of_carried(cells: &Cells, other: &Cells, task: usize, factor: impl Fn(usize) -> u64) -> u128 {
    if !cells.has_carried() {
        return 0;
    }
    let mut sum = 0;
    for (other_lane, &row) in other.lanes.iter().enumerate() {
        let first = other.place_of(task, 0, other_lane);
        for (group, other_rows) in cells.lanes.chunks(cells.width).enumerate() {
            for (&carried, other_row) in
                cells.carried(cells.place(group, task, row)).iter().zip(other_rows)
            {
                sum += u128::from(carried) * u128::from(factor(first + other_row * other.width));
            }
        }
    }
    sum
}

/// Up to a vector of lanes, in all the rows of a task.
struct Band<'a> {
    /// From its first lane in row 0.
    bytes: &'a [u8],
    width: usize,
    lanes: &'a [usize],
}

fn bands<S: Bytes>(cells: &Cells, task: usize) -> impl Iterator<Item = Band<'_>> {
    cells.lanes.chunks(S::BYTES).zip((0..).step_by(S::BYTES)).map(move |(lanes, first)| Band {
        bytes: &cells.bytes()[cells.place_of(task, 0, first)..],
        width: cells.width,
        lanes,
    })
}

impl Band<'_> {
    /// Where these rows begin, and then row 0 again and again. Each has a vector of bytes.
    #[inline(always)]
    fn rows<S: Bytes>(&self, wanted: &[usize]) -> [*const u8; MAX_BYTES] {
        let mut rows = [self.bytes.as_ptr(); MAX_BYTES];
        let last = wanted.iter().fold(0, |last, &row| last.max(row));
        assert!(last * self.width + S::BYTES <= self.bytes.len());
        for (row, &wanted) in rows.iter_mut().zip(wanted) {
            *row = row.wrapping_add(wanted * self.width);
        }
        rows
    }
}

// Each lane of the total gets four products from each row.
const _: () = assert!(MAX_BYTES * 4 * 127 * 127 <= u32::MAX as usize);

/// Lanes past the last hold zeros, so they may be multiplied with any row.
fn of_bytes<S: Bytes>(simd: S, a: &Band, b: &Band) -> u64 {
    vectorized!(simd as S, {
        let (rows_of_a, rows_of_b, mut total) =
            (a.rows::<S>(b.lanes), b.rows::<S>(a.lanes), simd.splat(0));
        for first in (0..a.lanes.len()).step_by(BLOCK) {
            // SAFETY: each row has a vector of bytes.
            let turned = unsafe { simd.load_transposed(|row| rows_of_a[row].wrapping_add(first)) };
            for i in 0..BLOCK {
                // SAFETY: the same.
                let of_b = unsafe { simd.load(rows_of_b[first % MAX_BYTES + i]) };
                total = simd.add(total, simd.products(turned[i], of_b));
            }
        }
        simd.sum_lanes(total)
    })
}
