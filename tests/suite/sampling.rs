//! Approximate counts, random solutions, and the solutions through each square.

use std::collections::HashMap;
use std::time::Duration;

use crate::common::hard_boards::hard_board;
use crate::common::oracle::Puzzle;
use queens::{Approximation, Autosave, Board, Cancel, Checkpoint, Counter, Error, Notice, Square};

fn approximate(board: &Board, precision: f64, seed: u64) -> Approximation {
    Counter::new().threads(1).approximate(board, precision, Duration::MAX, seed).unwrap()
}

fn draw(board: &Board, count: usize, seed: u64, threads: usize) -> Vec<Vec<usize>> {
    let mut drawn = Vec::new();
    let keep = |columns| {
        drawn.push(columns);
        Ok(())
    };
    assert!(Counter::new().threads(threads).random_solutions(board, count, seed, keep).unwrap());
    drawn
}

#[test]
fn large_boards_agree_with_the_estimates_of_zhang_and_ma() {
    for (n, published) in [(30, 3.3731e20), (50, 2.456e44), (100, 2.392e117)] {
        let about = approximate(&Board::new(n).unwrap(), 0.08, 1);
        let off = 10f64.powf(about.log10.unwrap()) / published - 1.0;
        assert!(off.abs() < 3.0 * about.relative_error.unwrap(), "{n}: {about}");
    }
}

#[test]
fn a_seed_repeats_on_any_number_of_threads() {
    let board = Board::new(24).unwrap().with_queens([Square::new(3, 5)]).unwrap();
    let on = |threads| {
        let about = Counter::new().threads(threads).approximate(&board, 0.03, Duration::MAX, 7);
        let about = about.unwrap();
        (about.log10, about.relative_error, about.swarms, draw(&board, 50, 7, threads))
    };
    let on_one = on(1);
    assert!(on_one.2 > 0 && on_one == on(7));
    assert_ne!(on_one.3, draw(&board, 50, 8, 1));
}

#[test]
fn a_solution_is_met_just_where_there_is_one() {
    for seed in 0..150 {
        let puzzle = Puzzle { torus: false, ..Puzzle::random(seed, 7) };
        let board = puzzle.board();
        let (solutions, _) = puzzle.search();
        assert_eq!(approximate(&board, 0.2, seed).log10.is_some(), !solutions.is_empty());
        let is_one = |columns| {
            assert!(solutions.contains(&columns), "{puzzle:?}");
            Ok(())
        };
        let has_met = Counter::new().threads(1).random_solutions(&board, 3, seed, is_one).unwrap();
        assert_eq!(has_met, !solutions.is_empty());
    }
    assert_eq!(draw(&Board::new(0).unwrap(), 1, 0, 1), [[0; 0]]);
}

#[test]
fn draws_on_a_wide_board_keep_its_given_queens() {
    let wide = Board::new(150).unwrap();
    let squares = |columns: &[usize]| {
        Vec::from_iter((0..).zip(columns).map(|(row, &it)| Square::new(row, it)))
    };
    let given = squares(&draw(&wide, 1, 1, 2)[0]).into_iter().step_by(3);
    let board = wide.with_queens(given).unwrap();
    for columns in draw(&board, 3, 2, 2) {
        let full = board.clone().with_queens(squares(&columns)).unwrap();
        assert_eq!((full.queens().len(), full.faults(1)), (150, vec![]));
    }
}

#[test]
fn a_stop_gives_what_there_is_and_no_error_from_few_swarms() {
    let board = Board::new(120).unwrap();
    let cancel = Cancel::new();
    let mut counter = Counter::new().threads(1).cancel_on(&cancel).on_progress(|progress| {
        if progress.done > 0 {
            cancel.cancel();
        }
    });
    let about = counter.approximate(&board, 1e-9, Duration::MAX, 1).unwrap();
    assert!(about.log10.is_some());
    assert_eq!(about.relative_error.is_some(), about.effective_swarms >= 30.0);
    let about = Counter::new().approximate(&board, 0.01, Duration::ZERO, 1).unwrap();
    assert_eq!((about.swarms, about.log10, about.relative_error), (0, None, None));
}

