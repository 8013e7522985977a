use super::finish::{Finisher, MOST_ROWS};
use super::lines::SubsetSums;
use super::spread::Spread;
use super::*;
use crate::oracle::Puzzle;

fn guide(board: &Board) -> Guide {
    Guide::new(LineNumbering::new(board.size()), open_rows(board), &Stop::default()).unwrap()
}

#[test]
fn the_finish_agrees_with_the_plain_search() {
    let random = (0..300).map(|seed| Puzzle { torus: false, ..Puzzle::random(seed, 9) });
    for puzzle in random.chain([Puzzle::empty(MOST_ROWS)]) {
        let Guide { lines, rows } = guide(&puzzle.board());
        let ways = Finisher::new(lines).count(&rows, &vec![0; lines.words()]);
        assert_eq!(u128::from(ways), puzzle.count(), "{puzzle:?}");
    }
}

#[test]
fn free_squares_are_right_across_the_ends_of_words() {
    let mut rng = fastrand::Rng::with_seed(1);
    for n in [1, 63, 64, 65, 128, 129, 200] {
        let lines = LineNumbering::new(n);
        let puzzle = Puzzle::empty(n);
        let queens = Vec::from_iter((0..n / 4).map(|_| (rng.usize(..n), rng.usize(..n))));
        let mut taken = vec![0; lines.words()];
        for &(row, column) in queens.iter() {
            lines.take(&mut taken, row, column);
        }
        let has_no_queen =
            |row: &&guide::GuidedRow| queens.iter().all(|queen| queen.0 != row.number);
        for row in guide(&puzzle.board()).rows.iter().filter(has_no_queen) {
            let is_free =
                |&it: &usize| !queens.iter().any(|&queen| puzzle.clash(queen, (row.number, it)));
            assert!(row.free_columns(lines, &taken).eq((0..n).filter(is_free)), "{n}");
        }
    }
}

#[test]
fn subset_sums_agree_with_plain_addition() {
    let mut rng = fastrand::Rng::with_seed(2);
    let values = Vec::from_iter((0..128u8).map(f32::from));
    for words in (0..100).map(|_| [rng.u64(..), rng.u64(..)]) {
        let plain: usize = (0..128).filter(|bit| words[bit / 64] >> (bit % 64) & 1 == 1).sum();
        assert_eq!(SubsetSums::new(&values).of(&words), plain as f32);
    }
}

#[test]
fn even_tiny_swarms_are_unbiased() {
    let board = Board::new(10).unwrap();
    let unguided = Unguided::new(LineNumbering::new(10), &open_rows(&board));
    for swarms in [&guide(&board) as &dyn Swarms, &unguided] {
        let mut random = Random::new(3);
        let mut spread = Spread::EMPTY;
        for _ in 0..30_000 {
            spread.add(swarms.swarm(3, &mut random, &|| Ok(())).unwrap().log_estimate);
        }
        let mean = 10f64.powf(spread.log10().unwrap());
        let error = spread.relative_error().unwrap();
        assert!(error < 0.015 && (mean / 724.0 - 1.0).abs() < 3.0 * error, "{mean} ± {error}");
    }
}

#[test]
fn the_spread_is_the_textbook_one_and_needs_enough_effective_swarms() {
    let mut spread = Spread::EMPTY;
    // Fifty each of 1 and 3 have the mean 2 and the sample variance 100/99.
    [1f64, 3.0].repeat(50).iter().for_each(|it| spread.add(it.ln() + 5000.0));
    assert!((spread.log10().unwrap() * 10f64.ln() - 5000.0 - 2f64.ln()).abs() < 1e-9);
    assert!((spread.relative_error().unwrap() - (1.0f64 / 99.0).sqrt() / 2.0).abs() < 1e-9);
    spread.add(1000f64.ln() + 5000.0);
    assert_eq!(spread.relative_error(), None);
}

#[test]
fn an_unguided_swarm_with_room_for_all_paths_counts_exactly() {
    for puzzle in (0..300).map(|seed| Puzzle { torus: false, ..Puzzle::random(seed, 9) }) {
        let unguided = Unguided::new(LineNumbering::new(puzzle.n), &open_rows(&puzzle.board()));
        let outcome = unguided.swarm(10_000, &mut Random::new(0), &|| Ok(())).unwrap();
        assert_eq!(outcome.log_estimate.exp().round() as u128, puzzle.count(), "{puzzle:?}");
        if puzzle.count() > 0 {
            assert_eq!(puzzle.board().with_queens(outcome.drawn).unwrap().faults(1), []);
        }
    }
}

fn with_engine<T>(work: impl FnOnce(&mut Engine) -> T) -> T {
    work(&mut Engine::new(1, &crate::engine::Cancel::new(), &mut drop, &mut drop))
}

/// How many standard errors the estimate lies above the exact count, if it states an error. These
/// tests are here since only here can the exact count be left out.
fn errors_off(board: &Board, exact: u128, precision: f64, seed: u64) -> Option<f64> {
    let finding = with_engine(|it| estimate(board, it, precision, Duration::MAX, seed)).unwrap();
    let estimate = 10f64.powf(finding.spread.log10()?);
    Some((1.0 - exact as f64 / estimate) / finding.relative_error()?)
}

fn exact_count(board: &Board) -> u128 {
    crate::Counter::new().threads(1).count_board(board).unwrap().value
}

