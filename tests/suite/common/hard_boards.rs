//! Boards on which a guide is easily misled.

use queens::{Board, Square};

/// Even seeds give a board of one family, and odd seeds one of the other. N is 10 to 60.
pub fn hard_board(seed: u64) -> Board {
    let mut rng = fastrand::Rng::with_seed(seed);
    if seed.is_multiple_of(2) { lone_among_near_misses(&mut rng) } else { few_open_rows(&mut rng) }
}

fn random_solution(n: usize, rng: &mut fastrand::Rng) -> Vec<Square> {
    let mut queens = Vec::new();
    let keep = |columns: Vec<usize>| {
        queens.extend((0..).zip(columns).map(|(row, column)| Square::new(row, column)));
        Ok(())
    };
    let mut counter = queens::Counter::new().threads(1);
    assert!(counter.random_solutions(&Board::new(n).unwrap(), 1, rng.u64(..), keep).unwrap());
    queens
}

/// Only the squares of two solutions are open, and the crossings of some rows of one of them with
/// their columns.
fn lone_among_near_misses(rng: &mut fastrand::Rng) -> Board {
    let n = rng.usize(10..=60);
    let mut open = random_solution(n, rng);
    let second = random_solution(n, rng);
    let crossed_rows = rng.usize(4..=n.min(18));
    let crossed = rng.choose_multiple(&second, crossed_rows);
    open.extend(crossed.iter().flat_map(|a| crossed.iter().map(|b| Square::new(a.row, b.column))));
    open.extend(&second);
    let all = (0..n * n).map(|at| Square::new(at / n, at % n));
    Board::new(n).unwrap().with_blocked(all.filter(|it| !open.contains(it))).unwrap()
}

/// The queens of a solution are given, but for those of 14 to 21 rows.
fn few_open_rows(rng: &mut fastrand::Rng) -> Board {
    let open_rows = rng.usize(14..=21);
    let n = rng.usize(2 * open_rows + 8..=60);
    let mut queens = random_solution(n, rng);
    rng.shuffle(&mut queens);
    Board::new(n).unwrap().with_queens(queens.split_off(open_rows)).unwrap()
}
