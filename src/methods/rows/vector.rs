//! The row search on vectors, without a branch for the CPU to mispredict.
//!
//! Each row keeps a list of the boards that have a square left to try in it. One pass over the list
//! puts a queen on the next such square of every board, a vector of boards at a time. Boards with
//! more squares to try stay in the list. The new boards go to the next row's list, unless they have
//! no free square there. When that list is full, it is worked off first, so memory stays small.
//!
//! To count, a board needs four fields. To list, it has two or three more, which hold the columns of its queens.

use super::open_rows::{Attacks, Goal, UnfilledRow};
use super::scalar;
use crate::engine::{Stop, Stoppable, Stopped};
use crate::simd::{Lanes, MAX_LANES, vectorized};

/// The fields of a board that is counted are the three masks of [`Attacks`], and the untried squares.
const COUNTED: usize = 4;
/// One that is listed also has its [`Path`], with the lowest bits first. A short path takes a field less.
pub(super) const WITH_SHORT_PATH: usize = 6;
pub(super) const WITH_LONG_PATH: usize = 7;

/// The choices that made a board, as one number: the number of the board that the search began with, and
/// then the column of each row. So solutions are in order if their paths are.
pub(super) type Path = u128;
pub(super) const BITS_PER_COLUMN: usize = 5;
const COLUMNS_PER_FIELD: usize = 6;
const BITS_PER_FIELD: usize = COLUMNS_PER_FIELD * BITS_PER_COLUMN;

/// So many rows, and the numbers of so many boards, fit a short path, and a long one.
pub(super) const MOST_ROWS_OF_SHORT_PATH: usize = 11;
pub(super) const MOST_LISTED_ROWS: usize = 14;
pub(super) const MOST_LISTED_BOARDS: usize = 32;

/// A list is given up at so many solutions or nodes. That bounds its memory, and its time to a tenth of a second.
const MOST_LISTED_SOLUTIONS: usize = 1 << 16;
const MOST_LISTED_NODES: u128 = 1 << 25;

/// A row collects so many boards before they are searched.
const FILL: usize = 256;
/// So many may then stay behind, since a pass over a short list leaves most of a vector idle.
const LEAVE: usize = FILL / 4;

/// Boards that have a square left to try in one row.
#[derive(Clone)]
pub(super) struct BoardList<const FIELDS: usize = COUNTED> {
    fields: [[u32; FILL + 2 * MAX_LANES]; FIELDS],
    /// It is always less than `FILL` and one vector.
    len: usize,
}

/// Makes `lists` so many empty ones, of which the first then gets some boards.
fn begin<const FIELDS: usize>(
    lists: &mut Vec<BoardList<FIELDS>>,
    rows: usize,
    boards: impl Iterator<Item = [u32; FIELDS]>,
) {
    if lists.len() < rows {
        lists.resize(rows, BoardList { fields: [[0; _]; _], len: 0 });
    }
    for list in lists.iter_mut() {
        list.len = 0;
    }
    let first = &mut lists[0];
    for board in boards.take(FILL) {
        for (field, value) in first.fields.iter_mut().zip(board) {
            field[first.len] = value;
        }
        first.len += 1;
    }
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
    let root = [attacks.columns, attacks.left, attacks.right, attacks.free(rows[0])];
    begin(lists, rows.len(), [root].into_iter());
    let mut search = VectorSearch { n: goal.n, solutions: 0, partial: 1, paths: Vec::new(), stop };
    for row in 0..rows.len() - 1 {
        search.drain::<S, TORUS, COUNTED>(simd, &rows[row..], &mut lists[row..], 0)?;
    }
    Ok(search.solutions + u128::from(goal.per_node) * search.partial)
}

