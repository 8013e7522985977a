//! The colour split, the fastest method. A diagonal has squares of one colour only, so queens on
//! black squares and queens on white squares can clash only in rows and columns. Give black a set of
//! rows R and a set of columns C, and white all the others. Each colour can then be counted alone,
//! and the two counts multiplied:
//!
//! ```text
//! Q(N) = Σ over R and C of  Black(R, C) · White(~R, ~C)
//! ```
//!
//! A **task** is one R. The number `Black(R, C)`, or `White(~R, ~C)`, is a **cell** of that task.
//!
//! A colour splits once more. Its queens on even rows have columns of one parity, and those on odd
//! rows have the other, so the two groups can clash only on diagonals. We call a way to place the
//! first group a **member**, and a way to place the second a **partner**. A cell is the number of
//! pairs of them that **fit**, which means that they have no diagonal in common. Nearly all the time
//! goes into counting those pairs, which `join/` does with vectors.
//!
//! Tasks with the same odd rows have the same partners, so they are worked together as a **batch**.
//! To bound the memory, a batch takes up to about a thousand column sets at a time. Such a stretch of
//! column sets is a **tile**.
//!
//! ```text
//! for each batch                                                       batches/
//!   for each tile of even column sets, and each tile of odd ones
//!     for each colour
//!       find the members of each task, and the partners                tables/
//!       count the pairs that fit, for each task and each C             join/
//!     add weight · black cell · white cell to the sum of each task     join/
//! ```
//!
//! The weights come from the symmetries of the board, which spare seven eighths of the work. The
//! same symmetries leave each task only some of the column sets; we call those **live**.
//! `docs/algorithms.md` works a small board through by hand.
//!
//! Each part imports only from those below it in this table.
//!
//! | part | its job |
//! |---|---|
//! | `split.rs` | offers the method to the rest of the library |
//! | `batches/` | gathers tasks into batches, and sums a batch |
//! | `tuning/` | chooses sizes, and guesses time and memory; nothing in it can change a count |
//! | `join/` | counts the pairs that fit, and multiplies the cells |
//! | `tables/` | finds placements, and writes them down as the join needs them |
//! | `tasks/` | says which row sets are worked, and which cells count for each |
//! | `open.rs`, `lines.rs` | the squares that can take a queen; sets of rows or columns |

mod batches;
mod join;
mod lines;
mod open;
#[cfg(test)]
mod plain;
mod split;
mod tables;
mod tasks;
mod tuning;

#[cfg(feature = "replay")]
pub use batches::replay;
pub(crate) use split::{ColourSplit, TaskSize};
