//! The loop over the keys. The survivors of a key may need many vectors, and the members are tested
//! against several of them at once. One such round through the members of a key is a **pass**.

use super::cells::Cells;
use super::entries::{Entries, MOST_VECTORS, Prepared, USUAL_VECTORS};
use super::members::Members;
use super::slots::Slots;
use super::survivors::Survivors;
use crate::engine::{Stop, Stoppable};
use crate::methods::split::tables::Placements;
use crate::methods::split::tables::member::{FEW_TAILS, MANY_TAILS, Reach};
use crate::simd::Bytes;

/// The members of one key, and the entries for some of its survivors.
#[derive(Clone, Copy)]
pub(super) struct Pass<'a, S, const VECTORS: usize> {
    pub(super) members: &'a Members<'a>,
    pub(super) key: usize,
    pub(super) entries: Prepared<'a, S, VECTORS>,
}

/// What each tally does: it gets fits out of vectors and into cells, and so decides which survivor takes which slot.
pub(super) trait AddMarks {
    /// Whether it gains from passes of more than the usual number of vectors.
    const HAS_LONG_PASSES: bool = false;

    /// Begins a key, and returns the number of vectors that its survivors need.
    fn begin<S: Bytes>(&mut self, simd: S, survivors: &Placements) -> usize;

    /// Fills the slots of the next of those vectors.
    fn fill<S: Bytes>(&mut self, simd: S, survivors: &Placements, slots: &mut Slots);

    /// Adds the fits in the last `VECTORS` vectors that were filled.
    fn add<S: Bytes, const VECTORS: usize, const TAILS: usize>(
        &mut self,
        simd: S,
        pass: Pass<S, VECTORS>,
        cells: &mut Cells,
    );
}

/// One thread's space for passes.
#[derive(Default)]
pub(super) struct Passes {
    pub(super) survivors: Survivors,
    entries: Entries,
}

impl Passes {
    /// Adds the fits of the members with the partners that `survivors` was last started with.
    pub(super) fn run<S: Bytes, T: AddMarks>(
        &mut self,
        simd: S,
        members: &Members,
        tally: &mut T,
        cells: &mut Cells,
        stop: &Stop,
    ) -> Stoppable<()> {
        let passes = passes::<S, T>();
        let most = passes.len();
        let mut slots = [Slots::EMPTY; MOST_VECTORS];
        for (key, reach) in &members.keys {
            let survivors = self.survivors.of_key(simd, members.code.high_half(*key));
            let mut left = tally.begin(simd, survivors);
            while left > 0 {
                stop.check()?;
                // Seven vectors make passes of four and three, not of six and one.
                let vectors = left.div_ceil(left.div_ceil(most));
                for slots in slots[..vectors].iter_mut() {
                    tally.fill(simd, survivors, slots);
                }
                let filled = Filled { members, key: *key, reach, survivors, slots: &slots };
                passes[vectors - 1](filled, simd, &mut self.entries, tally, cells);
                left -= vectors;
            }
        }
        Ok(())
    }
}

type PassFunction<S, T> = fn(Filled, S, &mut Entries, &mut T, &mut Cells);

/// The functions for a pass of one vector, of two, and so on. Each is a copy of the hottest loop, and
/// takes time to compile, so long passes exist only where they were measured to pay.
fn passes<S: Bytes, T: AddMarks>() -> Vec<PassFunction<S, T>> {
    let mut all: Vec<PassFunction<S, T>> =
        vec![pass::<S, T, 1>, pass::<S, T, 2>, pass::<S, T, 3>, pass::<S, T, USUAL_VECTORS>];
    if const { T::HAS_LONG_PASSES && S::BYTES == 32 } {
        all.extend([pass::<S, T, 5>, pass::<S, T, MOST_VECTORS>] as [PassFunction<S, T>; _]);
    }
    all
}

/// A pass whose slots are filled, but whose entries are not yet made.
struct Filled<'a> {
    members: &'a Members<'a>,
    key: usize,
    reach: &'a Reach,
    survivors: &'a Placements,
    slots: &'a [Slots],
}

/// The numbers of vectors and of tails are constants from here on, so that the loops over them unroll.
fn pass<S: Bytes, T: AddMarks, const VECTORS: usize>(
    Filled { members, key, reach, survivors, slots }: Filled,
    simd: S,
    entries: &mut Entries,
    tally: &mut T,
    cells: &mut Cells,
) {
    let slots = slots.first_chunk::<VECTORS>().expect("there are slots for each vector");
    let pass = Pass {
        members,
        key,
        entries: entries.prepare(simd, members.code, reach, survivors, slots),
    };
    match members.code.tails.len() {
        FEW_TAILS => tally.add::<S, VECTORS, FEW_TAILS>(simd, pass, cells),
        _ => tally.add::<S, VECTORS, MANY_TAILS>(simd, pass, cells),
    }
}
