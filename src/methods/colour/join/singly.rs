//! The tally for a colour so full that few pairs fit: finds each fit singly.
//!
//! Survivors fill the slots without gaps, whatever their column sets, which takes a third of the
//! vectors. Three short loops then keep ever less: what each member fits, the 32-bit parts of that
//! which are not zero, and their bits. None has a store whose address is late (see `narrow::GROUP`).

use std::array::from_fn;
use std::ptr::read_volatile;

use super::cells::Cells;
use super::entries::{Hand, MOST_VECTORS, NIBBLE};
use super::pass::{Pass, Tally};
use crate::methods::colour::tables::Placements;
use crate::simd::{Bytes, Lanes, MAX_LANES, prefetch, vectorized};

/// The members whose fits are taken apart together.
const ROUND: usize = 64;

/// The most vectors in a round, and the most parts.
const ROUND_VECTORS: usize = ROUND * MOST_VECTORS;
const MOST_PARTS: usize = ROUND_VECTORS * MAX_LANES;
const _: () = assert!(MAX_LANES <= u16::BITS as usize && ROUND_VECTORS.is_multiple_of(4));

/// So many of a column set's survivors get their lane without a look at whether it has as many.
const BLIND: usize = 16;

/// Fills some groups of the cells, and keeps its lists for the next.
#[derive(Default)]
pub(super) struct Singly {
    /// For each column set of the partners, the place of its lane in the first row.
    lanes: Vec<u32>,
    /// The same for each survivor.
    lanes_of_survivors: Vec<u32>,
    is_rare: bool,
    dealt: usize,
    round: Option<Box<Round>>,
}

#[repr(C, align(64))]
struct Round {
    /// What each member fits.
    parts: [u32; MOST_PARTS],
    /// For each vector of those, a bit for each part that is not zero.
    flags: [u16; ROUND_VECTORS],
    /// For each member, the bytes from the first row to its own.
    rows: [u32; ROUND],
    /// The numbers of the parts that are not zero.
    listed: [u32; MOST_PARTS],
    /// The cells of the fits in up to 64 of those.
    places: [u32; 64 * 32],
}

impl Singly {
    /// Aims at the lanes from a group on. If fits are rare, members that have none are passed over.
    pub(super) fn aim(&mut self, cells: &Cells, group: usize, is_rare: bool) {
        self.lanes.clear();
        self.lanes.extend(
            (group * cells.width..cells.lanes.len()).map(|lane| cells.place_of(0, 0, lane) as u32),
        );
        self.is_rare = is_rare;
    }
}

impl Tally for Singly {
    fn begin<S: Bytes>(&mut self, simd: S, survivors: &Placements) -> usize {
        assert!(survivors.starts.len() == self.lanes.len() + 1);
        self.dealt = 0;
        let Singly { lanes, lanes_of_survivors: filled, .. } = self;
        filled.resize(filled.len().max(survivors.len() + BLIND), 0);
        vectorized!(simd as S, {
            for (ends, &lane) in survivors.starts.windows(2).zip(&*lanes) {
                let mut at = ends[0] as usize;
                loop {
                    filled[at..at + BLIND].fill(lane);
                    at += BLIND;
                    if at >= ends[1] as usize {
                        break;
                    }
                }
            }
        });
        survivors.len().div_ceil(8 * S::BYTES)
    }

    fn deal<S: Bytes>(&mut self, simd: S, survivors: &Placements, hand: &mut Hand) {
        let (dealt, len) = (self.dealt as u32, survivors.len() as u32);
        self.dealt += 8 * S::BYTES;
        vectorized!(simd as S, {
            for byte in 0..S::BYTES {
                let first = len.min(dealt + 8 * byte as u32);
                hand.firsts[0][byte] = first;
                hand.firsts[1][byte] = len.min(first + NIBBLE);
                hand.filled[byte] = ((1u32 << (len - first).min(8)) - 1) as u8;
            }
        })
    }

    fn test<S: Bytes, const VECTORS: usize, const TAILS: usize>(
        &mut self,
        simd: S,
        pass: Pass<VECTORS>,
        cells: &mut Cells,
    ) {
        let lanes = &self.lanes_of_survivors[self.dealt - VECTORS * 8 * S::BYTES..];
        // SAFETY: zeros are valid integers.
        let round = self.round.get_or_insert_with(|| unsafe { Box::new_zeroed().assume_init() });
        match self.is_rare {
            true => round.test::<S, VECTORS, TAILS, true>(simd, pass, lanes, cells),
            false => round.test::<S, VECTORS, TAILS, false>(simd, pass, lanes, cells),
        }
    }
}

impl Round {
    /// `lanes` has the place of each filled slot's lane.
    fn test<S: Bytes, const VECTORS: usize, const TAILS: usize, const RARE: bool>(
        &mut self,
        simd: S,
        Pass { members, key, entries }: Pass<VECTORS>,
        lanes: &[u32],
        cells: &mut Cells,
    ) {
        vectorized!(simd as S, {
            let (mut len, width) = (0, cells.width as u32);
            for task in 0..members.tables.len() {
                let (mut run, first_row) = (members.run(task, key), cells.place(0, task, 0) as u32);
                loop {
                    while len < ROUND
                        && let Some(member) = run.next()
                    {
                        let fits = entries.fits::<S, TAILS>(simd, member);
                        if !RARE || any(simd, fits) {
                            self.store(simd, len, fits, first_row + member.set() as u32 * width);
                            len += 1;
                        }
                    }
                    if len < ROUND {
                        break;
                    }
                    self.take_apart::<S, VECTORS>(simd, std::mem::take(&mut len), lanes, cells);
                }
            }
            self.take_apart::<S, VECTORS>(simd, len, lanes, cells);
        })
    }

