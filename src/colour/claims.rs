//! A placement's claims: its middle diagonals, the ones most fought over, sixteen each way. Two
//! placements with a claim in common cannot fit.

const EACH_WAY: u32 = 16;

/// The claims of a placement with these masks of diagonals, on a board of size `n`.
#[inline(always)]
pub(super) fn claims(n: u32, [sums, differences]: [u32; 2]) -> u32 {
    let first = n.saturating_sub(EACH_WAY) / 2;
    sums >> first & ((1 << EACH_WAY) - 1) | differences >> first << EACH_WAY
}
