//! The tally for a colour with so many queens that few pairs fit. It finds each fit singly.
//!
//! The survivors fill the slots without gaps, whatever their column sets, which takes a third as many
//! vectors. Most members fit none of them, so a first loop only marks those that fit any. The fits of
//! up to 64 marked members are stored, and then taken apart in three short loops: one lists the lanes
//! that are not zero, one finds the cell of each bit, and one adds to the cells.
//!
//! Each loop works out its addresses before it stores anything. On many virtual machines a load must
//! wait until the addresses of all earlier stores are known.

use std::mem::take;
use std::ptr::read_volatile;

use super::cells::Cells;
use super::entries::USUAL_VECTORS;
use super::passes::{AddMarks, Pass};
use super::slots::{NIBBLE, Slots};
use crate::methods::split::tables::Placements;
use crate::simd::{Bytes, Lanes, MAX_BYTES, MAX_LANES, prefetch, vectorized};

/// The most members whose fits are stored, and the vectors and lanes that this takes.
const STORED_MEMBERS: usize = 64;
const STORED_VECTORS: usize = STORED_MEMBERS * USUAL_VECTORS;
const STORED_LANES: usize = STORED_VECTORS * MAX_LANES;
const _: () = assert!(STORED_MEMBERS <= u64::BITS as usize);
const _: () = assert!(MAX_LANES <= u16::BITS as usize && STORED_VECTORS.is_multiple_of(4));

/// The offsets of survivors are written so many at a time, without a look at how many are needed.
const AT_ONCE: usize = 16;

/// Fills some bands, and keeps its memory for the next.
#[derive(Default)]
pub(super) struct Singly {
    /// For each column set of the partners, how far its cells lie from the start of their strips.
    offsets_of_sets: Vec<u32>,
    /// The same for each slot.
    offsets: Vec<u32>,
    /// The number of slots that were filled for this key.
    filled: usize,
    stored: Option<Box<StoredFits>>,
}

#[repr(C, align(64))]
struct StoredFits {
    lanes: [u32; STORED_LANES],
    /// For each vector of those, a bit for each lane that is not zero.
    flags: [u16; STORED_VECTORS],
    /// Where the strip of each member begins in the first band.
    strips: [u32; STORED_MEMBERS],
    /// The numbers of the lanes that are not zero.
    listed: [u32; STORED_LANES],
    /// The cells of the fits in up to 64 of those lanes.
    places: [u32; 64 * 32],
}

impl Singly {
    /// Aims at the bands from this one on.
    pub(super) fn aim(&mut self, cells: &Cells, band: usize) {
        let sets = band * cells.width..cells.partner_sets.len();
        self.offsets_of_sets.splice(.., sets.map(|set| cells.offset(0, set) as u32));
    }
}

impl AddMarks for Singly {
    fn begin<S: Bytes>(&mut self, simd: S, survivors: &Placements) -> usize {
        assert!(survivors.sets() == self.offsets_of_sets.len());
        self.filled = 0;
        let Singly { offsets_of_sets, offsets, .. } = self;
        offsets.resize(offsets.len().max(survivors.len() + 8 * MAX_BYTES), 0);
        vectorized!(simd as S, {
            for (ends, &offset) in survivors.starts.windows(2).zip(&*offsets_of_sets) {
                let mut at = ends[0] as usize;
                loop {
                    offsets[at..at + AT_ONCE].fill(offset);
                    at += AT_ONCE;
                    if at >= ends[1] as usize {
                        break;
                    }
                }
            }
        });
        survivors.len().div_ceil(8 * S::BYTES)
    }

    fn fill<S: Bytes>(&mut self, simd: S, survivors: &Placements, slots: &mut Slots) {
        let earlier = self.filled as u32;
        let len = survivors.len() as u32;
        self.filled += 8 * S::BYTES;
        vectorized!(simd as S, {
            for byte in 0..S::BYTES {
                let first = len.min(earlier + 8 * byte as u32);
                slots.firsts[0][byte] = first;
                slots.firsts[1][byte] = len.min(first + NIBBLE);
                slots.filled[byte] = ((1u32 << (len - first).min(8)) - 1) as u8;
            }
        })
    }

    fn add<S: Bytes, const VECTORS: usize, const TAILS: usize>(
        &mut self,
        simd: S,
        Pass { members, key, entries }: Pass<S, VECTORS>,
        cells: &mut Cells,
    ) {
        let offsets = &self.offsets[self.filled - VECTORS * 8 * S::BYTES..self.filled];
        // SAFETY: zeros are valid integers.
        let stored = self.stored.get_or_insert_with(|| unsafe { Box::new_zeroed().assume_init() });
        vectorized!(simd as S, {
            let mut len = 0;
            let width = cells.width;
            let mut all_fits = [[simd.splat(0); VECTORS]; STORED_MEMBERS];
            for table in 0..members.strips.tables {
                let first = cells.start_of(0, table);
                for some_members in members.of(table, key).at_a_time(STORED_MEMBERS) {
                    // A bit for each member that has a fit, the last in the lowest. A branch here
                    // would be mispredicted for nearly each of them.
                    let mut marks = 0u64;
                    for (member, fits) in some_members.iter().zip(&mut all_fits) {
                        *fits = entries.fits::<TAILS>(member);
                        marks = 2 * marks + u64::from(has_any(simd, *fits));
                    }
                    if len + marks.count_ones() as usize > STORED_MEMBERS {
                        stored.take_apart::<S, VECTORS>(simd, take(&mut len), offsets, cells);
                    }
                    while marks != 0 {
                        let marked = some_members.len() - 1 - marks.trailing_zeros() as usize;
                        let strip = (first + some_members[marked].strip() * width) as u32;
                        stored.store(simd, len, all_fits[marked], strip);
                        len += 1;
                        marks &= marks - 1;
                    }
                }
            }
            stored.take_apart::<S, VECTORS>(simd, len, offsets, cells);
        })
    }
}

