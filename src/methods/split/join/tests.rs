use std::collections::BTreeSet;
use std::sync::Arc;

use fastrand::Rng;

use super::by_pairs::ByPairs;
use super::cells::Cells;
use super::passes::AddMarks;
use super::slots::Slots;
use super::spill::{Spill, Spilled};
use super::{Joiner, Members, Tally};
use crate::engine::Stop;
use crate::methods::split::lines::{Colour, LineSet};
use crate::methods::split::open::Open;
use crate::methods::split::tables::code::Code;
use crate::methods::split::tables::member::MANY_TAILS;
use crate::methods::split::tables::shape::{Diagonal, Shape};
use crate::methods::split::tables::{Finder, Placements, Quadrant, Table};
use crate::reference::{BLACK, cells};
use crate::simd::{Bytes, Isa, MAX_BYTES, dispatch_counting_ones};

const TALLIES: [Tally; 4] =
    [Tally::Bytes, Tally::Pairs, Tally::Singly { bands: 1 }, Tally::Singly { bands: 2 }];

/// Black's cells on these rows of the widest board, for each even column set and each odd one.
fn joined_cells(
    isa: Isa,
    rows: LineSet,
    [evens, odds]: [&[LineSet]; 2],
    key_bits: u32,
    tally: Tally,
) -> Vec<u128> {
    let open = Open::empty(32);
    let stop = Stop::default();
    let lines = open.lines;
    let queens = (rows & open.lines.even).count_ones();
    let diagonals = Diagonal::all(&open, Colour::Black);
    let mut shapes = (key_bits..).map(|key_bits| Shape { key_bits, tails: MANY_TAILS });
    let shape = shapes.find(|shape| shape.entries(&diagonals, queens).is_some()).unwrap();
    let code = &Code::new(&open, Colour::Black, queens, shape);
    let [even, odd] = [(lines.even, evens), (lines.odd, odds)].map(|(half, column_sets)| {
        let quadrant = Quadrant {
            code,
            open: &[u32::MAX; 32],
            rows: rows & half,
            column_sets,
            wanted: column_sets.len(),
        };
        let mut found = Placements::default();
        let mut spare = Placements::default();
        Finder::default().find(isa, &quadrant, &mut found, &mut spare, &stop).unwrap();
        found
    });
    let members =
        &Members::new(code, vec![Arc::new(Table::new(isa, code, &[even], 1))], 1, evens.len());
    let mut cells = Cells::default();
    Joiner::default().join(isa, members, (&odd, &[odds.len()]), tally, &mut cells, &stop).unwrap();
    let mut values = vec![0; evens.len() * odds.len()];
    for (row, values) in values.chunks_mut(odds.len()).enumerate() {
        for (partner, &set) in cells.partner_sets.iter().enumerate() {
            values[set] = cells.get(cells.offset(row, partner)).into();
        }
    }
    values
}

fn plain_cell(rows: u32, columns: u32) -> u128 {
    cells(BLACK, rows, columns).get(&columns).map_or(0, |&cell| cell.into())
}

/// Covers the outermost diagonals, and counts that fill a byte many times over.
#[test]
fn cells_of_the_widest_board_equal_a_plain_count() {
    let mut random = Rng::with_seed(1);
    let mut largest = 0;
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
        let rows = half(0, members) | half(1, partners);
        let columns = half(0, members) | half(1, partners);
        let expected = plain_cell(rows, columns);
        largest = largest.max(expected);
        for isa in Isa::all() {
            for tally in TALLIES {
                let sets: [&[_]; 2] = [&[columns & 0x5555_5555], &[columns & 0xAAAA_AAAA]];
                let cells = joined_cells(isa, rows, sets, key_bits, tally);
                assert_eq!(cells, [expected], "{members} {partners} {isa:?} {tally:?}");
            }
        }
    }
    assert!(largest > 1000, "{largest}");
}

/// Strips that fill their vectors, or leave some sets without a pair, over one pass and over many.
#[test]
fn every_kernel_gives_each_column_set_its_own_cell() {
    let mut random = Rng::with_seed(3);
    let rows = 0b10_1010_0101_1010_0000_0000;
    let mut sets = |parity: u32, queens: usize, count: usize| {
        let mut sets = BTreeSet::new();
        while sets.len() < count {
            let lines = random.choose_multiple((4 + parity..26).step_by(2), queens);
            sets.insert(lines.iter().map(|line| 1 << line).sum::<u32>());
        }
        Vec::from_iter(sets)
    };
    for (partner_sets, key_bits) in [(65, 0), (128, 3), (150, 8), (201, 1)] {
        let evens = sets(0, 2, 3);
        let odds = sets(1, 5, partner_sets);
        let columns = evens.iter().flat_map(|even| odds.iter().map(move |odd| even | odd));
        let expected: Vec<u128> = columns.map(|columns| plain_cell(rows, columns)).collect();
        assert!(expected.iter().collect::<BTreeSet<_>>().len() > 10, "{expected:?}");
        for (isa, tally) in Isa::all().into_iter().flat_map(|isa| TALLIES.map(|tally| (isa, tally)))
        {
            let cells = joined_cells(isa, rows, [&evens, &odds], key_bits, tally);
            assert!(cells == expected, "{partner_sets} {isa:?} {tally:?}");
        }
    }
}