/// The paths of all the ways to fill `rows` below some boards of size `n`, in no particular order. It stops by
/// itself if they are too many, or take too long.
pub(super) fn list<S: Lanes, const TORUS: bool, const FIELDS: usize>(
    simd: S,
    n: u32,
    rows: &[UnfilledRow],
    boards: &[Attacks],
    lists: &mut Vec<BoardList<FIELDS>>,
) -> Stoppable<Vec<Path>> {
    // The number of a board takes the room of one more column.
    assert!(
        rows.len() < (FIELDS - COUNTED) * COLUMNS_PER_FIELD && boards.len() <= MOST_LISTED_BOARDS
    );
    let fields = |(number, attacks): (Path, &Attacks)| {
        let path = number << (BITS_PER_COLUMN * rows.len());
        let searched = [attacks.columns, attacks.left, attacks.right, attacks.free(rows[0])];
        let of_path =
            |field: usize| (path >> (BITS_PER_FIELD * field)) as u32 % (1 << BITS_PER_FIELD);
        std::array::from_fn(|at| if at < COUNTED { searched[at] } else { of_path(at - COUNTED) })
    };
    let has_free_square = |(_, attacks): &(Path, &Attacks)| attacks.free(rows[0]) != 0;
    begin(lists, rows.len(), (0..).zip(boards).filter(has_free_square).map(fields));
    let mut search =
        VectorSearch { n, solutions: 0, partial: 0, paths: Vec::new(), stop: &Stop::default() };
    for row in 0..rows.len() {
        search.drain::<S, TORUS, FIELDS>(simd, &rows[row..], &mut lists[row..], 0)?;
    }
    Ok(search.paths)
}

struct VectorSearch<'a> {
    n: u32,
    /// Both count nodes of the tree, of which there are fewer than 3 · 32!.
    solutions: u128,
    partial: u128,
    /// The solutions, if they are listed.
    paths: Vec<Path>,
    stop: &'a Stop,
}

