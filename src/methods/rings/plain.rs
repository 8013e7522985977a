//! The sum of a position straight from its definition in `docs/checkpoint-format.md`, for the tests. It
//! knows no flip, walk or table, and takes its cells from `examples/colour_split.rs`.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap};

use crate::reference::{BLACK, WHITE, cells};

/// A half set as a necklace: bit b stands for line 2b, or for line 2b + 1.
type Beads = u32;

/// All the rings of a board, in the order of the parts, each with its layer.
pub(super) fn rings(n: u32) -> Vec<(u32, BTreeSet<Beads>)> {
    let len = n / 2;
    let moved = |beads: Beads, to: &dyn Fn(u32) -> u32| -> Beads {
        (0..len).map(|bead| (beads >> bead & 1) << (to(bead) % len)).sum()
    };
    let mut rings = BTreeSet::new();
    for beads in (0..1u32 << len).filter(|beads| 4 * beads.count_ones() >= n) {
        let mut ring = BTreeSet::from([beads]);
        for turn in 0..len {
            ring.insert(moved(beads, &|bead| turn + bead));
            ring.insert(moved(beads, &|bead| turn + len - bead));
        }
        if 4 * beads.count_ones() == n {
            ring.extend(ring.clone().iter().map(|beads| beads ^ ((1 << len) - 1)));
        }
        rings.insert((beads.count_ones(), ring));
    }
    let mut rings = Vec::from_iter(rings);
    rings.sort_by_key(|(layer, ring)| (*layer, Reverse((ring.len(), ring.first().copied()))));
    rings
}

/// The sum of the position with this number within a part.
pub(super) fn position_sum(n: u32, part: usize, number: usize) -> u128 {
    let rings = rings(n);
    let (layer, odd_ring) = &rings[part];
    let first_part = rings.partition_point(|(other, _)| other < layer);
    if first_part + number > part {
        return 0;
    }
    let even_ring = &rings[first_part + number].1;
    let mut part_of = HashMap::new();
    for (part, (_, ring)) in rings.iter().enumerate() {
        part_of.extend(ring.iter().map(|&beads| (beads, part)));
    }
    let lines = |beads: Beads| (0..16).map(|bead| (beads >> bead & 1) << (2 * bead)).sum::<u32>();
    let beads = |lines: u32| (0..16).map(|bead| (lines >> (2 * bead) & 1) << bead).sum::<Beads>();
    let all = (1 << n) - 1;

    let mut sum = 0;
    for &odd_rows in odd_ring {
        for &even_rows in even_ring {
            let rows = lines(even_rows) | lines(odd_rows) << 1;
            let white = cells(WHITE, all ^ rows, all);
            for (columns, black) in cells(BLACK, rows, all) {
                let Some(white) = white.get(&(all ^ columns)) else { continue };
                let of_columns = [columns, columns >> 1].map(|half| part_of[&beads(half)]);
                if of_columns.iter().all(|&other| other <= part) {
                    let ties = of_columns.iter().filter(|&&other| other == part).count();
                    let weights = if even_ring == odd_ring { [2, 0, 1] } else { [4, 2, 4] };
                    sum += weights[ties] * u128::from(black) * u128::from(*white);
                }
            }
        }
    }
    // The rings of the middle layer hold their own mirror images.
    if 4 * layer == n { sum } else { 2 * sum }
}