/// How many standard deviations the chi-square of some counts lies above its mean.
fn excess(seen_and_expected: impl ExactSizeIterator<Item = (f64, f64)>) -> f64 {
    let freedom = seen_and_expected.len() as f64 - 1.0;
    let sum: f64 = seen_and_expected.map(|(seen, due)| (seen - due).powi(2) / due).sum();
    (sum - freedom) / (2.0 * freedom).sqrt()
}

#[test]
fn small_empty_boards_are_exact() {
    for n in 0..=16 {
        assert_eq!(
            approximate(&Board::new(n).unwrap(), 0.01, 1).exact,
            queens::count(n).ok(),
            "{n}"
        );
    }
}

/// A board of size 60 on which so many rows have only every third square open.
fn with_narrow_rows(rows: usize) -> Board {
    let squares = (0..rows).flat_map(|row| (0..60).map(move |column| Square::new(row, column)));
    Board::new(60).unwrap().with_blocked(squares.filter(|it| (it.row + it.column) % 3 > 0)).unwrap()
}

#[test]
fn many_narrow_lines_leave_only_a_lower_bound_and_no_uniform_draws() {
    let few = approximate(&with_narrow_rows(15), 0.1, 1);
    assert!(!few.at_least && few.relative_error.is_some(), "{few}");

    let board = with_narrow_rows(16);
    let many = approximate(&board, 0.1, 1);
    assert!(many.relative_error.is_none() && many.to_string().starts_with("at least "), "{many}");
    let refused = Counter::new().random_solutions(&board, 1, 1, |_| Ok(()));
    assert!(matches!(refused, Err(Error::Unclear { .. })));
    let is_solution = |columns: Vec<usize>| {
        let queens = (0..).zip(columns).map(|(row, column)| Square::new(row, column));
        assert_eq!(board.clone().with_queens(queens)?.faults(1), []);
        Ok(())
    };
    assert!(Counter::new().random_solutions_allowing_bias(&board, 2, 1, is_solution).unwrap());
}

#[test]
fn the_time_bounds_the_exact_count_too() {
    for n in [13, 17] {
        let board = Board::new(n).unwrap().with_queens([Square::new(0, 0)]).unwrap();
        assert!(approximate(&board, 0.01, 1).exact.is_some());
        assert_eq!(
            Counter::new().approximate(&board, 0.01, Duration::ZERO, 1).unwrap().exact,
            None
        );
    }
}

/// Returns how far the chi-square of the draws on some hard boards lies above its mean.
fn excess_on_hard_boards(boards: u64) -> f64 {
    let mut chi_square = 0.0;
    let mut freedom = 0.0;
    for seed in 0..boards {
        let board = hard_board(seed);
        let mut seen: HashMap<_, f64> =
            board.solutions().unwrap().take(501).map(|it| (it, 0.0)).collect();
        if seen.len() > 500 {
            continue;
        }
        assert_eq!(approximate(&board, 0.01, seed).exact, Some(seen.len() as u128));
        for columns in draw(&board, 20 * seen.len(), seed, 1) {
            *seen.get_mut(&columns).unwrap() += 1.0;
        }
        chi_square += seen.values().map(|seen| (seen - 20.0).powi(2) / 20.0).sum::<f64>();
        freedom += seen.len() as f64 - 1.0;
    }
    assert!(freedom > boards as f64);
    (chi_square - freedom) / (2.0 * freedom).sqrt()
}

#[test]
fn draws_on_hard_boards_are_uniform() {
    assert!(excess_on_hard_boards(20) < 3.0);
}

#[test]
#[ignore = "it takes a minute"]
fn draws_on_many_hard_boards_are_uniform() {
    assert!(excess_on_hard_boards(300) < 3.0);
}

