//! The yardstick: the usual bitmask recursion, split at two rows and halved by the mirror.

fn complete(full: u32, columns: u32, left: u32, right: u32) -> u64 {
    if columns == full {
        return 1;
    }
    let mut free = full & !(columns | left | right);
    let mut total = 0;
    while free != 0 {
        let bit = free & free.wrapping_neg();
        free ^= bit;
        total += complete(full, columns | bit, (left | bit) << 1, (right | bit) >> 1);
    }
    total
}

/// For N from 4 to 20, where the count is below N! and so below 2^64.
pub fn count(n: u32) -> u64 {
    let pairs = (0..n).flat_map(|a| (0..n).map(move |b| (a, b)));
    let halved = pairs.filter(|&(a, b)| a.abs_diff(b) > 1 && (a, b) < (n - 1 - a, n - 1 - b));
    let subtree = |a: u32, b: u32| complete((1 << n) - 1, a | b, a << 2 | b << 1, a >> 2 | b >> 1);
    halved.map(|(a, b)| 2 * subtree(1 << a, 1 << b)).sum()
}
