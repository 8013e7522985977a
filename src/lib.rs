//! Counts the solutions of the N-Queens problem, exactly and fast; and lists, solves, completes and
//! checks boards.
//!
//! ```
//! assert_eq!(queens::count(8)?, 92);
//! # Ok::<(), queens::Error>(())
//! ```
//!
//! A [`Counter`] chooses threads, method and kernel, reports progress, can be cancelled, and runs
//! the long counts. It never prints, writes no file unasked, and never touches rayon's global pool.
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
//!
//! Without optimisation, counting is many times slower. These lines in your `Cargo.toml` keep it
//! fast in a debug build, and leave out the command and its dependencies:
//!
//! ```toml
//! [dependencies]
//! queens = { path = "../queens", default-features = false }
//!
//! [profile.dev.package.queens]
//! opt-level = 3
//! debug-assertions = false
//! overflow-checks = false
//! ```
//!
//! To read the source, start with the tour in `docs/tour.md`.

#![warn(missing_docs)]

// The command and the tests' oracle know the library by its name, as any other program does.
extern crate self as queens;

mod approximate;
mod audit;
mod board;
mod checkpoint;
#[cfg(feature = "cli-for-python")]
#[doc(hidden)]
pub mod cli;
mod count;
mod counter;
mod draw;
mod engine;
mod error;
mod estimate;
mod form;
#[cfg(test)]
#[path = "../tests/suite/common/hard_boards.rs"]
mod hard_boards;
pub mod known;
mod list;
mod machine;
mod methods;
mod notice;
#[cfg(test)]
#[path = "../tests/suite/common/oracle.rs"]
mod oracle;
mod plan;
mod problem;
mod random;
#[cfg(test)]
#[allow(dead_code, reason = "the tests need only its cells")]
#[path = "../examples/colour_split.rs"]
mod reference;
mod sampler;
mod simd;
mod small;
mod solve;
mod squares;
mod text;
mod workload;

pub use approximate::Approximation;
pub use audit::{Audit, Audited, AuditedRecord};
pub use board::{Board, Fault, Reader, Reading, Square, Total};
pub use checkpoint::{
    Autosave, Checkpoint, Merged, Missing, RunNote, Shard, SumTable, merge, merge_tables,
};
pub use count::Count;
pub use counter::Counter;
pub use draw::{Sheet, Tree};
pub use engine::{Cancel, Progress};
pub use error::{Error, Remedy, Result};
pub use estimate::Estimate;
pub use form::Form;
pub use list::Solutions;
pub use machine::threads::thread_builder;
pub use machine::{MAX_THREADS, cpu_name};
#[cfg(feature = "replay")]
#[doc(hidden)]
pub mod replay;
pub use methods::symmetric::is_first_of_class;
pub use methods::teaching::Step;
pub use methods::{MAX_COUNT_SIZE, Method};
pub use notice::Notice;
pub use problem::{Problem, Turn};
pub use sampler::MAX_SAMPLED_SIZE;
pub use simd::Kernel;
pub use squares::SquareCounts;
pub use workload::{Measurement, Workload};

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
