use super::RowSearch;
use super::positions::{Node, RowTree};
use crate::board::{Board, Square};
use crate::engine::{Interval, Stop, UnitLog, Units};
use crate::methods::depth_first::sum_by_bookmarks;
use crate::methods::tree_search::{Subtrees, TreeSearch, part_sums};
use crate::oracle::Puzzle;
use crate::simd::Isa;

#[test]
fn every_kernel_counts_solutions_and_nodes() {
    for n in 0..=10 {
        let puzzle = Puzzle::empty(n);
        let board = Board::new(n).unwrap();
        let (solutions, nodes) = puzzle.search();
        for isa in Isa::all() {
            assert_eq!(
                part_sums(&RowSearch::solutions(&board, isa)).iter().sum::<u128>(),
                solutions.len() as u128,
                "{n} {isa:?}"
            );
            assert_eq!(
                part_sums(&RowSearch::nodes(&board, isa)).iter().sum::<u128>(),
                nodes,
                "{n} {isa:?}"
            );
        }
    }
}

#[test]
fn every_kernel_gives_the_scalar_sum_for_each_subtree() {
    for board in [Board::new(13).unwrap(), Board::new(13).unwrap().with_torus(true)] {
        let sums: Vec<_> = Isa::all()
            .into_iter()
            .map(|isa| part_sums(&RowSearch::solutions(&board, isa)))
            .collect();
        assert!(sums.iter().all(|other| *other == sums[0]));
        assert_eq!(sums[0].iter().sum::<u128>(), if board.is_torus() { 4524 } else { 73712 });
    }
}

#[test]
fn the_middle_column_is_not_mirrored_twice() {
    let sums = part_sums(&RowSearch::solutions(&Board::new(5).unwrap(), Isa::all()[0]));
    let by_first_column: Vec<u128> = sums.chunks(5).map(|sums| sums.iter().sum()).collect();
    assert_eq!(by_first_column, [4, 4, 2, 0, 0]);
}

#[test]
fn every_kernel_completes_random_boards() {
    for puzzle in (0..300).map(|seed| Puzzle::random(seed, 9)) {
        let expected = puzzle.count();
        for isa in Isa::all() {
            assert_eq!(
                part_sums(&RowSearch::solutions(&puzzle.board(), isa)).iter().sum::<u128>(),
                expected,
                "{puzzle:?} {isa:?}"
            );
        }
    }
}

#[test]
fn every_kernel_uses_all_32_columns() {
    for (n, torus) in [(32, false), (31, false), (31, true)] {
        let solution = Board::new(n).unwrap().with_torus(torus).solve().unwrap().unwrap();
        let is_given = |row: usize| row % 3 == 1 || (8..20).contains(&row) && row != 15;
        let queens = solution.into_iter().enumerate().filter(|&(row, _)| is_given(row)).collect();
        let puzzle = Puzzle { queens, torus, ..Puzzle::empty(n) };
        let expected = puzzle.count();
        assert!(expected > 0);
        for isa in Isa::all() {
            assert_eq!(
                part_sums(&RowSearch::solutions(&puzzle.board(), isa)).iter().sum::<u128>(),
                expected,
                "{n} {isa:?}"
            );
        }
    }
}

#[test]
fn intervals_add_up_wherever_they_are_cut() {
    let mut random = fastrand::Rng::with_seed(5);
    let board = Board::new(9).unwrap();
    for isa in Isa::all() {
        for (search, expected) in
            [(RowSearch::solutions(&board, isa), 352), (RowSearch::nodes(&board, isa), 8394)]
        {
            let end = search.layout().positions();
            let mut cuts: Vec<u64> = (0..200).map(|_| random.u64(..end)).chain([0, end]).collect();
            cuts.sort_unstable();
            let mut worker = search.searcher();
            assert_eq!(
                cuts.windows(2)
                    .map(|cut| worker(cut[0]..cut[1], &UnitLog::new(&()), &Stop::default()).unwrap())
                    .sum::<u128>(),
                expected
            );
        }
    }
}

/// Each unit is a line of a checkpoint, which a long count keeps unasked.
#[test]
fn a_crowded_board_is_not_cut_into_millions_of_units() {
    let mut random = fastrand::Rng::with_seed(1);
    let squares = (0..900).map(|at| Square::new(at / 30, at % 30));
    let board = Board::new(30).unwrap().with_blocked(squares.filter(|_| random.u8(..100) < 75));
    let search = RowSearch::solutions(&board.unwrap(), Isa::all()[0]);
    let todo = [Interval { start: 0, end: search.layout().positions() }];
    assert!(search.guess_nodes() > 1e7 && Subtrees::new(&search, &todo, 4).len() < 100_000);
}

#[test]
fn the_tree_resumes_from_any_node() {
    let board = Board::new(8).unwrap();
    let isa = Isa::all()[0];
    let sum = |search: RowSearch| sum_by_bookmarks(RowTree::new(&search), Node::default);
    assert_eq!(sum(RowSearch::solutions(&board, isa)), 92);
    assert_eq!(sum(RowSearch::nodes(&board, isa)), 2057);
    let puzzle = Puzzle { torus: true, queens: vec![(2, 3)], ..Puzzle::empty(11) };
    assert_eq!(sum(RowSearch::solutions(&puzzle.board(), isa)), puzzle.count());
}
