//! Finds a quadrant's placements for many column sets at once, a vector of them per step.

use super::claims::claims;
use super::lines::members;
use super::quadrant::{MOST_COLUMNS, MOST_QUEENS, Quadrant};
use crate::engine::{Stop, Stoppable};
use crate::simd::{Lanes, MAX_LANES};

/// Partial placements that a level collects before they are extended.
const FILL: usize = 1024;

// The fields of a partial placement. A queen adds a constant to each.
const SUMS: usize = 0;
const DIFFERENCES: usize = 1;
/// It follows the low half of the code, and its upper half holds the columns in use.
const CODE_HIGH: usize = 3;
const FIELDS: usize = 4;

const UNWANTED: u16 = u16::MAX;

/// The two sides of a join.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Side {
    Streamed,
    Sliced,
}

/// What a table is built from.
pub(super) struct Request {
    pub(super) quadrant: Quadrant,
    /// The wanted column sets, squeezed. A placement names its set by the index in this list.
    pub(super) sets: Vec<usize>,
    pub(super) side: Side,
}

#[derive(Clone, Copy)]
pub(super) struct Placement {
    pub(super) claims: u32,
    pub(super) set: u16,
    /// On the streamed side the halves of its code; on the sliced side its masks of diagonals.
    pub(super) detail: [u32; 2],
}

#[derive(Clone)]
struct Level {
    fields: [[u32; FILL + 2 * MAX_LANES]; FIELDS],
    len: usize,
}

/// One thread's space for the search.
#[derive(Default)]
pub(super) struct Finder {
    levels: Vec<Level>,
    found: Vec<Placement>,
}

impl Finder {
    /// Every placement on the wanted column sets. The order mixes the sets well, which suits the
    /// dense join: it adds to one set's counters after another's.
    pub(super) fn find<S: Lanes>(
        &mut self,
        simd: S,
        request: &Request,
        stop: &Stop,
    ) -> Stoppable<&[Placement]> {
        let Request { quadrant, sets, .. } = request;
        let queens = quadrant.rows.len();
        if self.levels.len() <= queens {
            self.levels
                .resize(queens + 1, Level { fields: [[0; FILL + 2 * MAX_LANES]; FIELDS], len: 0 });
        }
        let levels = &mut self.levels[..=queens];
        levels.iter_mut().for_each(|level| level.len = 0);
        levels[0].len = 1;
        self.found.clear();

        let mut steps = [[[0; FIELDS]; MOST_COLUMNS]; MOST_QUEENS];
        for (queen, row) in steps[..queens].iter_mut().enumerate() {
            for (column, step) in row[..quadrant.width].iter_mut().enumerate() {
                let diagonals = quadrant.diagonals(queen, column);
                let code = quadrant.code(queen, column) | 1 << (48 + column);
                let (low, high) = (code as u32, (code >> 32) as u32);
                *step = [1 << diagonals[0], 1 << diagonals[1], low, high];
            }
        }
        let mut set_of = vec![UNWANTED; 1 << quadrant.width];
        for (index, &set) in sets.iter().enumerate() {
            set_of[set] = index as u16;
        }
        let few =
            3.0 * (sets.len() as f64) < super::layer::choose(quadrant.width as u32, queens as u32);
        let viable = few.then(|| subsets_of(sets, quadrant.width));
        let mut search = Search { request, steps, set_of, viable, found: &mut self.found, stop };
        for queen in 0..=queens {
            search.drain(simd, &mut levels[queen..])?;
        }
        Ok(&self.found)
    }
}

/// Marks every subset of the given sets.
fn subsets_of(sets: &[usize], width: usize) -> Vec<bool> {
    let mut marked = vec![false; 1 << width];
    let mut open = sets.to_vec();
    while let Some(set) = open.pop() {
        for subset in members(set as u32).map(|column| set ^ 1 << column) {
            if !std::mem::replace(&mut marked[subset], true) {
                open.push(subset);
            }
        }
    }
    marked
}

struct Search<'a> {
    request: &'a Request,
    steps: [[[u32; FIELDS]; MOST_COLUMNS]; MOST_QUEENS],
    set_of: Vec<u16>,
    /// Where few sets are wanted: the partial sets that can still become one.
    viable: Option<Vec<bool>>,
    found: &'a mut Vec<Placement>,
    stop: &'a Stop,
}

