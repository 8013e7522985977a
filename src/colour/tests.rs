use std::collections::HashMap;

use super::ColourPlan;
use super::cells::{Cells, SATURATED};
use super::join::{Join, Joiner};
use super::layer::Layer;
use super::limits::Limits;
use super::lines::{Lines, squeeze};
use super::placements::{Finder, Request, Side};
use super::quadrant::{MOST_QUEENS, Quadrant};
use super::sliced::Slicer;
use super::stream::Streamed;
use super::task::Tasks;
use super::worker::Rectangle;
use crate::engine::{Plan, Stop};
use crate::simd::{Isa, Planes, dispatch};

/// The chunk sums, straight from their definition in `docs/algorithms.md`.
fn defined_chunk_sums(n: u32) -> Vec<u128> {
    fn place(
        n: u32,
        colour: u32,
        row: u32,
        queens: &mut Vec<(u32, u32)>,
        found: &mut HashMap<(u32, u32), u128>,
    ) {
        if row == n {
            let lines = queens
                .iter()
                .fold((0, 0), |(rows, columns), (r, c)| (rows | 1 << r, columns | 1 << c));
            return *found.entry(lines).or_default() += 1;
        }
        place(n, colour, row + 1, queens, found);
        for column in (0..n).filter(|column| (row + column) % 2 == colour) {
            if queens.iter().all(|&(r, c)| c != column && row - r != column.abs_diff(c)) {
                queens.push((row, column));
                place(n, colour, row + 1, queens, found);
                queens.pop();
            }
        }
    }
    let [black, white] = [0, 1].map(|colour| {
        let mut found = HashMap::new();
        place(n, colour, 0, &mut Vec::new(), &mut found);
        found
    });
    let all = (1 << n) - 1;
    let (even, odd) = (all & 0x5555, all & 0xAAAA);
    let reverse = |set: u32| (0..n).map(|i| (set >> i & 1) << (n - 1 - i)).sum::<u32>();
    let fold = |half: u32| half.min(odd ^ half);
    let key = |set: u32| match (n % 2, fold(set & odd), fold(reverse(set & even))) {
        (0, a, b) => (a.min(b), a.max(b)),
        _ => (set & odd, set & even).min((reverse(set) & odd, reverse(set) & even)),
    };
    let mut sums = vec![0; 1 << n.min(12)];
    for (&(rows, columns), ways) in &black {
        let mut orbit = vec![rows, reverse(rows)];
        if n.is_multiple_of(2) {
            orbit.extend([all ^ rows, all ^ reverse(rows)]);
        }
        orbit.sort_unstable();
        orbit.dedup();
        if rows == orbit[0] {
            let weight = orbit.len() as u128
                * (u128::from(key(columns) >= key(rows)) + u128::from(key(columns) > key(rows)));
            sums[rows as usize >> n.saturating_sub(12)] +=
                weight * ways * white.get(&(all ^ rows, all ^ columns)).unwrap_or(&0);
        }
    }
    sums
}

fn limits(n: u32) -> Limits {
    Limits::new(&Tasks::new(Lines::new(n)), 1)
}

fn chunk_sums(plan: &ColourPlan) -> Vec<u128> {
    let (mut worker, width) = (plan.worker(), plan.part_width());
    (0..plan.parts())
        .map(|chunk| worker(chunk * width..(chunk + 1) * width, &Stop::default()).unwrap())
        .collect()
}

#[test]
fn every_kernel_and_join_gives_the_defined_chunk_sums() {
    for n in 0..=13 {
        let expected = defined_chunk_sums(n);
        for isa in Isa::all() {
            for join in [None, Some(Join::Dense), Some(Join::Sparse)] {
                let plan = ColourPlan::with_limits(n, isa, Limits { join, ..limits(n) });
                assert!(chunk_sums(&plan) == expected, "{n} {isa:?} {join:?}");
            }
        }
    }
}

#[test]
fn tiny_tiles_and_no_cache_change_nothing() {
    for (n, tile_placements) in [(11, 1.0), (12, 12.0), (13, 40.0), (14, 100.0)] {
        let expected = chunk_sums(&ColourPlan::new(n, Isa::all()[0], 1));
        for isa in Isa::all() {
            let plan = ColourPlan::with_limits(
                n,
                isa,
                Limits { cache_bytes: 0, tile_placements, ..limits(n) },
            );
            assert!(chunk_sums(&plan) == expected, "{n} {isa:?}");
        }
    }
}

#[test]
fn the_joins_and_kernels_agree_on_random_tasks() {
    compare_on_random_tasks(&[(17, 12), (18, 8), (19, 6), (20, 4)]);
}

/// Named apart, since it is too slow for Bochs.
#[test]
fn the_joins_agree_on_large_tasks() {
    compare_on_random_tasks(&[(21, 6), (22, 3), (23, 2)]);
}

fn compare_on_random_tasks(sizes_and_tasks: &[(u32, usize)]) {
    let mut random = fastrand::Rng::with_seed(3);
    for &(n, wanted) in sizes_and_tasks {
        let tasks = Tasks::new(Lines::new(n));
        let sets =
            std::iter::repeat_with(|| random.u32(..1 << n)).filter(|&set| tasks.at(set).is_some());
        let positions: Vec<u64> = sets.take(wanted).map(u64::from).collect();
        let sums = |isa: Isa, join: Join| {
            let plan = ColourPlan::with_limits(n, isa, Limits { join: Some(join), ..limits(n) });
            let mut worker = plan.worker();
            positions
                .iter()
                .map(|&at| worker(at..at + 1, &Stop::default()).unwrap())
                .collect::<Vec<_>>()
        };
        let expected = sums(Isa::all()[0], Join::Dense);
        assert!(expected.iter().any(|&sum| sum > 0), "{n}");
        for isa in Isa::all() {
            assert_eq!(
                [sums(isa, Join::Dense), sums(isa, Join::Sparse)],
                [&expected[..]; 2],
                "{n} {isa:?}"
            );
        }
    }
}

