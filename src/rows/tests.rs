use super::RowsPlan;
use crate::Board;
use crate::engine::{Plan, Search, Stop};
use crate::oracle::Puzzle;
use crate::simd::Isa;

fn part_sums(plan: &RowsPlan) -> Vec<u128> {
    plan.part_sums(&Stop::default()).unwrap()
}

#[test]
fn every_kernel_counts_solutions_and_nodes() {
    for n in 0..=10 {
        let (puzzle, board) = (Puzzle::empty(n), Board::new(n).unwrap());
        let (solutions, nodes) = puzzle.search();
        for isa in Isa::all() {
            assert_eq!(
                part_sums(&RowsPlan::solutions(&board, isa)).iter().sum::<u128>(),
                solutions.len() as u128,
                "{n} {isa:?}"
            );
            assert_eq!(
                part_sums(&RowsPlan::nodes(&board, isa)).iter().sum::<u128>(),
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
            .map(|isa| part_sums(&RowsPlan::solutions(&board, isa)))
            .collect();
        assert!(sums.iter().all(|other| *other == sums[0]));
        assert_eq!(sums[0].iter().sum::<u128>(), if board.is_torus() { 4524 } else { 73712 });
    }
}

#[test]
fn the_middle_column_is_not_mirrored_twice() {
    let sums = part_sums(&RowsPlan::solutions(&Board::new(5).unwrap(), Isa::all()[0]));
    let by_first_column: Vec<u128> = sums.chunks(5).map(|sums| sums.iter().sum()).collect();
    assert_eq!(by_first_column, [4, 4, 2, 0, 0]);
}

#[test]
fn every_kernel_completes_random_boards() {
    for puzzle in (0..300).map(|seed| Puzzle::random(seed, 9)) {
        let expected = puzzle.count();
        for isa in Isa::all() {
            assert_eq!(
                part_sums(&RowsPlan::solutions(&puzzle.board(), isa)).iter().sum::<u128>(),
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
                part_sums(&RowsPlan::solutions(&puzzle.board(), isa)).iter().sum::<u128>(),
                expected,
                "{n} {isa:?}"
            );
        }
    }
}

#[test]
fn intervals_add_up_wherever_they_are_cut() {
    let (mut random, board) = (fastrand::Rng::with_seed(5), Board::new(9).unwrap());
    for isa in Isa::all() {
        for (plan, expected) in
            [(RowsPlan::solutions(&board, isa), 352), (RowsPlan::nodes(&board, isa), 8394)]
        {
            let mut cuts: Vec<u64> =
                (0..200).map(|_| random.u64(plan.whole())).chain([0, plan.whole().end]).collect();
            cuts.sort_unstable();
            let mut worker = plan.searcher();
            assert_eq!(
                cuts.windows(2)
                    .map(|cut| worker(cut[0]..cut[1], &Stop::default()).unwrap())
                    .sum::<u128>(),
                expected
            );
        }
    }
}
