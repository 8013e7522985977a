//! Narrows the partners to the survivors of a key: those that use none of its diagonals.

use crate::methods::colour::tables::{Placements, SLACK};
use crate::simd::{Lanes, vectorized};

/// Where speculative store bypass is off, as in many virtual machines, no load passes a store whose
/// address is still unknown. So this many words are tested before any is packed.
const GROUP: usize = 64;
const _: () = assert!(GROUP <= SLACK);

/// A list, and the diagonals that it avoids, as the upper half of a word.
#[derive(Default)]
struct Level {
    avoided: u32,
    list: Placements,
}

/// Keys come in ascending order, so the next has most of its leading diagonals in common with the
/// last. Each level avoids one diagonal more than the one before, and stays while it is of use.
#[derive(Default)]
pub(super) struct Narrower {
    levels: Vec<Level>,
    depth: usize,
    /// For each group of a list: which of it are kept, and how many were kept before it.
    kept: Vec<(u64, u32)>,
}

impl Narrower {
    /// Begins afresh, with the partners of these column sets.
    pub(super) fn restart(&mut self, partners: &Placements, sets: &[Option<usize>]) {
        self.levels.resize_with(self.levels.len().max(1), Level::default);
        self.depth = 0;
        self.levels[0].list.gather(partners, sets);
    }

    /// `key` is the upper half of a word.
    pub(super) fn survivors<S: Lanes>(&mut self, simd: S, key: u32) -> &Placements {
        let leads = |avoided: u32| avoided == 0 || (key ^ avoided) >> avoided.trailing_zeros() == 0;
        while !leads(self.levels[self.depth].avoided) {
            self.depth -= 1;
        }
        while let Some(next) = (key ^ self.levels[self.depth].avoided).checked_ilog2() {
            self.depth += 1;
            self.levels.resize_with(self.levels.len().max(self.depth + 1), Level::default);
            let [.., from, to] = &mut self.levels[..=self.depth] else {
                unreachable!("two levels")
            };
            to.avoided = from.avoided | 1 << next;
            narrow(simd, &from.list, 1 << next, &mut to.list, &mut self.kept);
        }
        &self.levels[self.depth].list
    }
}

fn narrow<S: Lanes>(
    simd: S,
    from: &Placements,
    diagonal: u32,
    to: &mut Placements,
    kept: &mut Vec<(u64, u32)>,
) {
    let end = from.len();
    to.make_room(end);
    kept.resize(end / GROUP + 1, (0, 0));
    vectorized!(simd as S, {
        let (diagonal, source) =
            (simd.splat(diagonal), from.halves.each_ref().map(|half| half.as_ptr()));
        let mut len = 0;
        let target = to.halves.each_mut().map(|half| half.as_mut_ptr());
        for (first, kept) in (0..).step_by(GROUP).zip(&mut *kept) {
            debug_assert!(first + GROUP <= from.halves[0].len() && len <= first);
            let mut keep = 0;
            for at in (0..GROUP).step_by(S::LANES) {
                // SAFETY: the group begins at or before the end of the list, which has slack.
                let high = unsafe { simd.load(source[1].add(first + at)) };
                keep |= u64::from(simd.zero_lanes(simd.and(high, diagonal))) << at;
            }
            *kept = (keep, len as u32);
            for at in (0..GROUP).step_by(S::LANES) {
                let keep = (keep >> at) as u32 & simd.first_lanes(S::LANES);
                let packing = simd.packing(keep);
                for half in 0..2 {
                    // SAFETY: as above; and the target has as much room, and never runs ahead.
                    unsafe {
                        let words = simd.load(source[half].add(first + at));
                        simd.store(target[half].add(len), simd.pack(words, packing));
                    }
                }
                len += keep.count_ones() as usize;
            }
        }
        to.starts.resize(from.starts.len(), 0);
        for (new, &old) in to.starts.iter_mut().zip(&from.starts) {
            let (keep, before) = kept[old as usize / GROUP];
            *new = before + (keep & ((1 << (old as usize % GROUP)) - 1)).count_ones();
        }
    })
}