impl StoredFits {
    #[inline(always)]
    fn store<S: Lanes, const VECTORS: usize>(
        &mut self,
        simd: S,
        member: usize,
        fits: [S::Vector; VECTORS],
        strip: u32,
    ) {
        self.strips[member] = strip;
        for (vector, fits) in (member * VECTORS..).zip(fits) {
            // SAFETY: the slice is a vector long.
            unsafe { simd.store(self.lanes[vector * S::LANES..][..S::LANES].as_mut_ptr(), fits) };
            self.flags[vector] = simd.nonzero_lanes(fits) as u16;
        }
    }

    /// Adds the fits of the first so many members to the cells. `offsets` are those of the pass's slots.
    #[inline(never)]
    fn take_apart<S: Lanes, const VECTORS: usize>(
        &mut self,
        simd: S,
        members: usize,
        offsets: &[u32],
        cells: &mut Cells,
    ) {
        let len = self.list_lanes(simd, members * VECTORS);
        for first in (0..len).step_by(64) {
            let fits =
                self.locate::<S, VECTORS>(simd, first..len.min(first + 64), offsets, cells.bytes());
            add_ones(simd, &self.places[..fits], cells);
        }
    }

    /// Lists the lanes of the first so many vectors that are not zero, and returns their number.
    #[inline(always)]
    fn list_lanes<S: Lanes>(&mut self, simd: S, vectors: usize) -> usize {
        let flags = &mut self.flags[..vectors.next_multiple_of(4)];
        flags[vectors..].fill(0);
        let listed = &mut self.listed;
        vectorized!(simd as S, {
            let mut first = simd.splat(0);
            let mut len = 0;
            for four in flags.as_chunks::<4>().0 {
                // SAFETY: a reference is valid. It is volatile so that all are read before the first store.
                for flags in unsafe { [0, 1, 2, 3].map(|at| read_volatile(&four[at])) } {
                    let kept = simd.numbers_of(flags.into(), first);
                    // SAFETY: `len` grows by at most 16 for each vector, and `listed` has 16 for each.
                    unsafe { simd.store(listed.as_mut_ptr().add(len), kept) };
                    len += flags.count_ones() as usize;
                    first = simd.add(first, simd.splat(S::LANES as u32));
                }
            }
            len
        })
    }

    /// Finds the cells of all the fits in up to 64 listed lanes, and returns their number.
    #[inline(always)]
    fn locate<S: Lanes, const VECTORS: usize>(
        &mut self,
        simd: S,
        listed: std::ops::Range<usize>,
        offsets: &[u32],
        cells: &[u8],
    ) -> usize {
        let StoredFits { lanes, strips, listed: numbers, places, .. } = self;
        let numbers = &numbers[listed];
        vectorized!(simd as S, {
            let per_member = VECTORS * S::LANES;
            let offsets = &offsets[..32 * VECTORS * S::LANES];
            let bits_of = |number: u32| u32::from_le(lanes[number as usize % STORED_LANES]);
            let place_of_lowest = |number: u32, bits: u32| {
                let member = number as usize / per_member;
                let lane = number as usize % per_member;
                let slot = 32 * lane + bits.trailing_zeros() as usize % 32;
                let place = strips[member % STORED_MEMBERS] + offsets[slot];
                prefetch(cells.as_ptr().wrapping_add(place as usize));
                place
            };
            // Most lanes have one fit. Those with more are noted, the last in the lowest bit.
            let mut more = 0u64;
            for (&number, place) in numbers.iter().zip(&mut *places) {
                let bits = bits_of(number);
                *place = place_of_lowest(number, bits);
                more = 2 * more + u64::from(bits & (bits - 1) != 0);
            }
            let mut len = numbers.len();
            while more != 0 {
                let number = numbers[numbers.len() - 1 - more.trailing_zeros() as usize];
                let mut bits = bits_of(number);
                while bits & (bits - 1) != 0 {
                    bits &= bits - 1;
                    places[len] = place_of_lowest(number, bits);
                    len += 1;
                }
                more &= more - 1;
            }
            len
        })
    }
}

#[inline(always)]
fn has_any<S: Bytes, const VECTORS: usize>(simd: S, fits: [S::Vector; VECTORS]) -> bool {
    let mut all = simd.splat(0);
    for fits in fits {
        all = simd.or(all, fits);
    }
    !simd.is_zero(all)
}

/// Adds one to each of these cells. A place may come more than once.
#[inline(never)]
fn add_ones<S: Lanes>(simd: S, places: &[u32], cells: &mut Cells) {
    // A byte that is below 128 cannot wrap in 64 steps.
    for places in places.chunks(64) {
        let bytes = cells.bytes_mut();
        let mut seen = 0;
        let mut add_one = |place: u32| {
            bytes[place as usize] += 1;
            seen |= bytes[place as usize];
        };
        let (eights, rest) = places.as_chunks::<8>();
        for eight in eights {
            // SAFETY: a reference is valid. It is volatile so that all are read before the first store.
            eight
                .each_ref()
                .map(|place| unsafe { read_volatile(place) })
                .into_iter()
                .for_each(&mut add_one);
        }
        rest.iter().copied().for_each(add_one);
        for &place in places.iter().take_while(|_| seen >= 128) {
            if cells.bytes()[place as usize] >= 128 {
                cells.carry(simd, place as usize);
            }
        }
    }
}
