//! The sum of a position straight from its definition in `docs/algorithms.md`, for the tests. It takes its
//! cells from `examples/colour_split.rs`, and shares no code with the method.

use crate::reference::{BLACK, WHITE, cells};

/// The sum of a position: zero unless it is the least of its orbit.
pub(super) fn position_sum(n: u32, rows: u32) -> u128 {
    let all = (1 << n) - 1;
    let even = all & 0x5555_5555;
    let odd = all & 0xAAAA_AAAA;
    let reverse = |set: u32| (0..n).map(|i| (set >> i & 1) << (n - 1 - i)).sum::<u32>();
    let fold = |half: u32| half.min(odd ^ half);
    let rank = |set: u32| match (n % 2, fold(set & odd), fold(reverse(set & even))) {
        (0, a, b) => (a.min(b), a.max(b)),
        _ => (set & odd, set & even).min((reverse(set) & odd, reverse(set) & even)),
    };
    let mut orbit = vec![rows, reverse(rows)];
    if n.is_multiple_of(2) {
        orbit.extend([all ^ rows, all ^ reverse(rows)]);
    }
    orbit.sort_unstable();
    orbit.dedup();
    if rows != orbit[0] {
        return 0;
    }
    let white = cells(WHITE, all ^ rows, all);
    let product = |(columns, black): (u32, u64)| {
        let weight =
            u128::from(rank(columns) >= rank(rows)) + u128::from(rank(columns) > rank(rows));
        weight * u128::from(black) * u128::from(*white.get(&(all ^ columns)).unwrap_or(&0))
    };
    orbit.len() as u128 * cells(BLACK, rows, all).into_iter().map(product).sum::<u128>()
}