impl Search<'_> {
    /// Empties the first of `levels` into the next, and that one whenever it fills.
    fn drain<S: Lanes>(&mut self, simd: S, levels: &mut [Level]) -> Stoppable<()> {
        self.stop.check()?;
        let Some((level, deeper)) = levels.split_first_mut() else { return Ok(()) };
        simd.vectorize(
            #[inline(always)]
            || {
                if deeper.is_empty() {
                    self.collect(level);
                } else {
                    self.drop_unviable(simd, level);
                    self.extend(simd, level, deeper)?;
                }
                level.len = 0;
                Ok(())
            },
        )
    }

    #[inline(always)]
    fn drop_unviable<S: Lanes>(&self, simd: S, level: &mut Level) {
        let Some(viable) = &self.viable else { return };
        let mut kept = 0;
        for at in (0..level.len).step_by(S::LANES) {
            let mut keep = 0;
            for (lane, high) in level.fields[CODE_HIGH][at..at + S::LANES].iter().enumerate() {
                keep |= u32::from(viable[(high >> 16) as usize & (viable.len() - 1)]) << lane;
            }
            keep &= simd.first_lanes(level.len - at);
            let packing = simd.packing(keep);
            for field in &mut level.fields {
                // SAFETY: kept ≤ at < len, and a field has room for a vector past its length.
                unsafe {
                    let packed = simd.pack(simd.load(field.as_ptr().add(at)), packing);
                    simd.store(field.as_mut_ptr().add(kept), packed);
                }
            }
            kept += keep.count_ones() as usize;
        }
        level.len = kept;
    }

    #[inline(always)]
    fn extend<S: Lanes>(&mut self, simd: S, level: &Level, deeper: &mut [Level]) -> Stoppable<()> {
        let queen = self.request.quadrant.rows.len() - deeper.len();
        let mut len = deeper[0].len;
        for column in 0..self.request.quadrant.width {
            let mut step = [simd.splat(0); FIELDS];
            for (vector, &value) in step.iter_mut().zip(&self.steps[queen][column]) {
                *vector = simd.splat(value);
            }
            let column = simd.splat(1 << (16 + column));
            for at in (0..level.len).step_by(S::LANES) {
                let mut partial = step;
                for (vector, field) in partial.iter_mut().zip(&level.fields) {
                    // SAFETY: a level holds less than FILL + LANES, and has room for a vector more.
                    *vector = unsafe { simd.load(field.as_ptr().add(at)) };
                }
                let on_diagonal = simd.or(
                    simd.and(partial[SUMS], step[SUMS]),
                    simd.and(partial[DIFFERENCES], step[DIFFERENCES]),
                );
                let attacked = simd.or(on_diagonal, simd.and(partial[CODE_HIGH], column));
                let keep = simd.zero_lanes(attacked) & simd.first_lanes(level.len - at);
                let packing = simd.packing(keep);
                for (i, field) in deeper[0].fields.iter_mut().enumerate() {
                    let extended = simd.pack(simd.add(partial[i], step[i]), packing);
                    // SAFETY: len < FILL, as the level is drained on reaching it.
                    unsafe { simd.store(field.as_mut_ptr().add(len), extended) };
                }
                len += keep.count_ones() as usize;
                if len >= FILL {
                    deeper[0].len = len;
                    self.drain(simd, deeper)?;
                    len = 0;
                }
            }
        }
        deeper[0].len = len;
        Ok(())
    }

    #[inline(always)]
    fn collect(&mut self, level: &Level) {
        let len = level.len;
        let [sums, differences, low, high] = level.fields.each_ref().map(|field| &field[..len]);
        let n = self.request.quadrant.n;
        let (first, second) = match self.request.side {
            Side::Streamed => (low, high),
            Side::Sliced => (sums, differences),
        };
        self.found.reserve(len);
        let room = self.found.spare_capacity_mut();
        let mut kept = 0;
        for i in 0..len {
            let set = self.set_of[(high[i] >> 16) as usize];
            let claims = claims(n, [sums[i], differences[i]]);
            room[kept].write(Placement { claims, set, detail: [first[i], second[i]] });
            kept += usize::from(set != UNWANTED);
        }
        // SAFETY: the first `kept` spare places were just written.
        unsafe { self.found.set_len(self.found.len() + kept) };
    }
}
