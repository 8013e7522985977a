//! Finds the survivors of a key: the partners that use none of its diagonals.
//!
//! Keys come in ascending order, so each has most of its leading diagonals in common with the one
//! before. We keep a stack of lists, each of which avoids one diagonal more than the one below it,
//! and make anew only those that the next key does not share.

use crate::methods::split::tables::{Placements, SLACK};
use crate::simd::{Lanes, vectorized};

/// So many words are tested before any of them is stored. On many virtual machines a load must wait
/// until the addresses of all earlier stores are known, and those depend on the tests.
const AT_ONCE: usize = 64;
const _: () = assert!(AT_ONCE <= SLACK);

/// A list, and the diagonals that it avoids, as the upper half of a word.
#[derive(Default)]
struct AvoidingList {
    avoided: u32,
    list: Placements,
}

#[derive(Default)]
pub(super) struct Survivors {
    levels: Vec<AvoidingList>,
    depth: usize,
    /// For each 64 words of a list: which of them are kept, and how many were kept before them.
    kept: Vec<(u64, u32)>,
}

impl Survivors {
    /// Begins afresh, with the partners of these column sets.
    pub(super) fn restart(&mut self, partners: &Placements, sets: &[Option<usize>]) {
        self.levels.resize_with(self.levels.len().max(1), AvoidingList::default);
        self.depth = 0;
        self.levels[0].list.gather(partners, sets);
    }

    /// `key` is the upper half of a word.
    pub(super) fn of_key<S: Lanes>(&mut self, simd: S, key: u32) -> &Placements {
        let leads_key =
            |avoided: u32| avoided == 0 || (key ^ avoided) >> avoided.trailing_zeros() == 0;
        while !leads_key(self.levels[self.depth].avoided) {
            self.depth -= 1;
        }
        while let Some(next) = (key ^ self.levels[self.depth].avoided).checked_ilog2() {
            self.depth += 1;
            self.levels.resize_with(self.levels.len().max(self.depth + 1), AvoidingList::default);
            let [.., from, to] = &mut self.levels[..=self.depth] else {
                unreachable!("two levels")
            };
            to.avoided = from.avoided | 1 << next;
            copy_avoiding(simd, &from.list, 1 << next, &mut to.list, &mut self.kept);
        }
        &self.levels[self.depth].list
    }
}

/// Copies the words that lack the `diagonal` in their upper half.
fn copy_avoiding<S: Lanes>(
    simd: S,
    from: &Placements,
    diagonal: u32,
    to: &mut Placements,
    kept: &mut Vec<(u64, u32)>,
) {
    kept.resize(from.len() / AT_ONCE + 1, (0, 0));
    vectorized!(simd as S, {
        let source = from.halves(0..from.len() + SLACK);
        let target = to.room_for(from.len());
        let diagonal = simd.splat(diagonal);
        let mut len = 0;
        for (first, kept) in (0..).step_by(AT_ONCE).zip(&mut *kept) {
            let mut keep = 0;
            for at in (0..AT_ONCE).step_by(S::LANES) {
                // SAFETY: `first` is at most the length of the list, and the slack follows that.
                let high = unsafe { simd.load(source[1].as_ptr().add(first + at)) };
                keep |= u64::from(simd.zero_lanes(simd.and(high, diagonal))) << at;
            }
            *kept = (keep, len as u32);
            for at in (0..AT_ONCE).step_by(S::LANES) {
                let keep = (keep >> at) as u32 & simd.first_lanes(S::LANES);
                let packing = simd.packing(keep);
                for half in 0..2 {
                    // SAFETY: as above. The target is as long, and `len` never passes `first + at`.
                    unsafe {
                        let words = simd.load(source[half].as_ptr().add(first + at));
                        simd.store(target[half].as_mut_ptr().add(len), simd.pack(words, packing));
                    }
                }
                len += keep.count_ones() as usize;
            }
        }
        to.starts.resize(from.starts.len(), 0);
        for (new, &old) in to.starts.iter_mut().zip(&from.starts) {
            let (keep, before) = kept[old as usize / AT_ONCE];
            *new = before + (keep & ((1 << (old as usize % AT_ONCE)) - 1)).count_ones();
        }
    })
}