    #[inline(always)]
    fn store<S: Lanes, const VECTORS: usize>(
        &mut self,
        simd: S,
        at: usize,
        fits: [S::Vector; VECTORS],
        row: u32,
    ) {
        self.rows[at] = row;
        for (vector, fits) in (at * VECTORS..).zip(fits) {
            // SAFETY: the slice is a vector long.
            unsafe { simd.store(self.parts[vector * S::LANES..][..S::LANES].as_mut_ptr(), fits) };
            self.flags[vector] = simd.nonzero_lanes(fits) as u16;
        }
    }

    fn take_apart<S: Lanes, const VECTORS: usize>(
        &mut self,
        simd: S,
        members: usize,
        lanes: &[u32],
        cells: &mut Cells,
    ) {
        let len = self.list(simd, members * VECTORS);
        for first in (0..len).step_by(64) {
            let fits =
                self.locate::<S, VECTORS>(simd, first..len.min(first + 64), lanes, cells.bytes());
            add_ones(simd, &self.places[..fits], cells);
        }
    }

    /// Lists the parts of the first so many vectors that are not zero, and gives their number.
    #[inline(never)]
    fn list<S: Lanes>(&mut self, simd: S, vectors: usize) -> usize {
        let flags = &mut self.flags[..vectors.next_multiple_of(4)];
        flags[vectors..].fill(0);
        let listed = &mut self.listed;
        vectorized!(simd as S, {
            let first_numbers: [u32; MAX_LANES] = from_fn(|lane| lane as u32);
            // SAFETY: no vector has more lanes.
            let (mut numbers, mut len) = (unsafe { simd.load(&first_numbers) }, 0);
            for four in flags.as_chunks::<4>().0 {
                // SAFETY: a reference is valid. Volatile, so that all are read before the first store.
                for flags in unsafe { [0, 1, 2, 3].map(|at| read_volatile(&four[at])) } {
                    let kept = simd.pack(numbers, simd.packing(flags.into()));
                    debug_assert!(len + S::LANES <= listed.len());
                    // SAFETY: no more are listed than the earlier vectors have parts.
                    unsafe { simd.store(listed.as_mut_ptr().add(len), kept) };
                    len += flags.count_ones() as usize;
                    numbers = simd.add(numbers, simd.splat(S::LANES as u32));
                }
            }
            len
        })
    }

    /// Finds the cells of all the fits in up to 64 listed parts, and gives their number.
    #[inline(never)]
    fn locate<S: Lanes, const VECTORS: usize>(
        &mut self,
        simd: S,
        listed: std::ops::Range<usize>,
        lanes: &[u32],
        cells: &[u8],
    ) -> usize {
        let Round { parts, rows, listed: numbers, places, .. } = self;
        let numbers = &numbers[listed];
        vectorized!(simd as S, {
            let bits_of = |number: u32| u32::from_le(parts[number as usize % MOST_PARTS]);
            let place_of_first = |number: u32, bits: u32| {
                let (number, per_member) = (number as usize, VECTORS * S::LANES);
                let (member, part) = (number / per_member, number % per_member);
                let slot = 32 * part + bits.trailing_zeros() as usize;
                debug_assert!(slot < lanes.len());
                // SAFETY: only a filled slot can fit.
                let place = rows[member % ROUND] + unsafe { *lanes.get_unchecked(slot) };
                prefetch(cells.as_ptr().wrapping_add(place as usize));
                place
            };
            // Most parts have one fit. Those with more are noted, the last in the lowest bit.
            let mut more = 0u64;
            for (&number, place) in numbers.iter().zip(&mut *places) {
                let bits = bits_of(number);
                *place = place_of_first(number, bits);
                more = 2 * more + u64::from(bits & (bits - 1) != 0);
            }
            let mut len = numbers.len();
            while more != 0 {
                let number = numbers[numbers.len() - 1 - more.trailing_zeros() as usize];
                let mut bits = bits_of(number);
                while bits & (bits - 1) != 0 {
                    bits &= bits - 1;
                    places[len] = place_of_first(number, bits);
                    len += 1;
                }
                more &= more - 1;
            }
            len
        })
    }
}

#[inline(always)]
fn any<S: Bytes, const VECTORS: usize>(simd: S, fits: [S::Vector; VECTORS]) -> bool {
    let mut all = simd.splat(0);
    for fits in fits {
        all = simd.or(all, fits);
    }
    !simd.is_zero(all)
}

#[inline(never)]
fn add_ones<S: Lanes>(simd: S, places: &[u32], cells: &mut Cells) {
    let bytes = cells.as_mut_ptr();
    let mut add_one = |place: u32| {
        debug_assert!((place as usize) < cells.len());
        // SAFETY: a place is that of a live member's row and a survivor's lane.
        let byte = unsafe { &mut *bytes.add(place as usize) };
        *byte += 1;
        if *byte >= 128 {
            cells.carry(simd, place as usize);
        }
    };
    let (eights, rest) = places.as_chunks::<8>();
    for eight in eights {
        // SAFETY: a reference is valid. Volatile, so that all eight are read before the first store.
        for place in eight.each_ref().map(|place| unsafe { read_volatile(place) }) {
            add_one(place);
        }
    }
    rest.iter().for_each(|&place| add_one(place));
}
