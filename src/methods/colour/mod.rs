//! The method `colour`, which counts any flat board by the [colour split](super::split). That module
//! tells where the words task, cell, layer, member, partner, join and tile are explained.
//!
//! Tasks with the same odd rows are a **family**, and have the same partners. So the tasks of a family, or of
//! a few, are worked together as a **batch**:
//!
//! ```text
//! for each batch                                                       batches/sum.rs
//!   for each tile of even column sets, and each tile of odd ones
//!     for each colour
//!       find the members of each task, and the partners                ../split/tables/
//!       count the pairs that fit, for each task and each C             ../split/join/
//!     add weight · black cell · white cell to the sum of each task     batches/products.rs
//! ```
//!
//! The weights come from the symmetries of the board, which spare seven eighths of the work. The
//! same symmetries leave each task only some of the column sets; we call those **live**.
//!
//! Each row of this table imports only from those above it.
//!
//! | file or folder | its job |
//! |---|---|
//! | `tasks/` | says which row sets are worked, and which cells count for each |
//! | `tuning/` | chooses sizes, and guesses time and memory; nothing in it can change a count |
//! | `batches/` | gathers tasks into batches, and sums a batch |
//! | `positions.rs` | offers the method to the rest of the library |

mod batches;
#[cfg(test)]
mod plain;
mod positions;
mod tasks;
mod tuning;

pub(crate) use positions::{ColourSplit, TaskSize};