/// The survivor in each filled slot, with the byte and the bit of that slot.
fn survivors_in(slots: &Slots) -> impl Iterator<Item = (u32, usize, u32)> {
    let all = (0..MAX_BYTES).flat_map(|byte| (0..8).map(move |bit| (byte, bit)));
    all.filter(|&(byte, bit)| slots.filled[byte] >> bit & 1 == 1)
        .map(|(byte, bit)| (slots.firsts[bit as usize / 4][byte] + bit % 4, byte, bit))
}

/// Deals out column sets with so many survivors each. Returns the number of vectors that they took.
fn deal_slots<S: Bytes>(simd: S, lens: &[u32]) -> usize {
    let mut survivors = Placements::default();
    let mut tally = ByPairs::new(0);
    for len in lens.iter() {
        survivors.starts.push(survivors.len() as u32 + len);
    }
    let vectors = tally.begin(simd, &survivors);
    let mut dealt = Vec::new();
    for _ in 0..vectors {
        let mut slots = Slots::EMPTY;
        tally.fill(simd, &survivors, &mut slots);
        dealt.extend(survivors_in(&slots).map(|(survivor, ..)| survivor));
    }
    dealt.sort();
    assert_eq!(dealt, Vec::from_iter(0..survivors.len() as u32), "{lens:?}");
    vectors
}

#[test]
fn each_survivor_gets_one_slot_and_a_spill_spares_vectors() {
    let mut random = Rng::with_seed(4);
    for isa in Isa::all() {
        let sets = 2 * isa.vector_bytes();
        for round in 0..300 {
            let mut len = || if random.u8(..8) == 0 { random.u32(..60) } else { random.u32(..9) };
            let lens = Vec::from_iter((0..sets - round % 3).map(|_| len()));
            dispatch_counting_ones!(isa, simd => deal_slots(simd, &lens));
        }
        let mut one_full_set = vec![4; sets];
        one_full_set[5] = 36;
        let vectors = dispatch_counting_ones!(isa, simd => deal_slots(simd, &one_full_set));
        assert_eq!(vectors, if matches!(isa, Isa::Scalar(_)) { 9 } else { 2 }, "{isa:?}");
    }
}

/// Counts random fits in a random spill. Returns whether the survivors had room in one.
fn compare_spill<S: Bytes>(simd: S, random: &mut Rng) -> bool {
    let mut left = Spilled { starts: [[0; _]; 2], lens: [[0; _]; 2] };
    let mut owners = Vec::new();
    for (row, byte) in (0..2).flat_map(|row| (0..S::BYTES).map(move |byte| (row, byte))) {
        let len = if random.u8(..8) == 0 { random.u32(..=33) } else { 0 };
        left.starts[row][byte] = owners.len() as u32;
        left.lens[row][byte] = len;
        owners.extend((0..len).map(|_| (row, byte)));
    }
    if !left.fit_in_one_vector::<S>() {
        return false;
    }
    let mut slots = Slots::EMPTY;
    let spill = Spill::new::<S>(&left, &mut slots);
    let fits = slots.filled.map(|filled| filled & (random.u8(..) | random.u8(..)));
    let mut expected = [[0u8; MAX_BYTES]; 2];
    let mut counted = [[0u8; MAX_BYTES]; 2];
    for (survivor, byte, bit) in survivors_in(&slots) {
        let (row, place) = owners[survivor as usize];
        expected[row][place] += fits[byte] >> bit & 1;
    }
    // SAFETY: no vector is longer than these arrays.
    unsafe {
        for (row, counts) in counted.iter_mut().zip(spill.count(simd, simd.load(&fits))) {
            simd.store(row, counts);
        }
    }
    assert_eq!(counted, expected);
    true
}

#[test]
fn a_spill_gives_each_fit_to_its_column_set() {
    let mut random = Rng::with_seed(5);
    for isa in Isa::all() {
        let compare =
            |_: &u32| dispatch_counting_ones!(isa, simd => compare_spill(simd, &mut random));
        let compared = (0..300).filter(compare).count();
        assert!((50..300).contains(&compared), "{isa:?} {compared}");
    }
}
