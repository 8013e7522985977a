//! Intervals of positions.

use std::ops::Range;

/// A half-open range of positions.
pub(crate) type Interval = Range<u64>;

/// Finished work: some intervals, each with the sum of its positions.
pub(crate) type Sums = Vec<(Interval, u128)>;

pub(super) fn shifted(interval: &Interval, by: u64) -> Interval {
    interval.start + by..interval.end + by
}

/// The number of positions in some intervals.
pub(crate) fn width(intervals: &[Interval]) -> u64 {
    intervals.iter().map(|interval| interval.end - interval.start).sum()
}

/// Cuts an interval at every multiple of `width`.
pub(crate) fn cut(interval: Interval, width: u64) -> impl Iterator<Item = Interval> {
    let Interval { start, end } = interval;
    let segments = (start / width..end.div_ceil(width))
        .map(move |segment| start.max(segment * width)..end.min((segment + 1) * width));
    segments.filter(|segment| !segment.is_empty())
}