#[test]
#[ignore = "it takes a minute"]
fn draws_stand_where_the_exact_table_says() {
    let board = Board::new(16).unwrap();
    let draws = 40_000;
    let mut seen = [[0.0; 16]; 16];
    for columns in draw(&board, draws, 1, 2) {
        (0..16).for_each(|row| seen[row][columns[row]] += 1.0);
    }
    let exact = Counter::new().squares(&board, Checkpoint::Off).unwrap();
    let due =
        exact.rows.concat().into_iter().map(|it| it as f64 / exact.total as f64 * draws as f64);
    assert!(excess(seen.concat().into_iter().zip(due)) < 3.0);
}

#[test]
fn squares_are_a_tally_of_the_plain_search() {
    let tori = [5, 7].map(|n| Puzzle { n, torus: true, ..Puzzle::default() });
    let shifted = Puzzle { blocked: Vec::from_iter((0..7).map(|it| (it, it))), ..tori[1].clone() };
    let random = (0..80).flat_map(|seed| [Puzzle::random(seed, 8), Puzzle::symmetric(seed, 8)]);
    for puzzle in random.chain(tori).chain([shifted, Puzzle::empty(0)]) {
        let mut tally = vec![vec![0; puzzle.n]; puzzle.n];
        let (solutions, _) = puzzle.search();
        for columns in &solutions {
            (0..puzzle.n).for_each(|row| tally[row][columns[row]] += 1);
        }
        let counts = Counter::new().squares(&puzzle.board(), Checkpoint::Off).unwrap();
        assert_eq!((counts.rows, counts.total), (tally, solutions.len() as u128), "{puzzle:?}");
    }
}

#[test]
fn squares_have_one_progress_and_resume_as_one_count() {
    let folder = tempfile::tempdir().unwrap();
    let board = Board::new(10).unwrap();
    let job = || Autosave::new(folder.path(), Duration::ZERO, "squares");
    let cancel = Cancel::new();
    let mut stopped = Counter::new().cancel_on(&cancel).on_progress(|progress| {
        if progress.done == 6 {
            cancel.cancel();
        }
    });
    assert!(matches!(stopped.squares(&board, &job()), Err(Error::Cancelled)));
    let autosave = job();

    let mut shares = Vec::new();
    let mut resumed = 0;
    let counts = Counter::new()
        .on_progress(|it| shares.push(it.resumed + (1.0 - it.resumed) * it.fraction))
        .on_notice(|notice| resumed += usize::from(matches!(notice, Notice::Resumed { .. })))
        .squares(&board, &autosave);
    autosave.finish();
    // The first row is row 10 of OEIS A059963.
    assert_eq!(counts.unwrap().rows[0], [64, 48, 65, 93, 92, 92, 93, 65, 48, 64]);
    assert!(shares.is_sorted() && shares.last() == Some(&1.0) && resumed == 1, "{shares:?}");
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
}

#[cfg(feature = "cli")]
mod command {
    use crate::common::command::{pipe, run};

    #[test]
    fn approximate_cannot_be_taken_for_a_count() {
        let ran = run("approximate 22 --seed 5");
        assert!(
            ran.err.contains("an estimate") && ran.err.contains("2,691,008,701,644 (OEIS A000170)"),
            "{ran:?}"
        );
        assert!(
            ran.out.starts_with("2.") && ran.out.contains("e12 ± ") && ran.out.ends_with("%\n")
        );
        let json = run("approximate 22 --format json --precision 5%").json();
        assert!(json["estimate"].is_string() && json["count"].is_null());
        let again =
            run(&format!("approximate 22 --format json --precision 5 --seed {}", json["seed"]));
        assert_eq!(again.json()["log10"], json["log10"]);
        let csv = run("approximate 8..9 --format csv --precision 9").ok();
        assert!(
            csv.starts_with("n,estimate,log10,relative_error,swarms,seed,seconds")
                && csv.lines().count() == 3
        );
    }

    #[test]
    fn a_board_that_the_sampler_cannot_complete_points_to_solve() {
        run("approximate 1000 --seconds 0.1 -q").fails(1, "the time ran out");
        let none = run("approximate 6 --queens a1");
        assert!(none.code == 1 && none.out == "0 (exact)\n", "{none:?}");
        run("random 6 --queens a1 -q").fails(1, "`queens solve`");
        let range = run("approximate 3..4 --precision 9");
        assert!(range.code == 1 && range.out.starts_with("3 0 (exact)\n4 "), "{range:?}");
    }

