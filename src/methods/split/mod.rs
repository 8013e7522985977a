//! The colour split, on which both of the fastest methods are built.
//!
//! `examples/colour_split.rs` and `examples/keyed_join.rs` are this folder in short, and explain the words task,
//! cell, member, partner, fit, join, key, survivor, slot, tail and entry. If black has the rows R and the columns C,
//! and white has all the others:
//!
//! ```text
//! Q(N) = Σ over R and C of  Black(R, C) · White(~R, ~C)
//! ```
//!
//! A task is one R, and each of those factors is a cell. The join fills the cells, and takes nearly all the time.
//!
//! Tasks with the same odd rows have the same partners, so here one join fills the cells of many tasks. To bound
//! the memory, it takes at most 1,023 column sets of either parity at a time, and we call those a **tile**.
//!
//! A **layer** is all the tasks in which black has the same number of even rows. Their members and partners have
//! equally many queens, so they are all joined with the same settings.
//!
//! This folder only fills cells. Which cells are needed, and how they are multiplied, is up to the
//! methods `colour` and `rings`.
//!
//! Each row of this table imports only from those above it.
//!
//! | file or folder | its job |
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
