//! How large a join may be, and how long a unit of work.

use super::expected::Expected;

/// A unit is saved when it ends, so it is to take a minute or two at most. Work that cannot be cut so
/// small saves drafts.
pub(crate) const MOST_CYCLES: f64 = 2e11;

/// Work of so many cycles takes a few hundredths of a second.
pub(crate) const BRIEF_CYCLES: f64 = 1e8;

/// No unit is cut smaller than this, since it would not be worth starting a thread for.
pub(crate) const LEAST_CYCLES: f64 = 1e6;

/// The most column sets in a tile. A wide one gives enough members for long keys even with few tasks.
pub(crate) const WIDEST_TILE: usize = 1023;

/// The most placements of one task on one tile, and the most members of a join. They bound the memory.
pub(crate) const MOST_IN_TILE: f64 = 4e6;
pub(crate) const MOST_MEMBERS: f64 = 12e6;

/// A table need not have more members for each key than this. A larger one is no quicker to walk
/// through, and each thread that builds it needs more memory.
pub(crate) const MEMBERS_PER_KEY: f64 = 600.0;

/// A tile of widely spread columns has up to so many times the usual placements.
pub(crate) const FULLEST: f64 = 1.3;

/// A member takes eight bytes of its table. The rest is an allowance for the table's list of keys.
pub(crate) const BYTES_PER_MEMBER: f64 = 10.0;

/// A forecast helps to choose a method, so it must be the same on every CPU. It assumes a second
/// cache of this size, which allows the largest joins.
pub(crate) const FORECAST_CACHE_BYTES: usize = 2 << 20;

/// The strips of a band are to fit the second cache, within these limits. Where a column set has many
/// members, the longer keys that more strips allow are worth more than the cache.
const FEWEST_STRIPS: usize = 5_000;
const MOST_STRIPS: usize = 12_000;
pub(crate) const MANY_MEMBERS: f64 = 50.0;

/// The most members or partners that a column set has in either colour.
pub(crate) fn fullest_set(expected: &[Expected; 2]) -> f64 {
    expected.iter().flat_map(|it| it.per_set).fold(1.0, f64::max)
}

/// The bytes of strips that stay in a second cache of this size, or near enough.
pub(crate) fn cached_bytes(cache_bytes: usize) -> usize {
    cache_bytes + cache_bytes / 4
}

/// The most strips in one join.
pub(crate) fn most_strips(
    expected: &[Expected; 2],
    cache_bytes: usize,
    vector_bytes: usize,
) -> usize {
    if fullest_set(expected) >= MANY_MEMBERS {
        return MOST_STRIPS;
    }
    (cached_bytes(cache_bytes) / (2 * vector_bytes)).clamp(FEWEST_STRIPS, MOST_STRIPS)
}
