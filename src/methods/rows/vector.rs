//! The row search on vectors, without a branch for the CPU to mispredict.
//!
//! Each row keeps a list of the boards that have a square left to try in it. One pass over the list
//! puts a queen on the next such square of every board, a vector of boards at a time. Boards with
//! more squares to try stay in the list. The new boards go to the next row's list, unless they have
//! no free square there. When that list is full, it is worked off first, so memory stays small.

use super::open_rows::{Attacks, Goal, UnfilledRow};
use super::scalar;
use crate::engine::{Stop, Stoppable};
use crate::simd::{Lanes, MAX_LANES, vectorized};

/// A row collects so many boards before they are searched.
const FILL: usize = 256;
/// So many may then stay behind, since a pass over a short list leaves most of a vector idle.
const LEAVE: usize = FILL / 4;

/// Boards that have a square left to try in one row.
#[derive(Clone)]
pub(super) struct BoardList {
    /// The three masks of [`Attacks`], and the untried squares.
    fields: [[u32; FILL + 2 * MAX_LANES]; 4],
    /// It is always less than `FILL` and one vector.
    len: usize,
}

/// The sum of the subtree that fills `rows`. `lists` is one thread's scratch space.
pub(super) fn count<S: Lanes, const TORUS: bool>(
    simd: S,
    goal: Goal,
    rows: &[UnfilledRow],
    attacks: Attacks,
    lists: &mut Vec<BoardList>,
    stop: &Stop,
) -> Stoppable<u128> {
    if rows.len() < 2 || attacks.free(rows[0]) == 0 {
        return scalar::count::<TORUS>(goal, rows, attacks, stop);
    }
    if lists.len() < rows.len() {
        lists.resize(rows.len(), BoardList { fields: [[0; _]; 4], len: 0 });
    }
    for list in lists.iter_mut() {
        list.len = 0;
    }
    let root = [attacks.columns, attacks.left, attacks.right, attacks.free(rows[0])];
    for (field, value) in lists[0].fields.iter_mut().zip(root) {
        field[0] = value;
    }
    lists[0].len = 1;
    let mut search = VectorSearch { n: goal.n, solutions: 0, partial: 1, stop };
    for row in 0..rows.len() - 1 {
        search.drain::<S, TORUS>(simd, &rows[row..], &mut lists[row..], 0)?;
    }
    Ok(search.solutions + u128::from(goal.per_node) * search.partial)
}

struct VectorSearch<'a> {
    n: u32,
    /// Both count nodes of the tree, of which there are fewer than 3 · 32!.
    solutions: u128,
    partial: u128,
    stop: &'a Stop,
}

impl VectorSearch<'_> {
    /// Makes passes over the first list until at most `leave` boards remain in it.
    fn drain<S: Lanes, const TORUS: bool>(
        &mut self,
        simd: S,
        rows: &[UnfilledRow],
        lists: &mut [BoardList],
        leave: usize,
    ) -> Stoppable<()> {
        self.stop.check()?;
        let Some((here, deeper)) = lists.split_first_mut() else { return Ok(()) };
        vectorized!(simd as S, {
            while here.len > leave {
                if rows.len() == 2 {
                    self.pass::<S, TORUS, true>(simd, rows, here, deeper)?;
                } else {
                    self.pass::<S, TORUS, false>(simd, rows, here, deeper)?;
                }
            }
            Ok(())
        })
    }

    /// Tries one more square on every board. If the next row is the `LAST`, it has one column
    /// left, so a board with a free square there is one solution.
    #[inline(always)]
    fn pass<S: Lanes, const TORUS: bool, const LAST: bool>(
        &mut self,
        simd: S,
        rows: &[UnfilledRow],
        here: &mut BoardList,
        deeper: &mut [BoardList],
    ) -> Stoppable<()> {
        let gap = simd.splat(rows[0].gap);
        let allowed = simd.splat(rows[1].allowed);
        let back = simd.splat(self.n - rows[0].gap);
        let all = simd.splat(u32::MAX >> (32 - self.n));
        let end = here.len;
        let mut kept = 0;
        let mut next_len = deeper[0].len;
        let mut solved = 0;
        debug_assert!(end < FILL + S::LANES);
        for at in (0..end).step_by(S::LANES) {
            let mut board = [gap; 4];
            for (vector, field) in board.iter_mut().zip(&here.fields) {
                // SAFETY: a list has room for a vector past its length.
                *vector = unsafe { simd.load(field.as_ptr().add(at)) };
            }
            let [columns, left, right, untried] = board;
            let rest = simd.and(untried, simd.sub(untried, simd.splat(1)));
            let bit = simd.without(untried, rest);
            let taken = simd.or(columns, bit);
            let to_left = simd.or(left, bit);
            let to_right = simd.or(right, bit);
            let mut next_left = simd.shift_left(to_left, gap);
            let mut next_right = simd.shift_right(to_right, gap);
            if TORUS {
                next_left = simd.and(simd.or(next_left, simd.shift_right(to_left, back)), all);
                next_right = simd.and(simd.or(next_right, simd.shift_left(to_right, back)), all);
            }
            let free = simd.without(allowed, simd.or(taken, simd.or(next_left, next_right)));
            let live = simd.first_lanes(end - at);
            let stay = simd.nonzero_lanes(rest) & live;
            let descend = simd.nonzero_lanes(free) & live;

            // SAFETY: kept ≤ at, so only boards that were read are overwritten.
            unsafe { push(simd, here, &mut kept, [columns, left, right, rest], stay) };
            if LAST {
                solved += descend.count_ones();
                continue;
            }
            // SAFETY: next_len < FILL, as that list is drained on reaching it.
            unsafe {
                push(
                    simd,
                    &mut deeper[0],
                    &mut next_len,
                    [taken, next_left, next_right, free],
                    descend,
                )
            };
            if next_len >= FILL {
                deeper[0].len = next_len;
                self.drain::<S, TORUS>(simd, &rows[1..], deeper, LEAVE)?;
                next_len = deeper[0].len;
            }
        }
        here.len = kept;
        deeper[0].len = next_len;
        self.solutions += u128::from(solved);
        self.partial += end as u128;
        Ok(())
    }
}

/// Appends the chosen lanes at `len`.
///
/// # Safety
/// `len` must be at most `FILL + LANES`.
#[inline(always)]
unsafe fn push<S: Lanes>(
    simd: S,
    list: &mut BoardList,
    len: &mut usize,
    board: [S::Vector; 4],
    lanes: u32,
) {
    debug_assert!(*len <= FILL + S::LANES);
    let packing = simd.packing(lanes);
    for (field, vector) in list.fields.iter_mut().zip(board) {
        // SAFETY: the caller's promise leaves room for a vector.
        unsafe { simd.store(field.as_mut_ptr().add(*len), simd.pack(vector, packing)) };
    }
    *len += lanes.count_ones() as usize;
}
