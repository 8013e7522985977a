//! The library's counts, against the plain backtracker and the published values.

use crate::common::oracle::Puzzle;
use crate::common::plain;
use queens::{Board, Cancel, Counter, Error, Kernel, Method, Problem, Square, Turn, known};

#[track_caller]
fn assert_is_as_published(problem: Problem) {
    let counted = Counter::new().count_problem(&problem).unwrap().value;
    assert_eq!(counted, problem.published().unwrap().value, "{problem}");
}

#[test]
fn methods_kernels_and_threads_agree_with_the_backtracker() {
    for n in 0..=10 {
        let expected = Puzzle::empty(n).count();
        for method in
            [Method::Auto, Method::Rows, Method::Colour, Method::Array, Method::Permutations]
        {
            for kernel in Kernel::available() {
                for threads in [1, 3, 64] {
                    let count = Counter::new()
                        .method(method)
                        .kernel(kernel)
                        .threads(threads)
                        .count(n)
                        .unwrap();
                    assert_eq!(count.value, expected, "{n} {method} {kernel} {threads}");
                }
            }
        }
    }
}

#[test]
fn the_smallest_boards() {
    assert_eq!([0, 1, 2, 3].map(|n| queens::count(n).unwrap()), [1, 1, 0, 0]);
}

#[test]
fn subtrees_that_are_cut_finer_give_the_same_count() {
    for threads in [1, 3, 64] {
        let mut last = None;
        let mut counter = Counter::new()
            .method(Method::Rows)
            .threads(threads)
            .on_progress(|progress| last = Some(progress));
        assert_eq!(counter.count(14).unwrap().value, 365_596);
        drop(counter);
        let last = last.unwrap();
        assert_eq!(
            (last.done, last.total, last.steps, last.fraction),
            (78, 78, Some("subtrees"), 1.0)
        );
    }
}

#[test]
fn counts_are_the_published_ones() {
    for n in 11..=17 {
        assert_eq!(
            Counter::new().threads(3).count(n).unwrap().value,
            known::solutions(n).unwrap().value,
            "{n}"
        );
    }
}

#[test]
fn classes_are_the_published_ones() {
    for n in 1..=17 {
        assert_is_as_published(Problem::Classes(n));
    }
    // OEIS A260320, A260319 and A260318.
    for (n, split) in
        [(4, (0, 0, 1)), (5, (1, 0, 1)), (8, (11, 1, 0)), (12, (1765, 18, 4)), (13, (9197, 32, 4))]
    {
        let classes = Counter::new().count_problem(&Problem::Classes(n)).unwrap().classes.unwrap();
        assert_eq!((classes[0], classes[1], classes[2]), split, "{n}");
    }
}

#[test]
fn the_torus_and_the_nodes_are_the_published_ones() {
    for n in 1..=19 {
        let torus = Board::new(n).unwrap().with_torus(true);
        assert_is_as_published(Problem::Solutions(torus));
    }
    for n in 0..=14 {
        assert_is_as_published(Problem::Nodes(n));
    }
}

#[test]
fn symmetric_counts_are_the_published_ones() {
    for (turn, largest) in [(Turn::Half, 24), (Turn::Quarter, 43)] {
        (1..=largest).for_each(|n| assert_is_as_published(Problem::Symmetric(n, turn)));
    }
}

#[test]
fn the_widest_symmetric_counts_can_be_started() {
    for (n, turn) in
        [(127, Turn::Half), (128, Turn::Half), (125, Turn::Quarter), (128, Turn::Quarter)]
    {
        let cancel = Cancel::new();
        let mut counter = Counter::new().cancel_on(&cancel).on_progress(|_| cancel.cancel());
        assert!(matches!(
            counter.count_problem(&Problem::Symmetric(n, turn)),
            Err(Error::Cancelled)
        ));
    }
}

/// A solution of a wide board, with all but a few of its queens given.
#[test]
fn the_colour_method_completes_the_widest_boards() {
    for n in [27, 31, 32] {
        let columns = Board::new(n).unwrap().solve().unwrap().unwrap().into_iter().enumerate();
        let queens = columns.filter(|(row, _)| row % 7 > 2).collect();
        let puzzle = Puzzle { queens, ..Puzzle::empty(n) };
        let count = Counter::new().method(Method::Colour).count_board(&puzzle.board()).unwrap();
        assert_eq!((count.value, count.method), (puzzle.count(), Method::Colour), "{n}");
    }
}

#[test]
fn a_queen_in_the_first_row_gives_a059963() {
    let with_first = |column| Board::new(9).unwrap().with_queens([Square::new(0, column)]).unwrap();
    let counts: Vec<u128> = (0..9)
        .map(|column| Counter::new().count_board(&with_first(column)).unwrap().value)
        .collect();
    assert_eq!(counts, [28, 30, 47, 44, 54, 44, 47, 30, 28]);
}

#[test]
fn any_count_can_be_started_and_cancelled() {
    for (n, method) in [
        (32, Method::Colour),
        (31, Method::Colour),
        (32, Method::Rows),
        (18, Method::Array),
        (15, Method::Permutations),
    ] {
        let cancel = Cancel::new();
        let mut counter = Counter::new()
            .method(method)
            .threads(1)
            .cancel_on(&cancel)
            .on_progress(|_| cancel.cancel());
        assert!(matches!(counter.count(n), Err(Error::Cancelled)), "{n} {method}");
    }
}

#[test]
fn what_cannot_be_counted_is_refused() {
    assert!(matches!(queens::count(33), Err(Error::Limit(_))));
    assert!(matches!(queens::count(usize::MAX), Err(Error::Limit(_))));
    assert!(matches!(Counter::new().threads(0).count(8), Err(Error::Invalid(_))));
    assert!(matches!(Counter::new().method(Method::Permutations).count(16), Err(Error::Limit(_))));
}

#[test]
fn the_global_pool_is_left_to_the_caller() {
    assert_eq!(queens::count(12).unwrap(), 14_200);
    assert!(rayon::ThreadPoolBuilder::new().build_global().is_ok());
}

#[test]
fn an_estimate_says_when_it_extrapolates() {
    let estimate = |n| {
        Counter::new()
            .threads(1)
            .estimate(&plain(n), None, std::time::Duration::from_millis(50))
            .unwrap()
    };
    let small = estimate(12);
    let large = estimate(27);
    assert!(small.timed_size == 12 && large.timed_size < 27);
    assert!(
        0.0 < large.low_seconds
            && large.low_seconds < large.seconds
            && large.seconds < large.high_seconds
    );
    assert!(small.bytes < large.bytes && large.bytes < 1 << 30);
}
