//! The colour split, on which both of the fastest methods are built.
//!
//! A diagonal has squares of one colour only, so queens on black squares and queens on white squares
//! can clash only in rows and columns. Give black a set of rows R and a set of columns C, and white all
//! the others. Each colour can then be counted alone, and the two counts multiplied:
//!
//! ```text
//! Q(N) = Σ over R and C of  Black(R, C) · White(~R, ~C)
//! ```
//!
//! A **task** is one R. The number `Black(R, C)`, or `White(~R, ~C)`, is a **cell** of that task. A
//! **layer** is all the tasks in which black has the same number of even rows.
//!
//! A colour splits once more. Its queens on even rows have columns of one parity, and those on odd
//! rows have the other, so the two groups can clash only on diagonals. We call a way to place the
//! first group a **member**, and a way to place the second a **partner**. A cell is the number of
//! pairs of them that **fit**, which means that they have no diagonal in common. Counting those pairs
//! is the **join**, and it takes nearly all the time.
//!
//! Tasks with the same odd rows have the same partners, so one join fills the cells of many tasks. To
//! bound the memory, it takes up to about a thousand column sets at a time, and we call those
//! a **tile**.
//!
//! This folder only fills cells. Which cells are needed, and how they are multiplied, is up to the
//! methods `colour` and `rings`. `docs/algorithms.md` works a small board through by hand.
//!
//! Each part imports only from those above it in this table.
//!
//! | part | its job |
//! |---|---|
//! | `lines.rs`, `open.rs` | sets of rows or columns; the squares that can take a queen |
//! | `room.rs` | tells the tasks whose rows lie too close together to have any solution |
//! | `tables/` | finds members and partners, and writes them down as the join needs them |
//! | `join/` | counts the pairs that fit |
//! | `space.rs` | offers those two to the methods |
//! | `tuning/` | chooses how to join, and guesses the time; nothing in it can change a count |

#[cfg(test)]
pub(super) mod by_chance;
pub(super) mod join;
pub(super) mod lines;
pub(super) mod open;
pub(super) mod room;
pub(super) mod space;
pub(super) mod tables;
pub(super) mod tuning;