fn assert_honest_on_hard_boards(boards: u64, precision: f64) {
    let mut unstated = 0;
    let mut wrong = Vec::new();
    for seed in 0..boards {
        let board = crate::hard_boards::hard_board(seed);
        match errors_off(&board, exact_count(&board), precision, seed) {
            None => unstated += 1,
            Some(errors) if errors.abs() > 4.0 => wrong.push((seed, errors)),
            Some(_) => {}
        }
    }
    println!("of {boards} boards, {unstated} got no error, and these a wrong one: {wrong:?}");
    assert!(100 * wrong.len() as u64 <= boards && 2 * unstated < boards);
}

#[test]
fn no_small_error_is_stated_for_a_wrong_estimate() {
    assert_honest_on_hard_boards(6, 0.05);
}

#[test]
#[ignore = "it takes a minute"]
fn no_small_error_is_stated_for_a_wrong_estimate_on_many_boards() {
    assert_honest_on_hard_boards(300, 0.02);
}

#[test]
fn draws_are_fair_or_refused_where_the_guide_is_misled() {
    let board: Board =
        include_str!("../../tests/samples/boards/two-solutions.txt").parse().unwrap();
    let mut top_columns = Vec::new();
    let mut keep = |queens: &[Square]| {
        top_columns.push(queens.iter().min().unwrap().column);
        Ok(())
    };
    match with_engine(|engine| draw(&board, engine, 400, 1, Bias::Refuse, &mut keep)) {
        Ok(_) => {
            let like_first = top_columns.iter().filter(|&&it| it == top_columns[0]).count();
            assert!((160..240).contains(&like_first), "{like_first}");
        }
        Err(error) => assert!(error.to_string().contains("allow bias") && top_columns.is_empty()),
    }
}

/// The library lists a board as small as this, so only here can the sampler draw on it.
fn assert_uniform(n: usize, solutions: u64) {
    let mut seen = std::collections::HashMap::<Vec<Square>, f64>::new();
    let mut tally = |queens: &[Square]| {
        let mut queens = queens.to_vec();
        queens.sort();
        *seen.entry(queens).or_default() += 1.0;
        Ok(())
    };
    let board = Board::new(n).unwrap();
    with_engine(|it| draw(&board, it, 100 * solutions, 1, Bias::Refuse, &mut tally)).unwrap();
    let chi_square: f64 = seen.values().map(|seen| (seen - 100.0).powi(2) / 100.0).sum();
    let freedom = solutions as f64 - 1.0;
    let deviations = (chi_square - freedom) / (2.0 * freedom).sqrt();
    assert!(seen.len() as u64 == solutions && deviations < 3.0, "{n}: {deviations}");
}

#[test]
fn draws_are_uniform() {
    assert_uniform(8, 92);
}

#[test]
#[ignore = "it takes fifteen seconds"]
fn draws_of_ten_queens_are_uniform() {
    assert_uniform(10, 724);
}

#[test]
fn a_lower_bound_holds_on_boards_that_mislead_the_guide() {
    for seed in 0..6 {
        let board = crate::hard_boards::hard_board(seed);
        let finding = with_engine(|it| estimate(&board, it, 0.05, Duration::MAX, seed)).unwrap();
        let bound = 10f64.powf(finding.log10_of_lower_bound().unwrap());
        assert!(bound <= exact_count(&board) as f64, "{seed}: {bound}");
    }
}

/// A board of size 10 to 16 with up to two given queens, and up to a third of its squares blocked.
fn crowded(seed: u64) -> Board {
    let mut rng = fastrand::Rng::with_seed(seed);
    let n = rng.usize(10..=16);
    let given = rng.usize(..3);
    let blocks = rng.usize(..n * n / 3);
    let mut square = || Square::new(rng.usize(..n), rng.usize(..n));
    let queens = Vec::from_iter((0..given).map(|_| square()));
    let blocked = (0..blocks).map(|_| square()).filter(|it| !queens.contains(it));
    Board::new(n).unwrap().with_blocked(blocked).unwrap().with_queens(queens).unwrap()
}

/// The exact count must lie within two standard errors 92 to 99 times in a hundred, and the
/// estimates must be too high as much as too low.
fn assert_calibrated(boards: impl Iterator<Item = (Board, u128)>, precision: f64) {
    let mut all = Vec::new();
    let mut unstated = 0;
    for (seed, (board, exact)) in (0..).zip(boards.filter(|&(_, exact)| exact > 0)) {
        match errors_off(&board, exact, precision, seed) {
            Some(errors) => all.push(errors),
            None => unstated += 1,
        }
    }
    let cases = all.len() as f64;
    let within = all.iter().filter(|it| it.abs() <= 2.0).count() as f64 / cases;
    let mean = all.iter().sum::<f64>() / cases;
    println!(
        "{cases} cases and {unstated} without an error; {within:.3} within two errors, \
         {mean:.3} errors off on average"
    );
    assert!((0.92..=0.99).contains(&within) && mean.abs() < 0.05 + 3.0 / cases.sqrt());
    assert!(50 * unstated <= all.len());
}

fn empty_boards(sizes: std::ops::Range<usize>) -> impl Iterator<Item = (Board, u128)> {
    sizes.cycle().map(|n| (Board::new(n).unwrap(), crate::known::solutions(n).unwrap().value))
}

fn crowded_boards() -> impl Iterator<Item = (Board, u128)> {
    (0..).map(crowded).map(|board| (board.clone(), exact_count(&board)))
}

#[test]
#[ignore = "it takes eight seconds"]
fn the_error_is_calibrated() {
    assert_calibrated(empty_boards(8..14).take(210).chain(crowded_boards().take(20)), 0.05);
}

#[test]
#[ignore = "it takes a minute"]
fn the_error_is_calibrated_over_many_seeds() {
    assert_calibrated(empty_boards(8..28).take(600), 0.02);
    assert_calibrated(crowded_boards().take(600), 0.02);
}
