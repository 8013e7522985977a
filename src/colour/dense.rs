//! The dense join of one leaf: counts the fits of each byte of placements, without a branch.

use std::array::from_ref;
use std::mem::MaybeUninit;

use super::cells::BATCH;
use super::pairs::PairTable;
use super::sliced::{LEAF, Plane};
use crate::simd::{Planes, read_ahead};

/// For each column set of a batch, a counter for each byte of the leaf.
type Counters = [Plane; BATCH];

/// Adds the fits of one batch's streamed placements to its `cells`.
///
/// # Safety
/// The codes must have `PAIRS` pairs and a column set of this batch, and every owner must be an index into `cells`.
#[inline(always)]
pub(super) unsafe fn join_batch<S: Planes, const PAIRS: usize>(
    simd: S,
    table: &PairTable,
    batch: usize,
    (mut low, mut high): (&[u32], &[u32]),
    owners: &[u16],
    cells: &mut [[u16; BATCH]],
) {
    // Fits are rare, so a whole batch hardly ever fills a byte. If it does, it is done again in
    // shorter rounds; 31 placements cannot fill one.
    let mut round = low.len();
    while !low.is_empty() {
        let len = round.min(low.len());
        let mut counters = MaybeUninit::<Counters>::uninit();
        for at in 0..size_of::<Counters>() / S::BYTES {
            // SAFETY: the vector lies in the counters. Volatile, or this becomes a slower `memset`.
            unsafe {
                counters.as_mut_ptr().cast::<S::Vector>().add(at).write_volatile(simd.splat(0))
            };
        }
        // SAFETY: every byte was just written.
        let counters = unsafe { counters.assume_init_mut() };
        let by_set = counters.as_mut_ptr().wrapping_sub(batch * BATCH).cast();
        // SAFETY: the caller's promise about the codes.
        unsafe { count::<S, PAIRS>(simd, table, &low[..len], &high[..len], by_set) };
        if any_full(simd, counters) {
            round = len / 2;
            continue;
        }
        // SAFETY: the caller's promise about the owners.
        unsafe { add_to_cells(simd, counters, owners, cells) };
        (low, high) = (&low[len..], &high[len..]);
    }
}

#[inline(always)]
unsafe fn count<S: Planes, const PAIRS: usize>(
    simd: S,
    table: &PairTable,
    low: &[u32],
    high: &[u32],
    counters: *mut u8,
) {
    let ((lows, last_low), (highs, last_high)) = (low.as_chunks(), high.as_chunks());
    for (low, high) in lows.iter().zip(highs) {
        // SAFETY: the caller's promise about the codes.
        unsafe { count_together::<S, PAIRS, 4>(simd, table, low, high, counters) };
    }
    for (low, high) in last_low.iter().zip(last_high) {
        // SAFETY: the same.
        unsafe {
            count_together::<S, PAIRS, 1>(simd, table, from_ref(low), from_ref(high), counters)
        };
    }
}

#[inline(always)]
unsafe fn count_together<S: Planes, const PAIRS: usize, const LEN: usize>(
    simd: S,
    table: &PairTable,
    low: &[u32; LEN],
    high: &[u32; LEN],
    counters: *mut u8,
) {
    let mut sets = [0; LEN];
    for (set, high) in sets.iter_mut().zip(high) {
        // SAFETY: a `u32` is two valid `u16`.
        let halves = unsafe { &*std::ptr::from_ref(high).cast::<[u16; 2]>() };
        [*set] = read_ahead(from_ref(&halves[usize::from(cfg!(target_endian = "little"))]));
    }
    for i in 0..LEN {
        let counter = counters.wrapping_add(8 * usize::from(sets[i]));
        let mut fits = [simd.splat(0); 4];
        for (part, fits) in fits[..LEAF / 8 / S::BYTES].iter_mut().enumerate() {
            // SAFETY: the caller's promise about the codes.
            *fits = unsafe { table.fits::<S, PAIRS>(simd, &low[i], &high[i], part * S::BYTES) };
        }
        for (part, &fits) in fits[..LEAF / 8 / S::BYTES].iter().enumerate() {
            // SAFETY: the set is in the batch, and a plane is a whole number of vectors.
            unsafe {
                let counter = counter.add(part * S::BYTES);
                simd.store(
                    counter,
                    simd.add_bytes_saturating(simd.load(counter), simd.ones_per_byte(fits)),
                );
            }
        }
    }
}

#[inline(always)]
fn any_full<S: Planes>(simd: S, counters: &Counters) -> bool {
    let mut largest = simd.splat(0);
    for counter in counters {
        for bytes in counter.0.chunks_exact(S::BYTES) {
            // SAFETY: `bytes` is one vector long.
            largest = simd.max_bytes(largest, unsafe { simd.load(bytes.as_ptr()) });
        }
    }
    simd.any_byte_full(largest)
}

/// Transposes the counters, so that each byte of the leaf adds a whole row to its owner's cells.
#[inline(always)]
unsafe fn add_to_cells<S: Planes>(
    simd: S,
    counters: &Counters,
    owners: &[u16],
    cells: &mut [[u16; BATCH]],
) {
    let owners = &owners[..LEAF / 8];
    for at in (0..LEAF / 8).step_by(S::BYTES) {
        let mut rows = [simd.splat(0); BATCH];
        for (row, counter) in rows.iter_mut().zip(counters) {
            // SAFETY: a plane is a whole number of vectors.
            *row = unsafe { simd.load(counter.0.as_ptr().add(at)) };
        }
        for _ in 0..4 {
            let before = rows;
            for i in 0..BATCH / 2 {
                [rows[2 * i], rows[2 * i + 1]] =
                    simd.interleave_bytes(before[i], before[i + BATCH / 2]);
            }
        }
        // SAFETY: a vector is a whole number of these arrays of bytes.
        let turned: &[[u8; BATCH]] =
            unsafe { std::slice::from_raw_parts(rows.as_ptr().cast(), S::BYTES) };
        for (eight, owners) in owners[at..at + S::BYTES].as_chunks::<8>().0.iter().enumerate() {
            for (i, owner) in read_ahead(owners).into_iter().enumerate() {
                let counts = turned[(eight % 2 * 8 + i) * (S::BYTES / BATCH) + eight / 2];
                // SAFETY: the caller's promise about the owners.
                let cells = unsafe { cells.get_unchecked_mut(usize::from(owner)) };
                let mut sums = *cells;
                for (sum, count) in sums.iter_mut().zip(counts) {
                    *sum = sum.saturating_add(count.into());
                }
                *cells = sums;
            }
        }
    }
}
