//! The row search as a plain recursion.

use super::open_rows::{Attacks, Goal, UnfilledRow};
use crate::engine::{Stop, Stoppable};

/// A subtree of this many rows takes a fraction of a second, so it need not look for a request to
/// stop. It has fewer than 3 · 11! nodes, so a `u64` holds its sum.
const QUICK_ROWS: usize = 11;

/// The sum of the subtree that fills `rows`. It has fewer than 3 · 32! nodes, which is below 2^120.
pub(super) fn count<const TORUS: bool>(
    goal: Goal,
    rows: &[UnfilledRow],
    attacks: Attacks,
    stop: &Stop,
) -> Stoppable<u128> {
    stop.check()?;
    let Some((&row, below)) = rows.split_first() else { return Ok(1) };
    let mut free = attacks.free(row);
    if rows.len() <= QUICK_ROWS {
        return Ok(count_quickly::<TORUS>(
            &goal,
            rows,
            attacks.columns,
            attacks.left,
            attacks.right,
        )
        .into());
    }
    let mut total = u128::from(goal.per_node);
    while free != 0 {
        let bit = free & free.wrapping_neg();
        free ^= bit;
        total += count::<TORUS>(goal, below, attacks.after::<TORUS>(goal.n, row, bit), stop)?;
    }
    Ok(total)
}

/// The masks are passed singly so that they stay in registers.
fn count_quickly<const TORUS: bool>(
    goal: &Goal,
    rows: &[UnfilledRow],
    columns: u32,
    left: u32,
    right: u32,
) -> u64 {
    let [row, below @ ..] = rows else { return 1 };
    let attacks = Attacks { columns, left, right };
    let mut free = attacks.free(*row);
    let mut total = goal.per_node;
    while free != 0 {
        let bit = free & free.wrapping_neg();
        free ^= bit;
        let next = attacks.after::<TORUS>(goal.n, *row, bit);
        total += match below.first() {
            Some(&row) if next.free(row) == 0 => goal.per_node,
            _ => count_quickly::<TORUS>(goal, below, next.columns, next.left, next.right),
        };
    }
    total
}