    #[test]
    fn a_board_that_is_quick_to_count_gets_its_exact_count() {
        for (name, count) in [("two-solutions", 2), ("six-completions", 6)] {
            let file = crate::common::sample(&format!("boards/{name}.txt"));
            assert_eq!(
                run(&format!("approximate --board {file}")).ok(),
                format!("{count} (exact)\n")
            );
            let drawn =
                run(&format!("random --board {file} --limit {} --seed 1", 1000 * count)).ok();
            let first = drawn.lines().next().unwrap();
            assert!((880..1120).contains(&drawn.lines().filter(|&it| it == first).count()));
        }
        let json = run("approximate 17 --queens a1 --format json").json();
        assert_eq!(json["estimate"].as_str(), Some(run("17 --queens a1").ok().trim()));
        assert!(json["exact"] == true && json["relative_error"] == 0.0);
    }

    #[test]
    fn a_board_with_many_narrow_lines_gets_a_lower_bound_and_no_draws_unasked() {
        let board = super::with_narrow_rows(20);
        let blocked: Vec<String> = board.blocked().iter().map(ToString::to_string).collect();
        let board = format!("60 --seed 1 --blocked {}", blocked.join(","));
        assert!(run(&format!("approximate {board} --precision 10")).ok().starts_with("at least "));
        run(&format!("random {board}")).fails(2, "add --allow-bias");
        assert_eq!(run(&format!("random {board} --allow-bias")).ok().split(' ').count(), 60);
    }

    #[test]
    fn the_help_offers_a_torus_only_where_one_is_taken() {
        for (command, takes_one) in [("approximate", false), ("random", false), ("solve", true)] {
            assert_eq!(run(&format!("help {command}")).ok().contains("--torus"), takes_one);
        }
    }

    #[test]
    fn advice_names_only_what_would_work() {
        for problem in ["35 --torus", "33 --unique", "33 --nodes", "1001"] {
            let ran = run(problem);
            assert!(ran.code == 2 && !ran.err.contains("approximate"), "{ran:?}");
        }
        assert_eq!(run("33 --torus").ok(), "0\n");
        assert_eq!(run("1000 --torus").ok(), "0\n");
        run("32..36 --torus").fails(2, "size 35");
    }

    #[test]
    fn bad_input_is_refused() {
        for (arguments, cause) in [
            ("approximate 13 --torus", "not a torus"),
            ("random 13 --torus", "not a torus"),
            ("approximate 1001", "0 to 1000"),
            ("random 1001", "0 to 1000"),
            ("approximate 8 --precision 0", "above 0"),
            ("approximate 8 --precision nan", "above 0"),
            ("approximate 8 --seconds -1", "seconds from"),
            ("random 8 --limit 101 --format svg", "a sheet holds 100"),
            ("squares 33", "0 to 32"),
            ("squares 1001 --queens a1", "1000 wide"),
            ("33", "`approximate`"),
        ] {
            run(arguments).fails(2, cause);
        }
    }

    #[test]
    fn random_solutions_pass_the_check_in_every_format() {
        for format in ["columns", "grid", "json", "fen"] {
            let ran = run(&format!("random 30 --limit 3 --queens c3 --seed 2 --format {format}"));
            assert!(ran.err.contains("--seed 2"));
            let checked = pipe(ran.ok(), "check --board -");
            assert!(checked.code == 0 && checked.err.contains("3 of 3"), "{checked:?}");
        }
    }

    #[test]
    fn squares_in_every_format() {
        assert_eq!(run("squares 4").ok(), "0 1 1 0\n1 0 0 1\n1 0 0 1\n0 1 1 0\n");
        assert!(run("squares 5 --torus --format csv").ok().starts_with("2,2,2,2,2\n"));
        assert_eq!(run("squares 8 --format json").json()["squares"][0][3], "18");
        let map = run("squares 8 --queens b4 --format svg --from 0").ok();
        assert!(map.contains("url(#heat)") && map.contains("<title>3:3 is in 2 of 8 solutions"));
    }
}
