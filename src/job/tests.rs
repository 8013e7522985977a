use super::{Job, Way};
use crate::engine::Stop;
use crate::oracle::Puzzle;
use crate::simd::Isa;
use crate::{Board, Method, Problem, Square, Turn};

fn count(problem: Problem, way: Way) -> u128 {
    let job = Job::by(problem, way).unwrap();
    let plan = job.plan(*Isa::all().last().unwrap()).unwrap();
    let sums =
        plan.sections.iter().map(|it| it.plan.part_sums(&Stop::default()).unwrap().iter().sum());
    job.conclude(&sums.collect::<Vec<u128>>()).unwrap().value
}

#[test]
fn every_way_counts_random_boards() {
    for seed in 0..200 {
        let mut puzzle = Puzzle::random(seed, 9);
        if seed % 3 == 0 {
            puzzle.queens.clear();
            puzzle.blocked.truncate(2);
        }
        for way in Way::RECORDED.into_iter().filter(|&way| way != Way::Colour || !puzzle.torus) {
            assert_eq!(
                count(Problem::Solutions(puzzle.board()), way),
                puzzle.count(),
                "{way} {puzzle:?}"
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
        assert_eq!(count(Problem::Symmetric(n, Turn::Half), Way::Rows), half, "{n}");
        let quarter = kept(&|row, column| (column, n - 1 - row));
        assert_eq!(count(Problem::Symmetric(n, Turn::Quarter), Way::Rows), quarter, "{n}");
    }
}

#[test]
fn the_way_is_chosen_from_the_board() {
    let blocked = |n: usize, percent: u8| {
        let mut random = fastrand::Rng::with_seed(1);
        let squares = (0..n * n).map(|at| Square::new(at / n, at % n));
        Board::new(n).unwrap().with_blocked(squares.filter(|_| random.u8(..100) < percent)).unwrap()
    };
    let way = |board: Board, method| Job::new(&Problem::Solutions(board), method).unwrap().way;
    assert_eq!(way(blocked(19, 5), Method::Auto), Way::Colour);
    assert_eq!(way(blocked(19, 5), Method::Rows), Way::Rows);
    assert_eq!(way(blocked(18, 50), Method::Auto), Way::Rows);
    assert_eq!(way(blocked(18, 50), Method::Colour), Way::Colour);
    assert_eq!(way(blocked(30, 78), Method::Auto), Way::Tightest);
    assert_eq!(way(blocked(32, 85), Method::Colour), Way::Tightest);
}
