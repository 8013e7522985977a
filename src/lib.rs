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

mod board;
mod colour;
mod counter;
mod engine;
mod error;
pub mod known;
mod ledger;
mod memory;
mod method;
#[cfg(test)]
#[path = "../tests/common/oracle.rs"]
mod oracle;
mod rows;
mod search;
mod simd;
mod text;

pub use board::{Board, Fault, Square};
pub use counter::{Audit, AuditedRecord, Classes, Count, Counter, Estimate, Measurement, Workload};
pub use engine::{Cancel, Progress};
pub use error::{Error, Result};
pub use ledger::{Merged, Missing, Shard, merge};
pub use method::Method;
pub use search::{Solutions, Step, is_first_of_class};
pub use simd::Kernel;

/// The largest empty board that can be counted.
pub const MAX_COUNT_SIZE: usize = 32;

/// The most threads that a count may use.
pub const MAX_THREADS: usize = 4096;

/// The number of ways to place `n` queens on an `n` × `n` board so that none attacks another, by
/// the fastest method, on every CPU that this process may use.
pub fn count(n: usize) -> Result<u128> {
    Ok(Counter::new().count(n)?.value)
}
