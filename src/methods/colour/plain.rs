//! The colour split straight from its definition in `docs/algorithms.md`, for the tests. It shares
//! no code with the rest.

use std::collections::HashMap;

/// For each set of the `columns`, the placements on squares of one colour that fill the `rows`.
pub(crate) fn cells(colour: u32, rows: u32, columns: u32) -> HashMap<u32, u128> {
    fn place(rows: &[(u32, u32)], used: u32, diagonals: [u64; 2], found: &mut HashMap<u32, u128>) {
        let Some((&(row, columns), below)) = rows.split_first() else {
            return *found.entry(used).or_default() += 1;
        };
        let mut free = columns & !used & !(diagonals[0] >> row | diagonals[1] >> (31 - row)) as u32;
        while free != 0 {
            let queen = u64::from(1u32 << free.trailing_zeros());
            let diagonals = [diagonals[0] | queen << row, diagonals[1] | queen << (31 - row)];
            place(below, used | queen as u32, diagonals, found);
            free &= free - 1;
        }
    }
    let of_colour = |row: u32| (row, columns & 0x5555_5555 << ((row + colour) % 2));
    let rows: Vec<_> = (0..32).filter(|row| rows >> row & 1 == 1).map(of_colour).collect();
    let mut found = HashMap::new();
    place(&rows, 0, [0; 2], &mut found);
    found
}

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
    let white = cells(1, all ^ rows, all);
    let product = |(columns, black): (u32, u128)| {
        let weight =
            u128::from(rank(columns) >= rank(rows)) + u128::from(rank(columns) > rank(rows));
        weight * black * white.get(&(all ^ columns)).unwrap_or(&0)
    };
    orbit.len() as u128 * cells(0, rows, all).into_iter().map(product).sum::<u128>()
}