/// Black's cell on these lines of the widest board, by a join.
fn joined_cell<S: Planes>(simd: S, rows: u32, columns: u32, join: Join) -> u16 {
    let (lines, stop, mut finder) = (Lines::new(32), Stop::default(), Finder::default());
    let [even, odd] = [(0, Side::Streamed), (1, Side::Sliced)].map(|(parity, side)| {
        let half = lines.of_parity(parity);
        Request {
            quadrant: Quadrant::new(lines, rows & half, parity),
            sets: vec![squeeze(columns & half)],
            side,
        }
    });
    let streamed = Streamed::new(&even, finder.find(simd, &even, &stop).unwrap());
    let sliced = Slicer::default()
        .slice(simd, &odd, finder.find(simd, &odd, &stop).unwrap(), streamed.claims(), join, &stop)
        .unwrap();
    let mut cells = Cells::default();
    Joiner::default().join(simd, &streamed, 1, &sliced, &mut cells, &stop).unwrap();
    cells.get(0, 0)
}

/// Covers every layout of a code, the top diagonals, and counts that fill a byte many times over.
#[test]
fn cells_of_the_widest_board_equal_a_plain_count() {
    let (mut random, mut largest) = (fastrand::Rng::with_seed(1), 0);
    for (streamed, sliced) in
        [(1, 4), (3, 8), (4, 4), (6, 6), (7, 3), (8, 2), (9, 3), (10, 1), (11, 3)]
    {
        let mut half = |parity: u32, queens: usize| {
            random
                .choose_multiple((parity..32).step_by(2), queens)
                .iter()
                .map(|line| 1 << line)
                .sum::<u32>()
        };
        let (rows, columns) =
            (half(0, streamed) | half(1, sliced), half(0, streamed) | half(1, sliced));
        let expected = super::exact::cell(0, rows, columns);
        largest = largest.max(expected);
        for isa in Isa::all() {
            for join in [Join::Dense, Join::Sparse] {
                let cell = dispatch!(isa, simd => joined_cell(simd, rows, columns, join));
                assert_eq!(
                    u64::from(cell),
                    expected.min(SATURATED.into()),
                    "{streamed} {sliced} {isa:?} {join:?}"
                );
            }
        }
    }
    assert!(largest > 5000, "{largest}");
}

#[test]
fn a_saturated_cell_is_counted_afresh() {
    let (lines, rows, stop) = (Lines::new(10), 0b00_1011_0111, Stop::default());
    let layer = Layer::new(lines, (rows & lines.even).count_ones(), 1e9);
    let task = Tasks::new(lines).at(lines.orbit(rows).into_iter().min().unwrap()).unwrap();
    assert_eq!(task.rows.count_ones(), rows.count_ones());
    let sets = [0, 1].map(|parity| layer.axes[parity].sets.len());
    let mut cells = [Cells::default(), Cells::default()];
    for (cells, [streamed, sliced]) in cells.iter_mut().zip([sets, [sets[1], sets[0]]]) {
        cells.reset(streamed, sliced);
        cells.batch_mut(0).fill([SATURATED; 16]);
    }
    let position = u64::from(lines.orbit(rows).into_iter().min().unwrap());
    let expected = defined_chunk_sums(10)[position as usize];
    assert!(expected > 0);
    let rectangle =
        Rectangle { lines, layer: &layer, rows: task.rows, sets: sets.map(|len| 0..len) };
    for isa in Isa::all() {
        let sum = dispatch!(isa, simd => rectangle.sum(simd, &mut cells, &mut Vec::new(), &stop))
            .unwrap();
        assert_eq!(sum * u128::from(task.weight), expected);
    }
}

#[test]
fn every_kernel_multiplies_cells_without_wrapping() {
    let mut random = fastrand::Rng::with_seed(2);
    let mut square =
        || std::array::from_fn(|_| std::array::from_fn(|_| random.u16(16_000..1 << 14)));
    let (a, mut b): ([[u16; 16]; 16], [[u16; 16]; 16]) = (square(), square());
    let expected: Vec<u64> =
        (0..16).map(|i| (0..16).map(|j| u64::from(a[j][i]) * u64::from(b[i][j])).sum()).collect();
    for isa in Isa::all() {
        let sums = dispatch!(isa, simd => simd.dot_squares(&a, &b)).unwrap();
        assert_eq!(sums.map(u64::from)[..], expected);
        let turned = std::array::from_fn(|i| std::array::from_fn(|j| a[j][i]));
        assert_eq!(dispatch!(isa, simd => simd.dot_rows(&turned, &b)), Some(sums));
    }
    b[15][9] = 1 << 14;
    for isa in Isa::all() {
        assert_eq!(
            dispatch!(isa, simd => [simd.dot_rows(&a, &b), simd.dot_rows(&b, &a)]),
            [None; 2]
        );
        assert_eq!(
            dispatch!(isa, simd => [simd.dot_squares(&a, &b), simd.dot_squares(&b, &a)]),
            [None; 2]
        );
    }
}

#[test]
fn no_task_of_any_board_has_more_queens_in_a_quadrant_than_a_code_holds() {
    for n in 0..=32 {
        let tasks = Tasks::new(Lines::new(n));
        // On an even board both quadrants of a colour have the same number.
        let fullest = (0..=n)
            .step_by(2 - n as usize % 2)
            .filter(|&queens| tasks.has_room_for(queens))
            .max()
            .unwrap();
        assert!(fullest.div_ceil(2) as usize <= MOST_QUEENS, "{n}: {fullest}");
    }
}
