use super::Plan;
use super::fastest::fastest_method;
use crate::board::{Board, Square};
use crate::engine::{Cancel, Engine};
use crate::methods::Method;
use crate::oracle::Puzzle;
use crate::problem::{Problem, Turn};
use crate::simd::Kernel;

fn count(problem: Problem, method: Method) -> u128 {
    let plan = Plan::by(&problem, method, Kernel::Auto).unwrap();
    let cancel = Cancel::new();
    let all = plan.positions_of_terms();
    let sums = Engine::new(1, &cancel, &mut drop, &mut drop).run(
        &all,
        &plan.waves(&all),
        &(),
        &mut |_| Ok(()),
    );
    plan.total(&sums.unwrap()).unwrap().value
}

#[test]
fn every_method_counts_random_boards() {
    for seed in 0..200 {
        let mut puzzle = Puzzle::random(seed, 9);
        if seed % 3 == 0 {
            puzzle.queens.clear();
            puzzle.blocked.truncate(2);
        }
        let methods = [Method::Colour, Method::Rows, Method::Tightest];
        for method in
            methods.into_iter().filter(|&method| method != Method::Colour || !puzzle.torus)
        {
            assert_eq!(
                count(Problem::Solutions(puzzle.board()), method),
                puzzle.count(),
                "{method} {puzzle:?}"
            );
        }
    }
}

#[test]
fn symmetric_solutions_are_those_that_the_turn_keeps() {
    for n in 0..=10 {
        let (solutions, _) = Puzzle::empty(n).search();
        let kept = |image: &dyn Fn(usize, usize) -> (usize, usize)| {
            let keeps = |columns: &&Vec<usize>| {
                (0..n)
                    .map(|row| image(row, columns[row]))
                    .all(|(row, column)| columns[row] == column)
            };
            solutions.iter().filter(keeps).count() as u128
        };
        let half = kept(&|row, column| (n - 1 - row, n - 1 - column));
        let quarter = kept(&|row, column| (column, n - 1 - row));
        for method in [Method::Rows, Method::Images] {
            assert_eq!(count(Problem::Symmetric(n, Turn::Half), method), half, "{n} {method}");
            assert_eq!(
                count(Problem::Symmetric(n, Turn::Quarter), method),
                quarter,
                "{n} {method}"
            );
        }
    }
}

#[test]
fn the_method_is_chosen_from_the_board() {
    let blocked = |n: usize, percent: u8| {
        let mut random = fastrand::Rng::with_seed(1);
        let squares = (0..n * n).map(|at| Square::new(at / n, at % n));
        Board::new(n).unwrap().with_blocked(squares.filter(|_| random.u8(..100) < percent)).unwrap()
    };
    let method = |board: Board, asked| fastest_method(&Problem::Solutions(board), asked).unwrap();
    assert_eq!(method(blocked(19, 5), Method::Auto), Method::Colour);
    assert_eq!(method(blocked(19, 5), Method::Rows), Method::Rows);
    assert_eq!(method(blocked(18, 50), Method::Auto), Method::Rows);
    assert_eq!(method(blocked(18, 50), Method::Colour), Method::Colour);
    assert_eq!(method(blocked(30, 78), Method::Auto), Method::Tightest);
    assert_eq!(method(blocked(32, 78), Method::Colour), Method::Tightest);
    assert_ne!(method(blocked(32, 85), Method::Colour), Method::Colour);
}
