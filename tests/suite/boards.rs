//! Listing, solving and checking, against the plain backtracker.

use crate::common::oracle::Puzzle;
use queens::{Board, Counter, Fault, Method, Square, Step, is_first_of_class};

fn is_solution(board: &Board, columns: &[usize]) -> bool {
    let queens = columns.iter().enumerate().map(|(row, &column)| Square { row, column });
    columns.len() == board.size()
        && board.clone().with_queens(queens).is_ok_and(|full| full.faults(1).is_empty())
}

/// A wide board with a solution, of which only `open` rows are left to find.
fn nearly_full(n: usize, open: usize, torus: bool, seed: u64) -> Puzzle {
    let mut random = fastrand::Rng::with_seed(seed);
    let empty = Board::new(n).unwrap().with_torus(torus);
    let start = if torus {
        empty
    } else {
        empty.with_queens([Square::new(random.usize(..n), random.usize(..n))]).unwrap()
    };
    let queens =
        random.choose_multiple(start.solve().unwrap().unwrap().into_iter().enumerate(), n - open);
    Puzzle { queens, torus, ..Puzzle::empty(n) }
}

#[test]
fn count_list_and_solve_agree_with_the_backtracker() {
    for seed in 0..400 {
        let puzzle = Puzzle::random(seed, 8);
        let board = puzzle.board();
        let (solutions, _) = puzzle.search();
        assert_eq!(&board.solutions().unwrap().collect::<Vec<_>>(), &solutions);
        assert!(
            board.solve().unwrap().map_or(solutions.is_empty(), |found| solutions.contains(&found))
        );
        for method in [Method::Auto, Method::Array, Method::Permutations] {
            assert_eq!(
                Counter::new().method(method).threads(2).count_board(&board).unwrap().value,
                solutions.len() as u128
            );
        }
        if let Ok(steps) = board.trace() {
            assert_eq!(
                steps.iter().filter(|&&step| step == Step::Solution).count(),
                solutions.len()
            );
        }
    }
}

#[test]
fn check_finds_every_pair_that_attacks() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..400 {
        let columns = [(); 7].map(|()| random.usize(..7));
        let torus = random.bool();
        let puzzle =
            Puzzle { queens: columns.into_iter().enumerate().collect(), torus, ..Puzzle::empty(7) };
        let pairs = puzzle.queens.iter().flat_map(|&a| puzzle.queens.iter().map(move |&b| (a, b)));
        let attacks = pairs.filter(|&(a, b)| a < b && puzzle.clash(a, b));
        let expected: Vec<Fault> = attacks
            .map(|(a, b)| Fault::Attack(Square::new(a.0, a.1), Square::new(b.0, b.1)))
            .collect();
        assert_eq!(puzzle.board().faults(100), expected);
        assert_eq!(puzzle.board().fault_count(), expected.len() as u128);
    }
}

#[test]
fn wide_boards_agree_with_the_backtracker() {
    compare_wide_boards(&[
        (33, 17, false),
        (35, 17, true),
        (90, 14, false),
        (200, 10, false),
        (40, 0, false),
    ]);
}

#[test]
#[ignore = "the backtracker takes ten seconds"]
fn wide_boards_with_more_open_rows_agree_with_the_backtracker() {
    compare_wide_boards(&[(44, 18, false), (90, 19, false), (67, 18, true)]);
}

/// Each board is given by its size, its open rows, and whether it is a torus.
fn compare_wide_boards(boards: &[(usize, usize, bool)]) {
    let mut most = 0;
    for (seed, &(n, open, torus)) in (0..).zip(boards) {
        let puzzle = nearly_full(n, open, torus, seed);
        let board = puzzle.board();
        let (solutions, _) = puzzle.search();
        assert_eq!(board.solutions().unwrap().collect::<Vec<_>>(), solutions, "{n}");
        assert_eq!(
            Counter::new().threads(3).count_board(&board).unwrap().value,
            solutions.len() as u128,
            "{n}"
        );
        assert!(solutions.contains(&board.solve().unwrap().unwrap()));
        most = most.max(solutions.len());
    }
    assert!(most > 10);
}

#[test]
fn heavily_blocked_boards_agree_with_the_backtracker() {
    let mut solvable = 0;
    for seed in 0..24 {
        let mut random = fastrand::Rng::with_seed(seed);
        let squares = (0..20 * 20).map(|square| (square / 20, square % 20));
        let puzzle = Puzzle {
            blocked: squares.filter(|_| random.f32() < 0.73).collect(),
            ..Puzzle::empty(20)
        };
        let board = puzzle.board();
        let (solutions, _) = puzzle.search();
        assert_eq!(board.solutions().unwrap().collect::<Vec<_>>(), solutions);
        assert!(
            board.solve().unwrap().map_or(solutions.is_empty(), |found| solutions.contains(&found))
        );
        for method in [Method::Auto, Method::Rows] {
            assert_eq!(
                Counter::new().method(method).count_board(&board).unwrap().value,
                solutions.len() as u128
            );
        }
        solvable += usize::from(!solutions.is_empty());
    }
    assert!((1..24).contains(&solvable), "{solvable}");
}

#[test]
fn every_empty_board_is_solved_if_it_can_be() {
    for n in (0..200).chain([100_001, 100_002, 100_004, 100_005]) {
        for torus in [false, true] {
            let board = Board::new(n).unwrap().with_torus(torus);
            let is_solvable = n < 2 || if torus { n % 2 != 0 && n % 3 != 0 } else { n > 3 };
            assert_eq!(
                board.solve().unwrap().map(|columns| is_solution(&board, &columns)),
                is_solvable.then_some(true),
                "{n}"
            );
        }
    }
}

