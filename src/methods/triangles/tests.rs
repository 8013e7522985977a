use std::collections::{BTreeMap, BTreeSet};

use super::Triangles;
use super::kinds::Kinds;
use super::torus::Torus;
use crate::board::Board;
use crate::engine::{Stop, UnitLog};
use crate::methods::rows::RowSearch;
use crate::methods::tree_search::{TreeSearch, part_sums};
use crate::oracle::Puzzle;
use crate::simd::Isa;

fn assert_agrees_with_rows(n: usize) {
    let torus = Board::new(n).unwrap().with_torus(true);
    let best = *Isa::all().last().unwrap();
    let expected: u128 = part_sums(&RowSearch::solutions(&torus, best)).iter().sum();
    let sums: Vec<_> =
        Isa::all().into_iter().map(|isa| part_sums(&Triangles::new(n, isa))).collect();
    assert_eq!(sums[0].iter().sum::<u128>(), expected, "{n}");
    assert!(sums.iter().all(|of_kernel| *of_kernel == sums[0]), "{n}");
}

#[test]
fn every_kernel_agrees_with_the_row_search() {
    [5, 7, 11, 13].into_iter().for_each(assert_agrees_with_rows);
}

#[test]
fn large_tori_agree_with_the_row_search() {
    [17, 19].into_iter().for_each(assert_agrees_with_rows);
}

type Queens = BTreeSet<(usize, usize)>;

/// All that shifts, factors, a mirror and the swap with the diagonals make of some queens, step by step.
fn class_of(queens: &Queens, n: usize) -> BTreeSet<Queens> {
    let mut class = BTreeSet::from([queens.clone()]);
    let mut unvisited = vec![queens.clone()];
    while let Some(queens) = unvisited.pop() {
        let moved = |to: &dyn Fn(usize, usize) -> (usize, usize)| -> Queens {
            queens.iter().map(|&(r, c)| to(r, c)).map(|(r, c)| (r % n, c % n)).collect()
        };
        let shifts = [moved(&|r, c| (r + 1, c)), moved(&|r, c| (r, c + 1))];
        let turns = [moved(&|r, c| (r, n - c)), moved(&|r, c| (r + c, r + n - c))];
        let multiples = (2..n).map(|u| moved(&|r, c| (u * r, u * c)));
        for image in shifts.into_iter().chain(turns).chain(multiples) {
            if class.insert(image.clone()) {
                unvisited.push(image);
            }
        }
    }
    class
}

/// Sorts all the solutions into classes, and gives the size of each to the position that the format names.
#[test]
fn each_position_has_the_classes_whose_least_solution_it_holds() {
    for n in [5, 7, 11, 13] {
        let triangles = Kinds::new(Torus { n: n as u32 }).triangles;
        let corners = |kind: usize| triangles[kind].map(|it| (it.row as usize, it.column as usize));
        let holds = |queens: &Queens, kind| {
            queens.contains(&(0, 0)) && corners(kind).iter().all(|it| queens.contains(it))
        };
        let rows_named = |kind: usize| if kind < 4 { 4 } else { 2 }.min(n - 3);
        let (solutions, _) = Puzzle { n, torus: true, ..Puzzle::default() }.search();
        let mut unsorted: BTreeSet<Queens> =
            solutions.into_iter().map(|it| (0..).zip(it).collect()).collect();
        let mut expected = BTreeMap::<u64, u128>::new();
        while let Some(solution) = unsorted.first() {
            let class = class_of(solution, n);
            assert!(class.iter().all(|it| unsorted.remove(it)));
            let with_triangle = |kind| Some((kind, class.iter().find(|it| holds(it, kind))?));
            let (kind, least) = (0..triangles.len()).find_map(with_triangle).unwrap();
            let open = least.iter().filter(|&it| *it != (0, 0) && !corners(kind).contains(it));
            let digits = open.take(rows_named(kind)).fold(0, |number, queen| number * n + queen.1);
            let before: usize = (0..kind).map(|it| n.pow(rows_named(it) as u32)).sum();
            *expected.entry((before + digits) as u64).or_default() += class.len() as u128;
        }

        let method = Triangles::new(n, Isa::all()[0]);
        let mut searcher = method.searcher();
        let mut sum = |at: u64| searcher(at..at + 1, &UnitLog::new(&()), &Stop::default()).unwrap();
        // From the last position down, so that the bans must also be taken back.
        let sums = (0..method.layout().positions()).rev().map(|at| (at, sum(at)));
        let found: BTreeMap<u64, u128> = sums.filter(|&(_, sum)| sum > 0).collect();
        assert_eq!(found, expected, "{n}");
        let part_width = method.layout().part_width;
        assert!(
            found.keys().all(|&at| method.effort(at) > 0.0 && method.has_work(at / part_width))
        );
    }
}

#[test]
fn the_kinds_never_change() {
    let fingerprint = |n: u32| {
        let triangles = Kinds::new(Torus { n }).triangles;
        let corners = triangles.iter().flatten().flat_map(|it| [it.row as u8, it.column as u8]);
        (triangles.len(), crc32fast::hash(&corners.collect::<Vec<u8>>()))
    };
    assert_eq!(
        [25, 29, 31].map(fingerprint),
        [(253, 2_076_506_590), (348, 483_505_555), (440, 2_052_408_932)]
    );
}
