//! Counts N-Queens solutions by bitmask backtracking, on every core.
//!
//! ```text
//! cargo run --release --example textbook 15
//! ```
//!
//! This is the first of three short programs that `docs/tour.md` starts from. Each way to fill the
//! first two rows has a subtree of the search below it, and the subtrees are counted independently.
//! A subtree has as many solutions as its mirror image, so only one of the two is searched.

use indicatif::ProgressBar;
use rayon::prelude::*;

/// Bit i stands for column i.
type Columns = u32;

/// The columns of the queens in the first two rows, for one of each subtree and its mirror image.
fn subtrees(n: u32) -> Vec<(u32, u32)> {
    let mut subtrees = Vec::new();
    for first in 0..n {
        for second in 0..n {
            let mirror_image = (n - 1 - first, n - 1 - second);
            let is_safe = first.abs_diff(second) > 1;
            if is_safe && (first, second) < mirror_image {
                subtrees.push((first, second));
            }
        }
    }
    subtrees
}

/// The number of ways to fill the rows that are left. In the next row, the queens so far attack the
/// squares `taken` along their columns, and `left` and `right` along their diagonals.
fn complete(all: Columns, taken: Columns, left: Columns, right: Columns) -> u64 {
    if taken == all {
        return 1;
    }
    let mut free = all & !(taken | left | right);
    let mut solutions = 0;
    while free != 0 {
        let queen = 1 << free.trailing_zeros();
        free ^= queen;
        solutions += complete(all, taken | queen, (left | queen) >> 1, (right | queen) << 1);
    }
    solutions
}

/// N is from 2 to 20. The count is then below 20!, which fits 64 bits.
pub fn count(n: u32, bar: &ProgressBar) -> u64 {
    let all = (1 << n) - 1;
    let subtrees = subtrees(n);
    bar.set_length(subtrees.len() as u64);
    let with_mirror_image = |(first, second): (u32, u32)| {
        let first: Columns = 1 << first;
        let second: Columns = 1 << second;
        let left = first >> 2 | second >> 1;
        let right = first << 2 | second << 1;
        let solutions = complete(all, first | second, left, right);
        bar.inc(1);
        2 * solutions
    };
    subtrees.into_par_iter().map(with_mirror_image).sum()
}

fn main() -> Result<(), &'static str> {
    let n = std::env::args().nth(1).and_then(|text| text.parse().ok());
    let n = n.filter(|n| (2..=20).contains(n)).ok_or("give a size from 2 to 20")?;
    let bar = ProgressBar::no_length();
    let solutions = count(n, &bar);
    bar.finish_and_clear();
    println!("{solutions}");
    Ok(())
}
