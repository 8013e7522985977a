//! The streamed side of a join: lists of placements, narrowed down to those that a leaf can fit.

use std::ops::Range;

use super::placements::{Placement, Request};
use super::quadrant::Quadrant;
use crate::simd::{GROUP, Lanes, first_of_group};

/// Column sets whose placements lie mixed: enough that the dense join seldom waits for the counter
/// it has just stored, and few enough that a task can stop close to its last set.
const MIXED: usize = 4;

/// Where a code holds its column set: scaled, so that the dense join can address with it.
pub(super) const SET_SHIFT: u32 = 16 + 3;

/// Placements, field by field. Each vector is a whole group longer than the list in it.
#[derive(Default)]
pub(super) struct List {
    claims: Vec<u32>,
    code_low: Vec<u32>,
    /// The upper half is eight times the index of the column set.
    code_high: Vec<u32>,
    /// Where each segment begins, and where the last ends.
    bounds: Vec<usize>,
}

/// Some segments of a [`List`]. For the dense join a segment is a batch of column sets.
#[derive(Clone, Copy)]
pub(super) struct View<'a> {
    list: &'a List,
    bounds: &'a [usize],
}

/// The placements of one quadrant on one tile of column sets, nearly in the order of the sets.
pub(super) struct Streamed {
    pub(super) quadrant: Quadrant,
    list: List,
}

impl Streamed {
    pub(super) fn new(request: &Request, placements: &[Placement]) -> Self {
        let bucket = |placement: &Placement| usize::from(placement.set) / MIXED;
        let mut list = List::default();
        list.make_room(placements.len());
        list.bounds = starts(placements, request.sets.len().div_ceil(MIXED), bucket);
        let mut next = list.bounds.clone();
        for placement in placements {
            let at = next[bucket(placement)];
            next[bucket(placement)] += 1;
            list.claims[at] = placement.claims;
            list.code_low[at] = placement.detail[0];
            list.code_high[at] =
                placement.detail[1] & 0xFFFF | u32::from(placement.set) << SET_SHIFT;
        }
        Streamed { quadrant: request.quadrant.clone(), list }
    }

    /// The number of placements on the first `sets` column sets, and on those mixed with them.
    pub(super) fn end_of(&self, sets: usize) -> usize {
        self.list.bounds[sets.div_ceil(MIXED)]
    }

    /// The segments between consecutive `bounds`.
    pub(super) fn view<'a>(&'a self, bounds: &'a [usize]) -> View<'a> {
        assert!(bounds.is_sorted() && bounds.last() <= self.list.bounds.last());
        View { list: &self.list, bounds }
    }

    pub(super) fn claims(&self) -> &[u32] {
        &self.list.claims[..self.list.view().len()]
    }

    pub(super) fn bytes(&self) -> usize {
        12 * self.list.claims.len()
    }
}

/// Where each bucket begins when placements are sorted into them, and where the last ends.
pub(super) fn starts(
    placements: &[Placement],
    buckets: usize,
    bucket: impl Fn(&Placement) -> usize,
) -> Vec<usize> {
    let mut starts = vec![0; buckets + 1];
    for placement in placements {
        starts[bucket(placement) + 1] += 1;
    }
    for i in 0..buckets {
        starts[i + 1] += starts[i];
    }
    starts
}

impl List {
    fn make_room(&mut self, len: usize) {
        for field in [&mut self.claims, &mut self.code_low, &mut self.code_high] {
            if field.len() < len + GROUP {
                *field = vec![0; len + GROUP];
            }
        }
    }

    pub(super) fn view(&self) -> View<'_> {
        View { list: self, bounds: &self.bounds }
    }

    /// Becomes the placements of `from` that make none of `claims`. A list that will not be
    /// narrowed `FURTHER` does not keep its own claims.
    #[inline(always)]
    pub(super) fn narrow<S: Lanes, const FURTHER: bool>(
        &mut self,
        simd: S,
        from: View,
        claims: u32,
    ) {
        self.make_room(from.len());
        self.bounds.clear();
        let (taken, mut len) = (simd.splat(claims), 0);
        let source =
            [&from.list.claims, &from.list.code_low, &from.list.code_high].map(|f| f.as_ptr());
        let target =
            [&mut self.claims, &mut self.code_low, &mut self.code_high].map(|f| f.as_mut_ptr());
        let (mut bounds, end) = (from.bounds, from.bounds[0] + from.len());
        for group in (from.bounds[0]..end).step_by(GROUP) {
            let mut keep = 0;
            for at in (0..GROUP).step_by(S::LANES) {
                // SAFETY: the group begins in the source, which has room for a group past its end.
                let made = unsafe { simd.load(source[0].add(group + at)) };
                keep |= u64::from(simd.zero_lanes(simd.and(made, taken))) << at;
            }
            keep &= first_of_group(end - group);
            while let [bound, later @ ..] = bounds
                && *bound < group + GROUP
            {
                self.bounds.push(len + (keep & ((1 << (bound - group)) - 1)).count_ones() as usize);
                bounds = later;
            }
            for at in (0..GROUP).step_by(S::LANES) {
                let keep = (keep >> at) as u32 & simd.first_lanes(S::LANES);
                let packing = simd.packing(keep);
                for field in usize::from(!FURTHER)..3 {
                    // SAFETY: as above; `len` is at most the source's length, and the target has
                    // room for a group past that.
                    unsafe {
                        let packed = simd.pack(simd.load(source[field].add(group + at)), packing);
                        simd.store(target[field].add(len), packed);
                    }
                }
                len += keep.count_ones() as usize;
            }
        }
        self.bounds.resize(from.bounds.len(), len);
    }
}

impl<'a> View<'a> {
    pub(super) fn len(&self) -> usize {
        self.bounds[self.bounds.len() - 1] - self.bounds[0]
    }

    pub(super) fn segments(&self) -> impl Iterator<Item = Range<usize>> + use<'a> {
        self.bounds.windows(2).map(|pair| pair[0]..pair[1])
    }

    /// The two halves of the codes in a range.
    #[inline(always)]
    pub(super) fn codes(&self, range: Range<usize>) -> (&'a [u32], &'a [u32]) {
        (&self.list.code_low[range.clone()], &self.list.code_high[range])
    }
}
