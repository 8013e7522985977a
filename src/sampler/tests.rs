use super::finish::{Finisher, MOST_ROWS};
use super::lines::SubsetSums;
use super::*;
use crate::oracle::Puzzle;

fn guide(board: &Board) -> Guide {
    Guide::new(LineNumbering::new(board.size()), open_rows(board), &Stop::default()).unwrap()
}

#[test]
fn the_finish_agrees_with_the_plain_search() {
    let random = (0..300).map(|seed| Puzzle { torus: false, ..Puzzle::random(seed, 9) });
    for puzzle in random.chain([Puzzle::empty(MOST_ROWS)]) {
        let Guide { lines, steps } = guide(&puzzle.board());
        let ways = Finisher::new(lines).count(&steps, &vec![0; lines.words()]);
        assert_eq!(u128::from(ways), puzzle.count(), "{puzzle:?}");
    }
}

#[test]
fn free_squares_are_right_across_the_ends_of_words() {
    let mut rng = Rng::with_seed(1);
    for n in [1, 63, 64, 65, 128, 129, 200] {
        let (lines, puzzle) = (LineNumbering::new(n), Puzzle::empty(n));
        let queens = Vec::from_iter((0..n / 4).map(|_| (rng.usize(..n), rng.usize(..n))));
        let mut taken = vec![0; lines.words()];
        queens.iter().for_each(|&(row, column)| lines.take(&mut taken, row, column));
        let has_no_queen = |step: &&guide::RowStep| queens.iter().all(|queen| queen.0 != step.row);
        for step in guide(&puzzle.board()).steps.iter().filter(has_no_queen) {
            let is_free =
                |&it: &usize| !queens.iter().any(|&queen| puzzle.clash(queen, (step.row, it)));
            assert!(step.free_columns(lines, &taken).eq((0..n).filter(is_free)), "{n}");
        }
    }
}

#[test]
fn subset_sums_agree_with_plain_addition() {
    let (mut rng, values) = (Rng::with_seed(2), Vec::from_iter((0..128u8).map(f32::from)));
    for words in (0..100).map(|_| [rng.u64(..), rng.u64(..)]) {
        let plain: usize = (0..128).filter(|bit| words[bit / 64] >> (bit % 64) & 1 == 1).sum();
        assert_eq!(SubsetSums::new(&values).of(&words), plain as f32);
    }
}

#[test]
fn even_tiny_swarms_are_unbiased() {
    let (guide, mut rng, mut spread) =
        (guide(&Board::new(10).unwrap()), Rng::with_seed(3), Spread::EMPTY);
    for _ in 0..30_000 {
        spread.add(guide.swarm(3, &mut rng, &|| Ok(())).unwrap().log_estimate);
    }
    let (mean, error) = (10f64.powf(spread.log10().unwrap()), spread.relative_error().unwrap());
    assert!(error < 0.01 && (mean / 724.0 - 1.0).abs() < 3.0 * error, "{mean} ± {error}");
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
