//! Holds the library to the three programs in `examples/`, which share no code with it.

#[allow(dead_code, reason = "its `main` is not called")]
#[path = "../../examples/colour_split.rs"]
mod colour_split;
#[allow(dead_code, reason = "its `main` is not called")]
#[path = "../../examples/keyed_join.rs"]
mod keyed_join;
#[allow(dead_code, reason = "its `main` is not called")]
#[path = "../../examples/textbook.rs"]
mod textbook;

use indicatif::ProgressBar;
use queens::{Counter, Method};

fn count(n: u32, method: Method) -> u64 {
    Counter::new().method(method).count(n as usize).unwrap().value.try_into().unwrap()
}

#[test]
fn the_row_search_counts_as_the_textbook_does() {
    for n in 2..=12 {
        let bar = ProgressBar::hidden();
        assert_eq!(count(n, Method::Rows), textbook::count(n, &bar), "{n}");
        assert_eq!(Some(bar.position()), bar.length());
    }
}

#[test]
fn the_fast_methods_count_as_the_plain_split_and_the_plain_join_do() {
    for n in 0..=12 {
        let expected = colour_split::count(n);
        assert_eq!(keyed_join::count(n), expected, "{n}");
        assert_eq!(count(n, Method::Colour), expected, "{n}");
        if n % 2 == 0 {
            assert_eq!(count(n, Method::Rings), expected, "{n}");
        }
    }
}

#[test]
fn the_plain_join_fills_the_cells_of_the_plain_split_up_to_its_largest_board() {
    let mut random = fastrand::Rng::with_seed(1);
    for n in 13..=20 {
        for colour in [colour_split::BLACK, colour_split::WHITE] {
            let rows = random.choose_multiple(0..n, 6).iter().map(|row| 1 << row).sum();
            let joined =
                (0..).zip(keyed_join::cells(n, colour, rows)).filter(|&(_, cell)| cell > 0);
            let searched = colour_split::cells(colour, rows, (1 << n) - 1);
            assert!(!searched.is_empty() && searched == joined.collect(), "{n} {rows:b}");
        }
    }
}
