//! What a task is worth when shards are dealt.
//!
//! It is part of checkpoint format 1, so it is frozen: it describes no join of today, shares no
//! constant with one, and uses only arithmetic that rounds alike on every machine.

use super::layer::Layer;
use crate::colour::lines::{LineSet, Lines};

pub(in crate::colour) fn shard_cost(lines: Lines, layer: &Layer, rows: LineSet) -> f64 {
    let rank = lines.rank(rows).first_half();
    let [evens, odds] = [0, 1].map(|parity| layer.axes[parity].reaching(rank) as f64);
    100.0
        + 0.15 * evens * odds
        + of_join(lines, rows, evens, odds)
        + of_join(lines, lines.all ^ rows, odds, evens)
}

fn of_join(lines: Lines, rows: LineSet, streamed_sets: f64, sliced_sets: f64) -> f64 {
    let n = f64::from(lines.n.max(5));
    let [streamed, sliced] = [lines.even, lines.odd].map(|half| (rows & half).count_ones());
    let per_set = |queens: u32| {
        let (mut ways, mut apart) = (1.0, 1.0);
        for queen in 1..=queens {
            ways *= f64::from(queen) * apart;
            apart *= 1.0 - 4.34 / n;
        }
        ways
    };
    // The fuller the colour, the more of the leaves a placement is turned away from.
    let root = (1.0 + sliced_sets * per_set(sliced) / 512.0).sqrt();
    let leaves_met = match f64::from(streamed + sliced) / n {
        ..0.6 => root * root.sqrt() * root.sqrt().sqrt(),
        ..0.68 => 1.6 * root * root.sqrt().sqrt(),
        _ => 2.3 * root,
    };
    0.2 * f64::from(streamed) * streamed_sets * per_set(streamed) * leaves_met
}
