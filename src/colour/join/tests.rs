use std::sync::Arc;

use fastrand::Rng;

use super::cells::Cells;
use super::dot::dot;
use super::{Joiner, Members, Side, Style};
use crate::colour::lines::{Colour, LineSet, Lines};
use crate::colour::plain;
use crate::colour::tables::code::{Code, MANY_TAILS, Shape};
use crate::colour::tables::{Finder, Placements, Quadrant, Table};
use crate::engine::Stop;
use crate::simd::{Bytes, Isa, dispatch};

/// Black's cell on these lines of the widest board.
fn joined_cell<S: Bytes>(
    simd: S,
    rows: LineSet,
    columns: LineSet,
    key_bits: u32,
    style: Style,
) -> u64 {
    let (lines, stop) = (Lines::new(32), Stop::default());
    let code = &Code::new(
        lines,
        Colour::Black,
        (rows & lines.even).count_ones(),
        Shape { key_bits, tails: MANY_TAILS },
    );
    let [even, odd] = [lines.even, lines.odd].map(|half| {
        let (quadrant, mut found) = (
            Quadrant {
                code,
                open: &[u32::MAX; 32],
                rows: rows & half,
                column_sets: &[columns & half],
            },
            Placements::default(),
        );
        Finder::default().find(simd, &quadrant, &mut found, &stop).unwrap();
        found
    });
    let members = &Members::new(code, vec![Arc::new(Table::new(simd, code, &even))], 1);
    let mut joiner = Joiner::default();
    joiner.join(simd, Colour::Black, &Side { members, partners: &odd, style }, &stop).unwrap();
    joiner.cells[0].get(0)
}

/// Covers the outermost diagonals, and counts that fill a byte many times over.
#[test]
fn cells_of_the_widest_board_equal_a_plain_count() {
    let (mut random, mut largest) = (Rng::with_seed(1), 0);
    for (members, partners, key_bits) in [
        (1, 4, 0),
        (3, 8, 3),
        (4, 4, 1),
        (6, 6, 9),
        (7, 7, 11),
        (7, 3, 16),
        (8, 2, 10),
        (9, 3, 12),
        (0, 2, 0),
    ] {
        let mut half = |parity: u32, queens: usize| {
            random
                .choose_multiple((parity..32).step_by(2), queens)
                .iter()
                .map(|line| 1 << line)
                .sum::<u32>()
        };
        let (rows, columns) =
            (half(0, members) | half(1, partners), half(0, members) | half(1, partners));
        let expected = plain::cells(0, rows, columns).values().sum::<u128>();
        largest = largest.max(expected);
        for isa in Isa::all() {
            let singly = [false, true].map(|is_rare| Style::Singly { groups: 1, is_rare });
            for style in [Style::Bytes, Style::Nibbles, singly[0], singly[1]] {
                let cell =
                    dispatch!(isa, simd => joined_cell(simd, rows, columns, key_bits, style));
                assert_eq!(u128::from(cell), expected, "{members} {partners} {isa:?} {style:?}");
            }
        }
    }
    assert!(largest > 1000, "{largest}");
}

/// Random cells for two tasks, in shuffled lanes, and their values by task, row and column set.
fn random_cells<S: Bytes>(
    simd: S,
    [rows, lanes]: [usize; 2],
    width: usize,
    random: &mut Rng,
) -> (Cells, Vec<u128>) {
    let (mut cells, mut sets) = (Cells::default(), Vec::from_iter(0..lanes));
    random.shuffle(&mut sets);
    cells.reset(2, rows, width);
    cells.add_lanes(&sets);
    let mut values = vec![0; 2 * rows * lanes];
    for _ in 0..3 {
        for (task, row) in (0..2).flat_map(|task| (0..rows).map(move |row| (task, row))) {
            for (lane, set) in sets.iter().enumerate() {
                let place = cells.place_of(task, row, lane);
                let more = random.u8(..=127 - cells.bytes()[place]);
                // SAFETY: the place was just read.
                unsafe { *cells.as_mut_ptr().add(place) += more };
                values[(task * rows + row) * lanes + set] += u128::from(more);
            }
            if random.bool() {
                cells.carry(simd, cells.place_of(task, row, random.usize(..lanes)));
            }
        }
    }
    (cells, values)
}

fn compare_dot<S: Bytes>(simd: S, [evens, odds]: [usize; 2], random: &mut Rng) {
    let (black, of_black) = random_cells(simd, [evens, odds], S::BYTES, random);
    let (white, of_white) = random_cells(simd, [odds, evens], 2 * S::BYTES, random);
    let product =
        |e: usize, o: usize| of_black[(evens + e) * odds + o] * of_white[(odds + o) * evens + e];
    let expected: u128 = (0..evens).flat_map(|e| (0..odds).map(move |o| product(e, o))).sum();
    assert_eq!(dot(simd, &[black, white], 1), expected, "{evens} {odds}");
}

#[test]
fn every_kernel_multiplies_cells_exactly() {
    let mut random = Rng::with_seed(2);
    for isa in Isa::all() {
        for sets in [[1, 1], [17, 5], [64, 128], [131, 70]] {
            dispatch!(isa, simd => compare_dot(simd, sets, &mut random));
        }
    }
}