impl VectorSearch<'_> {
    /// Makes passes over the first list until at most `leave` boards remain in it.
    fn drain<S: Lanes, const TORUS: bool, const FIELDS: usize>(
        &mut self,
        simd: S,
        rows: &[UnfilledRow],
        lists: &mut [BoardList<FIELDS>],
        leave: usize,
    ) -> Stoppable<()> {
        self.stop.check()?;
        let Some((here, deeper)) = lists.split_first_mut() else { return Ok(()) };
        if FIELDS > COUNTED
            && (self.paths.len() > MOST_LISTED_SOLUTIONS || self.partial > MOST_LISTED_NODES)
        {
            return Err(Stopped);
        }
        if FIELDS > COUNTED && rows.len() == 1 {
            self.take_solutions(here);
            return Ok(());
        }
        vectorized!(simd as S, {
            while here.len > leave {
                if FIELDS == COUNTED && rows.len() == 2 {
                    self.pass::<S, TORUS, FIELDS, true>(simd, rows, here, deeper)?;
                } else {
                    self.pass::<S, TORUS, FIELDS, false>(simd, rows, here, deeper)?;
                }
            }
            Ok(())
        })
    }

    /// Empties the list of the last row. Each of its boards has one free square, which completes it.
    fn take_solutions<const FIELDS: usize>(&mut self, last: &mut BoardList<FIELDS>) {
        let (searched, of_path) = last.fields.split_at(COUNTED);
        let path = |at: usize| {
            let above = of_path
                .iter()
                .rfold(0, |path, field| path << BITS_PER_FIELD | Path::from(field[at]));
            above | Path::from(searched[3][at].trailing_zeros())
        };
        self.paths.extend((0..last.len).map(path));
        last.len = 0;
    }

    /// Tries one more square on every board. If the next row is the `LAST`, it has one column
    /// left, so a board with a free square there is one solution.
    #[inline(always)]
    fn pass<S: Lanes, const TORUS: bool, const FIELDS: usize, const LAST: bool>(
        &mut self,
        simd: S,
        rows: &[UnfilledRow],
        here: &mut BoardList<FIELDS>,
        deeper: &mut [BoardList<FIELDS>],
    ) -> Stoppable<()> {
        let descent = Descent::<S, TORUS>::new(simd, self.n, rows[0], rows[1]);
        let rows_below = rows.len() - 1;
        let place_in_field = simd.splat((rows_below % COLUMNS_PER_FIELD * BITS_PER_COLUMN) as u32);
        let mut is_field_of_row = [simd.splat(0); WITH_LONG_PATH - COUNTED];
        if FIELDS > COUNTED {
            is_field_of_row[rows_below / COLUMNS_PER_FIELD] = simd.splat(u32::MAX);
        }
        let end = here.len;
        let mut kept = 0;
        let mut next_len = deeper[0].len;
        let mut solved = 0;
        debug_assert!(end < FILL + S::LANES);
        for at in (0..end).step_by(S::LANES) {
            let mut board = [simd.splat(0); FIELDS];
            for (vector, field) in board.iter_mut().zip(&here.fields) {
                // SAFETY: a list has room for a vector past its length.
                *vector = unsafe { simd.load(field.as_ptr().add(at)) };
            }
            let [columns, left, right, untried] = [board[0], board[1], board[2], board[3]];
            let rest = simd.and(untried, simd.sub(untried, simd.splat(1)));
            let bit = simd.without(untried, rest);
            let below =
                descent.attacks([simd.or(columns, bit), simd.or(left, bit), simd.or(right, bit)]);
            let free = descent.free(below);
            let live = simd.first_lanes(end - at);
            let stay = simd.nonzero_lanes(rest) & live;
            let mut descend = simd.nonzero_lanes(free) & live;
            // Most boards of a torus die in a later row. A count by rows serves only as a check, and stays plain.
            if TORUS && FIELDS > COUNTED {
                descend &= can_be_filled::<S, TORUS>(simd, self.n, &rows[1..], below);
            }

            board[3] = rest;
            // SAFETY: kept ≤ at, so only boards that were read are overwritten.
            unsafe { push(simd, here, &mut kept, board, stay) };
            if LAST {
                solved += descend.count_ones();
                continue;
            }
            board[..COUNTED].copy_from_slice(&[below[0], below[1], below[2], free]);
            if FIELDS > COUNTED {
                let column = simd.shift_left(simd.number_of_bit(bit), place_in_field);
                // A field that is chosen by an index could not stay in a register.
                for (field, mask) in board[COUNTED..].iter_mut().zip(is_field_of_row) {
                    *field = simd.or(*field, simd.and(column, mask));
                }
            }
            // SAFETY: next_len < FILL, as that list is drained on reaching it.
            unsafe { push(simd, &mut deeper[0], &mut next_len, board, descend) };
            if next_len >= FILL {
                deeper[0].len = next_len;
                self.drain::<S, TORUS, FIELDS>(simd, &rows[1..], deeper, LEAVE)?;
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

/// Does for a vector of boards what [`Attacks`] does for one: it goes down from one open row to the next.
struct Descent<S: Lanes, const TORUS: bool> {
    simd: S,
    gap: S::Vector,
    /// The shift that brings in what has left a torus on its other side.
    back: S::Vector,
    all: S::Vector,
    allowed: S::Vector,
}

impl<S: Lanes, const TORUS: bool> Descent<S, TORUS> {
    #[inline(always)]
    fn new(simd: S, n: u32, from: UnfilledRow, to: UnfilledRow) -> Self {
        Descent {
            simd,
            gap: simd.splat(from.gap),
            back: simd.splat(n - from.gap),
            all: simd.splat(u32::MAX >> (32 - n)),
            allowed: simd.splat(to.allowed),
        }
    }

    #[inline(always)]
    fn attacks(&self, [columns, left, right]: [S::Vector; 3]) -> [S::Vector; 3] {
        let Descent { simd, gap, back, all, .. } = *self;
        let mut next_left = simd.shift_left(left, gap);
        let mut next_right = simd.shift_right(right, gap);
        if TORUS {
            next_left = simd.and(simd.or(next_left, simd.shift_right(left, back)), all);
            next_right = simd.and(simd.or(next_right, simd.shift_left(right, back)), all);
        }
        [columns, next_left, next_right]
    }

    #[inline(always)]
    fn free(&self, [columns, left, right]: [S::Vector; 3]) -> S::Vector {
        self.simd.without(self.allowed, self.simd.or(columns, self.simd.or(left, right)))
    }
}

/// A bit for each board on which the rows after the first still have a free square each. The attacks are
/// those on the first.
#[inline(always)]
fn can_be_filled<S: Lanes, const TORUS: bool>(
    simd: S,
    n: u32,
    rows: &[UnfilledRow],
    mut attacks: [S::Vector; 3],
) -> u32 {
    let mut dead = 0;
    for pair in rows.windows(2) {
        let descent = Descent::<S, TORUS>::new(simd, n, pair[0], pair[1]);
        attacks = descent.attacks(attacks);
        dead |= simd.zero_lanes(descent.free(attacks));
    }
    !dead
}

/// Appends the chosen lanes at `len`.
///
/// # Safety
/// `len` must be at most `FILL + LANES`.
#[inline(always)]
unsafe fn push<S: Lanes, const FIELDS: usize>(
    simd: S,
    list: &mut BoardList<FIELDS>,
    len: &mut usize,
    board: [S::Vector; FIELDS],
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