#[test]
fn a_large_board_with_one_given_queen_is_completed() {
    let board = Board::new(600).unwrap().with_queens([Square::new(0, 0)]).unwrap();
    assert!(is_solution(&board, &board.solve().unwrap().unwrap()));
}

#[test]
fn the_first_solution_is_that_of_a141843() {
    let first = |n| {
        Board::new(n)
            .unwrap()
            .solutions()
            .unwrap()
            .next()
            .unwrap()
            .iter()
            .map(|column| column + 1)
            .collect::<Vec<_>>()
    };
    assert_eq!(first(8), [1, 5, 8, 6, 3, 7, 2, 4]);
    assert_eq!(first(12), [1, 3, 5, 8, 10, 12, 6, 11, 2, 7, 9, 4]);
}

#[test]
fn one_solution_of_each_class_comes_first() {
    for n in 1..=10 {
        let firsts =
            Puzzle::empty(n).search().0.into_iter().filter(|columns| is_first_of_class(columns));
        assert_eq!(firsts.count() as u128, queens::Problem::Classes(n).published().unwrap().value);
    }
    assert!(
        is_first_of_class(&[1, 3, 0, 2])
            && !is_first_of_class(&[2, 0, 3, 1])
            && !is_first_of_class(&[0, 9])
    );
}

#[test]
fn squares_have_two_kinds_of_name() {
    for (name, size, row, column) in
        [("b4", 8, 4, 1), ("A1", 8, 7, 0), ("5:2", 8, 4, 1), ("ab30", 30, 0, 27)]
    {
        assert_eq!(Square::parse(name, size).unwrap(), Square { row, column });
    }
    for name in [
        "",
        "b",
        "4",
        "b0",
        "b9",
        "i1",
        "0:1",
        "1:9",
        "-1:2",
        "1:2:3",
        "é1",
        "a99999999999999999999999",
    ] {
        assert!(Square::parse(name, 8).is_err(), "{name}");
    }
}

/// Its upper rows have one column too few between them, which a search sees late.
fn without_solution(n: usize) -> Board {
    let crowded = |row: usize| (n / 2..n).map(move |column| Square::new(row, column));
    Board::new(n).unwrap().with_blocked((0..=n / 2).flat_map(crowded)).unwrap()
}

#[test]
fn a_counter_solves_as_the_board_does() {
    for threads in [1, 3] {
        let mut counter = Counter::new().threads(threads);
        assert_eq!(counter.solve(&without_solution(22)).unwrap(), None);
        let mut none = without_solution(22).solutions().unwrap();
        assert_eq!((counter.next_solution(&mut none).unwrap(), none.next()), (None, None));
        for seed in 0..40 {
            let board = nearly_full(100, 20, false, seed).board();
            assert_eq!(counter.solve(&board).unwrap(), board.solve().unwrap());
        }
    }
}

#[test]
fn solving_and_listing_report_and_can_be_stopped() {
    let stopping = || {
        let cancel = queens::Cancel::new();
        Counter::new().cancel_on(&cancel).on_progress(move |_| cancel.cancel())
    };
    assert!(matches!(stopping().solve(&without_solution(60)), Err(queens::Error::Cancelled)));
    let mut solutions = Board::new(60).unwrap().solutions().unwrap();
    assert!(matches!(stopping().next_solution(&mut solutions), Err(queens::Error::Cancelled)));
}

#[test]
fn a_list_that_was_stopped_goes_on_without_loss() {
    let cancel = queens::Cancel::new();
    cancel.cancel();
    for (n, wanted) in [(10, 724), (19, 2000)] {
        let board = Board::new(n).unwrap();
        let mut solutions = board.solutions().unwrap();
        let mut listed = Vec::new();
        let mut stops = 0;
        while listed.len() < wanted {
            match Counter::new().cancel_on(&cancel).next_solution(&mut solutions) {
                Ok(next) => listed.push(next.unwrap()),
                Err(_) => {
                    stops += 1;
                    listed.extend(solutions.next());
                }
            }
        }
        assert!(stops > 0 && listed.into_iter().eq(board.solutions().unwrap().take(wanted)));
    }
}

#[test]
fn a_board_is_written_so_that_it_reads_back() {
    let wide = Board::new(500).unwrap().with_queens([Square::new(3, 499)]).unwrap();
    let others = [wide.with_blocked([Square::new(0, 0)]).unwrap(), Board::new(0).unwrap()];
    for board in (0..500).map(|seed| Puzzle::random(seed, 9).board()).chain(others) {
        assert_eq!(board.to_string().parse::<Board>().ok(), Some(board));
    }
}

#[test]
fn an_attack_around_the_edge_of_a_torus_is_drawn_in_two_strokes() {
    let strokes = |queens: [Square; 2]| {
        let mut sheet = queens::Sheet::new(1);
        sheet
            .add_placement(&Board::new(5).unwrap().with_torus(true).with_queens(queens).unwrap())
            .unwrap();
        let svg = sheet.to_string();
        svg.split("class=\"attack\" d=\"")
            .nth(1)
            .unwrap()
            .split('"')
            .next()
            .unwrap()
            .matches('M')
            .count()
    };
    assert_eq!(strokes([Square::new(0, 0), Square::new(2, 2)]), 1);
    assert_eq!(strokes([Square::new(0, 0), Square::new(2, 3)]), 2);
}
