//! The method `rings`, which counts an empty board of even size by the [colour split](super::split), and
//! joins only a quarter of the cells. That module tells where the words task, cell, layer, member, partner, join
//! and tile are explained.
//!
//! Whether queens attack each other depends only on where they stand relative to each other. So take two
//! **flips** of the lines 0 to N − 1. Each keeps one line at the **edge**, and reverses all the others:
//!
//! ```text
//! the lines of N = 6      0 1 2 3 4 5
//! the even flip           0 5 4 3 2 1      keeps line 0, which is even
//! the odd flip            4 3 2 1 0 5      keeps line N − 1, which is odd
//! ```
//!
//! Neither changes the parity of a line. The colour that does not own the kept line is merely mirrored,
//! so its cells stay as they are. That holds for a flip of the rows, and for one of the columns.
//!
//! A **ring** is all the sets of even lines, or of odd ones, that flips make of each other. Taking the two
//! flips in turn is a **walk** through a ring, and each **step** of it changes the cells of only one colour.
//! That spares half the joins along the rows, and half of the rest along the columns.
//!
//! ```text
//! for each ring of odd rows, with a few rings of even rows at a time        walks.rs
//!   for each pair of tiles
//!     for each step of the odd rows, with which the even rows flip too      leg.rs
//!       join the cells that have changed and that copy no other column's    columns.rs
//!       add up black cell · white cell, for all the tasks at once           products.rs
//! ```
//!
//! Rings are numbered, and the symmetries of the board let the odd rows have the highest number of the four
//! rings of a cell. So a task needs only the column sets of the rings up to that one; we call those **live**.
//!
//! Each file imports only from those above it in this table.
//!
//! | file | its job |
//! |---|---|
//! | `ring.rs` | flips, rings, walks and weights |
//! | `numbering.rs` | says what each position is |
//! | `columns.rs` | says which cells are joined, and which of them each other cell copies |
//! | `store.rs` | keeps the joined cells from step to step |
//! | `products.rs` | multiplies black's with white's |
//! | `tuning.rs`, `forecast.rs` | choose sizes, and guess time and memory; neither can change a count |
//! | `layer_work.rs` | has what all the walks of one layer share |
//! | `joins.rs` | makes the joins of a step, with their tables |
//! | `leg.rs` | works some steps of a walk |
//! | `drafts.rs` | saves the steps of a long walk |
//! | `walks.rs`, `cuts.rs` | cut positions into walks, and walks into legs |
//! | `schedule.rs` | offers those to the engine |
//! | `positions.rs` | offers the method to the rest of the library |

mod columns;
mod cuts;
mod drafts;
mod forecast;
mod joins;
mod layer_work;
mod leg;
mod numbering;
#[cfg(test)]
mod plain;
mod positions;
mod products;
mod ring;
mod schedule;
mod store;
#[cfg(test)]
mod tests;
mod tuning;
mod walks;

pub(crate) use positions::{PositionSize, Rings};
