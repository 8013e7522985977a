//! Counts the solutions of the N-Queens problem, exactly and fast; and lists, solves, completes and
//! checks boards.
//!
//! ```
//! assert_eq!(queens::count(8)?, 92);
//! # Ok::<(), queens::Error>(())
//! ```
//!
//! A [`Counter`] chooses threads, method and kernel, reports progress, can be cancelled, and runs
//! the long counts. It never prints, and never touches rayon's global pool.
//!
//! ```
//! use queens::{Board, Counter, Method, Square};
//!
//! let mut counter = Counter::new().threads(2).method(Method::Rows);
//! assert_eq!(counter.count(10)?.value, 724);
//!
//! // Rows and columns are numbered from 0 in the library, from the top left.
//! let nauck = Board::new(8)?.with_queens([Square::new(4, 1), Square::new(3, 3)])?;
//! assert_eq!(counter.count_board(&nauck)?.value, 2);
//! assert_eq!(nauck.solutions()?.next(), Some(vec![4, 0, 7, 3, 1, 6, 2, 5]));
//! # Ok::<(), queens::Error>(())
//! ```

#![warn(missing_docs)]

// The oracle is shared with the tests outside, which know the library by its name.
#[cfg(test)]
extern crate self as queens;

mod board;
// Only for the programs that bring the command: this crate's own, and the Python package's.
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod colour;
mod counter;
mod draw;
mod engine;
mod error;
mod job;
pub mod known;
mod ledger;
mod method;
mod notice;
#[cfg(test)]
#[path = "../tests/common/oracle.rs"]
mod oracle;
mod problem;
mod resources;
mod rows;
mod search;
mod simd;
mod symmetry;
mod teaching;
mod text;

pub use board::{Board, Fault, Hint, Reader, Reading, Square};
pub use counter::{Audit, AuditedRecord, Classes, Count, Counter, Estimate, Measurement, Workload};
pub use draw::{Sheet, Tree};
pub use engine::{Cancel, Progress};
pub use error::{Error, Remedy, Result};
pub use ledger::{Merged, Missing, Shard, merge};
pub use method::Method;
pub use notice::Notice;
pub use problem::Problem;
pub use search::Solutions;
pub use simd::Kernel;
pub use symmetry::{Turn, is_first_of_class};
pub use teaching::Step;

/// The largest empty board that can be counted.
pub const MAX_COUNT_SIZE: usize = 32;

/// The most threads that a count may use.
pub const MAX_THREADS: usize = 4096;

/// The number of ways to place `n` queens on an `n` × `n` board so that none attacks another, by
/// the fastest method, on every CPU that this process may use.
///
/// ```
/// assert_eq!(queens::count(12)?, 14_200);
/// # Ok::<(), queens::Error>(())
/// ```
pub fn count(n: usize) -> Result<u128> {
    Ok(Counter::new().count(n)?.value)
}

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
