//! Counts the pairs of a member and a partner that fit. This is where the time goes.
//!
//! The members of a table come sorted by key, and each names an entry for each of its tails.
//! For each key, we first drop the partners that use one of its
//! diagonals. Those that are left are the **survivors**. Each survivor then gets one bit of a vector,
//! its **slot**. For each subset of each tail, an **entry** has the slots whose survivors avoid that
//! subset. So the AND of a member's four or six entries marks all the survivors that it fits,
//! hundreds at a time.
//!
//! What remains is to add those marks to the right cells. The partners' column sets are taken a few
//! dozen at a time, which is a **band**. The cells of a band that one member adds to lie side by
//! side, and are a **strip**. A way to add marks to strips is a **tally**. The plainest is in
//! `by_strips.rs`; `by_pairs.rs` and `singly.rs` are faster on some boards.
//!
//! ```text
//! for each band                                                        cells.rs
//!   for each key                                                       passes.rs
//!     survivors = the band's partners that avoid the key               survivors.rs
//!     give each survivor a slot, and make the entries                  entries.rs
//!     for each member with this key
//!       fits = the AND of its entries
//!       add the fits to its strip                                      by_strips.rs
//! ```

mod by_pairs;
mod by_strips;
mod cells;
mod entries;
mod members;
mod passes;
mod singly;
mod slots;
mod spill;
mod survivors;
#[cfg(test)]
mod tests;
mod transpose;

use std::cmp::Reverse;
use std::ops::Range;

use super::tables::Placements;
use crate::engine::{Stop, Stoppable};
use crate::simd::{Isa, dispatch, dispatch_counting_ones};
use by_pairs::{ByPairs, pair_off};
use by_strips::ByStrips;
pub(crate) use cells::Cells;
#[cfg(test)]
pub(crate) use cells::Strips;
pub(crate) use entries::USUAL_VECTORS;
pub(crate) use members::Members;
use passes::Passes;
use singly::Singly;

/// All tallies give the same cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tally {
    /// Whole strips at once. Each column set of the partners has one byte of a vector.
    Bytes,
    /// The same, but two column sets share each byte. That leaves fewer slots empty.
    Pairs,
    /// Fit by fit, for so many bands at a time.
    Singly { bands: usize },
}

/// One thread's space for joins.
#[derive(Default)]
pub(crate) struct Joiner {
    passes: Passes,
    singly: Singly,
}

impl Joiner {
    /// Fills the cells of one colour. The partners may be those of several sets of odd rows, one after the other,
    /// and they come with the number of column sets that each of those has.
    pub(crate) fn join(
        &mut self,
        isa: Isa,
        members: &Members,
        (partners, sets_of_each): (&Placements, &[usize]),
        tally: Tally,
        cells: &mut Cells,
        stop: &Stop,
    ) -> Stoppable<()> {
        let passes = &mut self.passes;
        let mut sets: Vec<usize> = (0..partners.sets()).collect();
        let places = places_of_each(sets_of_each);
        // The fullest column set of a band decides how many vectors it takes, so sets with about
        // equally many partners go together.
        for of_rows in &places {
            sets[of_rows.clone()].sort_unstable_by_key(|&set| Reverse(partners.of_set(set).len()));
        }
        let rows_of = |set: usize| places.partition_point(|of_rows| of_rows.end <= set);
        let bytes = isa.vector_bytes();
        let width = if tally == Tally::Pairs { 2 * bytes } else { bytes };
        let most_bands = match tally {
            Tally::Singly { bands } => bands,
            _ => 1,
        };
        cells.reset(members.strips, width, sets.len());
        let bands = sets.len().div_ceil(width);
        let rounds = bands.div_ceil(most_bands);
        for sets in sets.chunks_mut(width * bands.div_ceil(rounds)) {
            let is_paired = tally == Tally::Pairs && sets.len() > bytes;
            let order = match is_paired {
                true => pair_off(sets, bytes, rows_of),
                false => sets.iter().copied().map(Some).collect(),
            };
            passes.survivors.restart(partners, &order);
            let band = cells.add_bands(sets);
            match tally {
                Tally::Singly { .. } => {
                    self.singly.aim(cells, band);
                    dispatch!(isa, simd => passes.run(simd, members, &mut self.singly, cells, stop))
                }
                _ => dispatch_counting_ones!(isa, simd => match is_paired {
                    true => passes.run(simd, members, &mut ByPairs::new(band), cells, stop),
                    false => passes.run(simd, members, &mut ByStrips::new(band), cells, stop),
                }),
            }?;
        }
        cells.end_join(places);
        Ok(())
    }
}

/// The ranges that runs of these lengths take, one after the other.
fn places_of_each(lengths: &[usize]) -> Vec<Range<usize>> {
    let mut end = 0;
    let place = |&len: &usize| {
        end += len;
        end - len..end
    };
    lengths.iter().map(place).collect()
}
